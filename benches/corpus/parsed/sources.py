"""Selects and labels the source files of the packages in packages.txt."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from pathlib import Path
from random import Random
from typing import NamedTuple

from packages import Package, download_packages, read_files

from .documents import Document, decode_text, truncate_lines
from .line_formats import LINE_FORMATS
from .syntax import LANGUAGES, label_source

PACKAGE_LIST = Path(__file__).with_name("packages.txt")
MAX_FILE_BYTES = 200_000
MAX_FILES_PER_PACKAGE_AND_LANGUAGE = 25
# Bundled copies of other packages would leak across the split.
EXCLUDED_PATH = re.compile(
    r"vendor|third.?party|node_modules|/(deps|dist|cjs|esm|umd)/|\.min\.|(?i:licen[cs]e|conduct)"
)
SHELL_SHEBANG = re.compile(rb"#!.*[/ ](ba)?sh\b")
PATH_PATTERNS = {
    name: re.compile(rf"{language.path_pattern}(\.gz)?$") for name, language in (LANGUAGES | LINE_FORMATS).items()
}


class SourceFile(NamedTuple):
    package: str
    path: str
    text: str
    lines: list[str]


def detect_language(path: str) -> str | None:
    if EXCLUDED_PATH.search(path):
        return None
    return next((language for language, pattern in PATH_PATTERNS.items() if pattern.search(path)), None)


def collect_files(cache_directory: Path) -> dict[str, list[SourceFile]]:
    """Return the files of each language, interleaved by package, so that any prefix covers many packages."""
    pins = [line for line in PACKAGE_LIST.read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]
    packages = [Package.parse(pin) for pin in pins]
    download_packages(packages, cache_directory)
    Random(0).shuffle(packages)
    groups = defaultdict(list)
    seen_texts: set[str] = set()
    for package in packages:
        contents = defaultdict(list)
        for path, content in read_files(package, cache_directory, lambda path: bool(detect_language(path))):
            language = detect_language(path)
            if language and (language != "shell" or Path(path).suffix or SHELL_SHEBANG.match(content)):
                contents[language].append((path, content))
        for language, files in contents.items():
            groups[language].append(select_files(package.name, files, seen_texts))
    return {language: list(filter(None, chain(*zip_longest(*files)))) for language, files in groups.items()}


def select_files(package: str, contents: list[tuple[str, bytes]], seen_texts: set[str]) -> list[SourceFile]:
    """Return a random sample of the usable files that are not in `seen_texts`, and add them to it."""
    files: list[SourceFile] = []
    for path, content in Random(package).sample(sorted(contents), len(contents)):
        text = decode_text(content[: content.rfind(b"\n", 0, MAX_FILE_BYTES) + 1])
        if text and text not in seen_texts and (lines := truncate_lines(text)):
            seen_texts.add(text)
            files.append(SourceFile(package, path.removesuffix(".gz"), text, lines))
        if len(files) == MAX_FILES_PER_PACKAGE_AND_LANGUAGE:
            break
    return files


def label_files(language: str, files: Iterable[SourceFile]) -> Iterator[Document]:
    for file in files:
        document = Document(file.package, file.path, language, file.lines)
        if language in LINE_FORMATS:
            LINE_FORMATS[language].label(document)
            yield document
        elif label_source(document, file.text):
            yield document
