"""The agent menu switches the agent or its chat, and sets its options, in the picker and in the command palette."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial

from textual.app import App

from whatloads.agents.registry import AGENTS, NAMES
from whatloads.engine.agent import Option
from whatloads.model import Context
from whatloads.presentation.signs import EVIDENCE
from whatloads.tui import edits
from whatloads.tui.edits import Edit
from whatloads.tui.screens.dialogs import Choice, Picker, Question
from whatloads.wording import capitalised

Action = Callable[[], None]
_MOST_WITHOUT_FILTER = 10


def _run_chosen(action: Action | None) -> None:
    if action:
        action()


def _heading(title: str) -> list[Choice[Action]]:
    """Return a blank line and a heading. Their keywords are blank, so that typing hides them."""
    return [Choice("", "", None), Choice(title, "", None, keywords=" ")]


class AgentMenu:
    def __init__(self, app: App[None], context: Context, edit_scenario: Callable[[Edit], None]) -> None:
        self._app = app
        self._context = context
        self._edit_scenario = edit_scenario

    def open(self, in_use: Collection[str]) -> None:
        """Offer the agents in use, then the current agent's options, and then all other agents."""
        current = self._context.agent
        first = [agent for agent in AGENTS if agent in in_use or agent == current]
        others = sorted((agent for agent in AGENTS if agent not in first), key=lambda agent: NAMES[agent].lower())
        choices = [*self.agents(first), *_heading(f"Options of {NAMES[current]}"), *self.options()]
        if others:
            choices += [*_heading("Other agents"), *self.agents(others)]
        self._app.push_screen(Picker("Agent", choices, filtered=True), _run_chosen)

    def open_chats(self) -> None:
        """Offer the main chat and each subagent."""
        current = self._context.scenario.subagent
        subagents = {item.id: item for item in self._context.agent_definitions if item.is_subagent}

        def choice(title: str, note: str, subagent: str | None) -> Choice[Action]:
            action = partial(self._edit_scenario, edits.set_subagent(subagent))
            return Choice(title, note, action, is_current=subagent == current)

        choices = [choice("Main chat", "", None)]
        for name in sorted(subagents, key=str.lower):
            choices.append(choice(name, "subagent" if subagents[name].path else "built-in subagent", name))
        self._app.push_screen(Picker("Chat", choices, filtered=len(choices) > _MOST_WITHOUT_FILTER), _run_chosen)

    def agents(self, ids: Iterable[str] = AGENTS) -> Iterator[Choice[Action]]:
        for agent in (AGENTS[agent_id] for agent_id in ids):
            action = partial(self._edit_scenario, edits.switch_agent(agent.id))
            yield Choice(
                agent.name,
                f"{agent.shown_version}, {EVIDENCE[agent.evidence]}",
                action,
                is_current=agent.id == self._context.agent,
                keywords=f"{agent.name} {agent.id}",
            )

    def options(self) -> Iterator[Choice[Action]]:
        scenario = self._context.scenario
        for option in AGENTS[self._context.agent].options:
            value = scenario.options.get(option.key, "")
            yield Choice(
                option.key, f"= {value}" if value else option.help, partial(self._ask_for_value, option, value)
            )
        note = "on: home, parent and system folders count" if scenario.home else "off: only the repository counts"
        yield Choice("home", note, partial(self._edit_scenario, edits.toggle_home))

    def _ask_for_value(self, option: Option, value: str) -> None:
        """Toggle a switch, offer the known values in a list, or ask for free text."""

        def apply(new: str | None) -> None:
            if new is not None:
                self._edit_scenario(edits.set_option(option.key, new))

        if option.switch:
            apply("" if value == "true" else "true")
        elif names := self._context.choices.get(option.key, () if option.is_list else option.members):
            choices = [
                Choice("(the default)", "", "", is_current=not value),
                *(Choice(name, "", name, is_current=name == value) for name in sorted(names, key=str.lower)),
            ]
            self._app.push_screen(Picker(option.key, choices, filtered=len(names) > _MOST_WITHOUT_FILTER), apply)
        else:
            self._app.push_screen(Question(option.key, f"{capitalised(option.help)}. Empty unsets it.", value), apply)
