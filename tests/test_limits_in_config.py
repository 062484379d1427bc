"""`start_budget`, `fail_on` and `[agent.ID]` of `.whatloads.toml`."""

import re

import pytest
from sandbox import with_header

from whatloads.checks.audit import audit

CONFIG = ".whatloads.toml"
LONG = "word " * 200


@pytest.fixture
def check(clone):
    clone.write({"CLAUDE.md": "Top", "AGENTS.md": LONG, ".codex/config.toml": "", "a.ts": "a"})
    clone.write({".claude/rules/ts.md": with_header("rule " * 400, paths='"/a.ts"')})

    def run(settings, *flags):
        clone.write({CONFIG: f'agents = ["claude-code", "codex"]\n{settings}'})
        return clone.json("check", *flags)

    return run


def errors(result):
    return [(each["line"], each["agents"]) for each in result["findings"] if each["severity"] == "error"]


def test_the_start_budget_leaves_attachments_out(check):
    tokens = max(cost["at_start"] for cost in check("")["costs"])
    assert check(f"start_budget = {tokens}")["passed"]
    assert errors(check(f"start_budget = {tokens - 1}")) == [(2, ["codex"])]


def test_the_start_budget_holds_in_a_folder_that_has_no_row(box):
    """From z/b a new chat costs most, but the root has the worse worst case."""
    box.write({"CLAUDE.md": "@z/b/c.md", "z/b/c.md": LONG, "a.ts": "a"})
    box.write({".claude/settings.json": '{"claudeMdExcludes": ["**/c.md"]}'})
    box.write({".claude/rules/ts.md": with_header(LONG * 3, paths='"/a.ts"')})
    result = audit(*box.ask(None, home=False), ["claude-code"], start_budget=100)
    assert [cost.start for cost in result.costs] == ["."]
    assert result.findings[0].excess == (("claude-code", box.context(start="z/b", home=False).tokens - 100),)


def test_an_agents_limits_win_over_the_files_and_flags_over_both(check):
    settings = "budget = 10\nstart_budget = 150\n[agent.codex]\nbudget = 9000\n"
    result = check(settings)
    assert errors(result) == [(2, ["claude-code"]), (3, ["codex"])]
    assert (result["budget"], result["start_budget"], result["limits"]["codex"]["budget"]) == (None, 150, 9000)
    assert check(settings, "--budget=9000", "--start-budget=9000")["passed"]
    assert ["codex"] in [agents for _, agents in errors(check(settings, "--budget=11", "--start-budget=9000"))]


@pytest.mark.parametrize(
    "form", ["\n[agent.codex]\nbudget = 0", "\n\nagent.codex.budget = 0", "\n[agent]\ncodex = { budget = 0 }"]
)
def test_a_finding_points_at_the_agents_own_limit(check, form):
    assert errors(check(f"budget = 9000{form}")) == [(4, ["codex"])]


def test_an_agent_with_limits_is_checked_or_gets_a_notice(check, clone):
    assert "cursor" in check("[agent.cursor]\nbudget = 0")["notices"][0]["message"]
    clone.write({CONFIG: "[agent.intent-coding]\nbudget = 7\n[agent.intent]\nbudget = 5"})
    limits = clone.json("check")["limits"]
    assert (limits["intent-coding"]["budget"], limits["intent-modeling"]["budget"]) == (7, 5)


def test_fail_on_and_its_flag(check, clone):
    clone.write({"CLAUDE.md": "@docs/gone.md"})
    assert [check('fail_on = "hint"', *flags)["passed"] for flags in ([], ["--fail-on=error"])] == [False, True]


def test_the_report_and_the_text_mark_each_agents_own_limit(check, clone):
    check("[agent.codex]\nbudget = 20\nstart_budget = 20")
    marked = [row for row in clone.run("check").out.splitlines() if row.count("!") == 2]
    assert [row.split()[0] for row in marked] == ["codex"]
    clone.run("report", "-o", "../page.html")
    page = (clone.box.root / "page.html").read_text(encoding="utf-8")
    assert re.search(r"Codex gets \d+ tokens, which is over the budget of 20\.", page)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('\nstart_budget = "4k"', 2, "whole number"),
        ("start-budget = 1", 1, "Did you mean start_budget"),
        ('fail_on = "warnings"', 1, '"warning"'),
        ("fail_on = []", 1, '"warning"'),
        ('agent = "codex"', 1, "write agents ="),
        ("\n[agents.codex]\nbudget = 1", 2, "[agent.ID]"),
        ("\n[agent.codx]\nbudget = 1", 2, "Did you mean codex"),
        ("budget = 1\n[agent.codex]\nbudget = -1", 3, "whole number"),
        ('[agent.codex]\nfail_on = "hint"', 2, "move it to the top"),
        ('[[expect]]\neach = ["*.ts"]', 2, "one pattern"),
        ('[[expect]]\neach = " "', 2, "one pattern"),
        ('[[expect]]\neach = "*.ts"\nattach = ["a.ts"]', 3, "both each and attach"),
        ('[[expect]]\ncompacted = "yes"', 2, "true or false"),
        ('[[expect]]\nagent = "codex"', 2, "Did you mean agents"),
        ('[[expect]]\nloads = ["CLAUDE.md"]\nbudget = 5', 3, "move it to the top"),
    ],
)
def test_a_bad_value_gives_the_line_and_the_cause(clone, text, line, cause):
    clone.write({CONFIG: text})
    result = clone.run("check")
    assert result.code == 2
    assert f"{CONFIG}:{line}:" in result.err
    assert cause in result.err


def test_a_budget_that_was_appended_below_a_test_gets_a_notice(check):
    result = check('[[expect]]\neach = "*.ts"\n\nbudget = 9000\n')
    assert ([notice["line"] for notice in result["notices"]], result["tests"]) == ([5], 1)


RELEASED_KEYS = """\
agents = ["claude-code", "codex"]
budget = 300
ignore = ["broken-import", "dead-glob:.claude/rules/go.md"]

[[expect]]
agents = ["claude-code"]
start = "web"
attach = ["web/a.ts"]
loads = ["CLAUDE.md", "web/CLAUDE.md"]
skips = [".claude/rules/go.md", "web/CLAUDE.md"]
"""


def test_a_file_with_every_released_key_means_what_it_did(clone):
    clone.write({CONFIG: RELEASED_KEYS, "CLAUDE.md": "@docs/gone.md\n", "web/CLAUDE.md": "Web", "web/a.ts": "a"})
    clone.write({"AGENTS.md": LONG * 2, ".claude/rules/go.md": with_header(paths='"**/*.go"')})
    result = clone.json("check")
    assert errors(result) == [(2, ["codex"]), (5, ["claude-code"])]
    expected = {"agents": ["claude-code", "codex"], "budget": 300, "ignored": 2, "tests": 1, "fail_on": "error"}
    assert result.items() >= expected.items()
