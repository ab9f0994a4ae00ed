"""Documents whose lines know which field each piece of text belongs to."""

from dataclasses import dataclass

Piece = tuple[str, str | None]  # text, and the field whose value it is
Line = list[Piece]
Span = tuple[int, int, int]  # line, first column, column past the end
Row = dict[str, object]  # a task, in the scoreboard's format


@dataclass
class Document:
    name: str
    lines: list[Line]

    @property
    def path(self) -> str:
        return f"synthetic/{self.name}.txt"

    @property
    def text(self) -> str:
        return "".join("".join(text for text, _ in line) + "\n" for line in self.lines)

    def values(self, field: str) -> dict[Span, str]:
        found = {}
        for number, line in enumerate(self.lines):
            column = 0
            for text, owner in line:
                if owner == field and text:
                    found[number, column, column + len(text)] = text
                column += len(text)
        return found

    def task(self, name: str, selected: list[int] | list[Span], truth: list[int] | list[Span]) -> Row:
        return {"name": name, "document": self.path, "selected": sorted(selected), "truth": sorted(truth)}


def plain(text: str) -> list[Line]:
    return [[(line, None)] for line in text.split("\n")] if text else []


def broken_into_lines(pieces: list[Piece]) -> list[Line]:
    lines: list[Line] = [[]]
    for text, field in pieces:
        first, *rest = text.split("\n")
        lines[-1].append((first, field))
        lines += [[(more, field)] for more in rest]
    return lines
