"""Signing in and out, and choosing a language."""

import re

from flask import make_response, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from pitbook.access import sign_ins
from pitbook.access.users import ROLES
from pitbook.console.frame import Area, _, done, typed
from pitbook.console.frame.guard import TICKET_COOKIE, keep_cookie
from pitbook.console.frame.language import COOKIE
from pitbook.console.frame.links import menu
from pitbook.web.routes import current_book
from pitbook.words import LANGUAGES

area = Area(__name__)

_A_YEAR = 365 * 24 * 3600
# A browser takes "//host" and "/\host" for another site, and drops tabs and line breaks first.
_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")


@area.page("/", roles=ROLES)
def home() -> ResponseReturnValue:
    for _title, entries in menu():
        return redirect(url_for(entries[0].endpoint))
    return render_template("sign_in/feed.html")


@area.page("/sign-in", roles=None)
def form() -> ResponseReturnValue:
    return render_template("sign_in/form.html")


@area.action("/sign-in", roles=None, back=form)
def sign_in() -> ResponseReturnValue:
    name, password = typed("name") or "", typed("password") or ""
    ticket = sign_ins.sign_in(current_book(), name, password, request.remote_addr or "")
    # Whoever used this browser before must not know the next reader's CSRF token.
    session.clear()
    response = make_response(redirect(_wanted_page(), 303))
    keep_cookie(response, TICKET_COOKIE, ticket)
    return response


@area.action("/sign-out", roles=ROLES)
def sign_out() -> ResponseReturnValue:
    sign_ins.sign_out(current_book(), request.cookies[TICKET_COOKIE])
    session.clear()
    response = make_response(done(_("You are signed out."), url_for(".form")))
    response.delete_cookie(TICKET_COOKIE)
    return response


@area.action("/language", roles=None)
def choose_language() -> ResponseReturnValue:
    response = make_response(redirect(_wanted_page(), 303))
    if (chosen := typed("language")) in LANGUAGES:
        keep_cookie(response, COOKIE, str(chosen), _A_YEAR)
    return response


def _wanted_page() -> str:
    wanted = request.form.get("next", "")
    return wanted if _OWN_PAGE.fullmatch(wanted) else url_for(".home")
