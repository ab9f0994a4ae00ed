#!/usr/bin/env python3
"""Times the cases of Roşu's thesis, and the DFA learners on the lines of a 20 KB source file.

    cargo build --release && benches/learners.py [--source FILE] [--cpu]

Times are medians of whole processes, in milliseconds, with the oracle's included. Exit 1 if one is over a second.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from speed import Bench, medians

SOURCE_BYTES = 20 * 1024
TARGET_MS = 1000

DFA_SETS = {
    "T1": ("1 110 01 001", "000 10"),
    "T2": ("1 11 1111", "0 101"),
    "T3": ("a abaa bb", "abb b"),
}
GRAMMAR_SETS = [
    ["ab", "abab", "aabb", "aababb"],
    ["x", "y", "x+y"],
    ["x", "y", "x+y", "x*y", "x/y", "x-z", "x+y*x", "x/y-z"],
    ["<?php echo '';"],
    ["<?php echo 'hi';"],
    ["<?php echo 'hello';"],
]
# PHP accepts any text outside its opening tag, so the tag belongs to the oracle.
PHP_ORACLE = "{ printf '<?php '; cat; } | php -n -l"


def source_lines(path: Path) -> tuple[list[str], list[str]]:
    """The lines of the file's first 20 KB are accepted, and the same lines backwards are rejected."""
    lines = path.read_bytes()[:SOURCE_BYTES].decode(errors="ignore").splitlines()
    return lines, sorted({line[::-1] for line in lines} - set(lines))


def cases(bench: Bench, source: Path) -> Iterator[tuple[str, list[str]]]:
    sets = {name: (accepted.split(), rejected.split()) for name, (accepted, rejected) in DFA_SETS.items()}
    sets[f"20 KB of {source.name}"] = source_lines(source)
    for name, (accepted, rejected) in sets.items():
        files = ["--accept", bench.file(accepted), "--reject", bench.file(rejected)]
        for algorithm in "exbar", "edsm":
            yield f"{algorithm}, {name}", ["dfa", *files, "--algorithm", algorithm]
    for examples in GRAMMAR_SETS:
        yield f"grammar, `{' '.join(examples)}`", ["grammar", bench.file(examples)]
    if shutil.which("php"):
        line = bench.file(["echo 'hello';"])
        yield "grammar, `echo 'hello';` with `php -l`", ["grammar", line, "--tokens", "--oracle", PHP_ORACLE]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bin", default="target/release/rexample")
    parser.add_argument("--source", type=Path, default=Path(argparse.__file__), help="default: Python's argparse.py")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    args = parser.parse_args()
    slowest = 0.0
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args.bin, Path(folder), log=None, cpu=args.cpu)
        print("| case | ms |\n|---|---|")
        for name, arguments in cases(bench, args.source):
            [taken] = medians(bench.process(args.bin, *arguments))
            if taken is None:
                sys.exit(f"{args.bin} is not built")
            print(f"| {name} | {taken:.1f} |", flush=True)
            slowest = max(slowest, taken)
    return int(slowest > TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
