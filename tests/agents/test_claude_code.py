"""What the conformance cases cannot see: statuses, frames, notices, and places that depend on the path."""

import json
import random
import re
import time
from dataclasses import replace
from pathlib import Path

import pytest
from sandbox import notices, statuses, with_header

from whatloads import UsageError
from whatloads.agents.claude_code.scope_index import ScopeIndex
from whatloads.formats.globs import gitignore


def test_frames_and_totals(box):
    box.write({"CLAUDE.md": "Top\n\n@docs/a.md\n", "docs/a.md": "Deep\n"})
    context = box.context()
    (layer,) = context.layers
    label = "(project instructions, checked into the codebase)"
    assert [(part.text, part.depth, part.note) for part in layer.parts] == [
        (f"Contents of {box.path('CLAUDE.md')} {label}:\n\nTop\n\n@docs/a.md\n\n", 0, ""),
        (f"Contents of {box.path('docs/a.md')} {label}:\n\nDeep\n\n", 1, "imported, line 3"),
    ]
    assert "[Base prompt: about 1,606 tokens]\n" in context.prompt
    assert 12_700 < context.vendor_tokens < 13_000
    assert box.context(options={"model": "claude-sonnet-4-5"}).vendor_tokens > 18_000
    assert box.context(options={"model": "something-new"}).vendor_tokens is None


def test_a_scoped_rule_waits_and_then_names_its_match(box):
    box.write({".claude/rules/api.md": with_header(paths='"src/api/**"'), "src/api/a.ts": "", "src/api/b.ts": ""})
    assert box.context().files[0].status == "waiting"
    context = box.context(attach=["src/api/a.ts", "src/api/b.ts", "README.md", "../beside.ts"])
    assert context.files[0].reason == 'paths "src/api/**" (line 2) matches src/api/a.ts.'
    assert [attachment.why_no_effect for attachment in context.attachments] == [
        "",
        "the model already has all that it would load, such as .claude/rules/api.md",
        "no scoped rule or nested file applies to it",
        "only a file under the working directory loads anything",
    ]


def test_a_displaced_agents_md_names_the_file_that_displaced_it(box):
    context = box.write({"../CLAUDE.local.md": "mine", "AGENTS.md": "team", "src/AGENTS.md": "nested"}).context()
    winner = (box.root / "CLAUDE.local.md").as_posix()
    for path in ("AGENTS.md", "src/AGENTS.md"):
        assert (context.file_statuses[path].status, context.file_statuses[path].cause) == ("shadowed", winner)


def test_a_links_target_is_loaded_through_it(box):
    context = box.write({"AGENTS.md": "team", "CLAUDE.md": Path("AGENTS.md")}).context()
    assert statuses(context) == {"AGENTS.md": "loaded", "CLAUDE.md": "loaded"}
    assert context.file_statuses["AGENTS.md"].link == "CLAUDE.md"
    assert context.tokens == context.tokens_of("AGENTS.md")


def test_each_dead_import_says_why(box):
    box.write({f"{n}.md": f"@{n + 1}.md" for n in range(1, 6)} | {"a.mdc": "x", "a.json": "x", "../out.md": "x"})
    box.write({".claude/CLAUDE.md": "@AGENTS.md\n@../1.md @../a.mdc @../../out.md\n@../a.json, @scope/package me@x.md"})
    context = box.context()
    assert "5 imports deep" in context.file_statuses["5.md"].reason
    assert context.file_statuses["a.mdc"].status == "broken"
    assert "no approval" in context.file_statuses[(box.root / "out.md").as_posix()].reason
    assert sorted(notice.message for notice in context.notices if notice.path) == [
        ".claude/CLAUDE.md:1: @AGENTS.md imports nothing: there is no .claude/AGENTS.md.",
        (
            ".claude/CLAUDE.md:3: @../a.json, imports nothing: the punctuation is treated as part of the name, and "
            "there is no a.json,."
        ),
    ]


def test_a_faulty_settings_file_is_broken_with_its_line(box):
    box.write({".claude/settings.json": '{\n"claudeMdExcludes": "x"}', "~/.claude/settings.json": "{\n\n// no\n}"})
    context = box.context()
    assert [(file_status.status, file_status.line) for file_status in context.files] == [("broken", 2), ("broken", 3)]
    assert statuses(box.context(start="sub"))[".claude/settings.json"] == "ignored"


def test_memory_lies_under_the_slug_of_the_git_root_and_is_cut(box):
    memory = f"~/.claude/projects/{re.sub('[^A-Za-z0-9]', '-', box.repo.as_posix())}/memory/MEMORY.md"
    box.write({memory: "".join(f"note {n}\n" for n in range(1, 211))})
    context = box.context(start="sub")
    assert context.file_statuses[memory].status == "truncated"
    assert context.parts_of(memory)[0].cut == "10 lines lost after line 200"
    assert "> note 200\n" in context.prompt
    assert "note 202" not in context.prompt
    assert statuses(box.context(env={"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"})) == {memory: "excluded"}


def test_why_nested_and_misplaced_files_are_out(box):
    names = ["p/a/CLAUDE.md", "q/CLAUDE.md", "p/claude.md", "p/.claude/rules/r.mdc", "p/a/.claude/commands/c.md"]
    box.write(dict.fromkeys([*names, "p/.claude/skills/g/s/SKILL.md", "p/a/.claude/skills/s/SKILL.md"], "text"))
    reasons = {
        file_status.path: f"{file_status.status}: {file_status.reason}" for file_status in box.context(start="p").files
    }
    assert reasons["p/a/CLAUDE.md"].startswith("waiting: it loads once a file under p/a/")
    assert reasons["p/a/.claude/skills/s/SKILL.md"].startswith("waiting")
    assert "neither above nor below the working directory" in reasons["q/CLAUDE.md"]
    assert "letter case" in reasons["p/claude.md"]
    assert "only .md files" in reasons["p/.claude/rules/r.mdc"]
    assert "only in the working directory and its parents" in reasons["p/a/.claude/commands/c.md"]
    assert "exactly one folder" in reasons["p/.claude/skills/g/s/SKILL.md"]


def test_skills_that_cannot_be_used_are_notices(box):
    box.write({".claude/skills/deploy/SKILL.md": with_header("run !`date`", description="d")})
    box.write({".claude/skills/fork/SKILL.md": with_header("forked body", description="d", context="fork")})
    box.write({".claude/skills/manual/SKILL.md": with_header(description="d", disable_model_invocation="true")})
    box.write({".claude/skills/auto/SKILL.md": with_header(description="d", user_invocable="false")})
    context = box.context(skills=["deplyo", "deploy", "fork", "manual"], message="/auto")
    for expected in (
        "Did you mean deploy?",
        "would run `date`",
        "goes to a subagent",
        "disable-model",
        "user-invocable",
    ):
        assert expected in notices(context)
    assert [skill.name for skill in context.skills if skill.active] == ["deploy"]
    assert "forked body" not in context.prompt


def test_a_description_lost_to_the_budget_is_truncated(box):
    box.write({".claude/skills/s/SKILL.md": with_header(description="d" * 200)})
    context = box.context(env={"SLASH_COMMAND_TOOL_CHAR_BUDGET": "6400"})
    assert (context.files[0].status, context.skills[0].entry) == ("truncated", "- s\n")


@pytest.mark.parametrize(("uses", "keeps_its_description"), [(3, "today"), (5, "last-week")])
def test_a_use_counts_half_after_a_week(box, uses, keeps_its_description):
    now = time.time() * 1000
    usage = {
        "today": {"usageCount": 2, "lastUsedAt": now},
        "last-week": {"usageCount": uses, "lastUsedAt": now - 6048e5},
    }
    box.write({f".claude/skills/{name}/SKILL.md": with_header(description="d" * 1400) for name in usage})
    context = box.write({"~/.claude.json": json.dumps({"skillUsage": usage})}).context(
        env={"SLASH_COMMAND_TOOL_CHAR_BUDGET": "8000"}
    )
    assert [skill.name for skill in context.skills if ": " in skill.entry] == [keeps_its_description]


def test_subagents(box):
    box.write({"~/.claude/agents/a.md": with_header(name="Plan", description="mine")})
    box.write({".claude/agents/b.md": with_header(name="Plan", description="ours", omitClaudeMd="true")})
    box.write({".claude/agents/c.md": "---\nname: c\ndescription: d\n  x: y\n---\n"})
    context = box.context()
    assert context.agent_definitions[0].overrides == "~/.claude/agents/a.md and the built-in Plan"
    assert "no instruction files" in context.file_statuses[".claude/agents/b.md"].reason
    assert (context.file_statuses[".claude/agents/c.md"].status, context.file_statuses[".claude/agents/c.md"].line) == (
        "broken",
        4,
    )
    with pytest.raises(UsageError, match="Did you mean Plan"):
        box.context(persona="plam")


def test_what_would_stop_the_agent_is_a_notice(box):
    assert "would refuse to start" in notices(box.context(options={"settings": "missing.json"}))


def test_no_home_leaves_out_home_parents_system_and_variables(box):
    outside = ["~/.claude/CLAUDE.md", "../CLAUDE.md", "../etc/claude-code/CLAUDE.md", "../secret.md"]
    box.write({**dict.fromkeys(outside, "private"), "CLAUDE.md": "ours", "CLAUDE.local.md": Path("../secret.md")})
    assert box.context().prompt.count("private\n") == 4
    context = box.context(home=False, env={"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"})
    assert statuses(context) == {"CLAUDE.md": "loaded", "CLAUDE.local.md": "excluded"}
    assert not [lookup for lookup in context.lookups if lookup.path.startswith(("~", "/"))]


def test_without_a_file_another_takes_over(box):
    box.write({"CLAUDE.md": "a", "AGENTS.md": "b"})
    assert statuses(box.context(without=["CLAUDE.md"])) == {"AGENTS.md": "loaded"}


def test_lookups_are_recorded_whether_or_not_a_file_is(box):
    lookups = {lookup.place: lookup.present for lookup in box.write({"CLAUDE.md": "a"}).context().lookups}
    assert (lookups["CLAUDE.md"], lookups["~/.claude/CLAUDE.md"], lookups[".claude/rules/**/*.md"]) == (
        True,
        False,
        False,
    )


def test_a_relative_exclusion_is_pointed_out(box):
    box.write({".claude/settings.json": json.dumps({"claudeMdExcludes": ["CLAUDE.md"]})})
    assert "excludes nothing" in notices(box.context())


def test_the_scope_index_misses_no_match():
    chance = random.Random(0)
    names = ["src", "SRC", "api", "a.ts", ".github", "k", "\u212a", "a b"]
    pieces = [*names, "*", "**", "*.ts", "ap?", "[a/s]rc", "\\api", ".", ""]

    def line():
        return chance.choice(["", "", "!", "/"]) + "/".join(chance.choices(pieces, k=chance.randint(1, 3)))

    scopes = [tuple(line() for _ in range(chance.randint(1, 3))) for _ in range(150)]
    index = ScopeIndex(scopes, scopes)
    for _ in range(100):
        path = "/".join(chance.choices(names, k=chance.randint(1, 4)))
        matching = [scope for scope in scopes if gitignore.claude_match(scope, path)]
        assert [scope for scope in index.candidates(path) if gitignore.claude_match(scope, path)] == matching


def test_the_scope_index_offers_only_the_rules_for_a_files_package():
    index = ScopeIndex(range(50), [[f"packages/p{n}/src/**/*.ts"] for n in range(50)])
    assert index.candidates("packages/p7/src/a.ts") == [7]


def test_scenarios_share_the_records_of_skills_and_rules_that_they_do_not_change(box):
    box.write({".claude/skills/s/SKILL.md": with_header(description="d"), "a/x.ts": "", "b/x.ts": ""})
    box.write({".claude/rules/r.md": with_header(paths='"docs/**"'), "b/.claude/skills/t/SKILL.md": "nested"})
    project, scenario = box.ask()
    first = project.context(scenario)
    for other in (replace(scenario, working_dir=box.path("a")), replace(scenario, attachments=(box.path("b/x.ts"),))):
        context = project.context(other)
        assert context.skills[0] is first.skills[0]
        assert context.parts_of(".claude/skills/s/SKILL.md")[0] is first.parts_of(".claude/skills/s/SKILL.md")[0]
        assert context.file_statuses[".claude/rules/r.md"] is first.file_statuses[".claude/rules/r.md"]


def test_what_one_chat_does_to_its_skills_never_shows_in_another(box):
    box.write({".claude/skills/ts/SKILL.md": with_header("in ${CLAUDE_PROJECT_DIR}", description="d", paths='"*.ts"')})
    box.write({f"{folder}/.claude/skills/s/SKILL.md": with_header(name="alias", description="d") for folder in "ab"})
    project, scenario = box.write({"a/x.ts": "", "b/x.ts": ""}).ask()
    before = project.context(scenario)
    busy = project.context(replace(scenario, attachments=(box.path("a/x.ts"), box.path("b/x.ts")), skills=("ts",)))
    assert {skill.name: skill.active for skill in busy.skills if skill.by_model} == {
        "ts": True,
        "a:s": False,
        "b:s": False,
    }
    assert project.context(scenario) == before
    assert f"in {box.path('a')}" in project.context(replace(scenario, working_dir=box.path("a"))).skills[1].body


@pytest.mark.parametrize(
    ("alias", "is_listed"),
    [
        *((alias, True) for alias in ("Upper", "a_b.c:d-e", "cafe\u0301", "日本", "x²", "a" * 256)),
        *((alias, False) for alias in ("Hook Development", "a/b", "a+b", "x(y)", "a·b", "😀x", "a" * 257)),
    ],
)
def test_the_listing_shows_only_a_plain_second_name_but_any_can_be_used(box, alias, is_listed):
    """Each value was recorded from Claude Code 2.1.358."""
    box.write({".claude/skills/s/SKILL.md": with_header("The body.", name=f'"{alias}"', description="d")})
    context = box.context(skills=[alias])
    assert (f"- s ({alias}): d\n" if is_listed else "- s: d\n") in context.prompt
    assert "The body." in context.prompt


def described_at(box, budget, files, **env):
    box.write(files)
    context = box.context(env={"SLASH_COMMAND_TOOL_CHAR_BUDGET": str(budget), **env})
    return statuses(context)[".claude/skills/a/SKILL.md"] == "listed"


@pytest.mark.parametrize(
    ("description", "others", "env", "smallest_budget"),
    [
        ("x" * 98, [], {}, 6418),
        ("日" * 49, [], {}, 6418),
        ("x" * 98, ["init", "security-review"], {}, 6418),
        ("x" * 98, [], {"CLAUDE_CODE_DISABLE_BUNDLED_SKILLS": "1"}, 379),
    ],
)
def test_the_budget_at_which_a_description_just_fits(box, description, others, env, smallest_budget):
    """Each budget was recorded from Claude Code 2.1.358."""
    files = {".claude/skills/a/SKILL.md": with_header(description=description)}
    files |= {f".claude/commands/{name}.md": "Text." for name in others}
    assert described_at(box, smallest_budget, files, **env)
    assert not described_at(box, smallest_budget - 1, files, **env)


def test_a_bundled_skill_gives_way_to_a_namesake_but_not_to_a_second_name(box):
    before = box.write({".claude/skills/s/SKILL.md": with_header(description="d", name="simplify")}).context()
    assert "- s: d\n" in before.prompt
    after = box.write({".claude/skills/code-review/SKILL.md": with_header(description="d")}).context()
    assert before.vendor_tokens - after.vendor_tokens == 260
