"""Agent definitions. Only their names and descriptions reach the main conversation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from whatloads import paths
from whatloads.agents.gemini_cli import ladder
from whatloads.agents.gemini_cli.agent_file import AgentFile, agent_file
from whatloads.agents.gemini_cli.extensions import Extension
from whatloads.agents.gemini_cli.session import Session
from whatloads.disk.store import Kind
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tag
from whatloads.engine.problems import defects
from whatloads.engine.problems.rivals import report_namesake
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import dig
from whatloads.model import AgentDefinition, Code, Evidence, Part, Status

_BUILT_IN = ("codebase_investigator", "cli_help", "generalist")


@dataclass(frozen=True, slots=True)
class Agents:
    is_on: bool
    usable: dict[str, AgentFile]
    """By path."""

    def index(self, builder: ContextBuilder, layer: str) -> list[Part]:
        if not self.is_on:
            return []
        entries = []
        for path, file in self.usable.items():
            reason = "its name and description are in the index; only the subagent itself gets the body."
            builder.set_status(path, Status.LISTED, reason, text=file.body)
            fields = f"    <name>{file.name}</name>\n    <description>{file.description}</description>\n"
            entries.append(builder.entry(layer, path, f"  <subagent>\n{fields}  </subagent>\n", file.name))
        prose = placeholder("Preamble of the agent index, and built-in agents", 700)
        return [prose, tag("<available_subagents>\n"), *entries, tag("</available_subagents>\n\n")]

    def leave_unindexed(self, builder: ContextBuilder, why: str, cause: str) -> None:
        for path, file in self.usable.items():
            builder.set_status(path, Status.EXCLUDED, f"{why}, so it is not listed.", cause=cause, text=file.body)
            message, fix = f"The model is told of no agent definition, because {why}.", "Add `${SubAgents}` to it."
            builder.report(Code.NEVER_LOADS, cause, "missing:SubAgents", message, fix)


def collect(builder: ContextBuilder, session: Session, extensions: list[Extension]) -> Agents:
    off = session.switched_off("experimental.enableAgents")
    builder.agent_definitions += [AgentDefinition(name, None, selectable=False) for name in _BUILT_IN if not off]
    project = None if session.project_folder == session.user_folder else session.project_folder
    winners: dict[str, str] = {}
    usable = {}
    for owner in filter(None, (project, session.user_folder, *(extension.folder for extension in extensions))):
        why_not = off or (session.untrusted if owner == project and session.folder_trust else None)
        for path, file in _definitions(builder, paths.child(owner, "agents"), why_not):
            name = file.name
            builder.agent_definitions.append(
                AgentDefinition(
                    name, builder.show(path), file.description, tools=file.tools, body=file.body, selectable=False
                )
            )
            why = session.switched_off(f"agents.overrides.{name}.enabled")
            if owner == project:
                why = why or _why_unaccepted(builder, session, file)
            if why:
                builder.set_status(path, Status.EXCLUDED, f"{why}.", text=file.body)
            elif name in _BUILT_IN:
                builder.set_status(
                    path, Status.SHADOWED, f'a built-in agent has the same name, "{name}".', text=file.body
                )
                message = f'This agent is never offered, because a built-in one has the name "{name}".'
                builder.report(Code.SHADOWED, path, "by:built-in", message, "Give it another `name`.")
            elif winners.setdefault(name, path) != path:
                steps.shadow(builder, path, winners[name], name)
                report_namesake(builder, path, winners[name], "agent")
            else:
                usable[path] = file
    if len(usable) > len(set(map(paths.parent, usable))):
        builder.assume(steps.SORTED_ORDER)
    return Agents(not off, usable)


def _definitions(builder: ContextBuilder, folder: str, why_not: str | None) -> Iterator[tuple[str, AgentFile]]:
    for path, kind in (
        builder.disk.children(folder) if builder.record_lookup(ladder.AGENTS.title, folder, "*.md") else ()
    ):
        if kind is Kind.FOLDER or not path.endswith(".md"):
            continue
        if builder.disk.is_link(path):
            builder.set_status(path, Status.IGNORED, "it is a link, and an agent definition must be a plain file.")
            message = "This agent is skipped, because its definition is a link."
            builder.report(Code.NEVER_LOADS, path, "linked-file", message, "Replace the link with a copy of the file.")
        elif paths.name(path).startswith("_"):
            builder.set_status(path, Status.IGNORED, "an agent definition whose file name starts with _ is skipped.")
        elif why_not:
            builder.set_status(path, Status.EXCLUDED, f"{why_not}.")
        elif content := builder.read(path):
            if isinstance(file := content.parsed(agent_file), ParseError):
                builder.set_status(path, Status.BROKEN, f"{file}, so the agent is dropped.", line=file.line)
                defect = defects.bad_yaml(file)
                defect = replace(defect, cause=defect.cause.replace("Gemini CLI has", "there is"))  # names no agent
                defects.report(builder, Code.NEVER_LOADS, path, defect, "This agent is dropped")
            elif file.is_remote:
                reason = "it is a remote agent, whose card whatloads does not fetch."
                builder.set_status(path, Status.EXCLUDED, reason, evidence=Evidence.ASSUMED)
            else:
                yield path, file


def _why_unaccepted(builder: ContextBuilder, session: Session, file: AgentFile) -> str | None:
    if builder.options.get("agents_acknowledged") != "false":
        return None
    accepted = dig(session.stored("acknowledgments/agents.json"), builder.working_dir, file.name)
    if accepted == file.digest:
        return None
    return "it has changed since the user accepted it" if accepted else "the user has not accepted this project agent"
