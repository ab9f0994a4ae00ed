"""Write the logs of the systems in systems.txt, with a label on every line and value."""

import functools
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from .patterns import HERE, Pattern

SLOT = re.compile(r"(‹.*?›|<%[^>]*>|<[\w.:]+>)")
FAMILY = re.compile("«(.*?)»")
LEVELS = "DIWE"
MEASURE = re.compile(r"<(n|int|few|signed|real|percent|bytes|took|span|money|grouped|numbers|\d+\.\.\d+)>")
IDENTIFIER = re.compile(r"<(id|sha|uuid|token|socket|pointer)>")


@dataclass
class Statement:
    template: str
    levels: list[str]
    components: list[str]

    @property
    def event(self) -> str:
        return SLOT.sub("<*>", self.template)


@dataclass
class System:
    name: str
    header: str
    statements: list[Statement] = field(default_factory=list)


@dataclass
class Line:
    event: str
    level: str
    component: str
    text: str = ""
    fields: list[tuple[str, int, int]] = field(default_factory=list)  # the header's slots, with their spans
    values: list[tuple[int, int]] = field(default_factory=list)  # the spans of the message's variables


def members(family: str) -> list[str]:
    if not (choice := FAMILY.search(family)):
        return [family]
    before, after = family[: choice.start()], family[choice.end() :]
    return [member for option in choice[1].split("|") for member in members(before + option + after)]


@functools.cache
def definitions() -> tuple[dict[str, str], list[System]]:
    """The named patterns and the systems."""
    patterns: dict[str, str] = {}
    systems: list[System] = []
    for line in (HERE / "systems.txt").read_text(encoding="utf-8").splitlines():
        first, _, rest = line.partition(" ")
        if first in ("", "#"):
            continue
        if first == "@":
            name, header = rest.split(" ", 1)
            systems.append(System(name, header))
            levels = dict(zip(LEVELS, LEVELS, strict=True))
        elif not systems:
            patterns[first] = rest.removeprefix("= ")
        elif first == "levels":
            levels = dict(zip(LEVELS, rest.split(), strict=True))
        elif first[0] == "[":
            components = line[1:-1].split(", ")
        else:
            named = [levels[letter] for letter in first]
            systems[-1].statements += [Statement(member, named, components) for member in members(rest)]
    return patterns, systems


@functools.cache
def pattern(slot: str) -> Pattern:
    named = definitions()[0]
    return Pattern(re.sub(r"<(\w+)>", lambda name: f"({named.get(name[1], name[0])})", slot.strip("‹›")))


class Writer:
    """Writes one log in bursts: a few statements that stand close in the source, about the same things."""

    def __init__(self, system: System, rng: random.Random) -> None:
        self.system, self.rng = system, rng
        self.now = datetime(2026, 1, 1) + timedelta(seconds=rng.randrange(300 * 86400))
        self.known: dict[str, list[str]] = {}  # the users, hosts and so on that this log has
        self.constants: dict[tuple[str, int], str | None] = {}
        self.burst: dict[tuple[str, int], str] = {}

    def lines(self) -> Iterator[Line]:
        rng, statements = self.rng, self.system.statements
        weights = [rng.choice([0.2, 0.5, 1, 1, 2, 3, 6, 20]) for _ in statements]
        pause = rng.choice([2, 30, 400])
        while True:
            self.burst = {}
            self.now += timedelta(seconds=rng.expovariate(1 / pause))
            [first] = rng.choices(range(len(statements)), weights)
            end = first + rng.choice([1, 4, 6])
            length = rng.choice([1, 1, 1, 2, 3, 4, 8])
            for statement in rng.choices(statements[first:end], weights[first:end], k=length):
                self.now += timedelta(seconds=rng.expovariate(20 / pause))
                yield self.line(statement)

    def line(self, statement: Statement) -> Line:
        line = Line(statement.event, self.rng.choice(statement.levels), self.rng.choice(statement.components))
        for place, part in enumerate(SLOT.split(self.system.header)):
            if part in ("<message>", "<quoted>"):
                self.append_message(line, statement.template, quoted=part == "<quoted>")
            elif place % 2:
                text = self.header_field(line, part)
                line.fields.append((part, len(line.text), len(line.text) + len(text.rstrip())))
                line.text += text
            else:
                line.text += part
        return line

    def header_field(self, line: Line, slot: str) -> str:
        name, _, width = slot[1:-1].partition(":")
        if slot.startswith("<%"):
            # strftime has no milliseconds, and its %s depends on the time zone.
            seconds = (self.now - datetime(1970, 1, 1)) // timedelta(seconds=1)
            codes = slot[1:-1].replace("%L", f"{self.now.microsecond // 1000:03}").replace("%s", str(seconds))
            return self.now.strftime(codes)
        if name in ("level", "component"):
            return (line.level if name == "level" else line.component).ljust(int(width or 0))
        return self.burst.setdefault((slot, 0), self.draw(slot))

    def append_message(self, line: Line, template: str, quoted: bool) -> None:
        parts = SLOT.split(template)
        line.text += '"' * quoted
        for place, part in enumerate(parts):
            text = self.variable(template, place, part, parts[:place].count(part)) if place % 2 else part
            text = text.replace('"', '""') if quoted else text
            if place % 2:
                line.values.append((len(line.text), len(line.text) + len(text)))
            line.text += text
        line.text += '"' * quoted

    def variable(self, template: str, place: int, slot: str, repeat: int) -> str:
        if (template, place) not in self.constants:
            is_constant = self.rng.random() < 0.08 and not IDENTIFIER.fullmatch(slot)
            self.constants[template, place] = self.draw(slot) if is_constant else None
        if (constant := self.constants[template, place]) is not None:
            return constant
        if self.rng.random() < (0.8 if MEASURE.fullmatch(slot) else 0.25):
            return self.draw(slot)
        return self.burst.setdefault((slot, repeat), self.draw(slot))

    def draw(self, slot: str) -> str:
        if MEASURE.fullmatch(slot) or IDENTIFIER.fullmatch(slot):
            return pattern(slot).write(self.rng)
        if slot not in self.known:
            self.known[slot] = [pattern(slot).write(self.rng) for _ in range(self.rng.choice([3, 6, 15, 60, 200]))]
        known = self.known[slot]
        return known[int(len(known) * self.rng.random() ** 2)]
