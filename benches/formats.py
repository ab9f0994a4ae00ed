#!/usr/bin/env python3
"""Write suites for scoreboard/score.py from invented files of kinds that its own data lacks.

usage: formats.py OUT_DIR [SEED]; then scoreboard/score.py --data OUT_DIR one-line three-lines mixed-lines fragments
The messages and their labels are model-written. A line's event is the template that printed it.
"""

import json
import random
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

LINES = 2000
Rng = random.Random

VALUES: dict[str, Callable[[Rng], str]] = {
    "n": lambda r: str(r.randrange(10 ** r.randint(1, 5))),
    "digit": lambda r: str(r.choice([0, 0, 0, 1, 1, 2, 7])),
    "signed": lambda r: str(r.randint(-90, 400)),
    "real": lambda r: f"{r.random() * 10 ** r.randint(0, 3):.{r.randint(1, 3)}f}",
    "hex": lambda r: f"0x{r.getrandbits(32):08x}",
    "id": lambda r: f"{r.getrandbits(48):012x}",
    "ip": lambda r: f"{r.choice(['192.0.2', '198.51.100', '10.4.0'])}.{r.randrange(255)}",
    "port": lambda r: str(r.randint(1024, 65000)),
    "user": lambda r: r.choice(["ana", "ana", "ana", "deploy", "kenji", "mirela", "web01", "backup", "t.okafor"]),
    "who": lambda r: r.choice(["ana", "ana", "ana", "deploy", "kenji"]),
    "host": lambda r: r.choice(["cdn.example.com", "api.example.org", "db-2.example.net", "mail.example.com"]),
    "peer": lambda r: VALUES[r.choice(["host", "ip"])](r),
    "path": lambda r: "/" + "/".join(r.sample(["srv", "data", "cache", "v2", "img", "tmp-4"], r.randint(1, 4))),
    "size": lambda r: f"{VALUES['real'](r)} {r.choice(['B', 'KB', 'MB'])}",
    "extra": lambda r: r.choice(["", f" ({VALUES['real'](r)} KB)"]),
    "flag": lambda r: r.choice(["true", "false"]),
    "list": lambda r: ", ".join(VALUES["n"](r) for _ in range(r.randint(1, 4))),
    "maybe": lambda r: r.choice(["null", VALUES["n"](r), VALUES["n"](r)]),
    "city": lambda r: r.choice(["Lima", "Oslo", "Cape Town", "La Paz", "Kuala Lumpur", "Graz", "Perth"]),
    "class": lambda r: "com.example." + r.choice(["cart.Basket", "Main", "io.Pool", "io.net.Client", "ui.Menu"]),
}

# component, level, message
EVENTS = [
    ("gate", "INFO", "Granted access for <who> from <ip> port <port> tls3"),
    ("gate", "WARN", "Refused access for <user> from <ip> port <port> tls3"),
    ("gate", "WARN", "Refused access for unknown account <user> from <ip> port <port> tls3"),
    ("gate", "INFO", "Peer <ip> hung up [early]"),
    ("gate", "ERROR", "Peer <ip> hung up: <digit>: protocol mismatch [early]"),
    ("gate", "INFO", "lease acquired by user <who>"),
    ("gate", "INFO", "lease released by user <who>"),
    ("gate", "WARN", "lookup of <host> [<ip>] failed - ignoring the name"),
    ("store", "INFO", "Chunk part_<digit>_<n> kept as bytes in memory (about <size>, free <size>)"),
    ("store", "INFO", "Chunk part_<digit>_<n> kept as rows in memory (about <size>, free <size>)"),
    ("store", "INFO", "Found chunk part_<digit>_<n> locally"),
    ("store", "DEBUG", "Compacting segments [<list>] into <path>"),
    ("store", "WARN", "Slow flush of <path>: <n> ms"),
    ("store", "ERROR", "Cannot open <path> [code = <hex> - E_DENIED]"),
    ("store", "DEBUG", "checkpoint"),
    ("relay", "INFO", "<host>:<port> opened through tunnel <peer>:<port>"),
    ("relay", "INFO", "<host>:<port> closed, <n> bytes<extra> out, <n> bytes<extra> in"),
    ("relay", "ERROR", "<host>:<port> error : no route through tunnel <peer>:<port> - giving up"),
    ("relay", "DEBUG", "onSignalChanged <signed>"),
    ("relay", "DEBUG", "onBatteryChanged <n>"),
    ("relay", "WARN", "setQuota used=<n>##<n>##<n> limit=<maybe>"),
    ("planner", "INFO", "Running step <real> in phase <real> (job <n>)"),
    ("planner", "INFO", "Finished step <real> in phase <real> (job <n>). <n> bytes returned"),
    ("planner", "DEBUG", "Loaded <class> in <real> s"),
    ("planner", "WARN", 'Route to "<city>" is late by <n> minutes'),
    ("planner", "ERROR", "worker <id> lost; retry=<digit>, owner=<user>"),
    ("planner", "DEBUG", "Timers: total = <n>, boot = <signed>, init = <n>"),
]

# strftime codes, then the fields
HEADERS = {
    "syslog": "%b %e %H:%M:%S {node} {component}[{pid}]: {message}",
    "pipes": "%Y%m%d-%-H:%-M:%-S:{milli}|Svc_{component}|{pid}|{message}",
    "short": "%y/%m/%d %H:%M:%S {level} app.{component}: {message}",
    "padded": "%Y-%m-%d %H:%M:%S, {level:<12} {upper:<8} {message}",
    "threads": "%Y-%m-%d %H:%M:%S,{milli:03} - {level:<5} [{thread}:{title}@{pid}] - {message}",
    "racks": "- {pid} %Y.%m.%d {rack} %Y-%m-%d-%H.%M.%S.{milli:06} {rack} SYS {upper} {level} {message}",
    "desktop": "[%m.%d %H:%M:%S] {program} - {message}",
    "json": '{{"ts":"%Y-%m-%dT%H:%M:%SZ","level":"{lower}","logger":"{component}","msg":{quoted}}}',
    "logfmt": "ts=%Y-%m-%dT%H:%M:%SZ level={lower} logger={component} msg={quoted}",
    "csv": "%Y-%m-%d %H:%M:%S,{level},{component},{pid},{message}",
}

FRAGMENTS = {
    "address": r"(?<![\d.])\d+(?:\.\d+){3}",
    "port": r"port (\d+)",
    "job": r"\(job (\d+)\)",
    "owner": r"owner=([\w.]+)",
    "chunk": r"part_\d+_\d+",
    "code": r"0x[0-9a-f]{8}",
}

Entry = tuple[str, tuple[str, str, str]]
Task = tuple[str, str, list[int] | list[list[int]], list[int] | list[list[int]]]


def entries(header: str, rng: Rng) -> Iterator[Entry]:
    weights = [rng.choice([1, 1, 2, 4, 12]) for _ in EVENTS]
    now = datetime(2026, 1, 30, 21)
    for _ in range(LINES):
        event = component, level, template = rng.choices(EVENTS, weights)[0]
        now += timedelta(seconds=rng.randrange(300))
        message = re.sub(r"<(\w+)>", lambda slot: VALUES[slot[1]](rng), template)
        fields = {
            "message": message,
            "quoted": json.dumps(message),
            "component": component,
            "upper": component.upper(),
            "title": component.title(),
            "level": level,
            "lower": level.lower(),
            "pid": rng.randint(100, 30000),
            "milli": rng.randrange(1000),
            "node": rng.choice(["alpha", "beta", "edge-10-4-0-7"]),
            "thread": rng.choice(["main", "Worker[id=1]/0:0:0:0:2100", f"/{VALUES['ip'](rng)}:3000", "Sync thread 2"]),
            "rack": rng.choice(["NONE", *(f"K{rng.randrange(40):02}-P{n}-U{rng.randrange(16):X}" for n in range(9))]),
            "program": rng.choice(["mailer.exe", "viewer.exe", "viewer.exe *64", "Sync.exe"]),
        }
        yield now.strftime(header).format(**fields), event


def tasks(header: str, log: list[Entry], rng: Rng) -> Iterator[Task]:
    def lines_by(part: int) -> dict[str, list[int]]:
        groups = defaultdict(list)
        for number, (_, event) in enumerate(log):
            groups[event[part]].append(number)
        return groups

    events = lines_by(2)
    for template, lines in events.items():
        if len(lines) >= 10:
            start = rng.randrange(len(lines) - 2)
            yield "one-line", template, [rng.choice(lines)], lines
            yield "three-lines", f"{template} (neighbours)", lines[start : start + 3], lines
            yield "three-lines", f"{template} (scattered)", sorted(rng.sample(lines, 3)), lines
    for part, shown in enumerate([r"\{(component|upper|title)", r"\{(level|lower)"]):
        for value, lines in lines_by(part).items() if re.search(shown, header) else []:
            picked = rng.sample([event for event in EVENTS if event[part] == value], 4)
            if len({event[1 - part] for event in picked}) > 1:
                yield "mixed-lines", value, sorted(rng.choice(events[event[2]]) for event in picked), lines
    for name, pattern in FRAGMENTS.items():
        spans = [[n, *m.span(m.lastindex or 0)] for n, (line, _) in enumerate(log) for m in re.finditer(pattern, line)]
        distinct = list({log[n][0][start:end]: [n, start, end] for n, start, end in spans}.values())
        if name != "address" or header.count("{") < 5:
            yield "fragments", name, sorted(rng.sample(distinct, 3)), spans


def main() -> None:
    out, rng = Path(sys.argv[1]), Rng(sys.argv[2] if len(sys.argv) > 2 else "1")
    out.mkdir(parents=True, exist_ok=True)
    suites = defaultdict(list)
    for kind, header in HEADERS.items():
        log = list(entries(header, rng))
        (out / f"{kind}.log").write_text("".join(line + "\n" for line, _ in log))
        for suite, name, selected, truth in tasks(header, log, rng):
            task = {"name": f"{kind}: {name}", "document": f"{kind}.log", "selected": selected, "truth": truth}
            suites[suite].append(json.dumps(task) + "\n")
    for suite, rows in suites.items():
        (out / f"{suite}.jsonl").write_text("".join(rows))


if __name__ == "__main__":
    main()
