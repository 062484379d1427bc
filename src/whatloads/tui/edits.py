"""The ways in which the user changes the situation."""

from collections.abc import Callable
from dataclasses import replace

from whatloads.scenario import Scenario, Setting

Edit = Callable[[Scenario], Scenario]


def attach(path: str) -> Edit:
    return lambda old: replace(old, attachments=tuple(dict.fromkeys((*old.attachments, path))))


def toggle_attachment(path: str) -> Edit:
    return lambda old: replace(old, attachments=_toggled(old.attachments, path))


def toggle_skill(name: str) -> Edit:
    return lambda old: replace(old, skills=_toggled(old.skills, name))


def say(message: str) -> Edit:
    return lambda old: replace(old, message=message)


def clear_chat(old: Scenario) -> Scenario:
    return replace(old, attachments=(), skills=(), message="")


def start_in(folder: str) -> Edit:
    return lambda old: replace(old, working_dir=folder)


def switch_agent(agent: str) -> Edit:
    return lambda old: replace(old, agent=agent)


def toggle_home(old: Scenario) -> Scenario:
    return replace(old, home=not old.home)


def set_option(key: str, value: str) -> Edit:
    """For the current agent. An empty value takes the option away."""

    def edit(old: Scenario) -> Scenario:
        kept = tuple(setting for setting in old.settings if (setting.agent, setting.key) != (old.agent, key))
        return replace(old, settings=kept + (Setting(old.agent, key, value),) * bool(value))

    return edit


def drop_options(old: Scenario) -> Scenario:
    return replace(old, settings=tuple(setting for setting in old.settings if setting.agent != old.agent))


def _toggled(items: tuple[str, ...], item: str) -> tuple[str, ...]:
    return tuple(other for other in items if other != item) if item in items else (*items, item)
