"""Requests that exercise each feature of `infer`, small and large, for speed.py."""

import random
import re
import string
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import server

FLAVORS = ["pcre", "python", "javascript", "rust", "go", "java", "dotnet", "ruby", "posix-ere", "vim"]
SCRIPTS = ["абвгдежзиклмнопрстуф", "αβγδεζηθικλμνξοπρστ", "".join(map(chr, range(0x4E00, 0x5600))), "aeiouéèüñçøß"]


@dataclass
class Work:
    examples: Sequence[str]
    options: Sequence[str] = ()
    rejected: Sequence[str] = ()
    context: Sequence[str] = ()


Named = Iterator[tuple[str, Work]]


def word(rng: random.Random, letters: str = string.ascii_lowercase) -> str:
    return "".join(rng.choices(letters, k=rng.randint(3, 9)))


def on_a_log(log: list[str], rng: random.Random) -> Named:
    alike = [log[row] for row in next(server.selections(log[:2000], 1))]
    others = [line for line in log if line not in alike]
    pieces = sorted({piece for line in log[:200] for piece in re.findall(r"\b\d+(?:\.\d+){3}\b|\b\d{4,}\b", line)})
    fragments = sorted(pieces, key=len)[-3:]
    yield "three lines", Work(alike)
    yield "three lines, with captures", Work(alike, ["--captures"])
    yield "three lines, with a pattern", Work(alike, ["--pattern", r"id=[A-Z]-\d+"])
    yield "three lines, with ten candidates", Work(alike, ["--top", "10"])
    for flavor in FLAVORS:
        yield f"three lines, in {flavor}", Work(alike, ["--flavor", flavor])
    for count in 2000, 200_000:
        context = log[:count]
        yield f"one line in {count:,}", Work(alike[:1], context=context)
        yield f"three lines in {count:,}", Work(alike, ["--json"], context=context)
        yield f"20 unlike lines in {count:,}", Work(rng.sample(context, 20), context=context)
        yield f"three fragments in {count:,} lines", Work(fragments, ["--fragments"], context=context)
    yield "2,000 lines, in themselves", Work(log[:2000], context=log[:2000])
    for count in 5, 1000, 100_000:
        yield f"three lines and {count:,} counter-examples", Work(alike, rejected=others[:count])
    yield "three lines, by chars", Work(alike, ["--algorithm", "chars"])
    for algorithm in "edsm", "exbar":
        yield (
            f"three lines and 20 counter-examples, by {algorithm}",
            Work(alike, ["--algorithm", algorithm], others[:20]),
        )


def on_odd_text(rng: random.Random) -> Named:
    def row(columns: int) -> str:
        return ",".join(word(rng) if column % 3 else str(rng.randrange(10**5)) for column in range(columns))

    kinds: dict[str, Callable[[], str]] = {
        "300 columns": lambda: row(300),
        "prose": lambda: " ".join(word(rng) for _ in range(rng.randint(5, 40))),
        "nothing in common": lambda: "".join(rng.choices(string.printable[:94], k=rng.randint(10, 120))),
        "non-ASCII text": lambda: f"{rng.randrange(999)} " + " ".join(word(rng, script) for script in SCRIPTS),
        "key=value lists": lambda: ";".join(f"{word(rng)}={rng.randrange(99)}" for _ in range(rng.randint(1, 12))),
    }
    for name, make in kinds.items():
        lines = [make() for _ in range(2000)]
        yield f"{name}, 5 lines", Work(lines[:5])
        yield f"{name}, 2,000 lines", Work(lines)
        yield f"{name}, 5 lines in 2,000", Work(lines[:5], context=lines)
    for kilobytes in 10, 95:
        lines = [row(kilobytes * 150) for _ in range(20)]
        # PCRE cannot compile a regex for the longer ones.
        yield f"3 lines of {kilobytes} KB", Work(lines[:3], ["--flavor", "python"])
        yield f"3 lines of {kilobytes} KB in 20", Work(lines[:3], ["--flavor", "python"], context=lines)
    yield "1,000,000 identifiers", Work([f"ID-{rng.randrange(10**9)}" for _ in range(1_000_000)])


def all_of_them(log: list[str], rng: random.Random) -> Named:
    yield from on_a_log(log, rng)
    yield from on_odd_text(rng)
