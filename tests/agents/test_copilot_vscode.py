"""What the conformance cases cannot see, and the rules that none of them covers."""

import json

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
    assert context.attachments[1].why_no_effect == f"it fits {RULE}, which src/a.ts already loaded"
    assert context.vendor_tokens is None


def test_a_match_above_the_workspace_is_pointed_out(box):
    context = context_of(box, {RULE: with_header(applyTo="repo/**")}, attach=["a.ts"])
    assert "through a folder above the workspace" in context.file_statuses[RULE].reason


@pytest.mark.parametrize(
    ("tools", "layers"),
    [
        ("[search]", []),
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
    prompt = ".github/prompts/fix.prompt.md"
    assert statuses(context_of(box, {prompt: with_header("mend it", description="hidden")})) == {prompt: "waiting"}
    context = box.context("copilot-vscode", message="/fix this")
    assert "mend it" in context.prompt
    assert "hidden" not in context.prompt
    assert "Did you mean fix?" in notices(box.context("copilot-vscode", message="/fixx"))


def test_the_model_reads_2000_lines_of_a_skill(box):
    context = context_of(box, {SKILL: with_header("line\n" * 2100, description="d")}, skills=["s"])
    assert context.file_statuses[SKILL].status == "truncated"
    assert context.prompt.count("line\n") == 1997


def test_with_the_skill_tool_the_index_has_a_budget(box):
    files = {f".github/skills/s{n:02}/SKILL.md": with_header(description="d" * 1000) for n in range(20)}
    assert set(statuses(context_of(box, files)).values()) == {"listed"}
    context = context_of(box, files, {"github.copilot.chat.skillTool.enabled": True})
    assert (context.files[0].status, context.files[-1].status) == ("listed", "truncated")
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
