"""The five files of `.automaker/memory` that fit the task best."""

from typing import NamedTuple

from whatloads import paths
from whatloads.agents.automaker import ladder, memory_file
from whatloads.agents.automaker.context_files import SEPARATOR
from whatloads.agents.automaker.memory_file import MemoryFile
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.formats.text import js_head, trim
from whatloads.model import Code, Part, Status

_MOST_FILES = 5
_IMPORTANT = 0.9
_TITLE_LENGTH = 200
_STUB_LENGTH = 100


class Scored(NamedTuple):
    path: str
    file: MemoryFile
    score: float


def entries(builder: ContextBuilder, *, is_chat: bool, dropped_by: str | None) -> list[Part]:
    folder = paths.child(builder.working_dir, ".automaker/memory")
    if not builder.record_lookup(ladder.MEMORY.title, folder, "*.md"):
        builder.notice("Automaker would create this folder, with a stub gotchas.md that loads at once.", folder)
        return [] if dropped_by else [placeholder("The stub gotchas.md", 29)]
    message = builder.scenario.message
    terms = set(memory_file.terms(f"{js_head(message, _TITLE_LENGTH)} {message}" if is_chat else message))
    ranked = sorted(_candidates(builder, folder, terms), key=lambda scored: -scored.score)
    if dropped_by:
        for path, file, _ in ranked:
            builder.set_status(
                path, Status.EXCLUDED, f"{dropped_by} drops all memory once a context file loads.", text=file.body
            )
        # A short gotchas.md may be the stub that Automaker writes itself.
        if lost := sorted(p for p, file, _ in ranked if paths.name(p) != "gotchas.md" or len(file.body) > _STUB_LENGTH):
            message = f"No memory reaches the model, because {dropped_by} drops it all once a context file loads."
            fix = "Turn `autoLoadClaudeMd` off, or move what matters to .automaker/context."
            builder.report(Code.NEVER_LOADS, lost[0], "key:autoLoadClaudeMd", message, fix)
        return []

    claims = {path: "gotchas.md is always chosen" for path, _, _ in ranked if paths.name(path) == "gotchas.md"}
    for path, file, _ in ranked:
        if file.importance >= _IMPORTANT:
            claims.setdefault(path, f"its importance is {file.importance:g}, and {_IMPORTANT} or more is always chosen")
    always = len(claims)
    for path in list(claims)[_MOST_FILES:]:
        message = f"This memory can be left out though it is important: {always} files claim {_MOST_FILES} places."
        builder.report(
            Code.NEVER_LOADS, path, "budget", message, f"Lower the `importance` of some to less than {_IMPORTANT}."
        )
    for path, _, score in ranked:
        if terms and score > 0:
            claims.setdefault(path, f"words of the message give it a score of {score:.3g}")
    chosen = list(claims)[:_MOST_FILES]

    parts = []
    for path, file, _ in ranked:
        text = f"## {paths.name(path).replace('.md', '', 1).upper()}\n\n{file.body}{SEPARATOR}"
        if path in chosen:
            builder.set_status(path, Status.LOADED, f"{claims[path]}.")
            parts.append(builder.part("Memory", path, text))
        elif path in claims:
            builder.set_status(
                path, Status.EXCLUDED, f"memory holds {_MOST_FILES} files, and others came first.", text=text
            )
        else:
            reason = "it loads once a word of the message is in its name, tags, relevantTo or summary."
            builder.set_status(path, Status.WAITING, reason, text=text)
    return parts


def _candidates(builder: ContextBuilder, folder: str, terms: set[str]) -> list[Scored]:
    found = []
    for path in builder.walk(folder, 0):
        name = paths.name(path)
        if name.lower() == "_index.md":
            builder.set_status(path, Status.IGNORED, "_index.md is never sent.")
        elif name.lower().endswith(".md") and (content := builder.read(path)):
            steps.mark_if_garbled(builder, path, content.data)
            file = content.parsed(memory_file.parse)
            if trim(file.body):
                found.append(Scored(path, file, file.score(name, terms) if terms else file.importance))
            else:
                builder.set_status(path, Status.EXCLUDED, "it has no text.")
    return found
