#!/usr/bin/env python3
"""Scores the suites that have a document twice: with it, and on the selected text alone.

With --corrections, scores simulated corrections twice instead: with fAST's mutations, and without them.
"""

import argparse
import importlib
import json
import random
import statistics
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

SCOREBOARD = Path(__file__).resolve().parent / "scoreboard"
SUITES = ["one-line", "three-lines", "mixed-lines", "fragments", "code"]


def ablate_mutations(directory: Path, task_count: int, exporter: str) -> None:
    simulation = importlib.import_module("simulated_corrections")  # It needs numpy, unlike the other ablation.
    sampled = simulation.sample_tasks(directory, task_count, random.Random(0))
    tasks = [replace(task, replays_labels=True) for task in sampled]
    for uses_mutations in (True, False):
        print("With mutations:" if uses_mutations else "Without mutations:")
        simulation.print_report(tasks, simulation.simulate_corrections(exporter, tasks, uses_mutations))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", default=SUITES, help=", ".join(SUITES))
    parser.add_argument("--bin", default="target/release/rexample")
    parser.add_argument("--data", type=Path, default=SCOREBOARD / "data")
    parser.add_argument("--corrections", type=Path, metavar="DIRECTORY", help="suites whose tasks are corrected")
    parser.add_argument("--tasks", type=int, default=1000, help="the number of tasks to correct")
    parser.add_argument("--exporter", default="target/quick/examples/export_corrections")
    args = parser.parse_args()
    if args.corrections:
        return ablate_mutations(args.corrections, args.tasks, args.exporter)
    sys.path.insert(0, str(SCOREBOARD))
    tasks, tools = importlib.import_module("tasks"), importlib.import_module("tools")

    def without_document(task: Any) -> Any:
        command = [args.bin, "infer", "--json", "--flavor", "python", *([] if task.whole_lines else ["--fragments"])]
        examples = "".join(example + "\n" for example in task.examples)
        printed = subprocess.run(command, input=examples, capture_output=True, text=True, check=True).stdout
        first = json.loads(printed)["candidates"][0]
        return tasks.Answer(first["regex"], first["group"])

    with_document = tools.Rexample(args.bin)
    for suite in args.suites:
        loaded = tasks.load(args.data, suite)
        alone = statistics.mean(task.score(without_document(task)) for task in loaded)
        whole = statistics.mean(task.score(with_document(task)[0]) for task in loaded)
        print(f"{suite}: examples alone {alone:.3f}, with the document {whole:.3f}", flush=True)
    with_document.close()


if __name__ == "__main__":
    main()
