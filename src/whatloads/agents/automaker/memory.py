"""The five files of `.automaker/memory` that fit the task best."""

from typing import NamedTuple

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly, placeholder
from whatloads.agents.automaker import ladder, memory_file
from whatloads.agents.automaker.context_files import SEPARATOR
from whatloads.agents.automaker.memory_file import MemoryFile
from whatloads.formats.text import js_head, trim
from whatloads.model import Part, Status

_MOST_FILES = 5
_IMPORTANT = 0.9
_TITLE_LENGTH = 200


class Scored(NamedTuple):
    path: str
    file: MemoryFile
    score: float


def entries(a: Assembly, *, is_chat: bool, dropped_by: str | None) -> list[Part]:
    folder = paths.child(a.start, ".automaker/memory")
    if not a.look(ladder.MEMORY.title, folder, "*.md"):
        a.notice("Automaker would create this folder, with a stub gotchas.md that loads at once.", folder)
        return [] if dropped_by else [placeholder("The stub gotchas.md", 29)]
    message = a.situation.message
    terms = set(memory_file.terms(f"{js_head(message, _TITLE_LENGTH)} {message}" if is_chat else message))
    ranked = sorted(_candidates(a, folder, terms), key=lambda scored: -scored.score)
    if dropped_by:
        for path, file, _ in ranked:
            a.judge(path, Status.EXCLUDED, f"{dropped_by} drops all memory once a context file loads.", text=file.body)
        return []

    claims = {path: "gotchas.md is always chosen" for path, _, _ in ranked if paths.name(path) == "gotchas.md"}
    for path, file, _ in ranked:
        if file.importance >= _IMPORTANT:
            claims.setdefault(path, f"its importance is {file.importance:g}, and {_IMPORTANT} or more is always chosen")
    for path, _, score in ranked:
        if terms and score > 0:
            claims.setdefault(path, f"words of the message give it a score of {score:.3g}")
    chosen = list(claims)[:_MOST_FILES]

    parts = []
    for path, file, _ in ranked:
        text = f"## {paths.name(path).replace('.md', '', 1).upper()}\n\n{file.body}{SEPARATOR}"
        if path in chosen:
            a.judge(path, Status.LOADED, f"{claims[path]}.")
            parts.append(a.part("Memory", path, text))
        elif path in claims:
            a.judge(path, Status.EXCLUDED, f"memory holds {_MOST_FILES} files, and others came first.", text=text)
        else:
            reason = "it loads once a word of the message is in its name, tags, relevantTo or summary."
            a.judge(path, Status.WAITING, reason, text=text)
    return parts


def _candidates(a: Assembly, folder: str, terms: set[str]) -> list[Scored]:
    found = []
    for path in a.disk.walk(folder, 0):
        name = paths.name(path)
        if name.lower() == "_index.md":
            a.judge(path, Status.IGNORED, "_index.md is never sent.")
        elif name.lower().endswith(".md") and (content := a.read(path)):
            steps.judge_if_garbled(a, path, content.data)
            file = content.parsed(memory_file.parse)
            if trim(file.body):
                found.append(Scored(path, file, file.score(name, terms) if terms else file.importance))
            else:
                a.judge(path, Status.EXCLUDED, "it has no text.")
    return found
