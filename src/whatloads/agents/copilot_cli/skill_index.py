"""The index of skills, within its budget."""

from collections.abc import Iterable
from itertools import groupby

from whatloads.agents.copilot_cli.skill_files import Found
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.problems.files import report_crowded_out
from whatloads.engine.problems.rivals import report_namesake
from whatloads.formats.text import js_length
from whatloads.model import Part, Status

_BUDGET = 15_000
_BUILT_IN = {"customize-cloud-agent": (444, 95), "github-pr-media": (325, 85)}
"""The characters and the tokens of each one's entry."""
_INDEX = "Skill index"
_HIDING = "disable-model-invocation"


class Index:
    """It does not change once it is made."""

    def __init__(
        self,
        builder: ContextBuilder,
        skills: tuple[Found, ...],
        commands: tuple[Found, ...],
        disabled: frozenset[str],
        settings_file: str | None,
    ) -> None:
        self._builder = builder
        self._disabled = disabled
        self._settings_file = settings_file
        self.found = skills + commands
        self.winners = {found.name: found for found in reversed(skills)}
        unbeaten = [name for name in _BUILT_IN if name not in self.winners]
        for found in commands:
            if found.name not in unbeaten:
                self.winners.setdefault(found.name, found)
        self.built_in = [name for name in unbeaten if name not in disabled]
        self.entries: dict[str, str] = {}
        self.parts = self._within_budget([*self._listed(skills), *self.built_in, *self._listed(commands)])

    def _within_budget(self, items: list[Found | str]) -> list[Part]:
        parts = [tag("<available_skills>\n")]
        room = _BUDGET
        separator = "Additional skills available (invoke by name): "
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

    def _listed(self, candidates: Iterable[Found]) -> list[Found]:
        """Those that the index holds, in its order. The others get their verdicts."""
        builder = self._builder
        kept = []
        for found in candidates:
            winner = self.winners.get(found.name)
            if winner is None:
                builder.set_status(found.path, Status.SHADOWED, f'a built-in skill has the same name, "{found.name}".')
            elif winner is not found:
                steps.shadow(builder, found.path, winner.path, found.name)
                # A subfolder's skill overrides the one above it on purpose.
                if found.shelf.group == winner.shelf.group or winner.shelf.group != "start":
                    report_namesake(builder, found.path, winner.path, "skill")
            elif why := self.why_unlisted(found):
                is_disabled = found.name in self._disabled
                builder.set_status(
                    found.path,
                    Status.EXCLUDED,
                    f"{why}, so it is not listed and the model cannot load it.",
                    line=None if is_disabled else found.fields.document.header.lines[_HIDING],
                    cause=self._settings_file if is_disabled else None,
                    text=found.fields.document.body,
                )
            else:
                kept.append(found)
        runs = groupby(kept, lambda found: found.shelf.group)
        return [found for _, run in runs for found in sorted(run, key=lambda found: found.name)]

    def _list(self, found: Found, text: str, *, is_whole: bool) -> Part:
        builder, body = self._builder, found.fields.document.body
        self.entries[found.path] = text
        cut = "" if is_whole else f"the index is over its budget of {_BUDGET:,} characters, so only its name is sent"
        if is_whole:
            reason = "its name and description are in the index; its body is sent when the model loads it."
            builder.set_status(found.path, Status.LISTED, reason, text=body)
        else:
            builder.set_status(found.path, Status.TRUNCATED, f"{cut}; the model can still load it.", text=body)
            report_crowded_out(builder, found.path, _BUDGET)
        return builder.entry(_INDEX, found.path, text, found.name, cut=cut)

    def why_unlisted(self, found: Found) -> str | None:
        header = found.fields.document.header
        if self._settings_file and found.name in self._disabled:
            return f"disabledSkills in {self._builder.show(self._settings_file)} names it"
        if header.values.get(_HIDING) is True:
            return f"{_HIDING} is true (line {header.lines[_HIDING]})"
        return None


def _entry(found: Found) -> str:
    return (
        f"<skill>\n  <name>{found.name}</name>\n  <description>{found.fields.escaped_description}</description>\n"
        f"  <location>{found.shelf.location}</location>\n</skill>\n"
    )
