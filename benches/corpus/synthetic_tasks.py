#!/usr/bin/env python3
"""Write the `own-*` suites for the scoreboard, and their documents. All of it is model-written. See README.md."""

import argparse
import json
from pathlib import Path

from synthetic import questions, records, strings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("seed", nargs="?", default="1", metavar="SEED")
    args = parser.parse_args()

    (args.out / "synthetic").mkdir(parents=True, exist_ok=True)
    suites = {"forms": list(strings.forms(args.seed)), "values": list(strings.values(args.seed))}
    for suite, generate in (("records", records.records), ("questions", questions.questions)):
        suites[suite] = []
        for document, tasks in generate(args.seed):
            (args.out / document.path).write_text(document.text, encoding="utf-8")
            suites[suite] += tasks
    for suite, rows in suites.items():
        text = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        (args.out / f"own-{suite}.jsonl").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
