"""Reports what does nothing for a plugin's skill, and skills that are paid for twice."""

from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skill_files import SkillFile
from whatloads.agents.claude_code.skills import Skills
from whatloads.engine.builder import ContextBuilder
from whatloads.formats.settings import line_of_key
from whatloads.model import Code


def check(builder: ContextBuilder, launch: Launch, skills: Skills) -> None:
    if not launch.plugins or launch.safe_switch:
        return
    winners = [skill for skill in skills.all_files() if not skills.winner_over(skill)]
    of_plugins = [skill for skill in winners if skill.location.plugin]
    for skill in of_plugins:
        if skill.details.scope and not skill.is_command:
            effect, cause = "This skill is listed in every chat", "`paths` does nothing in a plugin"
            fix, line = "Remove `paths`, and say in the description when to use it.", skill.scope_line
            builder.report(Code.UNSCOPED_RULE, skill.path, "key:paths", effect, fix, cause=cause, line=line, hint=True)
    _check_overrides(builder, launch, {skill.name for skill in of_plugins})
    _check_twins(builder, [skill for skill in winners if skills.is_listed(skill)])


def _check_overrides(builder: ContextBuilder, launch: Launch, names: set[str]) -> None:
    for overrides, file in launch.settings.each("skillOverrides"):
        for name, value in overrides.items():
            if file.path and name in names and value != "on":
                builder.report(
                    Code.IGNORED_SETTING,
                    file.path,
                    f"key:{name}",
                    f"The override of {name} has no effect",
                    "Remove it. To hide the skill, turn its plugin off in `enabledPlugins`.",
                    cause="`skillOverrides` does nothing for a plugin's skill",
                    line=line_of_key(builder.peek(file.path), name),
                )


def _check_twins(builder: ContextBuilder, listed: list[SkillFile]) -> None:
    """A plugin's prefix keeps its skill apart from the same skill elsewhere, so both are listed."""
    first_of: dict[tuple[str, str], SkillFile] = {}
    for skill in sorted(listed, key=lambda skill: skill.location.plugin is not None):
        first = first_of.setdefault((skill.name.rpartition(":")[2], skill.description), skill)
        if skill.location.plugin and skill.location.plugin != first.location.plugin:
            builder.report(
                Code.DUPLICATE_TEXT,
                skill.path,
                f"by:{builder.show(first.path)}",
                f"The same skill is listed twice, as {first.name} and as {skill.name}",
                "Keep only one of the two.",
                related=first.path,
                hint=True,
            )
