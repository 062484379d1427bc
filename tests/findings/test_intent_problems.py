from pathlib import Path

import pytest
from problem_cases import assert_case, pitfall, problems_of, rule, skill, summary, with_near_misses

R = ".agents/instructions/a.md"
S = ".agents/skills/a/SKILL.md"
P = "intent/.agents/agents/a.agent.md"
CURSORS = ".cursor/rules/a.mdc"
SOLUTION = {
    "intent/Shop.isln": '<solution><applications><application name="Shop" relativePath="shop.application.config" />'
    "</applications></solution>",
    "intent/shop.application.config": '<application location="../Shop" />',
    "Shop/Program.cs": "",
}
SCOPED = rule("appliesTo: ['src/**']")


def definition(context="context: coding"):
    return rule("name: A", context, "tools: [glob]", "description: Helps")


def in_solution(name, problem, path, text, proper):
    return pitfall(name, problem, SOLUTION | {path: text}, {path: None, proper: text})


PITFALLS = [
    pitfall("empty key", f"unscoped-rule {R}:2 type:appliesTo", {R: rule("appliesTo:")}, {R: rule("description: x")}),
    pitfall("misspelt key", f"unscoped-rule {R}:2 key:glob", {R: rule("glob: src/**")}, {R: rule("globs: src/**")}),
    pitfall(
        "false is not off",
        f"unscoped-rule {R}:2 key:alwaysApply",
        {R: rule("alwaysApply: false")},
        {R: rule("alwaysApply: false", "paths: src/**")},
    ),
    pitfall(
        "cursor's rule on request",
        f"unscoped-rule {CURSORS}:2 key:alwaysApply hint",
        {CURSORS: rule("description: x")},
        {CURSORS: rule("alwaysApply: true")},
    ),
    pitfall(
        "void patterns",
        f"unscoped-rule {R}:3 key:alwaysApply",
        {R: rule("paths: src/**", "alwaysApply: true")},
        {R: rule("paths: '**'", "alwaysApply: true")},
    ),
    pitfall("broken yaml", f"unscoped-rule {R}:2 yaml hint", {R: rule("globs: *.ts")}, {R: rule("description: a: b")}),
    pitfall(
        "late header",
        f"unscoped-rule {R}:1 front-matter-position hint",
        {R: "\n" + SCOPED},
        {R: "An example:\n\n" + SCOPED},
    ),
    pitfall(
        "negation",
        f"wide-glob {R}:2 pattern:!src/gen/** hint",
        {R: rule("paths: ['src/**', '!src/gen/**']")},
        {R: SCOPED},
    ),
    pitfall(
        "top only",
        f"dead-glob {R}:2 pattern:*.cs hint",
        {R: rule("paths: ['*.cs']"), "Program.cs": ""},
        {R: rule("paths: ['*.cs', '**/*.cs']")},
    ),
    pitfall(
        "needs a folder",
        f"dead-glob {R}:2 pattern:**/*.cs hint",
        {R: rule("paths: ['**/*.cs']")},
        {R: rule("paths: ['**.cs']")},
        attach=["Program.cs"],
    ),
    pitfall(
        "commas",
        f"never-loads {R}:2 type:paths hint",
        {R: rule("paths: a/**, b/**")},
        {R: None, CURSORS: rule("globs: a/**, b/**")},
    ),
    pitfall("mdc", "never-loads .agents/instructions/a.mdc name", {f"{R}c": SCOPED}, {f"{R}c": None, CURSORS: SCOPED}),
    pitfall(
        "suffix",
        "never-loads .github/instructions/a.md name",
        {".github/instructions/a.md": "x"},
        {".github/instructions/a.md": None, ".github/instructions/README.md": "x"},
    ),
    pitfall(
        "subfolder",
        "never-loads .agents/instructions/x/b.md folder hint",
        {".agents/instructions/x/b.md": "x"},
        {R: "See x/b.md.", ".claude/rules/x/c.md": "x"},
    ),
    pitfall("dangling link", f"never-loads {R} link", {R: Path("../../gone.md")}, {"gone.md": "x"}),
    pitfall(
        "link out",
        f"outside-import {R} link",
        {R: Path("../../../x.md"), "../x.md": "x"},
        {R: Path("../../x.md"), "x.md": "x"},
    ),
    pitfall("headless skill", f"skill-dropped {S}:1 no-front-matter hint", {S: "Do it."}, {S: skill()}),
    pitfall(
        "deep skill",
        "never-loads .agents/skills/a/b/SKILL.md folder hint",
        {".agents/skills/a/b/SKILL.md": skill("b")},
        {S: skill()},
    ),
    pitfall(
        "namesake",
        f"shadowed {S} by:.claude/skills/b/SKILL.md",
        {S: skill(), ".claude/skills/b/SKILL.md": skill(body="No.")},
        {".claude/skills/b/SKILL.md": skill()},
    ),
    pitfall(
        "unknown context",
        f"never-loads {P}:3 type:context",
        SOLUTION | {P: definition("context: code")},
        {P: definition("context: modeling")},
    ),
    pitfall(
        "no description",
        f"never-loads {P}:1 missing:description hint",
        SOLUTION | {P: rule("name: A", "context: coding", "tools: [glob]")},
        {P: definition()},
    ),
    pitfall(
        "no context",
        f"never-loads {P}:1 missing:context hint",
        SOLUTION | {P: definition("icon: x")},
        {P: definition()},
    ),
    pitfall(
        "broken definition",
        f"never-loads {P}:3 yaml hint",
        SOLUTION | {P: definition("context: a: b")},
        {P: definition()},
    ),
    pitfall(
        "broken solution", "ignored-setting intent/Shop.isln:1 syntax", {"intent/Shop.isln": "<solution>"}, SOLUTION
    ),
    in_solution(
        "definition's name",
        "never-loads intent/.agents/agents/a.md name",
        "intent/.agents/agents/a.md",
        definition(),
        P,
    ),
    in_solution(
        "definition in output",
        "never-loads Shop/.agents/agents/a.agent.md folder",
        "Shop/.agents/agents/a.agent.md",
        definition(),
        P,
    ),
    in_solution(
        "inside .agents", "never-loads Shop/.agents/AGENTS.md folder", "Shop/.agents/AGENTS.md", "x", "Shop/AGENTS.md"
    ),
    in_solution(
        "INTENT.md",
        "never-loads Shop/.agents/INTENT.md folder",
        "Shop/.agents/INTENT.md",
        "x",
        "intent/.agents/INTENT.md",
    ),
    pitfall("rule in the root", f"never-loads {R} folder", SOLUTION | {R: "x"}, {"intent/.agents": Path("../.agents")}),
    pitfall(
        "AGENTS.md in the root",
        "never-loads AGENTS.md folder hint",
        SOLUTION | {"AGENTS.md": "x"},
        {"Shop/AGENTS.md": "y"},
    ),
]


@pytest.mark.parametrize("case", with_near_misses(PITFALLS))
def test_pitfalls_and_near_misses(box, case):
    assert_case(box, "intent-coding", case)


def test_modeling_wants_its_main_file_inside_dot_agents(box):
    problems = problems_of(box, "intent-modeling", SOLUTION | {"intent/AGENTS.md": "x"})
    assert [(summary(problem), problem.fix) for problem in problems] == [
        ("never-loads intent/AGENTS.md folder", "Move it to intent/.agents, or link to it from there.")
    ]


@pytest.mark.parametrize("agent", ["intent-coding", "intent-modeling"])
def test_a_folder_that_is_both_roots_holds_the_files_of_both(box, agent):
    shared = {"intent/shop.application.config": '<application location="." />'}
    files = {"intent/AGENTS.md": "x", "intent/.agents/INTENT.md": "y", P: definition()}
    assert problems_of(box, agent, SOLUTION | shared | files) == ()


def test_an_application_is_checked_without_listing_the_repository(box):
    project, asked = box.write(SOLUTION | {"Shop/.agents/AGENTS.md": "x"}).ask("intent-coding", start="Shop")
    assert [problem.path for problem in project.context(asked, explain_unread=False, audit=True).problems] == [
        "Shop/.agents/AGENTS.md"
    ]


def test_an_application_may_override_the_repositorys_skill(box):
    assert problems_of(box, "intent-coding", SOLUTION | {S: skill(), f"Shop/{S}": skill(body="No.")}) == ()


def test_a_link_that_git_ignores_is_taken_to_be_made_in_each_clone(box):
    assert problems_of(box, "intent-modeling", SOLUTION | {R: "x", ".gitignore": "bin/\n/intent/.agents/\n"}) == ()


def test_a_root_that_serves_several_solutions_is_only_a_hint(box):
    problems = problems_of(box, "intent-modeling", SOLUTION | {R: "x", "other/Other.isln": "<solution />"})
    assert list(map(summary, problems)) == [f"never-loads {R} folder hint"]


def test_a_link_to_an_agent_definition_is_checked_like_any_other(box):
    problems = problems_of(box, "intent-coding", SOLUTION | {P: Path("gone.md")})
    assert list(map(summary, problems)) == [f"never-loads {P} link"]
