"""The groups of locations that the Precedence tab shows, in its order."""

from whatloads.engine.agent import Combine, usual_group

GLOBAL = usual_group("Global", Combine.ADD, "It is sent first, and the project's files follow it.")
PROJECT = usual_group(
    "Project", Combine.ADD, "All are sent, from the git root to the working directory; copies load once."
)
RULES = usual_group("Rules", Combine.ADD, "All are sent; one with a pattern waits until a matching file is read.")
ON_ATTACHMENT = usual_group(
    "On an attachment", Combine.ADD, "Reading a file adds the files and rules of each folder above it, once."
)
SKILLS = usual_group(
    "Skills", Combine.FIRST, "If names clash, the first wins; past 15,000 characters only names are sent."
)
COMMANDS = usual_group(
    "Commands",
    Combine.FIRST,
    "They are listed after the skills; if names clash, the first wins.",
    purpose="a prompt that is shared with Claude Code",
)
AGENT_DEFINITIONS = usual_group(
    "Agent definitions", Combine.FIRST, "If file names clash, the first wins, so your own overrides the project's."
)
SETTINGS = usual_group(
    "Settings",
    Combine.ADD,
    "Each can add folders and turn skills off; a local list of folders replaces the shared one.",
    purpose="additional folders, and your own choice of skills",
)
ALL = (GLOBAL, PROJECT, RULES, ON_ATTACHMENT, SKILLS, COMMANDS, AGENT_DEFINITIONS, SETTINGS)
