"""The text that comes from settings, the vendor's own blocks, and what the model reads through the shell."""

from whatloads import paths
from whatloads.agents.codex import instructions, ladder
from whatloads.agents.codex.config import REFUSAL, Config, Layer
from whatloads.agents.codex.models import Model
from whatloads.engine import steps
from whatloads.engine.builder import ContextBuilder
from whatloads.engine.builtin_parts import placeholder
from whatloads.engine.problems import defects
from whatloads.engine.problems.defects import Defect
from whatloads.engine.problems.files import report_encoding
from whatloads.engine.problems.imports import leads_out, report_outside
from whatloads.formats.text import line_count
from whatloads.model import Part, Status

_BASE_FILE = "model_instructions_file"
_KEPT_AT_EACH_END = 20_000
BYTES_PER_TOKEN = 4
OUTPUT_LIMIT = f"a command's output keeps only {_KEPT_AT_EACH_END:,} bytes at each end"


def base(builder: ContextBuilder, config: Config, model: Model) -> Part:
    inline = config.source("instructions")
    if (layer := config.source(_BASE_FILE)) and (part := _base_file(builder, config, layer)):
        if inline:
            builder.notice(
                f"instructions does nothing while {_BASE_FILE} is set.", inline.path, inline.line("instructions")
            )
            inline.report_idle(
                builder, "instructions", f"`{_BASE_FILE}` is set", "Rename it to `developer_instructions`."
            )
        return part
    if inline:
        return _setting(builder, config, inline, "instructions", "Base prompt", "replaces the base prompt")
    return placeholder("Base prompt", model.base_prompt)


def developer_text(builder: ContextBuilder, config: Config) -> list[Part]:
    key = "developer_instructions"
    layer = config.source(key)
    if not layer or not layer.values[key]:
        return []
    return [_setting(builder, config, layer, key, "Developer instructions", "follows the base prompt")]


def standing_rules(model: Model) -> list[Part]:
    parts = [placeholder("Permissions", 799), placeholder("Deferred tools", 28)]
    return [*parts, placeholder("Multi-agent role and mode", model.multi_agent)] if model.multi_agent else parts


def environment(config: Config) -> Part:
    return placeholder("Environment context", 217 if config.trust else 105)


def attachments(builder: ContextBuilder, config: Config) -> list[Part]:
    parts = []
    for path in builder.scenario.attachments:
        builder.explain_no_effect(path, _why_idle(builder, config, path))
        if (text := steps.attached_text(builder, path)) is not None:
            output, lost = shell_output(text)
            parts.append(builder.chat(f"{output}\n", path, cut=lost))
    return parts


def shell_output(text: str) -> tuple[str, str]:
    """A file as the model gets it by printing it, and what is lost."""
    data = text.encode()
    excess = len(data) - 2 * _KEPT_AT_EACH_END
    if excess <= 0:
        return text, ""
    head, tail = data[:_KEPT_AT_EACH_END].decode(errors="ignore"), data[-_KEPT_AT_EACH_END:].decode(errors="ignore")
    first, last = first_lost_line(text), line_count(text) - line_count(tail) + 1
    lost = f"the middle is lost, from line {first:,} to line {last:,}"
    return f"{head}…{estimated_tokens(excess)} tokens truncated…{tail}", lost


def first_lost_line(text: str) -> int:
    return text.encode().count(b"\n", 0, _KEPT_AT_EACH_END) + 1


def estimated_tokens(size: int) -> int:
    """How Codex prices so many bytes."""
    return -(-size // BYTES_PER_TOKEN)


def _base_file(builder: ContextBuilder, config: Config, layer: Layer) -> Part | None:
    written, line = layer.values[_BASE_FILE], layer.line(_BASE_FILE)
    path = builder.naming.locate(written, layer.folder)
    builder.record_lookup(ladder.SETTINGS.title, path)
    text = (steps.utf8_text(builder, path) or "").strip()
    if leads_out(builder, written, layer.folder):
        report_outside(builder, layer.path, written, f"`{_BASE_FILE}`", line)
        if not builder.scenario.home:
            return None
    if not text:
        fault = "is empty" if builder.disk.is_file(path) else "is not a file"
        why = f"{_BASE_FILE} names {builder.show(path)}, which {fault}"
        if not builder.disk.is_file(path):
            fix = "Name a file that exists, counted from the folder of this settings file."
            config.refuse(Defect(line, why, f"import:{written}", fix), layer.path)
        else:
            builder.notice(f"{REFUSAL}: {why}.", layer.path, line)
            defects.report_refusal(
                builder, path, Defect(None, why, "empty", "Write the base prompt, or remove the setting.")
            )
            builder.set_status(path, Status.BROKEN, f"it is empty, so {REFUSAL}.", cause=layer.path)
        return None
    report_encoding(builder, path)
    reason = f"{_BASE_FILE} in {builder.show(layer.path)} names it, so it replaces the base prompt."
    builder.set_status(path, Status.LOADED, reason, cause=layer.path)
    return builder.part("Base prompt", path, f"{text}\n")


def _setting(builder: ContextBuilder, config: Config, layer: Layer, key: str, title: str, effect: str) -> Part:
    builder.set_status(layer.path, Status.LOADED, f"the text of its {key} {effect}.", line=layer.line(key))
    for weaker in config.layers:
        if weaker is not layer and key in weaker.values:
            builder.set_status(
                weaker.path,
                Status.SHADOWED,
                f"{builder.show(layer.path)} replaces its {key}; its other settings still count.",
                line=weaker.line(key),
                cause=layer.path,
                text=weaker.values[key],
            )
    return builder.part(title, layer.path, f"{layer.values[key]}\n", note=key)


def _why_idle(builder: ContextBuilder, config: Config, path: str) -> str:
    names = instructions.names(config)
    for folder in paths.upward(paths.parent(path)) if paths.is_within(path, config.root) else ():
        if folder in config.folders:
            break
        if found := next((file for name in names if builder.disk.is_file(file := paths.child(folder, name))), None):
            return f"{builder.show(found)} loads only when Codex starts in or below its folder"
    return "Codex loads nothing when it reads a file"
