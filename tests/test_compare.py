import json
from pathlib import Path

import pytest
from sandbox import with_header

from whatloads.agents.registry import AGENTS, DEFAULT_AGENTS
from whatloads.cli import main
from whatloads.presentation import grid


@pytest.fixture
def compare(box, capsys, monkeypatch):
    monkeypatch.chdir(box.repo)
    monkeypatch.setenv("COLUMNS", "80")

    def compare(*words, agents=(), as_json=True):
        flags = [word for agent in agents for word in ("--agent", agent)]
        if as_json:
            flags += ["--format", "json"]
        assert main(["compare", *words, *flags]) == 0
        out, err = capsys.readouterr()
        return json.loads(out) if as_json else (out, err)

    return compare


def cells(answer):
    return {file["path"]: [cell["status"] for cell in file["verdicts"].values()] for file in answer["files"]}


def test_each_column_is_what_show_says(box, compare, capsys):
    box.write({"AGENTS.md": "Team", "CLAUDE.md": "Top", "pkg/AGENTS.md": "Package", "pkg/a.ts": ""})
    answer = compare("--all", "--attach", "pkg/a.ts")
    assert [column["agent"] for column in answer["agents"]] == list(AGENTS)
    for column in answer["agents"]:
        main(["show", "--agent", column["agent"], "--attach", "pkg/a.ts", "--format", "json"])
        shown = json.loads(capsys.readouterr().out)
        assert column["tokens"] == shown["tokens"]
        assert all(
            file == next(row for row in answer["files"] if row["path"] == file["path"])["verdicts"][column["agent"]]
            for file in shown["files"]
        )
    reached = dict(zip(AGENTS, cells(answer)["pkg/AGENTS.md"], strict=True))
    assert reached["opencode"] == reached["copilot-cli"] == "loaded"
    assert "loaded" not in (reached["claude-code"], reached["codex"])


@pytest.mark.parametrize(
    ("files", "agents"),
    [
        ({}, list(DEFAULT_AGENTS)),
        ({"GEMINI.md": "", ".cursorrules": ""}, ["gemini-cli", "cursor"]),
        ({".github/copilot-instructions.md": ""}, ["copilot-cli", "copilot-vscode"]),
        ({"GEMINI.md": "", ".whatloads.toml": 'agents = ["cursor", "codex"]'}, ["cursor", "codex"]),
    ],
)
def test_the_default_agents(box, compare, files, agents):
    box.write(files)
    assert [column["agent"] for column in compare()["agents"]] == agents


def test_disagreements_and_files_that_no_agent_reads(box, compare):
    box.write({"CLAUDE.md": "Top\n@docs/a.md", "docs/a.md": "More", ".cursor/rules/r.md": "x", "web/CLAUDE.md": "Web"})
    box.write({".claude/skills/s/SKILL.md": with_header(name="s", description="d", disable_model_invocation="true")})
    agents = ["claude-code", "cursor"]
    assert compare(agents=agents)["unread"] == [".cursor/rules/r.md"]
    assert cells(compare("--disagree", agents=agents)) == {"docs/a.md": ["loaded", "ignored"]}


@pytest.mark.parametrize(
    ("agent", "files", "paths"),
    [
        ("cursor", {"AGENTS.md": "Use tabs.", "CLAUDE.md": Path("AGENTS.md")}, None),
        ("cursor", {"AGENTS.md": "Use tabs.", ".cursorrules": Path("AGENTS.md")}, ["AGENTS.md", ".cursorrules"]),
        ("cursor", {"AGENTS.md": "Use tabs.", "CLAUDE.md": "Use tabs.\r\n"}, ["AGENTS.md", "CLAUDE.md"]),
        ("praisonai", {"AGENTS.md": "Use tabs."}, ["AGENTS.md"]),
        ("copilot-cli", {"AGENTS.md": "Use <tabs>.", "CLAUDE.md": "Also this.\n@AGENTS.md"}, ["AGENTS.md"]),
        ("claude-code", {"AGENTS.md": "Use tabs.", "CLAUDE.md": Path("AGENTS.md")}, None),
        ("cursor", {"AGENTS.md": "# Rules\nUse tabs.\nUse tabs.", "CLAUDE.md": "# Rules\nUse spaces."}, None),
    ],
)
def test_text_that_one_agent_gets_twice(box, compare, agent, files, paths):
    box.write(files)
    assert compare(agents=[agent])["repeated"] == ([{"agent": agent, "paths": paths, "times": 2}] if paths else [])


def test_an_option_goes_to_the_agents_that_have_it(box, compare):
    box.write({"CLAUDE.md": "Top"})
    answer = compare("--set", "safe-mode=true", agents=["claude-code", "cursor"])
    assert cells(answer) == {"CLAUDE.md": ["excluded", "loaded"]}


def test_the_table_fits_120_columns_and_loses_no_path(box, compare):
    long = f".claude/rules/{'deep/' * 12}r.md"
    box.write({"AGENTS.md": "Use tabs.", long: with_header(paths="a/**"), "notes/x.prompt.md": "text"})
    out, err = compare("--all", "--attach", "missing.ts", as_json=False)
    assert max(map(len, out.split("\n"))) <= 120
    assert long in out
    assert "Read by none of these agents (1)\n  notes/x.prompt.md" in out
    assert "PraisonAI gets the text of AGENTS.md twice." in out
    assert err.count("missing.ts: This attachment does not exist") == 1


def test_neighbouring_headings_never_touch():
    assert grid.headings(["gemini-cli", "copilot-cli", "cursor"])[0].split() == ["Gemini", "Copilot", "Cursor"]


def test_agents_that_do_not_fit_side_by_side_get_further_tables(box, compare, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    box.write({"AGENTS.md": "Team", ".rules": "Only Zed reads this."})
    lines = compare("--all", as_json=False)[0].splitlines()
    totals = [line.partition("≈")[2].split() for line in lines if "tokens ≈" in line]
    assert list(map(len, totals)) == [11, 11, len(AGENTS) - 22]
    assert max(map(len, lines)) <= 120
    assert sum(line.startswith(".rules ") for line in lines) == 1
