"""A form acts once, however often it is sent, and a repeat says what the first one did."""

import hmac
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from hashlib import file_digest
from io import BytesIO
from typing import Any, NamedTuple, cast

import msgspec
from cryptography.fernet import Fernet, InvalidToken
from flask import Response, flash, g, make_response, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from pitbook.console.frame import formats
from pitbook.console.frame.confirming import OWN_FIELDS, Question, UnconfirmedError
from pitbook.console.frame.language import _
from pitbook.web.idempotency import Claim, Kept, act_once, find_alike
from pitbook.web.routes import current_book

# Back fetches its page anew, with a new key. So the same content within this time is queried.
ALIKE_WITHIN = timedelta(minutes=15)


class _Done(NamedTuple):
    message: str | None
    url: str | None


def new_form_key() -> str:
    return secrets.token_hex(16)


def done(message: str, url: str, *, page: str | None = None) -> ResponseReturnValue:
    """Ends an action: says what happened, on a page that is safe to reload.

    A `page` that holds a secret is shown in its place, this once. A repeat is sent to `url`.
    """
    g.done = _Done(str(message), url)
    if page is not None:
        return page
    flash(message)
    return redirect(url, 303)


def acting_once(view: Callable[..., ResponseReturnValue]) -> Callable[..., ResponseReturnValue]:
    @wraps(view)
    def once(**arguments: Any) -> ResponseReturnValue:
        is_preview = request.headers.get("X-Requested-With") == "fetch"
        if is_preview or not request.form.get("form_key"):
            return view(**arguments)
        sent = _SentForm()

        def work() -> ResponseReturnValue:
            sent.query_if_alike()
            return view(**arguments)

        return act_once(sent.claim, work, sent.keep, sent.replay)

    return once


class _SentForm:
    """All that is kept of it is keyed by secrets that only the browser holds.

    So the book learns no password from it, and keeps no text that a redaction would miss.
    """

    def __init__(self) -> None:
        content, browser = _content(), str(session.get("csrf_token"))
        key = _keyed(request.form["form_key"], content).hex()
        self.claim = Claim(g.user.name, f"form {key}", _keyed(f"alike {browser}", content))
        self._cipher = Fernet(urlsafe_b64encode(_keyed(f"answer {browser}", content)))

    def keep(self, response: Response) -> Response | None:
        if "done" not in g and not current_book().has_written:
            return None
        said = g.get("done") or _Done(None, response.location)
        # In hex, so that no search of the book's answers for a word finds one here by chance.
        return Response(self._cipher.encrypt(msgspec.json.encode(said)).hex())

    def replay(self, kept: Kept) -> Response:
        first = self._opened(kept)
        # The first answer's notice may be waiting there, or that of work that was rolled back.
        session.pop("_flashes", None)
        repeat = _("This form was already sent, so nothing was done twice.")
        flash(f"{repeat} {first.message or ''}".strip(), "repeat")
        return make_response(redirect(first.url or url_for("console.sign_in.home"), 303))

    def query_if_alike(self) -> None:
        if request.form.get("form_again") or not (kept := find_alike(self.claim, ALIKE_WITHIN)):
            return
        first, age = self._opened(kept), formats.age(kept.claimed_at)
        question = _("You sent exactly this {age} ago. Do it a second time?", age=age)
        details = [first.message] if first.message else []
        button = _("Do it a second time")
        raise UnconfirmedError(Question(question, button, details, True, "form_again"))

    def _opened(self, kept: Kept) -> _Done:
        try:
            opened = self._cipher.decrypt(bytes.fromhex(bytes(kept.body).decode()))
        except InvalidToken:
            # It was sent under an earlier sign-in.
            return _Done(None, None)
        return msgspec.json.decode(opened, type=_Done)


def _content() -> bytes:
    fields = sorted(
        # A field that is carried through a question comes back with the browser's line ends.
        (name, value.replace("\r\n", "\n"))
        for name, value in request.form.items(multi=True)
        if name not in (*OWN_FIELDS, *request.form.getlist("form_fresh"))
    )
    files = []
    for name, upload in request.files.items(multi=True):
        if upload:
            files.append((name, file_digest(cast("BytesIO", upload.stream), "sha256").digest()))
            upload.stream.seek(0)
    return repr((request.path, sorted(request.args.items(multi=True)), fields, files)).encode()


def _keyed(secret: str, content: bytes) -> bytes:
    return hmac.digest(secret.encode(), content, "sha256")
