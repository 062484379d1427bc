"""Reads requests and writes replies for each model API that the recorder supports.

Requests are not validated. One with an unknown shape raises an error such as `KeyError`, which the recorder reports.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

Json = dict[str, Any]


class ToolCall(NamedTuple):
    tool: str
    arguments: Json | str


class Reply(NamedTuple):
    content_type: str
    body: bytes
    status: int = 200


def call_id(turn: int) -> str:
    """Returns the id of the recorder's tool call in a turn. Turns count from 0."""
    return f"call_whatloads_{turn:03}"


class ModelApi(ABC):
    path: str
    """The model's URL ends with this path."""

    def opens_conversation(self, request: Json) -> bool:
        """Tells whether a request starts the main conversation. Side requests, such as for a title, have no tools."""
        return "tools" in request

    @abstractmethod
    def prompt_text(self, request: Json) -> str:
        """Returns all text of a request, in the order in which the model reads it."""

    @abstractmethod
    def reply(self, request: Json, call: ToolCall | None, turn: int) -> Reply:
        """Returns a reply that calls a tool, or that ends the conversation if `call` is None."""


class Messages(ModelApi):
    """Implements Anthropic's Messages API."""

    path = "/v1/messages"

    def prompt_text(self, request: Json) -> str:
        chat = (text for message in request["messages"] for text in _texts(message["content"]))
        return "\n".join([*_texts(request["system"]), *map(_tool_text, request.get("tools", ())), *chat])

    def reply(self, request: Json, call: ToolCall | None, turn: int) -> Reply:
        block: Json = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "done"}
        if call:
            block = {"type": "tool_use", "id": call_id(turn), "name": call.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "model": request["model"]}
        return _event_stream(
            {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
            {"type": "message_stop"},
        )


class Responses(ModelApi):
    """Implements OpenAI's Responses API."""

    path = "/v1/responses"

    def opens_conversation(self, request: Json) -> bool:
        return True

    def prompt_text(self, request: Json) -> str:
        texts = [*_texts(request.get("instructions")), *map(_tool_text, request.get("tools") or ())]
        for item in request["input"]:
            texts += [*map(_tool_text, item.get("tools", ())), *_texts(item.get("content") or item.get("output"))]
        return "\n".join(texts)

    def reply(self, request: Json, call: ToolCall | None, turn: int) -> Reply:
        item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
        if call and isinstance(call.arguments, str):
            item = {"type": "custom_tool_call", "call_id": call_id(turn), "name": call.tool, "input": call.arguments}
        elif call:
            arguments = json.dumps(call.arguments)
            item = {"type": "function_call", "call_id": call_id(turn), "name": call.tool, "arguments": arguments}
        return _event_stream(
            {"type": "response.created", "response": {"id": f"r{turn}"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"r{turn}"}},
        )


class ChatCompletions(ModelApi):
    """Implements OpenAI's Chat Completions API."""

    path = "/v1/chat/completions"

    def prompt_text(self, request: Json) -> str:
        system = [message["content"] for message in request["messages"] if message["role"] == "system"]
        others = [message.get("content") for message in request["messages"] if message["role"] != "system"]
        return "\n".join([*_texts(system), *map(_tool_text, request.get("tools", ())), *_texts(others)])

    def reply(self, request: Json, call: ToolCall | None, turn: int) -> Reply:
        message: Json = {"role": "assistant", "content": "done"}
        if call:
            function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
            calls = [{"index": 0, "id": call_id(turn), "type": "function", "function": function}]
            message = {"role": "assistant", "content": None, "tool_calls": calls}
        end = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
        if request.get("stream"):
            choices: list[Json] = [{"index": 0, "delta": message}, {**end, "delta": {}}]
            return _event_stream(
                *({"id": "1", "choices": [choice]} for choice in choices), terminator="data: [DONE]\n\n"
            )
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        completion = {"id": "1", "object": "chat.completion", "created": 0, "model": request["model"], "usage": usage}
        return Reply("application/json", json.dumps({**completion, "choices": [{**end, "message": message}]}).encode())


class GenerateContent(ModelApi):
    """Implements Google's Gemini API."""

    path = ":streamGenerateContent"

    def prompt_text(self, request: Json) -> str:
        texts = [*_texts(request["systemInstruction"]["parts"]), *map(_tool_text, request.get("tools", ()))]
        for content in request["contents"]:
            for part in content["parts"]:
                if "functionResponse" in part:
                    texts += _texts(list(part["functionResponse"]["response"].values()))
                else:
                    texts += _texts(part)
        return "\n".join(texts)

    def reply(self, request: Json, call: ToolCall | None, turn: int) -> Reply:
        part: Json = {"text": "done"}
        if call:
            part = {"functionCall": {"id": call_id(turn), "name": call.tool, "args": call.arguments}}
        return _event_stream({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]})


def _event_stream(*events: Json, terminator: str = "") -> Reply:
    """Returns a reply of server-sent events."""
    text = ""
    for event in events:
        if "type" in event:
            text += f"event: {event['type']}\n"
        text += f"data: {json.dumps(event)}\n\n"
    return Reply("text/event-stream", (text + terminator).encode())


def _texts(content: str | Json | Iterable[Any] | None) -> Iterator[str]:
    """Yields the texts in a message's content, which is a string, a block or a list of either."""
    if isinstance(content, str):
        yield content
    elif isinstance(content, dict) and content.get("type") == "tool_use":
        yield f"{content['name']}({json.dumps(content['input'], ensure_ascii=False)})"
    elif isinstance(content, dict):
        yield from _texts(content.get("text") or content.get("content"))
    else:
        for block in content or ():
            yield from _texts(block)


def _tool_text(value: Any) -> str:
    """Formats a tool's definition as compact JSON. Strings are not escaped, because they can hold a file's text."""
    if isinstance(value, dict):
        return "{" + ",".join(f'"{key}":{_tool_text(item)}' for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(_tool_text, value))}]"
    if isinstance(value, str):
        return f'"{value}\n"' if "\n" in value else f'"{value}"'
    return json.dumps(value)
