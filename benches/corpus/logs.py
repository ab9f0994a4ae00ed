#!/usr/bin/env python3
"""Write the logs of synthetic systems, and suites for scoreboard/score.py and jobs.py from them.

usage: logs.py OUT [SEED]
The messages and their labels are model-written. A line's event is the statement that printed it.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random

from synthetic.systems import Line, System, Writer, definitions

LINES, EVENTS, SOURCES, FEWEST_LINES = 1200, 18, 5, 6
FIELDS_OF_A_KIND = 2
KEY = re.compile(r'(?<![\w"])(?:\w+="?|"\w+":"?|\w+:)$')
SHAPES = {
    "IPv4 address": r"(?<![\d.])\d+(?:\.\d+){3}(?!\.?\d)",
    "MAC address": r"\b[0-9a-f]{2}(?::[0-9a-f]{2}){5}\b",
    "UUID": r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b",
    "hexadecimal number": r"\b0x[0-9a-fA-F]+\b",
    "email address": r"\b[\w.-]+@(?:\w+\.)?example\.(?:com|org|net)\b",
    "URL": r"\b(?:https?|s3|sftp|dav)://[\w./?=-]+",
    "size": r"\b\d+(?:\.\d+)? (?:[KMG]i)?B\b",
    "percentage": r"\b\d+%",
}

Span = tuple[int, int, int]
Task = tuple[str, list[int] | list[Span], list[int] | list[Span]]  # name, selected, truth


def grouped(log: list[Line], label: Callable[[Line], str]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for number, line in enumerate(log):
        groups[label(line)].append(number)
    return groups


def event_tasks(log: list[Line], rng: Random) -> Iterator[Task]:
    events = grouped(log, lambda line: line.event)
    words = {event: set(re.findall(r"\w+", event)) for event in events}

    def hardness(event: str) -> float:
        nearest = max(len(words[event] & w) / len(words[event] | w) for other, w in words.items() if other != event)
        values = {log[n].text[start:end] for n in events[event] for start, end in log[n].values}
        wordy = sum(not re.search(r"\d", value) for value in values) > 1
        return nearest + wordy / 2 + rng.random()

    distinct = {event: sorted({log[n].text: n for n in lines}.values()) for event, lines in events.items()}
    common = [event for event, pool in distinct.items() if len(pool) >= FEWEST_LINES]
    for rank, event in enumerate(sorted(common, key=hardness, reverse=True)[:EVENTS]):
        pool, lines = distinct[event], events[event]
        yield f"{event} (one)", [rng.choice(pool)], lines
        if rank % 2:
            yield f"{event} (scattered)", sorted(rng.sample(pool, 3)), lines
        else:
            start = rng.randrange(len(pool) - 2)
            yield f"{event} (neighbours)", pool[start : start + 3], lines


def source_tasks(system: System, log: list[Line], rng: Random) -> list[Task]:
    labels: dict[str, Callable[[Line], str]] = {"level": lambda x: x.level, "component": lambda x: x.component}
    shown = {name: label for name, label in labels.items() if f"<{name}" in system.header}
    tasks: list[Task] = []
    for name, label in shown.items():
        for value, lines in grouped(log, label).items():
            events = list(grouped([log[n] for n in lines], lambda line: line.event).values())
            if len(events) < 5 or len(lines) > LINES * 0.6:
                continue
            for _ in range(50):
                picked = sorted(lines[rng.choice(event)] for event in rng.sample(events, 4))
                # The target is fair only if the lines share no other label.
                if all(len({rival(log[n]) for n in picked}) > 1 for other, rival in shown.items() if other != name):
                    tasks.append((f"{name} {value}", picked, lines))
                    break
    return rng.sample(tasks, min(SOURCES, len(tasks)))


def header_fields(log: list[Line]) -> dict[str, list[Span]]:
    fields = defaultdict(list)
    for number, line in enumerate(log):
        for slot, start, end in line.fields:
            if start < end:
                fields[f"header {slot}"].append((number, start, end))
    return fields


def keyed_values(log: list[Line]) -> dict[str, list[Span]]:
    keys = defaultdict(list)
    for number, line in enumerate(log):
        for start, end in line.values:
            # A variable followed by more of the value is only a part of it.
            if (key := KEY.search(line.text[:start])) and line.text[end : end + 1] in ' ,;"})|':
                keys[key[0]].append((number, start, end))
    text = "\n".join(line.text for line in log)
    return {
        f"value of {key}": [(number, start, end) for number, start, end in spans if start < end]
        for key, spans in keys.items()
        if len(re.findall(rf"(?<!\w){re.escape(key.rstrip(chr(34)))}", text)) == len(spans)
    }


def shaped_values(log: list[Line]) -> dict[str, list[Span]]:
    return {
        name: [(n, match.start(), match.end()) for n, line in enumerate(log) for match in re.finditer(shape, line.text)]
        for name, shape in SHAPES.items()
    }


def field_tasks(log: list[Line], rng: Random) -> list[Task]:
    def drawn(fields: dict[str, list[Span]], most: int) -> list[Task]:
        tasks: list[Task] = []
        for name, spans in fields.items():
            distinct = {log[n].text[start:end]: (n, start, end) for n, start, end in rng.sample(spans, len(spans))}
            if len(spans) >= 10 and len(distinct) >= 4:
                tasks.append((name, sorted(rng.sample(list(distinct.values()), 3)), spans))
        return rng.sample(tasks, min(most, len(tasks)))

    tasks = drawn(keyed_values(log), FIELDS_OF_A_KIND + 1) + drawn(shaped_values(log), FIELDS_OF_A_KIND)
    return tasks + drawn(header_fields(log), max(FIELDS_OF_A_KIND, 5 - len(tasks)))


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    out, seed = Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "1"
    (out / "logs").mkdir(parents=True, exist_ok=True)
    suites: dict[str, list[dict[str, object]]] = defaultdict(list)
    for system in definitions()[1]:
        rng, document = Random(f"{seed} {system.name}"), f"logs/{system.name}.log"
        log = list(islice(Writer(system, rng).lines(), LINES))
        write_lines(out / document, (line.text for line in log))
        suites["kinds"].append({"name": system.name, "document": document, "events": grouped(log, lambda x: x.event)})
        for suite, tasks in (
            ("own-events", event_tasks(log, rng)),
            ("own-sources", source_tasks(system, log, rng)),
            ("own-log-fields", field_tasks(log, rng)),
        ):
            suites[suite] += [
                {"name": f"{system.name}: {name}", "document": document, "selected": selected, "truth": truth}
                for name, selected, truth in tasks
            ]
    for suite, rows in suites.items():
        write_lines(out / f"{suite}.jsonl", map(json.dumps, rows))


if __name__ == "__main__":
    main()
