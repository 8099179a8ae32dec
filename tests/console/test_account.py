"""One's own password, token and second factor, and an admin's part in them."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pyotp
import pytest

from pitbook.access import second_factor
from pitbook.access.service import add_user
from pitbook.app import make_app
from pitbook.errors import InvalidError
from pitbook.integrity.backup import back_up
from pitbook.integrity.restore import plan_restore, restore
from pitbook.integrity.verifying import verify
from tests.console.reader import Reader, hidden_fields, words
from tests.support.clients import AppCaller

OWN = "seven green herons"
# Early in a step, so that a test knows which codes are good.
NOW = int(time.time()) // 30 * 30


@pytest.fixture(autouse=True)
def _stopped_clock(monkeypatch):
    monkeypatch.setattr(second_factor, "time", SimpleNamespace(time=lambda: NOW))


def shown(answer, name):
    return re.search(f'id="{name}">(.*?)<', answer.text)[1]


def set_up_factor(reader):
    """Gives the reader's authenticator app, and their recovery codes."""
    key = shown(reader.get("/account/second-factor"), "key")
    assert shown(reader.get("/account/second-factor"), "key") == key
    phone = pyotp.TOTP(key.replace(" ", ""))
    answer = reader.post("/account/second-factor", code=phone.at(NOW - 30))
    return phone, re.findall("<li><code>(.*?)<", answer.text)


def gets_in(app, user, code):
    reader = Reader(app, user)
    reader.post("/sign-in/code", code=code)
    return reader.get("/account").status_code == 200


def test_a_password_that_an_admin_saw_opens_nothing_until_it_is_changed(app, caller):
    page = Reader(app, caller("admin")).post("/users", name="anna", roles=["operator"])
    assert "pb_" not in page.text
    anna = SimpleNamespace(name="anna", password=shown(page, "password"))
    own, admins = Reader(app, anna), Reader(app, anna)
    assert own.get("/rounds").location == "/account/password?next=/rounds"
    for path in ("/disputes", "/account/token", "/account/second-factor"):
        assert own.post(path, current=anna.password).location.startswith("/account/password")
    typed = {"current": anna.password, "new": OWN, "next": "/rounds"}
    assert "passwords differ" in words(own.post("/account/password", **typed, again="other"))
    assert own.post("/account/password", **typed, again=OWN).location == "/rounds"
    assert own.get("/rounds").status_code == 200
    assert admins.get("/account/password").location.startswith("/sign-in")


def test_a_reload_makes_no_second_token_and_no_second_reset(app, caller):
    user, admin = caller("cashier"), Reader(app, caller("admin"))
    reader = Reader(app, user)
    form = hidden_fields(reader.get("/account"), "/account/token")
    assert reader.post("/account/token", **form, current="wrong").status_code == 422
    first, again = (reader.post("/account/token", **form, current=user.password) for _ in range(2))
    assert again.location == "/account"
    assert user.get("/rounds").status_code == 401
    assert AppCaller(app, "", (shown(first, "token"), None)).get("/rounds").status_code == 200

    form = hidden_fields(admin.get("/users/cashier"), "/cashier/reset")
    first, again = (admin.post("/users/cashier/reset", **form) for _ in range(2))
    assert again.location == "/users/cashier"
    assert Reader(app).sign_in("cashier", shown(first, "password")).status_code == 303


def test_disabling_asks_first_and_can_be_undone(app, caller):
    user, admin = caller("cashier"), Reader(app, caller("admin"))
    assert "Disable cashier?" in words(admin.post("/users/cashier/disabling", confirmed=""))
    assert user.get("/rounds").status_code == 200
    admin.post("/users/cashier/disabling")
    assert user.get("/rounds").status_code == 401
    assert hidden_fields(admin.get("/users/cashier"), "/enabling")
    admin.post("/users/cashier/enabling")
    assert Reader(app, user).get("/floor").status_code == 200


def test_a_password_alone_opens_nothing_and_no_code_is_taken_twice(app, caller):
    user = caller("operator")
    phone, recovery = set_up_factor(Reader(app, user))
    halfway = Reader(app)
    asked = halfway.sign_in(user.name, user.password, next="/rounds")
    assert asked.location == "/sign-in/code?next=/rounds"
    assert halfway.get("/rounds").location.startswith("/sign-in")
    assert not gets_in(app, user, phone.at(NOW - 30))
    assert not gets_in(app, user, phone.at(NOW + 60))
    assert halfway.post("/sign-in/code", code=phone.at(NOW), next="/rounds").location == "/rounds"
    assert not gets_in(app, user, phone.at(NOW))
    assert gets_in(app, user, recovery[3].upper())
    assert not gets_in(app, user, recovery[3])
    assert "You have 9 recovery codes left." in words(halfway.get("/account"))
    done = [entry["action"] for entry in caller("compliance").all("/audit-log", user=user.name)]
    counted = ("second_factor_added", "recovery_code_used", "code_refused", "signed_in")
    assert [done.count(action) for action in counted] == [1, 1, 4, 3]


def test_of_two_who_send_one_code_at_once_one_is_refused(app, book, caller):
    phone, _ = set_up_factor(Reader(app, caller("operator")))
    with ThreadPoolExecutor(2) as pool:
        spend = (second_factor.spend_code, book, "operator", phone.at(NOW), "127.0.0.1")
        tries = [pool.submit(*spend) for _ in range(2)]
    assert {type(each.exception()) for each in tries} == {type(None), InvalidError}


def test_knowing_the_password_gives_no_more_guesses_at_the_code(app, caller):
    user = caller("operator")
    phone, _ = set_up_factor(Reader(app, user))
    assert not any(gets_in(app, user, "guess") for _ in range(5))
    assert Reader(app, user).post("/sign-in/code", code=phone.at(NOW)).status_code == 429


@pytest.mark.parametrize("book_settings", [{"second_factor_roles": "Operator, admin"}])
def test_a_setting_requires_it_by_role_and_again_once_it_is_removed(app, caller):
    assert Reader(app, caller("cashier")).get("/floor").status_code == 200
    reader = Reader(app, caller("operator"))
    assert reader.get("/floor").location == "/account/second-factor?next=/floor"
    assert reader.post("/account/second-factor", code="guess").status_code == 422
    phone, _ = set_up_factor(reader)
    assert reader.post("/account/second-factor/removal", code="guess").status_code == 422
    assert reader.get("/floor").status_code == 200
    reader.post("/account/second-factor/removal", code=phone.at(NOW))
    assert reader.get("/floor").location == "/account/second-factor?next=/floor"
    assert shown(reader.get("/account/second-factor"), "key").replace(" ", "") != phone.secret


@pytest.mark.parametrize("book_settings", [{"second_factor_roles": "operators"}])
def test_a_misspelt_role_in_the_setting_stops_the_start(book):
    with pytest.raises(InvalidError, match="PITBOOK_SECOND_FACTOR_ROLES"):
        make_app(book)


def test_a_new_password_does_not_get_round_the_second_factor(app, caller):
    set_up_factor(Reader(app, caller("operator", "feed", name="operator")))
    seen = Reader(app, caller("admin")).post("/users/operator/reset")
    user = AppCaller(app, "operator", (shown(seen, "token"), shown(seen, "password")))
    assert Reader(app).sign_in(user.name, user.password).location == "/sign-in/code"
    assert user.post("/me/password", {"current": user.password, "new": OWN}).status_code == 403


@pytest.mark.parametrize("by", ["page", "route", "command"])
def test_an_admin_resets_the_factor_of_a_lost_phone(app, caller, pitbook, by):
    user, admin, path = caller("operator"), caller("admin"), "/users/operator/second-factor/reset"
    lost = Reader(app, user)
    set_up_factor(lost)
    if by == "command":
        pitbook("user", "reset-second-factor", "operator")
    else:
        (Reader(app, admin) if by == "page" else admin).post(path)
    assert lost.get("/floor").status_code == 303
    assert Reader(app, user).get("/floor").status_code == 200


def test_secrets_stay_out_of_the_log_and_come_back_from_a_backup(app, book, owner, shelf, tmp_path):
    first = add_user(book, "test", "anna", ["operator"]).password
    reader = Reader(app, SimpleNamespace(name="anna", password=first))
    reader.post("/account/password", current=first, new=OWN, again=OWN)
    phone, recovery = set_up_factor(reader)
    anna = SimpleNamespace(name="anna", password=OWN)
    assert gets_in(app, anna, recovery[0])
    logged = str(owner.execute("SELECT * FROM events").fetchall())
    assert "second_factor_added" in logged
    assert [one for one in (first, OWN, phone.secret, *recovery) if one in logged] == []
    back_up(book, tmp_path / "book.zip")
    with shelf.book(tmp_path / "elsewhere") as copy, (tmp_path / "book.zip").open("rb") as file:
        restore(copy, "test", file, plan_restore(copy.settings, file, []))
        codes = ("", recovery[0], phone.at(NOW - 30), recovery[1], phone.at(NOW))
        restored = make_app(copy)
        assert [gets_in(restored, anna, code) for code in codes] == [False] * 3 + [True] * 2
        assert verify(copy).problems == []
