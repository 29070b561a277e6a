"""Who may ask, and how much."""

import math
import re
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from desktop_chat.server.access import Holder, load_access
from desktop_chat.server.errors import Refusal, error_response

MAX_BODY_BYTES = 1_000_000
REQUESTS_A_MINUTE: dict[Holder, int] = {"owner": 300, "guest": 120}
MOST_WAITING = 16
"""For each key, so that guests cannot bury the owner's messages."""

_LOCAL_HOST = r"(?i:localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?"
LOCAL_ORIGIN = rf"[a-z]+://{_LOCAL_HOST}"


class LocalOnly:
    """Refuses web pages from elsewhere, even one that has pointed its own name at this machine."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, app = Headers(scope=scope), self._app
        if not re.fullmatch(_LOCAL_HOST, headers.get("host", "")):
            problem = "The endpoint answers only as 127.0.0.1 or localhost."
            app = error_response(None, Refusal(403, "foreign_host", problem))
        elif not all(re.fullmatch(LOCAL_ORIGIN, each) for each in headers.getlist("origin")):
            problem = "Only a page that is served from this computer may use the endpoint."
            app = error_response(None, Refusal(403, "foreign_origin", problem))
        await app(scope, receive, send)


class Gate:
    """Checks keys and counts their requests. Use it on the server's thread."""

    def __init__(self) -> None:
        self._times: defaultdict[Holder, deque[float]] = defaultdict(deque)
        self._waiting: Counter[Holder] = Counter()

    @contextmanager
    def admitting(self, request: Request) -> Iterator[Holder]:
        holder = _holder(request)
        self._count(holder)
        self._waiting[holder] += 1
        try:
            yield holder
        finally:
            self._waiting[holder] -= 1

    def _count(self, holder: Holder) -> None:
        times, now, most = self._times[holder], time.monotonic(), REQUESTS_A_MINUTE[holder]
        while times and now - times[0] >= 60:
            times.popleft()
        if len(times) >= most:
            raise _too_many(f"{most} requests a minute", math.ceil(times[0] + 60 - now))
        if self._waiting[holder] >= MOST_WAITING:
            raise _too_many(f"{MOST_WAITING} requests at once", 1)
        times.append(now)


async def limited_body(request: Request) -> bytes:
    """Starlette's own limit answers in plain text, which clients cannot read as an error."""
    body = b""
    if int(request.headers.get("content-length", 0)) <= MAX_BODY_BYTES:
        async for piece in request.stream():
            if len(body := body + piece) > MAX_BODY_BYTES:
                break
        else:
            return body
    problem = f"A request can have {MAX_BODY_BYTES:,} bytes at most. Send fewer earlier messages."
    raise Refusal(413, "request_too_large", problem)


def _holder(request: Request) -> Holder:
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    access = load_access()
    if access and scheme.lower() == "bearer" and (holder := access.holder_of(key.strip())):
        return holder
    problem = "The key is missing or wrong. Desktop Chat shows it in Settings, and when it serves."
    raise Refusal(401, "invalid_api_key", problem, headers={"WWW-Authenticate": "Bearer"})


def _too_many(limit: str, wait_s: int) -> Refusal:
    problem = f"This key is limited to {limit}. Try again in {wait_s} s."
    return Refusal(429, "rate_limit_exceeded", problem, headers={"Retry-After": str(wait_s)})
