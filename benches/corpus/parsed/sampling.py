"""Draws a balanced sample of unambiguous tasks from labelled documents."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any

from .documents import Document, Label, Span, Unit
from .separability import MIN_F1, SeparabilityTest, compute_f1

Task = dict[str, Any]  # a row in the scoreboard's format

EXAMPLE_COUNT = 3
MIN_TRUTH_COUNT = 8
MIN_DISTINCT_TEXT_COUNT = 5
MAX_LINE_RATIO = 0.8
MAX_DRAW_COUNT = 3
MAX_TASKS_PER_INTENT_AND_DOCUMENT = 3
MAX_INTENT_RATIO = 0.2
# Three examples are 8 times less likely under a label of twice the size, so such a label is no rival.
MAX_RIVAL_SIZE_RATIO = 2


class TaskSampler:
    """Samples the tasks of one unit in one language, preferring the intents that have the fewest so far."""

    def __init__(self, unit: Unit, max_task_count: int, max_tasks_per_document: int) -> None:
        self.unit = unit
        self.max_task_count = max_task_count
        self.max_tasks_per_document = max_tasks_per_document
        self.task_counts: Counter[str] = Counter()

    @property
    def is_full(self) -> bool:
        return self.task_counts.total() >= self.max_task_count

    def sample_tasks(self, document: Document) -> Iterator[Task]:
        rng = Random(f"{document.origin} {document.path} {self.unit}")
        test = SeparabilityTest(document)
        is_separable = test.accepts_lines if self.unit == "lines" else test.accepts_fragments
        truths = {label: truth for label, truth in document.labels.items() if label.unit == self.unit}
        sampled_truths: list[set[Span]] = []
        for label in self.order_labels(document, truths, rng):
            if self.is_full or len(sampled_truths) == self.max_tasks_per_document:
                return
            truth = truths[label]
            if any(compute_f1(truth, other) > MIN_F1 for other in sampled_truths):
                continue
            draws = (draw_examples(document, truth, rng) for _ in range(MAX_DRAW_COUNT))
            examples = next((draw for draw in draws if not is_ambiguous(draw, truth, truths)), None)
            if examples and is_separable(examples, truth):
                sampled_truths.append(truth)
                self.task_counts[label.intent] += 1
                yield create_task(document, label, examples)

    def order_labels(self, document: Document, truths: dict[Label, set[Span]], rng: Random) -> list[Label]:
        """Return the eligible labels, with one label of every intent before the second of any."""
        labels_by_intent = defaultdict(list)
        for label in sorted(truths):
            if self.task_counts[label.intent] < MAX_INTENT_RATIO * self.max_task_count and is_eligible(document, label):
                labels_by_intent[label.intent].append(label)
        ranked_labels = [
            (rank, self.task_counts[intent], rng.random(), label)
            for intent, labels in labels_by_intent.items()
            for rank, label in enumerate(rng.sample(labels, min(len(labels), MAX_TASKS_PER_INTENT_AND_DOCUMENT)))
        ]
        return [label for *_, label in sorted(ranked_labels)]


def is_eligible(document: Document, label: Label) -> bool:
    truth = document.labels[label]
    if len(truth) < MIN_TRUTH_COUNT or (label.unit == "lines" and len(truth) > MAX_LINE_RATIO * len(document.lines)):
        return False
    return len({document.get_text(span).strip() for span in truth}) >= MIN_DISTINCT_TEXT_COUNT


def draw_examples(document: Document, truth: set[Span], rng: Random) -> list[Span]:
    spans_by_text: dict[str, Span] = {}
    for span in rng.sample(sorted(truth), len(truth)):
        spans_by_text.setdefault(document.get_text(span).strip(), span)
        if len(spans_by_text) == EXAMPLE_COUNT:
            break
    return sorted(spans_by_text.values())


def is_ambiguous(examples: list[Span], truth: set[Span], truths: dict[Label, set[Span]]) -> bool:
    """Return whether another label of similar or smaller size contains `examples` and differs from `truth`."""
    return any(
        len(rival) < MAX_RIVAL_SIZE_RATIO * len(truth) and compute_f1(rival, truth) < MIN_F1
        for rival in truths.values()
        if rival.issuperset(examples)
    )


def create_task(document: Document, label: Label, examples: list[Span]) -> Task:
    def encode_spans(spans: list[Span]) -> list[int] | list[Span]:
        return [line for line, _, _ in spans] if label.unit == "lines" else spans

    return {
        "name": f"{document.origin}/{document.path}: {label.intent}" + f" ({label.key})" * bool(label.key),
        "document": f"documents/{document.origin}/{document.path}",
        "package": document.origin,
        "language": document.language,
        "intent": label.intent,
        "selected": encode_spans(examples),
        "truth": encode_spans(sorted(document.labels[label])),
    }
