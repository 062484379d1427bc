"""Words the three figures of the header: the tokens of this chat, the worst case, and the number of findings."""

from dataclasses import dataclass
from enum import IntEnum

from textual.content import Content

from whatloads import paths
from whatloads.analysis.applications import chosen_target
from whatloads.checks.finding import Severity
from whatloads.formats.text import visible_line
from whatloads.live.snapshot import Snapshot
from whatloads.model import Context
from whatloads.presentation import chat_text
from whatloads.presentation.signs import about, signed
from whatloads.tui.theme import SEVERITY_TONES, colour_of
from whatloads.wording import plural

_MUTED = "$text-muted"
_PENDING = "…"


class Detail(IntEnum):
    """How much the figures say. Each level includes the ones before it."""

    FIGURES = 0
    LABELS = 1
    UNIT = 2
    OWNER = 3
    SEVERITIES = 4
    ATTACHMENT = 5


@dataclass(frozen=True)
class Summary:
    snapshot: Snapshot
    context: Context
    detail: Detail

    def tokens(self) -> Content:
        context, pieces = self.context, []
        if self.detail >= Detail.LABELS:
            is_new = context.scenario == context.scenario.new_chat() and not context.scenario.compacted
            pieces.append(("New chat " if is_new else "This chat ", ""))
        pieces.append((about(context.tokens) + chat_text.more_mark(context), "bold"))
        if self.detail >= Detail.UNIT:
            pieces.append((" tokens", ""))
        if change := self.snapshot.changes.total:
            pieces.append((f" {signed(change)}", "bold $text-accent"))
        elif self.detail >= Detail.OWNER:
            pieces.append((" from your files", _MUTED))
        return Content.assemble(*pieces)

    def worst_case(self) -> Content:
        """An earlier figure for the same agent and application stays, dimmed, until the new one is known."""
        label = "Worst case " if self.detail >= Detail.LABELS else "Worst "
        worst_case = self.snapshot.worst_case
        if worst_case is None or worst_case.setup.scenario.agent != self.context.agent:
            return Content.styled(label + _PENDING, _MUTED)
        if worst_case.setup.target != chosen_target(self.context):
            return Content.styled(label + _PENDING, _MUTED)
        if not worst_case.costs:
            return Content.styled(f"{label}unknown", _MUTED)
        worst = worst_case.costs[0]
        figure = about(worst.worst) + ("+" if worst_case.limits_hit else chat_text.more_mark(self.context))
        if self.snapshot.blocking_error or not self.snapshot.is_worst_case_current:
            return Content.styled(f"{label}{figure}{_PENDING}", _MUTED)
        cause = ""
        if self.detail >= Detail.ATTACHMENT and worst.attachment:
            cause = f" with {visible_line(paths.name(worst.attachment))}"
        return Content.assemble(label, (figure, "bold"), (cause, _MUTED))

    def findings(self) -> Content:
        audit = self.snapshot.audit
        if audit is None:
            return Content.styled("Findings unknown" if self.snapshot.audit_error else f"Findings {_PENDING}", _MUTED)
        count = plural(len(audit.findings), "finding") if audit.findings else "No findings"
        if self.snapshot.blocking_error or not self.snapshot.is_audit_current:
            return Content.styled(count + _PENDING, _MUTED)
        if not audit.findings:
            return Content.styled(count, "$text-success")
        worst = min((finding.severity for finding in audit.findings), key=lambda severity: severity.rank)
        style = "bold" if worst is Severity.HINT else f"bold {colour_of(SEVERITY_TONES[worst])}"
        breakdown = ""
        if self.detail >= Detail.SEVERITIES:
            breakdown = f" ({plural(audit.counts[worst], worst)})"
        return Content.assemble((count, style), (breakdown, _MUTED))
