"""This module renders the Findings section: the findings by kind, and the folders that were not checked."""

from collections.abc import Sequence

from whatloads.agents.registry import NAMES
from whatloads.checks.codes import ABOUT
from whatloads.checks.finding import Audit, Finding, Severity
from whatloads.checks.grouping import alike, by_kind
from whatloads.model import Code
from whatloads.presentation.lists import split_off_rest
from whatloads.report.markup import Child, Html, details, path, prose, tag
from whatloads.wording import plural, series

_MEANINGS = {
    Severity.ERROR: "A budget or a test fails, or an agent refuses to start.",
    Severity.WARNING: "The model does not get what the author meant.",
    Severity.HINT: "The problem is minor, or it depends on an assumption.",
}
_MAX_MESSAGES_PER_KIND = 4
_MAX_PATHS_PER_MESSAGE = 5


def section(audit: Audit) -> Child:
    return _findings(audit), _skipped_folders(audit)


def anchor(severity: Severity, code: Code) -> str:
    """Return the id of the element that holds the findings of one kind."""
    return f"{severity}-{code}"


def _findings(audit: Audit) -> Child:
    ignored = f" The project's configuration ignores {plural(audit.ignored, 'finding')}." if audit.ignored else ""
    if not audit.findings:
        return tag("p.intro", f"whatloads found no problem with the way that these files load.{ignored}")
    legend = [tag("li", _badge(severity), _MEANINGS[severity]) for severity, count in audit.counts.items() if count]
    return (
        tag("p.intro", f"These problems change what a model gets. whatloads does not review the wording.{ignored}"),
        tag("ul.legend", legend),
        [_one_kind(severity, code, findings) for (severity, code), findings in by_kind(audit.findings).items()],
    )


def _one_kind(severity: Severity, code: Code, findings: Sequence[Finding]) -> Html:
    label = f"{code} × {len(findings):,}" if len(findings) > 1 else code
    heading = tag("h3", _badge(severity), tag("span.what", ABOUT[code]), tag("code", label))
    shown_groups, other_groups = split_off_rest(alike(findings), _MAX_MESSAGES_PER_KIND)
    messages = [_one_message(group) for group in shown_groups]
    if other_groups:
        other_count = sum(len(group) for group in other_groups)
        messages.append(details(plural(other_count, "more finding"), [_one_message(group) for group in other_groups]))
    return tag(f"article.kind.of-{severity}", heading, messages, id=anchor(severity, code))


def _one_message(findings: Sequence[Finding]) -> Html:
    """Render findings that differ only in their location."""
    first = findings[0]
    items = [tag("li", path(location)) for finding in findings for location in (finding.place, *finding.copies)]
    shown_items, other_items = split_off_rest(items, _MAX_PATHS_PER_MESSAGE)
    return tag(
        "div.finding",
        tag("ul.places", shown_items),
        details(plural(len(other_items), "more file"), tag("ul.places", other_items)) if other_items else None,
        tag("p", prose(first.message)),
        tag("p", tag("b", "Fix: "), prose(first.fix)),
        tag("p.note", "This affects ", series((NAMES[agent] for agent in first.agents), most=len(NAMES)), "."),
    )


def _badge(severity: Severity) -> Html:
    return tag(f"span.badge.{severity}", severity)


def _skipped_folders(audit: Audit) -> Child:
    if not audit.skipped:
        return None
    note = "whatloads did not check the instruction files in these folders, and does not count their tokens."
    items = [tag("li", path(f"{folder.path}/"), f" ({folder.reason})") for folder in audit.skipped]
    return tag("h3", "Skipped folders"), tag("p.note", note), tag("ul.places", items)
