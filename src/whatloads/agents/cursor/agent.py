"""Cursor's Agent chat and CLI, as documented. The start folder is the project's root."""

from whatloads import paths
from whatloads.agents.cursor import PROFILE, ladder, rules, skills, subagents, survey
from whatloads.agents.cursor.scoping import SCOPING
from whatloads.engine import steps
from whatloads.engine.agent import Agent
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder, tagged
from whatloads.model import Evidence


def assemble(builder: ContextBuilder) -> None:
    if builder.probe:
        builder.probe.reach = (paths.child(builder.working_dir, ""),)
        builder.probe.nested_names = ("AGENTS.md", "CLAUDE.md", ".cursor/rules", *skills.NESTED_FOLDERS)
    folders = _folders_in_context(builder)
    applied, requestable, mentioned = rules.collect(builder, folders)
    listed, used = skills.collect(builder, folders)

    builder.parts += [placeholder("Base prompt and tools"), *subagents.collect(builder)]
    builder.parts += tagged("always_applied_workspace_rules", applied)
    builder.parts += tagged("agent_requestable_workspace_rules", requestable)
    builder.parts += tagged("available_skills", [*listed, placeholder("Cursor's own skills")])
    builder.parts += steps.attachments_in_tags(builder, '<attachment path="{}">')
    if builder.scenario.message:
        builder.parts.append(builder.chat(f"{builder.scenario.message}\n"))
    builder.parts += mentioned + used

    builder.notice(
        "User Rules in the settings and Team Rules on the dashboard are not files, so they cannot be seen here."
    )
    builder.assume("No order among files is documented, and the frame around each is not published.")
    builder.assume("An attachment stands for any file in context: attached, read by the model, or open in a tab.")
    builder.credit_link_targets()
    survey.explain(builder)


def _folders_in_context(builder: ContextBuilder) -> dict[str, str]:
    """The folders below the root that hold an attachment, outer ones first, each with its first attachment."""
    found: dict[str, str] = {}
    for path in builder.scenario.attachments:
        if not paths.is_within(path, builder.working_dir):
            builder.explain_no_effect(path, "it lies outside the project")
            continue
        for folder in paths.between(builder.working_dir, path):
            found.setdefault(folder, path)
    return dict(sorted(found.items(), key=lambda item: item[0].split("/")))


AGENT = Agent(
    profile=PROFILE,
    version="3.x",
    evidence=Evidence.DOCUMENTED,
    options=(),
    definition_option=None,
    message_hint="@rule-name and /skill-name anywhere",
    first_file="AGENTS.md",
    assemble=assemble,
    scoping=SCOPING,
    steps=ladder.STEPS,
)
AGENTS = (AGENT,)
