"""Builds the view of a finding: its message, its fix, and its file with the line marked."""

from dataclasses import replace

from whatloads.agents.registry import NAMES
from whatloads.checks.finding import Finding
from whatloads.disk.disk import Disk
from whatloads.model import Context
from whatloads.tui.theme import SEVERITY_TONES
from whatloads.tui.views.line import line_view
from whatloads.tui.views.view import View
from whatloads.wording import series


def finding_view(finding: Finding, context: Context, disk: Disk) -> View:
    sentence = f"{finding.message} This affects {series((NAMES[agent] for agent in finding.agents), most=3)}."
    view = line_view(sentence, finding.path, finding.line, SEVERITY_TONES[finding.severity], context, disk)
    return replace(view, fix=finding.fix)
