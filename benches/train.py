#!/usr/bin/env python3
"""Train src/infer/rank/weights.tsv on labeled tasks, and cross-validate the weights by document.

Each DIRECTORY holds suites in the scoreboard's format. A round searches every task with the current weights, and fits
new ones to the visited candidates: it maximizes the softmax probability of the candidates with the best F1.
The exporter lists the features, so a feature that was added to features.rs starts at weight 0 and gets a row.
"""

import argparse
import functools
import json
import subprocess
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special  # type: ignore
from training_tasks import load_tasks, serialize_tasks

Floats = NDArray[np.float64]
WEIGHTS_PATH = Path(__file__).parent.parent / "src/infer/rank/weights.tsv"
# A candidate's soft label is exp(-F1_SHARPNESS * its F1 deficit), times SUBOPTIMAL_FACTOR if that deficit is not 0.
F1_SHARPNESS, SUBOPTIMAL_FACTOR = 8.0, 0.4
# Some labels are unpredictable from their examples, so a task's loss saturates below this probability.
LABEL_NOISE = 0.005
# The L2 penalties on each weight, and on the difference between the two weights of a feature.
WEIGHT_DECAY, PAIR_PENALTY = 0.03, 0.1


@dataclass
class Searches:
    """The candidates of many searches. Those of one search are contiguous."""

    # Both have two columns for each feature, between which the example diversity divides its value.
    candidate_features: Any
    predicate_features: Any
    # For each candidate, the rows of `predicate_features` for the predicates that it drops or requires.
    incidence: Any
    f1: Floats
    starts: NDArray[np.int64]
    task: NDArray[np.int64]
    corrections: NDArray[np.int64]

    def repeat_per_candidate(self, values: NDArray[Any]) -> NDArray[Any]:
        """Repeat each search's entry in `values` once per candidate of that search."""
        return np.repeat(values, np.diff(self.starts, append=len(self.f1)))

    def compute_scores(self, weights: Floats) -> tuple[Floats, Floats]:
        """Return the score of each candidate, and the log-odds of each predicate."""
        flat = weights.flatten().astype(np.float32)
        log_odds = self.predicate_features @ flat
        return (self.candidate_features @ flat - self.incidence @ np.logaddexp(0, -log_odds)).astype(float), log_odds

    def compute_top_f1(self, weights: Floats) -> Floats:
        """Return the F1 of each search's highest-scoring candidate."""
        scores_by_search = np.split(self.compute_scores(weights)[0], self.starts[1:])
        return self.f1[self.starts + np.array([np.argmax(scores) for scores in scores_by_search], dtype=np.int64)]


def read_weights(feature_names: list[str]) -> Floats:
    """Return the weights of `feature_names`. A feature that has no row has weight 0."""
    rows = (line.split("\t") for line in WEIGHTS_PATH.read_text().splitlines()[1:])
    weights = {name: [float(similar), float(diverse)] for name, similar, diverse in rows}
    return np.array([weights.get(name, [0.0, 0.0]) for name in feature_names])


def write_weights(feature_names: list[str], weights: Floats) -> None:
    header = WEIGHTS_PATH.read_text().splitlines()[0]
    # Adding 0 normalizes -0.0.
    pairs = zip(feature_names, weights.round(2) + 0, strict=True)
    rows = [f"{name}\t{similar:.2f}\t{diverse:.2f}" for name, (similar, diverse) in pairs]
    WEIGHTS_PATH.write_text("\n".join([header, *rows]) + "\n")


def run_searches(suite_tasks: list[tuple[str, Any]], weights: Floats, args: argparse.Namespace) -> Searches:
    request = serialize_tasks([task for _, task in suite_tasks], [args.corrections] * len(suite_tasks))
    text = json.dumps({**request, "weights": weights.tolist(), "max_candidates": args.max_candidates}).encode()
    numbers = np.frombuffer(subprocess.run([args.bin], input=text, stdout=subprocess.PIPE, check=True).stdout, "<f4")
    return parse_searches(numbers, len(weights))


def parse_searches(numbers: NDArray[np.float32], feature_count: int) -> Searches:
    headers: list[tuple[float, float, int]] = []
    f1: list[float] = []
    offset = 0
    candidate_features, incidence, predicate_features = SparseRows(), SparseRows(), SparseRows()
    while offset < len(numbers):
        task, corrections, diversity, candidate_count, predicate_count = numbers[offset : (offset := offset + 5)]
        headers += [(task, corrections, len(f1))] if candidate_count else []
        for _ in range(int(candidate_count)):
            f1.append(numbers[offset])
            offset = incidence.read_row(
                numbers, candidate_features.read_row(numbers, offset + 1, diversity), len(predicate_features.rows)
            )
        for _ in range(int(predicate_count)):
            offset = predicate_features.read_row(numbers, offset, diversity)
    task, corrections, starts = np.array(headers, dtype=int).T
    columns, values, ends, row_offsets = incidence.collect_entries()
    incidence_matrix = sparse.csr_matrix(
        (values, columns + row_offsets.astype(np.int32), ends), (len(f1), len(predicate_features.rows))
    )
    return Searches(
        candidate_features.build_matrix(feature_count),
        predicate_features.build_matrix(feature_count),
        incidence_matrix,
        np.array(f1, float),
        starts,
        task,
        corrections,
    )


class SparseRows:
    """Sparse rows, each with a tag."""

    def __init__(self) -> None:
        self.rows: list[NDArray[np.float32]] = []
        self.tags: list[float] = []

    def read_row(self, numbers: NDArray[np.float32], offset: int, tag: float) -> int:
        end = offset + 1 + 2 * int(numbers[offset])
        self.rows.append(numbers[offset + 1 : end])
        self.tags.append(tag)
        return end

    def collect_entries(self) -> tuple[Any, Any, Any, Any]:
        """Return each entry's index and value, each row's end offset, and the tag of each entry's row."""
        pairs, lengths = np.concatenate([np.zeros(0, "f4"), *self.rows]), [len(row) // 2 for row in self.rows]
        return pairs[::2].astype(np.int32), pairs[1::2], np.cumsum([0, *lengths]), np.repeat(self.tags, lengths)

    def build_matrix(self, feature_count: int) -> Any:
        columns, values, ends, diversity = self.collect_entries()
        both = np.stack([values * (1 - diversity), values * diversity], axis=1).astype(np.float32).flatten()
        indexes = np.stack([2 * columns, 2 * columns + 1], axis=1).flatten()
        matrix = sparse.csr_matrix((both, indexes, 2 * ends), (len(self.rows), 2 * feature_count))
        matrix.eliminate_zeros()
        return matrix


def fit_weights(searches: Searches, sample_weights: Floats, start: Floats, whitening: Floats, steps: int) -> Floats:
    best = np.maximum.reduceat(searches.f1, searches.starts)
    f1_deficit = searches.repeat_per_candidate(best) - searches.f1
    log_labels = -F1_SHARPNESS * f1_deficit + np.log(SUBOPTIMAL_FACTOR) * (f1_deficit > 1e-6)
    # Down-weight the searches that visited no candidate with a high F1.
    sample_weights = sample_weights * best**4

    def softmax(scores: Floats) -> tuple[Floats, Floats]:
        top = np.maximum.reduceat(scores, searches.starts)
        odds = np.exp(scores - searches.repeat_per_candidate(top))
        total = np.add.reduceat(odds, searches.starts)
        return top + np.log(total), odds / searches.repeat_per_candidate(total)

    def compute_loss(point: Floats) -> tuple[float, Floats]:
        weights = (whitening @ point).reshape(-1, 2)
        scores, log_odds = searches.compute_scores(weights)
        (log_partition, predicted), (log_target_partition, target) = softmax(scores), softmax(scores + log_labels)
        likelihood = np.exp(log_target_partition - log_partition)
        gradient_scale = sample_weights * likelihood / (likelihood + LABEL_NOISE)
        residuals = ((predicted - target) * searches.repeat_per_candidate(gradient_scale)).astype(np.float32)
        gradient = searches.candidate_features.T @ residuals + searches.predicate_features.T @ (
            searches.incidence.T @ residuals * special.expit(-log_odds)
        )
        penalty = build_penalty_matrix(len(weights)) @ weights.flatten()
        value = -sample_weights @ np.log(likelihood + LABEL_NOISE) + penalty @ weights.flatten() / 2
        return float(value), whitening.T @ (gradient + penalty)

    first = np.linalg.solve(whitening, start.flatten())
    solved = optimize.minimize(compute_loss, first, jac=True, method="L-BFGS-B", options={"maxiter": steps})
    return np.asarray(whitening @ solved.x).reshape(-1, 2)


@functools.cache
def build_penalty_matrix(feature_count: int) -> Floats:
    """Return the Hessian of the L2 penalty."""
    return np.kron(
        np.eye(feature_count), 2 * WEIGHT_DECAY * np.eye(2) + 2 * PAIR_PENALTY * np.array([[1, -1], [-1, 1]])
    )


def compute_whitening(searches: Searches) -> Floats:
    """Return a whitening matrix that decorrelates the features, so that the optimizer converges in fewer steps."""
    rows = np.diff(searches.starts, append=len(searches.f1)) > 12
    pairs = [(start + 12 * (k % 2), start + 1 + k) for start in searches.starts[rows] for k in range(0, 9, 3)]
    first, second = np.array(pairs).T
    predicate_differences = (searches.incidence[first] - searches.incidence[second]) @ searches.predicate_features
    differences = (
        searches.candidate_features[first] - searches.candidate_features[second] + 0.4 * predicate_differences
    ).toarray()
    hessian = 0.05 * differences.T @ differences + build_penalty_matrix(differences.shape[1] // 2)
    return np.asarray(np.linalg.inv(np.linalg.cholesky(hessian)).T)


def print_report(suites: list[str], searches: Searches, columns: dict[str, Floats]) -> None:
    rows = defaultdict(list)
    for index in np.flatnonzero(searches.corrections == 0):
        rows[suites[searches.task[index]]].append(index)
    print(f"{'':44} tasks", *(f"{name:>14}" for name in columns))
    for suite, members in rows.items():
        cells = (f"{f1[members].mean():9.3f}{np.mean(f1[members] > 0.9999):5.0%}" for f1 in columns.values())
        print(f"{suite:44} {len(members):5}", *cells, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="+", type=Path, metavar="DIRECTORY")
    parser.add_argument("--bin", default="target/quick/examples/export_features")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--folds", type=int, default=4, help="number of cross-validation folds; 0 disables it")
    parser.add_argument("--corrections", type=int, default=2, help="maximum simulated corrections per task")
    parser.add_argument("--max-candidates", type=int, default=120, help="candidates to train on per search")
    parser.add_argument("--steps", type=int, default=60, help="maximum optimizer iterations")
    args = parser.parse_args()
    feature_names = subprocess.check_output([args.bin, "--list-features"], text=True).split()
    suite_tasks, weights = load_tasks(args.directories), read_weights(feature_names)
    suites = [suite for suite, _ in suite_tasks]
    sizes = Counter(suites)
    for _ in range(args.rounds):
        searches = run_searches(suite_tasks, weights, args)
        # Up-weight the tasks of small suites, and down-weight the searches after a correction.
        sample_weights = np.array([np.clip(200 / sizes[suites[task]], 0.4, 8) for task in searches.task])
        sample_weights *= np.where(searches.corrections > 0, 0.6, 1)
        whitening = compute_whitening(searches)
        before, weights = weights, fit_weights(searches, sample_weights, weights, whitening, args.steps)
    columns = {
        "oracle": np.maximum.reduceat(searches.f1, searches.starts),
        "searched with": searches.compute_top_f1(before),
    }
    columns["fitted"] = searches.compute_top_f1(weights)
    write_weights(feature_names, weights)
    if args.folds:
        fold = np.array(
            [zlib.crc32(Path(suite_tasks[task][1].document).name.encode()) % args.folds for task in searches.task]
        )
        columns["held out"] = np.zeros(len(fold))
        for fold_index in range(args.folds):
            # Start from zero weights, so that the held-out documents do not leak through the initial weights.
            fold_weights = fit_weights(
                searches, sample_weights * (fold != fold_index), 0 * weights, whitening, args.steps
            )
            columns["held out"][fold == fold_index] = searches.compute_top_f1(fold_weights)[fold == fold_index]
    print_report(suites, searches, columns)


if __name__ == "__main__":
    main()
