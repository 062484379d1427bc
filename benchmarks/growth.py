"""Measures whether the work of `check` grows with its input, rather than with the square of it."""

from collections.abc import Callable

from benchmarks import repository
from benchmarks.process import Command
from benchmarks.results import medians, peak_memory, ratio
from benchmarks.setting import WHATLOADS, Setting

_FACTOR = 4
_MOST_GROWTH = 5


def budget(setting: Setting) -> None:
    flags = ("--budget=99999", "--agent=claude-code", "--agent=codex")
    _measure(setting, "`check --budget`", flags, _packages_and_skills, count=200, noun="packages and skills")


def expectations(setting: Setting) -> None:
    _measure(setting, "`check`", (), _rules_with_tests, count=250, noun="`[[expect]]` tables")


def _measure(
    setting: Setting, what: str, flags: tuple[str, ...], files: Callable[[int], dict[str, str]], count: int, noun: str
) -> None:
    jobs = {}
    for name, size in (("small", count), ("large", count * _FACTOR)):
        root = setting.folder / f"{files.__name__}-{size}"
        repository.write_checkout(root, files(size))
        jobs[name] = Command([*WHATLOADS, "check", root, *flags], setting.env)
    seconds = medians(jobs, setting.slow_rounds)
    on_the_large_one = f"{what} on {count * _FACTOR:,} {noun}"
    ratio(f"{on_the_large_one}, against {count}", seconds["large"], seconds["small"], _MOST_GROWTH)
    peak_memory(on_the_large_one, jobs["large"].peak_megabytes)


def _packages_and_skills(count: int) -> dict[str, str]:
    """Every package is a working directory with a prompt of its own, and each of those prompts lists every skill."""
    files = {"AGENTS.md": "root\n"}
    for number in range(1, count + 1):
        files[f"p/p{number}/AGENTS.md"] = f"- Keep package {number} tidy.\n"
        files[f"p/p{number}/src/a.ts"] = ""
        files[f".claude/skills/s{number}/SKILL.md"] = f"---\nname: s{number}\ndescription: Does job {number}\n---\nx\n"
    return files


def _rules_with_tests(count: int) -> dict[str, str]:
    """Every test attaches a file of its own, which is then held against every rule."""
    files = {"CLAUDE.md": "hi\n"}
    config = ['agents = ["claude-code"]\n']
    for number in range(1, count + 1):
        source, rule = f"s{number}/a.ts", f".claude/rules/r{number}.md"
        files[source] = ""
        files[rule] = f'---\npaths: ["s{number}/**/*.ts"]\n---\nRule {number}.\n'
        config.append(f'[[expect]]\nattach = ["{source}"]\nloads = ["{rule}"]\n')
    files[".whatloads.toml"] = "".join(config)
    return files
