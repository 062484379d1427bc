"""This module renders the two sections on token costs: the chart of all agents, and the tables of worst cases."""

from collections.abc import Mapping

from whatloads.agents.registry import NAMES
from whatloads.checks.budget.budget import COSTS_LEFT_OUT, by_folder, worst_of_each
from whatloads.checks.check_run import CheckRun
from whatloads.checks.finding import Cost
from whatloads.config import Limits
from whatloads.model import Context, Owner
from whatloads.presentation.chat_text import MORE_MARK_MEANING, more_mark
from whatloads.report import chart
from whatloads.report.chart import Segment
from whatloads.report.markup import Child, Html, details, path, table, tag
from whatloads.report.side_by_side import agent_heading
from whatloads.wording import plural

_MAX_FOLDERS = 15


def size_section(result: CheckRun, contexts: Mapping[str, Context]) -> Child:
    """Render a bar for each agent. It shows the tokens of a new chat, and how many more the worst case has."""
    worst_cases = {cost.agent: cost for cost in worst_of_each(result.audit.costs)}
    bars = {agent: chart.tokens_by_segment(context.owned_by(Owner.USER)) for agent, context in contexts.items()}
    for agent, cost in worst_cases.items():
        if cost.worst > contexts[agent].tokens:
            bars[agent][Segment.WORST_CASE] = cost.worst - contexts[agent].tokens
    longest_bar = max(sum(tokens.values()) for tokens in bars.values())
    # A budget far beyond every bar is not drawn, because it would squeeze them all.
    drawn_budget = result.budget if result.budget is not None and result.budget <= 3 * longest_bar else None
    full_width_tokens = max(longest_bar, drawn_budget or 0)

    headings = tag(
        "div.row.heads",
        tag("span"),
        tag("span"),
        tag("span.n", "new chat"),
        tag("span.n", "worst" if worst_cases else None),
    )
    rows = [
        tag(
            "div.row",
            tag("a", NAMES[agent], href=f"#{agent}"),
            chart.bar(bars[agent], full_width_tokens, drawn_budget),
            tag("b.n", f"{context.tokens:,}{more_mark(context)}"),
            tag(
                "span.n", _worst_case_figure(worst_cases[agent], result.limits[agent]) if agent in worst_cases else None
            ),
        )
        for agent, context in contexts.items()
    ]
    intro = (
        "The bars count the tokens from the repository's files. A token is about three quarters of a word. This text "
        "is sent again with each turn of a chat, and leaves less room for the work itself."
    )
    if any(context.unmeasured for context in contexts.values()):
        intro += f" {MORE_MARK_MEANING}"
    legend = chart.legend({segment for tokens in bars.values() for segment in tokens}, drawn_budget)
    return tag("p.intro", intro), tag("div.chart.totals", headings, rows), legend


def worst_case_section(result: CheckRun) -> Child:
    costs, limits = result.audit.costs, result.limits
    if not costs:
        return tag("p.intro", f"{COSTS_LEFT_OUT} To get it, make this page with ", tag("code", "--all"), ".")
    intro = (
        "What an agent sends depends on the folder in which it is started, and on the files that it reads or is "
        "given. The worst case is the most expensive working directory with the most expensive single file."
    )
    headings = [
        tag("th", "Agent"),
        tag("th.n", "New chat"),
        tag("th.n", "Worst"),
        tag("th.where", "Working directory"),
    ]
    rows = [_agent_row(cost, limits[cost.agent]) for cost in worst_of_each(costs)]
    is_over_budget = any(limits[cost.agent].is_exceeded(worst=cost.worst) for cost in costs)
    return (
        tag("p.intro", intro),
        table("plain", headings, rows),
        _costs_by_folder(result),
        tag("p.note", "▲ is over the budget." if is_over_budget else None),
    )


def _agent_row(cost: Cost, limits: Limits) -> Html:
    attachment = tag("div.muted", "with ", path(cost.attachment)) if cost.attachment else None
    return tag(
        "tr",
        tag("th", NAMES[cost.agent], scope="row"),
        tag("td.n", f"{cost.at_start:,}"),
        tag("td.n", tag("b", _worst_case_figure(cost, limits))),
        tag("td.where", _folder_name(cost.start), attachment),
    )


def _costs_by_folder(result: CheckRun) -> Child:
    """Render a table of working directories against agents. The cheaper folders of a long table are collapsed."""
    all_folders = by_folder(result.audit.costs)
    if len(all_folders) < 2:
        return None
    costliest = by_folder(result.audit.costs, _MAX_FOLDERS)
    others = {folder: costs for folder, costs in all_folders.items() if folder not in costliest}
    note = (
        "The worst case from each folder that holds agent files; the small figure is the cost with no file attached. "
        "A dot means that the folder holds nothing for that agent."
    )
    content = [tag("h3", "By working directory"), tag("p.note", note), _folder_table(result, costliest)]
    if others:
        summary = f"{plural(len(others), 'more folder')}, none costlier than these"
        content.append(details(summary, _folder_table(result, others)))
    return content


def _folder_table(result: CheckRun, costs_by_folder: Mapping[str, Mapping[str, Cost]]) -> Html:
    agents = result.audit.agents
    headings = [tag("th", "Working directory"), *(agent_heading(agent) for agent in agents)]
    rows = []
    for folder, cost_by_agent in costs_by_folder.items():
        cells = [_cost_cell(cost_by_agent.get(agent), result.limits[agent]) for agent in agents]
        rows.append(tag("tr", tag("th", _folder_name(folder), scope="row"), cells))
    return table("matrix.figures", headings, rows)


def _cost_cell(cost: Cost | None, limits: Limits) -> Html:
    if cost is None:
        return tag("td.muted", "·")
    without_attachment = tag("small", f"{cost.at_start:,}") if cost.at_start != cost.worst else None
    tooltip = f"with {cost.attachment}" if cost.attachment else None
    return tag("td", _worst_case_figure(cost, limits), without_attachment, title=tooltip)


def _folder_name(folder: str) -> Child:
    return "the root" if folder == "." else path(f"{folder}/")


def _worst_case_figure(cost: Cost, limits: Limits) -> Child:
    if limits.is_exceeded(worst=cost.worst):
        return tag("span.error", f"▲ {cost.worst:,}", title="over the budget")
    return f"{cost.worst:,}"
