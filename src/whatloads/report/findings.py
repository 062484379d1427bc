"""The findings, by kind."""

from collections.abc import Sequence

from whatloads.agents.registry import NAMES
from whatloads.findings.codes import ABOUT
from whatloads.findings.finding import Finding, Severity
from whatloads.findings.grouping import alike, by_kind
from whatloads.findings.outcome import Outcome
from whatloads.model import Code
from whatloads.report.markup import Child, Html, fold, path, prose, tag
from whatloads.wording import plural, series

_MEANINGS = {
    Severity.ERROR: "breaks a limit or a test that the team set, or stops an agent",
    Severity.WARNING: "the model does not get what the author meant",
    Severity.HINT: "is minor, or rests on a guess",
}
_MOST_OPEN = 4
_MOST_PLACES = 5


def findings(outcome: Outcome) -> Child:
    found = outcome.audit
    ignored = f" The team has chosen to leave out {plural(found.ignored, 'finding')}." * bool(found.ignored)
    if not found.findings:
        return tag("p.intro", f"Nothing was found that keeps a model from getting the text as it was meant.{ignored}")
    keys = (
        tag("li", _badge(severity), _MEANINGS[severity]) for severity, count in outcome.audit.counts.items() if count
    )
    return (
        tag("p.intro", f"Faults that change what a model receives. The wording of the files is not judged.{ignored}"),
        tag("ul.legend", keys),
        (_kind(*kind, each) for kind, each in by_kind(found.findings).items()),
    )


def _badge(severity: Severity) -> Html:
    return tag(f"span.badge.{severity}", severity)


def _kind(severity: Severity, code: Code, findings: Sequence[Finding]) -> Html:
    groups = alike(findings)
    shown = len(groups) if len(groups) <= _MOST_OPEN + 1 else _MOST_OPEN
    rest = fold(f"{sum(map(len, groups[shown:])):,} more", map(_group, groups[shown:])) if groups[shown:] else None
    count = f" × {len(findings):,}" * (len(findings) > 1)
    heading = tag("h3", _badge(severity), tag("span.what", ABOUT[code].removesuffix(".")), tag("code", code + count))
    return tag(f"article.kind.of-{severity}", heading, map(_group, groups[:shown]), rest)


def _group(group: Sequence[Finding]) -> Html:
    first = group[0]
    places = [tag("li", path(shown)) for finding in group for shown in (finding.place, *finding.copies)]
    shown = len(places) if len(places) <= _MOST_PLACES + 1 else _MOST_PLACES
    rest = places[shown:]
    return tag(
        "div.finding",
        tag("ul.places", places[:shown]),
        fold(plural(len(rest), "more file"), tag("ul.places", rest)) if rest else None,
        tag("p", prose(first.message)),
        tag("p", tag("b", "Fix: "), prose(first.fix)),
        tag("p.note", "Affects ", series((NAMES[agent] for agent in first.agents), most=len(NAMES)), "."),
    )
