"""The groups in which the Precedence tab shows the places where Automaker looks."""

from whatloads.engine.agent import Combine, Holds, LookupGroup

PROJECT = LookupGroup(
    "Project",
    Holds.INSTRUCTIONS,
    Combine.ADD,
    "All add up, whole and in the order of their names; subfolders do not count.",
    "what every task in this project must know",
)
MEMORY = LookupGroup(
    "Memory",
    Holds.INSTRUCTIONS,
    Combine.BUDGET,
    "At most five: gotchas.md, important files, then those that fit the task.",
    "lessons that only some tasks need",
    "---\nimportance: 0.9\n---\nWhat we have learned about {name}.\n",
)
SETTINGS = LookupGroup(
    "Settings",
    Holds.SETTINGS,
    Combine.ADD,
    "Both count: one can turn memory off, the other describes the context files.",
    "autoLoadClaudeMd, and each context file's purpose",
)

ALL = (PROJECT, MEMORY, SETTINGS)
