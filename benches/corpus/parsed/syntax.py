"""Labels source files with the tree-sitter queries in queries/. ../README.md describes their capture names."""

import functools
import importlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from tree_sitter import Language, Node, Parser, Query, QueryCursor  # type: ignore

from .documents import Document, Span

QUERY_DIRECTORY = Path(__file__).with_name("queries")
MAX_ERROR_LINE_RATIO = 0.04
MIN_SINGLE_LINE_RATIO = 0.85


@dataclass(frozen=True)
class Grammar:
    module: str
    queries: tuple[str, ...]
    function: str = "language"


@dataclass(frozen=True)
class SourceLanguage:
    path_pattern: str
    grammars: tuple[Grammar, ...]


def define_language(path_pattern: str, module: str, *queries: str, function: str = "language") -> SourceLanguage:
    return SourceLanguage(path_pattern, (Grammar(module, queries or (module,), function),))


LANGUAGES = {
    "c": define_language(r"\.[ch]", "c"),
    "c++": define_language(r"\.(cc|cpp|hpp|hh|ipp)", "cpp", "c", "cpp"),
    "css": define_language(r"\.css", "css"),
    "go": define_language(r"\.go", "go"),
    "html": define_language(r"\.html", "html"),
    "java": define_language(r"\.java", "java"),
    "javascript": define_language(r"\.[cm]?js", "javascript"),
    "json": define_language(r"\.json", "json"),
    "lua": define_language(r"\.lua", "lua"),
    "make": define_language(r"(\.mk|\.make|/Makefile)", "make"),
    "markdown": SourceLanguage(
        r"\.md", (Grammar("markdown", ("markdown",)), Grammar("markdown", ("markdown_inline",), "inline_language"))
    ),
    "php": define_language(r"\.php", "php", function="language_php"),
    "python": define_language(r"\.py", "python"),
    "ruby": define_language(r"\.rb", "ruby"),
    "rust": define_language(r"\.rs", "rust"),
    "shell": define_language(r"(\.sh|\.bash|/(s?bin|init\.d|hooks|scripts)/[\w-]+)", "bash"),
    "sql": define_language(r"\.sql", "sql"),
    "toml": define_language(r"(\.toml|\.toml\.orig|/Cargo\.lock)", "toml"),
    "typescript": define_language(r"\.ts", "typescript", "javascript", "typescript", function="language_typescript"),
    "xml": define_language(r"\.(xml|xsd|xsl|pom|plist)", "xml", function="language_xml"),
    "yaml": define_language(r"\.ya?ml", "yaml"),
}


@functools.cache
def load_grammar(grammar: Grammar) -> tuple[Parser, Query]:
    language = Language(getattr(importlib.import_module(f"tree_sitter_{grammar.module}"), grammar.function)())
    sources = [(QUERY_DIRECTORY / f"{name}.scm").read_text(encoding="utf-8") for name in grammar.queries]
    return Parser(language), Query(language, "\n".join([*sources, "(ERROR) @error"]))


def label_source(document: Document, text: str) -> bool:
    """Label `document`, whose lines are a prefix of `text`. Return False if it has too many syntax errors."""
    for grammar in LANGUAGES[document.language].grammars:
        captures = collect_captures(grammar, text, len(document.lines))
        error_line_count = sum(node.end_point[0] - node.start_point[0] + 1 for node in captures.pop(("error", ""), []))
        if error_line_count > MAX_ERROR_LINE_RATIO * len(document.lines):
            return False
        for (name, key), nodes in captures.items():
            kind, intent = name.replace("_", " ").split(".")[:2]
            if kind in ("line", "block"):
                label_lines(document, nodes, intent, key, is_block=kind == "block")
            else:
                label_fragments(document, nodes, intent, key, strip_quotes=kind == "string")
    return True


def collect_captures(grammar: Grammar, text: str, line_count: int) -> dict[tuple[str, str], list[Node]]:
    """Return the nodes that start in the first `line_count` lines, by capture name and key."""
    parser, query = load_grammar(grammar)
    cursor = QueryCursor(query)
    cursor.set_point_range((0, 0), (line_count, 0))
    captures = defaultdict(list)
    for _, match in cursor.matches(parser.parse(text.encode()).root_node):
        for name, nodes in match.items():
            if name == "key" or name.startswith("_"):
                continue
            for node in nodes:
                if node.start_point[0] < line_count:
                    captures[name, get_key(name, node, match)].append(node)
    return captures


def get_key(capture_name: str, node: Node, match: dict[str, list[Node]]) -> str:
    if capture_name.endswith(".by_key"):
        return (match["key"][0].text or b"").decode()
    if capture_name.endswith(".by_text"):
        return (node.text or b"").decode()
    return str(get_depth(node)) if capture_name.endswith(".by_depth") else ""


def get_depth(node: Node) -> int:
    depth = 0
    while node.parent:
        node, depth = node.parent, depth + 1
    return depth


def label_lines(document: Document, nodes: list[Node], intent: str, key: str, is_block: bool) -> None:
    """Label the first line of each node or, if `is_block`, all lines of each node that begins a line."""
    for node in nodes:
        (first_line, start), (last_line, end) = node.start_point, node.end_point
        if not is_block:
            document.label_line(first_line, intent, key)
        elif not document.lines[first_line].encode()[:start].strip():
            for line in range(first_line, last_line + (end > 0)):
                document.label_line(line, intent, key)


def label_fragments(document: Document, nodes: list[Node], intent: str, key: str, strip_quotes: bool) -> None:
    """Label the outermost single-line `nodes`, unless too many of `nodes` span several lines."""
    spans = [span for node in nodes if (span := get_span(document, node, strip_quotes))]
    if len(spans) < MIN_SINGLE_LINE_RATIO * len(nodes):
        return
    previous_end = (0, 0)
    for line, start, end in sorted(spans, key=lambda span: (span[0], span[1], -span[2])):
        if (line, start) >= previous_end:
            document.label_fragment((line, start, end), intent, key)
            previous_end = (line, end)


def get_span(document: Document, node: Node, strip_quotes: bool) -> Span | None:
    """Return the span of `node` without surrounding whitespace, or None if it covers several lines."""
    line, start_byte = node.start_point
    text = (node.text or b"").decode().rstrip()
    if "\n" in text:
        return None
    end = len(document.lines[line].encode()[:start_byte].decode()) + len(text)
    text = text.lstrip()
    quote_length = int(strip_quotes and len(text) > 1 and text[0] == text[-1] and text[0] in "\"'`")
    return line, end - len(text) + quote_length, end - quote_length
