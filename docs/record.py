#!/usr/bin/env python3
"""Runs the commands of the README's first console block, and draws what they print as docs/images/jobs.svg."""

import argparse
import contextlib
import html
import os
import pty
import subprocess
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
COLUMNS = 112
OUTPUT_ROWS = 3
CELL_WIDTH, CELL_HEIGHT, MARGIN = 7.9, 18, 16
KEY_SECONDS, READING_SECONDS, LAST_SECONDS = 0.025, 1.5, 15
STYLE = """\
text { font: 13px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; white-space: pre }
.command { fill: #79c0ff } .job { fill: #ffa657 } .out { fill: #e6edf3 } .note { fill: #8b949e }
@media (prefers-reduced-motion) { text { animation: none !important } }"""


class Row(NamedTuple):
    kind: str
    text: str


def run(command: str, binary: Path) -> tuple[list[str], list[str]]:
    """The lines that a command prints on a terminal, and those of its stderr."""
    ours, theirs = pty.openpty()
    env = os.environ | {"PATH": f"{binary.parent}{os.pathsep}{os.environ['PATH']}", "NO_COLOR": "1"}
    with subprocess.Popen(command, shell=True, cwd=ROOT, env=env, stdout=theirs, stderr=subprocess.PIPE) as child:
        os.close(theirs)
        printed = b""
        # Linux ends a terminal's output with an error.
        with contextlib.suppress(OSError):
            while piece := os.read(ours, 1 << 16):
                printed += piece
        notes = child.communicate()[1].decode()
    os.close(ours)
    if child.returncode != 0:
        raise SystemExit(f"{command}\n{notes}")
    return printed.decode().splitlines(), notes.splitlines()


def session(binary: Path) -> Iterator[Row]:
    block = (ROOT / "README.md").read_text().split("```console\n")[1].split("```")[0]
    for line in block.splitlines():
        if not line.startswith("$ "):
            continue
        command, job = line.removeprefix("$ ").split("  # ")
        printed, notes = run(command, binary)
        yield Row("job", f"# {job}")
        yield Row("command", f"$ {command.rstrip()}")
        for text in printed[:OUTPUT_ROWS]:
            yield from (Row("out", piece) for piece in textwrap.wrap(text, COLUMNS, drop_whitespace=False))
        yield Row("note", ("…" if len(printed) > OUTPUT_ROWS else " ") + " " + notes[-1].strip())
        yield Row("out", "")


def draw(rows: list[Row]) -> str:
    """Commands are typed and output appears at once. Where nothing is animated, all of it shows."""
    seconds = [{"command": len(text) * KEY_SECONDS}.get(kind, 0.02) if text else READING_SECONDS for kind, text in rows]
    total = sum(seconds) + LAST_SECONDS
    frames, texts = [], []
    for index, (kind, text) in enumerate(rows):
        if not text:
            continue
        start, end = (100 * sum(seconds[:at]) / total for at in (index, index + 1))
        hidden, shown = "clip-path: inset(0 100% 0 0)", "clip-path: inset(-2px)"
        frames.append(f"@keyframes r{index} {{ 0%, {start:.2f}% {{ {hidden} }} {end:.2f}%, 100% {{ {shown} }} }}")
        place = f'x="{MARGIN}" y="{MARGIN + 13 + index * CELL_HEIGHT}"'
        animation = f"animation: r{index} {total:.1f}s steps({len(text)}) infinite"
        texts.append(f'<text class="{kind}" {place} style="{animation}">{html.escape(text, quote=False)}</text>')
    width, height = round(COLUMNS * CELL_WIDTH) + 2 * MARGIN, (len(rows) - 1) * CELL_HEIGHT + 2 * MARGIN
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" xml:space="preserve">'
    screen = '<rect width="100%" height="100%" rx="8" fill="#0d1117"/>'
    return "\n".join([head, "<style>", STYLE, *frames, "</style>", screen, *texts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a build of rexample, such as target/quick/rexample")
    binary = parser.parse_args().binary.resolve(strict=True)
    (ROOT / "docs/images/jobs.svg").write_text(draw(list(session(binary))))


if __name__ == "__main__":
    main()
