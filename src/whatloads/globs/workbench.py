"""The workbench computes what the app's Globs tab shows, in steps that the next keystroke can interrupt."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.disk.tree import Tree
from whatloads.edits.rewrite import rewrite
from whatloads.engine.scoping import Reach, Scope
from whatloads.errors import SaveError, UsageError
from whatloads.formats.globs.dialects import Patterns
from whatloads.formats.globs.engine import GlobError
from whatloads.globs import coverage, rules
from whatloads.globs.advice.dead_patterns import FixCache, diagnose
from whatloads.globs.advice.from_files import suggest
from whatloads.globs.advice.missed_file import explain
from whatloads.globs.advice.near_misses import missed_targets
from whatloads.globs.advice.suggestion import PatternSuggestion
from whatloads.globs.coverage import Coverage
from whatloads.globs.file_groups import MOST_UNGROUPED, FileGrouper
from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex, Interrupted, ShouldStop
from whatloads.globs.rules import Rule
from whatloads.globs.trial import AgentMatches, Draft, DraftPrice, Trial
from whatloads.model import Context
from whatloads.project import Project
from whatloads.skipped_folders import is_in_skipped_folder

_FIRST_MATCHES = 40
_SECONDS_BEFORE_PREVIEW = 0.05
"""Drawing a preview delays the count, so a search that ends sooner than this shows none."""
_MOST_EXPLAINED_FILES = 3
_MOST_GROUPED_AT_ONCE = 2000
"""Grouping more files than this takes long enough to be seen, so their count is published first."""


@dataclass(frozen=True, eq=False)
class GlobResults:
    """All that the workbench has computed so far. Its sets of files belong to `index`."""

    index: FileIndex
    coverage: Coverage | None = None
    trial: Trial | None = None


class Workbench:
    """It calls `publish` whenever its results change. It must be used from one thread only."""

    def __init__(self, project: Project, publish: Callable[[GlobResults], None], should_stop: ShouldStop) -> None:
        self._project = project
        self._publish = publish
        self._should_stop = should_stop
        self._tree: Tree | None = None
        self._counted_folder = ""
        self._results = GlobResults(FileIndex(project.root, ()))
        self._grouper = FileGrouper(self._results.index)
        self._covered_rules: list[Rule] | None = None
        self._fixes: FixCache = {}
        self._readers: list[Rule] = []
        self._readers_key: object = None
        self.drafts: tuple[tuple[str, bytes], ...] = ()
        """This holds the edited rule as if it were saved, in the form that `Scenario.drafts` takes."""

    def try_out(self, context: Context, draft: Draft | None) -> None:
        """Publish the draft's matches first, and then the other agents' matches and the advice. None ends the edit."""
        self._update_index(context)
        if draft is None:
            self.drafts = ()
            self._show(None)
            return
        with suppress(Interrupted):
            trial = self._match(context, draft)
            if len(trial.before | (trial.selected or FileSet())) > _MOST_GROUPED_AT_ONCE:
                self._show(trial)
            trial = self._with_groups(trial)
            self._show(trial)
            if trial.selected is not None:
                self._show(self._with_advice(context, trial))

    def cover(self, context: Context) -> None:
        """Publish the coverage of the agent's rules, unless they are unchanged. Call `try_out` first."""
        current_rules, index = rules.rules_of(self._project, context), self._results.index
        if current_rules == self._covered_rules:
            return
        if new_coverage := coverage.cover(index, current_rules, self._should_stop, self._tree):
            self._covered_rules = current_rules
            self._results = replace(self._results, coverage=new_coverage)
            self._publish(self._results)
            _ = index.vocabulary  # It is built now, so that the first keystroke of an edit does not wait for it.

    def _update_index(self, context: Context) -> None:
        tree, folder = self._project.tree(), rules.counted_folder(context)
        if self._tree is None or folder != self._counted_folder or not _has_same_files(tree, self._tree):
            self._counted_folder = folder
            self._results = GlobResults(rules.index_below(tree, folder))
            self._grouper = FileGrouper(self._results.index)
            self._covered_rules = None
            self._fixes = {}
        self._tree = tree

    def _match(self, context: Context, draft: Draft) -> Trial:
        """Set `drafts`, and return the trial with the selected agent's matches."""
        path = context.naming.locate(draft.path)
        self._update_readers(context, draft)
        if not self._readers or self._readers[0].agent != context.agent:
            self.drafts = ()
            return Trial(draft, error=f"{AGENTS[context.agent].name} does not read this file as a rule.")
        saved_rule = self._readers[0]
        trial = self._rewrite(draft, path)
        self.drafts = () if draft.is_blank else ((path, trial.data),)
        if draft.saved is not None:
            trial = replace(trial, before=self._agent_matches(saved_rule).selected or FileSet())
        last = self._results.trial
        if last and last.draft.path == draft.path:
            # The rows of the last keystroke stay until they are replaced, so that the list does not jump.
            trial = replace(trial, by_agent=last.by_agent, corrections=last.corrections, suggestions=last.suggestions)
            trial = replace(trial, groups=last.groups)

        new_rule = saved_rule.reread(path, trial.data)
        # If another key overrules the patterns, a warning says so, and the typed patterns are counted all the same.
        follows_patterns = new_rule.scope.reach is Reach.MATCHING and not trial.error
        patterns = new_rule.scope.patterns if follows_patterns else draft.patterns
        try:
            if patterns or draft.is_blank:
                trial = self._search_with_preview(trial, saved_rule, patterns)
            else:
                trial = replace(trial, selected=new_rule.select(self._results.index))
            return replace(trial, price=self._price(trial, saved_rule, new_rule))
        except GlobError as error:
            self.drafts = ()
            return Trial(draft, error=f"whatloads gave up on this pattern, as {error}.")

    def _price(self, trial: Trial, saved_rule: Rule, new_rule: Rule) -> DraftPrice | None:
        """This goes by what the agent would do, even where another key overrules the typed patterns."""
        if trial.draft.saved is None or trial.error:
            return None
        after = new_rule.select(self._results.index, self._should_stop)
        tokens = saved_rule.tokens
        in_a_new_chat = 0
        if new_rule.loads_anyway != saved_rule.loads_anyway:
            in_a_new_chat = tokens if new_rule.loads_anyway else -tokens
        return DraftPrice(tokens, len(after - trial.before), len(trial.before - after), in_a_new_chat)

    def _with_groups(self, trial: Trial) -> Trial:
        """Raises `Interrupted`."""
        long_lists = {
            files for files in (trial.gained, trial.lost, trial.selected) if files and len(files) > MOST_UNGROUPED
        }
        groups = {
            files: trial.groups.get(files) or self._grouper.group(files, self._stop_if_asked) for files in long_lists
        }
        return replace(trial, groups=groups)

    def _rewrite(self, draft: Draft, path: str) -> Trial:
        """Return the trial with the bytes that saving would write, and with the warnings about them."""
        saved_rule = self._readers[0]
        own_name = AGENTS[saved_rule.agent].name
        parsers = {AGENTS[rule.agent].name: partial(_read_scope, rule, path) for rule in self._readers}
        notes = []
        if draft.saved is not None and saved_rule.scope.reach is Reach.NEVER:
            notes.append(f"As it is saved, it never applies: {saved_rule.scope.why}.")
        try:
            data, warnings = rewrite(draft.original, saved_rule.scope.key, draft.patterns, parsers)
        except SaveError as error:
            return Trial(draft, error=str(error), data=draft.original, warnings=tuple(notes), own_warnings=tuple(notes))
        own_warnings = [warnings[own_name]] if own_name in warnings else []
        return Trial(draft, data=data, warnings=(*notes, *warnings.values()), own_warnings=(*notes, *own_warnings))

    def _search_with_preview(self, trial: Trial, rule: Rule, patterns: Patterns) -> Trial:
        """Return the trial with its matches. If the search is slow, the first few are published meanwhile."""
        index = self._results.index
        preview_at: float | None = time.monotonic() + _SECONDS_BEFORE_PREVIEW

        def preview_and_ask_to_stop() -> bool:
            nonlocal preview_at
            if preview_at is not None and time.monotonic() >= preview_at:
                preview_at = None
                first_matches = index.first_matches(rule.dialect, patterns, rule.base, _FIRST_MATCHES)
                self._show(replace(trial, first_matches=tuple(first_matches)))
            return self._should_stop()

        selected = rule.matching(index, patterns, preview_and_ask_to_stop)
        return replace(trial, selected=selected)

    def _with_advice(self, context: Context, trial: Trial) -> Trial:
        """Return the complete trial. Raises `Interrupted`."""
        draft, index, rule = trial.draft, self._results.index, self._readers[0]
        rule_path = context.naming.locate(draft.path)
        attached = [paths.relative_if_within(path, index.root) for path in context.scenario.attachments]
        self._stop_if_asked()
        readers = [] if draft.is_blank else [reader.reread(rule_path, trial.data) for reader in self._readers]
        by_agent = self._compare_agents(readers)
        corrections: tuple[PatternSuggestion, ...] = ()
        self._stop_if_asked()
        if draft.patterns:
            # Without a file that the user has named, one that the rule seems to be about stands in.
            wanted_files = [path for path in (draft.probe, *attached) if path] or self._missed_files(context, readers)
            corrections = _distinct(self._corrections(draft, rule, wanted_files))
        self._stop_if_asked()
        suggestions = tuple(suggest(index, rule.dialect, rule.base, attached))
        return replace(trial, by_agent=by_agent, corrections=corrections, suggestions=suggestions, is_complete=True)

    def _missed_files(self, context: Context, readers: list[Rule]) -> list[str]:
        if not readers:
            return []
        index = self._results.index
        working_dir = context.naming.show(context.scenario.working_dir)
        try:
            targets = list(missed_targets(index, readers[0], lambda path: is_in_skipped_folder(path, working_dir)))
        except GlobError:
            return []
        return [paths.relative(target.miss.file, index.root) for target in targets]

    def _corrections(self, draft: Draft, rule: Rule, wanted_files: list[str]) -> Iterator[PatternSuggestion]:
        index = self._results.index
        for path in list(dict.fromkeys(wanted_files))[:_MOST_EXPLAINED_FILES]:
            if suggestions := explain(index, rule.dialect, draft.patterns, rule.base, path):
                best, *others = suggestions
                yield best._replace(reason=f"Misses {path}: {best.reason}")
                yield from others
        yield from diagnose(index, rule.dialect, draft.patterns, rule.base, self._fixes)

    def _update_readers(self, context: Context, draft: Draft) -> None:
        """Find how each agent reads the saved file, with the selected agent first.

        This builds every agent's prompt, so the result is kept from one keystroke to the next.
        """
        scenario = replace(context.scenario, drafts=((context.naming.locate(draft.path), draft.original),))
        # The project makes a new disk whenever a file that was read has changed.
        key = (scenario, self._project.disk(), self._project.tree().candidate_files)
        if key == self._readers_key:
            return
        try:
            readers = rules.readers(self._project, self._project.context(scenario), draft.path)
        except UsageError:
            readers = []
        self._readers = sorted(readers, key=lambda rule: rule.agent != context.agent)
        self._readers_key = key

    def _compare_agents(self, readers: list[Rule]) -> tuple[AgentMatches, ...]:
        if not readers:
            return ()
        own, *others = (self._agent_matches(rule) for rule in readers)
        return (own, *(other._replace(difference=self._difference(own, other)) for other in others))

    def _difference(self, own: AgentMatches, other: AgentMatches) -> str:
        """Explain one file that only one of the two agents matches."""
        if other.selected is None or other.rule.scope.reach is not Reach.MATCHING:
            return ""
        own_files = own.selected or FileSet()
        rule, missed = other.rule, own_files - other.selected
        if not missed:
            rule, missed = own.rule, other.selected - own_files
        if not missed:
            return ""
        index = self._results.index
        [path] = index.paths(missed, 1)
        suggestions = explain(index, rule.dialect, rule.scope.patterns, rule.base, path)
        return f"{AGENTS[rule.agent].name} misses {path}: {suggestions[0].reason}" if suggestions else ""

    def _agent_matches(self, rule: Rule) -> AgentMatches:
        try:
            return AgentMatches(rule, rule.select(self._results.index, self._should_stop))
        except GlobError:
            return AgentMatches(rule, None)

    def _stop_if_asked(self) -> None:
        if self._should_stop():
            raise Interrupted

    def _show(self, trial: Trial | None) -> None:
        if trial is not self._results.trial:
            self._results = replace(self._results, trial=trial)
            self._publish(self._results)


def _has_same_files(tree: Tree, other: Tree) -> bool:
    """Compare all that the index and the coverage take from a tree."""
    if tree is other:
        return True
    return (tree.files, tree.ignored_files, tree.ignore_edits) == (other.files, other.ignored_files, other.ignore_edits)


def _read_scope(rule: Rule, path: str, data: bytes) -> Scope:
    return rule.reread(path, data).scope


def _distinct(suggestions: Iterator[PatternSuggestion]) -> tuple[PatternSuggestion, ...]:
    """Keep the first suggestion for each list of patterns, and each bare explanation once."""
    distinct: dict[Patterns | str, PatternSuggestion] = {}
    for suggestion in suggestions:
        distinct.setdefault(suggestion.patterns or suggestion.reason, suggestion)
    return tuple(distinct.values())
