import os
import shlex
import shutil
import subprocess
import sys

import pytest

from whatloads.cli import main
from whatloads.cli.commands import COMMANDS

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the shells are those of Unix")


@pytest.fixture(autouse=True)
def project(box, monkeypatch):
    box.write({"src/api/orders.ts": "", "src/main.ts": "", "web/my file.ts": ""})
    monkeypatch.chdir(box.repo)
    program = box.root / "bin" / "whatloads"
    program.parent.mkdir()
    program.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m whatloads "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")


def run_in(shell, script):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    return subprocess.run([shell, "-c", script], capture_output=True, text=True, check=True).stdout


def completions_in_bash(typed):
    """Call the function that the script has registered, as bash does on Tab."""
    script = f"""
        eval "$(whatloads completion bash)"
        COMP_LINE={shlex.quote(typed)} COMP_POINT={len(typed)} COMP_TYPE=9
        $(complete -p whatloads | sed 's/.*-F //; s/ .*//') whatloads
        printf '%s\\n' "${{COMPREPLY[@]}}"
    """
    return {word.strip() for word in run_in("bash", script).splitlines() if word}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("whatloads ", set(COMMANDS)),
        ("whatloads sh", {"show"}),
        ("whatloads sr", {"src/"}),
        ("whatloads --ver", {"--version"}),
        ("whatloads check --fa", {"--fail-on"}),
        ("whatloads check --fail-on ", {"error", "warning", "hint"}),
        ("whatloads --agent codex check --format s", {"sarif"}),
        ("whatloads --agent copilot-v", {"copilot-vscode"}),
        ("whatloads compare --agent codex --agent inte", {"intent", "intent-coding", "intent-modeling"}),
        ("whatloads show src/", {"src/api/"}),
        ("whatloads show --agent codex sr", {"src/"}),
        ("whatloads why src/main.ts --no-home w", {"web/"}),
        ("whatloads tour --agent cop", {"copilot-cli", "copilot-vscode"}),
        ("whatloads show --attach src/", {"src/api/", "src/main.ts"}),
        ("whatloads why --agent codex web/", {"web/my\\ file.ts"}),
        ("whatloads report -o src/m", {"src/main.ts"}),
        ("whatloads show --message ", set()),
        ("whatloads completion ", {"bash", "zsh", "fish"}),
    ],
)
def test_bash_completes(typed, expected):
    assert completions_in_bash(typed) == expected


def test_fish_completes_with_descriptions():
    script = "whatloads completion fish | source; complete --do-complete 'whatloads show --agent claude-c'"
    assert run_in("fish", script) == "claude-code\tClaude Code\n"


def test_zsh_registers_the_completion():
    script = 'autoload -U compinit; compinit -uD; eval "$(whatloads completion zsh)"; echo $_comps[whatloads]'
    assert "argcomplete" in run_in("zsh", script)


def test_an_unknown_shell_is_refused(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["completion", "cmd"])
    assert "invalid choice: 'cmd'" in capsys.readouterr().err


def test_other_commands_do_not_import_the_library():
    code = "import sys; from whatloads.cli import main; main(['show']); sys.exit('argcomplete' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=False).returncode == 0
