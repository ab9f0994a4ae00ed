#!/usr/bin/env python3
"""Times the language server and weighs its memory, as an editor meets them. Needs Linux, for /proc.

    benches/server.py [--bin target/release/rexample]

Times are round trips, so they include this client.
"""

import argparse
import itertools
import random
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import app_log
from scoreboard.lsp_client import Client, Json

URI = "file:///app.log"
DOCUMENT: Json = {"uri": URI}
Row = tuple[str, float, str]


def log(count: int) -> list[str]:
    return list(itertools.islice(app_log.lines(seed=7), count))


@contextmanager
def serving(binary: str, lines: list[str]) -> Iterator[Client]:
    """A server that has `lines` open."""
    with closing(Client([binary, "lsp"])) as client:
        client.open(URI, "\n".join(lines) + "\n")
        ping(client)
        yield client


def ping(client: Client) -> None:
    """A request with nothing to do, whose answer shows that all before it was handled."""
    client.request("textDocument/hover", {"textDocument": {"uri": "untitled:none"}, "position": at(0)})


def at(line: int) -> Json:
    return {"line": line, "character": 0}


def whole(first: int, count: int = 1) -> Json:
    return {"start": at(first), "end": at(first + count)}


def start_infer(client: Client, rows: list[int], **options: object) -> int:
    argument = {"uri": URI, "ranges": [whole(row) for row in rows], **options}
    return client.start("workspace/executeCommand", {"command": "rexample.infer", "arguments": [argument]})


def milliseconds(job: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    job(*arguments)
    return (time.perf_counter() - start) * 1000


def selections(lines: list[str], count: int) -> Iterator[list[int]]:
    """Three lines at a time that look alike: they have as many words, and the same first words after the time."""
    alike: dict[tuple[object, ...], list[int]] = {}
    for row, line in enumerate(lines):
        words = line.split()
        alike.setdefault((len(words), *filter(str.isalpha, words[2:5])), []).append(row)
    groups = [rows for rows in alike.values() if len(rows) >= 3]
    rng = random.Random(1)
    return (rng.sample(rng.choice(groups), 3) for _ in range(count))


def selection_ms(binary: str, lines: list[str], count: int = 40) -> list[float]:
    """The time of `rexample.infer` for each of `count` selections in an open log."""
    with serving(binary, lines) as client:
        return [milliseconds(lambda r: client.finish(start_infer(client, r)), r) for r in selections(lines, count)]


def megabytes(client: Client, field: str) -> float:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{client.process.pid}/status").read_text().splitlines())
    return int(status[field].split()[0]) / 1024


def cpu_ms(client: Client) -> float:
    """The processor time of the threads that the server has now."""
    threads = Path(f"/proc/{client.process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6


def features(binary: str, count: int) -> Iterator[Row]:
    lines = log(count)
    times: dict[str, list[float]] = {}
    with serving(binary, lines) as client:
        for first, second, third in selections(lines, 20):
            context = {"diagnostics": [], "triggerKind": 1}
            infer = {"command": "rexample.infer", "arguments": [{"uri": URI, "ranges": [whole(first), whole(second)]}]}
            requests: dict[str, tuple[str, Json]] = {
                "selection": ("workspace/executeCommand", infer),
                "hover": ("textDocument/hover", {"textDocument": DOCUMENT, "position": at(first)}),
                "highlights for a screen": ("rexample/matches", {"uri": URI, "range": whole(first, 60)}),
                "all matches": ("rexample/matches", DOCUMENT),
                "one more example": ("rexample/refine", {"uri": URI, "ranges": [whole(third)]}),
                "a counter-example": ("rexample/refine", {"uri": URI, "rejectRanges": [whole(third)]}),
                "code actions for any three lines": (
                    "textDocument/codeAction",
                    {"textDocument": DOCUMENT, "range": whole(first, 3), "context": context},
                ),
            }
            for name, request in requests.items():
                times.setdefault(name, []).append(milliseconds(client.request, *request))
    for name, measured in times.items():
        yield f"{name}, {count:,} lines, median", statistics.median(measured), "ms"


def idling(binary: str) -> Iterator[Row]:
    lines = log(2000)
    with serving(binary, lines) as client:
        yield "a request with nothing to do", statistics.median(milliseconds(ping, client) for _ in range(200)), "ms"
        client.finish(start_infer(client, next(selections(lines, 1))))
        before = cpu_ms(client)
        time.sleep(2)
        yield "processor time in 2 s of idling", cpu_ms(client) - before, "ms"
        yield "memory when idle, after a search in 2,000 lines", megabytes(client, "VmRSS"), "MB"


def typing(binary: str) -> Iterator[Row]:
    """In 50 MB, with a session whose marks follow the edits."""
    sample = log(50_000)
    lines = sample * round(50e6 / sum(len(line) + 1 for line in sample))
    versions = itertools.count(2)

    def keystroke(client: Client, line: int) -> None:
        change = {"range": whole(line, 0), "text": "x"}
        document = {"uri": URI, "version": next(versions)}
        client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        ping(client)

    rng = random.Random(2)
    with serving(binary, lines) as client:
        first, later = [], []
        for rows in selections(sample, 5):
            client.finish(start_infer(client, rows))
            client.request("textDocument/hover", {"textDocument": DOCUMENT, "position": at(rows[0])})
            first.append(milliseconds(keystroke, client, 0))
            later += [milliseconds(keystroke, client, rng.randrange(len(lines))) for _ in range(200)]
        yield "a keystroke in 50 MB, median", statistics.median(later), "ms"
        yield "the first keystroke after a search in 50 MB, median", statistics.median(first), "ms"
        yield "peak memory for 50 MB: open, search, hover, edit", megabytes(client, "VmHWM"), "MB"


def stopping(binary: str) -> Iterator[Row]:
    rng = random.Random(3)
    with serving(binary, ["".join(rng.choices("abcdef", k=24)) for _ in range(12)]) as client:
        times = []
        for seconds in (0.1, 0.2, 0.4, 0.8, 5):
            search = start_infer(client, list(range(12)), algorithm="chars", timeoutMs=60_000)
            time.sleep(seconds)
            client.notify("rexample/stop", {})
            times.append(milliseconds(client.finish, search))
        yield "from stopping a long search to its answer, worst", max(times), "ms"
        yield "peak memory of a 5 s search", megabytes(client, "VmHWM"), "MB"


def rows(binary: str) -> Iterator[Row]:
    """Each job, its figure and its unit."""
    yield from idling(binary)
    yield from features(binary, 2000)
    yield from features(binary, 200_000)
    yield from typing(binary)
    yield from stopping(binary)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bin", default="target/release/rexample")
    for job, figure, unit in rows(parser.parse_args().bin):
        print(f"{job:60} {figure:9.2f} {unit}", flush=True)


if __name__ == "__main__":
    main()
