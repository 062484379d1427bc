"""The budget's worst case, held to brute force over every working directory and every attachment."""

import os
import random
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from sandbox import with_header

from whatloads.agents.registry import AGENTS, DEFAULT_AGENTS
from whatloads.checks.budget import budget
from whatloads.engine.source_table import as_regex
from whatloads.engine.sources import FileKind, Root

SEEDS = range(int(os.environ.get("WORST_CASE_SEEDS", "2")))
FOLDERS = ["api/", "api/v1/", "api/v1/deep/", "web/", "web/ui/", "web/lib/", "web-old/", "docs/", "app/templates/"]
SOURCES = ["a.ts", "b.py", "c.test.ts", "notes.md", "README.md", "package.json", ".env", "long/path/to/d.ts"]
ODD_SOURCES = {"0.png": b"\x89PNG\r\n\x1a\n\0", "0.ts": b"\0\1\2", "1.ts": b"", "2.ts": b"x = 1\n" * 45_000}
PATTERNS = ["**/*.ts", "**/*.py", "api/**", "web/**/*.ts", "**/*.test.ts", "*.md", "v1/**", "**/ui/*", "to/*", "/b.py"]
WORDS = ["always", "validate", "every", "request", "body", "before", "saving", "it", "and", "log", "errors"]
SETTINGS = [
    (".vscode/settings.json", '{"chat.includeReferencedInstructions": true}'),
    (".claude/settings.json", '{"permissions": {"deny": ["Read(**/*.py)", "Read(./api/**)"]}}'),
    (".claude/settings.json", '{"claudeMdExcludes": ["**/web/CLAUDE.md"], "skillListingBudgetFraction": 0.0001}'),
    (".claude/settings.local.json", '{"permissions": {"deny": ["Read(./a.ts)", "Read(./rules/**)"]}}'),
    (".gemini/settings.json", '{"context": {"fileName": ["notes.md", "GEMINI.md"]}}'),
    (".gemini/settings.json", '{"context": {"includeDirectories": ["../web", ".."]}}'),
    (".gemini/.env", "GEMINI_SYSTEM_MD=../notes.md"),
    (".geminiignore", "*.ts\n"),
    (".codex/config.toml", 'project_doc_fallback_filenames = ["notes.md"]'),
    ("opencode.json", '{"instructions": ["*.md", "../notes.md"]}'),
    ("opencode.json", '{"permission": {"read": {"*.ts": "deny"}}}'),
    ("opencode.json", '{"skills": {"paths": ["../../shared"]}}'),
]
USER_SETTINGS = [
    ("~/.claude/rules/mine.md", with_header("my own rule", paths='"v1/*.ts"')),
    ("~/.cursor/rules/mine.mdc", with_header("my own rule", globs="ui/*")),
    ("~/.codex/config.toml", 'project_doc_fallback_filenames = ["README.md"]'),
    ("~/.codex/config.toml", 'project_root_markers = ["package.json"]'),
    ("~/.gemini/settings.json", '{"security": {"folderTrust": {"enabled": false}}}'),
    ("~/.gemini/tmp/lib/memory/MEMORY.md", "Remember this. " * 300),
    ("~/.config/Code/User/settings.json", '{"chat.useNestedAgentsMdFiles": true}'),
    ("~/.config/opencode/opencode.json", '{"instructions": ["README.md"]}'),
]
OPTIONS = {
    "praisonai": [{"surface": "session"}, {"surface": "run-json"}, {"surface": "library"}],
    "opencode": [{"attach": "file"}],
    "claude-code": [{"add-dir": "../web"}],
}


def prose(rng):
    return "\n\n".join(" ".join(rng.choices(WORDS, k=rng.randint(3, 60))) for _ in range(rng.randint(1, 3)))


def add_instructions(rng, files, folder):
    up = "../" * folder.count("/")
    for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"):
        if rng.random() < 0.5:
            targets = ["README.md", "a.ts", f"{up}shared/guide.md", "AGENTS.md", "../notes.md", f"{up}docs/notes.md"]
            text = rng.choices([prose(rng), "", "The same text.", "Many words.\n" * 5400], [20, 1, 2, 1])[0]
            files[folder + name] = text + rng.choice(["", f"\n\n@{rng.choice(targets)}\n"])
    if f"{folder}AGENTS.md" in files and rng.random() < 0.3:
        files[f"{folder}CLAUDE.md"] = Path("AGENTS.md")
    if rng.random() < 0.2:
        files[f"{folder}.automaker/context/notes.md"] = prose(rng)
        files[f"{folder}.agents/AGENTS.md"] = "Model the domain first."


def add_rule(rng, files, folder, name):
    up = "../../" + "../" * folder.count("/")
    pattern = f'"{rng.choice(PATTERNS)}"'
    link = rng.choice(["", "", f"[guide]({up}shared/guide.md)", "[rule](r0.md)"])
    imported = rng.choice(["", "", f"@{up}shared/guide.md", f"@{up}shared/scoped.md"])
    body = rng.choice([f"{prose(rng)}\n\n{link} {imported}"] * 4 + ["The same text."])
    rules = {
        f".claude/rules/{name}.md": with_header(body, paths=f"[{pattern}]"),
        f".cursor/rules/{name}.mdc": with_header(prose(rng), globs=pattern[1:-1]),
        f".github/instructions/{name}.instructions.md": with_header(body, applyTo=pattern),
        f".agents/instructions/{name}.md": with_header(prose(rng), appliesTo=pattern),
    }
    files |= {folder + path: text for path, text in rules.items() if rng.random() < 0.6}
    if rng.random() < 0.4:
        scope = {"paths": f'"{rng.choice(PATTERNS)}"'} if rng.random() < 0.6 else {}
        skill_name, description = rng.choice(["deploy", name]), prose(rng).replace("\n", " ")
        skill = with_header(prose(rng), name=skill_name, description=description, **scope)
        owner = rng.choice([".claude", ".claude", ".agents", ".cursor"])
        files[f"{folder}{owner}/skills/{skill_name}/SKILL.md"] = skill


def add_intent_solution(files, outputs, folder="intent"):
    listed = "".join(f'<application name="A{n}" relativePath="a{n}.config"/>' for n in range(len(outputs)))
    files[f"{folder}/s.isln"] = f"<solution><applications>{listed}</applications></solution>"
    for number, output in enumerate(outputs):
        files[f"{folder}/a{number}.config"] = f'<application location="../{output}"/>'


def random_repository(rng):
    files = {
        "shared/guide.md": prose(rng),
        "shared/scoped.md": with_header(prose(rng), paths='"**/*.py"'),
        "shared/SKILL.md": with_header(name="shared", description="Found only through the settings"),
    }
    folders = ["", *rng.sample(FOLDERS, 5)]
    for folder in folders:
        files |= {folder + name: prose(rng) for name in rng.sample(SOURCES, rng.randint(0, 2))}
        files |= {folder + name: data for name, data in ODD_SOURCES.items() if rng.random() < 0.12}
        if rng.random() < (0.45 if folder else 0.9):
            add_instructions(rng, files, folder)
        for number in range(rng.choice([0, 0, 0, 1]) if folder else rng.randint(0, 4)):
            add_rule(rng, files, folder, f"r{number}")
    for path, text in SETTINGS:
        if rng.random() < 0.25:
            files[rng.choice(["", *folders]) + path] = text
    if rng.random() < 0.3:
        folder = rng.choice(folders)
        files[f"{folder}link.ts"] = Path("../" * folder.count("/") + rng.choice([*files, "nowhere", "web"]))
    if rng.random() < 0.4:
        add_intent_solution(files, rng.sample(folders, 2))
    if rng.random() < 0.15:
        files[f"{rng.choice(folders[1:])}.git/HEAD"] = ""
    return files


def add_described_files(rng, files, agent):
    """Add the files of an agent that has a description."""
    sources = "|".join(map(as_regex, AGENTS[agent].profile.sources)) + ("|mentioned/.*" if agent == "amp" else "")
    for folder in ["", *rng.sample(FOLDERS, 2)]:
        pattern, up = f'"{rng.choice([*PATTERNS, "./*.ts", "../**/*.py"])}"', "../" * folder.count("/")
        rule = with_header(prose(rng), trigger="glob", inclusion="fileMatch", globs=pattern, fileMatchPattern=pattern)
        own = {f"{place}/r.md": rule for place in (".windsurf/rules", ".kiro/steering", ".agents/rules", "mentioned")}
        own |= {f"{place}/a.md": prose(rng) for place in (".clinerules", ".roo/rules", ".junie/rules")}
        own |= {".rules": prose(rng), "WARP.md": prose(rng), ".aider.conf.yml": "read: [notes.md, README.md]"}
        own[".qwen/rules/r.md"] = with_header(prose(rng), paths=pattern)
        own[".kiro/skills/s/SKILL.md"] = with_header(name="s", description="Does it.")
        own["AGENTS.md"] = f"{prose(rng)}\n\n@mentioned/*.md @{up}mentioned/r.md\n"
        files |= {
            folder + path: text for path, text in own.items() if re.fullmatch(sources, path) and rng.random() < 0.7
        }
    return files


def repository_for(agent, rng):
    files = random_repository(rng)
    if agent in DEFAULT_AGENTS:
        return files
    # Brute force is slow, so these agents get none of the others' folders that they never read.
    read = {source.pattern.partition("/")[0] for source in AGENTS[agent].profile.sources}
    files = {
        path: text
        for path, text in files.items()
        if {n for n in path.split("/")[:-1] if n[0] == "."} <= read | {".git"}
    }
    return add_described_files(rng, files, agent)


def counted_tokens(project, scenario):
    """Where a chat is about one application or solution, a file outside its root is not counted."""
    context = project.context(scenario, explain_unread=False)
    root = context.naming.locate(context.base)
    is_outside = any(not Path(path).is_relative_to(root) for path in context.scenario.attachments)
    return 0 if context.target and is_outside else context.tokens


def brute_force(box, project, scenario):
    """Return the tokens of every chat by working directory. The folders and files come straight from the disk."""
    folders, attachments = [], []
    for folder, subfolders, names in os.walk(box.repo):
        subfolders[:] = [name for name in subfolders if name != ".git"]
        links = [name for name in subfolders if Path(folder, name).is_symlink()]
        folders.append(Path(folder).as_posix())
        attachments += (Path(folder, name).as_posix() for name in names + links)
    chats = [(), *((path,) for path in attachments)]
    return {
        project.naming.show(folder): [
            counted_tokens(project, replace(scenario, working_dir=folder, attachments=chat)) for chat in chats
        ]
        for folder in folders
    }


def assert_equals_brute_force(box, agent, **choices):
    project, scenario = box.ask(agent, **{"home": False, **choices})
    table = budget.cost_table(project, scenario, [agent])
    assert not table.limits_hit
    truth = brute_force(box, *box.ask(agent, **{"home": False, **choices}))
    assert max(cost.worst for cost in table.costs) == max(map(max, truth.values()))
    for cost in table.costs:
        assert (cost.at_start, cost.worst) == (truth[cost.start][0], max(truth[cost.start])), cost.start
        chat = (project.naming.locate(cost.attachment),) if cost.attachment else ()
        named = replace(scenario, working_dir=project.naming.locate(cost.start), attachments=chat)
        assert project.context(named).tokens == cost.worst
    # A folder without a row costs no more than the nearest row above it, or than the row that this one has gained.
    rows = {Path(cost.start): cost for cost in table.costs}
    for folder, tokens in truth.items():
        if Path(folder) not in rows:
            assert max(tokens) <= max(rows_that_cover(Path(folder), rows)), folder
    return table.costs


def rows_that_cover(folder, rows):
    nearest = next(parent for parent in folder.parents if parent in rows)
    yield rows[nearest].worst
    for path, cost in rows.items():
        above = next((parent for parent in path.parents if parent in rows), None)
        if above is not None and above in folder.parents and cost.worst > rows[above].worst:
            yield cost.worst


@pytest.mark.parametrize(
    ("agent", "seed"), [(agent, seed) for agent in AGENTS for seed in SEEDS if agent in DEFAULT_AGENTS or seed % 2 == 0]
)
def test_the_worst_case_is_that_of_brute_force(box, agent, seed):
    rng = random.Random(f"{agent} {seed}")
    box.write(repository_for(agent, rng))
    if rng.random() < 0.1:
        shutil.rmtree(box.repo / ".git")
    home = rng.random() < 0.25
    if home:
        box.write(dict(rng.sample(USER_SETTINGS, 4)))
    options = rng.choice(OPTIONS[agent]) if agent in OPTIONS and rng.random() < 0.3 else {}
    assert_equals_brute_force(box, agent, home=home, options=options)


@pytest.mark.parametrize("agent", AGENTS)
def test_the_random_repositories_hold_files_of_each_kind_that_an_agent_reads(agent):
    """Without them, brute force would agree with any search."""
    written = {path for seed in range(10) for path in repository_for(agent, random.Random(seed))}
    for kind in (FileKind.INSTRUCTIONS, FileKind.RULE, FileKind.SKILL):
        sources = [source for source in AGENTS[agent].profile.sources_of(kind) if source.roots & Root.PROJECT]
        patterns = [rf"(?:.*/)?{as_regex(source)}" for source in sources]
        assert not sources or any(re.fullmatch(pattern, path) for pattern in patterns for path in written), kind


@pytest.mark.parametrize("agent", ["intent-coding", "intent-modeling"])
@pytest.mark.parametrize("seed", SEEDS)
def test_attachments_that_pick_among_solutions_and_nested_applications(box, agent, seed):
    rng = random.Random(seed)
    files = {f"{folder}{name}": "x" for folder in ("api/", "api/v1/", "web/", "one/", "two/") for name in SOURCES[:2]}
    for folder in ("api/", "api/v1/", "web/", "one/", "two/"):
        files[f"{folder}.agents/instructions/all.md"] = prose(rng)
        files[f"{folder}.agents/instructions/r.md"] = with_header(prose(rng), globs=rng.choice(['"**.py"', '"*.ts"']))
    add_intent_solution(files, rng.sample(["api", "api/v1"], 2), "one")
    add_intent_solution(files, ["web", "api/v1"], "two")
    box.write(files)
    assert_equals_brute_force(box, agent)
    assert_equals_brute_force(box, agent, options={"application": "A0"})


LONG = "word " * 200
DENY = '{"permissions": {"deny": ["Read(./api/**)"]}}'
CASES = {
    "a short file leaves more room in a result that is cut": (
        "gemini-cli",
        {"big/GEMINI.md": "Some words on a line.\n" * 4000, "big/a.ts": "x = 1\n" * 1000, "big/longer-name.ts": "y"},
    ),
    "a file that a rule imports waits for its own patterns": (
        "claude-code",
        {".claude/rules/a.md": "@../../docs/sql.md", "docs/sql.md": with_header(LONG, paths='"*.sql"'), "x/y.sql": ""},
    ),
    "the attached file is itself an import": (
        "claude-code",
        {"web/CLAUDE.md": "@a.md", "web/a.md": LONG, "web/longer.ts": "", "CLAUDE.md": "top", ".claude/x": ""},
    ),
    "a binary file loads no AGENTS.md": ("claude-code", {"a/AGENTS.md": LONG, "a/a": b"\0", "a/b/longer.ts": "x"}),
    "the root's deny rules do not hold in a subfolder": (
        "claude-code",
        {
            ".claude/settings.json": DENY,
            ".claude/rules/a.md": with_header(LONG, paths='"*.ts"'),
            "a/b": "",
            "api/a.ts": "",
        },
    ),
    "a skill's paths count from the working directory": (
        "claude-code",
        {".claude/skills/s/SKILL.md": with_header(description=LONG, paths='"c/*.ts"'), "a/a": "", "z/b/c/d.ts": ""},
    ),
    "an import loads only from the folders that hold it": (
        "claude-code",
        {
            "CLAUDE.md": "@z/b/c.md",
            "z/b/c.md": LONG,
            "a/a": "",
            ".claude/settings.json": '{"claudeMdExcludes": ["**/c.md"]}',
        },
    ),
    "a relative entry matches only from one folder": (
        "opencode",
        {"opencode.json": '{"instructions": ["rules.md"]}', "a/a": "", "z/b/rules.md": LONG},
    ),
    "an import counts from the working directory": (
        "praisonai",
        {"AGENTS.md": "@../x.md", "a/a": "", "z/x.md": LONG, "z/b/c": ""},
    ),
    "a link loads what belongs to its target": (
        "gemini-cli",
        {"a/GEMINI.md": LONG, "a/x.ts": "", "b.ts": Path("a/x.ts"), "c/d.ts": Path("../b.ts")},
    ),
    "a skill's folder is a working directory too": ("codex", {".agents/skills/s/AGENTS.md": LONG}),
}


@pytest.mark.parametrize("case", CASES)
def test_a_case_that_depends_on_one_file_or_folder(box, case):
    agent, files = CASES[case]
    costs = assert_equals_brute_force(box.write(files), agent)
    assert max(cost.worst for cost in costs) > 200
