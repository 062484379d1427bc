"""An interactive chat, which is the default, as against print mode: one prompt, with no terminal and no dialogs."""

from collections.abc import Sequence
from dataclasses import replace

from whatloads.engine.agent import Agent, Option
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.recorder import Recorder
from whatloads.scenario import Scenario, Setting
from whatloads.wording import series

OPTION = Option("interactive", "set to false for print (non-interactive) mode, which shows no dialogs", switch=True)
"""An agent whose two modes differ lists this among its options."""


def is_interactive(builder: ContextBuilder) -> bool:
    return builder.options.get(OPTION.key) != "false"


def in_print_mode(scenario: Scenario, agent: Agent) -> Scenario:
    """Return the scenario in print mode, if the agent's two modes differ."""
    if OPTION not in agent.options:
        return scenario
    return replace(scenario, settings=(*scenario.settings, Setting(agent.id, OPTION.key, "false")))


def note_unanswered(recorder: Recorder, question: str, assumed_answer: str, files: Sequence[str]) -> None:
    """Name the files that depend on a dialog for which no answer is stored. Nothing is said if there are none.

    `question` reads on from "asks", as "whether to trust this folder" does. `assumed_answer` is "yes", for example.
    """
    if files:
        names = series(map(recorder.show, files), most=5)
        recorder.notice(
            f"{recorder.agent.name} will ask {question}. whatloads assumes {assumed_answer}, which decides {names}."
        )
