"""Labels the line-oriented files of packages: INI files, changelogs, logs and tables."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from .documents import Document

INI_PATTERNS = [
    r"^\[(?P<section>[^]]+)\]",
    r"^\s*(?P<key>\w[\w.@\[\]-]*)\s*=\s*(?P<value>\S.*?)?\s*$",
    r"^[#;] ?(?P<commented_key>\w[\w.-]*) ?= ?(?P<commented_value>\S.*?)?\s*$",
    r"^[#;]+ *(?P<comment>.*)",
]
CHANGELOG_PATTERNS = [
    r"^\S+ \((?P<version>[^)]+)\) (?P<distribution>[\w-]+); urgency=(?P<urgency>\w+)",
    r"^ -- (?P<author>.+?) <(?P<address>[^>]+)>  (?P<date>(?P<weekday>\w+), .*? (?P<time>[\d:]{8}) (?P<zone>\S+))",
    r"^  \* (?P<change>.+)",
    r"^ {4,}- (?P<detail>.+)",
    r"^  \[ (?P<contributor>.+) \]",
    r"(?i)closes: *#(?P<bug>\d+)",
]
ADDRESS_PATTERN = r"(?<![\w.])(?P<address>\d{1,3}(?:\.\d{1,3}){3})(?!\.?\w)"
LOG_PATTERNS = [
    r"^(?P<syslog_time>\w{3} [ \d]\d [\d:]{8}) (?P<host>[\w.-]+) (?P<program>[\w./-]+)(?:\[(?P<pid>\d+)\])?:",
    r"^(?P<timestamp>\d{4}-\d\d-\d\d (?P<time>[\d:]{8}))(?: \[(?P<logger>[\w.]+)\] (?P<level>[A-Z]+):)?",
    ADDRESS_PATTERN,
    r"\b(?P<key>[A-Za-z_]+)=(?P<value>[^\s,]+)",
    r'"(?P<key>\w+)": (?P<value>"[^"]*"|\w+)',
]
CSV_CELL = re.compile(r'(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))')


@dataclass(frozen=True)
class LineFormat:
    path_pattern: str
    label: Callable[[Document], None]


def label_field(document: Document, span: tuple[int, int, int], intent: str, key: str = "") -> None:
    """Label the fragment `span`, the line as one that has the field, and the line by the field's value."""
    document.label_fragment(span, f"values of {intent}", key)
    document.label_line(span[0], f"lines with {intent}", key)
    document.label_line(span[0], f"lines by {intent}", f"{key}={document.get_text(span)}".lstrip("="))


def label_groups(patterns: list[str], document: Document) -> None:
    """Label each named group of `patterns` as a field. A group `value` is also a field of its group `key`."""
    for regex in map(re.compile, patterns):
        for index, line in enumerate(document.lines):
            for match in regex.finditer(line):
                for name in filter(match.group, regex.groupindex):
                    label_field(document, (index, *match.span(name)), name.replace("_", " "))
                    if name == "value":
                        label_field(document, (index, *match.span(name)), "one key", match["key"])


def label_csv(document: Document) -> None:
    """Label the cells of the rows in which `csv` finds as many as in the header."""
    header = next(csv.reader(document.lines))
    for index, line in enumerate(document.lines[1:], 1):
        cells = list(CSV_CELL.finditer(line))
        if len(cells) == len(header) == len(next(csv.reader([line]))):
            for name, cell in zip(header, cells, strict=True):
                label_field(document, (index, *cell.span(cell.lastindex or 0)), "one column", name)


def label_tsv(document: Document) -> None:
    for index, line in enumerate(document.lines[1:], 1):
        for column, cell in enumerate(re.finditer(r"(?:^|\t)([^\t]*)", line)):
            label_field(document, (index, *cell.span(1)), "one column", str(column))


LINE_FORMATS = {
    "ini": LineFormat(
        r"(\.(ini|cfg|desktop|service)|\.ini-\w+|(fail2ban|glance|tuned|supervisor|firewalld|tlp).*\.conf)",
        partial(label_groups, INI_PATTERNS),
    ),
    "changelog": LineFormat(r"/changelog\.Debian", partial(label_groups, CHANGELOG_PATTERNS)),
    "log": LineFormat(r"(\.log|/tests/files/logs/[\w-]+)", partial(label_groups, LOG_PATTERNS)),
    "csv": LineFormat(r"\.csv", label_csv),
    "tsv": LineFormat(r"\.tsv", label_tsv),
}
