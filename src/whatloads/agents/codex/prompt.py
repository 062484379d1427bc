"""Makes the smaller parts of the prompt: the text from settings, the built-in blocks and the attachments."""

from whatloads import paths
from whatloads.agents.codex import instructions, lookup_groups, shell
from whatloads.agents.codex.config import REFUSAL, TRUSTED, Config, Layer
from whatloads.agents.codex.models import Model, why_no_subagents
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.interactive import is_interactive
from whatloads.engine.problems import parse_errors
from whatloads.engine.problems.files import report_encoding
from whatloads.engine.problems.imports import leads_out, report_outside
from whatloads.formats.front_matter import ParseError
from whatloads.model import Part, Status

BASE_FILE_KEY = "model_instructions_file"
_INLINE_KEY = "instructions"
DEVELOPER_KEY = "developer_instructions"
SUMMARY_PREAMBLE = placeholder("Preamble of the summary", 77)


def tools(config: Config, model: Model) -> Part:
    unused = model.subagent_tools if why_no_subagents(config, model) else 0
    return placeholder("Tool definitions", model.tools - unused)


def base_prompt(builder: ContextBuilder, config: Config, model: Model) -> Part:
    file_layer, inline_layer = config.layer_with(BASE_FILE_KEY), config.layer_with(_INLINE_KEY)
    from_file = _base_prompt_from_file(builder, config, file_layer) if file_layer else None
    if from_file and inline_layer:
        text = f"{_INLINE_KEY} does nothing while {BASE_FILE_KEY} is set."
        builder.notice(text, inline_layer.path, inline_layer.line(_INLINE_KEY))
        inline_layer.report_no_effect(
            builder, _INLINE_KEY, f"`{BASE_FILE_KEY}` is set", f"Rename it to `{DEVELOPER_KEY}`."
        )
    if from_file:
        return from_file
    if inline_layer:
        _mark_text_setting(builder, config, inline_layer, _INLINE_KEY, effect="replaces the base prompt")
        return builder.part("Base prompt", inline_layer.path, f"{inline_layer.values[_INLINE_KEY]}\n", note=_INLINE_KEY)
    if config.get("personality") == "none":
        return placeholder("Base prompt", model.base_prompt_without_personality)
    return placeholder("Base prompt", model.base_prompt)


def _base_prompt_from_file(builder: ContextBuilder, config: Config, layer: Layer) -> Part | None:
    written, line = layer.values[BASE_FILE_KEY], layer.line(BASE_FILE_KEY)
    path = builder.naming.locate(written, layer.folder)
    builder.record_lookup(lookup_groups.SETTINGS.title, path)
    text = (steps.utf8_text(builder, path) or "").strip()
    if leads_out(builder, written, layer.folder):
        report_outside(builder, layer.path, written, f"`{BASE_FILE_KEY}`", line)
        if not builder.scenario.home:
            return None
    if text:
        report_encoding(builder, path)
        reason = f"{BASE_FILE_KEY} in {builder.show(layer.path)} names it, so it replaces the base prompt."
        builder.set_status(path, Status.LOADED, reason, cause=layer.path)
        return builder.part("Base prompt", path, f"{text}\n")
    if builder.disk.is_file(path):
        cause = f"{BASE_FILE_KEY} names {builder.show(path)}, which is empty"
        builder.notice(f"{REFUSAL}: {cause}.", layer.path, line)
        builder.set_status(path, Status.BROKEN, f"it is empty, so {REFUSAL}.", cause=layer.path)
        fix = "Write the base prompt, or remove the setting."
        parse_errors.report_refusal(builder, path, ParseError(None, cause, "empty", fix))
    else:
        cause = f"{BASE_FILE_KEY} names {builder.show(path)}, which is not a file"
        fix = "Name a file that exists, relative to the folder of this settings file."
        config.refuse(ParseError(line, cause, f"import:{written}", fix), layer.path)
    return None


def developer_instructions(
    builder: ContextBuilder, config: Config, title: str = "Developer instructions"
) -> list[Part]:
    layer, text = config.layer_with(DEVELOPER_KEY), config.get(DEVELOPER_KEY)
    if not layer or not text:
        return []
    _mark_text_setting(builder, config, layer, DEVELOPER_KEY, effect="follows the base prompt")
    return [builder.part(title, layer.path, f"{text}\n", note=DEVELOPER_KEY)]


def _mark_text_setting(builder: ContextBuilder, config: Config, winner: Layer, key: str, *, effect: str) -> None:
    """Give a status to each settings file that has text under a key."""
    builder.set_status(winner.path, Status.LOADED, f"the text of its {key} {effect}.", line=winner.line(key))
    for layer in config.layers:
        if layer is not winner and key in layer.values:
            reason = f"{builder.show(winner.path)} replaces its {key}; its other settings still apply."
            line, text = layer.line(key), layer.values[key]
            builder.set_status(layer.path, Status.SHADOWED, reason, line=line, cause=winner.path, text=text)


def builtin_rules(builder: ContextBuilder, config: Config, model: Model) -> list[Part]:
    parts = []
    if config.get("include_permissions_instructions", True):
        parts.append(placeholder("Permissions", _permissions_tokens(builder, config)))
    parts.append(placeholder("Deferred tools", 38 if is_interactive(builder) else 28))
    if model.multi_agent and not why_no_subagents(config, model):
        parts.append(placeholder("Multi-agent role and mode", model.multi_agent))
    return parts


def _permissions_tokens(builder: ContextBuilder, config: Config) -> int:
    tokens = 837 if config.trust_level == TRUSTED else 799
    is_chat_outside_git = is_interactive(builder) and not builder.disk.git_root(builder.working_dir)
    return tokens - 640 if is_chat_outside_git else tokens


def environment(config: Config) -> list[Part]:
    if not config.get("include_environment_context", True):
        return []
    return [placeholder("Environment context", 217 if config.trust_level else 105)]


def attachments(builder: ContextBuilder, config: Config) -> list[Part]:
    parts = []
    for path in builder.scenario.attachments:
        builder.explain_no_effect(path, _why_no_effect(builder, config, path))
        text = steps.attached_text(builder, path)
        if text is not None:
            output = shell.without_middle(text, config.output_limit)
            parts.append(builder.chat(f"{output.text}\n", path, cut=output.cut))
    return parts


def _why_no_effect(builder: ContextBuilder, config: Config, attachment: str) -> str:
    """Name the nearest instruction file that the user may expect the attachment to load."""
    if paths.is_within(attachment, config.root):
        names = instructions.file_names(config)
        for folder in paths.upward(paths.parent(attachment)):
            if folder in config.folders:
                break
            for name in names:
                path = paths.child(folder, name)
                if builder.disk.is_file(path):
                    return f"{builder.show(path)} loads only when the working directory is its folder or below it"
    return "Codex loads nothing when it reads a file"
