"""What the conformance cases cannot see, and the rules that none of them covers."""

import hashlib
import json
import os
import random
import re
from pathlib import Path

import pytest
from sandbox import notices, statuses, with_header

from whatloads.agents.gemini_cli.import_syntax import document
from whatloads.errors import UsageError

USER = "~/.gemini/settings.json"
PROJECT = ".gemini/settings.json"
SKILL = ".gemini/skills/s/SKILL.md"
AGENT = ".gemini/agents/a.md"
A_SKILL = with_header("body", name="s", description="d")
AN_AGENT = with_header("body", name="a", description="d")
PRINT_MODE = {"interactive": "false"}
REFUSAL = "would refuse to start"


def context_of(box, files, **scenario):
    box.write({name: json.dumps(value) if isinstance(value, dict) else value for name, value in files.items()})
    return box.context("gemini-cli", **scenario)


def naming(*names):
    return {"context": {"fileName": list(names)}}


def test_blocks_and_imports_have_the_agents_frames(box):
    files = {"GEMINI.md": "\n top @a.md end\n", "a.md": "A\n", "AGENTS.md": "x", USER: naming("AGENTS.md")}
    context = context_of(box, files)
    first, second = box.path("AGENTS.md"), box.path("GEMINI.md")
    assert (
        f"<project_context>\n--- Context from: {first} ---\nx\n--- End of Context from: {first} ---\n\n"
        f"--- Context from: {second} ---\ntop <!-- Imported from: a.md -->\nA\n\n<!-- End of import from: a.md --> end"
        f"\n--- End of Context from: {second} ---\n</project_context>\n"
    ) in context.prompt
    assert context.file_statuses["a.md"].reason == "GEMINI.md imports it on line 2."


def test_blank_lines_shrink_only_in_the_system_instruction(box):
    prompt = context_of(box, {"~/.gemini/GEMINI.md": "a\n\n\n\nb", "GEMINI.md": "c\n\n\n\nd"}).prompt
    assert "a\n\nb" in prompt
    assert "c\n\n\n\nd" in prompt
    assert "# Contextual Instructions (GEMINI.md)" in prompt


def test_private_memory_changes_the_frame_and_avoids_a_taken_slug(box):
    files = {"~/.gemini/projects.json": {"projects": {"/other": "my-app"}}, "~/.gemini/GEMINI.md": "g"}
    prompt = context_of(box, files | {"~/.gemini/tmp/my-app-1/memory/MEMORY.md": "m"}, start="My App").prompt
    assert "</global_context>\n<user_project_memory>" in prompt
    assert "Contextual Instructions" not in prompt


def test_system_settings_lie_below_and_above_the_others(box):
    files = {"../etc/gemini-cli/system-defaults.json": naming("A.md"), "A.md": "a", "B.md": "b", "C.md": "c"}
    assert "A.md" in context_of(box, files).file_statuses
    assert "B.md" in context_of(box, {PROJECT: naming("B.md")}).file_statuses
    assert list(context_of(box, {"../etc/gemini-cli/settings.json": naming("C.md")}).file_statuses) == ["C.md"]


@pytest.mark.parametrize("text", ['{"a": 1, // note\n}', "[]", "", "\ufeff{}"])
def test_faulty_settings_stop_the_start(box, text):
    context = context_of(box, {PROJECT: text})
    assert statuses(context)[PROJECT] == "broken"
    assert REFUSAL in notices(context)


@pytest.mark.parametrize("settings", [{"contextFileName": "AGENTS.md"}, {"context": {"filename": "AGENTS.md"}}])
def test_a_key_that_does_nothing_is_pointed_out(box, settings):
    context = context_of(box, {PROJECT: settings, "AGENTS.md": "a"})
    assert "does nothing" in notices(context)
    assert "context.fileName does not name AGENTS.md" in context.file_statuses["AGENTS.md"].reason


@pytest.mark.parametrize("value", [3, None, [[], 1], {"a": []}])
def test_settings_of_the_wrong_type_fall_back(box, value):
    keys = ("fileName", "importFormat", "includeDirectories", "fileFiltering")
    settings = {"context": dict.fromkeys(keys, value), "skills": {"disabled": value}, "agents": value}
    context = context_of(box, {PROJECT: settings, "GEMINI.md": "g", SKILL: A_SKILL, AGENT: AN_AGENT})
    assert statuses(context) == {"GEMINI.md": "loaded", SKILL: "listed", AGENT: "listed"}


def test_a_start_below_the_root_explains_what_it_misses(box):
    files = {PROJECT: naming("AGENTS.md"), "AGENTS.md": "a", SKILL: A_SKILL, "b/GEMINI.md": "b", "a/n/GEMINI.md": "n"}
    file_statuses = context_of(box, files, start="a").file_statuses
    assert f"{PROJECT} applies only if its folder is the working directory" in file_statuses["AGENTS.md"].reason
    assert "only the working directory's own skills" in file_statuses[SKILL].reason
    assert (file_statuses["b/GEMINI.md"].status, file_statuses["a/n/GEMINI.md"].status) == ("ignored", "waiting")


@pytest.mark.parametrize(
    ("entries", "env", "trusted"),
    [
        ({}, {}, False),
        ({"": "TRUST_FOLDER"}, {}, True),
        ({"": "TRUST_FOLDER", "/repo": "DO_NOT_TRUST"}, {}, False),
        ({"/repo": "DO_NOT_TRUST", "/repo/sub": "TRUST_PARENT"}, {}, True),
        ({}, {"GEMINI_CLI_TRUST_WORKSPACE": "true"}, True),
        ({"": "TRUST_FOLDER"}, {"GEMINI_CLI_TRUST_WORKSPACE": "false"}, False),
    ],
)
def test_trust(box, entries, env, trusted):
    stored = {box.root.as_posix() + key: level for key, level in entries.items()}
    files = {"~/.gemini/trustedFolders.json": stored, "GEMINI.md": "g", "a/GEMINI.md": "a", AGENT: AN_AGENT}
    context = context_of(box, files | {SKILL: A_SKILL}, options={"trusted": "stored", **PRINT_MODE}, env=env)
    assert set(statuses(context).values()) == ({"loaded", "waiting", "listed"} if trusted else {"excluded"})
    assert (REFUSAL in notices(context)) is not trusted


def test_only_the_user_can_switch_folder_trust_off(box):
    off, options = {"security": {"folderTrust": {"enabled": False}}}, {"trusted": "stored"}
    assert statuses(context_of(box, {PROJECT: off, "GEMINI.md": "g"}, options=options))["GEMINI.md"] == "excluded"
    assert statuses(context_of(box, {USER: off}, options=options))["GEMINI.md"] == "loaded"


def test_a_mistyped_trust_is_wrong_usage(box):
    with pytest.raises(UsageError, match="true, false or stored"):
        context_of(box, {}, options={"trusted": "yes"})


@pytest.mark.parametrize("scenario", [{"options": {"include_directories": "x"}}, {"env": {"GEMINI_SYSTEM_MD": "x"}}])
def test_a_missing_folder_or_system_prompt_stops_the_start(box, scenario):
    assert REFUSAL in notices(context_of(box, {}, **scenario))


def test_the_environment_beats_the_env_file(box):
    files = {".gemini/.env": "GEMINI_SYSTEM_MD=true", ".env": "GEMINI_SYSTEM_MD=0", ".gemini/system.md": "s"}
    context = context_of(box, files | {SKILL: A_SKILL})
    assert statuses(context) == {".gemini/system.md": "loaded", SKILL: "excluded"}
    assert "${AgentSkills}" in context.file_statuses[SKILL].reason
    context = context_of(box, {}, env={"GEMINI_SYSTEM_MD": "false"})
    assert statuses(context) == {".gemini/system.md": "excluded", SKILL: "listed"}


def test_a_subfolder_that_sorts_first_is_pointed_out(box):
    context = context_of(box, {"GEMINI.md": "g", "Docs/GEMINI.md": "d"}, start="Docs")
    assert "before the more general GEMINI.md" in notices(context)


def test_a_failed_import_replaces_its_word(box):
    context = context_of(box, {"GEMINI.md": "Use @scope/pkg\nSee @a.md.", "a.md": "a"})
    assert "Use <!-- Import failed: scope/pkg - ENOENT: no such file or directory" in context.prompt
    assert 'GEMINI.md:1: "@scope/pkg" cannot be imported' in notices(context)
    assert context.file_statuses["a.md"].reason.endswith('on line 2, but "." is treated as part of the path.')


def test_a_global_file_cannot_import_through_a_link(box):
    files = {"~/.gemini/GEMINI.md": "@a.md", "~/.gemini/a.md": Path("../dotfiles/a.md"), "~/dotfiles/a.md": "a"}
    context = context_of(box, files)
    assert "<!-- Import failed: a.md - Path traversal attempt -->" in context.prompt
    assert "may not leave ~/.gemini" in context.file_statuses["~/.gemini/a.md"].reason


def test_backticks_protect_what_the_agents_expression_protects():
    chance = random.Random(0)
    for _ in range(2000):
        text = "".join(chance.choices(["`", "`", "``", " @a "], k=12))
        code = [range(*match.span()) for match in re.finditer(r"(`+)(.*?)\1", text)]
        free = [at for at, char in enumerate(text) if char == "@" and not any(at in span for span in code)]
        assert [word.start for word in document(text.encode()).imports] == free, text


def test_imports_that_explode_break_one_file(box):
    files = {f"f{level}.md": f"@f{level + 1}.md " * 50 for level in range(6)}
    context = context_of(box, files | {"GEMINI.md": "@f0.md " + "`" * 500_001, "~/.gemini/GEMINI.md": "g"})
    assert "gave up" in context.file_statuses["GEMINI.md"].reason
    assert statuses(context)["~/.gemini/GEMINI.md"] == "loaded"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_pipes_and_link_loops_are_broken(box):
    box.write({SKILL: Path("SKILL.md"), "GEMINI.md": "@pipe"})
    os.mkfifo(box.path("pipe"))
    assert statuses(context_of(box, {})) == {SKILL: "broken", "pipe": "broken", "GEMINI.md": "loaded"}


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("out/x.ts", '"out/" in .gitignore (line 2) ignores it'),
        ("a/.env", "no path with .env in it"),
        ("a/new.ts", "it does not exist"),
        ("~/x.ts", "outside the working directory"),
        ("x.ts", "no context file is in"),
    ],
)
def test_an_attachment_that_loads_nothing_says_why(box, path, cause):
    files = dict.fromkeys(("out/x.ts", "a/.env", "~/x.ts", "x.ts", "out/GEMINI.md", "a/GEMINI.md"), "x")
    context = context_of(box, files | {".gitignore": "# built\nout/\n"}, attach=[path])
    assert cause in context.attachments[0].why_no_effect
    assert statuses(context) == {"out/GEMINI.md": "excluded", "a/GEMINI.md": "waiting"}


def test_git_ignored_files_can_be_allowed(box):
    settings = {"context": {"fileFiltering": {"respectGitIgnore": False}}}
    context = context_of(box, {PROJECT: settings, ".gitignore": "a", "a/x": "x", "a/GEMINI.md": "g"}, attach=["a/x"])
    assert [part.path for part in context.triggered_by("a/x")] == ["a/GEMINI.md"]


def test_a_read_gives_the_start_of_a_file(box):
    [part] = context_of(box, {"x": "y" * 3000 + "\nz" * 3000}, attach=["x"]).parts_of("x")
    assert part.text == "y" * 2000 + "... [truncated]" + "\nz" * 1999 + "\n"


def test_the_cut_of_a_tool_result_is_named(box):
    files = {"a/GEMINI.md": "123456789\n" * 7000, "a/b/GEMINI.md": "b", "a/b/x": "x"}
    file_statuses = context_of(box, files, attach=["a/b/x"]).file_statuses
    assert file_statuses["a/GEMINI.md"].status == "truncated"
    assert 6500 < file_statuses["a/GEMINI.md"].line < 6535
    assert file_statuses["a/b/GEMINI.md"].status == "excluded"
    assert "no later read sends it" in file_statuses["a/b/GEMINI.md"].reason


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        ("\n" + A_SKILL, "broken", "white space comes before"),
        (with_header(description="d"), "broken", "has no name"),
        (with_header(name="s", description="fix #1"), "truncated", '" #" on line 3'),
        (with_header(name="on", description="'fix #1'"), "listed", "in the index"),
    ],
)
def test_a_skills_front_matter(box, text, status, cause):
    file_status = context_of(box, {SKILL: text}).file_statuses[SKILL]
    assert file_status.status == status
    assert cause in file_status.reason


def test_a_grouped_skill_cannot_be_used(box):
    context = context_of(box, {".gemini/skills/g/s/SKILL.md": A_SKILL}, skills=["s"])
    assert "not in a group" in context.files[0].reason
    assert 'No skill "s"' in notices(context)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [({"color": "red"}, "color is not allowed"), ({"tools": "[Read]"}, 'no tool "Read"'), ({"tools": "glob"}, "list")],
)
def test_a_dropped_agent_says_why(box, keys, cause):
    file_status = context_of(box, {AGENT: with_header(name="a", description="d", **keys)}).file_statuses[AGENT]
    assert (file_status.status, file_status.line) == ("broken", 4)
    assert cause in file_status.reason


def test_an_edit_needs_a_new_acceptance(box):
    accepted = {box.repo.as_posix(): {"a": hashlib.sha256(AN_AGENT.encode()).hexdigest()}}
    files, options = {"~/.gemini/acknowledgments/agents.json": accepted}, {"agents_acknowledged": "false"}
    assert statuses(context_of(box, files | {AGENT: AN_AGENT}, options=options))[AGENT] == "listed"
    assert "has changed" in context_of(box, {AGENT: AN_AGENT + "more"}, options=options).file_statuses[AGENT].reason


def test_extensions_can_all_be_switched_off(box):
    folder = "~/.gemini/extensions/e"
    files = {f"{folder}/gemini-extension.json": {"name": "e", "version": "1"}, f"{folder}/GEMINI.md": "e"}
    assert statuses(context_of(box, files, options={"extensions": "none"}))[f"{folder}/GEMINI.md"] == "excluded"


def test_a_command_takes_the_place_of_the_message(box):
    files = {".gemini/commands/go.toml": 'prompt = "Do {{args}} after !{ls}"', SKILL: A_SKILL}
    context = context_of(box, files, message="/go this")
    assert context.prompt.endswith("</session_context>\nDo this after !{ls}\n")
    assert "would run the shell command" in notices(context)
    assert "activates no skill" in notices(context_of(box, {}, message="/s", options=PRINT_MODE))


def test_without_a_home_only_the_project_counts(box):
    context = context_of(box, {"~/.gemini/GEMINI.md": "g", "GEMINI.md": "p"}, home=False)
    assert statuses(context) == {"GEMINI.md": "loaded"}


# Interactive chats

TRUST_FILE = "~/.gemini/trustedFolders.json"


def test_a_chat_assumes_trust_and_names_only_the_files_that_need_it(box):
    assert not context_of(box, {"~/.gemini/GEMINI.md": "g", "~/.agents/skills/s/SKILL.md": A_SKILL}).notices
    context = context_of(box, {"GEMINI.md": "g", "a/GEMINI.md": "a"})
    assert statuses(context)["GEMINI.md"] == "loaded"
    assert notices(context).endswith("which decides GEMINI.md and a/GEMINI.md.")
    assert not context_of(box, {}, options=PRINT_MODE).notices
    assert not context_of(box, {}, options={"trusted": "true"}).notices


@pytest.mark.parametrize(("level", "status"), [("TRUST_FOLDER", "loaded"), ("DO_NOT_TRUST", "excluded")])
def test_a_stored_answer_decides_a_chat(box, level, status):
    context = context_of(box, {TRUST_FILE: {box.repo.as_posix(): level}, "GEMINI.md": "g", "~/.gemini/GEMINI.md": "u"})
    assert statuses(context) == {"GEMINI.md": status, "~/.gemini/GEMINI.md": "loaded"}
    assert not context.notices


def test_a_chat_asks_about_an_agent_until_its_present_text_is_accepted(box):
    accepted = {box.repo.as_posix(): {"a": hashlib.sha256(AN_AGENT.encode()).hexdigest()}}
    files = {TRUST_FILE: {box.repo.as_posix(): "TRUST_FOLDER"}, "~/.gemini/acknowledgments/agents.json": accepted}
    assert not context_of(box, files | {AGENT: AN_AGENT}).notices
    context = context_of(box, {AGENT: AN_AGENT + "more"})
    assert statuses(context)[AGENT] == "listed"
    assert notices(context).endswith(f"which decides {AGENT}.")


def test_the_built_in_prompt_of_a_chat_is_larger(box):
    chat, printed = (
        sum(part.stands_for or 0 for part in context_of(box, {}, options=o).parts) for o in ({}, PRINT_MODE)
    )
    assert chat - printed == 2100


@pytest.mark.parametrize(
    ("message", "options", "status"),
    [("/s", {}, "loaded"), ("/s now", {}, "loaded"), ("use /s", {}, "listed"), ("/s", PRINT_MODE, "listed")],
)
def test_a_chat_activates_the_skill_that_begins_the_message(box, message, options, status):
    context = context_of(box, {SKILL: A_SKILL}, message=message, options=options)
    assert statuses(context)[SKILL] == status
    assert context.skills[0].by_typing is (options != PRINT_MODE)


@pytest.mark.parametrize(
    ("message", "loaded"),
    [
        ("/s", []),
        ("/s1", [SKILL]),
        ("/workspace.s", [".gemini/commands/s.toml"]),
        ("/plan", []),
        ("/workspace.plan", [".gemini/commands/plan.toml"]),
        ("/t", []),
        ("/e:t", ["~/.gemini/extensions/e/skills/t/SKILL.md"]),
    ],
)
def test_skills_and_commands_are_renamed_to_keep_their_names_apart(box, message, loaded):
    files = {
        SKILL: A_SKILL,
        **dict.fromkeys((".gemini/commands/s.toml", ".gemini/commands/plan.toml"), 'prompt = "p"'),
        "~/.gemini/extensions/e/gemini-extension.json": {"name": "e", "version": "1"},
        "~/.gemini/extensions/e/skills/t/SKILL.md": with_header(name="t", description="d"),
    }
    context = context_of(box, files, message=message)
    assert [path for path, status in statuses(context).items() if status == "loaded"] == loaded
    assert ("renames it" in notices(context)) is (not loaded)


# Causes and settings


@pytest.mark.parametrize(
    ("text", "target", "cause"),
    [
        ("@my notes.md", "my notes.md", "first space"),
        ("@my\\ notes.md", "my notes.md", "first space"),
        ('@"my notes.md"', "my notes.md", "first space"),
        ('@"notes.md"', "notes.md", "quotes"),
        ("(@notes.md)", "notes.md", 'follows "("'),
        ("**@notes.md**", "notes.md", 'follows "*"'),
        ("@notes.md\u3002", "notes.md", "is treated as part of the path"),
        ("@docs\\notes.md", "docs/notes.md", "only / separates"),
        ("@\xe9t\xe9.md", "\xe9t\xe9.md", "ASCII letter"),
    ],
)
def test_a_missed_import_gives_its_target_the_cause(box, text, target, cause):
    project, scenario = box.write({"GEMINI.md": f"See {text} first.", target: "x"}).ask("gemini-cli")
    file_status = project.context(scenario).file_statuses[target]
    assert (file_status.status, file_status.cause) == ("excluded", "GEMINI.md")
    assert cause in file_status.reason
    problems = project.context(scenario, audit=True).problems
    assert [(problem.code, problem.related) for problem in problems] == [("broken-import", target)]


@pytest.mark.parametrize(
    ("files", "path", "cause"),
    [
        ({"../GEMINI.md": "x"}, "../GEMINI.md", "where the search for context files ends"),
        ({".gemini/commands/a.md": A_SKILL}, ".gemini/commands/a.md", "must be a .toml file"),
        ({".gemini/agents/x/a.md": AN_AGENT}, ".gemini/agents/x/a.md", "subfolders"),
        ({"AGENTS.md": "x", PROJECT: naming("agents.md")}, "AGENTS.md", "only agents.md"),
        ({"AGENTS.md": "x", PROJECT: {"contextFileName": "AGENTS.md"}}, "AGENTS.md", '"contextFileName"'),
    ],
)
def test_an_ignored_file_has_its_own_cause(box, files, path, cause):
    context = context_of(box, files)
    file_status = context.file_statuses[context.naming.show(os.path.normpath(box.path(path)))]
    assert file_status.status == "ignored"
    assert cause in file_status.reason


def test_a_disabled_name_that_is_only_the_skills_folder_is_pointed_out(box):
    files = {".gemini/skills/ship/SKILL.md": A_SKILL, PROJECT: {"skills": {"disabled": ["Ship", "other"]}}}
    context = context_of(box, files, options=PRINT_MODE)
    assert [(notice.path, notice.line) for notice in context.notices] == [(PROJECT, 1)]


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({USER: {"policyPaths": ["p"]}}, [USER]),
        ({PROJECT: {"experimental": {"autoMemory": True}}}, [PROJECT]),
        ({USER: {"experimental": {"autoMemory": False}, "ui": {"theme": "x"}, "model": {"name": "pro"}}}, []),
        ({"~/.gemini/policies/a.toml": '[[rule]]\ndecision = "deny"'}, ["~/.gemini/policies/a.toml"]),
        ({"~/.gemini/policies/a.toml": '[[rule]]\ndecision = "allow"'}, []),
    ],
)
def test_what_is_not_modelled_is_named(box, files, named):
    assert [notice.path for notice in context_of(box, files, options=PRINT_MODE).notices] == named


def test_a_missing_tool_is_the_cause_of_what_stays_out(box):
    files = {PROJECT: {"tools": {"core": ["glob"]}}, AGENT: AN_AGENT, "a/GEMINI.md": "g", "a/x.ts": ""}
    context = context_of(box, files, attach=["a/x.ts"])
    assert "tools.core" in context.file_statuses[AGENT].reason
    assert "tools.core" in context.attachments[0].why_no_effect


def test_a_nested_file_still_waits_when_an_import_just_misses_it(box):
    context = context_of(box, {"GEMINI.md": "See @src/GEMINI.md.", "src/GEMINI.md": "nested"})
    assert statuses(context)["src/GEMINI.md"] == "waiting"
