"""Shows why a request was refused: on the form that it came from, where there is one."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from inspect import signature
from typing import Any
from urllib.parse import urlencode

from flask import (
    Response,
    current_app,
    g,
    make_response,
    redirect,
    render_template,
    request,
    url_for,
)
from psycopg import OperationalError
from werkzeug.exceptions import HTTPException, NotFound
from werkzeug.routing import BuildError

from pitbook.console.frame.area import Page
from pitbook.console.frame.guard import add_headers, is_fetch, recognise
from pitbook.console.frame.language import _
from pitbook.console.frame.links import can_open, page_at
from pitbook.errors import RefusalError
from pitbook.views.values import FIELDS
from pitbook.web.problems import answer_problem, as_refusal
from pitbook.web.routes import API_PREFIX
from pitbook.words import later
from pitbook_domain.errors import Fault, FieldError, term

_MAX_DETAILS = 20
_HEADINGS = {
    403: later("Not allowed"),
    404: later("Not found"),
    500: later("Something went wrong"),
    503: later("The book is unavailable"),
}


@dataclass(frozen=True)
class Shown:
    message: str
    details: list[str]
    fields: dict[str, str]


def answer_refusal(error: Exception) -> Response:
    refusal = as_refusal(error)
    g.refusal = shown(error, refusal)
    return make_response(_form_again(refusal) or _refusal_page(refusal), refusal.status)


def answer_not_found(error: HTTPException) -> Response:
    """A browser that follows a bad link gets a page; a program gets a problem."""
    wants_page = "text/html" in request.headers.get("Accept", "")
    if request.path.startswith(API_PREFIX) or not wants_page:
        return answer_problem(error)
    with suppress(OperationalError):
        recognise()
    return add_headers(answer_refusal(error))


def answer_wrong_method(error: HTTPException) -> Response:
    """A refused form leaves its own address in the browser's bar. Opening that gives its page."""
    if request.method == "GET" and "text/html" in request.headers.get("Accept", ""):
        with suppress(HTTPException):
            adapter = current_app.url_map.bind_to_environ(request.environ)
            endpoint, parts = adapter.match(method="POST")
            if page := page_at(endpoint):
                return make_response(redirect(_address_behind(page, parts), 303))
    return answer_problem(error)


def _address_behind(page: Page, parts: Mapping[str, Any]) -> str:
    for endpoint, view in current_app.view_functions.items():
        if view is page.back:
            takes = signature(view).parameters
            with suppress(BuildError):
                address = url_for(endpoint, **{n: v for n, v in parts.items() if n in takes})
                query = urlencode(request.args.to_dict())
                return f"{address}?{query}" if query else address
    return url_for("console.sign_in.home")


def shown(error: Exception, refusal: RefusalError) -> Shown:
    fields = {fault.field: _(fault.message) for fault in refusal.faults if fault.field}
    if isinstance(error, NotFound):
        return Shown(_("There is no page at this address."), [], {})
    message = error.message if isinstance(error, FieldError) else refusal.detail
    faults, said = refusal.faults[:_MAX_DETAILS], _(message)
    for fault in faults:
        said = said.replace(_(fault.with_place()), _in_words(fault))
    return Shown(said, [_in_words(f) for f in faults if f.message not in message], fields)


def _in_words(fault: Fault) -> str:
    """A program is told a field's path, such as `events[4].amount`. A person is told its name."""
    name = re.sub(r".*\.|\[[0-9]+\]|-.*", "", fault.field or "")
    has_word = name in FIELDS and _(term(name)) == name
    called = _(FIELDS[name]).lower() if has_word else _(term(name)).replace("_", " ")
    return _(fault._replace(field=called).with_place())


def _form_again(refusal: RefusalError) -> Response | None:
    page = page_at(request.endpoint)
    if page is None or page.back is None or refusal.status >= 500:
        return None
    # Showing it would let a reader see a page that the guard had just closed to them.
    if "user" not in g or not can_open(request.endpoint or "") or g.get("is_forged"):
        return None
    takes = signature(page.back).parameters
    try:
        return make_response(
            page.back(**{name: v for name, v in (request.view_args or {}).items() if name in takes})
        )
    except (RefusalError, FieldError, HTTPException):
        return None


def _refusal_page(refusal: RefusalError) -> str:
    if is_fetch():
        return render_template("frame/refused_part.html")
    heading = (
        _(_HEADINGS[refusal.status]) if refusal.status in _HEADINGS else _("That cannot be done")
    )
    return render_template("frame/refused.html", heading=heading)
