"""The agents that whatloads models, and how one is chosen and its options checked."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from whatloads.agents import claude_code, copilot_vscode, intent, places
from whatloads.agents.intent import solution
from whatloads.agents.spec import Agent
from whatloads.disk.disk import Disk
from whatloads.errors import UsageError
from whatloads.situation import Setting, Situation
from whatloads.wording import offer, plural, series

AGENTS = {agent.id: agent for agent in (intent.CODING, intent.MODELING, claude_code.AGENT, copilot_vscode.AGENT)}
_ORDER_OF_TIES = ("claude-code", "copilot-vscode")


def agent_named(name: str) -> Agent:
    if name in AGENTS:
        return AGENTS[name]
    if name in places.NAMES:
        raise UsageError(f"whatloads does not model {places.NAMES[name]}. Choose from {series(AGENTS)}.")
    raise UsageError(f'There is no agent "{name}". {offer(name, AGENTS)}')


def likeliest(disk: Disk, root: str, start: str, notable_files: Sequence[str]) -> tuple[str, str]:
    """The agent that a repository seems to be set up for, and why."""
    found = solution.find(disk, start)
    if found or any(path.endswith(places.SOLUTION_SUFFIX) for path in notable_files):
        agent = intent.MODELING if found and found.folder == start else intent.CODING
        return agent.id, "the repository has an .isln"
    candidates = filter(None, (places.classify(root, path) for path in notable_files))
    own = Counter(candidate.place.readers[0] for candidate in candidates if candidate.place.own)
    best = max((*_ORDER_OF_TIES, *AGENTS), key=own.__getitem__)
    if not own[best]:
        return best, "no agent has files of its own here"
    return best, f"it has {plural(own[best], 'file')} of its own here"


def with_agent(situation: Situation, agent: Agent) -> Situation:
    """The situation with its agent fixed, and each setting checked and tied to its agent."""
    settings = list(situation.settings)
    if situation.persona is not None:
        settings.append(Setting(agent.id, agent.persona_key, situation.persona))
    return replace(situation, agent=agent.id, persona=None, settings=tuple(_checked(settings, agent)))


def _checked(settings: list[Setting], chosen: Agent) -> Iterable[Setting]:
    values: dict[tuple[str, str], str] = {}
    for setting in settings:
        agent = agent_named(setting.agent) if setting.agent else chosen
        options = {option.key: option for option in agent.options}
        option = options.get(setting.key)
        if option is None:
            raise UsageError(f'{agent.name} has no option "{setting.key}". {offer(setting.key, options)}')
        value = setting.value
        if option.switch and (value := value.strip().lower()) not in ("true", "false"):
            raise UsageError(f'The option {option.key} is a switch: give true or false, not "{setting.value}".')
        for member in filter(None, map(str.strip, value.split(","))) if option.members else ():
            if member not in option.members:
                raise UsageError(f'The option {option.key} cannot hold "{member}". {offer(member, option.members)}')
        key = (agent.id, option.key)
        values[key] = f"{values[key]},{value}" if option.is_list and key in values else value
    return (Setting(agent, key, value) for (agent, key), value in values.items())
