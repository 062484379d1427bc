"""Tests the checks that are the same for every agent."""

import json
from pathlib import Path

import pytest
from auditing import findings_of, places, skill
from sandbox import with_header

from whatloads.checks import credentials
from whatloads.checks.sent_text import sent_texts

RULE_OF_COPILOT = ".github/instructions/a.instructions.md"
APPROVED = "hasClaudeMdExternalIncludesApproved"
PASSAGE = "".join(f"- Rule number {n} says to keep every function short and every name plain.\n" for n in range(5))
OTHER = "".join(f"- Another matter, number {n}, is the order of the imports in a module.\n" for n in range(9))


def test_a_copy_is_duplicate_text(box):
    [finding] = findings_of(box, {"AGENTS.md": "Use tabs.\n", "CLAUDE.md": "Use tabs.\n\n"}, "copilot-vscode", "cursor")
    assert (finding.code, finding.path, finding.severity) == ("duplicate-text", "CLAUDE.md", "warning")
    assert finding.problem.related == "AGENTS.md"


def test_a_shared_passage_is_found_at_its_line(box):
    files = {"CLAUDE.md": PASSAGE, ".claude/rules/a.md": f"# Style\n\n{PASSAGE}"}
    assert places(findings_of(box, files)) == [("duplicate-text", ".claude/rules/a.md", 3)]


def test_a_passage_that_is_little_of_both_files_is_a_hint(box):
    files = {"CLAUDE.md": PASSAGE + OTHER, "web/CLAUDE.md": PASSAGE + OTHER.upper()}
    assert [(finding.path, finding.severity) for finding in findings_of(box, files)] == [("web/CLAUDE.md", "hint")]


def test_scattered_lines_are_all_counted_and_not_called_a_passage(box):
    files = {"CLAUDE.md": f"{PASSAGE}Use A.\nBe brief.\n", ".claude/rules/a.md": f"Be brief.\nUse B.\n{PASSAGE}"}
    [finding] = findings_of(box, files)
    assert finding.problem.effect == "6 lines of this file are sent twice in one prompt"
    assert finding.fix.startswith("The two files differ elsewhere.")


def test_a_file_that_an_import_loads_again(box):
    [finding] = findings_of(box, {"AGENTS.md": PASSAGE, "CLAUDE.md": "@AGENTS.md\n"}, "copilot-cli")
    assert (finding.code, finding.path, finding.severity) == ("duplicate-text", "AGENTS.md", "warning")
    assert finding.problem.related == "CLAUDE.md"


def test_an_agent_that_repeats_every_file_is_one_hint(box):
    [finding] = findings_of(box, {f".praisonai/rules/r{n}.md": f"Rule {n}.\n" for n in range(6)}, "praisonai")
    assert (finding.code, finding.severity, len(finding.copies)) == ("duplicate-text", "hint", 5)


@pytest.mark.parametrize(
    ("files", "agent"),
    [({"CLAUDE.md": "@AGENTS.md\n"}, "copilot-cli"), ({"CLAUDE.local.md": Path("AGENTS.md")}, "cursor")],
)
def test_an_import_or_link_that_another_agent_needs_is_no_warning(box, files, agent):
    findings = findings_of(box, {"AGENTS.md": PASSAGE, **files}, "claude-code", agent)
    assert [(finding.code, finding.severity, finding.agents) for finding in findings] == [
        ("duplicate-text", "hint", (agent,))
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": f"# Style\n{PASSAGE}", ".claude/rules/a.md": f"# Style\n{OTHER}"},
        {"CLAUDE.md": PASSAGE * 2},
        {"a/CLAUDE.md": PASSAGE, "b/CLAUDE.md": PASSAGE},
    ],
)
def test_no_duplicate_text(box, files):
    assert findings_of(box, files) == []


@pytest.mark.parametrize("others", [{}, {".github/copilot-instructions.md": "Be brief.\n"}])
def test_an_import_that_doubles_a_file_is_reported_whatever_else_is_there(box, others):
    [finding] = findings_of(box, {"AGENTS.md": PASSAGE, "CLAUDE.md": "@AGENTS.md\n", **others})
    assert (finding.severity, finding.agents) == ("hint", ("copilot-cli",))
    assert finding.fix.startswith("Replace CLAUDE.md with a symbolic link to AGENTS.md")


def test_many_links_that_one_agent_sends_twice_are_one_hint(box):
    for number in range(5):
        box.write({f"p{number}/AGENTS.md": f"Package {number}.\n", f"p{number}/CLAUDE.local.md": Path("AGENTS.md")})
    [finding] = findings_of(box, {}, "claude-code", "cursor")
    assert (finding.severity, finding.agents, len(finding.copies)) == ("hint", ("cursor",), 4)


def test_the_link_that_replaces_an_import_fixes_it_and_loses_no_text(box):
    [finding] = findings_of(box, {"AGENTS.md": PASSAGE, "CLAUDE.md": "@AGENTS.md\n\nMore.\n"}, "copilot-cli")
    assert finding.fix.startswith("Move the rest of CLAUDE.md into AGENTS.md")
    (box.repo / "CLAUDE.md").unlink()
    assert findings_of(box, {"CLAUDE.md": Path("AGENTS.md")}, "claude-code", "copilot-cli") == []
    assert PASSAGE.strip() in box.context("claude-code").prompt


@pytest.mark.parametrize(
    ("text", "key", "severity"),
    [
        (skill("other"), "value:name", "warning"),
        (skill("My_Skill"), "value:name", "warning"),
        (skill("a" * 65), "size:name", "warning"),
        ("---\ndescription: Does it.\n---\nDo it.\n", "missing:name", "warning"),
        (skill("a", description="word " * 250), "size:description", "warning"),
        (skill("a", description="Use when: it fails"), "yaml", "warning"),
        (skill("a", compatibility="x" * 501), "size:compatibility", "warning"),
        (skill("a", metadata="{version: 1.0}"), "type:metadata", "hint"),
        (skill("a", allowed_tools="[Read, Grep]"), "type:allowed-tools", "hint"),
        (skill("a", licence="MIT"), "key:licence", "hint"),
        (skill("a", "line\n" * 500), "length", "hint"),
    ],
)
def test_a_breach_of_the_skill_format(box, text, key, severity):
    findings = findings_of(box, {".claude/skills/a/SKILL.md": text}, "claude-code")
    assert [(finding.code, finding.problem.key, finding.severity) for finding in findings] == [
        ("skill-format", key, severity)
    ]


def test_a_valid_skill_may_have_keys_of_an_agents_own(box):
    text = skill("pdf-2", license="MIT", metadata='{version: "1.0"}', allowed_tools="Read Grep", model="opus")
    assert findings_of(box, {".claude/skills/pdf-2/SKILL.md": text.replace("\n", "\r\n")}) == []


def rule(*patterns):
    return {".claude/rules/a.md": "---\npaths:\n" + "".join(f'  - "{p}"\n' for p in patterns) + "---\nText.\n"}


SOURCES = {"src/api/orders.ts": "", "lib/b.ts": ""}


@pytest.mark.parametrize(("pattern", "severity"), [("./src/api/*.ts", "warning"), ("scr/api/*.ts", "hint")])
def test_a_dead_glob_has_its_line_and_its_repair(box, pattern, severity):
    [finding] = findings_of(box, {**SOURCES, **rule("lib/*.ts", pattern)})
    assert (finding.code, finding.line, finding.severity) == ("dead-glob", 4, severity)
    assert '"src/api/*.ts"' in finding.fix


def test_a_rule_for_files_that_are_gone(box):
    assert places(findings_of(box, {**SOURCES, **rule("legacy/**/*.rb")})) == [("dead-glob", ".claude/rules/a.md", 3)]


def test_a_rule_for_future_files_can_be_ignored_as_its_fix_says(box):
    [finding] = findings_of(box, {**SOURCES, **rule("**/*.rs")})
    assert finding.message == '"**/*.rs" matches no file, so this rule never loads for the repository\'s current files.'
    assert findings_of(box, ignore_list_from_the_fix(finding)) == []


def test_a_rule_for_every_chat_can_be_ignored_as_its_fix_says(box):
    scoped = {f".claude/rules/r{n}.md": with_header(f"Rule {n}.", paths="src/**") for n in range(8)}
    [finding] = findings_of(box, {**SOURCES, **scoped, ".claude/rules/flags.md": "word " * 300})
    assert (finding.code, "to silence this hint" in finding.fix) == ("unscoped-rule", True)
    assert findings_of(box, ignore_list_from_the_fix(finding)) == []


def ignore_list_from_the_fix(finding):
    entry = finding.fix.split('"')[1].replace("PATH", finding.path)
    return {".whatloads.toml": f'ignore = ["{entry}"]'}


@pytest.mark.parametrize(
    "patterns",
    [
        ["**/*.{ts,tsx}"],
        ["**/*.ts", "**/*.tsx", "**/*.mts", "**/*.js"],
        ["src/**/*.ts", "test/**/*.ts"],
        ["**/*.ts", "!**/*.spec.ts"],
        ["dist/**"],
    ],
)
def test_a_harmless_pattern_is_not_dead(box, patterns):
    assert findings_of(box, {**SOURCES, ".gitignore": "dist/\n", **rule(*patterns)}, code="dead-glob") == []


def test_a_rule_in_home_is_not_held_to_this_repository(box):
    assert findings_of(box, {"~/.claude/rules/go.md": with_header(paths='"**/*.go"')}, "claude-code", home=True) == []


def test_a_credential_is_found_in_each_copy_and_where_the_agent_has_rewritten_it(box):
    token = "_aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz1A2"
    files = {
        ".claude/rules/one.md": f"Use ghp{token}\n",
        ".claude/rules/two.md": f"Use ghp{token}\n",
        ".claude/skills/s/SKILL.md": f'---\nname: s\ndescription: "Use \\x67hp{token}"\n---\nDo it.\n',
    }
    project, scenario = box.write(files).ask(agent="claude-code")
    context = project.context(scenario)
    problems = [
        problem for sent in sent_texts(context) for problem in credentials.problems(project.disk(), context, sent)
    ]
    assert {problem.path for problem in problems} == set(files)


def test_an_imported_secret_is_named_and_never_quoted(box):
    files = {"CLAUDE.md": "Rules.\nSee @.env\n", ".env": "KEY=hunter2\U000e0041\U000e0042\n"}
    findings = findings_of(box, files)
    assert ("outside-import", "CLAUDE.md", 2) in places(findings)
    assert "hunter2" not in repr(findings)
    assert "AB" not in repr(findings)


@pytest.mark.parametrize("name", ["docs/secrets.md", "example.env.txt", "sample.env", "keys.json"])
def test_a_file_about_secrets_is_none(box, name):
    assert findings_of(box, {"CLAUDE.md": f"See @{name}\n", name: "Text.\n"}) == []


def test_an_import_from_outside_is_one_finding_with_or_without_home(box):
    files = {
        "CLAUDE.md": "@~/notes.md\n",
        "~/notes.md": "Private words.\n",
        "~/.claude.json": json.dumps({"projects": {box.repo.as_posix(): {APPROVED: True}}}),
    }
    for home in (True, False):
        findings = findings_of(box, files if home else {}, home=home)
        assert places(findings) == [("outside-import", "CLAUDE.md", 1)]
        assert "Private" not in repr(findings)


def test_the_users_own_file_may_import_from_home(box):
    files = {"~/.claude/CLAUDE.md": "@more.md\n", "~/.claude/more.md": "More."}
    assert findings_of(box, files, "claude-code", home=True) == []


@pytest.mark.parametrize(
    ("path", "agent", "meant"),
    [
        ("copilot-instructions.md", "copilot-vscode", ".github/copilot-instructions.md"),
        (".github/api.instructions.md", "copilot-vscode", ".github/instructions/api.instructions.md"),
        (".cursor/api.mdc", "cursor", ".cursor/rules/api.mdc"),
        (".claude/skill/pdf/SKILL.md", "claude-code", ".claude/skills/pdf/SKILL.md"),
        (".agents/pdf/SKILL.md", "codex", ".agents/skills/pdf/SKILL.md"),
        ("AGENTS.local.md", "codex", "AGENTS.md"),
    ],
)
def test_a_near_miss_says_where_the_file_belongs(box, path, agent, meant):
    [finding] = findings_of(box, {path: skill("pdf")}, agent)
    assert (finding.code, finding.path, finding.agents) == ("never-loads", path, (agent,))
    assert meant in finding.fix


@pytest.mark.parametrize(
    "path",
    [
        "instructions/go.instructions.md",
        "skills/pdf/SKILL.md",
        "rules/go.mdc",
        "agents/a.agent.md",
        "docs/agents.md",
        ".claude/skills/README.md",
        ".github/instructions/README.md",
    ],
)
def test_a_catalogue_or_a_readme_is_no_near_miss(box, path):
    assert findings_of(box, {path: "Text."}, "claude-code", "copilot-vscode", "cursor", "codex") == []


def test_a_near_miss_for_an_agent_that_is_not_covered_has_no_finding(box):
    assert findings_of(box, {".cursor/api.mdc": "Text."}, "claude-code") == []


@pytest.mark.parametrize(
    "files",
    [
        {".claude/skills/shared.md": "Notes for all skills."},
        {".claude/skills/shared.md": skill("shared"), "CLAUDE.md": "First read .claude/skills/shared.md."},
        {"AGENTS.local.md": "Mine."},
    ],
)
def test_a_file_that_may_be_meant_for_reading_is_a_hint(box, files):
    assert [(finding.code, finding.severity) for finding in findings_of(box, files, "claude-code")] == [
        ("never-loads", "hint")
    ]


@pytest.mark.parametrize("agent", ["claude-code", "codex", "opencode", "copilot-cli", "cursor"])
def test_a_nested_file_that_repeats_the_roots(box, agent):
    [finding] = findings_of(box, {"AGENTS.md": PASSAGE, "web/AGENTS.md": f"{PASSAGE}More.\n"}, agent)
    assert (finding.code, finding.path, finding.severity) == ("duplicate-text", "web/AGENTS.md", "warning")


@pytest.mark.parametrize("agent", ["copilot-cli", "copilot-vscode"])
def test_a_space_in_braces_kills_one_choice(box, agent):
    files = {RULE_OF_COPILOT: with_header(applyTo='"**/*.{ts, tsx}"'), "src/a.ts": "", "src/b.tsx": ""}
    [finding] = findings_of(box, files, agent)
    assert (finding.code, finding.line, finding.severity) == ("dead-glob", 2, "warning")


def test_an_import_of_the_wrong_kind_is_one_finding_on_the_importer(box):
    assert places(findings_of(box, {"CLAUDE.md": "@a.mdc\n", "a.mdc": "Text."})) == [("broken-import", "CLAUDE.md", 1)]
