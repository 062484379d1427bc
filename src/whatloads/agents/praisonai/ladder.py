"""The steps of the ladder. Project, Rules and Global share one budget, which is spent in that order."""

from whatloads.agents.spec import Combine, Holds, Step

CONTEXT = Step(
    "Context files",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "All add up in this order; a session keeps only the first 8,000 characters.",
    "Python sessions and runs with JSON output",
)
PROJECT = Step(
    "Project",
    Holds.INSTRUCTIONS,
    Combine.BUDGET,
    "They fill the system message's 10,000 characters; a priority key reorders.",
    "what the whole team needs on every turn",
)
RULES = Step(
    "Rules",
    Holds.RULES,
    Combine.BUDGET,
    'They get what is left of the 10,000; only "activation: glob" scopes one.',
    "one topic, or one kind of file",
)
GLOBAL = Step(
    "Global",
    Holds.RULES,
    Combine.BUDGET,
    "They come last, so they are the first to be cut at 10,000 characters.",
    "your own habits, in every project",
)
ON_ATTACHMENT = Step(
    "On an attachment",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "A read adds the AGENTS.md files above it, but not in run, chat or code.",
    "what holds only for one folder",
)
SETTINGS = Step(
    "Settings",
    Holds.SETTINGS,
    Combine.ADD,
    "Your own file and the first of the project's both count; lists add up.",
    "naming more files for runs with JSON output",
)
STEPS = (CONTEXT, PROJECT, RULES, GLOBAL, ON_ATTACHMENT, SETTINGS)
