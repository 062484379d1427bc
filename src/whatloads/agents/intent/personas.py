"""Agent definitions, and the one that is chosen."""

import re
from dataclasses import replace

from whatloads import paths
from whatloads.agents.intent import audit, ladder, layout
from whatloads.agents.intent.layout import Layout
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.formats import front_matter
from whatloads.formats.front_matter import Header
from whatloads.model import AgentDefinition, Evidence, Part, Status
from whatloads.wording import series

SUFFIX = ".agent.md"
_BUILT_IN = {name: context.name for context in (layout.MODELING, layout.CODING) for name in context.built_in}
_REQUIRED = ("name", "description", "context", "tools")
_DOCUMENTED_TOOLS = """
    glob grep search_files list_directory get_project_overview read_file write_file patch_file delete_code_file
    apply_staged_file_changes dotnet_build dotnet_test run_task get_designer_model_snapshot
    get_designer_element_details get_designer_diagram_snapshot find_designer_elements apply_change_model_operations
    apply_change_diagram_layout execute_designer_element_action get_designer_package_references run_software_factory
    create_ai_task search_docs ask_user_question todo_update write_plan implement_plan use_skill create_sub_agent
    run_designer_script get_designer_schema
"""


def choose(builder: ContextBuilder, context: Layout, solution_folder: str) -> tuple[Part, str]:
    """The system prompt, and the message less a command that switched the agent."""
    defined = _defined(builder, context, paths.child(solution_folder, ".agents/agents"))
    offered = {name: AgentDefinition(name, None, "built in", (context.name,)) for name in context.built_in}
    offered |= {persona.id: persona for persona in defined.values() if persona.selectable}

    name, why = context.built_in[0], "it replaces the built-in default agent"
    if wanted := builder.options.get("persona"):
        if wanted not in offered:
            raise steps.unknown_agent_definition(builder, wanted, offered)
        name, why = wanted, "it is the chosen agent definition"
    message = builder.scenario.message
    if (command := re.match(r"/([\w.-]*[\w-])", message)) and command[1] in offered:
        name, why = command[1], f"the message begins with /{command[1]}"
        message = message[command.end() :].lstrip()

    others = [persona for persona in defined.values() if not persona.selectable]
    builder.agent_definitions += [
        replace(persona, by_typing=True, selected=persona.id == name) for persona in offered.values()
    ] + others
    builder.choices["persona"] = tuple(offered)
    prompt = placeholder(f'Prompt of the built-in agent "{name}"')
    for path, persona in defined.items():
        if not persona.selectable:
            contexts = series(persona.contexts) or "none"
            builder.set_status(path, Status.IGNORED, f"its context is {contexts}, so {context.name} does not offer it.")
        elif persona.id != name:
            reason = f"its body is the system prompt once it is chosen, or the message begins with /{persona.id}."
            builder.set_status(path, Status.WAITING, reason, text=persona.body)
        else:
            evidence = Evidence.ASSUMED if len(persona.contexts) > 1 else None
            builder.set_status(path, Status.LOADED, f"{why}, so its body is the system prompt.", evidence=evidence)
            prompt = builder.part("Agent definition", path, f"{persona.body}\n\n")
            _hint_at_tools(builder, path, persona)
    return prompt, message


def _defined(builder: ContextBuilder, context: Layout, folder: str) -> dict[str, AgentDefinition]:
    found = {}
    builder.record_lookup(ladder.AGENT_DEFINITIONS, folder, f"*{SUFFIX}")
    for path, _ in builder.disk.children(folder):
        if path.endswith(SUFFIX) and (content := builder.read(path)):
            header, body = content.parsed(front_matter.read)
            name = paths.name(path).removesuffix(SUFFIX)
            written = tuple(word.lower() for word in header.words("context") or ())
            contexts = written or ((_BUILT_IN[name],) if name in _BUILT_IN else ("modeling", "coding"))
            selectable = context.name in contexts
            if builder.audit:
                audit.persona(builder, path, header, contexts)
            if selectable:
                _warn_of_gaps(builder, path, header)
            elif name in context.built_in:
                text = f"It has a built-in agent's id but not its context, {context.name}, so the built-in one stays."
                builder.notice(text, path, header.lines.get("context"), guess=True)
            found[path] = AgentDefinition(
                id=name,
                path=builder.show(path),
                description=header.scalar("description") or "",
                contexts=contexts,
                tools=header.words("tools") or (),
                body=body,
                overrides=f"the built-in {name}" if _BUILT_IN.get(name) in contexts else None,
                selectable=selectable,
            )
    return found


def _warn_of_gaps(builder: ContextBuilder, path: str, header: Header) -> None:
    if header.fault:
        text = f"Its front matter is not YAML ({header.fault.cause}); it is taken to be usable all the same."
        builder.notice(text, path, header.fault.line, guess=True)
    elif missing := [key for key in _REQUIRED if header.values.get(key) is None]:
        builder.notice(
            f"It lacks the required {series(missing)}; it is taken to be usable all the same.", path, guess=True
        )


def _hint_at_tools(builder: ContextBuilder, path: str, persona: AgentDefinition) -> None:
    known = _DOCUMENTED_TOOLS.split()
    if unknown := [tool for tool in persona.tools or () if tool not in known]:
        text = f"Intent's documents name no tool {series(unknown, 'or')}; an unknown tool is dropped without a word."
        builder.notice(text, path, guess=True)
