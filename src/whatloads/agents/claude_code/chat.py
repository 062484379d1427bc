"""The turns of the chat: the message with its mentions or command, each read, and each skill used."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code import skill_body
from whatloads.agents.claude_code.framing import Visit
from whatloads.agents.claude_code.instructions import Instructions
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.skill_files import SkillFile
from whatloads.agents.claude_code.skills import Skills
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.formats.text import js_length, line_count, whole_lines
from whatloads.model import Code, Owner, Part, Status
from whatloads.wording import plural, series

_QUOTED_MENTION = re.compile(r'(?<!\S)@"([^"]+)"')
MENTION = re.compile(r'(?<!\S)@([^\s"]\S*)(?a:\b)')
_LINES = re.compile(r"([^#]*)(?:#L(\d{1,9})(?:-(\d{1,9}))?)?")
_LARGEST_READ = 256 * 1024
_LONGEST_WHOLE = 100_000  # the agent's estimate of 25,000 tokens
_LINES_OF_A_LONG_MENTION = 2000
_ENTRIES_OF_A_MENTIONED_FOLDER = 1000
_FIRST_PAGE_OF_A_READ = 85_000
_PICTURES = ("gif", "jpeg", "jpg", "pdf", "png", "webp")
_NOT_TEXT = (
    *_PICTURES,
    "7z",
    "bin",
    "class",
    "dat",
    "dll",
    "docx",
    "exe",
    "gz",
    "jar",
    "o",
    "pyc",
    "so",
    "tar",
    "xlsx",
    "zip",
)
_SKILLS_IN_USE = "Skills in use"


class Mention(NamedTuple):
    path: str
    first: int | None
    last: int | None


class Chat:
    def __init__(self, builder: ContextBuilder, launch: Launch, instructions: Instructions, skills: Skills) -> None:
        self._builder = builder
        self._launch = launch
        self._instructions = instructions
        self._skills = skills

    def message(self) -> tuple[list[Part], list[Part]]:
        """What its mentions bring, and the message itself or the skill that it stands for."""
        builder = self._builder
        text = builder.scenario.message
        command = re.match(r"/([^\s/]+(?:/\S+:\S+)?)(?:\s+(.*))?\Z", text, re.DOTALL)
        if not (command and (skill := self._skills.typed(command[1]))):
            return self._mentions(text, "Loaded by mentions"), [builder.chat(f"{text}\n")] if text else []
        name, arguments = command[1], (command[2] or "").strip()
        tags = f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>\n"
        tags += f"<command-args>{arguments}</command-args>\n" * bool(arguments)
        body = self._body(skill, arguments, f"the message begins with /{name}", "Typed command")
        return self._mentions("".join(part.text for part in body), "Loaded by mentions"), [builder.chat(tags), *body]

    def read(self, path: str) -> list[Part]:
        builder = self._builder
        if denial := self._instructions.exclusions.denied(path):
            builder.explain_no_effect(path, f"{denial[0]}, so the read is refused")
            return []
        own = self._read_result(path)
        is_picture = paths.extension(path) in _PICTURES and builder.disk.is_file(path)
        visit = Visit(path, "Loaded by attachments", "tool.call", succeeds=bool(own) or is_picture)
        files, agents_md = self._brought_by(visit)
        return [*own, *files, *agents_md, *self._skills.listing_of_new(visit)]

    def loads_nothing_for(self, path: str) -> bool:
        """Whether a read of this file is denied, or leads out of the working directory."""
        is_inside = paths.is_within(self._builder.disk.real(path), self._builder.working_dir)
        return not is_inside or self._instructions.exclusions.denied(path) is not None

    def use_skill(self, name: str) -> list[Part]:
        skill = self._skills.asked_for(name.removeprefix("/"))
        if skill is None:
            return []
        launching = tag(f"Launching skill: {name}\n")
        if skill_body.render(skill, "", self._builder.working_dir) == self._skills.used.get(skill):
            return [launching, placeholder("Note that the skill is already loaded", 12)]
        body = self._body(skill, "", "the model asks for it with the Skill tool", _SKILLS_IN_USE)
        mentioned = self._mentions("".join(part.text for part in body), _SKILLS_IN_USE)
        return [launching, *mentioned, *body, *self._skills.listing_of_new(Visit(skill.path, _SKILLS_IN_USE, ""))]

    def _body(self, skill: SkillFile, arguments: str, why: str, layer: str) -> list[Part]:
        builder = self._builder
        if skill.definition.header.string("context") == "fork":
            line = skill.definition.header.lines["context"]
            builder.notice(
                "Its context is fork, so its body goes to a subagent and not into this prompt.", skill.path, line
            )
            return []
        text = self._skills.used[skill] = skill_body.render(skill, arguments, builder.working_dir)
        if commands := skill_body.inline_commands(text):
            names = series((f"`{command}`" for command in commands), most=3)
            builder.notice(f"Claude Code would run {names} and send the output in its place.", skill.path)
        builder.set_status(skill.path, Status.LOADED, f"{why}, so its body is sent.")
        return [builder.part(layer, skill.path, text, label=skill.name)]

    def _mentions(self, text: str, layer: str) -> list[Part]:
        builder = self._builder
        typed = set(self._parse_mentions(builder.scenario.message))
        own: list[Part] = []
        visits = []
        for mention in dict.fromkeys(self._parse_mentions(text)):
            parts = self._mentioned(mention, is_typed=mention in typed)
            was_read = builder.disk.is_file(mention.path) and any(part.path for part in parts)
            if was_read or not (builder.disk.kind(mention.path) or self._why_refused(mention.path)):
                visits.append(Visit(mention.path, layer, "prompt.mention"))
            own += parts if mention in typed else (_as_part_of_skill(part, layer) for part in parts)
        brought = [self._brought_by(visit) for visit in visits]
        if sum(any(found) for found in brought) > 1:
            builder.notice("Several mentions bring files; in Claude Code their order is a race.")
        return own + [part for files, agents_md in brought for part in (*agents_md, *files)]

    def _parse_mentions(self, text: str) -> Iterator[Mention]:
        for word in _QUOTED_MENTION.findall(text) + MENTION.findall(text) if "@" in text else ():
            if (found := _LINES.match(word)) and found[1]:
                first = int(found[2]) if found[2] else None
                yield Mention(
                    self._builder.naming.locate(found[1], self._builder.working_dir),
                    first,
                    int(found[3]) if found[3] else first,
                )

    def _mentioned(self, mention: Mention, *, is_typed: bool) -> list[Part]:
        builder, path = self._builder, mention.path
        if why := self._why_refused(path) or ("" if builder.disk.kind(path) else "it does not exist"):
            if is_typed:
                builder.notice(f"The message mentions it, but its text is not sent: {why}.", path)
            return []
        if builder.disk.is_folder(path):
            listing = "\n".join(builder.disk.names(path)[:_ENTRIES_OF_A_MENTIONED_FOLDER])
            return [builder.chat(_as_tool_call("Bash", {"command": f"ls {path}"}, listing), path)]
        if mention.first is None and builder.disk.size(path) > _LARGEST_READ:
            builder.notice("It is mentioned, but over 256 KiB, so the model gets only a note.", path)
            return [placeholder("Note that a mentioned file is too large", 110)]
        if (text := self._text(path)) is None:
            return []
        first = max(mention.first or 1, 1)
        lines = text.split("\n")[first - 1 : mention.last]
        cut = ""
        if js_length("\n".join(lines)) > _LONGEST_WHOLE and len(lines) > _LINES_OF_A_LONG_MENTION:
            cut = (
                f"{plural(len(lines) - _LINES_OF_A_LONG_MENTION, 'line')} lost after line {_LINES_OF_A_LONG_MENTION:,}"
            )
            del lines[_LINES_OF_A_LONG_MENTION:]
            builder.set_status(
                path, Status.TRUNCATED, f"it is mentioned and over {_LONGEST_WHOLE:,} characters: {cut}."
            )
            message = f"A mention of this file is cut, as it has over {_LONGEST_WHOLE:,} characters: {cut}."
            builder.report(Code.TRUNCATED, path, "size", message, "Mention a range of lines, as in `#L1-500`.")
        if self._instructions.has(path):
            builder.notice("It is mentioned though the model has it already, so it is sent twice.", path)
            if is_typed:
                message = "The model gets this file twice, because the message mentions it though it is loaded."
                builder.report(Code.DUPLICATE_TEXT, path, "mention", message, "Name it without the `@`.")
        self._instructions.take_as_known(path)
        builder.set_status(
            path, Status.LOADED, f"{'the message' if is_typed else 'a skill in use'} mentions it with @."
        )
        return [builder.chat(_as_tool_call("Read", {"file_path": path}, _numbered(lines, first)), path, cut=cut)]

    def _why_refused(self, mentioned: str) -> str | None:
        denial = self._instructions.exclusions.denied(mentioned)
        return denial[0] if denial else "bare mode reads no mentions" if self._launch.bare else None

    def _read_result(self, path: str) -> list[Part]:
        builder = self._builder
        if builder.disk.size(path) > _LARGEST_READ:
            builder.notice("It is over 256 KiB, so Claude Code refuses to read it whole.", path)
            return []
        if (text := self._text(path)) is None:
            return []
        self._instructions.take_as_known(path)
        kept = whole_lines(text, _FIRST_PAGE_OF_A_READ) if js_length(text) > _LONGEST_WHOLE else text
        cut = f"a read ends after about {line_count(kept):,} lines" * (kept != text)
        call = f"Read({json.dumps({'file_path': path}, ensure_ascii=False)})\n"
        return [builder.chat(call + _numbered(kept.split("\n"), 1) + "\n", path, cut=cut)]

    def _text(self, path: str) -> str | None:
        text = None if paths.extension(path) in _NOT_TEXT else steps.attached_text(self._builder, path)
        return text and text.replace("\r\n", "\n")

    def _brought_by(self, visit: Visit) -> tuple[list[Part], list[Part]]:
        builder, path = self._builder, visit.path
        if path == builder.working_dir or not (
            paths.is_within(path, builder.working_dir) and paths.is_within(builder.disk.real(path), builder.working_dir)
        ):
            builder.explain_no_effect(path, "only a file under the start folder brings anything")
            return [], []
        if switch := self._launch.files_off:
            builder.explain_no_effect(path, f"{switch} turns all instruction files off")
        self._skills.discover(path, paths.between(builder.working_dir, path))
        return self._instructions.brought_by(visit)


def _as_part_of_skill(part: Part, layer: str) -> Part:
    """What a skill's body mentions counts toward the user's own text."""
    return replace(part, owner=Owner.USER, layer=layer, note="mentioned by a skill") if part.path else part


def _numbered(lines: list[str], first: int) -> str:
    return "\n".join(f"{number}\t{line}" for number, line in enumerate(lines, first))


def _as_tool_call(tool: str, arguments: dict[str, str], result: str) -> str:
    call = f"Called the {tool} tool with the following input: {json.dumps(arguments, ensure_ascii=False)}"
    return "".join(
        f"<system-reminder>\n{text}\n</system-reminder>\n"
        for text in (call, f"Result of calling the {tool} tool:\n{result}")
    )
