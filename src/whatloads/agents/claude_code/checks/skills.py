"""Reports skills and commands that are out of reach, or that send something other than what was written."""

import re
from collections.abc import Iterable

from whatloads import paths
from whatloads.agents.claude_code import COMMANDS, SKILLS, SUBAGENTS
from whatloads.agents.claude_code.chat import MENTION
from whatloads.agents.claude_code.checks.imports import is_meant_outside
from whatloads.agents.claude_code.instructions import Instructions
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.missed_imports import import_line_for
from whatloads.agents.claude_code.roles import Subagent
from whatloads.agents.claude_code.settings import Origin
from whatloads.agents.claude_code.skill_files import SkillFile, hides_from_model, hides_from_user
from whatloads.agents.claude_code.skills import Skills
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.authors import is_inside_a_skill
from whatloads.engine.problems.files import report_link, report_skill_links
from whatloads.engine.problems.rivals import report_namesake
from whatloads.engine.problems.text import line_with, whole_text
from whatloads.formats.text import line_at, trim
from whatloads.model import Code
from whatloads.wording import nearest

# This finds a field of awk or a price. Neither is meant for the command's arguments.
_NOT_A_PLACEHOLDER = re.compile(r"\bawk\b[^\n|]{0,200}?(?<!\\)(\$[0-3])(?!\w)|(?<!\\)(\$[0-3])[.,]\d")


def check(builder: ContextBuilder, launch: Launch, skills: Skills, instructions: Instructions) -> None:
    files = skills.all_files()
    real_paths = {skill.real_path for skill in files}
    for source in (COMMANDS, SUBAGENTS):
        for folder in launch.definition_folders(builder, source):
            report_link(builder, folder.path)
    for folder in launch.definition_folders(builder, SKILLS):
        if folder.plugin and builder.disk.is_file(paths.child(folder.path, "SKILL.md")):
            continue  # This is one skill, and not a folder of skills.
        report_skill_links(builder, folder.path)
        for path, kind in builder.disk.children(folder.path):
            if kind is Kind.FOLDER:
                _check_for_deeper_skills(builder, path, real_paths)
    for skill in files:
        if winner := skills.winner_over(skill):
            _check_loser(builder, skill, winner)
            continue
        _check_front_matter(builder, skill)
        _check_placeholders(builder, skill)
        if "@" in skill.body:
            for word in dict.fromkeys(MENTION.findall(skill.body)):
                _check_mention(builder, skill, word.partition("#")[0], instructions)


def check_preloads(builder: ContextBuilder, skills: Skills, subagents: Iterable[Subagent]) -> None:
    """An unknown name may be a personal skill's or a plugin's, so it counts only if it is close to a known one."""
    names = list(dict.fromkeys(skill.name for skill in skills.all_files()))
    for subagent in subagents:
        for name in subagent.header.words("skills") or ():
            skill = skills.named_by(subagent, name)
            if skill and hides_from_model(skill.header):
                cause = "it has `disable-model-invocation`"
                fix = f"Remove that key from {builder.show(skill.path)}, or the name from `skills`."
            elif not skill and name not in names and ":" not in name and (meant := nearest(name, names)):
                cause, fix = "no skill has that name", f"Write `{meant[0]}`, if that is what you meant."
            else:
                continue
            effect, line = f'The skill "{name}" is not preloaded', subagent.header.lines["skills"]
            builder.report(
                Code.SKILL_DROPPED,
                subagent.path,
                f"preload:{name}",
                effect,
                fix,
                cause=cause,
                line=line,
                hint=not skill,
            )


def _check_for_deeper_skills(builder: ContextBuilder, folder: str, known_real_paths: set[str]) -> None:
    # A skill may hold others as examples, `_old` and `.off` are put aside on purpose, and a plugin has its own layout.
    if paths.name(folder).startswith(("_", ".")) or {"SKILL.md", ".claude-plugin"} & set(builder.disk.names(folder)):
        return
    for path in builder.walk(folder, skip=("node_modules", ".git")):
        if paths.name(path) != "SKILL.md" or builder.disk.real(path) in known_real_paths:
            continue
        if not is_inside_a_skill(builder, path, folder):
            right = paths.child(paths.parent(folder), steps.folder_name(path))
            cause = "a skill must be exactly one folder below `skills/`"
            fix = f"Move or link its folder to {builder.show(right)}."
            builder.report(Code.NEVER_LOADS, path, "folder", "This skill is never listed", fix, cause=cause)


def _check_loser(builder: ContextBuilder, loser: SkillFile, winner: SkillFile) -> None:
    if trim(loser.body) == trim(winner.body):
        return
    is_personal = winner.location.origin is Origin.USER and loser.location.origin is Origin.PROJECT
    skill_beats_command = loser.is_command and not winner.is_command and loser.location.origin is winner.location.origin
    if is_personal or skill_beats_command or loser.location.plugin:
        report_namesake(
            builder, loser.path, winner.path, "command" if loser.is_command else "skill", hint=not is_personal
        )


def _check_front_matter(builder: ContextBuilder, skill: SkillFile) -> None:
    header, path = skill.header, skill.path
    if header.error:
        code = Code.NEVER_LOADS if skill.is_command else Code.SKILL_FORMAT
        outcome = "it is not listed" if skill.location.plugin else "the body's first line is used as the description"
        effect = f"All its keys are ignored, and {outcome}"
        parse_errors.report(builder, code, path, parse_errors.bad_yaml(header.error), effect)
    elif hides_from_model(header) and hides_from_user(header):
        effect, cause = "Nobody can use this skill", "it is hidden from both the model and the user"
        fix, line = "Remove `disable-model-invocation` or `user-invocable`.", header.lines["user-invocable"]
        builder.report(Code.SKILL_DROPPED, path, "key:user-invocable", effect, fix, cause=cause, line=line, hint=True)
    elif skill.lacks_needed_description and not skill.is_command and not hides_from_model(header):
        effect, cause = "The model is not told about this skill", "a plugin's skill needs a description"
        fix = "Add a `description`."
        builder.report(Code.SKILL_DROPPED, path, "missing:description", effect, fix, cause=cause, hint=True)
    elif header.string("context") == "fork" and header.string("agent") == "Explore":
        effect = "This skill runs in the built-in Explore subagent, which gets none of the instruction files"
        fix = "Put what it must know into the skill, or name another `agent`."
        builder.report(Code.NO_INSTRUCTIONS, path, "key:agent", effect, fix, line=header.lines["agent"], hint=True)


def _check_placeholders(builder: ContextBuilder, skill: SkillFile) -> None:
    body, keys = skill.body, skill.header.values
    takes_arguments = "$ARGUMENTS" in body or "argument-hint" in keys or "arguments" in keys
    if takes_arguments and (match := _NOT_A_PLACEHOLDER.search(body)):
        sign, line = match[1] or match[2], line_with(builder, skill.path, match[0])
        effect = f"When this is typed with arguments, one of them replaces the `{sign}` on this line"
        builder.report(Code.GARBLED_TEXT, skill.path, "placeholder", effect, f"Write `\\{sign}`.", line=line, hint=True)


def _check_mention(builder: ContextBuilder, skill: SkillFile, word: str, instructions: Instructions) -> None:
    def report(code: Code, effect: str, fix: str, *, cause: str = "", hint: bool = False) -> None:
        text = whole_text(builder, skill.path)
        match = re.search(rf"(?<!\S)@{re.escape(word)}", text)
        line = line_at(text, match.start()) if match else None
        builder.report(code, skill.path, f"import:{word}", effect, fix, cause=cause, line=line, hint=hint)

    working_dir, is_projects = builder.working_dir, skill.location.origin is Origin.PROJECT
    # A mention counts from the working directory, so a skill is checked only from the folder that it belongs to.
    if not word or "$" in word or (is_projects and not paths.is_within(skill.path, working_dir)):
        return
    target = builder.naming.locate(word, working_dir)
    beside = builder.naming.locate(word, paths.parent(skill.path))
    if not builder.disk.kind(target) and builder.disk.is_file(beside) and paths.extension(word):
        if skill.has_folder:
            right = f"@${{CLAUDE_SKILL_DIR}}/{word.removeprefix('./')}"
        else:
            right = import_line_for(beside, working_dir)
        cause = "it is relative to the working directory, not to this file's folder"
        report(Code.BROKEN_IMPORT, f"`@{word}` loads nothing", f"Write `{right}`.", cause=cause)
    elif is_projects and builder.is_in_repository(skill.path) and is_meant_outside(builder, word, target):
        effect = (
            f"`@{word}` points outside the repository, so using this sends whatever is at that path on each machine"
        )
        report(Code.OUTSIDE_IMPORT, effect, "Copy the file into the repository, or drop the `@`.")
    elif builder.disk.real(target) in instructions.real_paths_sent_at_start and not instructions.is_not_repeated(
        target
    ):
        effect = f"Using this sends {builder.show(target)} a second time"
        cause = f"`@{word}` mentions a file that is loaded"
        report(Code.DUPLICATE_TEXT, effect, "Drop the `@`.", cause=cause, hint=True)
