"""Works out the coverage and tries drafts, in steps that give way to the next key. Not thread-safe."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.agents.scoping import Reach, Scope
from whatloads.disk.tree import Tree
from whatloads.errors import SaveError, UsageError
from whatloads.formats.globs.engine import GlobError
from whatloads.globs import coverage, explain, rules, suggest
from whatloads.globs.coverage import Coverage
from whatloads.globs.index import FileIndex, Interrupted
from whatloads.globs.offer import Offer
from whatloads.globs.rewrite import rewrite
from whatloads.globs.rules import Rule
from whatloads.globs.trial import Draft, Reading, Trial
from whatloads.globs.vocabulary import vocabulary_of
from whatloads.model import Context
from whatloads.project import Project

_FIRST_MATCHES = 40
_MOST_EXPLAINED = 3


@dataclass(frozen=True, eq=False)
class Bench:
    """What the workbench shows. Its sets of files are those of `index`."""

    index: FileIndex
    coverage: Coverage | None = None
    trial: Trial | None = None


class Workbench:
    def __init__(self, project: Project, publish: Callable[[Bench], None], gives_way: Callable[[], bool]) -> None:
        self._project = project
        self._publish = publish
        self._gives_way = gives_way
        self._tree: Tree | None = None
        self._bench = Bench(FileIndex(project.root, ()))
        self._covered: list[Rule] | None = None
        self._readers: tuple[object, list[Rule]] = (None, [])
        self.drafts: tuple[tuple[str, bytes], ...] = ()
        """For the situation: the rule as if it were saved."""

    def try_out(self, context: Context, draft: Draft | None) -> None:
        """First the matches; then the other agents and the advice."""
        self._follow_tree()
        if draft is None:
            self.drafts = ()
            self._show(None)
            return
        with suppress(Interrupted):
            self._match(context, draft)
            self._advise(context)

    def cover(self, context: Context) -> None:
        found, index = rules.rules_of(self._project, context), self._bench.index
        if found != self._covered and (covered := coverage.cover(index, found, self._gives_way, self._tree)):
            self._covered = found
            self._bench = replace(self._bench, coverage=covered)
            self._publish(self._bench)
            vocabulary_of(index)  # now, so that the first key of an edit does not wait for it

    def _follow_tree(self) -> None:
        tree = self._project.tree()
        if self._tree is None or (tree is not self._tree and _indexed(tree) != _indexed(self._tree)):
            self._bench, self._covered = Bench(rules.index_of(tree)), None
        self._tree = tree

    def _match(self, context: Context, draft: Draft) -> None:
        index, path = self._bench.index, context.naming.locate(draft.path)
        readers = self._readers_of(context, draft)
        trial = Trial(draft)
        if not readers or readers[0].agent != context.agent:
            self.drafts = ()
            self._show(replace(trial, fault=f"{AGENTS[context.agent].name} does not read this file as a rule."))
            return
        saved = readers[0]
        parsers = {AGENTS[rule.agent].name: partial(_scope, rule, path) for rule in readers}
        try:
            data, warnings = rewrite(draft.original, saved.scope.key, draft.patterns, parsers)
        except SaveError as error:
            data, warnings, trial = draft.original, (), replace(trial, fault=str(error))
        self.drafts = () if draft.is_blank else ((path, data),)
        if draft.saved is not None and saved.scope.reach is Reach.NEVER:
            warnings = (f"As it is saved, it never applies: {saved.scope.why}.", *warnings)
        before = 0 if draft.saved is None else self._reading(saved).selected or 0
        alerts = tuple(warning for warning in warnings if not warning.startswith(tuple(parsers)[1:]))
        trial = replace(trial, data=data, warnings=warnings, alerts=alerts, before=before)
        if (last := self._bench.trial) and last.draft.path == draft.path:
            # The last key's rows stand in until their turn, so that the list does not jump.
            trial = replace(trial, readings=last.readings, corrections=last.corrections, suggestions=last.suggestions)

        def show_first_and_give_way() -> bool:
            """Asked only on the index's slow paths."""
            nonlocal trial
            if not trial.first:
                trial = replace(trial, first=tuple(index.first(saved.dialect, patterns, saved.base, _FIRST_MATCHES)))
                self._show(trial)
            return self._gives_way()

        # Where another key overrules the patterns, a warning says so, and the count is still theirs.
        rule = saved.reread(path, data)
        patterns = rule.scope.patterns if rule.scope.reach is Reach.MATCHING and not trial.fault else draft.patterns
        try:
            if patterns or draft.is_blank:
                selected = saved.matching(index, patterns, show_first_and_give_way)
            else:
                selected = rule.select(index)
        except GlobError as error:
            self.drafts = ()
            self._show(Trial(draft, fault=f"whatloads gave up on this pattern, as {error}."))
        else:
            self._show(replace(trial, selected=selected))

    def _advise(self, context: Context) -> None:
        if not (trial := self._bench.trial) or trial.selected is None:
            return
        draft, data, index, readers = trial.draft, trial.data, self._bench.index, self._readers[1]
        dialect, base, path = readers[0].dialect, readers[0].base, context.naming.locate(draft.path)
        attached = [paths.relative_if_within(path, index.root) for path in context.situation.attachments]

        def corrections() -> Iterator[Offer]:
            for probe in list(dict.fromkeys(filter(None, (draft.probe, *attached))))[:_MOST_EXPLAINED]:
                for number, offer in enumerate(explain.explain(index, dialect, draft.patterns, base, probe)):
                    yield offer if number else offer._replace(why=f"Misses {probe}: {offer.why}")
            yield from explain.diagnose(index, dialect, draft.patterns, base)

        if self._gives_way():
            return
        readings = self._readings([rule.reread(path, data) for rule in readers if not draft.is_blank])
        if self._gives_way():
            return
        mended = _distinct(corrections()) if draft.patterns else ()
        if self._gives_way():
            return
        suggested = tuple(suggest.suggest(index, dialect, base, attached)) if attached else ()
        self._show(replace(trial, readings=readings, corrections=mended, suggestions=suggested, is_complete=True))

    def _readers_of(self, context: Context, draft: Draft) -> list[Rule]:
        """As the file is saved; the agent in use first. They outlast a key, as finding them asks every agent."""
        situation = replace(context.situation, drafts=((context.naming.locate(draft.path), draft.original),))
        # The project makes a new disk once anything that was read has changed.
        grounds = (situation, self._project.disk(), self._project.tree().notable)
        if self._readers[0] != grounds:
            try:
                found = rules.readers(self._project, self._project.context(situation), draft.path)
            except UsageError:
                found = []
            self._readers = (grounds, sorted(found, key=lambda rule: rule.agent != context.agent))
        return self._readers[1]

    def _readings(self, readers: list[Rule]) -> tuple[Reading, ...]:
        """Each with why it differs from the first, going by one file that only one of the two matches."""
        index, readings = self._bench.index, [self._reading(rule) for rule in readers]
        for at, other in enumerate(readings):
            own, theirs = readings[0].selected or 0, other.selected or 0
            misser, missed = (other.rule, own & ~theirs) if own & ~theirs else (readings[0].rule, theirs & ~own)
            if missed and other.selected is not None and other.rule.scope.reach is Reach.MATCHING:
                (path,) = index.paths(missed, 1)
                for offer in explain.explain(index, misser.dialect, misser.scope.patterns, misser.base, path)[:1]:
                    readings[at] = other._replace(why=f"{AGENTS[misser.agent].name} misses {path}: {offer.why}")
        return tuple(readings)

    def _reading(self, rule: Rule) -> Reading:
        try:
            return Reading(rule, rule.select(self._bench.index, self._gives_way))
        except GlobError:
            return Reading(rule, None)

    def _show(self, trial: Trial | None) -> None:
        if trial is not self._bench.trial:
            self._bench = replace(self._bench, trial=trial)
            self._publish(self._bench)


def _indexed(tree: Tree) -> object:
    """All that the index and the coverage take from a tree."""
    return tree.files, tree.ignored_files, tree.ignore_edits


def _scope(rule: Rule, path: str, data: bytes) -> Scope:
    return rule.reread(path, data).scope


def _distinct(offers: Iterator[Offer]) -> tuple[Offer, ...]:
    found: dict[object, Offer] = {}
    for offer in offers:
        found.setdefault(offer.patterns or offer.why, offer)
    return tuple(found.values())
