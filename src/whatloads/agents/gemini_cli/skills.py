"""Skills: their roots, the index, and activation."""

from collections.abc import Iterator
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.gemini_cli import ladder
from whatloads.agents.gemini_cli.extensions import Extension
from whatloads.agents.gemini_cli.pieces import Piece, report_if_long, send_as_result
from whatloads.agents.gemini_cli.session import Session
from whatloads.agents.gemini_cli.skill_file import SkillFile, skill_file
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.problems import defects
from whatloads.engine.problems.files import report_encoding, report_skill_links
from whatloads.engine.problems.rivals import report_namesake
from whatloads.formats.front_matter import ParseError
from whatloads.model import Code, Part, Skill, Status

_BUILT_IN = ("skill-creator", "antigravity-support")
_ROOTS = (".gemini/skills", ".agents/skills")
_RESOURCES = "\n  <available_resources>\n"


class _Found(NamedTuple):
    path: str
    root: str
    file: SkillFile

    @property
    def entry(self) -> str:
        name, description = f"<name>{self.file.name}</name>", f"<description>{self.file.description}</description>"
        return f"  <skill>\n    {name}\n    {description}\n    <location>{self.path}</location>\n  </skill>\n"

    @property
    def activated(self) -> Piece:
        file = self.file
        opening, closing = f'<activated_skill name="{file.name}">\n  <instructions>\n    ', "\n  </instructions>\n"
        why = "the model activates it, which sends its body without the front matter."
        return Piece(self.path, file.body, file.source, why, file.body_line, opening, closing, label=file.name)


class Skills:
    def __init__(self, builder: ContextBuilder, session: Session, extensions: list[Extension]) -> None:
        self._builder = builder
        self._all: list[_Found] = []
        self._winners: dict[str, _Found] = {}
        self._indexed: set[str] = set()
        self._used: set[str] = set()
        off = session.switched_off("skills.enabled")
        roots = dict.fromkeys((paths.child(extension.folder, "skills") for extension in extensions), off)
        roots |= {paths.child(session.home, root): off for root in _ROOTS if session.home}
        for root in _ROOTS:
            roots.setdefault(paths.child(builder.working_dir, root), off or session.untrusted)
        for root, why_not in roots.items():
            self._scan(root, why_not)

        disabled = {name.lower(): source for name, source in session.added_up("skills.disabled").items()}
        self._usable: dict[str, _Found] = {}
        for name, skill in self._winners.items():
            if source := disabled.get(name.lower()):
                reason = f'skills.disabled in {builder.show(source)} names "{name}".'
                builder.set_status(skill.path, Status.EXCLUDED, reason, cause=source, text=skill.file.body)
            else:
                self._usable[name] = skill
        self._built_in = [name for name in _BUILT_IN if not off and name not in disabled and name not in self._winners]
        self.names = [*self._built_in, *self._usable]

    def index(self, layer: str) -> list[Part]:
        builder = self._builder
        entries = []
        for name, skill in self._usable.items():
            self._indexed.add(skill.path)
            line = skill.file.comment_line
            cut = f'an unquoted " #" on line {line} cuts its description' if line else ""
            if cut:
                builder.set_status(skill.path, Status.TRUNCATED, f"{cut}.", line=line, text=skill.file.body)
                message = 'The model gets only the start of the description, because an unquoted " #" begins a comment.'
                builder.report(
                    Code.TRUNCATED, skill.path, "comment", message, "Put the description in quotes.", line=line
                )
            reason = "its name and description are in the index; the model gets the body by activating it."
            builder.set_status(skill.path, Status.LISTED, reason, text=skill.file.body)
            entries.append(builder.entry(layer, skill.path, skill.entry, name, cut=cut))
        if not self.names:
            return []
        preamble = placeholder("Preamble of the skill index, and built-in skills", 51 + 100 * len(self._built_in))
        heading = tag("# Available Agent Skills\n\n")
        return [heading, preamble, tag("<available_skills>\n"), *entries, tag("</available_skills>\n\n")]

    def leave_unindexed(self, why: str, cause: str) -> None:
        for skill in self._usable.values():
            reason = f"{why}, so it is not listed; the model can still activate it by name."
            self._builder.set_status(skill.path, Status.EXCLUDED, reason, cause=cause, text=skill.file.body)
            message, fix = f"The model gets no skill's description, because {why}.", "Add `${AgentSkills}` to it."
            self._builder.report(Code.SKILL_DROPPED, cause, "missing:AgentSkills", message, fix)

    def names_in_schema(self) -> list[Part]:
        """The tool that activates skills names each in its description, and again among its values."""
        if not self._usable:
            return []
        described = ", ".join(f"'{name}'" for name in self._usable)
        allowed = ",".join(f'"{name}"' for name in self._usable)
        text = f"{described}\n{allowed}\n"
        return [self._builder.part("Skill names in the tools", None, text, label="activate_skill")]

    def activate(self, name: str) -> list[Part]:
        builder = self._builder
        if name in self._built_in:
            return [placeholder(f"The built-in skill {name}")]
        if not (skill := self._usable.get(name)):
            builder.unknown_skill(name, self.names)
            return []
        self._used.add(skill.path)
        tree = placeholder("Tree of the skill's folder, at least", 30)
        closing = tag("  </available_resources>\n</activated_skill>\n")
        return send_as_result(builder, "Skills in use", [skill.activated, tag(_RESOURCES), tree, closing])

    def record(self) -> None:
        builder = self._builder
        for skill in self._all:
            name = skill.file.name
            winner = self._winners[name]
            if winner is not skill:
                steps.shadow(builder, skill.path, winner.path, name, "is loaded later, which replaces it")
                report_namesake(builder, skill.path, winner.path, "skill")
            elif builder.audit and name in self._usable:
                report_if_long(builder, skill.activated)
            builder.skills.append(
                Skill(
                    name,
                    builder.show(skill.path),
                    builder.show(skill.root),
                    skill.file.description,
                    entry=skill.entry if skill.path in self._indexed else "",
                    body=skill.activated.framed,
                    by_model=self._usable.get(name) is skill,
                    active=skill.path in self._used,
                    shadowed_by=None if winner is skill else builder.show(winner.path),
                )
            )

    def _scan(self, root: str, why_not: str | None) -> None:
        builder = self._builder
        before = len(self._all)
        if not why_not:
            report_skill_links(builder, root)
        for path in self._files(root):
            if why_not:
                builder.set_status(path, Status.EXCLUDED, f"{why_not}.")
            elif content := builder.read(path):
                if isinstance(file := content.parsed(skill_file), ParseError):
                    builder.set_status(path, Status.BROKEN, f"{file}, so the skill is skipped.", line=file.line)
                    defects.report(builder, Code.SKILL_DROPPED, path, defects.bad_yaml(file), "This skill is dropped")
                else:
                    report_encoding(builder, path)
                    self._all.append(found := _Found(path, root, file))
                    self._winners[file.name] = found
        if len(self._all) - before > 1:
            builder.assume(steps.SORTED_ORDER)

    def _files(self, root: str) -> Iterator[str]:
        builder = self._builder
        if builder.disk.is_file(at_top := paths.child(root, "SKILL.md")):
            builder.record_lookup(ladder.SKILLS.title, at_top)
            yield at_top
        for path in steps.skill_files(builder, root, ladder.SKILLS.title):
            if (folder := steps.folder_name(path)).startswith(".") or folder == "node_modules":
                builder.set_status(path, Status.IGNORED, "the search for skills skips dot folders and node_modules.")
            else:
                yield path
