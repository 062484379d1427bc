"""The groups of locations that the Precedence tab shows. Project, Rules and Global spend one budget, in that order."""

from whatloads.engine.agent import Combine, Holds, LookupGroup, usual_group

CONTEXT = LookupGroup(
    "Context files",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "All are sent in this order; a session keeps the first 8,000 characters.",
    "Python sessions and runs with JSON output",
)
PROJECT = usual_group(
    "Project", Combine.BUDGET, "They share the system message's 10,000 characters, in order of priority."
)
RULES = usual_group("Rules", Combine.BUDGET, 'They get what is left of the 10,000; only "activation: glob" scopes one.')
GLOBAL = LookupGroup(
    "Global",
    Holds.RULES,
    Combine.BUDGET,
    "They come last, so they are the first to be cut at 10,000 characters.",
    "your personal preferences, in every project",
)
ON_ATTACHMENT = usual_group(
    "On an attachment", Combine.ADD, "A read adds the AGENTS.md files above it, but not in run, chat or code."
)
SETTINGS = usual_group(
    "Settings",
    Combine.ADD,
    "Your own file and the first project file both apply; lists are merged.",
    purpose="naming more files for runs with JSON output",
)
ALL = (CONTEXT, PROJECT, RULES, GLOBAL, ON_ATTACHMENT, SETTINGS)
