#!/usr/bin/env python3
"""Times rexample beside its peers in one run, then each feature on its own.

    cargo build --release && benches/speed.py [peers] [features] [server] [streams] [--log FILE]

The peers are Drain3 and rexpy (pip install -r benches/requirements.txt), and the programs grex, rg and sed.
One that is missing is named, and its rows have no ratio. Times are medians, in milliseconds.
"""

import argparse
import functools
import importlib
import itertools
import os
import random
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import app_log
import server
import workloads

PARTS = ["peers", "features", "server", "streams"]
SHORT_STRINGS = ["v1.2.0", "v1.10.3", "v2.0.11", "v0.9.7", "v12.4.1"]
PREVIEW_BYTES = 100_000_000
STREAM_BYTES = 2_000_000_000
SECONDS_PER_ROW = 2

Job = Callable[[], float]  # Runs once, and returns the seconds that it took.


@dataclass
class Bench:
    binary: str
    folder: Path
    log: Path | None
    cpu: bool
    names: Iterator[int] = field(default_factory=itertools.count)

    def lines(self, count: int) -> list[str]:
        """A log that is too short is repeated."""
        if self.log is None:
            return list(itertools.islice(app_log.lines(seed=3), count))
        given = [line for line in self.log.read_text(errors="replace").split("\n") if line.strip()]
        return list(itertools.islice(itertools.cycle(given), count))

    def file(self, lines: Iterable[str]) -> str:
        path = self.folder / f"{next(self.names)}.txt"
        path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        return str(path)

    def process(self, program: str, *arguments: str) -> Job | None:
        """A whole process, from its start to its exit; None if the program is not installed."""
        path = shutil.which(program)
        if path is None:
            return None
        quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]

        def run() -> float:
            start = time.perf_counter()
            _, status, usage = os.wait4(os.posix_spawn(path, [path, *arguments], os.environ, file_actions=quiet), 0)
            if status != 0:
                raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), [path, *arguments])
            return usage.ru_utime + usage.ru_stime if self.cpu else time.perf_counter() - start

        return run

    def call(self, module: str, function: Callable[[], object]) -> Job | None:
        """A bare call into a peer, without its import; None if the peer is not installed."""
        try:
            importlib.import_module(module)
        except ImportError:
            return None
        clock = time.process_time if self.cpu else time.perf_counter

        def run() -> float:
            start = clock()
            function()
            return clock() - start

        return run


def medians(*jobs: Job | None) -> list[float | None]:
    """The jobs take turns, so that a busy moment costs them alike."""
    times: list[list[float]] = [[] for _ in jobs]
    end = time.monotonic() + SECONDS_PER_ROW
    for round_ in range(200):
        if round_ >= 3 and time.monotonic() > end:
            break
        for job, taken in zip(jobs, times, strict=True):
            if job:
                taken.append(job())
    return [1000 * statistics.median(taken) if taken else None for taken in times]


def drain(lines: list[str]) -> None:
    miner = importlib.import_module("drain3.drain").Drain()
    for line in lines:
        miner.add_log_message(line)


def rexpy(lines: list[str]) -> None:
    importlib.import_module("tdda.rexpy").extract(lines)


def compare(job: str, ours: float | None, peer: str, theirs: float | None, target: float) -> None:
    """`target` is the most that our time may be, as a multiple of the peer's."""
    if ours is None or theirs is None:
        verdict = "NOT INSTALLED | | "
    else:
        verdict = f"{theirs:.1f} | {ours / theirs:.2f} | {target:g}, {'met' if ours <= target * theirs else 'MISSED'}"
    print(f"| {job} | {ours:.1f} | {peer} | {verdict} |", flush=True)


def selections(bench: Bench) -> None:
    small = bench.lines(2000)
    [peer] = medians(bench.call("drain3.drain", functools.partial(drain, small)))
    for lines, allowance in (small, 1), (bench.lines(200_000), 30):
        times = server.selection_ms(bench.binary, lines)
        job, name = f"a selection in {len(lines):,} open lines", "Drain3, reading 2,000"
        compare(f"{job}, median", statistics.median(times), name, peer, 0.5 * allowance)
        compare(f"{job}, p95", statistics.quantiles(times, n=20)[-1], name, peer, 1.5 * allowance)


def inference(bench: Bench) -> None:
    for count, target in (200, 0.5), (10_000, 0.2), (100_000, 0.5):
        lines = bench.lines(count)
        ours, theirs = medians(
            bench.process(bench.binary, "infer", bench.file(lines)),
            bench.call("tdda.rexpy", functools.partial(rexpy, lines)),
        )
        compare(f"`infer` on {count:,} log lines", ours, "rexpy", theirs, target)
    short = bench.file(SHORT_STRINGS)
    ours, theirs = medians(bench.process(bench.binary, "infer", short), bench.process("grex", "--file", short))
    compare("`infer` on five short strings", ours, "grex", theirs, 1)


def previews(bench: Bench) -> None:
    lines = bench.lines(100_000)
    log = bench.file(lines * max(1, round(PREVIEW_BYTES / sum(len(line) + 1 for line in lines))))
    alike = [lines[row] for row in next(server.selections(lines[:2000], 1))]
    command = [bench.binary, "infer", "--flavor", "rust", bench.file(alike), "--context", bench.file(lines[:2000])]
    word = max(re.findall("[A-Za-z]+", alike[0]), key=len)
    regexes = {
        "an inferred regex": subprocess.run(command, capture_output=True, text=True, check=True).stdout.rstrip("\n"),
        "a word": word,
        "a word in any case": f"(?i){word}",
        "no literal": r"[a-z]{3}\W+[0-9]{2}",
        "every line": "^.",
    }
    for name, regex in regexes.items():
        ours, theirs = medians(
            bench.process(bench.binary, "preview", "--flavor", "rust", "--", regex, log),
            bench.process("rg", "--no-config", "--", regex, log),
        )
        compare(f"`preview` of 100 MB, {name}", ours, "ripgrep", theirs, 1)


def tables(bench: Bench) -> None:
    """Ours infers the regex, and ripgrep is handed it."""
    lines = bench.lines(200_000)
    log = bench.file(lines)
    alike = [f"--line={row + 1}" for row in next(server.selections(lines[:2000], 1))]
    for name, examples in ("every line", []), ("one kind of line", alike):
        arguments = ["table", "--flavor", "rust", *examples, log]
        # Without examples `table` reads the layout and prints no regex, so `infer` supplies one for all lines.
        infer = ["infer", "--captures", "--flavor", "rust", *(examples or ["--line=1-2000"]), "--context", log]
        regex = subprocess.run([bench.binary, *infer], capture_output=True, text=True, check=True).stdout.rstrip("\n")
        row = ",".join(f"${{{name}}}" for name in re.findall(r"\(\?P?<(\w+)>", regex))
        ours, theirs = medians(
            bench.process(bench.binary, *arguments),
            bench.process("rg", "--no-config", "--replace", row, "--", regex, log),
        )
        compare(f"`table` of 200,000 lines, {name}", ours, "`rg --replace`", theirs, 0.5)


def generate_stanzas() -> Iterator[str]:
    """The lines of endless stanzas, some of which lack a key."""
    rng = random.Random(2)
    for number in itertools.count():
        yield f"Printer: {rng.choice(['lobby', 'lab', 'office'])}-{number}"
        yield f"Address: 192.0.2.{rng.randrange(256)}"
        yield from [f"Owner: team {rng.randrange(99)}"] if number % 3 != 1 else []
        yield f"Pages: {rng.randrange(100_000)}"
        yield f"Note: serviced in week {rng.randrange(52)}, toner at {rng.randrange(100)} percent"
        yield ""


def record_tables(bench: Bench) -> None:
    """Ours learns from the first stanza, and ripgrep is handed a regex."""
    lines = list(itertools.takewhile(lambda line: not line.endswith("-10000"), generate_stanzas()))
    path = bench.file(lines * round(PREVIEW_BYTES / sum(len(line) + 1 for line in lines)))
    fields = [f"--field={key.lower()}={value}" for key, value in (lines[row].split(": ") for row in (0, 2, 3))]
    jobs = {
        "three fields": (["--record=1-5", *fields], r"^Printer: (.*)\n.*\n(?:Owner: (.*)\n)?Pages: (.*)$"),
        "every key": ([], r"^Printer: (.*)\nAddress: (.*)\n(?:Owner: (.*)\n)?Pages: (.*)\nNote: (.*)$"),
    }
    for name, (options, regex) in jobs.items():
        row = ",".join(f"${group + 1}" for group in range(re.compile(regex).groups))
        ours, theirs = medians(
            bench.process(bench.binary, "table", *options, path),
            bench.process("rg", "--no-config", "--multiline", "--replace", row, "--", regex, path),
        )
        compare(f"`table` of 100 MB of records, {name}", ours, "`rg --multiline --replace`", theirs, 0.5)


def surveys(bench: Bench) -> None:
    for count, target in (2000, 0.5), (200_000, 0.05):
        lines = bench.lines(count)
        ours, theirs = medians(
            bench.process(bench.binary, "kinds", bench.file(lines)),
            bench.call("drain3.drain", functools.partial(drain, lines)),
        )
        compare(f"`kinds` of {count:,} log lines", ours, "Drain3", theirs, target)


def unlike_lines() -> Iterator[bytes]:
    """Blocks of lines of random words, no two alike."""
    rng, letters = random.Random(1), bytes(b"ghijklmnopqrstuvwxyz    "[byte % 24] for byte in range(256))
    while True:
        text = rng.randbytes(800_000).translate(letters)
        yield b"".join(b"10:00:00 INFO %s\n" % text[start : start + 80] for start in range(0, len(text), 80))


def streams(bench: Bench) -> None:
    print(f"| `kinds` of {STREAM_BYTES / 1e9:g} GB from a pipe | processor seconds | peak MB |\n|---|--:|--:|")
    log = "".join(line + "\n" for line in bench.lines(200_000)).encode()
    for name, blocks in ("a log", itertools.repeat(log)), ("no two lines alike", unlike_lines()):
        quiet = subprocess.DEVNULL
        with subprocess.Popen([bench.binary, "kinds"], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet) as child:
            assert child.stdin
            written = 0
            while written < STREAM_BYTES:
                written += child.stdin.write(next(blocks))
            child.stdin.close()
            _, status, usage = os.wait4(child.pid, 0)
        figures = f"{usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss / 1024:.0f}"
        print(f"| {name} | {figures if status == 0 else 'FAILED | '} |", flush=True)


def replacements(bench: Bench) -> None:
    """The rule is learned in our time, and given to sed as we print it."""
    random_ = random.Random(5)
    lines = bench.lines(100_000)
    word = max(re.findall("[A-Za-z]+", lines[0]), key=len)
    dates = [f"{random_.randint(1950, 2049)}-{random_.randint(1, 12):02}-{random_.randint(1, 28):02}" for _ in lines]
    edits = {
        "a word in a log": (lines, word, "renamed"),
        "a date in each line of a log": ([f"{a} {b}" for a, b in zip(lines, dates, strict=True)], dates[0], None),
        "a column of dates": (dates, dates[0], None),
    }
    for name, (text, old, new) in edits.items():
        path = bench.file(text * max(1, round(PREVIEW_BYTES / sum(len(line) + 1 for line in text))))
        command = ["replace", path, f"--from={old}", f"--to={new or '.'.join(reversed(old.split('-')))}"]
        sed = subprocess.run([bench.binary, *command, "--command=sed"], capture_output=True, text=True, check=True)
        ours, theirs = medians(bench.process(bench.binary, *command), bench.process(*shlex.split(sed.stdout), path))
        compare(f"`replace` in 100 MB, {name}", ours, "`sed -E`", theirs, 0.5)


def peers(bench: Bench) -> None:
    print("| job | rexample | peer | its time | ratio | target ratio |\n|---|--:|---|--:|--:|---|")
    selections(bench)
    inference(bench)
    previews(bench)
    replacements(bench)
    tables(bench)
    record_tables(bench)
    surveys(bench)


def features(bench: Bench) -> None:
    print("| `infer`, whole process | time |\n|---|--:|")
    for name, work in workloads.all_of_them(bench.lines(200_000), random.Random(1)):
        arguments = [bench.file(work.examples), *work.options]
        for option, lines in ("--reject", work.rejected), ("--context", work.context):
            arguments += [option, bench.file(lines)] if lines else []
        job = bench.process(bench.binary, "infer", *arguments)
        assert job
        try:
            first = job()
            figure = f"{1000 * (first if first > 0.2 else statistics.median(job() for _ in range(5))):.1f}"
        except subprocess.CalledProcessError as error:
            figure = f"exit {error.returncode}"
        print(f"| {name} | {figure} |", flush=True)


def through_server(bench: Bench) -> None:
    print("| the server | figure |\n|---|--:|")
    for job, figure, unit in server.rows(bench.binary):
        print(f"| {job} | {figure:.2f} {unit} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--bin", default="target/release/rexample")
    parser.add_argument("--log", type=Path, help="use this log, repeated if it is short, and not a generated one")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine; not for the server")
    args = parser.parse_args()
    if set(args.parts) - set(PARTS) or not shutil.which(args.bin):
        parser.error(f"needs a program at {args.bin}, and parts out of: {' '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args.bin, Path(folder), args.log, args.cpu)
        for name, part in zip(PARTS, (peers, features, through_server, streams), strict=True):
            if name in (args.parts or PARTS):
                part(bench)
                print()


if __name__ == "__main__":
    main()
