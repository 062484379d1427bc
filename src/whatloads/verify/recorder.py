"""A local HTTP server that stands in for the agent's model and records what the agent sends.

It answers with one tool call for each attachment and each skill, and then ends the turn. The last request contains the
whole prompt.
"""

import json
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from whatloads.verify.drivers.api import Json, Reply, call_id
from whatloads.verify.drivers.driver import Driver
from whatloads.verify.launch_setup import LaunchSetup

_NOT_FOUND = Reply("application/json", b"{}", status=404)
_BAD_REQUEST = Reply("application/json", b"{}", status=400)


class Recorder:
    def __init__(self, driver: Driver, setup: LaunchSetup) -> None:
        self._driver = driver
        self._lock = threading.Lock()
        self.actions = driver.model_actions(setup)
        self.requests: list[Json] = []
        """The requests of the main conversation, oldest first."""
        self.prompt: str | None = None
        """The text of the last request. It is None until the conversation has ended."""
        self.request_error = ""
        """The reason why a request to the model's URL could not be read, if that happened."""
        self.first_unknown_path: str | None = None
        """The first URL path, other than the model's, that the agent posted to."""

    @contextmanager
    def serving(self, listener: socket.socket) -> Iterator[None]:
        """Answers requests on `listener` from a background thread until the block ends."""
        recorder = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self) -> None:
                reply = recorder._reply(self.command, self.path.partition("?")[0], _read_body(self))
                self.send_response(reply.status)
                self.send_header("Content-Type", reply.content_type)
                self.send_header("Content-Length", str(len(reply.body)))
                self.end_headers()
                self.wfile.write(reply.body)

            do_GET = do_HEAD = do_POST = answer

            def log_message(self, *_: object, **__: object) -> None:
                pass

        with _QuietServer(("127.0.0.1", 0), Handler, bind_and_activate=False) as server:
            # The listener belongs to the agent's network namespace, so it replaces the server's own socket.
            server.socket.close()
            server.socket = listener
            threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
            try:
                yield
            finally:
                server.shutdown()

    def _reply(self, method: str, path: str, body: bytes) -> Reply:
        with self._lock:
            if method != "POST":
                return _NOT_FOUND
            if not path.endswith(self._driver.api.path):
                if self.first_unknown_path is None:
                    self.first_unknown_path = path
                return _NOT_FOUND
            try:
                return self._reply_as_model(body)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                self.request_error = f"{type(error).__name__}: {error}"
                return _BAD_REQUEST

    def _reply_as_model(self, body: bytes) -> Reply:
        api = self._driver.api
        request = json.loads(body)
        text = api.prompt_text(request)
        turn = len(self.requests)
        # A title or a subagent has a conversation of its own, which lacks the result of our last tool call.
        is_main_conversation = api.opens_conversation(request) if turn == 0 else call_id(turn - 1).encode() in body
        tool_call = None
        if is_main_conversation and self.prompt is None:
            self.requests.append(request)
            if turn == len(self.actions):
                self.prompt = text
            else:
                tool_call = self._driver.tool_call(self.actions[turn], text)
        return api.reply(request, tool_call, turn)


class _QuietServer(ThreadingHTTPServer):
    def handle_error(self, *_: object) -> None:
        """Prints nothing, because an agent that is killed normally disconnects in the middle of a request."""


def _read_body(handler: BaseHTTPRequestHandler) -> bytes:
    if handler.headers.get("Transfer-Encoding", "").lower() != "chunked":
        return handler.rfile.read(int(handler.headers.get("Content-Length") or 0))
    chunks = []
    while size := int(handler.rfile.readline().partition(b";")[0], 16):
        chunks.append(handler.rfile.read(size))
        handler.rfile.readline()
    return b"".join(chunks)
