"""Fills in the parts of docs/ that the code already knows. A test fails while one is out of date.

A page asks for a part with `<!-- generated: NAME ARGUMENT... -->`, and closes it with `<!-- /generated -->`.
`_GENERATORS`, at the end of this file, lists the names.
"""

import argparse
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from textual.binding import Binding, BindingType
from textual.keys import format_key

from whatloads import config
from whatloads.agents.described import parser as description_parser
from whatloads.agents.described import shipped, table, team
from whatloads.agents.described.description import (
    Activation,
    Description,
    Load,
    Loose,
    Mode,
    Pick,
    Requirement,
    Same,
    Send,
    Step,
    Unit,
    Unmodelled,
    UpTo,
)
from whatloads.agents.described.description import Limit as SizeLimit
from whatloads.agents.gemini_cli import imports as gemini_imports
from whatloads.agents.gemini_cli import system_prompt as gemini_prompt
from whatloads.agents.opencode import globbing as opencode_globbing
from whatloads.agents.praisonai import imports as praisonai_imports
from whatloads.agents.registry import AGENTS, family_of
from whatloads.analysis.find import ignored_folders, phrase
from whatloads.checks import codes
from whatloads.cli.arguments import Flags, parser_of
from whatloads.cli.commands import COMMANDS
from whatloads.disk import cache, disk, git, store, tree
from whatloads.engine import steps
from whatloads.formats import front_matter, markdown, settings
from whatloads.formats.globs import dialects
from whatloads.formats.globs import engine as glob_engine
from whatloads.formats.globs.plain import Bare
from whatloads.formats.value_types import ValueType
from whatloads.globs import coverage
from whatloads.model import Evidence, Status
from whatloads.presentation.signs import GLYPHS, MEANINGS
from whatloads.tui.keys import SCREEN_BINDINGS
from whatloads.tui.panes.attached import Attached
from whatloads.tui.panes.files import Files
from whatloads.tui.panes.pane import ListPane
from whatloads.tui.panes.pattern_editor import PatternEditor
from whatloads.tui.panes.preview import Preview
from whatloads.tui.tabs import Tab
from whatloads.tui.widgets.lines import Lines
from whatloads.tui.widgets.outline import Outline
from whatloads.wording import capitalised, plural, series

DOCS = Path(__file__).parent.parent / "docs"
GENERATED_PART = re.compile(r"(<!-- generated: (?P<request>[^>]+) -->\n).*?(<!-- /generated -->)", re.DOTALL)


def regenerated(page: str) -> str:
    """Return a page's text with each of its generated parts up to date."""

    def fill(part: re.Match[str]) -> str:
        name, *arguments = part["request"].split()
        text = "\n".join(_GENERATORS[name](*arguments)).strip()
        return f"{part[1]}\n{text}\n\n{part[3]}"

    return GENERATED_PART.sub(fill, page)


# Markdown


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    for cells in (headings, ["---"] * len(headings), *rows):
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _code(items: Iterable[object], last: str = "and") -> str:
    quoted = [f"`{item}`" for item in items]
    return series(quoted, last, most=len(quoted))


def _escaped(sentence: str) -> str:
    """Escape what Markdown would read as emphasis, a link, a tag or mathematics."""
    return re.sub(r"[*\[$<]", r"\\\g<0>", sentence)


# Commands


def _command(name: str) -> Iterator[str]:
    """Describe a command and its own flags. The scenario options are listed once, for all commands."""
    arguments = parser_of(name).arguments
    left_out = {"--help"}
    if any("--attach" in action.option_strings for action in arguments):
        left_out.update(flag for action in _scenario_arguments() for flag in action.option_strings)
    usage = ["whatloads", name]
    items = []
    for action in arguments:
        if not action.option_strings:
            word = action.metavar or "|".join(action.choices)
            usage.append(f"[{word}]" if action.nargs == "?" else word)
            if word != "DIR":
                items.append(f"- `{word}`: {_escaped(action.help)}")
        elif action.dest == "format":
            usage.append(f"[{_flag(action)}]")
        elif left_out.isdisjoint(action.option_strings):
            items.append(_flag_item(action))
    yield from (f"`{' '.join(usage)}`", "", f"{capitalised(COMMANDS[name].summary)}.", "", *items)


def _scenario_arguments() -> Sequence[argparse.Action]:
    flags = Flags("whatloads", add_help=False)
    flags.scenario()
    return flags.arguments


def _scenario_options() -> Iterator[str]:
    return map(_flag_item, _scenario_arguments())


def _flag(action: argparse.Action) -> str:
    names = ", ".join(action.option_strings)
    if action.nargs == 0:
        return names
    return f"{names} {action.metavar or '|'.join(action.choices or ())}"


def _flag_item(action: argparse.Action) -> str:
    return f"- `{_flag(action)}`: {_escaped(action.help or '')}"


# Keys

_KEY_NAMES = {"pageup": "PgUp", "pagedown": "PgDn", "escape": "Esc"}


def _keys() -> Iterator[str]:
    panes = [Files, Attached, *(tab.pane_class() for tab in Tab), Preview]
    sections: dict[str, Sequence[BindingType]] = {
        "Everywhere": SCREEN_BINDINGS,
        "Lists": [*Lines.BINDINGS, *Outline.BINDINGS, *ListPane.BINDINGS],
        **{pane.TITLE.lstrip("0123456789 "): _own_bindings(pane) for pane in panes},
        "Editing a pattern": PatternEditor.BINDINGS,
    }
    for title, bindings in sections.items():
        yield from (f"## {title}", "")
        for binding in bindings:
            if isinstance(binding, Binding) and not binding.system:
                keys = " ".join(f"`{_key_name(key)}`" for key in binding.key.split(","))
                name = f" (`{binding.id}`)" if binding.id else ""
                yield f"- {keys}: {_escaped(binding.tooltip or binding.description)}{name}"
        yield ""


def _own_bindings(pane: type) -> list[BindingType]:
    """Return a pane's bindings, with those that it inherits, unless all lists have them."""
    classes = [base for base in pane.__mro__ if base not in ListPane.__mro__]
    return [binding for base in classes for binding in vars(base).get("BINDINGS", ())]


def _key_name(key: str) -> str:
    if "_" in key or key in ("slash", "asterisk"):
        return format_key(key)
    if len(key) == 1:
        return key
    return _KEY_NAMES.get(key, key.title())


# Statuses, findings and the configuration

_CONFIG_MEANINGS = {
    "agents": "the agents that `check`, `compare`, `diff` and `report` cover; other commands take the first",
    "budget": "most tokens in the [worst case](#the-budget)",
    "start_budget": "most tokens in a new chat, from any working directory",
    "fail_on": "the lowest severity that fails `check`",
    "ignore": "finding codes to silence, each with an optional gitignore pattern",
    "agent": "`budget` and `start_budget` for one agent",
    "expect": "[tests](#tests)",
}
_EXPECT_MEANINGS = {
    "agents": "the agents to test; by default all that are checked",
    "attach": "files in the chat; they need not exist",
    "each": "replaces `attach`: the test must pass for every matching file, attached alone",
    "loads": "files whose whole text must be in the prompt",
    "skips": "files of which no text may be in the prompt",
    "budget": "most tokens in this chat; needs `each`, `subagent` or `compacted`",
    "start": "the working directory; by default the root",
    "subagent": "tests this subagent's prompt",
    "compacted": "tests the prompt after a compaction",
}


def _statuses() -> Iterator[str]:
    return _table(["Status", "Meaning"], ([f"`{GLYPHS[status]}` {status}", MEANINGS[status]] for status in Status))


def _finding_codes() -> Iterator[str]:
    for code, meaning in codes.ABOUT.items():
        severity = " (error)" if code in codes.ERRORS else ""
        yield f"- `{code}`{severity}: {_escaped(meaning)}"


def _config_keys(value_types: Mapping[str, ValueType], meanings: Mapping[str, str]) -> Iterator[str]:
    rows = []
    for key, value_type in value_types.items():
        first_sentence = value_type.description.partition(". ")[0]
        rows.append([f"`{key}`", _escaped(first_sentence), meanings[key]])
    return _table(["Key", "Type", "Meaning"], rows)


# Glob dialects

_DIALECTS = {
    "Claude Code": dialects.CLAUDE,
    "VS Code": dialects.VSCODE,
    "Copilot CLI": dialects.COPILOT_CLI,
    "Cursor": dialects.CURSOR,
    "Intent": dialects.INTENT,
    "PraisonAI": dialects.PRAISONAI,
}
_DIALECT_ROOT = "/home/me/shop"
_DIALECT_CASES = [
    ("src/**", "src/a.ts"),
    ("src/**", "lib/src/a.ts"),
    ("shop/**", "src/a.ts"),
    ("*.ts", "src/a.ts"),
    ("src/*.ts", "src/api/a.ts"),
    ("**/*.ts", "a.ts"),
    ("src/**.ts", "src/api/a.ts"),
    ("./src/**", "src/a.ts"),
    ("/src/**", "src/a.ts"),
    ("src", "src/a.ts"),
    ("src/*.{ts,tsx}", "src/a.tsx"),
    ("src/*.{ts, tsx}", "src/a.tsx"),
    ("app/[id]/*", "app/[id]/page.tsx"),
    ("app/[id]/*", "app/i/page.tsx"),
    ("SRC/**", "src/a.ts"),
    ("src/*", "src/.env"),
    ("!*.md", "a.ts"),
    ("*.ts,!a.ts", "a.ts"),
    ("*.md, *.ts", "a.ts"),
]


def _glob_dialects() -> Iterator[str]:
    rows = []
    for value, path in _DIALECT_CASES:
        matching = [
            name
            for name, dialect in _DIALECTS.items()
            if dialect.matches(tuple(dialect.split(value)), _DIALECT_ROOT, f"{_DIALECT_ROOT}/{path}")
        ]
        others = [name for name in _DIALECTS if name not in matching]
        if not others:
            answer = "all"
        elif len(others) < len(matching):
            answer = f"all but {series(others)}"
        else:
            answer = series(matching)
        rows.append([f"`{value}`", f"`{path}`", answer])
    yield from (f"The repository is at `{_DIALECT_ROOT}`.", "")
    yield from _table(["Pattern", "File", "Matches in"], rows)


# Limits


def _mib(size: int) -> str:
    return f"{size // 2**20} MiB"


def _limits() -> Iterator[str]:
    sections = {
        "Files": [
            f"One file: {_mib(store.LARGEST_FILE)}.",
            f"All files over {_mib(cache.LARGE_FILE)} together: {_mib(cache.MOST_IN_LARGE_FILES)}.",
            f"An attachment: {_mib(steps.LONGEST_ATTACHMENT)}. A larger one loads its rules, but is not counted.",
            f"The file list: {tree.MOST_FILES:,} entries, {tree.DEEPEST_FOLDER} folders deep.",
            f"A rules or skills folder: {disk.MOST_FOLDERS:,} folders, {disk.DEEPEST_SEARCH} levels.",
            f"A chain of symlinks: {disk.MOST_HOPS} links.",
            f"One git call: {git.MOST_SECONDS} s. Then `diff` exits with 2, and other commands read `.gitignore`.",
            f"`find`: {ignored_folders.MOST_FOLDERS:,} git-ignored folders; {phrase.MOST_PAIRS:,} comparisons a file.",
        ],
        "Front matter and settings": [
            f"Front matter or a YAML file: {front_matter.LARGEST_HEADER:,} characters.",
            f"Expanded YAML aliases: {front_matter.MOST_ALIASED:,} characters.",
            f"Nesting in YAML, JSON and TOML: {front_matter.DEEPEST_NESTING} levels.",
            f"A TOML file: {_mib(settings.LARGEST_TOML)}.",
        ],
        "Patterns": [
            f"One pattern: {glob_engine.LONGEST_PATTERN:,} characters, {glob_engine.MOST_BRACKETS} opening brackets, "
            f"{glob_engine.MOST_EXPANSIONS:,} brace expansions.",
            f"One rule: {glob_engine.MOST_IN_A_RULE:,} patterns, with braces expanded.",
            f"One match: {glob_engine.TRIES} tries of {glob_engine.SECONDS} s.",
            f"The search for redundant patterns beside a negation: {coverage.MOST_TRIED_APART} patterns.",
            f"An entry of OpenCode's `instructions`: {opencode_globbing.MOST_ENTRIES:,} files searched, "
            f"or {opencode_globbing.MOST_ENTRIES_IN_BRIEF:,} for near misses.",
        ],
        "Imports": [
            f"Claude Code: {markdown.MOST_PARSED_LINES:,} lines of Markdown, {markdown.MOST_PARSED_INLINE:,} "
            f"characters in paragraphs with an `@`, {markdown.DEEPEST_BLOCK} levels of quotes and lists.",
            f"Gemini CLI: {gemini_imports.MOST_IMPORTS:,} imports or {_mib(gemini_imports.MOST_CHARACTERS)} a file; "
            f"{gemini_prompt.MOST_INDEXES} indexes in a system prompt.",
            f"PraisonAI: {praisonai_imports.MOST_IMPORTS:,} imports a rule.",
        ],
        "Agent descriptions": [
            f"One repository: {team.MOST_AGENTS} descriptions of {description_parser.LARGEST_FILE // 1024} KiB each.",
            f"A list, a table or the steps: {table.MOST_ITEMS} items. A string: {table.LONGEST_TEXT} characters.",
            f"`name`, `release` and `title`: {description_parser.LONGEST_NAME} letters, digits, spaces and `.+-()`.",
            f"Pairs of a place and a name: {description_parser.MOST_LOOKUPS}.",
            f"Depth: {description_parser.DEEPEST_IMPORT} for imports, {description_parser.DEEPEST_SKILL} for skills.",
        ],
    }
    for title, limits in sections.items():
        yield from (f"## {title}", "", *(f"- {limit}" for limit in limits), "")


# Agents


def _agents() -> Iterator[str]:
    rows = []
    for agent in AGENTS.values():
        link = f"[{agent.name}]({family_of(agent.id) or agent.id}.md)"
        rows.append([link, f"`{agent.id}`", agent.version, agent.evidence])
    return _table(["Agent", "Id", "Version", "Evidence"], rows)


def _options(agent_id: str) -> Iterator[str]:
    for option in AGENTS[agent_id].options:
        switch = "=true|false" if option.switch else ""
        yield f"- `{option.key}{switch}`: {_escaped(option.help)}"


# The agents that are described in TOML

_UP_TO = {
    UpTo.GIT_OR_TOP: "Outside git, the walk starts at `/`.",
    UpTo.ABOVE_GIT: "The walk starts one folder above the git root.",
    UpTo.HOME: "The walk starts at `~`.",
    UpTo.TOP: "The walk starts at `/`.",
}
_PICK = {
    Pick.FIRST: "Each folder's first file wins.",
    Pick.FIRST_WITH_TEXT: "Each folder's first file with text wins.",
    Pick.ONE: "The first file wins.",
}
_SEND = {Send.PATH: "Only the path is sent.", Send.MAYBE: "These may load, and are not counted."}
_SAME = {
    Same.FIRST_OF_NAME: "The first of a name wins.",
    Same.LAST_OF_NAME: "The last of a name wins.",
    Same.TEXT: "Repeated text is dropped.",
    Same.PLACE_AND_TEXT: "Equal copies under one folder count once.",
}
_LOOSE = {Loose.TOP: "Top-level `.md` files are skills too.", Loose.BELOW: "Nested `.md` files are skills too."}
_ACTIVATIONS = {
    Activation.ALWAYS: "loaded",
    Activation.GLOB: "scoped",
    Activation.LISTED: "listed",
    Activation.MANUAL: "manual",
    Activation.OFF: "dropped",
}
_REQUIREMENTS = {
    Requirement.NAME: "a `name`",
    Requirement.DESCRIPTION: "a `description`",
    Requirement.VALID_NAME: "a lower-case name",
    Requirement.FOLDER_NAME: "its folder's name",
    Requirement.SHORT_DESCRIPTION: "at most 1,024 characters of description",
}
_BARE = {
    Bare.ANYWHERE: "`*.ts` matches in every folder.",
    Bare.PREFIX: "They match at any depth, unless they start with `./` or `../`.",
}
_EVIDENCE = {
    Evidence.RECORDED: "The real agent was run, and its requests were recorded.",
    Evidence.SOURCE: "This agent was not run; the rules come from its source code.",
    Evidence.DOCUMENTED: "This agent was not run; the rules come from its documentation.",
    Evidence.ASSUMED: "This agent was not run; the rules are assumptions.",
}


def _described_agent(agent_id: str) -> Iterator[str]:
    agent = shipped.description(agent_id)
    yield from (f"# {agent.name}", "", _EVIDENCE[agent.evidence], *agent.about)
    if agent.owns:
        yield f"whatloads detects it by {_code(agent.owns, 'or')}."
    else:
        yield f"It has no files of its own, so name it with `--agent {agent.id}`."
    yield from ("", "## What loads", "")
    for number, step in enumerate(agent.steps, 1):
        yield f"{number}. {' '.join(_step(agent, step))}"
    yield from ("", "The index explains [this notation](README.md#described-agents).")
    yield from _section("Options and notes", _remarks(agent))
    assumptions = [*agent.assumptions, *(sentence for step in agent.steps for sentence in step.assumed.values())]
    yield from _section("Assumptions", map(_escaped, dict.fromkeys(assumptions)))
    description = f"[{agent.id}.toml](../../src/whatloads/agents/{agent.id}.toml)"
    yield from _section("Sources", [description, *(f"<{link}>" for link in agent.links)])


def _section(title: str, items: Iterable[str]) -> list[str]:
    bullets = [f"- {item}" for item in items]
    return ["", f"## {title}", "", *bullets] if bullets else []


def _step(agent: Description, step: Step) -> Iterator[str]:
    places = ", ".join(f"`{place}`" for place in step.places)
    if step.load is Load.SKILLS:
        depth = f", {step.depth} levels deep" if step.depth > 1 else ""
        yield f"Skills in {places}{depth}."
    elif step.names:
        yield f"{', '.join(f'`{name}`' for name in step.names)} in {places}."
    else:
        yield f"Paths from {places}."
    if step.called:
        yield f"{_code(step.called)} can be a single file."
    if step.any_case:
        yield "The names match in any letter case."
    if step.names_from and step.names_from.files:
        yield f"The setting `{step.names_from.key}` names the files."
    if step.names_from and step.names_from.variable:
        yield f"`${step.names_from.variable}` replaces the names."
    if step.when:
        yield f"This needs the option `{step.when}`."
    if step.unless:
        numbers = [str(number) for number, earlier in enumerate(agent.steps, 1) if earlier.id in step.unless]
        yield f"A file from step {series(numbers, 'or')} hides these."
    yield from filter(None, (_UP_TO.get(step.up_to), _PICK.get(step.pick), _SEND.get(step.send)))
    is_usual_for_skills = step.load is Load.SKILLS and step.same is Same.FIRST_OF_NAME
    if step.same in _SAME and not is_usual_for_skills:
        yield _SAME[step.same]
    if step.loose in _LOOSE:
        yield _LOOSE[step.loose]
    if step.require:
        yield f"A skill needs {series(_REQUIREMENTS[requirement] for requirement in step.require)}."
    if step.only_for:
        yield f"{_code(step.only_for, 'or')} can limit a skill."
    if step.strip_comments:
        yield "HTML comments are removed."
    if step.imports:
        yield f"`{step.imports.syntax}` imports {plural(step.imports.depth, 'level')} deep."
    if step.globs:
        commas = ", separated by commas" if step.globs.split else ""
        yield f"Patterns are in {_code(step.globs.keys, 'or')}{commas}."
        if step.globs.bare in _BARE:
            yield _BARE[step.globs.bare]
    if step.modes:
        yield capitalised("; ".join(map(_mode, step.modes))) + "."
    if step.limit:
        yield f"Files are cut at {_size(step.limit)}."
    yield from map(_escaped, step.warn.values())


def _mode(mode: Mode) -> str:
    condition = "otherwise"
    if mode.key:
        condition = f"`{mode.key}`" if mode.value is None else f"`{mode.key}: {mode.value}`"
    return f"{condition} → {_ACTIVATIONS[mode.then]}{' (assumed)' if mode.assumed else ''}"


def _remarks(agent: Description) -> Iterator[str]:
    for key, option in agent.options.items():
        values = "true|false" if option.is_switch else "VALUE"
        yield f"`--set {key}={values}` (default `{option.default}`): {option.help}."
    for signs, noun in ((agent.rule_signs, "rule"), (agent.skill_signs, "skill")):
        if signs:
            yield f"{_code((f'{sign}name' for sign in signs), 'or')} calls a {noun}."
    if agent.trust:
        yield f"Files in {_code(agent.trust)} need a trusted project."
    for folder, variable in agent.moved_by.items():
        yield f"`${variable}` moves `{folder}`."
    for limit, subject in ((agent.instructions_limit, "instruction text"), (agent.skills_limit, "skill index")):
        if limit:
            yield f"The agent shortens its {subject} past {_size(limit)}. whatloads shows all of it, with a warning."
    yield from map(_escaped, agent.notes)
    if agent.unmodelled:
        names = dict.fromkeys(map(_unmodelled_name, agent.unmodelled))
        yield f"whatloads does not model {series(names, 'or', most=len(names))}."


def _unmodelled_name(setting: Unmodelled) -> str:
    if setting.variable:
        return f"`${setting.variable}`"
    if setting.key:
        file_names = dict.fromkeys(place.folder.rpartition("/")[2] for place in setting.files)
        return f"`{setting.key}` in {_code(file_names, 'or')}"
    return _code(setting.files, "or")


def _size(limit: SizeLimit) -> str:
    return f"{limit.size:,} {'characters' if limit.unit is Unit.CHARS else limit.unit}"


_GENERATORS: Mapping[str, Callable[..., Iterable[str]]] = {
    "agents": _agents,
    "command": _command,
    "config-keys": lambda: _config_keys(config._TOP_LEVEL_KEYS, _CONFIG_MEANINGS),
    "described-agent": _described_agent,
    "expect-keys": lambda: _config_keys(config._EXPECT_KEYS, _EXPECT_MEANINGS),
    "finding-codes": _finding_codes,
    "glob-dialects": _glob_dialects,
    "keys": _keys,
    "limits": _limits,
    "options": _options,
    "scenario-options": _scenario_options,
    "statuses": _statuses,
}


def _add_pages_of_new_agents() -> None:
    for profile in shipped.profiles():
        path = DOCS / "agents" / f"{profile.id}.md"
        if not path.exists():
            path.write_text(
                f"<!-- generated: described-agent {profile.id} -->\n<!-- /generated -->\n", encoding="utf-8"
            )


if __name__ == "__main__":
    _add_pages_of_new_agents()
    for path in DOCS.rglob("*.md"):
        path.write_text(regenerated(path.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
