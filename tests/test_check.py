"""`whatloads check`: exit codes, the budget, the text, and the same answer on every machine."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from sandbox import Sandbox, with_header

from whatloads import demo
from whatloads.checks.budget import budget
from whatloads.cli import main

UNSCOPED = with_header("Use parameters.", globs='"**/*.ts"')
VALID_FILES = {
    "CLAUDE.md": "Top",
    "src/api/a.ts": "code",
    "src/api/CLAUDE.md": "Nested words. " * 20,
    ".claude/rules/api.md": with_header("Rule words. " * 50, paths="src/api/**"),
}


@pytest.fixture
def check(box, capsys, monkeypatch):
    monkeypatch.chdir(box.write(VALID_FILES).repo)

    def run(*words):
        try:
            code = main(["check", *words])
        except SystemExit as stop:
            code = stop.code
        out, err = capsys.readouterr()
        return code, json.loads(out) if "json" in words and out else out, err

    return run


def test_a_valid_repository_passes_and_shows_its_costs(check):
    code, out, err = check("--fail-on", "hint")
    assert (code, err) == (0, "")
    assert out.startswith("Checked for claude-code, because the repository has files for it.\n")
    assert "src/api/a.ts" in out
    assert out.endswith("\nPassed: no findings.\n")


@pytest.mark.parametrize(("level", "expected"), [("error", 0), ("warning", 1), ("hint", 1)])
def test_fail_on(box, check, level, expected):
    box.write({".claude/rules/sql.md": UNSCOPED})
    code, out, _ = check("--fail-on", level)
    assert code == expected
    assert "warning unscoped-rule\n  .claude/rules/sql.md:2\n" in out
    assert out.endswith(f"{'Failed' if expected else 'Passed'}: 1 warning.\n")


def test_the_budget_holds_to_the_token(check):
    worst = max(cost["worst"] for cost in check("--format", "json")[1]["costs"])
    assert check("--budget", str(worst))[0] == 0
    code, answer, _ = check("--budget", str(worst - 1), "--format", "json")
    (finding,) = answer["findings"]
    assert (code, answer["passed"], finding["code"], finding["severity"]) == (1, False, "over-budget", "error")
    assert (finding["path"], finding["agents"]) == (".claude/rules/api.md", ["claude-code"])
    assert f"and src/api/a.ts attached, Claude Code gets {worst} tokens" in finding["message"]
    assert "src/api/CLAUDE.md" in finding["fix"]


def test_the_teams_budget_is_reported_at_its_line_and_the_flag_overrides_it(box, check):
    box.write({".whatloads.toml": '# the budget\nignore = ["over-budget:old/**"]\nbudget = 0\n'})
    (finding,) = check("--format", "json")[1]["findings"]
    assert (finding["path"], finding["line"]) == (".whatloads.toml", 3)
    assert check("--budget", "9000")[0] == 0


def test_the_worst_working_directory_is_named_and_agents_with_one_cause_share_a_finding(box, check):
    box.write({"AGENTS.md": "Top", "web/AGENTS.md": "Many words. " * 500})
    _, answer, _ = check("--agent", "codex", "--agent", "opencode", "--budget", "900", "--format", "json")
    (finding,) = (each for each in answer["findings"] if each["code"] == "over-budget")
    assert finding["agents"] == ["codex", "opencode"]
    assert finding["message"].startswith("With web as the working directory and nothing attached")


@pytest.mark.parametrize(
    ("folder", "ignore", "expected"),
    [
        ("old", "", 1),
        ("old", '"over-budget:old/**"', 0),
        ("old", '"over-budget:./old"', 0),
        ("pkg/old", '"over-budget:./old"', 1),
        ("tests/fixtures", "", 0),
    ],
)
def test_fixtures_and_ignored_folders_do_not_count(box, check, folder, ignore, expected):
    box.write({f"{folder}/CLAUDE.md": "Many words. " * 500, f"{folder}/a.ts": ""})
    box.write({".whatloads.toml": f"budget = 900\nignore = [{ignore}]"})
    assert check()[0] == expected


def test_an_attachment_that_does_not_exist_yet_is_held_to_the_budget(box, check):
    box.write({".claude/rules/go.md": with_header("Many words. " * 500, paths='"**/*.go"')})
    assert check("--budget", "900")[0] == 0
    code, _, err = check("--budget", "900", "--attach", "new.go")
    assert code == 1
    assert "new.go: This attachment does not exist yet." in err


@pytest.mark.parametrize("written", ["-1", "8k", "1.5"])
def test_a_budget_is_a_whole_number(check, written):
    code, _, err = check(f"--budget={written}")
    assert code == 2
    assert "a whole number of tokens" in err


def test_an_unknown_code_in_ignore_is_a_notice(box, check):
    box.write({".claude/rules/sql.md": UNSCOPED, ".whatloads.toml": 'ignore = [\n"unscoped-rule",\n"dead-globs:a"]'})
    code, out, err = check("--fail-on", "hint")
    assert code == 0
    assert out.endswith("no findings (1 ignored by .whatloads.toml).\n")
    assert err.startswith('notice: .whatloads.toml:3: There is no code "dead-globs"')
    assert "Did you mean dead-glob" in err


def test_many_findings_and_folders_fold_unless_asked_for(box, check, monkeypatch):
    box.write({f".claude/rules/r{n:02}.md": with_header(f"Rule {n}", paths=f"gone{n}/**") for n in range(30)})
    box.write({f"pk/p{n:02}/CLAUDE.md": f"Package {n}" for n in range(20)})
    folded = check()[1]
    assert "24 more of this kind" in folded
    assert "and 10 more folders with the same cost or less" in folded
    assert check("--fail-on", "warning")[1].count("Fix:") == 30
    monkeypatch.setattr(budget, "MOST_UNASKED_STARTS", 5)
    assert budget.COSTS_LEFT_OUT in check()[1]
    assert [check("--format", "json", *flag)[1]["costs_left_out"] for flag in ((), ("--all",))] == [True, False]
    whole = check("--all")[1]
    assert (whole.count("Fix:"), whole.count("pk/p")) == (30, 20)


def launch(folder, *words, **options):
    return subprocess.Popen([sys.executable, "-m", "whatloads", *words], cwd=folder, **options)


def test_a_closed_pipe_does_not_hide_a_failure(box):
    reader, writer = os.pipe()
    os.close(reader)
    process = launch(box.write(VALID_FILES).repo, "check", "--budget", "1", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 1)


EVERY_FORMAT = """
import sys
from whatloads.cli import main
for form in ("text", "json", "sarif", "github"):
    main(["check", "--budget", "100", "--format", form, "--agent=claude-code", "--agent=codex", "--agent=cursor"])
main(["report", "--output", "../page.html"])
print(ascii(open("../page.html", encoding="utf-8").read()))
"""


def test_two_clones_on_two_machines_give_the_same_bytes(tmp_path):
    files = {name.partition("/")[2]: text for name, text in demo.files().items() if name.startswith(demo.FOLDER)}
    running = []
    for number, name in enumerate(("a", "src/a much longer name/api")):
        clone = Sandbox(tmp_path / name).write(files)
        clone.write({"~/.claude/CLAUDE.md": name, "~/.codex/AGENTS.md": name, "../CLAUDE.md": name})
        machine = {"HOME": clone.path("~/"), "PYTHONHASHSEED": str(number), "COLUMNS": str(40 + 100 * number)}
        machine |= {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": str(number), "CODEX_HOME": clone.path("~/.codex")}
        command = [sys.executable, "-c", EVERY_FORMAT]
        running.append(subprocess.Popen(command, cwd=clone.repo, env=os.environ | machine, stdout=subprocess.PIPE))
    first, second = (process.communicate()[0] for process in running)
    assert first == second
    assert b"over-budget" in first
    assert b"</html>" in first
    assert tmp_path.name.encode() not in first


def test_the_pre_commit_hook_runs_check_on_every_commit(check):
    (hook,) = yaml.safe_load((Path(__file__).parents[1] / ".pre-commit-hooks.yaml").read_text())
    assert (hook["entry"], hook["always_run"], hook["pass_filenames"]) == ("whatloads check", True, False)


def test_the_errors_are_named_again_below_other_findings(box, check):
    box.write({".claude/rules/dead.md": "---\npaths: gone/**\n---\nText."})
    code, out, _ = check("--budget", "1")
    assert (code, out.splitlines()[-2]) == (1, "The error is at the top: over-budget.")
