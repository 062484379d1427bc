"""The user's message. In a chat, `/name` sends a skill and `@path` names a file. In print mode both are plain text."""

import re

from whatloads import paths
from whatloads.agents.copilot_cli.skill_use import SkillUse
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.interactive import is_interactive
from whatloads.model import Part

_TYPED_SKILL = re.compile(r"(?<!\S)/([A-Za-z0-9._:-]+)")
_MENTION = re.compile(r"(?<!\S)@(\S+)")


def parts(builder: ContextBuilder, skills: SkillUse) -> list[Part]:
    message = builder.scenario.message
    if not message:
        return []
    typed_names = _slash_words(message)
    words = (word.rstrip(".,;:!?") for word in _MENTION.findall(message))
    mentions = [word for word in words if word and builder.disk.kind(paths.join(builder.working_dir, word))]

    if not is_interactive(builder):
        for mention in mentions:
            builder.notice(f"@{mention} in print mode is plain text: it reads no file and loads no rule.")
        for name in filter(skills.exists, typed_names):
            builder.notice(f"/{name} in print mode is plain text: only the model can load the skill.")
        return [builder.chat(f"{message}\n")]

    for mention in mentions:
        builder.notice(f"@{mention} sends only the path. No rule or nested file loads until the model views the file.")
    typed = [part for name in typed_names for part in skills.send_typed(name)]
    return [*typed, builder.chat(f"{message}\n{_tagged_files(builder, mentions)}")]


def typed_skills(builder: ContextBuilder) -> list[str]:
    """Return the words of the message that may send a skill."""
    return _slash_words(builder.scenario.message) if is_interactive(builder) else []


def _slash_words(message: str) -> list[str]:
    return list(dict.fromkeys(name.rstrip(".") for name in _TYPED_SKILL.findall(message)))


def _tagged_files(builder: ContextBuilder, mentions: list[str]) -> str:
    files = dict.fromkeys(paths.join(builder.working_dir, mention) for mention in mentions)
    lines = []
    for path in filter(builder.disk.is_file, files):
        line_count = builder.peek(path).count(b"\n") + 1
        lines.append(f"* {path} ({line_count} lines)\n")
    return f"<tagged_files>\n{''.join(lines)}</tagged_files>\n" if lines else ""
