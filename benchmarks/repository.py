"""A generated monorepo. Nearly every file name is distinct, and a folder holds about eight files."""

import os
import random
import subprocess
from collections.abc import Mapping
from pathlib import Path

WORDS = [
    *["api", "auth", "cart", "core", "data", "event", "item", "mail", "order", "page"],
    *["price", "query", "report", "store", "task", "test", "user", "util", "view", "web"],
]
ENDINGS = [".ts", ".ts", ".tsx", ".cs", ".cs", ".py", ".md", ".json", ".test.ts", "Controller.cs"]
FILES_FOR_EACH_RULE = 200
_FILES_IN_A_PACKAGE = 2500
_COMMITS = 200
_FILES_IN_A_COMMIT = 8
_IGNORED = "node_modules/\ndist/\ncoverage/\n*.log\n*.pyc\n__pycache__/\n.env\n.env.*\n!.env.example\n/tmp/\n[Bb]in/\n"
_PROSE = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8").split()


def file_names(rng: random.Random, count: int) -> list[str]:
    folders = [f"packages/{rng.choice(WORDS)}{number}" for number in range(max(count // _FILES_IN_A_PACKAGE, 1))]
    while len(folders) < count // 8:
        if (parent := rng.choice(folders)).count("/") < 7:
            folders.append(
                f"{parent}/{rng.choice(WORDS)}{rng.choice(['', *WORDS])}{rng.choice(['', rng.randrange(99)])}"
            )
    files: set[str] = set()
    while len(files) < count:
        name = "".join(word.title() for word in rng.choices(WORDS, k=rng.randint(3, 4)))
        files.add(f"{rng.choice(folders)}/{name}{rng.choice(ENDINGS)}")
    return sorted(files)


def pattern(rng: random.Random, files: list[str]) -> str:
    """Return a pattern for a rule. One in fifty is as broad as `**/*.ts`."""
    *folders, name = rng.choice(files).split("/")
    top, ending = "/".join(folders[:3]), rng.choice(ENDINGS)
    narrow = [
        f"{top}/**",
        f"{top}/**/*{ending}",
        f"{top}/**/*.{{ts,tsx}}",
        f"**/{folders[-1]}/*{ending}",
        f"**/{name[:9]}*",
    ]
    return f"**/*{ending}" if rng.random() < 0.02 else rng.choice(narrow)


def source_files(count: int) -> list[str]:
    """Return the source files that `write` generates."""
    return file_names(random.Random(0), count)


def write(root: Path, count: int) -> None:
    """Write `count` source files, a rule and a skill for every 200 of them, and an AGENTS.md in every package."""
    rng = random.Random(0)
    words = [word for word in _PROSE if word.isalpha()]

    def prose(lines: int) -> str:
        return "".join(f"- {' '.join(rng.choices(words, k=12))}.\n" for _ in range(lines))

    sources = file_names(rng, count)
    files = {".gitignore": _IGNORED, "CLAUDE.md": prose(60), "AGENTS.md": prose(60)}
    files |= dict.fromkeys(sources, "x\n")
    files |= {f"{package}/AGENTS.md": prose(15) for package in sorted({"/".join(p.split("/")[:2]) for p in sources})}
    for number in range(count // FILES_FOR_EACH_RULE):
        files[f".claude/rules/rule-{number}.md"] = f'---\npaths:\n  - "{pattern(rng, sources)}"\n---\n{prose(25)}'
        header = f"---\nname: skill-{number}\ndescription: {prose(1)[2:]}---\n"
        files[f".claude/skills/skill-{number}/SKILL.md"] = header + prose(50)
    write_checkout(root, files)


def write_checkout(root: Path, files: Mapping[str, str]) -> None:
    """Write the files into a new git repository that tracks them all."""
    for folder in {(root / name).parent for name in files}:
        folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (root / name).write_text(text, encoding="utf-8")
    _git(root, "init", "--quiet")
    _git(root, "add", "--all")


def add_history(root: Path, sources: list[str]) -> None:
    """Commit the tracked files, and then changes to a few sources at a time. The working tree stays as it is."""
    rng = random.Random(0)
    branch, tree = _git(root, "symbolic-ref", "HEAD"), _git(root, "write-tree")
    header = f"commit {branch}\ncommitter Benchmark <benchmark@example.org> 0 +0000\ndata 0\n"
    stream = [f'{header}M 040000 {tree} ""\n']
    for number in range(_COMMITS):
        stream.append(header)
        stream += [
            f"M 100644 inline {path}\ndata <<END\n{number}\nEND\n" for path in rng.sample(sources, _FILES_IN_A_COMMIT)
        ]
    _git(root, "fast-import", "--quiet", stdin="".join(stream))


def _git(root: Path, *words: str, stdin: str = "") -> str:
    without_configuration = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    done = subprocess.run(
        ["git", *words], cwd=root, env=without_configuration, input=stdin, stdout=subprocess.PIPE, text=True, check=True
    )
    return done.stdout.strip()
