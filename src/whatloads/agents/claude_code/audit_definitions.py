"""Skills and commands that are out of reach, or that send something other than what was written."""

import re

from whatloads import paths
from whatloads.agents.assembly import Assembly
from whatloads.agents.claude_code.audit_imports import import_of, is_meant_outside
from whatloads.agents.claude_code.chat import MENTION
from whatloads.agents.claude_code.instructions import Instructions
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skill_files import SkillFile
from whatloads.agents.claude_code.skills import Skills
from whatloads.agents.flaws import defects
from whatloads.agents.flaws.authors import is_inside_a_skill
from whatloads.agents.flaws.files import flag_encoding, flag_link, flag_skill_links
from whatloads.agents.flaws.rivals import flag_namesake
from whatloads.agents.flaws.text import line_with, whole_text
from whatloads.disk.store import Kind
from whatloads.formats.text import line_at, trim
from whatloads.model import Code

# A field of awk, or a price: neither is meant for the command's arguments.
_NO_PLACEHOLDER = re.compile(r"\bawk\b[^\n|]{0,200}?(?<!\\)(\$[0-3])(?!\w)|(?<!\\)(\$[0-3])[.,]\d")


def flag_all(a: Assembly, launch: Launch, skills: Skills, instructions: Instructions) -> None:
    met = skills.met()
    known = {a.disk.real(skill.path) for skill in met}
    for kind in ("commands", "agents"):
        for shelf in launch.shelves(kind):
            flag_link(a, shelf.folder)
    for shelf in launch.shelves("skills"):
        flag_skill_links(a, shelf.folder)
        for path, found in a.disk.children(shelf.folder):
            if found is Kind.FOLDER:
                _flag_grouped(a, path, known)
    for skill in met:
        if winner := skills.winners.get(skill):
            _flag_shadowed(a, skill, winner)
        else:
            flag_encoding(a, skill.path)
            _flag_front_matter(a, skill)
            _flag_body(a, skill, instructions)


def _flag_grouped(a: Assembly, folder: str, known: set[str]) -> None:
    # A skill may hold others as examples; `_old` and `.off` are put aside on purpose; a plugin has a layout of its own.
    if paths.name(folder).startswith(("_", ".")) or {"SKILL.md", ".claude-plugin"} & set(a.disk.names(folder)):
        return
    for path in a.walk(folder, skip=("node_modules", ".git")):
        if paths.name(path) == "SKILL.md" and a.disk.real(path) not in known and not is_inside_a_skill(a, path, folder):
            message = "This skill is never listed, because a skill must lie exactly one folder below `skills/`."
            name = paths.name(paths.parent(path))
            fix = f"Move or link its folder to {a.show(paths.child(paths.parent(folder), name))}."
            a.flag(Code.NEVER_LOADS, path, "folder", message, fix)


def _flag_shadowed(a: Assembly, skill: SkillFile, winner: SkillFile) -> None:
    if trim(skill.definition.body) == trim(winner.definition.body):
        return
    is_personal = winner.shelf.source == "user" and skill.shelf.source == "project"
    beats_command = skill.is_command and not winner.is_command and skill.shelf.source == winner.shelf.source
    if is_personal or beats_command:
        flag_namesake(a, skill.path, winner.path, "command" if skill.is_command else "skill", hint=not is_personal)


def _flag_front_matter(a: Assembly, skill: SkillFile) -> None:
    header = skill.definition.header
    if fault := header.fault:
        code = Code.NEVER_LOADS if skill.is_command else Code.SKILL_FORMAT
        outcome = "No key counts, and the body's first line stands in for the description"
        defects.flag(a, code, skill.path, defects.bad_yaml(fault), outcome)
    elif skill.hides_from_model and skill.hides_from_user:
        message = "Nobody can use this skill, because it is hidden from both the model and the user."
        fix, line = "Remove `disable-model-invocation` or `user-invocable`.", header.lines["user-invocable"]
        a.flag(Code.SKILL_DROPPED, skill.path, "key:user-invocable", message, fix, line=line, hint=True)
    elif header.string("context") == "fork" and header.string("agent") == "Explore":
        message = "This skill runs in the built-in Explore subagent, which gets none of the instruction files."
        fix = "Put what it must know into the skill, or name another `agent`."
        a.flag(Code.NO_INSTRUCTIONS, skill.path, "key:agent", message, fix, line=header.lines["agent"], hint=True)


def _flag_body(a: Assembly, skill: SkillFile, instructions: Instructions) -> None:
    body, header = skill.definition.body, skill.definition.header
    takes_arguments = "$ARGUMENTS" in body or "argument-hint" in header.values or "arguments" in header.values
    if takes_arguments and (found := _NO_PLACEHOLDER.search(body)):
        sign = found[1] or found[2]
        message = f"When this is typed with arguments, one of them takes the place of the `{sign}` on this line."
        line = line_with(a, skill.path, found[0])
        a.flag(Code.GARBLED_TEXT, skill.path, "placeholder", message, f"Write `\\{sign}`.", line=line, hint=True)
    for word in dict.fromkeys(MENTION.findall(body) if "@" in body else ()):
        _flag_mention(a, skill, word.partition("#")[0], instructions)


def _flag_mention(a: Assembly, skill: SkillFile, word: str, instructions: Instructions) -> None:
    def flag(code: Code, message: str, fix: str, *, hint: bool = False) -> None:
        found = re.search(rf"(?<!\S)@{re.escape(word)}", text := whole_text(a, skill.path))
        line = line_at(text, found.start()) if found else None
        a.flag(code, skill.path, f"import:{word}", message, fix, line=line, hint=hint)

    # A mention counts from the start folder, so a skill is judged from the folder that it belongs to.
    if not word or "$" in word or (skill.shelf.source == "project" and not paths.is_within(skill.path, a.start)):
        return
    target, beside = (a.naming.locate(word, folder) for folder in (a.start, paths.parent(skill.path)))
    if not a.disk.kind(target) and a.disk.is_file(beside) and paths.extension(word):
        message = f"`@{word}` brings nothing, because it counts from the start folder, not from this file's."
        right = f"@${{CLAUDE_SKILL_DIR}}/{word.removeprefix('./')}" if skill.has_folder else import_of(beside, a.start)
        flag(Code.BROKEN_IMPORT, message, f"Write `{right}`.")
    elif skill.shelf.source == "project" and a.is_ours(skill.path) and is_meant_outside(a, word, target):
        message = f"`@{word}` leads out of the repository, so using this sends whatever lies there on each machine."
        flag(Code.OUTSIDE_IMPORT, message, "Copy the file into the repository, or drop the `@`.")
    elif instructions.sent_at_start(target):
        message = f"Using this sends {a.show(target)} a second time, because `@{word}` mentions a file that is loaded."
        flag(Code.DUPLICATE_TEXT, message, "Drop the `@`.", hint=True)
