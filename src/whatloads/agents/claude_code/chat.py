"""Plays the turns of the chat: the message with its mentions or its command, each read, and each skill that is used."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.claude_code import framing, skill_body
from whatloads.agents.claude_code.framing import FileAccess
from whatloads.agents.claude_code.instructions import Instructions, Triggered
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.roles import Role, Subagent
from whatloads.agents.claude_code.skill_files import SkillFile
from whatloads.agents.claude_code.skills import Skills
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.formats.text import js_length, line_count, whole_lines
from whatloads.model import Code, Owner, Part, Status
from whatloads.wording import plural, series

MENTION = re.compile(r'(?<!\S)@([^\s"]\S*)(?a:\b)')
_QUOTED_MENTION = re.compile(r'(?<!\S)@"([^"]+)"')
_PATH_AND_LINES = re.compile(r"(?P<path>[^#]+)(?:#L(?P<first>\d{1,9})(?:-(?P<last>\d{1,9}))?)?")
_COMMAND = re.compile(r"/(?P<name>[^\s/]+(?:/\S+:\S+)?)(?:\s+(?P<arguments>.*))?\Z", re.DOTALL)
_LARGEST_READ = 256 * 1024
_LONGEST_WHOLE = 100_000
"""A longer file is cut. This many characters are Claude Code's estimate of 25,000 tokens."""
_LINES_OF_A_LONG_MENTION = 2000
_ENTRIES_OF_A_MENTIONED_FOLDER = 1000
_FIRST_PAGE_OF_A_READ = 85_000
_PICTURES = ("gif", "jpeg", "jpg", "pdf", "png", "webp")
_BINARIES = ("7z", "bin", "class", "dat", "dll", "docx", "exe", "gz", "jar", "o", "pyc", "so", "tar", "xlsx", "zip")
SKILLS_LAYER = "Skills in use"
READS_LAYER = "Loaded by attachments"
_MENTIONS_LAYER = "Loaded by mentions"


class _Mention(NamedTuple):
    path: str
    first_line: int | None
    last_line: int | None


@dataclass
class Chat:
    builder: ContextBuilder
    launch: Launch
    instructions: Instructions
    skills: Skills
    role: Role

    def message(self) -> tuple[list[Part], list[Part]]:
        """Return what the message's mentions load, and then the message itself or the skill that it stands for.

        The chosen agent's `initialPrompt` goes in front of the message, and the two are handled as one text.
        """
        builder = self.builder
        message, chosen = builder.scenario.message, self.role.definition
        initial_prompt = chosen.header.string("initialPrompt") if chosen else None
        text = "\n\n".join(filter(None, (initial_prompt, message)))
        command = _COMMAND.match(text)
        skill = self.skills.typed(command["name"]) if command else None
        if not command or not skill:
            parts = [builder.chat(f"{message}\n")] if message else []
            if chosen and initial_prompt:
                parts.insert(0, builder.part("Initial prompt", chosen.path, f"{initial_prompt}\n\n"))
            return self._mentions(text, _MENTIONS_LAYER), parts
        name, arguments = command["name"], (command["arguments"] or "").strip()
        tags = f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>\n"
        if arguments:
            tags += f"<command-args>{arguments}</command-args>\n"
        body = self._send_body(skill, arguments, f"the message begins with /{name}", "Typed command")
        return self._mentions("".join(part.text for part in body), _MENTIONS_LAYER), [builder.chat(tags), *body]

    def leave_message_to_parent(self) -> None:
        """A subagent gets nothing of the user's message, except that the skills which its mentions find are listed."""
        builder = self.builder
        for mention in self._parse_mentions(builder.scenario.message):
            if builder.disk.is_file(mention.path) and not self._why_refused(mention.path):
                reason = "the message mentions it, but a subagent gets nothing of the main chat."
                builder.explain_later(self._mark_unless_known, mention.path, reason)
                if not self.loads_nothing_for(mention.path):
                    self.skills.discover(mention.path)
        self.skills.skip_announcements()

    def preload(self, subagent: Subagent) -> list[Part]:
        """Return the bodies of a dispatched subagent's `skills`. What they mention does not load."""
        parts = []
        for name in dict.fromkeys(subagent.header.words("skills") or ()):
            if skill := self.skills.preload(subagent, name):
                text = skill_body.render(skill, "", self.builder.working_dir)
                self._note_inline_commands(skill, text)
                why = f"the subagent {subagent.name} names it under skills"
                tags = f"<command-message>{name}</command-message>\n<command-name>{name}</command-name>\n"
                parts += [tag(tags), self._send_skill(skill, text, why, "Preloaded skills")]
        return parts

    def read(self, path: str) -> list[Part]:
        """Return the result of the model's read of an attachment, and all that the read loads."""
        builder = self.builder
        if denial := self.launch.exclusions.denied(builder, path):
            builder.explain_no_effect(path, f"{denial.reason}, so the read is refused")
            return []
        if self.role.is_dispatched and (why := self.role.why_lacks("Read")):
            builder.explain_no_effect(path, why)
            return []
        result = self._read_result(path)
        is_picture = paths.extension(path) in _PICTURES and builder.disk.is_file(path)
        access = FileAccess(path, READS_LAYER, "tool.call", succeeds=bool(result) or is_picture)
        files, agents_md = self._triggered_by(access)
        return [*result, *files, *agents_md, *self._list_new_skills(access)]

    def loads_nothing_for(self, path: str) -> bool:
        """Whether a read of this file is denied, or leads out of the working directory."""
        is_inside = paths.is_within(self.builder.disk.real(path), self.builder.working_dir)
        return not is_inside or self.launch.exclusions.denied(self.builder, path) is not None

    def use_skill(self, name: str) -> list[Part]:
        skill = self.skills.asked_for(name.removeprefix("/"))
        if skill is None:
            return []
        launching = tag(f"Launching skill: {name}\n")
        if skill_body.render(skill, "", self.builder.working_dir) == self.skills.sent_bodies.get(skill.real_path):
            return [launching, *self._use_again(skill)]
        body = self._send_body(skill, "", "the model asks for it with the Skill tool", SKILLS_LAYER)
        mentioned = self._mentions("".join(part.text for part in body), SKILLS_LAYER)
        new_skills = self._list_new_skills(FileAccess(skill.path, SKILLS_LAYER, hook=""))
        return [launching, *mentioned, *body, *new_skills]

    def _send_body(self, skill: SkillFile, arguments: str, why: str, layer: str) -> list[Part]:
        builder = self.builder
        if skill.header.string("context") == "fork":
            notice = "It has `context: fork`, so its body goes to a subagent and not into this prompt."
            builder.notice(notice, skill.path, skill.header.lines["context"])
            return []
        text = skill_body.render(skill, arguments, builder.working_dir)
        self.skills.sent_bodies[skill.real_path] = text
        self._note_inline_commands(skill, text)
        return [self._send_skill(skill, text, why, layer)]

    def _note_inline_commands(self, skill: SkillFile, text: str) -> None:
        builder = self.builder
        if commands := skill_body.inline_commands(text):
            names = series((f"`{command}`" for command in commands), most=3)
            if self.launch.settings.strongest("disableSkillShellExecution") is True:
                builder.notice(f"disableSkillShellExecution keeps Claude Code from running {names}.", skill.path)
            else:
                builder.notice(f"Claude Code would run {names} and send the output in its place.", skill.path)

    def _mark_unless_known(self, path: str, reason: str) -> None:
        if not self.builder.status_of(path):
            self.builder.set_status(path, Status.EXCLUDED, reason)

    def _mentions(self, text: str, layer: str) -> list[Part]:
        """Return the files that a message or a skill's body mentions, followed by what those mentions load."""
        builder = self.builder
        typed = set(self._parse_mentions(builder.scenario.message))
        parts: list[Part] = []
        accesses = []
        for mention in dict.fromkeys(self._parse_mentions(text)):
            contents = self._contents_of(mention, is_typed=mention in typed)
            was_read = builder.disk.is_file(mention.path) and any(part.path for part in contents)
            is_only_missing = not builder.disk.kind(mention.path) and not self._why_refused(mention.path)
            if was_read or is_only_missing:
                accesses.append(FileAccess(mention.path, layer, "prompt.mention"))
            parts += contents if mention in typed else [_as_part_of_skill(part, layer) for part in contents]
        triggered = [agents_md + files for files, agents_md in map(self._triggered_by, accesses)]
        if sum(map(bool, triggered)) > 1:
            builder.notice("Several mentions load files; in Claude Code their order is unpredictable.")
        return parts + [part for loaded in triggered for part in loaded]

    def _parse_mentions(self, text: str) -> Iterator[_Mention]:
        for word in _QUOTED_MENTION.findall(text) + MENTION.findall(text):
            if match := _PATH_AND_LINES.match(word):
                first = int(match["first"]) if match["first"] else None
                last = int(match["last"]) if match["last"] else first
                yield _Mention(self.builder.naming.locate(match["path"], self.builder.working_dir), first, last)

    def _contents_of(self, mention: _Mention, *, is_typed: bool) -> list[Part]:
        builder, path = self.builder, mention.path
        if why := self._why_refused(path) or ("" if builder.disk.kind(path) else "it does not exist"):
            if is_typed:
                builder.notice(f"The message mentions it, but its text is not sent: {why}.", path)
            return []
        if self.instructions.is_not_repeated(path):
            if is_typed:
                builder.notice(
                    "The message mentions it, but a chat does not resend a file that loaded at startup.", path
                )
            return []
        if builder.disk.is_folder(path):
            listing = "\n".join(builder.disk.names(path)[:_ENTRIES_OF_A_MENTIONED_FOLDER])
            return [builder.chat(_as_tool_call("Bash", {"command": f"ls {path}"}, listing), path)]
        if mention.first_line is None and builder.disk.size(path) > _LARGEST_READ:
            builder.notice("It is mentioned, but over 256 KiB, so the model gets only a note.", path)
            return [placeholder("Note that a mentioned file is too large", 110)]
        if (text := self._text(path)) is None:
            return []
        first = max(mention.first_line or 1, 1)
        lines = text.split("\n")[first - 1 : mention.last_line]
        parts = self._send_mention(path, lines, first, is_typed=is_typed)
        self._note_read(path)
        return parts

    def _send_mention(self, path: str, lines: list[str], first: int, *, is_typed: bool) -> list[Part]:
        builder, cut = self.builder, ""
        if js_length("\n".join(lines)) > _LONGEST_WHOLE and len(lines) > _LINES_OF_A_LONG_MENTION:
            cut = self._mark_truncated(path, lost_lines=len(lines) - _LINES_OF_A_LONG_MENTION)
            del lines[_LINES_OF_A_LONG_MENTION:]
        if self.instructions.is_known(path):
            builder.notice("It is mentioned though the model has it already, so it is sent twice.", path)
            if is_typed:
                effect, cause = (
                    "The model gets this file twice",
                    "the message mentions it although it is already loaded",
                )
                builder.report(Code.DUPLICATE_TEXT, path, "mention", effect, "Name it without the `@`.", cause=cause)
        mentioner = "the message" if is_typed else "a skill in use"
        builder.set_status(path, Status.LOADED, f"{mentioner} mentions it with @.")
        return [builder.chat(_as_tool_call("Read", {"file_path": path}, _numbered(lines, first)), path, cut=cut)]

    def _mark_truncated(self, path: str, lost_lines: int) -> str:
        cut = f"{plural(lost_lines, 'line')} lost after line {_LINES_OF_A_LONG_MENTION:,}"
        limit = f"over {_LONGEST_WHOLE:,} characters: {cut}"
        self.builder.set_status(path, Status.TRUNCATED, f"it is mentioned and {limit}.")
        effect, fix = "A mention of this file is cut", "Mention a range of lines, as in `#L1-500`."
        self.builder.report(Code.TRUNCATED, path, "size", effect, fix, cause=f"it has {limit}")
        return cut

    def _why_refused(self, mentioned: str) -> str | None:
        if denial := self.launch.exclusions.denied(self.builder, mentioned):
            return denial.reason
        if switch := self.launch.no_attachments_switch:
            return f"{switch} turns mentions off"
        return "bare mode reads no mentions" if self.launch.bare_switch else None

    def _read_result(self, path: str) -> list[Part]:
        builder = self.builder
        if builder.disk.size(path) > _LARGEST_READ:
            builder.notice("It is over 256 KiB, so Claude Code refuses to read it whole.", path)
            return []
        if (text := self._text(path)) is None:
            return []
        self._note_read(path)
        kept = whole_lines(text, _FIRST_PAGE_OF_A_READ) if js_length(text) > _LONGEST_WHOLE else text
        cut = f"a read ends after about {line_count(kept):,} lines" if kept != text else ""
        call = f"Read({json.dumps({'file_path': path}, ensure_ascii=False)})\n"
        return [builder.chat(call + _numbered(kept.split("\n"), 1) + "\n", path, cut=cut)]

    def _text(self, path: str) -> str | None:
        if paths.extension(path) in _PICTURES + _BINARIES:
            return None
        text = steps.attached_text(self.builder, path)
        return None if text is None else text.replace("\r\n", "\n")

    def _triggered_by(self, access: FileAccess) -> tuple[list[Part], list[Part]]:
        builder, path, working_dir = self.builder, access.path, self.builder.working_dir
        is_inside = paths.is_within(path, working_dir) and paths.is_within(builder.disk.real(path), working_dir)
        if path == working_dir or not is_inside:
            builder.explain_no_effect(path, "only a file under the working directory loads anything")
            return [], []
        if switch := self.launch.no_attachments_switch:
            builder.explain_no_effect(path, f"{switch} stops file reads from loading anything")
            return [], []
        if switch := self.launch.no_files_switch:
            builder.explain_no_effect(path, f"{switch} turns all instruction files off")
        self.skills.discover(path)
        return self._send_triggered(self.instructions.triggered_by(access), access)

    # `CompactedChat` overrides these, and `_send_mention`.

    def _send_triggered(self, triggered: Triggered, access: FileAccess) -> tuple[list[Part], list[Part]]:
        """Return the CLAUDE files and rules, and apart from them the AGENTS.md files."""
        builder = self.builder
        files = [part for load in triggered.files for part in framing.on_read(builder, self.launch, load, access)]
        return files, [part for load in triggered.agents_md for part in framing.as_hook_output(builder, load, access)]

    def _note_read(self, path: str) -> None:
        self.instructions.mark_known(path)

    def _send_skill(self, skill: SkillFile, text: str, why: str, layer: str) -> Part:
        self.builder.set_status(skill.path, Status.LOADED, f"{why}, so its body is sent.")
        return self.builder.part(layer, skill.path, text, label=skill.name)

    def _use_again(self, skill: SkillFile) -> list[Part]:
        return [placeholder("Note that the skill is already loaded", 12)]

    def _list_new_skills(self, access: FileAccess) -> list[Part]:
        return self.skills.listing_of_new(access)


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
