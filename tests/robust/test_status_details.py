from pathlib import Path

import pytest


@pytest.mark.parametrize("claude_md", ["@AGENTS.md", Path("AGENTS.md")])
def test_a_nested_agents_md_that_its_claude_md_imports_waits_for_a_read(box, claude_md):
    box.write({"CLAUDE.md": "top", "web/CLAUDE.md": claude_md, "web/AGENTS.md": "web", "api/AGENTS.md": "api"})
    before, after = (box.context(attach=attached).file_statuses for attached in ([], ["web/a.ts"]))
    assert (before["web/AGENTS.md"].status, after["web/AGENTS.md"].status) == ("waiting", "loaded")
    assert before["api/AGENTS.md"].status == "shadowed"


@pytest.mark.parametrize(
    ("size", "cut"),
    [
        (6, "the end of line 2 and 1 more line are lost"),
        (7, "1 line lost after line 2"),
        (8, "1 line lost after line 2"),
        (9, "the end of line 3 is lost"),
    ],
)
def test_a_cut_tells_whether_it_falls_in_mid_line(box, size, cut):
    box.write({"AGENTS.md": "one\ntwo\nthree\n", "~/.codex/config.toml": f"project_doc_max_bytes = {size}"})
    assert box.context("codex").file_statuses["AGENTS.md"].reason.endswith(f"{cut}.")
