#!/usr/bin/env python3
"""Repeats the fAST paper's experiment at several time limits, and plots the share of solved instances as an SVG."""

import argparse
import importlib
import math
import random
import sys
from dataclasses import dataclass
from pathlib import Path

BENCHES = Path(__file__).resolve().parent
WIDTH, HEIGHT = 720, 440
LEFT, RIGHT, TOP, BOTTOM = 60, 690, 40, 370
SHORTEST_MS, LONGEST_MS = 1, 100_000
TICKS = {1: "1 ms", 10: "10 ms", 100: "100 ms", 1000: "1 s", 10_000: "10 s", 100_000: "100 s"}


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    shares: dict[int, float]  # by milliseconds
    is_quoted: bool = False


QUOTED = [
    Series("the paper, 4–12 nodes", "#555555", {1000: 0.80, 60_000: 0.89}, is_quoted=True),
    Series("its authors' package, 4–12 nodes", "#b35900", {10: 0.18, 100: 0.38, 1000: 0.57}, is_quoted=True),
]
EXPERIMENTS = [((4, 12), "#0a66c2", (1, 3, 10, 30, 100)), ((13, 30), "#1a8055", (1, 3, 10, 30, 100, 300, 1000))]


def solved_shares(
    binary: str, nodes: tuple[int, int], limits: tuple[int, ...], count: int, seed: int
) -> dict[int, float]:
    """For each limit, in a run of its own: how often the answer is as good as the regex that drew the words."""
    paper = importlib.import_module("paper")
    rng = random.Random(seed)
    solved = dict.fromkeys(limits, 0)
    for _ in range(count):
        target, words = paper.instance(rng, *nodes)
        goal = paper.objective(target, words) + 1e-12
        for limit in limits:
            solved[limit] += paper.objective(paper.rexample(binary, words, limit), words) <= goal
    return {limit: times / count for limit, times in solved.items()}


def x_of(milliseconds: float) -> float:
    return round(LEFT + (RIGHT - LEFT) * math.log(milliseconds / SHORTEST_MS, LONGEST_MS / SHORTEST_MS), 1)


def y_of(share: float) -> float:
    return round(BOTTOM - (BOTTOM - TOP) * share, 1)


def label(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'


def line(points: list[tuple[float, float]], colour: str, width: int = 1, is_dashed: bool = False) -> str:
    path = " ".join(f"{x},{y}" for x, y in points)
    dashes = ' stroke-dasharray="5 4"' if is_dashed else ""
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes}/>'


def picture(all_series: list[Series], caption: str) -> str:
    shapes = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for percent in range(0, 101, 20):
        y = y_of(percent / 100)
        shapes += [line([(LEFT, y), (RIGHT, y)], "#dddddd"), label(LEFT - 8, y + 4, f"{percent}%", "end")]
    for milliseconds, name in TICKS.items():
        x = x_of(milliseconds)
        shapes += [line([(x, TOP), (x, BOTTOM)], "#dddddd"), label(x, BOTTOM + 18, name)]
    for row, series in enumerate(all_series):
        points = [(x_of(milliseconds), y_of(share)) for milliseconds, share in series.shares.items()]
        shapes.append(line(points, series.colour, 2, series.is_quoted))
        shapes += [f'<circle cx="{x}" cy="{y}" r="4" fill="{series.colour}"/>' for x, y in points]
        x, y = RIGHT - 265, BOTTOM - 20 * (len(all_series) - row)
        shapes += [
            line([(x, y), (x + 24, y)], series.colour, 2, series.is_quoted),
            label(x + 30, y + 4, series.name, "start"),
        ]
    shapes.append(label(WIDTH / 2, 22, "Answers as good as the hidden regex, by search time"))
    shapes.append(label(WIDTH / 2, HEIGHT - 22, caption))
    size = f'width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, *shapes, "</svg>", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", default=str(BENCHES.parent / "target/release/rexample"))
    parser.add_argument("--count", type=int, default=300, help="instances of each size; each takes about 2 s")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=BENCHES.parent / "docs/paper-experiment.svg")
    args = parser.parse_args()

    sys.path.insert(0, str(BENCHES / "scoreboard"))
    measured = []
    for nodes, colour, limits in EXPERIMENTS:
        shares = solved_shares(args.bin, nodes, limits, args.count, args.seed)
        measured.append(Series(f"rexample, {nodes[0]}–{nodes[1]} nodes", colour, shares))
        print(measured[-1].name, *(f"{limit} ms: {share:.1%}" for limit, share in shares.items()), sep="  ", flush=True)
    caption = f"Solid: {args.count} instances, seed {args.seed}. Dashed: figures from other runs."
    args.out.write_text(picture(measured + QUOTED, caption), encoding="utf-8")


if __name__ == "__main__":
    main()
