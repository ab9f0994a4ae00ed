#!/usr/bin/env python3
"""Score `rexample replace` on files of cases, such as fixtures/edits/held-out.txt.

A case starts with `# name`. Each of its lines is `old ⇒ new`, or a line that stays. The first two lines that change
are given as pairs, and then up to --corrections lines that came out wrong. The figure is the F1 of the other changes.
A `.jsonl` file is a suite of fragment tasks, each of which gives a case that masks its spans.
"""

import argparse
import json
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

Pair = tuple[str, str]


def read_cases(path: Path) -> dict[str, list[Pair]]:
    blocks = (block.strip("\n").split("\n") for block in ("\n" + path.read_text(encoding="utf-8")).split("\n# ")[1:])
    return {name: [(line.split(" ⇒ ")[0], line.split(" ⇒ ")[-1]) for line in lines] for name, *lines in blocks}


def read_json_lines(path: Path) -> list[dict[str, Any]]:
    with open(path, encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def read_task_document(directory: Path, task: dict[str, Any]) -> list[str]:
    path: Path = directory / task["document"]
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def edit_spans(task: dict[str, Any], lines: list[str], edit_span: Callable[[str], str]) -> list[str]:
    """Return `lines` with every span of a fragment task edited."""
    edited = list(lines)
    for index, start, end in sorted(task["truth"], reverse=True):
        edited[index] = edited[index][:start] + edit_span(edited[index][start:end]) + edited[index][end:]
    return edited


def read_mask_cases(path: Path) -> dict[str, list[Pair]]:
    documents = ((task, read_task_document(path.parent, task)) for task in read_json_lines(path))
    return {
        f"{index} {task['name']}": list(zip(lines, edit_spans(task, lines, lambda _: "***"), strict=True))
        for index, (task, lines) in enumerate(documents)
    }


def score(binary: str, lines: list[Pair], corrections: int) -> tuple[float, str]:
    """The F1, and what the command said of its rule."""
    shown = [pair for pair in lines if pair[0] != pair[1]][:2]
    text = "".join(f"{old}\n" for old, _ in lines)
    for left in range(corrections, -1, -1):
        options = [option for old, new in shown for option in (f"--from={old}", f"--to={new}")]
        ran = subprocess.run([binary, "replace", *options], input=text, capture_output=True, check=False, text=True)
        got = ran.stdout.splitlines() or text.splitlines()
        wrong = [pair for pair, own in zip(lines, got, strict=True) if own != pair[1]]
        shown += wrong[:1] if left else []
    others = [(old, new, own) for (old, new), own in zip(lines, got, strict=True) if (old, new) not in shown]
    changes = sum((new != old) + (own != old) for old, new, own in others)
    return 2 * sum(old != new == own for old, new, own in others) / changes if changes else 1, ran.stderr


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--bin", default="target/release/rexample")
    parser.add_argument("--corrections", type=int, default=0, metavar="N")
    parser.add_argument("--misses", action="store_true", help="name the cases with a mistake, and show their rules")
    parser.add_argument("--at-least", type=float, default=0, metavar="F1", help="exit 1 if a file scores less")
    args, status = parser.parse_args(), 0
    for path in args.files:
        cases = read_mask_cases(path) if path.suffix == ".jsonl" else read_cases(path)
        scored = {name: score(args.bin, lines, args.corrections) for name, lines in cases.items()}
        for name, (f1, said) in scored.items():
            if args.misses and f1 < 1:
                print(f"{f1:.2f} {name}\n{said}", end="")
        mean_f1 = statistics.mean(f1 for f1, _ in scored.values())
        print(f"{path.name} ({len(scored)}): F1 {mean_f1:.3f}")
        status |= mean_f1 < args.at_least
    return status


if __name__ == "__main__":
    sys.exit(main())
