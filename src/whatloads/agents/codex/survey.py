"""Why the repository's other files do not reach Codex."""

from whatloads import paths
from whatloads.agents.codex import instructions
from whatloads.agents.codex.config import Config
from whatloads.agents.codex.skill_search import DEPTH
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.source_table import Candidate
from whatloads.engine.sources import FileKind
from whatloads.model import Status


def explain(builder: ContextBuilder, config: Config) -> None:
    names = instructions.names(config)
    for candidate in builder.unread_candidates():
        path, base = candidate.path, candidate.base
        is_instructions = paths.name(path) in names and paths.parent(path) == base
        if is_instructions or (builder.agent.id in candidate.readers and base not in config.folders):
            builder.set_status(path, Status.IGNORED, _why_out_of_reach(builder, config, base))
        elif reason := _why_never(builder, config, candidate):
            builder.set_status(
                path, Status.IGNORED, reason + builder.sources.who_reads(builder.agent.id, candidate.readers)
            )


def _why_out_of_reach(builder: ContextBuilder, config: Config, folder: str) -> str:
    if paths.is_within(config.root, folder):
        return f"it lies above the project root, {builder.show(config.root)}, where Codex stops looking."
    return (
        f"it counts only when Codex starts in or below {builder.show(folder)}; reading a file there does not bring it."
    )


def _why_never(builder: ContextBuilder, config: Config, candidate: Candidate) -> str | None:
    path, base = candidate.path, candidate.base
    name = paths.name(path)
    if base not in config.folders:
        return None
    if candidate.kind is FileKind.INSTRUCTIONS and paths.parent(path) == base:
        if name.lower() == "agents.md":
            return "the name must be AGENTS.md, in that letter case"
        return f"Codex reads {name} only if project_doc_fallback_filenames names it"
    if candidate.kind is FileKind.AGENT_DEFINITION and "/.codex/agents/" in path and not name.endswith(".toml"):
        return "a role must be a .toml file"
    if candidate.kind is FileKind.SKILL and paths.relative(path, base).startswith(
        (".agents/skills/", ".codex/skills/")
    ):
        if name != "SKILL.md":
            return "a skill's file must be named SKILL.md"
        return f"the search for skills skips folders that start with a dot, and goes only {DEPTH} folders deep"
    return None
