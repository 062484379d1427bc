"""The groups in which the Precedence tab shows the places where Automaker looks."""

from whatloads.engine.agent import Combine, usual_group

PROJECT = usual_group("Project", Combine.ADD, "All are sent in full, sorted by name; subfolders are not searched.")
MEMORY = usual_group(
    "Memory",
    Combine.BUDGET,
    "At most five: gotchas.md, important files, then those that match the task.",
    purpose="lessons that only some tasks need",
    sample="---\nimportance: 0.9\n---\nWhat we have learned about {name}.\n",
)
SETTINGS = usual_group(
    "Settings",
    Combine.ADD,
    "Both apply: one can turn memory off, the other describes the context files.",
    purpose="autoLoadClaudeMd, and each context file's purpose",
)

ALL = (PROJECT, MEMORY, SETTINGS)
