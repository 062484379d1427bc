import re
from pathlib import Path

import pytest
from sandbox import notices, statuses, with_header

from whatloads.agents.described import parser, table, team
from whatloads.agents.gemini_cli import imports as gemini
from whatloads.agents.gemini_cli import system_prompt
from whatloads.agents.opencode import globbing
from whatloads.agents.praisonai import imports as praisonai
from whatloads.analysis.find import ignored_folders, phrase
from whatloads.disk import cache, disk, git, store, tree
from whatloads.engine import steps
from whatloads.formats import front_matter, markdown, settings
from whatloads.formats.globs import engine, gitignore
from whatloads.globs import coverage

MIB = 1024 * 1024
STATED = {
    "one file": [store.LARGEST_FILE / MIB],
    f"all files over {cache.LARGE_FILE // MIB} MiB": [cache.MOST_IN_LARGE_FILES / MIB],
    "an attachment": [steps.LONGEST_ATTACHMENT / MIB],
    "the file list": [tree.MOST_FILES, tree.DEEPEST_FOLDER],
    "the search of a rules": [disk.MOST_FOLDERS, disk.DEEPEST_SEARCH],
    "a chain of links": [disk.MOST_HOPS],
    "one call of git": [git.MOST_SECONDS],
    "front matter": [front_matter.LARGEST_HEADER],
    "the text that YAML aliases": [front_matter.MOST_ALIASED],
    "nesting": [front_matter.DEEPEST_NESTING],
    "a TOML file": [settings.LARGEST_TOML / MIB],
    "one pattern": [engine.LONGEST_PATTERN, engine.MOST_BRACKETS, engine.MOST_EXPANSIONS],
    "all of a rule's patterns": [engine.MOST_IN_A_RULE],
    "one match": [engine.TRIES, engine.SECONDS],
    "the search for a pattern": [globbing.MOST_ENTRIES],
    "the search for files that such": [globbing.MOST_ENTRIES_IN_BRIEF],
    "the search for redundant": [coverage.MOST_TRIED_APART],
    "the imports of one Gemini": [gemini.MOST_IMPORTS, gemini.MOST_CHARACTERS / MIB],
    "the indexes": [system_prompt.MOST_INDEXES],
    "the imports of one PraisonAI": [praisonai.MOST_IMPORTS],
    "the Markdown": [markdown.MOST_PARSED_LINES, markdown.MOST_PARSED_INLINE, markdown.DEEPEST_BLOCK],
    "descriptions in one repository": [team.MOST_AGENTS],
    "one description": [parser.LARGEST_FILE / 1024],
    "a list or a table": [table.MOST_ITEMS],
    "a string": [table.LONGEST_TEXT],
    "`name`, `release` and `title`": [parser.LONGEST_NAME],
    "the pairs of a place and a name": [parser.MOST_LOOKUPS],
    "the depth of imports": [parser.DEEPEST_IMPORT, parser.DEEPEST_SKILL],
    "the places in one file": [phrase.MOST_PAIRS],
    "the search of the folders that git ignores": [ignored_folders.MOST_FOLDERS],
}


def test_the_page_states_the_limits_of_the_code():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (.+?) \| (\d.*?) \|", page)
    for (what, limit), (beginning, numbers) in zip(rows, STATED.items(), strict=True):
        assert what.startswith(beginning)
        assert [float(number) for number in re.findall(r"\d[\d.]*", limit.replace(",", ""))] == numbers, what


@pytest.mark.parametrize("agent", ["claude-code", "copilot-cli", "copilot-vscode", "intent-coding", "praisonai"])
def test_front_matter_past_the_limit_is_named_as_that(box, agent):
    path = ".claude/rules/r.md"
    context = box.write({path: with_header(x="x" * front_matter.LARGEST_HEADER, paths="[a]")}).context(agent)
    assert "262,144 characters that whatloads reads" in context.file_statuses[path].reason + notices(context)


def test_large_files_are_read_until_their_room_is_taken(box, monkeypatch):
    monkeypatch.setattr(cache, "LARGE_FILE", 10)
    monkeypatch.setattr(cache, "MOST_IN_LARGE_FILES", 50)
    texts = {"a": "a" * 20, "b": "b" * 20, "c": "c" * 20, "small": "s"}
    context = box.write({f".claude/rules/{name}.md": text for name, text in texts.items()}).context()
    assert list(statuses(context).values()) == ["loaded", "loaded", "broken", "loaded"]


@pytest.mark.parametrize(("agent", "top"), [("gemini-cli", "GEMINI.md"), ("praisonai", "AGENTS.md")])
def test_imports_that_fan_out_end_in_a_status(box, agent, top):
    box.write({f"{n}.md": f"@./{n + 1}.md " * 60 for n in range(9)} | {top: "@./0.md"})
    assert {"broken", "truncated"} & set(statuses(box.context(agent)).values())


def test_many_stars_in_one_name_end_in_an_answer_or_a_cause():
    try:
        assert not engine.compile_globs(("*a" * 20 + "*[!a]",), ignore_case=False)("a" * 80)
    except engine.GlobError as error:
        assert str(error) == "matching it takes too long"


@pytest.mark.filterwarnings("error")
def test_a_bracket_within_a_class_prints_no_warning():
    assert gitignore.claude_match(("sr[c-a[c-a]", "a[b--d[]"), "src") is None
