"""The Cost tab lists the worst case, the suggestions, what every chat pays for, and what the scoped rules add."""

from collections.abc import Iterable, Iterator

from whatloads.checks.finding import Cost as ChatCost
from whatloads.cost.result import Breakdown, FileCost, Index, RuleCost, Suggestion, SuggestionKind
from whatloads.live.extras import Extras
from whatloads.presentation import cost_text
from whatloads.presentation.signs import about
from whatloads.tui.panes.file_link import FileLinkPane
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.outline import Row, wrapped_rows
from whatloads.wording import plural, series

_WORST_CASE = "Worst case"
_ABOUT_THE_WORST_CASE = "The worst case is the most expensive chat with one file attached."
_ACTIONS = {
    SuggestionKind.SCOPE_RULE: "add a pattern",
    SuggestionKind.NARROW_PATTERN: "narrow a pattern",
    SuggestionKind.SHORTEN_DESCRIPTIONS: "shorten descriptions",
    SuggestionKind.MOVE_SECTION: "move a section",
    SuggestionKind.HALVE_RULE: "shorten it",
}


class Cost(FileLinkPane):
    TITLE = "3 Cost"
    HELP = "The worst case, how to pay less, what every chat pays for, and what scoped rules add on average."

    @property
    def extras(self) -> Extras:
        return Extras(breakdown=True)

    def status(self) -> str:
        breakdown = self.snapshot.breakdown
        if self.snapshot.broken_down_context is not self.snapshot.context:
            return "counting…"
        if breakdown is None or not breakdown.rules:
            return ""
        commits = breakdown.basis.commits
        return f"weighed by {plural(commits, 'commit') if commits else 'files'}"

    def rows(self) -> Iterator[Row]:
        yield from self._worst_case_rows()
        breakdown = self.snapshot.breakdown
        if breakdown is None:
            yield from wrapped_rows(self.snapshot.breakdown_error, 0, self.content_size.width or 60)
            return
        summary = " ".join(cost_text.summary(breakdown))
        about_savings = cost_text.ABOUT_SAVINGS if breakdown.suggestions else cost_text.NO_SUGGESTIONS
        note = "tokens saved in an average chat" if breakdown.suggestions else "none"
        heading = _heading(cost_text.SUGGESTIONS, f"{summary} {about_savings}", note=note)
        yield from self._group(heading, self._matching(map(_suggestion_row, breakdown.suggestions)))

        heading = _heading(cost_text.NEW_CHAT, summary, about(breakdown.start_tokens))
        yield from self._group(heading, self._new_chat_rows(breakdown))

        if breakdown.rules:
            explanation = f"A rule's average is its tokens times its share. {cost_text.about_shares(breakdown.basis)}"
            heading = _heading(cost_text.RULES, explanation, about(breakdown.expected_tokens), note="tokens × share")
            yield from self._group(heading, self._matching(_rule_row(rule, breakdown) for rule in breakdown.rules))

    def _worst_case_rows(self) -> Iterable[Row]:
        worst_case = self.snapshot.worst_case
        if self.snapshot.blocking_error and not self.snapshot.is_worst_case_current:
            return ()
        if worst_case is None or not self.snapshot.is_worst_case_current:
            heading = _heading(_WORST_CASE, _ABOUT_THE_WORST_CASE, note="counting…")
            return self._group(heading, ())
        if not worst_case.costs:
            return self._group(_heading(_WORST_CASE, worst_case.error, note="unknown"), ())
        worst = worst_case.costs[0]
        sentences = [_cost_sentence(worst), *(f"{hit.path}: {hit.effect}." for hit in worst_case.limits_hit)]
        figure = about(worst.worst) + ("+" if worst_case.limits_hit else "")
        heading = _heading(_WORST_CASE, " ".join(sentences), figure, note=_circumstances(worst))
        rows = self._matching(map(_working_directory_row, worst_case.costs))
        return self._group(heading, rows, starts_open=False)

    def _new_chat_rows(self, breakdown: Breakdown) -> Iterator[Row]:
        for file in breakdown.text_files:
            yield from self._group(_file_row(file), self._matching(_section_rows(file)), starts_open=False)
        for index in breakdown.indexes:
            yield from self._group(_index_row(index), self._matching(_entry_rows(index)), starts_open=False)

    def _matching(self, rows: Iterable[Row]) -> list[Row]:
        return [row for row in rows if self.search_text.lower() in row.title.lower()]

    def _group(self, heading: Row, children: Iterable[Row], *, starts_open: bool = True) -> Iterator[Row]:
        """Yield a row, and its children if it is open. The children have been through the filter, which opens it."""
        rows = list(children)
        if not rows and not self._matching([heading]):
            return
        if rows:
            heading.is_open = bool(self.search_text) or self.outline.is_open(heading.key, starts_open)
        yield heading
        if heading.is_open:
            yield from rows


def _heading(title: str, sentence: str, figure: str = "", *, note: str = "") -> Row:
    return Row(title, title, Selection("text", detail=sentence), tone="strong", note=note, figures=(figure,))


def _circumstances(cost: ChatCost) -> str:
    attachment = f"with {cost.attachment}" if cost.attachment else "with nothing attached"
    return attachment if cost.start == "." else f"in {cost.start}/, {attachment}"


def _cost_sentence(cost: ChatCost) -> str:
    working_dir = "the repository's root" if cost.start == "." else f"{cost.start}/"
    sentence = f"In {working_dir}, a new chat has {about(cost.at_start)} tokens from your files"
    if cost.attachment:
        sentence += f", and attaching {cost.attachment} raises that to {about(cost.worst)}."
    else:
        sentence += ", and no attachment adds to them."
    if largest := series(f"{path} ({tokens:,})" for path, tokens in cost.costliest):
        sentence += f" The largest files are {largest}."
    return sentence


def _working_directory_row(cost: ChatCost) -> Row:
    selection = Selection("text", detail=_cost_sentence(cost))
    note = f"{cost.at_start:,} in a new chat" + (f"; worst with {cost.attachment}" if cost.attachment else "")
    title = "the root" if cost.start == "." else f"{cost.start}/"
    return Row((_WORST_CASE, cost.start), title, selection, depth=2, note=note, figures=(f"{cost.worst:,}",))


def _suggestion_row(suggestion: Suggestion) -> Row:
    sentence = f"Save {cost_text.saving(suggestion)} tokens: {suggestion.message}"
    selection = Selection("line", suggestion.path, detail=sentence, line=suggestion.line)
    key = (suggestion.kind, suggestion.place, suggestion.message)
    action = _ACTIONS[suggestion.kind]
    return Row(key, suggestion.path, selection, depth=2, note=action, figures=(f"−{suggestion.saves:,}",))


def _file_row(file: FileCost) -> Row:
    name = cost_text.file_name(file)
    sentence = f"{name} adds {plural(file.text_tokens, 'token')} to every chat."
    selection = Selection("text", file.path, detail=sentence)
    return Row(("file", file.path), name, selection, depth=2, figures=(f"{file.text_tokens:,}",))


def _section_rows(file: FileCost) -> Iterator[Row]:
    for position, section in enumerate(cost_text.largest_sections(file)):
        sentence = f"This section adds {plural(section.tokens, 'token')} to every chat."
        selection = Selection("line", file.path, detail=sentence, line=section.line)
        name = cost_text.section_name(section)
        yield Row((file.path, position), name, selection, depth=4, figures=(f"{section.tokens:,}",), figure_tone="dim")


def _index_row(index: Index) -> Row:
    selection = Selection("layer", layer=index.title)
    return Row(("index", index.title), cost_text.index_name(index), selection, depth=2, figures=(f"{index.tokens:,}",))


def _entry_rows(index: Index) -> Iterator[Row]:
    for entry in index.entries:
        sentence = f"Its entry is {plural(entry.tokens, 'token')}, of which {entry.description_tokens:,} describe it."
        selection = Selection("text", entry.path, layer=index.title, detail=sentence)
        figures = (f"{entry.tokens:,}",)
        yield Row((index.title, entry.path), entry.path, selection, depth=4, figures=figures, figure_tone="dim")


def _rule_row(rule: RuleCost, breakdown: Breakdown) -> Row:
    share = cost_text.percent(rule.share)
    sentence = (
        f"It adds {plural(rule.tokens, 'token')} for {share} of the {'commits' if breakdown.basis.commits else 'files'}"
        f", which is {about(rule.expected_tokens)} in an average chat. It applies to {plural(rule.file_count, 'file')}."
    )
    selection = Selection("line", rule.path, detail=sentence, line=rule.line)
    figures = (f"{rule.tokens:,}", share, f"{rule.expected_tokens:,}")
    return Row(("rule", rule.path), rule.path, selection, depth=2, figures=figures)
