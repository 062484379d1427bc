"""The groups of locations that the Precedence tab shows, in its order."""

from whatloads.engine.agent import Combine, Holds, LookupGroup

GLOBAL = LookupGroup(
    "Global",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "It comes first, and the project's files add to it.",
    "your own habits, in every project",
)
PROJECT = LookupGroup(
    "Project",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "All add up, from the git root to the working directory; copies load once.",
    "what the whole team needs on every turn",
)
RULES = LookupGroup(
    "Rules",
    Holds.RULES,
    Combine.ADD,
    "All add up; one with a pattern waits until the model reads a file that fits.",
    "one topic, or one kind of file",
)
ON_ATTACHMENT = LookupGroup(
    "On an attachment",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "Reading a file adds the files and rules of each folder above it, once.",
    "what holds only for one folder",
)
SKILLS = LookupGroup(
    "Skills",
    Holds.SKILLS,
    Combine.FIRST,
    "The first of a name wins; past 15,000 characters, only names are listed.",
    "a procedure that is needed now and then",
)
COMMANDS = LookupGroup(
    "Commands",
    Holds.COMMANDS,
    Combine.FIRST,
    "They are listed as skills, last; the first of a name wins.",
    "a prompt that is shared with Claude Code",
)
AGENT_DEFINITIONS = LookupGroup(
    "Agent definitions",
    Holds.AGENT_DEFINITIONS,
    Combine.FIRST,
    "The first of a file name wins, so your own beats the project's.",
    "an agent with its own prompt and tools",
)
SETTINGS = LookupGroup(
    "Settings",
    Holds.SETTINGS,
    Combine.ADD,
    "This one file can add folders of skills, and turn skills off by name.",
    "your own choice of skills",
)
ALL = (GLOBAL, PROJECT, RULES, ON_ATTACHMENT, SKILLS, COMMANDS, AGENT_DEFINITIONS, SETTINGS)
