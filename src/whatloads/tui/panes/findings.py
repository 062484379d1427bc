"""The Findings tab lists the findings by kind, with those of the current agent first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from whatloads import paths
from whatloads.agents.registry import NAMES
from whatloads.checks.codes import ABOUT
from whatloads.checks.finding import Audit, Finding, Severity
from whatloads.checks.grouping import by_kind
from whatloads.disk.store import Store
from whatloads.formats.text import visible_line
from whatloads.live.extras import Extras
from whatloads.presentation.signs import SEVERITY_GLYPHS
from whatloads.tui.fixing import Fixer
from whatloads.tui.panes.file_link import FileLinkPane
from whatloads.tui.selection import Selection
from whatloads.tui.tabs import Tab
from whatloads.tui.theme import SEVERITY_TONES
from whatloads.tui.widgets.outline import Row, wrapped_rows
from whatloads.wording import plural, series

_MOST_IN_AN_OPEN_GROUP = 8
_GROUP_MARGINS = 11
"""A group's row needs this many characters for its arrow, its sign, the gaps and the scroll bar."""


class Findings(FileLinkPane):
    TITLE = "3 Findings"
    HELP = (
        "A finding is a problem that keeps a model from getting what the author meant. All agents in use are checked."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "f", "fix", "fix", id="fix", tooltip="show the correction of a fixable finding, and save it", priority=True
        ),
        Binding("u", "undo", "undo fix", id="undo-fix", tooltip="undo the last fix"),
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

    def on_resize(self) -> None:
        self.redraw()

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
        context, setup = self.snapshot.context, self.snapshot.setup
        if context and setup and setup.scenario.working_dir != context.scenario.working_dir:
            status += f" in {visible_line(paths.name(setup.scenario.working_dir))}/"
        if context and context.scenario.home:
            status += ", as check --home"
        return status

    def rows(self) -> Iterator[Row]:
        audit, width = self.snapshot.audit, self.content_size.width or 60
        if audit is None:
            error = self.snapshot.blocking_error or self.snapshot.audit_error
            yield from wrapped_rows(error or "Checking the files…", 0, width)
            return
        filter_text = self.search_text.lower()
        findings = [finding for finding in audit.findings if filter_text in _searchable_text(finding)]
        context = self.snapshot.context
        agent = context.agent if context else None
        own = [finding for finding in findings if agent in finding.agents]
        others = [finding for finding in findings if agent not in finding.agents]
        if not audit.findings:
            yield _nothing_wrong_row(audit.agents)
        elif agent in audit.agents and not own and not filter_text:
            yield _nothing_wrong_row([agent])
        elif agent and own and others:
            yield Row(None, f"For {NAMES[agent]} ({len(own):,})", tone="heading")
        yield from self._groups(own, agent)
        if others:
            yield Row(None, f"For other agents ({len(others):,})", tone="heading")
            yield from self._groups(others, agent)

    def _groups(self, findings: Sequence[Finding], current_agent: str | None) -> Iterator[Row]:
        """Yield a group for each kind of finding and each set of agents, so that its heading can name them."""
        has_more_than_hints = any(finding.severity is not Severity.HINT for finding in findings)
        for of_one_kind in by_kind(findings).values():
            by_agents: dict[tuple[str, ...], list[Finding]] = {}
            for finding in of_one_kind:
                by_agents.setdefault(finding.agents, []).append(finding)
            for group in by_agents.values():
                yield from self._group(group, current_agent, fold_hints=has_more_than_hints)

    def _group(self, group: list[Finding], current_agent: str | None, *, fold_hints: bool) -> Iterator[Row]:
        code, severity, agents = group[0].code, group[0].severity, group[0].agents
        names = [NAMES[agent] for agent in sorted(agents, key=lambda agent: agent != current_agent)]
        key = (severity, code, agents)
        is_minor = severity is Severity.HINT and fold_hints
        opens_by_default = len(group) <= _MOST_IN_AN_OPEN_GROUP and not is_minor
        is_open = bool(self.search_text) or self.outline.is_open(key, opens_by_default)
        description = f"{ABOUT[code]} This group has {plural(len(group), severity)} for {series(names)}."
        title = f"{code} ({len(group):,})"
        yield Row(
            key,
            title,
            Selection("text", detail=description),
            is_open=is_open,
            glyph=SEVERITY_GLYPHS[severity],
            glyph_tone=SEVERITY_TONES[severity],
            tone="strong",
            note=_fit_names(names, self.content_size.width - len(title) - len(severity) - _GROUP_MARGINS),
            badge=(f" {severity}", SEVERITY_TONES[severity]),
        )
        if not is_open:
            return
        findings_per_file = Counter(finding.path for finding in group)
        for finding in group:
            yield Row(
                (code, finding.path, finding.key, finding.agents),
                finding.place,
                Selection("finding", finding.path, line=finding.line, finding=finding),
                depth=2,
                note=_gist(finding) if findings_per_file[finding.path] == 1 else finding.message,
                badge=(" fixable", "loaded") if finding.is_fixable else None,
                opens_here=True,
            )


def _nothing_wrong_row(agents: Sequence[str]) -> Row:
    sentence = f"Nothing is wrong for {series(NAMES[agent] for agent in agents)}."
    return Row("sound", sentence, Selection("text", detail=sentence), glyph="✓", glyph_tone="loaded")


def _fit_names(names: Sequence[str], width: int) -> str:
    """List as many names as fit and count the others, as in "Claude Code, Codex +3"."""
    for count in range(len(names), 0, -1):
        text = ", ".join(names[:count])
        if count < len(names):
            text += f" +{len(names) - count}"
        if len(text) <= width or count == 1:
            return text
    return ""


def _searchable_text(finding: Finding) -> str:
    names = " ".join(NAMES[agent] for agent in finding.agents)
    return f"{finding.severity} {finding.code} {finding.path} {finding.message} {names}".lower()


def _gist(finding: Finding) -> str:
    """Return the finding's cause if it has one, because the heading above the row already gives the effect."""
    cause = finding.problem.cause
    return f"{cause}." if cause else finding.message


def _agents(audit: Audit) -> str:
    return NAMES[audit.agents[0]] if len(audit.agents) == 1 else plural(len(audit.agents), "agent")
