"""The Findings tab lists the findings by kind, and the cost from each working directory."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from textual.binding import Binding, BindingType

from whatloads.agents.registry import NAMES
from whatloads.checks.codes import ABOUT
from whatloads.checks.finding import Audit, Cost, Finding, Severity
from whatloads.checks.grouping import by_kind
from whatloads.disk.store import Store
from whatloads.live.extras import Extras
from whatloads.presentation.signs import SEVERITY_GLYPHS, about
from whatloads.tui.fixing import Fixer
from whatloads.tui.panes.chat_rows import sentence_rows
from whatloads.tui.panes.file_link import FileLinkPane
from whatloads.tui.selection import Selection
from whatloads.tui.tabs import Tab
from whatloads.tui.theme import SEVERITY_TONES
from whatloads.tui.widgets.outline import Row
from whatloads.wording import plural, series

_MOST_IN_AN_OPEN_GROUP = 8
_COSTS = "Cost from each folder"


class Findings(FileLinkPane):
    TITLE = "3 Findings"
    HELP = "What keeps the model from getting what the authors meant, for all the agents that are in use here."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "fix", "fix", id="fix", tooltip="show the correction of a fixable finding, and save it"),
        Binding("u", "undo", "undo fix", id="undo-fix", tooltip="take back the last fix"),
    ]

    def __init__(self, store: Store, own_tab: Tab) -> None:
        super().__init__(store, own_tab)
        self._fixer = Fixer(self)

    @property
    def extras(self) -> Extras:
        return Extras(audit=True)

    def redraw(self) -> None:
        super().redraw()
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "undo":
            return self._fixer.can_undo
        if action == "fix":
            return self.snapshot.audit is not None and bool(self.snapshot.audit.changes)
        return super().check_action(action, parameters)

    def action_fix(self) -> None:
        row, context = self.outline.current, self.snapshot.context
        finding = row.selection.finding if row and row.selection else None
        if finding is None or context is None:
            self.notify("Select a finding that is marked as fixable.")
        elif self.snapshot.audited_context is not context:
            self.notify("The files are still being checked. Try again in a moment.")
        else:
            self._fixer.fix(finding, context.naming.root)

    def action_undo(self) -> None:
        if context := self.snapshot.context:
            self._fixer.undo(context.naming.root)

    def status(self) -> str:
        audit = self.snapshot.audit
        if self.snapshot.audited_context is not self.snapshot.context:
            return "checking…"
        if audit is None:
            return ""
        status = f"{audit.tally} for {_agents(audit)}"
        if self.snapshot.context and self.snapshot.context.scenario.home:
            status += ", home included"
        return status

    def rows(self) -> Iterator[Row]:
        audit, width = self.snapshot.audit, self.content_size.width or 60
        if audit is None:
            yield from sentence_rows(self.snapshot.audit_error, 0, width)
            return
        filter_text = self.search_text.lower()
        findings = [finding for finding in audit.findings if filter_text in _searchable_text(finding)]
        has_more_than_hints = any(finding.severity is not Severity.HINT for finding in findings)
        for group in by_kind(findings).values():
            yield from self._kind(group, fold_hints=has_more_than_hints)
        if not audit.findings:
            sentence = f"Nothing is wrong for {series(NAMES[agent] for agent in audit.agents)}."
            yield Row("sound", sentence, Selection("text", detail=sentence), glyph="✓", glyph_tone="loaded")
        if not filter_text:
            yield from self._costs(audit.costs)

    def _kind(self, group: list[Finding], fold_hints: bool) -> Iterator[Row]:
        code, severity = group[0].code, group[0].severity
        is_minor = severity is Severity.HINT and fold_hints
        is_open = self.outline.is_open((severity, code), len(group) <= _MOST_IN_AN_OPEN_GROUP and not is_minor)
        yield Row(
            (severity, code),
            f"{code} ({len(group):,})",
            Selection("text", detail=f"{plural(len(group), severity)} of one kind. {ABOUT[code]}"),
            is_open=is_open or bool(self.search_text),
            glyph=SEVERITY_GLYPHS[severity],
            glyph_tone=SEVERITY_TONES[severity],
            tone="strong",
            badge=(f" {severity}", SEVERITY_TONES[severity]),
        )
        if not (is_open or self.search_text):
            return
        for finding in group:
            selection = Selection("finding", finding.path, line=finding.line, finding=finding)
            yield Row(
                (code, finding.path, finding.key, finding.agents),
                finding.place,
                selection,
                depth=2,
                note=_gist(finding),
                badge=(" fixable", "loaded") if finding.is_fixable else None,
            )

    def _costs(self, costs: tuple[Cost, ...]) -> Iterable[Row]:
        if not costs:
            return
        is_open = self.outline.is_open(_COSTS, False)
        selection = Selection("text", detail="Your tokens at the start, and with the most expensive single attachment.")
        figures = ("start", "worst") if is_open else (about(max(cost.worst for cost in costs)),)
        yield Row(_COSTS, _COSTS, selection, is_open=is_open, tone="strong", figures=figures, figure_tone="dim")
        if not is_open:
            return
        for cost in sorted(costs, key=lambda cost: -cost.worst):
            worst = f"{cost.worst:,}"
            sentence = f"Started in {cost.start}, {NAMES[cost.agent]} is given {about(cost.at_start)} tokens of yours"
            sentence += f", and {worst} with {cost.attachment} attached." if cost.attachment else "."
            selection = Selection("text", detail=sentence)
            figures = (f"{cost.at_start:,}", worst)
            yield Row((cost.agent, cost.start), cost.start, selection, depth=2, note=NAMES[cost.agent], figures=figures)


def _searchable_text(finding: Finding) -> str:
    return f"{finding.severity} {finding.code} {finding.path} {finding.message}".lower()


def _gist(finding: Finding) -> str:
    """Return the finding's cause if it has one, because the heading above the row already gives the effect."""
    cause = finding.problem.cause
    return f"{cause}." if cause else finding.message


def _agents(audit: Audit) -> str:
    return NAMES[audit.agents[0]] if len(audit.agents) == 1 else plural(len(audit.agents), "agent")
