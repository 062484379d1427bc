"""The first lines of every answer about one agent."""

from whatloads.agents.registry import AGENTS
from whatloads.cli.output import Row, Styled, bold, dim, paragraph
from whatloads.model import Context
from whatloads.presentation.chat_text import chat_title
from whatloads.presentation.signs import EVIDENCE
from whatloads.wording import capitalised


def heading(context: Context) -> list[Row]:
    """Say which agent the answer is for, in which working directory, and for which chat."""
    agent = AGENTS[context.agent]
    working_dir = context.naming.from_home(context.scenario.working_dir)
    facts = f" ({agent.id} {agent.shown_version}, {EVIDENCE[agent.evidence]}) in {working_dir}"
    rows = [Row([bold(agent.name)], [facts], indent=2)]
    if title := chat_title(context):
        rows.append(paragraph(Styled(title, "magenta")))
    if context.chosen_because:
        rows.append(paragraph(dim(f"Chosen because {context.chosen_because}; --agent picks another.")))
    if context.scope:
        rows.append(paragraph(dim(f"{capitalised(context.scope)}.")))
    return rows
