"""Tests which scenarios an audit tries, and how problems become findings."""

from dataclasses import replace
from pathlib import Path

import pytest
from auditing import audit_of, findings_of, places, skill
from sandbox import with_header

from whatloads.checks.audit import audit
from whatloads.errors import UsageError

HIDDEN = "a\u202eb\n"
LONG = "".join(f"Line {n} of a long file.\n" for n in range(1000))


def test_files_that_count_only_from_their_own_folder_are_reached(box):
    files = {"AGENTS.md": LONG, "web/AGENTS.md": LONG.upper(), "api/AGENTS.md": "Short.\n"}
    [finding] = findings_of(box, files, "codex")
    assert (finding.code, finding.path, finding.severity) == ("truncated", "web/AGENTS.md", "warning")


def test_a_folder_that_holds_only_settings_is_a_start(box):
    findings = findings_of(box, {"AGENTS.md": "Rules.", "web/opencode.json": "{"}, "opencode")
    assert [(finding.code, finding.path, finding.severity) for finding in findings] == [
        ("agent-refuses", "web/opencode.json", "error")
    ]


def test_the_imports_of_a_nested_file_are_reached(box):
    files = {"web/CLAUDE.md": "@notes.md\n", "web/notes.md": HIDDEN}
    assert places(findings_of(box, files)) == [("hidden-text", "web/notes.md", 1)]


def test_what_is_wrong_only_from_another_start_is_a_hint_that_names_it(box):
    files = {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Rules.\n", "web/CLAUDE.md": "Web.\n"}
    [finding] = findings_of(box, files, "claude-code")
    assert (finding.path, finding.severity) == ("CLAUDE.md", "hint")
    assert (finding.problem.key, "web" in finding.message) == ("subfolder", True)


def test_a_start_in_a_subfolder_leaves_out_what_lies_beside_it(box):
    files = {"AGENTS.md": HIDDEN, "web/AGENTS.md": "c\u202ed", "api/AGENTS.md": "e\u202ef"}
    assert [finding.path for finding in findings_of(box, files, "codex", start="web")] == ["AGENTS.md", "web/AGENTS.md"]


@pytest.mark.parametrize("folder", ["tests/fixtures/a", "src/__fixtures__", "test/data", "vendor/lib", "t/{{name}}"])
def test_fixtures_and_vendored_code_have_no_finding(box, folder):
    files = {f"{folder}/CLAUDE.md": f"@gone.md {HIDDEN}", f"{folder}/.claude/skills/a.md": "Text."}
    assert findings_of(box, files, "claude-code", "codex") == []
    assert findings_of(box, {}, "claude-code", start=folder) != []


def test_a_template_counts_once_it_really_loads(box):
    files = {"CLAUDE.md": "@templates/a.md\n", "templates/a.md": HIDDEN, ".claude/skills/examples/SKILL.md": skill("b")}
    assert [finding.path for finding in findings_of(box, files)] == [
        ".claude/skills/examples/SKILL.md",
        "templates/a.md",
    ]


def test_build_output_has_no_finding(box):
    assert findings_of(box, {".gitignore": "dist/\n", "dist/CLAUDE.md": HIDDEN}, "claude-code") == []


def test_an_agent_that_is_only_presumed_gives_hints_about_anothers_files(box):
    files = {"AGENTS.md": "Rules.\n", "CLAUDE.md": "@AGENTS.md\n\n<!-- A note for people. -->\n"}
    result = audit_of(box, files)
    assert "copilot-cli" in result.agents
    assert {finding.severity for finding in result.findings} == {"hint"}
    named = findings_of(box, {}, "copilot-cli")
    assert {each.severity for each in named} == {"warning"}
    assert {finding.code for finding in named} == {finding.code for finding in result.findings}


def test_a_pattern_is_held_to_the_dialect_of_its_own_agent(box):
    files = {".claude/rules/a.md": with_header(paths='["src/"]'), "src/a.ts": ""}
    assert findings_of(box, files, "claude-code", "copilot-cli", "copilot-vscode", code="dead-glob") == []


def test_a_link_and_its_target_are_one_finding(box):
    files = {".agents/skills/a/SKILL.md": skill("a", HIDDEN), ".claude/skills": Path("../.agents/skills")}
    [finding] = findings_of(box, files, "claude-code", "codex")
    assert (finding.path, finding.agents) == (".agents/skills/a/SKILL.md", ("claude-code", "codex"))
    result = audit_of(box, {".whatloads.toml": 'ignore = ["hidden-text:.agents/**"]'}, "claude-code", "codex")
    assert (result.findings, result.ignored) == ((), 1)


def test_many_copies_are_one_finding(box):
    [finding] = findings_of(box, {f"app{n}/AGENTS.md": HIDDEN for n in range(6)}, "codex", code="hidden-text")
    assert (finding.path, len(finding.copies)) == ("app0/AGENTS.md", 5)


def test_the_most_severe_come_first(box):
    files = {"AGENTS.md": "a\u200eb", "z/AGENTS.md": HIDDEN, ".whatloads.toml": "budget = 0\n"}
    assert [finding.severity for finding in findings_of(box, files, "codex")] == ["error", "warning", "hint"]


@pytest.mark.parametrize(
    ("entry", "left"),
    [
        ("hidden-text", []),
        ("hidden-text:docs/**", ["AGENTS.md", "web/docs/AGENTS.md"]),
        ("hidden-text:**/docs/AGENTS.md", ["AGENTS.md"]),
        ("hidden-text:{docs,web}/**", ["AGENTS.md"]),
        ("hidden-text:./AGENTS.md", ["docs/AGENTS.md", "web/docs/AGENTS.md"]),
        ("dead-glob", ["AGENTS.md", "docs/AGENTS.md", "web/docs/AGENTS.md"]),
    ],
)
def test_ignore(box, entry, left):
    files = {path: f"{path}{HIDDEN}" for path in ("AGENTS.md", "docs/AGENTS.md", "web/docs/AGENTS.md")}
    result = audit_of(box, {**files, ".whatloads.toml": f'ignore = ["{entry}"]\n'}, "codex")
    assert ([finding.path for finding in result.findings], result.ignored) == (left, 3 - len(left))


def test_an_unusable_pattern_in_ignore_is_named(box):
    with pytest.raises(UsageError, match=r"\.whatloads\.toml"):
        findings_of(
            box, {"AGENTS.md": HIDDEN, ".whatloads.toml": f'ignore = ["hidden-text:{"a" * 100_000}"]\n'}, "codex"
        )


def test_files_in_home_count_only_with_home(box):
    assert findings_of(box, {"~/.claude/CLAUDE.md": HIDDEN}, "claude-code") == []
    assert [finding.path for finding in findings_of(box, {}, "claude-code", home=True)] == ["~/.claude/CLAUDE.md"]


def test_progress_can_abandon_the_work(box):
    def give_up(doing):
        if "web" in doing:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        audit_of(box, {"web/AGENTS.md": "Rules."}, "codex", progress=give_up)


def test_a_second_audit_sees_a_change(box):
    project, scenario = box.write({".claude/rules/a.md": with_header(paths="src/**")}).ask()
    scenario = replace(scenario, home=False)
    assert [finding.code for finding in audit(project, scenario, ["claude-code"]).findings] == ["dead-glob"]
    box.write({"src/a.ts": ""})
    project.changed([box.path("src")])
    assert audit(project, scenario, ["claude-code"]).findings == ()


def test_front_matter_that_agents_fail_on_in_different_ways_is_one_finding(box):
    [finding] = findings_of(box, {".agents/skills/a/SKILL.md": "---\nname: [\n---\n"}, "codex", "opencode")
    assert (finding.code, finding.problem.key, finding.agents) == ("skill-dropped", "yaml", ("codex", "opencode"))


def test_the_skills_that_a_full_index_pushes_out_are_one_finding(box):
    files = {f".github/skills/s{n}/SKILL.md": skill(f"s{n}", description="word " * 190) for n in range(25)}
    [finding] = findings_of(box, files, "copilot-cli")
    assert (finding.code, finding.problem.key) == ("skill-dropped", "budget")
    assert f"{len(finding.copies)} other files" in finding.message


def test_a_problem_that_arises_only_from_another_working_directory_carries_that_directory(box):
    files = {"AGENTS.md": "Top.\n", "web/AGENTS.md": "Web.\n", "web/.git": ""}
    [finding] = findings_of(box, files, "codex")
    assert (finding.path, finding.severity, finding.problem.working_dir) == ("AGENTS.md", "hint", "web")
    assert finding.message.endswith("This happens when the working directory is web/.")


def test_agents_that_refuse_valid_yaml_for_different_reasons_are_not_merged(box):
    files = {".agents/skills/a/SKILL.md": '---\nname: a\ndescription: Does it.\nx: 1\nx: "\x7f"\n---\nDo it.\n'}
    findings = findings_of(box, files, "codex", "copilot-cli", "opencode", code="skill-dropped")
    assert [finding.agents for finding in findings] == [("codex", "copilot-cli"), ("opencode",)]


def test_two_identical_copies_are_one_finding(box):
    [finding] = findings_of(box, {"a/AGENTS.md": HIDDEN, "b/AGENTS.md": HIDDEN}, "codex", code="hidden-text")
    assert (finding.path, finding.copies) == ("a/AGENTS.md", ("b/AGENTS.md",))


def test_a_few_copies_that_need_different_fixes_stay_apart(box):
    findings = findings_of(box, {f"{app}/.agents/s/SKILL.md": skill("s") for app in "ab"}, "codex")
    assert [finding.fix for finding in findings] == [f"Move it to {app}/.agents/skills/s/SKILL.md." for app in "ab"]


def test_copies_are_not_merged_for_an_agent_that_does_not_read_them_all(box):
    files = {f"app{n}/AGENTS.md": HIDDEN for n in range(6)} | {"app5/AGENTS.override.md": "Other."}
    findings = findings_of(box, files, "codex", "opencode", code="hidden-text")
    assert [(each.path, len(each.copies), each.agents) for each in findings] == [
        ("app0/AGENTS.md", 4, ("codex", "opencode")),
        ("app5/AGENTS.md", 0, ("opencode",)),
    ]


@pytest.mark.parametrize("count", [2, 7])
def test_the_subagents_without_instructions_are_one_finding_that_names_them_all(box, count):
    subagents = {
        f".github/agents/a{n}.agent.md": with_header(description=f"Task {n}.", user_invocable="false")
        for n in range(count)
    }
    [finding] = findings_of(box, {"AGENTS.md": "Rules.", **subagents}, "copilot-cli")
    assert (finding.code, finding.severity) == ("no-instructions", "hint")
    assert [finding.path, *finding.copies] == list(subagents)


NOT_YAML = skill("a", allowed_tools="*")
CLAUDE_SKILL = ".claude/skills/a/SKILL.md"


def outline(findings):
    return [(finding.code, finding.severity, finding.agents) for finding in findings]


@pytest.mark.parametrize(
    ("files", "agents"),
    [
        ({CLAUDE_SKILL: NOT_YAML}, ("opencode", "copilot-cli")),
        ({CLAUDE_SKILL: skill("a", description="word " * 250)}, ("copilot-cli",)),
        (
            {".agents/skills/a/SKILL.md": NOT_YAML, ".claude/skills": Path("../.agents/skills")},
            ("codex", "opencode", "copilot-cli"),
        ),
    ],
)
def test_a_format_error_is_one_warning_for_the_agents_that_drop_the_skill(box, files, agents):
    findings = findings_of(box, {"AGENTS.md": "Rules.", **files})
    assert outline(each for each in findings if each.code != "truncated") == [("skill-dropped", "warning", agents)]


@pytest.mark.parametrize(
    ("ignored", "left"),
    [
        ("skill-format", ("skill-dropped", "hint", ("opencode", "copilot-cli"))),
        ("skill-dropped", ("skill-format", "warning", ("claude-code", "copilot-vscode", "cursor"))),
    ],
)
def test_ignoring_one_side_of_a_format_error_leaves_the_other(box, ignored, left):
    files = {"AGENTS.md": "Rules.", CLAUDE_SKILL: NOT_YAML, ".whatloads.toml": f'ignore = ["{ignored}"]'}
    assert outline(findings_of(box, files)) == [left]


def test_a_format_error_does_not_say_that_a_tolerant_agent_skips_the_skill(box):
    [finding] = findings_of(box, {CLAUDE_SKILL: NOT_YAML}, "claude-code")
    assert finding.message.startswith("This skill is not portable to agents that enforce")
