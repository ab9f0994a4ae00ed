#!/usr/bin/env python3
"""Train the ranking networks, src/infer/rank/lines.tsv and spans.tsv, on the suites in DIRECTORY.

A round searches every task with the current network, and fits a new one to the visited candidates: it maximizes the
softmax probability of those with the best F1. The documents of one tenth of the tasks are held out, and reported.
"""

import argparse
import itertools
import json
import subprocess
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from training_tasks import load_tasks, serialize_tasks

Floats = NDArray[np.float32]
RANK_DIRECTORY = Path(__file__).parent.parent / "src/infer/rank"
TABLE_PATHS = {"lines": RANK_DIRECTORY / "lines.tsv", "spans": RANK_DIRECTORY / "spans.tsv"}
HIDDEN_UNIT_COUNT, WEIGHT_UNIT = 31, 0.001  # as in network.rs
MIN_NETWORK_LINES = 32  # as in input.rs
HEADER_COLUMN_COUNT = 5  # as in export_features.rs
MAX_CANDIDATES, BATCH_TASK_COUNT, EXPORT_TASK_COUNT, VALIDATION_MODULUS = 48, 32, 640, 10
# Every task with an index that is a multiple of this is searched again after a simulated correction.
CORRECTION_MODULUS = 4
# A candidate's soft label is exp(-F1_SHARPNESS * its F1 deficit), times SUBOPTIMAL_FACTOR if that deficit is not 0.
F1_SHARPNESS, SUBOPTIMAL_FACTOR = 8.0, 0.5
# Some labels are unpredictable from their examples, so a task's loss saturates below this probability.
LABEL_NOISE = 0.005
# A suite with fewer tasks than this is weighted up, by at most the factor.
FULL_SUITE_SIZE, MAX_SUITE_WEIGHT = 2000, 3.0
# The fitted scores are overconfident on held-out documents, and are divided by this.
TEMPERATURE = 1.6
# The scale of a nearly constant input is not amplified beyond this standard deviation.
MIN_INPUT_SCALE = 0.3
LEARNING_RATE, WEIGHT_DECAY, DROPOUT_RATE = 0.004, 0.5, 0.1


@dataclass
class Batch:
    """The candidates of some searches. Those of one search are contiguous."""

    columns: NDArray[np.intp]  # the inputs that any candidate has
    inputs: Floats
    f1: Floats
    linear_scores: Floats
    log_multiplicities: Floats
    starts: NDArray[np.intp]
    suites: list[str]  # of each search

    def expand(self, values: NDArray[Any]) -> NDArray[Any]:
        """Repeat each search's entry in `values` once per candidate of that search."""
        return np.repeat(values, np.diff(self.starts, append=len(self.f1)))

    def compute_softmax(self, scores: Floats) -> tuple[Floats, Floats]:
        """Return the log-partition of each search, and the probability of each candidate."""
        top = np.maximum.reduceat(scores, self.starts)
        odds = np.exp(np.maximum(scores - self.expand(top), -40))
        total = np.add.reduceat(odds, self.starts)
        return top + np.log(total), odds / self.expand(total)

    def compute_top_f1(self, scores: Floats) -> Floats:
        return np.asarray(
            self.f1[self.starts + np.array([np.argmax(part) for part in np.split(scores, self.starts[1:])])]
        )


class Network:
    """Row i of `weights` is for the standardized input i; the last two rows are `Bias` and `Output` of network.rs."""

    def __init__(self, batches: list[Batch], input_count: int, rng: np.random.Generator) -> None:
        sums, row_count = np.zeros((2, input_count)), sum(len(batch.f1) for batch in batches)
        for batch in batches:
            sums[:, batch.columns] += [batch.inputs.sum(0), np.square(batch.inputs).sum(0)]
        self.is_used, self.means = sums[1] > 0, (sums[0] / row_count).astype(np.float32)
        variances = np.maximum(sums[1] / row_count - self.means**2, MIN_INPUT_SCALE**2)
        self.scales = (self.is_used / np.sqrt(variances)).astype(np.float32)[:, None]
        self.weights = rng.normal(0, 0.05, (input_count + 2, 1 + HIDDEN_UNIT_COUNT)).astype(np.float32)
        self.weights[:, 0], self.weights[-1, 0] = 0, 0.5

    def fold_weights(self) -> Floats:
        """Return the weights for inputs that are not standardized."""
        rows = self.weights[:-2] * self.scales
        return np.vstack([rows, self.weights[-2] - self.means @ rows, self.weights[-1]])

    def run_forward(self, batch: Batch, unit_scales: Floats | float = 1) -> tuple[Floats, Floats]:
        """Return the scores, and the activations of the hidden units."""
        weights = self.fold_weights()
        sums = batch.inputs @ weights[batch.columns] + weights[-2]
        hidden = sums[:, 1:] / (1 + np.abs(sums[:, 1:]))
        return weights[-1, 0] * batch.linear_scores + sums[:, 0] + hidden @ (weights[-1, 1:] * unit_scales), hidden

    def compute_gradient(self, batch: Batch, suite_weights: dict[str, float], rng: np.random.Generator) -> Floats:
        unit_scales = ((rng.random(HIDDEN_UNIT_COUNT) > DROPOUT_RATE) / (1 - DROPOUT_RATE)).astype(np.float32)
        scores, hidden = self.run_forward(batch, unit_scales)
        best_f1 = np.maximum.reduceat(batch.f1, batch.starts)
        deficits = batch.expand(best_f1) - batch.f1
        log_labels = -F1_SHARPNESS * deficits + np.log(SUBOPTIMAL_FACTOR) * (deficits > 1e-6)
        log_partition, predicted = batch.compute_softmax(scores + batch.log_multiplicities)
        log_target_partition, target = batch.compute_softmax(scores + batch.log_multiplicities + log_labels)
        likelihood = np.exp(log_target_partition - log_partition)
        # Down-weight the searches that visited no candidate with a high F1.
        search_weights = np.array([suite_weights[suite] for suite in batch.suites]) * best_f1**4
        residuals = (predicted - target) * batch.expand(search_weights * likelihood / (likelihood + LABEL_NOISE))
        residuals = residuals.astype(np.float32)
        slopes = np.square(1 - np.abs(hidden)) * (self.weights[-1, 1:] * unit_scales)
        sum_gradients = np.column_stack([residuals, slopes * residuals[:, None]])
        gradient = np.zeros_like(self.weights)
        gradient[batch.columns], gradient[-2] = batch.inputs.T @ sum_gradients, sum_gradients.sum(0)
        gradient[:-2] = (gradient[:-2] - np.outer(self.means, gradient[-2])) * self.scales
        gradient[-1] = [residuals @ batch.linear_scores, *(residuals @ hidden * unit_scales)]
        return gradient

    def format_table(self, input_names: list[str]) -> str:
        weights = self.fold_weights()
        weights[:-1, 0] /= TEMPERATURE
        weights[-1] /= TEMPERATURE
        rows = zip([*input_names, "Bias", "Output"], np.rint(weights / WEIGHT_UNIT), strict=True)
        return "".join("\t".join([name, *map(str, row.astype(int))]) + "\n" for name, row in rows if row.any())


def fit_network(batches: list[Batch], input_count: int, epoch_count: int) -> Network:
    """Minimize the loss with AdamW, at a linearly decreasing learning rate."""
    rng = np.random.default_rng(0)
    network, sizes = Network(batches, input_count, rng), Counter(suite for b in batches for suite in b.suites)
    suite_weights = {
        suite: min(MAX_SUITE_WEIGHT, max(1, FULL_SUITE_SIZE / size) ** 0.5) for suite, size in sizes.items()
    }
    mean, square_mean = np.zeros_like(network.weights), np.zeros_like(network.weights)
    order = np.concatenate([rng.permutation(len(batches)) for _ in range(epoch_count)])
    for step, index in enumerate(order, 1):
        gradient = network.compute_gradient(batches[index], suite_weights, rng)
        mean += 0.1 * (gradient - mean)
        square_mean += 0.002 * (np.square(gradient) - square_mean)
        rate = LEARNING_RATE * (1 - step / len(order))
        network.weights -= rate * mean / (np.sqrt(square_mean / (1 - 0.998**step)) + 0.05)
        network.weights[:-2] *= 1 - rate * WEIGHT_DECAY
    return network


def collect_batches(suite_tasks: list[tuple[str, Any]], exporter: str) -> Iterator[Batch]:
    """Search `suite_tasks` with the current tables, and yield the visited candidates."""
    model = {"networks": [path.read_text() for path in TABLE_PATHS.values()], "max_candidates": MAX_CANDIDATES}
    for offset in range(0, len(suite_tasks), EXPORT_TASK_COUNT):
        suites, document_tasks = zip(*suite_tasks[offset : offset + EXPORT_TASK_COUNT], strict=True)
        correction_counts = [int(index % CORRECTION_MODULUS == 0) for index in range(len(suites))]
        request = json.dumps(model | serialize_tasks(list(document_tasks), correction_counts)).encode()
        output = subprocess.run([exporter], input=request, stdout=subprocess.PIPE, check=True).stdout
        entries = np.frombuffer(output, "<f4").reshape(-1, 2)
        row_starts = np.flatnonzero(entries[:, 0] == 0)
        batch_indexes = entries[row_starts, 1] // BATCH_TASK_COUNT
        for batch_entries in np.split(entries, row_starts[np.flatnonzero(np.diff(batch_indexes)) + 1]):
            yield parse_batch(batch_entries, suites)


def parse_batch(entries: Floats, suites: tuple[str, ...]) -> Batch:
    entry_columns = entries[:, 0].astype(np.intp)
    is_present, rows = np.bincount(entry_columns) > 0, np.cumsum(entry_columns == 0) - 1
    matrix = np.zeros((rows[-1] + 1, is_present.sum()), np.float32)
    matrix[rows, np.cumsum(is_present)[entry_columns] - 1] = entries[:, 1]
    task, corrections, f1, linear_scores, multiplicities = matrix[:, :HEADER_COLUMN_COUNT].T.copy()
    starts = np.flatnonzero(np.diff(2 * task + corrections, prepend=-1))
    return Batch(
        np.flatnonzero(is_present[HEADER_COLUMN_COUNT:]),
        matrix[:, HEADER_COLUMN_COUNT:],
        f1,
        linear_scores,
        np.log(multiplicities),
        starts,
        ["corrected" if corrections[start] else suites[int(task[start])] for start in starts],
    )


def print_report(network: Network, batches: list[Batch]) -> None:
    """Print the mean F1 of each suite's best candidates: by their label, by the log-linear model, by `network`."""
    suites = np.array([suite for batch in batches for suite in batch.suites])
    f1 = np.hstack([[b.compute_top_f1(s) for s in (b.f1, b.linear_scores, network.run_forward(b)[0])] for b in batches])
    print(f"{'':44} tasks oracle linear network")
    for suite in sorted(set(suites)):
        members = suites == suite
        print(f"{suite:44} {members.sum():5}", *(f"{mean:6.3f}" for mean in f1[:, members].mean(1)), flush=True)


def split_tasks(suite_tasks: list[tuple[str, Any]], table: str) -> list[list[tuple[str, Any]]]:
    """Return the shuffled training and validation tasks for the network `table`."""
    members = [
        (suite, task)
        for suite, task in suite_tasks
        if task.whole_lines == (table == "lines") and len(task.selected) > 1 and len(task.lines) >= MIN_NETWORK_LINES
    ]
    members = [members[index] for index in np.random.default_rng(0).permutation(len(members))]
    is_held_out = [zlib.crc32(task.document.encode()) % VALIDATION_MODULUS == 0 for _, task in members]
    return [list(itertools.compress(members, mask)) for mask in (np.logical_not(is_held_out), is_held_out)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, metavar="DIRECTORY")
    parser.add_argument("--bin", default="target/quick/examples/export_features")
    parser.add_argument("--tables", nargs="+", choices=TABLE_PATHS, default=TABLE_PATHS)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--max-suite-size", type=int, help="use only the first tasks of each suite")
    args = parser.parse_args()
    input_names = subprocess.check_output([args.bin, "--list-inputs"], text=True).split()
    suite_tasks = load_tasks([args.directory], args.max_suite_size)
    for table, _ in itertools.product(args.tables, range(args.rounds)):
        training, validation = (list(collect_batches(part, args.bin)) for part in split_tasks(suite_tasks, table))
        network = fit_network(training, len(input_names), args.epochs)
        TABLE_PATHS[table].write_text(network.format_table(input_names))
        print_report(network, validation)


if __name__ == "__main__":
    main()
