import json
import re
from pathlib import Path

import pytest
from rich.cells import cell_len
from sandbox import with_header

from whatloads.agents.registry import AGENTS, DEFAULT_AGENTS
from whatloads.analysis.compare_layout import Cell
from whatloads.cli import console, main
from whatloads.model import Status
from whatloads.presentation import grid


@pytest.fixture
def compare(box, capsys, monkeypatch):
    monkeypatch.chdir(box.repo)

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
    assert "Read by none of these agents (1)\n  notes/x.prompt.md " in out
    assert "PraisonAI gets the text of AGENTS.md twice." in out
    assert err.count("missing.ts: This attachment does not exist") == 1


def test_neighbouring_headings_never_touch():
    assert grid.headings(["intent-coding", "intent-modeling", "cursor"])[1].split() == ["coding", "modeling", "Cursor"]


def test_agents_that_do_not_fit_side_by_side_get_further_tables(box, compare):
    box.write({"AGENTS.md": "Team", ".rules": "Only Zed reads this."})
    lines = compare("--all", as_json=False)[0].splitlines()
    totals = [line.removeprefix(grid.TOTALS_TITLE).split() for line in lines if line.startswith(grid.TOTALS_TITLE)]
    assert list(map(len, totals)) == [9, 9, len(AGENTS) - 18]
    assert max(map(len, lines)) <= 120
    assert sum(line.startswith("  .rules ") for line in lines) == 1


def skills(count, folder=".claude/skills"):
    return {f"{folder}/s{n}/SKILL.md": with_header("Do", name=f"s{n}", description=f"Skill {n}") for n in range(count)}


def waiting_rules(count):
    return {f".claude/rules/r{n}.md": with_header(f"Rule {n}", paths=f"src/{n}/**") for n in range(count)}


def table(out):
    """Return the titles of the table's lines, each with the words of its cells."""
    lines = out.partition(grid.TOTALS_TITLE)[0].splitlines()
    start = next(number for number, line in enumerate(lines) if not line.startswith(" "))
    cells_start = len(lines[start - 1]) - grid.CELL * len(lines[start - 1].split())
    return {line[:cells_start].strip().split("  ")[0]: line[cells_start:].split() for line in lines[start:]}


def test_files_are_grouped_by_kind_with_the_loaded_ones_first_and_alike_ones_folded(box, compare):
    box.write({"CLAUDE.md": "Top @z/more.md", "z/more.md": "More words. " * 50, "a/CLAUDE.md": "Nested"})
    box.write({**waiting_rules(3), ".claude/rules/z.md": "Always", **skills(2), "GEMINI.md": "Other"})
    box.write(
        {".claude/commands/go.md": "Go", ".claude/agents/qa.md": with_header("Test", name="qa", description="QA")}
    )
    box.write({"~/.claude/rules/mine.md": with_header("Mine", paths="src/**")})
    assert list(table(compare(agents=["claude-code"], as_json=False)[0])) == [
        "Instruction files (3)",
        "z/more.md",
        "CLAUDE.md",
        "a/CLAUDE.md",
        "Rules (5)",
        ".claude/rules/z.md",
        "4 files",
        "Skills (2)",
        ".claude/skills/s0/SKILL.md",
        ".claude/skills/s1/SKILL.md",
        "Commands (1)",
        ".claude/commands/go.md",
        "Agent definitions (1)",
        ".claude/agents/qa.md",
        "Read by none of these agents (1)",
        "GEMINI.md",
    ]


def test_a_cell_has_the_tokens_of_its_files_and_the_legend_has_the_signs_in_use(box, compare):
    box.write({"CLAUDE.md": "Top", **skills(4)})
    agents = ["claude-code", "codex"]
    tokens = {file["path"]: file["verdicts"]["claude-code"]["tokens"] for file in compare(agents=agents)["files"]}
    out = compare(agents=agents, as_json=False)[0]
    assert table(out)["CLAUDE.md"] == [str(tokens.pop("CLAUDE.md")), "●", "·"]
    assert table(out)["4 files in .claude/skills/"] == [str(sum(tokens.values())), "≡", "·"]
    assert "s0, s1, s2 and s3" in out
    assert re.findall(r"(?m)^(\W \w+) ", out.partition(grid.TOTALS_TITLE)[2]) == ["● loaded", "≡ listed", "· ignored"]


def test_a_file_that_differs_stays_out_of_the_fold(box, compare):
    box.write({**waiting_rules(5), "src/2/a.ts": ""})
    rows = table(compare("--attach", "src/2/a.ts", agents=["claude-code"], as_json=False)[0])
    assert list(rows) == ["Rules (5)", ".claude/rules/r2.md", "4 files in .claude/rules/"]


@pytest.mark.parametrize(("count", "line_count"), [(6, 6), (7, 1)])
def test_loaded_files_fold_later_than_others(box, compare, count, line_count):
    box.write({f".claude/rules/r{n}.md": f"Rule {n}" for n in range(count)})
    assert len(table(compare(agents=["claude-code"], as_json=False)[0])) == 1 + line_count


def test_a_fold_counts_a_symlink_and_its_target_once(box, compare):
    box.write({**skills(3, ".agents/skills"), ".claude/skills": Path("../.agents/skills")})
    answer = compare(agents=["claude-code"])
    out = compare(agents=["claude-code"], as_json=False)[0]
    total = answer["agents"][0]["tokens"]
    assert sum(file["verdicts"]["claude-code"]["tokens"] for file in answer["files"]) == 2 * total
    assert table(out)["6 files"] == [str(total), "≡"]
    assert grid.ABOUT_SYMLINKS in out


@pytest.mark.parametrize(
    ("tokens", "figure"), [(0, ""), (9_999, "9,999"), (12_340, "12.3k"), (99_949, "99.9k"), (99_950, "100k")]
)
def test_a_figure_fits_its_cell(tokens, figure):
    assert grid.figure(Cell(Status.LOADED, tokens)) == figure


@pytest.mark.parametrize("columns", [80, 120])
def test_a_large_setup_fits_fifty_lines(box, compare, monkeypatch, columns):
    box.write({"AGENTS.md": "Team", "CLAUDE.md": "Top", **skills(120), **waiting_rules(60)})
    monkeypatch.setattr(console, "width", lambda stream: columns)
    out, err = compare(as_json=False)
    assert len((out + err).splitlines()) <= 50
    assert max(map(len, out.splitlines())) <= columns
    assert "60 files in .claude/rules/" in out
    assert "--unfold lists every file." in out


def test_the_last_lines_merge_if_folding_is_not_enough_and_loaded_files_stay(box, compare):
    """The files differ too much to fold: each of several folders has two files of each kind."""
    folders = [".claude", ".agents", ".github", ".cursor", ".opencode", ".codex"]
    for number, folder in enumerate(folders):
        for name in (f"a{number}", f"b{number}"):
            box.write({f"{folder}/skills/{name}/SKILL.md": with_header("Do", name=name, description="A skill")})
            box.write({f"{folder}/agents/{name}.md": with_header("Do", name=name, description="An agent")})
            box.write({f"{folder}/commands/{name}.md": "Do"})
    loaded = {f".claude/rules/always{n}.md": f"Rule {n}" for n in range(6)} | {"AGENTS.md": "Team", "CLAUDE.md": "Top"}
    box.write({**loaded, **waiting_rules(2)})
    out, err = compare(as_json=False)
    assert len((out + err).splitlines()) <= 50
    assert all(f"  {path} " in out for path in loaded)
    assert re.search(r"\d+ more files .* ~", out)
    assert "~ mixed" in out
    named_count = len(re.findall(r"(?m)^  \S+\.md", out))
    folded_count = sum(map(int, re.findall(r"(?m)^  (\d+) (?:more )?files", out)))
    assert named_count + folded_count == len(compare()["files"])


def test_unfold_lists_every_file_for_the_chosen_agents_and_all_does_so_for_all_agents(box, compare):
    files = {**skills(5), **waiting_rules(5)}
    box.write(files)
    out = compare("--unfold", agents=["claude-code"], as_json=False)[0]
    assert [title for title, cells in table(out).items() if cells] == sorted(files)
    assert "Codex" not in out
    out = compare("--all", as_json=False)[0]
    assert all(path in out for path in files)
    assert "Codex" in out
    assert compare("--unfold") == compare()


def test_notices_and_repeats_are_counted_until_they_are_unfolded(box, compare):
    box.write({f".claude/rules/r{n}.md": f"Rule number {n}" for n in range(5)})
    attachments = [word for n in range(5) for word in ("--attach", f"gone{n}.ts")]
    answer = compare(*attachments, agents=["praisonai"])
    out, err = compare(*attachments, agents=["praisonai"], as_json=False)
    assert (out.count(" twice."), "--unfold lists 3 more." in out) == (2, True)
    assert err.splitlines()[2:] == [f"notice: --unfold lists {len(answer['notices']) - 2} more notices."]
    out, err = compare("--unfold", *attachments, agents=["praisonai"], as_json=False)
    assert (out.count(" twice."), len(err.splitlines())) == (5, len(answer["notices"]))


def test_a_sentence_takes_the_place_of_an_empty_table(box, compare):
    assert compare(as_json=False)[0] == "No agent has files here.\n"
    box.write({"AGENTS.md": "Team"})
    assert compare("--disagree", agents=["codex", "cursor"], as_json=False)[0] == "The agents agree on every file.\n"


@pytest.mark.parametrize("name", ["规则", "规则" * 40])
def test_wide_characters_in_a_path_keep_the_columns_in_line(box, compare, name):
    box.write({"CLAUDE.md": "Use tabs.", f".claude/rules/{name}.md": "Use spaces."})
    out, _ = compare(agents=["claude-code"], as_json=False)
    rows = [line for line in out.split("\n") if line.endswith("●")]
    assert len(rows) == 2
    assert len(set(map(cell_len, rows))) == 1
