"""A diff shows the lines that changed, all of them, and no others."""

import os
import random
from pathlib import Path

import pytest
from diff_repository import edits, moves
from sample_agents import SAMPLE_AGENTS
from sandbox import with_header

from whatloads.analysis.diff.lines import GAP, line_diff

EVERY_AGENT = [word for agent in SAMPLE_AGENTS for word in ("--agent", agent)]
BODY = "<!-- A note -->\nNever log cards & <b>codes</b>.\n\nSecond line."
SKILL = ".claude/skills/ship"
CODEX = ("--agent", "codex")


def changed_lines(old, new):
    return [line for line in line_diff("\n".join(old), "\n".join(new)) if line[0] in "+-"]


def all_edits(answer):
    comparisons = [each for agent in answer["agents"] for each in (agent, *agent["other_starts"])]
    return {line for each in comparisons for lines in edits(each).values() for line in lines}


def longest_common_length(old, new):
    row = [0] * (len(new) + 1)
    for line in old:
        above, row = row, [0]
        for index, other in enumerate(new):
            row.append(above[index] + 1 if line == other else max(above[index + 1], row[index]))
    return row[-1]


def test_two_edits_in_a_long_file_are_two_lines(repo):
    lines = [f"- Rule {number}" for number in range(2100)]
    repo.commit({"CLAUDE.md": "\n".join(lines)})
    repo.write({"CLAUDE.md": "\n".join(["first", *lines[1:-1], "last"])})
    assert edits(repo.claude("HEAD")) == {("CLAUDE.md", "prompt"): ["-- Rule 0", "+first", "-- Rule 2099", "+last"]}


def test_the_diff_is_the_shortest_and_leads_from_one_text_to_the_other():
    generator = random.Random(1)
    for _ in range(500):
        old, new = (generator.choices(letters, k=generator.randrange(14)) for letters in ("abcx", "abcy"))
        diff = line_diff("\n".join(old), "\n".join(new))
        assert len(changed_lines(old, new)) == len(old) + len(new) - 2 * longest_common_length(old, new)
        for text, signs in ((old, " -"), (new, " +")):
            shown = "".join("|" if line == GAP else line[1] for line in diff if line == GAP or line[0] in signs)
            assert all(stretch in "".join(text) for stretch in shown.split("|"))


def test_small_edits_in_a_huge_repetitive_text_stay_small():
    old = ["a", "b", "", "a"] * 25_000
    new = ["b", *old[:50_000], *old[50_001:], "b"]
    assert len(changed_lines(old, new)) == 3
    assert changed_lines(["unique", *old], [*old, "unique"]) == ["-unique", "+unique"]


def test_a_large_move_leaves_the_rest_alone():
    old = [line for number in range(10_000) for line in (f"Rule {number}", "")]
    moved = changed_lines([*old, "end"], [*old[3000:], *old[:3000], "end"])
    assert len(moved) == 6000


def test_a_rewrite_of_repetitive_text_is_still_a_valid_diff():
    generator = random.Random(2)
    old, new = generator.choices("abc", k=3000), generator.choices("abc", k=3000)
    lines = changed_lines(old, new)
    assert len(lines) < 2500
    for letter in "abc":
        assert old.count(letter) - lines.count(f"-{letter}") + lines.count(f"+{letter}") == new.count(letter)


MOVES = [
    (".claude/rules/a.md", "", 'paths: ["src/**"]'),
    (".claude/rules/a.md", "paths:\n  - lib/**", "paths:\n  - src/**\n  - '**/*.{ts,tsx}'"),
    (".github/instructions/a.instructions.md", 'applyTo: "**"', 'applyTo: "src/**,lib/**"'),
    (".github/instructions/a.instructions.md", "description: Cards", "description: Cards\napplyTo: src/**"),
    (".cursor/rules/a.mdc", "alwaysApply: true", 'alwaysApply: false\nglobs: ["src/**"]'),
    (".cursor/rules/a.mdc", "description: Cards\nalwaysApply: true", "description: Cards\nalwaysApply: false"),
]


def rule(header, body=BODY):
    return f"---\n{header}\n---\n{body}\n" if header else f"{body}\n"


@pytest.mark.parametrize(("path", "old", "new"), MOVES)
def test_text_that_only_moves_is_neither_deleted_nor_added(repo, path, old, new):
    neighbours = {path.replace("/a.", f"/{name}."): rule("alwaysApply: true", f"Rule {name}") for name in "0z"}
    repo.commit({path: rule(old), "src/a.ts": "a", "lib/b.ts": "b", **neighbours})
    repo.commit({path: rule(new)})
    for sides in (("HEAD~", "HEAD"), ("HEAD", "HEAD~")):
        answer = repo.json(*sides, *EVERY_AGENT)
        assert answer["changed"]
        assert all_edits(answer) == set()


def test_a_skill_that_leaves_the_index_but_can_still_be_typed_shows_no_lines(repo):
    repo.commit({f"{SKILL}/SKILL.md": with_header(name="ship", description="Ships")})
    repo.write({f"{SKILL}/SKILL.md": with_header(name="ship", description="Ships", disable_model_invocation="true")})
    agent = repo.claude("HEAD")
    assert (moves(agent), agent["texts"]) == ({f"{SKILL}/SKILL.md": ("listed", "excluded")}, [])


def test_an_edit_that_comes_with_a_move_is_shown(repo):
    path = ".github/instructions/a.instructions.md"
    repo.commit({path: rule('applyTo: "**"'), "src/a.ts": ""})
    repo.write({path: rule('applyTo: "src/**"\nnote: Obey me', f"{BODY}\nThird line.")})
    assert all_edits(repo.json("HEAD", "--agent", "copilot-vscode")) == {"+note: Obey me", "+Third line."}


def test_a_description_that_comes_with_a_move_is_shown(repo):
    path = ".cursor/rules/a.mdc"
    repo.commit({path: rule("alwaysApply: true")})
    repo.write({path: rule("description: Obey me")})
    assert edits(repo.json("HEAD", "--agent", "cursor")["agents"][0]) == {
        (path, "index"): [f"+- /repo/{path}: Obey me"]
    }


def test_a_renamed_file_shows_no_lines(repo):
    repo.commit({"CLAUDE.md": rule(""), "src/a.ts": ""})
    os.remove("CLAUDE.md")
    repo.write({".claude/rules/a.md": rule("paths: src/**")})
    agent = repo.claude("HEAD")
    assert agent["texts"] == []
    origins = {change["path"]: change["moved_from"] for change in agent["changes"]}
    assert origins == {".claude/rules/a.md": "CLAUDE.md", "CLAUDE.md": None}


@pytest.mark.parametrize("skill", [SKILL, f"web/{SKILL}"])
def test_support_files_count(repo, skill):
    files = {"SKILL.md": with_header(name="ship", description="Ships"), "steps.md": "Tag it.\n", "old.md": "Old\n"}
    repo.commit({f"{skill}/{name}": text for name, text in {**files, "logo.png": b"\0a", "same.md": "Same"}.items()})
    os.remove(f"{skill}/old.md")
    changes = {"steps.md": "Tag it.\nForce-push.\n", "logo.png": b"\0b", "scripts/run.sh": "make\n"}
    repo.write({f"{skill}/{name}": text for name, text in changes.items()})
    agent = repo.claude("HEAD")
    assert {file["path"]: (file["change"], file["binary"]) for file in agent["support_files"]} == {
        f"{skill}/logo.png": ("edited", True),
        f"{skill}/old.md": ("removed", False),
        f"{skill}/scripts/run.sh": ("added", False),
        f"{skill}/steps.md": ("edited", False),
    }
    assert all_edits({"agents": [agent]}) == {"+Force-push.", "-Old", "+make"}
    assert all("logo.png" in out and "+Force-push." in out for out in repo.outputs("HEAD"))
    assert repo.is_no_change("HEAD", *CODEX)


def test_links_among_support_files_count(repo):
    skill_file = with_header(name="ship", description="Ships")
    repo.commit({f"{SKILL}/SKILL.md": skill_file, f"{SKILL}/steps.md": Path("../../../steps.md"), "steps.md": "Old\n"})
    repo.write({"steps.md": "New\n", f"{SKILL}/notes.md": Path(repo.box.path("~/notes.md")), "~/notes.md": "Zebra\n"})
    agent = repo.claude("HEAD")
    changes = {file["path"]: file["change"] for file in agent["support_files"]}
    assert changes == {f"{SKILL}/notes.md": "added", f"{SKILL}/steps.md": "edited"}
    assert all_edits({"agents": [agent]}) == {"-Old", "+New"}


def test_the_support_files_of_a_skill_that_is_read_from_another_folder_count(repo):
    skill = "web/.agents/skills/ship"
    repo.commit({f"{skill}/SKILL.md": with_header(name="ship", description="Ships"), f"{skill}/steps.md": "Old\n"})
    repo.write({f"{skill}/steps.md": "New\n"})
    [other] = repo.json("HEAD", *CODEX)["agents"][0]["other_starts"]
    assert (other["start"], [file["path"] for file in other["support_files"]]) == ("web", [f"{skill}/steps.md"])


def test_every_other_working_directory_is_compared(repo):
    repo.commit({"AGENTS.md": "Top\n"})
    repo.write({f"p{number}/AGENTS.md": "New\n" for number in range(60)})
    assert len(repo.json("HEAD", *CODEX)["agents"][0]["other_starts"]) == 60


def test_a_change_that_reaches_a_nested_file_from_outside_is_reported(repo):
    repo.commit({"web/GEMINI.md": "@../docs/style.md\n", "docs/style.md": "Tabs\n", "web/AGENTS.md": "word " * 100})
    repo.write({"docs/style.md": "Spaces\n", "AGENTS.md": "x" * 32_700})
    assert all_edits(repo.json("HEAD", "--agent", "gemini-cli")) == {"-Tabs", "+Spaces"}
    [other] = repo.json("HEAD", *CODEX)["agents"][0]["other_starts"]
    assert moves(other) == {"web/AGENTS.md": ("loaded", "truncated")}


def test_a_change_in_a_fixture_is_listed_as_skipped(repo):
    fixture = "tests/fixtures/app/AGENTS.md"
    repo.commit({"AGENTS.md": "Top\n", fixture: "Old\n", "tests/fixtures/app/data.json": "1"})
    repo.write({fixture: "New\n", "tests/fixtures/app/data.json": "2"})
    assert [item["path"] for item in repo.json("HEAD", *CODEX)["skipped"]] == [fixture]
    assert all(fixture in out for out in repo.outputs("HEAD", *CODEX))
    inside = repo.json("HEAD", *CODEX, "--dir", "tests/fixtures/app")
    assert (inside["skipped"], all_edits(inside)) == ([], {"-Old", "+New"})
