"""Patterns that both write random strings and recognise them.

A pattern is a regex without anchors or dots (`.` is a full stop), with these additions:

    <1..31>, <01..12>    a number in that range, padded as its ends are
    <city>               an entry of vocabulary.toml
    «right¦wrong¦wrong»  a part, and near misses for it

A range with another range as its near miss is a limit, and examples show its ends. Other ranges only spread the data.
"""

import functools
import random
import re
import tomllib
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from .parts import AnyCase, Characters, Choice, Draw, Missable, Node, Number, Repeat, Sequence, Text, Words

HERE = Path(__file__).parent
TOKEN = re.compile(r"\(\?!.*?\)|\(\?i:|\[(?:\\.|[^]])+]|<[\w.-]+>|\{\d+,?\d*}|\\.|.", re.DOTALL)
SIGNS = {"?": "{0,1}", "*": "{0,}", "+": "{1,}"}


class Pattern:
    def __init__(self, source: str) -> None:
        self.misses: list[Node] = []
        self.tokens = TOKEN.findall(source)[::-1]
        self.root = self.choice()
        if self.tokens:
            raise ValueError(f"unbalanced pattern: {source}")

    def matches(self, text: str) -> bool:
        return re.fullmatch(self.root.regex, text) is not None

    def write(self, rng: random.Random) -> str:
        return self.root.write(Draw(rng))

    def samples(self, rng: random.Random, count: int, edges: float = 0.0) -> list[tuple[str, Draw]]:
        draws = [Draw(rng, edges) for _ in range(count)]
        return [(text, draw) for draw in draws if self.matches(text := self.root.write(draw))]

    def near_misses(self, rng: random.Random, count: int, closest: bool = False) -> Iterator[str]:
        """Wrong strings, from each near miss in turn."""
        for miss in islice(cycle(self.misses), count):
            # One can come out right by chance, or sit in an optional part that was left out.
            texts = (self.root.write(Draw(rng, miss=miss, closest=closest and n == 0)) for n in range(30))
            yield from islice((text for text in texts if text and not self.matches(text)), 1)

    def take(self, token: str) -> bool:
        return self.tokens[-1:] == [token] and bool(self.tokens.pop())

    def choice(self) -> Node:
        options = [self.sequence()]
        while self.take("|"):
            options.append(self.sequence())
        return Choice(options) if len(options) > 1 else options[0]

    def sequence(self) -> Node:
        parts: list[Node] = []
        while self.tokens and self.tokens[-1] not in ("|", ")", "¦", "»"):
            token = self.tokens.pop()
            count = SIGNS.get(token, token)
            parts.append(Repeat(parts.pop(), count) if count[0] == "{" and len(count) > 1 else self.atom(token))
        return Sequence(parts)

    def atom(self, token: str) -> Node:
        if token in ("(", "(?i:", "«"):
            inner, misses = self.choice(), []
            while self.take("¦"):
                misses.append(self.choice())
            self.tokens.pop()
            self.misses += misses
            return Missable(inner, misses) if misses else AnyCase(inner) if token == "(?i:" else inner
        if token.startswith("(?!"):
            return Text("", token)
        if token == r"\d" or (token[0] == "[" and len(token) > 1):
            return Characters(r"[\d]" if token == r"\d" else token)
        if token[0] == "<" and len(token) > 1:
            return named(token[1:-1])
        return Text({r"\t": "\t", r"\n": "\n"}.get(token, token[-1]))


def named(name: str) -> Node:
    if ".." in name:
        return Number(*name.split(".."))
    vocabulary = settings("vocabulary.toml")
    if name in vocabulary["words"]:
        return Words(vocabulary["words"][name].split(", "))
    return Pattern(vocabulary["patterns"][name]).root


def telling(candidates: list[tuple[str, Draw]], least: int, most: int) -> list[str]:
    """The few texts that together reveal the most of their pattern, as a careful user picks examples."""
    rest, chosen = {text: draw.shown for text, draw in candidates}, list[str]()
    while rest and len(chosen) < most:
        text = max(rest, key=lambda t: len(rest[t]))
        revealed = rest.pop(text)
        if not revealed and len(chosen) >= least:
            break
        chosen.append(text)
        rest = {other: shown - revealed for other, shown in rest.items()}
    return chosen


@functools.cache
def settings(file: str) -> dict[str, dict[str, Any]]:
    return tomllib.loads((HERE / file).read_text(encoding="utf-8"))


def rules(file: str) -> list[tuple[str, str]]:
    """The `name = pattern` lines of a data file."""
    lines = (HERE / file).read_text(encoding="utf-8").splitlines()
    return [(name, source) for name, _, source in (line.partition(" = ") for line in lines if line[:1] not in "#")]
