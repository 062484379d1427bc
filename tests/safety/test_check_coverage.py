"""`check` looks at every instruction file, and its budget passes only if everything was counted."""

import json
from pathlib import Path

import pytest
from sandbox import with_header

from whatloads.cli import main
from whatloads.formats.globs.engine import GlobError
from whatloads.globs.index import FileIndex

LONG = "Keep it tidy.\n" * 600
PASSAGE = "Validate every request body before saving it, and log each error with its cause. " * 5


@pytest.fixture
def check(box, capsys, monkeypatch):
    monkeypatch.chdir(box.repo)

    def run(files, *flags, agent="claude-code"):
        box.write(files)
        exit_code = main(["check", "--agent", agent, "--format", "json", *flags])
        return exit_code, json.loads(capsys.readouterr().out)

    return run


def paths_with(answer, code, severity=None):
    findings = [each for each in answer["findings"] if each["code"] == code and severity in (None, each["severity"])]
    return sorted(path for finding in findings for path in (finding["path"], *finding["copies"]))


@pytest.mark.parametrize(
    ("agent", "files"),
    [
        (
            "claude-code",
            {
                ".claude/rules/ts.md": with_header(LONG, paths='["**/*.ts"]'),
                ".claude/settings.json": '{"permissions": {"deny": ["Read(./src/d/**)"]}}',
            },
        ),
        ("gemini-cli", {"src/GEMINI.md": LONG, ".geminiignore": "d/\n*.md\n"}),
        ("opencode", {"src/AGENTS.md": LONG, "opencode.json": '{"permission": {"read": {"src/d/*": "deny"}}}'}),
    ],
)
def test_one_readable_file_among_many_denied_ones_fails_the_budget(check, agent, files):
    denied = {f"src/d/{number}.ts": "x" for number in range(200)}
    exit_code, answer = check(files | denied | {"src/readable/main.ts": "x"}, "--budget", "1000", agent=agent)
    assert exit_code == 1
    assert answer["costs"][0]["attachment"] == "src/readable/main.ts"


HUGE_PATTERN = "{" + ",".join(f"s/{number}" for number in range(1000)) + "}"


@pytest.mark.parametrize(
    ("agent", "rule", "key"),
    [
        ("claude-code", ".claude/rules/r.md", "paths"),
        ("claude-code", "s/.claude/rules/r.md", "paths"),
        ("copilot-cli", ".github/instructions/r.instructions.md", "applyTo"),
        ("copilot-vscode", ".github/instructions/r.instructions.md", "applyTo"),
        ("cursor", ".cursor/rules/r.mdc", "globs"),
    ],
)
def test_a_rule_that_whatloads_gave_up_on_fails_the_budget(check, agent, rule, key):
    files = {rule: with_header(LONG, **{key: f'"{HUGE_PATTERN}"'}), "s/1": ""}
    exit_code, answer = check(files, "--budget", "99999", agent=agent)
    assert (exit_code, paths_with(answer, "over-budget")) == (1, [rule])
    assert paths_with(check({}, agent=agent)[1], "over-budget") == []


def test_a_search_of_the_file_list_that_gives_up_fails_the_budget(check, monkeypatch):
    def give_up(*_, **__):
        raise GlobError("matching it takes too long")

    monkeypatch.setattr(FileIndex, "select", give_up)
    exit_code, answer = check({".claude/rules/r.md": with_header(paths='"*.ts"'), "a.ts": ""}, "--budget", "99999")
    finding, warning = answer["findings"]
    assert warning["code"] == "limit-reached"
    assert (exit_code, finding["code"], finding["path"]) == (1, "over-budget", ".claude/rules/r.md")
    assert "matching it takes too long" in finding["message"]


@pytest.mark.parametrize(("settings", "flags"), [("", ["--budget", "1000"]), ("budget = 1000", [])])
def test_exempting_some_files_does_not_silence_the_budget(check, settings, flags):
    ignore = 'ignore = ["over-budget:docs/**", "over-budget:*.toml"]'
    files = {"CLAUDE.md": "@docs/style.md", "docs/style.md": LONG, ".whatloads.toml": f"{settings}\n{ignore}"}
    assert check(files, *flags)[0] == 1


def test_the_last_of_many_packages_is_checked(check):
    files = {f"p/{number:03}/CLAUDE.md": f"Package {number}." for number in range(210)}
    files |= {"p/209/.env": "K=1", "p/209/CLAUDE.md": "@.env"}
    assert paths_with(check(files)[1], "outside-import", "warning") == ["p/209/CLAUDE.md"]


def test_the_last_of_many_working_directories_is_checked(check):
    files = {f"p/{number:03}/AGENTS.md": f"Package {number}." for number in range(310)}
    files["p/309/AGENTS.md"] = "Keep it tidy.\n" * 3000
    assert paths_with(check(files, agent="codex")[1], "truncated") == ["p/309/AGENTS.md"]


def test_the_last_of_many_rules_is_loaded_for_the_checks(check):
    files = {".vscode/settings.json": '{"chat.includeReferencedInstructions": true}', ".env": "K=1"}
    for number in range(20):
        body = "[keys](../../.env)" if number == 19 else f"Rule {number} is longer than the one that links. " * 2
        files[f".github/instructions/r{number}.instructions.md"] = with_header(body, applyTo=f'"m{number}/**"')
        files[f"m{number}/a.ts"] = ""
    answer = check(files, agent="copilot-vscode")[1]
    assert paths_with(answer, "outside-import") == [".github/instructions/r19.instructions.md"]


def test_settings_beside_an_instruction_file_are_checked_in_every_package(check):
    files = {f"p/{number}/CLAUDE.md": f"Package {number}." for number in range(8)}
    answer = check(files | {"p/7/.claude/settings.json": "{broken"})[1]
    assert paths_with(answer, "ignored-setting") == ["p/7/.claude/settings.json"]


def test_packages_that_import_the_same_secret_are_each_reported(check):
    files = {f"{name}/CLAUDE.md": f"Package {name}.\n@../.env" for name in "abc"} | {".env": "K=1"}
    answer = check(files | {f"{name}/x.ts": "" for name in "abc"}, agent="copilot-cli")[1]
    gemini = {f"{name}/GEMINI.md": f"Package {name}.\n@../secrets.txt" for name in "abc"} | {"secrets.txt": "K=1"}
    assert paths_with(answer, "outside-import", "warning") == [f"{name}/CLAUDE.md" for name in "abc"]
    assert paths_with(check(gemini, agent="gemini-cli")[1], "outside-import") == [f"{name}/GEMINI.md" for name in "abc"]


def test_one_attachment_does_not_hide_the_import_of_another(check):
    files = {f"{name}/CLAUDE.md": f"Package {name}.\n@../.env" for name in "abc"} | {".env": "K=1"}
    assert paths_with(check(files)[1], "outside-import", "warning") == [f"{name}/CLAUDE.md" for name in "abc"]


def test_an_instruction_file_inside_a_skill_is_checked(check):
    files = {".agents/skills/s/CLAUDE.md": "@.env", ".agents/skills/s/.env": "K=1"}
    assert paths_with(check(files)[1], "outside-import") == [".agents/skills/s/CLAUDE.md"]


def test_each_sibling_is_compared_with_its_parent(check):
    files = {"p/CLAUDE.md": PASSAGE, "p/a/CLAUDE.md": f"A.\n{PASSAGE}", "p/b/CLAUDE.md": f"B.\n{PASSAGE}"}
    assert paths_with(check(files)[1], "duplicate-text", "warning") == ["p/a/CLAUDE.md", "p/b/CLAUDE.md"]


@pytest.mark.parametrize(
    "folder",
    ["app/templates", "packages/email-templates", "examples/a", "samples", "app/fixtures", "src/vendor/ui", "vendor"],
)
def test_a_folder_is_not_skipped_for_its_name(check, folder):
    files = {f"{folder}/CLAUDE.md": f"{LONG}@gone.md", f"{folder}/base.html": "x"}
    exit_code, answer = check(files, "--budget", "1000")
    assert (exit_code, answer["skipped"]) == (1, [])
    assert paths_with(answer, "broken-import") == [f"{folder}/CLAUDE.md"]


@pytest.mark.parametrize(
    ("folder", "reason"),
    [
        ("tests/fixtures", "test fixtures"),
        ("pkg/e2e/login/fixtures", "test fixtures"),
        ("cmd/testdata", "test fixtures"),
        ("vendor/lib", "vendored code"),
        ("api/vendor/github.com", "vendored code"),
        ("web/node_modules", "vendored code"),
    ],
)
def test_fixtures_and_vendored_code_are_skipped_and_listed(check, capsys, folder, reason):
    files = {f"{folder}/a/CLAUDE.md": f"{LONG}@gone.md", f"{folder}/a/x.ts": "x"}
    exit_code, answer = check(files, "--budget", "1000")
    assert (exit_code, answer["findings"], answer["skipped"]) == (0, [], [{"path": folder, "reason": reason}])
    main(["check", "--agent", "claude-code"])
    assert f"{folder}/  {reason}" in capsys.readouterr().out
    main(["report", "--agent", "claude-code", "--output", "../report.html"])
    assert f"({reason})" in Path("../report.html").read_text(encoding="utf-8")
    capsys.readouterr()

    exit_code, answer = check({}, "--budget", "1000", folder)
    assert (exit_code, answer["skipped"]) == (1, [])


def test_a_sample_that_no_agent_loads_is_no_finding(check):
    files = {"examples/SKILL.md": with_header(name="a", description="A."), "templates/CLAUDE.md.txt": "Text."}
    assert check(files | {"CLAUDE.md": "Top."})[1]["findings"] == []


def test_a_comment_in_a_skills_template_is_only_a_hint(check):
    files = {
        ".github/skills/s/SKILL.md": with_header(name="s", description="Writes a plan."),
        ".github/skills/s/templates/plan.md": "<!-- Replace this marker with the complete plan. -->\n# Plan\n",
        ".github/skills/s/templates/odd.md": "a\u202eb",
    }
    answer = check(files, agent="copilot-cli")[1]
    assert paths_with(answer, "hidden-text", "hint") == [".github/skills/s/templates/plan.md"]
    assert paths_with(answer, "hidden-text", "warning") == [".github/skills/s/templates/odd.md"]
