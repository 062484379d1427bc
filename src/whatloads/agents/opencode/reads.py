"""The read tool: a file's own lines, and the nested instruction files that follow them."""

import errno
import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.opencode import instructions, ladder
from whatloads.agents.opencode.layout import NAMES, Layout
from whatloads.agents.opencode.permissions import Rules
from whatloads.disk.store import Kind
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import tag
from whatloads.engine.problems.files import report_link
from whatloads.formats.text import BOM, as_utf8, js_head, js_length
from whatloads.model import Evidence, Part, Status
from whatloads.wording import plural

MOST_LINES = 2000
MOST_BYTES = 51_200
_LONGEST_LINE = 2000
_SAMPLE = 4096
_BINARY = re.compile("zip|tar|gz|7z|jar|war|exe|dll|so|o|a|obj|lib|class|py[co]|wasm|bin|dat|(?:doc|xls|ppt)x?|od[tsp]")
_MEDIA = frozenset(("png", "jpg", "jpeg", "gif", "webp", "pdf"))
_MEDIA_SIGNS = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"GIF8", b"%PDF-")
_CONTROLS = frozenset((*range(9), *range(14, 32)))


class Lines(NamedTuple):
    text: str
    cut: str


class Reader:
    """The reads of the model, or with no rules those of the user's message. Neither knows what the other brought."""

    def __init__(
        self, builder: ContextBuilder, layout: Layout, in_system_prompt: set[str], rules: Rules | None
    ) -> None:
        self._builder = builder
        self._layout = layout
        self._in_system_prompt = in_system_prompt
        self._rules = rules
        self._brought: dict[str, str] = {}

    def attachments(self) -> list[Part]:
        if probe := self._builder.probe:
            probe.reach = (self._builder.working_dir,)  # without a closing slash, as in `Layout.is_nested`
            probe.nested_names = NAMES
            probe.refuses = lambda path: self.lines(path) is None
        parts = []
        for path in self._builder.scenario.attachments:
            if lines := self.lines(path):
                parts += [self._builder.chat(lines.text, path, cut=lines.cut), *self.nested(path, "Nested files")]
        return parts

    def lines(self, path: str) -> Lines | None:
        """None if the read gives no text, and so brings nothing."""
        builder = self._builder
        if why := self._why_unread(path):
            builder.explain_no_effect(path, why)
            return None
        try:
            content = builder.disk.content(path)
        except OSError as error:
            if error.errno == errno.EFBIG:  # the nested files that the read would bring are left out
                builder.hit_limit(path, str(error.strerror))
            builder.explain_no_effect(path, f"whatloads cannot read it ({error.strerror or error})")
            return None
        if paths.extension(path) in _MEDIA or content.data.startswith(_MEDIA_SIGNS):
            builder.explain_no_effect(
                path, "an image or a PDF marks the nested files as delivered without sending them"
            )
            for file in self._unsent(path):
                reason = f"reading {builder.show(path)}, an image or a PDF, marks it as delivered without sending it."
                builder.set_status(file, Status.EXCLUDED, reason, evidence=Evidence.SOURCE, cause=path)
            return None
        if _BINARY.fullmatch(paths.extension(path)) or _is_binary(content.data[:_SAMPLE]):
            builder.explain_no_effect(path, "it counts as binary, so the read fails")
            return None
        text, cut = content.parsed(_numbered)
        return Lines(f"<path>{path}</path>\n<type>file</type>\n<content>\n{text}\n</content>\n", cut)

    def nested(self, path: str, layer: str) -> list[Part]:
        builder = self._builder
        parts: list[Part] = []
        for file in self._unsent(path):
            why = f"it is the instruction file of a folder above {builder.show(path)}, which is read"
            if text := instructions.framed(builder, self._layout, file, why, path):
                parts.append(builder.part(layer, file, "\n" * bool(parts) + f"{text}\n", trigger=path))
            else:
                builder.explain_no_effect(
                    path, f"{builder.show(file)} adds nothing, and its folder's other names are not tried"
                )
        if self._layout.is_nested(paths.parent(path)):
            builder.explain_no_effect(path, "no folder between it and the start folder has an instruction file")
        else:
            builder.explain_no_effect(path, "only a file in a folder below the start folder brings nested files")
        return [tag("\n<system-reminder>\n"), *parts, tag("</system-reminder>\n")] if parts else []

    def _why_unread(self, path: str) -> str | None:
        builder = self._builder
        if self._rules:
            name = self._layout.from_root(path)
            if refusal := self._rules.refusal("read", name):
                return f"the model may not read it, as {refusal}"
            if (rule := self._rules.deciding("read", name)).action == "ask":
                builder.notice(
                    f"Shown as if you approve the read: {rule} asks first, and opencode run rejects it.", path
                )
        if not self._layout.exists(path):
            return "reading a file that does not exist brings no nested file"
        return "reading a folder brings no nested file" if builder.disk.kind(path) is Kind.FOLDER else None

    def _unsent(self, path: str) -> list[str]:
        builder, found = self._builder, []
        for folder in paths.upward(paths.parent(path)):
            if not self._layout.is_nested(folder):
                break
            _look_in(builder, self._layout, folder)
            if not (file := first_in(builder, self._layout, folder)):
                continue
            if file == path:
                builder.explain_no_effect(path, "it is its folder's instruction file, and is not sent a second time")
                if builder.probe:
                    builder.probe.is_partial = True
            elif file in self._in_system_prompt:
                builder.explain_no_effect(path, f"{builder.show(file)} is already in the system prompt")
            elif file in self._brought:
                builder.explain_no_effect(
                    path, f"{builder.show(file)} already came with {builder.show(self._brought[file])}"
                )
                if not self._rules:
                    builder.assume("Which of a message's attachments carries a file that they share is a race.")
            else:
                self._brought[file] = path
                found.append(file)
        return found


def first_in(builder: ContextBuilder, layout: Layout, folder: str) -> str | None:
    """A nested folder's instruction file. The other names there get their verdicts."""
    winner = None
    for name in NAMES:
        path = paths.child(folder, name)
        if name == "CLAUDE.md" and layout.no_claude_md:
            instructions.strike(builder, path, layout.no_claude_md)
        elif winner:
            if layout.exists(path):
                _look_in(builder, layout, folder)
            instructions.lose(builder, layout, path, winner, "a folder gives only the first name that it has")
        elif layout.exists(path):
            winner = path
        else:
            builder.read(path)  # for the verdict on a link that leads nowhere
            report_link(builder, path)
    return winner


def _look_in(builder: ContextBuilder, layout: Layout, folder: str) -> None:
    for name in layout.names:
        builder.record_lookup(ladder.ON_ATTACHMENT.title, paths.child(folder, name))


def fitting(lines: list[str], most_lines: int, most_bytes: int) -> list[str]:
    size = -1
    for count, line in enumerate(lines[:most_lines]):
        if (size := size + len(line.encode(errors="replace")) + 1) > most_bytes:
            return lines[:count]
    return lines[:most_lines]


def _is_binary(sample: bytes) -> bool:
    return b"\0" in sample or sum(byte in _CONTROLS for byte in sample) > 0.3 * len(sample)


def _numbered(data: bytes) -> Lines:
    text = as_utf8(data).removeprefix(BOM).replace("\r\n", "\n")
    lines = text.removesuffix("\n").split("\n") if text else []
    kept = fitting([_shortened(line) for line in lines[:MOST_LINES]], MOST_LINES, MOST_BYTES)
    numbered = "\n".join(f"{number}: {line}" for number, line in enumerate(kept, 1))
    if lost := len(lines) - len(kept):
        cut = f"{plural(lost, 'line')} lost after line {len(kept):,}"
        return Lines(f"{numbered}\n\n(Showing lines 1-{len(kept)} of {len(lines)}.)", cut)
    cut = f"lines are cut at {_LONGEST_LINE:,} characters" * (kept != lines)
    return Lines(f"{numbered}\n\n(End of file - total {len(lines)} lines)", cut)


def _shortened(line: str) -> str:
    if js_length(line) <= _LONGEST_LINE:
        return line
    return f"{js_head(line, _LONGEST_LINE)}... (line truncated to {_LONGEST_LINE} chars)"
