"""Tells the glob editor how a described agent scopes its rules."""

import re
from typing import NamedTuple

from whatloads import paths
from whatloads.agents.described import documents
from whatloads.agents.described.description import Activation, Anchor, Description, Load, Step
from whatloads.agents.described.places import has_nested_places
from whatloads.agents.described.profiles import patterns_in
from whatloads.engine.scoping import Reach, Role, RuleLocation, Scope, Scoping, agents_root
from whatloads.engine.sources import glob_as_regex
from whatloads.formats.front_matter import ParseError
from whatloads.model import Context


class _Home(NamedTuple):
    """The step that reads a file, and the folder that its place's anchor stands for."""

    step: Step
    holder: str
    is_import: bool = False


def scoping_of(description: Description) -> Scoping | None:
    step = next((step for step in description.steps if step.globs), None)
    if step is None or step.globs is None:
        return None
    rules = _Rules(description)
    place = next((place for place in step.places if place.is_in_project), step.places[0])
    name = next((paths.name(name) for name in step.names if "*" in name), "*.md")
    new_rule = paths.child(place.folder, name.replace("*", "{}"))
    return Scoping(documents.dialect_of(step.globs), rules.read, rules.base, new_rule, rules.location)


class _Rules:
    def __init__(self, description: Description) -> None:
        self._patterns = [
            (step, re.compile(f"(.*?)/{glob_as_regex(pattern)}", re.DOTALL))
            for step in description.steps
            for place in step.places
            for pattern in patterns_in(step, place)
        ]
        self._matches_only_in_start = has_nested_places(description)
        self._importing = next((step for step in description.steps if step.imports and step.imports.as_rules), None)

    def _home(self, path: str) -> _Home | None:
        """Return None if no pattern can scope the file."""
        for step, pattern in self._patterns:
            if match := pattern.fullmatch(path):
                return _Home(step, match[1] or "/") if step.globs and step.load is not Load.FILES else None
        return _Home(self._importing, "", is_import=True) if self._importing else None

    def read(self, path: str, data: bytes) -> Scope:
        home = self._home(path)
        if home is None or home.step.globs is None:
            return Scope("globs", None, (), Reach.NEVER, "the agent does not read it as a rule")
        step, globs = home.step, home.step.globs
        document = documents.with_lines(data) if home.is_import else documents.PARSERS[step.front_matter](data)
        if isinstance(document, ParseError):
            why = f"its front matter is not valid YAML ({document.cause})"
            return Scope(globs.keys[0], document.line, (), Reach.NEVER, why)
        key, line, patterns = documents.scope_of(globs, document.header)
        # A rule that is switched off keeps its scope, so that its patterns are not taken for dead ones.
        decision = documents.decide([mode for mode in step.modes if not documents.is_switch(mode)], document.header)
        is_scoped = decision.mode.then is Activation.GLOB or home.is_import
        reach = Reach.ALWAYS if decision.mode.then is Activation.ALWAYS else Reach.NEVER
        if is_scoped and patterns:
            reach, why = Reach.MATCHING, ""
        elif decision.why and not is_scoped:
            why = decision.why
        elif patterns:
            why = "its front matter does not turn its patterns on"
        else:
            why = documents.why_no_value(document.header, key)
        return Scope(key, line, patterns, reach, why, documents.dialect_of(globs, path))

    def base(self, context: Context, path: str) -> str:
        home = self._home(path)
        anchor = home.step.globs.base if home and home.step.globs else None
        if anchor is Anchor.ROOT:
            return context.naming.root
        if home and anchor is None and paths.is_within(home.holder, context.naming.root):
            return home.holder
        return agents_root(context)

    def location(self, context: Context, path: str) -> RuleLocation | None:
        home, start = self._home(path), agents_root(context)
        if home is None or (home.is_import and paths.extension(path) not in ("md", "mdc")):
            return None
        if home.is_import:
            role, holder = Role.IMPORT, self._holder_of_importer(context, path)
        else:
            role, holder = Role.SKILL if home.step.load is Load.SKILLS else Role.RULE, home.holder
        is_nested = holder != start and paths.is_within(holder, start)
        return RuleLocation(role, holder if is_nested else "", start if self._matches_only_in_start else "")

    def _holder_of_importer(self, context: Context, path: str) -> str:
        """Return the folder from which the agent reads the file that imports this one, or "" if there is none."""
        status = context.file_statuses.get(context.naming.show(path))
        if not (status and status.cause):
            return ""
        importer = context.naming.locate(status.cause)
        matches = (pattern.fullmatch(importer) for _, pattern in self._patterns)
        return next((match[1] for match in matches if match), "")
