"""This module renders one agent: a chart of its layers, the files that it does not send, and the prompt's text."""

from collections.abc import Hashable, Sequence
from itertools import groupby

from whatloads.agents.registry import AGENTS
from whatloads.analysis.chat_losses import kind_of
from whatloads.model import Context, Evidence, FileStatus, Layer, Owner, Part
from whatloads.presentation import chat_text
from whatloads.presentation.signs import glyph_status, not_loaded, part_remarks, sentence
from whatloads.report import chart
from whatloads.report.markup import Child, Html, details, more_item, path, prose, tag
from whatloads.report.side_by_side import glyph
from whatloads.wording import capitalised, plural

_EVIDENCE = {
    Evidence.RECORDED: "based on recordings of the real agent",
    Evidence.SOURCE: "based on the agent's source code",
    Evidence.DOCUMENTED: "based on the agent's documentation",
    Evidence.ASSUMED: "based on assumptions",
}
_MAX_BARS_PER_LAYER = 8
_LARGEST_FILES_SHOWN = 5
"""A layer with too many files has a bar for only this many, and one more for all the others."""
_MAX_LIST_ITEMS = 100
_MAX_TEXT_LENGTH = 200_000


def article(context: Context) -> Html:
    agent = AGENTS[context.agent]
    return tag(
        "article.agent",
        tag(
            "h3",
            agent.name,
            tag("span.total", tag("b", f"{context.tokens:,}{chat_text.more_mark(context)}"), " tokens"),
        ),
        tag("p.note", _introduction(context)),
        _layer_chart(context) if context.layers else tag("p", "This agent sends none of the repository's files."),
        _plugins(context),
        _unmeasured(context),
        _files_not_sent(context),
        _notices(context),
        details("The full prompt, in the order in which it is sent", _prompt(context)),
        id=agent.id,
    )


def _introduction(context: Context) -> str:
    agent = AGENTS[context.agent]
    sentences = [f"This prediction is {_EVIDENCE[agent.evidence]} ({agent.shown_version})."]
    kind = kind_of(context)
    if kind.subagent is not None:
        sentences.append(f"This is the prompt of its subagent {kind.subagent}.")
    elif kind.is_compacted:
        sentences.append("This is its prompt after a compaction.")
    sentences += chat_text.about_the_total(context)
    if context.vendor_tokens:
        sentences.append(f"Its built-in prompt adds about {context.vendor_tokens:,} tokens.")
    else:
        sentences.append("Its built-in prompt is not counted.")
    if context.scope:
        sentences.append(f"{capitalised(context.scope)}.")
    return " ".join(sentences)


def _layer_chart(context: Context) -> Html:
    largest_layer_tokens = max(layer.tokens for layer in context.layers)
    return tag("div.chart.layers", [_layer_rows(context, layer, largest_layer_tokens) for layer in context.layers])


def _layer_rows(context: Context, layer: Layer, full_width_tokens: int) -> list[Html]:
    """Render a bar for the whole layer, and below it a bar for each of its files."""

    def row(selector: str, label: Child, parts: Sequence[Part]) -> Html:
        bar = chart.bar(chart.tokens_by_segment(parts), full_width_tokens)
        return tag(selector, tag("span.name", label), bar, tag("span.n", f"{_total_tokens(parts):,}"))

    parts_by_file: dict[str, list[Part]] = {}
    for part in layer.parts:
        parts_by_file.setdefault(part.title, []).append(part)
    shown_files = list(parts_by_file.values())
    smaller_files = []
    if len(shown_files) > _MAX_BARS_PER_LAYER:
        by_size = sorted(shown_files, key=_total_tokens, reverse=True)
        shown_files, smaller_files = by_size[:_LARGEST_FILES_SHOWN], by_size[_LARGEST_FILES_SHOWN:]

    rows = [row("div.row.layer", layer.title, layer.parts)]
    rows += [row("div.row.file", _part_label(context, parts[0]), parts) for parts in shown_files]
    if smaller_files:
        label = tag("span.muted", plural(len(smaller_files), "smaller file"))
        rows.append(row("div.row.file", label, [part for parts in smaller_files for part in parts]))
    return rows


def _part_label(context: Context, part: Part) -> Child:
    label = [glyph(glyph_status(context, part)), path(part.title)]
    if remarks := part_remarks(part):
        label.append(tag("small", " ", "; ".join(remarks)))
    return label


def _plugins(context: Context) -> Child:
    items = []
    for plugin in context.plugins:
        tokens = context.plugin_tokens[plugin.id]
        cost = f" {plural(tokens, 'token')}" if tokens else None
        items.append(tag("li", glyph(plugin.status), path(plugin.id), cost, tag("div.muted", prose(sentence(plugin)))))
    return details(plural(len(items), "plugin"), tag("ul.reasons", items)) if items else None


def _unmeasured(context: Context) -> Child:
    items = []
    for source in context.unmeasured:
        limit = f", at most {plural(source.max_tokens, 'token')}" if source.max_tokens is not None else None
        title = capitalised(chat_text.source_title(source))
        items.append(tag("li", title, limit, tag("div.muted", chat_text.source_sentence(source))))
    return details(f"{plural(len(items), 'source')} of unknown text", tag("ul.remarks", items)) if items else None


def _files_not_sent(context: Context) -> Child:
    file_statuses = not_loaded(context).considered
    if not file_statuses:
        return None
    items = [_status_item(file_status) for file_status in file_statuses[:_MAX_LIST_ITEMS]]
    summary = f"{plural(len(file_statuses), 'file')} that the agent finds but does not send now"
    return details(summary, tag("ul.reasons", items, more_item(len(file_statuses) - len(items))))


def _status_item(file_status: FileStatus) -> Html:
    reason = tag(
        "div.muted",
        tag("b", f"{file_status.status.capitalize()}: "),
        prose(file_status.reason),
        " (assumed)" if file_status.evidence is Evidence.ASSUMED else None,
    )
    return tag("li", glyph(file_status.status), path(file_status.path), reason)


def _notices(context: Context) -> Child:
    messages = [*(notice.message for notice in context.warnings), *context.assumptions]
    if not messages:
        return None
    items = [tag("li", prose(message)) for message in messages[:_MAX_LIST_ITEMS]]
    summary = f"{plural(len(messages), 'notice')} about this prediction"
    return details(summary, tag("ul.remarks", items, more_item(len(messages) - len(items))))


def _prompt(context: Context) -> Html:
    note = "The agent itself adds the grey text. Square brackets stand for its built-in prompt."
    blocks = [_prompt_block(context, list(parts)) for _, parts in groupby(context.parts, _block_key)]
    return tag("div.prompt", tag("p.note", note), blocks)


def _block_key(part: Part) -> Hashable:
    """Neighbouring parts with the same key share a block: built-in text, the entries of an index, or one file."""
    if part.owner is Owner.BUILTIN:
        return part.owner
    if part.is_entry:
        return part.owner, part.layer
    return part.owner, part.layer, part.path, part.label


def _prompt_block(context: Context, parts: Sequence[Part]) -> Html:
    first = parts[0]
    text = "".join(part.text for part in parts)
    if first.owner is Owner.BUILTIN:
        return tag("pre.part.builtin", text.strip("\n"))

    heading: Child
    if first.owner is Owner.CHAT:
        heading = ("Attached: ", path(first.path)) if first.path else "The message"
    elif first.is_entry:
        heading = (glyph(glyph_status(context, first)), f"{first.layer} ({len(parts):,})")
    else:
        heading = _part_label(context, first)
    content = [
        tag("div.head", tag("span", heading), tag("span.n", plural(_total_tokens(parts), "token"))),
        # A browser drops a line break at the start of a pre, so this extra one protects the text's own.
        tag("pre", "\n", text[:_MAX_TEXT_LENGTH].rstrip("\n")),
    ]
    if len(text) > _MAX_TEXT_LENGTH:
        note = f"This page leaves out the last {len(text) - _MAX_TEXT_LENGTH:,} characters. The model gets them."
        content.append(tag("p.note", note))
    return tag(f"div.part.{first.owner}", content)


def _total_tokens(parts: Sequence[Part]) -> int:
    return sum(part.tokens for part in parts)
