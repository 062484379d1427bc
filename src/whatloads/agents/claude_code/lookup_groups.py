"""The groups of locations in which Claude Code looks for files, as the Precedence tab shows them."""

from whatloads.engine.agent import Combine, usual_group

GLOBAL = usual_group("Global", Combine.ADD, "All are sent: first your organization's files, then your own.")
PROJECT = usual_group(
    "Project", Combine.ADD, "All are sent, outermost folder first; any CLAUDE file turns AGENTS.md off."
)
RULES = usual_group("Rules", Combine.ADD, 'All are sent; a rule with "paths" waits until a matching file is read.')
ATTACHMENT = usual_group(
    "On an attachment", Combine.ADD, "Reading a file adds the files of each folder on the way down to it."
)
MEMORY = usual_group("Memory", Combine.BUDGET, "Only the first 200 lines are sent, and at most 25,000 characters.")
SKILLS = usual_group(
    "Skills", Combine.FIRST, "If names clash, the first wins, so your own skill overrides the project's."
)
COMMANDS = usual_group(
    "Commands", Combine.FIRST, "If names clash, the first wins; a skill overrides any command of its name."
)
AGENT_DEFINITIONS = usual_group(
    "Agent definitions",
    Combine.FIRST,
    "If names clash, the first wins, so the project's overrides your own.",
    purpose="a subagent with a prompt and tools of its own",
)
SETTINGS = usual_group(
    "Settings",
    Combine.LAST,
    'The last wins, but lists are merged; "outputStyle" picks one style file.',
    purpose="excluding files, or choosing an output style",
)

ALL = (GLOBAL, PROJECT, RULES, ATTACHMENT, MEMORY, SKILLS, COMMANDS, AGENT_DEFINITIONS, SETTINGS)
