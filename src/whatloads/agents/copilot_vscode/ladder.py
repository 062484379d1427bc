"""The steps of the ladder."""

from whatloads.agents.spec import Combine, Holds, Step

GLOBAL = Step(
    "Global",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "Both add up, with the project's files.",
    "your own habits, in every project",
)
PROJECT = Step(
    "Project",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "All add up, and equal text is sent once; files in subfolders are never sent.",
    "what the whole team needs on every turn",
)
RULES = Step(
    "Rules",
    Holds.RULES,
    Combine.ADD,
    "All are listed; those whose pattern fits a file that you attach add up.",
    "one topic, or one kind of file",
    "---\napplyTo: '**'\n---\nFollow the conventions of {name}.\n",
)
SKILLS = Step(
    "Skills",
    Holds.SKILLS,
    Combine.FIRST,
    "A skill is named after its folder; of two with one name, the first wins.",
    "a procedure that is needed now and then",
)
COMMANDS = Step(
    "Commands",
    Holds.COMMANDS,
    Combine.FIRST,
    "One is sent only when you type its /name; the first of a name wins.",
    "a prompt that you type often",
)
PERSONAS = Step(
    "Agent definitions",
    Holds.PERSONAS,
    Combine.ADD,
    "All are listed, namesakes too; only the selected one's text is sent.",
    "an agent with its own prompt and tools",
)
SETTINGS = Step(
    "Settings",
    Holds.SETTINGS,
    Combine.LAST,
    "Both apply; where they differ, the workspace's setting beats yours.",
    "adding places to look, or turning them off",
)
STEPS = (GLOBAL, PROJECT, RULES, SKILLS, COMMANDS, PERSONAS, SETTINGS)
