"""Works out what a leading `/name` sends. A built-in command wins over a prompt file, which wins over a skill."""

import re
from collections.abc import Container
from typing import NamedTuple

from whatloads.agents.copilot_vscode import builtin
from whatloads.agents.copilot_vscode.definition_files import command_name
from whatloads.agents.copilot_vscode.document import Document
from whatloads.agents.copilot_vscode.instructions_block import Inclusion, as_attachment
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import tag
from whatloads.engine.catalog import Catalog, Definition, mark_losers, record_skill
from whatloads.engine.recorder import Recorder
from whatloads.engine.skill_steps import record_commands, send_skill
from whatloads.formats.text import trim
from whatloads.model import Code, Part, Status

_SLASH_COMMAND = re.compile(r"\s*/([\w.:-]+)(?!\S)")


class SlashCommand(NamedTuple):
    file: Definition[Document]
    is_prompt_file: bool
    arguments: str
    """The rest of the message."""

    @property
    def inclusion(self) -> Inclusion:
        reason = f"the message begins with /{command_name(self.file.name)}, so its body is attached."
        return Inclusion(self.file.path, reason)


def typed(builder: ContextBuilder, prompts: Catalog[Document], skills: Catalog[Document]) -> SlashCommand | None:
    """Return the file that the message starts, or give a notice if it begins with a command that starts none."""
    message = builder.scenario.message
    match = _SLASH_COMMAND.match(message)
    if match is None:
        return None
    name = match[1]
    if name in builtin.COMMANDS:
        builder.notice(f"/{name} is a built-in command, so it sends no file of that name. Its prompt is not modelled.")
        return None
    skills_by_command = {command_name(skill.name): skill for skill in reversed(skills.winners)}
    file = prompts.get(name) or skills_by_command.get(name)
    if file is None:
        names = dict.fromkeys((*map(command_name, skills.names), *prompts.names))
        builder.unknown_skill(name, (known for known in names if known not in builtin.COMMANDS))
        return None
    return SlashCommand(file, is_prompt_file=name in prompts, arguments=message[match.end() :].strip())


def user_request(builder: ContextBuilder, command: SlashCommand | None) -> list[Part]:
    if command is None:
        message = builder.scenario.message
        return [builder.chat(f"<userRequest>\n{message}\n</userRequest>\n")] if message else []
    body = send_skill(builder, command.file, text_when_typed(command.file), command.inclusion.reason)
    arguments = [builder.chat(f"{command.arguments}\n")] if command.arguments else []
    return [tag("<userRequest>\n"), body, builtin.COMMAND_POINTER, *arguments, tag("</userRequest>\n")]


def text_when_typed(file: Definition[Document]) -> str:
    """VS Code cuts the front matter short of its end, so two of the closing dashes are sent."""
    leftover = "--\n" if file.header.present else ""
    return as_attachment(file.path, leftover + trim(file.details.body))


def record_prompt_files(
    recorder: Recorder, prompts: Catalog[Document], active: Container[Definition[Document]]
) -> None:
    usable = Catalog(prompt for prompt in prompts.definitions if prompt.name not in builtin.COMMANDS)
    mark_losers(recorder, usable, "prompt file")
    record_commands(recorder, usable, text_when_typed, active)
    for prompt in prompts.definitions:
        if evidence := builtin.COMMANDS.get(prompt.name):
            reason = f"/{prompt.name} is a built-in command, which overrides a file with that name."
            recorder.set_status(prompt.path, Status.SHADOWED, reason, evidence=evidence, text=prompt.body)
            record_skill(recorder, prompt, body=text_when_typed(prompt), has_folder=False)
            line = prompt.header.lines.get("name")
            report_taken_name(recorder, prompt, "Change its `name`." if line else "Rename the file.", line)


def report_taken_name(recorder: Recorder, file: Definition[Document], fix: str, line: int | None = None) -> None:
    effect, cause = (
        "Typing its name never sends this file",
        f"/{file.name} is a built-in command, which takes precedence",
    )
    recorder.report(Code.SHADOWED, file.path, f"by:/{file.name}", effect, fix, cause=cause, line=line)
