"""Invents output formats: a random set of keys, written as pairs, columns or blocks in one of several styles."""

import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from .outputs import OutputFormat

SCHEMA = tomllib.loads(Path(__file__).with_name("schemas.toml").read_text(encoding="utf-8"))
KEY_DEFINITIONS = [
    (names, pattern, table == "categories")
    for table in ("categories", "values")
    for names, pattern in SCHEMA[table].items()
]
OPTIONAL_KEY_PROBABILITY = 0.25
QUOTE_ALL_PROBABILITY = 0.25
PADDING_PROBABILITY = 0.25
PLACEHOLDER_PROBABILITY = 0.25
REORDER_PROBABILITY = 0.4


@dataclass(frozen=True)
class Key:
    name: str
    pattern: str
    is_category: bool = False

    @property
    def is_number(self) -> bool:
        return self.pattern in SCHEMA["number_patterns"]

    def format_field(self, padding: str = "") -> str:
        return f"«{'#' * self.is_category}{self.name}={self.pattern}{padding and '@' + padding}»"


def draw_keys(rng: Random, count: int, placeholder: str | None = None) -> list[Key]:
    """Return `count` keys. If there is a `placeholder`, some keys have it among their values."""
    keys = []
    for names, pattern, is_category in rng.sample(KEY_DEFINITIONS, count):
        if placeholder is not None and rng.random() < PLACEHOLDER_PROBABILITY:
            pattern = f"({pattern})|({pattern})|({pattern})|{placeholder}"
        keys.append(Key(rng.choice(names.split()), pattern, is_category))
    return keys


def draw_record_keys(rng: Random, max_key_count: int, placeholder: str | None = None) -> list[list[Key]]:
    """Return the keys of each of a few record types, which overlap and may differ in order."""
    keys = draw_keys(rng, 2 * max_key_count, placeholder)
    records = [rng.sample(keys, rng.randint(2, max_key_count)) for _ in range(rng.randint(1, 7))]
    return records if rng.random() < REORDER_PROBABILITY else [sorted(record, key=keys.index) for record in records]


def join_pairs(rng: Random, pairs: list[str], separator: str) -> str:
    """Join `pairs`, and make some but the first optional."""
    parts = [separator + pair for pair in pairs[1:]]
    return pairs[0] + "".join(f"⟦{part}⟧" if rng.random() < OPTIONAL_KEY_PROBABILITY else part for part in parts)


def format_pair(key: Key, separator: str = "=", quote_all: bool = False) -> str:
    quote = '"' * (" " in key.pattern or (quote_all and not key.is_number))
    return f"{key.name}{separator}{quote}{key.format_field()}{quote}"


def draw_header_fields(rng: Random) -> list[str]:
    """Return the fields of a log header: usually a timestamp first, then a level and others in any order."""
    fields = [f"«#level={rng.choice(SCHEMA['levels'])}»"]
    fields += [rng.choice(options) for options in rng.sample(list(SCHEMA["headers"].values()), rng.randint(1, 3))]
    rng.shuffle(fields)
    fields.insert(rng.choice([0, 0, 0, 0, 1]), f"«time={rng.choice(SCHEMA['timestamps'])}»")
    return fields


def get_field_name(field: str) -> str:
    return re.split("[=»]", field.lstrip("«#"))[0]


def define_application_log(rng: Random, output_format: OutputFormat) -> None:
    separator = rng.choice([" ", " ", " ", " ", " - ", " | ", "|", "\t", "  "])
    wrappers = ["{}", "{}", "{}", "[{}]", "[{}]", "({})", "<{}>", "{}:"] if separator == " " else ["{}"]
    fields = [rng.choice(wrappers).format(field) for field in draw_header_fields(rng)]
    if rng.random() < PADDING_PROBABILITY:
        fields = [re.sub(r"(«#level=.*?)»", r"\1@<8»", field) for field in fields]
    header = "- " + separator.join(fields) + (rng.choice([" ", " ", ": ", " - "]) if separator == " " else separator)
    output_format.records += [[header + "«message»"]] * 6
    output_format.records.append([header + "«message»", *rng.choice(SCHEMA["continuations"])])
    pair_separator, assignment = rng.choice([(" ", "="), (", ", "="), (", ", ": "), ("; ", "=")])
    for keys in draw_record_keys(rng, 4)[:3]:
        pairs = join_pairs(rng, [format_pair(key, assignment) for key in keys], pair_separator)
        output_format.records.append([f"{header}{rng.choice(SCHEMA['verbs'])} {pairs}"])


def define_logfmt(rng: Random, output_format: OutputFormat) -> None:
    quote_all = rng.random() < QUOTE_ALL_PROBABILITY
    header = [
        f'{get_field_name(field)}="{field}"' if " " in field else f"{get_field_name(field)}={field}"
        for field in draw_header_fields(rng)
    ]
    for keys in draw_record_keys(rng, 5):
        pairs = [" ".join([*header, 'msg="«message»"']), *(format_pair(key, quote_all=quote_all) for key in keys)]
        output_format.records.append(["- " + join_pairs(rng, pairs, " ")])


def define_typed_records(rng: Random, output_format: OutputFormat) -> None:
    header, separator = rng.choice(SCHEMA["record_headers"]), rng.choice([" ", " ", " ", ", ", ";", "|"])
    quote_all, change_case = rng.random() < QUOTE_ALL_PROBABILITY, rng.choice([str.upper, str.lower, str.title])
    records = draw_record_keys(rng, 9, rng.choice([r"\?", "-", r"\(none\)", "unset"]))
    for keys, verb in zip(records, rng.sample(SCHEMA["verbs"], len(records)), strict=True):
        record_type = f"«#type={change_case(verb).replace(' ', '_')}»"
        pairs = join_pairs(rng, [format_pair(key, quote_all=quote_all) for key in keys], separator)
        output_format.records.append([f"- {header.replace('TYPE', record_type)}{pairs}"])


def define_json_lines(rng: Random, output_format: OutputFormat) -> None:
    colon, comma = rng.choice([(":", ","), (":", ","), (": ", ", ")])
    header = [f'"{get_field_name(field)}"{colon}"{field}"' for field in draw_header_fields(rng)]
    header.insert(rng.randint(1, len(header)), f'"{rng.choice(["msg", "message", "@m", "event"])}"{colon}"«message»"')
    parent = rng.choice([None, None, "attr", "fields", "context", "data"])
    for keys in draw_record_keys(rng, 6):
        pairs = join_pairs(rng, ['"' + format_pair(key, '"' + colon, quote_all=True) for key in keys], comma)
        pairs = f'"{parent}"{colon}{{{pairs}}}' if parent else pairs
        output_format.records.append([f"- {{{comma.join([*header, pairs])}}}"])


def define_delimited(rng: Random, output_format: OutputFormat) -> None:
    delimiter, quote_all = rng.choice([",", ",", ",", "\t", "\t", ";", "|", " "]), rng.random() < QUOTE_ALL_PROBABILITY
    keys = draw_keys(rng, rng.randint(4, 14), "" if delimiter in ",;|" else "-")
    keys.insert(rng.choice([0, 0, 1, 2]), Key("time", rng.choice(SCHEMA["timestamps"])))
    quotes = ['"' * (quote_all or delimiter in key.pattern.replace("|", "")) for key in keys]
    output_format.preamble.append(delimiter.join(key.name for key in keys))
    cells = [quote + key.format_field() + quote for key, quote in zip(keys, quotes, strict=True)]
    output_format.records.append(["- " + delimiter.join(cells)])


def define_aligned_table(rng: Random, output_format: OutputFormat) -> None:
    keys = draw_keys(rng, rng.randint(4, 8), rng.choice(["-", "--", "N/A", "none"]))
    keys = [key for key in keys if key.pattern.strip("(").split(")")[0] not in SCHEMA["wide_patterns"]]
    paddings = [rng.choice([">10", "<10"]) if key.is_number else f"<{rng.randint(20, 24)}" for key in keys]
    separator, change_case = rng.choice([" ", "  ", "  ", " | "]), rng.choice([str.upper, str.title])
    columns = list(zip(keys, paddings, strict=True))
    title = separator.join(format(change_case(key.name), padding) for key, padding in columns).rstrip()
    output_format.preamble += [title, "-" * len(title)][: rng.randint(1, 2)]
    output_format.records.append(["- " + separator.join(key.format_field(padding) for key, padding in columns)])


def define_blocks(rng: Random, output_format: OutputFormat) -> None:
    """Define records of a title and indented lines, with one or several keys on a line."""
    indentation, assignment = " " * rng.choice([0, 2, 2, 4]), rng.choice([": ", ": ", ": ", " : ", " = ", " is ", " "])
    width, max_keys_per_line = rng.choice([(0, 1), (0, 3), (0, 3), (22, 1), (22, 1)])
    change_case, separator = rng.choice([str.capitalize, str.title, str.lower]), rng.choice([", ", ", ", "   "])
    keys = draw_keys(rng, rng.randint(6, 16), rng.choice(["none", "N/A", "not set", "unknown"]))
    record = ["- " + rng.choice(SCHEMA["block_titles"])]
    while keys:
        count = rng.randint(1, max_keys_per_line)
        pairs = [
            change_case(key.name.replace("_", " ")).ljust(width) + assignment + key.format_field()
            for key in keys[:count]
        ]
        marker = rng.choices("|?*", [12, 4, 1])[0]
        record.append(f"{marker} {indentation * rng.choice([1, 1, 1, 2])}{join_pairs(rng, pairs, separator)}")
        keys = keys[count:]
    output_format.records.append(record + ["|"] * rng.randint(0, 1))


STYLES: dict[str, Callable[[Random, OutputFormat], None]] = {
    "aligned-table": define_aligned_table,
    "application-log": define_application_log,
    "blocks": define_blocks,
    "delimited": define_delimited,
    "json-lines": define_json_lines,
    "logfmt": define_logfmt,
    "typed-records": define_typed_records,
}


def generate_formats(style: str, count: int) -> Iterator[OutputFormat]:
    """Yield `count` formats in `style`. Each is a separate synthetic system."""
    for index in range(count):
        output_format = OutputFormat(style, f"{style}-{index}")
        STYLES[style](Random(output_format.origin), output_format)
        yield output_format
