"""Generates logs and tool output from templates, labelled by construction. ../README.md gives the notation."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from synthetic.systems import pattern

from .documents import MAX_LINE_BYTES, Document
from .line_formats import ADDRESS_PATTERN
from .messages import PLACEHOLDER, Messages
from .splits import get_split

TEMPLATE_FILE = Path(__file__).with_name("outputs.txt")
DOCUMENT_CHOICE = re.compile("‹([^‹›]*)›")
OPTIONAL_PART = re.compile("⟦([^⟦⟧]*)⟧")
FIELD = re.compile(r"«(?P<is_category>#?)(?P<name>[^=»@]*)(?:=(?P<pattern>.*?))?(?:@(?P<format>[<>]\d+))?»")
TERM = "¤"
LINE_COUNTS = (80, 320)
RECORD_WEIGHTS = (1, 1, 2, 3, 6)
POOL_SIZES = (6, 12, 30, 1000, 1000)
CATEGORY_POOL_SIZES = (6, 10, 20)
MESSAGE_COUNTS = (10, 16, 30)
MAX_REPEAT_COUNT = 5
OPTIONAL_PROBABILITY = 0.55
BURST_PROBABILITY = 0.25
# These fields depend on the statement that logs the message.
STATEMENT_FIELDS = ("level", "logger", "program", "source", "code")
NUMBER_PATTERNS = ("<n>", "<few>", "<int>", "<signed>")
ARGUMENT_PATTERNS = ("<n>", "<fullpath>", "<socket>", "<reason>", "<id>", "<took>", "<url>", "<user>", TERM, TERM)


@dataclass
class OutputFormat:
    name: str
    origin: str
    records: list[list[str]] = field(default_factory=list)  # lines, each with a two-character marker
    preamble: list[str] = field(default_factory=list)


def load_formats() -> list[OutputFormat]:
    formats: list[OutputFormat] = []
    macros: dict[str, str] = {}
    for line in TEMPLATE_FILE.read_text(encoding="utf-8").splitlines():
        line = re.sub(r"\$([A-Z]+)\$", lambda match: macros[match[1]], line).replace("⇥", "\t")
        if definition := re.fullmatch(r"([A-Z]+) = (.*)", line):
            macros[definition[1]] = definition[2]
        elif line.startswith("@ "):
            formats.append(OutputFormat(line[2:], line[2:]))
        elif line.startswith("^ "):
            formats[-1].preamble.append(line[2:])
        elif line.startswith("- "):
            formats[-1].records.append([line])
        elif line.startswith(("|", "?", "*")):
            formats[-1].records[-1].append(line)
        elif line and not line.startswith("#"):
            raise ValueError(f"{TEMPLATE_FILE}: invalid line: {line}")
    return formats


def generate_documents(formats: Iterable[OutputFormat], messages: Messages) -> Iterator[Document]:
    """Yield a document for each of `formats`, with messages from packages of the same split."""
    for index, output_format in enumerate(formats):
        rng = Random(f"{output_format.name} {index}")
        document = Document(output_format.origin, f"{index}.log", output_format.name, [])
        first, second = rng.sample(messages[get_split(output_format.origin)], 2)
        OutputWriter(document, first + second, rng).write_records(output_format)
        label_addresses(document)
        if all(len(line.encode()) <= MAX_LINE_BYTES for line in document.lines):
            yield document


def label_addresses(document: Document) -> None:
    for index, line in enumerate(document.lines):
        for match in re.finditer(ADDRESS_PATTERN, line):
            document.label_fragment((index, *match.span()), "IPv4 addresses")


class OutputWriter:
    def __init__(self, document: Document, messages: list[str], rng: Random) -> None:
        self.document, self.rng = document, rng
        self.messages = rng.sample(messages, min(len(messages), rng.choice(MESSAGE_COUNTS)))
        self.terms: list[str] = sorted(set(re.findall(r"\b[a-z]{4,12}\b", " ".join(messages))))
        self.time = datetime(2019, 1, 1) + timedelta(days=rng.uniform(0, 3000))
        self.mean_interval = rng.choice([0.05, 2, 60, 900])
        self.choices: dict[str, str] = {}
        self.pool_sizes: dict[str, int] = {}
        self.values: dict[tuple[str, str, int], str] = {}

    def write_records(self, output_format: OutputFormat) -> None:
        rng = self.rng
        self.document.lines += map(self.resolve_choices, output_format.preamble)
        records = [list(map(self.resolve_choices, record)) for record in output_format.records]
        weights = [rng.choice(RECORD_WEIGHTS) for _ in records]
        line_count = rng.randint(*LINE_COUNTS)
        while len(self.document.lines) < line_count:
            [record] = rng.choices(records, weights)
            self.write_record(record)
            while rng.random() < BURST_PROBABILITY:
                self.write_record(record)
        while not self.document.lines[-1]:
            self.document.lines.pop()

    def resolve_choices(self, template: str) -> str:
        """Replace each `‹…›` of `template` by the option that this document uses."""
        while choice := DOCUMENT_CHOICE.search(template):
            option = self.choices.setdefault(choice[1], self.rng.choice(choice[1].split("¦")))
            template = template.replace(choice[0], option)
        return template

    def write_record(self, record: list[str]) -> None:
        self.time += timedelta(seconds=self.rng.expovariate(1 / self.mean_interval))
        for line in record:
            repeat_counts = {"?": self.rng.randint(0, 1), "*": self.rng.randint(1, MAX_REPEAT_COUNT)}
            for _ in range(repeat_counts.get(line[0], 1)):
                self.write_line(line[2:])

    def write_line(self, template: str) -> None:
        index = len(self.document.lines)
        message = self.messages[self.draw_index(len(self.messages))] if "«message»" in template else ""
        expanded = OPTIONAL_PART.sub(lambda part: part[1] * (self.rng.random() < OPTIONAL_PROBABILITY), template)
        text, position, spans, categories = "", 0, [], []
        for slot in FIELD.finditer(expanded):
            text += expanded[position : slot.start()]
            value = self.format_message(message) if slot["name"] == "message" else self.draw_value(slot, message)
            padded, position = format(value, slot["format"] or ""), slot.end()
            if slot["name"] and value:
                start = len(text) + padded.index(value)
                spans.append((slot["name"], (index, start, start + len(value))))
            if slot["is_category"] and value:
                categories.append((slot["name"], value))
            text += padded
        self.document.lines.append((text + expanded[position:]).rstrip())
        self.document.label_line(index, "one template", template)
        if message:
            self.document.label_line(index, "one message", message)
        for name, span in spans:
            self.document.label_fragment(span, f"values of {name}")
        for name, value in categories:
            self.document.label_line(index, f"lines by {name}", value)

    def draw_index(self, pool_size: int) -> int:
        """Return an index below `pool_size`, skewed toward 0."""
        return int(pool_size * self.rng.random() ** 2)

    def draw_value(self, slot: re.Match[str], message: str) -> str:
        name, source = slot["name"], slot["pattern"] or f"<{slot['name']}>"
        if re.search("%[A-Za-z]", source):
            # strftime has no milliseconds, and its %s depends on the time zone.
            seconds = (self.time - datetime(1970, 1, 1)) // timedelta(seconds=1)
            return self.time.strftime(source.replace("%L", f"{self.time:%f}"[:3]).replace("%s", str(seconds)))
        pool_sizes = CATEGORY_POOL_SIZES if slot["is_category"] else POOL_SIZES
        pool_size = self.pool_sizes.setdefault(name or source, self.rng.choice(pool_sizes))
        if message and name in STATEMENT_FIELDS:
            return self.get_value(name, source, Random(name + message).randrange(pool_size))
        return self.get_value(name, source, self.draw_index(pool_size))

    def get_value(self, name: str, source: str, index: int) -> str:
        """Return the entry `index` of the pool of values of the field `name`, which is filled on demand."""
        if (name, source, index) not in self.values:
            text = pattern(source).write(self.rng)
            self.values[name, source, index] = re.sub(f"{TERM}(\\^?)", self.draw_term, text)
        return self.values[name, source, index]

    def draw_term(self, match: re.Match[str]) -> str:
        term = self.rng.choice(self.terms)
        return term.capitalize() if match[1] else term

    def format_message(self, message: str) -> str:
        def draw_argument(placeholder: re.Match[str]) -> str:
            sources = NUMBER_PATTERNS if placeholder[0].endswith(("d", "u")) else ARGUMENT_PATTERNS
            source = Random(f"{message} {placeholder.start()}").choice(sources)
            return self.get_value("", source, self.draw_index(max(POOL_SIZES)))

        return PLACEHOLDER.sub(draw_argument, message).strip()
