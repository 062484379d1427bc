"""The budget spares itself trials among packages with the same layout. Its figures must be those of brute force."""

import random

import pytest
from sandbox import with_header
from test_worst_case import WORDS, brute_force

from whatloads.agents.registry import AGENTS
from whatloads.findings.cost import budget
from whatloads.project import Project

NAMES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"]
PACKAGES = ["p/a", "p/b", "p/c", "p/d", "p/e"]


def monorepo(seed):
    rng = random.Random(seed)

    def prose():
        return " ".join(rng.choices(WORDS, k=rng.randint(3, 60)))

    usual = rng.sample(NAMES, rng.randint(1, 3))
    files = {name: prose() for name in (*rng.sample(NAMES, rng.randint(0, 2)), "guide.md")}
    for number, package in enumerate(PACKAGES):
        for name in usual if rng.random() < 0.8 else rng.sample(NAMES, 1):
            files[f"{package}/{name}"] = rng.choice([*[prose()] * 5, "", f"{prose()}\n@../../guide.md\n"])
        files |= {f"{package}/src/a.ts": "x", f"{package}/b.py": "x"}
        pattern, body = f'"{package}/**/*.{rng.choice(["ts", "py"])}"', prose()
        files[f".claude/rules/r{number}.md"] = with_header(body + rng.choice(["", " @../../guide.md"]), paths=pattern)
        files[f".github/instructions/r{number}.instructions.md"] = with_header(body, applyTo=pattern)
    return files


def compare_with_brute_force(box, seed, agent):
    project, situation = box.write(monorepo(seed)).ask(agent, home=False)
    costs = {cost.start: cost for cost in budget.costs(project, situation, [agent])}
    for package in filter(costs.__contains__, PACKAGES):
        here, below = (brute_force(project, situation, start) for start in (package, f"{package}/src"))
        assert (costs[package].at_start, costs[package].worst) == (here[0], max(here)), package
        assert (f"{package}/src" in costs) == (below[0] > here[0]), package


@pytest.mark.parametrize("agent", AGENTS)
def test_each_package_costs_what_brute_force_finds(box, agent):
    compare_with_brute_force(box, list(AGENTS).index(agent), agent)


def test_a_further_package_takes_two_contexts(box, monkeypatch):
    built, context = [], Project.context
    monkeypatch.setattr(Project, "context", lambda *given, **named: built.append(1) or context(*given, **named))
    box.write({"CLAUDE.md": "root", ".claude/rules/a.md": with_header(paths='"**/*.ts"')})
    counts = []
    for package in PACKAGES:
        project, situation = box.write({f"{package}/AGENTS.md": "text", f"{package}/src/a.ts": "x"}).ask(home=False)
        built.clear()
        budget.costs(project, situation, ["claude-code"])
        counts.append(len(built))
    assert counts[-1] - counts[-2] == 2
