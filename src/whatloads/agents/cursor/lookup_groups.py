"""The groups in which the Precedence tab shows the places where Cursor looks."""

from whatloads.engine.agent import Combine, Holds, LookupGroup

PROJECT = LookupGroup(
    "Project",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "All add up, even where two say the same.",
    "what the whole team needs on every turn",
)
RULES = LookupGroup(
    "Rules",
    Holds.RULES,
    Combine.ADD,
    "All add up; each loads always, on a match, on request or when you name it.",
    "one topic, or one kind of file",
    "---\nalwaysApply: true\n---\nFollow the conventions of {name}.\n",
)
ON_ATTACHMENT = LookupGroup(
    "On an attachment",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "An attached file adds the files, rules and skills of each folder above it.",
    "what holds only for one folder",
)
SKILLS = LookupGroup(
    "Skills",
    Holds.SKILLS,
    Combine.FIRST,
    "All are listed; of two with one folder name, the first is taken to win.",
    "a procedure that is needed now and then",
)
AGENT_DEFINITIONS = LookupGroup(
    "Agent definitions",
    Holds.AGENT_DEFINITIONS,
    Combine.FIRST,
    "The first of a name wins, and only its description reaches the main chat.",
    "a subagent that takes over one kind of task",
)
ALL = (PROJECT, RULES, ON_ATTACHMENT, SKILLS, AGENT_DEFINITIONS)
