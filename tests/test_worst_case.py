"""The search for the worst case, held to brute force over every start folder and every file."""

import random
from dataclasses import replace
from pathlib import Path

import pytest
from sandbox import with_header

from whatloads.agents.registry import AGENTS
from whatloads.findings.cost import budget, worst_case

FOLDERS = ["", "api/", "api/v1/", "api/v1/deep/", "web/", "web/ui/", "web-old/", "docs/"]
SOURCES = ["a.ts", "b.py", "c.test.ts", "notes.md", "README.md", "package.json", ".env"]
PATTERNS = ["**/*.ts", "**/*.py", "api/**", "web/**/*.ts", "**/*.test.ts", "*.md", "v1/**", "**/ui/*", "**/*.json"]
WORDS = ["always", "validate", "every", "request", "body", "before", "saving", "it", "and", "log", "errors"]


def made_up(seed):
    rng = random.Random(seed)

    def prose():
        return "\n\n".join(" ".join(rng.choices(WORDS, k=rng.randint(3, 60))) for _ in range(rng.randint(1, 3)))

    files = {"shared/guide.md": prose(), "shared/scoped.md": with_header(prose(), paths='"**/*.py"')}
    rules = []
    for folder in FOLDERS:
        up = "../" * folder.count("/")
        files |= {folder + name: prose() for name in rng.sample(SOURCES, rng.randint(1, 3))}
        if rng.random() < 0.3:
            files[f"{folder}0.png"] = b"\x89PNG\r\n\x1a\n\0"
        for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"):
            if rng.random() < 0.35:
                imported = rng.choice(["", "", "@README.md", "@package.json", f"@{up}shared/guide.md", "@AGENTS.md"])
                files[folder + name] = f"{prose()}\n\n{imported}\n"
        if f"{folder}AGENTS.md" in files and rng.random() < 0.3:
            files[f"{folder}CLAUDE.md"] = Path("AGENTS.md")
        for number in range(rng.choice([0, 0, 1]) if folder else 4):
            pattern, name = f'"{rng.choice(PATTERNS)}"', f"r{len(rules)}"
            link = rng.choice(["", f"[guide](../../{up}shared/guide.md)", f"[rule]({rng.choice([*rules, 'x'])}.md)"])
            rules.append(name)
            imported = rng.choice(["", "", f"@../../{up}shared/guide.md", f"@../../{up}shared/scoped.md"])
            body = f"{prose()}\n\n{link} {imported}"
            files[f"{folder}.claude/rules/{name}.md"] = with_header(body, paths=f"[{pattern}]")
            files[f"{folder}.cursor/rules/{name}.mdc"] = with_header(prose(), globs=pattern[1:-1])
            files[f"{folder}.github/instructions/{name}.instructions.md"] = with_header(prose(), applyTo=pattern)
            files[f"{folder}.agents/instructions/{name}.md"] = with_header(prose(), appliesTo=pattern)
            if number == 0:
                scope = {"paths": f'"{rng.choice(PATTERNS)}"'} if rng.random() < 0.6 else {}
                skill = with_header(prose(), name=name, description=prose().replace("\n", " "), **scope)
                files[f"{folder}{rng.choice(['.claude', '.agents', '.cursor'])}/skills/{name}/SKILL.md"] = skill
    if rng.random() < 0.5:
        files[".vscode/settings.json"] = '{"chat.includeReferencedInstructions": true}'
    if rng.random() < 0.3:
        files[".claude/settings.json"] = '{"permissions": {"deny": ["Read(**/*.py)"]}}'
    if rng.random() < 0.3:
        files[".gemini/settings.json"] = '{"context": {"fileName": ["notes.md", "GEMINI.md"]}}'
    files[f"{rng.choice(FOLDERS)}.automaker/context/notes.md"] = prose()
    return files


def brute_force(project, situation, start):
    situation = replace(situation, start=project.naming.locate(start))
    chats = [(), *((project.naming.locate(path),) for path in project.tree().files)]
    return [project.context(replace(situation, attachments=chat), survey=False).tokens for chat in chats]


def compare_with_brute_force(box, seed, agent):
    project, situation = box.write(made_up(seed)).ask(agent, home=False)
    costs = {cost.start: cost for cost in budget.costs(project, situation, [agent])}
    for start in (folder.rstrip("/") or "." for folder in FOLDERS):
        at_start, *attached = brute_force(project, situation, start)
        if cost := costs.get(start):
            assert (cost.at_start, cost.worst, cost.is_bound) == (at_start, max(at_start, *attached), False), start
            chat = (project.naming.locate(cost.attachment),) if cost.attachment else ()
            named = replace(situation, start=project.naming.locate(start), attachments=chat)
            assert project.context(named).tokens == cost.worst
        else:
            assert max(at_start, *attached) <= max(cost.worst for cost in costs.values()), start


@pytest.mark.parametrize("agent", AGENTS)
def test_the_worst_case_is_that_of_brute_force(box, agent):
    compare_with_brute_force(box, list(AGENTS).index(agent), agent)


@pytest.mark.parametrize("agent", ["claude-code", "copilot-cli", "copilot-vscode", "cursor", "gemini-cli"])
def test_past_the_limit_on_groups_the_figure_is_a_true_bound(box, monkeypatch, agent):
    monkeypatch.setattr(worst_case, "MOST_GROUPS", 0)
    project, situation = box.write(made_up(20)).ask(agent, home=False)
    for cost in budget.costs(project, situation, [agent])[:2]:
        truth = max(brute_force(project, situation, cost.start))
        assert cost.worst >= truth if cost.is_bound else cost.worst == truth


def test_many_groups_take_few_contexts(box):
    files = {f"src/m{n}/a.ts": "" for n in range(40)}
    rules = {f".claude/rules/r{n}.md": with_header("word " * (n + 1), paths=f'"src/m{n}/**"') for n in range(40)}
    project, situation = box.write(files | rules).ask(home=False)
    built = []
    (cost,) = budget.costs(project, situation, ["claude-code"], built.append)
    assert cost.attachment == "src/m39/a.ts"
    assert len(built) <= 4


def test_a_short_file_leaves_more_room_in_a_result_that_is_cut(box):
    files = {"big/GEMINI.md": "Some words on a line.\n" * 4000, "big/a.ts": "x = 1\n" * 1000, "big/longer-name.ts": "y"}
    project, situation = box.write(files).ask("gemini-cli", home=False)
    assert budget.costs(project, situation, ["gemini-cli"])[0].worst == max(brute_force(project, situation, "."))


def test_a_file_that_a_rule_imports_waits_for_its_own_patterns(box):
    files = {".claude/rules/a.md": "See @../../docs/sql.md", "docs/sql.md": with_header("word " * 50, paths='"*.sql"')}
    project, situation = box.write(files | {"a.ts": "", "b.py": "", "c.js": "", "schema/long-name.sql": ""}).ask()
    assert budget.costs(project, situation, ["claude-code"])[0].attachment == "schema/long-name.sql"
