"""Runs `export_corrections` on labeled tasks: a simulated user corrects two mistakes of each first answer."""

import argparse
import functools
import json
import random
import subprocess
from collections import defaultdict
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

WEIGHTS_PATH = Path(__file__).parent.parent / "src/infer/rank/correction_weights.tsv"
CORRECTION_COUNT = 2
# An answer is worsened if it scores this much below the first answer.
WORSENING_MARGIN = 0.05
# A suite's share of the sample grows with its size to this power, and has a minimum.
SUITE_SIZE_EXPONENT, MIN_SUITE_SHARE = 0.9, 0.025


class AnswerKind(IntEnum):
    """As in export_corrections.rs."""

    FIRST = 0
    CORRECTION = 1
    SEARCH = 2
    UNREVIEWED = 3


@dataclass(frozen=True)
class Task:
    suite: str
    lines: tuple[str, ...]
    # Each is a line index, or a line index with a start and an end in code points.
    labels: list[Any]
    expected: list[Any]
    # How the user chooses each mistake: "first" in the document, the first after a "scroll" position, or "random".
    user: str = "first"
    correction_count: int = CORRECTION_COUNT
    replays_labels: bool = False


@dataclass(frozen=True)
class Answer:
    task: int
    kind: AnswerKind
    f1: float
    # These two are measured on the sampled lines.
    previous_f1: float
    hypothesis_f1: NDArray[np.float32]
    features: NDArray[np.float32]


def add_arguments(parser: argparse.ArgumentParser, task_count: int) -> None:
    parser.add_argument("directory", type=Path, help="suites in the scoreboard's format")
    parser.add_argument("--bin", default="target/quick/examples/export_corrections")
    parser.add_argument("--tasks", type=int, default=task_count, help="the number of tasks to sample")
    parser.add_argument("--seed", type=int, default=0)


@functools.cache
def read_lines(path: Path) -> tuple[str, ...]:
    return tuple(path.read_bytes().decode().replace("\r\n", "\n").rstrip("\n").split("\n"))


def sample_tasks(directory: Path, count: int, rng: random.Random) -> list[Task]:
    """Return about `count` tasks of the suites that have a selection in a document, or counter-examples."""
    suites = {}
    for path in sorted(directory.glob("*.jsonl")):
        rows = [json.loads(line) for line in path.read_text(encoding="utf-8").rstrip("\n").split("\n")]
        suites[path.stem] = [row for row in rows if {"selected", "truth"} <= set(row) or is_string_task(row)]
    total = sum(len(rows) ** SUITE_SIZE_EXPONENT for rows in suites.values())
    tasks = []
    for suite, rows in suites.items():
        size = max(round(count * MIN_SUITE_SHARE), round(count * len(rows) ** SUITE_SIZE_EXPONENT / total))
        tasks += [build_task(directory, suite, row, rng) for row in rng.sample(rows, min(len(rows), size))]
    return tasks


def is_string_task(row: dict[str, Any]) -> bool:
    return bool(row.get("counter_examples")) and "accept" in row and "regex" not in row


def build_task(directory: Path, suite: str, row: dict[str, Any], rng: random.Random) -> Task:
    """The strings of a string task become the lines of a document, and all its labels are given at once."""
    if not is_string_task(row):
        return Task(suite, read_lines(directory / row["document"]), row["selected"], row["truth"])
    labeled, accepted = {*row["examples"], *row["counter_examples"]}, {*row["examples"], *row["accept"]}
    lines = sorted({*labeled, *accepted, *row["reject"]} - {""})
    rng.shuffle(lines)
    labels, expected = ([i for i, line in enumerate(lines) if line in texts] for texts in (labeled, accepted))
    return Task(suite, tuple(lines), labels, expected, correction_count=0, replays_labels=True)


def unite_tasks(tasks: list[Task], count: int, rng: random.Random) -> list[Task]:
    """Return up to `count` tasks that also expect the lines of another task, of which they have no example."""
    by_document = defaultdict(list)
    for task in tasks:
        if task.correction_count and isinstance(task.labels[0], int):
            by_document[id(task.lines)].append(task)
    pairs = [pair for group in by_document.values() for pair in zip(group, group[1:], strict=False)]
    pairs = [(first, second) for first, second in pairs if not set(first.expected) & set(second.expected)]
    return [
        replace(first, suite="unions", expected=first.expected + second.expected)
        for first, second in rng.sample(pairs, min(count, len(pairs)))
    ]


def serialize_task(task: Task, document: int, rng: random.Random) -> dict[str, Any]:
    def to_byte_span(item: Any) -> list[int]:
        line, *offsets = [item, 0, len(task.lines[item])] if isinstance(item, int) else item
        return [line, *(len(task.lines[line][:offset].encode()) for offset in offsets)]

    first_line = rng.randrange(len(task.lines)) if task.user == "scroll" else 0
    return {
        "document": document,
        "fragments": not isinstance(task.labels[0], int),
        "labels": list(map(to_byte_span, task.labels)),
        "expected": list(map(to_byte_span, task.expected)),
        "choices": [
            {"index": rng.getrandbits(30)} if task.user == "random" else {"from_line": first_line}
            for _ in range(task.correction_count)
        ],
        "replays_labels": task.replays_labels,
    }


def list_features(binary: str) -> list[str]:
    return subprocess.check_output([binary, "--list-features"], text=True).split()


def simulate_corrections(binary: str, tasks: list[Task], uses_mutations: bool = True) -> list[Answer]:
    """Return the answers to `tasks`, in order, with the weights in WEIGHTS_PATH."""
    documents, rng = {id(task.lines): task.lines for task in tasks}, random.Random(0)
    indexes = {key: index for index, key in enumerate(documents)}
    request = {
        "model": WEIGHTS_PATH.read_text(),
        "uses_mutations": uses_mutations,
        "documents": ["\n".join(lines) + "\n" for lines in documents.values()],
        "tasks": [serialize_task(task, indexes[id(task.lines)], rng) for task in tasks],
    }
    output = subprocess.run([binary], input=json.dumps(request).encode(), stdout=subprocess.PIPE, check=True).stdout
    numbers, row_length = np.frombuffer(output, "<f4"), 1 + len(list_features(binary))
    answers, offset = [], 0
    while offset < len(numbers):
        task, kind, f1, previous_f1, count = numbers[offset : (offset := offset + 5)].tolist()
        rows = numbers[offset : (offset := offset + int(count) * row_length)].reshape(-1, row_length)
        answers.append(Answer(int(task), AnswerKind(int(kind)), f1, previous_f1, rows[:, 0], rows[:, 1:]))
    return answers


def print_report(tasks: list[Task], answers: list[Answer]) -> None:
    """Print each suite's mean F1: at first, corrected, of the last correction's best hypothesis, and at once."""
    first = {answer.task: answer.f1 for answer in answers if answer.kind == AnswerKind.FIRST}
    last = {answer.task: answer for answer in answers if answer.kind <= AnswerKind.CORRECTION}
    at_once = first | {answer.task: answer.f1 for answer in answers if answer.kind >= AnswerKind.SEARCH}
    rows = defaultdict(list)
    for index, task in enumerate(tasks):
        final = last[index].f1
        oracle = last[index].hypothesis_f1.max(initial=final)
        for name in (task.suite, "all"):
            rows[name].append([first[index], final, oracle, final < first[index] - WORSENING_MARGIN, at_once[index]])
    columns = ["first", "corrected", "oracle", "worsened", *["at once"] * all(task.replays_labels for task in tasks)]
    print(f"{'':20}tasks", *(f"{name:>9}" for name in columns))
    for name, values in sorted(rows.items()):
        means = np.mean(values, axis=0)[: len(columns)]
        print(f"{name:20}{len(values):5}", *(f"{mean:9.3f}" for mean in means), flush=True)
