"""Why the repository's other files do not reach VS Code."""

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.copilot_vscode import audit
from whatloads.agents.copilot_vscode.workspace import RULE_DEPTH, Workspace
from whatloads.agents.places import Candidate, who_reads
from whatloads.model import Status


def explain(a: Assembly, workspace: Workspace) -> None:
    for candidate in a.unjudged():
        if a.audit and candidate.base in workspace.roots:
            audit.skipped(a, candidate)
        if reason := _why_never(a, workspace, candidate):
            a.judge(candidate.path, Status.IGNORED, reason + who_reads(a.agent.id, candidate.place.readers))


def _why_never(a: Assembly, workspace: Workspace, candidate: Candidate) -> str | None:
    path, place, base = candidate
    if a.agent.id not in place.readers:
        if "/.github/instructions/" in path:
            return "a rule's name must end in .instructions.md, in that letter case"
        return None
    if base not in workspace.roots:
        if paths.is_within(a.start, base):
            return "it lies above the workspace, and chat.useCustomizationsInParentRepositories is off"
        return "only the top of the workspace is searched, even with a file attached here"
    if paths.name(path) == "README.md":
        return "a README.md is never a rule or an agent"
    return {
        "rule": f"rule folders are searched only {RULE_DEPTH} subfolders deep",
        "skill": "a skill must lie one folder below a skills folder; chat.agentSkillsLocations adds more of those",
        "persona": "an agent must lie directly in an agents folder; chat.agentFilesLocations adds more of those",
        "command": "a prompt file must lie directly in a prompts folder; chat.promptFilesLocations adds more of those",
    }.get(place.kind)
