"""Multi-root workspaces, and the settings in a `.code-workspace` file."""

import json

import pytest
from sandbox import notices, statuses, with_header

from whatloads.checks.audit import audit
from whatloads.checks.budget.budget import cost_table
from whatloads.errors import UsageError
from whatloads.globs.rules import index_of, rules_of

AGENT = "copilot-vscode"
FILE = "all.code-workspace"
OPEN = {"workspace": FILE}
API, WEB = "api/.github/copilot-instructions.md", "web/AGENTS.md"
RULE = "web/.github/instructions/ts.instructions.md"
MAIN_FILES = {API: "Use Go.", WEB: "Use TypeScript."}


def workspace(*folders, **settings):
    entries = [{"path": folder} if isinstance(folder, str) else folder for folder in folders]
    return json.dumps({"folders": entries, "settings": settings}, indent=1)


def opened(box, files, **scenario):
    project, asked = box.write(files).ask(AGENT, **({"options": OPEN} | scenario))
    return project.context(asked, audit=True)


def problems(context):
    return [(problem.code, problem.path, problem.line, problem.key) for problem in context.problems]


def sent(context):
    return [part.path for layer in context.layers for part in layer.parts]


@pytest.mark.parametrize("start", [".", "web", "tools"])
def test_each_listed_folder_is_a_root_wherever_one_starts(box, start):
    files = MAIN_FILES | {"AGENTS.md": "Top.", "tools/AGENTS.md": "Tools.", FILE: workspace("web", "api")}
    context = opened(box, files, start=start)
    assert statuses(context) == {API: "loaded", WEB: "loaded", "AGENTS.md": "ignored", "tools/AGENTS.md": "ignored"}
    assert context.file_statuses[API].evidence == "source"
    assert f"{FILE} does not list the folder tools" in context.file_statuses["tools/AGENTS.md"].reason
    assert (context.notices, context.problems) == ((), ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_as_people_save_it(box, encoding):
    text = '{ // Ours.\r\n"folders": [{"name": "Back end", "path": "../api/"}, {"path": "../api"},],\r\n}'
    name = ".vscode/our team.code-workspace"
    context = opened(box, MAIN_FILES | {name: text.encode(encoding)}, options={"workspace": name})
    assert sent(context) == [API]
    assert context.scope == f"workspace {name}, with Back end (api)"


def test_folders_outside_the_repository_count_unless_only_the_repository_is_read(box):
    files = {"../lib/AGENTS.md": "One.", "../my docs/AGENTS.md": "Two."} | MAIN_FILES
    files[FILE] = workspace("../lib", {"uri": (box.root / "my docs").as_uri()}, box.path("web"))
    assert len(sent(opened(box, files))) == 3
    fenced = opened(box, {}, home=False)
    assert sent(fenced) == [WEB]
    assert [notice.line for notice in fenced.notices] == [4, 7]
    assert [(problem.code, problem.is_hint) for problem in fenced.problems] == [("outside-import", True)] * 2


@pytest.mark.parametrize(
    ("entry", "key"),
    [("gone", "folder:gone"), (WEB, f"folder:{WEB}"), ("a\0b", "folder:a\0b"), ({"name": "x"}, "missing:path:2")],
)
def test_a_bad_entry_loses_only_its_own_folder(box, entry, key):
    context = opened(box, MAIN_FILES | {FILE: workspace("api", entry)})
    assert sent(context) == [API]
    (problem,) = context.problems
    assert (problem.path, problem.key) == (FILE, key)
    assert [notice.line for notice in context.notices] == [problem.line]


@pytest.mark.parametrize(
    ("text", "line", "key"),
    [
        ('{\n"folders": [\n{"path": "api"} {"path": "web"}]}', 3, "syntax"),
        ('{\n"folders": "api"}', 2, "type:folders"),
        ("", 1, "missing:folders"),
    ],
)
def test_a_broken_file_gives_its_line_and_the_working_directory_stands_in(box, text, line, key):
    context = opened(box, {FILE: text, "AGENTS.md": "Top."})
    assert statuses(context) == {FILE: "broken", "AGENTS.md": "loaded"}
    assert problems(context) == [("ignored-setting", FILE, line, key)]
    assert [notice.line for notice in context.notices] == [line]


def test_a_file_that_does_not_exist_is_refused_with_the_nearest_name(box):
    with pytest.raises(UsageError, match=f"Did you mean {FILE}"):
        opened(box, {FILE: workspace(".")}, options={"workspace": "al.code-workspace"})


def test_the_files_settings_count_in_each_folder_and_a_folders_own_do_not(box):
    own_settings = "web/.vscode/settings.json"
    files = MAIN_FILES | {
        FILE: workspace("api", "web", **{"chat.useAgentsMdFile": False, "chat.agentFilesLocations": {"ai": True}}),
        own_settings: '{"chat.useClaudeMdFile": true,\n"chat.promptFilesLocations": {"ai": true}}',
        "api/ai/a.agent.md": "A.",
        "web/ai/b.agent.md": "B.",
        "web/ai/p.prompt.md": "P.",
    }
    context = opened(box, files)
    assert sent(context) == ["api/ai/a.agent.md", "web/ai/b.agent.md", API]
    assert [context.file_statuses[path].cause for path in (WEB, own_settings, "web/ai/p.prompt.md")] == [FILE] * 3
    assert problems(context) == [("ignored-setting", own_settings, 2, "key:chat.promptFilesLocations")]


def test_a_setting_outside_settings_is_reported(box):
    context = opened(box, {FILE: '{"folders": [],\n"chat.useAgentsMdFile": false}'})
    assert problems(context) == [("ignored-setting", FILE, 2, "key:chat.useAgentsMdFile")]


def test_a_named_file_is_tried_in_each_folder(box):
    named = {"github.copilot.chat.codeGeneration.instructions": [{"file": "style.md"}]}
    files = {"a/x": "", "b/style.md": "B.", "c/style.md": "C.", FILE: workspace("a", "b", "c", **named)}
    context = opened(box, files)
    assert (sent(context), context.problems) == (["b/style.md", "c/style.md"], ())


def test_each_default_place_is_tried_in_every_folder_before_the_next(box):
    first, second = "web/.agents/skills/s/SKILL.md", "api/.github/skills/s/SKILL.md"
    files = dict.fromkeys((first, second), with_header(description="d")) | {FILE: workspace("api", "web")}
    assert statuses(opened(box, files)) == {first: "listed", second: "shadowed"}


def test_a_parent_that_two_folders_share_is_read_once(box):
    files = MAIN_FILES | {"AGENTS.md": "Top."}
    files[FILE] = workspace("api", "web", **{"chat.useCustomizationsInParentRepositories": True})
    assert sent(opened(box, files)) == [API, "AGENTS.md", WEB]


def test_a_file_that_is_not_open_is_named_in_a_notice_the_choices_and_the_reasons(box):
    rule = "api/ai/r.instructions.md"
    text = workspace("api", "web", **{"chat.instructionsFilesLocations": {"ai/*.md": True}})
    files = MAIN_FILES | {FILE: text, rule: "x", "tools/AGENTS.md": "x", ".vscode/bad.code-workspace": "{"}
    context = opened(box, files, options={})
    assert context.choices["workspace"] == (".vscode/bad.code-workspace", FILE)
    assert FILE in notices(context)
    assert {file.path for file in context.files if file.cause == FILE} == {API, WEB, rule}
    assert f"--set workspace={FILE}" in context.file_statuses[API].reason
    assert set(statuses(context).values()) == {"ignored"}
    assert [(problem.path, problem.key, problem.is_hint) for problem in context.problems] == [(FILE, "not-open", True)]


def test_every_choice_opens_its_own_file(box):
    box.write(MAIN_FILES | {FILE: workspace("api"), f"web/{FILE}": workspace(".")})
    choices = opened(box, {}, start="web", options={}).choices["workspace"]
    assert [sent(opened(box, {}, start="web", options={"workspace": name})) for name in choices] == [[API], [WEB]]


def with_scoped_rule(box, pattern):
    files = {RULE: with_header("Words. " * 50, applyTo=pattern), "api/src/a.ts": "", "web/src/b.js": ""}
    return box.write(MAIN_FILES | files | {FILE: workspace("api", "web")}).ask(AGENT, options=OPEN, home=False)


def test_a_rule_covers_all_folders_in_the_workbench_and_the_budget(box):
    project, scenario = with_scoped_rule(box, "src/*.ts")
    (rule,) = rules_of(project, project.context(scenario))
    index = index_of(project.tree())
    assert (rule.base, list(index.paths(rule.select(index)))) == (box.path("web"), ["api/src/a.ts"])
    attached = box.context(AGENT, options=OPEN, attach=["api/src/a.ts"])
    assert statuses(attached)[RULE] == "loaded"
    costs = cost_table(project, scenario, [AGENT]).costs
    assert {(cost.worst, cost.attachment) for cost in costs} == {(attached.tokens, "api/src/a.ts")}


def test_check_finds_a_dead_pattern_in_a_folder_of_the_workspace(box):
    project, scenario = with_scoped_rule(box, "./src/*.js")
    (finding,) = audit(project, scenario, [AGENT]).findings
    assert (finding.code, finding.path) == ("dead-glob", RULE)


def test_a_pattern_that_reaches_into_another_folder_is_told_how_to_stay_in_its_own(box):
    with_scoped_rule(box, "src/**")
    (problem,) = opened(box, {}, attach=["api/src/a.ts"]).problems
    assert (problem.code, problem.is_hint) == ("wide-glob", True)
    assert "`web/src/**`" in problem.fix


def test_a_workspace_file_that_changes_nothing_is_no_finding(box):
    context = opened(box, {"AGENTS.md": "Top.", FILE: workspace(".", **{"editor.tabSize": 2})}, options={})
    assert problems(context) == []


def test_a_workspace_file_is_named_at_any_depth(box):
    path = "tools/editors/code/all.code-workspace"
    context = opened(box, MAIN_FILES | {path: workspace("../../../api")}, start="web", options={})
    assert context.choices["workspace"] == (path,)
    assert context.file_statuses[API].cause == path
    assert problems(context) == [("ignored-setting", path, None, "not-open")]


@pytest.mark.parametrize(("other", "severity"), [("api", "warning"), ("../backend", "hint")])
def test_a_pattern_may_be_for_a_folder_outside_the_repository(box, other, severity):
    files = {RULE: with_header(applyTo="'**/*.go'"), "api/a.txt": "", "../backend/a.go": ""}
    project, scenario = box.write(files | {FILE: workspace("web", other)}).ask(AGENT, options=OPEN)
    findings = audit(project, scenario, [AGENT]).findings
    assert [finding.severity for finding in findings if finding.code == "dead-glob"] == [severity]
