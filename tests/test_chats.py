"""Subagents, compaction, plugins, unmeasured sources and the model's own count, as the commands show them."""

import json

import pytest
from sandbox import with_header

import whatloads
from whatloads.cli import main
from whatloads.formats.model_tokens import ModelTokens, estimate

FILES = {
    "AGENTS.md": "Run the tests before you commit.",
    "api/AGENTS.md": "Never log a card number.",
    "api/orders.ts": "code",
    ".claude/agents/reviewer.md": with_header("Look for missing tests.", name="reviewer", description="Reviews"),
    ".claude/skills/ship/SKILL.md": with_header("Ship it", description="Ships"),
}
EXPLORE = ("--agent", "claude-code", "--subagent", "Explore")
COMPACTED = ("--agent", "claude-code", "--attach", "api/orders.ts", "--compacted")
STORE = "~/.claude/plugins"


@pytest.fixture
def run(box, capsys, monkeypatch):
    box.write(FILES)
    monkeypatch.chdir(box.repo)

    def run(*words):
        return main(words), *capsys.readouterr()

    return run


@pytest.fixture
def ask(run):
    return lambda *words: json.loads(run(*words, "--format", "json")[1])


@pytest.fixture
def private_setup(box):
    """Every name and value that must not be shared holds "hush"."""
    copy = f"{STORE}/cache/hushmarket/hushkit/1.0"
    clone = f"{STORE}/marketplaces/hushmarket"
    settings = {
        "~/.claude/settings.json": {"enabledPlugins": {"hushkit@hushmarket": True}},
        f"{STORE}/known_marketplaces.json": {
            "hushmarket": {"source": {"source": "github"}, "installLocation": box.path(clone)}
        },
        f"{clone}/.claude-plugin/marketplace.json": {"plugins": [{"name": "hushkit", "source": "./hushkit"}]},
        f"{STORE}/installed_plugins.json": {
            "version": 2,
            "plugins": {"hushkit@hushmarket": [{"scope": "user", "installPath": box.path(copy)}]},
        },
        "~/.claude.json": {"mcpServers": {"hushserver": {"command": "hushcommand"}}},
        ".claude/settings.local.json": {
            "enabledPlugins": {"hushlocal@hushplace": True},
            "hooks": {"PreToolUse": [{"matcher": "hushtool", "hooks": [{"type": "command", "command": "hush"}]}]},
        },
        ".mcp.json": {"mcpServers": {"teamserver": {"command": "serve"}}},
    }
    box.write({path: json.dumps(value) for path, value in settings.items()})
    box.write({f"{copy}/skills/hushskill/SKILL.md": with_header("Body", description="Does things")})
    box.write({f"{copy}/CLAUDE.md": "Never sent"})


@pytest.mark.parametrize(
    ("model", "tokens", "window"),
    [
        ("claude-opus-5-6", 1640, 1_000_000),
        ("anthropic/claude-opus-4.7", 1640, 1_000_000),
        ("claude-sonnet-4-5-20250929", 1160, 200_000),
        ("claude-sonnet-4-20250514", 1160, 200_000),
        ("us.anthropic.claude-3-7-sonnet", 1160, 200_000),
        ("gemini-2.5-pro", 1080, 1_048_576),
        ("openai/GPT-5.5", 1000, None),
        ("sonnet[1m]", 1640, 1_000_000),
        ("o3", 1000, None),
    ],
)
def test_a_models_name_tells_its_count(model, tokens, window):
    count = estimate(1000, model)
    assert (count.estimate, count.window) == (tokens, window)


@pytest.mark.parametrize("model", ["sonnet-like", "auto", "gpt-4", "gpt-3.5-turbo", "llama-3", ""])
def test_an_unknown_tokenizer_gives_no_count(model):
    assert estimate(1000, model) is None


@pytest.mark.parametrize("model", ["default", "opus", "opus[1m]", "opusplan", "sonnet", "haiku"])
def test_claude_codes_aliases_get_a_count(ask, model):
    answer = ask("show", "--agent", "claude-code", "--set", f"model={model}")
    assert answer["model_tokens"]["estimate"] == round(answer["tokens"] * 1.64)


@pytest.mark.parametrize("model", ["", "auto", "pro", "flash", "flash-lite"])
def test_gemini_clis_aliases_get_a_count(box, model):
    box.write({"GEMINI.md": "Run the tests before you commit."})
    context = whatloads.inspect(box.repo, agent="gemini-cli", env={"GEMINI_MODEL": model})
    assert context.model_tokens.estimate == round(context.tokens * 1.08) > 0


def test_the_agents_window_replaces_the_usual_one():
    assert estimate(1000, "claude-opus-5-6", 200_000) == ModelTokens("claude-opus-5-6", 1640, 1490, 1760, 200_000)


def test_show_has_the_models_count(run, ask):
    answer = ask("show", "--agent", "claude-code")
    count = answer["model_tokens"]
    assert list(count) == ["model", "estimate", "low", "high", "window"]
    assert answer["tokens"] < count["low"] < count["estimate"] < count["high"]
    assert f"≈{count['estimate']} ({count['low']} to {count['high']})" in run("show", "--agent", "claude-code")[1]
    assert ask("show", "--agent", "cursor")["model_tokens"] is None


def test_a_plain_main_chat_has_nothing_more_to_show(run, ask):
    answer = ask("show", "--agent", "claude-code")
    keys = ("subagent", "compacted", "main_chat", "plugins", "unmeasured")
    assert [answer[key] for key in keys] == [None, False, None, [], []]
    text = run("show", "--agent", "claude-code")[1]
    assert not [word for word in ("Plugins", "Not measured", "lack", "main chat") if word in text]


def test_show_says_what_a_subagent_lacks(run, ask):
    answer, main_chat = ask("show", *EXPLORE), ask("show", "--agent", "claude-code")
    lost = {path: loss for loss in answer["main_chat"]["lost"] for path in loss["paths"]}
    assert (answer["subagent"], answer["main_chat"]["tokens"]) == ("Explore", main_chat["tokens"])
    assert {path: loss["index"] for path, loss in lost.items()} == {
        "AGENTS.md": False,
        ".claude/agents/reviewer.md": True,
    }
    assert all("Explore" in loss["reason"] for loss in lost.values())
    assert run("show", *EXPLORE)[1].splitlines()[1] == "Subagent Explore"


def test_show_says_what_a_compaction_loses(ask):
    answer = ask("show", *COMPACTED)
    (loss,) = answer["main_chat"]["lost"]
    assert (answer["compacted"], loss["paths"]) == (True, ["api/AGENTS.md"])
    assert loss["tokens"] > 0


def test_the_cut_end_of_a_restored_skill_is_a_loss(box, ask):
    box.write({".claude/skills/ship/SKILL.md": with_header("Ship it well. " * 3000, description="Ships")})
    answer = ask("show", "--agent", "claude-code", "--use-skill", "ship", "--compacted")
    (loss,) = answer["main_chat"]["lost"]
    assert loss["tokens"] == answer["main_chat"]["tokens"] - answer["tokens"] > 0


def test_an_agent_without_known_rules_shows_the_main_chat(ask):
    answer = ask("show", "--agent", "automaker", "--subagent", "Explore")
    assert (answer["subagent"], answer["main_chat"]) == (None, None)
    assert any("does not know what a subagent" in notice["message"] for notice in answer["notices"])


@pytest.mark.parametrize(
    ("flags", "path", "phrase", "status"),
    [(EXPLORE, "AGENTS.md", "Run the tests", "excluded"), (COMPACTED, "api/AGENTS.md", "card number", "waiting")],
)
def test_each_command_honours_the_chat(run, ask, box, flags, path, phrase, status):
    tokens = ask("show", *flags)["tokens"]
    assert ask("why", path, *flags)["status"] == status
    assert ask("find", phrase, *flags)["reaches"] is False
    assert ask("ladder", *flags)["tokens"] == tokens
    (row,) = (row for row in ask("compare", *flags)["files"] if row["path"] == path)
    assert row["verdicts"]["claude-code"]["status"] == status
    page = box.root / "page.html"
    assert ask("report", "-o", str(page), "--home", *flags)["tokens"] == {"claude-code": tokens}
    assert phrase not in page.read_text()


def test_skills_honours_the_subagent(ask):
    answer = ask("skills", "--agent", "claude-code", "--subagent", "statusline-setup")
    assert [(skill["name"], skill["index_tokens"]) for skill in answer["skills"]] == [("ship", 0)]


def test_check_honours_the_subagent(run, box):
    box.write({"AGENTS.md": "Run the tests. " * 500})
    assert run("check", "--budget", "1000", "--agent", "claude-code")[0] == 1
    assert run("check", "--budget", "1000", *EXPLORE)[0] == 0


def test_check_honours_the_compaction(run, box):
    box.write({".claude/skills/ship/SKILL.md": with_header("Ship it well. " * 3000, description="Ships")})
    flags = ("--budget", "9000", "--agent", "claude-code", "--use-skill", "ship")
    assert (run("check", *flags)[0], run("check", *flags, "--compacted")[0]) == (1, 0)


def test_inspect_honours_the_chat(box, run):
    explore = whatloads.inspect(box.repo, agent="claude-code", subagent="Explore")
    compacted = whatloads.inspect(box.repo, agent="claude-code", attach=["api/orders.ts"], compacted=True)
    assert "Run the tests" not in explore.prompt
    assert "Run the tests" in compacted.prompt
    assert "card number" not in compacted.prompt
    assert compacted.model_tokens.estimate > compacted.tokens
    with pytest.raises(whatloads.UsageError, match="Did you mean Explore"):
        whatloads.inspect(box.repo, agent="claude-code", subagent="Explor")


def test_diff_honours_the_chat(repo):
    repo.commit(FILES)
    repo.commit({"AGENTS.md": "Run nothing.", "api/AGENTS.md": "Log it all."})

    def changed(*flags):
        (agent,) = repo.json("HEAD~", "HEAD", *flags)["agents"]
        return {change["path"] for change in agent["changes"] if change["tokens_before"] != change["tokens_after"]}

    assert changed(*COMPACTED[:-1]) == {"AGENTS.md", "api/AGENTS.md"}
    assert changed(*COMPACTED) == {"AGENTS.md"}
    assert changed(*EXPLORE) == set()


@pytest.mark.parametrize("command", [["compare"], ["check"], ["report", "-o", "../page.html"]])
def test_an_agent_without_the_subagent_is_left_out(run, command):
    agents = ("--agent", "opencode", "--agent", "claude-code")
    code, out, err = run(*command, *agents, "--subagent", "reviewer", "--format", "json")
    named = [agent["agent"] if isinstance(agent, dict) else agent for agent in json.loads(out)["agents"]]
    assert (code, named) == (0, ["claude-code"])
    assert err.count('OpenCode has no subagent "reviewer"') == 1
    code, _, err = run(*command, *agents, "--subagent", "nobody")
    assert (code, 'no subagent "nobody"' in err) == (2, True)


def test_plugins_and_unmeasured_sources_are_shown(run, ask, private_setup):
    answer = ask("show", "--agent", "claude-code")
    parts = [part for layer in answer["layers"] for part in layer["parts"] if part["plugin"]]
    plugins = {plugin["id"]: plugin["tokens"] for plugin in answer["plugins"]}
    assert plugins == {"hushkit@hushmarket": sum(part["tokens"] for part in parts), "hushlocal@hushplace": 0}
    assert parts
    servers = {source["name"]: source["path"] for source in answer["unmeasured"] if source["kind"] == "mcp"}
    assert servers == {"hushserver": "~/.claude.json", "teamserver": ".mcp.json"}
    text = run("show", "--agent", "claude-code")[1]
    assert "The totals leave out unknown text from 2 MCP servers (hushserver and teamserver) and 1 hook (" in text
    assert "hushkit@hushmarket" in text
    assert "hushcommand" not in text
    assert f"{answer['tokens']}+" in run("compare", "--agent", "claude-code")[1]


@pytest.mark.parametrize(
    "command", [["ladder", "--format", "markdown"], ["check", "--all"], ["check", "--format", "json"], ["cost"]]
)
def test_shared_output_names_no_private_plugin_or_server(run, private_setup, command):
    code, out, err = run(*command, "--agent", "claude-code")
    assert code == 0
    assert [line for line in (out + err).splitlines() if "hush" in line] == []


def test_the_report_names_private_plugins_and_servers_only_with_home(run, box, private_setup):
    page = box.root / "page.html"
    run("report", "-o", str(page), "--agent", "claude-code")
    assert "hush" not in page.read_text()
    assert "teamserver" in page.read_text()
    assert "1 MCP server and 1 hook" in page.read_text()
    run("report", "-o", str(page), "--agent", "claude-code", "--home")
    assert "hushkit@hushmarket" in page.read_text()
    assert "hushserver" in page.read_text()
