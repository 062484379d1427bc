"""Tests each code that the agents report, with a repository that has it and one that comes close."""

import json

import pytest
from auditing import findings_of, skill
from sandbox import with_header

from whatloads.checks.codes import ABOUT
from whatloads.model import Code

RULE = ".claude/rules/a.md"
SKILL = ".agents/skills/a/SKILL.md"
SUBAGENT = ".claude/agents/a.md"
EVERYWHERE = {"src/a.ts": ""}

# The code, an agent, the file that is at fault, the files that cause the finding, and the near miss.
CASES = [
    (
        "never-loads",
        "copilot-vscode",
        ".github/instructions/a.md",
        {".github/instructions/a.md": with_header(applyTo="src/**")},
        {".github/instructions/a.instructions.md": with_header(applyTo="src/**")},
    ),
    (
        "never-loads",
        "cursor",
        ".cursor/rules/a.md",
        {".cursor/rules/a.md": with_header(alwaysApply="true")},
        {".cursor/rules/a.mdc": with_header(alwaysApply="true"), ".cursor/rules/README.md": "Our rules."},
    ),
    ("unscoped-rule", "claude-code", RULE, {RULE: with_header(globs="src/**")}, {RULE: with_header(description="All")}),
    (
        "broken-import",
        "claude-code",
        ".claude/CLAUDE.md",
        {".claude/CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Rules.\n"},
        {
            ".claude/CLAUDE.md": "@../AGENTS.md\nAsk me@example.org or @sam about @acme/ui and `@gone.md`.\n",
            "AGENTS.md": "Rules.\n",
        },
    ),
    (
        "shadowed",
        "codex",
        "AGENTS.md",
        {"AGENTS.md": "Rules.\n", "AGENTS.override.md": ""},
        {"AGENTS.md": "Rules.\n", "AGENTS.override.md": "Rules.\n"},
    ),
    ("truncated", "codex", "AGENTS.md", {"AGENTS.md": "Rule 1.\n" * 4097}, {"AGENTS.md": "Rule 1.\n" * 4096}),
    ("skill-dropped", "codex", SKILL, {SKILL: "---\nname: a\n---\nDo it.\n"}, {SKILL: skill("a")}),
    (
        "outside-import",
        "claude-code",
        "CLAUDE.md",
        {"CLAUDE.md": "@../shared/rules.md\n"},
        {"CLAUDE.md": "@shared/rules.md\n", "shared/rules.md": "Rules.\n"},
    ),
    ("agent-refuses", "opencode", "opencode.json", {"opencode.json": "{"}, {"opencode.json": "{ // loose\n}"}),
    (
        "wide-glob",
        "claude-code",
        RULE,
        {RULE: with_header(paths="src/**"), "web/src/b.ts": ""},
        {RULE: with_header(paths="src/**"), "web/b.ts": ""},
    ),
    (
        "narrow-glob",
        "claude-code",
        RULE,
        {RULE: with_header(paths="Tests/*.cs"), "Tests/Base.cs": "", **{f"Tests/a/{n}Tests.cs": "" for n in "ABCDE"}},
        {RULE: with_header(paths="Tests/*.cs"), "Tests/Base.cs": "", **{f"Tests/a/{n}Mock.cs": "" for n in "ABCDE"}},
    ),
    ("garbled-text", "codex", "AGENTS.md", {"AGENTS.md": "Rules.".encode("utf-16")}, {"AGENTS.md": "\ufeffRules."}),
    (
        "ignored-setting",
        "claude-code",
        ".claude/settings.json",
        {".claude/settings.json": json.dumps({"claudeMdExcludes": [RULE]}), RULE: "Old."},
        {".claude/settings.json": json.dumps({"claudeMdExcludes": [f"**/{RULE}"]}), RULE: "Old."},
    ),
    (
        "no-instructions",
        "claude-code",
        SUBAGENT,
        {"CLAUDE.md": "Rules.", SUBAGENT: with_header(name="a", description="Helps.", omitClaudeMd="true")},
        {"CLAUDE.md": "Rules.", SUBAGENT: with_header(name="a", description="Helps.")},
    ),
]
each_case = pytest.mark.parametrize(
    ("code", "agent", "path", "pitfall", "near_miss"), CASES, ids=[f"{case[0]}, {case[1]}" for case in CASES]
)


@each_case
def test_the_pitfall_is_one_finding(box, code, agent, path, pitfall, near_miss):
    findings = findings_of(box, EVERYWHERE | pitfall, agent)
    assert [(finding.code, finding.path, finding.agents) for finding in findings] == [(code, path, (agent,))]


@each_case
def test_the_near_miss_is_none(box, code, agent, path, pitfall, near_miss):
    assert findings_of(box, EVERYWHERE | near_miss, agent) == []


def test_every_code_is_described():
    assert list(ABOUT) == list(Code)
