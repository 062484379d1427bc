"""Chooses the five files of `.automaker/memory` that fit the task best."""

from typing import NamedTuple

from whatloads import paths
from whatloads.agents.automaker import MEMORY, lookup_groups, memory_file
from whatloads.agents.automaker.context_files import SEPARATOR
from whatloads.agents.automaker.memory_file import MemoryFile
from whatloads.agents.automaker.memory_mistakes import Mistake, mistakes_in
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import Decoding, FileFormat, read_file
from whatloads.engine.sources import FileKind
from whatloads.formats.text import js_head, trim
from whatloads.model import Code, Part, Status

ENDINGS = MEMORY.endings
ALWAYS_CHOSEN = "gotchas.md"
NEVER_SENT = "_index.md"
_MEMORY_FILE = FileFormat(FileKind.INSTRUCTIONS, memory_file.parse, Decoding.UTF8)
_MOST_FILES = 5
_HIGH_IMPORTANCE = 0.9
_TITLE_LENGTH = 200
_LONGEST_STUB = 100


class _Memory(NamedTuple):
    path: str
    file: MemoryFile
    score: float

    @property
    def name(self) -> str:
        return paths.name(self.path)


def load(builder: ContextBuilder, *, is_chat: bool, dropped_by: str | None) -> list[Part]:
    """`dropped_by` names the setting that drops all memory, if one does."""
    folder = MEMORY.folder_in(builder.working_dir)
    if not builder.record_lookup(lookup_groups.MEMORY.title, folder, MEMORY.names):
        builder.notice("Automaker would create this folder, with a stub gotchas.md that loads at once.", folder)
        return [] if dropped_by else [placeholder("The stub gotchas.md", 29)]
    message = builder.scenario.message
    # A chat's task has the start of the message as its title.
    task = f"{js_head(message, _TITLE_LENGTH)} {message}" if is_chat else message
    task_terms = set(memory_file.terms(task))
    ranked = sorted(_read_all(builder, folder, task_terms), key=lambda memory: -memory.score)
    if dropped_by:
        _drop_all(builder, ranked, dropped_by)
        return []

    why_wanted = _wanted_for_any_task(builder, ranked)
    for memory in ranked:
        if task_terms and memory.score > 0:
            why_wanted.setdefault(memory.path, f"words of the message give it a score of {memory.score:.3g}")
    chosen = list(why_wanted)[:_MOST_FILES]

    parts = []
    for memory in ranked:
        path, title = memory.path, memory.name.replace(".md", "", 1).upper()
        text = f"## {title}\n\n{memory.file.body}{SEPARATOR}"
        if path in chosen:
            builder.set_status(path, Status.LOADED, f"{why_wanted[path]}.")
            parts.append(builder.part("Memory", path, text))
        elif path in why_wanted:
            reason = f"only {_MOST_FILES} memory files load, and others came first."
            builder.set_status(path, Status.EXCLUDED, reason, text=text)
        else:
            reason = "it loads once a word of the message is in its name, tags, relevantTo or summary."
            for mistake in builder.disk.content(path).parsed(_mistakes):
                reason += f" {mistake.effect}, because {mistake.error.cause}.".replace("`", "")
            builder.set_status(path, Status.WAITING, reason, text=text)
    return parts


def _mistakes(data: bytes) -> list[Mistake]:
    return list(mistakes_in(data))


def _read_all(recorder: Recorder, folder: str, task_terms: set[str]) -> list[_Memory]:
    memories = []
    for path in recorder.walk(folder, depth=0):
        name = paths.name(path)
        if name.lower() == NEVER_SENT:
            recorder.set_status(path, Status.IGNORED, f"{NEVER_SENT} is never sent.")
        elif name.lower().endswith(ENDINGS) and (file := read_file(recorder, path, _MEMORY_FILE)):
            if trim(file.body):
                memories.append(_Memory(path, file, file.score(name, task_terms)))
            else:
                recorder.set_status(path, Status.EXCLUDED, "it has no text.")
    return memories


def _drop_all(recorder: Recorder, memories: list[_Memory], setting: str) -> None:
    lost = []
    for memory in memories:
        reason = f"{setting} drops all memory once a context file loads."
        recorder.set_status(memory.path, Status.EXCLUDED, reason, text=memory.file.body)
        may_be_automakers_stub = memory.name == ALWAYS_CHOSEN and len(memory.file.body) <= _LONGEST_STUB
        if not may_be_automakers_stub:
            lost.append(memory.path)
    if lost:
        effect, cause = "No memory reaches the model", f"{setting} drops it all once a context file loads"
        fix = "Turn `autoLoadClaudeMd` off, or move what matters to .automaker/context."
        recorder.report(Code.NEVER_LOADS, min(lost), "key:autoLoadClaudeMd", effect, fix, cause=cause)


def _wanted_for_any_task(recorder: Recorder, ranked: list[_Memory]) -> dict[str, str]:
    """Return the path of each memory that needs no matching word, with the reason. The strongest claim comes first."""
    why_wanted = {memory.path: f"{ALWAYS_CHOSEN} is always chosen" for memory in ranked if memory.name == ALWAYS_CHOSEN}
    for memory in ranked:
        if memory.file.importance >= _HIGH_IMPORTANCE:
            why = f"its importance is {memory.file.importance:g}, and {_HIGH_IMPORTANCE} or more is always chosen"
            why_wanted.setdefault(memory.path, why)
    for path in list(why_wanted)[_MOST_FILES:]:
        effect = "This memory can be left out though it is important"
        cause = f"{len(why_wanted)} files qualify, and only {_MOST_FILES} load"
        fix = f"Lower the `importance` of some to less than {_HIGH_IMPORTANCE}."
        recorder.report(Code.NEVER_LOADS, path, "budget", effect, fix, cause=cause)
    return why_wanted
