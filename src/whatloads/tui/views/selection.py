"""Builds the view for each kind of selection."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from whatloads import paths
from whatloads.agents.registry import AGENTS
from whatloads.analysis.chat_losses import kind_of
from whatloads.analysis.descriptions import description_of
from whatloads.disk.disk import Disk
from whatloads.formats.text import visible_line
from whatloads.live.snapshot import Snapshot
from whatloads.model import Context, Owner, Part, Status, marked_as_assumed
from whatloads.presentation import chat_text
from whatloads.presentation.signs import GLYPHS, about, agent_definition_facts, first_file, group_lookups, signed
from whatloads.tui.selection import Selection
from whatloads.tui.views.finding import finding_view
from whatloads.tui.views.line import line_view
from whatloads.tui.views.view import View, hidden_sentence, on_disk, outside_prompt
from whatloads.tui.widgets.document import Block
from whatloads.wording import capitalised, plural, series


def view_of(selection: Selection, snapshot: Snapshot, context: Context, disk: Disk) -> View:
    match selection.kind:
        case "cell" if context.agent in snapshot.comparison.columns and selection.path:
            file_status = snapshot.comparison.file_status(context.agent, selection.path)
            view = (
                _file(selection, context, disk)
                if selection.path in context.file_statuses
                else View(file_status.reason, file_status.status, blocks=[on_disk(selection.path, context, disk)])
            )
            return replace(view, speaker=AGENTS[context.agent].name)
        case "finding" if selection.finding:
            return finding_view(selection.finding, context, disk)
        case "line" if selection.path:
            return line_view(selection.detail, selection.path, selection.line, "loaded", context, disk)
        case "lookup" | "empty_places":
            from whatloads.tui.views.lookup import lookup_view

            return lookup_view(selection, snapshot, context, disk)
        case "file" if selection.path and context.naming.locate(selection.path) in context.scenario.without:
            return View(hidden_sentence(selection.path, snapshot), blocks=[on_disk(selection.path, context, disk)])
        case "prompt" | "folder" if selection.path in (None, "."):
            return _overview(context) if _has_text(snapshot, context) else _where_it_looked(context)
        case "lookups":
            return _where_it_looked(context)
        case "layer":
            return _layer(selection, context)
        case "folder" if selection.path:
            return _folder(selection.path, context)
        case "attachment" if selection.path:
            return _attachment(selection.path, context, disk)
        case "attachment":
            return _message(context, snapshot.message_parts)
        case "skill":
            return _skill(selection, context, disk)
        case "agent_definition":
            return _agent_definition(selection, context, disk)
        case "plugin":
            return _plugin(selection.detail, context)
        case "text" if selection.path in context.file_statuses:
            return replace(_file(selection, context, disk), sentence=selection.detail, status=None, remarks=())
        case "text":
            return View(selection.detail)
    return _file(selection, context, disk)


def _has_text(snapshot: Snapshot, context: Context) -> bool:
    """Whether any of the user's text loads, in this chat or in the main chat."""
    return bool(context.layers or (snapshot.chat_losses and snapshot.chat_losses.losses))


def _indices(context: Context, is_wanted: Callable[[Part], bool]) -> list[int]:
    return [index for index, part in enumerate(context.parts) if is_wanted(part)]


def _overview(context: Context) -> View:
    files = len({part.path for part in context.owned_by(Owner.USER) if part.path})
    subagent = kind_of(context).subagent
    receiver = AGENTS[context.agent].name if subagent is None else f"The subagent {subagent}"
    text = f"{receiver} gets {about(context.tokens)} tokens from {files:,} of your files."
    text = " ".join([text, *chat_text.about_the_total(context)])
    general = [notice.message for notice in context.warnings if not notice.path]
    advice = _how_to_choose(context) or "Select a file to see why."
    return View(f"{text} {advice}", remarks=general, is_whole_prompt=True)


def _how_to_choose(context: Context) -> str:
    if context.target and context.target.is_arbitrary:
        return "Press I to choose a solution or an application, or attach one of its files."
    return ""


def _where_it_looked(context: Context) -> View:
    agent = AGENTS[context.agent]
    blocks = []
    for group, lookups in group_lookups(context).items():
        text = "".join(f"{'✓' if lookup.present else ' '} {lookup.place}\n" for lookup in lookups)
        blocks.append(Block(group, text, "dim", group))
    if context.layers or chat_text.chat_title(context):
        return View(f"{agent.name} looks in these locations; ✓ marks those that exist.", blocks=blocks)
    advice = _how_to_choose(context) or f"Create {first_file(context)} to begin, or press a to try another agent."
    return View(f"None of your files loads. {advice} {agent.name} looked here:", blocks=blocks)


def _layer(selection: Selection, context: Context) -> View:
    def is_wanted(part: Part) -> bool:
        if part.layer != selection.layer:
            return False
        is_whole_layer = not (selection.path or selection.detail)
        return is_whole_layer or (part.path, part.label) == (selection.path, selection.detail)

    marked = _indices(context, is_wanted)
    parts = [context.parts[index] for index in marked]
    tokens = about(sum(part.tokens for part in parts) or None)
    if parts and parts[0].owner is Owner.BUILTIN:
        return View(
            f"{selection.detail}: part of the built-in prompt. Only its size is shown ({tokens}).", marked=marked
        )
    name = selection.path or selection.detail or selection.layer
    return View(f"{name}: {tokens} tokens in {plural(len(parts), 'part')}.", marked=marked)


def _plugin(plugin_id: str, context: Context) -> View:
    plugin = next((plugin for plugin in context.plugins if plugin.id == plugin_id), None)
    if plugin is None:
        return View(f"{plugin_id} is gone.")
    marked = _indices(context, lambda part: part.plugin == plugin_id)
    cost = f" It adds {about(context.plugin_tokens[plugin_id])} tokens." if marked else ""
    return View(plugin.reason + cost, plugin.status, marked=marked)


def _folder(folder: str, context: Context) -> View:
    inside = [file for file in context.files if not paths.is_outside(file.path) and paths.is_within(file.path, folder)]
    counts = Counter(file_status.status for file_status in inside)
    summary = series(f"{counts[status]:,} {status}" for status in Status if counts[status])
    contents = (
        f"The instruction files in {folder}/ are: {summary}." if inside else f"{folder}/ has no instruction files."
    )
    is_working_dir = context.naming.locate(folder) == context.scenario.working_dir
    hint = "It is the working directory." if is_working_dir else "In Files, d makes it the working directory."
    lines = (f"{GLYPHS[file.status]} {file.status:<9} {paths.relative(file.path, folder)}" for file in inside)
    listing = "".join(f"{visible_line(line)}\n" for line in lines)
    blocks = [Block(folder, listing, "dim", f"{folder}/")] if inside else None
    return View(f"{contents} {hint}", blocks=blocks, caption="")


def _attachment(path: str, context: Context, disk: Disk) -> View:
    attachment = next((attachment for attachment in context.attachments if attachment.path == path), None)
    if attachment is None:
        sentence = f"{path} is not attached. In Files, Space attaches it and shows what it loads."
        return View(sentence, blocks=[on_disk(path, context, disk)])
    remarks = _remarks_about(path, context)
    if attachment.why_no_effect:
        marked = _indices(context, lambda part: part.path == path and part.owner is Owner.CHAT)
        return View(
            f"Attaching {paths.name(path)} loads nothing: {attachment.why_no_effect}.",
            remarks=remarks,
            marked=marked,
        )
    marked = _indices(context, lambda part: part.trigger == path)
    loaded_parts = context.triggered_by(path)
    sentence = f"Attaching {paths.name(path)} loads {_summary(loaded_parts)}."
    if reason := _reason_of_the_only_rule(loaded_parts, context):
        sentence += f" Loaded: {reason}"
    return View(sentence, remarks=remarks, marked=marked)


def _reason_of_the_only_rule(parts: Sequence[Part], context: Context) -> str:
    """Return why the file of these parts loads, or an empty string if they come from several. Imports do not count."""
    files = {part.path for part in parts if part.path and not part.depth}
    file_status = context.file_statuses.get(files.pop()) if len(files) == 1 else None
    if file_status is None or file_status.status is not Status.LOADED:
        return ""
    return file_status.marked_reason


def _remarks_about(path: str, context: Context) -> list[str]:
    notices = (notice for notice in context.warnings if notice.path == path)
    return [marked_as_assumed(notice.text) if notice.is_assumption else notice.text for notice in notices]


def _message(context: Context, loaded_parts: Sequence[Part]) -> View:
    marked = _indices(context, lambda part: any(part is other for other in loaded_parts))
    marked = marked or _indices(context, lambda part: part.owner is Owner.CHAT)
    remarks = [notice.message for notice in context.warnings if not notice.path]
    if loaded_parts:
        return View(f"The message loads {_summary(loaded_parts)}.", remarks=remarks, marked=marked)
    hint = AGENTS[context.agent].message_hint
    return View(f"The message loads nothing. This agent understands {hint}.", remarks=remarks, marked=marked)


def _summary(parts: Sequence[Part]) -> str:
    names = series((paths.name(part.title) for part in parts), most=3)
    return f"{names}: {signed(sum(part.tokens for part in parts))} tokens"


def _file(selection: Selection, context: Context, disk: Disk) -> View:
    path = selection.path or ""
    file_status = context.file_statuses.get(path)
    if file_status is None:
        is_known = disk.kind(context.naming.locate(path)) or any(other.path == path for other in context.attachments)
        return _attachment(path, context, disk) if is_known else View(f"{path} is gone.")
    parts = context.parts_of(path)
    selected_parts = [part for part in parts if part.layer == selection.layer]
    if not selected_parts:
        selected_parts = [part for part in parts if not part.is_entry]
    if not selected_parts and file_status.status in (Status.LISTED, Status.TRUNCATED):
        selected_parts = parts
    view = View(file_status.reason, file_status.status, file_status.evidence, _remarks_about(path, context))
    if not any(part.is_entry for part in parts):  # An index entry shows the description anyway.
        view = replace(view, description=description_of(disk, context, path))
    if selected_parts:
        return replace(view, marked=_indices(context, lambda part: any(part is other for other in selected_parts)))
    return replace(view, blocks=[on_disk(path, context, disk)])


def _skill(selection: Selection, context: Context, disk: Disk) -> View:
    skill = next((skill for skill in context.skills if skill.path == selection.path), None)
    view = _file(replace(selection, layer=None), context, disk)
    if skill is None:
        return view
    if selection.layer == "support":
        sentence = "A support file costs nothing until the model chooses to read it."
        return View(sentence, blocks=[on_disk(selection.detail, context, disk)])
    if skill.active and selection.layer != "entry":
        return view
    if skill.entry:
        entry = outside_prompt("entry", "Index entry", skill.entry, "listed")
    else:
        entry = Block("entry", "(not listed)", "dim", "Index entry")
    levels = {"entry": entry, "body": outside_prompt("body", "Body, sent once the skill is used", skill.body)}
    return replace(view, marked=(), blocks=[levels[selection.layer]] if selection.layer else list(levels.values()))


def _agent_definition(selection: Selection, context: Context, disk: Disk) -> View:
    definitions = {(definition.path, definition.id): definition for definition in context.agent_definitions}
    definition = definitions.get((selection.path, selection.detail))
    if definition is None or definition.path is None:
        return View(f"{selection.detail} is built in: its text belongs to the agent, and is not shown.")
    view = _file(selection, context, disk)
    if facts := "; ".join(agent_definition_facts(definition)):
        view = replace(view, sentence=f"{view.sentence} {capitalised(facts)}.")
    return view if definition.selected else replace(view, marked=(), blocks=[on_disk(definition.path, context, disk)])
