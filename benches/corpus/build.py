#!/usr/bin/env python3
"""Build the whole corpus, split by package or synthetic system into OUT/train and OUT/test."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from parsed.sampling import Task
from parsed.splits import SPLITS, get_split
from parsed.suites import build_suites


def get_origin(task: Task) -> str:
    """Return the package or synthetic system of `task`, or else its synthetic document or rule."""
    return str(task.get("package") or task.get("document") or task["name"])


def run_generators(staging_directory: Path, cache_directory: Path) -> dict[str, list[Task]]:
    """Run the standalone generators, and return the tasks of their suites."""
    for script, *options in (["public.py", "--cache", str(cache_directory)], ["synthetic_tasks.py"], ["logs.py"]):
        command = [sys.executable, "-B", str(Path(__file__).with_name(script)), str(staging_directory), *options]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return {
        path.stem: [json.loads(line) for line in path.read_bytes().splitlines()]
        for path in staging_directory.glob("*.jsonl")
    }


def write_suite(suite: str, tasks: list[Task], staging_directory: Path, split_directory: Path) -> None:
    """Write `tasks` in a seeded random order, so that any prefix is a fair sample, and copy their documents."""
    for document in {task["document"] for task in tasks if "document" in task}:
        (split_directory / document).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(staging_directory / document, split_directory / document)
    rows = [json.dumps(task, separators=(",", ":")) + "\n" for task in Random(suite).sample(tasks, len(tasks))]
    (split_directory / f"{suite}.jsonl").write_text("".join(rows), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--cache", type=Path, help="the directory for package archives (default: OUT/packages)")
    arguments = parser.parse_args()
    cache_directory = arguments.cache or arguments.out / "packages"
    for split in SPLITS:
        if (arguments.out / split).exists():
            parser.error(f"{arguments.out / split} already exists")

    with tempfile.TemporaryDirectory() as temporary_directory:
        staging_directory = Path(temporary_directory)
        suites = run_generators(staging_directory, cache_directory) | build_suites(staging_directory, cache_directory)
        for split in SPLITS:
            (arguments.out / split).mkdir(parents=True)
            for suite, all_tasks in sorted(suites.items()):
                tasks = [task for task in all_tasks if get_split(get_origin(task)) == split]
                write_suite(suite, tasks, staging_directory, arguments.out / split)
                print(f"{split}/{suite}: {len(tasks)} tasks")


if __name__ == "__main__":
    main()
