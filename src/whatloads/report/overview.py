"""This module renders the top of the page: whether anything is wrong, and one row for what each agent gets."""

from collections import Counter
from collections.abc import Mapping

from whatloads.agents.registry import NAMES
from whatloads.checks.budget.budget import worst_of_each
from whatloads.checks.check_run import CheckRun
from whatloads.checks.codes import ABOUT
from whatloads.checks.finding import Audit, Cost, Severity
from whatloads.checks.grouping import by_kind
from whatloads.model import Code, Context, Owner
from whatloads.presentation.chat_text import MORE_MARK_MEANING, more_mark
from whatloads.presentation.lists import split_off_rest
from whatloads.presentation.signs import SEVERITY_GLYPHS
from whatloads.report import chart, findings
from whatloads.report.chart import Segment
from whatloads.report.costs import worst_case_figure
from whatloads.report.markup import Child, Html, tag
from whatloads.wording import plural, series

_MAX_KINDS_OF_FINDING = 3


def outcome(result: CheckRun) -> Html:
    """Render the box that counts the findings, links to the most severe kinds, and gives the budget's result."""
    audit = result.audit
    severities = [severity for severity, count in audit.counts.items() if count]  # The most severe comes first.
    if severities:
        tone, sign = severities[0].value, SEVERITY_GLYPHS[severities[0]]
    else:
        tone, sign = "sound", "✓"
    shown_kinds, other_kinds = split_off_rest(list(by_kind(audit.findings).items()), _MAX_KINDS_OF_FINDING)
    items = []
    for (severity, code), group in shown_kinds:
        link = tag("a", ABOUT[code], href=f"#{findings.anchor(severity, code)}")
        items.append(tag("li", tag(f"span.badge.{severity}", plural(len(group), severity)), link))
    if other_kinds:
        other_count = sum(len(group) for _, group in other_kinds)
        items.append(tag("li", tag("a", f"See the other {other_count:,} findings.", href="#findings")))
    budget_sentence = _budget_sentence(result)
    return tag(
        f"div.outcome.of-{tone}",
        tag("p.result", tag(f"span.{tone}", sign, aria_hidden="true"), f" whatloads reports {audit.tally}."),
        tag("p", budget_sentence) if budget_sentence else None,
        tag("ul", items) if items else None,
    )


def _budget_sentence(result: CheckRun) -> str:
    """Say whether the worst cases are within their budgets. The result is empty if no agent has a budget."""
    budgets = {agent: limits.budget.tokens for agent, limits in result.limits.items() if limits.budget}
    costs = [cost for cost in result.audit.costs if cost.agent in budgets]
    if over_budget := [cost for cost in costs if cost.worst > budgets[cost.agent]]:
        cost = max(over_budget, key=lambda cost: cost.worst)
        return (
            f"In the worst case {NAMES[cost.agent]} gets {cost.worst:,} tokens, "
            f"which is over the budget of {budgets[cost.agent]:,}."
        )
    if any(finding.code is Code.OVER_BUDGET and finding.is_unchecked for finding in result.audit.findings):
        return "whatloads could not check the budget in full."
    if not costs:
        return ""
    if result.budget is None:
        return "Every worst case that has a budget is within it."
    return f"Every worst case is within the budget of {result.budget:,} tokens."


def agents_chart(result: CheckRun, contexts: Mapping[str, Context]) -> Child:
    """Render a row for each agent, with its files, a bar of its tokens, its worst case and its findings."""
    worst_cases = {cost.agent: cost for cost in worst_of_each(result.audit.costs)}
    bars = {agent: _bar_segments(context, worst_cases.get(agent)) for agent, context in contexts.items()}
    longest_bar = max(sum(tokens.values()) for tokens in bars.values())
    # A budget far beyond every bar is not drawn, because it would squeeze them all.
    drawn_budget = result.budget if result.budget is not None and result.budget <= 3 * longest_bar else None
    full_width_tokens = max(longest_bar, drawn_budget or 0)

    headings = tag(
        "div.row.heads",
        tag("span", "What each agent gets"),
        tag("span.bar-head", "Tokens from the repository's files"),
        tag("span.n", "New chat"),
        tag("span.n", "Worst case" if worst_cases else None),
        tag("span.counts", "Findings"),
    )
    rows = []
    for agent, context in contexts.items():
        worst_case = worst_case_figure(worst_cases[agent], result.limits[agent]) if agent in worst_cases else None
        row = tag(
            "div.row",
            tag("span", tag("a", NAMES[agent], href=f"#{agent}"), tag("small", _files_sent(context))),
            chart.bar(bars[agent], full_width_tokens, drawn_budget),
            tag("b.n", f"{context.tokens:,}{more_mark(context)}"),
            tag("span.n", worst_case),
            tag("span.counts", _finding_counts(result.audit, agent)),
        )
        rows.append(row)
    legend = chart.legend({segment for tokens in bars.values() for segment in tokens}, drawn_budget)
    note = "A token is about three quarters of a word. The agent sends this text again with every turn of a chat."
    if worst_cases:
        note += " The worst case is the most expensive working directory with the most expensive single attachment."
    if any(context.unmeasured for context in contexts.values()):
        note += f" {MORE_MARK_MEANING}"
    return tag("div.chart.totals", headings, rows, legend), tag("p.note", note)


def _bar_segments(context: Context, worst_case: Cost | None) -> dict[Segment, int]:
    segments = chart.tokens_by_segment(context.owned_by(Owner.USER))
    if worst_case and worst_case.worst > context.tokens:
        segments[Segment.WORST_CASE] = worst_case.worst - context.tokens
    return segments


def _files_sent(context: Context) -> str:
    """Return words such as "3 files loaded and 30 listed in an index"."""
    parts = [part for part in context.owned_by(Owner.USER) if part.path]
    loaded = {part.path for part in parts if not part.is_entry}
    listed = {part.path for part in parts} - loaded
    counts = [f"{plural(len(loaded), 'file')} loaded" if loaded else "no file loaded"]
    if listed:
        counts.append(f"{len(listed):,} listed in an index")
    return series(counts)


def _finding_counts(audit: Audit, agent: str) -> Child:
    counts = Counter(finding.severity for finding in audit.findings if agent in finding.agents)
    if not counts:
        return tag("span.sound", "none")
    return [tag(f"span.{severity}", plural(counts[severity], severity)) for severity in Severity if counts[severity]]
