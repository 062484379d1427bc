"""This module renders the section on what each agent's chats pay for, and how to pay less."""

from collections.abc import Sequence

from whatloads.agents.registry import NAMES
from whatloads.cost.result import Breakdown, Suggestion
from whatloads.presentation import cost_text
from whatloads.presentation.lists import split_off_rest
from whatloads.report.markup import Child, Html, details, path, prose, table, tag
from whatloads.wording import plural

_MOST_FILES = 15
_MOST_BELOW_A_ROW = 5
_MOST_RULES = 15


def section(breakdowns: Sequence[Breakdown]) -> Child:
    intro = (
        "Some text is sent in every chat. A scoped rule is sent only when the chat touches a matching file, so its "
        f"average cost is its tokens multiplied by the share of chats that load it. {cost_text.ABOUT_SAVINGS}"
    )
    return tag("p.intro", intro), [_article(breakdown) for breakdown in breakdowns]


def _article(breakdown: Breakdown) -> Html:
    suggestions = [_suggestion(suggestion) for suggestion in breakdown.suggestions]
    return tag(
        "article.agent",
        tag("h3", NAMES[breakdown.agent]),
        tag("p", " ".join(cost_text.summary(breakdown))),
        suggestions or tag("p.note", cost_text.NO_SUGGESTIONS),
        details(cost_text.NEW_CHAT, _new_chat_table(breakdown)) if breakdown.files else None,
        details(cost_text.RULES, _rules_table(breakdown)) if breakdown.rules else None,
    )


def _suggestion(suggestion: Suggestion) -> Html:
    title = tag("div", tag("b", f"Save {cost_text.saving(suggestion)} tokens"), " in ", path(suggestion.place))
    return tag("div.finding", title, tag("p", prose(suggestion.message)))


def _new_chat_table(breakdown: Breakdown) -> Html:
    def row(name: Child, tokens: int, largest: Sequence[tuple[Child, int]] = ()) -> Child:
        below = [
            tag("tr.muted", tag("td", "↳ ", part_name), tag("td.n", f"{part_tokens:,}"))
            for part_name, part_tokens in largest[:_MOST_BELOW_A_ROW]
        ]
        return tag("tr", tag("th", name, scope="row"), tag("td.n", tag("b", f"{tokens:,}"))), below

    rows = []
    files, other_files = split_off_rest(breakdown.text_files, _MOST_FILES)
    for file in files:
        sections = [(cost_text.section_name(part), part.tokens) for part in cost_text.largest_sections(file)]
        rows.append(row(path(cost_text.file_name(file)), file.text_tokens, sections))
    if other_files:
        rows.append(row(plural(len(other_files), "more file"), sum(file.text_tokens for file in other_files)))
    for index in breakdown.indexes:
        entries = [(path(entry.path), entry.tokens) for entry in index.entries]
        rows.append(row(cost_text.index_name(index), index.tokens, entries))
    headings = [tag("th", "File or index, with its largest headings or entries"), tag("th.n", "Tokens")]
    return table("costs", headings, rows)


def _rules_table(breakdown: Breakdown) -> Child:
    def row(name: Child, *figures: str) -> Html:
        return tag("tr", tag("th", name, scope="row"), [tag("td.n", figure) for figure in figures])

    rules, other_rules = split_off_rest(breakdown.rules, _MOST_RULES)
    rows = [
        row(path(rule.path), f"{rule.tokens:,}", cost_text.percent(rule.share), f"{rule.expected_tokens:,}")
        for rule in rules
    ]
    if other_rules:
        total = sum(rule.expected_tokens for rule in other_rules)
        rows.append(row(plural(len(other_rules), "more rule"), "", "", f"{total:,}"))
    headings = [tag("th", "Rule"), [tag("th.n", title) for title in ("Tokens", "Share of chats", "Average cost")]]
    return tag("p.note", cost_text.about_shares(breakdown.basis)), table("costs", headings, rows)
