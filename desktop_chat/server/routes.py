"""The endpoint's addresses."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from desktop_chat.chat.app import App
from desktop_chat.chat.personas import ensure_starters, persona_named
from desktop_chat.chat.remote import transcript
from desktop_chat.core.records import Persona
from desktop_chat.server import wire
from desktop_chat.server.access import Holder
from desktop_chat.server.errors import Refusal, error_response, refusal_for
from desktop_chat.server.guard import LOCAL_ORIGIN, Gate, LocalOnly, limited_body

T = TypeVar("T")
Submit = Callable[[Callable[[App], Any]], Future[Any]]
"""Queues a job for the thread that has the App. It is called on the server's thread."""

# Some apps add /v1 to the address that they are given, and others do not.
_PREFIXES = ("/v1", "/v1/v1")


def make_application(submit: Submit) -> Starlette:
    handlers = _Handlers(submit)
    paths = (
        ("/models", handlers.models, "GET"),
        ("/models/{name:path}", handlers.model, "GET"),
        ("/chat/completions", handlers.complete, "POST"),
    )
    cors = Middleware(
        CORSMiddleware, allow_origin_regex=LOCAL_ORIGIN, allow_methods=["*"], allow_headers=["*"]
    )
    return Starlette(
        routes=[
            Route(prefix + path, handler, methods=[method])
            for prefix in _PREFIXES
            for path, handler, method in paths
        ],
        middleware=[Middleware(LocalOnly), cors],
        exception_handlers={HTTPException: error_response, ClientDisconnect: lambda *_: Response()},
    )


class _Handlers:
    def __init__(self, submit: Submit) -> None:
        self._submit, self._gate = submit, Gate()

    async def models(self, request: Request) -> Response:
        with self._gate.admitting(request) as holder:
            personas = await self._run(holder, lambda app: ensure_starters(app.db))
        return JSONResponse({"object": "list", "data": list(map(wire.model_record, personas))})

    async def model(self, request: Request) -> Response:
        with self._gate.admitting(request) as holder:
            persona = await self._persona(holder, request.path_params["name"])
        return JSONResponse(wire.model_record(persona))

    async def complete(self, request: Request) -> Response:
        with self._gate.admitting(request) as holder:
            asked = wire.read_request(await limited_body(request))
            persona = await self._persona(holder, asked.model)
            wanted = transcript.Request(
                asked.transcript,
                is_guest=holder == "guest",
                # OpenAI's own clients count their retries in this header.
                is_retry=request.headers.get("x-stainless-retry-count", "0") != "0",
                wants_json=asked.wants_json,
                seed=asked.seed,
            )
            reply = await self._run(holder, lambda app: app.remote.answer(persona, wanted))
        if not asked.stream:
            return JSONResponse(wire.completion(asked, persona, reply))
        # A reply is checked as a whole before any of it is shown, so there is nothing to wait for.
        stream = "".join(wire.events(asked, persona, reply))
        return Response(stream, 200, {"Cache-Control": "no-store"}, "text/event-stream")

    async def _persona(self, holder: Holder, name: str) -> Persona:
        def find(app: App) -> Persona | None:
            ensure_starters(app.db)
            return persona_named(app.db, name)

        if persona := await self._run(holder, find):
            return persona
        problem = f'There is no persona named "{name[:100]}". /v1/models lists them.'
        raise Refusal(404, "model_not_found", problem, param="model")

    async def _run(self, holder: Holder, job: Callable[[App], T]) -> T:
        try:
            result: T = await asyncio.wrap_future(self._submit(job))
        except Exception as error:
            raise refusal_for(error, is_guest=holder == "guest") from error
        return result
