"""Skills and commands that are out of reach, or that send something other than what was written."""

import re

from whatloads import paths
from whatloads.agents.claude_code.audit_imports import import_of, is_meant_outside
from whatloads.agents.claude_code.chat import MENTION
from whatloads.agents.claude_code.instructions import Instructions
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skill_files import SkillFile
from whatloads.agents.claude_code.skills import Skills
from whatloads.disk.store import Kind
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.problems import defects
from whatloads.engine.problems.authors import is_inside_a_skill
from whatloads.engine.problems.files import report_encoding, report_link, report_skill_links
from whatloads.engine.problems.rivals import report_namesake
from whatloads.engine.problems.text import line_with, whole_text
from whatloads.formats.text import line_at, trim
from whatloads.model import Code

# A field of awk, or a price: neither is meant for the command's arguments.
_NO_PLACEHOLDER = re.compile(r"\bawk\b[^\n|]{0,200}?(?<!\\)(\$[0-3])(?!\w)|(?<!\\)(\$[0-3])[.,]\d")


def report_all(builder: ContextBuilder, launch: Launch, skills: Skills, instructions: Instructions) -> None:
    met = skills.met()
    known = {builder.disk.real(skill.path) for skill in met}
    for kind in ("commands", "agents"):
        for shelf in launch.shelves(kind):
            report_link(builder, shelf.folder)
    for shelf in launch.shelves("skills"):
        report_skill_links(builder, shelf.folder)
        for path, found in builder.disk.children(shelf.folder):
            if found is Kind.FOLDER:
                _report_grouped(builder, path, known)
    for skill in met:
        if winner := skills.winners.get(skill):
            _report_shadowed(builder, skill, winner)
        else:
            report_encoding(builder, skill.path)
            _report_front_matter(builder, skill)
            _report_body(builder, skill, instructions)


def _report_grouped(builder: ContextBuilder, folder: str, known: set[str]) -> None:
    # A skill may hold others as examples; `_old` and `.off` are put aside on purpose; a plugin has a layout of its own.
    if paths.name(folder).startswith(("_", ".")) or {"SKILL.md", ".claude-plugin"} & set(builder.disk.names(folder)):
        return
    for path in builder.walk(folder, skip=("node_modules", ".git")):
        if (
            paths.name(path) == "SKILL.md"
            and builder.disk.real(path) not in known
            and not is_inside_a_skill(builder, path, folder)
        ):
            message = "This skill is never listed, because a skill must lie exactly one folder below `skills/`."
            name = paths.name(paths.parent(path))
            fix = f"Move or link its folder to {builder.show(paths.child(paths.parent(folder), name))}."
            builder.report(Code.NEVER_LOADS, path, "folder", message, fix)


def _report_shadowed(builder: ContextBuilder, skill: SkillFile, winner: SkillFile) -> None:
    if trim(skill.definition.body) == trim(winner.definition.body):
        return
    is_personal = winner.shelf.source == "user" and skill.shelf.source == "project"
    beats_command = skill.is_command and not winner.is_command and skill.shelf.source == winner.shelf.source
    if is_personal or beats_command:
        report_namesake(
            builder, skill.path, winner.path, "command" if skill.is_command else "skill", hint=not is_personal
        )


def _report_front_matter(builder: ContextBuilder, skill: SkillFile) -> None:
    header = skill.definition.header
    if fault := header.fault:
        code = Code.NEVER_LOADS if skill.is_command else Code.SKILL_FORMAT
        outcome = "No key counts, and the body's first line stands in for the description"
        defects.report(builder, code, skill.path, defects.bad_yaml(fault), outcome)
    elif skill.hides_from_model and skill.hides_from_user:
        message = "Nobody can use this skill, because it is hidden from both the model and the user."
        fix, line = "Remove `disable-model-invocation` or `user-invocable`.", header.lines["user-invocable"]
        builder.report(Code.SKILL_DROPPED, skill.path, "key:user-invocable", message, fix, line=line, hint=True)
    elif header.string("context") == "fork" and header.string("agent") == "Explore":
        message = "This skill runs in the built-in Explore subagent, which gets none of the instruction files."
        fix = "Put what it must know into the skill, or name another `agent`."
        builder.report(
            Code.NO_INSTRUCTIONS, skill.path, "key:agent", message, fix, line=header.lines["agent"], hint=True
        )


def _report_body(builder: ContextBuilder, skill: SkillFile, instructions: Instructions) -> None:
    body, header = skill.definition.body, skill.definition.header
    takes_arguments = "$ARGUMENTS" in body or "argument-hint" in header.values or "arguments" in header.values
    if takes_arguments and (found := _NO_PLACEHOLDER.search(body)):
        sign = found[1] or found[2]
        message = f"When this is typed with arguments, one of them takes the place of the `{sign}` on this line."
        line = line_with(builder, skill.path, found[0])
        builder.report(
            Code.GARBLED_TEXT, skill.path, "placeholder", message, f"Write `\\{sign}`.", line=line, hint=True
        )
    for word in dict.fromkeys(MENTION.findall(body) if "@" in body else ()):
        _report_mention(builder, skill, word.partition("#")[0], instructions)


def _report_mention(builder: ContextBuilder, skill: SkillFile, word: str, instructions: Instructions) -> None:
    def flag(code: Code, message: str, fix: str, *, hint: bool = False) -> None:
        found = re.search(rf"(?<!\S)@{re.escape(word)}", text := whole_text(builder, skill.path))
        line = line_at(text, found.start()) if found else None
        builder.report(code, skill.path, f"import:{word}", message, fix, line=line, hint=hint)

    # A mention counts from the start folder, so a skill is judged from the folder that it belongs to.
    if (
        not word
        or "$" in word
        or (skill.shelf.source == "project" and not paths.is_within(skill.path, builder.working_dir))
    ):
        return
    target, beside = (builder.naming.locate(word, folder) for folder in (builder.working_dir, paths.parent(skill.path)))
    if not builder.disk.kind(target) and builder.disk.is_file(beside) and paths.extension(word):
        message = f"`@{word}` brings nothing, because it counts from the start folder, not from this file's."
        right = (
            f"@${{CLAUDE_SKILL_DIR}}/{word.removeprefix('./')}"
            if skill.has_folder
            else import_of(beside, builder.working_dir)
        )
        flag(Code.BROKEN_IMPORT, message, f"Write `{right}`.")
    elif (
        skill.shelf.source == "project"
        and builder.is_in_repository(skill.path)
        and is_meant_outside(builder, word, target)
    ):
        message = f"`@{word}` leads out of the repository, so using this sends whatever lies there on each machine."
        flag(Code.OUTSIDE_IMPORT, message, "Copy the file into the repository, or drop the `@`.")
    elif instructions.sent_at_start(target):
        message = (
            f"Using this sends {builder.show(target)} a second time, because `@{word}` mentions a file that is loaded."
        )
        flag(Code.DUPLICATE_TEXT, message, "Drop the `@`.", hint=True)
