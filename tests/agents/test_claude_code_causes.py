"""A file that Claude Code skips has its cause in its status, and `check` gives the same cause."""

import json

import pytest
from sandbox import statuses, with_header

from whatloads.analysis import why
from whatloads.formats.globs import gitignore

SKILL = with_header(name="s", description="Does it.")


def audited(box, **scenario):
    project, asked = box.ask(**scenario)
    return project.context(asked, audit=True)


def reason_of(box, path, **scenario):
    project, asked = box.ask(**scenario)
    return why.explain(project, asked, project.locate(box.path(path))).file_status.reason


@pytest.mark.parametrize(
    ("text", "meant", "cause", "corrected"),
    [
        ("@docs/a b.md", "docs/a b.md", "a space", "@docs/a\\ b.md"),
        ("@./My Docs/a.md first", "My Docs/a.md", "a space", "@./My\\ Docs/a.md"),
        ('@"docs/a b.md"', "docs/a b.md", "quotes", "@docs/a\\ b.md"),
        ("@über.md", "über.md", "ASCII", "@./über.md"),
        ("@規則/a.md", "規則/a.md", "ASCII", "@./規則/a.md"),
        ("参照@a.md", "a.md", "white space", "@a.md"),
        ("(@a.md)", "a.md", "white space", "@a.md"),
        ("see:@a.md", "a.md", "white space", "@a.md"),
        ("@a.md。次", "a.md", "part of the name", "@a.md"),
        ("@a.md\u2014next", "a.md", "part of the name", "@a.md"),
        ("@a.md\u200b", "a.md", "U+200B", "@a.md"),
        ("@a.txt, then", "a.txt", "punctuation", "@a.txt"),
        ("@docs\\a.md", "docs/a.md", "backslash", "@docs/a.md"),
        ("@a%20b.md", "a b.md", "%20", "@a\\ b.md"),
        ("@docs/A.md", "docs/a.md", "letter case", "@docs/a.md"),
    ],
)
def test_an_import_that_just_misses_has_one_cause_and_a_fix_that_works(box, text, meant, cause, corrected):
    context = audited(box.write({"CLAUDE.md": f"Title\n\n{text}\n", meant: "Text"}))
    [problem] = context.problems
    assert (problem.code, problem.line, problem.related, problem.is_hint) == ("broken-import", 3, meant, False)
    assert cause in problem.cause
    assert problem.cause in context.file_statuses[meant].reason
    assert f"`{corrected}`" in problem.fix
    assert statuses(box.write({"CLAUDE.md": corrected}).context())[meant] == "loaded"


@pytest.mark.parametrize("text", ["me@a.md", "`(@a.md)`", "\\@a.md", "Ask @bob about a.md", "(@a.md.bak)", "(@b.md)"])
def test_text_that_is_not_meant_as_an_import_is_left_alone(box, text):
    context = audited(box.write({"CLAUDE.md": text, "a.md": "A"}))
    assert (context.problems, context.notices) == ((), ())


def test_an_agents_md_that_is_turned_off_names_the_import_that_misses_it(box):
    box.write({".claude/CLAUDE.md": "@AGENTS.md", "AGENTS.md": "Team"})
    assert "there is no .claude/AGENTS.md" in reason_of(box, "AGENTS.md")


def test_the_fix_is_not_an_import_that_the_file_has(box):
    [problem] = audited(box.write({".claude/CLAUDE.md": "@AGENTS.md\n@../AGENTS.md", "AGENTS.md": "Team"})).problems
    assert "@../AGENTS.md" not in problem.fix


@pytest.mark.parametrize(
    ("value", "cause"), [("[]", "empty"), ("", "empty"), ('""', "empty"), ("3", "neither"), ('["**"]', '"**"')]
)
def test_a_paths_that_scopes_nothing_is_described_as_it_is(box, value, cause):
    context = audited(box.write({".claude/rules/a.md": with_header(alwaysApply="false", paths=value)}))
    assert cause in context.files[0].reason
    assert not any("Give it `paths`" in problem.fix for problem in context.problems)


@pytest.mark.parametrize("name", [".claude/skills/s/SKILL.md", ".claude/agents/s.md", "CLAUDE.md", "AGENTS.md"])
def test_additional_directories_load_nothing(box, name):
    settings = json.dumps({"permissions": {"additionalDirectories": ["../lib"]}})
    box.write({".claude/settings.json": settings, f"../lib/{name}": SKILL})
    assert "additionalDirectories" in reason_of(box, f"../lib/{name}")


def test_a_skill_above_the_git_root_names_both_causes(box):
    settings = json.dumps({"permissions": {"additionalDirectories": [".."]}})
    box.write({".claude/settings.json": settings, "../.claude/skills/s/SKILL.md": SKILL})
    reason = reason_of(box, "../.claude/skills/s/SKILL.md")
    assert "git root" in reason
    assert "additionalDirectories" in reason


@pytest.mark.parametrize(
    ("path", "scenario", "cause"),
    [
        ("~/.claude/CLAUDE.local.md", {}, "no global"),
        (".claude/CLAUDE.local.md", {}, "inside .claude"),
        ("~/.claude/AGENTS.md", {}, "no global"),
        ("~/.claude/skills/s/SKILL.md", {"env": {"CLAUDE_CONFIG_DIR": "~/other"}}, "CLAUDE_CONFIG_DIR"),
        ("../lib/AGENTS.md", {"options": {"add-dir": "../lib"}}, "added folder"),
        ("web/CLAUDE.md", {"env": {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}}, "DISABLE_ATTACHMENTS"),
    ],
)
def test_a_file_near_what_is_read_has_its_own_cause(box, path, scenario, cause):
    assert cause in reason_of(box.write({path: SKILL}), path, **scenario)


def test_a_subagents_memory_waits_until_it_is_selected(box):
    memory = ".claude/agent-memory/a/MEMORY.md"
    box.write({".claude/agents/a.md": with_header(name="a", description="Does it.", memory="project"), memory: "Note"})
    assert statuses(box.context())[memory] == "waiting"
    assert statuses(box.context(options={"agent": "a"}))[memory] == "loaded"


@pytest.mark.parametrize("pattern", ["src/\\*", "src/[!a]", "src/[[!]"])
def test_a_match_names_the_pattern_as_it_was_written(pattern):
    assert gitignore.claude_match((pattern,), "src/!") == pattern
