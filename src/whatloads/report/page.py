"""This module puts the page together: its head, its header, the sections in order, and its footer."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from whatloads import __version__, paths
from whatloads.agents.registry import NAMES
from whatloads.analysis.compare import Comparison
from whatloads.checks.check_run import CheckRun
from whatloads.cost.result import Breakdown
from whatloads.formats.text import decode, visible_line
from whatloads.model import Context
from whatloads.presentation.status_colours import STATUS_COLOURS
from whatloads.project import Project
from whatloads.report import costs, findings, one_agent, overview, savings, side_by_side
from whatloads.report.markup import Child, Html, path, style_sheet, tag
from whatloads.scenario import Scenario
from whatloads.wording import series

_STYLE_SHEET = Path(__file__).parent / "page.css"
_HEADING = "What AI coding agents are told"
_TITLE_PATTERNS = {
    # This finds a short, plain top-level heading that comes before any code block.
    "README.md": r"\A(?:(?!```)[\s\S])*?^# +([^\W_][^\n<\[`]{0,58}?)[ \t\r]*$",
    "package.json": r'^[ \t]{1,4}"name": *"([^"\n]{1,60})"',
    "pyproject.toml": r'^name *= *"([^"\n]{1,60})"',
    "Cargo.toml": r'^name *= *"([^"\n]{1,60})"',
    "go.mod": r"^module +(\S{1,60})\s",
}
_TITLE_SEARCH_BYTES = 4096


class Title(NamedTuple):
    text: str
    source_file: str | None


class _Section(NamedTuple):
    id: str
    link_text: str
    heading: str
    content: Child


def find_title(project: Project, scenario: Scenario) -> Title:
    """Take the project's name from its README or a manifest. The folder's name would differ between clones."""
    for file_name, pattern in _TITLE_PATTERNS.items():
        with suppress(OSError):
            data = project.disk(scenario).content(paths.child(project.root, file_name)).data
            if match := re.search(pattern, decode(data[:_TITLE_SEARCH_BYTES]), re.MULTILINE):
                return Title(match[1], file_name)
    return Title("", source_file=None)


def render(title: str, result: CheckRun, comparison: Comparison, breakdowns: Sequence[Breakdown]) -> str:
    """Return the whole page. The arguments must hold only text that may be shared."""
    contexts = {agent: column.context for agent, column in comparison.columns.items()}
    sections = [
        _Section("findings", "Findings", "Findings", findings.section(result.audit)),
        _Section("files", "Side by side", "Which agent reads which file", side_by_side.section(comparison)),
        _Section("savings", "Savings", "How to save tokens", savings.section(breakdowns)),
        _Section("costs", "Worst case", "The worst case", costs.worst_case_section(result)),
        _Section("agents", "Each agent", "What each agent sends", _agents_section(contexts)),
    ]
    links = [tag("a", section.link_text, href=f"#{section.id}") for section in sections]
    main = [tag("section", tag("h2", section.heading), section.content, id=section.id) for section in sections]
    body = tag(
        "body",
        _header(title, result, contexts),
        tag("nav", links, aria_label="Sections"),
        tag("main", main),
        _footer(result.scenario),
    )
    return f"<!DOCTYPE html>\n{tag('html', _head(title), body, lang='en')}\n"


def _head(title: str) -> Html:
    status_rules = (f".{status} {{ color: var({colour.report}); }}\n" for status, colour in STATUS_COLOURS.items())
    css = _STYLE_SHEET.read_text(encoding="utf-8") + "".join(status_rules)
    css_digest = base64.b64encode(hashlib.sha256(css.encode()).digest()).decode()
    # The policy lets the page use its own style sheet and nothing else, even if some markup were to slip through.
    policy = f"default-src 'none'; style-src 'sha256-{css_digest}'; base-uri 'none'; form-action 'none'"
    return tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", name="generator", content=f"whatloads {__version__}"),
        tag("title", f"{visible_line(title)}: {_HEADING}" if title else _HEADING),
        style_sheet(css),
    )


def _header(title: str, result: CheckRun, contexts: Mapping[str, Context]) -> Html:
    lead = (
        "An AI coding agent sends instruction files from the repository to its model before it answers. This page "
        "shows what each agent sends, how many tokens that takes, and what is wrong."
    )
    agents = series((NAMES[agent] for agent in contexts), most=len(NAMES))
    coverage = f" This page covers {agents}{result.why_these}." if result.why_these else None
    naming = next(iter(contexts.values())).naming  # All agents name paths in the same way.
    return tag(
        "header",
        tag("p.eyebrow", title or "A whatloads report"),
        tag("h1", _HEADING),
        tag("p.lead", lead),
        overview.outcome(result),
        overview.agents_chart(result, contexts),
        tag("p.note", _describe_scenario(result.scenario, naming), coverage),
    )


def _describe_scenario(scenario: Scenario, naming: paths.Naming) -> Child:
    """Say what the page means by "a new chat", including any scenario options that were given."""
    working_dir = naming.show(scenario.working_dir)
    folder = "the repository root" if working_dir == "." else path(f"{working_dir}/")
    options = {
        "Attached files": ", ".join(map(naming.show, scenario.attachments)),
        "Skills in use": ", ".join(scenario.skills),
        "Message": scenario.message,
        "Agent definition": scenario.persona,
        "Subagent": scenario.subagent,
        "Options": ", ".join(f"{setting.agent}:{setting.key}={setting.value}" for setting in scenario.settings),
        "Treated as deleted": ", ".join(map(naming.show, scenario.without)),
    }
    return (
        "On this page, a new chat starts in ",
        folder,
        "." if scenario.attachments else " with nothing attached.",
        " The chat has been compacted." if scenario.compacted else None,
        [(f" {name}: ", path(value), ".") for name, value in options.items() if value],
        tag("b", " This page includes personal files from its author's machine.") if scenario.home else None,
    )


def _agents_section(contexts: Mapping[str, Context]) -> Child:
    intro = "This section shows what each agent's prompt is made of in a new chat, and which files it leaves out."
    return tag("p.intro", intro), [one_agent.article(context) for context in contexts.values()]


def _footer(scenario: Scenario) -> Html:
    sentences = [f"whatloads {__version__} made this page. It predicts each prompt from the files and runs no agent."]
    if not scenario.home:
        sentences.append(
            "The page leaves out files outside the repository and the text of personal and git-ignored files."
            " It shows the repository's path as /repo."
        )
    sentences.append("Token counts are estimates, because whatloads uses the o200k tokenizer for every model.")
    return tag(
        "footer",
        tag("p", " ".join(sentences)),
        tag("p", "Invisible characters are shown by their code, such as ", tag("mark", "<U+200B>"), "."),
    )
