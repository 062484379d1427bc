"""The files that an agent scopes, or could scope, by patterns."""

import re
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from whatloads import paths
from whatloads.agents import places
from whatloads.agents.flaws import mistypes
from whatloads.agents.registry import AGENTS
from whatloads.agents.scoping import Reach, Role, Scope, Scoping
from whatloads.disk.disk import Disk
from whatloads.disk.store import Content
from whatloads.disk.tree import Tree
from whatloads.errors import UsageError
from whatloads.formats import front_matter
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.formats.globs.engine import check_count
from whatloads.formats.text import decode
from whatloads.formats.tokens import count_tokens
from whatloads.globs.index import FileIndex
from whatloads.model import Context, Owner, Part, Status, Verdict
from whatloads.project import Project

_PATTERN_KEY = re.compile(
    r"(?im)^(?:appl(?:y|ies)[-_]?to|globs?|paths?|patterns?)[ \t]*:(?:[ \t]*[^\s\[]|.*\[[^\]]|\s*-\s)"
)
_INDEXES: dict[int, FileIndex] = {}


class Rule(NamedTuple):
    path: str
    """As shown."""
    agent: str
    dialect: Dialect
    base: str
    scope: Scope
    tokens: int
    """What it adds when it applies."""
    nested_in: str = ""
    """The absolute folder below which alone it applies, whatever its reach."""
    matches_in: str = ""
    """The absolute folder outside which the agent holds no file against its patterns."""
    link: str = ""
    """The absolute path by which the agent reaches it, if that is not `path`."""
    is_misread: bool = False
    """Whether the file has patterns, of which the agent sees none."""

    @property
    def is_scoped(self) -> bool:
        """Whether its author meant to scope it."""
        return bool(self.scope.patterns) or self.is_misread

    @property
    def loads_anyway(self) -> bool:
        return self.scope.reach is Reach.ALWAYS and not self.nested_in

    def select(self, index: FileIndex, gives_way: Callable[[], bool] | None = None) -> int:
        """The files with which it applies. Raises what `FileIndex.select` does."""
        if self.scope.reach is Reach.MATCHING:
            return self.matching(index, self.scope.patterns, gives_way)
        return _below(index, self.nested_in) if self.scope.reach is Reach.ALWAYS else 0

    def matching(self, index: FileIndex, patterns: Patterns, gives_way: Callable[[], bool] | None = None) -> int:
        """The files that these patterns would match in its place. Raises what `FileIndex.select` does."""
        if patterns and patterns[0] in self.scope.patterns:  # callers take its patterns one by one
            check_count(self.scope.patterns)
        return index.select(self.dialect, patterns, self.base, gives_way=gives_way) & self.reachable(index)

    def reachable(self, index: FileIndex) -> int:
        """The files that the agent holds against its patterns."""
        files = _below(index, self.matches_in)
        return files & _below(index, self.nested_in) if self.nested_in else files

    def reread(self, path: str, data: bytes) -> "Rule":
        """The same rule, had the file at this absolute path these bytes. Its tokens stay."""
        scoping = AGENTS[self.agent].scoping
        assert scoping, self.agent
        scope = scoping.read(self.link or path, data)
        return self._replace(scope=scope, is_misread=_is_misread(scope, data))


@dataclass(frozen=True, slots=True)
class _Reading:
    """A parser that equals the last one made for this file, so that `Content` keeps its result."""

    read: Callable[[str, bytes], Scope]
    path: str

    def __call__(self, data: bytes) -> tuple[Scope, bool]:
        return (scope := self.read(self.path, data)), _is_misread(scope, data)


_reading = lru_cache(maxsize=4096)(_Reading)


def index_of(tree: Tree) -> FileIndex:
    """Of the files that git does not ignore. It lasts as long as the tree, so that all users share its searches."""
    if id(tree) not in _INDEXES:
        _INDEXES[id(tree)] = _new_index(tree)
        weakref.finalize(tree, _INDEXES.pop, id(tree))
    return _INDEXES[id(tree)]


def _new_index(tree: Tree) -> FileIndex:
    """The tree also holds ignored files that steer an agent. The paths are the tree's own strings, to save memory."""
    return FileIndex(tree.root, [path for path in tree.files if path not in tree.ignored_files])


def rules_of(project: Project, context: Context, *, priced: bool = True) -> list[Rule]:
    """By path: every rule file that the agent reads, scoped or not, and every other file that it scopes.

    Unless `priced`, their tokens are 0, which saves loading the vocabulary.
    """
    if not (scoping := AGENTS[context.agent].scoping):
        return []
    disk = project.disk(context.situation)
    verdicts = _verdicts(scoping, context)
    found = (_rule(scoping, disk, context, verdict, only_if_keyed=True, priced=priced) for verdict in verdicts)
    return sorted(filter(None, found), key=lambda rule: rule.path)


def readers(project: Project, context: Context, path: str) -> list[Rule]:
    """The file at a shown path as each agent that reads it as a rule sees it, in the registry's order.

    It builds the other agents' contexts, so ask once, and follow edits with `Rule.reread`.
    """
    disk = project.disk(context.situation)
    real = disk.real(context.naming.locate(path))
    found = []
    for scoping, seen in _contexts(project, context):
        for verdict in _verdicts(scoping, seen):
            own_path = context.naming.locate(verdict.path)
            if disk.real(own_path) == real and (rule := _rule(scoping, disk, seen, verdict, only_if_keyed=False)):
                found.append(rule if rule.path == path else rule._replace(path=path, link=own_path))
                break
    return found


def _contexts(project: Project, context: Context) -> Iterator[tuple[Scoping, Context]]:
    for name in AGENTS:
        try:
            if not (scoping := AGENTS[name].scoping):
                continue
            is_chosen = name == context.agent
            yield scoping, context if is_chosen else project.context(replace(context.situation, agent=name))
        except UsageError:
            continue


def _verdicts(scoping: Scoping, context: Context) -> Iterator[Verdict]:
    """Those of the files that the agent may take for rules."""
    for verdict in context.files:
        if verdict.status not in (Status.IGNORED, Status.SHADOWED) and not verdict.link:
            yield verdict
    # A new file in a nested folder is not in the file list, so no survey has met it.
    for path, _ in context.situation.drafts:
        shown = context.naming.show(path)
        if shown not in context.verdicts and not paths.is_outside(shown):
            candidate = places.classify(context.naming.root, shown)
            standing = scoping.standing(context, path)
            if candidate and context.agent in candidate.place.readers and standing and standing.nested_in:
                yield Verdict(shown, Status.WAITING, "", AGENTS[context.agent].evidence)


def _rule(
    scoping: Scoping, disk: Disk, context: Context, verdict: Verdict, *, only_if_keyed: bool, priced: bool = True
) -> Rule | None:
    path = context.naming.locate(verdict.path)
    if not (standing := scoping.standing(context, path)):
        return None
    parts = context.parts_of(verdict.path)
    if parts and all(part.depth for part in parts):  # only imported
        return None
    try:
        content = disk.content(path)
    except OSError:
        return None
    scope, is_misread = content.parsed(_reading(scoping.read, path))
    if _is_switched_off(verdict, scope, standing.role):
        return None
    if only_if_keyed and standing.role is not Role.RULE and scope.line is None and not is_misread:
        return None
    return Rule(
        verdict.path,
        context.agent,
        scoping.dialect,
        scoping.base(context, path),
        scope,
        _tokens(parts, verdict, standing.role, content) if priced else 0,
        standing.nested_in,
        standing.matches_in,
        is_misread=is_misread,
    )


def _is_switched_off(verdict: Verdict, scope: Scope, role: Role) -> bool:
    """Whether something other than its scope keeps it out of the prompt."""
    if verdict.status is Status.EXCLUDED:
        return scope.reach is not Reach.NEVER or verdict.line is None
    return verdict.status is Status.LISTED and role is not Role.SKILL and scope.reach is not Reach.NEVER


def _is_misread(scope: Scope, data: bytes) -> bool:
    """Looks as a person would, past a BOM, blank lines, slips and faults in the YAML."""
    if scope.patterns:
        return False
    if slip := mistypes.in_header(data):
        data = slip.mended
    text = decode(data[: front_matter.LARGEST_HEADER]).lstrip()
    return text.startswith("---") and bool(_PATTERN_KEY.search(text.partition("\n---")[0]))


def _tokens(parts: list[Part], verdict: Verdict, role: Role, content: Content) -> int:
    is_skill = role is Role.SKILL
    sent = [part for part in parts if part.owner is Owner.YOURS and part.is_entry == is_skill]
    if sent:
        return sum(part.tokens for part in sent)
    if verdict.text is not None and not is_skill:
        return count_tokens(verdict.text)
    # The agent has not framed it yet, so this is short by a few tokens.
    header, body = content.parsed(front_matter.read)
    name = paths.name(paths.parent(verdict.path))
    return count_tokens(f"- {name}: {header.scalar('description') or ''}\n" if is_skill else body)


def _below(index: FileIndex, folder: str) -> int:
    if not folder or paths.is_within(index.root, folder):
        return index.everything
    return index.under(paths.relative(folder, index.root)) if paths.is_within(folder, index.root) else 0
