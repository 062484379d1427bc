"""Tests with `each`, held to a prompt for every file."""

import os
import random
from collections import Counter
from dataclasses import replace

import pytest
from sandbox import with_header
from test_worst_case import CASES, OPTIONS, random_repository

from whatloads.agents.registry import AGENTS
from whatloads.checks.each_file import EachFile, files_matching
from whatloads.checks.expectations import failures
from whatloads.model import Status
from whatloads.project import Project

SEEDS = range(int(os.environ.get("EACH_SEEDS", "2")))
SUBAGENTS = {"claude-code": "general-purpose", "gemini-cli": "generalist", "opencode": "general"}
RULE = ".claude/rules/tests.md"


def what_is_sent(context):
    sent = {file.path: file.status for file in context.files if file.status in (Status.LOADED, Status.TRUNCATED)}
    return context.tokens, sent, {skill.path for skill in context.skills if skill.entry}


def assert_equals_brute_force(project, scenario):
    def attach(file, probe=None):
        chat = replace(scenario, attachments=(f"{project.root}/{file}",))
        return project.context(chat, explain_unread=False, probe=probe)

    covered = Counter()
    for context, alike in EachFile(project, scenario, [], attach).chats(project.tree().files):
        covered.update(alike)
        for file in alike:
            assert what_is_sent(attach(file)) == what_is_sent(context), (file, context.scenario.attachments)
    assert covered == Counter(project.tree().files)


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("seed", SEEDS)
def test_a_shared_prompt_is_that_of_each_of_its_files(box, agent, seed):
    rng = random.Random(f"each {agent} {seed}")
    files = random_repository(rng)
    folders = sorted({path.rpartition("/")[0] for path in files if "/." not in f"/{path}"})
    for folder in folders:
        files |= {f"{folder}/{name}".lstrip("/"): "x\n" * rng.randint(1, 900) for name in ("e.ts", "f.ts", "g.md")}
    box.write(files)
    choices = {"start": rng.choice([".", ".", *filter(None, folders)]), "compacted": rng.random() < 0.25}
    if agent in OPTIONS and rng.random() < 0.3:
        choices["options"] = rng.choice(OPTIONS[agent])
    if seed % 2:
        choices["subagent"] = SUBAGENTS.get(agent)
    assert_equals_brute_force(*box.ask(agent, home=False, **choices))


@pytest.mark.parametrize("case", CASES)
def test_a_case_that_depends_on_one_file(box, case):
    agent, files = CASES[case]
    assert_equals_brute_force(*box.write(files).ask(agent, home=False))


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("**/*Tests.cs", ["ATests.cs", "src/BTests.cs"]),
        ("/*.cs", ["ATests.cs"]),
        ("./src/*.{ts,md}", ["src/a.ts"]),
        ("deep/", ["src/deep/b.ts"]),
        ("[!a].ts", ["src/deep/b.ts"]),
        ("!*.ts", []),
    ],
)
def test_the_pattern_is_a_line_of_a_gitignore(pattern, expected):
    files = ["ATests.cs", "src/BTests.cs", "src/Contests.cs", "src/a.ts", "src/deep/b.ts"]
    assert files_matching(files, pattern) == expected


@pytest.fixture
def failed(box):
    box.write({"CLAUDE.md": "Top", RULE: with_header("Test well. " * 30, paths='"**/Tests/*.cs"')})
    box.write(dict.fromkeys(("Tests/ATests.cs", "Tests/Api/BTests.cs", "Tests/Api/CTests.cs"), "class A {}"))

    def run(table, agents=("claude-code",)):
        box.write({".whatloads.toml": f"[[expect]]\n{table}\n"})
        return failures(*box.ask(None, home=False), agents)

    return run


def test_a_failure_names_the_files(failed):
    [finding] = failed(f'each = "**/*Tests.cs"\nloads = ["{RULE}", "CLAUDE.md"]')
    assert finding.failing_files == ("Tests/Api/BTests.cs", "Tests/Api/CTests.cs")
    assert '2 of 3 files matching "**/*Tests.cs": Tests/Api/BTests.cs and Tests/Api/CTests.cs' in finding.message
    assert [each.failing_files for each in failed(f'each = "*.cs"\nskips = ["{RULE}"]')] == [("Tests/ATests.cs",)]
    assert failed(f'each = "Tests/*.cs"\nloads = ["{RULE}"]') == []


def test_a_budget_holds_for_each_file(failed, box):
    tokens = box.context(attach=["Tests/ATests.cs"], home=False).tokens
    assert failed(f'each = "*.cs"\nbudget = {tokens}') == []
    [finding] = failed(f'each = "*.cs"\nbudget = {tokens - 1}')
    assert (finding.failing_files, finding.excess) == (("Tests/ATests.cs",), (("claude-code", 1),))


@pytest.mark.parametrize("pattern", ["*.java", "{a,b}" * 20])
def test_a_pattern_that_gives_no_files_fails(failed, pattern):
    [finding] = failed(f'loads = ["CLAUDE.md"]\neach = "{pattern}"')
    assert (finding.is_unchecked, finding.line) == (True, 3)


def test_a_thousand_files_need_only_a_few_prompts(failed, box, monkeypatch):
    box.write({f"Tests/F{number % 50}/N{number}Tests.cs": f"class N{number} {{}}" for number in range(1000)})
    built, context = [], Project.context
    monkeypatch.setattr(Project, "context", lambda *args, **options: built.append(1) or context(*args, **options))
    [finding] = failed(f'each = "*.cs"\nloads = ["{RULE}"]')
    assert len(finding.failing_files) == 1002
    assert len(built) <= 5


def test_a_subagent_and_a_compacted_chat_are_tested(failed, box):
    assert failed('subagent = "Explore"\nskips = ["CLAUDE.md"]\nbudget = 1000') == []
    [finding] = failed('subagent = "Explore"\nloads = ["CLAUDE.md"]')
    assert not finding.is_unchecked
    box.write({"CLAUDE.md": "Top", "web/GEMINI.md": "Nested", "web/a.ts": "a"})
    table = 'attach = ["web/a.ts"]\nloads = ["web/GEMINI.md"]\ncompacted = '
    assert [len(failed(table + value, ["gemini-cli"])) for value in ("false", "true")] == [0, 1]


@pytest.mark.parametrize(
    ("agent", "keys", "cause"),
    [
        ("claude-code", 'subagent = "Explorer"', 'has no subagent "Explorer"'),
        ("claude-code", 'subagent = "Explorer"\neach = "*.cs"', 'has no subagent "Explorer"'),
        ("claude-code", 'compacted = true\nsubagent = "Explore"', "a subagent's own compaction"),
        ("automaker", 'subagent = "Explore"', "not known what a subagent"),
        ("automaker", "compacted = true", "not known what survives"),
    ],
)
def test_a_chat_that_is_not_known_fails_and_says_why(failed, agent, keys, cause):
    [finding] = failed(f'skips = ["{RULE}"]\n{keys}', [agent])
    assert (finding.is_unchecked, finding.line) == (True, 3)
    assert cause in finding.message
