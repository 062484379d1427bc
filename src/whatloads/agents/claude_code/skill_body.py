"""Renders a skill's body as it is sent, with its folder and its arguments filled in."""

import re
import shlex

from whatloads import paths
from whatloads.agents.claude_code.settings import Origin
from whatloads.agents.claude_code.skill_files import SkillFile

_PROJECT_DIR = "CLAUDE_PROJECT_DIR"
_INLINE_COMMAND = re.compile(r"(?<!\S)!`([^`\n]+)`|```!\s*([^`]+)```")


def render(skill: SkillFile, arguments: str, working_dir: str) -> str:
    folder = paths.parent(skill.path)
    body = skill.details.body
    if "$" in body or arguments:
        body = _with_arguments(skill, arguments).replace("${" + _PROJECT_DIR + "}", working_dir)
    if skill.location.origin is Origin.PLUGIN:
        body = body.replace("${CLAUDE_PLUGIN_ROOT}", paths.parent(skill.folder))
    if not skill.has_folder:
        return f"{body}\n"
    return f"Base directory for this skill: {paths.native(folder)}\n\n{body.replace('${CLAUDE_SKILL_DIR}', folder)}\n"


def may_name_working_dir(skill: SkillFile) -> bool:
    return _PROJECT_DIR in skill.details.body


def inline_commands(body: str) -> list[str]:
    """Return the shell commands whose output Claude Code would put in the body."""
    return [(match[1] or match[2]).strip() for match in _INLINE_COMMAND.finditer(body)]


def _with_arguments(skill: SkillFile, arguments: str) -> str:
    """Fill in `$ARGUMENTS`, `$0` and the declared names. Without any of them, the arguments are appended."""
    try:
        words = shlex.split(arguments)
    except ValueError:
        words = arguments.split()
    written = " ".join(skill.header.strings("arguments") or ())
    names = [name for name in written.split() if not name.isdecimal()]
    named = "".join(rf"|{re.escape(name)}(?![\w\[])" for name in names)
    filled = False

    def fill(match: re.Match[str]) -> str:
        nonlocal filled
        if match["escape"]:
            return match[0][1:]
        index = match["index"] or match["short"]
        if index and int(index) >= len(words):
            return match[0]
        filled = True
        if index or match["name"] == "ARGUMENTS":
            return words[int(index)] if index else arguments
        return dict(zip(names, words, strict=False)).get(match["name"], "")

    placeholders = (
        rf"(?P<escape>\\)?\$(?:ARGUMENTS\[(?P<index>\d{{1,6}})\]|(?P<short>\d{{1,6}})(?!\w)|(?P<name>ARGUMENTS{named}))"
    )
    body = re.sub(placeholders, fill, skill.details.body)
    return body if filled or not arguments else f"{body}\nARGUMENTS: {arguments}"
