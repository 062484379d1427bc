"""The price of a change, `--max-growth`, and new and fixed findings."""

import json
import os
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from diff_repository import CLAUDE
from sample_agents import SAMPLE_AGENTS
from sandbox import with_header
from test_worst_case import random_repository

from whatloads.analysis.diff import sides
from whatloads.analysis.diff.other_starts import why_no_agent_starts_in
from whatloads.checks.changes import pricing, review
from whatloads.project import Project

SEEDS = range(int(os.environ.get("GROWTH_SEEDS", "2")))
LONG = "word " * 200
RULE = ".claude/rules/api.md"
SOURCES = {"api/a.cs": "x", "api/b.cs": "x", "lib/c.cs": "x", "lib/d.cs": "x", "lib/e.cs": "x", "web/f.ts": "x"}


def rule(pattern, body=LONG):
    return with_header(body, paths=f'"{pattern}"')


def gated(repo, limit, *words):
    result = repo.run("HEAD", "--max-growth", limit, "--format", "json", *words)
    return result.code, json.loads(result.out)


def brute_force(box, agent):
    """Return by working directory the change of each chat. The key of a new chat is None."""
    changes = {}
    with sides.opened(*box.ask(agent, home=False), "HEAD", None) as both:
        before, after = both
        files = sorted(before.store.files.keys() & after.store.files.keys())
        for folder in after.project.tree().folders:
            if folder not in before.project.tree().folders or folder == ".git" or why_no_agent_starts_in(folder, ""):
                continue
            chats = changes[folder or "."] = {}
            for path in (None, *files):
                attached = (f"/repo/{path}",) if path else ()
                working_dir = f"/repo/{folder}".rstrip("/")
                old, new = (
                    side.project.context(
                        replace(side.scenario, working_dir=working_dir, attachments=attached), explain_unread=False
                    )
                    for side in both
                )
                if not (path and is_outside_the_application(old) and is_outside_the_application(new)):
                    chats[path] = new.tokens - old.tokens
    return changes


def is_outside_the_application(context):
    root = context.naming.locate(context.base)
    return context.target and not Path(context.scenario.attachments[0]).is_relative_to(root)


def assert_equals_brute_force(repo, agent):
    truth = brute_force(repo.box, agent)
    _, answer = gated(repo, 0, "--agent", agent)
    (largest,) = answer["max_growth"]["largest"]
    assert largest["tokens"] == max(max(chats.values()) for chats in truth.values())
    assert largest["tokens"] == truth[largest["start"]][largest["attachment"]]

    price = answer["agents"][0]["price"]
    assert price["new_chat"] == truth["."][None]
    counts = Counter(tokens for tokens in truth["."].values() if tokens != price["new_chat"])
    assert {each["tokens"]: each["files"] for each in price["attachments"]} == counts
    assert repo.json("HEAD", "--agent", agent)["agents"][0]["price"] == price
    return largest


def random_repository_without_fixtures(rng):
    files = random_repository(rng)
    return {path.replace("templates", "views"): text for path, text in files.items() if ".git/" not in path}


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
@pytest.mark.parametrize("seed", SEEDS)
def test_the_growth_is_that_of_brute_force(repo, agent, seed):
    rng = random.Random(f"growth {agent} {seed}")
    files, others = random_repository_without_fixtures(rng), random_repository_without_fixtures(rng)
    # Brute force attaches only the files of both sides, and another agent's new settings would count as a source file.
    empty_settings = {
        path: "{}" if path.endswith(".json") else "" for path in others if path.endswith((".json", ".toml"))
    }
    repo.commit(empty_settings | files)
    share = rng.choice([0.1, 0.5])
    for path in sorted(files.keys() | others.keys()):
        top, hidden, _ = f"/{path}".partition("/.")
        folder = top[1:] if hidden else path.rpartition("/")[0]
        is_instruction = path.endswith(("AGENTS.md", "CLAUDE.md", "GEMINI.md", "opencode.json")) or path.startswith(
            "shared/"
        )
        is_agents_file = is_instruction or (hidden and not path.endswith(".env") and not path.endswith("ignore"))
        if is_agents_file and (repo.box.repo / folder).is_dir() and rng.random() < share:
            (repo.box.repo / path).unlink(missing_ok=True)
            if path in others:
                repo.write({path: others[path]})
    assert_equals_brute_force(repo, agent)


DENY = '{"permissions": {"deny": ["Read(./lib/e.cs)"]}}'
CASES = {
    "a deny rule is lifted for one file": (
        "claude-code",
        {RULE: rule("**/*.cs"), ".claude/settings.json": DENY},
        {".claude/settings.json": "{}"},
    ),
    "a file that cannot be read does not share in a saving": (
        "claude-code",
        {"lib/AGENTS.md": LONG * 2, "lib/longer.cs": b"\0", RULE: rule("lib/*", "Short.")},
        {"lib/AGENTS.md": "Short.", RULE: rule("lib/*")},
    ),
    "a long file leaves room only for the start of a nested file": (
        "gemini-cli",
        {"lib/GEMINI.md": "Some words on a line.\n" * 1200, "lib/longer.cs": ("x" * 32 + "\n") * 1900},
        {"lib/GEMINI.md": "1 2 3 4 5 6 7 8 9 0 1 2\n" * 60},
    ),
    "a linked file changes": (
        "copilot-vscode",
        {
            ".vscode/settings.json": '{"chat.includeReferencedInstructions": true}',
            ".github/instructions/a.instructions.md": with_header("[b](../../docs/b.md)", applyTo='"lib/**"'),
            "docs/b.md": "Short.",
        },
        {"docs/b.md": LONG},
    ),
    "only one working directory reads the file": (
        "opencode",
        {"opencode.json": '{"instructions": ["rules.txt"]}', "z/b/rules.txt": "Short."},
        {"z/b/rules.txt": LONG},
    ),
    "a skill's paths count from the working directory": (
        "claude-code",
        {".claude/skills/s/SKILL.md": with_header(description="Short", paths='"c/*.ts"'), "z/b/c/d.ts": "x"},
        {".claude/skills/s/SKILL.md": with_header(description=LONG, paths='"c/*.ts"')},
    ),
    "a nested file counts only from its own folder": ("codex", {"AGENTS.md": "Top."}, {"web/AGENTS.md": LONG}),
}


@pytest.mark.parametrize("case", CASES)
def test_a_change_that_shows_for_one_file_or_folder(repo, case):
    agent, files, edits = CASES[case]
    repo.commit(SOURCES | files)
    repo.write(edits)
    assert assert_equals_brute_force(repo, agent)["tokens"] > 150


@pytest.mark.parametrize(
    ("edits", "sign", "file_count"),
    [
        pytest.param({RULE: rule("**/*.cs")}, "+", 3, id="widened"),
        pytest.param({RULE: rule("api/a.cs")}, "−", 1, id="narrowed"),
        pytest.param({RULE: rule("api/**", LONG * 2)}, "+", 2, id="edited"),
        pytest.param({".claude/rules/lib.md": rule("lib/**")}, "+", 3, id="new"),
        pytest.param({RULE: None}, "−", 2, id="deleted"),
        pytest.param({"lib/CLAUDE.md": LONG}, "+", 3, id="nested"),
        pytest.param({".claude/rules/py.md": rule("*.py"), "new/a.py": "x", "new/b.py": "x"}, "+", 2, id="new files"),
    ],
)
def test_every_format_leads_with_the_price(repo, edits, sign, file_count):
    repo.commit({**SOURCES, RULE: rule("api/**")})
    for path, text in edits.items():
        if text is None:
            (repo.box.repo / path).unlink()
        else:
            repo.write({path: text})
    text, markdown, as_json = repo.outputs("HEAD", *CLAUDE)
    agent = json.loads(as_json)["agents"][0]
    (change,) = agent["price"]["attachments"]
    assert change["files"] == file_count and 200 <= abs(change["tokens"]) < 260
    rise = {"tokens": change["tokens"], "attachment": change["example"]}
    assert agent["growth"] == (rise if sign == "+" else {"tokens": 0, "attachment": None})
    assert [each["tokens"] for each in agent["rules"]] in ([], [pytest.approx(abs(change["tokens"]), abs=30)])
    effect = f"{sign}{abs(change['tokens'])} tokens on {file_count} file"
    assert text.split("\n")[2].startswith(effect)
    assert markdown.split("\n")[4].startswith(f"- **{effect}")


def test_a_rule_that_loses_its_scope_is_paid_by_every_chat(repo):
    repo.commit({**SOURCES, RULE: rule("api/**")})
    repo.write({RULE: LONG})
    agent = repo.claude("HEAD")
    assert agent["growth"] == {"tokens": agent["tokens_after"], "attachment": None}
    assert [each["files"] for each in agent["price"]["attachments"]] == [2]


def test_the_gate_fails_one_token_above_its_limit_and_names_the_file(repo):
    repo.commit({**SOURCES, RULE: rule("api/**")})
    repo.write({RULE: rule("**/*.cs")})
    growth = repo.claude("HEAD")["growth"]
    assert gated(repo, growth["tokens"])[0] == 0
    for form in ("text", "markdown", "json"):
        result = repo.run("HEAD", "--max-growth", growth["tokens"] - 1, "--format", form)
        assert result.code == 1
        if form != "json":
            assert any("Failed" in line and growth["attachment"] in line for line in result.out.split("\n"))


def test_a_new_source_file_under_unchanged_rules_is_no_growth(repo):
    repo.commit({**SOURCES, RULE: rule("**/*.cs"), "api/AGENTS.md": LONG})
    repo.write({"api/new/g.cs": "x"})
    code, answer = gated(repo, 0, *(word for agent in SAMPLE_AGENTS for word in ("--agent", agent)))
    assert (code, answer["changed"]) == (0, False)


@pytest.mark.parametrize("new_file", ["new/a.txt", "new/deeper/a.txt", "web/f.ts/a.txt"])
def test_a_new_folder_is_no_growth_although_the_root_has_another_prompt(repo, new_file):
    settings = '{"claudeMdExcludes": ["**/CLAUDE.md"]}'
    repo.commit({**SOURCES, "web/g.ts": "x", "CLAUDE.md": LONG, ".claude/settings.json": settings})
    (repo.box.repo / "web/f.ts").unlink()
    repo.write({new_file: "y"})
    assert gated(repo, 0, *CLAUDE)[0] == 0


def test_a_new_folder_with_instructions_is_compared_with_an_empty_one(repo):
    repo.commit({**SOURCES, "AGENTS.md": LONG * 2})
    repo.write({"new/AGENTS.md": LONG})
    (largest,) = gated(repo, 0, "--agent", "copilot-vscode")[1]["max_growth"]["largest"]
    assert largest["start"] == "new" and largest["tokens"] > 200


@pytest.mark.parametrize("folder", [".github/workflows", ".claude/hooks"])
def test_a_new_file_in_an_agents_folder_is_attached_like_any_other(repo, folder):
    repo.commit({**SOURCES, "CLAUDE.md": "Top."})
    repo.write({RULE: rule(f"{folder}/**"), f"{folder}/a.yml": "x"})
    code, answer = gated(repo, 100, *CLAUDE)
    assert (code, answer["agents"][0]["growth"]["attachment"]) == (1, f"{folder}/a.yml")
    repo.commit({})
    repo.write({f"{folder}/b.yml": "y"})
    assert gated(repo, 0, *CLAUDE)[0] == 0


def test_binary_files_are_no_growth(repo):
    repo.commit({**SOURCES, RULE: rule("**/*.png"), "lib/CLAUDE.md": LONG, "lib/a.png": b"\0a"})
    repo.write({"lib/a.png": b"\0b", "lib/b.png": b"\0c"})
    assert gated(repo, 0, *CLAUDE)[0] == 0


def test_the_gate_fails_where_a_limit_prevents_a_full_check(repo):
    repo.commit({**SOURCES, RULE: rule("api/**")})
    repo.write({".claude/rules/many.md": rule("{a,b}" * 9 + "/" + "*a" * 4000)})
    code, answer = gated(repo, 100_000)
    assert code == 1
    assert [item["path"] for item in answer["max_growth"]["not_checked"]] == [".claude/rules/many.md"]


@pytest.mark.parametrize("limit", ["-1", "1.5", "many"])
def test_the_limit_is_a_whole_number(repo, limit):
    repo.commit(SOURCES)
    with pytest.raises(SystemExit, match="2"):
        repo.run("HEAD", f"--max-growth={limit}")


def test_a_large_repository_gets_an_estimate_unless_a_gate_depends_on_it(repo, monkeypatch):
    monkeypatch.setattr(pricing, "_MOST_FILES", 1)
    repo.commit({**SOURCES, RULE: rule("api/**")})
    repo.write({RULE: rule("**/*.cs")})
    estimate = repo.json("HEAD")
    exact = gated(repo, 0)[1]
    assert estimate["notices"] and not exact["notices"]
    assert estimate["agents"][0]["price"] == exact["agents"][0]["price"] | {"exact": False}


@pytest.mark.parametrize("path", ["api/a.cs", ".github/workflows/ci.yml"])
def test_an_edit_of_a_source_file_needs_neither_attachments_nor_checks(repo, monkeypatch, path):
    repo.commit({**SOURCES, RULE: rule("api/**"), path: "x"})
    repo.write({path: "y"})
    monkeypatch.setattr(Project, "measure", None)
    monkeypatch.setattr(review, "compare_findings", None)
    assert repo.is_no_change("HEAD")


def test_a_new_or_deleted_source_file_needs_all_checks_only_if_a_pattern_is_affected(repo, monkeypatch):
    repo.commit({**SOURCES, RULE: rule("api/**")})
    repo.write({"api/new.cs": "y"})
    (repo.box.repo / "api/a.cs").unlink()
    monkeypatch.setattr(review, "compare_findings", None)
    assert repo.is_no_change("HEAD")


def findings(repo, *words):
    answer = repo.json("HEAD", *words)["findings"]
    return {kind: [(finding["code"], finding["path"]) for finding in listed] for kind, listed in answer.items()}


def test_new_and_fixed_findings_are_listed_and_a_moved_one_is_neither(repo):
    repo.commit({**SOURCES, "CLAUDE.md": "@gone.md", RULE: rule("gone/**"), ".claude/rules/b.md": rule("lib/**", "B")})
    repo.write({"CLAUDE.md": "Top.\n\n@gone.md", RULE: rule("api/**"), ".claude/rules/b.md": rule("lost/**", "B")})
    assert findings(repo) == {"new": [("dead-glob", ".claude/rules/b.md")], "fixed": [("dead-glob", RULE)]}
    assert all(output.count("matches no file") == 2 for output in repo.outputs("HEAD"))


def test_a_rule_for_git_ignored_files_is_no_more_dead_in_a_diff_than_in_check(repo):
    repo.commit({**SOURCES, ".gitignore": "notes/\n", "CLAUDE.md": "Top."})
    repo.write({RULE: rule("**/notes/**"), ".claude/rules/b.md": rule("lost/**", "B")})
    assert findings(repo) == {"new": [("dead-glob", ".claude/rules/b.md")], "fixed": []}


def test_a_finding_about_several_files_is_fixed_only_when_none_has_it(repo):
    copies = [f"{folder}/CLAUDE.md" for folder in "abcdef"]
    repo.commit({**SOURCES, **dict.fromkeys(copies, "Hidden\u202e text.")})
    repo.write({copies[1]: "Plain text."})
    assert findings(repo) == {"new": [], "fixed": []}
    repo.write(dict.fromkeys(copies, "Plain text."))
    assert findings(repo) == {"new": [], "fixed": [("hidden-text", copies[0])]}


def test_deleting_a_source_file_can_add_a_finding(repo):
    repo.commit({**SOURCES, RULE: rule("web/**")})
    (repo.box.repo / "web/f.ts").unlink()
    assert findings(repo) == {"new": [("dead-glob", RULE)], "fixed": []}
    assert all("dead-glob" in output for output in repo.outputs("HEAD"))


def test_a_new_source_file_can_fix_a_finding_of_another_working_directory(repo):
    path = "web/.github/instructions/a.instructions.md"
    repo.commit({**SOURCES, path: with_header(applyTo='"**/*.py"')})
    repo.write({"web/a.py": "y"})
    assert findings(repo, "--agent", "copilot-vscode") == {"new": [], "fixed": [("dead-glob", path)]}


def test_an_ignored_finding_is_neither_new_nor_fixed(repo):
    repo.commit({**SOURCES, RULE: rule("gone/**")})
    repo.write({".whatloads.toml": 'ignore = ["dead-glob"]', ".claude/rules/b.md": rule("lost/**", "B")})
    assert findings(repo) == {"new": [], "fixed": []}


def test_ignoring_one_copy_does_not_hide_the_new_finding_of_another(repo):
    repo.commit({**SOURCES, "a/CLAUDE.md": "Hidden\u202e text.", ".whatloads.toml": 'ignore = ["hidden-text:a/**"]'})
    repo.write({"b/CLAUDE.md": "Hidden\u202e text."})
    assert findings(repo) == {"new": [("hidden-text", "b/CLAUDE.md")], "fixed": []}


def test_a_finding_shows_no_credential(repo):
    token = "ghp_" + "aB3dE5gH7j" * 4
    repo.commit({**SOURCES, RULE: rule(f"{token}/old/**")})
    repo.write({RULE: rule(f"{token}/new/**")})
    assert all(findings(repo).values())
    assert not any(token in output for output in repo.outputs("HEAD"))


def test_an_unchanged_submodule_that_is_not_checked_out_does_not_fail_the_gate(repo):
    repo.commit({**SOURCES, RULE: rule("**/*.cs")})
    (repo.box.repo / "lib/sub").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib/sub")
    repo.commit({})
    repo.write({"CLAUDE.md": "Short."})
    assert gated(repo, 100, *CLAUDE)[0] == 0
