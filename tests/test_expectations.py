"""The `[[expect]]` tests of `.whatloads.toml`."""

import json
from pathlib import Path

import pytest
from sandbox import with_header

from whatloads import config
from whatloads.checks.expectations import failures
from whatloads.cli import main

API, WEB, SKILL = ".claude/rules/api.md", ".claude/rules/web.md", ".claude/skills/ship/SKILL.md"


@pytest.fixture
def failed(box):
    box.write({"CLAUDE.md": "Top", "src/api/a.ts": "", "src/api/CLAUDE.md": "Nested"})
    box.write({API: with_header("API", paths="src/api/**"), WEB: with_header("Web", paths="web/**")})
    box.write({SKILL: with_header("Ship it", description="Ships")})

    def run(agents=("claude-code",), asked_from=".", **table):
        lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
        box.write({".whatloads.toml": f"# [[expect]]\n[[expect]]\n{lines}"})
        return failures(*box.ask(None, start=asked_from, home=False), agents)

    return run


def test_a_true_expectation_holds_wherever_check_is_run(failed):
    table = {"attach": ["src/api/new.ts"], "loads": [API, "./CLAUDE.md", "/src\\api\\CLAUDE.md"], "skips": [WEB]}
    assert failed(**table) == failed(asked_from="src/api", **table) == []


def test_a_failure_gives_the_status_the_reason_and_the_line(failed):
    loads, skips = failed(attach=["src/api/a.ts"], loads=[WEB], skips=[API])
    assert (loads.code, loads.severity, loads.path, loads.line) == ("expectation", "error", ".whatloads.toml", 2)
    assert loads.problem.effect == f"{WEB} should load with src/api/a.ts attached, but it is waiting"
    assert skips.problem.effect == f"{API} should not load with src/api/a.ts attached, but it is loaded"
    assert '"web/**"' in loads.message
    assert '"src/api/**"' in skips.message


def test_start_and_agents_narrow_a_test(failed):
    assert failed(start="src/api", loads=["src/api/CLAUDE.md"]) == []
    assert len(failed(loads=["src/api/CLAUDE.md"])) == 1
    both = ("claude-code", "codex")
    assert [finding.agents for finding in failed(both, loads=["CLAUDE.md"])] == [("codex",)]
    assert "not a folder in the repository" in failed(both, start="../..", loads=[API])[0].message
    assert [finding.agents for finding in failed(both, start="gone", loads=[API])] == [both]


def test_agents_with_the_same_status_share_a_finding(failed):
    waiting, ignored = failed(("claude-code", "codex", "copilot-cli"), loads=[WEB])
    assert (waiting.agents, ignored.agents) == (("claude-code", "copilot-cli"), ("codex",))
    assert "but for Claude Code and Copilot CLI it is waiting. For Claude Code, it loads once" in waiting.message
    assert "agents =" not in waiting.fix


def test_a_test_that_holds_for_too_many_agents_is_given_its_line(failed):
    everyone, table = ("claude-code", "codex", "gemini-cli"), {"attach": ["src/api/a.ts"], "loads": [API]}
    [finding] = failed(everyone, **table)
    assert finding.message.endswith("attached, but Codex and Gemini CLI do not read it.")
    assert finding.fix.startswith('Add `agents = ["claude-code"]` to this test')
    assert "agents =" not in failed(everyone[1:], **table)[0].fix


def test_the_help_of_check_shows_settings_that_are_valid(box, capsys):
    with pytest.raises(SystemExit):
        main(["check", "--help"])
    settings = capsys.readouterr().out.partition("repository's root:")[2].partition("examples:")[0]
    project, _ = box.write({config.FILE_NAME: settings}).ask()
    team = config.load(project.disk(), project.root)
    assert (team.budget, len(team.expect), tuple(team.notices)) == (8000, 1, ())


def test_a_mistyped_path_fails_even_in_skips(failed):
    (finding,) = failed(skips=[".claude/rules/wbe.md"])
    assert "skipping it proves nothing" in finding.message
    assert WEB in finding.fix


def test_a_personal_file_may_be_absent(box, failed):
    box.write({".gitignore": "CLAUDE.local.md\nbuild/\n"})
    assert failed(skips=["src/CLAUDE.local.md", "build/deep/CLAUDE.md", "~/.claude/CLAUDE.md"]) == []


def test_a_link_and_its_target_are_one_file(box, failed):
    box.write({"web/AGENTS.md": "Web", "web/CLAUDE.md": Path("AGENTS.md")})
    assert failed(("claude-code", "codex"), start="web", loads=["web/AGENTS.md", "web/CLAUDE.md"]) == []
    assert "loaded as web/AGENTS.md" in failed(("codex",), start="web", skips=["web/CLAUDE.md"])[0].message


def test_a_truncated_file_neither_loads_nor_is_skipped(box, failed):
    box.write({"AGENTS.md": "A line of text.\n" * 3000})
    found = failed(("codex",), loads=["AGENTS.md"], skips=["AGENTS.md"])
    assert ["it is truncated" in finding.message for finding in found] == [True, True]


def test_a_listed_skill_loads_and_a_listed_rule_does_not(box, failed):
    assert failed(loads=[SKILL]) == []
    assert "it is listed" in failed(skips=[SKILL])[0].message
    box.write({".cursor/rules/ask.mdc": with_header("Text", description="When asked")})
    assert failed(("cursor",), skips=[".cursor/rules/ask.mdc"]) == []
    assert "it is listed" in failed(("cursor",), loads=[".cursor/rules/ask.mdc"])[0].message


def test_only_the_first_test_and_those_that_fail_explain_the_unread_files(box, failed, monkeypatch):
    passing = f'[[expect]]\nattach = ["src/api/a.ts"]\nloads = ["{API}"]\nskips = ["{WEB}"]\n'
    box.write({".whatloads.toml": passing * 5 + '[[expect]]\nloads = ["src/api/CLAUDE.md"]\n'})
    project, scenario = box.ask(None, home=False)
    build, surveys = project.context, []

    def counted(scenario, *, explain_unread=True):
        surveys.append(explain_unread)
        return build(scenario, explain_unread=explain_unread)

    monkeypatch.setattr(project, "context", counted)
    (finding,) = failures(project, scenario, ["claude-code"])
    assert finding.problem.key.startswith("loads:src/api/CLAUDE.md:waiting")
    assert surveys.count(True) == 2


def test_a_later_test_of_a_folder_sees_the_files_that_the_agent_never_reaches(box, failed):
    box.write({"docs/CLAUDE.md": "Docs", "docs/deep/CLAUDE.md": "Deep"})
    box.write({".whatloads.toml": '[[expect]]\nloads = ["CLAUDE.md"]\n[[expect]]\nstart = "docs"\nloads = ["docs"]\n'})
    (finding,) = failures(*box.ask(None, home=False), ["claude-code"])
    assert finding.problem.key.startswith("loads:docs/deep/CLAUDE.md:")


def test_a_folder_stands_for_its_files(failed):
    assert failed(skips=[".claude/rules"]) == []
    assert [API in finding.message for finding in failed(attach=["src/api/a.ts"], skips=[".claude/rules/"])] == [True]


def test_a_test_runs_for_an_agent_that_has_lost_its_files_and_says_so_when_it_does_not_run(box, capsys):
    box.write({"CLAUDE.md": "Top", ".whatloads.toml": '[[expect]]\nagents = ["gemini-cli"]\nloads = ["GEMINI.md"]'})
    assert main(["check", str(box.repo)]) == 1
    assert main(["check", str(box.repo), "--agent", "claude-code"]) == 0
    assert ".whatloads.toml:1: This [[expect]] was not run for gemini-cli" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ('\ufeff[[expect]]\r\nloads = ["a"]\r\n\r\n  [[ "expect" ]]\r\nskips = ["a"]', [1, 4]),
        ('expect = [ # {\n  { loads = ["{a}"] },\n  { skips = ["a"] },\n]', [2, 3]),
    ],
)
def test_each_table_knows_its_line(box, text, lines):
    project, _ = box.write({".whatloads.toml": text}).ask()
    assert [test.line for test in config.load(project.disk(), project.root).expect] == lines
