"""Skills. The index lists each one's name and description, and the model gets a body by activating the skill."""

from collections.abc import Iterator
from dataclasses import dataclass

from whatloads import paths
from whatloads.agents.gemini_cli import SKILLS, lookup_groups
from whatloads.agents.gemini_cli.extensions import Extension
from whatloads.agents.gemini_cli.pieces import Piece, collapse_blank_lines, report_if_skill_is_cut, send_as_result
from whatloads.agents.gemini_cli.session import Session
from whatloads.agents.gemini_cli.skill_file import SkillFile, parse_skill
from whatloads.agents.gemini_cli.slash_names import NO_SLASH_NAMES, SlashNames, name_skills
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.catalog import Catalog, Definition, mark_losers, mark_unlisted
from whatloads.engine.disabled_names import note_near_misses
from whatloads.engine.interactive import is_interactive
from whatloads.engine.problems.files import report_encoding, report_skill_links
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import FileFormat, matching_files, read_all
from whatloads.engine.skill_steps import IN_USE_LAYER, SkillIndex
from whatloads.engine.sources import FileKind
from whatloads.formats.text import is_utf16
from whatloads.model import Code, Part, Status

_Skill = Definition[SkillFile]

_SKILL_FILE = FileFormat(FileKind.SKILL, parse_skill)
_NAMES = SKILLS[0].names
_BUILT_IN = ("skill-creator", "antigravity-support")
_BY_THE_MODEL = "the model activates it"
_AFTER_THE_BODY = (
    tag("\n  <available_resources>\n"),
    placeholder("Tree of the skill's folder, at least", 30),
    tag("  </available_resources>\n</activated_skill>\n"),
)


@dataclass(frozen=True, slots=True, eq=False)
class _Selection:
    catalog: Catalog[SkillFile]
    usable: dict[str, _Skill]
    """The winners that no setting disables, by name."""


class Skills:
    def __init__(
        self,
        builder: ContextBuilder,
        session: Session,
        extensions: list[Extension],
        command_names: frozenset[str],
        why_no_tool: str | None,
    ) -> None:
        """`why_no_tool` says why a subagent lacks the tool that activates skills, if it does."""
        self._builder = builder
        self._activated: set[_Skill] = set()
        self.why_no_tool = session.settings.why_excluded("activate_skill") or why_no_tool

        why_off = session.settings.why_off("skills.enabled")
        skills: list[_Skill] = []
        for folder, why_excluded in _folders(builder, session, extensions, why_off).items():
            skills += builder.shared(_read_folder, folder, why_excluded)
        disabled = session.settings.combined_list("skills.disabled")
        self._selection = builder.shared(_select, tuple(skills), tuple(disabled.items()))
        self._index: SkillIndex[SkillFile] | None = None

        self._built_in = []
        if not why_off:
            catalog = self._selection.catalog
            self._built_in = [
                name for name in _BUILT_IN if name not in map(str.lower, disabled) and not catalog.get(name)
            ]
        self.names = [*self._built_in, *self._selection.usable]
        """The names of the skills that the model can activate."""
        if self._selection.usable and (why := session.settings.why_not_in_core("activate_skill")):
            builder.notice(f"{why}, so skills can be activated only if tools.allowed names it.", assumed=True)
        self.slash_names = NO_SLASH_NAMES
        if is_interactive(builder):
            self.slash_names = builder.shared(_name_for_typing, self._selection, tuple(extensions), command_names)

    def index(self, layer: str) -> list[Part]:
        if not self.names:
            return []
        self._index = self._builder.shared(_build_index, self._selection, layer, self.slash_names)
        return [
            tag("# Available Agent Skills\n\n"),
            placeholder("Preamble of the skill index, and built-in skills", 51 + 100 * len(self._built_in)),
            tag("<available_skills>\n"),
            *self._index.entries.values(),
            tag("</available_skills>\n\n"),
        ]

    def mark_unlisted(self, system_prompt: str, why: str) -> None:
        """Record that a custom system prompt has no place for the index."""
        builder, usable = self._builder, self._selection.usable
        for skill in usable.values():
            mark_unlisted(builder, skill, why, other_way="the model can still activate it by name", cause=system_prompt)
        if usable:
            effect, fix = "The model gets no skill's description", "Add `${AgentSkills}` to it."
            builder.report(Code.SKILL_DROPPED, system_prompt, "missing:AgentSkills", effect, fix, cause=why)

    def names_in_tool_schema(self) -> list[Part]:
        return [] if self.why_no_tool else self._builder.shared(_names_in_tool_schema, self._selection)

    def activate(self, name: str, *, typed_as: str | None = None) -> list[Part]:
        """Return the result of the tool, which the model calls unless the user has typed the skill's command."""
        if self.why_no_tool:
            self._builder.notice(f'The skill "{name}" cannot be activated, because {self.why_no_tool}.')
            return []
        if name in self._built_in:
            return [placeholder(f"The built-in skill {name}")]
        skill = self._selection.usable.get(name)
        if skill is None:
            self._builder.unknown_skill(name, self.names)
            return []
        self._activated.add(skill)
        event = f"the message begins with /{typed_as}" if typed_as else _BY_THE_MODEL
        return send_as_result(self._builder, IN_USE_LAYER, [_body(skill, event), *_AFTER_THE_BODY])

    def record(self) -> None:
        """Add the skills to the context. Call it once the prompt is whole."""
        builder = self._builder
        builder.shared(_record_skills, self._selection, self._index, frozenset(self._activated), not self.why_no_tool)
        builder.check_later(lambda: builder.shared(_check_skills, self._selection))


def _folders(
    builder: ContextBuilder, session: Session, extensions: list[Extension], why_off: str | None
) -> dict[str, str | None]:
    """Return the folders of skills, the weakest first. Each has the reason why its skills are excluded, or None."""
    folders = {paths.child(extension.folder, "skills"): why_off for extension in extensions}
    if session.home:
        folders |= {source.folder_in(session.home): why_off for source in SKILLS}
    for source in SKILLS:
        folders.setdefault(source.folder_in(builder.working_dir), why_off or session.why_untrusted)
    return folders


def _read_folder(recorder: Recorder, folder: str, why_excluded: str | None) -> list[_Skill]:
    files = list(_find_files(recorder, folder))
    if not why_excluded:
        report_skill_links(recorder, folder)
    scanned = read_all(recorder, files, folder, _SKILL_FILE, why_excluded=why_excluded)
    if len(scanned) > 1:
        recorder.assume(steps.SORTED_ORDER)
    skills = []
    for file in scanned:
        if not is_utf16(recorder.peek(file.path)):  # Unlike a context file, a skill may be saved as UTF-16.
            report_encoding(recorder, file.path)
        parsed = file.value
        skills.append(Definition(parsed.name, file.path, folder, parsed.description, parsed, body=parsed.body))
    return skills


def _find_files(recorder: Recorder, folder: str) -> Iterator[str]:
    group = lookup_groups.SKILLS.title
    directly_in_folder = paths.child(folder, "SKILL.md")
    if recorder.disk.is_file(directly_in_folder):
        recorder.record_lookup(group, directly_in_folder)
        yield directly_in_folder
    if not recorder.record_lookup(group, folder, _NAMES):
        return
    for path in matching_files(recorder, folder, _NAMES):
        subfolder = steps.folder_name(path)
        if subfolder.startswith(".") or subfolder == "node_modules":
            recorder.set_status(path, Status.IGNORED, "the search for skills skips dot folders and node_modules.")
        else:
            yield path


def _select(recorder: Recorder, skills: tuple[_Skill, ...], disabled: tuple[tuple[str, str], ...]) -> _Selection:
    """`disabled` pairs each disabled name with the settings file that disables it."""
    catalog = Catalog(skills, last_wins=True)
    mark_losers(recorder, catalog, "skill", "is loaded later, which replaces it")
    disabled_in = {name.lower(): settings_file for name, settings_file in disabled}
    usable = {}
    for skill in catalog.winners:
        if settings_file := disabled_in.get(skill.name.lower()):
            reason = f'skills.disabled in {recorder.show(settings_file)} names "{skill.name}".'
            recorder.set_status(skill.path, Status.EXCLUDED, reason, cause=settings_file, text=skill.body)
        else:
            usable[skill.name] = skill
    for name, settings_file in disabled:
        note_near_misses(recorder, settings_file, "skills.disabled", name, catalog, key=str.lower)
    return _Selection(catalog, usable)


def _name_for_typing(
    recorder: Recorder, selection: _Selection, extensions: tuple[Extension, ...], command_names: frozenset[str]
) -> SlashNames:
    extension_names = {extension.folder: extension.name for extension in extensions}
    owners = {name: extension_names.get(paths.parent(skill.folder)) for name, skill in selection.usable.items()}
    return name_skills(owners, command_names)


def _names_in_tool_schema(recorder: Recorder, selection: _Selection) -> list[Part]:
    """The tool that activates skills names each one in its description, and again among its values."""
    if not selection.usable:
        return []
    in_description = ", ".join(f"'{name}'" for name in selection.usable)
    in_values = ",".join(f'"{name}"' for name in selection.usable)
    return [recorder.part("Skill names in the tools", None, f"{in_description}\n{in_values}\n", label="activate_skill")]


def _build_index(
    recorder: Recorder, selection: _Selection, layer: str, slash_names: SlashNames
) -> SkillIndex[SkillFile]:
    typed_names = {typed for typed, name in slash_names.skills.items() if typed == name}
    index = SkillIndex(selection.catalog, typed_names, layer=layer)
    for skill in selection.usable.values():
        cut = ""
        if line := skill.details.comment_line:
            cut = f'an unquoted " #" on line {line} cuts its description'
            effect, cause = "The model gets only the start of the description", 'an unquoted " #" begins a comment'
            fix = "Put the description in quotes."
            recorder.report(Code.TRUNCATED, skill.path, "comment", effect, fix, cause=cause, line=line)
        index.add(recorder, skill, _entry(skill), cut=cut, line=line)
    return index


def _record_skills(
    recorder: Recorder,
    selection: _Selection,
    index: SkillIndex[SkillFile] | None,
    activated: frozenset[_Skill],
    has_tool: bool,
) -> None:
    index = index or SkillIndex(selection.catalog)
    for_model = set(selection.usable.values()) if has_tool else set()
    index.record(recorder, lambda skill: _body(skill).framed, activated, for_model=for_model)


def _check_skills(recorder: Recorder, selection: _Selection) -> None:
    for skill in selection.usable.values():
        report_if_skill_is_cut(recorder, _body(skill), _AFTER_THE_BODY)


def _entry(skill: _Skill) -> str:
    return collapse_blank_lines(
        "  <skill>\n"
        f"    <name>{skill.name}</name>\n"
        f"    <description>{skill.description}</description>\n"
        f"    <location>{skill.path}</location>\n"
        "  </skill>\n"
    )


def _body(skill: _Skill, event: str = _BY_THE_MODEL) -> Piece:
    file = skill.details
    return Piece(
        skill.path,
        text=file.body,
        whole_text=file.whole_text,
        reason=f"{event}, which sends its body without the front matter.",
        line=file.body_line,
        opening=f'<activated_skill name="{skill.name}">\n  <instructions>\n    ',
        closing="\n  </instructions>\n",
        label=skill.name,
    )
