"""One agent: its layers as a chart, what stays out and why, and the assembled text."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from whatloads.agents.registry import AGENTS
from whatloads.model import Context, Evidence, FileStatus, Layer, Owner, Part
from whatloads.presentation.signs import glyph_status, not_loaded
from whatloads.report import chart
from whatloads.report.markup import Child, Html, fold, path, prose, tag
from whatloads.report.side_by_side import sign
from whatloads.wording import capitalised, plural

_EVIDENCE = {
    Evidence.RECORDED: "Its rules were recorded from the real agent",
    Evidence.SOURCE: "Its rules were read from its source code",
    Evidence.DOCUMENTED: "Its rules are taken from its documentation",
    Evidence.ASSUMED: "Its rules are a guess",
}
_MOST_BARS = 8
_MOST_ABSENT = 100
_LONGEST_TEXT = 200_000


def section(context: Context) -> Html:
    agent = AGENTS[context.agent]
    vendor = context.vendor_tokens
    facts = f"Version {agent.version}. {_EVIDENCE[agent.evidence]}. "
    facts += f"The vendor's own text adds about {vendor:,} tokens." if vendor else "The vendor's own text comes on top."
    if context.scope:
        scope = f"{context.scope[:-1]}at the root" if context.scope.endswith(" .") else context.scope
        facts += f" {capitalised(scope)}."
    most = max((layer.tokens for layer in context.layers), default=0)
    layers = tag("div.chart.layers", (_layer(context, layer, most) for layer in context.layers))
    return tag(
        "article.agent",
        tag("h3", agent.name, tag("span.total", tag("b", f"{context.tokens:,}"), " tokens")),
        tag("p.note", facts),
        layers if context.layers else tag("p", "None of the team's text is sent."),
        _absent(context),
        _remarks(context),
        fold("The assembled text, in the order in which it is sent", tag("div.prompt", _prompt(context))),
        id=agent.id,
    )


def _layer(context: Context, layer: Layer, most: int) -> Child:
    def row(name: str, label: Child, parts: Sequence[Part]) -> Html:
        tokens = sum(part.tokens for part in parts)
        return tag(name, tag("span.name", label), chart.bar(chart.shares(parts), most), tag("span.n", f"{tokens:,}"))

    by_file: dict[str, list[Part]] = {}
    for part in layer.parts:
        by_file.setdefault(part.title, []).append(part)
    files, rest = list(by_file.values()), []
    if len(files) > _MOST_BARS:
        files.sort(key=lambda parts: -sum(part.tokens for part in parts))
        files, rest = files[: _MOST_BARS - 3], files[_MOST_BARS - 3 :]
    others = tag("span.muted", f"{len(rest):,} smaller ones")
    return (
        row("div.row.layer", layer.title, layer.parts),
        (row("div.row.file", _label(context, parts[0]), parts) for parts in files),
        row("div.row.file", others, [part for parts in rest for part in parts]) if rest else None,
    )


def _label(context: Context, part: Part) -> Child:
    remarks = "; ".join(filter(None, (part.note, part.trigger and f"for {part.trigger}", part.cut)))
    return sign(glyph_status(context, part)), path(part.title), remarks and tag("small", " ", remarks)


def _absent(context: Context) -> Child:
    considered, _ = not_loaded(context)
    if not considered:
        return None
    more = tag("li.muted", f"and {len(considered) - _MOST_ABSENT:,} more") if considered[_MOST_ABSENT:] else None
    summary = f"{plural(len(considered), 'file')} that it knows of and does not send, and why"
    return fold(summary, tag("ul.reasons", map(_reason, considered[:_MOST_ABSENT]), more))


def _reason(file_status: FileStatus) -> Html:
    guess = " (a guess)" * (file_status.evidence is Evidence.ASSUMED)
    why = tag("div.muted", tag("b", f"{file_status.status.capitalize()}: "), prose(file_status.reason), guess)
    return tag("li", sign(file_status.status), path(file_status.path), why)


def _remarks(context: Context) -> Child:
    remarks = [*(notice.message for notice in context.warnings), *context.assumptions]
    if not remarks:
        return None
    more = tag("li.muted", f"and {len(remarks) - _MOST_ABSENT:,} more") if remarks[_MOST_ABSENT:] else None
    listed = tag("ul.remarks", (tag("li", prose(remark)) for remark in remarks[:_MOST_ABSENT]), more)
    return fold(f"{plural(len(remarks), 'notice')} on this prediction", listed)


def _prompt(context: Context) -> Iterator[Html]:
    """The vendor's pieces run together, as do the lines of an index."""
    explanation = "Grey text is added by the agent. In square brackets, it stands for its vendor's own prose."
    yield tag("p.note", explanation)
    for _, run in groupby(context.parts, _block_of):
        parts = list(run)
        first, text = parts[0], "".join(part.text for part in parts)
        heading: Child
        if first.owner is Owner.BUILTIN:
            yield tag("pre.part.vendor", text.strip("\n"))
            continue
        if first.owner is Owner.CHAT:
            heading = ("Attached: ", path(first.path)) if first.path else "The message"
        elif first.is_entry:
            heading = (sign(glyph_status(context, first)), f"{first.layer} ({len(parts):,})")
        else:
            heading = _label(context, first)
        tokens = tag("span.n", plural(sum(part.tokens for part in parts), "token"))
        left_out = f"This page leaves out the last {len(text) - _LONGEST_TEXT:,} characters, which the model does get."
        yield tag(
            f"div.part.{first.owner}",
            tag("div.head", tag("span", heading), tokens),
            # A browser drops the line break that opens a pre.
            tag("pre", "\n", text[:_LONGEST_TEXT].rstrip("\n")),
            tag("p.note", left_out) if len(text) > _LONGEST_TEXT else None,
        )


def _block_of(part: Part) -> tuple[object, ...]:
    if part.owner is Owner.BUILTIN:
        return (part.owner,)
    return (part.owner, part.layer) if part.is_entry else (part.owner, part.layer, part.path, part.label)
