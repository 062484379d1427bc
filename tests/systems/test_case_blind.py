"""A disk that ignores letter case. Where the real one does not, `lstat` is made to."""

import os
import unicodedata

import pytest
from sample_agents import SAMPLE_AGENTS
from sandbox import notices, statuses, with_header

from whatloads.disk.spelling import folded
from whatloads.project import Project
from whatloads.question import portable


@pytest.fixture(autouse=True)
def case_blind(monkeypatch):
    lstat = os.lstat

    def blind_lstat(path, **options):
        try:
            return lstat(path, **options)
        except FileNotFoundError:
            folder, name = os.path.split(path)
            twins = [other for other in os.listdir(folder) if folded(other) == folded(name)]
            return lstat(os.path.join(folder, *twins or [name]))

    monkeypatch.setattr(os, "lstat", blind_lstat)


@pytest.mark.parametrize(
    ("agent", "name", "asked"),
    [
        ("claude-code", "claude.md", "CLAUDE.md"),
        ("claude-code", ".Claude/Rules/a.md", ".claude/rules/a.md"),
        ("codex", "Agents.md", "AGENTS.md"),
        ("gemini-cli", "gemini.md", "GEMINI.md"),
        ("opencode", "agents.md", "AGENTS.md"),
        ("intent-coding", "agents.md", "AGENTS.md"),
    ],
)
def test_a_file_that_the_agent_opens_has_one_status_under_its_name_on_disk(box, agent, name, asked):
    context = box.write({name: "Be brief."}).context(agent)
    assert statuses(context) == {name: "loaded"}
    assert [part.text.count("Be brief.") for part in context.parts_of(name)] == [1]
    assert f"{name}: The agent asks for it as {asked}, which works only on a case-insensitive" in notices(context)


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_no_file_has_two_statuses_or_one_under_another_name(box, agent):
    files = {
        "agents.md": "One.",
        "Claude.md": "@DOCS/Style.md",
        "docs/style.md": "Two.",
        "gemini.md": "@./DOCS/Style.md",
        "src/claude.md": "Three.",
        "src/a.ts": "",
        ".claude/skills/s/skill.md": with_header(name="s", description="Four."),
        ".agents/skills/t/Skill.md": with_header(name="t", description="Five."),
    }
    project, scenario = box.write(files).ask(agent, attach=["src/a.ts"])
    context = project.context(scenario, audit=True)
    named = [each.path for each in (*context.files, *context.parts, *context.skills, *context.problems) if each.path]
    assert set(named) <= set(files)
    assert all(
        context.file_statuses[part.path].status != "ignored"
        for part in context.parts
        if part.path in context.file_statuses and part.owner == "yours"
    )


def test_names_in_the_right_case_need_no_notice(box):
    box.write({"AGENTS.md": "One.", "CLAUDE.md": "Two."})
    assert not any("letter case" in notices(box.context(agent)) for agent in SAMPLE_AGENTS)


def test_a_typed_path_takes_the_spelling_on_disk_as_far_as_it_exists(box):
    box.write({"src/Api/a.ts": "", ".claude/rules/api.md": with_header(paths="src/Api/**"), "CLAUDE.md": "Be brief."})
    project, _ = box.ask()
    assert project.locate(box.path("SRC/api/A.TS")) == box.path("src/Api/a.ts")
    assert project.locate(box.path("SRC/api/New.ts")) == box.path("src/Api/New.ts")
    assert Project(box.root / "REPO" / "SRC", project.machine).working_dir == box.path("src")
    assert "Be brief." not in box.context(without=["claude.MD"]).prompt


def test_without_hides_a_file_under_every_spelling(box):
    assert "Be brief." not in box.write({"claude.md": "Be brief."}).context(without=["claude.md"]).prompt


@pytest.mark.skipif(os.name == "nt", reason="Windows tells the two apart")
def test_accents_may_be_written_apart(box):
    apart = unicodedata.normalize("NFD", "café.md")
    assert statuses(box.write({"CLAUDE.md": "@café.md", apart: "Two."}).context())[apart] == "loaded"


def test_letter_case_counts_in_the_repo_view(box):
    project, scenario = portable(*box.write({"claude.md": "Be brief."}).ask(home=False))
    context = project.context(scenario, audit=True)
    assert statuses(context) == {"claude.md": "ignored"}
    assert [problem.code for problem in context.problems] == ["never-loads"]


def test_a_change_is_noticed_under_the_name_on_disk(box):
    project, scenario = box.ask()
    path = box.path("claude.md")
    for text in ("First.", "Second.", None):
        project.context(scenario)
        box.write({"claude.md": text}) if text else os.unlink(path)
        assert project.changed({path})
        assert text in project.context(scenario).prompt if text else not project.context(scenario).files


def test_a_file_that_is_asked_for_in_two_spellings_does_not_shadow_itself(box):
    box.write({"a/AGENTS.md": "x" * 200, "b/AGENTS.md": "Late."})
    context = box.context("praisonai", attach=["a/1.py", "b/1.py"], options={"surface": "library", "max_chars": "100"})
    assert statuses(context) == {"a/AGENTS.md": "truncated", "b/AGENTS.md": "excluded"}


def test_an_agent_that_takes_any_letter_case_needs_no_notice(box):
    context = box.write({"Gemini.md": "Be brief."}).context("copilot-cli")
    assert (statuses(context), notices(context)) == ({"Gemini.md": "loaded"}, "")
