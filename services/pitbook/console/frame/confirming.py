"""Holds a form at a page that asks a question, and sends it on when the reader says yes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from typing import Any, NamedTuple

import msgspec
from flask import render_template, request
from flask.typing import ResponseReturnValue

# What the form macro and the questions add to a form. They are no part of what it asks for.
_OF_THE_MACRO = ("csrf_token", "form_key", "form_page")
OWN_FIELDS = (*_OF_THE_MACRO, "form_secret", "form_question", "form_again", "confirmed")


class Question(NamedTuple):
    text: str
    button: str
    details: Sequence[str] = ()
    is_dangerous: bool = False
    # The field in which the form comes back with its yes.
    answer_field: str = "confirmed"


class UnconfirmedError(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


def confirm(
    question: str, button: str, *, details: Sequence[str] = (), danger: bool = False
) -> None:
    """Returns once the reader has said yes. Until then, what its action wrote is rolled back."""
    if not request.form.get("confirmed"):
        raise UnconfirmedError(Question(question, button, details, danger))


def asking_first(view: Callable[..., ResponseReturnValue]) -> Callable[..., ResponseReturnValue]:
    @wraps(view)
    def asks(**arguments: Any) -> ResponseReturnValue:
        try:
            return view(**arguments)
        except UnconfirmedError as unconfirmed:
            return _ask(unconfirmed.question)

    return asks


def after_buttons_question(
    view: Callable[..., ResponseReturnValue],
) -> Callable[..., ResponseReturnValue]:
    @wraps(view)
    def confirmed(**arguments: Any) -> ResponseReturnValue:
        with suppress(msgspec.DecodeError):
            asked = request.form.get("form_question", "")
            question, button, kind = msgspec.json.decode(asked, type=tuple[str, str, str])
            confirm(question, button, danger="danger" in kind)
        return view(**arguments)

    return confirmed


def _ask(question: Question) -> ResponseReturnValue:
    """A file or a password is never sent back to the browser, so the page asks for it again."""
    answer_field = question.answer_field
    fields = [
        (name, value)
        for name, value in request.form.items(multi=True)
        if name not in (*_OF_THE_MACRO, "form_secret", answer_field)
    ]
    secret = request.form.getlist("form_secret")
    return render_template(
        "frame/question.html",
        question=question,
        carried=[*(each for each in fields if each[0] not in secret), (answer_field, "yes")],
        passwords=[name for name, value in fields if name in secret and value],
        files=[name for name, upload in request.files.items(multi=True) if upload],
    )
