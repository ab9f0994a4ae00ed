"""Builds labelled tasks from files of public packages, by the intents in intents/. README.md gives their format."""

import argparse
import json
import random
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from packages import Package, download_packages, read_files

Span = tuple[int, int, int]  # line, first column, column past the end; in code points

MOST_LINES = 2500
FEWEST_MATCHES = 7
FEWEST_TEXTS = 5
UNSEEN_TEXTS = 2  # a task is scored on texts that were not selected, so a draw leaves some
DRAWS = 2
EXAMPLE_COUNTS = {2: 10, 3: 72, 4: 10, 5: 8}  # in per cent of the draws
NEIGHBOURING_SHARE = 0.2


@dataclass
class Intent:
    unit: str  # "lines" or "fragments"
    name: str
    reference: str

    def matches(self, lines: list[str]) -> list[Span]:
        regex = re.compile(self.reference)
        if self.unit == "lines":
            return [(i, 0, len(line)) for i, line in enumerate(lines) if regex.search(line)]
        group = min(regex.groups, 1)
        return [(i, *m.span(group)) for i, line in enumerate(lines) for m in regex.finditer(line) if m[group]]


@dataclass
class Document:
    name: str
    package: Package
    path: str
    most_lines: int
    intents: list[Intent] = field(default_factory=list)


def read_table(table: Path) -> list[Document]:
    documents: list[Document] = []
    for line in table.read_text(encoding="utf-8").splitlines():
        if head := re.fullmatch(r"@ (\S+) (\S+) (\S+)(?: (\d+))?", line):
            documents.append(Document(head[1], Package.parse(head[2]), head[3], int(head[4] or MOST_LINES)))
        elif intent := re.fullmatch(r"(lines|fragments): (.+?) = (.+)", line):
            documents[-1].intents.append(Intent(intent[1], intent[2], intent[3]))
        elif line:
            sys.exit(f"{table}: neither a document nor an intent: {line}")
    return documents


def copy_documents(documents: list[Document], cache_directory: Path, output_directory: Path) -> None:
    """Download the packages of `documents`, and write the first lines of each document to `output_directory`."""
    packages = dict.fromkeys(document.package for document in documents)
    download_packages(packages, cache_directory)
    output_directory.mkdir(parents=True, exist_ok=True)
    for package in packages:
        members = [document for document in documents if document.package == package]
        contents = dict(read_files(package, cache_directory, {document.path for document in members}.__contains__))
        for document in members:
            lines = contents[document.path].decode("utf-8-sig").splitlines()[: document.most_lines]
            (output_directory / document.name).write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


def draw(texts: dict[Span, str], rng: random.Random) -> list[Span]:
    """A few matches with distinct texts: scattered, or following one another."""
    [count] = rng.choices(list(EXAMPLE_COUNTS), list(EXAMPLE_COUNTS.values()))
    spans = list(texts)
    if rng.random() < NEIGHBOURING_SHARE:
        start = rng.randrange(len(spans) - count)
        spans = spans[start:] + spans[:start][::-1]
    else:
        rng.shuffle(spans)
    first: dict[str, Span] = {}
    for span in spans:
        first.setdefault(texts[span], span)
    return sorted(list(first.values())[: min(count, len(first) - UNSEEN_TEXTS)])


def tasks(document: Document, intent: Intent, lines: list[str]) -> Iterator[dict[str, object]]:
    name = f"{document.name}: {intent.name}"
    texts = {(i, start, end): lines[i][start:end] for i, start, end in intent.matches(lines)}
    if len(texts) < FEWEST_MATCHES or len(set(texts.values())) < FEWEST_TEXTS:
        sys.exit(f"{name}: fewer than {FEWEST_MATCHES} matches or {FEWEST_TEXTS} distinct texts")
    for number in range(1, DRAWS + 1):
        selected = draw(texts, random.Random(f"{name} {number}"))
        yield {
            "name": f"{name} #{number}",
            "document": f"public/{document.name}",
            "package": document.package.name,
            "selected": [span[0] if intent.unit == "lines" else span for span in selected],
            "truth": [span[0] if intent.unit == "lines" else span for span in texts],
            "reference": intent.reference,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the directory for documents and tasks")
    parser.add_argument("--cache", type=Path, help="the directory for package archives (default: OUT/packages)")
    arguments = parser.parse_args()
    out = arguments.out
    tables = sorted(Path(__file__).with_name("intents").glob("*.txt"))
    documents = [document for table in tables for document in read_table(table)]
    copy_documents(documents, arguments.cache or out / "packages", out / "public")
    suites: dict[str, list[dict[str, object]]] = {"lines": [], "fragments": []}
    for document in documents:
        lines = (out / "public" / document.name).read_text(encoding="utf-8").rstrip("\n").split("\n")
        for intent in document.intents:
            suites[intent.unit] += tasks(document, intent, lines)
    for unit, rows in suites.items():
        (out / f"public-{unit}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        print(f"public-{unit}: {len(rows)} tasks")


if __name__ == "__main__":
    main()
