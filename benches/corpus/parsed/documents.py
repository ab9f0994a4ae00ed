"""Labelled documents, and the limits on their size."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Span = tuple[int, int, int]  # line, first column, column past the end; in code points
Unit = Literal["lines", "fragments"]

MIN_LINE_COUNT = 60
MAX_LINE_COUNT = 500
MAX_LINE_BYTES = 499
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")


class Label(NamedTuple):
    unit: Unit
    intent: str
    key: str = ""  # the parameter of the intent, such as the name of the called function


@dataclass
class Document:
    origin: str  # the package or the synthetic system, which determines the split
    path: str
    language: str
    lines: list[str]
    labels: defaultdict[Label, set[Span]] = field(default_factory=lambda: defaultdict(set))

    def get_text(self, span: Span) -> str:
        return self.lines[span[0]][span[1] : span[2]]

    def label_line(self, line: int, intent: str, key: str = "") -> None:
        if line < len(self.lines) and self.lines[line].strip():
            self.labels[Label("lines", intent, key)].add((line, 0, len(self.lines[line])))

    def label_fragment(self, span: Span, intent: str, key: str = "") -> None:
        if span[0] < len(self.lines) and span[1] < span[2]:
            self.labels[Label("fragments", intent, key)].add(span)


def decode_text(content: bytes) -> str | None:
    """Return `content` with LF line endings, or None if it is not plain UTF-8 text."""
    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        return None
    return None if CONTROL_CHARACTER.search(text) else text


def truncate_lines(text: str) -> list[str] | None:
    """Return the lines of `text` up to a top-level boundary, or None if they are too few or one is too long."""
    lines = text.rstrip("\n").split("\n")

    def rank_boundary(index: int) -> tuple[bool, int, bool]:
        content = lines[index].lstrip()
        return not content or content[0] in ")]}", len(lines[index]) - len(content), bool(lines[index - 1].strip())

    if len(lines) > MAX_LINE_COUNT:
        lines = lines[: min(range(MAX_LINE_COUNT, MAX_LINE_COUNT // 2, -1), key=rank_boundary)]
    while lines and not lines[-1]:
        lines.pop()
    is_usable = len(lines) >= MIN_LINE_COUNT and all(len(line.encode()) <= MAX_LINE_BYTES for line in lines)
    return lines if is_usable else None
