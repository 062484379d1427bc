"""This module renders the tables of worst cases, by agent and by working directory."""

from collections.abc import Mapping

from whatloads.agents.registry import NAMES
from whatloads.checks.budget.budget import COSTS_LEFT_OUT, by_folder, worst_of_each
from whatloads.checks.check_run import CheckRun
from whatloads.checks.finding import Cost
from whatloads.config import Limits
from whatloads.report.markup import Child, Html, details, path, table, tag
from whatloads.report.side_by_side import agent_heading
from whatloads.wording import plural

_MAX_FOLDERS = 15


def worst_case_section(result: CheckRun) -> Child:
    costs, limits = result.audit.costs, result.limits
    if not costs:
        return tag("p.intro", f"{COSTS_LEFT_OUT} To include it, run the report with ", tag("code", "--all"), ".")
    intro = (
        "What an agent sends depends on its working directory, and on the files that it reads or that you attach. "
        "The worst case is the most expensive working directory with the most expensive single attachment."
    )
    headings = [
        tag("th", "Agent"),
        tag("th.n", "New chat"),
        tag("th.n", "Worst case"),
        tag("th.where", "Working directory and attachment"),
    ]
    rows = [_agent_row(cost, limits[cost.agent]) for cost in worst_of_each(costs)]
    is_over_budget = any(limits[cost.agent].is_exceeded(worst=cost.worst) for cost in costs)
    return (
        tag("p.intro", intro),
        table("plain", headings, rows),
        _costs_by_folder(result),
        tag("p.note", "A figure marked with ▲ is over the budget." if is_over_budget else None),
    )


def _agent_row(cost: Cost, limits: Limits) -> Html:
    attachment = tag("div.muted", "with ", path(cost.attachment)) if cost.attachment else None
    return tag(
        "tr",
        tag("th", NAMES[cost.agent], scope="row"),
        tag("td.n", f"{cost.at_start:,}"),
        tag("td.n", tag("b", worst_case_figure(cost, limits))),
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
        "This table shows the worst case from each folder that has instruction files. The small figure is the tokens "
        "with nothing attached. A dot means that the folder has no files for that agent."
    )
    content = [tag("h3", "By working directory"), tag("p.note", note), _folder_table(result, costliest)]
    if others:
        summary = f"{plural(len(others), 'more folder')} with the same or a lower cost"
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
    return tag("td", worst_case_figure(cost, limits), without_attachment, title=tooltip)


def _folder_name(folder: str) -> Child:
    return "the repository root" if folder == "." else path(f"{folder}/")


def worst_case_figure(cost: Cost, limits: Limits) -> Child:
    if limits.is_exceeded(worst=cost.worst):
        return tag("span.error", f"▲ {cost.worst:,}", title="over the budget")
    return f"{cost.worst:,}"
