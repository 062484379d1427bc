"""Removes the names and files of the user's own plugins and MCP servers from a context that is to be shared."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from whatloads import paths
from whatloads.formats.credentials import WITHHELD
from whatloads.model import Context, FileStatus, Part, Plugin, Unmeasured, UnmeasuredKind


def withheld(context: Context, plugins: Sequence[Plugin], sources: Sequence[Unmeasured]) -> Context:
    """Return the context without a trace of these plugins and sources but their number and their tokens."""
    if not plugins and not sources:
        return context
    names = _PrivateNames(plugins, sources)
    return replace(
        context,
        parts=tuple(map(names.part, context.parts)),
        files=tuple(names.file_status(file) for file in context.files if not names.owns(file.path)),
        lookups=tuple(lookup for lookup in context.lookups if not names.owns(lookup.place)),
        notices=tuple(
            replace(notice, text=names.masked(notice.text)) for notice in context.notices if not names.owns(notice.path)
        ),
        assumptions=tuple(map(names.masked, context.assumptions)),
        plugins=tuple(plugin for plugin in context.plugins if plugin not in plugins),
        unmeasured=tuple(_anonymous(source) if source in sources else source for source in context.unmeasured),
    )


def _anonymous(source: Unmeasured) -> Unmeasured:
    return replace(source, name=WITHHELD, path=None, effect="change the prompt")


class _PrivateNames:
    def __init__(self, plugins: Sequence[Plugin], sources: Iterable[Unmeasured]) -> None:
        self._ids = {plugin.id for plugin in plugins}
        self._folders = [plugin.path for plugin in plugins if plugin.path]
        self._files = {path for plugin in plugins for path in plugin.files}
        # An id such as `name@marketplace` holds two names, each of which a plugin store uses for folders.
        self._plugin_names = {name for plugin in plugins for name in plugin.id.split("@") if name}
        servers = (source.name for source in sources if source.kind is UnmeasuredKind.MCP and source.name)
        longest_first = sorted({*self._folders, *self._plugin_names, *servers}, key=len, reverse=True)
        # A skill's name or a file's path may follow the plugin's name.
        pattern = rf"(?<![\w.-])(?:{'|'.join(map(re.escape, longest_first))})(?![\w-])(?:[@:/][\w@:/.-]*\w)?"
        self._mention = re.compile(pattern) if longest_first else None

    def owns(self, path: str | None) -> bool:
        """Whether a shown path belongs to one of the plugins, or gives its name away."""
        if path is None:
            return False
        if path in self._files or any(paths.is_within(path, folder) for folder in self._folders):
            return True
        return paths.is_outside(path) and not self._plugin_names.isdisjoint(path.split("/"))

    def masked(self, text: str) -> str:
        return self._mention.sub(WITHHELD, text) if self._mention else text

    def part(self, part: Part) -> Part:
        if part.plugin not in self._ids and not self.owns(part.path):
            return part
        return replace(
            part,
            text=f"{WITHHELD}\n",
            stands_for=part.tokens,
            path=None,
            label="A private plugin",
            note="",
            plugin=None,
        )

    def file_status(self, file_status: FileStatus) -> FileStatus:
        cause = None if self.owns(file_status.cause) else file_status.cause
        return replace(file_status, reason=self.masked(file_status.reason), cause=cause)
