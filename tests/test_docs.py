"""The README and the manual: generated parts are current, links lead somewhere, and examples run."""

import json
import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml
from glob_dialects import ALL
from markdown_it import MarkdownIt

from whatloads import __version__, demo
from whatloads.cli import arguments
from whatloads.cli.commands import COMMANDS

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
MANUAL = sorted(DOCS.rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]

NOT_RUN = {
    "python3 -m venv .venv && .venv/bin/pip install . && .venv/bin/whatloads demo": "it installs",
    "python3 -m venv .venv && .venv/bin/pip install -c constraints.txt -e '.[test]' && .venv/bin/pytest -n auto": (
        ".ci/run runs it"
    ),
    "pipx install .": "it installs",
    "whatloads verify --agent claude-code --attach src/api/orders.ts": "it launches a real agent",
    "whatloads verify --agent codex --save-case case.yaml": "it launches a real agent",
    ".venv/bin/pytest tests/app --snapshot-update": "it rewrites this repository",
    ".venv/bin/python scripts/screenshots.py": "it rewrites this repository",
    ".venv/bin/python scripts/generate_docs.py": "it rewrites this repository",
    ".venv/bin/python -m benchmarks": "it takes many minutes",
    ".venv/bin/python -m benchmarks --only peers --agnix peers/bin/agnix --whyrule peers/bin/whyrule "
    "--large-repository Intent.Modules.NET --small-repository PlatformPlatform": "it needs other people's programs",
}
"""The example commands that are not run, each in full and with the reason. Every other command must exit with 0."""


class Example(NamedTuple):
    page: Path
    line: int
    language: str
    text: str

    @property
    def commands(self):
        lines = re.sub(r"\\\n *", "", self.text).splitlines()
        return [re.sub(r" +# .*", "", line) for line in lines]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def tokens_of(page):
    return MarkdownIt("js-default", {"html": True}).parse(page.read_text(encoding="utf-8"))


def inline_tokens_of(page):
    return [child for token in tokens_of(page) for child in token.children or ()]


def links_of(page):
    """Return the file and the anchor of each link and image that stays in this repository."""
    targets = (token.attrs.get("href") or token.attrs.get("src") for token in inline_tokens_of(page))
    links = []
    for target in targets:
        if target and not target.startswith("https://"):
            path, _, anchor = target.partition("#")
            links.append(((page.parent / path).resolve() if path else page, anchor))
    return links


def anchors_of(page):
    """Return the anchors that GitHub gives to the page's headings."""
    tokens = tokens_of(page)
    headings = (tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


EXAMPLES = [
    Example(page, token.map[0] + 1, token.info, token.content)
    for page in PAGES
    for token in tokens_of(page)
    if token.type in ("fence", "code_block")
]


def each_example(language):
    examples = [example for example in EXAMPLES if example.language == language]
    assert examples
    return pytest.mark.parametrize("example", examples, ids=lambda example: f"{name_of(example.page)}:{example.line}")


def is_agent_description(example):
    return example.language == "toml" and "[[step]]" in example.text


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(ROOT / "scripts/generate_docs.py"))


@pytest.fixture
def shop(clone):
    """The demo project as a git repository, with its home folder."""
    files = demo.files()
    del files[f"{demo.FOLDER}/.git/HEAD"]
    prefix = f"{demo.FOLDER}/"
    clone.write({f"~/{name}": text for name, text in files.items() if not name.startswith(prefix)})
    clone.commit({name.removeprefix(prefix): text for name, text in files.items() if name.startswith(prefix)})
    return clone


@pytest.mark.parametrize("page", MANUAL, ids=name_of)
def test_the_generated_parts_are_current(script, page):
    text = page.read_text(encoding="utf-8")
    assert len(script["GENERATED_PART"].findall(text)) == text.count("<!-- generated")
    assert script["regenerated"](text) == text, "run scripts/generate_docs.py"


def test_every_command_has_a_section():
    page = (DOCS / "reference/commands.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"<!-- generated: command (\S+) -->", page)) == sorted(COMMANDS)


def test_the_table_of_dialects_has_every_dialect(script):
    assert set(script["_DIALECTS"].values()) == {dialect for dialect in ALL if not dialect.id.startswith("plain")}


def test_the_changelog_begins_with_this_version():
    assert re.findall(r"(?m)^## (\d\S*)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"))[0] == __version__


@pytest.mark.parametrize("page", [*PAGES, ROOT / "tests/conformance/README.md"], ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in links_of(page):
        assert path.exists()
        assert not anchor or anchor in anchors_of(path)


def test_every_page_is_in_an_index():
    indexes = [DOCS / "README.md", DOCS / "agents/README.md"]
    linked = {path for index in indexes for path, _ in links_of(index)}
    assert set(MANUAL) - linked == {DOCS / "README.md"}


def test_every_example_is_in_a_language_that_is_tested():
    assert {example.language for example in EXAMPLES} == {"sh", "python", "toml", "yaml"}


def test_every_command_that_is_not_run_is_still_an_example():
    commands = {command for example in EXAMPLES if example.language == "sh" for command in example.commands}
    assert set(NOT_RUN) <= commands


@each_example("sh")
def test_shell_examples_run(shop, example):
    if "whatloads init" in example.commands:
        os.remove(".whatloads.toml")
    for other in EXAMPLES:
        if other.page == example.page and is_agent_description(other):
            shop.write({".whatloads/agents/acme.toml": other.text})
    define_whatloads = f'whatloads() {{ {shlex.quote(sys.executable)} -m whatloads "$@"; }}'
    for command in example.commands:
        if command not in NOT_RUN:
            shell = ["bash", "-c", f"{define_whatloads}; {command}"]
            result = subprocess.run(shell, stdin=subprocess.DEVNULL, capture_output=True, text=True)
            assert result.returncode == 0, f"{command}\n{result.stdout}{result.stderr}"
        elif command.startswith("whatloads "):
            arguments.parse(shlex.split(command)[1:])


@each_example("python")
def test_python_examples_run(shop, example):
    result = subprocess.run([sys.executable, "-c", example.text], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout


@each_example("toml")
def test_toml_examples_pass_the_check(shop, example):
    if is_agent_description(example):
        shop.write({".whatloads/agents/acme.toml": example.text})
        result = shop.run("check", "--agent", "acme")
    else:
        shop.write({".whatloads.toml": example.text})
        result = shop.run("check")
    assert result.code == 0, result.out + result.err


@each_example("yaml")
def test_yaml_examples_parse(example):
    """tests/safety/test_action.py compares the workflows with the action."""
    assert isinstance(yaml.safe_load(example.text), dict)


def keys_in(value):
    if isinstance(value, dict):
        return {*value, *keys_in(list(value.values()))}
    if isinstance(value, list):
        return {key for item in value for key in keys_in(item)}
    return set()


@pytest.mark.parametrize(
    "command",
    [
        "show --attach src/api/orders.ts --compacted",
        "show --agent intent",
        "why src/api/orders.ts",
        "find customer",
        "ladder",
        "skills",
        "globs",
        "globs --pattern **",
        "compare",
        "cost",
        "check",
        "diff HEAD --max-growth 1000",
        "report --output ../report.html",
        "agents",
        "tour --list",
    ],
)
def test_the_json_reference_names_every_key(shop, command):
    shop.write({"CLAUDE.md": "Shorter.", ".claude/rules/new.md": "---\npaths: src/**\n---\nNew."})
    page = (DOCS / "reference/json.md").read_text(encoding="utf-8")
    documented = set(re.findall(r'`"?(\w+)', page))
    agent_ids = {agent["id"] for agent in shop.json("agents")["agents"]}
    answer = json.loads(shop.run(*command.split(), "--format", "json").out)
    assert keys_in(answer) - documented - agent_ids == set()
