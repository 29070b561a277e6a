"""Reading and writing the JSON of OpenAI's chat API."""

import json
import re
import secrets
import time
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError, field_validator

from desktop_chat.chat.remote import Speaker, Transcript
from desktop_chat.core.errors import UserError
from desktop_chat.core.records import Persona, checked_message
from desktop_chat.server.errors import Refusal

Json = dict[str, Any]
_SPEAKERS: dict[str, Speaker] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
}


class _Part(BaseModel):
    type: str
    text: str = ""


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: list[_Part] = []

    @field_validator("content", mode="before")
    @classmethod
    def _as_parts(cls, content: object) -> object:
        return [{"type": "text", "text": content}] if isinstance(content, str) else content or []

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content if part.type == "text")


class Asked(BaseModel):
    """A request for a completion. Its other fields are accepted, and change nothing."""

    model: str
    messages: list[_Message] = Field(min_length=1)
    stream: bool | None = None
    stream_options: Json | None = None
    response_format: Json | None = None
    n: Literal[1] | None = None
    seed: int | None = None

    @property
    def transcript(self) -> Transcript:
        spoken = (each for each in self.messages if each.role in _SPEAKERS)
        return Transcript.of((_SPEAKERS[each.role], each.text) for each in spoken)

    @property
    def wants_json(self) -> bool:
        return (self.response_format or {}).get("type") in ("json_object", "json_schema")


def read_request(body: bytes) -> Asked:
    try:
        # A client that cuts a text short can leave half an emoji, which pydantic's parser refuses.
        whole = json.dumps(json.loads(body), ensure_ascii=False).encode(errors="replace")
        asked = Asked.model_validate_json(whole)
    except ValidationError as error:
        first = error.errors()[0]
        param = ".".join(map(str, first["loc"])) or None
        problem = f"{param or 'The request'}: {first['msg']}."
        raise Refusal(400, "invalid_value", problem, param=param) from error
    except (ValueError, RecursionError) as error:
        raise Refusal(400, "invalid_json", "The request is not valid JSON in UTF-8.") from error
    _check_last_message(asked)
    return asked


def _check_last_message(asked: Asked) -> None:
    """A system prompt may come last, as when an app asks for a summary of what is above it."""
    transcript, last = asked.transcript, asked.messages[-1]
    is_order = _SPEAKERS.get(last.role) == "system" and last.text.strip() and transcript.exchanges
    try:
        if last.role == "user":
            checked_message(last.text)
        if transcript.awaits_reply:
            checked_message(transcript.new_text())
        elif not is_order:
            raise UserError("The messages must end with one from the user.")
    except UserError as error:
        raise Refusal(400, "invalid_message", str(error), param="messages") from error


def model_record(persona: Persona) -> Json:
    return {"id": persona.name, "object": "model", "created": 0, "owned_by": "desktop-chat"}


def completion(asked: Asked, persona: Persona, reply: str) -> Json:
    message = {"role": "assistant", "content": reply, "refusal": None}
    choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": "stop"}
    return {**_head("chat.completion", persona), "choices": [choice], "usage": _usage(asked, reply)}


def events(asked: Asked, persona: Persona, reply: str) -> Iterator[str]:
    """The reply as server-sent events, a word to each."""
    head = _head("chat.completion.chunk", persona)
    words = ({"content": word} for word in re.findall(r"\s*\S+|\s+", reply))
    for delta in ({"role": "assistant", "content": ""}, *words, {}):
        choice = {"index": 0, "delta": delta, "finish_reason": None if delta else "stop"}
        yield _event({**head, "choices": [choice]})
    if (asked.stream_options or {}).get("include_usage"):
        yield _event({**head, "choices": [], "usage": _usage(asked, reply)})
    yield "data: [DONE]\n\n"


def _event(record: Json) -> str:
    return f"data: {json.dumps(record)}\n\n"


def _head(kind: str, persona: Persona) -> Json:
    name = f"chatcmpl-{secrets.token_hex(12)}"
    return {"id": name, "object": kind, "created": int(time.time()), "model": persona.name}


def _usage(asked: Asked, reply: str) -> Json:
    """In words: several networks read a turn, each in tokens of its own."""
    read, written = sum(len(each.text.split()) for each in asked.messages), len(reply.split())
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
