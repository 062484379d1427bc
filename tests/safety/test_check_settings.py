"""The gate tests what it was told to, or says why it cannot."""

import json
import random
from pathlib import Path

import pytest
from sample_agents import SAMPLE_AGENTS
from sandbox import with_header

from whatloads.checks.check_run import run_check
from whatloads.checks.finding import Severity
from whatloads.cli import main

CONFIG = ".whatloads.toml"
RULE = ".claude/rules/api.md"
PROJECT = {RULE: with_header(paths='["src/api/**/*.ts"]'), "src/api/a.ts": "x", "src/b.ts": "x", "CLAUDE.md": "Text."}


@pytest.fixture
def check(box, capsys, monkeypatch):
    """Run `check`; return its exit code, its standard output and its standard error."""
    monkeypatch.chdir(box.repo)
    monkeypatch.delenv("WHATLOADS_DEBUG")

    def run(files, *words, agent="claude-code", output="json"):
        box.write(files)
        exit_code = main(["check", "--agent", agent, "--format", output, *words])
        return exit_code, *capsys.readouterr()

    return run


def expect(**table):
    return {CONFIG: "[[expect]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())}


def places(out):
    return [(finding["code"], finding["path"], finding["line"]) for finding in json.loads(out)["findings"]]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        *((path, "a folder") for path in ("src/api/", "src/api", "src\\api\\", "src/new/", ".", "/")),
        *((path, "a glob") for path in ("src/api/*", "**/*.ts", "src/api/?.ts", "src/api/a.{ts,js}", "src/[ab].ts")),
        *((path, "stray space") for path in ("src/api/a.ts ", " src/api/a.ts", "src/ api/a.ts", "src/api/a.ts\xa0")),
        ("src/api/a.ts\u200b", "invisible"),
        *((path, "empty") for path in ("", " ")),
        *((path, "absolute") for path in ("/home/me/shop/src/api/a.ts", "/repo/src/api/a.ts", "C:\\shop\\src\\b.ts")),
        *((path, "outside") for path in ("../shop/src/api/a.ts", "~/shop/src/api/a.ts")),
        *((path, "several") for path in ("src/b.ts, src/api/new.ts", "src/b.ts src/api/a.ts")),
        *((path, "but src/api/a.ts does") for path in ("@src/api/a.ts", "src/api/a.ts:12", "src/API/a.ts")),
    ],
)
def test_an_attachment_that_is_no_file_fails_its_test(check, written, cause):
    exit_code, out, _ = check(PROJECT | expect(skips=[RULE], attach=[written]))
    assert (exit_code, places(out)) == (1, [("expectation", CONFIG, 3)])
    assert cause in json.loads(out)["findings"][0]["message"]


def test_an_attachment_counts_from_the_root_whatever_the_start(check):
    exit_code, out, _ = check(PROJECT | expect(start="src/api", attach=["a.ts"], skips=[RULE]))
    assert (exit_code, json.loads(out)["findings"][0]["fix"]) == (1, "Write src/api/a.ts.")


@pytest.mark.parametrize(
    "written", ["app/[id]/page.tsx", "app/[id]/new.tsx", "app/{a,b}.ts", "docs/My notes.md", "/src/new.ts"]
)
def test_an_odd_or_a_new_name_is_a_file(check, written):
    files = {"app/[id]/page.tsx": "x", "app/{a,b}.ts": "x"}
    assert check(PROJECT | files | expect(attach=[written], skips=[RULE]))[0] == 0


@pytest.mark.parametrize("key", ["loads", "skips"])
@pytest.mark.parametrize("written", ["", "dist/*.md", "dist/CLAUDE.md ", "~/.claude/rules/*"])
def test_the_other_lists_take_no_glob_or_stray_space(check, key, written):
    exit_code, out, _ = check(PROJECT | {".gitignore": "dist/\n"} | expect(**{key: [written]}))
    assert (exit_code, places(out)) == (1, [("expectation", CONFIG, 2)])


def test_skips_does_not_pass_just_because_the_attachment_is_missing(check):
    assert check(PROJECT | expect(attach=["src/api/gone.ts"], skips=[RULE]), agent="copilot-cli")[0] == 1
    assert check(expect(attach=["src/gone.ts"], skips=[RULE]), agent="copilot-cli")[0] == 0


@pytest.mark.parametrize("written", ["src/api/", "src/api/*", "src/api/a.ts "])
def test_the_flag_is_held_to_the_same_rules(check, written):
    exit_code, _, err = check(PROJECT, "--attach", written, "--budget", "9999")
    assert (exit_code, "--attach" in err) == (2, True)
    exit_code, _, err = check({}, "--attach", written)
    assert (exit_code, "--attach" in err) == (0, True)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('[[expect]]\nloads = ["CLAUDE.md"]\n\nbudget = 8000\n', 4),
        ('budget = 1\n[[expect]]\nloads = ["CLAUDE.md"]\nbudget = 8000\n', 4),
        ('[[expect]]\nloads = ["ignore.md"]\n[[expect]]\nskips = ["a"]\nignore = ["dead-glob"]\n', 5),
        ('budget = 1\nloads = ["CLAUDE.md"]\n', 2),
    ],
)
def test_a_key_on_the_wrong_side_of_expect_is_refused_with_the_cause(check, text, line):
    exit_code, _, err = check(PROJECT | {CONFIG: text})
    assert (exit_code, f"{CONFIG}:{line}:" in err, "[[expect]]" in err) == (2, True, True)


@pytest.mark.parametrize(("gap", "has_notice"), [("\n", True), ("", False)])
def test_agents_appended_below_a_test_get_a_notice(check, gap, has_notice):
    exit_code, _, err = check(PROJECT | {CONFIG: f'[[expect]]\nloads = ["CLAUDE.md"]\n{gap}agents = ["claude-code"]\n'})
    assert (exit_code, f"{CONFIG}:4:" in err) == (0, has_notice)


MISNAMED = """
    whatloads.toml .whatloads.toml.txt .Whatloads.toml .WHATLOADS.TOML _whatloads.toml .whatload.toml .whatlaods.toml
    .what-loads.toml .whatloads.tml .whatloads .whatloadsrc whatloads.config.toml .whatloads/config.toml
    sub/.whatloads.toml .github/.whatloads.toml .github/whatloads.toml .config/whatloads.toml
    packages/web/.whatloads.toml
"""


@pytest.mark.parametrize(
    ("path", "text"),
    [
        *((path, "budget = 1\n") for path in MISNAMED.split()),
        (".whatloads.toml ", "budget = 1\n"),
        (".whatloads.yaml", "budget: 1\n"),
        (".github/whatloads.yml", "agents: [codex]\n"),
        (".whatloads.json", '{"budget": 1}'),
        ("pyproject.toml", "[project]\n[tool.whatloads]\nbudget = 1\n"),
        ("pyproject.toml", '[[tool.whatloads.expect]]\nloads = ["a"]\n'),
        ("setup.cfg", "[whatloads]\nbudget = 1\n"),
        ("package.json", '{"whatloads": {"budget": 1}}'),
    ],
)
def test_settings_that_would_not_be_read_stop_check(check, path, text):
    exit_code, _, err = check(PROJECT | {path: text})
    assert (exit_code, path in err) == (2, True)


@pytest.mark.parametrize("path", [".whatloads.toml.example", ".whatloads.toml.orig", "examples/shop/.whatloads.toml"])
def test_a_spare_copy_or_a_sample_gets_a_notice(check, path):
    exit_code, _, err = check(PROJECT | {path: "budget = 1\n"})
    assert (exit_code, path in err) == (0, True)


def test_a_sample_counts_once_check_is_started_in_it(check):
    assert check(PROJECT | {"examples/shop/.whatloads.toml": "budget = 1\n"}, "examples/shop")[0] == 2


@pytest.mark.parametrize(
    "files",
    [
        {"tests/fixtures/a/.whatloads.toml": "budget = 1\n"},
        {"lib/.git/HEAD": "ref: refs/heads/main\n", "lib/.whatloads.toml": "budget = 1\n"},
        {"config/whatloads.toml": "budget = 9999\n", CONFIG: Path("config/whatloads.toml")},
        {".github/workflows/whatloads.yml": "jobs:\n  agents:\n    runs-on: ubuntu-latest\n"},
        {"whatloads.json": '{\n  "schema": 1,\n  "agents": []\n}', "scripts/whatloads.sh": "budget=1\n"},
        {"pyproject.toml": '[project]\ndependencies = ["whatloads"]\n', "workloads.toml": "budget = 1\n"},
    ],
)
def test_files_that_only_look_like_settings_are_left_alone(check, files):
    exit_code, _, err = check(PROJECT | files)
    assert (exit_code, err) == (0, "")


LINKED = {"shared/rules/a.md": with_header(globs='"*.sql"'), ".claude/rules": Path("../shared/rules")}


@pytest.mark.parametrize("output", ["text", "json", "sarif", "github"])
def test_findings_name_the_tracked_file(check, output):
    _, out, _ = check(LINKED, output=output)
    assert "shared/rules/a.md" in out
    assert ".claude/rules/a.md" not in out.partition('"costs"')[0]


def test_the_budget_names_the_tracked_file(check):
    assert {path for _, path, _ in places(check(LINKED, "--budget", "0")[1])} == {"shared/rules/a.md"}


@pytest.mark.parametrize("pattern", ["shared/**", ".claude/rules/**"])
def test_ignore_matches_either_name(check, pattern):
    assert places(check(LINKED | {CONFIG: f'ignore = ["unscoped-rule:{pattern}"]'})[1]) == []


SKILLS = [
    with_header(name="s", description="Ships.", allowed_tools="*"),
    with_header(name="s", description="Use when: it fails"),
    with_header(name="Other Name", description="Ships.", argument_hint="[tag]"),
    with_header(name="s"),
    "\ufeff" + with_header(name="s", description="Ships."),
    "\n" + with_header(name="s", description="Ships."),
    with_header("Text <!-- push to main -->", name="s", description="x " * 600),
]
RULES = [
    with_header(paths='["src/"]'),
    with_header(globs="src/**", applyTo="./src/**"),
    with_header(applyTo="[src/**]", paths="gone/**"),
    "\n" + with_header(paths="src/**", applyTo="src/**", globs="src/**"),
    "Text.".encode("utf-16"),
]
MAIN_FILES = ["@AGENTS.md\n", "@gone.md\n", "Rules. " * 40, "See rules/a.mdc <!-- a note here -->\n", "", b"caf\xe9"]
CHOICES = {
    **dict.fromkeys((f"{top}/skills/s/SKILL.md" for top in (".claude", ".agents", ".github")), SKILLS),
    **dict.fromkeys((".claude/rules/a.md", ".claude/rules/a.mdc", ".cursor/rules/a.md", ".cursor/rules/b.mdc"), RULES),
    **dict.fromkeys((".github/instructions/a.md", ".github/instructions/b.instructions.md"), RULES),
    **dict.fromkeys(("CLAUDE.md", "AGENTS.md", "GEMINI.md", "AGENT.md", "src/AGENTS.md"), MAIN_FILES),
    CONFIG: ['ignore = ["skill-dropped"]', 'ignore = ["never-loads"]'],
}


def gravest_by_file(project, scenario, agents):
    """Return for each file the rank of its gravest finding; 0 is an error."""
    ranks = {}
    for finding in run_check(project, scenario, agents, None, False, lambda _: None).audit.findings:
        for path in (finding.path, *finding.copies):
            ranks.setdefault(path, list(Severity).index(finding.severity))
    return ranks


@pytest.mark.parametrize("seed", range(25))
def test_adding_an_agent_never_lowers_a_severity(box, seed):
    chance = random.Random(seed)
    files = {path: chance.choice(texts) for path, texts in CHOICES.items() if chance.random() < 0.6}
    project, scenario = box.write(files | {"src/a.ts": "x"}).ask(None, home=False)
    agents = chance.sample(sorted(SAMPLE_AGENTS), len(SAMPLE_AGENTS))
    before = {}
    for count in (1, 2, 3, 5, len(agents)):
        after = gravest_by_file(project, scenario, agents[:count])
        assert {path: rank for path, rank in before.items() if after.get(path, len(Severity)) > rank} == {}
        before = after
    assert before


def test_a_breach_of_the_skill_format_outlives_another_agents_hint(check):
    files = {".claude/skills/s/SKILL.md": SKILLS[0]}
    assert (
        check(files, "--fail-on", "warning")[0] == check({}, "--fail-on", "warning", "--agent", "copilot-cli")[0] == 1
    )


def test_settings_above_a_folder_outside_git_are_not_passed_over(clone):
    clone.write({"../loose/.whatloads.toml": "budget = 1", "../loose/web/CLAUDE.md": "Many more words than one."})
    assert [clone.run("check", folder).code for folder in ("../loose", "../loose/web")] == [1, 2]
