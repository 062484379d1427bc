"""The index of skills, its budget, and a skill that the model loads."""

import re
from collections.abc import Iterable
from itertools import groupby

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly, placeholder, tag
from whatloads.agents.copilot_cli import skill_files
from whatloads.agents.copilot_cli.layout import Layout
from whatloads.agents.copilot_cli.skill_files import Found
from whatloads.agents.flaws.files import flag_crowded_out
from whatloads.agents.flaws.rivals import flag_namesake
from whatloads.formats.text import js_length
from whatloads.model import Part, Skill, Status
from whatloads.wording import series

_BUDGET = 15_000
_BUILT_IN = {"customize-cloud-agent": (444, 95), "github-pr-media": (325, 85)}
"""The characters and the tokens of each one's entry."""
_INDEX = "Skill index"
_HIDING = "disable-model-invocation"


class Skills:
    def __init__(self, a: Assembly, where: Layout) -> None:
        self._a = a
        self._where = where
        self._skills = list(skill_files.skills(a, where))
        self._commands = list(skill_files.commands(a, where))
        self._winners = {found.name: found for found in reversed(self._skills)}
        self._built_in = [name for name in _BUILT_IN if name not in self._winners]
        for found in self._commands:
            if found.name not in self._built_in:
                self._winners.setdefault(found.name, found)
        self._entries: dict[str, str] = {}
        self._used: set[str] = set()

    def index(self) -> list[Part]:
        built_in = [name for name in self._built_in if name not in self._where.disabled_skills]
        parts = [tag("<available_skills>\n")]
        room = _BUDGET
        separator = "Additional skills available (invoke by name): "
        items: list[Found | str] = [*self._listed(self._skills), *built_in, *self._listed(self._commands)]
        for item in items:
            entry = "" if isinstance(item, str) else _entry(item)
            room -= _BUILT_IN[item][0] if isinstance(item, str) else js_length(entry)
            if isinstance(item, str):
                label = f"Built-in skill {item}"
                parts.append(placeholder(label, _BUILT_IN[item][1]) if room >= 0 else tag(separator + item))
            else:
                parts.append(self._list(item, entry if room >= 0 else separator + item.name, is_whole=room >= 0))
            separator = separator if room >= 0 else ", "
        return [*parts, tag("\n" * (room < 0) + "</available_skills>\n")]

    def use(self, name: str) -> list[Part]:
        a = self._a
        if name in self._built_in and name not in self._where.disabled_skills:
            return [placeholder(f"Body of the built-in skill {name}")]
        named = [found for found in self._winners.values() if found.name.lower() == name.lower()]
        usable = [found for found in named if found.path in self._entries]
        if len(usable) != 1:
            if usable:
                twins = series(sorted(found.name for found in usable))
                a.notice(f'The model cannot load the skill "{name}": {twins} differ only in letter case.')
            elif named:
                a.notice(f'The model cannot load the skill "{name}": {self._why_unlisted(named[0])}.', named[0].path)
            else:
                a.unknown_skill(name, (found.name for found in self._winners.values() if found.path in self._entries))
            return []
        found = usable[0]
        self._used.add(found.path)
        a.judge(found.path, Status.LOADED, "the model loads the skill, which sends its body without front matter.")
        text = _body(found, skill_files.related_files(a, paths.parent(found.path)))
        return [a.part("Skills in use", found.path, text, label=found.name)]

    def record(self) -> None:
        a = self._a
        typed = re.match(r"\s*/(\S+)", a.situation.message)
        if typed and typed[1] in self._winners:
            a.notice(f"/{typed[1]} in a -p prompt is plain text: only the model can load the skill.")
        for found in () if a.only_counted else self._skills + self._commands:
            winner = self._winners.get(found.name)
            a.skills.append(
                Skill(
                    found.name,
                    a.show(found.path),
                    a.show(found.shelf.folder),
                    found.fields.description,
                    entry=self._entries.get(found.path, ""),
                    body=_body(found),
                    has_folder=not found.shelf.holds_commands,
                    by_model=found.path in self._entries,
                    active=found.path in self._used,
                    shadowed_by=a.show(winner.path) if winner and winner is not found else None,
                )
            )

    def _listed(self, candidates: Iterable[Found]) -> list[Found]:
        """Those that the index holds, in its order. The others get their verdicts."""
        a = self._a
        kept = []
        for found in candidates:
            winner = self._winners.get(found.name)
            if winner is None:
                a.judge(found.path, Status.SHADOWED, f'a built-in skill has the same name, "{found.name}".')
            elif winner is not found:
                steps.shadow(a, found.path, winner.path, found.name)
                # A subfolder's skill overrides the one above it on purpose.
                if found.shelf.group == winner.shelf.group or winner.shelf.group != "start":
                    flag_namesake(a, found.path, winner.path, "skill")
            elif why := self._why_unlisted(found):
                is_disabled = found.name in self._where.disabled_skills
                a.judge(
                    found.path,
                    Status.EXCLUDED,
                    f"{why}, so it is not listed and the model cannot load it.",
                    line=None if is_disabled else found.fields.document.header.lines[_HIDING],
                    cause=self._where.settings_file if is_disabled else None,
                    text=found.fields.document.body,
                )
            else:
                kept.append(found)
        runs = groupby(kept, lambda found: found.shelf.group)
        return [found for _, run in runs for found in sorted(run, key=lambda found: found.name)]

    def _list(self, found: Found, text: str, *, is_whole: bool) -> Part:
        a, body = self._a, found.fields.document.body
        self._entries[found.path] = text
        cut = "" if is_whole else f"the index is over its budget of {_BUDGET:,} characters, so only its name is sent"
        if is_whole:
            reason = "its name and description are in the index; its body is sent when the model loads it."
            a.judge(found.path, Status.LISTED, reason, text=body)
        else:
            a.judge(found.path, Status.TRUNCATED, f"{cut}; the model can still load it.", text=body)
            flag_crowded_out(a, found.path, _BUDGET)
        return a.entry(_INDEX, found.path, text, found.name, cut=cut)

    def _why_unlisted(self, found: Found) -> str | None:
        where, header = self._where, found.fields.document.header
        if where.settings_file and found.name in where.disabled_skills:
            return f"disabledSkills in {self._a.show(where.settings_file)} names it"
        if header.values.get(_HIDING) is True:
            return f"{_HIDING} is true (line {header.lines[_HIDING]})"
        return None


def _entry(found: Found) -> str:
    return (
        f"<skill>\n  <name>{found.name}</name>\n  <description>{found.fields.escaped_description}</description>\n"
        f"  <location>{found.shelf.location}</location>\n</skill>\n"
    )


def _body(found: Found, related_files: str = "") -> str:
    return (
        f'<skill-context name="{found.name}">\nBase directory for this skill: {paths.parent(found.path)}\n\n'
        f"{related_files}{found.fields.document.body.lstrip()}\n</skill-context>\n"
    )
