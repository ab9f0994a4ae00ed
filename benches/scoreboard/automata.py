#!/usr/bin/env python3
"""Score the DFA and grammar learners on seeded problems. See README.md."""

import argparse
import contextlib
import json
import os
import re
import resource
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from typing import Any

Rules = dict[str, list[tuple[str, ...]]]  # a terminal is one character, a nonterminal is "<name>"
Result = dict[str, float]

ABBADINGO = {64: (4456, 3478), 128: (13894, 10723), 256: (36992, 28413), 512: (115000, 87500)}
VALUE, KEY = '(#|"[ab]+")', '"[ab]+":'
# A grammar to draw from; examples; and the oracle: fold what the first regex finds into "#", then match the second.
LANGUAGES = {
    "dyck1": ("S=|(S)S", "() ()() (())", r"\(#*\)", "#*"),
    "dyck2": ("S=|(S)S|[S]S", "() [] ([]) [()]()", r"\(#*\)|\[#*\]", "#*"),
    "anbn": ("S=|aSb", "ab aabb", "a#?b", "#?"),
    "palindrome": ("S=c|aSa|bSb", "c aca bcb abcba", "c|a#a|b#b", "#"),
    "arithmetic": ("S=x|y|S+S|S*S|(S)", "x y x+y x*y (x+y)*x", r"[xy]|#[+*]#|\(#\)", "#"),
    "json": (
        'S=0|1|null|"W"|[]|[L]|{}|{M} W=a|b|aW|bW L=S|S,L M="W":S|"W":S,M',
        '0 null "ab" [] {} [1,"b",0] {"a":[1]} {"a":0,"ba":{}}',
        rf"[01]|null|\[({VALUE}(,{VALUE})*)?\]|\{{({KEY}{VALUE}(,{KEY}{VALUE})*)?\}}",
        VALUE,
    ),
}


def random_dfa(rng: Random, nominal: int, depth: int = 0) -> tuple[list[list[int]], list[bool]]:
    """Abbadingo's recipe, drawn again until the minimal DFA has that depth or, given none, that size."""
    while True:
        moves = [rng.choices(range(nominal * 5 // 4), k=2) for _ in range(nominal * 5 // 4)]
        accepting = [rng.random() < 0.5 for _ in moves]
        block, blocks = [int(a) for a in accepting], 0
        while blocks < (blocks := len(set(block))):
            ids: dict[tuple[int, int, int], int] = {}
            block = [ids.setdefault((block[q], block[a], block[b]), len(ids)) for q, (a, b) in enumerate(moves)]
        level, queue = {block[0]: 0}, [0]
        for q in queue:
            for to in moves[q]:
                if block[to] not in level:
                    level[block[to]] = level[block[q]] + 1
                    queue.append(to)
        if (max(level.values()) == depth) if depth else (len(level) == nominal):
            return moves, accepting


def walk(moves: dict[tuple[int | None, str], int], state: int | None, word: str) -> int | None:
    for symbol in word:
        state = moves.get((state, symbol))
    return state


def ask(args: argparse.Namespace, result: Result, *arguments: str) -> Any:
    """Run the contestant. A peer reports the CPU time of its learner alone, and is held to that."""
    ours = args.tool == "rexample"
    command = [args.bin] if ours else [sys.executable, str(Path(__file__).with_name("automata_peers.py")), args.tool]
    command += [*arguments, "--json", "--timeout-ms", str(round(1000 * args.seconds))]
    started, before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            output = process.communicate(timeout=(2 if ours else 5) * args.seconds + 2)[0]
        finally:
            result["wall"] = time.perf_counter() - started
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    answer = {} if process.returncode else json.loads(output)
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    result["cpu"] = used if ours else answer.get("cpu", used)
    if process.returncode or result["wall" if ours else "cpu"] > 1.05 * args.seconds + 0.02:
        raise RuntimeError(f"exit {process.returncode}" if process.returncode else "late")
    return answer


def learn_dfa(args: argparse.Namespace, result: Result, rng: Random, file: Path, size: int, strings: int) -> None:
    depth = 2 * (size.bit_length() - 1) - 2 if strings else 0
    table, accepting = random_dfa(rng, size, depth)
    target: dict[tuple[int | None, str], int] = {(q, s): row[int(s)] for q, row in enumerate(table) for s in "01"}
    if strings:
        words = [bin(n)[3:] for n in rng.sample(range(1, 2 ** (depth + 6)), strings + 1800)]
        train, test = words[:strings], words[strings:]
    else:
        words = [f"{rng.getrandbits(30):030b}" for _ in range(20)]
        train = test = list(dict.fromkeys(word[:n] for word in words for n in range(31)))
    label = {word: accepting[walk(target, 0, word) or 0] for word in train + test}
    file.write_text(f"{len(train)} 2\n" + "".join(" ".join([f"{label[w]:d} {len(w)}", *w]) + "\n" for w in train))
    answer = ask(args, result, "dfa", str(file), "--algorithm", "edsm" if strings else "exbar")
    moves, finals = {(q, s): to for q, s, to in answer["transitions"]}, set(answer["accepting"])
    ends = [walk(moves, answer["start"], word) for word in test]
    right = statistics.fmean((end in finals) == label[word] for word, end in zip(test, ends, strict=True))
    states = len({answer["start"], *moves.values(), *(() if strings else ends)})  # falling off needs a dead state
    result |= {"right": right, "states": states, "minimal": answer["minimal"]}
    result["score"] = right >= 0.99 if strings else right == 1 and states <= size


def member(name: str, word: str) -> bool:
    rest, folds = word, 1
    while folds:
        rest, folds = re.subn(LANGUAGES[name][2], "#", rest)
    return "#" not in word and re.fullmatch(LANGUAGES[name][3], rest) is not None


def draw(rng: Random, rules: Rules, start: str) -> list[str]:
    """Distinct words: up to 60 random steps that favour recursion, then each nonterminal's first-found word."""
    ending: dict[str, str] = {}
    while True:
        live = {h: [b for b in sorted(rules[h]) if all(len(s) == 1 or s in ending for s in b)] for h in rules}
        if not (found := [head for head in rules if live[head] and head not in ending]):
            break
        ending |= {h: min(("".join(ending.get(s, s) for s in b) for b in live[h]), key=len) for h in found}
    weights = {head: [3 if ending.keys() & body else 1 for body in bodies] for head, bodies in live.items()}
    drawn = []
    for _ in range(1000 if start in ending else 0):
        form = [start]
        for _ in range(rng.randint(1, 60)):
            if open_at := [at for at, s in enumerate(form) if s in ending]:
                at = rng.choice(open_at)
                form[at : at + 1] = rng.choices(live[form[at]], weights[form[at]])[0]
        drawn.append("".join(ending.get(s, s) for s in form))
    return list(dict.fromkeys(drawn))


def derives(rules: Rules, start: str, word: str) -> bool:
    """Earley's recogniser. An item is (head, what is left of the body, where it began)."""
    scanned: list[tuple[str, tuple[str, ...], int]] = [("", (start,), 0)]
    waiting: list[dict[str, list[tuple[str, tuple[str, ...], int]]]] = [{} for _ in range(len(word) + 1)]
    for at, here in enumerate(waiting):
        agenda, scanned, seen = scanned, [], set()
        while agenda:
            if (item := agenda.pop()) in seen:
                continue
            seen.add(item)
            head, rest, origin = item
            if not rest:
                agenda += waiting[origin].get(head, [])
            elif len(rest[0]) > 1:
                agenda += [] if rest[0] in here else [(rest[0], body, at) for body in rules.get(rest[0], [])]
                here.setdefault(rest[0], []).append((head, rest[1:], origin))
                agenda += [(head, rest[1:], origin)] if (rest[0], (), at) in seen else []
            elif rest[0] == word[at : at + 1]:
                scanned.append((head, rest[1:], origin))
    return ("", (), 0) in seen


def learn_grammar(args: argparse.Namespace, result: Result, rng: Random, file: Path, name: str) -> None:
    lines = {f"<{line[0]}>": line[2:].split("|") for line in LANGUAGES[name][0].split()}
    target = {head: [tuple(f"<{c}>" if c.isupper() else c for c in b) for b in lines[head]] for head in lines}
    valid = [word for word in draw(rng, target, "<S>") if 0 < len(word) <= 40]
    train = dict.fromkeys(LANGUAGES[name][1].split() + [word for word in valid if 6 <= len(word) <= 12][:2])
    file.write_text("".join(word + "\n" for word in train))
    (tally := file.with_name("tally")).touch()
    oracle = shlex.join([sys.executable, str(Path(__file__).resolve()), "--serve", name, str(tally)])
    answer = ask(args, result, "grammar", str(file), "--oracle-lines", oracle)
    start, rules = f"<{answer['start']}>", Rules()
    for head, body in answer["rules"]:
        symbols = (c for s in body for c in ([f"<{s}>"] if isinstance(s, str) else s["t"]))
        rules.setdefault(f"<{head}>", []).append(tuple(symbols))
    precision = statistics.fmean([member(name, word) for word in draw(rng, rules, start)] or [0])
    recall = statistics.fmean(derives(rules, start, w) for w in [w for w in valid if w not in train][:100])
    result |= {"precision": precision, "recall": recall, "queries": tally.stat().st_size, "rules": len(answer["rules"])}
    result["score"] = statistics.harmonic_mean([precision, recall]) if precision >= 0.5 else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="?", choices=["exact", "abbadingo", "grammar"], default="exact")
    parser.add_argument("--tool", default="rexample", help="or a peer named in automata_peers.py")
    parser.add_argument("--bin", default="target/release/rexample")
    parser.add_argument("--sizes", type=int, nargs="+", help="exact: 8 12 16 20; abbadingo: 64 128 256 512")
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=list(LANGUAGES))
    parser.add_argument("--count", type=int, default=5, help="problems in each row")
    parser.add_argument("--seconds", type=float, default=10, help="time limit for each problem")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--at-least", type=float, default=0, help="exit 1 if the mean score is less")
    parser.add_argument("--serve", nargs=2, metavar=("LANGUAGE", "TALLY"), help="be the oracle")
    args = parser.parse_args()
    if args.serve:
        with open(args.serve[1], "ab", buffering=0) as tally:
            for line in sys.stdin:
                tally.write(b".")
                print(int(member(args.serve[0], json.loads(line))), flush=True)
        return 0

    rows: dict[str, tuple[Any, ...]] = {name: (name,) for name in args.languages}
    if args.suite == "exact":
        rows = {f"{n} states": (n, 0) for n in args.sizes or (8, 12, 16, 20)}
    elif args.suite == "abbadingo":
        rows = {f"{n} states, {m} strings": (n, m) for n in args.sizes or ABBADINGO for m in ABBADINGO[n]}
    learn: Any = learn_grammar if args.suite == "grammar" else learn_dfa
    scores = []
    for row, problem in rows.items():
        results: list[Result] = [{"score": 0} for _ in range(args.count)]
        for number, result in enumerate(results):
            with tempfile.TemporaryDirectory() as folder:
                try:
                    learn(args, result, Random(f"{args.seed} {row} {number}"), Path(folder, "train"), *problem)
                except Exception as error:  # noqa: BLE001 - a contestant's crash is its score, not ours
                    print(f"{row} #{number}: {type(error).__name__}: {error}"[:200], file=sys.stderr)
        scores.append(statistics.fmean(r["score"] for r in results))
        medians = {k: round(statistics.median(r[k] for r in results if k in r), 3) for r in results for k in r}
        print(f"{row}: score {scores[-1]:.3f}, median", *(f"{k}={v:g}" for k, v in medians.items() if k != "score"))
    print(f"{args.suite}, {args.seconds:g} s each: {statistics.fmean(scores):.3f}")
    return int(statistics.fmean(scores) < args.at_least)


if __name__ == "__main__":
    sys.exit(main())
