"""An edit is a function from the current scenario to the next. These are the edits that the user can make."""

from collections.abc import Callable
from dataclasses import replace

from whatloads.scenario import Scenario, Setting

Edit = Callable[[Scenario], Scenario]


def attach(path: str) -> Edit:
    return lambda scenario: replace(scenario, attachments=tuple(dict.fromkeys((*scenario.attachments, path))))


def toggle_attachment(path: str) -> Edit:
    return lambda scenario: replace(scenario, attachments=_toggled(scenario.attachments, path))


def toggle_skill(name: str) -> Edit:
    return lambda scenario: replace(scenario, skills=_toggled(scenario.skills, name))


def set_message(message: str) -> Edit:
    return lambda scenario: replace(scenario, message=message)


def clear_chat(scenario: Scenario) -> Scenario:
    return scenario.new_chat()


def set_working_dir(folder: str) -> Edit:
    return lambda scenario: replace(scenario, working_dir=folder)


def switch_agent(agent: str) -> Edit:
    """A subagent belongs to one agent, so another agent starts with its main chat."""
    return lambda scenario: scenario if scenario.agent == agent else replace(scenario, agent=agent, subagent=None)


def set_subagent(name: str | None) -> Edit:
    """Show a subagent's chat, or the main chat for None. Either starts before any compaction."""
    return lambda scenario: replace(scenario, subagent=name, compacted=False)


def toggle_compacted(scenario: Scenario) -> Scenario:
    """Only the main chat's compaction is known, so this leaves a subagent's chat."""
    return replace(scenario, subagent=None, compacted=scenario.subagent is not None or not scenario.compacted)


def toggle_home(scenario: Scenario) -> Scenario:
    return replace(scenario, home=not scenario.home)


def set_option(key: str, value: str) -> Edit:
    """Set an option of the current agent. An empty value removes the option."""

    def edit(scenario: Scenario) -> Scenario:
        settings = [setting for setting in scenario.settings if (setting.agent, setting.key) != (scenario.agent, key)]
        if value:
            settings.append(Setting(scenario.agent, key, value))
        return replace(scenario, settings=tuple(settings))

    return edit


def drop_options(scenario: Scenario) -> Scenario:
    """Remove the options of the current agent."""
    return replace(
        scenario, settings=tuple(setting for setting in scenario.settings if setting.agent != scenario.agent)
    )


def _toggled(items: tuple[str, ...], item: str) -> tuple[str, ...]:
    return tuple(other for other in items if other != item) if item in items else (*items, item)
