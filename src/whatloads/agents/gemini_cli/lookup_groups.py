"""The groups of locations that the Precedence tab shows for Gemini CLI."""

from whatloads.engine.agent import Combine, Holds, LookupGroup

GLOBAL = LookupGroup(
    "Global",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "All add up: your own files, then those of your extensions.",
    "your own habits, in every project",
)
MEMORY = LookupGroup(
    "Memory",
    Holds.INSTRUCTIONS,
    Combine.FIRST,
    "MEMORY.md wins; only without it do the other names load.",
    "your private notes on this project",
)
PROJECT = LookupGroup(
    "Project",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "All add up, from the project root to the working directory, sorted by path.",
    "what the team wants in every session here",
)
ON_ATTACHMENT = LookupGroup(
    "On an attachment",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "Each folder on the way down to an attached file adds its GEMINI.md, once.",
    "what matters in one folder only",
)
SKILLS = LookupGroup(
    "Skills",
    Holds.SKILLS,
    Combine.LAST,
    "All are listed; of two with one name, the last wins.",
    "know-how that is read only when it is needed",
)
COMMANDS = LookupGroup(
    "Commands",
    Holds.COMMANDS,
    Combine.ADD,
    "All can be typed; two of one name each get a prefix.",
    "a prompt that you send by typing /name",
    'description = "An example."\nprompt = "Do as {name} says."\n',
)
AGENT_DEFINITIONS = LookupGroup(
    "Agent definitions",
    Holds.AGENT_DEFINITIONS,
    Combine.FIRST,
    "The first of a name wins, and the built-in agents come before all.",
    "a helper that the model can hand work to",
)
SETTINGS = LookupGroup(
    "Settings",
    Holds.SETTINGS,
    Combine.LAST,
    "The last settings file wins, key by key; only the first .env file counts.",
    "other file names, such as AGENTS.md",
)
ALL = (GLOBAL, MEMORY, PROJECT, ON_ATTACHMENT, SKILLS, COMMANDS, AGENT_DEFINITIONS, SETTINGS)
