from pathlib import Path

import pytest
from problem_cases import assert_case, pitfall, problems_of, rule, skill, summary, with_near_misses

R = ".cursor/rules/a.mdc"
MD = ".cursor/rules/b.md"
S = ".cursor/skills/a/SKILL.md"
SCOPED = rule("globs: src/**")
MANUAL = rule("description:", "globs:", "alwaysApply: false")


def of_rule(name, problem, text, corrected=SCOPED):
    code, rest = problem.split(" ", 1)
    return pitfall(name, f"{code} {R}:{rest}", {R: text}, {R: corrected})


PITFALLS = [
    pitfall(".md", f"never-loads {MD} name", {MD: SCOPED}, {MD: None, ".cursor/rules/README.md": "x"}),
    pitfall(
        ".md that no rule names",
        f"never-loads {MD} name",
        {MD: "x", R: SCOPED},
        {R: rule("globs: a", body="See @b.md")},
    ),
    pitfall(
        "RULE.md",
        "never-loads .cursor/rules/a/RULE.md name",
        {".cursor/rules/a/RULE.md": SCOPED, ".cursor/rules/a/more.md": "x"},
        {R: SCOPED},
    ),
    of_rule("no front matter", "never-loads 1 no-front-matter", "Be brief.", MANUAL),
    pitfall("among manual rules", f"never-loads {R}:1 no-front-matter hint", {R: "x", f"{MD}c": MANUAL}, {R: MANUAL}),
    of_rule("title above", "never-loads 1 front-matter-position", "# Title\n" + SCOPED, "\ufeff\n" + SCOPED),
    pitfall(
        "cursorignore",
        "never-loads AGENTS.md cursorignore hint",
        {"AGENTS.md": "x", ".cursorignore": "*.md"},
        {".cursorignore": "AGENTS.md"},
    ),
    pitfall("too long", "truncated AGENTS.md:1 size", {"AGENTS.md": "x" * 102_401}, {"AGENTS.md": "x" * 102_400}),
    of_rule(
        "second header",
        "never-loads 1 front-matter-position hint",
        rule("globs:", body=SCOPED),
        rule("globs:", body="x\n" + SCOPED),
    ),
    of_rule("no key", "never-loads 1 missing:alwaysApply hint", rule("title: x"), rule("description: x")),
    of_rule(
        "other agents' key", "never-loads 2 key:paths", rule("paths: src/**"), rule("paths: src/**", "globs: src/**")
    ),
    of_rule(
        "void globs",
        "unscoped-rule 3 key:alwaysApply",
        rule("globs: src/**", "alwaysApply: true"),
        rule("globs: **/*", "alwaysApply: true"),
    ),
    of_rule(
        "quoted true", "never-loads 2 type:alwaysApply hint", rule('alwaysApply: "true"'), rule("alwaysApply: true")
    ),
    of_rule("unclosed", "never-loads 1 yaml hint", "---\nglobs: a\nBe brief."),
    pitfall(
        "top only",
        f"dead-glob {R}:2 pattern:*.ts hint",
        {R: rule("globs: *.ts"), "a.ts": "", "a.config.js": ""},
        {R: rule("globs: **/*.ts, *.config.js")},
    ),
    of_rule("list", "never-loads 2 type:globs hint", rule('globs: ["src/**"]')),
    of_rule("negation", "wide-glob 2 pattern:!b/** hint", rule("globs: a/**,!b/**")),
    pitfall(
        "skill, top only",
        f"dead-glob {S}:4 pattern:*.ts hint",
        {S: skill("a", "paths: '*.ts'"), "a.ts": ""},
        {S: skill("a", "paths: '**/*.ts'")},
    ),
    pitfall(
        "namesake",
        f"shadowed {S} by:.agents/skills/a/SKILL.md hint",
        {S: skill(), ".agents/skills/a/SKILL.md": skill(body="No.")},
        {S: skill(body="No.")},
    ),
    pitfall(
        "subagent",
        "shadowed .cursor/agents/b.md by:.cursor/agents/a.md",
        {".cursor/agents/a.md": skill(), ".cursor/agents/b.md": skill(body="No.")},
        {".cursor/agents/b.md": None, ".claude/agents/a.md": skill(body="No.")},
    ),
    pitfall("dangling link", "never-loads CLAUDE.md link", {"CLAUDE.md": Path("AGENTS.md")}, {"AGENTS.md": "x"}),
    pitfall("dangling skill", f"skill-dropped {S} link", {S: Path("text.md")}, {".cursor/skills/a/text.md": skill()}),
    pitfall(
        "dangling subagent",
        "never-loads .cursor/agents/a.md link",
        {".cursor/agents/a.md": Path("a.txt")},
        {".cursor/agents/a.txt": skill()},
    ),
]


@pytest.mark.parametrize("case", with_near_misses(PITFALLS))
def test_pitfalls_and_near_misses(box, case):
    assert_case(box, "cursor", case)


def test_packages_may_each_have_their_own_version_of_a_skill(box):
    files = {f"web/{S}": skill(), f"api/{S}": skill(body="No.")}
    assert problems_of(box, "cursor", files, attach=["web/a.ts", "api/a.ts"]) == ()


def test_a_nested_rule_is_checked_once_an_attachment_reaches_it(box):
    problems = problems_of(box, "cursor", {f"web/{R}": "Be brief."}, attach=["web/a.ts"])
    assert list(map(summary, problems)) == [f"never-loads web/{R}:1 no-front-matter"]
