"""The groups in which the Precedence tab shows the places where VS Code looks."""

from whatloads.engine.agent import Combine, Holds, LookupGroup

GLOBAL = LookupGroup(
    "Global",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "Both add up, with the project's files.",
    "your own habits, in every project",
)
PROJECT = LookupGroup(
    "Project",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "All add up, and equal text is sent once; files in subfolders are never sent.",
    "what the whole team needs on every turn",
)
RULES = LookupGroup(
    "Rules",
    Holds.RULES,
    Combine.ADD,
    "All are listed; those whose pattern fits a file that you attach add up.",
    "one topic, or one kind of file",
    "---\napplyTo: '**'\n---\nFollow the conventions of {name}.\n",
)
SKILLS = LookupGroup(
    "Skills",
    Holds.SKILLS,
    Combine.FIRST,
    "A skill is named after its folder; of two with one name, the first wins.",
    "a procedure that is needed now and then",
)
COMMANDS = LookupGroup(
    "Commands",
    Holds.COMMANDS,
    Combine.FIRST,
    "One is sent only when you type its /name; the first of a name wins.",
    "a prompt that you type often",
)
AGENT_DEFINITIONS = LookupGroup(
    "Agent definitions",
    Holds.AGENT_DEFINITIONS,
    Combine.ADD,
    "All are listed, namesakes too; only the selected one's text is sent.",
    "an agent with its own prompt and tools",
)
SETTINGS = LookupGroup(
    "Settings",
    Holds.SETTINGS,
    Combine.LAST,
    "Both apply; where they differ, the workspace's setting beats yours.",
    "adding places to look, or turning them off",
)
ALL = (GLOBAL, PROJECT, RULES, SKILLS, COMMANDS, AGENT_DEFINITIONS, SETTINGS)
