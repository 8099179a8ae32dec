"""What every request passes through, whichever route answers it."""

from decimal import Decimal
from typing import Any

import msgspec
from flask import Flask, Response, request
from flask.json.provider import JSONProvider

from pitbook.errors import InvalidError
from pitbook.web.bodies import apply_limit, discard_body, drain_after
from pitbook.web.problems import answer_problem
from pitbook_domain.errors import Message

_SAFE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class ExactJson(JSONProvider):
    """No number passes through a float on the way in or out."""

    _encode = msgspec.json.Encoder(enc_hook=str, decimal_format="number").encode
    _decode = msgspec.json.Decoder(float_hook=Decimal).decode

    def dumps(self, obj: Any, **_options: Any) -> str:
        return self._encode(obj).decode()

    def loads(self, s: str | bytes, **_options: Any) -> Any:
        try:
            return self._decode(s)
        except (msgspec.DecodeError, RecursionError, ArithmeticError) as error:
            raise ValueError(str(error)) from None


def install(app: Flask) -> None:
    app.json = ExactJson(app)
    app.before_request(_screen_request)
    app.after_request(_add_safe_headers)
    app.after_request(drain_after)
    app.teardown_request(discard_body)
    app.register_error_handler(Exception, answer_problem)


def _screen_request() -> None:
    apply_limit()
    if "\x00" in request.path:
        raise InvalidError(Message("The path holds a NUL character."), "path")
    if b"%00" in request.query_string or b"\x00" in request.query_string:
        raise InvalidError(Message("The query holds a NUL character."), "query")


def _add_safe_headers(response: Response) -> Response:
    for name, value in _SAFE_HEADERS.items():
        response.headers.setdefault(name, value)
    return response
