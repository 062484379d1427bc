"""The Prompt tab lists the prompt's layers in the agent's order, and then what is not in them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from whatloads import paths
from whatloads.live.snapshot import Snapshot
from whatloads.model import Context, Evidence, FileStatus, Layer, Owner, Part, Status
from whatloads.presentation import chat_text
from whatloads.presentation.signs import (
    GLYPHS,
    Fold,
    about,
    fold,
    glyph_status,
    group_lookups,
    not_loaded,
    sentence,
    signed,
)
from whatloads.tui.panes.pane import FOLD, TabPane
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.outline import Row
from whatloads.wording import plural

NOTICES = "Notices"


class Layers(TabPane):
    TITLE = "3 Layers of the prompt"
    HELP = "The parts of the prompt in the agent's order, with their tokens. A part that has just changed is marked."
    BINDINGS: ClassVar[list[BindingType]] = [
        FOLD,
        Binding("s", "sort", "sort by size", id="sort", tooltip="sort by size, or in the prompt's order"),
    ]

    def watch_snapshot(self, previous: Snapshot, snapshot: Snapshot) -> None:
        self.redraw()
        old, new = previous.context, snapshot.context
        if old and new and old.scenario != new.scenario and not self.outline.has_focus:
            # The first row is the total, which always changes.
            changed = [index for index, row in enumerate(self.outline.rows) if row.change and index > 0]
            if changed:
                self.outline.bring_into_view(changed[0], changed[-1])

    def status(self) -> str:
        if self.search_text:
            return f"{sum(row.is_open is None and row.selection is not None for row in self.outline.rows):,} found"
        return "largest first" if self._sorts_by_size else "in the prompt's order"

    def show_notices(self) -> None:
        self.outline.set_open(NOTICES, True)
        if (index := self.outline.index_of(NOTICES)) is None:
            self.notify("There are no notices.")
            return
        self.outline.bring_into_view(index, len(self.outline.rows) - 1)
        self.outline.move_to(index + 1)

    def rows(self) -> Iterator[Row]:
        if not (context := self.snapshot.context):
            return
        if not self.search_text:
            yield Row(
                "prompt",
                "From your files",
                Selection(),
                tone="strong",
                note=_total_note(context),
                share=(0, 0),
                figures=(about(context.tokens) + chat_text.more_mark(context),),
                figure_tone="strong",
                change=self.snapshot.changes.total or None,
            )
        yield from self._losses(context)
        layers = sorted(context.layers, key=lambda layer: -layer.tokens) if self._sorts_by_size else context.layers
        largest_tokens = max((layer.tokens for layer in layers), default=0)
        for layer in layers:
            yield from self._layer(context, layer, largest_tokens)
        yield from self._plugins(context)
        yield from self._unmeasured(context)
        yield from self._not_loaded(context)
        yield from self._notices(context)
        yield from self._not_from_files(context, Owner.CHAT, "Message and attachments", context.chat_tokens)
        yield from self._not_from_files(context, Owner.BUILTIN, "Built-in prompt", context.vendor_tokens)
        yield from self._lookups(context)

    def _losses(self, context: Context) -> Iterable[Row]:
        comparison = self.snapshot.chat_losses
        if comparison is None or not comparison.losses:
            return ()

        def rows() -> Iterator[Row]:
            for loss in comparison.losses:
                title = chat_text.loss_title(loss)
                if loss.paths and not loss.is_index:
                    selection = Selection("file", loss.paths[0])
                else:
                    selection = Selection("text", detail=f"{title}: {loss.reason or 'this chat does not get it.'}")
                yield Row(
                    ("lost", loss.title),
                    title,
                    selection,
                    depth=1,
                    glyph=GLYPHS[loss.status],
                    glyph_tone=loss.status,
                    note=loss.reason,
                    figures=(signed(-loss.tokens),),
                )

        head = Row(
            "lost",
            chat_text.losses_title(context),
            Selection("text", detail=chat_text.losses_summary(context, comparison)),
            tone="strong",
            figures=(signed(-comparison.lost_tokens),),
            figure_tone="strong",
        )
        return self._group(head, rows(), open_by_default=True)

    def _plugins(self, context: Context) -> Iterable[Row]:
        if not context.plugins:
            return ()
        rows = (
            Row(
                ("plugin", plugin.id),
                plugin.id,
                Selection("plugin", detail=plugin.id),
                depth=1,
                glyph=GLYPHS[plugin.status],
                glyph_tone=plugin.status,
                note="" if plugin.status.reaches_the_model else sentence(plugin),
                figures=(f"{context.plugin_tokens[plugin.id]:,}" if context.plugin_tokens[plugin.id] else "-",),
            )
            for plugin in context.plugins
        )
        head = Row(
            "plugins",
            f"Plugins ({len(context.plugins):,})",
            Selection("text", detail="Each plugin's tokens are its share of the layers above."),
            tone="strong",
            note="included in the figures above" if context.plugin_tokens else "they add nothing",
            figures=(f"{context.plugin_tokens.total():,}",),
            figure_tone="dim",
        )
        return self._group(head, rows, open_by_default=bool(context.plugin_tokens))

    def _unmeasured(self, context: Context) -> Iterable[Row]:
        if not context.unmeasured:
            return ()
        rows = (
            Row(
                source,
                chat_text.source_title(source),
                # The selection has no path, because the preview would show the declaration with its secrets.
                Selection("text", detail=chat_text.source_sentence(source)),
                depth=1,
                glyph="?",
                glyph_tone="dim",
                note=source.path or "",
                figures=(chat_text.source_size(source),),
            )
            for source in context.unmeasured
        )
        unknown_text = chat_text.unknown_text(context.unmeasured)
        selection = Selection("text", detail=f"The totals leave out {unknown_text}.")
        title = f"Not measured ({len(context.unmeasured):,})"
        head = Row("unmeasured", title, selection, tone="strong", note=unknown_text)
        return self._group(head, rows, open_by_default=False)

    def _lookups(self, context: Context) -> Iterator[Row]:
        rows = (
            Row(
                (lookup.group, lookup.place),
                lookup.place,
                Selection("lookups"),
                depth=1,
                glyph="✓" if lookup.present else " ",
                glyph_tone="loaded",
                tone="" if lookup.present else "dim",
                note=lookup.group,
            )
            for lookups in group_lookups(context).values()
            for lookup in lookups
        )
        head = Row("lookups", "Where the agent looked", Selection("lookups"), tone="dim")
        return self._group(head, rows, open_by_default=False)

    def _group(self, head: Row, rows: Iterable[Row], *, open_by_default: bool) -> Iterator[Row]:
        """Yield the heading, and the rows if the group is open. A filter opens every group that has a match."""
        if wanted := self.search_text.lower():
            rows = [row for row in rows if row.is_open is None and wanted in f"{row.title} {row.note}".lower()]
            if not rows:
                return
        head.is_open = bool(wanted) or self.outline.is_open(head.key, open_by_default)
        yield head
        if head.is_open:
            yield from rows

    def _layer(self, context: Context, layer: Layer, largest_tokens: int) -> Iterator[Row]:
        is_index = all(part.is_entry for part in layer.parts)
        cut = sum(bool(part.cut) for part in layer.parts)
        head = Row(
            layer.title,
            f"{layer.title} ({len(layer.parts):,})" if is_index else layer.title,
            Selection("layer", layer=layer.title),
            tone="strong",
            note=f"{cut:,} cut" if cut else "",
            figures=(f"{layer.tokens:,}",),
            figure_tone="strong",
            share=(layer.tokens, largest_tokens),
            change=self.snapshot.changes.layers.get(layer.title),
        )
        return self._group(head, self._parts(context, layer.parts, largest_tokens), open_by_default=not is_index)

    def _parts(self, context: Context, parts: Sequence[Part], largest_tokens: int) -> Iterator[Row]:
        repeats: Counter[object] = Counter()
        for part in sorted(parts, key=lambda part: -part.tokens) if self._sorts_by_size else parts:
            key = (part.layer, part.path or part.label)
            repeats[key] += 1
            status = glyph_status(context, part)
            if part.path:
                selection = Selection("file", part.path, part.layer)
            else:
                selection = Selection("layer", part.path, part.layer, part.label)
            yield Row(
                (*key, repeats[key]),
                part.title,
                selection,
                depth=1 if self._sorts_by_size else 1 + part.depth,
                glyph=GLYPHS[status],
                glyph_tone=status,
                note=_part_note(context, part),
                figures=(f"{part.tokens:,}",),
                share=(part.tokens, largest_tokens),
                change=self.snapshot.changes.parts.get(key),
            )

    def _not_from_files(self, context: Context, owner: Owner, title: str, tokens: int | None) -> Iterable[Row]:
        parts = [part for part in context.owned_by(owner) if part.title]
        rows = (
            Row(
                (owner, index),
                part.title,
                Selection("layer", part.path, "", part.label),
                depth=1,
                glyph=" ",
                tone="dim",
                figures=(about(part.tokens or None),),
                figure_tone="dim",
            )
            for index, part in enumerate(parts)
        )
        selection = Selection("text", detail=f"{title}: this is not counted among the tokens from your files.")
        head = Row(owner, title, selection, tone="dim", figures=(about(tokens),), figure_tone="dim")
        return self._group(head, rows, open_by_default=False) if parts else ()

    def _not_loaded(self, context: Context) -> Iterable[Row]:
        considered, ignored = not_loaded(context)
        counts = Counter(file_status.status for file_status in considered) + Counter({Status.IGNORED: len(ignored)})
        summary = ", ".join(f"{count:,} {status}" for status, count in counts.items())

        def rows() -> Iterator[Row]:
            yield from (self._file_row(file_status, 1) for file_status in considered)
            yield from self._folded(ignored if self.search_text else fold(ignored), 1)

        selection = Selection("text", detail=f"Files whose text is not in the prompt: {summary}.")
        head = Row("not loaded", f"Not loaded ({counts.total():,})", selection, tone="strong", note=summary)
        return self._group(head, rows(), open_by_default=not context.layers) if counts else ()

    def _folded(self, items: Iterable[Fold | FileStatus], depth: int) -> Iterator[Row]:
        for item in items:
            if isinstance(item, FileStatus):
                yield self._file_row(item, depth)
                continue
            key = ("ignored", item.folder)
            is_open = self.outline.is_open(key, False)
            note = plural(len(item.file_statuses), "ignored file")
            yield Row(
                key,
                f"{item.folder}/",
                Selection("folder", item.folder),
                depth=depth,
                is_open=is_open,
                tone="dim",
                note=note,
            )
            if is_open:
                yield from self._folded(fold(item.file_statuses, item.folder), depth + 1)

    def _file_row(self, file_status: FileStatus, depth: int) -> Row:
        return Row(
            ("status", file_status.path),
            file_status.path,
            Selection("file", file_status.path),
            depth=depth,
            glyph=GLYPHS[file_status.status],
            glyph_tone=file_status.status,
            tone="dim" if file_status.status is Status.IGNORED else "",
            note=f"{file_status.status}: {file_status.reason}",
            change=self.snapshot.changes.files.get(file_status.path),
        )

    def _notices(self, context: Context) -> Iterable[Row]:
        def rows() -> Iterator[Row]:
            for notice in context.warnings:
                selection = Selection("text", notice.path, detail=notice.message, line=notice.line)
                about_file = f"{paths.name(notice.path)}: " if notice.path else ""
                yield Row(notice, about_file + notice.text, selection, depth=1, glyph="⚠", glyph_tone="truncated")
            for assumption in context.assumptions:
                selection = Selection("text", detail=f"Assumption: {assumption}")
                yield Row(assumption, assumption, selection, depth=1, glyph="?", glyph_tone="dim", tone="dim")

        title = f"Notices ({len(context.warnings)})" if context.warnings else "Assumptions"
        note = (
            f"and {plural(len(context.assumptions), 'assumption')}" if context.warnings and context.assumptions else ""
        )
        selection = Selection(
            "text", detail="These remarks apply beyond one file's status, or say what whatloads assumed."
        )
        head = Row(NOTICES, title, selection, tone="strong" if context.warnings else "dim", note=note)
        return self._group(head, rows(), open_by_default=False) if context.warnings or context.assumptions else ()


def _total_note(context: Context) -> str:
    count = context.model_tokens
    return f"{count.model} counts {about(count.estimate)}" if count and context.tokens else "the whole prompt"


def _part_note(context: Context, part: Part) -> str:
    notes = [part.note] if part.note else []
    if part.cut:
        notes.append("cut")
    if part.trigger:
        notes.append(f"for {paths.name(part.trigger)}")
    file_status = context.file_statuses.get(part.path or "")
    if file_status and file_status.evidence is Evidence.ASSUMED:
        notes.append("assumed")
    return ", ".join(notes)
