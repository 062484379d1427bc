"""Switching the agent and its options, for the picker and the command palette alike."""

from collections.abc import Callable, Iterator
from functools import partial

from textual.app import App

from whatloads.agents.registry import AGENTS
from whatloads.engine.agent import Option
from whatloads.model import Context
from whatloads.presentation.signs import EVIDENCE
from whatloads.tui import edits
from whatloads.tui.edits import Edit
from whatloads.tui.screens.dialogs import Choice, Picker, Question
from whatloads.wording import capitalised

Action = Callable[[], None]
_MOST_WITHOUT_FILTER = 10


class AgentMenu:
    def __init__(self, app: App[None], context: Context, change: Callable[[Edit], None]) -> None:
        self._app = app
        self._context = context
        self._change = change

    def open(self) -> None:
        heading = f"Options of {AGENTS[self._context.agent].name}"
        choices = [*self.agents(), Choice("", "", None), Choice(heading, "", None), *self.options()]
        self._app.push_screen(Picker("Agent", choices), lambda action: action and action())

    def agents(self) -> Iterator[Choice[Action]]:
        for agent in AGENTS.values():
            action = partial(self._change, edits.switch_agent(agent.id))
            yield Choice(
                agent.name, f"{agent.version}, {EVIDENCE[agent.evidence]}", action, agent.id == self._context.agent
            )

    def options(self) -> Iterator[Choice[Action]]:
        scenario = self._context.scenario
        for option in AGENTS[self._context.agent].options:
            value = scenario.options.get(option.key, "")
            yield Choice(option.key, f"= {value}" if value else option.help, partial(self._edit, option, value))
        note = "on: home, parent and system folders count" if scenario.home else "off: only the repository counts"
        yield Choice("home", note, partial(self._change, edits.toggle_home))

    def _edit(self, option: Option, value: str) -> None:
        def apply(new: str | None) -> None:
            if new is not None:
                self._change(edits.set_option(option.key, new))

        if option.switch:
            apply("" if value == "true" else "true")
        elif names := self._context.choices.get(option.key, () if option.is_list else option.members):
            choices = [
                Choice("(the default)", "", "", not value),
                *(Choice(n, "", n, n == value) for n in sorted(names, key=str.lower)),
            ]
            self._app.push_screen(Picker(option.key, choices, filtered=len(names) > _MOST_WITHOUT_FILTER), apply)
        else:
            self._app.push_screen(Question(option.key, f"{capitalised(option.help)}. Empty unsets it.", value), apply)
