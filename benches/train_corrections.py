#!/usr/bin/env python3
"""Train src/infer/rank/correction_weights.tsv on simulated corrections of labeled tasks.

The current weights answer each correction, and new ones are fitted to all hypotheses that were scored. They maximize
the expected reward under a softmax: the F1, minus a penalty for a result that is worse than the previous regex.
"""

import argparse
import random
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from simulated_corrections import (
    WEIGHTS_PATH,
    WORSENING_MARGIN,
    Answer,
    Task,
    add_arguments,
    list_features,
    print_report,
    sample_tasks,
    simulate_corrections,
    unite_tasks,
)

Floats = NDArray[np.float32]
# Most users read from the top. The others keep the model from relying on that.
USER_SHARES = {"first": 0.7, "scroll": 0.15, "random": 0.15}
REPLAYED_SHARE, UNION_SHARE = 0.3, 0.2
# One in this many corrections is also fitted as in a flavor without lookahead.
RESTRICTED_FLAVOR_STRIDE = 3
# A reversal gains matches after a counter-example, or loses some after an example. It surprises the user even if right.
WORSENING_PENALTY, REVERSAL_PENALTY = 0.3, 0.02
# The loss also has the negative log-likelihood of soft labels, exp(-REWARD_SHARPNESS * reward deficit). Unlike the
# expected reward, it has a gradient where the best hypothesis is improbable.
REWARD_SHARPNESS, LIKELIHOOD_WEIGHT = 25.0, 0.1
HIDDEN_UNIT_COUNT, DROPOUT_RATE = 32, 0.2
EPOCH_COUNT, BATCH_SIZE, LEARNING_RATE, WEIGHT_DECAY = 40, 32, 0.01, 0.4


@dataclass(frozen=True)
class Model:
    """Column 0 is the linear term, and each other column is a rectified unit. The last row of `weights` is the bias."""

    weights: Floats
    output: Floats


def build_training_tasks(args: argparse.Namespace) -> list[Task]:
    rng = random.Random(args.seed)
    tasks = sample_tasks(args.directory, args.tasks, rng)
    tasks += unite_tasks(tasks, round(UNION_SHARE * len(tasks)), rng)
    users = rng.choices(list(USER_SHARES), list(USER_SHARES.values()), k=len(tasks))
    return [
        replace(task, user=user, replays_labels=task.replays_labels or rng.random() < REPLAYED_SHARE)
        for task, user in zip(tasks, users, strict=True)
    ]


def remove_lookaheads(answer: Answer, feature_names: list[str]) -> Answer:
    """Return `answer` with only the hypotheses that a flavor without lookahead can express."""
    is_kept = answer.features[:, feature_names.index("Lookahead")] == 0
    return replace(answer, hypothesis_f1=answer.hypothesis_f1[is_kept], features=answer.features[is_kept])


def compute_rewards(answer: Answer, feature_names: list[str]) -> Floats:
    is_reversal = answer.features[:, feature_names.index("Reversal")]
    is_worse = answer.hypothesis_f1 < answer.previous_f1 - WORSENING_MARGIN / 2
    return np.asarray(
        (answer.hypothesis_f1 - WORSENING_PENALTY * is_worse - REVERSAL_PENALTY * is_reversal).astype(np.float32)
    )


def compute_gradients(model: Model, batch: list[tuple[Floats, Floats]], rng: np.random.Generator) -> list[Floats]:
    """Return the gradients of the loss for `weights` and `output`. `batch` has the inputs and rewards of answers."""
    inputs, rewards = map(np.concatenate, zip(*batch, strict=True))
    lengths = [len(answer_rewards) for _, answer_rewards in batch]
    starts = np.cumsum([0, *lengths[:-1]])

    def reduce_by_answer(operation: np.ufunc, values: Floats) -> Floats:
        return np.repeat(operation.reduceat(values, starts), lengths)

    def softmax(scores: Floats) -> Floats:
        odds = np.exp(np.maximum(scores - reduce_by_answer(np.maximum, scores), -40))
        return np.asarray((odds / reduce_by_answer(np.add, odds)).astype(np.float32))

    units = inputs @ model.weights
    kept = (rng.random((len(batch), len(model.output))) > DROPOUT_RATE) / np.float32(1 - DROPOUT_RATE)
    gates = (units > 0) * np.repeat(kept, lengths, axis=0)
    gates[:, 0] = 1
    scores = (units * gates) @ model.output
    predicted, target = softmax(scores), softmax(scores + REWARD_SHARPNESS * rewards)
    advantages = rewards - reduce_by_answer(np.add, predicted * rewards)
    residuals = LIKELIHOOD_WEIGHT * (predicted - target) - predicted * advantages
    return [inputs.T @ (gates * residuals[:, None]) * model.output, residuals @ (units * gates)]


def fit_model(answers: list[Answer], feature_names: list[str], seed: int) -> Model:
    """Fit standardized features with AdamW, and return the model for the original features."""
    rng, answers = np.random.default_rng(seed), [answer for answer in answers if len(answer.features) > 1]
    all_features = np.concatenate([answer.features for answer in answers])
    mean, deviation = all_features.mean(axis=0), np.maximum(all_features.std(axis=0), 0.1)
    inputs = (np.pad((answer.features - mean) / deviation, [(0, 0), (0, 1)], constant_values=1) for answer in answers)
    data = list(zip(inputs, (compute_rewards(answer, feature_names) for answer in answers), strict=True))
    shape = (len(mean) + 1, HIDDEN_UNIT_COUNT + 1)
    model = Model(0.05 * rng.standard_normal(shape, np.float32), 0.3 * rng.standard_normal(shape[1], np.float32))
    model.output[0] = 1
    parameters = [model.weights, model.output]
    moments = [(np.zeros_like(parameter), np.zeros_like(parameter)) for parameter in parameters]
    order = np.concatenate([rng.permutation(len(data)) for _ in range(EPOCH_COUNT)])
    batches = np.array_split(order, len(order) // BATCH_SIZE)
    for step, batch in enumerate(batches, 1):
        rate = LEARNING_RATE * (1 - step / len(batches))
        gradients = compute_gradients(model, [data[index] for index in batch], rng)
        for parameter, gradient, (first, second) in zip(parameters, gradients, moments, strict=True):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            direction = first / (1 - 0.9**step) / (np.sqrt(second / (1 - 0.99**step)) + 1e-8)
            parameter -= rate * (direction + WEIGHT_DECAY * parameter)
    weights = model.weights[:-1] / deviation[:, None]
    return Model(np.vstack([weights, model.weights[-1] - mean @ weights]), model.output)


def write_model(feature_names: list[str], model: Model) -> None:
    header = ["feature", "linear", *(f"unit{index}" for index in range(1, len(model.output)))]
    named_rows = zip([*feature_names, "Bias", "Output"], [*model.weights, model.output], strict=True)
    # Adding 0 normalizes -0.0.
    rows = [[name, *(f"{weight:.3f}" for weight in row.round(3) + 0)] for name, row in named_rows]
    WEIGHTS_PATH.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser, task_count=3000)
    args = parser.parse_args()
    tasks = build_training_tasks(args)
    answers = simulate_corrections(args.bin, tasks)
    print("With the previous weights:")
    print_report(tasks, answers)
    feature_names = list_features(args.bin)
    answers += [remove_lookaheads(answer, feature_names) for answer in answers[::RESTRICTED_FLAVOR_STRIDE]]
    write_model(feature_names, fit_model(answers, feature_names, args.seed))


if __name__ == "__main__":
    main()
