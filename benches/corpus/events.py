#!/usr/bin/env python3
"""Draw further selections from logs whose lines are labelled by event, the rarer events included.

usage: events.py DATA OUT
DATA is the scoreboard's folder, with kinds.jsonl. OUT gets event-lines.jsonl, which names DATA's logs.
"""

import json
import random
import sys
from pathlib import Path

FEWEST_LINES = 4


def main() -> None:
    data, out = (Path(argument).resolve() for argument in sys.argv[1:])
    rows = []
    for log in map(json.loads, (data / "kinds.jsonl").read_text(encoding="utf-8").splitlines()):
        rng = random.Random(log["name"])
        for template, lines in log["events"].items():
            if len(lines) >= FEWEST_LINES:
                start = rng.randrange(len(lines) - 2)
                several = (
                    lines[start : start + 3] if rng.random() < 0.5 else sorted(rng.sample(lines, rng.choice([2, 3])))
                )
                for selected in ([rng.choice(lines)], several):
                    task = {"name": f"{log['name']}: {template}", "document": str(data / log["document"])}
                    rows.append(json.dumps({**task, "selected": selected, "truth": lines}) + "\n")
    out.mkdir(parents=True, exist_ok=True)
    (out / "event-lines.jsonl").write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
