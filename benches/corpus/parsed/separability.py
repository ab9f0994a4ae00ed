"""Estimates whether a plausible single-line regex, derived from the examples, matches the truth.

The regex is a union of at most one rule per example, and a rule is a pair of that example's local contexts.
The test does not use rexample, so it does not favor the tasks that rexample solves.
"""

import functools
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, product
from typing import TypeVar

from .documents import Document, Span

MIN_F1 = 0.9
MAX_CONTEXT_TOKENS = 4
TOKEN = re.compile(r"\w+|[ \t]+|.")
BODY_PATTERNS = [r"\w+", r"[\w-]+", r"[\w.]+", r"[\w.:/@$-]+", r"[^\s,;)]+", r"\S+", r"\S+(?: \S+)*"]

Item = TypeVar("Item")


def compute_f1(found: set[Item], expected: set[Item]) -> float:
    return 2 * len(found & expected) / (len(found) + len(expected))


def can_cover(examples: list[Item], truth: set[Item], generate_rules: Callable[[Item], Iterable[set[Item]]]) -> bool:
    """Return whether a greedy union of one rule per example reaches `MIN_F1`. A rule is the set of its matches."""
    covered: set[Item] = set()
    for example in examples:
        if example in covered:
            continue
        best, best_score = covered, 0.0
        for rule in generate_rules(example):
            if example in rule:
                union = covered | rule
                if compute_f1(union, truth) > MIN_F1 and union.issuperset(examples):
                    return True
                # False positives cost double, because a later rule cannot remove them.
                score = len(union & truth) / (len(truth) + 2 * len(union - truth))
                if score > best_score:
                    best, best_score = union, score
        covered = best
    return False


def spell_tokens(tokens: list[str], keep_words: bool) -> str:
    """Return a regex for `tokens` that generalizes whitespace, numbers and, unless `keep_words`, words."""

    def spell_token(token: str) -> str:
        if token.isspace():
            return r"[ \t]+"
        is_word = token[0].isalnum() or token[0] == "_"
        return r"\w+" if is_word and (not keep_words or token[0].isdigit()) else re.escape(token)

    return "".join(map(spell_token, tokens))


def generate_prefix_patterns(text: str, token_counts: Iterable[int]) -> Iterator[str]:
    """Yield anchored regexes for the first tokens of `text`, with its exact indentation or any."""
    content = text.lstrip()
    tokens = TOKEN.findall(content)
    indentations = (r"[ \t]*", text[: len(text) - len(content)])
    for count, indentation, keep_words in product(token_counts, indentations, (True, False)):
        yield rf"^{indentation}(?![ \t]){spell_tokens(tokens[:count], keep_words)}"


def generate_left_patterns(prefix: str) -> Iterator[str]:
    tokens = TOKEN.findall(prefix)
    for keep_words, count in product((True, False), range(1, MAX_CONTEXT_TOKENS + 1)):
        if len(tokens) >= count:
            yield r"\b" * tokens[-count][0].isalnum() + spell_tokens(tokens[-count:], keep_words)
    yield from generate_prefix_patterns(prefix, [len(tokens)])
    if not prefix.strip():
        return
    delimiter = re.escape(prefix[-1])
    if prefix[-1].isspace():
        yield rf"^[ \t]*(?:\S+[ \t]+){{{len(prefix.split())}}}"
    yield rf"^(?:[^{delimiter}\n]*{delimiter}){{{prefix.count(prefix[-1])}}}"
    first_token = spell_tokens(TOKEN.findall(prefix.lstrip())[:1], keep_words=True)
    yield rf"^[ \t]*{first_token}.*?{spell_tokens(tokens[-2:], keep_words=False)}"


def generate_right_patterns(suffix: str) -> Iterator[str]:
    tokens = TOKEN.findall(suffix)
    yield ""
    for count in range(1, MAX_CONTEXT_TOKENS):
        yield spell_tokens(tokens[:count], keep_words=True) + "$" * (len(tokens) < count)
    if suffix:
        yield f"{spell_tokens(tokens[:1], keep_words=False)}.*(?<={re.escape(suffix[-1])})$"


class SeparabilityTest:
    def __init__(self, document: Document) -> None:
        self.lines = document.lines
        self.text = "\n".join(document.lines)
        self.line_offsets = [0, *accumulate(len(line) + 1 for line in document.lines)]
        self.find_lines = functools.cache(self.search_lines)
        self.find_spans = functools.cache(self.search_spans)

    def search_lines(self, pattern: str) -> set[int]:
        search = re.compile(pattern).search
        return {index for index, line in enumerate(self.lines) if search(line)}

    def search_spans(self, left_pattern: str, body_pattern: str) -> set[tuple[int, int]]:
        return {match.span(1) for match in re.finditer(f"(?m){left_pattern}({body_pattern})", self.text)}

    def accepts_lines(self, examples: list[Span], truth: set[Span]) -> bool:
        expected = {line for line, _, _ in truth}
        return can_cover([line for line, _, _ in examples], expected, lambda line: self.generate_rules(line, expected))

    def generate_rules(self, index: int, expected: set[int]) -> Iterator[set[int]]:
        """Yield the matches of each context of the line `index`, then of the pairs of contexts with a high recall."""
        line = self.lines[index]
        contexts = []
        for matches in self.generate_contexts(line):
            yield matches
            if 3 * len(matches & expected) >= len(expected) and matches not in contexts:
                contexts.append(matches)
                yield from (matches & other for other in contexts[:-1])

    def generate_contexts(self, line: str) -> Iterator[set[int]]:
        yield from map(self.find_lines, dict.fromkeys(generate_prefix_patterns(line, range(MAX_CONTEXT_TOKENS + 1))))
        yield self.find_lines(re.escape(line[-1]) + "$")
        yield self.find_lines("[^;,]$")
        substrings = re.findall(r"(?=(\W\w+\W))", line) + re.findall(r"\w{3,}|[^\w\s]+| \W+ ", line)
        substrings += re.findall(r"\w+\W{1,4}\w+\W?", line) + re.findall(r"\W\w+$", line)
        for substring in dict.fromkeys(substrings):
            yield {index for index, other in enumerate(self.lines) if substring in other}

    def accepts_fragments(self, examples: list[Span], truth: set[Span]) -> bool:
        def get_offsets(span: Span) -> tuple[int, int]:
            return self.line_offsets[span[0]] + span[1], self.line_offsets[span[0]] + span[2]

        expected = set(map(get_offsets, truth))
        body_pattern = self.select_body_pattern(examples, expected)
        if not body_pattern:
            return False
        spans = {get_offsets(span): span for span in examples}
        return can_cover(
            list(spans), expected, lambda key: self.generate_span_rules(spans[key], body_pattern, expected)
        )

    def select_body_pattern(self, examples: list[Span], expected: set[tuple[int, int]]) -> str | None:
        """Return the first regex that finds the end of nearly every `expected` span, given its start."""
        terminators = sorted({re.escape(self.lines[line][end : end + 1]) or "$" for line, _, end in examples})
        long_terminators = sorted({re.escape(self.lines[line][end : end + 2]) or "$" for line, _, end in examples})
        patterns = [
            rf"\S.{quantifier}(?={'|'.join(options)})"
            for options, quantifier in product((terminators, long_terminators), ("*?", "*"))
        ]
        token_counts = {len(self.lines[line][start:end].split()) for line, start, end in examples}
        patterns.append(rf"\S+(?: +\S+){{{min(token_counts) - 1}}}")
        best_pattern, best_count = None, MIN_F1 * len(expected)
        for pattern in BODY_PATTERNS + patterns:
            match_at = re.compile(pattern, re.MULTILINE).match
            count = sum(1 for start, end in expected if (match := match_at(self.text, start)) and match.end() == end)
            if count > best_count:
                best_pattern, best_count = pattern, count
            if count == len(expected):
                break
        return best_pattern

    def generate_span_rules(
        self, example: Span, body_pattern: str, expected: set[tuple[int, int]]
    ) -> Iterator[set[tuple[int, int]]]:
        line, start, end = self.lines[example[0]], example[1], example[2]
        right_regexes = [re.compile(p, re.MULTILINE) for p in dict.fromkeys(generate_right_patterns(line[end:]))]
        initial = "(?=[A-Z])" if line[start].isupper() else f"(?={spell_tokens([line[start]], keep_words=False)})"
        visited = []
        for left_pattern in dict.fromkeys([*generate_left_patterns(line[:start]), rf"(?<!\w){initial}"]):
            spans = self.find_spans(left_pattern, body_pattern)
            if 4 * len(spans & expected) >= len(expected) and spans not in visited:
                visited.append(spans)
                yield from ({span for span in spans if regex.match(self.text, span[1])} for regex in right_regexes)
