"""Extracts format strings from source files, as realistic messages for generated logs."""

import re
from collections import defaultdict

from .sources import SourceFile
from .splits import get_split

Messages = dict[str, list[list[str]]]  # for each split, the messages of each of its packages

MESSAGE_LANGUAGES = ("c", "go", "java", "javascript", "lua", "php", "python", "ruby", "rust", "typescript")
MESSAGE_LITERAL = re.compile(
    r"""(?i:log|err|warn|info|debug|print|raise|throw|fatal)[^"\n]{0,40}"([A-Za-z][^"\\\n]{14,90})(?:\\n)?\""""
)
PLACEHOLDER = re.compile(r"%[-+#\d.l]*[a-zA-Z]|[#$]?\{[^{}]*\}|(?<=[:=] )$")
MIN_WORD_COUNT = 3
MIN_MESSAGE_COUNT = 12


def collect_messages(files_by_language: dict[str, list[SourceFile]]) -> Messages:
    messages_by_package: dict[str, set[str]] = defaultdict(set)
    for language in MESSAGE_LANGUAGES:
        for file in files_by_language[language]:
            literals = MESSAGE_LITERAL.findall(file.text)
            messages_by_package[file.package] |= {text for text in literals if len(text.split()) >= MIN_WORD_COUNT}
    messages = defaultdict(list)
    for package, texts in sorted(messages_by_package.items()):
        if len(texts) >= MIN_MESSAGE_COUNT:
            messages[get_split(package)].append(sorted(texts))
    return messages
