"""Tests lines and file names that look right, but have a typo."""

import shutil
from pathlib import Path

import pytest
from auditing import findings_of
from problem_cases import problems_of

from whatloads import typo_trials
from whatloads.agents.registry import AGENTS
from whatloads.checks.audit import audit
from whatloads.cli import main

RULE = ".claude/rules/x.md"
TYPOS = [
    ('{}:\xa0"src/**"', "no-break space (U+00A0)"),
    ('\u200b{}: "src/**"', "zero width space (U+200B)"),
    ('{}\uff1a"src/**"', "fullwidth colon (U+FF1A)"),
    ("{} src/**", "no colon follows"),
    ('{} = "src/**"', "no colon follows"),
    ('{}:"src/**"', "no space follows"),
]


def rule(header):
    return f"---\n{header}\n---\nUse tabs.\n"


@pytest.mark.parametrize(("line", "words"), TYPOS)
@pytest.mark.parametrize(
    ("agent", "path", "key", "severity"),
    [
        ("claude-code", RULE, "paths", "warning"),
        ("copilot-cli", ".github/instructions/x.instructions.md", "applyTo", "warning"),
        ("intent-coding", ".agents/instructions/x.md", "appliesTo", "hint"),
    ],
)
def test_a_typo_that_unscopes_a_rule_is_named(box, agent, path, key, severity, line, words):
    [finding] = findings_of(box, {path: rule(line.format(key)), "src/a.ts": ""}, agent, code="unscoped-rule")
    assert (finding.severity, finding.line) == (severity, 2)
    assert words in finding.message
    assert words in box.context(agent).file_statuses[path].reason


def test_a_typo_is_named_where_the_rule_waits_either_way(box):
    [finding] = findings_of(box, {".cursor/rules/a.mdc": rule("\u200bglobs: src/**"), "src/a.ts": ""}, "cursor")
    assert (finding.code, finding.severity, "U+200B" in finding.message) == ("never-loads", "hint", True)


def test_a_typo_in_a_list_is_named(box):
    [finding] = findings_of(box, {RULE: rule('paths:\n\xa0\xa0- "src/**"'), "src/a.ts": ""}, "claude-code")
    assert (finding.code, finding.line, "U+00A0" in finding.message) == ("unscoped-rule", 3, True)


@pytest.mark.parametrize(
    "header", ['description: Attention\xa0: oui\npaths: "src/**"', "paths are relative to the root", "description: A"]
)
def test_prose_is_no_typo(box, header):
    assert findings_of(box, {RULE: rule(header), "src/a.ts": ""}, "claude-code") == []


def test_a_typo_is_nothing_to_an_agent_that_reads_no_front_matter(box):
    assert findings_of(box, {"AGENTS.md": rule("paths src/**")}, "codex") == []


def test_a_hint_for_an_agent_that_is_not_recorded_says_that_it_is_assumed(box):
    files = {
        ".cursor/rules/a.mdc": rule("alwaysapply: true"),
        ".github/instructions/a.instructions.md": rule("applyto: src/**"),
    }
    [assumed], [known] = (findings_of(box, {**files, "src/a.ts": ""}, agent) for agent in ("cursor", "copilot-cli"))
    assert (assumed.severity, "wrong letter case (assumed" in assumed.message) == ("hint", True)
    assert (known.severity, "assumed" in known.message) == ("warning", False)


@pytest.mark.parametrize(
    ("path", "right", "severity"),
    [
        (".github/copilot_instructions.md", "copilot-instructions.md", "warning"),
        (".github/copilot-instruction.md", "copilot-instructions.md", "warning"),
        ("copilot_instructions.md", ".github/copilot-instructions.md", "warning"),
        ("CLAUDE.md.md", "CLAUDE.md", "warning"),
        ("apps/CLAUDE.MD", "CLAUDE.md", "warning"),
        ("apps/AGENTS.MD", "AGENTS.md", "warning"),
        ("apps/AGENTS.md.txt", "AGENTS.md", "warning"),
        ("apps/GEMINI.markdown", "GEMINI.md", "warning"),
        (".cursor_rules", ".cursorrules", "warning"),
        ("apps/AGENT.md", "AGENTS.md", "hint"),
    ],
)
def test_a_misspelt_main_file(box, path, right, severity):
    [finding] = (
        finding for finding in findings_of(box, {"AGENTS.md": "Top\n", path: "Use tabs.\n"}) if finding.path == path
    )
    assert (finding.code, finding.severity) == ("never-loads", severity)
    assert finding.fix.endswith(f" {right}.")


@pytest.mark.parametrize(
    "files",
    [
        {"docs/agent.md": "A page.", "docs/copilot_instructions.md": "A page.", "public/agents.txt": "Hello."},
        {"AGENT.md": Path("AGENTS.md")},
        {"AGENT.md": "@AGENTS.md\n"},
        {"agents/review/AGENT.md": rule("name: review")},
        {"templates/CLAUDE.md.txt": "For new projects."},
    ],
)
def test_a_like_name_that_is_no_typo(box, files):
    assert findings_of(box, {"AGENTS.md": "Top\n", **files}, code="never-loads") == []


def test_an_empty_override_is_one_finding(box):
    files = {"AGENTS.md": "Top\n", "AGENTS.override.md": "", "web/AGENTS.md": "Web\n"}
    assert [finding.code for finding in findings_of(box, files, "codex")] == ["shadowed"]


def test_trust_is_given_in_the_settings(box):
    files = {".codex/config.toml": 'developer_instructions = "Hi"\n'}
    [finding] = findings_of(box, files, "codex", home=True, options={"interactive": "false"})
    assert 'trust_level = "trusted"' in finding.fix
    assert "--trust" not in finding.fix


def test_the_exclusion_that_a_fix_suggests_works(box):
    [finding] = findings_of(box, {".claudeignore": "old/\n", "CLAUDE.md": "Top", "old/CLAUDE.md": "Old"}, "claude-code")
    box.write({".claude/settings.json": f'{{"claudeMdExcludes": [{finding.fix.split()[1]}]}}', "old/a.ts": "a"})
    assert box.context(attach=["old/a.ts"]).file_statuses["old/CLAUDE.md"].status == "excluded"


@pytest.mark.parametrize("gone", ["plain", "web"])
def test_a_folder_that_goes_in_mid_run_is_left_out(box, gone):
    files = {"AGENTS.md": "Top\n", "web/AGENTS.md": "Web\n", "web/a.ts": "", "plain/a.ts": ""}
    project, scenario = box.write(files).ask(None, home=False)
    project.tree()
    shutil.rmtree(box.repo / gone)
    project.store.forget([box.path(gone)])
    costs = audit(project, scenario, ("claude-code", "codex", "copilot-cli"), costs=True).costs
    assert {cost.start for cost in costs} == {".", "web"} - {gone}


def test_globs_keeps_rules_that_are_always_on_apart(box, capsys):
    box.write({RULE: rule("globs: src/**"), ".claude/rules/y.md": rule("path: src/**"), "src/a.ts": ""})
    box.write({".claude/rules/z.md": rule("paths: src/**"), ".claude/rules/plain.md": "No scope."})
    main(["globs", str(box.repo), "--agent", "claude-code"])
    scoped, _, always = capsys.readouterr().out.partition("2 rules with patterns are sent on every turn")
    assert "1 scoped rule over" in scoped
    assert "everything" not in scoped + always
    assert "path (line 2) does nothing" in always
    assert "plain.md" not in scoped + always


def test_each_file_is_searched_for_typos_once_and_nothing_is_rebuilt_without_one(box, monkeypatch):
    files = {f".claude/rules/r{number}.md": rule("paths: src/**") for number in range(3)}
    project, scenario = box.write(files).ask("claude-code", home=False)
    context = project.context(scenario)
    disk = project.disk(scenario)
    monkeypatch.setattr(disk, "content", lambda path: pytest.fail(f"{path} was read again"))
    unchanged = typo_trials.explained(context, disk, lambda _: pytest.fail("it was rebuilt"), audit=True)
    assert unchanged is context


def test_a_typo_that_is_saved_later_is_found(box):
    project, scenario = box.write({RULE: rule("paths: src/**"), "src/a.ts": ""}).ask("claude-code", home=False)
    assert project.context(scenario, audit=True).problems == ()
    box.write({RULE: rule("paths = src/**")})
    project.changed([box.path(RULE)])
    [problem] = project.context(scenario, audit=True).problems
    assert (problem.code, problem.line, problem.key) == ("unscoped-rule", 2, "key-colon")


@pytest.mark.parametrize("agent", ["claude-code", "copilot-cli", "intent-coding", "praisonai"])
def test_a_blank_line_above_the_front_matter_is_named_for_every_agent(box, agent):
    [problem] = problems_of(box, agent, {RULE: "\n" + rule('paths: ["src/**"]')})
    assert (problem.code, problem.line, problem.key) == ("unscoped-rule", 1, "front-matter-position")
    assert "blank line" in box.context(agent).file_statuses[RULE].reason


@pytest.mark.parametrize(
    ("name", "renamed"),
    [
        ("api.md", "api.instructions.md"),
        ("api.instruction.md", "api.instructions.md"),
        ("api.instructions.txt", "api.instructions.md"),
        ("api.md.txt", "api.instructions.md"),
        ("api.v2.md", "api.v2.instructions.md"),
    ],
)
def test_the_suggested_name_keeps_all_of_the_old_one_but_its_ending(box, name, renamed):
    [problem] = problems_of(box, "copilot-cli", {f".github/instructions/{name}": "Use tabs."})
    assert problem.fix == f"Rename it to {renamed}."


@pytest.mark.parametrize("agent", [agent for agent in AGENTS.values() if agent.scoping], ids=lambda agent: agent.id)
def test_an_agent_declares_the_key_that_scopes_its_rules(agent):
    scope = agent.scoping.read(f"/repo/{agent.scoping.new_rule.format('a')}", b"Use tabs.")
    assert scope.key in agent.profile.keys.patterns
