#!/usr/bin/env python3
"""Write the suites `table` and `layouts` for scoreboard/jobs.py, from generated logs and tables.

usage: table_tasks.py OUT [SEED]
"""

import csv
import io
import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from synthetic.systems import Line, Writer, definitions

LOG_LINE_COUNT, MIN_EVENT_LINES, EVENTS_PER_LOG = 600, 8, 2
TABLES_PER_LAYOUT = 8
WORDS = ["oak", "elm", "larch", "yew", "rowan", "alder", "hazel", "birch"]
COLUMNS: dict[str, Callable[[Random], str]] = {
    "Name": lambda rng: f"{rng.choice(WORDS)}-{rng.randrange(99)}",
    "Owner": lambda rng: rng.choice(WORDS),
    "Count": lambda rng: str(rng.randrange(10 ** rng.randint(1, 6))),
    "Unit price": lambda rng: f"{rng.randrange(999)},{rng.randrange(100):02}",
    "Last seen": lambda rng: f"2031-05-{rng.randint(1, 28):02} {rng.randrange(24):02}:{rng.randrange(60):02}",
    "Address": lambda rng: f"192.0.2.{rng.randrange(256)}" if rng.random() < 0.8 else "",
    "Load%": lambda rng: f"{rng.random() * 100:.1f}",
    "Note": lambda rng: " ".join(rng.sample(WORDS, rng.randint(1, 4))),
}

Task = dict[str, Any]
Rows = list[list[str]]


def generate_field_tasks(log: list[Line], rng: Random) -> Iterator[Task]:
    """Each task names the last variable of one event. Its example is a line in which that value is unambiguous."""
    values: dict[str, dict[int, str]] = defaultdict(dict)
    for index, line in enumerate(log):
        values[line.event][index] = line.text[slice(*line.values[-1])] if line.values else ""
    events = [event for event, rows in values.items() if len(rows) >= MIN_EVENT_LINES and all(rows.values())]
    for event in rng.sample(events, min(EVENTS_PER_LOG, len(events))):
        truth = {str(index): {"value": value} for index, value in values[event].items()}
        examples = [index for index, value in values[event].items() if log[index].text.count(value) == 1]
        yield from ({"name": event, "line": index, "truth": truth} for index in examples[:1])


def format_delimited(rows: Rows, rng: Random) -> list[str]:
    output = io.StringIO()
    csv.writer(output, delimiter=rng.choice(",;\t")).writerows(rows)
    return output.getvalue().splitlines()


def pad_cells(rows: Rows, rng: Random) -> Rows:
    columns = [(max(map(len, cells)), rng.choice([str.ljust, str.rjust])) for cells in zip(*rows, strict=True)]
    return [[pad(cell, width) for cell, (width, pad) in zip(row, columns, strict=True)] for row in rows]


def format_aligned(rows: Rows, rng: Random) -> list[str]:
    gap = " " * rng.randint(1, 3)
    return [gap.join(row).rstrip() for row in pad_cells(rows, rng)]


def format_markdown(rows: Rows, rng: Random) -> list[str]:
    header, *body = (f"| {' | '.join(row)} |" for row in pad_cells(rows, rng))
    return [header, "|---" * len(rows[0]) + "|", *body]


def generate_layout_tasks(rng: Random) -> Iterator[tuple[list[str], Task]]:
    for format_rows in format_delimited, format_aligned, format_markdown:
        for number in range(TABLES_PER_LAYOUT):
            names = ["Name", *rng.sample(list(COLUMNS)[1:], rng.randint(2, 5))]
            rows = [[COLUMNS[name](rng) for name in names] for _ in range(rng.randint(4, 40))]
            title = rng.choice([[], [], ["Stock list", ""], ["# exported daily"]])
            task = {"name": f"{format_rows.__name__}-{number}", "columns": names, "rows": rows}
            yield title + format_rows([names, *rows], rng), task


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    output_directory, rng = Path(sys.argv[1]), Random(sys.argv[2] if len(sys.argv) > 2 else "1")
    (output_directory / "tables").mkdir(parents=True, exist_ok=True)

    def write_lines(name: str, lines: list[str]) -> str:
        (output_directory / name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        return name

    layout_tasks = [
        {**task, "document": write_lines(f"tables/{task['name']}.txt", lines)}
        for lines, task in generate_layout_tasks(rng)
    ]
    field_tasks: list[Task] = []
    for system in definitions()[1]:
        log = list(islice(Writer(system, rng).lines(), LOG_LINE_COUNT))
        document = write_lines(f"tables/{system.name}.log", [line.text for line in log])
        field_tasks += ({**task, "document": document} for task in generate_field_tasks(log, rng))
    write_lines("layouts.jsonl", list(map(json.dumps, layout_tasks)))
    write_lines("table.jsonl", list(map(json.dumps, field_tasks)))


if __name__ == "__main__":
    main()
