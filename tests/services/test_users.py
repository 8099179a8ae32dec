"""The users' routes and commands, and a user's own password."""

import json
from datetime import datetime, timedelta
from unicodedata import normalize

import pytest

from pitbook.access import sign_ins
from pitbook.access.events import UserAdded
from pitbook.access.service import add_user, get_user, reset_user
from pitbook.errors import ConflictError, NotFoundError, ThrottledError, UnauthenticatedError
from pitbook.integrity.verifying import verify
from pitbook.log.publishing import publish_event
from tests.console.reader import Reader
from tests.console.test_account import shown as shown_on
from tests.support.clients import AppCaller
from tests.support.feed import Feed

OWN = "seven green herons"
HERE = "127.0.0.1"
VOID = {"table": "BJ-1", "round": "1", "reason": "Misdeal", "changes": [{"op": "void"}]}


@pytest.fixture
def admin(caller):
    return caller("admin")


@pytest.fixture
def added(app, admin):
    def add(name, *roles, **more):
        answer = admin.post("/users", {"name": name, "roles": roles, **more})
        assert answer.status_code == 201, answer.text
        return AppCaller(app, name, (answer.json["token"], answer.json["password"]))

    return add


def test_an_admin_adds_lists_disables_and_enables_and_each_is_in_the_audit_log(
    admin, added, caller
):
    anna = added("anna", "cashier")
    assert [user["name"] for user in admin.all("/users", limit=1)] == ["admin", "anna"]
    for _twice in range(2):
        assert admin.post("/users/ANNA/disabling").json["disabled"]
    assert anna.get("/rounds").status_code == 401
    for _twice in range(2):
        assert not admin.post("/users/anna/enabling").json["disabled"]
        assert admin.post("/users/anna/roles", {"roles": ["auditor"]}).json["roles"] == ["auditor"]
    assert anna.get("/audit-log").status_code == 200
    assert admin.post("/users/anna/expiry", {"expires": "2020-01-01"}).json["expired"]
    assert anna.get("/rounds").status_code == 401
    assert not admin.post("/users/anna/expiry", {"expires": None}).json["expired"]
    assert admin.post("/users/anna/reset").json["token"] != anna.token
    assert anna.get("/rounds").status_code == 401
    assert admin.get("/users/nobody").status_code == 404
    done = [entry["action"] for entry in caller("compliance").all("/audit-log", user="admin")]
    assert done[::-1] == [
        *("user_added", "user_disabled", "user_enabled", "roles_changed"),
        *("expiry_changed", "expiry_changed", "user_reset"),
    ]


@pytest.mark.parametrize(
    ("act", "body"),
    [
        ("disabling", None),
        ("reset", None),
        ("roles", {"roles": ["admin", "cashier"]}),
        ("expiry", {"expires": None}),
        ("second-factor/reset", None),
    ],
)
def test_an_admin_cannot_change_their_own_access_under_any_spelling(caller, act, body):
    assert caller("admin", name="Zoé").post(f"/users/ZOÉ/{act}", body).status_code == 409


def test_what_the_routes_give_works_at_once_as_what_the_commands_give(app, admin, added, play):
    feed = Feed()
    play(feed.open() + feed.round("1"))
    anna, ben = added("anna", "operator"), added("ben", "feed")
    proposed = anna.post("/amendments", VOID)
    assert not admin.post("/users/ben/roles", {"roles": ["operator"]}).json["provisional"]
    assert ben.post(f"/amendments/{proposed.json['id']}/approval").status_code == 200
    shown = admin.post("/users/anna/reset").json
    anna = AppCaller(app, "anna", (shown["token"], shown["password"]))
    assert Reader(app, anna).get("/rounds").status_code == 200
    assert anna.post("/me/password", {"current": anna.password, "new": OWN}).json["token"] is None
    assert anna.post("/disputes", {"table": "BJ-1", "round": "1", "claim": "?"}).status_code == 201


def test_a_token_that_the_console_showed_neither_proposes_nor_approves(app, admin, caller, play):
    feed = Feed()
    play(feed.open() + feed.round("1"))
    page = Reader(app, admin).post("/users", name="anna", roles=["operator", "feed"])
    anna = AppCaller(app, "anna", (shown_on(page, "token"), shown_on(page, "password")))
    approval = f"/amendments/{caller('operator').post('/amendments', VOID).json['id']}/approval"
    assert anna.get("/rounds").status_code == 200
    assert anna.post("/events", feed.round("2")).status_code == 200
    assert anna.post("/amendments", VOID).status_code == 403
    assert anna.post(approval).status_code == 403
    changed = anna.post("/me/password", {"current": anna.password, "new": OWN})
    assert anna.get("/rounds").status_code == 401
    assert AppCaller(app, "anna", (changed.json["token"], OWN)).post(approval).status_code == 200


def test_the_console_does_not_make_a_feeds_token_a_persons(app, admin, caller):
    feed = caller("feed")
    Reader(app, admin).post("/users/feed/roles", roles=["operator"])
    assert admin.get("/users/feed").json["provisional"]
    assert feed.post("/amendments", VOID).status_code == 403


def test_changing_a_password_ends_sign_ins_and_keeps_a_token_that_no_admin_saw(book, caller):
    user = caller("cashier")
    ticket = sign_ins.sign_in(book, user.name, user.password, HERE)
    new = "trois hérons verts"
    assert user.post("/me/password", {"current": user.password, "new": new}).json["token"] is None
    assert sign_ins.user_of_ticket(book, ticket) is None
    assert user.get("/rounds").status_code == 200
    assert sign_ins.sign_in(book, user.name, normalize("NFD", new), HERE)
    with pytest.raises(UnauthenticatedError):
        sign_ins.sign_in(book, user.name, user.password, HERE)


@pytest.mark.parametrize("new", ["short one", "aaaabbbbaaaabbbb", "Cashier111111", None])
def test_a_weak_or_unchanged_password_is_refused(caller, new):
    user = caller("cashier")
    answer = user.post("/me/password", {"current": user.password, "new": new or user.password})
    assert (answer.status_code, answer.json["errors"][0]["field"]) == (422, "new")


def test_a_token_cannot_guess_its_users_password(caller):
    guess = {"current": "a wrong guess", "new": OWN}
    answers = [
        caller("cashier").post("/me/password", guess, headers={"Idempotency-Key": str(n)})
        for n in range(6)
    ]
    assert [answer.status_code for answer in answers] == [422] * 5 + [429]


def test_a_retry_resets_once_and_the_book_keeps_no_secret_for_it(app, admin, caller, owner):
    caller("cashier")
    first, again = (
        admin.post("/users/cashier/reset", headers={"Idempotency-Key": "k"}).json for _ in range(2)
    )
    assert again == first | {"token": None, "password": None}
    assert AppCaller(app, "cashier", (first["token"], None)).get("/rounds").status_code == 200
    kept = str(owner.execute("SELECT * FROM idempotency_keys, events").fetchall())
    assert first["token"] not in kept
    assert first["password"] not in kept


def test_a_reset_unlocks_the_name(book):
    add_user(book, "test", "Zoé", ["cashier"])
    for spelling in ("Zoé", "ZOÉ", "zoé", "zoe\u0301", "Zoé"):
        with pytest.raises(UnauthenticatedError):
            sign_ins.sign_in(book, spelling, "guess", HERE)
    with pytest.raises(ThrottledError):
        sign_ins.sign_in(book, "Zoé", "guess", HERE)
    assert sign_ins.sign_in(book, "ZOÉ", reset_user(book, "test", "Zoé").password, HERE)


@pytest.mark.parametrize("twin", ["ZOÉ", "Zoe\u0301", "Ｚｏé"])
def test_names_that_differ_by_case_or_form_are_one_user(book, twin):
    add_user(book, "test", "Zoé", ["cashier"])
    with pytest.raises(ConflictError, match="Zoé"):
        add_user(book, "test", twin, ["operator"])
    assert get_user(book, twin).name == "Zoé"


def test_namesakes_that_the_first_release_let_in_each_keep_their_spelling(book):
    for name in ("Zoé", "ZOÉ"):
        publish_event(book, "test", UserAdded(name, ["cashier"], []))
    for name in ("Zoé", "ZOÉ"):
        ticket = sign_ins.sign_in(book, name, reset_user(book, "test", name).password, HERE)
        assert sign_ins.user_of_ticket(book, ticket).name == name
    with pytest.raises(NotFoundError):
        get_user(book, "Ｚｏé")
    found = verify(book)
    assert (found.problems, found.divergences) == ([], [])


def test_access_lasts_through_its_last_day_and_then_ends_by_itself(app, book, owner, pitbook):
    today = datetime.now(book.calendar.zone).date()
    command = ("user", "add", "ida", "--role", "auditor", "--json", "--expires")
    assert pitbook(*command, "soon").returncode == 2
    shown = json.loads(pitbook(*command, str(today)).stdout)
    ida = AppCaller(app, "ida", (shown["token"], shown["password"]))
    ticket = sign_ins.sign_in(book, "ida", ida.password, HERE)
    assert ida.get("/rounds").status_code == 200
    assert f"until {today}" in pitbook("user", "list").stdout
    owner.execute("UPDATE users SET expires_at = expires_at - interval '25 hours'")
    assert ida.get("/rounds").status_code == 401
    assert sign_ins.user_of_ticket(book, ticket) is None
    with pytest.raises(UnauthenticatedError):
        sign_ins.sign_in(book, "ida", ida.password, HERE)
    pitbook("user", "expires", "ida", str(today + timedelta(days=7)))
    assert ida.get("/rounds").status_code == 200
    assert sign_ins.user_of_ticket(book, ticket) is None


def test_the_command_undoes_a_disabling(caller, pitbook):
    cashier = caller("cashier")
    pitbook("user", "disable", "cashier")
    assert cashier.get("/rounds").status_code == 401
    assert pitbook("user", "enable", "cashier").stdout == "cashier is enabled.\n"
    assert cashier.get("/rounds").status_code == 200
