"""The groups in which the Precedence tab shows the places where OpenCode looks."""

from whatloads.engine.agent import Combine, Holds, LookupGroup, usual_group

GLOBAL = usual_group("Global", Combine.FIRST, "The first that exists wins, even if it is empty.")
PROJECT = usual_group(
    "Project", Combine.FIRST, "The first name found wins; all files with that name are sent, nearest first."
)
RULES = LookupGroup(
    "Rules",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    'Every file that "instructions" in opencode.json names is always sent.',
    "more files that should load in every session",
)
ON_ATTACHMENT = usual_group(
    "On an attachment", Combine.FIRST, "Each folder above an attached file adds its AGENTS.md, else its CLAUDE.md."
)
SKILLS = usual_group("Skills", Combine.LAST, "All are listed; if names clash, the last usually wins, but not always.")
COMMANDS = usual_group("Commands", Combine.LAST, "If names clash, the last wins; a command overrides a skill's /name.")
AGENT_DEFINITIONS = usual_group(
    "Agent definitions", Combine.LAST, "Definitions with the same name are merged, and the last wins, key by key."
)
SETTINGS = usual_group(
    "Settings",
    Combine.LAST,
    'The last wins, key by key; only the "instructions" lists are merged.',
    purpose="more instruction files, and permissions",
)
ALL = (GLOBAL, PROJECT, RULES, ON_ATTACHMENT, SKILLS, COMMANDS, AGENT_DEFINITIONS, SETTINGS)

# The layers of the prompt in which the instruction files of the first four groups appear.
GLOBAL_LAYER = "Global instructions"
PROJECT_LAYER = "Project instructions"
SETTINGS_LAYER = "Instructions from settings"
NESTED_LAYER = "Nested files"
INSTRUCTION_LAYERS = (GLOBAL_LAYER, PROJECT_LAYER, SETTINGS_LAYER, NESTED_LAYER)
