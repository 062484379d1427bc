"""The groups of locations that the Precedence tab shows for Intent."""

from whatloads.agents.intent.contexts import MODELING, IntentContext
from whatloads.engine.agent import Combine, Holds, LookupGroup, usual_group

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
        usual_group(
            PROJECT,
            Combine.ADD,
            f"All are sent; only the {context.root_name} is read, no folder above or below.",
            purpose=f"what always applies to {subject}",
        ),
        usual_group(RULES, Combine.ADD, "All are sent; one with patterns waits for a match, unless alwaysApply is on."),
        usual_group(SKILLS, Combine.FIRST, "All are listed; if names clash, the first wins."),
        usual_group(
            AGENT_DEFINITIONS,
            Combine.FIRST,
            "Only the chosen one is sent; a file replaces the built-in agent of its name.",
            sample=sample_definition,
        ),
        LookupGroup(
            SOLUTION,
            Holds.SETTINGS,
            Combine.FIRST,
            f"The first folder with an .isln file wins, and decides the {context.root_name}.",
            "the applications, and where their code goes",
        ),
    )
