"""Reading a request's body within its route's limit."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TypeVar

from flask import Response, current_app, g, request
from gunicorn.http.errors import ParseException
from werkzeug.exceptions import ClientDisconnected, RequestEntityTooLarge

from pitbook.errors import InvalidError, RefusalError, TooLargeError
from pitbook_domain.errors import Message

MEGABYTE = 1 << 20
MAX_BODY_BYTES = 8 * MEGABYTE
# A client that is still sending when the socket closes sees a reset in place of the answer.
_DRAIN_SECONDS = 20

View = TypeVar("View", bound=Callable[..., Any])


def body_limit(size_bytes: int) -> Callable[[View], View]:
    """Let one route or page take another size of body than the usual."""

    def mark(view: View) -> View:
        vars(view)["body_limit"] = size_bytes
        return view

    return mark


def apply_limit() -> None:
    # One more, because werkzeug cannot tell a chunked body that ends at its limit from a longer.
    request.max_content_length = _limit() + 1


def read_body() -> bytes:
    if "body" not in g:
        g.body = b"".join(_parts())
    return bytes(g.body)


def spool_body() -> IO[bytes]:
    """The body as a seekable file, at its start. The request can still be read as usual."""
    if "spooled" not in g:
        g.spooled = SpooledTemporaryFile(MAX_BODY_BYTES)  # noqa: SIM115 - closed by `discard_body`
        for part in _parts():
            g.spooled.write(part)
        request.stream = g.spooled
    spooled: IO[bytes] = g.spooled
    spooled.seek(0)
    return spooled


def uploaded_file() -> IO[bytes]:
    """The body, or the one file of a multipart body."""
    body = spool_body()
    if request.mimetype != "multipart/form-data":
        return body
    files = [file for _, file in request.files.items(multi=True)]
    for name in request.form:
        raise InvalidError(Message("Send only the file, and the rest in the query."), name[:64])
    if len(files) != 1:
        raise InvalidError(Message("Send one file."), "file")
    return files[0].stream


def discard_body(_error: BaseException | None = None) -> None:
    if spooled := g.pop("spooled", None):
        spooled.close()


def too_large() -> TooLargeError:
    return TooLargeError(
        Message("The body is over this route's limit of {limit} MB.", limit=_limit() // MEGABYTE)
    )


def drain_after(response: Response) -> Response:
    """Answer at once, and then read what is left of a refused body, for a while."""
    if response.status_code >= 400 and request.environ.get("wsgi.input_terminated"):
        response.call_on_close(partial(_drain, request.environ["wsgi.input"]))
    return response


def _drain(body: IO[bytes]) -> None:
    deadline = time.monotonic() + _DRAIN_SECONDS
    with suppress(OSError, ParseException):
        while time.monotonic() < deadline and body.read(MEGABYTE):
            pass


def _parts() -> Iterator[bytes]:
    promised, limit, size = request.content_length or 0, _limit(), 0
    try:
        while part := request.stream.read(min(promised or MEGABYTE, MEGABYTE)):
            size += len(part)
            if size > limit:
                raise too_large()
            yield part
    except RequestEntityTooLarge:
        raise too_large() from None
    except ClientDisconnected:
        raise RefusalError(Message("The body was cut off before its end.")) from None
    # gunicorn ends a body where the sender hung up, and whole lines would pass for the whole.
    if size < promised:
        raise RefusalError(
            Message(
                "The body was cut off after {size:,} of its {promised:,} bytes.",
                size=size,
                promised=promised,
            )
        )


def _limit() -> int:
    view = current_app.view_functions.get(request.endpoint or "")
    return int(getattr(view, "body_limit", MAX_BODY_BYTES))
