"""Writes docs/agents/README.md and the page of each described agent. A test fails while one is out of date."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from whatloads.agents.described import shipped
from whatloads.agents.described.description import (
    Activation,
    Anchor,
    Description,
    FrontMatter,
    Globs,
    Imports,
    Limit,
    Load,
    Loose,
    Mode,
    NamesFrom,
    Pick,
    Requirement,
    Same,
    Send,
    Sort,
    Step,
    Unit,
    UpTo,
)
from whatloads.agents.registry import AGENTS, family_of
from whatloads.formats.globs.plain import Bare
from whatloads.model import Evidence
from whatloads.wording import plural, series

FOLDER = Path(__file__).parent.parent / "docs" / "agents"

_GENERATED = "<!-- scripts/agent_pages.py writes this page. Do not edit it. -->"
_INDEX_TEXT = """# Agents

Choose an agent with `--agent ID`, or with `a` in the app. `whatloads agents` lists each one's options.

- **Run** means that the real agent was run, and that whatloads is tested against the requests that it sent.
- **Source** means that its source code was read. The agent as a whole was not run.
- **Documentation** means that it was never run, so whatloads is only as right as its maker's documents.
  A date in place of a version says when they were read.
"""
_IN_USE_TEXT = """\
`check`, `compare` and `report` cover Aider and the agents below it only if the repository has files of their own,
or if `agents` in `.whatloads.toml` names them. An `AGENTS.md` or another agent's file is not enough.

A team can [describe its own agent](../own-agent.md) in the same way."""
_EVIDENCE_WORDS = {Evidence.RECORDED: "Run", Evidence.SOURCE: "Source", Evidence.DOCUMENTED: "Documentation"}
_EVIDENCE_SENTENCES = {
    Evidence.RECORDED: "The real agent was run, and its requests were recorded.",
    Evidence.SOURCE: "It was never run; these rules were read in its source code.",
    Evidence.DOCUMENTED: "It was never run; these rules rest on its documentation.",
}
_ANCHORS = {
    Anchor.SYSTEM: "the root of the file system",
    Anchor.START: "the working directory",
    Anchor.ROOT: "the git root",
    Anchor.WALK: "each folder from the git root down to the working directory",
    Anchor.TOUCHED: "each folder below the working directory in which the model has read a file",
    Anchor.ELSEWHERE: "every other folder of the repository",
}
_UP_TO = {
    UpTo.GIT_OR_TOP: "Outside a repository, the walk begins at the top of the file system.",
    UpTo.ABOVE_GIT: "The walk begins one folder above the git root.",
    UpTo.HOME: "The walk begins at the home folder.",
    UpTo.TOP: "The walk begins at the top of the file system.",
}
_PICK = {
    Pick.FIRST: "Only the first that exists in each folder is read.",
    Pick.FIRST_WITH_TEXT: "Only the first that has text is read.",
    Pick.ONE: "Only the first that exists is read.",
}
_SEND = {Send.PATH: "Only the path is sent.", Send.MAYBE: "It is not known whether these load; they are not counted."}
_SAME = {
    Same.FIRST_OF_NAME: "Of two with one name, the first wins.",
    Same.LAST_OF_NAME: "Of two with one name, the last wins.",
    Same.TEXT: "A text that was already sent is left out.",
    Same.PLACE_AND_TEXT: "Only equal copies under one folder count once.",
}
_SORT = {
    Sort.FILE_NAME: "They are sorted by file name.",
    Sort.NAME: "They are sorted by name.",
    Sort.NAMES_FIRST: "All files of the first name come first.",
}
_LOOSE = {
    Loose.TOP: "A `.md` file at the top is a skill too.",
    Loose.BELOW: "A `.md` file in a subfolder is a skill too.",
}
_ACTIVATIONS = {
    Activation.ALWAYS: "always sent",
    Activation.GLOB: "waits for a matching file",
    Activation.LISTED: "only its description is sent",
    Activation.MANUAL: "waits until the user names it",
    Activation.OFF: "dropped",
}
_BARE = {
    Bare.ROOT: "`*.ts` matches only in the top folder.",
    Bare.ANYWHERE: "`*.ts` matches in every folder.",
    Bare.PREFIX: "A pattern matches at any depth, unless it begins with `./` or `../`.",
}
_REQUIREMENTS = {
    Requirement.NAME: "a `name`",
    Requirement.DESCRIPTION: "a `description`",
    Requirement.VALID_NAME: "only small letters, digits and hyphens in its name",
    Requirement.FOLDER_NAME: "the name of its folder",
    Requirement.SHORT_DESCRIPTION: "at most 1,024 characters of description",
}


def pages() -> dict[str, str]:
    """Return the text of each generated page, by its file name."""
    lines = {f"{profile.id}.md": _page(shipped.description(profile.id)) for profile in shipped.profiles()}
    lines["README.md"] = _index()
    return {name: "\n".join([_GENERATED, "", *page]) + "\n" for name, page in lines.items()}


def _index() -> Iterator[str]:
    yield from (_INDEX_TEXT, "| Id | Agent | Version | Evidence |", "| --- | --- | --- | --- |")
    for agent in AGENTS.values():
        link = f"[{agent.name}]({family_of(agent.id) or agent.id}.md)"
        yield f"| `{agent.id}` | {link} | {agent.version} | {_EVIDENCE_WORDS[agent.evidence]} |"
    yield from ("", _IN_USE_TEXT)


def _page(agent: Description) -> Iterator[str]:
    yield from (f"# {agent.name}", "", f"`{agent.id}`, {agent.release}. {_EVIDENCE_SENTENCES[agent.evidence]}")
    yield from agent.about
    if agent.owns:
        yield f"A repository counts as using it if it has {_code(agent.owns, 'or')}."
    else:
        yield "It has no file of its own, so name it in `.whatloads.toml` or with `--agent` to have it checked."
    yield from ("", "## What it reads", "")
    for number, step in enumerate(agent.steps, 1):
        yield f"{number}. {' '.join(_step(agent, step))}"
        yield from (f"   - {_mode(mode)}" for mode in step.modes)
    used = {place.anchor for step in agent.steps for place in step.places}
    used |= {file.anchor for step in agent.steps if step.names_from for file in step.names_from.files}
    meanings = _ANCHORS | ({Anchor.START: "the repository's root"} if agent.starts_at_root else {})
    yield from ("", " ".join(f"`{anchor}` is {meaning}." for anchor, meaning in meanings.items() if anchor in used))
    yield from _section("More rules", _more_rules(agent))
    options = (f"`--set {key}=…`: {each.help}. The default is `{each.default}`." for key, each in agent.options.items())
    yield from _section("Options", options)
    yield from _section("Limits", _limits(agent))
    assumed = [sentence for step in agent.steps for sentence in step.assumed.values()]
    yield from _section("Assumptions", map(_as_markdown, dict.fromkeys([*agent.assumptions, *assumed])))
    yield from _section("Sources", (f"<{link}>" for link in agent.links))


def _section(title: str, items: Iterable[str]) -> list[str]:
    bullets = [f"- {item}" for item in items]
    return ["", f"## {title}", "", *bullets] if bullets else []


def _step(agent: Description, step: Step) -> Iterator[str]:
    places = _code(map(str, step.places))
    if step.load is Load.SKILLS:
        yield f"**{step.title}:** {places}, {plural(step.depth, 'level')} deep."
    elif step.names:
        yield f"**{step.title}:** {_code(step.names)} in {places}."
    else:
        yield f"**{step.title}:** paths from {places}."
    if step.names_from:
        yield from _names_from(step.names_from)
    if step.when:
        yield f"This needs the option `{step.when}`."
    if step.unless:
        numbers = [str(number) for number, each in enumerate(agent.steps, 1) if each.id in step.unless]
        yield f"A file from step {series(numbers, 'or')} hides these."
    sentences = (_UP_TO.get(step.up_to), _PICK.get(step.pick), _SEND.get(step.send), _LOOSE.get(step.loose))
    yield from filter(None, (*sentences, _SAME.get(step.same), _SORT.get(step.sort)))
    if step.any_case:
        yield "The letter case of the names does not matter."
    if step.skip:
        yield f"Files with some endings, such as {_code(step.skip[-2:])}, are left out."
    if step.require:
        yield f"A skill needs {series(_REQUIREMENTS[each] for each in step.require)}."
    if step.only_for:
        yield f"{_code(step.only_for, 'or')} can limit a skill."
    if step.ignore_files:
        yield f"A {_code(step.ignore_files, 'or')} inside is obeyed."
    if step.front_matter is FrontMatter.YAML:
        yield "A file whose front matter is not valid YAML is dropped."
    if step.strip_comments:
        yield "HTML comments are removed."
    if step.imports:
        yield from _imports(step.imports)
    if step.globs:
        yield from _globs(step.globs)
    if step.limit:
        yield f"A file is cut at {_size(step.limit)}."
    yield from step.warn.values()


def _names_from(setting: NamesFrom) -> Iterator[str]:
    if setting.files:
        yield f"`{setting.key}` in the first of {_code(map(str, setting.files))} that has it sets the names."
    if setting.variable:
        yield f"`${setting.variable}` replaces the names."


def _imports(imports: Imports) -> Iterator[str]:
    yield f"`{imports.syntax}` imports a file, {plural(imports.depth, 'level')} deep."
    if imports.as_rules:
        yield "An imported file with patterns waits for a matching file."


def _globs(globs: Globs) -> Iterator[str]:
    commas = "a comma separates them" if globs.split else "a comma does not separate them"
    yield f"The patterns are in {_code(globs.keys, 'or')}, and {commas}."
    yield _BARE[globs.bare]


def _mode(mode: Mode) -> str:
    condition = "Otherwise"
    if mode.key:
        condition = f"With `{mode.key}`" if mode.value is None else f"With `{mode.key}: {mode.value}`"
    return f"{condition}: {_ACTIVATIONS[mode.then]}{' (assumed)' if mode.assumed else ''}."


def _more_rules(agent: Description) -> Iterator[str]:
    for signs, noun in ((agent.rule_signs, "rule"), (agent.skill_signs, "skill")):
        if signs:
            yield f"{_code((f'{sign}name' for sign in signs), 'or')} in the message sends a {noun}."
    if agent.trust:
        yield f"Only a trusted project's files in {_code(map(str, agent.trust))} are read."
    for folder, variable in agent.moved_by.items():
        yield f"`${variable}` moves `{folder}`."


def _limits(agent: Description) -> Iterator[str]:
    yield from map(_as_markdown, agent.notes)
    for limit, subject in ((agent.instructions_limit, "files that always load"), (agent.skills_limit, "skill index")):
        if limit:
            yield f"The agent shortens the {subject} past {_size(limit)}. whatloads shows all of it, with a warning."
    for each in agent.unmodelled:
        subject = f"`${each.variable}`" if each.variable else _code(map(str, each.files), "or")
        if each.key:
            subject = f"`{each.key}` in {subject}"
        yield f"{subject} can {each.effect}. whatloads does not follow that, and gives a notice."


def _size(limit: Limit) -> str:
    return f"{limit.size:,} {'characters' if limit.unit is Unit.CHARS else limit.unit}"


def _code(items: Iterable[str], last: str = "and") -> str:
    quoted = [f"`{item}`" for item in items]
    return series(quoted, last, most=len(quoted))


def _as_markdown(sentence: str) -> str:
    """Escape what Markdown would read as emphasis, a link or mathematics."""
    return re.sub(r"[*\[$]", r"\\\g<0>", sentence)


if __name__ == "__main__":
    for file_name, text in pages().items():
        (FOLDER / file_name).write_text(text, encoding="utf-8", newline="\n")
