"""`Idempotency-Key`: the key, the work and its answer are committed together, or not at all."""

from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from typing import Any

from flask import Response, make_response, request
from psycopg.types.json import Jsonb

from pitbook.errors import ConflictError, InvalidError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.web.bodies import MEGABYTE, spool_body
from pitbook.web.routes import current_book

HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 255
KEPT_DAYS = 30

_CLAIM = """
    INSERT INTO idempotency_keys (sender, key, fingerprint) VALUES (%s, %s, %s)
    ON CONFLICT DO NOTHING
"""
_WHERE = "WHERE sender = %s AND key = %s"


class _NotKeptError(Exception):
    def __init__(self, response: Response) -> None:
        self.response = response


def idempotent(view: Callable[..., Any], sender: Callable[[], str]) -> Callable[..., Any]:
    @wraps(view)
    def once(**arguments: Any) -> Any:
        key = request.headers.get(HEADER)
        if key is None or request.method != "POST":
            return view(**arguments)
        if not (1 <= len(key) <= MAX_KEY_LENGTH and key.isprintable()):
            raise InvalidError(f"A key has 1 to {MAX_KEY_LENGTH} printable characters.", HEADER)
        claim, fingerprint = (sender(), key), _fingerprint()
        try:
            with current_book().transaction() as connection:
                # A retry that races the first request waits here for it to commit.
                if not connection.execute(_CLAIM, (*claim, fingerprint)).rowcount:
                    return _first_answer(connection, claim, fingerprint)
                return _keep(connection, claim, make_response(view(**arguments)))
        except _NotKeptError as refused:
            return refused.response

    return once


def forget_old_keys(book: Book) -> None:
    query = "DELETE FROM idempotency_keys WHERE claimed_at < now() - make_interval(days => %s)"
    with book.connection() as connection:
        connection.execute(query, (KEPT_DAYS,))


def _keep(connection: Connection, claim: tuple[str, str], response: Response) -> Response:
    if response.status_code >= 400:
        raise _NotKeptError(response)
    connection.execute(
        f"UPDATE idempotency_keys SET status = %s, headers = %s, body = %s {_WHERE}",
        (response.status_code, Jsonb(dict(response.headers)), response.get_data(), *claim),
    )
    return response


def _first_answer(connection: Connection, claim: tuple[str, str], fingerprint: bytes) -> Response:
    query = f"SELECT fingerprint, status, headers, body FROM idempotency_keys {_WHERE}"
    ((first_fingerprint, status, headers, body),) = connection.execute(query, claim).fetchall()
    if first_fingerprint != fingerprint:
        raise ConflictError("This key was used for another request. Give a new one.", HEADER)
    return Response(body, status, {**headers, "Idempotent-Replayed": "true"})


def _fingerprint() -> bytes:
    digest = sha256(repr((request.path, sorted(request.args.items(multi=True)))).encode())
    files = [spool_body()]
    if request.mimetype == "multipart/form-data" and request.files:
        # A client picks a new boundary each time, so the parts count and the bytes do not.
        digest.update(repr(sorted(request.form.items(multi=True))).encode())
        files = [upload.stream for upload in request.files.values()]
    for file in files:
        file.seek(0)
        while part := file.read(MEGABYTE):
            digest.update(part)
        file.seek(0)
    return digest.digest()
