"""The message with the files that it mentions, and the files that the model reads."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli.memory import Memory
from whatloads.agents.gemini_cli.pieces import Piece, send, send_as_result
from whatloads.agents.gemini_cli.refusals import why_not_by_mention, why_refused
from whatloads.agents.gemini_cli.session import Session
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.formats.text import decode, is_binary, js_head, js_length
from whatloads.model import Part

_MOST_LINES = 2000
_LONGEST_LINE = 2000
_LARGEST_FILE = 20 * 1024 * 1024
_NOTICE_BYTES = 316
_MENTION = re.compile(r"""(?<!\\)@((?:"[^"\n\r]*"|\\.|[^ \t\n\r,;!?()\[\]{}."'`]|\.(?![ \t\n\r]|\Z))+)""")
_FOUND = "\n\n--- Newly Discovered Project Context ---\n"
_END_OF_FOUND = "--- End Project Context ---\n"


class _Excerpt(NamedTuple):
    text: str
    cut: str = ""


class Chat:
    def __init__(self, builder: ContextBuilder, session: Session, memory: Memory) -> None:
        self._builder = builder
        self._session = session
        self._memory = memory

    def message(self) -> list[Part]:
        builder = self._builder
        if not builder.scenario.message:
            return []
        parts = [builder.chat(f"{builder.scenario.message}\n")]
        files = {path: word for word in _MENTION.findall(builder.scenario.message) if (path := self._mentioned(word))}
        if not files:
            return parts
        parts.append(tag("--- Content from referenced files ---\n"))
        for path in sorted(files):
            text, cut = self._excerpt(path)
            parts.append(builder.chat(f"Content from @{files[path]}:\n{text}\n", path, cut=cut))
        found: list[Part] = []
        for path in sorted(sorted(files, reverse=True), key=lambda path: path.count("/")):
            pieces = self._memory.on_read(path, f"the message mentions {builder.show(path)}")
            found += send(builder, "Loaded by mentions", pieces)
        if found and len(files) > 1:
            builder.assume(
                "Mentions bring context files in the order of a file search: shallow folders first, then Z to A."
            )
        if found:
            parts += [tag(_FOUND[1:]), *found, tag(_END_OF_FOUND)]
        return [*parts, tag("--- End of content ---\n")]

    def read(self, path: str) -> list[Part]:
        builder = self._builder
        if why := self._why_unread(path):
            builder.explain_no_effect(path, f"the read fails, as {why}")
            return []
        real = builder.disk.real(path)
        earlier = self._memory.nearest_met(real)
        pieces = self._memory.on_read(real, f"the model reads {builder.show(real)}")
        if pieces:
            builder.explain_no_effect(
                path, "its own text fills the tool result, so the context files after it are cut away"
            )
        elif self._session.untrusted:
            builder.explain_no_effect(path, self._session.untrusted)
        elif earlier:
            builder.explain_no_effect(path, f"{builder.show(earlier)} covers it, and is not sent twice")
        builder.explain_no_effect(path, "no context file lies in a folder between the start and it")

        text, cut = self._excerpt(real)
        items: list[Part | Piece] = [builder.chat(text if pieces else f"{text}\n", path, cut=cut)]
        if pieces:
            items += [tag(_FOUND), *pieces, tag(_END_OF_FOUND)]
        lost = f"; reading {builder.show(path)} marks it as loaded, so it never comes again"
        notice = [placeholder("Notice that the file is not shown whole", 85)] if cut else []
        return notice + send_as_result(builder, "Loaded by attachments", items, path, lost, _NOTICE_BYTES if cut else 0)

    def cannot_read(self, path: str) -> bool:
        return self._why_unread(path) is not None

    def injected(self, written: str) -> tuple[str, str] | None:
        """The path and text of the file that a command's `@{...}` names. It brings no context file."""
        path = self._find([written])
        if path is None or self._why_unread(path):
            return None
        return path, self._excerpt(path).text

    def _find(self, spellings: list[str]) -> str | None:
        places = (paths.join(folder, spelling) for spelling in spellings for folder in self._session.folders)
        return next(filter(self._builder.disk.kind, places), None)

    def _mentioned(self, word: str) -> str | None:
        builder = self._builder
        written = word[1:-1] if re.fullmatch('".*"', word) else re.sub(r"\\(.)", r"\1", word)
        if (path := self._find([written, re.sub(r":\d+(?:[-:]\d+)?$", "", written)])) is None:
            if not any(persona.id == written for persona in builder.agent_definitions):
                builder.notice(
                    f"@{word} names no file; Gemini CLI would search for a similar name, which is not shown."
                )
        elif why := self._why_unread(path) or why_not_by_mention(self._session, builder.disk.real(path)):
            builder.notice(f"@{word} brings nothing, as {why}.")
        else:
            return builder.disk.real(path)
        return None

    def _why_unread(self, path: str) -> str | None:
        disk = self._builder.disk
        if why := why_refused(self._builder, self._session, path):
            return why
        if not disk.is_file(path):
            return "it is not a file" if disk.kind(path) else "it does not exist"
        return f"it is over {_LARGEST_FILE >> 20} MiB" if disk.size(path) > _LARGEST_FILE else None

    def _excerpt(self, path: str) -> _Excerpt:
        try:
            if excerpt := self._builder.disk.content(path).parsed(_as_read):
                return excerpt
        except OSError:
            pass
        self._builder.notice("Its own contents are not counted: it is unreadable, binary or too large.", path)
        return _Excerpt("")


def _as_read(data: bytes) -> _Excerpt | None:
    if is_binary(data):
        return None
    lines = re.split(r"\r?\n", decode(data), maxsplit=_MOST_LINES)
    kept = [
        f"{js_head(line, _LONGEST_LINE)}... [truncated]" if js_length(line) > _LONGEST_LINE else line
        for line in lines[:_MOST_LINES]
    ]
    cut = f"a read gives {_MOST_LINES:,} lines of up to {_LONGEST_LINE:,} characters"
    return _Excerpt("\n".join(kept), cut if kept != lines else "")
