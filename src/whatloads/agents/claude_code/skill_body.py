"""Renders a skill's body as it is sent, with its folder and its arguments filled in."""

import re
import shlex

from whatloads import paths
from whatloads.agents.claude_code.launch import DefinitionFolder
from whatloads.agents.claude_code.skill_files import SkillFile

_PROJECT_DIR = "CLAUDE_PROJECT_DIR"
_INLINE_COMMAND = re.compile(r"(?<!\S)!`([^`\n]+)`|```!\s*([^`]+)```")


def render(skill: SkillFile, arguments: str, working_dir: str) -> str:
    folder = paths.parent(skill.path)
    body = skill.body
    if "$" in body or arguments:
        body = _with_arguments(skill, arguments).replace("${" + _PROJECT_DIR + "}", working_dir)
    body = with_plugin_folders(body, skill.location)
    if not skill.has_folder:
        return f"{body}\n"
    return f"Base directory for this skill: {paths.native(folder)}\n\n{body.replace('${CLAUDE_SKILL_DIR}', folder)}\n"


def with_plugin_folders(body: str, location: DefinitionFolder) -> str:
    if location.plugin:
        body = body.replace("${CLAUDE_PLUGIN_ROOT}", location.plugin.folder)
    if location.plugin_data:
        body = body.replace("${CLAUDE_PLUGIN_DATA}", location.plugin_data)
    return body


def may_name_working_dir(skill: SkillFile) -> bool:
    return _PROJECT_DIR in skill.body


def inline_commands(body: str) -> list[str]:
    """Return the shell commands whose output Claude Code would put in the body."""
    return [(match[1] or match[2]).strip() for match in _INLINE_COMMAND.finditer(body)]


def _with_arguments(skill: SkillFile, arguments: str) -> str:
    """Fill in `$ARGUMENTS`, `$0` and the declared names. Without any of them, the arguments are appended."""
    try:
        words = shlex.split(arguments)
    except ValueError:
        words = arguments.split()
    declared = " ".join(skill.header.strings("arguments") or ()).split()
    names = [name for name in declared if not name.isdecimal()]
    named_values = dict(zip(names, words, strict=False)) | {"ARGUMENTS": arguments}
    has_placeholder = False

    def fill(match: re.Match[str]) -> str:
        nonlocal has_placeholder
        position = match["index"] or match["position"]
        if match["escape"]:
            return match[0].removeprefix("\\")
        if position and int(position) >= len(words):
            return match[0]
        has_placeholder = True
        return words[int(position)] if position else named_values.get(match["name"], "")

    body = re.sub(_placeholder_pattern(names), fill, skill.body)
    if arguments and not has_placeholder:
        return f"{body}\nARGUMENTS: {arguments}"
    return body


def _placeholder_pattern(names: list[str]) -> str:
    by_index = r"ARGUMENTS\[(?P<index>\d{1,6})\]"
    by_position = r"(?P<position>\d{1,6})(?!\w)"
    by_name = "|".join(["ARGUMENTS", *(rf"{re.escape(name)}(?![\w\[])" for name in names)])
    return rf"(?P<escape>\\)?\$(?:{by_index}|{by_position}|(?P<name>{by_name}))"
