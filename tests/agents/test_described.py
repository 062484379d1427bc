"""The agents that have a description: the format, their findings, and that they add no noise."""

from pathlib import Path

import pytest
from sandbox import notices, statuses, with_header

from whatloads.agents.described import shipped
from whatloads.agents.described.parser import parse
from whatloads.agents.described.table import DescriptionError
from whatloads.agents.registry import AGENTS, DEFAULT_AGENTS, PROFILES
from whatloads.analysis import several

STEP = '[[step]]\nload = "files"\nin = ["{start}"]\nnames = ["A.md"]\n'
RULES = STEP.replace("files", "rules")
SKILL = with_header("body", name="s", description="Does it.")
NAMED_RULE = with_header(inclusion="manual", name="b")
YOLO = {"options": {"skills": "false"}}


def test_the_stored_profiles_are_those_of_the_descriptions():
    stored = Path(shipped.PROFILES_FILE).read_text(encoding="utf-8")
    assert stored == shipped.profiles_as_json(), "run scripts/described_profiles.py"
    assert all(AGENTS[agent].profile == profile for agent, profile in PROFILES.items())


@pytest.mark.parametrize("start", ["", "\ufeff", "version = 1\r\n"])
def test_one_step_is_a_description(start):
    description = parse((start + STEP).encode(), "mine", "mine.toml")
    assert (description.name, description.steps[0].names) == ("mine", ("A.md",))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("version = 2\nnew = 1\n" + STEP, 1, "only version 1"),
        ('name = "x"\nnmae = "x"\n' + STEP, 2, '"nmae"'),
        ('id = "zed"\n' + STEP, 1, '"mine"'),
        (STEP + 'mention = { skill = "/" }\n', 5, "Move it above"),
        (STEP.replace("files", "rules") + 'modes = [{ then = "always" }, { has = "x", then = "off" }]\n', 5, "last"),
        ("name = \n", 1, "not TOML"),
        ('name = "x"\n', 1, '"step"'),
        (STEP + STEP + 'pick = "last"\n', 9, '"last"'),
        (STEP + STEP.replace("{start}", "docs"), 7, "must begin with"),
        (STEP.replace("{start}", "{start}/../x"), 3, '".."'),
        (STEP.replace("A.md", "*a*b"), 4, "wildcards"),
        (STEP.replace("A.md", "{a,b}" * 20), 4, "at most 40"),
        (STEP.replace("A.md", "{mode}"), 4, '"mode"'),
        (STEP + 'unless = ["x"]\n', 5, "no earlier step"),
        (STEP + "imports = { depth = 99 }\n", 5, "1 to 10"),
        (STEP + 'label = "{text.__class__}"\n', 5, "may contain only"),
        (STEP.replace("files", "rules") + 'modes = [\n{ then = "off" },\n{ then = "no" },\n]\n', 7, '"no"'),
        (STEP + "#" * 40_000, 1, "bytes"),
        (STEP + "limit = 8000\n", 5, "such as limit = { chars = 8000 }"),
        (STEP + 'imports = "@path"\n', 5, 'such as imports = { syntax = "@path" }'),
        (RULES + 'modes = "glob"\n', 5, "such as modes = [{ has"),
        ('version = "2.1"\n' + STEP, 1, "use release"),
        ("version = 3\n" + STEP, 1, "use release"),
        (STEP.replace("files", "skills"), 4, "only for steps that load files or rules"),
        (STEP + "depth = 2\n", 5, "only for steps that load skills"),
        (STEP.replace("{start}", "{root}/skills/*"), 3, 'cannot contain "*"'),
        (STEP.replace("{start}", ".mine/rules"), 3, 'Did you mean "{root}/.mine/rules"?'),
        (STEP.replace("{start}", "./rules"), 3, 'Did you mean "{root}/rules"?'),
        (STEP.replace("{start}", "."), 3, 'Did you mean "{root}"?'),
        (STEP.replace("[[step]]", "[step]") * 2, 1, "write [[step]]"),
        (STEP + STEP.replace("[[step]]", "[step]"), 5, "write [[step]]"),
        (RULES + 'globs = { keys = ["mach"] }\nmodes = [{ has = "match", then = "glob" }]\n', 6, 'keys says "mach"'),
        (RULES + 'globs = { keys = ["match"] }\nmodes = [{ then = "always" }]\n', 6, '{ has = "match", then'),
        (STEP + 'globs = { keys = ["match"] }\n', 5, 'load = "rules"'),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_description_gives_its_line_and_cause(text, line, cause):
    with pytest.raises(DescriptionError) as raised:
        parse(text.encode(), "mine", "mine.toml")
    assert (raised.value.file, raised.value.line) == ("mine.toml", line)
    assert cause in raised.value.cause


@pytest.mark.parametrize(
    ("path", "added"),
    [
        ("AGENTS.md", set()),
        (".cursorrules", set()),
        (".github/instructions/a.instructions.md", set()),
        (".agents/skills/s/SKILL.md", set()),
        ("docs/warp.md", set()),
        ("README.md", set()),
        (".rules", {"zed"}),
        (".junie/AGENTS.md", {"junie"}),
        (".roorules-code", {"roo-code"}),
        (".clinerules-code", {"roo-code"}),
        (".roo/rules/a.yaml", {"roo-code"}),
        (".clinerules/a.md", {"cline"}),
        (".aider.conf.yml", {"aider"}),
        (".qwen/settings.json", {"qwen-code"}),
        (".devin/config.json", {"devin"}),
        (".kiro/skills/s/SKILL.md", {"kiro"}),
        (".windsurfrules", {"windsurf"}),
    ],
)
def test_only_its_own_files_add_a_described_agent(box, path, added):
    project, _ = box.write({path: "text"}).ask()
    assert set(several.covered(project).agents) - set(DEFAULT_AGENTS) == added


@pytest.mark.parametrize(
    ("agent", "files", "problem"),
    [
        ("zed", {".cursorrules": "old", "AGENTS.md": "new"}, ("shadowed", "AGENTS.md")),
        ("cline", {".clinerules/a.md": "ours", "~/.cline/rules/A.md": "mine"}, ("shadowed", ".clinerules/a.md")),
        ("cline", {".clinerules/a.md": with_header(paths="[src/**]")}, ("unscoped-rule", ".clinerules/a.md")),
        ("roo-code", {".roorules": "ours", "~/.roo/rules/a.md": "mine"}, ("shadowed", ".roorules")),
        ("junie", {".junie/AGENTS.md": "one", "AGENTS.md": "two"}, ("shadowed", "AGENTS.md")),
        ("antigravity", {".agents/rules/a.md": "text"}, ("never-loads", ".agents/rules/a.md")),
        ("windsurf", {".windsurf/rules/a.md": with_header(trigger="glob")}, ("never-loads", ".windsurf/rules/a.md")),
        ("aider", {".aider.conf.yml": "read: gone.md"}, ("broken-import", ".aider.conf.yml")),
        (
            "kiro",
            {".kiro/steering/a.md": with_header(fileMatchPattern="a/*")},
            ("unscoped-rule", ".kiro/steering/a.md"),
        ),
        ("qwen-code", {".qwen/rules/a.md": with_header(globs="a/*")}, ("unscoped-rule", ".qwen/rules/a.md")),
        ("qwen-code", {"QWEN.md": "@gone.md"}, ("broken-import", "QWEN.md")),
        (
            "zed",
            {".agents/skills/s/SKILL.md": with_header(name="s", description="word " * 11_000)},
            ("skill-dropped", ".agents/skills/s/SKILL.md"),
        ),
    ],
)
def test_a_pitfall_is_a_warning(box, agent, files, problem):
    project, scenario = box.write(files).ask(agent)
    problems = project.context(scenario, audit=True).problems
    assert [(each.code, each.path, each.is_hint) for each in problems] == [(*problem, False)]


@pytest.mark.parametrize(
    ("agent", "files", "scenario", "expected"),
    [
        ("kiro", {".kiro/steering/a.md": "#[[file:api.yaml]]", "api.yaml": "x"}, {}, {"api.yaml": "loaded"}),
        ("kiro", {"web/AGENTS.md": "x"}, {}, {"web/AGENTS.md": "waiting"}),
        ("warp", {"web/WARP.md": "x"}, {}, {"web/WARP.md": "listed"}),
        ("copilot-review", {"web/AGENTS.md": "x"}, {"attach": ["web/a.ts"]}, {"web/AGENTS.md": "ignored"}),
        ("jules", {"AGENTS.md": "x"}, {"start": "web"}, {"AGENTS.md": "loaded"}),
        ("junie", {"AGENTS.md": "x"}, {"options": {"trusted": "false"}}, {"AGENTS.md": "excluded"}),
        ("windsurf", {".claude/skills/s/SKILL.md": SKILL}, {}, {".claude/skills/s/SKILL.md": "excluded"}),
        ("pi", {"~/p/AGENTS.md": "x"}, {"env": {"PI_CODING_AGENT_DIR": "~/p"}}, {"~/p/AGENTS.md": "loaded"}),
        ("junie", {".junie/a.md": "x"}, {"env": {"JUNIE_GUIDELINES_FILENAME": "a.md"}}, {".junie/a.md": "loaded"}),
        ("cline", {".cline/skills/s/SKILL.md": SKILL}, YOLO, {".cline/skills/s/SKILL.md": "excluded"}),
        ("kiro", {".kiro/steering/a.md": NAMED_RULE}, {"message": "#a"}, {".kiro/steering/a.md": "loaded"}),
        ("kiro", {".kiro/steering/a.md": NAMED_RULE}, {"message": "/b"}, {".kiro/steering/a.md": "loaded"}),
        ("aider", {"a.md": "x"}, {"env": {"AIDER_READ": "a.md"}}, {"a.md": "loaded"}),
    ],
)
def test_a_status(box, agent, files, scenario, expected):
    assert expected.items() <= statuses(box.write(files).context(agent, **scenario)).items()


def test_a_setting_that_is_not_modelled_is_named(box):
    box.write({".devin/config.json": '{"read_config_from": {"cursor": false}}'})
    assert "read_config_from" in notices(box.context("devin"))


@pytest.mark.parametrize(
    ("agent", "files", "problem", "is_hint"),
    [
        ("amp", {"AGENTS.md": "@a.md", "a.md": "@b.md", "b.md": "x"}, ("broken-import", "a.md"), True),
        (
            "kiro",
            {".kiro/steering/a.md": with_header(inclusion="Manual")},
            ("unscoped-rule", ".kiro/steering/a.md"),
            True,
        ),
        (
            "antigravity",
            {".agent/rules/a.md": with_header("line\n" * 5000, trigger="manual")},
            ("truncated", ".agent/rules/a.md"),
            False,
        ),
        (
            "windsurf",
            {".devin/rules/a.md": with_header("x" * 12_001, trigger="glob", globs="*.ts")},
            ("truncated", ".devin/rules/a.md"),
            True,
        ),
    ],
)
def test_a_problem_that_rests_on_an_assumption_is_a_hint(box, agent, files, problem, is_hint):
    project, scenario = box.write(files).ask(agent)
    problems = project.context(scenario, audit=True).problems
    assert [(each.code, each.path, each.is_hint) for each in problems] == [(*problem, is_hint)]


@pytest.mark.parametrize(
    ("agent", "path", "others", "words"),
    [
        ("roo-code", ".roo/rules-code/a.md", {}, 'the mode "code"'),
        ("roo-code", ".roo/skills-code/s/SKILL.md", {}, 'the mode "code"'),
        ("roo-code", ".roorules-ask", {}, 'the mode "ask"'),
        ("aider", "AGENTS.md", {}, "the setting read"),
        ("qwen-code", "QWEN.md", {".qwen/settings.json": '{"context": {"fileName": "A.md"}}'}, "context.fileName"),
        ("amp", "a.md", {"AGENTS.md": "@a.md", "a.md": with_header(globs="[src/**]")}, "matches src/a.ts"),
    ],
)
def test_a_reason_names_what_decides(box, agent, path, others, words):
    context = box.write({path: "text", **others}).context(agent, attach=["src/a.ts"])
    assert words in next(file.reason for file in context.files if file.path == path)


def test_neighbouring_steps_share_their_heading(box):
    prompt = box.write({"~/.config/zed/AGENTS.md": "mine", ".rules": "ours"}).context("zed").prompt
    headings = [line for line in prompt.splitlines() if line.startswith("#")]
    assert headings == ["## User's Custom Instructions", "### Personal `AGENTS.md`", "### Project Rules"]


def test_a_system_file_replaces_the_base_prompt_of_pi(box):
    assert "Base prompt" in box.write({"AGENTS.md": "Top"}).context("pi").prompt
    assert "Base prompt" not in box.write({".pi/SYSTEM.md": "Mine"}).context("pi").prompt


def test_qwen_code_sends_a_scoped_rule_as_a_reminder(box):
    box.write({".qwen/rules/a.md": with_header("Zebra", paths='"*.ts"'), "a.ts": ""})
    _, _, reminder = box.context("qwen-code", attach=["a.ts"]).prompt.partition("<system-reminder>")
    assert "Zebra" in reminder.partition("</system-reminder>")[0]


@pytest.mark.parametrize(("cli", "status"), [("false", "loaded"), ("true", "waiting")])
def test_antigravitys_cli_cannot_call_a_rule_by_name(box, cli, status):
    box.write({".agents/rules/a.md": with_header("Zebra", trigger="manual")})
    context = box.context("antigravity", message="@a", options={"cli": cli})
    assert statuses(context) == {".agents/rules/a.md": status}
