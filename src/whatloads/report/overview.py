"""The headline figures, the chart of all agents, and the cost from each folder."""

from collections.abc import Mapping

from whatloads.agents.registry import NAMES
from whatloads.findings.cost.budget import COSTS_LEFT_OUT, by_folder, worst_of_each
from whatloads.findings.finding import Cost, Severity
from whatloads.findings.outcome import Outcome
from whatloads.model import Code, Context, Owner
from whatloads.report import chart
from whatloads.report.chart import Share
from whatloads.report.markup import Child, Html, fold, joined, path, table, tag
from whatloads.wording import plural

_MOST_FOLDERS = 15


def headline(outcome: Outcome, contexts: Mapping[str, Context]) -> Html:
    costliest = max(contexts.values(), key=lambda context: context.tokens)
    least = min(context.tokens for context in contexts.values())
    spread = f"; the least is {least:,}" * (least != costliest.tokens)
    tiles = [_tile("size", "In a new chat", f"{costliest.tokens:,}", "tokens", f"to {NAMES[costliest.agent]}{spread}")]
    if outcome.audit.costs:
        worst, budget = max(outcome.audit.costs, key=lambda cost: cost.worst), outcome.budget
        is_over = budget is not None and worst.worst > budget
        about = f"to {NAMES[worst.agent]}"
        if is_over:
            about += f"; over the budget of {budget:,}"
        elif any(finding.code is Code.OVER_BUDGET for finding in outcome.audit.findings):
            about += f"; the budget of {budget:,} could not be checked in full"
        elif budget is not None:
            about += f"; within the budget of {budget:,}"
        tiles.append(_tile("costs", "In the worst case", f"{worst.worst:,}", "tokens", about, "error" * is_over))
    sent = {part.path for context in contexts.values() for part in context.owned_by(Owner.USER)} - {None}
    judged = sent.union(*(context.file_statuses for context in contexts.values()))
    about = f"of {len(judged):,} found; some only by name and description" if sent else f"of {len(judged):,} found"
    tiles.append(_tile("files", "Files sent", f"{len(sent):,}", "file" + "s" * (len(sent) != 1), about))
    count = len(outcome.audit.findings)
    gravest = next((severity.value for severity, found in outcome.audit.counts.items() if found), "sound")
    about = outcome.audit.tally if count or outcome.audit.ignored else "nothing to mend"
    tiles.append(_tile("findings", "To look at", f"{count:,}", "finding" + "s" * (count != 1), about, gravest))
    return tag("div.tiles", tiles)


def _tile(section: str, label: str, figure: str, unit: str, about: str, tone: str = "") -> Html:
    number = tag("span.figure", tag(f"b.{tone}" if tone else "b", figure), " ", unit)
    return tag("a.tile", tag("span.label", label), number, tag("span.about", about), href=f"#{section}")


def size(outcome: Outcome, contexts: Mapping[str, Context]) -> Child:
    worst = {cost.agent: cost for cost in worst_of_each(outcome.audit.costs)}
    bars = {agent: chart.shares(context.owned_by(Owner.USER)) for agent, context in contexts.items()}
    for agent, cost in worst.items():
        if (more := cost.worst - contexts[agent].tokens) > 0:
            bars[agent][Share.WORST] = more
    most = max(sum(tokens.values()) for tokens in bars.values())
    # A budget far beyond every bar would squeeze them all.
    limit = outcome.budget if outcome.budget is not None and outcome.budget <= 3 * most else None
    heads = tag(
        "div.row.heads", tag("span"), tag("span"), tag("span.n", "new chat"), tag("span.n", "worst" * bool(worst))
    )
    rows = (
        tag(
            "div.row",
            tag("a", NAMES[agent], href=f"#{agent}"),
            chart.bar(bars[agent], max(most, limit or 0), limit),
            tag("b.n", f"{context.tokens:,}"),
            tag("span.n", _judged(worst[agent], outcome.budget) if agent in worst else None),
        )
        for agent, context in contexts.items()
    )
    about = (
        "The team's own text, in tokens. A token is about three quarters of a word. All of it is sent again with each "
        "turn of a chat, and takes room from the work itself."
    )
    legend = chart.legend({share for tokens in bars.values() for share in tokens}, limit)
    return tag("p.intro", about), tag("div.chart.totals", heads, rows), legend


def costs(outcome: Outcome) -> Child:
    found, budget = outcome.audit.costs, outcome.budget
    if not found:
        return tag("p.intro", f"{COSTS_LEFT_OUT} To get it, make this page with ", tag("code", "--all"), ".")
    about = (
        "What an agent sends depends on the folder in which it is started, and on the files that it reads or is "
        "given. The worst case is the dearest start folder with the dearest single file."
    )
    heads = (tag("th", "Agent"), tag("th.n", "At the start"), tag("th.n", "Worst"), tag("th.where", "When started in"))
    rows = (
        tag(
            "tr",
            tag("th", NAMES[cost.agent], scope="row"),
            tag("td.n", f"{cost.at_start:,}"),
            tag("td.n", tag("b", _judged(cost, budget))),
            tag("td.where", _folder(cost.start), cost.attachment and tag("div.muted", "with ", path(cost.attachment))),
        )
        for cost in worst_of_each(found)
    )
    is_over = budget is not None and any(cost.worst > budget for cost in found)
    note = "▲ is over the budget." if is_over else ""
    return tag("p.intro", about), table("plain", heads, rows), _by_folder(outcome), tag("p.note", note)


def skipped_folders(outcome: Outcome) -> Child:
    if not outcome.audit.skipped:
        return None
    about = "The instruction files in these folders were not checked, and do not count toward the costs."
    items = (tag("li", path(f"{folder.path}/"), f" ({folder.reason})") for folder in outcome.audit.skipped)
    return tag("h3", "Skipped folders"), tag("p.note", about), tag("ul.places", items)


def _by_folder(outcome: Outcome) -> Child:
    agents, everything = outcome.audit.agents, by_folder(outcome.audit.costs)
    if len(everything) < 2:
        return None

    def cell(cost: Cost | None) -> Html:
        if cost is None:
            return tag("td.muted", "·")
        at_start = tag("small", f"{cost.at_start:,}") if cost.at_start != cost.worst else None
        return tag("td", _judged(cost, outcome.budget), at_start, title=cost.attachment and f"with {cost.attachment}")

    def grid(starts: list[str]) -> Html:
        rows = (
            tag("tr", tag("th", _folder(start), scope="row"), (cell(everything[start].get(a)) for a in agents))
            for start in starts
        )
        return table("matrix.figures", (tag("th", "Started in"), map(agent_heading, agents)), rows)

    costliest = by_folder(outcome.audit.costs, _MOST_FOLDERS)
    rest = [start for start in everything if start not in costliest]
    about = (
        "The worst case from each folder that holds agent files; the small figure is the cost with no file attached. "
        "A dot means that the folder holds nothing for that agent."
    )
    more = fold(f"{plural(len(rest), 'more folder')}, none costlier than these", grid(rest)) if rest else None
    return tag("h3", "By start folder"), tag("p.note", about), grid(list(costliest)), more


def agent_heading(agent: str) -> Html:
    return tag("th", NAMES[agent], scope="col")


def _folder(start: str) -> Child:
    return "the root" if start == "." else path(f"{start}/")


def _judged(cost: Cost, budget: int | None) -> Html:
    if budget is not None and cost.worst > budget:
        return tag(f"span.{Severity.ERROR}", f"▲ {cost.worst:,}", title="over the budget")
    return joined(f"{cost.worst:,}")
