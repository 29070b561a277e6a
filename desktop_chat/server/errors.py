"""Refusals and failures, in the shape of OpenAI's errors."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from desktop_chat.chat.app import explain
from desktop_chat.core.errors import UserError
from desktop_chat.core.logs import log_failure

_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class Refusal(HTTPException):
    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        *,
        param: str | None = None,
        headers: dict[str, str] | None = None,
    ) -> None:
        super().__init__(status, message, headers)
        self.code, self.param = code, param


def refusal_for(error: Exception, *, is_guest: bool) -> Refusal:
    """A failure is logged, and only its owner hears what or where it is."""
    log_failure(error)
    cause = str(error) if isinstance(error, UserError) else explain(error)
    told = cause if cause and not is_guest else "Desktop Chat could not answer. Try again."
    return Refusal(500, "server_error", told)


def error_response(_: Request | None, error: Exception) -> JSONResponse:
    assert isinstance(error, HTTPException)
    status = error.status_code
    record = {
        "message": error.detail,
        "type": "server_error" if status >= 500 else _TYPES.get(status, "invalid_request_error"),
        "param": error.param if isinstance(error, Refusal) else None,
        "code": error.code if isinstance(error, Refusal) else None,
    }
    return JSONResponse({"error": record}, status, error.headers)
