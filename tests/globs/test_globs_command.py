import json

import pytest
from sandbox import with_header

from whatloads.cli import main

RULES = ".github/instructions"


@pytest.fixture
def run(box, capsys, monkeypatch):
    box.write({"src/a.ts": "", "src/b.tsx": "", "pkg/src/c.ts": "", "docs/d.md": ""})
    box.write({".gitignore": "out/\nCLAUDE.local.md\n", "out/e.ts": "", "CLAUDE.local.md": "Mine"})
    box.write({f"{RULES}/ts.instructions.md": with_header("Types", applyTo='"**/*.ts, **/*.py"')})
    box.write({f"{RULES}/list.instructions.md": with_header("List", applyTo="[docs/**]")})
    box.write({f"{RULES}/plain.instructions.md": "Unscoped"})
    monkeypatch.chdir(box.repo)
    return lambda *words: (main(["globs", *words]), *capsys.readouterr())


@pytest.fixture
def answer(run):
    def answer(*words):
        code, out, _ = run("--format", "json", *words)
        assert code == 0
        return json.loads(out)

    return answer


def test_coverage_as_json(answer):
    found = answer()
    assert (found["schema"], found["agent"], found["files"]) == (1, "copilot-vscode", 8)
    misread, scoped = found["rules"]
    assert (misread["path"], misread["count"], misread["flag"]) == (f"{RULES}/list.instructions.md", 0, "dead")
    assert "a list" in misread["note"]
    tokens = scoped.pop("tokens")
    assert scoped == {
        "path": f"{RULES}/ts.instructions.md",
        "key": "applyTo",
        "line": 2,
        "patterns": ["**/*.ts", "**/*.py"],
        "counts": [2, 0],
        "count": 2,
        "flag": "redundant",
        "note": '"**/*.py" matches no file.',
        "matches": ["pkg/src/c.ts", "src/a.ts"],
    }
    assert found["dearest"] == [{"path": path, "tokens": tokens} for path in scoped["matches"]]
    assert found["unreached"]["folders"] == [{"path": ".github", "count": 3}, {"path": "docs", "count": 1}]


def test_coverage_as_text(run):
    out = run()[1]
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert "2 scoped rules over 8 files: 1 dead, 1 redundant" in lines
    assert "0 **/*.py (matches no file)" in lines
    assert "No scoped rule reaches 6 files, including these whole folders and types" in lines
    assert "a list, but must be a string" in out
    assert "plain.instructions.md" not in out


@pytest.mark.parametrize(
    ("agent", "counts"),
    [
        ("claude-code", [3, 0, 3]),
        ("copilot-vscode", [3, 0, 3]),
        ("copilot-cli", [2, 2, 3]),
        ("cursor", [2, 0, 0]),
        ("intent-coding", [2, 0, 0]),
        ("praisonai", [2, 0, 0]),
    ],
)
def test_patterns_are_tried_in_order_and_in_the_agents_dialect(answer, agent, counts):
    values = ["src/**", "./src/**", "*.{ts,tsx}"]
    rules = answer("--agent", agent, *(f"--pattern={value}" for value in values))["rules"]
    assert [(rule["path"], rule["count"]) for rule in rules] == [(None, count) for count in counts]


def test_a_pattern_is_split_as_a_value_and_counts_from_the_agents_root(answer, run):
    rule = answer("pkg", "--agent", "cursor", "--pattern", "src/*.ts, docs/**")["rules"][0]
    assert (rule["patterns"], rule["matches"]) == (["src/*.ts", "docs/**"], ["pkg/src/c.ts"])
    assert "**/*.ts  2 of 8 files\n  pkg/src/c.ts\n  src/a.ts\n" in run("--pattern", "**/*.ts")[1]


def test_odd_and_exploding_patterns_are_answers(answer):
    found = answer("--pattern", "{a,b}" * 12, "--pattern", "", "--pattern", "none/{[", "--pattern", "*.tsx")
    assert [rule["flag"] for rule in found["rules"]] == ["given-up", "dead", "dead", None]
    assert "gave up" in found["notices"][-1]["message"]


def test_an_agent_without_scoped_rules(answer, run):
    found = answer("--agent", "automaker")
    assert found["rules"] == []
    assert "has no rules that are scoped" in found["notices"][-1]["message"]
    code, out, err = run("--agent", "automaker", "--pattern", "*")
    assert (code, out) == (2, "")
    assert "claude-code" in err


def test_praisonai_says_that_attachments_fire_nothing(run):
    assert "conversation names" in run("--agent", "praisonai", "--pattern", "*.ts")[2]


def test_control_characters_in_a_name_take_no_effect(box, run):
    box.write({"src/\x1b[31m.ts": ""})
    out = run("--pattern", "src/**")[1]
    assert "␛[31m.ts" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(("pattern", "cause"), [("[", "bracket is never closed"), ("x{", "brace is never closed")])
def test_a_pattern_past_repair_still_gets_a_cause(run, pattern, cause):
    assert cause in run("--pattern", pattern)[1]


def test_a_long_list_leaves_out_the_patterns_of_rules_that_work(box, run):
    box.write({f"{RULES}/{at}.instructions.md": with_header(applyTo='"src/*.tsx"') for at in range(50)})
    brief = run()[1]
    assert (brief.count("src/*.tsx"), run("--all")[1].count("src/*.tsx")) == (0, 50)
    assert "Patterns are shown only for dead rules; --all" in brief
