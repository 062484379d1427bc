import os
from contextlib import suppress

# These change what Textual draws, and it reads them on import.
for name in ("NO_COLOR", "TEXTUAL_THEME", "WHATLOADS_THEME", "WHATLOADS_KEYS", "VISUAL", "EDITOR"):
    os.environ.pop(name, None)

import pytest  # noqa: E402
from sandbox import Sandbox  # noqa: E402

STEERING = ("CLAUDE_", "ANTHROPIC_", "SLASH_COMMAND_", "CODEX_", "GEMINI_", "OPENCODE_", "COPILOT_", "PRAISON", "XDG_")


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """No test sees the real home, or the variables that steer an agent."""
    home = tmp_path.resolve() / "home"
    home.mkdir()
    for name in list(os.environ):
        if name.startswith(STEERING):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("WHATLOADS_DEBUG", "1")


@pytest.fixture
def box(tmp_path):
    return Sandbox(tmp_path.resolve())


@pytest.fixture(autouse=True)
def skip_without_links(monkeypatch):
    """Windows makes links only in Developer Mode."""
    if os.name == "nt":
        symlink = os.symlink

        def symlink_or_skip(target, link, *more):
            with suppress(OSError):
                symlink(target, link, *more)
            if not os.path.islink(link):
                pytest.skip("links cannot be made here")

        monkeypatch.setattr(os, "symlink", symlink_or_skip)
