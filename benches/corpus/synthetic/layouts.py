"""The ways that records are laid out as text."""

import random
import re
import string
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from .documents import Line, Piece, broken_into_lines, plain
from .patterns import Pattern


@dataclass
class Column:
    name: str
    pattern: Pattern
    marks: str  # `>` aligns it right, `^` sorts it; `*` asks for its values, `@` for the rows that share one

    def cells(self, rng: random.Random, count: int) -> list[Piece]:
        texts = [self.pattern.write(rng) for _ in range(count)]
        if "^" in self.marks:
            more = (self.pattern.write(rng) for _ in range(4 * count))
            texts = sorted([*dict.fromkeys([*texts, *more]), *texts][:count], key=natural_order)
        return [(text, self.name) for text in texts]


def natural_order(text: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text)


@dataclass
class Layout:
    """The settings of one document in tables.toml, delimited.toml or templates.toml."""

    columns: str  # one a line: marks, name, ` = `, pattern
    rows: int
    before: str = ""
    after: str = ""
    templates: list[str] = field(default_factory=list)  # in place of a table
    separator: str = ""  # in place of a gap between aligned columns
    gap: int = 2
    indent: int = 0
    padded: bool = False  # aligned in spite of a separator
    quote_all: bool = False
    border: str = ""  # at both ends of a row
    header: bool = True
    ruler: str = ""  # under each column's name
    frame: str = ""  # across the table, above and below the header
    repeat: int = 0  # rows between headers
    wrap: int = 0  # a longer first cell has a line to itself

    @cached_property
    def fields(self) -> list[Column]:
        heads = (line.split(" = ", 1) for line in self.columns.splitlines())
        return [Column(name := head.lstrip("*@^>"), Pattern(source), head.removesuffix(name)) for head, source in heads]

    def lines(self, rng: random.Random) -> list[Line]:
        body = self.filled_templates(rng) if self.templates else self.table(rng)
        return plain(self.before) + body + plain(self.after)

    def filled_templates(self, rng: random.Random) -> list[Line]:
        records = [list(string.Formatter().parse(template)) for template in rng.choices(self.templates, k=self.rows)]
        uses = Counter(name for slots in records for _, name, _, _ in slots)
        cells = {column.name: iter(column.cells(rng, uses[column.name])) for column in self.fields}
        lines = []
        for slots in records:
            pieces: list[Piece] = []
            for literal, name, spec, _ in slots:
                pieces.append((literal, None))
                if name:
                    pieces += pad(next(cells[name]), int((spec or "<0")[1:]), ">" in (spec or ""))
            lines += broken_into_lines(pieces)
        return lines

    def table(self, rng: random.Random) -> list[Line]:
        names: list[Piece] = [(column.name, None) for column in self.fields]
        rows = [list(cells) for cells in zip(*(column.cells(rng, self.rows) for column in self.fields), strict=True)]
        widths = [0] * len(names)
        if self.padded or not self.separator:
            widths = [max(len(text) for text, _ in cells) for cells in zip(*rows, *[names] * self.header, strict=True)]
            widths[0] = self.wrap or widths[0]

        head = self.row(names, widths) if self.header else []
        if self.ruler:
            head += self.row([(self.ruler * (width or 3), None) for width in widths], widths)
        frame = plain(self.frame * sum(len(text) for text, _ in head[0])) if self.frame else []
        lines = frame + head + frame
        for number, cells in enumerate(rows):
            if self.repeat and number and number % self.repeat == 0:
                lines += [[], *head]
            lines += self.row(cells, widths)
        return lines + (frame if self.border else [])

    def row(self, cells: list[Piece], widths: list[int]) -> list[Line]:
        pieces: list[Piece] = [(" " * self.indent + (self.border and f"{self.border} "), None)]
        for number, (column, (text, owner), width) in enumerate(zip(self.fields, cells, widths, strict=True)):
            if number:
                pieces.append((self.separator or " " * self.gap, None))
            if self.quote_all or (self.separator == "," and ("," in text or '"' in text)):
                pieces += [('"', None), (text.replace('"', '""'), owner), ('"', None)]
            elif number == len(cells) - 1 and not self.border and ">" not in column.marks:
                pieces.append((text, owner))
            else:
                pieces += pad((text, owner), width, ">" in column.marks)
            if number == 0 and 0 < self.wrap < len(text):
                pieces.append(("\n" + " " * width, None))
        return broken_into_lines([*pieces, (self.border and f" {self.border}", None)])


def pad(piece: Piece, width: int, right: bool) -> list[Piece]:
    padding = (" " * (width - len(piece[0])), None)
    return [padding, piece] if right else [piece, padding]
