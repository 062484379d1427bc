"""The groups in which the Precedence tab shows the places where Codex looks."""

from whatloads.engine.agent import Combine, usual_group

GLOBAL = usual_group("Global", Combine.FIRST, "The first that is not empty wins; it is never cut.")
PROJECT = usual_group(
    "Project", Combine.BUDGET, "Each folder's first file is sent, root first, up to a shared size limit."
)
MEMORY = usual_group(
    "Memory", Combine.ADD, "The summary loads if features.memories is on.", purpose="Codex's own notes on earlier chats"
)
SKILLS = usual_group("Skills", Combine.ADD, "All are listed until the list is full, even two with the same name.")
AGENT_DEFINITIONS = usual_group(
    "Agent definitions",
    Combine.LAST,
    "If names clash, the last wins; project files load only once trusted.",
    sample='name = "{name}"\ndescription = "An example."\ndeveloper_instructions = "Do as the example says."\n',
)
SETTINGS = usual_group(
    "Settings",
    Combine.LAST,
    "The last wins, key by key; project files load only once trusted.",
    purpose="the size limit, other file names and trust",
)
ALL = (GLOBAL, PROJECT, MEMORY, SKILLS, AGENT_DEFINITIONS, SETTINGS)
