"""The groups in which the Precedence tab shows the places where VS Code looks."""

from whatloads.engine.agent import Combine, usual_group

GLOBAL = usual_group("Global", Combine.ADD, "Both are sent, together with the project's files.")
PROJECT = usual_group(
    "Project", Combine.ADD, "All are sent, identical text only once; files in subfolders are never sent."
)
RULES = usual_group(
    "Rules",
    Combine.ADD,
    "All are listed; those whose pattern matches an attached file are sent.",
    sample="---\napplyTo: '**'\n---\nFollow the conventions of {name}.\n",
)
SKILLS = usual_group("Skills", Combine.FIRST, "A skill is named after its folder; if names clash, the first wins.")
COMMANDS = usual_group(
    "Commands", Combine.FIRST, "One is sent only when you type its /name; if names clash, the first wins."
)
AGENT_DEFINITIONS = usual_group(
    "Agent definitions", Combine.ADD, "All are listed, even if names clash; only the selected one's text is sent."
)
SETTINGS = usual_group(
    "Settings",
    Combine.LAST,
    "Both apply; where they differ, the workspace's setting wins.",
    purpose="adding locations, or turning them off",
)
ALL = (GLOBAL, PROJECT, RULES, SKILLS, COMMANDS, AGENT_DEFINITIONS, SETTINGS)
