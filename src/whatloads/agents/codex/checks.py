"""Finds the problems that take more work than the prompt does. These checks run only if problems are wanted."""

import re
from dataclasses import replace

from whatloads import paths
from whatloads.agents.codex import AGENTS_MD, instructions, shell
from whatloads.agents.codex.config import Config
from whatloads.agents.codex.skill_index import Index
from whatloads.agents.codex.skills import CodexSkill, SkillSet
from whatloads.agents.codex.void_settings import stray_keys
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems.files import report_long_skill
from whatloads.engine.problems.imports import report_plain_imports
from whatloads.engine.problems.text import text_of
from whatloads.engine.problems.trials import try_out
from whatloads.engine.recorder import Recorder
from whatloads.model import Code
from whatloads.scenario import Setting

_VAGUE_NAME = re.compile(r"(?:my-?)?(?:skill|helper|util|tool|misc|common|general|default|main|example)s?[-_]?\d*")


def check_as_if_trusted(builder: ContextBuilder, config: Config) -> None:
    """Check the project as it is for a user who trusts it, since trust is given outside the repository."""
    if not config.awaiting_trust or config.has_trust_flag or config.is_distrusted:
        return
    trusting = replace(builder.scenario, settings=(*builder.scenario.settings, Setting(None, "trust", "true")))
    try_out(builder, builder.agent.assemble, trusting)
    if not builder.scenario.home:
        return
    effect = "The model gets nothing from this until you trust the project"
    fix = (
        'Trust the project when the agent asks, or give it `trust_level = "trusted"` '
        'under `[projects."<its absolute path>"]` in ~/.codex/config.toml.'
    )
    for path in config.awaiting_trust:
        builder.report(Code.IGNORED_SETTING, path, "trust", effect, fix, hint=True)


def check_all(builder: ContextBuilder, config: Config, skills: SkillSet, index: Index) -> None:
    for layer in config.layers:
        for stray in stray_keys(layer):
            layer.report_no_effect(builder, stray.written, stray.cause, stray.fix)
    builder.shared(_check_skills, skills, index, config.output_limit)
    for path in instructions.sent_project_files(builder):
        report_plain_imports(builder, path, "Copy the text in, or say in words when to read it.")
    _check_above_the_root(builder, config)


def _check_skills(recorder: Recorder, skills: SkillSet, index: Index, output_limit: int) -> None:
    for namesakes in skills.enabled_by_name.values():
        if len(namesakes) > 1:
            _report_namesakes(recorder, namesakes)
    _report_repeats_in_plugins(recorder, index)
    for skill in index.entries:
        if skill.is_bundled:
            continue
        output = shell.without_middle(skill.file.text, output_limit)
        if output.cut:
            report_long_skill(
                recorder, skill.path, shell.describe_limit(output_limit), output.cut, output.first_lost_line
            )
        if _VAGUE_NAME.fullmatch(skill.name) and not index.lengths[skill]:
            effect = f'The model sees the name "{skill.name}" but no description, so it cannot tell when to use it'
            fix, line = "Give the skill a name that says what it is for.", skill.file.description_line
            recorder.report(Code.TRUNCATED, skill.path, "name", effect, fix, line=line, hint=True)


def _report_repeats_in_plugins(recorder: Recorder, index: Index) -> None:
    """A plugin's prefix keeps its skill apart from another of the same name, so both are listed."""
    first_by_name: dict[str, CodexSkill] = {}
    for skill in sorted(index.entries, key=lambda skill: skill.root.plugin is not None):
        name = skill.name.rpartition(":")[2]
        first = first_by_name.setdefault(name, skill)
        if skill.root.plugin and first.name != skill.name and not first.is_bundled:
            shown = recorder.show(first.path)
            effect, cause = f'The index lists two skills called "{name}"', f"{shown} has that name too"
            fix = "If they do the same, disable one with [[skills.config]]."
            recorder.report(
                Code.DUPLICATE_TEXT, skill.path, f"by:{shown}", effect, fix, cause=cause, hint=True, related=first.path
            )


def _report_namesakes(recorder: Recorder, namesakes: list[CodexSkill]) -> None:
    # The repository's own skills come last, so that the problem stands on a file that its authors can change.
    first, *others = sorted(namesakes, key=lambda skill: (not skill.is_bundled, recorder.is_in_repository(skill.path)))
    if first.is_bundled:
        rival, related, fix = "a bundled skill", None, "Rename this skill."
    else:
        rival, related, fix = recorder.show(first.path), first.path, "Rename one of the two, or delete one."
    effect, cause = (
        f"Typing `${first.name}` loads only one skill of that name, and none in print mode",
        f"{rival} has the same name",
    )
    for skill in others:
        recorder.report(
            Code.SHADOWED, skill.path, f"by:{rival}", effect, fix, cause=cause, hint=first.is_bundled, related=related
        )


def _check_above_the_root(recorder: Recorder, config: Config) -> None:
    """Report each AGENTS.md that is lost because the project root lies inside the repository, as in a submodule."""
    if config.root == recorder.naming.root or not recorder.is_in_repository(config.root):
        return
    root = recorder.show(config.root)
    effect, cause = (
        f"A session with {root} as its working directory does not get this file",
        "that folder is a project root",
    )
    fix = f"Copy the instructions that also apply there into {root}/AGENTS.md."
    for folder in paths.upward(paths.parent(config.root), recorder.naming.root):
        path = AGENTS_MD.folder_in(folder)
        if text_of(recorder, path):
            recorder.report(Code.NEVER_LOADS, path, f"root:{root}", effect, fix, cause=cause, hint=True)
