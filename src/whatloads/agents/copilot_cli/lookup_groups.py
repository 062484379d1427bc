"""The groups of locations that the Precedence tab shows, in its order."""

from whatloads.engine.agent import Combine, usual_group

GLOBAL = usual_group("Global", Combine.ADD, "It comes first, and the project's files add to it.")
PROJECT = usual_group(
    "Project", Combine.ADD, "All add up, from the git root to the working directory; copies load once."
)
RULES = usual_group(
    "Rules", Combine.ADD, "All add up; one with a pattern waits until the model reads a file that fits."
)
ON_ATTACHMENT = usual_group(
    "On an attachment", Combine.ADD, "Reading a file adds the files and rules of each folder above it, once."
)
SKILLS = usual_group(
    "Skills", Combine.FIRST, "The first of a name wins; past 15,000 characters, only names are listed."
)
COMMANDS = usual_group(
    "Commands",
    Combine.FIRST,
    "They are listed as skills, last; the first of a name wins.",
    purpose="a prompt that is shared with Claude Code",
)
AGENT_DEFINITIONS = usual_group(
    "Agent definitions", Combine.FIRST, "The first of a file name wins, so your own beats the project's."
)
SETTINGS = usual_group(
    "Settings",
    Combine.ADD,
    "Each can add folders and turn skills off; a local list of folders replaces the shared one.",
    purpose="further folders, and your own choice of skills",
)
ALL = (GLOBAL, PROJECT, RULES, ON_ATTACHMENT, SKILLS, COMMANDS, AGENT_DEFINITIONS, SETTINGS)
