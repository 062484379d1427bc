import re
import shlex

import pytest

from whatloads import demo
from whatloads.cli import arguments, main
from whatloads.cli.commands import APP, COMMANDS

ALL_COMMANDS = {"": APP, **COMMANDS}
EXAMPLES = [(name, example.command_line) for name, command in ALL_COMMANDS.items() for example in command.examples]


def words_of(command_line):
    """Return the arguments of whatloads, also where the example passes its output on to the shell."""
    return shlex.split(re.search(r"whatloads([^|)]*)", command_line)[1])


@pytest.mark.parametrize("name", ALL_COMMANDS)
def test_the_help_shows_the_examples_within_80_columns(name, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    with pytest.raises(SystemExit, match="0"):
        main([*name.split(), "--help"])
    text = capsys.readouterr().out
    assert ALL_COMMANDS[name].examples
    for example in ALL_COMMANDS[name].examples:
        assert f"  # {example.purpose}\n  {example.command_line}\n" in text
    assert max(map(len, text.partition("\nexamples:")[2].splitlines())) <= 80
    assert len(f"  {name:12}{ALL_COMMANDS[name].summary}") <= 80 or not name


@pytest.mark.parametrize(("name", "command_line"), EXAMPLES, ids=[command_line for _, command_line in EXAMPLES])
def test_an_example_works_on_the_demo_project(name, command_line, clone):
    words = words_of(command_line)
    assert not name or words[0] == name
    if name == "verify":  # It would launch an installed agent.
        assert arguments.parse(words)[1].agent
        return
    if "--help" in words:
        with pytest.raises(SystemExit, match="0"):
            main(words)
        return

    prefix = f"{demo.FOLDER}/"
    files = {path.removeprefix(prefix): text for path, text in demo.files().items() if path.startswith(prefix)}
    files.pop(".git/HEAD", None)
    if name == "init":
        del files[".whatloads.toml"]
    clone.commit(files)
    assert {word for word in words if "/" in word and "*" not in word and not (clone.box.repo / word).exists()} == set()
    result = clone.run(*words)
    # The demo has findings on purpose, and a phrase that waits for an attachment is not in a new chat.
    assert result.code in ((0, 1) if name in ("check", "find") else (0,)), result.err
    assert result.out


def test_the_usage_line_names_only_what_is_positional_or_required():
    assert arguments.parser_of("why").usage == "whatloads why PATH [DIR] [options]"
    assert arguments.parser_of("report").usage == "whatloads report [DIR] --output FILE.html [options]"
