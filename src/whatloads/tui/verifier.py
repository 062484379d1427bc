"""Runs `verify` in the background, and keeps its outcome for as long as the answer is the one that was verified."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from textual.content import Content
from textual.screen import Screen

from whatloads.errors import UsageError
from whatloads.formats.text import visible_line
from whatloads.model import Context
from whatloads.project import Project
from whatloads.tui.screens.verification import Verification
from whatloads.tui.widgets.lines import shorten

if TYPE_CHECKING:
    from whatloads.verify.result import VerificationResult

_WIDEST_PROGRESS = 28


class Verifier:
    def __init__(self, screen: Screen[None], project: Project, show: Callable[[Content], None]) -> None:
        self._screen = screen
        self._project = project
        self._show = show
        self._thread: threading.Thread | None = None
        self._stop = threading.Event()
        self._verified: Context | None = None
        self._outcome: VerificationResult | None = None

    def toggle(self, context: Context) -> None:
        """The one key starts a run, stops it, or opens its outcome."""
        if self._outcome:
            self._screen.app.push_screen(Verification(self._outcome))
        elif self._thread and self._thread.is_alive():
            self._give_up("Verifying was stopped.")
        else:
            self._verified, self._stop = context, threading.Event()
            self._progress("starting")
            self._thread = threading.Thread(target=self._run, args=(context, self._stop))
            self._thread.start()

    def discard_if_outdated(self, context: Context | None) -> None:
        known = self._verified
        if known and context is not known and not (context and _is_same_answer(known, context)):
            self._give_up("" if self._outcome else "The answer changed, so verifying was stopped.")

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join()

    def _give_up(self, why: str, *, is_fault: bool = False) -> None:
        self._stop.set()
        self._verified = self._outcome = None
        self._show(Content(""))
        if why:
            self._screen.notify(why, title="Not verified", severity="error" if is_fault else "warning", timeout=12)

    def _progress(self, doing: str) -> None:
        self._show(Content.styled(f"◌ {shorten(visible_line(doing), _WIDEST_PROGRESS)}", "$text-accent"))

    def _finish(self, outcome: "VerificationResult") -> None:
        self._outcome = outcome
        if outcome.agrees:
            self._show(Content.styled(f"✓ verified {visible_line(outcome.installed_version)}", "bold $text-success"))
        else:
            self._show(Content.styled("✕ the agent differs", "bold $text-error"))
        said = "The agent sent what was predicted." if outcome.agrees else "The agent sent something else."
        self._screen.notify(f"{said} v shows the details.", severity="information" if outcome.agrees else "warning")

    def _run(self, context: Context, stop: threading.Event) -> None:
        from whatloads.verify.run import verify

        def on_the_screen(action: Callable[[], None]) -> None:
            self._screen.call_later(lambda: None if stop.is_set() else action())

        try:
            # The other project belongs to the model's thread.
            project = self._project.reopened()
            outcome = verify(
                project,
                context.scenario,
                progress=lambda doing: on_the_screen(lambda: self._progress(doing)),
                stop=stop,
            )
            on_the_screen(lambda: self._finish(outcome))
        except Exception as error:
            why = str(error) if isinstance(error, UsageError) else f"Internal error: {error!r}"
            on_the_screen(lambda: self._give_up(why, is_fault=True))


def _is_same_answer(one: Context, other: Context) -> bool:
    return (one.scenario, one.parts, one.files) == (other.scenario, other.parts, other.files)
