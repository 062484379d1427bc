"""Decides what may appear in output that is made for sharing: `check`, `cost`, `diff`, `report` and the handout."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import StrEnum
from functools import cached_property
from itertools import takewhile
from typing import Protocol

from whatloads import paths
from whatloads.analysis import private_plugins
from whatloads.disk.disk import Disk
from whatloads.formats import credentials
from whatloads.formats.text import as_utf8, decode
from whatloads.model import Context, FileStatus, Lookup, Notice, Part, Plugin, Unmeasured
from whatloads.project import Project
from whatloads.scenario import Scenario

_PERSONAL_NAME = re.compile(r"\.local\.|^AGENTS\.override\.md$", re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"(\s*[:=])?')
"""A string in a settings file. The second group shows that it is a key."""
_PLAIN_WORDS = re.compile(r"[A-Za-z ,.'-]*")
_SHORTEST_FRAGMENT = 4
_PREFIX_LENGTH = 12
"""This many characters identify a line of a private file, even where an agent has cut off the rest."""


class Privacy(StrEnum):
    """Why a file's text is withheld. Each value reads on from "because"."""

    SECRET = "the file looks like a secret"
    OUTSIDE = "the file is outside the repository"
    IGNORED = "git ignores the file"
    PERSONAL = "the file is personal"
    PRIVATE_EDIT = "the file has edits that git keeps out of commits"
    FILTERED = "git stores the file through a filter"

    @property
    def is_lifted_by_home(self) -> bool:
        return self in (Privacy.OUTSIDE, Privacy.IGNORED, Privacy.PERSONAL)


class GitFacts(Protocol):
    """What git knows about files, by their path from the root. `Checkout` describes the methods."""

    def is_tracked(self, path: str) -> bool: ...

    def is_private_edit(self, path: str, data: bytes) -> bool: ...

    def with_filter(self, files: Iterable[str]) -> set[str]: ...


class Sharing:
    """Removes private text. Create it last, because it considers only the files that the project has read so far.

    An agent can copy one file's text into another's in many ways. So rather than trust each agent to report them,
    this class searches every text for the lines of the private files.
    """

    def __init__(self, project: Project, *, with_home: bool, git: GitFacts | None = None) -> None:
        self._git = git or project.checkout
        self._project = project
        self._disk = Disk(project.source)
        self._with_home = with_home
        self._contents = dict(project.store.contents)
        self._links = project.store.links
        self._privacy: dict[str, Privacy | None] = {}
        self._decide_privacy(self._contents)

    def share(self, text: str, path: str | None = None, *, is_message: bool = False) -> str:
        """Return what may be shared of a text that comes from, or is a message about, the file at the shown `path`."""
        if text and path and (privacy := self.privacy_of(path)):
            if is_message:
                return f"the details are withheld, because {privacy}."
            return f"[This text is withheld, because {privacy}. The model does get it.]\n"
        # A quotation or a limit can cut a credential short, so those of the files are looked for by their beginnings.
        if is_message:
            quoted_files = [self._real(path)] if path else []
            in_files = self._credentials_of(quoted_files)
        else:
            in_files = self._all_credentials
        for fragments in (self._private_fragments, in_files):
            text = self._without(fragments, text, is_message=is_message)
        return credentials.masked(text)

    def privacy_of(self, path: str) -> Privacy | None:
        """Return why the text of the file at a shown path is withheld, or None if it may be shared."""
        real = self._real(path)
        if self._disk.is_folder(real):
            return None
        if credentials.looks_secret(path):
            return Privacy.SECRET
        self._decide_privacy([real])
        return self._privacy[real]

    def context(self, context: Context) -> Context:
        """Return a context whose texts may be shared, and whose token counts are still the real ones."""
        context = private_plugins.withheld(
            context,
            [plugin for plugin in context.plugins if self._is_private_plugin(plugin)],
            [source for source in context.unmeasured if source.path and self.privacy_of(source.path)],
        )
        message = self._message
        return replace(
            context,
            scenario=self.scenario(context.scenario),
            scope=message(context.scope),
            parts=tuple(map(self._part, context.parts)),
            files=tuple(map(self._file_status, context.files)),
            lookups=tuple(map(self._lookup, context.lookups)),
            notices=tuple(dict.fromkeys(map(self.notice, context.notices))),
            assumptions=tuple(map(message, context.assumptions)),
            plugins=tuple(replace(plugin, reason=message(plugin.reason)) for plugin in context.plugins),
            unmeasured=tuple(map(self._unmeasured, context.unmeasured)),
            model=context.model if context.model and message(context.model) == context.model else None,
            # No shared output shows these.
            skills=(),
            agent_definitions=(),
            attachments=(),
            problems=(),
        )

    def scenario(self, scenario: Scenario) -> Scenario:
        settings = tuple(replace(setting, value=credentials.masked(setting.value)) for setting in scenario.settings)
        return replace(scenario, message=credentials.masked(scenario.message), settings=settings)

    def notice(self, notice: Notice) -> Notice:
        return replace(notice, text=self._message(notice.text, notice.path))

    def _part(self, part: Part) -> Part:
        text = self.share(part.text, part.path)
        is_private = part.path is not None and self.privacy_of(part.path) is not None
        return replace(
            part,
            text=text,
            stands_for=part.stands_for if text == part.text else part.tokens,
            label="" if is_private else self._message(part.label),
            note="" if is_private else self._message(part.note),
            cut=self._message(part.cut),
        )

    def _is_private_plugin(self, plugin: Plugin) -> bool:
        """A plugin is the team's if the repository holds it, or if it is not installed and a shared file names it."""
        if self._with_home:
            return False
        if plugin.path is None:
            return not any(plugin.id in text for text in self._public_texts)
        folder, root = self._real(plugin.path), self._project.root
        return not paths.is_within(folder, root) or bool(
            self._project.tree().ignored_part(paths.relative(folder, root))
        )

    def _unmeasured(self, source: Unmeasured) -> Unmeasured:
        return replace(source, name=self._message(source.name), effect=self._message(source.effect))

    def _lookup(self, lookup: Lookup) -> Lookup:
        """Withhold a location if it was taken from a private settings file."""
        place = self._message(lookup.place)
        return lookup if place == lookup.place else replace(lookup, path=place, names="")

    def _file_status(self, file_status: FileStatus) -> FileStatus:
        return replace(file_status, reason=self._message(file_status.reason, file_status.path), text=None)

    def _message(self, text: str, path: str | None = None) -> str:
        return self.share(text, path, is_message=True)

    def _real(self, shown: str) -> str:
        return self._disk.real(self._project.naming.locate(shown))

    def _decide_privacy(self, real_paths: Iterable[str]) -> None:
        """Decide the privacy of these files. git is asked once for all of them."""
        root = self._project.root
        undecided = [path for path in real_paths if path not in self._privacy]
        inside = [paths.relative(path, root) for path in undecided if paths.is_within(path, root)]
        filtered = self._git.with_filter(inside) if self._git else set()
        for path in undecided:
            reasons = self._reasons(path, is_filtered=paths.relative_if_within(path, root) in filtered)
            in_force = (reason for reason in reasons if not (self._with_home and reason.is_lifted_by_home))
            self._privacy[path] = next(in_force, None)

    def _reasons(self, real: str, *, is_filtered: bool) -> Iterator[Privacy]:
        """Yield every reason to withhold a file. Those that `--home` cannot lift come first."""
        project, git = self._project, self._git
        if credentials.looks_secret(project.naming.show(real)) or self._disk.identity(real) in self._secret_files:
            yield Privacy.SECRET
        if not paths.is_within(real, project.root):
            if self._disk.kind(real):
                yield Privacy.OUTSIDE
            return
        inside = paths.relative(real, project.root)
        if is_filtered:
            yield Privacy.FILTERED
        if git and real in self._contents and git.is_private_edit(inside, self._contents[real].data):
            yield Privacy.PRIVATE_EDIT
        if project.tree().ignored_part(inside):
            yield Privacy.IGNORED
        if _PERSONAL_NAME.search(paths.name(real)) and not (git and git.is_tracked(inside)):
            yield Privacy.PERSONAL

    @cached_property
    def _secret_files(self) -> set[object]:
        """The identities of the files that have a secret's name, so that they are known under any other name too."""
        disk, root = self._disk, self._project.root
        folders = {root, *map(paths.parent, self._contents)}
        names = [*self._links, *(paths.child(folder, name) for folder in folders for name in disk.names(folder))]
        return {disk.identity(path) for path in names if credentials.looks_secret(self._project.naming.show(path))}

    def _without(self, fragments: "_Fragments", text: str, *, is_message: bool) -> str:
        """Replace each of the fragments in a text, unless a file that may be shared contains it too."""
        pieces = []
        copied_to = 0
        position = 0
        while fragments and position < len(text):
            match = fragments.match_at(text, position)
            # A message is our own prose, which may share plain words with a private file unless it quotes them.
            may_be_quoted = position == 0 or text[position - 1] in '"`'
            is_our_wording = is_message and not may_be_quoted and _PLAIN_WORDS.fullmatch(match)
            if match and not is_our_wording and not self._is_public(match):
                pieces += [text[copied_to:position], credentials.WITHHELD]
                position += len(match)
                copied_to = position
            else:
                position += 1
        return "".join(pieces) + text[copied_to:]

    @cached_property
    def _private_fragments(self) -> "_Fragments":
        private = [content.data for path, content in self._contents.items() if self._privacy[path]]
        return _Fragments({decoder(data) for data in private for decoder in (decode, as_utf8)})

    @cached_property
    def _all_credentials(self) -> "_Fragments":
        return self._credentials_of(self._contents)

    def _credentials_of(self, real_paths: Iterable[str]) -> "_Fragments":
        contents = [self._contents[path] for path in real_paths if path in self._contents]
        return _Fragments(secret for content in contents for secret in content.parsed(credentials.secrets_in_file))

    def _is_public(self, fragment: str) -> bool:
        return fragment in self._public_text

    @cached_property
    def _public_text(self) -> str:
        """The text of the files that may be shared, and the names of all files that were read."""
        return "\n".join([*self._public_texts, *self._contents])

    @cached_property
    def _public_texts(self) -> list[str]:
        public = (content for path, content in self._contents.items() if not self._privacy[path])
        return [credentials.masked(decode(content.data)) for content in public]


class _Fragments:
    """The lines and quoted values of some files, in each form that an agent can give them."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._by_prefix: dict[str, set[str]] = {}
        for text in texts:
            for line in set(text.splitlines()):
                for fragment in _forms(line):
                    self._by_prefix.setdefault(fragment[:_PREFIX_LENGTH], set()).add(fragment)
        self._beginnings = {prefix[:_SHORTEST_FRAGMENT] for prefix in self._by_prefix}

    def __bool__(self) -> bool:
        return bool(self._by_prefix)

    def match_at(self, text: str, position: int) -> str:
        """Return the longest fragment, or beginning of a long one, that starts at this position, or else ""."""
        if text[position : position + _SHORTEST_FRAGMENT] in self._beginnings:
            for length in range(_PREFIX_LENGTH, _SHORTEST_FRAGMENT - 1, -1):
                if fragments := self._by_prefix.get(text[position : position + length]):
                    return max((_shared_beginning(fragment, text, position) for fragment in fragments), key=len)
        return ""


def _shared_beginning(fragment: str, text: str, position: int) -> str:
    pairs = zip(fragment, text[position : position + len(fragment)], strict=False)
    return "".join(character for character, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _forms(line: str) -> set[str]:
    """Return a line and its quoted values, as they are written and as they look when escaped for JSON or HTML.

    A key is no value, unless it is a plugin's id, such as `name@marketplace`.
    """
    values = (string for string, sign_of_key in _QUOTED.findall(line) if not sign_of_key or "@" in string)
    written = [line.strip(), *values]
    forms: set[str] = set()
    for text in written:
        if len(text) >= _SHORTEST_FRAGMENT and any(map(str.isalnum, text)):
            in_json = (json.dumps(text, ensure_ascii=is_ascii)[1:-1] for is_ascii in (True, False))
            forms.update((text, *in_json, html.escape(text, quote=False), html.escape(text)))
    return forms
