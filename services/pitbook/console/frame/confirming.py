"""Holds a form at a page that asks a question, and sends it on when the reader says yes."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, NamedTuple

import msgspec
from flask import render_template, request
from flask.typing import ResponseReturnValue

# What the form macro and the questions add to a form. They are no part of what it asks for.
_OF_THE_MACRO = ("csrf_token", "form_key", "form_page")
OWN_FIELDS = (*_OF_THE_MACRO, "form_question", "form_again", "confirmed")


class Question(NamedTuple):
    text: str
    button: str
    details: Sequence[str] = ()
    is_dangerous: bool = False


class _UnconfirmedError(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


def confirm(
    question: str, button: str, *, details: Sequence[str] = (), danger: bool = False
) -> None:
    """Returns once the reader has said yes. An action calls it before it changes anything."""
    if not request.form.get("confirmed"):
        raise _UnconfirmedError(Question(question, button, details, danger))


def asking_first(view: Callable[..., ResponseReturnValue]) -> Callable[..., ResponseReturnValue]:
    @wraps(view)
    def asks(**arguments: Any) -> ResponseReturnValue:
        try:
            _confirm_for_button()
            return view(**arguments)
        except _UnconfirmedError as unconfirmed:
            return ask(unconfirmed.question, "confirmed")

    return asks


def ask(question: Question, answer_field: str) -> ResponseReturnValue:
    """A file or a password is never sent back to the browser, so the page asks for it again."""
    fields = [
        (name, value)
        for name, value in request.form.items(multi=True)
        if name not in (*_OF_THE_MACRO, answer_field)
    ]
    return render_template(
        "frame/question.html",
        question=question,
        carried=[*(each for each in fields if "password" not in each[0]), (answer_field, "yes")],
        passwords=[name for name, value in fields if "password" in name and value],
        files=[name for name, upload in request.files.items(multi=True) if upload],
    )


def _confirm_for_button() -> None:
    try:
        asked = request.form.get("form_question", "")
        question, button, kind = msgspec.json.decode(asked, type=tuple[str, str, str])
    except msgspec.DecodeError:
        return
    confirm(question, button, danger="danger" in kind)
