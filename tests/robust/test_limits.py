import pytest
from sandbox import notices, statuses, with_header

from whatloads.disk import cache
from whatloads.formats import front_matter
from whatloads.formats.globs import engine, gitignore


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
