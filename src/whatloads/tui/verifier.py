"""Runs `verify` in the background, and keeps its result until the prompt changes."""

import threading
from collections.abc import Callable
from contextvars import copy_context
from typing import TYPE_CHECKING

from textual.content import Content
from textual.screen import Screen

from whatloads.errors import UsageError
from whatloads.formats.text import visible_line
from whatloads.model import Context
from whatloads.presentation.fitting import shorten
from whatloads.project import Project
from whatloads.tui.screens.verification import Verification

if TYPE_CHECKING:
    from whatloads.verify.result import VerificationResult

_PROGRESS_WIDTH = 28


class Verifier:
    def __init__(self, screen: Screen[None], project: Project, show: Callable[[Content], None]) -> None:
        self._screen = screen
        self._project = project
        self._show = show
        self._thread: threading.Thread | None = None
        self._stop = threading.Event()
        self._verified: Context | None = None
        self._result: VerificationResult | None = None

    def toggle(self, context: Context) -> None:
        """Start a run, stop the one in progress, or show the result of the last one."""
        if self._result:
            self._screen.app.push_screen(Verification(self._result))
        elif self._thread and self._thread.is_alive():
            self._reset("Verifying was stopped.")
        else:
            self._verified, self._stop = context, threading.Event()
            self._show_progress("starting")
            self._thread = threading.Thread(target=copy_context().run, args=(self._run, context, self._stop))
            self._thread.start()

    def discard_if_outdated(self, context: Context | None) -> None:
        verified = self._verified
        if verified and context is not verified and not (context and _has_same_prompt(verified, context)):
            self._reset("" if self._result else "The prompt changed, so verifying was stopped.")

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join()

    def _reset(self, message: str, *, is_error: bool = False) -> None:
        self._stop.set()
        self._verified = self._result = None
        self._show(Content(""))
        if message:
            self._screen.notify(message, title="Not verified", severity="error" if is_error else "warning", timeout=12)

    def _show_progress(self, activity: str) -> None:
        self._show(Content.styled(f"◌ {shorten(visible_line(activity), _PROGRESS_WIDTH)}", "$text-accent"))

    def _finish(self, result: "VerificationResult") -> None:
        self._result = result
        if result.agrees:
            self._show(Content.styled(f"✓ verified {visible_line(result.installed_version)}", "bold $text-success"))
        else:
            self._show(Content.styled("✕ the agent differs", "bold $text-error"))
        summary = "The agent sent what was predicted." if result.agrees else "The agent sent something else."
        self._screen.notify(f"{summary} v shows the details.", severity="information" if result.agrees else "warning")

    def _run(self, context: Context, stop: threading.Event) -> None:
        from whatloads.verify.run import verify

        def call_on_screen(action: Callable[[], None]) -> None:
            self._screen.call_later(lambda: None if stop.is_set() else action())

        try:
            # The app's own project belongs to the worker's thread.
            project = self._project.reopened()
            result = verify(
                project,
                context.scenario,
                progress=lambda activity: call_on_screen(lambda: self._show_progress(activity)),
                stop=stop,
            )
            call_on_screen(lambda: self._finish(result))
        except Exception as error:
            message = str(error) if isinstance(error, UsageError) else f"Internal error: {error!r}"
            call_on_screen(lambda: self._reset(message, is_error=True))


def _has_same_prompt(first: Context, second: Context) -> bool:
    return (first.scenario, first.parts, first.files) == (second.scenario, second.parts, second.files)
