"""The budget's search shares work between packages and folders. Its figures must be those of brute force."""

import cProfile
import pstats
import random
import shutil

import pytest
from sample_agents import SAMPLE_AGENTS
from sandbox import with_header
from test_worst_case import add_intent_solution, assert_equals_brute_force, prose

from whatloads.checks.budget import budget

NAMES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"]


def monorepo(rng):
    usual = rng.sample(NAMES, rng.randint(1, 3))
    files = {name: prose(rng) for name in (*rng.sample(NAMES, rng.randint(0, 2)), "guide.md")}
    for number, package in enumerate(["p/a", "p/b", "p/c", "p/d"]):
        for name in usual if rng.random() < 0.8 else rng.sample(NAMES, 1):
            files[f"{package}/{name}"] = rng.choice([*[prose(rng)] * 5, "", f"{prose(rng)}\n@../../guide.md\n"])
        files |= {f"{package}/src/a.ts": "x", f"{package}/b.py": "x"}
        pattern, body = f'"{package}/**/*.{rng.choice(["ts", "py"])}"', prose(rng)
        files[f".claude/rules/r{number}.md"] = with_header(body + rng.choice(["", " @../../guide.md"]), paths=pattern)
        files[f".github/instructions/r{number}.instructions.md"] = with_header(body, applyTo=pattern)
    return files


def prompts_built(box, agent):
    built = []
    budget.cost_table(*box.ask(agent, home=False), [agent], built.append)
    return len(built)


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_each_package_costs_what_brute_force_finds(box, agent):
    assert_equals_brute_force(box.write(monorepo(random.Random(agent))), agent)


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_the_number_of_prompts_grows_in_step_with_the_packages(box, agent):
    box.write({"CLAUDE.md": "root", ".claude/rules/a.md": with_header(paths='"**/*.ts"')})
    counts = []
    for number in range(9):
        box.write({f"p/p{number}/{name}": "text" for name in (*NAMES, "src/a.ts")})
        counts.append(prompts_built(box, agent))
    assert counts[8] - counts[5] == counts[5] - counts[2]


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_folders_without_agent_files_take_no_prompts(box, agent):
    box.write({"AGENTS.md": "root", ".claude/rules/a.md": with_header(paths='"**/*.ts"'), "src/a.ts": ""})
    before = prompts_built(box, agent)
    box.write({f"src/m{number}/deep/a.ts": "" for number in range(20)})
    assert prompts_built(box, agent) == before


def python_calls(box, agent, packages, skills):
    """Count the calls that the costs take, once the caches that outlive a project are full."""
    box.write({f"p/p{number}/{name}": "text" for number in range(packages) for name in (*NAMES, "src/a.ts")})
    for folder in (".agents", ".claude"):
        texts = {name: with_header(name=name, description="Does a job") for name in map("s{}".format, range(skills))}
        box.write({f"{folder}/skills/{name}/SKILL.md": text for name, text in texts.items()})
    if agent.startswith("intent"):
        solution = {}
        add_intent_solution(solution, [f"p/p{number}" for number in range(packages)])
        box.write(solution)
    budget.cost_table(*box.ask(agent, home=False), [agent])
    with cProfile.Profile(builtins=False) as profile:
        budget.cost_table(*box.ask(agent, home=False), [agent])
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("agent", SAMPLE_AGENTS)
def test_a_further_package_takes_no_call_for_each_skill(box, agent):
    def calls_for_four_more_packages(skills):
        shutil.rmtree(box.repo / "p", ignore_errors=True)
        before = python_calls(box, agent, 2, skills)
        return python_calls(box, agent, 6, skills) - before

    with_few = calls_for_four_more_packages(skills=2)
    assert calls_for_four_more_packages(skills=22) - with_few < 4 * 20


def test_many_rules_take_few_prompts(box):
    for number in range(40):
        rule = with_header("word " * (number + 1), paths=f'"src/m{number}/**"')
        box.write({f"src/m{number}/a.ts": "", f".claude/rules/r{number}.md": rule})
    (cost,) = budget.cost_table(*box.ask(home=False), ["claude-code"]).costs
    assert cost.attachment == "src/m39/a.ts"
    assert prompts_built(box, "claude-code") < 10
