"""The Skills tab lists the skills, with the cost of each level, and the agent definitions."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from whatloads.agents.registry import AGENTS
from whatloads.analysis import support
from whatloads.engine.agent import Holds
from whatloads.formats.tokens import count_tokens
from whatloads.live.extras import Extras
from whatloads.model import AgentDefinition, Context, Skill, Status
from whatloads.presentation import chat_text
from whatloads.presentation.signs import (
    GLYPHS,
    agent_definition_facts,
    searched_locations,
    sentence,
    unusable_definitions,
)
from whatloads.tui import edits
from whatloads.tui.messages import EditScenario
from whatloads.tui.panes.pane import TabPane
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.outline import Row


class Skills(TabPane):
    TITLE = "3 Skills and agent definitions"
    HELP = "A skill costs its index entry always, its body once it is used, and a support file only if that is read."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "use", "use", id="use", tooltip="use the skill or the agent definition, or stop using it"),
        Binding(
            "d",
            "dispatch",
            "its subagent chat",
            id="dispatch",
            tooltip="show what this subagent gets, or the main chat again",
        ),
        Binding("s", "sort", "sort by size", id="sort", tooltip="sort by size, or in the agent's order"),
    ]

    @property
    def extras(self) -> Extras:
        return Extras(support=True)

    def status(self) -> str:
        if self.search_text:
            return f"{sum(row.selection is not None and not row.depth for row in self.outline.rows):,} found"
        return "largest body first" if self._sorts_by_size else "in the agent's order"

    def action_use(self) -> None:
        row, context = self.outline.current, self.snapshot.context
        if not (row and row.selection and context):
            return
        path = row.selection.path
        if definition := self._definition_under_cursor(context):
            self._pick(context, definition)
        elif skill := next((skill for skill in context.skills if skill.path == path), None):
            self._use(context, skill)
        elif path:
            self._refuse(context, path)

    def action_dispatch(self) -> None:
        if (context := self.snapshot.context) is None:
            return
        definition, agent = self._definition_under_cursor(context), AGENTS[context.agent]
        if not agent.models_subagents:
            self.notify(chat_text.subagents_unknown(agent.name), severity="warning")
        elif definition is None:
            self.notify("Select an agent definition first.", severity="warning")
        elif definition.is_subagent:
            is_shown = context.scenario.subagent == definition.id
            self.post_message(EditScenario(edits.set_subagent(None if is_shown else definition.id)))
        else:
            self.notify(f"The main chat cannot hand work to {definition.id}.", severity="warning")

    def _definition_under_cursor(self, context: Context) -> AgentDefinition | None:
        row = self.outline.current
        if not (row and row.selection and row.selection.kind == "agent_definition"):
            return None
        definitions = {(definition.path, definition.id): definition for definition in context.agent_definitions}
        return definitions[row.selection.path, row.selection.detail]

    def _use(self, context: Context, skill: Skill) -> None:
        scenario = context.scenario
        if skill.active and skill.name not in scenario.skills:  # The message invoked it.
            self.post_message(EditScenario(edits.set_message("")))
        elif skill.by_model:
            self.post_message(EditScenario(edits.toggle_skill(skill.name)))
        elif skill.by_typing:
            self.post_message(EditScenario(edits.set_message(f"/{skill.name}")))
        else:
            self._refuse(context, skill.path)

    def _pick(self, context: Context, definition: AgentDefinition) -> None:
        key = AGENTS[context.agent].definition_option
        if definition.is_subagent and (key is None or not definition.selectable):
            self.action_dispatch()
        elif key is None:
            self.notify("This agent only hands work to its agent definitions; none can be chosen.", severity="warning")
        elif definition.selectable:
            is_set = context.scenario.options.get(key) == definition.id
            self.post_message(EditScenario(edits.set_option(key, "" if is_set else definition.id)))
        elif definition.path:
            self._refuse(context, definition.path)

    def _refuse(self, context: Context, path: str) -> None:
        self.notify(sentence(context.file_statuses[path]), title="It cannot be used", severity="warning")

    def rows(self) -> Iterator[Row]:
        if not (context := self.snapshot.context):
            yield Row(None, "Reading…", tone="dim")
            return
        filter_text = self.search_text.lower()
        yield from self._skills(context, filter_text)
        yield from self._agent_definitions(context, filter_text)
        yield from _unusable_files(context, filter_text)

    def _skills(self, context: Context, filter_text: str) -> Iterator[Row]:
        skills = [skill for skill in context.skills if filter_text in f"{skill.name} {skill.source}".lower()]
        if self._sorts_by_size:
            skills.sort(key=lambda skill: -count_tokens(skill.body))
        yield _heading(f"Skills ({len(skills):,})", ("index", "body", "support"))
        for skill in skills:
            yield from self._skill(context, skill)
        if not context.skills and not filter_text:
            locations = searched_locations(context, Holds.SKILLS)
            title = "None. The agent looked in:" if locations else "This agent does not read any."
            yield Row(None, title, depth=1, tone="dim")
            for location in locations:
                yield Row(location, location, Selection("lookups"), depth=2, tone="dim")

    def _agent_definitions(self, context: Context, filter_text: str) -> Iterator[Row]:
        definitions = [definition for definition in context.agent_definitions if filter_text in definition.id.lower()]
        if not definitions:
            return
        if self._sorts_by_size:
            definitions.sort(key=lambda definition: -count_tokens(definition.body))
        yield Row(None, "")
        yield _heading(f"Agent definitions ({len(definitions):,})", ("index", "body", ""))
        for definition in definitions:
            yield self._agent_definition(context, definition)

    def _skill(self, context: Context, skill: Skill) -> Iterator[Row]:
        status = context.file_statuses[skill.path].status
        is_open = self.outline.is_open(skill.path, False)
        tone = ""
        if skill.active:
            tone = "strong"
        elif status is Status.SHADOWED:
            tone = "dim"
        yield Row(
            skill.path,
            skill.name,
            Selection("skill", skill.path),
            is_open=is_open,
            glyph=GLYPHS[status],
            glyph_tone=status,
            tone=tone,
            note=_skill_note(context, skill),
            figures=partial(self._costs, skill),
            change=self.snapshot.changes.files.get(skill.path),
        )
        if not is_open:
            return
        index, body, _ = self._costs(skill)
        yield Row(
            (skill.path, "entry"),
            "Index entry",
            Selection("skill", skill.path, "entry"),
            depth=3,
            figures=(index, "", ""),
        )
        yield Row((skill.path, "body"), "Body", Selection("skill", skill.path, "body"), depth=3, figures=(body, ""))
        for file in self.snapshot.support.get(skill.path, ()):
            figure = "no text" if file.tokens is None else f"{file.tokens:,}"
            yield Row(
                (skill.path, file.path),
                file.name,
                Selection("skill", skill.path, "support", file.path),
                depth=3,
                figures=(figure,),
            )

    def _costs(self, skill: Skill) -> tuple[str, ...]:
        files = self.snapshot.support.get(skill.path)
        others = "…" if files is None else _figure(support.total(files))
        return _figure(count_tokens(skill.entry)), _figure(count_tokens(skill.body)), others

    def _agent_definition(self, context: Context, definition: AgentDefinition) -> Row:
        path = definition.path
        status = context.file_statuses[path].status if path else Status.LOADED

        def costs() -> tuple[str, ...]:
            entry = sum(part.tokens for part in context.parts_of(path) if part.is_entry) if path else 0
            return _figure(entry), _figure(count_tokens(definition.body)), ""

        facts = []
        tone = "" if definition.selectable or definition.is_subagent else "dim"
        if definition.is_subagent and definition.id == context.scenario.subagent:
            facts.append("shown as subagent")
            tone = "strong"
        elif definition.selected:
            facts.append("chosen")
            tone = "strong"
        if not path:
            facts.append("built in")
        facts += agent_definition_facts(definition)
        return Row(
            ("definition", path, definition.id),
            definition.id,
            Selection("agent_definition", path, detail=definition.id),
            glyph=f"  {GLYPHS[status] if path or definition.selected else ' '}",
            glyph_tone=status,
            tone=tone,
            note="; ".join(facts),
            figures=costs,
            change=self.snapshot.changes.files.get(path or ""),
        )


def _unusable_files(context: Context, filter_text: str) -> Iterator[Row]:
    files = [file for file in unusable_definitions(context) if filter_text in file.path.lower()]
    if not files:
        return
    yield Row(None, "")
    yield _heading(f"Not usable ({len(files):,})", ())
    for file in files:
        glyph = f"  {GLYPHS[file.status]}"
        yield Row(
            file.path, file.path, Selection("file", file.path), glyph=glyph, glyph_tone=file.status, note=file.reason
        )


def _heading(title: str, columns: tuple[str, ...]) -> Row:
    return Row(None, title, tone="strong", figures=columns, figure_tone="dim")


def _skill_note(context: Context, skill: Skill) -> str:
    if skill.shadowed_by:
        for other in context.skills:
            if other.path == skill.shadowed_by:
                return f"{skill.source}, shadowed by {other.source}"
    return f"{skill.source}, in use" if skill.active else skill.source


def _figure(tokens: int) -> str:
    return f"{tokens:,}" if tokens else "-"
