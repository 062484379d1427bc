"""Before a commit, `check` notices that a file which is loaded would be left behind."""

from pathlib import Path

import pytest

WAYS = [
    ("claude-code", "CLAUDE.md", "Rules\n@docs/style.md\n"),
    ("claude-code", "web/CLAUDE.md", "@docs/style.md\n"),
    ("claude-code", "CLAUDE.md", Path("docs/style.md")),
    ("gemini-cli", "GEMINI.md", "@docs/style.md\n"),
    ("copilot-cli", "AGENTS.md", "@docs/style.md\n"),
    ("opencode", "opencode.json", '{"instructions": ["docs/style.md"]}'),
]


def findings(clone, agent):
    return [(each["code"], each["severity"]) for each in clone.json("check", "--agent", agent)["findings"]]


@pytest.mark.parametrize(("agent", "importer", "text"), WAYS)
def test_an_untracked_import_is_a_warning_until_it_is_staged(clone, agent, importer, text):
    target = Path(importer).parent / "docs/style.md"
    clone.write({importer: text, target.as_posix(): "Use tabs."})
    assert findings(clone, agent) == []
    clone.git("add", importer)
    assert findings(clone, agent) == [("broken-import", "warning")]
    clone.git("add", target)
    assert findings(clone, agent) == []


def test_an_ignored_import_is_a_hint_and_a_personal_one_is_nothing(clone):
    clone.commit({".gitignore": "build/\n", "CLAUDE.md": "@build/api.md\n@me.local.md\n"})
    clone.write({"build/api.md": "Generated.", "me.local.md": "Mine."})
    assert findings(clone, "claude-code") == [("broken-import", "hint")]
