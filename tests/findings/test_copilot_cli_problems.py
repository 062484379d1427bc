from pathlib import Path

import pytest
from problem_cases import assert_case, pitfall, problems_of, rule, skill, summary, with_near_misses

R = ".github/instructions/a.instructions.md"
C = ".claude/rules/a.md"
S = ".github/skills/a/SKILL.md"
P = ".github/agents/a.agent.md"
SCOPED = rule("applyTo: 'src/**'")
CHAIN = {"AGENTS.md": "@1.md"} | {f"{n}.md": f"@{n + 1}.md" for n in range(1, 9)} | {"9.md": "x"}
HOME_SETTINGS = "~/.copilot/settings.json"


def of_rule(name, problem, text, corrected=SCOPED):
    code, rest = problem.split(" ", 1)
    return pitfall(name, f"{code} {R}:{rest}", {R: text}, {R: corrected})


def of_skill(name, problem, text, corrected=None):
    return pitfall(name, f"skill-dropped {S}:{problem}", {S: text}, {S: corrected or skill()})


PITFALLS = [
    of_rule("no applyTo", "unscoped-rule 1 missing:applyTo hint", rule("description: x"), rule("applyTo: '**'")),
    of_rule("unquoted item", "unscoped-rule 3 yaml", rule("applyTo:", "  - **/*.ts"), rule("applyTo: **/*.ts")),
    of_rule("wrong key", "unscoped-rule 2 key:globs", rule("globs: src/**"), rule("paths: src/**")),
    of_rule("empty hides paths", "unscoped-rule 2 type:applyTo", rule("applyTo:", "paths: src/**")),
    of_rule("blank line", "unscoped-rule 1 front-matter-position", "\n" + SCOPED, "\ufeff" + SCOPED),
    of_rule("unclosed", "unscoped-rule 1 yaml", "---\napplyTo: src/**\n\nBe brief."),
    of_rule(
        "excluded",
        "never-loads 3 key:excludeAgent hint",
        rule("applyTo: a", "excludeAgent: coding-agent"),
        rule("applyTo: a", "excludeAgent: code-review"),
    ),
    of_rule("negation", "wide-glob 2 pattern:!*.test.ts", rule("applyTo: '*.ts, !*.test.ts'")),
    pitfall("claude's rule", f"unscoped-rule {C}:3 yaml hint", {C: rule("paths:", "  - **/*.ts")}, {C: "Always."}),
    pitfall(
        "a package's pattern",
        f"dead-glob web/{R}:2 pattern:src/**",
        {f"web/{R}": SCOPED, "web/src/a.ts": ""},
        {f"web/{R}": rule("applyTo: web/src/**")},
    ),
    pitfall(
        "suffix",
        "never-loads .github/instructions/b.md name",
        {".github/instructions/b.md": "x"},
        {".github/instructions/b.md": None, ".github/instructions/README.md": "x"},
    ),
    pitfall(
        "linked subfolder",
        "never-loads .github/instructions/x link",
        {".github/instructions/x": Path("../../docs"), "docs/a.md": "x"},
        {".github/instructions/x": None, ".github/instructions": Path("../docs")},
    ),
    pitfall(
        ".claude/CLAUDE.md", "never-loads .claude/CLAUDE.md folder hint", {".claude/CLAUDE.md": "x"}, {"AGENTS.md": "y"}
    ),
    pitfall(
        "missing import",
        "broken-import AGENTS.md:2 import:docs/a.md",
        {"AGENTS.md": "x\n@docs/a.md"},
        {"AGENTS.md": "@acme/ui, a@b.md, @user, @next.js and `@a.md`"},
    ),
    pitfall(
        "anchor",
        "broken-import AGENTS.md:1 import:a.md#x",
        {"AGENTS.md": "@a.md#x", "a.md": "x"},
        {"AGENTS.md": "@a.md."},
    ),
    pitfall(
        "import from home",
        "outside-import AGENTS.md:1 import:~/a.md",
        {"AGENTS.md": "@~/a.md"},
        {"AGENTS.md": "`@~/a.md`"},
    ),
    pitfall(
        "import from above",
        "outside-import AGENTS.md:1 import:../a.md",
        {"AGENTS.md": "@../a.md"},
        {"AGENTS.md": "@./a.md", "a.md": "x"},
    ),
    pitfall("ninth level", "broken-import 8.md:1 import:9.md", CHAIN, {"AGENTS.md": "@2.md"}),
    pitfall(
        "import in GEMINI.md",
        "broken-import GEMINI.md:1 import:a.md hint",
        {"GEMINI.md": "@a.md", "a.md": "x"},
        {"AGENTS.md": "@a.md"},
    ),
    pitfall(
        "import in a rule",
        f"broken-import {R}:4 import:../a.md hint",
        {R: rule("applyTo: '**'", body="@../a.md"), ".github/a.md": "x"},
        {".github/a.md": None},
    ),
    pitfall("utf-16", "garbled-text AGENTS.md:1 utf-16", {"AGENTS.md": "é".encode("utf-16")}, {"AGENTS.md": "é"}),
    pitfall("latin-1", "garbled-text GEMINI.md:1 encoding", {"GEMINI.md": "é".encode("latin-1")}, {"GEMINI.md": "é"}),
    pitfall(
        "nested link out",
        "outside-import web/AGENTS.md link",
        {"web/AGENTS.md": Path("../../a.md"), "../a.md": "x"},
        {"web/AGENTS.md": Path("../a.md"), "a.md": "x"},
    ),
    of_skill(
        "hint as a list",
        "4 type:argument-hint",
        skill("a", "argument-hint: [file]"),
        skill("a", "argument-hint: '[file]'"),
    ),
    of_skill("colon", "2 yaml", rule("description: Use when: x"), rule("description: 'Use when: x'")),
    of_skill("no front matter", "1 no-front-matter", "Do it.", rule("name: a")),
    of_skill("late front matter", "1 front-matter-position", "\n" + skill()),
    of_skill("long name", "2 key:name", skill("a" * 65), skill("a" * 64)),
    of_skill("long description", "2 size", rule("description: " + "x" * 1025), rule("description: " + "x" * 1024)),
    pitfall(
        "claude's command",
        "skill-dropped .claude/commands/a.md:2 type:argument-hint hint",
        {".claude/commands/a.md": rule("argument-hint: [file]")},
        {".claude/commands/a.md": "Do it."},
    ),
    pitfall(
        "namesake",
        f"shadowed .github/skills/b/SKILL.md by:{S}",
        {S: skill(), ".github/skills/b/SKILL.md": skill(body="No.")},
        {".github/skills/b/SKILL.md": None, ".claude/skills/a/SKILL.md": skill(body="No.")},
    ),
    pitfall(
        "loose SKILL.md",
        f"shadowed {S} by:.github/skills/SKILL.md",
        {S: skill(), ".github/skills/SKILL.md": skill("b")},
        {".github/skills/SKILL.md": None, ".github/skills/a/b/SKILL.md": skill("b")},
    ),
    pitfall(
        "agent without a description", f"never-loads {P}:1 missing:description", {P: rule("name: a")}, {P: skill()}
    ),
    pitfall("agent that links to nothing", f"never-loads {P} link", {P: Path("../../a.md")}, {"a.md": skill()}),
    pitfall(
        "agent that links out",
        f"outside-import {P} link",
        {P: Path("../../../a.md"), "../a.md": skill()},
        {P: Path("../../a.md"), "a.md": skill()},
    ),
    pitfall(
        "imported data in utf-16",
        "never-loads a.json:1 unreadable",
        {"AGENTS.md": "@a.json", "a.json": "{}".encode("utf-16")},
        {"a.json": "{}"},
    ),
    pitfall(
        "personal agent",
        f"shadowed {P} by:~/.copilot/agents/a.md",
        {P: skill(), "~/.copilot/agents/a.md": skill(body="No.")},
        {"~/.copilot/agents/a.md": None, ".claude/agents/a.md": skill(body="No.")},
        home=True,
    ),
    pitfall(
        "tilde",
        f"ignored-setting {HOME_SETTINGS} pattern:~/a",
        {HOME_SETTINGS: '{"skillDirectories": ["~/a"]}'},
        {HOME_SETTINGS: '{"skillDirectories": ["a"]}'},
        home=True,
    ),
    pitfall(
        "broken settings",
        f"ignored-setting {HOME_SETTINGS}:1 syntax",
        {HOME_SETTINGS: '{"disabledSkills": "a"}'},
        {HOME_SETTINGS: "{}"},
        home=True,
    ),
    pitfall("add-dir", "agent-refuses more key:add-dir", {}, {"more/a": ""}, options={"add-dir": "more"}),
]


@pytest.mark.parametrize("case", with_near_misses(PITFALLS))
def test_pitfalls_and_near_misses(box, case):
    assert_case(box, "copilot-cli", case)


@pytest.mark.parametrize(("count", "dropped"), [(13, []), (14, ["skill-dropped .github/skills/s13/SKILL.md budget"])])
def test_the_index_ends_at_its_budget(box, count, dropped):
    skills = {f".github/skills/s{n:02}/SKILL.md": rule("description: " + "x" * 1000) for n in range(count)}
    assert list(map(summary, problems_of(box, "copilot-cli", skills))) == dropped


def test_an_import_written_from_the_root_names_the_path_that_was_tried(box):
    (problem,) = problems_of(box, "copilot-cli", {".github/copilot-instructions.md": "@docs/a.md", "docs/a.md": "x"})
    assert problem.key == "import:docs/a.md"
    assert ".github/docs/a.md" in problem.message
    assert problem.fix == "Write `@../docs/a.md`."


def test_a_pattern_with_a_line_break_is_quoted_on_one_line(box):
    (problem,) = problems_of(box, "copilot-cli", {R: rule('applyTo: "!a\\nb"')})
    assert problem.message.startswith("`!a b`")


def test_a_subfolder_may_override_a_skill(box):
    assert problems_of(box, "copilot-cli", {S: skill(), f"web/{S}": skill(body="No.")}, start="web") == ()


def test_a_hidden_skill_names_the_file_that_hides_it(box):
    (problem,) = problems_of(box, "copilot-cli", {S: skill(), ".github/skills/SKILL.md": skill("b")})
    assert (problem.path, problem.related) == (S, ".github/skills/SKILL.md")
