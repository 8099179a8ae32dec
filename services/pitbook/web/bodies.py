"""Reading a request's body within its route's limit."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TypeVar

from flask import current_app, g, request
from werkzeug.exceptions import RequestEntityTooLarge

from pitbook.errors import TooLargeError

MEGABYTE = 1 << 20
MAX_BODY_BYTES = 8 * MEGABYTE
# A client that is still sending when the socket closes sees a reset in place of the answer.
_DRAIN_BYTES = 64 * MEGABYTE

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
        copyfileobj(request.stream, g.spooled)
        if g.spooled.tell() > _limit():
            raise too_large()
        request.stream = g.spooled
    spooled: IO[bytes] = g.spooled
    spooled.seek(0)
    return spooled


def discard_body(_error: BaseException | None = None) -> None:
    if spooled := g.pop("spooled", None):
        spooled.close()


def too_large() -> TooLargeError:
    return TooLargeError(f"The body is over this route's limit of {_limit() // MEGABYTE} MB.")


def drain() -> None:
    """Read what is left of a refused body, within reason, so that the client hears the refusal."""
    if not request.environ.get("wsgi.input_terminated") or (
        (request.content_length or 0) > _DRAIN_BYTES
    ):
        return
    with suppress(OSError):
        for _ in range(_DRAIN_BYTES // MEGABYTE):
            if not request.environ["wsgi.input"].read(MEGABYTE):
                return


def _parts() -> Iterator[bytes]:
    left = _limit()
    try:
        while part := request.stream.read(min(request.content_length or MEGABYTE, MEGABYTE)):
            left -= len(part)
            if left < 0:
                raise too_large()
            yield part
    except RequestEntityTooLarge:
        raise too_large() from None


def _limit() -> int:
    view = current_app.view_functions.get(request.endpoint or "")
    return int(getattr(view, "body_limit", MAX_BODY_BYTES))
