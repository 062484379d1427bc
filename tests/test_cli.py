import json
import os
import subprocess
import sys

import pytest
from sandbox import with_header

import whatloads
from whatloads.agents.registry import NAMES
from whatloads.cli import arguments, main, show
from whatloads.formats.tokens import count_tokens
from whatloads.model import Status


@pytest.fixture
def run(box, capsys, monkeypatch):
    box.write({"CLAUDE.md": "Top", "AGENTS.md": "Team", "src/api/a.ts": "code"})
    box.write({".claude/rules/api.md": with_header("API rules", paths="src/api/**")})
    box.write({".claude/skills/ship/SKILL.md": with_header("Ship it", description="Ships")})
    monkeypatch.chdir(box.repo)

    def run(*words):
        try:
            code = main(words)
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run


def test_show_as_json(run):
    code, out, _ = run("show", "--format", "json", "--attach", "src/api/a.ts", "--use-skill", "ship")
    answer = json.loads(out)
    assert (code, answer["schema"], answer["agent"], answer["tokenizer"]) == (0, 1, "claude-code", "o200k_base")
    titles = [layer["title"] for layer in answer["layers"]]
    assert titles == ["Always loaded", "Skill index", "Loaded by attachments", "Skills in use"]
    parts = [part for layer in answer["layers"] for part in layer["parts"]]
    assert answer["tokens"] == sum(layer["tokens"] for layer in answer["layers"])
    assert answer["tokens"] == count_tokens("".join(part["text"] for part in parts))
    assert not any("tokens]" in part["text"] or "code\n" in part["text"] for part in parts)
    agents_md = next(file for file in answer["files"] if file["path"] == "AGENTS.md")
    assert (agents_md["status"], agents_md["evidence"], agents_md["cause"]) == ("shadowed", "recorded", "CLAUDE.md")


def test_python_gets_the_same_answer(run):
    answer = json.loads(run("show", "--format", "json", "--attach", "src/api/a.ts")[1])
    result = whatloads.inspect(".", attach=["src/api/a.ts"])
    assert (result.agent, result.tokens, result.vendor_tokens) == (
        answer["agent"],
        answer["tokens"],
        answer["vendor_tokens"],
    )
    assert [(f.path, f.status, f.reason) for f in result.files] == [
        (f["path"], f["status"], f["reason"]) for f in answer["files"]
    ]
    assert result.prompt == run("show", "--format", "prompt", "--attach", "src/api/a.ts")[1]
    assert whatloads.inspect(options={"safe-mode": True}).tokens == 0
    with pytest.raises(whatloads.UsageError, match="Give a list"):
        whatloads.inspect(attach="src/api/a.ts")


def test_without_a_terminal_the_app_prints_what_show_prints(run):
    assert run() == run("show")
    assert "✕ shadowed  AGENTS.md" in run()[1]
    assert "Chosen because it has 3 files of its own here" in run()[1]


def test_relative_paths_count_from_the_shell_not_from_dir(run, box, monkeypatch):
    (box.root / "link").symlink_to(box.repo)
    monkeypatch.chdir(box.root)
    assert "API rules" in run("show", "link", "--attach", "link/src/api/a.ts", "--format", "prompt")[1]


def test_why(run):
    assert "Shadowed: CLAUDE.md turns AGENTS.md off" in run("why", "AGENTS.md")[1]
    assert 'paths "src/api/**" (line 2) matches src/api/new.ts.' in run("why", "src/api/new.ts")[1]
    assert "loads nothing: no scoped rule" in run("why", "README.md")[1]
    answer = json.loads(run("why", "src/api/a.ts", "--format", "json")[1])
    assert (answer["status"], [part["path"] for part in answer["loads"]]) == (None, [".claude/rules/api.md"])


def test_why_offers_what_may_have_been_meant(run):
    assert "AGENT.md does not exist. Did you mean AGENTS.md?" in run("why", "AGENT.md")[1]
    assert "Did you mean .claude/skills/ship/SKILL.md?" in run("why", "ship")[1]


def test_flags_may_come_before_the_command(run):
    assert run("--agent", "copilot-vscode", "--no-home", "why", "AGENTS.md")[1].count("Loaded:") == 1
    assert run("--message", "why")[0] == 0


def test_a_new_switch_may_come_before_the_command(monkeypatch):
    declare = show.declare

    def declare_with_new_switch(flags):
        declare(flags)
        flags.add_argument("--new", action="store_true")

    monkeypatch.setattr(show, "declare", declare_with_new_switch)
    command, options = arguments.parse(["--new", "show", "src"])
    assert (command, options.new, options.dir) == (show, True, "src")


@pytest.mark.parametrize(
    ("words", "command"),
    [
        ("--disagree --no-home compare", "compare"),
        ("--title show report -o a.html", "report"),
        ("--message show show", "show"),
        ("--agent=codex why check", "why"),
        ("--message show", "app"),
        ("-- show", "app"),
    ],
)
def test_the_command_is_the_first_word_that_belongs_to_no_flag(words, command):
    module, _ = arguments.parse(words.split())
    assert module.__name__ == f"whatloads.cli.{command}"


def test_why_knows_files_outside_the_repository(run, box):
    box.write({"~/.codex/AGENTS.md": "text"})
    assert "Ignored: Claude Code does not read this location" in run("why", "~/.codex/AGENTS.md")[1]


def test_skills(run, box):
    box.write(
        {"~/.claude/skills/ship/SKILL.md": with_header(description="Mine"), "~/.claude/skills/ship/a.md": "one two"}
    )
    mine, ours = json.loads(run("skills", "--format", "json")[1])["skills"]
    assert (mine["status"], mine["index_tokens"], mine["support_tokens"]) == (
        "listed",
        count_tokens("- ship: Mine\n"),
        2,
    )
    assert (ours["status"], ours["index_tokens"], ours["shadowed_by"]) == ("shadowed", 0, mine["path"])
    assert "the user's overrides the project's" in run("skills")[1]


def test_agents_and_version(run):
    agents = json.loads(run("agents", "--format", "json")[1])["agents"]
    assert [agent["id"] for agent in agents] == list(NAMES)
    assert "--set safe-mode=true" in run("agents")[1]
    assert run("--version")[:2] == (0, f"whatloads {whatloads.__version__}\n")


def test_the_demos_counts_do_not_depend_on_its_folders_random_name(run):
    answers = [json.loads(run("demo", "--format", "json")[1]) for _ in range(5)]
    assert len({json.dumps(answer["layers"]) for answer in answers}) == len(answers)  # the name is in the prompt
    assert len({answer["tokens"] for answer in answers}) == 1
    assert {count_tokens(f"{number:03}") for number in range(1000)} == {1}


def test_the_demo_shows_every_status(run):
    answer = json.loads(run("demo", "--format", "json")[1])
    assert {file["status"] for file in answer["files"]} == set(Status)


def test_an_empty_project_says_where_the_agent_looked(run, box):
    (box.root / "empty").mkdir()
    out = run("show", "../empty", "--agent", "intent-modeling")[1]
    assert "Create .agents/AGENTS.md" in out
    assert ".agents/instructions/*.md" in out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["show", "--agent", "claude"], "Did you mean claude-code"),
        (["compare", "--agent", "codx"], "Did you mean codex"),
        (["compare", "--set", "safemode=true"], "Did you mean safe-mode"),
        (["show", "--agent", "cursor", "--persona", "a"], "no way to choose an agent definition"),
        (["show", "--set", "safemode=true"], "Did you mean safe-mode"),
        (["show", "--set", "bare=1"], "give true or false"),
        (["show", "--set", "bare"], 'has no "="'),
        (["show", "--set", "setting-sources=usr"], "Did you mean user"),
        (["show", "--set", "intent-coding:persnoa=x"], "Did you mean persona"),
        (["show", "--atach", "x"], "Did you mean --attach"),
        (["show", "nowhere"], "no such folder"),
        (["show", "CLAUDE.md"], "not a folder"),
        (["shwo"], "Did you mean show"),
    ],
)
def test_wrong_usage_exits_with_2(run, words, message):
    code, out, err = run(*words)
    assert (code, out) == (2, "")
    assert message in err


def test_a_switch_takes_any_letter_case_and_an_option_may_name_its_agent(run):
    out = run("show", "--format", "json", "--set", "claude-code:safe-mode=TRUE", "--set", "intent-coding:persona=x")[1]
    assert json.loads(out)["tokens"] == 0


def test_what_has_no_effect_is_a_notice_and_exits_with_0(run):
    code, out, err = run("show", "--format", "json", "--use-skill", "shpi", "--attach", "missing.ts")
    assert code == 0
    assert err.splitlines() == [f"notice: {notice['message']}" for notice in json.loads(out)["notices"]]
    assert "Did you mean ship?" in err
    assert "missing.ts: This attachment does not exist" in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# ours\nbudgte = 1", '.whatloads.toml:2: there is no key "budgte". Did you mean budget?'),
        ('agents = [\n"claud-code"]', '.whatloads.toml:2: there is no agent "claud-code"'),
        ("[[expect]]\nloads = 'a'", ".whatloads.toml:2: loads must be a list of strings."),
        ("agents = [", ".whatloads.toml: not TOML"),
    ],
)
def test_an_unusable_configuration_exits_with_2(run, box, text, message):
    box.write({".whatloads.toml": text})
    code, _, err = run("show", "--agent", "claude-code")
    assert code == 2
    assert message in err


def test_a_whole_configuration_opens_however_it_is_saved(run, box):
    text = 'agents = ["copilot-vscode"]\nbudget = 8000\nignore = ["a:b"]\n[[expect]]\nattach = ["a"]\nstart = "."\n'
    box.write({".whatloads.toml": text.replace("\n", "\r\n").encode("utf-16")})
    assert json.loads(run("show", "--format", "json")[1])["agent"] == "copilot-vscode"


def test_escapes_stay_text_except_in_a_piped_prompt(run, box):
    box.write({".claude/rules/\x1b[31m\n.md": "a \x1b]0;title\x07"})
    assert "␛[31m␊.md" in run("show")[1]
    assert "\x1b" not in run("show")[1] + run("show", "--format", "json")[1]
    assert "a \x1b]0;title\x07" in run("show", "--format", "prompt")[1]


def test_the_prompt_needs_neither_textual_nor_the_tokenizer(run):
    script = (
        "import sys, whatloads.cli as c; c.main(['show', '--format', 'prompt']); print(*sys.modules, file=sys.stderr)"
    )
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    assert "whatloads.agents.registry" in modules
    assert not {"textual", "rich", "tiktoken", "whatloads.cli.check"} & set(modules)


def test_a_closed_pipe_is_no_error(run, box):
    box.write({"CLAUDE.md": "line\n" * 100_000})
    command = [sys.executable, "-m", "whatloads", "show", "--agent", "claude-code", "--format", "prompt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs a shell and /dev/full")
@pytest.mark.parametrize(
    ("redirection", "status", "message"),
    [(">/dev/full", 2, "whatloads: the disk is full.\n"), (">&-", 0, ""), ("2>&- >/dev/null", 0, "")],
)
def test_output_that_goes_nowhere(redirection, status, message):
    script = f'"$0" -m whatloads agents {redirection}'
    done = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (status, message)


def test_skills_names_every_broken_definition_and_an_agent_without_skills(run, box):
    box.write({".gemini/commands/x.toml": "prompt = ", ".opencode/agent/a.md": with_header(temperature="hot")})
    assert ".gemini/commands/x.toml" in run("skills", "--agent", "gemini-cli")[1]
    assert ".opencode/agent/a.md" in run("skills", "--agent", "opencode")[1]
    assert "No skills. This agent does not read any." in run("skills", "--agent", "automaker")[1]


def test_no_command_prints_what_a_workflow_log_obeys(run, box):
    box.write({".claude/rules/odd.md": with_header(paths='"##[error]boom"')})
    assert "##\\[error]boom" in run("globs")[1]
