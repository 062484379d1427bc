"""Where Intent Architect's two contexts read. `agent.py` builds their prompts."""

from collections.abc import Sequence

from whatloads.agents.intent import solution
from whatloads.disk.disk import Disk
from whatloads.engine.keys import Keys
from whatloads.engine.sources import FileKind, Ownership, Profile, Root, Source

_HAS_A_SOLUTION = "the repository has an .isln"
_SOLUTION = Source(FileKind.SOLUTION, f"*{solution.SUFFIX}", Root.UPWARD, Ownership.OWNED)
_SOLUTION_BELOW = Source(FileKind.SOLUTION, f"intent/*{solution.SUFFIX}", Root.UPWARD)
_KEYS = Keys(
    patterns=("applyTo", "appliesTo", "globs", "paths"), front_matter=("name", "description", "alwaysApply", "tools")
)
AGENT_DEFINITIONS = Source(FileKind.AGENT_DEFINITION, ".agents/agents/*.agent.md", Root.UPWARD, Ownership.OWNED)


def _detect_modeling(disk: Disk, working_dir: str, _candidate_files: Sequence[str]) -> str | None:
    nearest = solution.find(disk, working_dir)
    return _HAS_A_SOLUTION if nearest and nearest.folder == working_dir else None


def _detect_coding(disk: Disk, working_dir: str, candidate_files: Sequence[str]) -> str | None:
    if nearest := solution.find(disk, working_dir):
        return None if nearest.folder == working_dir else _HAS_A_SOLUTION
    return _HAS_A_SOLUTION if any(path.endswith(solution.SUFFIX) for path in candidate_files) else None


CODING = Profile(
    id="intent-coding",
    name="Intent Architect (coding)",
    heading=("Intent", "coding"),
    detect=_detect_coding,
    sources=(
        _SOLUTION,
        _SOLUTION_BELOW,
        AGENT_DEFINITIONS,
        Source(FileKind.RULE, ".github/instructions/*.instructions.md", Root.WORKING_DIR),
        Source(FileKind.RULE, ".claude/rules/*.md", Root.WORKING_DIR),
        Source(FileKind.RULE, ".agents/instructions/*.md", Root.WORKING_DIR, Ownership.OWNED, claims_subfolders=True),
        Source(FileKind.RULE, ".cursor/rules/*.{md,mdc}", Root.WORKING_DIR),
        Source(FileKind.INSTRUCTIONS, "CLAUDE.md", Root.WORKING_DIR),
        Source(FileKind.INSTRUCTIONS, ".github/copilot-instructions.md", Root.WORKING_DIR),
        Source(FileKind.INSTRUCTIONS, ".cursorrules", Root.WORKING_DIR),
        Source(FileKind.INSTRUCTIONS, "AGENTS.md", Root.WORKING_DIR),
        Source(FileKind.SKILL, ".claude/skills/*/SKILL.md", Root.UPWARD),
        Source(FileKind.SKILL, ".github/skills/*/SKILL.md", Root.UPWARD),
        Source(FileKind.SKILL, ".agents/skills/*/SKILL.md", Root.UPWARD),
    ),
    keys=_KEYS,
)
MODELING = Profile(
    id="intent-modeling",
    name="Intent Architect (modeling)",
    heading=("Intent", "modeling"),
    detect=_detect_modeling,
    sources=(
        _SOLUTION,
        _SOLUTION_BELOW,
        AGENT_DEFINITIONS,
        Source(FileKind.RULE, ".agents/instructions/*.md", Root.WORKING_DIR, Ownership.OWNED, claims_subfolders=True),
        Source(FileKind.INSTRUCTIONS, ".agents/AGENTS.md", Root.WORKING_DIR),
        Source(FileKind.INSTRUCTIONS, ".agents/INTENT.md", Root.WORKING_DIR, Ownership.OWNED),
        Source(FileKind.SKILL, ".agents/skills/*/SKILL.md", Root.UPWARD),
    ),
    keys=_KEYS,
)
PROFILES = (CODING, MODELING)
