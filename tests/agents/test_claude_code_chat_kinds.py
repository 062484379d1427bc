"""What a subagent of Claude Code gets, and what survives a compaction."""

import os

import pytest
from sandbox import statuses, with_header
from test_worst_case import assert_equals_brute_force

from whatloads.engine.chat_kinds import UnknownSubagentError
from whatloads.model import Code, Evidence, Status

OWN = ".claude/agents/own.md"
RULE = ".claude/rules/ts.md"


def subagent(**keys):
    return with_header(name="own", description="Helps.", **keys)


def skill(name):
    return f".claude/skills/{name}/SKILL.md"


def test_what_a_subagent_lacks_is_excluded(box):
    box.write(
        {
            "CLAUDE.md": "@a.md",
            "a.md": "Imported.",
            "b.md": "Mentioned.",
            "c.md": "Appended.",
            "../etc/claude-code/CLAUDE.md": "Managed.",
            ".claude/settings.json": '{"outputStyle": "st"}',
            ".claude/output-styles/st.md": "Style.",
            skill("k"): with_header(description="Does it."),
            OWN: subagent(omitClaudeMd="true", tools="Read"),
        }
    )
    scenario = {"message": "see @b.md", "options": {"append-system-prompt-file": "c.md"}}
    main, dispatched = box.context(**scenario), box.context(subagent="own", **scenario)
    lacking = {part.path for part in main.parts} - {part.path for part in dispatched.parts}
    assert lacking == {"CLAUDE.md", "a.md", "b.md", "c.md", ".claude/output-styles/st.md", skill("k")}
    assert {statuses(dispatched)[path] for path in lacking} == {Status.EXCLUDED}
    assert "omitClaudeMd" in dispatched.file_statuses["CLAUDE.md"].reason
    assert "tools" in dispatched.file_statuses[skill("k")].reason


def test_the_other_subagents_wait_for_the_first_tool_call(box):
    box.write({OWN: subagent(), "a/x.ts": "", "a/CLAUDE.md": "A", "b/x.ts": "", "b/CLAUDE.md": "B"})
    assert statuses(box.context(subagent="general-purpose"))[OWN] is Status.WAITING
    context = box.context(subagent="general-purpose", attach=["a/x.ts", "b/x.ts"])
    assert [part.path for layer in context.layers for part in layer.parts] == ["a/CLAUDE.md", OWN, "b/CLAUDE.md"]
    assert len(context.layers) == 1


def test_a_subagent_without_the_read_tool_loads_nothing_for_an_attachment(box):
    box.write({OWN: subagent(tools="Grep"), "a/x.ts": "", "a/CLAUDE.md": "A"})
    assert statuses(box.context(subagent="own", attach=["a/x.ts"]))["a/CLAUDE.md"] is Status.WAITING


def test_an_unknown_subagent_is_an_error_that_lists_the_real_ones(box):
    box.write({OWN: subagent(), ".claude/settings.json": '{"permissions": {"deny": ["Agent(Plan)"]}}'})
    with pytest.raises(UnknownSubagentError, match=r"own.*Explore"):
        box.context(subagent="nobody")
    assert [each.id for each in box.context().agent_definitions if not each.is_subagent] == ["Plan"]


def test_a_subagent_has_its_own_model(box):
    box.write({OWN: subagent(model="claude-sonnet-4-5")})
    main, dispatched = box.context(), box.context(subagent="own", options={"model": "opus"})
    assert (main.model, main.context_window) == ("claude-opus-5-6", 1_000_000)
    assert (dispatched.model, dispatched.context_window) == ("claude-sonnet-4-5", 200_000)


def test_a_preload_that_is_hidden_or_misspelt_is_reported(box):
    box.write(
        {
            OWN: subagent(skills="[release, relaese, hidden, personal]"),
            skill("release"): with_header(description="Does it."),
            skill("hidden"): with_header(description="Does it.", disable_model_invocation="true"),
        }
    )
    project, scenario = box.ask(subagent="own")
    context = project.context(scenario, audit=True)
    assert [each.name for each in context.skills if each.active] == ["release"]
    reported = {problem.key: problem.is_hint for problem in context.problems if problem.code is Code.SKILL_DROPPED}
    assert reported == {"preload:relaese": True, "preload:hidden": False}


@pytest.mark.parametrize(("newest", "lost"), [(RULE, "src/CLAUDE.md"), ("src/CLAUDE.md", RULE)])
def test_a_compaction_restores_the_five_newest_files(box, newest, lost):
    sources = [f"src/{number}.ts" for number in range(4)]
    box.write({RULE: with_header(paths='"*.ts"'), "src/CLAUDE.md": "Nested.", **dict.fromkeys(sources, "x")})
    for time, name in enumerate([lost, *sources, newest], 1):
        os.utime(box.path(name), (time, time))
    files = box.context(attach=sources, compacted=True).file_statuses
    assert (files[newest].status, files[lost].status) == (Status.LOADED, Status.WAITING)
    assert files[lost].evidence is Evidence.ASSUMED
    assert "compaction" in files[lost].reason

    with_room = box.context(attach=sources[:3], compacted=True)
    assert (statuses(with_room)[lost], with_room.assumptions) == (Status.LOADED, ())


def test_a_lost_nested_agents_md_waits_for_the_next_read(box):
    context = box.write({"src/AGENTS.md": "Nested.", "src/a.ts": "x"}).context(attach=["src/a.ts"], compacted=True)
    assert statuses(context)["src/AGENTS.md"] is Status.WAITING
    assert "compaction" in context.file_statuses["src/AGENTS.md"].reason


def test_a_skill_that_does_not_fit_is_skipped_and_an_older_shorter_one_still_comes(box):
    sizes = {"short": 100, "lost": 15_000, "half": 10_000, **dict.fromkeys("abcd", 30_000)}
    box.write({skill(name): with_header("x" * size, description="Does it.") for name, size in sizes.items()})
    context = box.context(skills=list(sizes), compacted=True)
    assert [part.label for part in context.parts if part.path and not part.is_entry] == [*"dcba", "half", "short"]
    assert [statuses(context)[skill(name)] for name in ("a", "lost")] == [Status.TRUNCATED, Status.LISTED]
    assert {each.name for each in context.skills if not each.active} == {"lost"}


@pytest.mark.parametrize("chat", [{"subagent": "claude"}, {"subagent": "Explore"}, {"compacted": True}])
def test_the_budget_finds_the_worst_case_of_each_kind_of_chat(box, chat):
    rules = {f".claude/rules/{n}.md": with_header("word " * 10 * n, paths='"*.ts"') for n in range(1, 7)}
    others = {"a.py": "x", "src/CLAUDE.md": "Nested.", "src/a.ts": "x", "src/b.ts": "x", "docs/deep/c.txt": "x"}
    assert_equals_brute_force(box.write({OWN: subagent(), **rules, **others}), "claude-code", **chat)


@pytest.mark.parametrize(("home", "audit"), [(False, False), (True, True)])
def test_what_a_check_sees_does_not_depend_on_modification_times(box, home, audit):
    sources = [f"src/{number}.ts" for number in range(4)]
    box.write({RULE: with_header(paths='"*.ts"'), "src/CLAUDE.md": "Nested.", **dict.fromkeys(sources, "x")})
    outcomes = []
    for oldest_first in ([RULE, *sources, "src/CLAUDE.md"], ["src/CLAUDE.md", *sources, RULE]):
        for time, name in enumerate(oldest_first, 1):
            os.utime(box.path(name), (time, time))
        project, scenario = box.ask(attach=sources, compacted=True, home=home)
        outcomes.append(statuses(project.context(scenario, audit=audit)))
    assert outcomes[0] == outcomes[1]
    assert sorted(outcomes[0].values()) == [Status.LOADED, Status.WAITING]
