"""Suggests paths, commands and mentions for the text on the chat line. Enter accepts the first suggestion."""

from typing import NamedTuple

from whatloads import paths
from whatloads.analysis import fuzzy
from whatloads.disk.disk import Disk
from whatloads.disk.store import Kind
from whatloads.model import Context

_MOST = 30


class Suggestion(NamedTuple):
    text: str
    is_path: bool
    note: str = ""


def suggest(typed: str, context: Context, files: list[str], disk: Disk) -> list[Suggestion]:
    """Return the ways to read the typed text, with the likeliest first."""
    text = typed.strip()
    if not text:
        return []
    path = disk.spelt(context.naming.locate(text.replace("\\", "/")))
    kind = disk.kind(path)
    as_path = Suggestion(context.naming.show(path), True, "" if kind else "new file")
    as_message = Suggestion(text, False, "as the message")
    first_word = text.split()[0]
    if kind is Kind.FILE:
        return _distinct([as_path, *_files(text, files, context), as_message])
    if first_word.startswith("/") and first_word.count("/") == 1:
        return _commands(text, context, as_message)
    if text.startswith("@") or text != first_word:
        return _distinct([*_mentions(typed, files, context), as_message, *_files(text, files, context)[:3], as_path])
    matches = _files(text, files, context)
    as_typed = [] if kind else [as_path]
    if not paths.extension(text):
        return _distinct([*matches, *as_typed, as_message])
    # A name that no file ends in is a file that does not exist yet, not a misspelling of another.
    ending_in_text = [match for match in matches if _ends_in(match.text, text)]
    if ending_in_text:
        return _distinct([*ending_in_text, *matches, *as_typed, as_message])
    return _distinct([*as_typed, *matches, as_message])


def _ends_in(path: str, text: str) -> bool:
    """A bare name may be the end of a longer one. Text with a folder in it must match whole names."""
    ending = text.replace("\\", "/").lower()
    return f"/{path.lower()}".endswith(f"/{ending}" if "/" in ending else ending)


def _files(text: str, files: list[str], context: Context) -> list[Suggestion]:
    wanted = text.replace("\\", "/").removeprefix("./")
    return [Suggestion(path, True) for path in fuzzy.search(wanted, files, _MOST, context.base).best]


def _commands(text: str, context: Context, as_message: Suggestion) -> list[Suggestion]:
    names = {
        definition.id: "agent"
        for definition in context.agent_definitions
        if definition.selectable and definition.by_typing
    }
    names |= {skill.name: "skill" for skill in context.skills if skill.by_typing}
    if " " in text:
        return [as_message]
    matches = [Suggestion(f"/{name}", False, names[name]) for name in fuzzy.search(text[1:], list(names), _MOST).best]
    return matches if text[1:] in names else [*matches, as_message]


def _mentions(typed: str, files: list[str], context: Context) -> list[Suggestion]:
    """Complete an `@path` at the end of a message. Such a path is relative to the agent's folder."""
    before, _, last = typed.rpartition(" ")
    if not last.startswith("@") or len(last) < 2:
        return []
    below = "" if context.base == "." else f"{context.base}/"
    reachable = [path.removeprefix(below) for path in files if path.startswith(below)]
    matches = [] if last[1:] in reachable else fuzzy.search(last[1:], reachable, 5).best
    return [Suggestion(f"{before} @{path}".lstrip(), False) for path in matches if last[1:].lower() in path.lower()]


def _distinct(suggestions: list[Suggestion]) -> list[Suggestion]:
    return list(dict.fromkeys(suggestions))
