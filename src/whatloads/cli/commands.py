"""This module lists the commands, with the summary and the examples that `--help` and the manual show.

The examples use the paths of the demo project, on which the tests run them.
"""

from typing import NamedTuple


class Example(NamedTuple):
    purpose: str
    command_line: str


class Command(NamedTuple):
    summary: str
    """A sentence in the imperative, without its full stop."""
    examples: tuple[Example, ...]


def _command(summary: str, examples: dict[str, str]) -> Command:
    return Command(summary, tuple(Example(purpose, command_line) for purpose, command_line in examples.items()))


APP = _command(
    "See what an AI coding agent loads and why, and how many tokens that takes",
    {
        "Open the app on this repository": "whatloads",
        "Learn in five minutes what one agent loads": "whatloads tour --agent claude-code",
        "Find out why a rule does not load": "whatloads why .claude/rules/api.md",
        "Read the options and examples of a command": "whatloads check --help",
    },
)
"""What `whatloads` does without a command."""

COMMANDS = {
    "demo": _command(
        "Open the app on a sample project",
        {
            "Explore the app without a repository of your own": "whatloads demo",
            "Start with Cursor and an attached file": "whatloads demo --agent cursor --attach src/web/Basket.tsx",
        },
    ),
    "show": _command(
        "Show what the agent loads, and how many tokens that takes",
        {
            "See what a new chat loads": "whatloads show",
            "See what an attached file adds": "whatloads show --attach src/api/orders.ts",
            "Print Codex's prompt in a subfolder": "whatloads show src/web --agent codex --format prompt",
        },
    ),
    "why": _command(
        "Explain why a file loads or not, or what attaching it loads",
        {
            "Find out why a rule does not load": "whatloads why .claude/rules/api.md",
            "See which rules a source file triggers": "whatloads why src/api/orders.ts",
            "Ask about another agent": "whatloads why CLAUDE.md --agent codex",
        },
    ),
    "find": _command(
        "Search for a phrase, and say whether it reaches the model",
        {
            "Check whether an instruction is sent in a new chat": 'whatloads find "request body"',
            "Check again with a file attached": 'whatloads find "request body" --attach src/api/orders.ts',
        },
    ),
    "ladder": _command(
        "List the locations that the agent reads, in order of precedence",
        {
            "See where Codex looks, and which file wins": "whatloads ladder --agent codex",
            "Print a handout for your team": "whatloads ladder --format markdown",
        },
    ),
    "skills": _command(
        "List skills and agent definitions, with their tokens and status",
        {
            "See which skills the model can use, and which are shadowed": "whatloads skills",
            "Leave out the skills in your home folder": "whatloads skills --no-home",
        },
    ),
    "compare": _command(
        "Compare which files each agent loads",
        {
            "Compare the agents that the repository is set up for": "whatloads compare",
            "List the files that two agents treat differently": (
                "whatloads compare --agent claude-code --agent cursor --disagree"
            ),
        },
    ),
    "globs": _command(
        "Show which files each scoped rule matches, or try a pattern",
        {
            "Count the files that each rule matches": "whatloads globs",
            "Try a pattern as Cursor would match it": 'whatloads globs --agent cursor --pattern "src/**/*.tsx"',
        },
    ),
    "cost": _command(
        "Show what every chat pays for, and suggest how to pay less",
        {
            "Find the most expensive files and sections": "whatloads cost",
            "Estimate how often rules load from the last 50 commits": "whatloads cost --commits 50",
        },
    ),
    "init": _command(
        "Write a .whatloads.toml that the repository passes today",
        {"Set up the budgets that whatloads check enforces": "whatloads init"},
    ),
    "check": _command(
        "Report problems and how to fix them; use it as a gate in CI",
        {
            "List the problems in the instruction files": "whatloads check",
            "Apply the safe fixes": "whatloads check --fix",
            "Fail on warnings, or if a chat can exceed 8,000 tokens": "whatloads check --fail-on warning --budget 8000",
        },
    ),
    "diff": _command(
        "Show how the prompt changed between two git revisions",
        {
            "See what your uncommitted edits change": "whatloads diff HEAD",
            "Write a comment for a pull request": "whatloads diff main...HEAD --format markdown",
            "Fail if a chat grows by more than 500 tokens": "whatloads diff main --max-growth 500",
        },
    ),
    "report": _command(
        "Write an HTML report to share",
        {
            "Report on the agents that the repository is set up for": "whatloads report -o report.html",
            "Report on one agent, with a title": "whatloads report -o shop.html --agent codex --title Shop",
        },
    ),
    "verify": _command(
        "Run the installed agent, and check that it sends what is predicted",
        {
            "Check the prediction for Claude Code": "whatloads verify --agent claude-code",
            "Save the prompt that Codex really sends": "whatloads verify --agent codex --save-prompt prompt.txt",
        },
    ),
    "tour": _command(
        "Take short interactive lessons on what loads, and why",
        {
            "Take the five-minute track for one agent": "whatloads tour --agent cursor",
            "Take the general tour, which covers several agents": "whatloads tour",
            "Continue with its fifth lesson": "whatloads tour 5",
            "List the lessons": "whatloads tour --list",
        },
    ),
    "agents": _command(
        "List the supported agents, with their versions and --set options",
        {"Look up the id to pass to --agent": "whatloads agents"},
    ),
    "completion": _command(
        "Print the script that sets up Tab completion in your shell",
        {
            "For bash, add this line to ~/.bashrc": 'eval "$(whatloads completion bash)"',
            "For zsh, add this line to ~/.zshrc, after compinit": 'eval "$(whatloads completion zsh)"',
            "For fish, add this line to ~/.config/fish/config.fish": "whatloads completion fish | source",
        },
    ),
}
