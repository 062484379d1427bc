"""The groups in which the Precedence tab shows the places where Cursor looks."""

from whatloads.engine.agent import Combine, usual_group

PROJECT = usual_group(
    "Project", Combine.ADD, "All are sent, but a CLAUDE.md with the same text as AGENTS.md is sent once."
)
RULES = usual_group(
    "Rules",
    Combine.ADD,
    "Each loads always, on a match, on request or when you name it.",
    sample="---\nalwaysApply: true\n---\nFollow the conventions of {name}.\n",
)
ON_ATTACHMENT = usual_group(
    "On an attachment", Combine.ADD, "An attached file adds the files, rules and skills of each folder above it."
)
SKILLS = usual_group("Skills", Combine.FIRST, "All are listed; if folder names clash, the first probably wins.")
AGENT_DEFINITIONS = usual_group(
    "Agent definitions", Combine.FIRST, "If names clash, the first wins; only its description reaches the main chat."
)
COMMANDS = usual_group("Commands", Combine.FIRST, "None is listed; if names clash, the first probably wins.")
SETTINGS = usual_group(
    "Settings",
    Combine.ADD,
    "A rule or an instruction file that .cursorignore covers does not load.",
    purpose="keeping files from the agent",
    sample="AGENTS.md\n",
)
ALL = (PROJECT, RULES, ON_ATTACHMENT, SKILLS, COMMANDS, AGENT_DEFINITIONS, SETTINGS)
