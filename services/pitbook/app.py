"""The Flask app: the API and the console."""

from contextlib import suppress

import psycopg
from flask import Flask, Request
from flask import request as current_request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from werkzeug.middleware.proxy_fix import ProxyFix

from pitbook import console, wiring
from pitbook.access import guard, witness
from pitbook.access.sign_ins import cookie_secret
from pitbook.log.book import Book
from pitbook.web import every_request, openapi
from pitbook.web.routes import API_PREFIX


def make_app(book: Book) -> Flask:
    """It touches no server until a request comes, so it can be made before a fork."""
    app = Flask("pitbook", static_folder=None)
    app.extensions["book"] = book
    app.session_interface = _ConsoleCookie(book)
    app.url_map.merge_slashes = False
    openapi.install(app, wiring.routes())
    every_request.install(app)
    witness.install(app)
    guard.install(app, book)
    console.install(app)
    if proxies := book.settings.number("proxies", 0):
        behind_proxies = ProxyFix(app.wsgi_app, proxies, proxies, proxies, x_prefix=proxies)
        app.wsgi_app = behind_proxies  # type: ignore[method-assign]
    return app


class _ConsoleCookie(SecureCookieSessionInterface):
    def __init__(self, book: Book) -> None:
        self._book = book

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        if request.path.startswith((API_PREFIX, "/healthz", "/readyz", "/metrics")):
            return None
        if not app.secret_key:
            # With Postgres away, the page itself fails in a moment, and says so.
            with suppress(psycopg.OperationalError):
                app.secret_key = cookie_secret(self._book)
        return super().open_session(app, request)

    def get_cookie_secure(self, app: Flask) -> bool:
        return current_request.is_secure or super().get_cookie_secure(app)
