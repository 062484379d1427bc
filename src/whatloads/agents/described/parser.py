"""Turns a TOML file into a `Description`. The file is untrusted, so its size and all that it can ask for are bounded.

No part of it is run or used as a regular expression, and no place can hold `..`.
"""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace

from whatloads import paths
from whatloads.agents.described.description import (
    FORMAT_VERSION,
    TRUST_OPTION,
    Activation,
    Anchor,
    DescribedOption,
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
    Place,
    Requirement,
    Same,
    Send,
    Sort,
    Step,
    Syntax,
    Unit,
    Unmodelled,
    UpTo,
)
from whatloads.agents.described.table import MOST_ITEMS, DescriptionError, Table
from whatloads.engine.agent import UNKNOWN_VERSION
from whatloads.formats import settings
from whatloads.formats.front_matter import ParseError, as_text
from whatloads.formats.globs.plain import Bare
from whatloads.formats.text import decode, visible_line
from whatloads.model import Evidence
from whatloads.wording import did_you_mean, series

LARGEST_FILE = 32 * 1024
MOST_LOOKUPS = 200
"""How many pairs of a place and a name all steps may have together."""
LONGEST_NAME = 40
DEEPEST_IMPORT = 10
DEEPEST_SKILL = 20
_LARGEST_LIMIT = 100_000_000
_HEADING_WIDTH = 7

_OPTION_NAME = re.compile(r"[a-z][a-z0-9-]{0,39}")
_STEP_HEADER = re.compile(r"\s*+\[(?P<second_bracket>\[)?\s*+step\s*+\]")
_ALTERNATIVES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_VARIABLE = re.compile(r"\{([^{}]*+)\}")
_PLAIN_NAME = re.compile(r"[\w.@+ -]+")
_PLAIN_WORDS = re.compile(rf"(?!.*(?i:www\.))[^\W_](?:[^\W_]|[ .+()-]){{0,{LONGEST_NAME - 1}}}")
"""What no terminal, Markdown or HTML takes for markup or a link."""
_FOLDER_VARIABLE_ENDINGS = ("_DIR", "_HOME", "_ROOT")

_TOP_KEYS = (
    *("version", "id", "name", "heading", "release", "evidence", "about", "links", "notes", "assumptions", "owns"),
    *("first_file", "starts_at_root", "options", "trust", "moved_by", "mention", "instructions_limit", "skills_limit"),
    *("unmodelled", "step"),
)
_COMMON_KEYS = ("load", "title", "when", "in", "up_to", "same", "heading", "label", "assumed")
_TEXT_KEYS = (
    *_COMMON_KEYS,
    *("id", "unless", "names", "names_from", "any_case", "skip", "pick", "send", "globs", "imports", "limit"),
    *("strip_comments", "sort", "replaces_base_prompt"),
)
_STEP_KEYS = {
    Load.FILES: _TEXT_KEYS,
    Load.RULES: (*_TEXT_KEYS, "front_matter", "modes", "entry", "name_key", "called", "warn", "match_tag"),
    Load.SKILLS: (
        *_COMMON_KEYS,
        *("front_matter", "modes", "globs", "entry", "depth", "require", "loose", "ignore_files", "excerpt"),
        "only_for",
    ),
}


def parse(data: bytes, agent_id: str, file: str) -> Description:
    """`agent_id` is the file's name without `.toml`, and `file` its path for messages. Raises `DescriptionError`."""
    return _description(_top_table(data, file), agent_id)


def parse_for_team(data: bytes, agent_id: str, file: str, taken_names: Collection[str]) -> Description:
    """Like `parse`, but also refuse what could carry markup, or a private value, into shared output."""
    top = _top_table(data, file)
    description = _description(top, agent_id)
    steps = _step_tables(top)
    for table, key in [(top, "name"), (top, "heading"), (top, "release"), *((step, "title") for step in steps)]:
        for text in table.texts(key):
            _require_plain_words(table, key, text)
    if " ".join(description.name.lower().split()) in taken_names:
        top.fail("name", f'"{description.name}" is the name of an agent that comes with whatloads.')
    if any(sign != visible_line(sign) for sign in (*description.rule_signs, *description.skill_signs)):
        top.fail("mention", "mention may contain only visible characters.")
    if not all(variable.endswith(_FOLDER_VARIABLE_ENDINGS) for variable in description.moved_by.values()):
        top.fail("moved_by", f"a variable in moved_by must end in {series(_FOLDER_VARIABLE_ENDINGS, 'or')}.")
    for step in steps:
        if "names_from" in step.values:
            step.fail("names_from", "a team's description cannot use names_from, which could quote a private setting.")
    return description


def _require_plain_words(table: Table, key: str, text: str) -> None:
    composed = unicodedata.normalize("NFC", text)  # macOS may write an accent apart from its letter.
    if _PLAIN_WORDS.fullmatch(composed):
        return
    cause = f"{key} must be 1 to {LONGEST_NAME} letters, digits, spaces and . + - ( ), and no web address."
    if odd := next((character for character in composed if not _PLAIN_WORDS.fullmatch(f"a{character}")), None):
        cause += f" It contains U+{ord(odd):04X} ({unicodedata.name(odd, 'a control character').lower()})."
    table.fail(key, cause)


def _top_table(data: bytes, file: str) -> Table:
    if len(data) > LARGEST_FILE:
        raise DescriptionError(file, 1, f"a description may have at most {LARGEST_FILE:,} bytes.")
    values, lines = settings.toml(data), decode(data).split("\n")
    if not isinstance(values, ParseError):
        return Table(values, file, lines)
    step_headers = {number: match for number, line in enumerate(lines, 1) if (match := _STEP_HEADER.match(line))}
    in_single_brackets = [number for number, match in step_headers.items() if not match["second_bracket"]]
    if in_single_brackets and values.line in step_headers:
        raise DescriptionError(file, in_single_brackets[0], "write [[step]], with two brackets, above each step.")
    raise DescriptionError(file, values.line or 1, f"{values.cause}.")


def _description(top: Table, agent_id: str) -> Description:
    _check_version(top)
    top.allow(_TOP_KEYS).require("step")
    if top.text("id", agent_id) != agent_id:
        top.fail("id", f'id must be "{agent_id}", like the name of the file.')
    options = _options(top)
    mention = top.table("mention", 'skill = "/"').allow(("rule", "rule_unless", "skill"))
    switches = [key for key, option in options.items() if option.is_switch]
    if mention.text("rule_unless") not in ("", *switches):
        mention.fail("rule_unless", "rule_unless must name an option that is a switch.")
    name = top.text("name") or agent_id
    return Description(
        id=agent_id,
        name=name,
        heading=_heading(top, name),
        release=top.text("release", UNKNOWN_VERSION),
        evidence=top.choice("evidence", Evidence.DOCUMENTED),
        about=top.texts("about"),
        links=top.texts("links"),
        notes=top.texts("notes"),
        assumptions=top.texts("assumptions"),
        owns=tuple(_path(top, "owns", path, options) for path in top.texts("owns")),
        first_file=_path(top, "first_file", top.text("first_file", "AGENTS.md"), ()),
        starts_at_root=top.switch("starts_at_root"),
        options=options,
        trust=_places(top, "trust", options),
        moved_by=top.text_table("moved_by", '"~/.acme" = "ACME_HOME"'),
        rule_signs=mention.texts("rule"),
        no_rule_signs_if=mention.text("rule_unless"),
        skill_signs=mention.texts("skill"),
        instructions_limit=_limit(top, "instructions_limit", list(Unit)),
        skills_limit=_limit(top, "skills_limit", list(Unit)),
        unmodelled=tuple(map(_unmodelled, top.tables("unmodelled", 'variable = "ACME_RULES", effect = "add rules"'))),
        steps=_steps(top, options),
    )


def _check_version(top: Table) -> None:
    version = top.values.get("version", FORMAT_VERSION)
    use_release = 'For the version of the agent, use release, as in release = "2.1".'
    if type(version) is not int or version < FORMAT_VERSION:
        top.fail("version", f"version is the version of this format, which is {FORMAT_VERSION}. {use_release}")
    if version > FORMAT_VERSION:
        cause = f"this whatloads reads only version {FORMAT_VERSION} of the format; upgrade it."
        top.fail("version", f"{cause} {use_release}")


def _heading(top: Table, name: str) -> tuple[str, str]:
    words = top.texts("heading") or tuple(word[:_HEADING_WIDTH] for word in name.split()[:2])
    if not 1 <= len(words) <= 2 or any(len(word) > _HEADING_WIDTH for word in words):
        top.fail("heading", f"heading must be one or two words of at most {_HEADING_WIDTH} characters.")
    return words[0], "".join(words[1:])


def _options(top: Table) -> dict[str, DescribedOption]:
    options = {}
    tables = top.table("options", 'mode = { default = "code" }')
    for key in tables.values:
        table = tables.table(key, 'default = "code"').allow(("default", "help")).require("default")
        if not _OPTION_NAME.fullmatch(key) or f"{{{key}}}" in list(Anchor):
            tables.fail(key, f'"{key}" cannot be the name of an option.')
        is_switch = isinstance(table.values["default"], bool)
        default = str(table.switch("default")).lower() if is_switch else table.text("default")
        options[key] = DescribedOption(default, table.text("help"), is_switch)
    if "trust" in top.values:
        options.setdefault(TRUST_OPTION, DescribedOption("true", "whether the project is trusted", is_switch=True))
    return options


def _step_tables(top: Table) -> list[Table]:
    return top.tables("step", 'load = "files", in = ["{root}"], names = ["ACME.md"]')


def _steps(top: Table, options: dict[str, DescribedOption]) -> tuple[Step, ...]:
    steps: list[Step] = []
    lookups = 0
    for table in _step_tables(top):
        step = _step(table, options)
        earlier_ids = [earlier.id for earlier in steps if earlier.id]
        for name in step.unless:
            if name not in earlier_ids:
                table.fail("unless", f'no earlier step has the id "{name}". {did_you_mean(name, earlier_ids)}')
        if step.when and not (step.when in options and options[step.when].is_switch):
            table.fail("when", f'when must name an option whose default is true or false, and "{step.when}" is none.')
        lookups += len(step.places) * max(len(step.names), 1)
        if lookups > MOST_LOOKUPS:
            table.fail("in", f"the steps come to more than {MOST_LOOKUPS} pairs of a location and a name.")
        steps.append(replace(step, title=step.title or _usual_title(step)))
    return tuple(steps)


def _usual_title(step: Step) -> str:
    if step.load is not Load.FILES:
        return step.load.title()
    return "Project" if any(place.is_in_project for place in step.places) else "Global"


def _step(table: Table, options: Collection[str]) -> Step:
    load = table.choice("load", Load.FILES)
    for key in table.values:
        if key in _TOP_KEYS and key not in (*_STEP_KEYS[load], "id", "name"):
            table.fail(key, f"{key} is a key of the whole file. Move it above the first [[step]].")
        loads = [other for other in Load if key in _STEP_KEYS[other]]
        if loads and load not in loads and "load" in table.values:
            table.fail(key, f"{key} is only for steps that load {series(loads, 'or')}, and this one loads {load}.")
    table.allow(_STEP_KEYS[load]).require("load", "in")
    is_skills = load is Load.SKILLS
    if not is_skills and "names_from" not in table.values:
        table.require("names")
    places = _places(table, "in", options)
    names = tuple(_name(table, name, options) for name in _expanded(table, "names"))
    written_places = list(map(str, places))
    subjects = [*written_places, *names, *_STEP_KEYS[load], "step", "depth"]
    globs = _globs(table)
    step = Step(
        load=load,
        title=table.text("title"),
        id=table.text("id"),
        unless=table.texts("unless"),
        when=table.text("when"),
        places=places,
        up_to=table.choice("up_to", UpTo.GIT),
        names=names,
        names_from=_names_from(table),
        any_case=table.switch("any_case"),
        skip=table.texts("skip"),
        pick=table.choice("pick", Pick.ALL),
        send=table.choice("send", Send.TEXT),
        front_matter=table.choice("front_matter", FrontMatter.NONE if load is Load.FILES else FrontMatter.YAML),
        modes=_modes(table, globs) or _default_modes(load, globs),
        globs=globs,
        imports=_imports(table),
        limit=_limit(table, "limit", [Unit.CHARS, Unit.BYTES]),
        strip_comments=table.switch("strip_comments"),
        replaces_base_prompt=table.switch("replaces_base_prompt"),
        match_tag=table.text("match_tag"),
        sort=table.choice("sort", Sort.PATH),
        same=table.choice("same", Same.FIRST_OF_NAME if is_skills else Same.NEVER),
        name_key=table.text("name_key"),
        called=table.text_table("called", '"{root}/.acmerules" = "main"', written_places),
        heading=table.text("heading"),
        label=table.text("label", "{text}"),
        entry=table.text("entry", "- {name}: {description}"),
        depth=table.number("depth", 1, most=DEEPEST_SKILL),
        require=tuple(table.member("require", Requirement, word) for word in table.texts("require")),
        loose=table.choice("loose", Loose.NOWHERE),
        ignore_files=tuple(_path(table, "ignore_files", name, ()) for name in table.texts("ignore_files")),
        excerpt=table.number("excerpt", 0, most=_LARGEST_LIMIT),
        only_for=table.text_table("only_for", 'modes = "mode"'),
        assumed=table.text_table("assumed", 'step = "A sentence."', subjects),
        warn=table.text_table("warn", '"~/.acme/rules" = "A sentence."', written_places),
    )
    _check_templates(table, step)
    _check_references(table, step, options)
    return step


def _check_templates(table: Table, step: Step) -> None:
    for key, template, fields in (("label", step.label, ["text"]), ("entry", step.entry, [])):
        used = _VARIABLE.findall(template)
        allowed = [*fields, "path", "name", "description"]
        if not set(used) <= set(allowed):
            table.fail(key, f"{key} may contain only {series(f'{{{field}}}' for field in allowed)}.")
        if any(used.count(field) != 1 for field in fields) or used.count("description") > 1:
            table.fail(key, "a label must contain {text} once, and {description} at most once.")
        if used.count("name") > 2:
            table.fail(key, "{name} may appear at most twice.")


def _check_references(table: Table, step: Step, options: Collection[str]) -> None:
    for option in step.only_for.values():
        if option not in options:
            table.fail("only_for", f'there is no option "{option}".')
    has_glob_mode = any(mode.then is Activation.GLOB for mode in step.modes)
    uses_globs = has_glob_mode or (step.imports and step.imports.as_rules)
    if step.globs and not uses_globs:
        if step.load is Load.FILES:
            table.fail("globs", 'globs has no effect here. Write load = "rules", or set as_rules in imports.')
        row = f'{{ has = "{step.globs.keys[0]}", then = "glob" }}'
        table.fail("modes", f"no row of modes uses globs, so patterns have no effect. Add the row {row}.")
    if uses_globs and step.globs is None:
        table.fail("modes" if has_glob_mode else "imports", 'this needs a line such as globs = { keys = ["paths"] }.')
    if step.load is Load.SKILLS and any(place.anchor in (Anchor.TOUCHED, Anchor.ELSEWHERE) for place in step.places):
        table.fail("in", "skills cannot come from {touched} or {elsewhere}.")


def _expanded(table: Table, key: str) -> list[str]:
    """Return a list of strings with each `{a,b}` expanded."""
    pending, expanded = list(reversed(table.texts(key))), []
    while pending:
        text = pending.pop()
        if braces := _ALTERNATIVES.search(text):
            choices = reversed(braces[1].split(","))
            pending += [text[: braces.start()] + choice + text[braces.end() :] for choice in choices]
        else:
            expanded.append(text)
        if len(pending) + len(expanded) > MOST_ITEMS:
            table.fail(key, f"{key} may have at most {MOST_ITEMS} items once its braces are expanded.")
    return expanded


def _places(table: Table, key: str, options: Collection[str]) -> tuple[Place, ...]:
    places = []
    for written in _expanded(table, key):
        anchor, _, folder = written.rstrip("/").partition("/")
        if "\\" in written:
            table.fail(key, f'the location "{written}" must have "/" between its folders, not a backslash.')
        if anchor not in list(Anchor):
            cause = f'the location "{written}" must begin with {series(Anchor, "or", most=MOST_ITEMS)}.'
            if _PLAIN_NAME.fullmatch(anchor) and ".." not in written:
                cause += f' Did you mean "{paths.child(Anchor.ROOT, written.removeprefix("./")).removesuffix("/.")}"?'
            table.fail(key, cause)
        if "*" in folder:
            advice = " Name only the folder that holds the files or the skills' folders." if key == "in" else ""
            table.fail(key, f'a location cannot contain "*", as "{written}" does.{advice}')
        if folder and anchor == Anchor.ELSEWHERE:
            table.fail(key, "nothing may follow {elsewhere}.")
        places.append(Place(Anchor(anchor), _path(table, key, folder, options) if folder else ""))
    return tuple(places)


def _path(table: Table, key: str, path: str, options: Collection[str], *, wildcards: int = 0) -> str:
    """Check a relative path. An option counts as a wildcard, and a name may have only one of either."""
    for option in _VARIABLE.findall(path):
        if option not in options:
            table.fail(key, f'"{path}" names the option "{option}", which is not declared.')
    with_stars = _VARIABLE.sub("*", path)
    if path.count("*") > wildcards or with_stars.count("*") > 1:
        table.fail(key, f'"{path}" has too many wildcards or options: a name may have one, and a folder no "*".')
    for name in with_stars.replace("*", "x").split("/"):
        if not _PLAIN_NAME.fullmatch(name) or not name.strip(". "):
            table.fail(key, f'"{path}" must be a plain relative path, without ".." or special characters.')
    return path


def _name(table: Table, name: str, options: Collection[str]) -> str:
    last = name.removeprefix("**/")
    if "/" in last and "*" in name:
        table.fail("names", f'"{name}" has a wildcard, so its folder belongs in the key "in".')
    _path(table, "names", last, options, wildcards=1)
    return name


def _default_modes(load: Load, globs: Globs | None) -> tuple[Mode, ...]:
    """Without `modes`, a rule or a skill that has patterns waits for a match."""
    if globs is None or load is Load.FILES:
        return ()
    return (*(Mode(Activation.GLOB, key) for key in globs.keys), Mode(Activation.ALWAYS))


def _modes(step: Table, globs: Globs | None) -> tuple[Mode, ...]:
    modes = tuple(_mode(row, globs) for row in step.tables("modes", 'has = "paths", then = "glob"'))
    if any(not mode.key for mode in modes[:-1]):
        step.fail("modes", "a row without a condition matches every file, so it must be the last.")
    return modes


def _mode(table: Table, globs: Globs | None) -> Mode:
    table.allow(("if", "has", "then", "assumed")).require("then")
    then, assumed = table.choice("then", Activation.ALWAYS), table.switch("assumed")
    if "if" not in table.values:
        key = table.text("has")
        if key and then is Activation.GLOB and globs and key not in globs.keys:
            listed = series((f'"{name}"' for name in globs.keys), "or")
            table.fail("has", f'this row looks for "{key}", but globs.keys says {listed}. Use the same key in both.')
        return Mode(then, key, None, assumed)
    condition = table.table("if", "enabled = false").values
    if len(condition) != 1 or "has" in table.values:
        table.fail("if", "a row must have one condition: if with one key, or has.")
    ((key, value),) = condition.items()
    if not isinstance(value, str | bool):
        table.fail("if", "the value in if must be a string, true or false.")
    return Mode(then, key, as_text(value), assumed)


def _globs(step: Table) -> Globs | None:
    if "globs" not in step.values:
        return None
    table = step.table("globs", 'keys = ["paths"]').allow(("keys", "split", "bare", "from")).require("keys")
    if table.text("split") not in ("", ","):
        table.fail("split", 'split must be ",", or be left out.')
    base = table.text("from")
    if base not in ("", Anchor.START, Anchor.ROOT):
        table.fail("from", 'from must be "{start}" or "{root}".')
    bare = table.choice("bare", Bare.ROOT)
    return Globs(table.texts("keys"), bool(table.text("split")), bare, Anchor(base) if base else None)


def _imports(step: Table) -> Imports | None:
    if "imports" not in step.values:
        return None
    table = step.table("imports", 'syntax = "@path"').allow(Imports._fields)
    return Imports(
        syntax=table.choice("syntax", Syntax.AT_PATH),
        depth=table.number("depth", 1, most=DEEPEST_IMPORT),
        globs=table.switch("globs"),
        as_rules=table.switch("as_rules"),
        strip_front_matter=table.switch("strip_front_matter"),
        from_start=table.switch("from_start"),
    )


def _limit(parent: Table, key: str, units: Sequence[Unit]) -> Limit | None:
    if key not in parent.values:
        return None
    table = parent.table(key, "chars = 8000").allow(units)
    if len(table.values) != 1:
        parent.fail(key, f"{key} must have one key: {series(units, 'or')}.")
    (unit,) = table.values
    return Limit(table.number(unit, 0, most=_LARGEST_LIMIT), Unit(unit))


def _names_from(step: Table) -> NamesFrom | None:
    if "names_from" not in step.values:
        return None
    table = step.table("names_from", 'variable = "ACME_FILES"').allow(NamesFrom._fields)
    if "files" in table.values or not table.text("variable"):
        table.require("files", "key")
    return NamesFrom(_settings_files(table), table.text("key"), table.text("variable"), table.switch("are_paths"))


def _unmodelled(table: Table) -> Unmodelled:
    table.allow(Unmodelled._fields).require("effect")
    return Unmodelled(_settings_files(table), table.text("key"), table.text("variable"), table.text("effect"))


def _settings_files(table: Table) -> tuple[Place, ...]:
    files = _places(table, "files", ())
    if any(not file.folder or file.anchor is Anchor.TOUCHED for file in files):
        table.fail("files", "each of files must name a file, and none can be in {touched}.")
    return files
