"""The page: its head, its sections in order, and the words around them."""

import base64
import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from whatloads import __version__, paths
from whatloads.agents.registry import NAMES
from whatloads.findings.outcome import Outcome
from whatloads.formats.text import decode, visible_line
from whatloads.model import Context
from whatloads.project import Project
from whatloads.report import findings, one_agent, overview, side_by_side
from whatloads.report.markup import Child, Html, path, style_sheet, tag
from whatloads.scenario import Scenario
from whatloads.wording import series

_STYLE = Path(__file__).parent / "page.css"
_NAMES = {
    "README.md": r"\A(?:(?!```)[\s\S])*?^# +([^\W_][^\n<\[`]{0,58}?)[ \t\r]*$",
    "package.json": r'^[ \t]{1,4}"name": *"([^"\n]{1,60})"',
    "pyproject.toml": r'^name *= *"([^"\n]{1,60})"',
    "Cargo.toml": r'^name *= *"([^"\n]{1,60})"',
    "go.mod": r"^module +(\S{1,60})\s",
}


def title_of(project: Project, scenario: Scenario) -> tuple[str, str | None]:
    """Return the project's name and the file that gives it. The folder's name would differ between clones."""
    for file, pattern in _NAMES.items():
        with suppress(OSError):
            head = decode(project.disk(scenario).content(paths.child(project.root, file)).data[:4096])
            if match := re.search(pattern, head, re.MULTILINE):
                return match[1], file
    return "", None


def page(title: str, outcome: Outcome, contexts: Mapping[str, Context]) -> str:
    about_each = "The layers of each agent's prompt in a new chat, what stays out of it, and the text itself."
    sections: dict[str, tuple[str, str, Child]] = {
        "size": ("Size", "How much each agent sends", overview.size(outcome, contexts)),
        "findings": ("Findings", "Findings", (findings.findings(outcome), overview.skipped_folders(outcome))),
        "files": ("Side by side", "Which agent reads which file", side_by_side.files(contexts)),
        "costs": ("Worst case", "The worst case", overview.costs(outcome)),
        "agents": (
            "Each agent",
            "What each agent sends",
            (tag("p.intro", about_each), map(one_agent.section, contexts.values())),
        ),
    }
    body = (
        tag("header", _opening(title, outcome, contexts), overview.headline(outcome, contexts)),
        tag("nav", (tag("a", short, href=f"#{key}") for key, (short, _, _) in sections.items()), aria_label="Sections"),
        tag("main", (tag("section", tag("h2", name), content, id=key) for key, (_, name, content) in sections.items())),
        tag("footer", _method(outcome)),
    )
    return f"<!DOCTYPE html>\n{tag('html', _head(title), tag('body', body), lang='en')}\n"


def _head(title: str) -> Html:
    css = _STYLE.read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(css.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    metas = {"viewport": "width=device-width, initial-scale=1", "generator": f"whatloads {__version__}"}
    return tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        (tag("meta", name=name, content=content) for name, content in metas.items()),
        tag("title", f"{visible_line(title)}: " * bool(title), "What AI coding agents are told"),
        style_sheet(css),
    )


def _opening(title: str, outcome: Outcome, contexts: Mapping[str, Context]) -> Child:
    lead = (
        "Before an AI coding agent answers, it sends its model instruction files from the repository. This page shows "
        "which of them each agent sends, how large that is, and what goes wrong on the way."
    )
    agents = series((NAMES[agent] for agent in contexts), most=len(NAMES))
    covered = f"It covers {agents}{outcome.why_these}. "
    return (
        tag("p.eyebrow", title or "A whatloads report"),
        tag("h1", "What AI coding agents are told"),
        tag("p.lead", lead),
        tag("p.note", covered, _scenario(outcome, next(iter(contexts.values())).naming)),
    )


def _scenario(outcome: Outcome, naming: paths.Naming) -> Child:
    asked = outcome.scenario
    start = naming.show(asked.working_dir)
    facts: dict[str, list[str]] = {
        "attached": list(map(naming.show, asked.attachments)),
        "skills in use": list(asked.skills),
        "the message": [asked.message] * bool(asked.message),
        "the agent definition": [asked.persona] if asked.persona else [],
        "options": [f"{setting.agent}:{setting.key}={setting.value}" for setting in asked.settings],
        "taken to be gone": list(map(naming.show, asked.without)),
    }
    details = [(f"; {name}: ", path(", ".join(values))) for name, values in facts.items() if values]
    where = "the repository's root" if start == "." else path(f"{start}/")
    home = tag("b", " It includes personal files of the machine on which it was made.") if asked.home else None
    return "“A new chat” is one started in ", where, details or ", with nothing attached", ".", home


def _method(outcome: Outcome) -> Child:
    scope = (
        " Files outside the repository are left out, the text of personal and git-ignored files is withheld,"
        " and the repository is shown as /repo."
    )
    return (
        tag(
            "p",
            f"Made by whatloads {__version__}, which predicts each prompt from the files and runs no agent.",
            scope * (not outcome.scenario.home),
            " Tokens are counted with o200k, a stand-in for each vendor's own tokenizer, so they are estimates.",
        ),
        tag("p", "A character that would be invisible is spelt out, like ", tag("mark", "<U+200B>"), "."),
    )
