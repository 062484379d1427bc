"""Turns the signals that end a process into an exception, so that `with` and `finally` blocks clean up."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")


class Terminated(BaseException):
    """A signal asked the process to end."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.exit_code = 128 + number


@dataclass
class _State:
    received: int | None = None
    ask_to_stop: Callable[[], None] | None = None
    """While this is set, a signal calls it instead of raising."""


_state = _State()


@contextmanager
def handled() -> Iterator[None]:
    """In this block the first signal raises `Terminated`. Later ones are ignored, so that the clean-up can finish."""
    previous_handlers = {}
    if threading.current_thread() is threading.main_thread():
        for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
            if signal.getsignal(number) not in (signal.SIG_IGN, None):  # nohup ignores SIGHUP on purpose
                previous_handlers[number] = signal.signal(number, _handle)
    try:
        yield
    finally:
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)
        _state.received = None


@contextmanager
def deferred(ask_to_stop: Callable[[], None] = lambda: None) -> Iterator[None]:
    """In this block a signal only calls `ask_to_stop`, on another thread. `Terminated` is raised at its end."""
    with _responding_with(ask_to_stop):
        yield


@contextmanager
def allowed() -> Iterator[None]:
    """Let a signal interrupt this part of a `deferred` block."""
    with _responding_with(None):
        yield


@contextmanager
def _responding_with(ask_to_stop: Callable[[], None] | None) -> Iterator[None]:
    outer, _state.ask_to_stop = _state.ask_to_stop, ask_to_stop
    try:
        _raise_if_received()
        yield
    finally:
        _state.ask_to_stop = outer
        _raise_if_received()


def _raise_if_received() -> None:
    if _state.received is not None:
        raise Terminated(_state.received)


def _handle(number: int, _frame: object) -> None:
    if _state.received is not None:
        return
    _state.received = number
    if _state.ask_to_stop is None:
        raise Terminated(number)
    # The interrupted code may hold a lock that the callback needs.
    threading.Thread(target=_state.ask_to_stop, daemon=True).start()
