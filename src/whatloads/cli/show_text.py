"""The text that `whatloads show` prints: the totals, what loads, what does not, and the problems."""

from collections.abc import Sequence
from dataclasses import dataclass

from whatloads.agents.registry import AGENTS
from whatloads.analysis.applications import Application
from whatloads.analysis.chat_losses import ChatLosses, Loss
from whatloads.analysis.descriptions import description_of
from whatloads.cli import overview
from whatloads.cli.common import glyph
from whatloads.cli.folding import Folded, Listing, Page, assumed_count, broken_paths, notice_listing, status_counts
from whatloads.cli.heading import heading
from whatloads.cli.output import Row, Span, Styled, bold, dim, paragraph, titled
from whatloads.disk.disk import Disk
from whatloads.formats.tokens import count_tokens
from whatloads.model import Attachment, Context, Evidence, FileStatus, Layer, Lookup, Part, Plugin, Status
from whatloads.presentation import chat_text, signs
from whatloads.presentation.signs import about
from whatloads.wording import clipped, plural, series

_BAR_WIDTH = 20
_LONGEST_DESCRIPTION = 100
_MOST_OF_A_KIND = 3
"""How many entries of an index, or unloaded files of one status, the folded output shows."""
_MAIN_SHARE = 3
"""Loaded files and problems get this much more of the room than the other lists."""
_TEXT_COLUMN = 12
"""The column after a token count and a glyph."""
_PATH_COLUMN = 14
"""The column after a glyph and a status."""
_UNLOADED_STATUSES = (Status.SHADOWED, Status.EXCLUDED, Status.WAITING, Status.IGNORED)


@dataclass(frozen=True)
class ShowText:
    context: Context
    disk: Disk
    main_chat: ChatLosses | None
    applications: Sequence[Application]
    unfold: bool

    def page(self) -> Page:
        applications = overview.page(self.applications, unfold=self.unfold)
        # Until an application is chosen, the rest is about an arbitrary one, so the choice comes first.
        is_undetermined = self.context.target is not None and self.context.target.is_arbitrary
        return [
            *heading(self.context),
            *self._totals(),
            *(applications if is_undetermined else ()),
            *self._losses(),
            self._attachments(),
            *self._loaded(),
            *(() if is_undetermined else applications),
            self._plugins(),
            *self._not_loaded(),
            *self._unmeasured(),
            *self._assumptions(),
            *self._problems(),
            notice_listing(self.context),
        ]

    def _totals(self) -> list[Row]:
        context = self.context
        builtin_total = f"   built-in prompt {about(context.vendor_tokens)}"
        rows = [Row([bold(f"{about(context.tokens)} tokens from your files")], [builtin_total], indent=2)]
        if context.model_tokens and context.tokens:
            rows.append(paragraph(dim(chat_text.model_count(context.model_tokens))))
        if context.chat_tokens:
            chat_total = about(context.chat_tokens)
            rows.append(paragraph(dim(f"The message and the attachments themselves add {chat_total} tokens.")))
        if context.unmeasured:
            sources = chat_text.unknown_text(context.unmeasured, with_names=not self.unfold)
            rows.append(paragraph(Styled(f"The totals leave out {sources}.", "yellow")))
        return rows

    def _attachments(self) -> Listing[Attachment]:
        def rows_of(attachment: Attachment) -> list[Row]:
            if attachment.why_no_effect:
                effect = f"loads nothing: {attachment.why_no_effect}"
            else:
                parts = self.context.triggered_by(attachment.path)
                effect = f"loads {about(_tokens(parts))} tokens from {plural(len(parts), 'file')}"
                if self.unfold:
                    effect += f": {series((part.title for part in parts), most=len(parts))}"
            return [Row([f"  {attachment.path}  "], [dim(effect)], indent=4)]

        return Listing(
            title=titled("Attached"),
            items=self.context.attachments,
            rows_of=rows_of,
            summarise=lambda folded: paragraph(dim(folded.label("attachment")), indent=2),
            importance=lambda attachment: _tokens(self.context.triggered_by(attachment.path)),
            least=1,
            share=_MAIN_SHARE,
        )

    def _losses(self) -> Page:
        if not self.main_chat:
            return []

        def rows_of(loss: Loss) -> list[Row]:
            head: list[Span] = [
                f"{signs.signed(-loss.tokens):>8}  ",
                glyph(loss.status),
                f"{chat_text.loss_title(loss)}  ",
            ]
            return [Row(head, [dim(loss.reason)], _TEXT_COLUMN)]

        def summarise(folded: Folded[Loss]) -> Row:
            return _summary(signs.signed(-sum(loss.tokens for loss in folded.items)), folded.label("item"))

        summary = chat_text.losses_summary(self.context, self.main_chat)
        return [
            *titled(chat_text.losses_title(self.context), dim(f"  {summary}")),
            Listing(
                items=self.main_chat.losses,
                rows_of=rows_of,
                summarise=summarise,
                importance=lambda loss: loss.tokens,
                share=_MAIN_SHARE,
            ),
        ]

    def _loaded(self) -> Page:
        if self.context.layers:
            layers = self.context.layers if self.unfold else _layers_by_interest(self.context)
            largest_tokens = max(layer.tokens for layer in layers)
            return [self._layer(layer, largest_tokens) for layer in layers]
        if self.main_chat and self.main_chat.losses:
            return []
        return self._where_the_agent_looked()

    def _layer(self, layer: Layer, largest_tokens: int) -> Listing[int]:
        """The items are positions in the layer, because a part's importance depends on the imports that follow it."""
        parts = layer.parts
        is_index = _is_index(layer)
        name = f"{layer.title} ({len(parts):,})" if is_index else layer.title
        bar = Styled(signs.bar(layer.tokens, largest_tokens, _BAR_WIDTH), "blue")

        def summarise(folded: Folded[int]) -> Row:
            hidden = [parts[position] for position in folded.items]
            statuses = self.context.file_statuses
            assumed = assumed_count(statuses[part.path] for part in hidden if part.path and part.path in statuses)
            return _summary(f"{_tokens(hidden):,}", folded.label("file", assumed))

        return Listing(
            title=titled(f"{layer.tokens:>8,}  {name:23} ", bar),
            items=range(len(parts)),
            rows_of=lambda position: self._part_rows(parts[position]),
            summarise=summarise,
            importance=lambda position: _largest_with_imports(parts, position),
            keeps_order=not is_index,
            most=_MOST_OF_A_KIND if is_index else None,
            share=1 if is_index else _MAIN_SHARE,
        )

    def _part_rows(self, part: Part) -> list[Row]:
        remarks = signs.part_remarks(part, with_trigger=self.unfold or len(self.context.attachments) > 1)
        file_status = self.context.file_statuses.get(part.path or "")
        if file_status and file_status.evidence is Evidence.ASSUMED:
            remarks.append(signs.EVIDENCE[Evidence.ASSUMED])
        nesting = "  " * part.depth
        head: list[Span] = [
            f"{part.tokens:>8,}  {nesting}",
            glyph(signs.glyph_status(self.context, part)),
            f"{part.title}  ",
        ]
        indent = _TEXT_COLUMN + len(nesting)
        rows = [Row(head, [dim("; ".join(remarks))], indent)]
        if part.path and not part.is_entry:  # The description is all that an index entry holds.
            rows += self._description(part.path, indent)
        return rows

    def _description(self, path: str, indent: int) -> list[Row]:
        description = description_of(self.disk, self.context, path) if self.unfold else None
        return [paragraph(dim(f'"{clipped(description, _LONGEST_DESCRIPTION)}"'), indent=indent)] if description else []

    def _where_the_agent_looked(self) -> Page:
        lookups_by_group = signs.group_lookups(self.context)

        def rows_of(group: str) -> list[Row]:
            return [Row([f"  {group}: "], [dim(_locations(lookups_by_group[group]))], indent=4)]

        advice = f" Create {signs.first_file(self.context)} to begin. {AGENTS[self.context.agent].name} looked in:"
        return [
            *titled("None of your files load.", advice),
            Listing(
                items=list(lookups_by_group),
                rows_of=rows_of,
                summarise=lambda folded: paragraph(dim(folded.label("group")), indent=2),
                share=_MAIN_SHARE,
            ),
        ]

    def _plugins(self) -> Listing[Plugin]:
        plugins, tokens = self.context.plugins, self.context.plugin_tokens

        def rows_of(plugin: Plugin) -> list[Row]:
            head: list[Span] = [f"{_figure(tokens[plugin.id]):>8}  ", glyph(plugin.status), f"{plugin.id}  "]
            return [Row(head, [dim(signs.sentence(plugin))], _TEXT_COLUMN)]

        def summarise(folded: Folded[Plugin]) -> Row:
            label = folded.label("plugin", status_counts(plugin.status for plugin in folded.items))
            return _summary(_figure(sum(tokens[plugin.id] for plugin in folded.items)), label)

        broken_count = sum(plugin.status is Status.BROKEN for plugin in plugins)
        return Listing(
            title=titled(f"Plugins ({len(plugins):,})", dim("  with their share of the tokens above")),
            items=plugins,
            rows_of=rows_of,
            summarise=summarise,
            importance=lambda plugin: (plugin.status is Status.BROKEN, tokens[plugin.id]),
            least=broken_count,
            most=min(len(tokens), _MOST_OF_A_KIND),  # `tokens` has only the plugins that add text.
        )

    def _not_loaded(self) -> Page:
        lost_paths = {loss.title for loss in self.main_chat.losses} if self.main_chat else set()
        files = [file for file in self.context.files if file.status in _UNLOADED_STATUSES]
        files = [file for file in files if file.path not in lost_paths]
        if not files:
            return []
        listings = []
        for status in _UNLOADED_STATUSES:
            with_status = [file for file in files if file.status is status]
            # The size of a file that cannot load is of no interest, so nothing would justify a choice among many.
            is_only_counted = status in (Status.EXCLUDED, Status.IGNORED) and len(with_status) > _MOST_OF_A_KIND
            listings.append(self._files(with_status, most=0 if is_only_counted else _MOST_OF_A_KIND))
        hint = dim("  Run whatloads why PATH to explain one file.")
        return [*titled(f"Not loaded ({len(files):,})", hint), *listings]

    def _files(self, files: Sequence[FileStatus], *, most: int | None, share: int = 1) -> Listing[FileStatus]:
        """List files that have the same status."""
        return Listing(
            items=files,
            rows_of=self._file_rows,
            summarise=_summarise_files,
            importance=_length,
            goes_first=any(file.status is Status.WAITING for file in files),
            most=most,
            share=share,
        )

    def _file_rows(self, file: FileStatus) -> list[Row]:
        head: list[Span] = ["  ", glyph(file.status), f"{file.status:10}{file.path}  "]
        if file.status is not Status.WAITING:
            return [Row(head, [dim(file.marked_reason)], _PATH_COLUMN)]
        size = f"{about(count_tokens(file.text))} tokens; " if file.text else ""
        return [Row(head, [dim(size + file.marked_reason)], _PATH_COLUMN), *self._description(file.path, _PATH_COLUMN)]

    def _unmeasured(self) -> list[Row]:
        """The folded output names these sources under the totals instead."""
        sources = self.context.unmeasured
        if not sources or not self.unfold:
            return []
        rows = titled(f"Not measured ({len(sources):,})")
        for source in sources:
            head = f"{chat_text.source_size(source):>8}  {chat_text.source_title(source)}  "
            rows.append(Row([head], [dim(chat_text.source_sentence(source))], _TEXT_COLUMN))
        return rows

    def _assumptions(self) -> list[Row]:
        rows = [Row(["  "], [dim(assumption)], indent=4) for assumption in self.context.assumptions]
        return [*titled("Assumptions"), *rows] if rows else []

    def _problems(self) -> Page:
        """These are only the problems that building the prompt reveals. The notices follow on stderr."""
        broken = [file for file in self.context.files if file.status is Status.BROKEN]
        truncated = [file for file in self.context.files if file.status is Status.TRUNCATED]
        counts = {"broken file": len(broken), "truncated file": len(truncated), "notice": len(self.context.notices)}
        summary = ", ".join(plural(count, noun) for noun, count in counts.items() if count)
        if not summary:
            return titled("No file is broken or truncated.", dim(" Run whatloads check to look for other problems."))
        return [
            *titled("Problems", f"  {summary}.", dim(" Run whatloads check for a full audit.")),
            self._files(broken, most=None, share=_MAIN_SHARE),
            self._files(truncated, most=_MOST_OF_A_KIND, share=_MAIN_SHARE),
        ]


def _layers_by_interest(context: Context) -> list[Layer]:
    """Regroup the parts: first what the attachments loaded, then the other files, and then the indexes."""
    triggered = []
    parts_by_title: dict[str, list[Part]] = {}
    for layer in context.layers:
        for part in layer.parts:
            if part.trigger:
                triggered.append(part)
            else:
                parts_by_title.setdefault(layer.title, []).append(part)
    layers = sorted((Layer(title, tuple(parts)) for title, parts in parts_by_title.items()), key=_is_index)
    return [Layer("Loaded by attachments", tuple(triggered)), *layers] if triggered else layers


def _is_index(layer: Layer) -> bool:
    return any(part.is_entry for part in layer.parts) and not any(part.trigger for part in layer.parts)


def _largest_with_imports(parts: Sequence[Part], position: int) -> int:
    """Return the tokens of a part or of its largest import, so that no import is shown without its importer."""
    largest = parts[position].tokens
    for later in range(position + 1, len(parts)):
        if parts[later].depth <= parts[position].depth:
            break
        largest = max(largest, parts[later].tokens)
    return largest


def _length(file: FileStatus) -> int:
    """Files are ranked by their characters, because counting the tokens of every waiting rule would be slow."""
    return len(file.text or "")


def _summarise_files(folded: Folded[FileStatus]) -> Row:
    files, status = folded.items, folded.items[0].status
    top_level_names = dict.fromkeys("".join(file.path.partition("/")[:2]) for file in files)
    where = f"in {series(top_level_names, most=3)}" if status is Status.IGNORED else ""
    label = folded.label("file", where, assumed_count(files)) + broken_paths(files)
    return Row(["  ", glyph(status), f"{status:10}"], [dim(label)], _PATH_COLUMN)


def _summary(figure: str, label: str) -> Row:
    return Row([dim(f"{figure:>8}  … ")], [dim(label)], _TEXT_COLUMN)


def _locations(lookups: Sequence[Lookup]) -> str:
    return ", ".join(lookup.place for lookup in lookups)


def _tokens(parts: Sequence[Part]) -> int:
    return sum(part.tokens for part in parts)


def _figure(tokens: int) -> str:
    return f"{tokens:,}" if tokens else "-"
