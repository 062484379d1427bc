"""Agent definitions. The body of the chosen one is the system prompt."""

import re
from collections.abc import Container
from dataclasses import replace
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.intent import AGENT_DEFINITIONS, lookup_groups
from whatloads.agents.intent.contexts import CODING, MODELING, IntentContext
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.engine.scanning import FileFormat, ScannedFile, scan
from whatloads.engine.sources import FileKind
from whatloads.formats import front_matter
from whatloads.formats.front_matter import Header
from whatloads.model import AgentDefinition, Code, Evidence, Part, Status
from whatloads.wording import series

SUFFIX = AGENT_DEFINITIONS.names.removeprefix("*")

_DEFINITION_FILE = FileFormat(FileKind.AGENT_DEFINITION, front_matter.read)
_SLASH_COMMAND = re.compile(r"/([\w.-]*[\w-])")
_ALL_CONTEXTS = (MODELING.name, CODING.name)
_CONTEXT_OF_BUILT_IN = {name: context.name for context in (MODELING, CODING) for name in context.built_in_agents}
_REQUIRED_KEYS = ("name", "description", "context", "tools")
_DOCUMENTED_TOOLS = """
    glob grep search_files list_directory get_project_overview read_file write_file patch_file delete_code_file
    apply_staged_file_changes dotnet_build dotnet_test run_task get_designer_model_snapshot
    get_designer_element_details get_designer_diagram_snapshot find_designer_elements apply_change_model_operations
    apply_change_diagram_layout execute_designer_element_action get_designer_package_references run_software_factory
    create_ai_task search_docs ask_user_question todo_update write_plan implement_plan use_skill create_sub_agent
    run_designer_script get_designer_schema
"""


class ChatStart(NamedTuple):
    system_prompt: Part
    message: str
    """The user's message, without a command at its start that chose the agent."""


class _Choice(NamedTuple):
    name: str
    why: str
    remaining_message: str


def choose(builder: ContextBuilder, context: IntentContext, solution_folder: str) -> ChatStart:
    files = scan(builder, lookup_groups.AGENT_DEFINITIONS, AGENT_DEFINITIONS, solution_folder, _DEFINITION_FILE)
    by_path = builder.shared(_define_all, files, context)
    offered = {name: AgentDefinition(name, None, "built in", (context.name,)) for name in context.built_in_agents}
    offered |= {definition.id: definition for definition in by_path.values() if definition.selectable}
    choice = _choice(builder, context, list(offered))

    builder.choices["persona"] = tuple(offered)
    for name, definition in offered.items():
        builder.agent_definitions.append(replace(definition, by_typing=True, selected=name == choice.name))
    builder.agent_definitions += [definition for definition in by_path.values() if not definition.selectable]

    for path, definition in by_path.items():
        if definition.selectable and definition.id == choice.name:
            return ChatStart(_load(builder, path, definition, choice.why), choice.remaining_message)
    return ChatStart(placeholder(f'Prompt of the built-in agent "{choice.name}"'), choice.remaining_message)


def _choice(builder: ContextBuilder, context: IntentContext, offered: list[str]) -> _Choice:
    """A command at the start of the message wins over the option, which wins over the default."""
    message, requested = builder.scenario.message, builder.options.get("persona")
    if requested and requested not in offered:
        raise steps.unknown_agent_definition(builder, requested, offered)
    command = _SLASH_COMMAND.match(message)
    if command and command[1] in offered:
        return _Choice(command[1], f"the message begins with /{command[1]}", message[command.end() :].lstrip())
    if requested:
        return _Choice(requested, "it is the chosen agent definition", message)
    return _Choice(context.built_in_agents[0], "it replaces the built-in default agent", message)


def _load(builder: ContextBuilder, path: str, definition: AgentDefinition, why: str) -> Part:
    evidence = Evidence.ASSUMED if len(definition.contexts) > 1 else None
    builder.set_status(path, Status.LOADED, f"{why}, so its body is the system prompt.", evidence=evidence)
    unknown_tools = [tool for tool in definition.tools or () if tool not in _DOCUMENTED_TOOLS.split()]
    if unknown_tools:
        text = (
            f"Intent's documentation lists no tool {series(unknown_tools, 'or')}; an unknown tool is silently dropped."
        )
        builder.notice(text, path, assumed=True)
    return builder.part("Agent definition", path, f"{definition.body}\n\n")


def _define_all(
    recorder: Recorder, files: tuple[ScannedFile[tuple[Header, str]], ...], context: IntentContext
) -> dict[str, AgentDefinition]:
    return {file.path: _define(recorder, file, context) for file in files}


def _define(recorder: Recorder, file: ScannedFile[tuple[Header, str]], context: IntentContext) -> AgentDefinition:
    """Read a definition, and give it the status that it keeps unless it is chosen."""
    path, (header, body) = file.path, file.value
    name = paths.name(path).removesuffix(SUFFIX)
    contexts = contexts_of(name, header)
    _report_problems(recorder, path, header, contexts)
    if context.name in contexts:
        reason = f"its body is the system prompt once it is chosen, or the message begins with /{name}."
        recorder.set_status(path, Status.WAITING, reason, text=body)
        _note_missing_keys(recorder, path, header)
    else:
        reason = f"its context is {series(contexts)}, so {context.name} does not list it."
        recorder.set_status(path, Status.IGNORED, reason)
        if name in context.built_in_agents:
            text = f"It has a built-in agent's id but not its context, {context.name}, so the built-in one stays."
            recorder.notice(text, path, header.lines.get("context"), assumed=True)
    return AgentDefinition(
        id=name,
        path=recorder.show(path),
        description=header.scalar("description") or "",
        contexts=contexts,
        tools=header.words("tools") or (),
        body=body,
        overrides=f"the built-in {name}" if _CONTEXT_OF_BUILT_IN.get(name) in contexts else None,
        selectable=context.name in contexts,
    )


def contexts_of(name: str, header: Header) -> tuple[str, ...]:
    if written := header.words("context"):
        return tuple(word.lower() for word in written)
    if name in _CONTEXT_OF_BUILT_IN:
        return (_CONTEXT_OF_BUILT_IN[name],)
    return _ALL_CONTEXTS


def _missing_keys(header: Header) -> list[str]:
    return [key for key in _REQUIRED_KEYS if header.values.get(key) is None]


def _note_missing_keys(recorder: Recorder, path: str, header: Header) -> None:
    if header.error:
        text = f"Its front matter is not YAML ({header.error.cause}), but it is probably still usable."
        recorder.notice(text, path, header.error.line, assumed=True)
    elif missing := _missing_keys(header):
        recorder.notice(
            f"It lacks the required {series(missing)}, but it is probably still usable.", path, assumed=True
        )


def _report_problems(recorder: Recorder, path: str, header: Header, contexts: Container[str]) -> None:
    may_be_lost = "This agent definition may not be available"
    missing = _missing_keys(header)
    if not any(name in contexts for name in _ALL_CONTEXTS):
        effect, cause = (
            "This agent definition is not available in any chat",
            "its `context` is neither coding nor modeling",
        )
        fix = "Set `context` to `coding`, `modeling` or a list of both."
        recorder.report(Code.NEVER_LOADS, path, "type:context", effect, fix, cause=cause, line=header.lines["context"])
    elif header.error:
        parse_errors.report(
            recorder, Code.NEVER_LOADS, path, parse_errors.bad_yaml(header.error), may_be_lost, hint=True
        )
    elif missing:
        keys = series(f"`{key}`" for key in missing)
        cause, fix = f"it lacks the required {keys}", f"Add {keys} to its front matter."
        # The key names the description only if nothing else is missing, which keeps earlier fingerprints.
        others = [name for name in missing if name != "description"]
        key = f"missing:{(others or missing)[0]}"
        recorder.report(Code.NEVER_LOADS, path, key, may_be_lost, fix, cause=cause, line=1, hint=True)
