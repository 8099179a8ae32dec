import json

import pytest

from pitbook.access import sign_ins
from pitbook.access.service import add_user, disable_user, reset_user
from pitbook.errors import ConflictError, InvalidError, ThrottledError, UnauthenticatedError


def test_a_request_without_a_good_token_is_refused(app, caller):
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Basic x"}):
        answer = app.test_client().get("/api/v1/rounds", headers=headers)
        assert (answer.status_code, answer.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert caller("feed").get("/rounds").status_code == 403
    assert caller("admin").get("/ledger/balances").status_code == 403


@pytest.mark.parametrize("end", [disable_user, reset_user])
def test_disabling_or_resetting_a_user_acts_at_once(book, caller, end):
    operator = caller("operator")
    ticket = sign_ins.sign_in(book, "Operator", operator.password, "127.0.0.1")
    assert sign_ins.user_of_ticket(book, ticket).name == "operator"
    end(book, "admin", "operator")
    assert operator.get("/rounds").status_code == 401
    assert sign_ins.user_of_ticket(book, ticket) is None
    with pytest.raises(UnauthenticatedError):
        sign_ins.sign_in(book, "operator", operator.password, "127.0.0.1")


@pytest.mark.parametrize("column", ["started_at", "used_at"])
def test_a_sign_in_expires(book, caller, owner, column):
    ticket = sign_ins.sign_in(book, "operator", caller("operator").password, "127.0.0.1")
    owner.execute(f"UPDATE sign_ins SET {column} = now() - interval '13 hours'")
    assert sign_ins.user_of_ticket(book, ticket) is None


def test_guessing_a_password_is_throttled_for_a_while(book, caller, owner):
    password = caller("operator").password
    for _ in range(5):
        with pytest.raises(UnauthenticatedError):
            sign_ins.sign_in(book, "operator", "guess\x00", "127.0.0.1")
    with pytest.raises(ThrottledError):
        sign_ins.sign_in(book, "operator", password, "127.0.0.1")
    owner.execute("UPDATE sign_in_attempts SET since = now() - interval '6 minutes'")
    assert sign_ins.sign_in(book, "operator", password, "127.0.0.1")


@pytest.mark.parametrize("book_settings", [{"requests_a_minute": "3"}])
def test_a_token_has_a_rate_limit(caller):
    answers = [caller("feed").get("/status") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert answers[-1].headers["Retry-After"] == "60"
    assert caller("operator").get("/status").status_code == 200


def test_no_user_can_pass_for_another_or_for_the_book(book):
    add_user(book, "admin", "pit-1", ["operator"])
    with pytest.raises(ConflictError):
        add_user(book, "admin", "PIT-1", ["operator"])
    with pytest.raises(InvalidError):
        add_user(book, "admin", "(pitbook)", ["operator"])


def test_the_command_shows_secrets_once_and_the_book_keeps_none(pitbook, owner):
    shown = json.loads(
        pitbook("user", "add", "pit-1", "--role", "feed", "cashier", "--json").stdout
    )
    (listed,) = json.loads(pitbook("user", "list", "--json").stdout)
    expected = {"name": "pit-1", "roles": ["feed", "cashier"], "tables": [], "disabled": False}
    assert listed.items() >= expected.items()
    kept = str(owner.execute("SELECT * FROM events, secrets").fetchall())
    assert "$argon2id$" in kept
    assert shown["token"] not in kept
    assert shown["password"] not in kept
    again = pitbook("user", "add", "pit-1", "--role", "feed")
    assert (again.returncode, again.stderr) == (2, 'There is already a user "pit-1".\n')
