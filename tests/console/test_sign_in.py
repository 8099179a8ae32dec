"""Signing in, and what ends it."""

import re
from contextlib import closing

import pytest

from pitbook.access.service import disable_user, reset_user
from pitbook.app import make_app
from pitbook.log.book import Book
from tests.console.reader import Reader, words

FETCH = {"X-Requested-With": "fetch"}


def test_a_stranger_is_sent_to_sign_in_and_then_to_the_page_they_wanted(app, caller):
    user, reader = caller("operator"), Reader(app)
    assert reader.get("/rounds", table="BJ-1").location == "/sign-in?next=/rounds?table%3DBJ-1"
    signed_in = reader.sign_in(user.name, user.password, next="/rounds?table=BJ-1")
    assert signed_in.location == "/rounds?table=BJ-1"
    assert "HttpOnly" in signed_in.headers["Set-Cookie"]
    assert reader.get("/rounds").status_code == 200


@pytest.mark.parametrize("elsewhere", ["//a.invalid", "/\\a.invalid", "/\t/a.invalid", "x:y", ""])
def test_signing_in_never_leads_to_another_site(app, caller, elsewhere):
    user = caller("operator")
    assert Reader(app).sign_in(user.name, user.password, next=elsewhere).location == "/"


def test_wrong_passwords_are_throttled_in_the_readers_language(app, caller):
    user, reader = caller("operator"), Reader(app, language="fr-CA, en;q=0.8")
    tries = [reader.sign_in(user.name, "guess") for _ in range(5)]
    assert {answer.status_code for answer in tries} == {401}
    assert "Le nom ou le mot de passe est incorrect." in words(tries[0])
    assert "guess" not in tries[0].text
    assert reader.sign_in(user.name, user.password).status_code == 429


@pytest.mark.parametrize("end", [disable_user, reset_user])
def test_a_sign_in_ends_with_its_users_access(app, book, caller, end):
    reader = Reader(app, caller("operator"))
    end(book, "test", "operator")
    assert reader.get("/floor").status_code == 303
    assert reader.get("/floor", FETCH).status_code == 401


def test_a_page_that_refreshes_itself_does_not_keep_a_sign_in_alive(app, caller, owner):
    reader = Reader(app, caller("operator"))
    an_hour_passes = "UPDATE sign_ins SET used_at = used_at - interval '61 minutes'"
    owner.execute(an_hour_passes)
    assert reader.get("/floor", FETCH).status_code == 200
    owner.execute(an_hour_passes)
    assert reader.get("/floor").status_code == 303


def test_signing_out_ends_the_ticket_and_not_only_the_cookie(app, caller):
    reader = Reader(app, caller("operator"))
    ticket = reader.client.get_cookie("pitbook_ticket").value
    reader.post("/sign-out")
    reader.client.set_cookie("pitbook_ticket", ticket)
    assert reader.get("/floor").status_code == 303


def test_the_chosen_language_outranks_the_browsers(app, caller):
    reader = Reader(app, caller("operator"))
    reader.post("/language", language="fr")
    assert "Rien ne demande votre attention." in words(reader.get("/floor"))


def test_an_admin_adds_a_user_who_signs_in_until_disabled(app, caller):
    admin = Reader(app, caller("admin"))
    shown = admin.post("/users", name="anna", roles=["cashier"])
    password = shown.text.partition('id="password">')[2].partition("<")[0]
    anna = Reader(app)
    anna.sign_in("anna", password)
    anna.post("/account/password", current=password, new="two grey herons", again="two grey herons")
    assert anna.get("/floor").status_code == 200
    admin.post("/users/anna/disabling")
    assert anna.get("/floor").status_code == 303


def test_an_admin_cannot_give_themselves_a_role_that_moves_money(app, caller):
    admin = Reader(app, caller("admin"))
    assert admin.post("/users/ADMIN/roles", roles=["admin", "cashier"]).status_code == 409
    assert admin.get("/floor").status_code == 403


def test_a_bad_link_is_a_page_for_a_browser_and_a_problem_for_a_program(app, caller):
    assert "There is no page at this address." in words(Reader(app).get("/nowhere"))
    assert caller("operator").get("/nowhere").json["status"] == 404


def test_the_sign_in_page_says_so_when_the_database_is_away(book, tmp_path):
    away = book.settings.but(database_url=f"postgresql:///pitbook?host={tmp_path}")
    with closing(Book(away, book.wire)) as unreachable:
        answer = Reader(make_app(unreachable)).get("/sign-in")
    assert answer.status_code == 503
    assert "The book cannot be reached." in words(answer)


@pytest.mark.parametrize("book_settings", [{"proxies": "1"}])
@pytest.mark.parametrize("scheme", ["http", "https"])
def test_cookies_are_kept_to_tls_behind_a_proxy_that_ends_it(app, caller, scheme):
    user, client = caller("operator"), app.test_client()
    client.environ_base["HTTP_X_FORWARDED_PROTO"] = scheme
    page = client.get("/sign-in")
    token = re.search(r'name="csrf_token" value="([^"]+)"', page.text)[1]
    form = {"csrf_token": token, "name": user.name, "password": user.password}
    signed_in = client.post("/sign-in", data=form)
    cookies = [*page.headers.getlist("Set-Cookie"), *signed_in.headers.getlist("Set-Cookie")]
    assert {each.partition("=")[0] for each in cookies} == {"pitbook_forms", "pitbook_ticket"}
    assert {"; Secure" in each for each in cookies} == {scheme == "https"}
