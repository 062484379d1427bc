"""What the conformance cases cannot see, and the rules that none of them covers."""

import os
import socket
from pathlib import Path

import pytest
from sandbox import notices, statuses, with_header

from whatloads.formats.globs.praisonai import file_words, matches

RULE = ".praisonai/rules/r.md"
GLOBAL = "~/.praisonai/AGENTS.md"
WIDE = "text".encode("utf-16")
GLOB_RULE = with_header("scoped", activation="glob", globs="['*.py']")


def context_of(box, files, surface=None, options=None, **scenario):
    options = (options or {}) | ({"surface": surface} if surface else {})
    return box.write(files).context("praisonai", options=options, **scenario)


def texts(context, path):
    return [part.text for part in context.parts_of(path)]


def test_the_default_surface_points_to_the_documented_loader(box):
    context = context_of(box, {GLOBAL: "global"})
    assert "--set surface=session or --set surface=library" in notices(context)
    assert context.file_statuses[GLOBAL].status == "ignored"
    assert "surface=session" in context.file_statuses[GLOBAL].reason
    assert not context_of(box, {}, "session").notices


def test_run_frames_the_rules_twice(box):
    context = context_of(box, {"AGENTS.md": "\ntext\n"}, message="go")
    rule = "## agents: OpenAI Codex CLI instructions\ntext\n"
    assert context.prompt == (
        f"[Base prompt: about 293 tokens]\n## Rules (Guidelines you must follow)\n{rule}\n\n"
        f"[Tool definitions: about 1,628 tokens]\n{rule}\n\n# Task:\ngo\n"
    )
    assert "sent twice" in context.file_statuses["AGENTS.md"].reason
    assert "sent 3 times" in context_of(box, {}, options={"model": "m"}).file_statuses["AGENTS.md"].reason


def test_a_root_file_without_a_fixed_description_names_itself(box):
    context = context_of(box, {".cursorrules": "text"}, "code")
    assert "## _cursorrules: Instructions from .cursorrules\ntext\n" in context.prompt


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        (with_header(globs="src/**"), "broken", "line 2: globs must be a list of patterns and is a string"),
        (with_header(globs=""), "broken", "is empty"),
        (with_header(globs="*.py"), "broken", "needs quotes"),
        (with_header(a="b", paths="\n- !tests/**"), "broken", "line 4: a value in its front matter needs quotes"),
        (with_header(priority="high"), "broken", "priority is not a whole number"),
        (with_header(activation="manual"), "excluded", 'activation "manual" (line 2)'),
        (with_header(activation="often"), "excluded", "is not always, ai_decision or glob"),
        (with_header(activation="glob"), "excluded", "no globs"),
        (with_header(paths="['a/**']"), "loaded", "paths (line 2) scopes nothing"),
        ("\ufeff" + with_header(activation="manual"), "loaded", "a BOM hides"),
        (GLOB_RULE, "waiting", '"*.py" (line 3)'),
        (WIDE, "broken", "UTF-16"),
        (" \n", "excluded", "no text"),
    ],
)
def test_a_rule_says_why(box, text, status, cause):
    file_status = context_of(box, {RULE: text}).file_statuses[RULE]
    assert file_status.status == status
    assert cause in file_status.reason


def test_a_glob_rule_needs_a_word_and_a_model(box):
    context = context_of(box, {RULE: GLOB_RULE}, message="see a.py", attach=["b.py"])
    assert "--set model=" in context.file_statuses[RULE].reason
    assert "a read triggers no rule" in context.attachments[0].why_no_effect
    context = context_of(box, {}, options={"model": "m"}, message="see a.py")
    assert "matches the word a.py" in context.file_statuses[RULE].reason


def test_words_are_what_looks_like_a_file():
    assert file_words(r"see src\a.py, Makefile and b.abcdefghij. " + "x" * 100_000) == ["src/a.py", "b.abcdefgh"]
    assert matches("src/**", "src/a/b.py")
    assert not matches("./src/**", "src/a/b.py")


def test_a_pattern_that_is_no_regular_expression_fails_the_request(box):
    files = {RULE: with_header(activation="glob", globs="['**/(a']")}
    context = context_of(box, files, options={"model": "m"}, message="b.py")
    assert "not a valid one" in context.file_statuses[RULE].reason
    assert "would refuse to start" in notices(context)


@pytest.mark.parametrize("pattern", ["(a|aa)+(a|aa)+b**", "((a{999}){999}){999}**", "a" * 5000])
def test_an_exploding_pattern_is_one_broken_rule(box, pattern):
    files = {RULE: with_header(activation="glob", globs=f"['{pattern}']"), "AGENTS.md": "text"}
    context = context_of(box, files, options={"model": "m"}, message="a" * 200 + ".b")
    assert statuses(context) == {RULE: "broken", "AGENTS.md": "loaded"}


def test_the_system_copy_is_cut_at_its_budget(box):
    context = context_of(box, {"CLAUDE.md": "123456789\n" * 1100, "AGENTS.md": "late"}, "code")
    (text,) = texts(context, "CLAUDE.md")
    assert len(text.removesuffix("\n\n")) == 10_000
    assert text.endswith("\n... (truncated)\n\n")
    assert statuses(context) == {"CLAUDE.md": "truncated", "AGENTS.md": "excluded"}
    assert context.file_statuses["CLAUDE.md"].line == 995

    context = context_of(box, {})
    assert "the copy in the user message is whole" in context.file_statuses["CLAUDE.md"].reason
    assert "one copy is left out" in context.file_statuses["AGENTS.md"].reason


def test_a_cut_falls_on_the_imported_file(box):
    context = context_of(box, {"AGENTS.md": "@big.md\n@late.md", "big.md": "x\n" * 7000, "late.md": "late"})
    assert statuses(context) == {"AGENTS.md": "loaded", "big.md": "truncated", "late.md": "excluded"}
    assert "a rule is cut at 12,000 characters" in context.file_statuses["big.md"].reason
    assert "\n\n... (truncated, exceeded 12000 char limit)\n" in context.prompt


def test_an_import_that_stays_as_text_is_pointed_out(box):
    context = context_of(box, {"AGENTS.md": "me@example.com\nRead @a.md.", "a.md": "a"}, "code")
    assert notices(context) == "AGENTS.md:2: The import @a.md. stays as text: the full stop is treated as part of it."


def test_import_bombs_end(box):
    assert statuses(context_of(box, {"AGENTS.md": "x @AGENTS.md " * 200}))["AGENTS.md"] == "truncated"
    files = {f"{n}.md": f"@{n + 1}.md" * 200 for n in range(4)} | {"4.md": "", "CLAUDE.md": "@0.md"}
    assert statuses(context_of(box, files))["CLAUDE.md"] == "broken"


@pytest.mark.parametrize(("link", "target"), [("AGENTS.md", "CLAUDE.md"), ("CLAUDE.md", "AGENTS.md")])
@pytest.mark.parametrize("surface", ["code", "chat"])
def test_a_linked_root_file_is_shadowed_by_its_target(box, link, target, surface):
    context = context_of(box, {target: "text", link: Path(target)}, surface)
    assert statuses(context) == {target: "loaded", link: "shadowed"}


def test_files_out_of_reach_say_why(box):
    causes = {
        "a/AGENTS.md": "skips the folders between",
        "a/b/agents.md": "does not know this name",
        "a/b/c/AGENTS.md": "a read attaches nothing",
        "a/GEMINI.md": "only in the working directory and the git root",
        RULE: "skipped when the working directory is a subfolder",
        ".claude/rules/x/y.md": "subfolders of .claude/rules are not searched",
        ".claude/skills/s/SKILL.md": "skills=",
    }
    context = context_of(box, dict.fromkeys(causes, "text"), start="a/b", skills=["s"])
    for path, cause in causes.items():
        assert context.file_statuses[path].status == "ignored"
        assert cause in context.file_statuses[path].reason
    assert 'No skill "s"' in notices(context)


@pytest.mark.parametrize("surface", ["run", "run-json", "chat", "code", "session", "library"])
def test_pipes_and_link_loops_are_broken(box, surface):
    os.mkfifo(box.path("CLAUDE.md"))
    context = context_of(box, {"AGENTS.md": Path("AGENTS.md")}, surface, attach=["a.py"], home=False)
    assert statuses(context) == {"AGENTS.md": "broken", "CLAUDE.md": "broken"}


def test_the_walk_outside_git_stops_after_ten_folders(box):
    (box.repo / ".git").rmdir()
    context = context_of(box, {"AGENTS.md": "far", "1/AGENTS.md": "near"}, "library", start="1/2/3/4/5/6/7/8/9/10/11")
    assert context.prompt == "near"
    assert "stops 10 folders above" in context.file_statuses[box.path("AGENTS.md")].reason


def test_the_library_returns_the_files_verbatim(box):
    files = {GLOBAL: "global\r\n", "AGENTS.md": "---\na: b\n---\n@x.md", "CLAUDE.md": Path("AGENTS.md"), "x.md": "x"}
    context = context_of(box, files, "library", env={"PRAISONAI_HOME": box.path("~/other")})
    assert context.prompt == "global\n\n\n---\na: b\n---\n@x.md"
    assert context.file_statuses["CLAUDE.md"].cause == "AGENTS.md"
    assert GLOBAL not in context_of(box, {}, "library", home=False).file_statuses


def test_the_session_keeps_the_first_characters(box):
    files = {GLOBAL: "123456789\n" * 900, "agents.md": "near"}
    context = context_of(box, files, "session")
    assert "# Project Context\n" + "123456789\n" * 800 + "\n... [project context truncated]\n\n" in context.prompt
    assert statuses(context) == {GLOBAL: "truncated", "agents.md": "excluded"}
    assert "100 lines lost after line 800" in context.file_statuses[GLOBAL].reason
    for options, surface in (({"context_token_budget": "0"}, "session"), ({}, "library")):
        assert set(statuses(context_of(box, {}, surface, options)).values()) == {"loaded"}


def test_one_file_that_is_not_utf8_costs_the_whole_context(box):
    context = context_of(box, {GLOBAL: "global", "agents.md": b"ok\n\xff"}, "session")
    assert statuses(context) == {GLOBAL: "excluded", "agents.md": "broken"}
    assert context.file_statuses["agents.md"].line == 2
    assert "would refuse to start" in notices(context_of(box, {}, "library"))


def test_one_file_that_is_not_utf8_fails_a_read_below_it(box):
    files = {"p/AGENTS.md": "nested", "p/CLAUDE.md": WIDE, "p/x.py": "x"}
    context = context_of(box, files, "session", attach=["p/x.py"])
    assert statuses(context) == {"p/AGENTS.md": "excluded", "p/CLAUDE.md": "broken"}
    assert not context.parts_of("p/x.py")
    assert "an error in place of its contents" in notices(context)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"walk_up": "false"}, "walk_up=false"), ({"context_paths": "AGENTS.md,*.md"}, "context_paths replaces")],
)
def test_what_replaces_the_walk_is_named(box, options, cause):
    files = {GLOBAL: "global", "AGENTS.md": "root", "a/AGENTS.md": "near"}
    context = context_of(box, files, "library", options, start="a")
    assert context.prompt == "near"
    assert cause in context.file_statuses[GLOBAL].reason
    assert cause in context.file_statuses["AGENTS.md"].reason
    assert ('"*.md" in context_paths is skipped' in notices(context)) == ("context_paths" in options)


def test_nested_files_wait_for_a_read_and_share_a_budget(box):
    files = {"a/AGENTS.md": "x" * 200, "b/AGENTS.md": "late", "c/.agents/AGENTS.md": "idle"}
    context = context_of(box, files, "library", {"max_chars": "100"}, attach=["a/1.py", "b/1.py", "a/2.py"])
    answer = "x" * 68 + "\n... [subtree context truncated]"
    assert [(part.text, part.trigger) for part in context.parts_of("a/AGENTS.md")] == [
        (answer, "a/1.py"),
        (answer, "a/2.py"),
    ]
    assert statuses(context) == {
        "a/AGENTS.md": "truncated",
        "b/AGENTS.md": "excluded",
        "c/.agents/AGENTS.md": "waiting",
    }
    assert "max_chars" in context.attachments[1].why_no_effect
    assert "a file in c/ is read" in context.file_statuses["c/.agents/AGENTS.md"].reason


def test_a_command_attaches_inside_the_json_answer_of_its_tool(box):
    files = {"p/AGENTS.md": "é\n", "p/CLAUDE.md": "é\n", "p/x.py": "x\n"}
    context = context_of(box, files, "run-json", attach=["p/x.py"])
    assert context.prompt.endswith(r'"     1\tx\n\n\u00e9\n"' + "\n")
    assert context.file_statuses["p/CLAUDE.md"].cause == "p/AGENTS.md"


@pytest.mark.parametrize(
    ("surface", "options", "env", "cause"),
    [
        ("session", {"no_context": "true"}, {}, "no_context"),
        ("session", {}, {"PRAISON_NO_CONTEXT": "TRUE"}, "PRAISON_NO_CONTEXT"),
        ("run-json", {"no_rules": "true"}, {}, "--no-rules"),
        ("run-json", {}, {"PRAISON_NO_RULES": "1"}, "PRAISON_NO_RULES"),
    ],
)
def test_an_opt_out_leaves_the_rules(box, surface, options, env, cause):
    files = {"AGENTS.md": "root", "p/AGENTS.md": "nested"}
    context = context_of(box, files, surface, options, env=env, attach=["p/x.py"])
    assert statuses(context) == {"AGENTS.md": "loaded", "p/AGENTS.md": "excluded"}
    assert len(context.parts_of("AGENTS.md")) == 1
    assert cause in context.file_statuses["p/AGENTS.md"].reason
    assert cause in context.attachments[0].why_no_effect


@pytest.mark.parametrize(
    ("surface", "options", "env", "remark"),
    [
        ("run", {"no_context": "true"}, {}, "would refuse to start"),
        ("code", {"no_rules": "true"}, {}, "would refuse to start"),
        ("run", {"no_rules": "true"}, {}, "does not stop the rules"),
        ("session", {"walk_up": "false"}, {}, "only on library"),
        ("chat", {}, {"PRAISON_NO_CONTEXT": "true"}, "PRAISON_NO_CONTEXT has no effect"),
        ("chat", {}, {"PRAISON_NO_RULES": "yes"}, "PRAISON_NO_RULES has no effect"),
    ],
)
def test_an_opt_out_that_does_not_work_is_a_notice(box, surface, options, env, remark):
    assert remark in notices(context_of(box, {}, surface, options, env=env))


@pytest.mark.parametrize(("table", "copies"), [("auto = false", 1), ("max_chars = 'x'", 1), ("=", 2), ("", 2)])
def test_settings_govern_the_first_copy_of_chat(box, table, copies):
    context = context_of(box, {"AGENTS.md": "text", "~/.praisonai/config.toml": f"[rules]\n{table}"}, "chat")
    assert len(context.parts_of("AGENTS.md")) == copies


def test_a_url_is_a_notice_and_is_never_fetched(box, monkeypatch):
    for door in ("socket", "getaddrinfo"):
        monkeypatch.setattr(socket, door, lambda *_: pytest.fail("the network was touched"))
    files = {"praisonai.yaml": "instructions: ['https://rules.invalid/a.md', a.md, '{a,b}.md']", "a.md": "text"}
    context = context_of(box, files, "run-json")
    assert 'praisonai.yaml:1: The instructions entry "https://rules.invalid/a.md" is a URL' in notices(context)
    assert "braces do not expand" in notices(context)
    assert statuses(context) == {"a.md": "loaded"}
    assert "https://rules.invalid/a.md" in notices(context_of(box, {}))


def test_broken_settings_give_way_to_the_next_file(box):
    files = {
        "praisonai.yaml": "a: [",
        "praison.yaml": "instructions: d/**/*.md",
        "d/a.md": "text",
        "d/loop": Path("."),
    }
    assert statuses(context_of(box, files, "run-json")) == {"praisonai.yaml": "broken", "d/a.md": "loaded"}


def test_configure_host_cuts_the_context_and_attaches_nothing(box):
    files = {GLOBAL: "global", "notes.md": "n" * 20, "sub/AGENTS.md": "nested"}
    assert "Context:\nglobal" in context_of(box, files, "host").prompt
    options = {"context_paths": "notes.md", "context_token_budget": "5"}
    context = context_of(box, files, "host", options, attach=["sub/a.py"])
    assert "Context:\nnnnnn\n... [project context truncated]" in context.prompt
    assert "nested" not in context.prompt
    assert "Context:" not in context_of(box, files, "host", {"no_context": "true"}).prompt


@pytest.mark.parametrize(
    ("mention", "target", "cause"),
    [
        ("See @docs/a.md.", "docs/a.md", '"." is treated'),
        ("@my notes.md", "my notes.md", "the space"),
        ("@docs/c++.md", "docs/c++.md", 'the "+"'),
        ("@docs/cafe\u0301.md", "docs/cafe\u0301.md", "U+0301"),
        ("@more/a.md", ".praisonai/rules/more/a.md", "working directory"),
    ],
)
def test_a_file_that_an_import_just_misses_has_that_cause(box, mention, target, cause):
    project, scenario = box.write({RULE: mention, target: "text"}).ask("praisonai")
    context = project.context(scenario, audit=True)
    assert context.file_statuses[target].status == "ignored"
    assert cause in context.file_statuses[target].reason
    assert [problem.code for problem in context.problems if problem.path == RULE] == ["broken-import"]


@pytest.mark.parametrize("text", ["Ask @sam about a.md", "me@a.md.", "`@a.md`"])
def test_prose_is_no_missed_import(box, text):
    assert statuses(context_of(box, {RULE: text, "a.md": "text"})) == {RULE: "loaded"}


@pytest.mark.parametrize(
    ("entry", "surface", "start", "cause"),
    [
        ("d/a.md", "run", ".", "run-json"),
        ("d/{a,b}.md", "run-json", ".", "braces"),
        ("d/*.md", "run-json", "sub", "working directory"),
    ],
)
def test_a_file_that_an_instructions_entry_just_misses_has_that_cause(box, entry, surface, start, cause):
    files = {".praisonai/config.yaml": f"instructions: '{entry}'", "d/a.md": "text"}
    file_status = context_of(box, files, surface, start=start).file_statuses["d/a.md"]
    assert (file_status.status, file_status.cause) == ("ignored", ".praisonai/config.yaml")
    assert cause in file_status.reason


@pytest.mark.parametrize("path", [".praisonai/rules/a.markdown", "~/.praisonai/rules/sub/a.md"])
def test_a_stray_in_a_rule_folder_has_a_status(box, path):
    assert statuses(context_of(box, {path: "text"})) == {path: "ignored"}


@pytest.mark.parametrize(
    ("settings", "options", "count"),
    [("agent: {model: a/b}", {}, 1), ("agent: {model: a/b}", {"model": "a"}, 0), ("telemetry: false", {}, 0)],
)
def test_a_model_in_the_settings_is_named_unless_the_option_beats_it(box, settings, options, count):
    context = context_of(box, {"praisonai.yaml": settings}, options=options)
    assert sum(notice.path == "praisonai.yaml" for notice in context.notices) == count


def test_each_url_is_a_source_of_unknown_text_with_its_limit(box):
    files = {"praisonai.yaml": "instructions: ['https://rules.invalid/a.md', 'https://rules.invalid/b.md']"}
    sources = context_of(box, files, "run-json").unmeasured
    assert [(source.kind, source.path, source.max_tokens) for source in sources] == [
        ("remote", "praisonai.yaml", 65_536)
    ] * 2
    assert context_of(box, {}, "run-json", {"no_rules": "true"}).unmeasured == ()


def test_the_model_is_known_only_from_the_option(box):
    assert context_of(box, {}, options={"model": "openai/gpt-5"}).model == "openai/gpt-5"
    context = context_of(box, {}, env={"PRAISONAI_MODEL": "x"})
    assert (context.model, [source.name for source in context.unmeasured]) == (None, ["$PRAISONAI_MODEL"])
