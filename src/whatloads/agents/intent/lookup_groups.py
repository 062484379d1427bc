"""The groups of locations that the Precedence tab shows for Intent."""

from whatloads.agents.intent.contexts import MODELING, IntentContext
from whatloads.engine.agent import Combine, Holds, LookupGroup

PROJECT = "Project"
RULES = "Rules"
SKILLS = "Skills"
AGENT_DEFINITIONS = "Agent definitions"
SOLUTION = "Solution"


def for_context(context: IntentContext) -> tuple[LookupGroup, ...]:
    sample_definition = (
        f"---\nname: {{name}}\ndescription: An example agent.\ncontext: {context.name}\ntools: [read_file]\n---\n"
        "Work in small steps, and say what you changed.\n"
    )
    subject = "the designs" if context is MODELING else "one application's code"
    return (
        LookupGroup(
            PROJECT,
            Holds.INSTRUCTIONS,
            Combine.ADD,
            f"All add up; only the {context.root_name} counts, no folder above or below it.",
            f"what always holds for {subject}",
        ),
        LookupGroup(
            RULES,
            Holds.RULES,
            Combine.ADD,
            "All add up; one with patterns waits for a match, unless alwaysApply is true.",
            "one topic, or one kind of file",
        ),
        LookupGroup(
            SKILLS,
            Holds.SKILLS,
            Combine.FIRST,
            "All are listed, but of two skills with one name the first wins.",
            "a procedure that is needed now and then",
        ),
        LookupGroup(
            AGENT_DEFINITIONS,
            Holds.AGENT_DEFINITIONS,
            Combine.FIRST,
            "Only the chosen one is sent; a file replaces the built-in agent of its name.",
            "an agent with its own prompt and tools",
            sample_definition,
        ),
        LookupGroup(
            SOLUTION,
            Holds.SETTINGS,
            Combine.FIRST,
            f"The first folder with an .isln file wins, and decides the {context.root_name}.",
            "the applications, and where their code goes",
        ),
    )
