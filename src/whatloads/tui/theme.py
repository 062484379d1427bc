"""The app has a dark and a light theme. Statuses and severities take their colours from the theme's variables."""

from textual.theme import Theme

from whatloads.checks.finding import Severity
from whatloads.model import Status
from whatloads.presentation.status_colours import STATUS_COLOURS

_DARK_TEAL = "#5cc8d6"
_DARK_YELLOW = "#e3c05c"
_VIOLET_IN_OTHER_THEMES = "#b76fd4"

DARK = Theme(
    name="whatloads-dark",
    primary="#6ea8fe",
    secondary=_DARK_TEAL,
    accent="#f0a35e",
    success="#63c584",
    warning=_DARK_YELLOW,
    error="#f2707a",
    foreground="#d7dce5",
    background="#14171f",
    surface="#1b1f2a",
    panel="#242a38",
    variables={
        "text-muted": "#939aa7",
        "text-shadowed": "#d79bf0",
        "text-primary": "#7fb2ff",
        "text-secondary": _DARK_TEAL,
        "text-accent": "#f5ad6b",
        "text-success": "#6fd190",
        "text-warning": _DARK_YELLOW,
        "text-error": "#ff7d87",
    },
)
LIGHT = Theme(
    name="whatloads-light",
    primary="#2563c9",
    secondary="#0e7c8a",
    accent="#b85200",
    success="#1c7d3f",
    warning="#8a6500",
    error="#c4283a",
    foreground="#1f2530",
    background="#fbfbf9",
    surface="#f1f2f4",
    panel="#e4e7ec",
    dark=False,
    variables={
        "text-muted": "#5d6470",
        "text-shadowed": "#8a34ab",
        "text-primary": "#1f58b8",
        "text-secondary": "#0b6f7c",
        "text-accent": "#ad4b00",
        "text-success": "#177238",
        "text-warning": "#7d5b00",
        "text-error": "#b92334",
    },
)

SEVERITY_TONES = {Severity.ERROR: Status.BROKEN, Severity.WARNING: Status.TRUNCATED, Severity.HINT: Status.LISTED}


def missing_variables(theme: Theme) -> dict[str, str]:
    """Return the one variable that Textual's own themes lack."""
    return {"text-shadowed": "ansi_magenta" if theme.ansi else _VIOLET_IN_OTHER_THEMES}


def colour_of(status: Status) -> str:
    return STATUS_COLOURS[status].app
