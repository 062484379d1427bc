"""The skills that the agent knows, and one that the model loads."""

import re

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.copilot_cli import skill_files
from whatloads.agents.copilot_cli.layout import Layout
from whatloads.agents.copilot_cli.skill_files import Found
from whatloads.agents.copilot_cli.skill_index import Index
from whatloads.agents.vendor_parts import placeholder
from whatloads.model import Part, Skill, Status
from whatloads.wording import series


class Skills:
    def __init__(self, a: Assembly, where: Layout) -> None:
        self._a = a
        skills, commands = tuple(skill_files.skills(a, where)), tuple(skill_files.commands(a, where))
        self._index = a.once(Index, skills, commands, where.disabled_skills, where.settings_file)
        self._used: set[str] = set()

    def index(self) -> list[Part]:
        return list(self._index.parts)

    def use(self, name: str) -> list[Part]:
        a = self._a
        if name in self._index.built_in:
            return [placeholder(f"Body of the built-in skill {name}")]
        named = [found for found in self._index.winners.values() if found.name.lower() == name.lower()]
        usable = [found for found in named if found.path in self._index.entries]
        if len(usable) != 1:
            if usable:
                twins = series(sorted(found.name for found in usable))
                a.notice(f'The model cannot load the skill "{name}": {twins} differ only in letter case.')
            elif named:
                a.notice(
                    f'The model cannot load the skill "{name}": {self._index.why_unlisted(named[0])}.', named[0].path
                )
            else:
                a.unknown_skill(
                    name, (found.name for found in self._index.winners.values() if found.path in self._index.entries)
                )
            return []
        found = usable[0]
        self._used.add(found.path)
        a.judge(found.path, Status.LOADED, "the model loads the skill, which sends its body without front matter.")
        text = _body(found, skill_files.related_files(a, paths.parent(found.path)))
        return [a.part("Skills in use", found.path, text, label=found.name)]

    def record(self) -> None:
        a = self._a
        typed = re.match(r"\s*/(\S+)", a.situation.message)
        if typed and typed[1] in self._index.winners:
            a.notice(f"/{typed[1]} in a -p prompt is plain text: only the model can load the skill.")
        if not a.only_counted:
            a.once(_record, self._index, frozenset(self._used))


def _record(a: Assembly, index: Index, used: frozenset[str]) -> None:
    for found in index.found:
        winner = index.winners.get(found.name)
        a.skills.append(
            Skill(
                found.name,
                a.show(found.path),
                a.show(found.shelf.folder),
                found.fields.description,
                entry=index.entries.get(found.path, ""),
                body=_body(found),
                has_folder=not found.shelf.holds_commands,
                by_model=found.path in index.entries,
                active=found.path in used,
                shadowed_by=a.show(winner.path) if winner and winner is not found else None,
            )
        )


def _body(found: Found, related_files: str = "") -> str:
    return (
        f'<skill-context name="{found.name}">\nBase directory for this skill: {paths.parent(found.path)}\n\n'
        f"{related_files}{found.fields.document.body.lstrip()}\n</skill-context>\n"
    )
