"""Flaws that take more work to find than the prompt does."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from whatloads import paths
from whatloads.agents.codex import instructions, prompt, schema
from whatloads.agents.codex.config import Config, Layer
from whatloads.agents.codex.skill_index import Index
from whatloads.agents.codex.skill_search import DEPTH, Found
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.files import report_long_skill
from whatloads.engine.problems.imports import report_plain_imports
from whatloads.engine.problems.misplaced import report_in_dot_folder, report_misplaced, report_wrong_case
from whatloads.engine.problems.text import text_of
from whatloads.engine.problems.trials import try_out
from whatloads.engine.sources import FileKind
from whatloads.model import Code
from whatloads.scenario import Setting

_PROMPT_KEYS = (
    "developer_instructions",
    "model_instructions_file",
    "project_doc_fallback_filenames",
    "project_doc_max_bytes",
    "project_root_markers",
)
_TOO_DEEP = re.compile(rf"\.(?:agents|codex)/skills/(?:[^./][^/]*+/){{{DEPTH + 1},}}SKILL\.md")
_VAGUE_NAME = re.compile(r"(?:my-?)?(?:skill|helper|util|tool|misc|common|general|default|main|example)s?[-_]?\d*")


def as_if_trusted(builder: ContextBuilder, config: Config, assemble: Callable[[ContextBuilder], None]) -> None:
    """Trust is given in the home folder, so the project's settings are judged as a trusting user has them."""
    if not config.awaiting_trust or builder.options.get("trust") == "true" or config.is_distrusted:
        return
    scenario = replace(builder.scenario, settings=(*builder.scenario.settings, Setting(None, "trust", "true")))
    try_out(builder, assemble, scenario)
    for path in config.awaiting_trust if builder.scenario.home else ():
        message = "The model gets nothing from this until you trust the project."
        fix = (
            'Trust the project when the agent asks, or give it `trust_level = "trusted"` '
            'under `[projects."<its absolute path>"]` in ~/.codex/config.toml.'
        )
        builder.report(Code.IGNORED_SETTING, path, "trust", message, fix, hint=True)


def report_all(builder: ContextBuilder, config: Config, skills: list[Found], index: Index) -> None:
    """Call it before the survey, while the files that Codex passes over have no verdict."""
    for layer in config.layers:
        _stray_keys(builder, layer)
    _skills(builder, skills, index)
    loaded = [
        builder.naming.locate(part.path)
        for part in builder.parts
        if part.path and part.layer == instructions.PROJECT_LAYER
    ]
    for path in loaded:
        report_plain_imports(builder, path, "Copy the text in, or say in words when to read it.")
    _beyond_the_root(builder, config)
    _passed_over(builder, config, has_instructions=bool(loaded))


def _stray_keys(builder: ContextBuilder, layer: Layer) -> None:
    import difflib

    for key in layer.values:
        if key not in schema.SETTINGS and (near := difflib.get_close_matches(key, _PROMPT_KEYS, 1, 0.85)):
            defect = Defect(layer.line(key), "there is no such key", f"key:{key}", f"Rename it to `{near[0]}`.")
            defects.report(builder, Code.IGNORED_SETTING, layer.path, defect, f"`{key}` has no effect")
    for table, values in layer.values.items():
        for key in _keys_within(values) if table not in ("profiles", "agents") else ():
            if key in _PROMPT_KEYS:
                layer.report_misplaced_key(builder, key, table)


def _keys_within(table: object, depth: int = 3) -> Iterator[str]:
    if isinstance(table, dict) and depth:
        for key, value in table.items():
            yield key
            yield from _keys_within(value, depth - 1)


def _skills(builder: ContextBuilder, skills: list[Found], index: Index) -> None:
    first: dict[str, Found] = {}
    # The repository's own come last, so that the flaw stands on a file that its authors can change.
    for skill in sorted(skills, key=lambda skill: (not skill.is_bundled, builder.is_in_repository(skill.path))):
        if not skill.is_enabled:
            continue
        if (other := first.setdefault(skill.name, skill)) is not skill:
            rival = "a bundled skill" if other.is_bundled else builder.show(other.path)
            message = f"Typing `${skill.name}` loads no skill, because {rival} has the same name."
            fix = "Rename this skill." if other.is_bundled else "Rename one of the two, or delete one."
            builder.report(Code.SHADOWED, skill.path, f"by:{rival}", message, fix, hint=other.is_bundled)
        if skill.is_bundled or skill.path not in index.lines:
            continue
        if lost := prompt.shell_output(skill.file.whole)[1]:
            report_long_skill(builder, skill.path, prompt.OUTPUT_LIMIT, lost, prompt.first_lost_line(skill.file.whole))
        if _VAGUE_NAME.fullmatch(skill.name) and index.lines[skill.path].startswith(f"- {skill.name}: (file:"):
            message = f'The model sees the name "{skill.name}" but no description, so it cannot tell when to use it.'
            fix = "Give the skill a name that says what it is for."
            builder.report(
                Code.TRUNCATED, skill.path, "name", message, fix, line=skill.file.description_line, hint=True
            )


def _beyond_the_root(builder: ContextBuilder, config: Config) -> None:
    if config.root == builder.naming.root or not builder.is_in_repository(config.root):
        return
    inner = builder.show(config.root)
    for folder in paths.upward(paths.parent(config.root), builder.naming.root):
        if text_of(builder, path := paths.child(folder, "AGENTS.md")):
            message = f"A session that starts in {inner} does not get this file, because that folder is a project root."
            fix = f"Repeat in {inner}/AGENTS.md what holds there too."
            builder.report(Code.NEVER_LOADS, path, f"root:{inner}", message, fix, hint=True)


def _passed_over(builder: ContextBuilder, config: Config, *, has_instructions: bool) -> None:
    has_none = not has_instructions and builder.working_dir == builder.naming.root
    for candidate in builder.unread_candidates():
        path, base = candidate.path, candidate.base
        name = paths.name(path)
        if name == "AGENTS.md" and base in config.dot_folders:
            report_in_dot_folder(builder, path)
        elif candidate.kind is FileKind.INSTRUCTIONS and name.lower() == "agents.md" and paths.parent(path) == base:
            if has_none and base == builder.working_dir:
                report_wrong_case(builder, path, "AGENTS.md")
            elif has_none and name == "AGENTS.md" and not _has_own_file(builder, config):
                message = (
                    "A session that starts at the root gets no instructions: this file loads only from its folder."
                )
                fix = "Add an AGENTS.md at the root that points to the nested ones."
                builder.report(Code.NEVER_LOADS, path, "start-folder", message, fix, hint=True)
                has_none = False
        elif base not in config.folders:
            continue
        elif candidate.kind is FileKind.AGENT_DEFINITION and "/.codex/agents/" in path and not name.endswith(".toml"):
            fix = "Write it as a .toml file with `name`, `description` and `developer_instructions`."
            report_misplaced(builder, path, "name", "a role in .codex/agents must be a .toml file", fix)
        elif _TOO_DEEP.fullmatch(paths.relative(path, base)):
            message = f"This skill is not found, because the search goes only {DEPTH} folders deep."
            builder.report(
                Code.SKILL_DROPPED, path, "folder", message, "Move its folder directly into the skills folder."
            )


def _has_own_file(builder: ContextBuilder, config: Config) -> bool:
    """One that gives no text, as it is empty or hidden, is not mended by adding another."""
    return any(builder.status_of(paths.child(builder.working_dir, name)) for name in instructions.names(config))
