"""Why the repository's other files do not reach VS Code."""

from whatloads import paths
from whatloads.agents.copilot_vscode import audit
from whatloads.agents.copilot_vscode.workspace import RULE_DEPTH, Workspace
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.model import Status


def explain(builder: ContextBuilder, workspace: Workspace) -> None:
    for candidate in builder.unread_candidates():
        if builder.audit and candidate.base in workspace.roots:
            audit.skipped(builder, candidate)
        if reason := _why_never(builder, workspace, candidate):
            builder.set_status(
                candidate.path, Status.IGNORED, reason + builder.sources.who_reads(builder.agent.id, candidate.readers)
            )


def _why_never(builder: ContextBuilder, workspace: Workspace, candidate: Candidate) -> str | None:
    path, base = candidate.path, candidate.base
    if builder.agent.id not in candidate.readers:
        if "/.github/instructions/" in path:
            return "a rule's name must end in .instructions.md, in that letter case"
        return None
    if base not in workspace.roots:
        if paths.is_within(builder.working_dir, base):
            return "it lies above the workspace, and chat.useCustomizationsInParentRepositories is off"
        return "only the top of the workspace is searched, even with a file attached here"
    if paths.name(path) == "README.md":
        return "a README.md is never a rule or an agent"
    return {
        FileKind.RULE: f"rule folders are searched only {RULE_DEPTH} subfolders deep",
        FileKind.SKILL: (
            "a skill must lie one folder below a skills folder; chat.agentSkillsLocations adds more of those"
        ),
        FileKind.AGENT_DEFINITION: (
            "an agent must lie directly in an agents folder; chat.agentFilesLocations adds more of those"
        ),
        FileKind.COMMAND: (
            "a prompt file must lie directly in a prompts folder; chat.promptFilesLocations adds more of those"
        ),
    }.get(candidate.kind)
