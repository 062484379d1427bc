"""What the conformance cases leave open: statuses, notices, and each reading of the unknown."""

from pathlib import Path

import pytest
from sandbox import notices, statuses, with_header

from whatloads import UsageError
from whatloads.model import Target

RULE = ".agents/instructions/r.md"


def solution(**locations):
    entries = "".join(
        f'<application name="{name}" relativePath="{name}/{name}.application.config"/>' for name in locations
    )
    configs = {f"intent/{n}/{n}.application.config": f'<application location="{to}"/>' for n, to in locations.items()}
    return {"intent/Shop.isln": f"<solution><applications>{entries}</applications></solution>", **configs}


def definition(context, body="text"):
    return with_header(body, name="n", description="d", context=context, tools="[grep]")


@pytest.mark.parametrize(
    ("header", "attached", "status", "evidence", "notice"),
    [
        ("applyTo: ['src/**']", "src/a.cs", "loaded", "documented", ""),
        ("applyTo: ['**/*.cs']", "Program.cs", "waiting", "assumed", "**/ needs a folder"),
        ("applyTo: ['*.cs']", "src/a.cs", "waiting", "assumed", "whole path"),
        ("applyTo: ['src/*.{cs,ts}']", "src/a.cs", "waiting", "assumed", "contains braces"),
        ("applyTo: ['SRC/**']", "src/a.cs", "loaded", "assumed", ""),
        ("applyTo: ['**/*.cs']", "../out/a.cs", "loaded", "assumed", ""),
        ("applyTo: 'lib/**, src/**'", "src/a.cs", "loaded", "assumed", "split at its commas"),
        ("applyTo: ['lib/**']\npaths: ['src/**']", "src/a.cs", "loaded", "assumed", ""),
        ("globs: *.ts", "src/a.cs", "loaded", "assumed", "r.md:2: Its front matter is not YAML"),
        ("appliesTo:", "src/a.cs", "loaded", "documented", "r.md:2: appliesTo has no value"),
    ],
)
def test_applicability(box, header, attached, status, evidence, notice):
    context = box.write({RULE: f"---\n{header}\n---\ntext", attached: ""}).context("intent-coding", attach=[attached])
    assert (context.file_statuses[RULE].status, context.file_statuses[RULE].evidence) == (status, evidence)
    about_rule = "\n".join(note.message for note in context.notices if note.path == RULE)
    assert notice in about_rule if notice else about_rule == ""


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_file_reads_the_same_however_it_is_saved(box, encoding, line_end):
    box.write({RULE: with_header("body", applyTo="['src/**']").replace("\n", line_end).encode(encoding)})
    assert statuses(box.context("intent-coding"))[RULE] == "waiting"
    assert ">\nbody\n<" in box.context("intent-coding", attach=["src/a.cs"]).prompt


def test_text_goes_as_written_and_links_load_twice(box):
    box.write({"AGENTS.md": "<!-- note --> @more.md", "more.md": "imported", "CLAUDE.md": Path("AGENTS.md"), RULE: ""})
    context = box.context("intent-coding")
    assert context.prompt.count("<!-- note --> @more.md") == 2
    assert "imported" not in context.prompt
    assert statuses(context)[RULE] == "excluded"
    assert context.vendor_tokens is None


def test_front_matter_scopes_a_single_file_as_an_assumption(box):
    file_status = (
        box.write({"AGENTS.md": with_header(paths="[src/**]")}).context("intent-coding").file_statuses["AGENTS.md"]
    )
    assert (file_status.status, file_status.evidence) == ("waiting", "assumed")


def test_subfolders_are_not_searched_and_each_file_says_so(box):
    deep = [".agents/instructions/sub/r.md", ".agents/skills/group/s/SKILL.md"]
    context = box.write(dict.fromkeys(deep, with_header(name="s", description="d"))).context("intent-coding")
    assert [(v.path, v.status, v.evidence) for v in context.files] == [(path, "ignored", "assumed") for path in deep]


def test_each_context_says_whose_the_other_files_are(box):
    box.write({**solution(Api="../../Api", Web="../../Web"), "intent/.agents/AGENTS.md": "a", "Web/AGENTS.md": "b"})
    coding = box.context("intent-coding")
    assert "modeling context" in coding.file_statuses["intent/.agents/AGENTS.md"].reason
    assert "another application, Web" in coding.file_statuses["Web/AGENTS.md"].reason
    assert "Showing the first application, Api. An attachment or the option application picks another: Web." in notices(
        coding
    )
    assert coding.target == Target("intent", "Api", is_arbitrary=True)
    assert "coding context of Web" in box.context("intent-modeling").file_statuses["Web/AGENTS.md"].reason


def test_applications_of_several_solutions_are_pooled_and_a_bad_one_is_skipped(box):
    box.write({**solution(Bad="x", Api=""), "intent/Api/AGENTS.md": "api"})
    box.write({"intent/Bad/Bad.application.config": "<application\n<", "intent/Z.application.config": "<application/>"})
    listed = '<application name="Z" relativePath="Z.application.config"/>'
    box.write({"intent/Z.isln": f"<solution><applications>{listed}</applications></solution>"})
    context = box.context("intent-coding")
    assert context.choices["application"] == ("Api", "Z")
    assert statuses(context) == {"intent/Api/AGENTS.md": "loaded", "intent/Bad/Bad.application.config": "broken"}
    assert "Bad.application.config:2: Not XML" in notices(context)


def test_an_unknown_application_is_an_error(box):
    with pytest.raises(UsageError, match="Did you mean Api"):
        box.write(solution(Api=".")).context("intent-coding", options={"application": "Apo"})


def test_a_solution_elsewhere_in_the_repository_is_found(box):
    context = box.write({"Modules/A.isln": "<solution/>"}).context(None)
    assert context.agent == "intent-coding"
    assert box.context("intent-modeling").base == "Modules"
    assert box.context(None, start="Modules").agent == "intent-modeling"


def test_skills_in_the_repository_root_come_last_as_an_assumption(box):
    skills = {"Api/.agents/skills/a": "One", ".claude/skills/a": "one", ".claude/skills/b": "two"}
    box.write({f"{folder}/SKILL.md": with_header(name=name, description="d") for folder, name in skills.items()})
    context = box.write(solution(Api="../../Api")).context("intent-coding")
    assert [(skill.name, skill.shadowed_by) for skill in context.skills] == [
        ("One", None),
        ("one", "Api/.agents/skills/a/SKILL.md"),
        ("two", None),
    ]
    assert context.file_statuses[".claude/skills/b/SKILL.md"].evidence == "assumed"


def test_a_skill_with_gaps(box):
    box.write({".agents/skills/bare/SKILL.md": "text", ".agents/skills/half/SKILL.md": with_header(license="MIT")})
    context = box.context("intent-coding")
    assert statuses(context) == {".agents/skills/bare/SKILL.md": "broken", ".agents/skills/half/SKILL.md": "listed"}
    assert "- half: \n" in context.prompt
    assert "has no name or description" in notices(context)


@pytest.mark.parametrize(("message", "copies"), [("do /Db-Plan.", 1), ("a/db-plan", 0), ("/db-plans", 0)])
def test_where_a_command_begins_and_ends(box, message, copies):
    box.write({".agents/skills/x/SKILL.md": with_header("in ${CLAUDE_SKILL_DIR}!", name="db-plan", description="d")})
    filled = f"in {box.path('.agents/skills/x')}!"
    assert box.context("intent-coding", message=message).prompt.count(filled) == copies
    assert box.context("intent-coding", message=message, skills=["db-plan"]).prompt.count(filled) == 1


def test_agent_definitions(box):
    box.write(
        {
            ".agents/agents/plan.agent.md": definition("modeling", "mine"),
            ".agents/agents/t.agent.md": definition("coding"),
        }
    )
    context = box.context("intent-modeling", persona="plan")
    plan = next(agent for agent in context.agent_definitions if agent.selected)
    assert (plan.id, plan.overrides, plan.tools) == ("plan", "the built-in plan", ("grep",))
    assert context.prompt.startswith("mine")
    assert statuses(context)[".agents/agents/t.agent.md"] == "ignored"
    assert "mine" not in box.context("intent-modeling", message="please /plan").prompt
    assert "mine" not in box.context("intent-modeling", persona="plan", message="/ask why").prompt
    with pytest.raises(UsageError, match="It has agent, ask and plan"):
        box.context("intent-modeling", persona="t")


def test_a_definition_with_gaps_is_usable_with_a_warning(box):
    box.write({".agents/agents/x.agent.md": with_header("mine", name="X", tools="[grep, teleport]")})
    context = box.context("intent-coding", persona="x")
    assert context.prompt.startswith("mine")
    assert "lacks the required description and context" in notices(context)
    assert "lists no tool teleport" in notices(context)
