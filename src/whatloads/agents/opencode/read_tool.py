"""Models the read tool, which returns a file's own lines and then the nested instruction files above it."""

import errno
import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.opencode import instructions, lookup_groups
from whatloads.agents.opencode.layout import INSTRUCTION_NAMES, Layout
from whatloads.agents.opencode.permissions import Permissions, why_refused
from whatloads.disk.store import Kind
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import tag
from whatloads.formats.text import BOM, as_utf8, js_head, js_length
from whatloads.model import Evidence, Part, Status
from whatloads.wording import plural

MOST_LINES = 2000
MOST_BYTES = 51_200
_LONGEST_LINE = 2000
_SAMPLE_BYTES = 4096
_BINARY = re.compile("zip|tar|gz|7z|jar|war|exe|dll|so|o|a|obj|lib|class|py[co]|wasm|bin|dat|(?:doc|xls|ppt)x?|od[tsp]")
_MEDIA = frozenset(("png", "jpg", "jpeg", "gif", "webp", "pdf"))
_MEDIA_SIGNATURES = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"GIF8", b"%PDF-")
_CONTROL_BYTES = frozenset((*range(9), *range(14, 32)))


class ReadResult(NamedTuple):
    text: str
    cut: str
    """What the tool's limits take away, if anything."""


class ReadTool:
    """A series of reads, in which each nested file is sent once.

    The model's reads are one series. The files of the user's message are another, to which no permissions apply.
    """

    def __init__(
        self, builder: ContextBuilder, layout: Layout, in_system_prompt: set[str], permissions: Permissions | None
    ) -> None:
        self._builder = builder
        self._layout = layout
        self._in_system_prompt = in_system_prompt
        self._permissions = permissions
        self._triggers: dict[str, str] = {}
        """Maps each nested file that has been delivered to the file whose read triggered it."""

    def attachments(self) -> list[Part]:
        builder = self._builder
        if probe := builder.probe:
            probe.reach = (builder.working_dir,)  # It has no closing slash, as in `Layout.is_nested`.
            probe.nested_names = INSTRUCTION_NAMES
            probe.refuses = lambda path: self.read(path) is None
        parts = []
        for path in builder.scenario.attachments:
            if result := self.read(path):
                parts.append(builder.chat(result.text, path, cut=result.cut))
                parts += self.nested_files(path, lookup_groups.NESTED_LAYER)
        return parts

    def read(self, path: str) -> ReadResult | None:
        """Return None if the read gives no text. Such a read loads no nested file either."""
        builder = self._builder
        if why := self._why_refused(path):
            builder.explain_no_effect(path, why)
            return None
        try:
            content = builder.disk.content(path)
        except OSError as error:
            if error.errno == errno.EFBIG:  # OpenCode would read it, so nested files may be missing from the result.
                builder.hit_limit(path, str(error.strerror))
            builder.explain_no_effect(path, f"whatloads cannot read it ({error.strerror or error})")
            return None
        if paths.extension(path) in _MEDIA or content.data.startswith(_MEDIA_SIGNATURES):
            self._lose_nested_files(path)
            return None
        if _BINARY.fullmatch(paths.extension(path)) or _is_binary(content.data[:_SAMPLE_BYTES]):
            builder.explain_no_effect(path, "it is treated as binary, so the read fails")
            return None
        text, cut = content.parsed(_numbered_lines)
        return ReadResult(f"<path>{path}</path>\n<type>file</type>\n<content>\n{text}\n</content>\n", cut)

    def nested_files(self, path: str, layer: str) -> list[Part]:
        """Return the instruction files that follow a successful read, nearest first."""
        builder = self._builder
        parts: list[Part] = []
        for file in self._take_undelivered(path):
            why = f"it is the instruction file of a folder above {builder.show(path)}, which is read"
            if text := instructions.load_file(builder, self._layout, file, why, path):
                separator = "\n" if parts else ""
                parts.append(builder.part(layer, file, f"{separator}{text}\n", trigger=path))
            else:
                why = f"{builder.show(file)} adds nothing, and its folder's other names are not tried"
                builder.explain_no_effect(path, why)
        if self._layout.is_nested(paths.parent(path)):
            builder.explain_no_effect(path, "no folder between it and the working directory has an instruction file")
        else:
            builder.explain_no_effect(path, "only a file in a folder below the working directory loads nested files")
        return [tag("\n<system-reminder>\n"), *parts, tag("</system-reminder>\n")] if parts else []

    def _why_refused(self, path: str) -> str | None:
        if self._permissions:
            calls = [("read", self._layout.relative_to_root(path))]
            if not paths.is_within(path, self._layout.git_root or self._builder.working_dir):
                calls.insert(0, ("external_directory", paths.child(paths.parent(path), "*")))
            for tool, name in calls:
                if why := why_refused(self._builder, self._permissions, tool, name, path):
                    return f"the model may not read it, because {why}"
        if not self._layout.exists(path):
            return "reading a file that does not exist loads no nested file"
        if self._builder.disk.kind(path) is Kind.FOLDER:
            return "reading a folder loads no nested file"
        return None

    def _lose_nested_files(self, media_file: str) -> None:
        builder = self._builder
        why = "an image or a PDF marks the nested files as delivered without sending them"
        builder.explain_no_effect(media_file, why)
        reason = f"reading {builder.show(media_file)}, an image or a PDF, marks it as delivered without sending it."
        for file in self._take_undelivered(media_file):
            builder.set_status(file, Status.EXCLUDED, reason, evidence=Evidence.SOURCE, cause=media_file)

    def _take_undelivered(self, path: str) -> list[str]:
        """Return the nested files above a path that are still to be delivered, and mark them as delivered."""
        builder = self._builder
        files = []
        for folder in paths.upward(paths.parent(path)):
            if not self._layout.is_nested(folder):
                break
            _record_lookups(builder, self._layout, folder)
            file = instruction_file_in(builder, self._layout, folder)
            if file is None:
                continue
            if file == path:
                builder.explain_no_effect(path, "it is its folder's instruction file, and is not sent a second time")
                if builder.probe:
                    builder.probe.is_partial = True
            elif file in self._in_system_prompt:
                builder.explain_no_effect(path, f"{builder.show(file)} is already in the system prompt")
            elif trigger := self._triggers.get(file):
                builder.explain_no_effect(path, f"{builder.show(file)} already came with {builder.show(trigger)}")
                if self._permissions is None:
                    builder.assume(
                        "If several attachments load the same file, it is unpredictable which one it is sent with."
                    )
            else:
                self._triggers[file] = path
                files.append(file)
        return files


def instruction_file_in(builder: ContextBuilder, layout: Layout, folder: str) -> str | None:
    """Return the one instruction file that a nested folder gives, and set the statuses of the others there."""
    winner = None
    for name in INSTRUCTION_NAMES:
        path = paths.child(folder, name)
        if variable := layout.name_disabled_by(name):
            instructions.mark_disabled(builder, path, variable)
        elif not layout.exists(path):
            if winner is None:
                instructions.mark_if_dangling(builder, layout, path)
        elif winner is None:
            winner = path
        else:
            _record_lookups(builder, layout, folder)
            instructions.mark_shadowed(
                builder, layout, path, winner, "only the first name that exists in a folder is read"
            )
    return winner


def _record_lookups(builder: ContextBuilder, layout: Layout, folder: str) -> None:
    for name in layout.enabled_names:
        builder.record_lookup(lookup_groups.ON_ATTACHMENT.title, paths.child(folder, name))


def lines_within(lines: list[str], most_lines: int, most_bytes: int) -> list[str]:
    """Return as many whole lines from the top as stay within both limits."""
    size = -1  # The last line has no line break.
    for count, line in enumerate(lines[:most_lines]):
        size += len(line.encode(errors="replace")) + 1
        if size > most_bytes:
            return lines[:count]
    return lines[:most_lines]


def _is_binary(sample: bytes) -> bool:
    return b"\0" in sample or sum(byte in _CONTROL_BYTES for byte in sample) > 0.3 * len(sample)


def _numbered_lines(data: bytes) -> ReadResult:
    text = as_utf8(data).removeprefix(BOM).replace("\r\n", "\n")
    lines = text.removesuffix("\n").split("\n") if text else []
    kept = lines_within([_shortened(line) for line in lines[:MOST_LINES]], MOST_LINES, MOST_BYTES)
    numbered = "\n".join(f"{number}: {line}" for number, line in enumerate(kept, 1))
    if lost := len(lines) - len(kept):
        cut = f"{plural(lost, 'line')} lost after line {len(kept):,}"
        return ReadResult(f"{numbered}\n\n(Showing lines 1-{len(kept)} of {len(lines)}.)", cut)
    cut = "" if kept == lines else f"lines are cut at {_LONGEST_LINE:,} characters"
    return ReadResult(f"{numbered}\n\n(End of file - total {len(lines)} lines)", cut)


def _shortened(line: str) -> str:
    if js_length(line) <= _LONGEST_LINE:
        return line
    return f"{js_head(line, _LONGEST_LINE)}... (line truncated to {_LONGEST_LINE} chars)"
