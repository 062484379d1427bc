"""Builds the rows that the Globs tab shows below a pattern that is being edited."""

from collections.abc import Iterator

from whatloads.agents.registry import NAMES
from whatloads.engine.scoping import Reach
from whatloads.globs.advice.suggestion import PatternSuggestion
from whatloads.globs.file_groups import MOST_UNGROUPED
from whatloads.globs.file_set import FileSet
from whatloads.globs.index import FileIndex
from whatloads.globs.trial import AgentMatches, DraftPrice, Trial, as_typed
from whatloads.presentation.file_groups import GroupList, titled
from whatloads.presentation.signs import token_change
from whatloads.tui.panes.glob_rows import IsOpen, Key, file_rows, path_rows, text_selection
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.outline import Row, wrapped_rows
from whatloads.wording import plural

SUMMARY = "summary"
_ENTER_ATTACHES = "Enter on a file attaches it, so that the prompt shows what it would load."


class TrialRows:
    def __init__(self, index: FileIndex, trial: Trial, is_open: IsOpen, width: int) -> None:
        self._index = index
        self._trial = trial
        self._is_open = is_open
        self._width = width

    def all(self) -> Iterator[Row]:
        trial, path = self._trial, self._trial.draft.path
        price_lines = list(_price_clauses(trial.price)) if trial.price else []
        headline, *other_lines = [*price_lines, self._summary()]
        yield Row(SUMMARY, headline, Selection("file", path), tone="strong")
        yield from (Row(None, text) for text in other_lines)
        for sentence in filter(None, (trial.error, *trial.own_warnings)):
            yield from wrapped_rows(f"⚠ {sentence}", 0, self._width, tone="excluded")
        for suggestion in trial.corrections:
            yield from self._correction(suggestion)
        yield from (
            self._suggestion(suggestion, f"covers the attached files {suggestion.reason}")
            for suggestion in trial.suggestions
        )
        if trial.selected is None:
            yield from file_rows(self._index, self._index.of(trial.first_matches), Key(path, "Matches"), 2)
            return
        if len(trial.by_agent) > 1:
            for agent_matches in trial.by_agent:
                yield from self._agent_matches(agent_matches)
        yield from self._files("Gained", trial.gained, "+", "loaded")
        yield from self._files("Lost", trial.lost, "−", "broken")
        yield from self._files("Matches", trial.selected, "", "")

    def _summary(self) -> str:
        trial = self._trial
        if trial.draft.is_blank:
            return "Type a pattern, or attach files for suggestions."
        if trial.selected is None:
            return "No count" if trial.error else "Counting…"
        text = plural(len(trial.selected), "file")
        gained, lost = len(trial.gained), len(trial.lost)
        if trial.draft.saved is None:
            return text
        return f"{text}: {gained:,} gained and {lost:,} lost" if gained or lost else f"{text}, the same as saved"

    def _correction(self, suggestion: PatternSuggestion) -> Iterator[Row]:
        yield from wrapped_rows(suggestion.reason, 0, self._width)
        if suggestion.patterns is not None:
            yield self._suggestion(suggestion, "")

    def _suggestion(self, suggestion: PatternSuggestion, note: str) -> Row:
        typed = as_typed(suggestion.patterns or ())
        selection = text_selection(f"Tab or Enter puts {typed} on the line.")
        figures = (plural(suggestion.file_count, "file"),)
        return Row(suggestion, typed, selection, depth=1, glyph="→", glyph_tone="changed", note=note, figures=figures)

    def _agent_matches(self, agent_matches: AgentMatches) -> Iterator[Row]:
        """Yield an agent's count, and the files on which it differs from the selected agent."""
        rule, selected = agent_matches.rule, agent_matches.selected
        own = self._trial.by_agent[0].selected or FileSet()
        more, fewer = (selected - own, own - selected) if selected is not None else (FileSet(), FileSet())
        key, name = Key(rule.path, rule.agent), NAMES[rule.agent]
        differences = [f"{len(files):,} {word}" for files, word in ((more, "more"), (fewer, "fewer")) if files]
        note = " and ".join(differences) if rule.scope.reach is Reach.MATCHING else f"{rule.scope.reach} applies"
        is_open = self._is_open(key, False) if more or fewer else None
        sentence = agent_matches.difference or (
            f"{name}: {rule.scope.why}." if rule.scope.why else f"The count by {name}'s own matcher."
        )
        figures = ("gives up" if selected is None else plural(len(selected), "file"),)
        tone = "excluded" if more or fewer else "dim"
        title = name if is_open is not None else f"  {name}"
        yield Row(key, title, text_selection(sentence), is_open=is_open, note=note, figures=figures, figure_tone=tone)
        if is_open:
            yield from wrapped_rows(sentence, 2, self._width)
            yield from file_rows(self._index, more, key, 2, "+", "loaded")
            yield from file_rows(self._index, fewer, key, 2, "−", "broken")

    def _files(self, title: str, selected: FileSet, glyph: str, tone: str) -> Iterator[Row]:
        if not selected:
            return
        key = Key(self._trial.draft.path, title)
        is_open = self._is_open(key, True)
        yield Row(key, f"{title} ({len(selected):,})", text_selection(_ENTER_ATTACHES), is_open=is_open, tone="strong")
        if not is_open:
            return
        if len(selected) <= MOST_UNGROUPED:
            yield from file_rows(self._index, selected, key, 2, glyph, tone)
        elif groups := self._trial.groups.get(selected):
            for group_list in titled(groups):
                yield from self._groups(group_list, key, glyph, tone)
        else:
            yield Row(None, "Grouping…", depth=1, tone="dim")

    def _groups(self, group_list: GroupList, list_key: Key, glyph: str, tone: str) -> Iterator[Row]:
        yield Row(None, group_list.heading, depth=1, tone="dim")
        for title, group in group_list.groups.items():
            key = Key(list_key.rule, f"{list_key.group} {group_list.heading} {title}")
            is_open = self._is_open(key, False)
            sentence = f"{title}: {plural(group.file_count, 'file')}, such as {group.first_paths[0]}. Enter lists them."
            yield Row(
                key, title, text_selection(sentence), depth=1, is_open=is_open, figures=(f"{group.file_count:,}",)
            )
            if is_open:
                yield from path_rows(group.first_paths, group.file_count, key, 3, glyph, tone)


def _price_clauses(price: DraftPrice) -> Iterator[str]:
    """Yield texts such as "+1,840 tokens on 594 files", the one that concerns the most files first."""
    if price.in_a_new_chat:
        yield f"{token_change(price.in_a_new_chat)} in a new chat"
        return
    changes = [(price.gained, price.tokens), (price.lost, -price.tokens)]
    for file_count, tokens in sorted(changes, reverse=True):
        if file_count:
            yield f"{token_change(tokens)} on {plural(file_count, 'file')}"
