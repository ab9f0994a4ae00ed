"""Tasks on records: every value of one field, or the rows that share a value."""

import random
from collections import Counter
from collections.abc import Iterator

from .documents import Document, Row
from .layouts import Layout
from .patterns import settings

LEFT_TO_FIND = 3  # the scoreboard leaves out text equal to a selection, so some other text must remain
NEIGHBOURS = 0.25  # how often the user selects three values in a row


def field_task(document: Document, field: str, rng: random.Random) -> Iterator[Row]:
    values = document.values(field)
    spans = list(values)
    if len(spans) < 3 + LEFT_TO_FIND:
        return
    draws = [rng.sample(spans, 3) for _ in range(10)]
    if rng.random() < NEIGHBOURS:
        start = rng.randrange(len(spans) - 2)
        draws.insert(0, spans[start : start + 3])
    for selected in sorted(draws, key=lambda draw: -len({values[span] for span in draw})):
        given = {values[span] for span in selected}
        if sum(text not in given for text in values.values()) >= LEFT_TO_FIND:
            yield document.task(f"{document.name}: {field}", selected, spans)
            return


def rows_task(document: Document, field: str, rng: random.Random) -> Iterator[Row]:
    values = document.values(field)
    common = [text for text, n in Counter(values.values()).items() if 3 + LEFT_TO_FIND <= n < len(values)]
    if not common:
        return
    value = rng.choice(common)
    truth = [line for (line, _, _), text in values.items() if text == value]

    def shared_cells(rows: list[int]) -> int:
        return len(set.intersection(*({piece for piece in document.lines[row] if piece[1]} for row in rows)))

    # Rows that agree in a second column would leave the meaning open.
    selected = min((rng.sample(truth, 3) for _ in range(10)), key=shared_cells)
    yield document.task(f"{document.name}: rows whose {field} is {value}", selected, truth)


def records(seed: str) -> Iterator[tuple[Document, list[Row]]]:
    for file in ("tables.toml", "delimited.toml", "templates.toml"):
        for name, options in settings(file).items():
            layout, rng = Layout(**options), random.Random(f"{seed} {name}")
            document = Document(name, layout.lines(rng))
            tasks: list[Row] = []
            for column in layout.fields:
                if "*" in column.marks:
                    tasks += field_task(document, column.name, rng)
                if "@" in column.marks:
                    tasks += rows_task(document, column.name, rng)
            yield document, tasks
