"""The skills that the agent knows, and one that the model loads."""

import re

from whatloads import paths
from whatloads.agents.copilot_cli import skill_files
from whatloads.agents.copilot_cli.layout import Layout
from whatloads.agents.copilot_cli.skill_files import Found
from whatloads.agents.copilot_cli.skill_index import Index
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.model import Part, Skill, Status
from whatloads.wording import series


class Skills:
    def __init__(self, builder: ContextBuilder, where: Layout) -> None:
        self._builder = builder
        skills, commands = tuple(skill_files.skills(builder, where)), tuple(skill_files.commands(builder, where))
        self._index = builder.once(Index, skills, commands, where.disabled_skills, where.settings_file)
        self._used: set[str] = set()

    def index(self) -> list[Part]:
        return list(self._index.parts)

    def use(self, name: str) -> list[Part]:
        builder = self._builder
        if name in self._index.built_in:
            return [placeholder(f"Body of the built-in skill {name}")]
        named = [found for found in self._index.winners.values() if found.name.lower() == name.lower()]
        usable = [found for found in named if found.path in self._index.entries]
        if len(usable) != 1:
            if usable:
                twins = series(sorted(found.name for found in usable))
                builder.notice(f'The model cannot load the skill "{name}": {twins} differ only in letter case.')
            elif named:
                builder.notice(
                    f'The model cannot load the skill "{name}": {self._index.why_unlisted(named[0])}.', named[0].path
                )
            else:
                builder.unknown_skill(
                    name, (found.name for found in self._index.winners.values() if found.path in self._index.entries)
                )
            return []
        found = usable[0]
        self._used.add(found.path)
        builder.set_status(
            found.path, Status.LOADED, "the model loads the skill, which sends its body without front matter."
        )
        text = _body(found, skill_files.related_files(builder, paths.parent(found.path)))
        return [builder.part("Skills in use", found.path, text, label=found.name)]

    def record(self) -> None:
        builder = self._builder
        typed = re.match(r"\s*/(\S+)", builder.scenario.message)
        if typed and typed[1] in self._index.winners:
            builder.notice(f"/{typed[1]} in a -p prompt is plain text: only the model can load the skill.")
        if not builder.only_counted:
            builder.once(_record, self._index, frozenset(self._used))


def _record(builder: ContextBuilder, index: Index, used: frozenset[str]) -> None:
    for found in index.found:
        winner = index.winners.get(found.name)
        builder.skills.append(
            Skill(
                found.name,
                builder.show(found.path),
                builder.show(found.shelf.folder),
                found.fields.description,
                entry=index.entries.get(found.path, ""),
                body=_body(found),
                has_folder=not found.shelf.holds_commands,
                by_model=found.path in index.entries,
                active=found.path in used,
                shadowed_by=builder.show(winner.path) if winner and winner is not found else None,
            )
        )


def _body(found: Found, related_files: str = "") -> str:
    return (
        f'<skill-context name="{found.name}">\nBase directory for this skill: {paths.parent(found.path)}\n\n'
        f"{related_files}{found.fields.document.body.lstrip()}\n</skill-context>\n"
    )
