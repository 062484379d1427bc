"""The steps of the ladder."""

from whatloads.agents.spec import Combine, Holds, Step

GLOBAL = Step(
    "Global",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "It comes first, and the project's files add to it.",
    "your own habits, in every project",
)
PROJECT = Step(
    "Project",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "All add up, from the git root to the start folder; equal text is sent once.",
    "what the whole team needs on every turn",
)
RULES = Step(
    "Rules",
    Holds.RULES,
    Combine.ADD,
    "All add up; one with a pattern waits until the model reads a file that fits.",
    "one topic, or one kind of file",
)
ON_ATTACHMENT = Step(
    "On an attachment",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "Reading a file adds the files and rules of each folder above it, once.",
    "what holds only for one folder",
)
SKILLS = Step(
    "Skills",
    Holds.SKILLS,
    Combine.FIRST,
    "The first of a name wins; past 15,000 characters, only names are listed.",
    "a procedure that is needed now and then",
)
COMMANDS = Step(
    "Commands",
    Holds.COMMANDS,
    Combine.FIRST,
    "They are listed as skills, last; the first of a name wins.",
    "a prompt that is shared with Claude Code",
)
PERSONAS = Step(
    "Agent definitions",
    Holds.PERSONAS,
    Combine.FIRST,
    "The first of a file name wins, so your own beats the project's.",
    "an agent with its own prompt and tools",
)
SETTINGS = Step(
    "Settings",
    Holds.SETTINGS,
    Combine.ADD,
    "This one file can add folders of skills, and turn skills off by name.",
    "your own choice of skills",
)
STEPS = (GLOBAL, PROJECT, RULES, ON_ATTACHMENT, SKILLS, COMMANDS, PERSONAS, SETTINGS)
