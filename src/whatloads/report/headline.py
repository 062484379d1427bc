"""This module renders the tiles at the top of the page. Each shows one figure and links to its section."""

from collections.abc import Collection

from whatloads.agents.registry import NAMES
from whatloads.checks.check_run import CheckRun
from whatloads.checks.finding import Audit
from whatloads.model import Code, Context, Owner
from whatloads.report.markup import Html, tag


def tiles(result: CheckRun, contexts: Collection[Context]) -> Html:
    return tag(
        "div.tiles",
        _new_chat_tile(contexts),
        _worst_case_tile(result) if result.audit.costs else None,
        _files_tile(contexts),
        _findings_tile(result.audit),
    )


def _new_chat_tile(contexts: Collection[Context]) -> Html:
    costliest = max(contexts, key=lambda context: context.tokens)
    fewest_tokens = min(context.tokens for context in contexts)
    caption = f"to {NAMES[costliest.agent]}"
    if costliest.unmeasured:
        caption += ", and some unknown text"
    if fewest_tokens != costliest.tokens:
        caption += f"; the least is {fewest_tokens:,}"
    return _tile("In a new chat", costliest.tokens, "tokens", caption, section_id="size")


def _worst_case_tile(result: CheckRun) -> Html:
    """Show the most expensive of the chats that are over their budget, or else of all."""
    over = [cost for cost in result.audit.costs if result.limits[cost.agent].is_exceeded(worst=cost.worst)]
    cost = max(over or result.audit.costs, key=lambda cost: cost.worst)
    caption = f"to {NAMES[cost.agent]}"
    css_class = ""
    if budget := result.limits[cost.agent].budget:
        if over:
            caption += f"; over the budget of {budget.tokens:,}"
            css_class = "error"
        elif any(finding.code is Code.OVER_BUDGET and finding.is_unchecked for finding in result.audit.findings):
            caption += f"; the budget of {budget.tokens:,} could not be checked in full"
        else:
            caption += f"; within the budget of {budget.tokens:,}"
    return _tile("In the worst case", cost.worst, "tokens", caption, section_id="costs", css_class=css_class)


def _files_tile(contexts: Collection[Context]) -> Html:
    sent_paths = {part.path for context in contexts for part in context.owned_by(Owner.USER) if part.path}
    all_paths = sent_paths | {path for context in contexts for path in context.file_statuses}
    caption = f"of {len(all_paths):,} found"
    if sent_paths:
        caption += "; some only by name and description"
    unit = "file" if len(sent_paths) == 1 else "files"
    return _tile("Files sent", len(sent_paths), unit, caption, section_id="files")


def _findings_tile(audit: Audit) -> Html:
    severities = [severity for severity, count in audit.counts.items() if count]  # The most severe comes first.
    css_class = severities[0].value if severities else "sound"
    caption = audit.tally if audit.findings or audit.ignored or audit.baselined else "nothing to fix"
    unit = "finding" if len(audit.findings) == 1 else "findings"
    return _tile("To look at", len(audit.findings), unit, caption, section_id="findings", css_class=css_class)


def _tile(label: str, number: int, unit: str, caption: str, *, section_id: str, css_class: str = "") -> Html:
    figure = tag("span.figure", tag(f"b.{css_class}" if css_class else "b", f"{number:,}"), " ", unit)
    return tag("a.tile", tag("span.label", label), figure, tag("span.about", caption), href=f"#{section_id}")
