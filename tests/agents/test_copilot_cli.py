"""What the conformance cases cannot see, and the rules that none of them covers."""

import json
import os
from pathlib import Path

import pytest
from sandbox import notices, statuses, with_header

from whatloads.errors import UsageError

RULE = ".github/instructions/r.instructions.md"
SKILL = ".github/skills/s/SKILL.md"
AGENT = ".github/agents/a.agent.md"
PROJECT_SETTINGS = ".github/copilot/settings.json"
PRINT_MODE = {"interactive": "false"}
SETTINGS = "~/.copilot/settings.json"


def context_of(box, files, **scenario):
    return box.write(files).context("copilot-cli", **scenario)


def texts(context, path):
    return [part.text for part in context.parts_of(path)]


def listed_skills(context):
    return [part.label for part in context.parts if part.layer == "Skill index"]


def test_the_layers_come_in_order(box):
    files = {
        "AGENTS.md": "main",
        ".claude/rules/on.md": "on",
        RULE: with_header(applyTo="a.ts"),
        "~/team/AGENTS.md": "team",
        SKILL: with_header(description="d"),
        AGENT: with_header(description="d"),
        "a.ts": "x",
    }
    env = {"COPILOT_CUSTOM_INSTRUCTIONS_DIRS": box.path("~/team")}
    context = context_of(box, files, env=env, attach=["a.ts"], skills=["s"], persona="a")
    assert [layer.title for layer in context.layers] == [
        "Skill index",
        "Main files",
        "Always-on rules",
        "Extra folders",
        "Rule index",
        "Agent definition",
        "Agent index",
        "Loaded by attachments",
        "Skills in use",
    ]
    assert statuses(context)["~/team/AGENTS.md"] == "listed"
    assert "| ../home/team/ | '../home/team/AGENTS.md' |" in context.prompt


def test_model_and_trust_change_nothing(box):
    plain = context_of(box, {"AGENTS.md": "main"})
    assert context_of(box, {}, options={"model": "gpt-4.1", "trust-folder": "false"}).prompt == plain.prompt


def test_an_import_is_framed_in_place_and_once(box):
    context = context_of(box, {"AGENTS.md": "see @a.md, and @a.md\n", "a.md": "text\n\n"})
    opening = f'<imported_custom_instruction source="{box.path("a.md")}"'
    assert (
        f"<custom_instruction>\nsee @a.md\n\n{opening}>\ntext\n</imported_custom_instruction>, and @a.md\n\n"
        f'{opening} skipped="already-loaded" />\n\n</custom_instruction>\n'
    ) in context.prompt
    assert context.file_statuses["a.md"].cause == "AGENTS.md"


def test_importing_agents_md_doubles_it_and_a_link_or_copy_does_not(box):
    files = {"AGENTS.md": "main", "CLAUDE.md": "@AGENTS.md", "GEMINI.md": Path("AGENTS.md"), "p/agents.md": "main"}
    context = context_of(box, files, start="p")
    assert "AGENTS.md: Its text is sent more than once: through AGENTS.md and CLAUDE.md." in notices(context)
    assert len(context.parts_of("AGENTS.md")) == 2
    for path in ("GEMINI.md", "p/agents.md"):
        assert (context.file_statuses[path].status, context.file_statuses[path].cause) == ("shadowed", "AGENTS.md")


@pytest.mark.parametrize(
    ("path", "text", "told"),
    [
        ("AGENTS.md", "@gone.md", "there is no gone.md"),
        ("AGENTS.md", "@~/a.md", "only relative paths expand"),
        ("AGENTS.md", "@../home/a.md", "it points outside the repository"),
        ("GEMINI.md", "@a.md", "never expand in GEMINI.md"),
        (RULE, "@../../a.md", "never expand in a rule"),
    ],
)
def test_an_import_that_fails_is_a_notice(box, path, text, told):
    context = context_of(box, {path: text, "a.md": "inner", "~/a.md": "inner"})
    assert told in notices(context)
    assert "inner" not in context.prompt


def test_the_ninth_level_of_imports_is_excluded(box):
    context = context_of(box, {"AGENTS.md": "@1.md"} | {f"{n}.md": f"@{n + 1}.md" for n in range(1, 10)})
    assert (statuses(context)["8.md"], statuses(context)["9.md"]) == ("loaded", "excluded")


def test_empty_files(box):
    context = context_of(box, {"AGENTS.md": "", "s/AGENTS.md": "\n", "s/a": "x"}, attach=["s/a"])
    assert texts(context, "AGENTS.md") == ["<custom_instruction>\n\n</custom_instruction>\n\n"]
    assert statuses(context)["s/AGENTS.md"] == "excluded"


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        ("text", "loaded", "it has no applyTo or paths"),
        (with_header(globs="'*.ts'"), "loaded", "globs means nothing here"),
        (with_header(applyTo="\n  - **/*.ts"), "loaded", "line 3: a value that starts with * needs quotes"),
        (with_header(applyTo="''", paths="a"), "loaded", "hides paths"),
        ("\n" + with_header(applyTo="a"), "loaded", "does not start on line 1"),
        (with_header(applyTo="*.ts"), "waiting", "loses its other keys"),
        (with_header(excludeAgent="coding-agent"), "excluded", '"coding-agent" (line 2)'),
    ],
)
def test_a_rule_says_why(box, text, status, cause):
    file_status = context_of(box, {RULE: text}).file_statuses[RULE]
    assert file_status.status == status
    assert cause in file_status.reason


def test_a_scoped_rule_is_a_row_and_then_an_escaped_block(box):
    text = with_header("<b>", applyTo='"src/**,a|b"', description="d")
    context = context_of(box, {RULE: text, "src/a": "x", "src/b": "x"}, attach=["src/a", "src/b"])
    row, block = texts(context, RULE)
    assert row == f"| src/**, a\\|b | '{RULE}' | d |\n"
    assert block.startswith(f"<system_reminder>\nCustom instructions from {RULE}.")
    assert block.endswith("&quot;\ndescription: d\n---\n&lt;b&gt;\n\n</system_reminder>\n")
    assert [attachment.why_no_effect for attachment in context.attachments] == ["", f"src/a already loaded {RULE}"]


def test_a_negation_is_a_notice(box):
    assert "excludes nothing" in notices(context_of(box, {RULE: with_header(applyTo="'src/**,!*.md'")}))


def test_a_missing_file_brings_nothing(box):
    context = context_of(box, {"s/AGENTS.md": "nested"}, attach=["s/new.ts"])
    assert statuses(context)["s/AGENTS.md"] == "waiting"
    assert "does not exist" in context.attachments[0].why_no_effect


def test_a_nested_link_brings_a_file_of_the_start_again(box):
    context = context_of(box, {"AGENTS.md": "main", "s/AGENTS.md": Path("../AGENTS.md"), "s/a": "x"}, attach=["s/a"])
    assert [part.path for part in context.triggered_by("s/a")] == ["s/AGENTS.md"]


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        (".claude/CLAUDE.md", "ignored", "every folder but"),
        (".github/AGENTS.md", "ignored", "not looked for in .github"),
        (f"m/{RULE}", "ignored", "never load"),
        (".github/instructions/plain.md", "ignored", "only .instructions.md files"),
        (".claude/rules/.hidden.md", "ignored", "start with a dot"),
        (f"m/c/below/{SKILL}", "ignored", "only in the working directory and its parents"),
        (".github/skills/s/skill.md", "ignored", "letter case"),
        (".claude/commands/sub/c.md", "ignored", "subfolders"),
        ("other/Gemini.md", "waiting", "a file below other"),
        (f"other/{RULE}", "waiting", "a file below other"),
    ],
)
def test_the_survey_explains(box, path, status, cause):
    file_status = context_of(box, {path: "text"}, start="m/c").file_statuses[path]
    assert file_status.status == status
    assert cause in file_status.reason


def test_no_custom_instructions_excludes_all_of_them(box):
    files = dict.fromkeys(("AGENTS.md", RULE, "s/AGENTS.md", f"s/{RULE}"), "text")
    context = context_of(box, files, options={"no-custom-instructions": "true"})
    assert statuses(context) == dict.fromkeys(files, "excluded")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("text", "it has no front matter"),
        (with_header(description="when: x"), '": " needs quotes'),
        (with_header(argument_hint="[file]"), "line 2: argument-hint is a list where it must be text"),
        (with_header(name="n" * 65), "over 64"),
        (with_header(name="a/b"), "must be ASCII letters"),
        (with_header(description="😀" * 513), "over 1,024"),
        (with_header(disable_model_invocation="yes"), "must be true or false"),
        ("---\nname: a\nname: b\n---\n", "name is written twice"),
    ],
)
def test_a_skill_that_is_dropped_says_why(box, text, cause):
    context = context_of(box, {SKILL: text}, skills=["s"])
    assert context.file_statuses[SKILL].status == "broken"
    assert cause in context.file_statuses[SKILL].reason
    assert 'No skill "s"' in notices(context)


def test_a_skill_entry_and_its_use(box):
    files = {SKILL: with_header("\nbody", name="no", description="a<b"), ".github/skills/s/notes.md": "x"}
    entry, body = texts(context_of(box, files, skills=["no"]), SKILL)
    assert len(entry) == 94 + len("no") + len("a&lt;b")
    folder = box.path(".github/skills/s")
    assert body == (
        f'<skill-context name="no">\nBase directory for this skill: {folder}\n\n'
        f"Related files (use view tool to read):\n  - {folder}/notes.md\n\nbody\n\n</skill-context>\n"
    )


def test_the_list_of_related_files_is_limited(box):
    files = {f".github/skills/s/{name}": "x" for n in range(101) for name in (f"{n}.md", f"0/{n}.md")}
    body = texts(context_of(box, files | {SKILL: with_header()}, skills=["s"]), SKILL)[1]
    assert "  - 0/ (101 items)\n" in body
    assert body.count(".md\n") == 100
    assert "listing truncated" in body


def test_the_order_of_the_skill_index(box):
    shelves = {"z": "p/.github", "y": ".github", "x": "p/.claude", "w": "~/.copilot", "v": "~/.agents"}
    files = {f"{folder}/skills/{name}/SKILL.md": with_header() for name, folder in shelves.items()}
    context = context_of(box, files | {".claude/commands/a.md": "text"}, start="p")
    assert listed_skills(context) == [*shelves, "a"]
    files = {".agents/skills/b/SKILL.md": with_header()}
    assert listed_skills(context_of(box, files))[:2] == ["b", "y"]


def test_skills_past_the_budget_are_only_named(box):
    files = {f".github/skills/s{n:02}/SKILL.md": with_header(description="x" * 1000) for n in range(15)}
    context = context_of(box, files)
    assert list(statuses(context).values()) == ["listed"] * 13 + ["truncated"] * 2
    assert "(invoke by name): s13, s14, customize-cloud-agent, github-pr-media\n" in context.prompt
    assert all(skill.by_model for skill in context.skills)


def test_hidden_disabled_and_shadowed_skills(box):
    files = {
        SKILL: with_header(disable_model_invocation="true"),
        "~/.copilot/skills/s/SKILL.md": with_header(),
        ".claude/commands/off.md": "text",
        SETTINGS: json.dumps({"disabledSkills": ["off"]}),
    }
    context = context_of(box, files, skills=["s", "off"], message="/s @.claude", options=PRINT_MODE)
    assert [statuses(context)[path] for path in list(files)[:3]] == ["excluded", "shadowed", "excluded"]
    assert [skill.shadowed_by for skill in context.skills] == [None, SKILL, None]
    for told in ("disable-model-invocation is true", "disabledSkills in", "/s in print", "@.claude in print"):
        assert told in notices(context)


@pytest.mark.parametrize("text", ["{", "[]", '{"disabledSkills": "s"}', '{"skillDirectories": [1]}'])
def test_faulty_settings_are_ignored(box, text):
    context = context_of(box, {SETTINGS: text, SKILL: with_header()})
    assert statuses(context) == {SETTINGS: "broken", SKILL: "listed"}


def test_add_dir_gives_agents_and_must_exist(box):
    files = {f"~/x/{AGENT}": with_header(description="d")}
    context = context_of(box, files, options={"add-dir": f"{box.path('~/x')},gone"})
    assert context.choices["agent"] == ("a",)
    assert "would refuse to start: add-dir names gone" in notices(context)


def test_agents_are_chosen_by_id_or_name(box):
    files = {
        AGENT: with_header(description="project"),
        "~/.copilot/agents/a.md": with_header(description="user"),
        ".github/agents/s/c.agent.md": with_header("chosen", name="Label", description="d", infer="false"),
        ".claude/agents/bare.md": with_header(name="bare"),
    }
    for wanted in ("s--c", "Label"):
        context = context_of(box, files, persona=wanted)
        assert [statuses(context)[path] for path in files] == ["shadowed", "listed", "loaded", "broken"]
        custom = [persona for persona in context.agent_definitions if persona.path]
    assert [(persona.id, persona.selected, persona.overrides) for persona in custom] == [
        ("s--c", True, None),
        ("a", False, AGENT),
    ]
    with pytest.raises(UsageError, match="s--c"):
        context_of(box, {}, persona="bare")


@pytest.mark.parametrize(("tools", "works"), [("[search]", False), ("Read, Task", True), ("[read/x, agent]", True)])
def test_the_selected_agents_tools_decide_on_reads_and_the_agent_index(box, tools, works):
    files = {AGENT: with_header(description="d", tools=tools), "s/AGENTS.md": "nested", "s/a": "x"}
    context = context_of(box, files, persona="a", attach=["s/a"])
    assert bool(context.triggered_by("s/a")) is works
    assert ("- **a**: d" in context.prompt) is works


@pytest.mark.parametrize("path", ["AGENTS.md", "s/CLAUDE.md", RULE, SKILL, AGENT, ".claude/commands/c.md"])
@pytest.mark.parametrize("kind", ["pipe", "loop", "utf-16"])
def test_a_bad_file_is_broken(box, path, kind):
    if kind == "pipe" and not hasattr(os, "mkfifo"):
        pytest.skip("no pipes here")
    box.write({path: Path(Path(path).name) if kind == "loop" else "@a.md".encode("utf-16"), "s/a": "x"})
    if kind == "pipe":
        os.remove(box.path(path))
        os.mkfifo(box.path(path))
    assert statuses(context_of(box, {}, attach=["s/a"]))[path] == "broken"


@pytest.mark.parametrize("pattern", ["{a,b}" * 20, "{" * 200, "[!a]" * 20, "a" * 5000])
def test_an_exploding_pattern_is_broken(box, pattern):
    context = context_of(box, {RULE: with_header(applyTo=f"'{pattern}'"), "a": "x"}, attach=["a"])
    assert statuses(context)[RULE] == "broken"


def test_a_nested_claude_rule_waits_in_any_letter_case(box):
    rule = "web/.claude/rules/style.MD"
    box.write({rule: "Words.\n", "web/a.ts": ""})
    assert box.context("copilot-cli").file_statuses[rule].status == "waiting"
    assert box.context("copilot-cli", attach=["web/a.ts"]).file_statuses[rule].status == "loaded"


# Interactive chats


def skills_named(*names, **keys):
    return {f".github/skills/{name}/SKILL.md": with_header(description="d", **keys) for name in names}


def active_skills(context):
    return [skill.name for skill in context.skills if skill.active]


@pytest.mark.parametrize(
    ("message", "sent"),
    [
        ("/a do it with /hidden", ["a", "hidden"]),
        ("use /a, then /b. and /a", ["a", "b"]),
        ("/a/x", ["a"]),
        ("(/a) `/a` /a.md /a: /A x/a", []),
        ("/off /private", []),
    ],
)
def test_a_chat_sends_each_typed_skill_once_before_the_message(box, message, sent):
    files = skills_named("a", "b", "off") | {SETTINGS: json.dumps({"disabledSkills": ["off"]})}
    files |= skills_named("hidden", disable_model_invocation="true") | skills_named("private", user_invocable="false")
    context = context_of(box, files, message=message)
    assert [part.label for part in context.parts if part.layer == "Typed skills"] == sent
    assert context.prompt.endswith(f"{message}\n")
    assert [skill.name for skill in context.skills if skill.by_typing] == ["a", "b", "hidden"]
    assert active_skills(context_of(box, {}, message=message, options=PRINT_MODE)) == []


def test_a_mention_in_a_chat_sends_only_the_path(box):
    context = context_of(box, {RULE: with_header(applyTo="a.ts"), "a.ts": "1\n2\n"}, message="see @a.ts, ok")
    assert context.prompt.endswith(f"<tagged_files>\n* {box.path('a.ts')} (3 lines)\n</tagged_files>\n")
    assert statuses(context)[RULE] == "waiting"
    assert "Writing or editing" in context.file_statuses[RULE].reason


def test_the_built_in_prompt_of_a_chat_is_larger(box):
    def size(options):
        return sum(part.stands_for or 0 for part in context_of(box, {}, options=options).parts)

    assert size({}) - size(PRINT_MODE) == 2280


@pytest.mark.parametrize("settings", [PROJECT_SETTINGS, ".github/copilot/settings.local.json"])
def test_a_repository_disables_skills_only_in_a_chat(box, settings):
    files = skills_named("s") | {settings: json.dumps({"disabledSkills": ["s"]})}
    file_status = context_of(box, files, start="web").file_statuses[SKILL]
    assert (file_status.status, file_status.cause) == ("excluded", settings)
    printed = context_of(box, {}, options=PRINT_MODE)
    assert statuses(printed)[SKILL] == "listed"
    assert [notice.path for notice in printed.notices] == [settings]


def test_only_the_folders_of_the_repositorys_settings_depend_on_trust(box):
    assert not context_of(box, {"AGENTS.md": "x", **skills_named("s")}).notices
    skill = "vendor/v/SKILL.md"
    files = {PROJECT_SETTINGS: json.dumps({"skillDirectories": ["vendor"]}), skill: with_header(description="d")}
    assert notices(context_of(box, files)).endswith(f"which decides {skill}.")
    untrusted = {**PRINT_MODE, "trust-folder": "false"}
    assert statuses(context_of(box, {}, options=untrusted))[skill] == "excluded"
    stored = {"~/.copilot/config.json": "// state\n" + json.dumps({"trustedFolders": [box.repo.as_posix()]})}
    assert not context_of(box, stored).notices
    assert statuses(context_of(box, {}, options=untrusted))[skill] == "listed"


# Causes and settings


def test_a_preloaded_skill_names_the_agent_and_a_missing_one_is_pointed_out(box):
    files = skills_named("s") | {AGENT: with_header(description="d", skills="[s, nothing]")}
    context = context_of(box, files, persona="a")
    assert (statuses(context)[SKILL], context.file_statuses[SKILL].cause) == ("loaded", AGENT)
    assert [notice.path for notice in context.notices] == [AGENT]


@pytest.mark.parametrize(
    ("text", "target", "cause"),
    [
        ("@my notes.md", "my notes.md", "first space"),
        ("@./my notes.md", "my notes.md", "first space"),
        ("**@notes.md**", "notes.md", '"*" is treated as part'),
        ("\u201c@notes.md\u201d", "notes.md", "is treated as part of the path"),
        ("@notes.md#top", "notes.md", "anchor"),
        ("@docs\\notes.md", "docs/notes.md", "only / separates"),
    ],
)
def test_a_missed_import_gives_its_target_the_cause(box, text, target, cause):
    project, scenario = box.write({"AGENTS.md": f"See {text} first.", target: "x"}).ask("copilot-cli")
    file_status = project.context(scenario).file_statuses[target]
    assert (file_status.status, file_status.cause) == ("excluded", "AGENTS.md")
    assert cause in file_status.reason
    assert [problem.code for problem in project.context(scenario, audit=True).problems] == ["broken-import"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../AGENTS.md", "above the git root"),
        ("../.github/skills/s/SKILL.md", "above the git root"),
        ("~/.agents/AGENTS.md", "only from ~/.copilot/copilot-instructions.md"),
        ("~/.claude/CLAUDE.md", "only from ~/.copilot/copilot-instructions.md"),
        ("~/added/AGENTS.md", "add-dir adds only"),
        ("~/extra/CLAUDE.md", "COPILOT_CUSTOM_INSTRUCTIONS_DIRS adds only"),
    ],
)
def test_a_file_outside_the_repository_has_its_own_cause(box, path, cause):
    scenario = {"options": {"add-dir": box.path("~/added")}}
    scenario["env"] = {"COPILOT_CUSTOM_INSTRUCTIONS_DIRS": box.path("~/extra")}
    (file_status,) = context_of(box, {path: "x"}, **scenario).files
    assert file_status.status == "ignored"
    assert cause in file_status.reason


@pytest.mark.parametrize(
    ("path", "values", "key"),
    [
        (SETTINGS, {"disabledSkills": ["S", "other"]}, "name:S"),
        (SETTINGS, {"subagents": {"disabledSubagents": ["a"]}}, "subagents.disabledSubagents:a"),
        (SETTINGS, {"ignoredSkillsLocations": [".github/skills"]}, "ignoredSkillsLocations:.github/skills"),
        (PROJECT_SETTINGS, {"agentDirectories": ["../x"]}, "agentDirectories:../x"),
    ],
)
def test_an_entry_that_just_misses_is_reported(box, path, values, key):
    files = skills_named("s") | {AGENT: with_header(name="Ann", description="d"), path: json.dumps(values)}
    project, scenario = box.write(files).ask("copilot-cli")
    context = project.context(scenario, audit=True)
    assert [(problem.code, problem.path, problem.key) for problem in context.problems] == [
        ("ignored-setting", path, key)
    ]
    assert [notice.path for notice in context.notices] == [path]


@pytest.mark.parametrize(
    ("values", "named"), [({"dynamicRetrieval": {"skills": True}}, [SETTINGS]), ({"theme": "dim", "model": "x"}, [])]
)
def test_a_setting_that_is_not_modelled_is_named(box, values, named):
    assert [notice.path for notice in context_of(box, {SETTINGS: json.dumps(values)}).notices] == named


@pytest.mark.parametrize("text", ["@src/AGENTS.md#style", '@"src/AGENTS.md"'])
def test_a_nested_file_still_waits_when_an_import_just_misses_it(box, text):
    context = context_of(box, {"AGENTS.md": text, "src/AGENTS.md": "nested"})
    assert statuses(context)["src/AGENTS.md"] == "waiting"


@pytest.mark.parametrize(("length", "status", "others"), [(49, "truncated", 4), (50, "excluded", 5)])
def test_the_line_of_bare_names_ends_at_5000_characters(box, length, status, others):
    """Both sides of the limit were recorded from Copilot CLI 1.0.102."""
    last = "c" * length
    descriptions = {f"a{n:02}": "x" * 1000 for n in range(14)}
    descriptions |= dict.fromkeys([*(f"b{n:02}{'y' * 45}" for n in range(98)), last, "z1", "z2"], "d")
    files = {f".github/skills/{name}/SKILL.md": with_header(description=text) for name, text in descriptions.items()}
    context = context_of(box, files, skills=["z1"])
    assert statuses(context)[f".github/skills/{last}/SKILL.md"] == status
    assert f"... and {others} more\n</available_skills>" in context.prompt
    assert [statuses(context)[f".github/skills/{name}/SKILL.md"] for name in ("z1", "z2")] == ["loaded", "excluded"]


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("use JWT Bearer tokens. Then", "use JWT ****** Then"),
        ("x-Bearer\na;b", "x-******;b"),
        ('PASSWORD=abc --pwd=a,b password="abc"', "****** --****** ******"),
        ("(git+ssh://u:p@q@h)", "(******q@h)"),
        ('bearer a, JwtBearer b, Bearer: c, Bearer "d"', None),
        ("DB_PASSWORD=a password='b' password = c passwd=d", None),
        ("https://user@h https://h:80/a@b https://:p@h", None),
    ],
)
def test_what_looks_like_a_secret_is_masked_in_a_skill_that_the_model_loads(box, written, sent):
    """Each form was recorded from Copilot CLI 1.0.102."""
    context = context_of(box, {SKILL: with_header(written, description="d")}, skills=["s"])
    assert (sent or written) in context.prompt
    assert ("looks like a secret" in notices(context)) == (sent is not None)


def test_masking_spares_the_system_prompt_and_follows_the_escaping(box):
    text = 'Send "Bearer tok" first.'
    files = {"AGENTS.md": text, "sub/AGENTS.md": text, RULE: with_header(text, applyTo='"**/*.cs"'), "sub/a.cs": text}
    context = context_of(box, files, attach=["sub/a.cs"])
    assert text in texts(context, "AGENTS.md")[0]
    assert 'Send "******" first.' in context.prompt
    for path in ("sub/AGENTS.md", RULE):
        assert "Send &quot;******; first." in texts(context, path)[-1]
    assert box.context("copilot-cli").file_statuses[RULE].text == texts(context, RULE)[-1]
