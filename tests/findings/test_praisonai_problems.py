from pathlib import Path

import pytest
from problem_cases import assert_case, lines, pitfall, problems_of, rule, summary, with_near_misses

R = ".praisonai/rules/a.md"
CONFIG = ".praisonai/config.yaml"
SCOPED = rule("activation: glob", "globs: ['src/*.py']")
CHAIN = {"AGENTS.md": "@1.md"} | {f"{n}.md": f"x @{n + 1}.md" for n in range(1, 7)} | {"7.md": "x"}
JSON = {"surface": "run-json"}


def of_rule(name, problem, text, corrected=SCOPED, **scenario):
    code, rest = problem.split(" ", 1)
    return pitfall(name, f"{code} {R}:{rest}", {R: text}, {R: corrected}, **scenario)


PITFALLS = [
    of_rule("string globs", "never-loads 3 type:globs", rule("activation: glob", "globs: src/*.py")),
    pitfall(
        "cursor's rule",
        "never-loads .cursor/rules/a.mdc:2 type:globs hint",
        {".cursor/rules/a.mdc": rule("globs: src/**")},
        {".cursor/rules/a.mdc": rule("globs: [src/**]", "alwaysApply: true")},
    ),
    pitfall(
        "claude's rule",
        "unscoped-rule .claude/rules/a.md:2 key:paths hint",
        {".claude/rules/a.md": rule("paths: src/**")},
        {".claude/rules/a.md": "Always."},
    ),
    of_rule("yaml", "never-loads 2 yaml", rule("globs: *.py")),
    of_rule("priority", "never-loads 2 type:priority", rule("priority: high"), rule("priority: '5'")),
    of_rule(
        "unknown activation", "never-loads 2 type:activation", rule("activation: globs"), rule("activation: manual")
    ),
    of_rule(
        "no activation",
        "unscoped-rule 2 missing:activation",
        rule("globs: [src/*.py]"),
        rule("globs: [src/*.py]", "activation: always"),
    ),
    of_rule("no globs", "never-loads 2 missing:globs", rule("activation: glob")),
    of_rule("ai_decision", "unscoped-rule 2 type:activation hint", rule("activation: ai_decision")),
    of_rule(
        "false is not off", "unscoped-rule 2 key:alwaysApply", rule("alwaysApply: false"), rule("alwaysApply: true")
    ),
    of_rule("bom", "unscoped-rule 1 bom", "\ufeff" + SCOPED, "\ufeff" + rule("description: x")),
    of_rule(
        "folder is void",
        "wide-glob 3 pattern:lib/**/*.py",
        rule("activation: glob", "globs: ['lib/**/*.py']"),
        rule("activation: glob", "globs: ['**/*.py', 'lib/**']"),
    ),
    of_rule(
        "no expression",
        "agent-refuses 3 pattern:a(/**",
        rule("activation: glob", "globs: ['a(/**']"),
        options={"model": "a/b"},
    ),
    of_rule("latin-1", "never-loads 2 encoding", "a\né".encode("latin-1"), "a\né"),
    of_rule("rule's size", "truncated 120 size", lines(121), lines(90)),
    of_rule("system copy", "truncated 100 size hint", lines(110), lines(90)),
    pitfall(
        "left out",
        f"truncated {R}:1 budget",
        {"AGENTS.md": "x" * 9956, R: "Be brief."},
        {"AGENTS.md": "x"},
        options={"surface": "code"},
    ),
    pitfall(
        "subfolder",
        "never-loads .praisonai/rules/x/a.md folder",
        {".praisonai/rules/x/a.md": "x"},
        {".praisonai/rules/x/a.md": None, ".claude/rules/x/a.md": "x"},
    ),
    pitfall(
        "ending",
        "never-loads .praisonai/rules/a.markdown name",
        {".praisonai/rules/a.markdown": "x"},
        {".praisonai/rules/a.markdown": None, R: "x"},
    ),
    pitfall(
        "namesake",
        f"shadowed {R} by:.praisonai/rules/a.txt",
        {R: "x", ".praisonai/rules/a.txt": "y"},
        {".praisonai/rules/a.txt": "x"},
    ),
    pitfall(
        "wrong base",
        f"broken-import {R}:1 import:notes/b.txt",
        {R: "@notes/b.txt", ".praisonai/rules/notes/b.txt": "x"},
        {R: "@./notes/b.txt, a@b.org and @acme/ui"},
    ),
    pitfall(
        "full stop",
        "broken-import AGENTS.md:1 import:a.md.",
        {"AGENTS.md": "See @a.md.", "a.md": "x"},
        {"AGENTS.md": "See @a.md, then."},
    ),
    pitfall(
        "import from home",
        "outside-import AGENTS.md:1 import:~/a.md",
        {"AGENTS.md": "@~/a.md"},
        {"AGENTS.md": "`@~/a.md`"},
    ),
    pitfall("seventh level", "broken-import 6.md:1 import:7.md", CHAIN, {"AGENTS.md": "@2.md"}),
    pitfall(
        "link out",
        "outside-import AGENTS.md link",
        {"AGENTS.md": Path("../a.md")},
        {"AGENTS.md": Path("a.md"), "a.md": "x"},
    ),
    pitfall(
        "global file",
        "never-loads ~/.praisonai/AGENTS.md folder",
        {"~/.praisonai/AGENTS.md": "x"},
        {"~/.praisonai/rules/a.md": "@~/.praisonai/AGENTS.md"},
        home=True,
    ),
    pitfall(
        "folder between",
        "never-loads web/AGENTS.md folder hint",
        {"web/AGENTS.md": "x"},
        {"web/AGENTS.md": None, "api/AGENTS.md": "x"},
        start="web/src",
    ),
    pitfall("the root's rules", f"never-loads {R} folder hint", {R: "x"}, {R: None, "PRAISON.md": "x"}, start="web"),
    pitfall(
        "unused instructions",
        f"ignored-setting {CONFIG}:1 key:instructions hint",
        {CONFIG: "instructions: a.md"},
        {CONFIG: "model: a"},
    ),
    pitfall(
        "missing instructions",
        f"broken-import {CONFIG}:1 import:a.md",
        {CONFIG: "instructions: a.md"},
        {"a.md": "x"},
        options=JSON,
    ),
    pitfall(
        "url",
        f"outside-import {CONFIG}:1 import:https://a.example/a",
        {CONFIG: "instructions: https://a.example/a"},
        {CONFIG: "instructions: []"},
        options=JSON,
    ),
    pitfall("broken settings", f"ignored-setting {CONFIG}:1 syntax", {CONFIG: "a: b: c"}, {CONFIG: "a: b"}),
    pitfall(
        "max_chars",
        "ignored-setting .praisonai/config.toml type:max_chars",
        {".praisonai/config.toml": "[rules]\nmax_chars = '9'"},
        {".praisonai/config.toml": "[rules]\nmax_chars = 9"},
        options={"surface": "chat"},
    ),
]


@pytest.mark.parametrize("case", with_near_misses(PITFALLS))
def test_pitfalls_and_near_misses(box, case):
    assert_case(box, "praisonai", case)


@pytest.mark.parametrize(("surface", "expected"), [("code", ["agent-refuses . key:no_rules"]), ("run", [])])
def test_a_flag_that_the_command_lacks_is_refused(box, surface, expected):
    problems = problems_of(box, "praisonai", {}, options={"surface": surface, "no_rules": "true"})
    assert list(map(summary, problems)) == expected


def test_the_library_fails_on_a_file_that_is_not_utf8(box):
    problems = problems_of(box, "praisonai", {"AGENTS.md": "é".encode("utf-16")}, options={"surface": "library"})
    assert list(map(summary, problems)) == ["never-loads AGENTS.md:1 utf-16", "agent-refuses AGENTS.md encoding"]


def test_an_example_or_an_address_is_no_broken_import(box):
    text = "```\n@docs/example.md\n```\nSee https://cdn.example/kit@1.0/README.md and @acme/ui.\n"
    assert problems_of(box, "praisonai", {"AGENTS.md": text}) == ()


def test_a_cut_says_what_is_lost(box):
    (problem,) = problems_of(box, "praisonai", {"AGENTS.md": lines(150)})
    assert "12,000 characters" in problem.message
    assert "line 120 and 30 more lines" in problem.message


def test_legacy_settings_that_do_not_parse_are_a_problem(box):
    problems = problems_of(box, "praisonai", {"~/.praison/config.toml": "="}, home=True)
    assert list(map(summary, problems)) == ["ignored-setting ~/.praison/config.toml:1 syntax"]


@pytest.mark.parametrize(("count", "advises_priority"), [(110, True), (130, False)])
def test_only_a_shared_budget_is_fixed_by_a_priority(box, count, advises_priority):
    (problem,) = problems_of(box, "praisonai", {R: lines(count)})
    assert ("`priority`" in problem.fix) is advises_priority
