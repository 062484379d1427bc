import os
import sys

# These change what Textual draws, and it reads them on import.
for name in ("NO_COLOR", "TEXTUAL_THEME", "WHATLOADS_THEME", "WHATLOADS_KEYS", "VISUAL", "EDITOR"):
    os.environ.pop(name, None)

import other_systems  # noqa: E402
import pytest  # noqa: E402
from diff_repository import Repository  # noqa: E402
from real_git import Clone  # noqa: E402
from sandbox import Sandbox  # noqa: E402

AGENT_VARIABLE_PREFIXES = (
    "CLAUDE_",
    "ANTHROPIC_",
    "SLASH_COMMAND_",
    "CODEX_",
    "GEMINI_",
    "OPENCODE_",
    "COPILOT_",
    "PRAISON",
    "XDG_",
)


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """No test sees the real home, or the variables that configure an agent or git."""
    home = tmp_path.resolve() / "home"
    home.mkdir()
    for name in list(os.environ):
        if name.startswith((*AGENT_VARIABLE_PREFIXES, "GIT_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("WHATLOADS_DEBUG", "1")


@pytest.fixture
def box(tmp_path):
    return Sandbox(tmp_path.resolve())


@pytest.fixture
def clone(box, capsys, monkeypatch):
    box.write({"~/.gitconfig": "[user]\nname = Test\nemail = test@example.org\n"})
    monkeypatch.chdir(box.repo)
    return Clone(box, capsys)


@pytest.fixture
def repo(clone, capsys, monkeypatch):
    """A `clone` in which `run` and its shorthands run `whatloads diff`."""
    for name in [name for name in os.environ if name.startswith("GIT_") and name != "GIT_CONFIG_NOSYSTEM"]:
        monkeypatch.delenv(name)
    return Repository(clone.box, capsys)


@pytest.fixture(autouse=True)
def off_linux(request, monkeypatch, scratch_home):
    """This runs after `scratch_home`, because pytest makes a link beside each temporary folder."""
    if sys.platform != "linux":
        other_systems.skip_what_cannot_be_made(monkeypatch)
        if request.path.parent.name != "systems":
            other_systems.take_linux_rules(monkeypatch)
