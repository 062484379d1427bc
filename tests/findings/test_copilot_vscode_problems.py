from pathlib import Path

import pytest
from problem_cases import assert_case, pitfall, problems_of, rule, skill, summary, with_near_misses

R = ".github/instructions/a.instructions.md"
C = ".claude/rules/a.md"
S = ".github/skills/a/SKILL.md"
MAIN = ".github/copilot-instructions.md"
AGENT = ".github/agents/a.agent.md"
SETTINGS = ".vscode/settings.json"
SCOPED = rule("applyTo: 'lib/**'")
LINKS_ON = {SETTINGS: '{"chat.includeReferencedInstructions": true}'}
DEEP = ".github/skills/x/a/SKILL.md"
NAMED = '{\n"github.copilot.chat.codeGeneration.instructions": [{"file": "%s"}]}'


def of_rule(name, problem, text, corrected=SCOPED, **scenario):
    code, rest = problem.split(" ", 1)
    return pitfall(name, f"{code} {R}:{rest}", {R: text}, {R: corrected}, **scenario)


PITFALLS = [
    of_rule("no applyTo", "never-loads 1 missing:applyTo", "Be brief."),
    pitfall(
        "description only",
        f"never-loads {R}:1 missing:applyTo hint",
        {R: rule("description: x")},
        {".github/prompts/p.prompt.md": "#file:../instructions/a.instructions.md"},
    ),
    of_rule("list", "never-loads 2 type:applyTo", rule("applyTo: ['a/**', 'b/**']"), rule("applyTo: 'a/**, b/**'")),
    of_rule("map", "never-loads 2 type:applyTo", rule("applyTo: {a,b}/**"), rule("applyTo: **/*.{a,b}")),
    of_rule("empty", "never-loads 2 type:applyTo", rule("applyTo:")),
    of_rule(
        "wrong key", "never-loads 3 key:paths", rule("description: x", "paths: lib/**"), rule("paths: a", "applyTo: a")
    ),
    of_rule("bom", "never-loads 1 bom", "\ufeff" + SCOPED, SCOPED.replace("\n", "\r\n")),
    of_rule("blank line", "never-loads 1 front-matter-position", "\n" + SCOPED),
    of_rule(
        "lost key",
        "never-loads 2 yaml",
        rule('description: "a" b', "applyTo: a"),
        rule("description: a: b", "applyTo: a"),
    ),
    of_rule("two strings", "never-loads 2 yaml", rule('applyTo: "a", "b"'), rule('applyTo: "a, b"')),
    of_rule("negation", "wide-glob 2 pattern:!b/**", rule("applyTo: 'a/**, !b/**'")),
    of_rule("nothing but a negation", "dead-glob 2 pattern:!b/**", rule("applyTo: '!b/**'")),
    of_rule("rule in utf-16", "garbled-text 1 utf-16", SCOPED.encode("utf-16")),
    pitfall("skill in utf-16", f"garbled-text {S}:1 utf-16", {S: skill().encode("utf-16")}, {S: skill()}),
    pitfall(
        "agent linked into two folders",
        f"duplicate-text .claude/agents/a.md entry:{AGENT} hint",
        {"a.md": skill(), AGENT: Path("../../a.md"), ".claude/agents/a.md": Path("../../a.md")},
        {SETTINGS: '{"chat.agentFilesLocations": {".claude/agents": false}}'},
    ),
    pitfall(
        "copied agent",
        f"duplicate-text .github/agents/b.agent.md entry:{AGENT}",
        {AGENT: skill(), ".github/agents/b.agent.md": skill()},
        {AGENT: skill("other")},
    ),
    pitfall(
        "rule linked into two folders",
        f"duplicate-text {C} entry:{R} hint",
        {R: rule("description: x", "applyTo: a", "paths: a"), C: Path(f"../../{R}")},
        {C: None},
    ),
    pitfall(
        "prompt file with a built-in's name",
        "shadowed .github/prompts/fix.prompt.md by:/fix",
        {".github/prompts/fix.prompt.md": "x"},
        {".github/prompts/fix.prompt.md": rule("name: review")},
    ),
    pitfall(
        "hidden skill with a built-in's name",
        "shadowed .github/skills/debug/SKILL.md by:/debug",
        {".github/skills/debug/SKILL.md": skill("debug", "disable-model-invocation: true")},
        {".github/skills/debug/SKILL.md": skill("debug")},
    ),
    pitfall(
        "prompt file names an agent by its file",
        "ignored-setting .github/prompts/p.prompt.md:2 key:agent",
        {AGENT: skill("Auditor"), ".github/prompts/p.prompt.md": rule("agent: a")},
        {".github/prompts/p.prompt.md": rule("agent: Auditor"), ".github/prompts/q.prompt.md": rule("agent: Mine")},
    ),
    pitfall(
        "old folder of chat modes",
        "never-loads .github/chatmodes/a.chatmode.md folder",
        {".github/chatmodes/a.chatmode.md": "x"},
        {SETTINGS: '{"chat.agentFilesLocations": {".github/chatmodes": true}}'},
    ),
    pitfall(
        "glob that ends at a folder",
        f"ignored-setting {SETTINGS}:1 pattern:pkg/*/ai",
        {SETTINGS: '{"chat.instructionsFilesLocations": {"pkg/*/ai": true}}', "pkg/a/ai/a.instructions.md": SCOPED},
        {SETTINGS: '{"chat.instructionsFilesLocations": {"pkg/*/ai/**/*.instructions.md": true}}'},
        mentions="pkg/*/ai/**/*.instructions.md",
    ),
    pitfall(
        "mistyped location",
        f"ignored-setting {SETTINGS}:1 pattern:docs/rule hint",
        {SETTINGS: '{"chat.instructionsFilesLocations": {"docs/rule": true}}', "docs/rules/a.instructions.md": SCOPED},
        {SETTINGS: '{"chat.instructionsFilesLocations": {"docs/rules": true, "not/here/yet": true}}'},
    ),
    of_rule("everything too", "unscoped-rule 2 pattern:** hint", rule("applyTo: '**, *.ts'"), rule("applyTo: '**'")),
    pitfall(
        "not anchored",
        f"wide-glob {R}:2 pattern:lib/** hint",
        {R: SCOPED, "lib/a.ts": ""},
        {R: rule("applyTo: '**/lib/**'")},
        attach=["web/lib/a.ts"],
    ),
    pitfall("claude's rule, wrong key", f"unscoped-rule {C}:2 key:applyTo hint", {C: SCOPED}, {C: "Always."}),
    pitfall(
        "claude's rule, bom",
        f"unscoped-rule {C}:1 bom hint",
        {C: "\ufeff" + rule("paths: a/**")},
        {C: "\ufeff" + rule("description: x")},
    ),
    pitfall(
        "suffix",
        "never-loads .github/instructions/b.md name",
        {".github/instructions/b.md": "x"},
        {R: rule("applyTo: a", body="See b.md.")},
    ),
    pitfall(
        "deep skill",
        f"never-loads {DEEP} folder",
        {DEEP: skill()},
        {SETTINGS: '{"chat.agentSkillsLocations": {".github/skills/x": true}}'},
    ),
    pitfall(
        "deep agent",
        "never-loads .github/agents/x/a.agent.md folder",
        {".github/agents/x/a.agent.md": "x"},
        {".github/agents/x/a.agent.md": None, ".github/agents/x/notes.md": "x", ".claude/agents/x/a.md": "x"},
    ),
    pitfall("utf-16", f"garbled-text {MAIN}:1 utf-16", {MAIN: "é".encode("utf-16")}, {MAIN: "\ufeffé"}),
    pitfall("latin-1", f"garbled-text {MAIN}:2 encoding", {MAIN: "a\né".encode("latin-1")}, {MAIN: "a\né"}),
    pitfall(
        "import",
        "broken-import CLAUDE.md:1 import:docs/a.md hint",
        {"CLAUDE.md": "@docs/a.md", "docs/a.md": "x"},
        {"CLAUDE.md": "@AGENTS.md\n@acme/ui a@b.md", "AGENTS.md": "x"},
    ),
    pitfall("dead link", f"broken-import {MAIN}:1 import:a.md", LINKS_ON | {MAIN: "[a](a.md)"}, {SETTINGS: None}),
    pitfall(
        "anchor",
        f"broken-import {MAIN}:1 import:a.md#top",
        LINKS_ON | {MAIN: "[a](a.md#top)", ".github/a.md": "x"},
        {MAIN: "[a](a.md) [b](#top) [c](https://x.example/c.md)"},
    ),
    pitfall(
        "link out",
        f"outside-import {MAIN}:1 import:../../a.md",
        LINKS_ON | {MAIN: "[a](../../a.md)"},
        {MAIN: "[a](../a.md)", "a.md": "x"},
    ),
    pitfall(
        "no description",
        f"skill-dropped {S}:1 missing:description",
        {S: rule("name: a")},
        {S: rule("disable-model-invocation: true")},
    ),
    pitfall("skill with a bom", f"skill-dropped {S}:1 bom", {S: "\ufeff" + skill()}, {S: skill()}),
    pitfall(
        "description as a list",
        f"skill-dropped {S}:2 type:description",
        {S: rule("description: [a]")},
        {S: rule("description: '[a]'")},
    ),
    pitfall(
        "long description",
        f"truncated {S}:2 size",
        {S: rule("description: " + "x" * 1025)},
        {S: rule("description: " + "x" * 1024)},
    ),
    pitfall(
        "tags",
        f"garbled-text {S}:2 key:description hint",
        {S: rule("description: For <Button>.")},
        {S: rule("description: For a > b.")},
    ),
    pitfall(
        "namesake",
        f"shadowed {S} by:.agents/skills/a/SKILL.md",
        {S: skill(), ".agents/skills/a/SKILL.md": skill(body="No.")},
        {S: None, ".claude/skills/a/SKILL.md": skill()},
    ),
    pitfall(
        "broken settings",
        f"ignored-setting {SETTINGS}:1 syntax",
        {SETTINGS: '{"chat.useAgentSkills" true}'},
        {SETTINGS: '{"chat.useAgentSkills": true, /* on */}'},
    ),
    pitfall(
        "locations as a list",
        f"ignored-setting {SETTINGS}:1 type:chat.agentFilesLocations",
        {SETTINGS: '{"chat.agentFilesLocations": ["a"]}'},
        {SETTINGS: '{"chat.agentFilesLocations": {"a": true}}'},
    ),
    pitfall(
        "glob as a location",
        f"ignored-setting {SETTINGS}:1 pattern:a/*",
        {SETTINGS: '{"chat.agentSkillsLocations": {"a/*": true}}'},
        {SETTINGS: '{"chat.instructionsFilesLocations": {"a/*": true}}'},
    ),
    pitfall(
        "location outside",
        f"outside-import {SETTINGS}:1 import:~/a",
        {SETTINGS: '{"chat.agentSkillsLocations": {"~/a": true}}'},
        {SETTINGS: '{"chat.agentSkillsLocations": {"~/.claude/skills": false}}'},
    ),
    pitfall("named file", f"broken-import {SETTINGS}:2 import:a.md", {SETTINGS: NAMED % "a.md"}, {"a.md": "x"}),
    pitfall(
        "named file outside",
        f"outside-import {SETTINGS}:2 import:../a.md",
        {SETTINGS: NAMED % "../a.md"},
        {SETTINGS: "{}"},
    ),
    pitfall(
        "main file links out",
        "outside-import AGENTS.md link",
        {"AGENTS.md": Path("../a.md")},
        {"AGENTS.md": Path("a.md"), "a.md": "x"},
    ),
]


@pytest.mark.parametrize("case", with_near_misses(PITFALLS))
def test_pitfalls_and_near_misses(box, case):
    assert_case(box, "copilot-vscode", case)


def test_the_index_has_a_budget_only_with_the_skill_tool(box):
    skills = {f".github/skills/s{n:02}/SKILL.md": rule("description: " + "x" * 1000) for n in range(16)}
    assert problems_of(box, "copilot-vscode", skills) == ()
    problems = problems_of(box, "copilot-vscode", {SETTINGS: '{"github.copilot.chat.skillTool.enabled": true}'})
    assert summary(problems[-1]) == "skill-dropped .github/skills/s15/SKILL.md budget"


def test_the_fix_for_a_list_is_the_string(box):
    (problem,) = problems_of(box, "copilot-vscode", {R: rule("applyTo:", "  - a/**", "  - b/**")})
    assert problem.fix == "Write `applyTo: 'a/**, b/**'`."


def test_the_project_may_override_a_personal_skill(box):
    assert problems_of(box, "copilot-vscode", {S: skill(), "~/.copilot/skills/a/SKILL.md": "Mine."}, home=True) == ()


def test_a_skill_that_one_read_cuts_short_is_a_problem(box):
    (problem,) = problems_of(box, "copilot-vscode", {S: skill(body="line\n" * 2100)}, skills=["a"])
    assert summary(problem) == f"truncated {S}:2000 size"


@pytest.mark.parametrize(
    ("name", "expected"), [("a.sql", "never-loads a.sql:1 unreadable"), ("a.json", "ignored-setting a.json:1 syntax")]
)
def test_a_linked_source_file_in_utf_16_is_a_problem(box, name, expected):
    files = LINKS_ON | {MAIN: f"[a](../{name})", name: "x".encode("utf-16")}
    assert [summary(problem) for problem in problems_of(box, "copilot-vscode", files)] == [expected]
