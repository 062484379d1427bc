"""What the conformance cases cannot see, and the rules that none of them covers."""

import json
from pathlib import Path

import pytest
from sandbox import notices, statuses, with_header

RULE = ".github/instructions/r.instructions.md"
SKILL = ".github/skills/s/SKILL.md"


def context_of(box, files, settings=None, **scenario):
    box.write(files | ({".vscode/settings.json": json.dumps(settings)} if settings else {}))
    return box.context("copilot-vscode", **scenario)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (with_header(applyTo="['*.ts']"), "applyTo (line 2) is a list"),
        (with_header(applyTo="{src,lib}/**"), "is a map"),
        ("\ufeff" + with_header(applyTo="*.ts"), "a BOM before"),
        (with_header(name='"a" b', applyTo="*.ts"), "breaks off (line 2"),
        (with_header(paths="*.ts"), "paths means nothing here"),
    ],
)
def test_a_rule_that_never_applies_says_why(box, text, cause):
    file_status = context_of(box, {RULE: text}, attach=["a.ts"]).file_statuses[RULE]
    assert file_status.status == "listed"
    assert cause in file_status.reason


def test_a_nested_agents_md_is_described_by_its_folder_as_it_is_spelt(box):
    context = context_of(box, {"bob's/AGENTS.md": "Words."}, {"chat.useNestedAgentsMdFiles": True})
    assert "<description>Instructions for folder 'bob's'</description>" in context.prompt


def test_a_rule_is_indexed_and_then_sent_whole(box):
    text = with_header("body", description="d", applyTo="src/**")
    context = context_of(box, {RULE: text}, attach=["src/a.ts", "src/b.ts"])
    path = box.path(RULE)
    assert [part.text for part in context.parts_of(RULE)] == [
        f"<instruction>\n<file>{path}</file>\n<description>d</description>\n<applyTo>src/**</applyTo>\n</instruction>\n",
        f'<attachment filePath="{path}">\n{text.strip()}\n</attachment>\n',
    ]
    assert context.attachments[1].why_no_effect == f"it matches {RULE}, which src/a.ts already loaded"


def test_a_match_above_the_workspace_is_pointed_out(box):
    context = context_of(box, {RULE: with_header(applyTo="repo/**")}, attach=["a.ts"])
    assert "through a folder above the workspace" in context.file_statuses[RULE].reason


@pytest.mark.parametrize(
    ("tools", "layers"),
    [
        ("[edit]", []),
        ("[search]", ["Rule index", "Skill index"]),
        ("['read', 'search']", ["Rule index", "Skill index"]),
        ("execute, agent", ["Rule index", "Skill index", "Agent index"]),
    ],
)
def test_the_selected_agents_tools_decide_the_index(box, tools, layers):
    files = {RULE: "text", SKILL: with_header(description="d"), ".github/agents/a.agent.md": with_header(tools=tools)}
    assert [layer.title for layer in context_of(box, files, persona="a").layers] == [*layers, "Agent definition"]


def test_the_selected_agent_may_name_those_it_calls(box):
    files = {f".github/agents/{name}.agent.md": with_header(infer="false") for name in "bc"}
    context = context_of(box, files | {".github/agents/a.agent.md": with_header(agents="[b]")}, persona="a")
    assert list(statuses(context).values()) == ["loaded", "listed", "excluded"]


def test_a_prompt_file_waits_for_its_command(box):
    prompt = ".github/prompts/mend.prompt.md"
    assert statuses(context_of(box, {prompt: with_header("mend it", description="hidden")})) == {prompt: "waiting"}
    context = box.context("copilot-vscode", message="/mend this")
    assert "mend it" in context.prompt
    assert "hidden" not in context.prompt
    assert "Did you mean mend?" in notices(box.context("copilot-vscode", message="/mendd"))


def test_the_model_reads_2000_lines_of_a_skill(box):
    context = context_of(box, {SKILL: with_header("line\n" * 2100, description="d")}, skills=["s"])
    assert context.file_statuses[SKILL].status == "truncated"
    assert context.prompt.count("line\n") == 1997


def test_with_the_skill_tool_the_index_has_a_budget(box):
    files = {f".github/skills/s{n:02}/SKILL.md": with_header(description="d" * 1000) for n in range(20)}
    assert set(statuses(context_of(box, files)).values()) == {"listed"}
    context = context_of(box, files, {"github.copilot.chat.skillTool.enabled": True})
    assert (context.files[0].status, context.files[-1].status) == ("listed", "truncated")
    assert context.files[-1].evidence == "source"
    assert context.skills[-1].entry == "s19,\n"


def test_locations(box):
    rule = with_header(applyTo="**")
    files = {"ai/a/b/x.instructions.md": rule + "1", "../abs/y.instructions.md": rule + "2", RULE: rule + "3"}
    locations = {"ai/**": True, (box.root / "abs").as_posix(): True, ".github/instructions": False}
    settings = {"chat.instructionsFilesLocations": locations, "chat.agentSkillsLocations": {"x/*": True}}
    context = context_of(box, files, settings)
    assert sorted(statuses(context).values()) == ["excluded", "loaded", "loaded"]
    assert context.file_statuses[RULE].cause == ".vscode/settings.json"
    assert 'so "x/*" is skipped' in notices(context)


def test_parents_count_only_below_home(box):
    box.write({"~/.git/HEAD": "", "~/AGENTS.md": "home", "~/p/AGENTS.md": "project"})
    box.write({"~/p/.vscode/settings.json": '{"chat.useCustomizationsInParentRepositories": true}'})
    context = box.context("copilot-vscode", start="../home/p")
    assert statuses(context) == {"AGENTS.md": "ignored", "p/AGENTS.md": "loaded"}


def test_the_indexes_escape_all_but_paths(box):
    files = {
        ".github/instructions/r&d.instructions.md": with_header(description="a < b & c", applyTo="r&d/**"),
        ".github/skills/q&a/SKILL.md": with_header(description='a "b" > c'),
        ".github/agents/a.agent.md": with_header(name="R&D", argument_hint="<file>"),
    }
    rule, skill, agent = (part.text for part in context_of(box, files).parts if part.is_entry)
    assert "/r&d.instructions.md</file>\n<description>a &lt; b &amp; c</description>\n<applyTo>r&amp;d/**<" in rule
    assert '<name>q&amp;a</name>\n<description>a "b" &gt; c<' in skill
    assert "/q&a/SKILL.md</file>" in skill
    assert agent == "<agent>\n<name>R&amp;D</name>\n<argumentHint>&lt;file&gt;</argumentHint>\n</agent>\n"


@pytest.mark.parametrize(("options", "recorded"), [({}, 15_800), ({"model": "gpt-5.4"}, 19_500)])
def test_an_empty_workspace_costs_what_was_recorded(box, options, recorded):
    context = context_of(box, {}, options=options)
    assert context.tokens == 0
    assert context.vendor_tokens == pytest.approx(recorded, abs=50)


def test_symlinks_come_after_the_plain_entries_of_a_folder(box):
    folder = ".github/instructions"
    files = {f"{folder}/z/r.instructions.md": "one", f"{folder}/a": Path("z"), f"{folder}/z/loop": Path("..")}
    entries = [part.path for part in context_of(box, files).parts if part.is_entry]
    assert entries == [f"{folder}/z/r.instructions.md", f"{folder}/a/r.instructions.md"]


@pytest.mark.parametrize(("pattern", "status"), [("src/**", "loaded"), ("**/*.ts", "waiting")])
def test_an_attached_folder_is_matched_by_its_own_path(box, pattern, status):
    context = context_of(box, {RULE: with_header(applyTo=pattern), "src/a.ts": ""}, attach=["src"])
    assert statuses(context) == {RULE: status}


# Slash commands

PROMPT = ".github/prompts/p.prompt.md"


@pytest.mark.parametrize(
    ("path", "name", "typed"),
    [
        (PROMPT, "Find Typos", "/Find-Typos"),
        (PROMPT, "Prüfen & fix", "/Prüfen-fix"),
        (".github/prompts/find typos.prompt.md", "", "/find-typos"),
        (".github/skills/find typos/SKILL.md", "", "/find-typos"),
    ],
)
def test_spaces_and_signs_in_a_commands_name_become_hyphens(box, path, name, typed):
    assert statuses(context_of(box, {path: with_header(name=name)}, message=typed)) == {path: "loaded"}


def test_a_commands_body_keeps_two_dashes_of_its_front_matter(box):
    context = context_of(box, {PROMPT: with_header("Body.", description="d")}, message="/p in a.ts")
    assert context.parts_of(PROMPT)[0].text.endswith('">\n--\nBody.\n</attachment>\n')
    assert context.prompt.endswith("in a.ts\n</userRequest>\n")


@pytest.mark.parametrize(("name", "evidence"), [("fix", "recorded"), ("compact", "source")])
def test_a_built_in_command_wins_over_files_of_its_name(box, name, evidence):
    prompt, skill = f".github/prompts/{name}.prompt.md", f".github/skills/{name}/SKILL.md"
    context = context_of(box, {prompt: "Body.", skill: with_header("Body.", description="d")}, message=f"/{name}")
    assert statuses(context) == {prompt: "shadowed", skill: "listed"}
    assert context.file_statuses[prompt].evidence == evidence
    assert [file.by_typing for file in context.skills] == [False, False]
    assert "Body." not in context.prompt


@pytest.mark.parametrize(
    ("keys", "selected"),
    [({}, ["a"]), ({"agent": "b"}, ["b"]), ({"mode": "b"}, ["b"]), ({"agent": "agent"}, []), ({"agent": "c"}, ["a"])],
)
def test_a_prompt_file_selects_an_agent(box, keys, selected):
    files = {f".github/agents/{name}.agent.md": "Body." for name in "ab"} | {PROMPT: with_header(**keys)}
    context = context_of(box, files, persona="a", message="/p")
    assert [agent.id for agent in context.agent_definitions if agent.selected] == selected


@pytest.mark.parametrize(
    ("of_agent", "of_prompt", "status"), [("[read]", "[edit]", "excluded"), ("[edit]", "[read]", "listed")]
)
def test_the_tools_of_a_prompt_file_replace_the_agents(box, of_agent, of_prompt, status):
    files = {SKILL: with_header(description="d"), ".github/agents/a.agent.md": with_header(tools=of_agent)}
    context = context_of(box, files | {PROMPT: with_header(agent="a", tools=of_prompt)}, message="/p")
    assert statuses(context)[SKILL] == status


# Settings, and the causes that lie in them


@pytest.mark.parametrize(
    ("setting", "written", "path", "cause"),
    [
        ("instructionsFiles", "pkg/*/ai", "pkg/a/ai/r.instructions.md", "ends at a folder"),
        ("instructionsFiles", "ai", "ai/style.md", "must end in .instructions.md"),
        ("instructionsFiles", "../ai", "../ai/style.md", "must end in .instructions.md"),
        ("instructionsFiles", "Docs/AI", "docs/ai/r.instructions.md", 'is in "docs/ai"'),
        ("instructionsFiles", "/docs/ai", "docs/ai/r.instructions.md", 'is in "docs/ai"'),
        ("instructionsFiles", "${workspaceFolder}/ai", "ai/r.instructions.md", 'is in "ai"'),
        ("promptFiles", "ai", "ai/sub/p.prompt.md", "directly in a prompts folder"),
        ("agentFiles", "ai", "ai/planner.md", "must end in .agent.md"),
        ("agentSkills", "ai/s", "ai/s/SKILL.md", "one folder below"),
        ("agentSkills", "ai", "ai/s/skill.md", "letter case"),
        ("agentSkills", "ai/*", "ai/group/s/SKILL.md", "does not accept absolute paths, globs"),
    ],
)
def test_a_location_that_just_misses_a_file_is_its_cause(box, setting, written, path, cause):
    context = context_of(box, {path: "Words."}, {f"chat.{setting}Locations": {written: True}})
    (file_status,) = context.files
    assert (file_status.status, file_status.cause) == ("ignored", ".vscode/settings.json")
    assert cause in file_status.reason


@pytest.mark.parametrize("written", ["ai/*", "a?/*.md", "{ai,ml}/**", "ai/r.instructions.md"])
def test_globs_that_find_a_rule(box, written):
    context = context_of(box, {"ai/r.instructions.md": "x"}, {"chat.instructionsFilesLocations": {written: True}})
    assert statuses(context) == {"ai/r.instructions.md": "listed"}


@pytest.mark.parametrize(
    ("source", "text", "cause"),
    [
        ("CLAUDE.md", "@docs/a.md", "never an import"),
        ("AGENTS.md", "[a](docs/a.md)", "links in such a file are not followed"),
        (".github/copilot-instructions.md", "[a](../docs/a.md)", "chat.includeReferencedInstructions is off"),
    ],
)
def test_a_document_that_is_only_named_says_why_it_stays_out(box, source, text, cause):
    file_status = context_of(box, {source: text, "docs/a.md": "x"}).file_statuses["docs/a.md"]
    assert (file_status.status, file_status.cause) == ("ignored", source)
    assert cause in file_status.reason


def test_the_search_of_parents_ends_at_the_git_root(box):
    context = context_of(box, {"../AGENTS.md": "x"}, {"chat.useCustomizationsInParentRepositories": True})
    (file_status,) = context.files
    assert file_status.status == "ignored"
    assert "above the git root" in file_status.reason


def test_the_users_instructions_add_to_the_workspaces(box):
    key = "github.copilot.chat.codeGeneration.instructions"
    files = {"~/.config/Code/User/settings.json": json.dumps({key: [{"text": "mine"}, {"text": "both"}]})}
    (layer,) = context_of(box, files, {key: [{"text": "both"}]}).layers
    assert [part.text for part in layer.parts] == ["both\n", "mine\n"]


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"chat.defaultToCopilotHarness": True}, ["chat.defaultToCopilotHarness"]),
        ({"chat.pluginLocations": {"kit": True}}, ["chat.pluginLocations"]),
        ({"search.exclude": {"a": True}, "chat.useNestedAgentsMdFiles": True}, ["search.exclude"]),
        ({"search.exclude": {"a": True}, "chat.agent.enabled": True, "editor.tabSize": 2}, []),
    ],
)
def test_only_settings_that_can_change_the_prompt_are_named(box, settings, named):
    context = context_of(box, {}, settings)
    assert [key for key in settings if key in notices(context)] == named


@pytest.mark.parametrize("glob", ["cache/**", "cache/*/*/*.instructions.md"])
def test_a_glob_among_the_locations_finds_what_git_ignores(box, glob):
    rule = "cache/team/go/a.instructions.md"
    settings = json.dumps({"chat.instructionsFilesLocations": {glob: True}})
    box.write({".gitignore": "cache/\n", ".vscode/settings.json": settings, rule: with_header(applyTo="'**'")})
    assert statuses(box.context("copilot-vscode")) == {rule: "loaded"}
