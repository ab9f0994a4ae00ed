"""The parts of a pattern. Each writes random text, and has a regex for all that it may write."""

import random
import re
from dataclasses import dataclass, field

UNREMARKABLE_RANGES = ("0-9", "a-z", "A-Z")


@dataclass
class Draw:
    """One writing of a pattern."""

    rng: random.Random
    edges: float = 0.0  # how often to take the end of a range
    miss: "Node | None" = None  # the near miss to write in place of its part
    closest: bool = False  # whether a near miss takes the first number of its range
    missed: bool = False
    shown: set[tuple["Node", object]] = field(default_factory=set)  # the options and limits that the text reveals


class Node:
    regex: str

    def write(self, draw: Draw) -> str:
        raise NotImplementedError


class Text(Node):
    def __init__(self, text: str, regex: str | None = None) -> None:
        self.text, self.regex = text, regex or re.escape(text)

    def write(self, draw: Draw) -> str:
        return self.text


class Characters(Node):
    def __init__(self, regex: str) -> None:
        self.regex = regex
        parts = re.findall(r"\\.|.-.|.", regex[1:-1].replace(r"\d", "0-9"))
        self.members = [chr(c) for p in parts for c in range(ord(p[0] if len(p) == 3 else p[-1]), ord(p[-1]) + 1)]
        self.ends = [c for p in parts if p not in UNREMARKABLE_RANGES for c in p.removeprefix("\\")[::2]]

    def write(self, draw: Draw) -> str:
        char = draw.rng.choice(self.ends if self.ends and draw.rng.random() < draw.edges / 2 else self.members)
        draw.shown.add((self, char if char in self.ends else (char.isdigit(), char.isupper())))
        return char


class Number(Node):
    def __init__(self, first: str, last: str) -> None:
        self.first, (self.low, self.high) = int(first), sorted((int(first), int(last)))
        self.is_limit = False  # whether its ends are a rule, or only the spread of the data
        self.width = len(first) if len(first) == len(last) else 0
        self.regex = f"(?:{'|'.join(self.blocks())})"

    def blocks(self) -> list[str]:
        found, number = [], self.low
        while number <= self.high:
            text, free = f"{number:0{self.width}}", 0
            while (number > 0 or self.width > 1) and text.endswith("0" * (free + 1)):
                if number + 10 ** (free + 1) - 1 > self.high:
                    break
                free += 1
            found.append(text[: len(text) - free] + r"\d" * free)
            number += 10**free
        return found

    def write(self, draw: Draw) -> str:
        if self.is_limit and draw.closest and draw.missed:
            number = self.first
        elif self.is_limit and draw.rng.random() < draw.edges:
            number = draw.rng.choice((self.low, self.high))
        elif self.width:
            number = draw.rng.randint(self.low, self.high)
        else:  # short numbers are as common as long ones
            digits = draw.rng.randint(len(str(self.low)), len(str(self.high - 1)))
            number = draw.rng.randint(max(self.low, 10 ** (digits - 1) - (digits == 1)), min(self.high, 10**digits - 1))
        draw.shown.add((self, len(str(number))))
        if self.is_limit and draw.edges and number in (self.low, self.high):
            draw.shown.add((self, str(number)))
        return f"{number:0{self.width}}"


class Words(Node):
    """A sample of an open set, so it recognises any word of the same build."""

    def __init__(self, words: list[str]) -> None:
        self.words = words
        builds = {re.sub("[A-Z]+", "[A-Z]+", re.sub("[a-z]+", "[a-z]+", re.escape(word))) for word in words}
        self.regex = f"(?:{'|'.join(sorted(builds))})"

    def write(self, draw: Draw) -> str:
        word = draw.rng.choice(self.words)
        draw.shown.update((self, sign) for sign in re.findall(r"[\W\d_]", word) or ["letters only"])
        return word


class Sequence(Node):
    def __init__(self, parts: list[Node]) -> None:
        self.parts, self.regex = parts, "".join(part.regex for part in parts)

    def write(self, draw: Draw) -> str:
        return "".join([part.write(draw) for part in self.parts])


class Choice(Node):
    def __init__(self, options: list[Node]) -> None:
        self.options, self.regex = options, f"(?:{'|'.join(option.regex for option in options)})"

    def write(self, draw: Draw) -> str:
        option = draw.rng.choice(self.options)
        draw.shown.add((self, option.regex))
        return option.write(draw)


class Repeat(Node):
    def __init__(self, part: Node, count: str) -> None:
        self.part, self.regex = part, f"(?:{part.regex}){count}"
        bounds = count[1:-1].split(",")
        self.low, self.high = int(bounds[0]), int(bounds[-1] or int(bounds[0]) + 3)

    def write(self, draw: Draw) -> str:
        count = draw.rng.randint(self.low, self.high)
        if count in (self.low, self.high) or self.high - self.low < 3:
            draw.shown.add((self, count))
        return "".join([self.part.write(draw) for _ in range(count)])


class AnyCase(Node):
    def __init__(self, part: Node) -> None:
        self.part, self.regex = part, f"(?i:{part.regex})"

    def write(self, draw: Draw) -> str:
        text, case = self.part.write(draw), draw.rng.choice(("lower", "upper", "title") * 2 + ("mixed",))
        draw.shown.add((self, case))
        if case == "mixed":
            return "".join(draw.rng.choice((char.lower(), char.upper())) for char in text)
        return {"lower": text.lower(), "upper": text.upper(), "title": text.title()}[case]


def lone_numbers(node: Node) -> list[Number]:
    """The alternatives of a node that are a range of numbers and nothing else."""
    if isinstance(node, Choice):
        return [number for option in node.options for number in lone_numbers(option)]
    if isinstance(node, Sequence) and len(node.parts) == 1:
        return lone_numbers(node.parts[0])
    return [node] if isinstance(node, Number) else []


class Missable(Node):
    def __init__(self, right: Node, misses: list[Node]) -> None:
        self.right, self.misses, self.regex = right, misses, right.regex
        if any(map(lone_numbers, misses)):
            for number in (number for part in (right, *misses) for number in lone_numbers(part)):
                number.is_limit = True

    def write(self, draw: Draw) -> str:
        if draw.miss not in self.misses or draw.missed:
            return self.right.write(draw)
        draw.missed = True
        text = draw.miss.write(draw)
        draw.closest = False
        return text
