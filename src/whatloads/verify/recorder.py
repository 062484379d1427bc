"""The stand-in for the model. It reads each attachment, asks for each skill, stops, and keeps what it was sent."""

import json
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from whatloads.verify.drivers.api import Json, Reply, call_id
from whatloads.verify.drivers.driver import Driver
from whatloads.verify.launch_setup import Scene

_NOT_FOUND = Reply("application/json", b"{}", 404)


class Recorder:
    def __init__(self, driver: Driver, scene: Scene) -> None:
        self._driver = driver
        self._lock = threading.Lock()
        self.steps = driver.steps(scene)
        self.requests: list[Json] = []
        """Those of the main conversation, oldest first."""
        self.prompt: str | None = None
        """The last request's text, once the conversation has reached its end."""
        self.fault = ""
        """What was wrong with a request to the model's address."""
        self.strays: dict[str, None] = {}
        """Other addresses that were posted to."""

    @contextmanager
    def serving(self, listener: socket.socket) -> Iterator[None]:
        recorder = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self) -> None:
                reply = recorder.reply(self.command, self.path.partition("?")[0], b"".join(_body(self)))
                self.send_response(reply.status)
                self.send_header("Content-Type", reply.kind)
                self.send_header("Content-Length", str(len(reply.body)))
                self.end_headers()
                self.wfile.write(reply.body)

            do_GET = do_HEAD = do_POST = answer

            def log_message(self, *_: object, **__: object) -> None:
                pass

        with _QuietServer(("127.0.0.1", 0), Handler, bind_and_activate=False) as server:
            server.socket.close()
            server.socket = listener
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield
            finally:
                server.shutdown()

    def reply(self, method: str, path: str, raw: bytes) -> Reply:
        with self._lock:
            if method != "POST":
                return _NOT_FOUND
            if not path.endswith(self._driver.api.path):
                self.strays[path] = None
                return _NOT_FOUND
            try:
                return self._next_turn(json.loads(raw), raw)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                self.fault = f"{type(error).__name__}: {error}"
                return _NOT_FOUND._replace(status=400)

    def _next_turn(self, request: Json, raw: bytes) -> Reply:
        api, step = self._driver.api, len(self.requests)
        text = api.prompt(request)
        # A title or a subagent has a conversation of its own, which lacks the answer to our last call.
        is_main = call_id(step - 1).encode() in raw if step else api.opens_conversation(request)
        if not is_main or self.prompt is not None:
            return api.answer(request, None, step)
        self.requests.append(request)
        if step == len(self.steps):
            self.prompt = text
            return api.answer(request, None, step)
        return api.answer(request, self._driver.call(self.steps[step], text), step)


class _QuietServer(ThreadingHTTPServer):
    def handle_error(self, *_: object) -> None:
        """An agent that is ended hangs up in the middle of a request."""


def _body(handler: BaseHTTPRequestHandler) -> Iterator[bytes]:
    if handler.headers.get("Transfer-Encoding", "").lower() != "chunked":
        yield handler.rfile.read(int(handler.headers.get("Content-Length") or 0))
        return
    while size := int(handler.rfile.readline().partition(b";")[0], 16):
        yield handler.rfile.read(size)
        handler.rfile.readline()
