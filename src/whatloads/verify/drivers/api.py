"""The model APIs that the recorder speaks. A request of another shape raises the error that reading it causes."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

Json = dict[str, Any]


class Call(NamedTuple):
    tool: str
    arguments: Json | str


class Reply(NamedTuple):
    kind: str
    body: bytes
    status: int = 200


def call_id(step: int) -> str:
    return f"call_whatloads_{step:03}"


class Api(ABC):
    path: str
    """How the address of the model ends."""

    def opens_conversation(self, request: Json) -> bool:
        """Side requests, such as one for a title, offer no tools."""
        return "tools" in request

    @abstractmethod
    def prompt(self, request: Json) -> str:
        """All text of a request, in the order in which the model reads it."""

    @abstractmethod
    def answer(self, request: Json, call: Call | None, step: int) -> Reply:
        """A call of a tool, or the end of the turn."""


class Messages(Api):
    """Anthropic's."""

    path = "/v1/messages"

    def prompt(self, request: Json) -> str:
        said = (text for message in request["messages"] for text in _texts(message["content"]))
        return "\n".join([*_texts(request["system"]), *map(_definition, request.get("tools", ())), *said])

    def answer(self, request: Json, call: Call | None, step: int) -> Reply:
        block: Json = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "done"}
        if call:
            block = {"type": "tool_use", "id": call_id(step), "name": call.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{step}", "type": "message", "role": "assistant", "model": request["model"]}
        return _stream(
            {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
            {"type": "message_stop"},
        )


class Responses(Api):
    """OpenAI's newer one."""

    path = "/v1/responses"

    def opens_conversation(self, request: Json) -> bool:
        return True

    def prompt(self, request: Json) -> str:
        texts = [*_texts(request.get("instructions")), *map(_definition, request.get("tools") or ())]
        for item in request["input"]:
            texts += [*map(_definition, item.get("tools", ())), *_texts(item.get("content") or item.get("output"))]
        return "\n".join(texts)

    def answer(self, request: Json, call: Call | None, step: int) -> Reply:
        item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
        if call and isinstance(call.arguments, str):
            item = {"type": "custom_tool_call", "call_id": call_id(step), "name": call.tool, "input": call.arguments}
        elif call:
            arguments = json.dumps(call.arguments)
            item = {"type": "function_call", "call_id": call_id(step), "name": call.tool, "arguments": arguments}
        return _stream(
            {"type": "response.created", "response": {"id": f"r{step}"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"r{step}"}},
        )


class ChatCompletions(Api):
    """OpenAI's older one."""

    path = "/v1/chat/completions"

    def prompt(self, request: Json) -> str:
        system = [message["content"] for message in request["messages"] if message["role"] == "system"]
        others = [message.get("content") for message in request["messages"] if message["role"] != "system"]
        return "\n".join([*_texts(system), *map(_definition, request.get("tools", ())), *_texts(others)])

    def answer(self, request: Json, call: Call | None, step: int) -> Reply:
        message: Json = {"role": "assistant", "content": "done"}
        if call:
            function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
            calls = [{"index": 0, "id": call_id(step), "type": "function", "function": function}]
            message = {"role": "assistant", "content": None, "tool_calls": calls}
        end = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
        if request.get("stream"):
            choices: list[Json] = [{"index": 0, "delta": message}, {**end, "delta": {}}]
            return _stream(*({"id": "1", "choices": [choice]} for choice in choices), last="data: [DONE]\n\n")
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        whole = {"id": "1", "object": "chat.completion", "created": 0, "model": request["model"], "usage": usage}
        return Reply("application/json", json.dumps({**whole, "choices": [{**end, "message": message}]}).encode())


class GenerateContent(Api):
    """Google's."""

    path = ":streamGenerateContent"

    def prompt(self, request: Json) -> str:
        texts = [*_texts(request["systemInstruction"]["parts"]), *map(_definition, request.get("tools", ()))]
        for part in (part for content in request["contents"] for part in content["parts"]):
            texts += _texts(list(part["functionResponse"]["response"].values()) if "functionResponse" in part else part)
        return "\n".join(texts)

    def answer(self, request: Json, call: Call | None, step: int) -> Reply:
        part: Json = {"text": "done"}
        if call:
            part = {"functionCall": {"id": call_id(step), "name": call.tool, "args": call.arguments}}
        return _stream({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]})


def _stream(*events: Json, last: str = "") -> Reply:
    text = ""
    for event in events:
        text += f"event: {event['type']}\n" if "type" in event else ""
        text += f"data: {json.dumps(event)}\n\n"
    return Reply("text/event-stream", (text + last).encode())


def _texts(content: str | Json | Iterable[Any] | None) -> Iterator[str]:
    if isinstance(content, str):
        yield content
    elif isinstance(content, dict) and content.get("type") == "tool_use":
        yield f"{content['name']}({json.dumps(content['input'], ensure_ascii=False)})"
    elif isinstance(content, dict):
        yield from _texts(content.get("text") or content.get("content"))
    else:
        for block in content or ():
            yield from _texts(block)


def _definition(value: Any) -> str:
    """Compact JSON whose strings are not escaped, since the user's own text can stand in them."""
    if isinstance(value, dict):
        return "{" + ",".join(f'"{key}":{_definition(item)}' for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(_definition, value))}]"
    if isinstance(value, str):
        return f'"{value}\n"' if "\n" in value else f'"{value}"'
    return json.dumps(value)
