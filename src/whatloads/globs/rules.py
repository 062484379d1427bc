"""This module finds the files that an agent scopes by patterns, or would scope if they had any."""

import re
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.registry import AGENTS, DEFAULT_AGENTS, SOURCES
from whatloads.disk.disk import Disk
from whatloads.disk.store import Content
from whatloads.disk.tree import Tree
from whatloads.engine.keys import NO_KEYS
from whatloads.engine.problems import typos
from whatloads.engine.scoping import Reach, Role, Scope, Scoping, agents_root
from whatloads.errors import UsageError
from whatloads.formats import front_matter
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.formats.globs.engine import check_count
from whatloads.formats.text import decode
from whatloads.formats.tokens import count_tokens
from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex, ShouldStop
from whatloads.model import Context, FileStatus, Owner, Part, Status
from whatloads.project import Project

_KEY_WITH_A_VALUE = re.compile(r"(?m)^([\w-]++)[ \t]*:(?=[ \t]*[^\s\[]|.*\[[^\]]|\s*-\s)")
_INDEXES: dict[int, FileIndex] = {}
"""This holds the index of each live tree, by the tree's `id`."""


class Rule(NamedTuple):
    """One file as one agent scopes it."""

    path: str
    """This is the path as it is shown."""
    agent: str
    dialect: Dialect
    base: str
    """The patterns are relative to this absolute folder."""
    scope: Scope
    tokens: int
    """The rule adds this many tokens when it applies."""
    nested_in: str = ""
    """If this absolute folder is set, the rule applies only to files below it, even if it has no patterns."""
    matches_in: str = ""
    """If this absolute folder is set, the agent matches the patterns only against files below it."""
    link: str = ""
    """If the agent reaches the file through a symlink, this is the absolute path that it uses."""
    is_misread: bool = False
    """This is set if the file has patterns and the agent sees none of them."""

    @property
    def is_scoped(self) -> bool:
        """Whether the author meant to scope the rule."""
        return bool(self.scope.patterns) or self.is_misread

    @property
    def loads_anyway(self) -> bool:
        """Whether the rule loads without any file being attached."""
        return self.scope.reach is Reach.ALWAYS and not self.nested_in

    def select(self, index: FileIndex, should_stop: ShouldStop | None = None) -> FileSet:
        """Return the files to which the rule applies. Raises the same errors as `FileIndex.select`."""
        if self.scope.reach is Reach.MATCHING:
            return self.matching(index, self.scope.patterns, should_stop)
        return _files_below(index, self.nested_in) if self.scope.reach is Reach.ALWAYS else FileSet()

    def matching(self, index: FileIndex, patterns: Patterns, should_stop: ShouldStop | None = None) -> FileSet:
        """Return the files that these patterns would match in this rule. Raises the same errors as `select`."""
        if patterns and patterns[0] in self.scope.patterns:
            # A caller that passes the rule's own patterns one by one must not evade the limit on their total.
            check_count(self.scope.patterns)
        matches = index.select(self.dialect, patterns, self.base, should_stop=should_stop)
        reachable = self.reachable(index)
        # The index's own set is returned where possible, so that a rule's coverage holds no copy of it.
        return matches if reachable == index.everything else matches & reachable

    def anchored(self, pattern: str) -> tuple[str, str]:
        """Return the absolute folder from which a pattern counts, and the glob for the paths below that folder."""
        folder, glob = self.dialect.anchor(pattern)
        return paths.join(self.base, folder), glob

    def reachable(self, index: FileIndex) -> FileSet:
        """Return the files that the agent matches against the rule's patterns."""
        return _files_below(index, self.matches_in) & _files_below(index, self.nested_in)

    def reread(self, path: str, data: bytes) -> "Rule":
        """Return the rule as it would be if the file at this absolute path held `data`. Its tokens stay the same."""
        scoping = AGENTS[self.agent].scoping
        assert scoping, self.agent
        scope = scoping.read(self.link or path, data)
        return self._replace(scope=scope, is_misread=_is_misread(self.agent, scope, data))


@dataclass(frozen=True, slots=True)
class _ScopeParser:
    """Unlike a closure, this equals every other parser for the same agent and file, so `Content` reuses the result."""

    agent: str
    read: Callable[[str, bytes], Scope]
    path: str

    def __call__(self, data: bytes) -> tuple[Scope, bool]:
        scope = self.read(self.path, data)
        return scope, _is_misread(self.agent, scope, data)


def index_of(tree: Tree) -> FileIndex:
    """Return the index of the files that git does not ignore.

    The index lasts as long as the tree, so that all callers share the results of its searches.
    """
    if id(tree) not in _INDEXES:
        _INDEXES[id(tree)] = FileIndex(tree.root, [path for path in tree.files if path not in tree.ignored_files])
        weakref.finalize(tree, _INDEXES.pop, id(tree))
    return _INDEXES[id(tree)]


def counted_folder(context: Context) -> str:
    """Return the absolute folder whose files count for a context, or "" if all the repository's do."""
    return agents_root(context) if context.target else ""


def index_below(tree: Tree, folder: str) -> FileIndex:
    """Return the index of the files in a `counted_folder`. Its paths still count from the repository's root."""
    whole = index_of(tree)
    files = _files_below(whole, folder)
    return whole if files == whole.everything else FileIndex(tree.root, whole.paths(files))


def rules_of(project: Project, context: Context, *, with_tokens: bool = True) -> list[Rule]:
    """Return every rule file that the agent reads and every other file that it scopes, sorted by path.

    Without `with_tokens`, each rule's tokens are 0, which saves loading the tokenizer.
    """
    scoping = project.roster.agent(context.agent).scoping
    if not scoping:
        return []
    disk = project.disk(context.scenario)
    rules = []
    for file_status in _candidates(scoping, context):
        if rule := _read_rule(scoping, disk, context, file_status, include_unscoped=False, with_tokens=with_tokens):
            rules.append(rule)
    return sorted(rules, key=lambda rule: rule.path)


def readers(project: Project, context: Context, path: str) -> list[Rule]:
    """Return a `Rule` for each agent that reads the file at a shown path as a rule, in the registry's order.

    This builds the other agents' prompts, so call it once and follow edits with `Rule.reread`.
    """
    disk = project.disk(context.scenario)
    real_path = disk.real(context.naming.locate(path))
    rules = []
    for scoping, agent_context in _contexts_of_scoping_agents(project, context):
        for file_status in _candidates(scoping, agent_context):
            agent_path = context.naming.locate(file_status.path)
            if disk.real(agent_path) != real_path:
                continue
            if rule := _read_rule(scoping, disk, agent_context, file_status, include_unscoped=True, with_tokens=True):
                rules.append(rule if rule.path == path else rule._replace(path=path, link=agent_path))
                break
    return rules


def _contexts_of_scoping_agents(project: Project, context: Context) -> Iterator[tuple[Scoping, Context]]:
    """Yield each agent's context for the same scenario, skipping agents to which the scenario does not apply."""
    in_use = (*DEFAULT_AGENTS, context.agent, *SOURCES.agents_with_files(project.root, project.tree().candidate_files))
    for name in (agent for agent in AGENTS if agent in in_use):
        with suppress(UsageError):
            if scoping := AGENTS[name].scoping:
                is_selected = name == context.agent
                yield scoping, context if is_selected else project.context(replace(context.scenario, agent=name))


def _candidates(scoping: Scoping, context: Context) -> Iterator[FileStatus]:
    """Yield the statuses of the files that the agent may treat as rules."""
    for file_status in context.files:
        if file_status.status not in (Status.IGNORED, Status.SHADOWED) and not file_status.link:
            yield file_status
    # An unsaved file in a nested folder is not in the file list, so it has no status yet.
    for path, _ in context.scenario.drafts:
        shown = context.naming.show(path)
        if shown not in context.file_statuses and not paths.is_outside(shown):
            candidate = SOURCES.classify(context.naming.root, shown)
            location = scoping.locate(context, path)
            if candidate and context.agent in candidate.readers and location and location.nested_in:
                yield FileStatus(shown, Status.WAITING, "", AGENTS[context.agent].evidence)


def _read_rule(
    scoping: Scoping,
    disk: Disk,
    context: Context,
    file_status: FileStatus,
    *,
    include_unscoped: bool,
    with_tokens: bool,
) -> Rule | None:
    """Return None if patterns have no say in whether the file loads.

    A skill or a main instruction file that has no pattern key counts only with `include_unscoped`.
    """
    path = context.naming.locate(file_status.path)
    location = scoping.locate(context, path)
    if not location:
        return None
    parts = context.parts_of(file_status.path)
    is_only_imported = bool(parts) and all(part.depth for part in parts)
    if is_only_imported and location.role is not Role.IMPORT:
        return None
    try:
        content = disk.content(path)
    except OSError:
        return None
    scope, is_misread = content.parsed(_ScopeParser(context.agent, scoping.read, path))
    if _is_switched_off(file_status, scope, location.role):
        return None
    has_pattern_key = scope.line is not None or is_misread
    if not (include_unscoped or has_pattern_key or location.role is Role.RULE):
        return None
    return Rule(
        path=file_status.path,
        agent=context.agent,
        dialect=scope.dialect or scoping.dialect,
        base=scoping.base(context, path),
        scope=scope,
        tokens=_tokens(parts, file_status, location.role, content) if with_tokens else 0,
        nested_in=location.nested_in,
        matches_in=location.matches_in,
        is_misread=is_misread,
    )


def _is_switched_off(file_status: FileStatus, scope: Scope, role: Role) -> bool:
    """Return whether something other than its scope keeps the file out of the prompt."""
    if file_status.status is Status.EXCLUDED:
        return scope.reach is not Reach.NEVER or file_status.line is None
    return file_status.status is Status.LISTED and role is not Role.SKILL and scope.reach is not Reach.NEVER


def _is_misread(agent: str, scope: Scope, data: bytes) -> bool:
    """Return whether a person would see patterns where the agent sees none, despite a BOM, a typo or invalid YAML."""
    if scope.patterns:
        return False
    keys = SOURCES.familiar_keys(agent)
    for typo in typos.search_for(NO_KEYS, keys).in_header(data):
        data = typo.corrected
    text = decode(data[: front_matter.LARGEST_HEADER]).lstrip()
    names = _KEY_WITH_A_VALUE.findall(text.partition("\n---")[0]) if text.startswith("---") else []
    return any(keys.is_like_a_pattern_key(name) or name.lower() in ("pattern", "patterns") for name in names)


def _tokens(parts: list[Part], file_status: FileStatus, role: Role, content: Content) -> int:
    is_skill = role is Role.SKILL
    sent = [part for part in parts if part.owner is Owner.USER and part.is_entry == is_skill]
    if sent:
        return sum(part.tokens for part in sent)
    if file_status.text is not None and not is_skill:
        return count_tokens(file_status.text)
    # This leaves out the few tokens that the agent puts around the text.
    header, body = content.parsed(front_matter.read)
    name = paths.name(paths.parent(file_status.path))
    return count_tokens(f"- {name}: {header.scalar('description') or ''}\n" if is_skill else body)


def _files_below(index: FileIndex, folder: str) -> FileSet:
    """`folder` is absolute, or empty for no restriction."""
    if not folder or paths.is_within(index.root, folder):
        return index.everything
    return index.under(paths.relative(folder, index.root)) if paths.is_within(folder, index.root) else FileSet()
