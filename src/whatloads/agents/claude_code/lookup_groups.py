"""The groups of locations in which Claude Code looks for files, as the Precedence tab shows them."""

from whatloads.engine.agent import Combine, Holds, LookupGroup

GLOBAL = LookupGroup(
    "Global",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "All add up: first your organization's files, then your own.",
    "your own habits, in every project",
)
PROJECT = LookupGroup(
    "Project",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "All add up, outermost folder first; any CLAUDE file turns AGENTS.md off.",
    "what every session in this project must know",
)
RULES = LookupGroup(
    "Rules",
    Holds.RULES,
    Combine.ADD,
    'All add up; a rule with "paths" waits until a matching file is read.',
    "one topic, or one kind of file",
)
ATTACHMENT = LookupGroup(
    "On an attachment",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "Reading a file adds the files of each folder on the way down to it.",
    "what matters only in one folder",
)
MEMORY = LookupGroup(
    "Memory",
    Holds.INSTRUCTIONS,
    Combine.BUDGET,
    "Only the first 200 lines are sent, and at most 25,000 characters.",
    "the agent's own notes on this project",
)
SKILLS = LookupGroup(
    "Skills",
    Holds.SKILLS,
    Combine.FIRST,
    "The first of a name wins, so your own skill beats the project's.",
    "know-how that loads only when it is needed",
)
COMMANDS = LookupGroup(
    "Commands",
    Holds.COMMANDS,
    Combine.FIRST,
    "The first of a name wins, and any skill of that name beats them all.",
    "a prompt that you send by typing /name",
)
AGENT_DEFINITIONS = LookupGroup(
    "Agent definitions",
    Holds.AGENT_DEFINITIONS,
    Combine.FIRST,
    "The first of a name wins, so here the project's beats your own.",
    "a subagent with a prompt and tools of its own",
)
SETTINGS = LookupGroup(
    "Settings",
    Holds.SETTINGS,
    Combine.LAST,
    'The last wins, but lists add up; "outputStyle" picks one style file.',
    "keeping files out, or choosing an output style",
)

ALL = (GLOBAL, PROJECT, RULES, ATTACHMENT, MEMORY, SKILLS, COMMANDS, AGENT_DEFINITIONS, SETTINGS)
