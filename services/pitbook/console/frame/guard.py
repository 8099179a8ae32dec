"""What every page passes through: the sign-in, the role, the CSRF token and the headers."""

from flask import Response, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import validate_csrf
from wtforms import ValidationError  # type: ignore[import-untyped]

from pitbook.access import second_factor
from pitbook.access.sign_ins import user_of_ticket
from pitbook.access.users import User
from pitbook.console.frame.language import _, language
from pitbook.console.frame.links import page_address, page_at
from pitbook.errors import ForbiddenError, UnavailableError
from pitbook.web.routes import current_book

TICKET_COOKIE = "pitbook_ticket"
# The page of each step that a reader may owe, and the action that takes it.
_PASSWORD_STEP = ("console.sign_in.password", "console.sign_in.change_password")
_FACTOR_STEP = ("console.sign_in.factor", "console.sign_in.add_factor")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def admit() -> ResponseReturnValue | None:
    page = page_at(request.endpoint)
    if page is None:
        raise TypeError(f"{request.endpoint} names no roles. Declare it through its Area.")
    # The key that signs forms is read from the book, by the first request that reaches it.
    if not current_app.secret_key:
        raise UnavailableError(_("The book cannot be reached. Try again in a moment."))
    user = recognise()
    if page.roles is not None:
        if user is None:
            return _to_step("console.sign_in.form")
        step = _step_owed(user)
        if step and request.endpoint not in (*step, "console.sign_in.sign_out"):
            return _to_step(step[0])
        if not user.has(*page.roles):
            raise ForbiddenError(_("Your role may not do this."))
    if request.method == "POST":
        _check_form_token()
    return None


def recognise() -> User | None:
    ticket = own_ticket()
    is_refresh = is_fetch() and request.method == "GET"
    user = user_of_ticket(current_book(), ticket, is_activity=not is_refresh) if ticket else None
    g.user = user
    return user


def own_ticket() -> str:
    return request.cookies.get(TICKET_COOKIE, "")


def is_fetch() -> bool:
    """Whether a page's own script is asking, rather than its reader."""
    return request.headers.get("X-Requested-With") == "fetch"


def keep_cookie(response: Response, name: str, value: str, max_age: int | None = None) -> None:
    is_secure = current_app.session_interface.get_cookie_secure(current_app)
    response.set_cookie(name, value, max_age, secure=is_secure, httponly=True, samesite="Lax")


def add_headers(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = _POLICY
    response.headers["Cache-Control"] = "no-store"
    response.headers["Content-Language"] = language()
    return response


def _step_owed(user: User) -> tuple[str, ...]:
    if user.is_provisional:
        return _PASSWORD_STEP
    if not user.has_second_factor and second_factor.is_required(current_book().settings, user):
        return _FACTOR_STEP
    return ()


def _to_step(endpoint: str) -> ResponseReturnValue:
    if is_fetch():
        return "", 401
    return redirect(url_for(endpoint, next=page_address()), 303)


def _check_form_token() -> None:
    try:
        validate_csrf(request.form.get("csrf_token"))
    except ValidationError:
        g.is_forged = True
        raise ForbiddenError(_("This form has expired. Open its page again.")) from None
