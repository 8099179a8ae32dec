"""Signing in and out, and choosing a language."""

from flask import make_response, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from pitbook.access import linked_users, openid, sign_ins
from pitbook.access.provider import Provider, provider_of
from pitbook.access.users import ROLES
from pitbook.calendars import has_play
from pitbook.console.frame import _, done, typed
from pitbook.console.frame.guard import TICKET_COOKIE, keep_cookie, own_ticket
from pitbook.console.frame.language import COOKIE
from pitbook.console.frame.links import can_open, menu, wanted_page
from pitbook.console.sign_in.account import area
from pitbook.errors import NotFoundError, UnauthenticatedError
from pitbook.web.routes import current_book
from pitbook.words import LANGUAGES

_A_YEAR = 365 * 24 * 3600
# A cookie holds 4 KB, and the provider's state must fit too.
_MAX_KEPT_ADDRESS = 1000


@area.page("/", roles=ROLES)
def home() -> ResponseReturnValue:
    with current_book().connection() as connection:
        if can_open("console.setup.steps") and not has_play(connection):
            return redirect(url_for("console.setup.steps"))
    for _title, entries in menu():
        return redirect(url_for(entries[0].endpoint))
    return render_template("sign_in/feed.html")


@area.page("/sign-in", roles=None)
def form() -> ResponseReturnValue:
    has_provider = provider_of(current_book().settings) is not None
    return render_template("sign_in/form.html", has_provider=has_provider)


@area.action("/sign-in", roles=None, back=form)
def sign_in() -> ResponseReturnValue:
    name, password = typed("name") or "", typed("password") or ""
    ticket = sign_ins.sign_in(current_book(), name, password, request.remote_addr or "")
    if sign_ins.user_awaiting_code(current_book(), ticket):
        return _enter(ticket, url_for(".code", next=request.form.get("next") or None))
    return _enter(ticket, wanted_page())


@area.page("/sign-in/code", roles=None)
def code() -> ResponseReturnValue:
    if user := sign_ins.user_awaiting_code(current_book(), own_ticket()):
        return render_template("sign_in/code.html", name=user.name)
    return form()


@area.action("/sign-in/code", roles=None, back=code)
def give_code() -> ResponseReturnValue:
    book, address = current_book(), request.remote_addr or ""
    if sign_ins.user_of_ticket(book, own_ticket()):
        return redirect(wanted_page(), 303)
    ticket = sign_ins.give_code(book, own_ticket(), typed("code") or "", address)
    return _enter(ticket, wanted_page())


@area.page("/sign-in/provider", roles=None, back=form)
def to_provider() -> ResponseReturnValue:
    wanted = wanted_page()
    session["wanted"] = wanted if len(wanted) <= _MAX_KEPT_ADDRESS else url_for(".home")
    return openid.send_to_provider(_provider(), url_for(".from_provider", _external=True))


@area.page("/sign-in/provider/return", roles=None, back=form)
def from_provider() -> ResponseReturnValue:
    book, provider, address = current_book(), _provider(), request.remote_addr or ""
    sign_ins.count_attempt_from(book, address)
    try:
        claims = openid.claims_brought_back(provider)
    except UnauthenticatedError:
        sign_ins.note_failure(book, None, address)
        raise
    ticket = linked_users.sign_in(book, provider, claims, address)
    return _enter(ticket, session.get("wanted") or url_for(".home"))


@area.action("/sign-out", roles=ROLES, once=False)
def sign_out() -> ResponseReturnValue:
    sign_ins.sign_out(current_book(), own_ticket())
    session.clear()
    response = make_response(done(_("You are signed out."), url_for(".form")))
    response.delete_cookie(TICKET_COOKIE)
    return response


@area.action("/language", roles=None)
def choose_language() -> ResponseReturnValue:
    response = make_response(redirect(wanted_page(), 303))
    if (chosen := typed("language")) in LANGUAGES:
        keep_cookie(response, COOKIE, str(chosen), _A_YEAR)
    return response


def _enter(ticket: str, address: str) -> ResponseReturnValue:
    # Whoever used this browser before must not know the next reader's CSRF token.
    session.clear()
    response = make_response(redirect(address, 303))
    keep_cookie(response, TICKET_COOKIE, ticket)
    return response


def _provider() -> Provider:
    provider = provider_of(current_book().settings)
    if provider is None:
        raise NotFoundError(_("This book has no single sign-on."))
    return provider
