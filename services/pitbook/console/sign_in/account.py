"""One's own password, token and second factor."""

import segno
from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from pitbook.access import passwords, second_factor
from pitbook.access.guard import current_user
from pitbook.access.users import ROLES
from pitbook.console.frame import Area, _, done, typed
from pitbook.console.frame.guard import own_ticket
from pitbook.console.frame.links import wanted_page
from pitbook.console.frame.once import acting_once
from pitbook.errors import InvalidError
from pitbook.web.routes import current_book

area = Area(__name__)


@area.page("/account", roles=ROLES)
def account() -> ResponseReturnValue:
    book, user = current_book(), current_user()
    return render_template(
        "sign_in/account.html",
        codes_left=second_factor.recovery_codes_left(book, user),
        needs_factor=second_factor.is_required(book.settings, user),
    )


@area.page("/account/password", roles=ROLES)
def password() -> ResponseReturnValue:
    if current_user().subject:
        return redirect(url_for(".account"))
    return render_template("sign_in/password.html", least=passwords.MIN_PASSWORD_LENGTH)


@area.action("/account/password", roles=ROLES, back=password, once=False)
def change_password() -> ResponseReturnValue:
    current, new = typed("current") or "", typed("new") or ""
    if new != (typed("again") or ""):
        raise InvalidError(_("The two new passwords differ."), "again")
    book, user = current_book(), current_user()
    said = _("Your password is changed, and your other sign-ins have ended.")
    if passwords.change_password(book, user, current, new, _address(), own_ticket()):
        said += " " + _("Any earlier API token has ended too. Make your own under Your account.")
    return done(said, wanted_page() if user.is_provisional else url_for(".account"))


@area.action("/account/token", roles=ROLES, back=account, once=False)
def replace_token() -> ResponseReturnValue:
    book, user = current_book(), current_user()
    # Before the form's transaction, which would undo the count of a wrong guess.
    checked = passwords.check_password(book, user, typed("current") or "", _address())

    def replace() -> ResponseReturnValue:
        token = passwords.replace_token(book, user, checked)
        page = render_template("sign_in/token.html", token=token)
        return done(_("Your new token was shown once."), url_for(".account"), page=page)

    return acting_once(replace)()


@area.page("/account/second-factor", roles=ROLES)
def factor() -> ResponseReturnValue:
    book, user = current_book(), current_user()
    if user.has_second_factor or user.subject:
        return redirect(url_for(".account"))
    secret = second_factor.offered_secret(book, own_ticket())
    code = segno.make_qr(second_factor.address_for_app(book.settings, user, secret), error="m")
    return render_template(
        "sign_in/factor.html",
        key=" ".join(secret[start : start + 4] for start in range(0, len(secret), 4)),
        picture=Markup(code.svg_inline(omitsize=True, light="#fff")),
        is_required=second_factor.is_required(book.settings, user),
    )


@area.action("/account/second-factor", roles=ROLES, back=factor)
def add_factor() -> ResponseReturnValue:
    if current_user().has_second_factor:
        return done(_("Your second factor is set up."), url_for(".account"))
    codes = second_factor.add(current_book(), current_user(), own_ticket(), typed("code") or "")
    page = render_template("sign_in/recovery.html", codes=codes, onward=wanted_page())
    return done(_("Your second factor is set up."), url_for(".account"), page=page)


@area.action("/account/second-factor/removal", roles=ROLES, back=account, once=False)
def remove_factor() -> ResponseReturnValue:
    if (user := current_user()).has_second_factor:
        code = typed("code") or ""
        second_factor.remove_own(current_book(), user, own_ticket(), code, _address())
    return done(_("Your second factor is removed."), url_for(".account"))


def _address() -> str:
    return request.remote_addr or ""
