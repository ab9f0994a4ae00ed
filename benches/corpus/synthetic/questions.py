"""Tasks of the kind that people ask for help with, each on a small document of its own."""

import random
import re
from collections.abc import Iterator

from .documents import Document, Line, Row
from .patterns import Pattern, settings, telling

FRAGMENT = "fragment"


def pieces(text: str) -> Line:
    return [(part, FRAGMENT if index % 2 else None) for index, part in enumerate(re.split("[⟦⟧]", text))]


def questions(seed: str) -> Iterator[tuple[Document, list[Row]]]:
    for name, sources in settings("questions.toml").items():
        pattern, rng = Pattern(sources["wanted"]), random.Random(f"{seed} {name}")
        wanted = list(dict(pattern.samples(rng, rng.randint(14, 26), edges=0.3)).items())
        count = rng.randint(10, 30)
        others = list(pattern.near_misses(rng, count))
        if "other" in sources:
            others += [text for text, _ in Pattern(sources["other"]).samples(rng, count)]
        if clash := [text for text in others if pattern.matches(text)]:
            raise ValueError(f"{name}: these lines are both wanted and not: {clash}")
        texts = [text for text, _ in wanted] + others
        rng.shuffle(texts)
        document = Document(name, [pieces(text) for text in texts])
        fragments = document.values(FRAGMENT)
        size = 3 if fragments else rng.randint(3, 4)
        selected = [texts.index(text) for text in telling(wanted, size, size)]
        if fragments:
            firsts = [min(span for span in fragments if span[0] == line) for line in selected]
            yield document, [document.task(name, firsts, list(fragments))]
        else:
            yield document, [document.task(name, selected, [texts.index(text) for text, _ in wanted])]
