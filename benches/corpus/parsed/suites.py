"""Builds the source-* and output-* suites."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import repeat
from pathlib import Path

from .documents import Document, Unit
from .messages import collect_messages
from .outputs import generate_documents, load_formats
from .sampling import Task, TaskSampler
from .schemas import STYLES, generate_formats
from .sources import collect_files, label_files

SUITE_NAMES: dict[str, dict[Unit, str]] = {
    "source": {"lines": "source-lines", "fragments": "source-fragments"},
    "output": {"lines": "output-lines", "fragments": "output-fields"},
}
OUTPUT_LANGUAGES = {"changelog", "csv", "log", "tsv"}
MAX_TASKS_PER_DOCUMENT = 5  # of each unit
# The limits are per unit and language.
MAX_SOURCE_TASK_COUNT = 350
MAX_OUTPUT_TASK_COUNT = 120
MAX_TEMPLATE_TASK_COUNT = 60
MAX_SCHEMA_TASK_COUNT = 190
MAX_GENERATED_DOCUMENT_COUNT = 60


class SuiteBuilder:
    def __init__(self, output_directory: Path) -> None:
        self.output_directory = output_directory
        self.suites: dict[str, list[Task]] = defaultdict(list)

    def add_language(self, group: str, documents: Iterable[Document], max_task_count: int) -> None:
        """Sample tasks from `documents` up to `max_task_count` per unit, and write the documents that are used."""
        samplers = [TaskSampler(unit, max_task_count, MAX_TASKS_PER_DOCUMENT) for unit in SUITE_NAMES[group]]
        for document in documents:
            for sampler in samplers:
                if not sampler.is_full and (tasks := list(sampler.sample_tasks(document))):
                    self.suites[SUITE_NAMES[group][sampler.unit]] += tasks
                    path = self.output_directory / tasks[0]["document"]
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_text("\n".join(document.lines) + "\n", encoding="utf-8", newline="\n")
            if all(sampler.is_full for sampler in samplers):
                return


def build_suites(output_directory: Path, cache_directory: Path) -> dict[str, list[Task]]:
    """Write the documents to `output_directory`, and return the tasks of each suite."""
    builder = SuiteBuilder(output_directory)
    files_by_language = collect_files(cache_directory)
    for language, files in sorted(files_by_language.items()):
        if language in OUTPUT_LANGUAGES:
            builder.add_language("output", label_files(language, files), MAX_OUTPUT_TASK_COUNT)
        else:
            builder.add_language("source", label_files(language, files), MAX_SOURCE_TASK_COUNT)
    messages = collect_messages(files_by_language)
    for output_format in load_formats():
        formats = repeat(output_format, MAX_GENERATED_DOCUMENT_COUNT)
        builder.add_language("output", generate_documents(formats, messages), MAX_TEMPLATE_TASK_COUNT)
    for style in STYLES:
        documents = generate_documents(generate_formats(style, MAX_GENERATED_DOCUMENT_COUNT), messages)
        builder.add_language("output", documents, MAX_SCHEMA_TASK_COUNT)
    return builder.suites
