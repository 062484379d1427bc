"""The groups in which the Precedence tab shows the places where Codex looks."""

from whatloads.engine.agent import Combine, Holds, LookupGroup

GLOBAL = LookupGroup(
    "Global",
    Holds.INSTRUCTIONS,
    Combine.FIRST,
    "The first that is not empty wins; it is never cut.",
    "your own habits, in every project",
)
PROJECT = LookupGroup(
    "Project",
    Holds.INSTRUCTIONS,
    Combine.BUDGET,
    "Each folder gives its first file. They share a size limit, the root first.",
    "what the team wants in every session here",
)
SKILLS = LookupGroup(
    "Skills",
    Holds.SKILLS,
    Combine.ADD,
    "All are listed until the list is full, even two of one name.",
    "know-how that is read only when it is needed",
)
AGENT_DEFINITIONS = LookupGroup(
    "Agent definitions",
    Holds.AGENT_DEFINITIONS,
    Combine.LAST,
    "The last of a name wins; a project's files need your trust.",
    "a helper that the model can hand work to",
    'name = "{name}"\ndescription = "An example."\ndeveloper_instructions = "Do as the example says."\n',
)
SETTINGS = LookupGroup(
    "Settings",
    Holds.SETTINGS,
    Combine.LAST,
    "The last wins, key by key; a project's files need your trust.",
    "the budget, other file names and trust",
)
ALL = (GLOBAL, PROJECT, SKILLS, AGENT_DEFINITIONS, SETTINGS)
