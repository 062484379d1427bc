"""The groups of locations that the Precedence tab shows for Gemini CLI."""

from whatloads.engine.agent import Combine, usual_group

GLOBAL = usual_group("Global", Combine.ADD, "All add up: your own files, then those of your extensions.")
MEMORY = usual_group(
    "Memory",
    Combine.FIRST,
    "MEMORY.md wins; only without it do the other names load.",
    purpose="your private notes on this project",
)
PROJECT = usual_group(
    "Project", Combine.ADD, "All add up, from the project root to the working directory, sorted by path."
)
ON_ATTACHMENT = usual_group(
    "On an attachment", Combine.ADD, "Each folder on the way down to an attached file adds its GEMINI.md, once."
)
SKILLS = usual_group("Skills", Combine.LAST, "All are listed; of two with one name, the last wins.")
COMMANDS = usual_group(
    "Commands",
    Combine.ADD,
    "All can be typed; two of one name each get a prefix.",
    sample='description = "An example."\nprompt = "Do as {name} says."\n',
)
AGENT_DEFINITIONS = usual_group(
    "Agent definitions", Combine.FIRST, "The first of a name wins, and the built-in agents come before all."
)
SETTINGS = usual_group(
    "Settings",
    Combine.LAST,
    "The last settings file wins, key by key; only the first .env file counts.",
    purpose="other file names, such as AGENTS.md",
)
ALL = (GLOBAL, MEMORY, PROJECT, ON_ATTACHMENT, SKILLS, COMMANDS, AGENT_DEFINITIONS, SETTINGS)
