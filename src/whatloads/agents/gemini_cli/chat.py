"""The message, the files that it mentions, and the files that the model reads. An attachment counts as a read."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli.context_files import ContextFiles
from whatloads.agents.gemini_cli.pieces import Piece, send, send_as_result
from whatloads.agents.gemini_cli.refusals import why_mention_is_skipped, why_refused
from whatloads.agents.gemini_cli.session import Session
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.formats.text import decode, is_binary, js_head, js_length
from whatloads.model import Part

_MOST_LINES = 2000
_LONGEST_LINE = 2000
_LARGEST_FILE_MIB = 20
_EXCERPT_NOTICE_BYTES = 316
_MENTION = re.compile(r"""(?<!\\)@((?:"[^"\n\r]*"|\\.|[^ \t\n\r,;!?()\[\]{}."'`]|\.(?![ \t\n\r]|\Z))+)""")
_LINE_NUMBERS = re.compile(r":\d+(?:[-:]\d+)?$")
_CONTEXT_OPENING = "\n--- Newly Discovered Project Context ---\n"
_CONTEXT_CLOSING = "--- End Project Context ---\n"


class Excerpt(NamedTuple):
    """As much of a file as one read gives."""

    text: str
    cut: str = ""
    """The limit that shortened it, if any."""


class Chat:
    def __init__(
        self, builder: ContextBuilder, session: Session, context_files: ContextFiles, why_no_tool: str | None
    ) -> None:
        """`why_no_tool` says why a subagent lacks the tool that reads files, if it does."""
        self._why_no_tool = session.settings.why_tool_is_missing("read_file") or why_no_tool
        self._builder = builder
        self._session = session
        self._context_files = context_files

    def message(self) -> list[Part]:
        builder, message = self._builder, self._builder.scenario.message
        if not message:
            return []
        parts = [builder.chat(f"{message}\n")]
        mentions = {}
        for word in _MENTION.findall(message):
            if path := self._resolve_mention(word):
                mentions[path] = word
        if not mentions:
            return parts
        parts.append(tag("--- Content from referenced files ---\n"))
        for path in sorted(mentions):
            text, cut = self.excerpt(path)
            parts.append(builder.chat(f"Content from @{mentions[path]}:\n{text}\n", path, cut=cut))
        parts += self._context_for_mentions(list(mentions))
        parts.append(tag("--- End of content ---\n"))
        return parts

    def read(self, path: str) -> list[Part]:
        """Return the tool result for a read: the file's own text, and then the context files that it triggers."""
        builder = self._builder
        if why := self._why_read_fails(path):
            builder.explain_no_effect(path, f"the read fails, because {why}")
            return []
        real_path = builder.disk.real(path)
        already_loaded = self._context_files.nearest_loaded(real_path)
        pieces = self._context_files.load_for(real_path, f"the model reads {builder.show(real_path)}")
        builder.explain_no_effect(path, self._why_no_effect(pieces, already_loaded))

        text, cut = self.excerpt(real_path)
        items: list[Part | Piece]
        if pieces:
            items = [builder.chat(text, path, cut=cut), tag(f"\n{_CONTEXT_OPENING}"), *pieces, tag(_CONTEXT_CLOSING)]
        else:
            items = [builder.chat(f"{text}\n", path, cut=cut)]
        notice_bytes = _EXCERPT_NOTICE_BYTES if cut else 0
        parts = send_as_result(builder, "Loaded by attachments", items, trigger=path, bytes_before=notice_bytes)
        if cut:
            parts.insert(0, placeholder("Notice that the file is not shown whole", 85))
        return parts

    def cannot_read(self, path: str) -> bool:
        return self._why_read_fails(path) is not None

    def find_readable(self, written: str) -> str | None:
        """Return the file of the workspace that a path names, if it may be read."""
        path = self._find(written)
        return None if path is None or self._why_unreadable(path) else path

    def excerpt(self, path: str) -> Excerpt:
        try:
            excerpt = self._builder.disk.content(path).parsed(_parse_excerpt)
        except OSError:
            excerpt = None
        if excerpt is None:
            self._builder.notice("Its own contents are not counted: it is unreadable, binary or too large.", path)
            return Excerpt("")
        return excerpt

    def _find(self, written: str) -> str | None:
        places = (paths.join(folder, written) for folder in self._session.workspace_folders)
        return next(filter(self._builder.disk.kind, places), None)

    def _resolve_mention(self, word: str) -> str | None:
        """Return the real path of the file that `@word` adds to the message. If there is none, say why."""
        builder = self._builder
        is_quoted = re.fullmatch('".*"', word)
        written = word[1:-1] if is_quoted else re.sub(r"\\(.)", r"\1", word)
        path = self._find(written) or self._find(_LINE_NUMBERS.sub("", written))
        if path is None:
            if not any(definition.id == written for definition in builder.agent_definitions):
                text = f"@{word} names no file; Gemini CLI would search for a similar name, which is not shown."
                builder.notice(text)
            return None
        real_path = builder.disk.real(path)
        if why := self._why_unreadable(path) or why_mention_is_skipped(self._session, real_path):
            builder.notice(f"@{word} loads nothing, because {why}.")
            return None
        return real_path

    def _context_for_mentions(self, files: list[str]) -> list[Part]:
        builder = self._builder
        z_to_a = sorted(files, reverse=True)
        parts: list[Part] = []
        for path in sorted(z_to_a, key=lambda path: path.count("/")):
            pieces = self._context_files.load_for(path, f"the message mentions {builder.show(path)}")
            parts += send(builder, "Loaded by mentions", pieces)
        if not parts:
            return []
        if len(files) > 1:
            builder.assume(
                "Mentions load context files in the order of a file search: shallow folders first, then Z to A."
            )
        return [tag(_CONTEXT_OPENING), *parts, tag(_CONTEXT_CLOSING)]

    def _why_no_effect(self, pieces: list[Piece], already_loaded: str | None) -> str:
        """Return the explanation that is shown if a successful read turns out to load no context file."""
        if pieces:
            return "its own text fills the tool result, so the context files after it are cut away"
        if self._session.why_untrusted:
            return self._session.why_untrusted
        if already_loaded:
            return f"{self._builder.show(already_loaded)} covers it, and is not sent twice"
        return "no context file is in a folder between the working directory and it"

    def _why_read_fails(self, path: str) -> str | None:
        return self._why_no_tool or self._why_unreadable(path)

    def _why_unreadable(self, path: str) -> str | None:
        disk = self._builder.disk
        if why := why_refused(self._builder, self._session, path):
            return why
        if not disk.is_file(path):
            return "it is not a file" if disk.kind(path) else "it does not exist"
        if disk.size(path) > _LARGEST_FILE_MIB * 1024 * 1024:
            return f"it is over {_LARGEST_FILE_MIB} MiB"
        return None


def _parse_excerpt(data: bytes) -> Excerpt | None:
    if is_binary(data):
        return None
    lines = re.split(r"\r?\n", decode(data), maxsplit=_MOST_LINES)
    kept = [
        f"{js_head(line, _LONGEST_LINE)}... [truncated]" if js_length(line) > _LONGEST_LINE else line
        for line in lines[:_MOST_LINES]
    ]
    cut = "" if kept == lines else f"a read gives {_MOST_LINES:,} lines of up to {_LONGEST_LINE:,} characters"
    return Excerpt("\n".join(kept), cut)
