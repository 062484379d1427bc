import json
import re
import sys

import pytest
from sandbox import with_header
from test_applications import solution

from whatloads.cli import main

AGENTS = ["claude-code", "copilot-vscode", "copilot-cli", "cursor", "codex", "intent-coding"]
ATTACHMENTS = ["--attach", "src/area7/a.ts", "--attach", "src/area8/a.ts", "--attach", "notes.txt"]
BROKEN = "---\ndescription: a: b: [\n---\nText"


@pytest.fixture
def run(box, capsys, monkeypatch):
    """Run a command on 120 skills and 60 scoped rules. With `columns` it writes to a terminal, else to a pipe."""
    box.write({"CLAUDE.md": "Be brief.", "AGENTS.md": "Team", ".github/copilot-instructions.md": "Be kind."})
    for number in range(120):
        skill = with_header("Steps", name=f"skill-{number}", description="It helps. " * (1 + number % 40))
        box.write({f"{folder}/skills/skill-{number}/SKILL.md": skill for folder in (".claude", ".agents")})
    for number in range(60):
        text, pattern = "A rule. " * (number + 1), f"src/area{number}/**"
        box.write({f"src/area{number}/a.ts": "", f"other{number}/a.txt": ""})
        box.write({f".claude/rules/rule-{number}.md": with_header(text, paths=pattern, description=f"About {number}")})
        box.write({f".github/instructions/rule-{number}.instructions.md": with_header(text, applyTo=pattern)})
        box.write({f".cursor/rules/rule-{number}.mdc": with_header(text, globs=pattern)})
    monkeypatch.chdir(box.repo)
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("TERM", "dumb")

    def run(*words, agent="claude-code", columns=None):
        with monkeypatch.context() as patch:
            if columns:
                patch.setenv("COLUMNS", str(columns))
                patch.setattr(sys.stdout, "isatty", lambda: True)
                patch.setattr(sys.stderr, "isatty", lambda: True)
            assert main([*words] if agent is None else [*words, "--agent", agent]) == 0
        return capsys.readouterr()

    return run


def screen_lines(output, columns):
    """Break the lines that are too long, as a terminal does."""
    lines = "".join(output).splitlines()
    return [line[start : start + columns] for line in lines for start in range(0, len(line) or 1, columns)]


@pytest.mark.parametrize("agent", AGENTS)
def test_a_large_project_fits_fifty_lines_at_eighty_columns(run, agent):
    for words in (["show"], ["show", *ATTACHMENTS], ["skills"], ["globs"]):
        assert len(screen_lines(run(*words, agent=agent, columns=80), 80)) <= 50, words
    assert len(run("show", "--all", agent=agent).out.splitlines()) > 120


def test_many_attachments_and_loaded_files_fit_too(run):
    attachments = [f"--attach=src/area{number}/new.ts" for number in range(60)]
    output = run("show", *attachments, columns=80)
    assert len(screen_lines(output, 80)) <= 50
    assert "more attachments (--all lists them)" in output.out
    assert "more notices (--all lists them)" in output.err


def test_show_gives_the_answer_first_and_the_problems_last(run, box):
    box.write({".claude/agents/bad.md": BROKEN})
    out = run("show", *ATTACHMENTS).out
    assert re.match(r"Claude Code .*\n≈[\d,]+ tokens from your files   built-in prompt ≈[\d,]+", out)
    landmarks = ["Attached", "● .claude/rules/rule-8.md", "● CLAUDE.md", "Skill index (120)", "Not loaded"]
    landmarks += ["Problems", "whatloads check", "! broken    .claude/agents/bad.md"]
    assert sorted(landmarks, key=out.index) == landmarks


def test_a_folded_list_keeps_its_largest_entries_and_still_adds_up(run):
    out = run("show").out
    assert re.findall(r"rule-(\d+)\.md", out)[:2] == ["59", "58"]
    index = next(section for section in out.split("\n\n") if "Skill index" in section).splitlines()
    total, *entries = (int(line.split()[0].replace(",", "")) for line in index)
    assert sum(entries) == total
    assert f"{120 - len(entries[:-1])} more files (--all lists them)" in index[-1]


def test_the_largest_waiting_rule_is_shown_on_a_crowded_page(run, box):
    patterns = [f"packages/some-long-package-name-{number}/**" for number in range(8)]
    box.write({".claude/rules/huge.md": with_header("A rule. " * 500, paths=json.dumps(patterns))})
    box.write({f".claude/rules/always-{number}.md": "Some words." for number in range(60)})
    output = run("show", *(f"--attach=src/area{number}/new.ts" for number in range(20)), columns=80)
    assert "waiting   .claude/rules/huge.md" in output.out
    assert len(screen_lines(output, 80)) <= 50


def test_an_import_is_never_shown_without_its_importer(run, box):
    box.write({f".claude/rules/always-{number}.md": "Some words. " * 20 for number in range(60)})
    box.write({"CLAUDE.md": "@large.md", "large.md": "Many words. " * 500})
    assert re.search(r"● CLAUDE\.md\n.*● large\.md", run("show").out)


def test_a_terminal_and_a_pipe_get_the_same_words(run):
    for command in ("show", "skills", "globs"):
        piped = "".join(run(command, *ATTACHMENTS)).split()
        for columns in (40, 80, 200):
            assert "".join(run(command, *ATTACHMENTS, columns=columns)).split() == piped


@pytest.mark.parametrize("agent", ["claude-code", "copilot-vscode", "codex"])
def test_show_all_has_everything_that_the_json_has(run, agent):
    answer = json.loads(run("show", "--format", "json", *ATTACHMENTS, agent=agent).out)
    out, err = run("show", "--all", *ATTACHMENTS, agent=agent)
    assert "--all" not in out + err
    assert err.splitlines() == [f"notice: {notice['message']}" for notice in answer["notices"]]
    for file in answer["files"]:
        if file["status"] not in ("loaded", "listed"):
            assert re.search(f"{re.escape(file['path'])}  .*{re.escape(file['reason'])}", out)
        if file["status"] in ("loaded", "waiting") and file["description"]:
            assert file["description"] in out
    figures = [int(figure.replace(",", "")) for figure in re.findall(r"(?m)^ *([\d,]+) +[●≡◐]", out)]
    assert figures == [part["tokens"] for layer in answer["layers"] for part in layer["parts"]]


def test_skills_and_globs_list_everything_with_all(run):
    skills, globs = run("skills", "--all").out, run("globs", "--all").out
    assert len(set(re.findall(r"[≡◐] skill-\d+", skills))) == 120
    for name in (r"rule-\d+\.md", r"src/area\d+/\*\*", r"other\d+/"):
        assert len(set(re.findall(name, globs))) == 60
    assert len(re.findall(r"(?m)^  src/area\d+/a\.ts$", run("globs", "--all", "--pattern", "src/**").out)) == 60
    assert "--all" not in skills + globs
    for words in (["skills"], ["globs"], ["globs", "--pattern", "src/**"]):
        assert "(--all lists them)" in run(*words).out


def test_a_small_rule_that_is_dead_is_not_folded_away(run, box):
    box.write({".claude/rules/tiny.md": with_header("x", paths="nowhere/**")})
    assert re.search(r"dead .*tiny\.md\n +nowhere/\*\*", run("globs").out)


def test_every_broken_file_is_named_even_without_room_for_its_reason(run, box):
    paths = [f".claude/agents/bad-{number}.md" for number in range(20)]
    box.write(dict.fromkeys(paths, BROKEN))
    for command in ("show", "skills"):
        output = run(command, columns=80)
        assert len(screen_lines(output, 80)) <= 50
        assert [path for path in paths if path not in output.out] == []


def test_limits_assumptions_and_unmeasured_sources_are_named(run, box):
    box.write({".mcp.json": '{"mcpServers": {"tickets": {"command": "x"}}}'})
    box.write({".claude/rules/wild.md": with_header(paths=f'"{"{a,b}" * 30}"')})
    box.write({".cursor/rules/wild.mdc": with_header(globs="{a,b}" * 12)})
    attachments = [f"--attach=new{number}.txt" for number in range(20)]
    assumptions = json.loads(run("show", "--format", "json").out)["guesses"]
    out = run("show", *attachments).out
    assert assumptions
    assert all(assumption in out for assumption in assumptions)
    assert "1 MCP server (tickets)" in out
    err = run("show", *attachments, agent="cursor").err
    assert "wild.mdc" in err
    assert "more notices" in err


def test_a_folded_list_counts_the_statuses_that_are_assumed(run, box):
    box.write(solution("shop/intent", ("Api", "shop/Api")))  # The skills now lie above the application.
    assert re.search(r"\d+ more files, \d+ assumed", run("show", agent="intent-coding").out)


@pytest.mark.parametrize(
    "words",
    [
        ["show", "--all", *ATTACHMENTS],
        ["why", "AGENTS.md"],
        ["why", "src/area7/a.ts"],
        ["why", ".claude/agents/bad.md"],
        ["ladder"],
        ["skills", "--all"],
        ["globs", "--all"],
        ["globs", "--pattern", "./Src/area7/*.js"],
        ["agents"],
    ],
    ids=" ".join,
)
def test_no_line_passes_eighty_columns(run, box, words):
    box.write({".claude/agents/bad.md": BROKEN})
    output = run(*words, agent=None if words == ["agents"] else "claude-code", columns=80)
    # The paths of the scratch folder are too long for any line, and stay whole.
    lines = [
        line for line in "".join(output).splitlines() if box.root.name.replace("_", "-") not in line.replace("_", "-")
    ]
    assert [line for line in lines if len(line) > 80] == []
