"""A skill's body: mentioned in the message, or printed by the model."""

import re

from whatloads.agents.codex import prompt
from whatloads.agents.codex.skill_index import Index
from whatloads.agents.codex.skill_search import BUNDLED, Found
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.model import Part, Skill, Status
from whatloads.wording import series

_LAYER = "Skills in use"
_NAME = re.compile(r"[A-Za-z0-9_:-]++")
_MENTION = re.compile(rf"\[\$({_NAME.pattern})\]\s*+\(\s*+([^)]{{1,4096}}+)\)|\$({_NAME.pattern})")
_VARIABLES = ("PATH", "HOME", "USER", "SHELL", "PWD", "TMPDIR", "TEMP", "TMP", "LANG", "TERM", "XDG_CONFIG_HOME")


class SkillUse:
    def __init__(self, builder: ContextBuilder, skills: list[Found], index: Index) -> None:
        self._builder = builder
        self._skills = skills
        self._enabled = [skill for skill in skills if skill.is_enabled]
        self._index = index
        self._by_name: dict[str, list[Found]] = {}
        for skill in self._enabled:
            self._by_name.setdefault(skill.name, []).append(skill)
        self._used: set[str] = set()

    def mentioned(self) -> list[Part]:
        """Those picked by path, then those picked by name, each in the order of the index."""
        builder = self._builder
        picked_paths, picked_names = set(), set()
        for linked_name, target, name in _MENTION.findall(builder.scenario.message):
            if (linked_name or name).upper() in _VARIABLES:
                if name in self._by_name:
                    builder.notice(f"${name} loads nothing: Codex takes it for an environment variable.")
            elif linked_name:
                target = target.strip().removeprefix("skill://")
                picked_paths.add(target)
                if not any(target in (skill.path, skill.real) for skill in self._enabled):
                    builder.notice(
                        f"The link to ${linked_name} loads nothing: it needs the absolute path of a SKILL.md."
                    )
            elif len(self._by_name.get(name, ())) == 1:
                picked_names.add(name)
            else:
                self._explain_miss(name)
        by_path = [skill for skill in self._enabled if skill.path in picked_paths or skill.real in picked_paths]
        by_name = [skill for skill in self._enabled if skill.name in picked_names and skill not in by_path]
        why = "the message mentions it, so the whole file follows, front matter included."
        return [self._body(skill, _framed(skill), why) for skill in by_path + by_name]

    def read_by_model(self, name: str) -> list[Part]:
        builder = self._builder
        skill = next((skill for skill in self._by_name.get(name, ()) if skill.path in self._index.lines), None)
        if skill is None:
            if hidden := next((skill for skill in self._skills if skill.name == name), None):
                builder.notice(f'The model cannot find the skill "{name}": {self._index.why_unlisted[hidden.path]}.')
            else:
                builder.unknown_skill(name, (skill.name for skill in self._enabled if skill.path in self._index.lines))
            return []
        output, lost = prompt.shell_output(skill.file.whole)
        if lost:
            builder.set_status(skill.path, Status.TRUNCATED, f"{prompt.OUTPUT_LIMIT}: {lost}.")
        return [self._body(skill, f"{output}\n", "the model prints the file, front matter included.", lost)]

    def record(self) -> None:
        builder = self._builder
        for name, namesakes in self._by_name.items():
            if len(namesakes) > 1:
                builder.notice(f'{self._places(namesakes)} share the name "{name}", so ${name} loads none of them.')
        for skill in self._skills:
            if skill.is_bundled:
                continue
            entry = self._index.lines.get(skill.path, "")
            builder.skills.append(
                Skill(
                    skill.name,
                    builder.show(skill.path),
                    builder.show(skill.root.path),
                    skill.file.description,
                    entry=entry,
                    body=f"{skill.file.whole}\n" if entry else _framed(skill),
                    by_model=bool(entry),
                    by_typing=self._can_be_typed(skill),
                    active=skill.path in self._used,
                )
            )

    def _can_be_typed(self, skill: Found) -> bool:
        is_alone = skill.is_enabled and len(self._by_name[skill.name]) == 1
        return is_alone and bool(_NAME.fullmatch(skill.name)) and skill.name.upper() not in _VARIABLES

    def _body(self, skill: Found, text: str, why: str, cut: str = "") -> Part:
        if skill.is_bundled:
            return placeholder(f"Body of the bundled skill {skill.name}", BUNDLED[skill.name].body_tokens)
        self._used.add(skill.path)
        self._builder.set_status(skill.path, Status.LOADED, why)
        return self._builder.part(_LAYER, skill.path, text, label=skill.name, cut=cut)

    def _explain_miss(self, name: str) -> None:
        """A shared name has its notice from `record`, and `$5` is hardly meant as a skill."""
        if name in self._by_name:
            return
        if any(skill.name == name for skill in self._skills):
            self._builder.notice(f"${name} loads nothing: skills.config disables that skill.")
        elif not name.isdecimal():
            self._builder.unknown_skill(name, self._by_name)

    def _places(self, skills: list[Found]) -> str:
        ordered = sorted(skills, key=lambda skill: skill.is_bundled)
        return series(
            ("a bundled skill" if skill.is_bundled else self._builder.show(skill.path) for skill in ordered), most=3
        )


def _framed(skill: Found) -> str:
    return f"<skill>\n<name>{skill.name}</name>\n<path>{skill.real}</path>\n{skill.file.whole}\n</skill>\n"
