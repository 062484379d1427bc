"""Where each of Intent's two contexts looks, from its root."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Layout:
    name: str
    root_name: str
    rule_folders: tuple[tuple[str, tuple[str, ...]], ...]
    """Each with the endings of the names that count in it."""
    single_files: tuple[str, ...]
    skill_folders: tuple[str, ...]
    built_in: tuple[str, ...]
    """The built-in agents, the default first."""


MODELING = Layout(
    name="modeling",
    root_name="solution folder",
    rule_folders=((".agents/instructions", (".md",)),),
    single_files=(".agents/AGENTS.md", ".agents/INTENT.md"),
    skill_folders=(".agents/skills",),
    built_in=("agent", "ask", "plan"),
)
CODING = Layout(
    name="coding",
    root_name="output folder",
    rule_folders=(
        (".github/instructions", (".instructions.md",)),
        (".claude/rules", (".md",)),
        (".agents/instructions", (".md",)),
        (".cursor/rules", (".md", ".mdc")),
    ),
    single_files=("CLAUDE.md", ".github/copilot-instructions.md", ".cursorrules", "AGENTS.md"),
    skill_folders=(".claude/skills", ".github/skills", ".agents/skills"),
    built_in=("coding",),
)
