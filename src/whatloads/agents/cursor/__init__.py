"""Cursor's Agent chat and CLI, as documented. The start folder is the project's root."""

from whatloads import paths
from whatloads.agents import steps
from whatloads.agents.assembly import Assembly
from whatloads.agents.cursor import ladder, rules, skills, subagents, survey
from whatloads.agents.cursor.scoping import SCOPING
from whatloads.agents.spec import Agent
from whatloads.agents.vendor_parts import placeholder, tagged
from whatloads.model import Evidence


def assemble(a: Assembly) -> None:
    if a.probe:
        a.probe.reach = (paths.child(a.start, ""),)
        a.probe.nested_names = ("AGENTS.md", "CLAUDE.md", ".cursor/rules", *skills.NESTED_FOLDERS)
    folders = _folders_in_context(a)
    applied, requestable, mentioned = rules.collect(a, folders)
    listed, used = skills.collect(a, folders)

    a.parts += [placeholder("Base prompt and tools"), *subagents.collect(a)]
    a.parts += tagged("always_applied_workspace_rules", applied)
    a.parts += tagged("agent_requestable_workspace_rules", requestable)
    a.parts += tagged("available_skills", [*listed, placeholder("Cursor's own skills")])
    a.parts += steps.attachments_in_tags(a, '<attachment path="{}">')
    if a.situation.message:
        a.parts.append(a.chat(f"{a.situation.message}\n"))
    a.parts += mentioned + used

    a.notice("User Rules in the settings and Team Rules on the dashboard are not files, so they cannot be seen here.")
    a.guess("No order among files is documented, and the frame around each is not published.")
    a.guess("An attachment stands for any file in context: attached, read by the model, or open in a tab.")
    a.credit_link_targets()
    survey.explain(a)


def _folders_in_context(a: Assembly) -> dict[str, str]:
    """The folders below the root that hold an attachment, outer ones first, each with its first attachment."""
    found: dict[str, str] = {}
    for path in a.situation.attachments:
        if not paths.is_within(path, a.start):
            a.idle(path, "it lies outside the project")
            continue
        for folder in paths.between(a.start, path):
            found.setdefault(folder, path)
    return dict(sorted(found.items(), key=lambda item: item[0].split("/")))


AGENT = Agent(
    id="cursor",
    version="3.x",
    evidence=Evidence.DOCUMENTED,
    options=(),
    persona_key=None,
    message_hint="@rule-name and /skill-name anywhere",
    first_file="AGENTS.md",
    assemble=assemble,
    scoping=SCOPING,
    steps=ladder.STEPS,
)
