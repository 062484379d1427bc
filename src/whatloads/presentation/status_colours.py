"""Each status has one colour, which the commands, the app and the HTML report all take from here."""

from dataclasses import dataclass

from whatloads.model import Status


@dataclass(frozen=True)
class Colour:
    """The names that one colour has in each kind of output."""

    terminal: str
    """The commands print in this ANSI style."""
    app: str
    """The app draws with this variable of its theme."""
    report: str
    """The report uses this custom property of its style sheet."""


_YELLOW = Colour(terminal="yellow", app="$text-warning", report="--amber")

STATUS_COLOURS = {
    Status.BROKEN: Colour(terminal="red", app="$text-error", report="--red"),
    Status.TRUNCATED: _YELLOW,
    Status.LOADED: Colour(terminal="green", app="$text-success", report="--green"),
    Status.SHADOWED: Colour(terminal="magenta", app="$text-shadowed", report="--violet"),
    Status.EXCLUDED: _YELLOW,
    Status.WAITING: Colour(terminal="blue", app="$text-primary", report="--blue"),
    Status.LISTED: Colour(terminal="cyan", app="$text-secondary", report="--teal"),
    Status.IGNORED: Colour(terminal="dim", app="$text-muted", report="--muted"),
}
