"""Tasks on bare strings: the rules of forms, and everyday values."""

import random
import re
from collections.abc import Iterable, Iterator

from .documents import Row
from .patterns import Pattern, rules, telling

UNSEEN = 15


def fresh(texts: Iterable[str], given: Iterable[str], count: int) -> list[str]:
    seen = set(given)
    return [text for text in dict.fromkeys(texts) if text not in seen][:count]


def signs(text: str) -> set[str]:
    return set(re.sub(r"[^\W\d_]", "a", re.sub(r"\d", "0", text)))


def forms(seed: str) -> Iterator[Row]:
    for name, source in rules("forms.txt"):
        pattern, rng = Pattern(source), random.Random(f"{seed} {name}")
        examples = telling(pattern.samples(rng, 80, edges=0.4), rng.randint(3, 7), 10)
        rng.shuffle(examples)
        counter_examples = fresh(pattern.near_misses(rng, len(pattern.misses), closest=True), (), 8)
        wrong = pattern.near_misses(rng, 3 * UNSEEN)
        yield {
            "name": name,
            "examples": examples,
            "counter_examples": counter_examples,
            "accept": fresh((text for text, _ in pattern.samples(rng, 3 * UNSEEN)), examples, UNSEEN),
            "reject": fresh(wrong, counter_examples, UNSEEN),
        }


def values(seed: str) -> Iterator[Row]:
    patterns = {name: Pattern(source) for name, source in rules("values.txt")}
    for name, pattern in patterns.items():
        rng = random.Random(f"{seed} {name}")
        # With no rule to spell out, a user picks from the few values in sight.
        examples = telling(pattern.samples(rng, 12), rng.randint(3, 5), 5)
        rng.shuffle(examples)
        right = [text for text, _ in pattern.samples(rng, 2 * UNSEEN)]
        others = (other.write(rng) for other in rng.sample(list(patterns.values()), 12))
        # Another format is plainly wrong only if it has a kind of character that this one lacks.
        known = signs("".join(examples + right))
        foreign = [text for text in others if signs(text) - known and not pattern.matches(text)][:4]
        damaged = pattern.near_misses(rng, 2 * UNSEEN)
        yield {
            "name": name,
            "examples": examples,
            "accept": fresh(right, examples, UNSEEN),
            "reject": fresh([*foreign, *damaged], (), UNSEEN),
        }
