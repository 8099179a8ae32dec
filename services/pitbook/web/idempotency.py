"""Acting once on a request's key: the key, the work and its answer are committed together.

A program sends its key as `Idempotency-Key`, and a form of the console in a hidden field.
"""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial, wraps
from hashlib import sha256
from typing import Any, NamedTuple

import msgspec
from flask import Response, make_response, request
from psycopg.types.json import Jsonb

from pitbook.errors import ConflictError, InvalidError, RefusalError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.rows import read_row
from pitbook.web.bodies import MEGABYTE, spool_body
from pitbook.web.routes import current_book
from pitbook_domain.errors import FieldError

HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 255
KEPT_DAYS = 30

_USED = "This key was used for another request. Give a new one."
# The header's draft standard writes a key as a string of RFC 8941. Most clients send it bare.
_QUOTED = re.compile(r'"((?:[^"\\]|\\["\\])+)"')
# The first release kept a key's quotation marks.
_FIND = """
    SELECT fingerprint, status, headers, body, claimed_at FROM idempotency_keys
    WHERE sender = %(sender)s AND key IN (%(key)s, %(quoted)s)
    ORDER BY fingerprint <> %(fingerprint)s LIMIT 1
"""
_FIND_ALIKE = """
    SELECT fingerprint, status, headers, body, claimed_at FROM idempotency_keys
    WHERE sender = %(sender)s AND fingerprint = %(fingerprint)s AND claimed_at > now() - %(within)s
    ORDER BY claimed_at DESC LIMIT 1
"""
_KEEP = """
    INSERT INTO idempotency_keys (sender, key, fingerprint, status, headers, body)
    VALUES (%(sender)s, %(key)s, %(fingerprint)s, %(status)s, %(headers)s, %(body)s)
    ON CONFLICT DO NOTHING
"""
# Every answer that has free text has one of these members. An index has the same condition.
_QUOTING = """
    SELECT sender, key, body FROM idempotency_keys
    WHERE position('"reason"'::bytea IN body) > 0 OR position('"reading"'::bytea IN body) > 0
    ORDER BY claimed_at FOR UPDATE
"""
_decode = msgspec.json.Decoder(float_hook=Decimal).decode
_encode = msgspec.json.Encoder(decimal_format="number").encode


class Claim(NamedTuple):
    sender: str
    key: str
    fingerprint: bytes


class Kept(NamedTuple):
    fingerprint: bytes
    status: int
    headers: dict[str, str]
    body: bytes
    claimed_at: datetime


class _NotKeptError(Exception):
    def __init__(self, response: Response) -> None:
        self.response = response


def idempotent(view: Callable[..., Any], sender: Callable[[], str]) -> Callable[..., Any]:
    @wraps(view)
    def once(**arguments: Any) -> Any:
        key = request.headers.get(HEADER)
        if key is None or request.method != "POST":
            return view(**arguments)
        if quoted := _QUOTED.fullmatch(key):
            key = re.sub(r"\\(.)", r"\1", quoted[1])
        if not (1 <= len(key) <= MAX_KEY_LENGTH and key.isprintable()):
            raise InvalidError(f"A key has 1 to {MAX_KEY_LENGTH} printable characters.", HEADER)
        claim = Claim(sender(), key, _fingerprint())
        return act_once(claim, partial(view, **arguments), _as_given, partial(_replay, claim))

    return once


def forget_old_keys(book: Book) -> None:
    query = "DELETE FROM idempotency_keys WHERE claimed_at < now() - make_interval(days => %s)"
    with book.connection() as connection:
        connection.execute(query, (KEPT_DAYS,))


def edit_answers_that_quote(connection: Connection, edit: Callable[[list[Any]], None]) -> None:
    """`edit` changes them in place. Their keys stay, so a retry still does nothing twice."""
    rows = connection.execute(_QUOTING, binary=True).fetchall()
    answers = [_decode(body) for _, _, body in rows]
    edit(answers)
    for (sender, key, body), answer in zip(rows, answers, strict=True):
        if answer != _decode(body):
            update = "UPDATE idempotency_keys SET body = %s WHERE sender = %s AND key = %s"
            connection.execute(update, (_encode(answer), sender, key))


def act_once(
    claim: Claim,
    work: Callable[[], Any],
    keep: Callable[[Response], Response | None],
    replay: Callable[[Kept], Response],
) -> Response:
    """`keep` gives what is kept of the work's answer, if anything, and `replay` answers a repeat.

    The key is written last, since a transaction that has written can take no snapshot. So retries
    that race all do the work. The first to commit stands, and the rest give its answer.
    """
    if first := _find(claim):
        return replay(first)
    try:
        with current_book().one_commit() as connection:
            response = make_response(work())
            if response.status_code >= 400:
                raise _NotKeptError(response)
            if (kept := keep(response)) is not None:
                headers, body = Jsonb(dict(kept.headers)), kept.get_data()
                answer = {"status": kept.status_code, "headers": headers, "body": body}
                if not connection.execute(_KEEP, claim._asdict() | answer).rowcount:
                    raise ConflictError(_USED, HEADER)
            return response
    except _NotKeptError as refused:
        return replay(first) if (first := _find(claim)) else refused.response
    except (RefusalError, FieldError):
        # What refused this request may be the work of the one that it repeats.
        if first := _find(claim):
            return replay(first)
        raise


def find_alike(claim: Claim, within: timedelta) -> Kept | None:
    """The sender's latest request with the same fingerprint, under any key."""
    with current_book().connection() as connection:
        return read_row(connection, Kept, _FIND_ALIKE, claim._asdict() | {"within": within})


def _find(claim: Claim) -> Kept | None:
    quoted = '"' + re.sub(r'["\\]', r"\\\g<0>", claim.key) + '"'
    with current_book().connection() as connection:
        return read_row(connection, Kept, _FIND, claim._asdict() | {"quoted": quoted})


def _as_given(response: Response) -> Response:
    return response


def _replay(claim: Claim, kept: Kept) -> Response:
    if kept.fingerprint != claim.fingerprint:
        raise ConflictError(_USED, HEADER)
    return Response(kept.body, kept.status, {**kept.headers, "Idempotent-Replayed": "true"})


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
