"""The training set of `train.py` and `train_network.py`: labeled suites and augmented variants."""

import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent / "scoreboard"))
import tasks  # type: ignore

# A value that is recognizable without its context. Identifiers with different prefixes are of different types.
TYPED_VALUE = re.compile(
    r"""(?<![\w.-])(?:
        (?P<url>https?://[^\s"'<>)\]]*\w)
      | (?P<email>[\w.]+@\w+(?:\.[a-z]+)+)
      | (?P<uuid>[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})
      | (?P<mac>[0-9a-f]{2}(?::[0-9a-f]{2}){5})
      | (?P<ipv4>\d{1,3}(?:\.\d{1,3}){3})
      | (?P<hex>0x[0-9a-fA-F]+)
      | (?P<identifier>(?P<prefix>[A-Za-z]{2,}[_-])\d{2,}(?:_\w+)?)
    )(?![\w-]|\.\d)""",
    re.VERBOSE,
)
TYPE_TASK_RATE = 0.6


def load_tasks(directories: list[Path], max_suite_size: int | None = None) -> list[tuple[str, Any]]:
    """Return each task with its suite name. A string task with counter-examples is converted to a document task."""
    suite_tasks = []
    for path in (path for directory in directories for path in sorted(directory.glob("*.jsonl"))):
        if path.stem not in ("kinds", "replace", "table"):
            for task in tasks.load(path.parent, path.stem)[:max_suite_size]:
                if isinstance(task, tasks.DocumentTask):
                    suite_tasks.append((f"{path.parent.name}/{path.stem}", task))
                elif task.counter_examples:
                    suite_tasks.append((f"{path.parent.name}/{path.stem} in a file", tasks.in_a_file(task)))
    rng = random.Random(0)
    sizes = Counter(suite for suite, _ in suite_tasks)
    resample_counts = {suite: min(8, 200 // size) for suite, size in sizes.items()}
    documents = {task.document: task for suite, task in suite_tasks if "source-" not in suite}
    subtasks = [variant for _, task in suite_tasks for variant in generate_subtasks(task, rng)]
    return (
        suite_tasks
        + subtasks
        + [variant for task in documents.values() for variant in generate_type_tasks(task, rng)]
        + [variant for suite, task in suite_tasks for variant in augment_task(suite, task, resample_counts[suite], rng)]
    )


def serialize_tasks(document_tasks: list[Any], correction_counts: list[int]) -> dict[str, Any]:
    """Return the documents and the tasks in the format of `export_features.rs`."""
    documents: dict[str, int] = {}

    def serialize_task(task: Any, correction_count: int) -> dict[str, Any]:
        def to_byte_spans(spans: Any) -> list[list[int]]:
            return [[i, *(len(task.lines[i][:offset].encode()) for offset in ends)] for i, *ends in spans]

        return {
            "document": documents.setdefault("\n".join(task.lines) + "\n", len(documents)),
            "fragments": not task.whole_lines,
            "corrections": correction_count,
            "positives": to_byte_spans(task.selected),
            "negatives": to_byte_spans(task.rejected),
            "expected": to_byte_spans(task.truth),
        }

    return {"tasks": list(map(serialize_task, document_tasks, correction_counts)), "documents": list(documents)}


def augment_task(suite: str, task: Any, resample_count: int, rng: random.Random) -> Iterator[tuple[str, Any]]:
    """Yield random variants of `task`: with resampled, adjacent or single examples, or in a smaller document."""

    def mask_numbers(span: tuple[int, int, int]) -> str:
        return re.sub(r"\S*\d\S*", "0", task.text(span))

    # If the examples differ in more than their numbers, so do the resampled examples.
    key = (
        mask_numbers
        if task.whole_lines and len(set(map(mask_numbers, task.selected))) == len(task.selected)
        else task.text
    )
    for _ in range(resample_count if len(task.selected) > 1 and not task.rejected else 0):
        choices = list({key(span): span for span in rng.sample(sorted(task.truth), len(task.truth))}.values())
        if len(choices) > len(task.selected) + 2:
            yield f"{suite}, resampled", replace(task, selected=sorted(rng.sample(choices, len(task.selected))))
    if len(task.selected) > 1 and not task.rejected and not task.whole_lines and rng.random() < 0.1:
        yield "from one fragment", replace(task, selected=[rng.choice(task.selected)])
    if len(task.selected) == 3 and not task.rejected and len(task.truth) >= 12 and rng.random() < 0.12:
        example_count = rng.choice([2, 2, 2, 4, 5, 8])
        yield "other example counts", replace(task, selected=sorted(rng.sample(sorted(task.truth), example_count)))
    expected_lines = sorted({line for line, _, _ in task.truth})
    if len(expected_lines) >= 20 and len(task.selected) > 1 and not task.rejected and rng.random() < 0.03:
        yield "only expected lines", restrict_document(task, set(expected_lines))
    # The lines of one event are often selected in a row, and then share values by chance.
    is_event = task.whole_lines and len(set(map(mask_numbers, task.selected))) < max(2, len(task.selected))
    adjacent_rate = 0.08 if not is_event else 0.6 if suite.endswith("events") else 0.2
    for _ in range(3 if is_event else 1):
        if len(expected_lines) >= 8 and not task.rejected and rng.random() < adjacent_rate:
            first = rng.randrange(len(task.truth) - 2)
            adjacent_spans = sorted(task.truth)[first : first + 3]
            if len(set(map(task.text, adjacent_spans))) == 3:
                yield "adjacent examples", replace(task, selected=adjacent_spans)
    if len(task.lines) > 100 and rng.random() < 0.12:
        kept_lines = {line for line, _, _ in task.selected + task.rejected}
        kept_lines |= {
            *rng.sample(expected_lines, min(len(expected_lines), rng.randint(2, 6))),
            *rng.sample(range(len(task.lines)), rng.randint(2, 12)),
        }
        yield "in a few lines", restrict_document(task, kept_lines)
        if rng.random() < 0.15:
            labeled_lines = {line for line, _, _ in task.selected + task.rejected}
            yield "only labeled matches", restrict_document(task, kept_lines - set(expected_lines) | labeled_lines)


def generate_type_tasks(task: Any, rng: random.Random) -> Iterator[tuple[str, Any]]:
    """Yield tasks for all values of one type in the document of `task`, if they follow different words."""
    spans_by_type = defaultdict(set)
    for number, line in enumerate(task.lines):
        for match in TYPED_VALUE.finditer(line):
            spans_by_type[match.lastgroup, match["prefix"]].add((number, *match.span()))
    for (_, prefix), spans in spans_by_type.items():
        spans_by_word = defaultdict(list)
        for number, start, end in sorted(spans):
            spans_by_word[tuple(re.findall("[A-Za-z]+", task.lines[number][:start])[-1:])].append((number, start, end))
        if len(spans_by_word) < 2 or len(set(map(task.text, spans))) < 8:
            continue
        # After one key, three values mean that field, unless their own prefix names the type.
        same_word_draws = [rng.choice(list(spans_by_word.values()))] if prefix else []
        for choices in (sorted(spans), *same_word_draws):
            distinct = list({task.text(span): span for span in rng.sample(choices, len(choices))}.values())
            if len(distinct) >= 3 and rng.random() < TYPE_TASK_RATE:
                labels = {"selected": sorted(distinct[:3]), "rejected": [], "truth": spans}
                yield "values of a type", replace(task, whole_lines=False, **labels)


def restrict_document(task: Any, kept_lines: set[int]) -> Any:
    """Return `task` with its document restricted to the line numbers in `kept_lines`."""
    numbers = {line: number for number, line in enumerate(sorted(kept_lines))}

    def renumber_spans(spans: Any) -> list[tuple[int, int, int]]:
        return [(numbers[line], start, end) for line, start, end in spans if line in numbers]

    labels = {
        "selected": renumber_spans(task.selected),
        "rejected": renumber_spans(task.rejected),
        "truth": set(renumber_spans(task.truth)),
    }
    return replace(task, lines=[task.lines[line] for line in numbers], **labels)


def generate_subtasks(task: Any, rng: random.Random) -> Iterator[tuple[str, Any]]:
    """Yield subtasks for the expected lines with a simple property, with 3 positive examples and 1 negative."""
    spans = sorted(task.truth)
    if not task.whole_lines or task.rejected or len(spans) < 12:
        return
    words = {span: re.findall(r"[\w.:/-]*\w", task.text(span)) for span in spans}
    counts = Counter(
        word for line_words in words.values() for word in set(line_words) if word.isalpha() and len(word) > 2
    )
    without_word = [
        {span for span in spans if word not in words[span]} for word, count in sorted(counts.items()) if count > 2
    ]
    widths, initials = [], []
    for word_index in range(-3, 4):
        column = {
            span: line_words[word_index]
            for span, line_words in words.items()
            if -len(line_words) <= word_index < len(line_words)
        }
        if len(column) == len(spans) and len(set(column.values())) > 4:
            if all(word.isdigit() and len(word) < 4 for word in column.values()):
                widths += [{span for span in spans if len(column[span]) == width} for width in (1, 2, 3)]
            has_common_prefix = (
                word_index >= 0 and len({tuple(line_words[:word_index]) for line_words in words.values()}) == 1
            )
            if has_common_prefix and all(word.isidentifier() for word in column.values()):
                tests = (str.islower, str.isupper, str.isalpha)
                initials += [{span for span in spans if test(column[span][0])} for test in tests]
    # Nearly every task has a word to exclude, so those subsets have a low sampling rate.
    for kind, subsets, rate in (("word", without_word, 0.05), ("width", widths, 0.5), ("first letter", initials, 0.7)):
        subsets = [subset for subset in subsets if 0.4 * len(spans) < len(subset) < len(spans) - 1]
        if subsets and rng.random() < rate:
            subset = rng.choice(subsets)
            labels = {
                "selected": sorted(rng.sample(sorted(subset), 3)),
                "rejected": [rng.choice(sorted(task.truth - subset))],
            }
            yield f"narrowed by a {kind}", replace(task, truth=subset, **labels)
