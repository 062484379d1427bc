"""The groups of locations that the Precedence tab shows for Gemini CLI."""

from whatloads.engine.agent import Combine, usual_group

GLOBAL = usual_group("Global", Combine.ADD, "All are sent: your own files, then those of your extensions.")
MEMORY = usual_group(
    "Memory",
    Combine.FIRST,
    "MEMORY.md wins; only without it do the other names load.",
    purpose="your private notes on this project",
)
PROJECT = usual_group(
    "Project", Combine.ADD, "All from the project root to the working directory are sent, sorted by path."
)
ON_ATTACHMENT = usual_group(
    "On an attachment", Combine.ADD, "Each folder on the way down to an attached file adds its GEMINI.md, once."
)
SKILLS = usual_group("Skills", Combine.LAST, "All are listed; if names clash, the last wins.")
COMMANDS = usual_group(
    "Commands",
    Combine.ADD,
    "All can be typed; if names clash, each command gets a prefix.",
    sample='description = "An example."\nprompt = "Do as {name} says."\n',
)
AGENT_DEFINITIONS = usual_group(
    "Agent definitions", Combine.FIRST, "If names clash, the first wins, and the built-in agents come first."
)
SETTINGS = usual_group(
    "Settings",
    Combine.LAST,
    "The last settings file wins, key by key; only the first .env file is read.",
    purpose="other file names, such as AGENTS.md",
)
ALL = (GLOBAL, MEMORY, PROJECT, ON_ATTACHMENT, SKILLS, COMMANDS, AGENT_DEFINITIONS, SETTINGS)
