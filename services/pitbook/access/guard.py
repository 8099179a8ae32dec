"""The guard in front of the API: a token, a role, and a rate."""

import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from flask import Flask, current_app, g, request

from pitbook.access.provider import provider_of
from pitbook.access.second_factor import roles_that_need_it
from pitbook.access.service import user_of_token
from pitbook.access.users import ROLES, STAFF, User
from pitbook.errors import ForbiddenError, ThrottledError, UnauthenticatedError
from pitbook.log.book import Book
from pitbook.web.bodies import View
from pitbook.web.idempotency import idempotent
from pitbook.web.routes import API_PREFIX, READING, roles_for

__all__ = ["ROLES", "STAFF", "allow", "current_user", "install", "takes_password"]

WRONG_TOKENS_A_MINUTE = 600


def allow(*roles: str) -> Callable[[View], View]:
    """Name the roles that may use a route. They are checked before its request is read."""

    def mark(view: View) -> View:
        vars(view)["roles"] = roles
        return view

    return mark


def takes_password(view: View) -> View:
    """A provisional token may use this route. No `Idempotency-Key` is kept for it, since the
    request's fingerprint would be a fast hash of the password."""
    vars(view)["takes_password"] = True
    return view


def current_user() -> User:
    user: User = g.user
    return user


def install(app: Flask, book: Book) -> None:
    """Call it once every route is registered."""
    # A setting that is wrong stops the start, and not somebody's sign-in.
    provider_of(book.settings)
    roles_that_need_it(book.settings)
    for endpoint in {r.endpoint for r in app.url_map.iter_rules() if _is_api(r.rule)}:
        view = app.view_functions[endpoint]
        if not getattr(view, "roles", None):
            raise TypeError(f"{endpoint} is open to anyone. Give it @allow.")
        if not getattr(view, "takes_password", False):
            app.view_functions[endpoint] = idempotent(view, lambda: current_user().name)
    app.before_request(_Guard(book).check)


class _Rate:
    """Counted in each process, so that recording needs no Redis. The in-memory store of `limits`
    would do, but it starts a thread every 10 ms, which slows the smallest requests."""

    def __init__(self, a_minute: int) -> None:
        self.a_minute = a_minute
        self._since = -math.inf
        self._counts: Counter[str] = Counter()

    def allows(self, caller: str) -> bool:
        if (now := time.monotonic()) - self._since >= 60:
            self._since, self._counts = now, Counter()
        self._counts[caller] += 1
        return self._counts[caller] <= self.a_minute


class _Guard:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._rate = _Rate(book.settings.number("requests_a_minute", 300_000))
        self._wrong_rate = _Rate(WRONG_TOKENS_A_MINUTE)

    def check(self) -> None:
        if request.url_rule is None or not _is_api(request.url_rule.rule):
            return
        user = g.user = self._authenticate()
        if not self._rate.allows(user.name):
            raise ThrottledError(f"A token may make {self._rate.a_minute:,} requests a minute.")
        marks = vars(current_app.view_functions[request.url_rule.endpoint])
        user.require(*roles_for(request.method, marks["roles"]))
        if user.is_provisional and request.method not in READING and "takes_password" not in marks:
            g.user = _as_feed_only(user, marks["roles"])

    def _authenticate(self) -> User:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise UnauthenticatedError("Send the header Authorization: Bearer TOKEN.")
        if user := user_of_token(self._book, token.strip()):
            return user
        if not self._wrong_rate.allows(request.remote_addr or ""):
            raise ThrottledError("Too many wrong tokens came from this address.")
        raise UnauthenticatedError("The token is wrong, or its user is disabled or has expired.")


def _as_feed_only(user: User, allowed: Sequence[str]) -> User:
    """An admin has seen this token, and could propose or approve with it in its user's name."""
    if not (user.has("feed") and "feed" in allowed):
        raise ForbiddenError(
            "An admin was shown this token, so it changes nothing. "
            "POST /me/password gives you one of your own."
        )
    return replace(user, roles=["feed"])


def _is_api(rule: str) -> bool:
    return rule.startswith(API_PREFIX + "/")
