"""The dearest single attachment for one agent, from each start folder.

Files with the same nearest steering folder and the same matching rules cost the same. Each such group gets a cheap
bound: what its folder brings plus what its rules add. Contexts are built for the groups in the order of their bounds,
until no group is left that could beat the best.
"""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple
from urllib.parse import unquote

from whatloads import paths
from whatloads.agents import places
from whatloads.agents.registry import AGENTS
from whatloads.agents.scoping import Reach
from whatloads.disk.store import Content
from whatloads.findings.cost import groups
from whatloads.findings.cost.groups import Weight
from whatloads.formats.globs.dialects import Dialect, Patterns
from whatloads.formats.globs.engine import GlobError, check_count
from whatloads.formats.tokens import count_tokens
from whatloads.globs.index import FileIndex
from whatloads.globs.rules import Rule, rules_of
from whatloads.globs.search.view import union
from whatloads.model import Context, Owner, Part, Status
from whatloads.project import Project

MOST_GROUPS = 200
"""How many groups are tried from one start folder before the bound of the rest has to do."""
_SAMPLED_FOLDERS = 3
_NAMES_A_FILE = re.compile(rb"\]\((?!https?:|#)|\]:|#file:|(?<!\S)@")


class WorstCase(NamedTuple):
    at_start: Context
    worst: Context
    """The dearest that was built; `at_start` if no attachment adds anything."""
    bound: int | None
    """What no group that was left untried can exceed; None if `worst` is the very worst."""


class Search:
    def __init__(
        self,
        project: Project,
        surveyed: Context,
        index: FileIndex,
        folders: Collection[str],
        among: int,
        tick: Callable[[], None],
    ) -> None:
        """`folders` steer the agent and count from the root; `among` are the files that may be attached."""
        self._project = project
        self._surveyed = surveyed
        self._situation = surveyed.situation
        self._index = index
        self._among = among
        self._tick = tick
        self._regions = groups.by_nearest(index, folders, among)
        self._disk = project.disk(self._situation)
        self._stand_ins = cache(lambda group: groups.stand_ins(index, self._disk, group, surveyed.verdicts))
        self._fitting = lru_cache(maxsize=2048)(partial(_fitting, index))
        self._sums = groups.Sums()
        self._built: dict[tuple[str, ...], Context] = {}
        self._from_root: Mapping[str, int] | None = None
        self._settled: dict[Hashable, Mapping[str, int]] = {}

    def worst_from(self, start: str) -> WorstCase:
        """`start` counts from the root. Ask for the root first: its figures save work from the other folders."""
        self._situation = replace(self._situation, start=paths.join(self._project.root, start), attachments=())
        scoping = AGENTS[self._situation.agent or ""].scoping
        has_rules = scoping is not None and not scoping.caveat
        self._tick()
        base = self._surveyed
        if base.situation != self._situation:
            survey = has_rules and self._may_have_nested_rules
            base = self._project.context(self._situation, survey=survey, only_counted=True)
        self._built = {(): base}
        rules = dict(self._matching(base)) if has_rules else {}
        names = frozenset(rule.path for rule in rules)
        brought = self._folder_tokens(start, names)
        of_rules = list(self._rule_weights(rules))
        of_folders = [Weight(self._regions[at], n) for at, n in brought.items()]
        dearest = groups.dearest_first(of_rules + of_folders, self._among, self._sums.of(of_rules, of_folders))
        best = max(self._built.values(), key=lambda context: context.tokens * (len(context.attachments) < 2))
        for count, (group, extra) in enumerate(dearest):
            if (bound := base.tokens + extra) <= best.tokens:
                break
            if count == MOST_GROUPS:
                return WorstCase(base, best, bound)
            for path in self._stand_ins(group):
                best = max(best, self._with([path]), key=lambda context: context.tokens)
                if best.tokens >= bound:
                    break
        return WorstCase(base, best, None)

    @cached_property
    def _may_have_nested_rules(self) -> bool:
        """Only a survey meets those, and it goes through all the repository's candidates for each start."""
        at_root = replace(self._situation, start=self._project.root)
        met = self._project.context(at_root, survey=False, only_counted=True)
        surveyed = self._surveyed if self._surveyed.situation == at_root else self._project.context(at_root)
        found = (places.classify(self._project.root, path) for path in self._project.tree().notable)
        own = (each.path for each in found if each and each.place.kind == "rule" and met.agent in each.place.readers)
        scoped = (rule.path for rule in rules_of(self._project, surveyed, priced=False))
        return not met.verdicts.keys() >= {*map(met.naming.show, own), *scoped}

    def _with(self, attachments: Iterable[str]) -> Context:
        key = tuple(dict.fromkeys(attachments))
        if key not in self._built:
            self._tick()
            situation = replace(self._situation, attachments=key)
            self._built[key] = self._project.context(situation, survey=False, only_counted=True)
        return self._built[key]

    def _besides(self, rules: Collection[str], attachments: Iterable[str]) -> int:
        """What these attachments add, other than the rules' own text."""
        before, after = (
            sum(part.tokens for part in context.parts if part.owner is Owner.YOURS and part.path not in rules)
            for context in (self._with(()), self._with(attachments))
        )
        return max(after - before, 0)

    def _matching(self, base: Context) -> Iterator[tuple[Rule, int]]:
        rules = rules_of(self._project, base)
        for rule in (*rules, *self._imported(base, rules)):
            if rule.scope.reach is Reach.MATCHING:
                # The agent's model gives up on such a pattern too, and sends nothing.
                with suppress(GlobError):
                    fitting = self._fitting(rule.dialect, rule.scope.patterns, rule.base)
                    if files := fitting & rule.reachable(self._index) & self._among:
                        yield rule, files

    def _imported(self, base: Context, rules: list[Rule]) -> Iterator[Rule]:
        """A file that a rule imports may wait for patterns of its own, which count as the importer's do."""
        known = {rule.path for rule in rules}
        for verdict in base.files:
            if verdict.status is Status.WAITING and verdict.line and verdict.text and verdict.path not in known:
                path, name = base.naming.locate(verdict.path), paths.name(verdict.path).encode(errors="replace")
                for rule in rules:
                    if not verdict.link and name in self._content(rule.path).data:
                        found = rule.reread(path, self._content(verdict.path).data)
                        yield found._replace(path=verdict.path, tokens=count_tokens(verdict.text))

    def _rule_weights(self, rules: Mapping[Rule, int]) -> Iterator[Weight]:
        """Most rules' sizes are known. The others are tried, as are skills' lines and what a rule brings along."""
        base = self._with(())
        framed = {verdict.path for verdict in base.files if verdict.text and not verdict.path.endswith("/SKILL.md")}
        files_of = {rule.path: files for rule, files in rules.items()}
        linking = {path: files for path, files in files_of.items() if self._content(path).parsed(_names_a_file)}
        probe = self._reaching(files for path, files in files_of.items() if path not in framed or path in linking)
        for rule, files in rules.items():
            verdict = base.verdicts.get(rule.path)
            is_sent = verdict is not None and verdict.status is Status.LOADED
            measured = probe.tokens_of(rule.path) - base.tokens_of(rule.path)
            yield Weight(files, max(measured, 0 if is_sent else rule.tokens))

        def comes_along(part: Part) -> bool:
            if part.depth or part.path not in files_of:
                return part.depth > 0
            elsewhere = self._reaching(files & ~files_of[part.path] for files in linking.values())
            return any(sent.depth for sent in elsewhere.parts_of(part.path))

        # A file that several rules link to is sent once, so it cannot be told here which of them would bring it.
        yield Weight(union(linking.values()), sum(p.tokens for p in _named_by(probe, linking) if comes_along(p)))

    def _reaching(self, sets: Iterable[int]) -> Context:
        """With enough attachments that each set has one."""
        attachments, reached = [], 0
        for files in sets:
            if files and not files & reached:
                attachments += (chosen := self._stand_ins(files))
                reached |= self._index.of([paths.relative(chosen[0], self._index.root)])
        return self._with(attachments)

    def _content(self, shown: str) -> Content:
        return self._disk.content(self._project.naming.locate(shown))

    def _folder_tokens(self, start: str, rules: Collection[str]) -> dict[str, int]:
        """For each steering folder, the most that it brings with a file for which it is the nearest."""
        if self._from_root is None:
            self._from_root = self._measured(list(self._regions), rules)
            return dict(self._from_root)
        from_root = self._from_root
        homes = self._homes(start)
        # By the text of the path, as an agent may take `web-old` to lie within `web`.
        inside = [at for at in self._regions if at.startswith(tuple(homes))]
        found = self._as_before(inside, rules) if inside == [start] else self._measured(inside, rules)
        if not any(from_root.values()):
            return found
        # To try every other folder from every start would take the square of the time. A few show whether the agent
        # reaches beyond its start at all, and by how much it then sends more than it does from the root.
        outside = sorted((at for at in self._regions if at not in found), key=lambda at: (at != "", -from_root[at]))
        sample = self._as_before(outside[: 1 + _SAMPLED_FOLDERS], rules, from_root)
        if any(sample.values()):
            more = max(0, *(tokens - from_root[at] for at, tokens in sample.items()))
            found |= {at: sample.get(at, from_root[at] + more) for at in outside}
        return found

    def _homes(self, start: str) -> set[str]:
        """The start folder, and those beside it that the settings add to the workspace."""
        looked = {paths.parent(rung.path) for rung in self._with(()).rungs if not rung.names}
        return {start} | {at for at in looked if at in self._regions and not paths.is_within(start, at)}

    def _as_before(self, folders: list[str], rules: Collection[str], *usual: Mapping[str, int]) -> dict[str, int]:
        """If folders brought nothing from one start, or the `usual`, so they do from all with the same layout."""
        trial = len(usual), len(folders), groups.layout(self._with(()))
        if (known := self._settled.get(trial)) is not None:
            return {at: known.get(at, 0) for at in folders}
        found = self._measured(folders, rules)
        for figures in ({}, *usual):
            if all(tokens == figures.get(at, 0) for at, tokens in found.items()):
                self._settled.setdefault(trial, figures)
        return found

    def _measured(self, folders: list[str], rules: Collection[str]) -> dict[str, int]:
        stand_ins = {at: self._stand_ins(self._regions[at]) for at in folders}
        found = dict.fromkeys(folders, 0)
        if self._besides(rules, (path for few in stand_ins.values() for path in few)):
            for at, few in stand_ins.items():
                for path in few:
                    found[at] = max(found[at], self._besides(rules, [path]))
                    # Where the file and what it brings share a limit, a shorter file leaves more room.
                    if found[at] and not any(part.cut and not part.is_entry for part in self._with([path]).parts):
                        break
        return found


def _fitting(index: FileIndex, dialect: Dialect, patterns: Patterns, base: str) -> int:
    """Pattern by pattern where that is the same, since the search for dead ones has left those answers in the index."""
    check_count(patterns)
    if any("!" in pattern or not pattern.strip("*/") for pattern in patterns):
        return index.select(dialect, patterns, base)
    return union(index.select(dialect, (pattern,), base) for pattern in patterns)


def _named_by(context: Context, rules: Collection[str]) -> Iterator[Part]:
    """What came with an attachment and is named in these rules, or in the files that they name."""
    brought = [part for part in context.owned_by(Owner.YOURS) if part.trigger and part.path]
    naming = [part for part in brought if part.path in rules]
    while naming:
        # Each one's frame holds its own name, which does not count.
        text = unquote("".join(part.text.replace(paths.name(part.path or ""), "", 1) for part in naming))
        naming = [part for part in brought if paths.name(part.path or "") in text]
        brought = [part for part in brought if part not in naming]
        yield from naming


def _names_a_file(data: bytes) -> bool:
    return _NAMES_A_FILE.search(data) is not None
