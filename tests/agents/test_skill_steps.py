"""The engine's steps for skills, through the agents that use them."""

from dataclasses import replace

import pytest
from sandbox import statuses, with_header

from whatloads.agents.cursor import skills as cursor_skills
from whatloads.engine import plain_skills
from whatloads.engine.plain_skills import SkillStyle

SKILL = ".agents/skills/ship/SKILL.md"


def ship(**keys):
    return with_header("Run {all} checks.", **{"name": "ship", "description": "Ships {it}.", **keys})


@pytest.mark.parametrize("keys", [{}, {"disable-model-invocation": "true"}], ids=["listed", "hidden"])
@pytest.mark.parametrize("is_taken", [False, True])
def test_in_vs_code_a_reason_offers_typing_only_if_no_prompt_file_takes_the_name(box, keys, is_taken):
    box.write({SKILL: ship(**keys), f".github/prompts/{'ship' if is_taken else 'other'}.prompt.md": "text"})
    context = box.context("copilot-vscode", skills=["ship"] if keys else [])

    assert next(skill for skill in context.skills if skill.path == SKILL).by_typing is not is_taken
    assert ("/ship" in context.file_statuses[SKILL].reason) is not is_taken
    assert any("/ship" in notice.text for notice in context.notices) is (bool(keys) and not is_taken)


@pytest.mark.parametrize("permission", ["allow", "deny"])
@pytest.mark.parametrize("is_taken", [False, True])
def test_in_opencode_a_reason_offers_typing_only_if_no_command_takes_the_name(box, permission, is_taken):
    box.write({SKILL: ship(), f".opencode/commands/{'ship' if is_taken else 'other'}.md": "text"})
    context = box.write({"opencode.json": f'{{"permission": {{"skill": "{permission}"}}}}'}).context("opencode")

    assert next(skill for skill in context.skills if skill.path == SKILL).by_typing is not is_taken
    assert ("/ship" in context.file_statuses[SKILL].reason) is not is_taken


@pytest.mark.parametrize(
    ("style", "message", "status", "texts"),
    [
        (SkillStyle(), "", "listed", ["- ship: Ships {it}.\n"]),
        (SkillStyle(), "now /ship and /ship", "loaded", ["- ship: Ships {it}.\n", "Run {all} checks.\n"]),
        (SkillStyle(command=None), "/ship", "listed", ["- ship: Ships {it}.\n"]),
        (SkillStyle(hiding_key="disabled"), "", "excluded", []),
        (
            SkillStyle(entry="{name}\n", body="<{name}>{description} {body}\n", command=r"@(\w+)"),
            "@ship",
            "loaded",
            ["ship\n", "<ship>Ships {it}. Run {all} checks.\n"],
        ),
    ],
)
def test_a_style_alone_decides_how_skills_are_listed_and_sent(box, monkeypatch, style, message, status, texts):
    def collect(builder, found, locations, command_names):
        return plain_skills.offer(builder, found.catalog, style, plain_skills.requests(builder, style, message))

    monkeypatch.setattr(cursor_skills, "collect", collect)
    context = box.write({SKILL: ship(disabled="true")}).context("cursor", message=message)

    assert statuses(context)[SKILL] == status
    assert [part.text for part in context.parts if part.path == SKILL] == texts
    (skill,) = context.skills
    assert (skill.by_model, skill.active) == (status != "excluded", status == "loaded")
    assert skill.by_typing is (style.command is not None)


def test_a_scoped_skill_names_the_attachment_of_each_scenario(box):
    box.write({SKILL: ship(paths="src/**"), "src/a.ts": "", "src/b.ts": ""})
    project, scenario = box.ask("cursor")
    for name in ("src/a.ts", "src/b.ts"):
        context = project.context(replace(scenario, attachments=(f"{scenario.working_dir}/{name}",)))
        assert context.file_statuses[SKILL].cause == name
        assert [part.trigger for part in context.parts if part.path == SKILL] == [name]
    assert statuses(project.context(scenario))[SKILL] == "waiting"
