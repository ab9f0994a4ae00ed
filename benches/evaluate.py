#!/usr/bin/env python3
"""Score the printed regexes, through the language server, on the parser-labelled suites in DIRECTORY.

It also checks the confidence. The last line regresses the measured error of the first answers on their stated error.
If they are calibrated, its intercept is 0 and its slope 1; otherwise compose it with the line in posterior.rs.
"""

import argparse
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent / "scoreboard"))
import tasks  # type: ignore
import tools  # type: ignore

SUITES = ["source-lines", "source-fragments", "output-lines", "output-fields"]
MIN_CONFIDENCE = 0.95  # of an answer that counts as confident


@dataclass
class Result:
    first: float
    best_of_three: float
    confidence: float


def score_task(tool: Any, task: Any) -> Result:
    candidates = tool.in_editor(task)[:3]
    scores = [task.score(tasks.Answer(candidate["regex"], candidate["group"])) for candidate in candidates]
    return Result(scores[0], max(scores), candidates[0].get("confidence", 0))


def print_row(suite: str, results: list[Result]) -> None:
    confident_scores = [result.first for result in results if result.confidence >= MIN_CONFIDENCE]
    cells = [
        f"{statistics.mean(result.first for result in results):.3f}",
        f"{statistics.mean(result.best_of_three for result in results):.3f}",
        f"{len(confident_scores) / len(results):.0%}",
        f"{statistics.mean(confident_scores):.3f}" if confident_scores else "",
    ]
    print(f"| {suite} | {len(results)} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, metavar="DIRECTORY")
    parser.add_argument("--bin", default="target/release/rexample")
    parser.add_argument("--max-suite-size", type=int, help="use only the first tasks of each suite")
    args = parser.parse_args()
    print("| suite | tasks | first | best of three | confident | their score |\n|---|--:|--:|--:|--:|--:|")
    tool, all_results = tools.Rexample(args.bin), []
    for suite in SUITES:
        results = [score_task(tool, task) for task in tasks.load(args.directory, suite)[: args.max_suite_size]]
        print_row(suite, results)
        all_results += results
    tool.close()
    stated_errors = [1 - result.confidence for result in all_results]
    if len(set(stated_errors)) > 1:
        slope, intercept = statistics.linear_regression(stated_errors, [1 - result.first for result in all_results])
        print(f"\nmeasured error = {intercept:.3f} + {slope:.2f} * stated error")


if __name__ == "__main__":
    main()
