"""Pane 3 of the Skills tab: skills with the cost of each level, and agent definitions."""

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
from whatloads.presentation.signs import GLYPHS, persona_facts, places_for, sentence, unusable_definitions
from whatloads.tui import edits
from whatloads.tui.messages import EditScenario
from whatloads.tui.panes.pane import TabPane
from whatloads.tui.selection import Selection
from whatloads.tui.widgets.outline import Row


class Skills(TabPane):
    TITLE = "3 Skills and agent definitions"
    HELP = "A skill costs its index entry always, its body once it is used, and a support file only if that is read."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "use", "use", id="use", tooltip="use the skill, or pick the agent definition; again to undo"),
        Binding("s", "sort", "sort by size", id="sort", tooltip="by size, or in the agent's order"),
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
        path, detail = row.selection.path, row.selection.detail
        if row.selection.kind == "persona":
            self._pick(context, next(p for p in context.agent_definitions if (p.path, p.id) == (path, detail)))
        elif skill := next((skill for skill in context.skills if skill.path == path), None):
            self._use(context, skill)
        elif path:
            self._refuse(context, path)

    def _use(self, context: Context, skill: Skill) -> None:
        scenario = context.scenario
        if skill.active and skill.name not in scenario.skills:
            self.post_message(EditScenario(edits.say("")))
        elif skill.by_model:
            self.post_message(EditScenario(edits.toggle_skill(skill.name)))
        elif skill.by_typing:
            self.post_message(EditScenario(edits.say(f"/{skill.name}")))
        else:
            self._refuse(context, skill.path)

    def _pick(self, context: Context, persona: AgentDefinition) -> None:
        key = AGENTS[context.agent].definition_option
        if key is None:
            self.notify("This agent only hands work to its agent definitions; none can be chosen.", severity="warning")
        elif persona.selectable:
            is_set = context.scenario.options.get(key) == persona.id
            self.post_message(EditScenario(edits.set_option(key, "" if is_set else persona.id)))
        elif persona.path:
            self._refuse(context, persona.path)

    def _refuse(self, context: Context, path: str) -> None:
        self.notify(sentence(context.file_statuses[path]), title="It cannot be used", severity="warning")

    def rows(self) -> Iterator[Row]:
        if not (context := self.snapshot.context):
            yield Row(None, "Reading…", tone="dim")
            return
        wanted = self.search_text.lower()
        skills = [skill for skill in context.skills if wanted in f"{skill.name} {skill.source}".lower()]
        if self._sorts_by_size:
            skills.sort(key=lambda skill: -count_tokens(skill.body))
        yield Row(
            None, f"Skills ({len(skills):,})", tone="strong", figures=("index", "body", "support"), figure_tone="dim"
        )
        for skill in skills:
            yield from self._skill(context, skill)
        if not context.skills:
            places = places_for(context, Holds.SKILLS)
            yield Row(
                None, "None. The agent looked in:" if places else "This agent does not read any.", depth=1, tone="dim"
            )
            yield from (Row(place, place, Selection("rungs"), 2, tone="dim") for place in places)
        personas = [persona for persona in context.agent_definitions if wanted in persona.id.lower()]
        if self._sorts_by_size:
            personas.sort(key=lambda persona: -count_tokens(persona.body))
        if personas:
            yield Row(None, "")
            yield Row(
                None,
                f"Agent definitions ({len(personas):,})",
                tone="strong",
                figures=("index", "body", ""),
                figure_tone="dim",
            )
            yield from (self._persona(context, persona) for persona in personas)
        if unusable := [
            file_status for file_status in unusable_definitions(context) if wanted in file_status.path.lower()
        ]:
            yield Row(None, "")
            yield Row(None, f"Not usable ({len(unusable):,})", tone="strong")
            for file_status in unusable:
                about, glyph = Selection("file", file_status.path), f"  {GLYPHS[file_status.status]}"
                yield Row(
                    file_status.path,
                    file_status.path,
                    about,
                    glyph=glyph,
                    glyph_tone=file_status.status,
                    note=file_status.reason,
                )

    def _skill(self, context: Context, skill: Skill) -> Iterator[Row]:
        status = context.file_statuses[skill.path].status
        is_open = self.outline.is_open(skill.path, False)
        winner = (
            next((other for other in context.skills if other.path == skill.shadowed_by), None)
            if skill.shadowed_by
            else None
        )
        yield Row(
            skill.path,
            skill.name,
            Selection("skill", skill.path),
            is_open=is_open,
            glyph=GLYPHS[status],
            glyph_tone=status,
            tone="strong" if skill.active else "dim" * (status is Status.SHADOWED),
            note=skill.source + (f", shadowed by {winner.source}" if winner else ", in use" * skill.active),
            figures=partial(self._costs, skill),
            change=self.snapshot.changes.files.get(skill.path),
        )
        if not is_open:
            return
        index, body, _ = self._costs(skill)
        yield Row(
            (skill.path, "entry"), "Index entry", Selection("skill", skill.path, "entry"), 3, figures=(index, "", "")
        )
        yield Row((skill.path, "body"), "Body", Selection("skill", skill.path, "body"), 3, figures=(body, ""))
        for file in self.snapshot.support.get(skill.path, ()):
            figure = "no text" if file.tokens is None else f"{file.tokens:,}"
            yield Row(
                (skill.path, file.path),
                file.name,
                Selection("skill", skill.path, "support", file.path),
                3,
                figures=(figure,),
            )

    def _costs(self, skill: Skill) -> tuple[str, ...]:
        files = self.snapshot.support.get(skill.path)
        others = "…" if files is None else _figure(support.total(files))
        return _figure(count_tokens(skill.entry)), _figure(count_tokens(skill.body)), others

    def _persona(self, context: Context, persona: AgentDefinition) -> Row:
        path = persona.path
        status = context.file_statuses[path].status if path else Status.LOADED

        def costs() -> tuple[str, ...]:
            entry = sum(part.tokens for part in context.parts_of(path) if part.is_entry) if path else 0
            return _figure(entry), _figure(count_tokens(persona.body)), ""

        facts = ["chosen"] * persona.selected + ["built in"] * (not path) + persona_facts(persona)
        return Row(
            ("persona", path, persona.id),
            persona.id,
            Selection("persona", path, detail=persona.id),
            glyph=f"  {GLYPHS[status] if path or persona.selected else ' '}",
            glyph_tone=status,
            tone="strong" if persona.selected else "dim" * (not persona.selectable),
            note="; ".join(facts),
            figures=costs,
            change=self.snapshot.changes.files.get(path or ""),
        )


def _figure(tokens: int) -> str:
    return f"{tokens:,}" if tokens else "-"
