"""What the conformance cases cannot see, and the rules that none of them covers."""

import os
from dataclasses import replace
from pathlib import Path

import pytest
from sandbox import notices, statuses, with_header

from whatloads.formats.settings import LARGEST_TOML, toml_1_1

USER = "~/.codex/config.toml"
PROJECT = ".codex/config.toml"
SKILL = ".agents/skills/s/SKILL.md"
ROLE = ".codex/agents/r.toml"
TRUST = {"trust": "true"}
PRINT_MODE = {"interactive": "false"}
DESCRIBE = "[features]\nomit_skill_descriptions = false\n"


def context_of(box, files, **scenario):
    return box.write(files).context("codex", **scenario)


def skill(description="d", **keys):
    return with_header(description=description, **keys)


def role(name="r", extra=""):
    return f'name = "{name}"\ndescription = "about {name}"\ndeveloper_instructions = "body"\n{extra}\n'


def trust(box, level):
    return f'[projects."{box.repo.as_posix()}"]\ntrust_level = "{level}"\n'


@pytest.mark.parametrize(
    ("files", "heading", "body"),
    [
        ({"~/.codex/AGENTS.md": " g\n"}, "", "g"),
        ({"AGENTS.md": "r\n", "a/AGENTS.md": "a"}, " for {start}", "r\n\n\na"),
        ({"~/.codex/AGENTS.md": "g\n", "AGENTS.md": "r\n"}, " for {start}", "g\n\n--- project-doc ---\n\nr\n"),
    ],
)
def test_the_instruction_files_form_one_text(box, files, heading, body):
    expected = f"# AGENTS.md instructions{heading}\n\n<INSTRUCTIONS>\n{body}\n</INSTRUCTIONS>\n"
    assert expected.format(start=box.path("a")) in context_of(box, files, start="a").prompt


def test_fallback_names_do_not_apply_in_the_codex_home(box):
    context = context_of(box, {USER: 'project_doc_fallback_filenames = ["T.md", "a/b.md"]', "~/.codex/T.md": "t"})
    assert "<INSTRUCTIONS>" not in context.prompt
    assert 'does not look for "a/b.md"' in notices(context)


def test_an_empty_override_is_named_as_the_cause(box):
    context = context_of(box, {"AGENTS.override.md": "", "AGENTS.md": "text"})
    assert statuses(context) == {"AGENTS.override.md": "excluded", "AGENTS.md": "shadowed"}
    assert "although it is empty" in context.file_statuses["AGENTS.md"].reason


def test_the_file_that_spends_the_budget_is_named(box):
    context = context_of(
        box, {USER: "project_doc_max_bytes = 4", "AGENTS.md": "a\nb\nc\n", "a/AGENTS.md": "x"}, start="a"
    )
    assert statuses(context) == {"AGENTS.md": "truncated", "a/AGENTS.md": "excluded"}
    assert context.file_statuses["AGENTS.md"].line == 2
    assert context.file_statuses["a/AGENTS.md"].cause == "AGENTS.md"


def test_a_nested_file_needs_another_start_folder(box):
    context = context_of(box, {"a/AGENTS.md": "text", "a/x.ts": "x", "CLAUDE.md": "c"}, attach=["a/x.ts"])
    assert "working directory is a or below it;" in context.file_statuses["a/AGENTS.md"].reason
    assert context.attachments[0].why_no_effect.startswith("a/AGENTS.md loads only when")
    assert "project_doc_fallback_filenames" in context.file_statuses["CLAUDE.md"].reason


def test_in_print_mode_project_settings_wait_for_trust(box):
    files = {USER: 'developer_instructions = "u"', PROJECT: 'developer_instructions = "p"', ROLE: role()}
    assert statuses(context_of(box, files, options=PRINT_MODE)) == {
        USER: "loaded",
        PROJECT: "excluded",
        ROLE: "excluded",
    }
    assert statuses(context_of(box, {}, options=PRINT_MODE | TRUST)) == {
        USER: "shadowed",
        PROJECT: "loaded",
        ROLE: "listed",
    }


@pytest.mark.parametrize(
    ("files", "scenario"),
    [
        ({PROJECT: "= broken"}, {"options": TRUST}),
        ({USER: 'project_doc_max_bytes = "big"'}, {}),
        ({USER: "project_root_markers = 1\nprojects = []\nagents = 2\n[skills]\nconfig = [1]"}, {}),
        ({USER: "[skills]\nmax_context_tokens = 0"}, {}),
        ({USER: 'model_instructions_file = "gone.md"'}, {}),
        ({USER: 'model_instructions_file = "b.md"', "~/.codex/b.md": "\n"}, {}),
        ({USER: 'profile = "p"'}, {}),
        ({USER: "[profiles.p]"}, {"options": {"profile": "p"}}),
        ({}, {"env": {"CODEX_HOME": "gone"}}),
    ],
)
def test_a_refusal_is_a_notice_and_the_rest_still_shows(box, files, scenario):
    context = context_of(box, files | {"AGENTS.md": "text"}, **scenario)
    assert "would refuse to start" in notices(context)
    assert statuses(context)["AGENTS.md"] == "loaded"


def test_broken_settings_are_harmless_without_trust(box):
    assert notices(context_of(box, {PROJECT: "= broken"}, options=PRINT_MODE)) == ""


def test_the_trust_flag_is_refused_in_an_untrusted_project(box):
    context = context_of(box, {USER: trust(box, "untrusted"), "AGENTS.md": "text"}, options=TRUST)
    assert "would refuse to start" in notices(context)
    assert statuses(context)["AGENTS.md"] == "excluded"


def test_settings_that_do_nothing_are_pointed_out(box):
    files = {USER: trust(box, "trusted") + "project_doc_max_bytes = 0", PROJECT: "project_root_markers = []"}
    notice_text = notices(context_of(box, files, options={"profile": "gone"}))
    assert f"{USER}:3: project_doc_max_bytes does nothing below a [projects] header" in notice_text
    assert f"{PROJECT}:1: project_root_markers does nothing here" in notice_text
    assert 'The profile "gone" changes nothing' in notice_text


def test_a_fault_after_a_long_inline_table_keeps_its_line():
    assert toml_1_1(b"a = {\n b = '{', # c\n}\n") == {"a": {"b": "{"}}
    assert toml_1_1(b"a = {\n b = 1,\n}\n= broken\n").line == 4


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r'developer_instructions = "\x41"', "A\n"),
        (r'developer_instructions = "a\eb"', "a\x1bb\n"),
        ('developer_instructions = "A"\nreviewed = 07:30', "A\n"),
        ('developer_instructions = "A"\nfeatures = {\n  a = true, # why\n}', "A\n"),
    ],
)
def test_settings_are_toml_1_1(box, text, expected):
    context = context_of(box, {PROJECT: text}, options=TRUST)
    assert statuses(context)[PROJECT] == "loaded"
    assert [part.text for part in context.parts_of(PROJECT)] == [expected]


def test_a_role_is_toml_1_1(box):
    text = 'name = "r"\ndescription = "\\x41"\ndeveloper_instructions = "Do it."'
    assert context_of(box, {ROLE: text}, options=TRUST).agent_definitions[0].description == "A"


@pytest.mark.parametrize(
    "text",
    [
        "#" * (LARGEST_TOML + 1),
        "a = " + "{\nb = " * 5000,
        "a = " + "[" * 150 + "]" * 150,
        "a = {\n" + "b." * 500 + "c = 1}",
    ],
    ids=["size", "tables", "arrays", "dotted key"],
)
def test_toml_past_our_limits_is_not_blamed_on_codex(box, text):
    context = context_of(box, {PROJECT: text}, options=TRUST)
    assert [hit.path for hit in context.limits_hit] == [PROJECT]


def test_working_directories_share_the_work_on_skills(box):
    files = {SKILL: skill(), "a/AGENTS.md": "a", "b/c/AGENTS.md": "c", "own/.agents/skills/t/SKILL.md": skill()}
    project, scenario = box.write(files).ask("codex")
    shallow, deep, with_own_skill = (
        project.context(replace(scenario, working_dir=box.path(folder))) for folder in ("a", "b/c", "own")
    )
    assert shallow.skills[0] is deep.skills[0]
    assert shallow.parts_of(SKILL)[0] is deep.parts_of(SKILL)[0]
    assert [listed.name for listed in with_own_skill.skills] == ["s", "t"]
    assert with_own_skill.skills[0].body is shallow.skills[0].body


def test_a_skill_that_one_scenario_uses_is_not_in_use_in_the_next(box):
    project, scenario = box.write({SKILL: skill()}).ask("codex")
    used, unused = project.context(replace(scenario, message="$s")), project.context(scenario)
    assert (statuses(used)[SKILL], used.skills[0].active) == ("loaded", True)
    assert (statuses(unused)[SKILL], unused.skills[0].active) == ("listed", False)


def test_the_model_decides_the_vendors_text(box):
    older = context_of(box, {USER: 'model = "gpt-5.5"'})
    assert "[Base prompt: about 4,397 tokens]" in older.prompt
    assert "How to use skills" in older.prompt
    assert "Multi-agent" not in older.prompt
    assert "Multi-agent" in context_of(box, {}, options={"model": "gpt-6.3-astra"}).prompt
    assert context_of(box, {}, options={"model": "other"}).vendor_tokens is None


def test_roots_are_numbered_in_their_order_and_lines_go_by_scope(box):
    files = {SKILL: skill(), "~/.agents/skills/a/SKILL.md": skill(), "../etc/codex/skills/z/SKILL.md": skill()}
    context = context_of(box, files)
    assert f"- `r0` = `{box.path('~/.agents/skills')}`\n" in context.prompt
    assert "- imagegen: (file: r1/imagegen/SKILL.md)\n" in context.prompt
    assert [part.text for part in context.layers[0].parts] == [
        "- z: (file: r2/z/SKILL.md)\n",
        "- s: (file: r3/s/SKILL.md)\n",
        "- a: (file: r0/a/SKILL.md)\n",
    ]


def test_an_index_in_which_nothing_fits_has_no_table_of_roots(box):
    context = context_of(box, {SKILL: skill(), USER: "skills.max_context_tokens = 2"})
    assert "### Available skills\n</skills_instructions>" in context.prompt
    assert "Skill roots" not in context.prompt


def test_without_home_the_bundled_skills_stay(box):
    context = context_of(box, {SKILL: skill(), "~/.codex/AGENTS.md": "g"}, home=False)
    assert statuses(context) == {SKILL: "listed"}
    assert "- imagegen:" in context.prompt


@pytest.mark.parametrize(
    ("setting", "budget"),
    [("", "5,440"), ("model_context_window = 100000", "2,000"), ("skills.max_context_tokens = 99999", "10,000")],
)
def test_the_index_has_a_budget(box, setting, budget):
    files = {f".agents/skills/s{number}/SKILL.md": skill("w" * 1000) for number in range(50)}
    file_status = context_of(box, files | {USER: f"{setting}\n{DESCRIBE}"}).file_statuses[".agents/skills/s1/SKILL.md"]
    assert file_status.status == "truncated"
    assert f"budget of {budget} tokens" in file_status.reason


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\ufeff" + skill(), "line 1: a BOM"),
        ("\n" + skill(), "line 1: a blank line"),
        (skill().encode("utf-16"), "UTF-16"),
        (skill("é").encode("latin-1"), "line 2: it is not valid UTF-8"),
        (skill(name="n" * 65), "line 3: its name is over 64"),
        (with_header(name="n"), "no description"),
        pytest.param("---\n" + "a: [x\n" * 100_000 + "---\n", "that whatloads reads", id="huge"),
    ],
)
def test_a_dropped_skill_says_why(box, content, cause):
    file_status = context_of(box, {SKILL: content}).file_statuses[SKILL]
    assert file_status.status == "broken"
    assert cause in file_status.reason


def test_a_linked_skill_file_is_skipped_and_a_linked_root_is_followed(box):
    files = {".claude/skills/a/SKILL.md": skill(), ".codex/skills": Path("../.claude/skills")}
    context = context_of(box, files | {SKILL: Path("../../../.claude/skills/a/SKILL.md")})
    assert "itself a link" in context.file_statuses[SKILL].reason
    assert statuses(context)[".claude/skills/a/SKILL.md"] == "listed"


def test_mentions_by_path_come_first_then_the_order_of_the_index(box):
    files = {f".agents/skills/{name}/SKILL.md": skill() for name in "abs"} | {"~/.agents/skills/s/SKILL.md": skill()}
    context = context_of(box, files, message=f"$b $s $a [$s]({box.path(SKILL)}) $nothing", options=PRINT_MODE)
    bodies = context.layers[-1].parts
    assert [part.label for part in bodies] == ["s", "a", "b"]
    assert bodies[0].text == f"<skill>\n<name>s</name>\n<path>{box.path(SKILL)}</path>\n{skill()}\n</skill>\n"
    assert 'share the name "s", so $s loads none of them' in notices(context)
    assert 'No skill "nothing"' in notices(context)


def test_a_bundled_skills_body_is_a_placeholder(box):
    assert "[Body of the bundled skill imagegen: about 4,255 tokens]" in context_of(box, {}, message="$imagegen").prompt


def test_the_model_cannot_read_a_hidden_skill(box):
    files = {SKILL: skill(), ".agents/skills/s/agents/openai.yaml": "policy: {allow_implicit_invocation: false}"}
    context = context_of(box, files, skills=["s"])
    assert "allow_implicit_invocation" in notices(context)
    assert (context.skills[0].by_model, context.skills[0].by_typing, context.layers) == (False, True, ())


def test_a_long_skill_loses_its_middle_when_the_model_prints_it(box):
    context = context_of(box, {SKILL: "---\ndescription: d\n---\n" + "xxxxxxxxx\n" * 5000}, skills=["s"])
    assert "xxxxxxx…2506 tokens truncated…xxxxxxxxx\n" in context.prompt
    assert statuses(context)[SKILL] == "truncated"


def test_roles_are_listed_by_name_and_the_nearest_wins(box):
    files = {ROLE: role("worker"), "~/.codex/agents/w.toml": role("worker"), "~/.codex/agents/z.toml": role("a")}
    context = context_of(box, files | {".codex/agents/x.toml": role("x", 'color = "red"')}, options=TRUST)
    assert "Available roles:\na: {\nabout a\n}\nworker: {\nabout worker\n}\n" in context.prompt
    assert context.agent_definitions[1].overrides == "~/.codex/agents/w.toml"
    assert context.file_statuses["~/.codex/agents/w.toml"].cause == ROLE
    assert context.file_statuses[".codex/agents/x.toml"].reason.startswith("line 4: a role has no key color")


@pytest.mark.skipif(os.name == "nt", reason="needs named pipes")
@pytest.mark.parametrize("name", ["AGENTS.md", SKILL, ROLE, PROJECT])
def test_a_pipe_is_one_broken_verdict(box, name):
    path = Path(box.path(name))
    path.parent.mkdir(parents=True, exist_ok=True)
    os.mkfifo(path)
    assert statuses(context_of(box, {}, options=TRUST)) == {name: "broken"}


# Chats


@pytest.mark.parametrize(
    ("level", "options", "status", "is_asked"),
    [
        (None, {}, "listed", True),
        (None, PRINT_MODE, "excluded", False),
        (None, {"trust": "false"}, "excluded", False),
        (None, TRUST, "listed", False),
        ("trusted", {}, "listed", False),
        ("untrusted", {}, "excluded", False),
    ],
)
def test_a_chat_trusts_the_project_unless_an_answer_is_stored(box, level, options, status, is_asked):
    context = context_of(box, {USER: trust(box, level) if level else "", ROLE: role()}, start="a", options=options)
    assert statuses(context)[ROLE] == status
    assert (f"assumes yes, which decides {ROLE}" in notices(context)) == is_asked


def test_the_trust_dialog_is_not_named_if_no_file_depends_on_it(box):
    assert context_of(box, {"AGENTS.md": "text", ".codex/skills/s/SKILL.md": skill()}).notices == ()


def test_a_trusted_parent_does_not_spare_the_question(box):
    files = {USER: f'[projects."{box.root.as_posix()}"]\ntrust_level = "trusted"', ROLE: role()}
    assert "will ask" in notices(context_of(box, files))


def test_outside_git_a_chat_asks_only_where_there_are_settings(box):
    (box.repo / ".git").rmdir()
    assert context_of(box, {}).vendor_tokens == context_of(box, {}, options=PRINT_MODE).vendor_tokens + 10 - 640
    assert statuses(context_of(box, {ROLE: role()})) == {ROLE: "listed"}


@pytest.mark.parametrize(("message", "namesakes"), [("$s: go", {}), ("$s", {"~/.codex/skills/s/SKILL.md": skill()})])
def test_a_chat_takes_mentions_that_print_mode_misses(box, message, namesakes):
    box.write({SKILL: skill()} | namesakes)
    for options, expected in (({}, [SKILL]), (PRINT_MODE, [])):
        context = box.context("codex", message=message, options=options)
        assert [skill.path for skill in context.skills if skill.active] == expected


@pytest.mark.parametrize(
    ("message", "options", "status"),
    [("/s and $s", {}, "listed"), ("/s and $s", PRINT_MODE, "loaded"), ("/usr/bin and $s", {}, "loaded")],
)
def test_a_chat_does_not_send_an_unknown_command(box, message, options, status):
    assert statuses(context_of(box, {SKILL: skill()}, message=message, options=options)) == {SKILL: status}


# Causes

FALLBACK = 'project_doc_fallback_filenames = ["TEAM.md"]\n'
SUMMARY = "~/.codex/memories/memory_summary.md"


@pytest.mark.parametrize(
    ("path", "files", "cause"),
    [
        ("TEAM.md", {USER: f"[tui]\n{FALLBACK}"}, "after a [tui] header"),
        ("CLAUDE.md", {USER: 'project_doc_fallback_filename = ["CLAUDE.md"]'}, "no such key"),
        ("TEAM.md", {PROJECT: FALLBACK}, "not trusted yet"),
        ("team.md", {USER: FALLBACK}, "letter case"),
        ("~/.codex/TEAM.md", {USER: FALLBACK}, "Codex home"),
        ("docs/a.md", {USER: 'project_doc_fallback_filenames = ["docs/a.md"]'}, "slash"),
        ("~/.codex/base.md", {USER: 'experimental_instructions_file = "base.md"'}, "no such key"),
        ("docs/a.md", {"AGENTS.md": "@docs/a.md"}, "does not support imports"),
        (".agents/skills/.old/s/SKILL.md", {}, "start with a dot"),
        (".agents/skills/1/2/3/4/5/6/7/SKILL.md", {}, "6 folders deep"),
        (SUMMARY, {}, "features.memories"),
        ("~/.codex/agents/r.toml", {USER: "[agents]\nenabled = false"}, "agents.enabled"),
    ],
)
def test_a_file_that_stays_out_has_its_cause(box, path, files, cause):
    file_status = context_of(box, {path: role()} | files, options=PRINT_MODE).file_statuses[path]
    assert not file_status.status.reaches_the_model
    assert cause in file_status.reason


def test_a_fallback_list_that_a_stronger_layer_replaces_is_the_cause(box):
    context = context_of(box, {"TEAM.md": "x", USER: FALLBACK, PROJECT: "project_doc_fallback_filenames = []"})
    assert f"{PROJECT} replaces" in context.file_statuses["TEAM.md"].reason


def test_codex_home_is_named_by_the_usual_global_file(box):
    context = context_of(box, {"~/.codex/AGENTS.md": "x", "~/other/a": ""}, env={"CODEX_HOME": box.path("~/other")})
    assert "CODEX_HOME" in context.file_statuses["~/.codex/AGENTS.md"].reason


def test_only_settings_that_affect_loading_are_named_as_unmodelled(box):
    text = """model = "gpt-5.5"
[tui]
theme = "dark"
[features]
memories = true
fast_mode = true
child_agents_md = true
[mcp_servers.docs]
command = "docs"
"""
    assert sorted(notice.line for notice in context_of(box, {USER: text}).notices) == [7]
