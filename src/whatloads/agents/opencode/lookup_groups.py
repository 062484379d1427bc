"""The groups in which the Precedence tab shows the places where OpenCode looks."""

from whatloads.engine.agent import Combine, Holds, LookupGroup

GLOBAL = LookupGroup(
    "Global",
    Holds.INSTRUCTIONS,
    Combine.FIRST,
    "The first that exists wins, even if it is empty.",
    "your own habits, in every project",
)
PROJECT = LookupGroup(
    "Project",
    Holds.INSTRUCTIONS,
    Combine.FIRST,
    "The first name found wins; all files of that name add up, nearest first.",
    "what the team wants in every session here",
)
RULES = LookupGroup(
    "Rules",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    'All files that "instructions" in opencode.json names add up, always.',
    "more files that should load in every session",
)
ON_ATTACHMENT = LookupGroup(
    "On an attachment",
    Holds.INSTRUCTIONS,
    Combine.FIRST,
    "Each folder above an attached file adds its AGENTS.md, else its CLAUDE.md.",
    "what matters in one folder only",
)
SKILLS = LookupGroup(
    "Skills",
    Holds.SKILLS,
    Combine.LAST,
    "All are listed; two of one name race, and the last usually wins.",
    "know-how that is read only when it is needed",
)
COMMANDS = LookupGroup(
    "Commands",
    Holds.COMMANDS,
    Combine.LAST,
    "The last of a name wins, and takes /name from a skill.",
    "a prompt that you send by typing /name",
)
AGENT_DEFINITIONS = LookupGroup(
    "Agent definitions",
    Holds.AGENT_DEFINITIONS,
    Combine.LAST,
    "Those of one name merge, and the last wins, key by key.",
    "another main agent, or a subagent for the model",
)
SETTINGS = LookupGroup(
    "Settings",
    Holds.SETTINGS,
    Combine.LAST,
    'The last wins, key by key; only the "instructions" lists add up.',
    "more instruction files, and permissions",
)
ALL = (GLOBAL, PROJECT, RULES, ON_ATTACHMENT, SKILLS, COMMANDS, AGENT_DEFINITIONS, SETTINGS)

# The layers of the prompt in which the instruction files of the first four groups appear.
GLOBAL_LAYER = "Global instructions"
PROJECT_LAYER = "Project instructions"
SETTINGS_LAYER = "Instructions from settings"
NESTED_LAYER = "Nested files"
INSTRUCTION_LAYERS = (GLOBAL_LAYER, PROJECT_LAYER, SETTINGS_LAYER, NESTED_LAYER)
