"""Reads settings files, and says what an agent does about a bad one."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, TypeVar

from whatloads.engine.problems import parse_errors
from whatloads.engine.recorder import Recorder
from whatloads.formats.front_matter import ParseError
from whatloads.formats.settings import Settings, dig, line_of_key
from whatloads.model import Status, UnmeasuredKind

T = TypeVar("T")
_GROUP = "Settings"
_IGNORED = "the whole file is ignored"


def read_settings(
    recorder: Recorder, path: str, parser: Callable[[bytes], T | ParseError], consequence: str = _IGNORED
) -> T | ParseError | None:
    """Return None if the file is absent. If it cannot be used, it gets a status, and the caller reports the error.

    The clause `consequence` ends the reason of a file that does not parse.
    """
    if not recorder.record_lookup(_GROUP, path):
        return None
    content = recorder.read(path)
    if content is None:
        return ParseError(None, "this file cannot be read", "unreadable", "Make it a regular, readable file.")
    settings = recorder.parse(path, content, parser)
    if isinstance(settings, ParseError):
        recorder.set_status(path, Status.BROKEN, f"{settings}, so {consequence}.", line=settings.line)
        return parse_errors.bad_syntax(settings)
    return settings


def read_or_ignore(
    recorder: Recorder, path: str, parser: Callable[[bytes], T | ParseError], *, hint: bool = False
) -> T | None:
    """Read a file that the agent passes over if it is bad. Then it has a status and a problem, and None is returned."""
    settings = read_settings(recorder, path, parser)
    if not isinstance(settings, ParseError):
        return settings
    if settings.key != "unreadable":  # The builder reports every file that cannot be read.
        parse_errors.report_void_settings(recorder, path, settings, hint=hint)
    return None


def refuse_to_start(recorder: Recorder, error: ParseError, path: str | None = None) -> None:
    """Record that the agent would not start. The prompt is still built, as if the error were fixed."""
    recorder.notice(f"{recorder.agent.name} would refuse to start: {error.cause}.", path, error.line)
    parse_errors.report_refusal(recorder, path, error)


def name_unmodelled(recorder: Recorder, path: str, values: Settings, effects: Mapping[str, str]) -> None:
    """Give a notice for each key of a settings file that affects loading, and that whatloads does not model.

    `effects` maps such keys, with dots between the levels, to words that read on from "it can". Values are not shown.
    """
    for key, effect in effects.items():
        if key in values or dig(values, *key.split(".")) is not None:
            written = key if key in values else key.rpartition(".")[2]
            note_unmodelled(recorder, key, effect, path, line_of_key(recorder.peek(path), written))


def note_unmodelled(
    recorder: Recorder, name: str, effect: str, path: str | None = None, line: int | None = None
) -> None:
    """Name one setting, or one variable such as `$NAME`, that affects loading and that whatloads does not model."""
    subject = name if name.startswith("$") else f"the setting {name}"
    recorder.notice(f"whatloads does not model {subject}. It can {effect}, so the real prompt may differ.", path, line)
    recorder.record_unmeasured(UnmeasuredKind.SETTING, name, path, effect)


def comma_list(text: str) -> list[str]:
    """Split the value of an option or a variable, and leave out blank items."""
    return [item.strip() for item in text.split(",") if item.strip()]


# Layers


class Layer(Protocol):
    """One of several settings files, of which a later one wins key by key."""

    @property
    def values(self) -> Settings: ...


LayerT = TypeVar("LayerT", bound=Layer)


def strongest_layer(layers: Sequence[LayerT], *keys: str) -> LayerT | None:
    """Return the last layer that sets a nested key."""
    return next((layer for layer in reversed(layers) if dig(layer.values, *keys) is not None), None)
