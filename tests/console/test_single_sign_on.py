"""OpenID Connect, against a provider on loopback."""

from contextlib import closing
from datetime import date, timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
from authlib.oauth2.rfc7636 import create_s256_code_challenge

from pitbook.access.service import change_expiry, disable_user, get_user, list_users
from pitbook.app import make_app
from pitbook.errors import InvalidError
from pitbook.integrity.verifying import verify
from pitbook.log.book import Book
from tests.console.reader import Reader, words
from tests.support.provider import ITS_WARNINGS, running_provider
from tests.support.service import reserve_port

pytestmark = pytest.mark.filterwarnings(*ITS_WARNINGS)


@pytest.fixture
def token_life():
    return timedelta(hours=1)


@pytest.fixture
def provider(token_life, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with running_provider(token_life) as provider:
        provider.knows("u-1", preferred_username="anna", groups=["Pit bosses", "canteen"])
        yield provider


@pytest.fixture
def book_settings(provider):
    return provider.settings | {"second_factor_roles": "operator"}


@pytest.fixture
def leave(app, provider):
    """Gives a reader who has been to the provider, and the address that leads them back."""

    def to_provider(subject="u-1", edit=str, **query):
        reader = Reader(app)
        there = reader.get("/sign-in/provider", **query).location
        return reader, provider.answer(edit(there), sub=subject)

    return to_provider


def query_of(address):
    return dict(parse_qsl(urlsplit(address).query))


def refusal(reader, back):
    answer = reader.get(back)
    assert reader.get("/account").location.startswith("/sign-in")
    return answer.status_code


def test_a_person_signs_in_with_the_roles_of_their_groups(app, book, provider, leave, caller):
    assert "Use single sign-on" in words(Reader(app).get("/sign-in"))
    reader, back = leave(next="/rounds")
    assert reader.get(back).location == "/rounds"
    assert reader.get("/rounds").status_code == 200
    assert get_user(book, "anna").roles == ["operator"]

    provider.knows("u-1", preferred_username="anna.married", groups="cage")
    reader, back = leave(next="//elsewhere.invalid")
    assert reader.get(back).location == "/"
    assert [(u.name, u.roles) for u in list_users(book)] == [("anna", ["cashier", "auditor"])]
    done = [entry["action"] for entry in caller("compliance").all("/audit-log")][:0:-1]
    assert done == ["user_added", "user_linked", "signed_in", "roles_changed", "signed_in"]
    assert verify(book).problems == []


def test_the_code_is_redeemed_with_the_verifier_of_its_challenge(app, provider):
    reader = Reader(app)
    there = reader.get("/sign-in/provider").location
    assert reader.get(provider.answer(there, sub="u-1")).status_code == 303
    (redeemed,) = provider.token_requests
    asked = query_of(there)
    assert (asked["response_type"], asked["code_challenge_method"]) == ("code", "S256")
    assert asked["code_challenge"] == create_s256_code_challenge(redeemed["code_verifier"])


def test_a_wrong_state_is_refused(app, provider, leave, caller):
    reader, back = leave()
    assert refusal(reader, back.replace("state=", "state=x")) == 401
    assert refusal(reader, back.partition("?")[0]) == 401
    assert refusal(Reader(app), back) == 401
    assert provider.token_requests == []
    assert len(caller("compliance").all("/audit-log", action="sign_in_failed")) == 3


def test_a_reused_code_is_refused_even_with_the_cookie_that_went_with_it(app, provider, leave):
    reader, back = leave()
    copy = Reader(app)
    copy.client.set_cookie("pitbook_forms", reader.client.get_cookie("pitbook_forms").value)
    assert reader.get(back).status_code == 303
    assert refusal(copy, back) == 401
    assert len(provider.token_requests) == 2


def test_a_token_for_another_nonce_is_refused(provider, leave):
    assert refusal(*leave(edit=lambda there: there.replace("nonce=", "nonce=x"))) == 401
    assert len(provider.token_requests) == 1


@pytest.mark.parametrize("token_life", [timedelta(minutes=-5)])
def test_an_expired_token_is_refused(book, provider, leave):
    assert refusal(*leave()) == 401
    assert len(provider.token_requests) == 1
    assert list_users(book) == []


@pytest.mark.parametrize("how", ["disabled", "expired", "out of the group"])
def test_a_user_whose_access_has_ended_is_refused(book, provider, leave, how):
    earlier, back = leave()
    assert earlier.get(back).status_code == 303
    if how == "disabled":
        disable_user(book, "test", "anna")
    elif how == "expired":
        change_expiry(book, "test", "anna", date(2020, 1, 1))
    else:
        provider.knows("u-1", preferred_username="anna", groups=["canteen"])
    assert refusal(*leave()) == 403
    assert earlier.get("/floor").status_code == 303


def test_saying_no_at_the_provider_leads_back_to_the_form(app, provider):
    reader = Reader(app, language="fr")
    back = provider.answer(reader.get("/sign-in/provider").location, action="deny")
    assert "n’a pas confirmé votre identité" in words(reader.get(back))


def test_a_name_at_the_provider_takes_over_nobody_until_the_shell_links_them(
    app, caller, leave, pitbook
):
    anna = caller("cashier", name="Anna")
    assert refusal(*leave()) == 409
    assert pitbook("user", "link", "anna", "u-1").returncode == 0
    reader, back = leave()
    reader.get(back)
    assert "Your account Anna " in words(reader.get("/account"))
    assert anna.get("/rounds").status_code == 401
    assert Reader(app).sign_in("Anna", anna.password).status_code == 401
    assert caller("admin").post("/users/anna/reset").status_code == 409
    assert caller("admin").post("/users/anna/roles", {"roles": ["admin"]}).status_code == 409


def test_a_provider_that_is_away_is_named_as_the_cause(book):
    with reserve_port() as nobody:
        away = book.settings.but(oidc_issuer=f"http://127.0.0.1:{nobody.getsockname()[1]}")
        with closing(Book(away, book.wire)) as other:
            answer = Reader(make_app(other)).get("/sign-in/provider")
    assert answer.status_code == 503
    assert "The identity provider does not answer." in words(answer)


@pytest.mark.parametrize(
    ("name", "value"),
    [("oidc_issuer", "http://id.invalid"), ("oidc_roles", "pit=boss"), ("oidc_client_id", "")],
)
def test_a_wrong_setting_stops_the_start(book, name, value):
    wrong = Book(book.settings.but(**{name: value}), book.wire)
    with closing(wrong), pytest.raises(InvalidError, match=name.upper()):
        make_app(wrong)
