"""Builds the system prompt from the base prompt, the chosen subagent and the options that replace or extend them."""

from whatloads import paths
from whatloads.agents.claude_code import lookup_groups, memory
from whatloads.agents.claude_code.launch import Launch
from whatloads.agents.claude_code.roles import DEFAULT_TOOL_TOKENS, Role, built_in
from whatloads.engine.agent_definition_steps import send_selected
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.instruction_files import PLAIN_TEXT
from whatloads.engine.scanning import read_file
from whatloads.formats.text import trim
from whatloads.model import Code, Part, Status

_LAYER = "System prompt"
_TOKENS_ON_MEMORY = 460
"""The size of the part of the base prompt that explains auto memory."""


def build(builder: ContextBuilder, launch: Launch, role: Role, sent_at_start: set[str]) -> list[Part]:
    """`sent_at_start` holds the real paths of the instruction files that every chat gets."""
    base = _from_options(builder, "system-prompt", sent_at_start)
    if base and role.definition:
        builder.notice("The option system-prompt replaces this subagent's body.", role.definition.path)
    tool_tokens = 0 if launch.bare_switch or role.limits_tools else launch.builtin_tokens.tools
    return [
        *(base or _base(builder, launch, role)),
        *_from_options(builder, "append-system-prompt", sent_at_start),
        placeholder("Tool definitions", tool_tokens),
    ]


def of_subagent(builder: ContextBuilder, launch: Launch, role: Role) -> list[Part]:
    """Return the system prompt of a dispatched subagent, on which no option bears."""
    for option in ("system-prompt-file", "append-system-prompt-file"):
        written = builder.options.get(option)
        if written and builder.disk.is_file(path := builder.naming.locate(written, builder.working_dir)):
            builder.set_status(path, Status.EXCLUDED, f"the option {option} reaches the main chat, and no subagent.")
    if subagent := role.definition:
        builder.set_status(
            subagent.path, Status.LOADED, "it is the dispatched subagent, so its body is the system prompt."
        )
        return [
            builder.part("Agent definition", subagent.path, f"{trim(subagent.body)}\n\n"),
            *memory.of_subagent(builder, launch, subagent),
            placeholder("Notes for a subagent", 400),
            placeholder("Tool definitions", 0 if role.limits_tools else DEFAULT_TOOL_TOKENS),
        ]
    sizes = built_in(launch.is_interactive)[role.name]
    return [
        placeholder(f'Prompt of the built-in subagent "{role.name}"', sizes.system_tokens),
        placeholder("Tool definitions", sizes.tool_tokens),
    ]


def _base(builder: ContextBuilder, launch: Launch, role: Role) -> list[Part]:
    if chosen := role.definition:
        body = send_selected(builder, chosen, f"{trim(chosen.body)}\n\n", "replaces the base prompt")
        return [body, *memory.of_subagent(builder, launch, chosen)]
    if role.name:
        return [placeholder(f'Prompt of the built-in agent "{role.name}"')]
    tokens = 0 if launch.bare_switch else launch.builtin_tokens.base_prompt
    if memory.turned_off_by(launch):
        tokens = max(tokens - _TOKENS_ON_MEMORY, 0)
    return [placeholder("Base prompt", tokens)]


def _from_options(builder: ContextBuilder, key: str, sent_at_start: set[str]) -> list[Part]:
    """Return the file that the option `<key>-file` names, and then the text of the option `key`."""
    parts = []
    if written := builder.options.get(f"{key}-file"):
        path = builder.naming.locate(written, builder.working_dir)
        parts += _from_file(builder, f"{key}-file", path, sent_at_start)
    if text := builder.options.get(key):
        parts.append(builder.part(_LAYER, None, f"{text}\n\n", label=key))
    return parts


def _from_file(builder: ContextBuilder, option: str, path: str, sent_at_start: set[str]) -> list[Part]:
    if not builder.record_lookup(lookup_groups.SETTINGS.title, path):
        if builder.is_fenced_off(path):
            builder.notice(f"The option {option} names it, but --no-home leaves it out.", path)
        else:
            cause = f"the option {option} names this file, which is missing"
            builder.notice(f"Claude Code would refuse to start: {cause}.", path)
            fix = "Create the file, or correct the option."
            builder.report(Code.AGENT_REFUSES, path, "unreadable", "No session starts", fix, cause=cause)
        return []
    text = read_file(builder, path, PLAIN_TEXT)
    if text is None:
        return []
    builder.set_status(path, Status.LOADED, f"the option {option} names it.")
    if builder.disk.real(path) in sent_at_start:
        cause = f"the option {option} names it, and it loads as an instruction file too"
        builder.notice(f"It is sent twice: {cause}.", path)
        fix = f"Stop passing {paths.name(path)} with --{option}."
        builder.report(Code.DUPLICATE_TEXT, path, f"key:{option}", "The model gets this file twice", fix, cause=cause)
    return [builder.part(_LAYER, path, f"{text}\n\n", note=option)]
