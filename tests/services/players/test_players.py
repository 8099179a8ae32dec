"""A player's totals, who they are, merging and redaction."""

import json

import pytest
from psycopg import sql

from pitbook.integrity.verifying import verify
from pitbook.log.rebuilding import rebuild
from tests.support.cage import at_cage
from tests.support.feed import Feed

WHO = {"name": "Zoé Quillfeather", "birth_date": "1971-08-23", "document": "Passport 19XK40417"}


@pytest.fixture(autouse=True)
def _played(play):
    feed = Feed()
    events = feed.open() + feed.round("1", paid="20.00", player="ann")
    events += feed.round("2", "TS 7D", player="card/7") + feed.round("3", player="bob")
    play(events + feed.deal("4", player="ann"))
    play([at_cage("chips_bought", "300", "ann", at="2026-03-13T21:00:00Z", tender="marker")])
    play([at_cage("chips_bought", "100", "ann"), at_cage("chips_cashed", "40", "card/7")])


def total(user, player, **days):
    (found,) = user.get(f"/players/{player}", **days).json["totals"]
    return found


def test_totals_are_of_the_days_asked_for_and_markers_are_a_balance(cashier):
    assert total(cashier, "ann", **{"from": "2026-03-14"}) == {
        "currency": "EUR",
        "rounds": 1,
        "staked": "10.00",
        "owed": "25.00",
        "paid": "20.00",
        "due": "5.00",
        "in_play": "10.00",
        "cash_in": "100.00",
        "cash_out": "0.00",
        "markers": "300.00",
        "deposits": "0.00",
    }
    before = total(cashier, "ann", to="2026-03-13")
    assert (before["rounds"], before["cash_in"], before["markers"]) == (0, "0.00", "300.00")
    assert cashier.get("/players/ann", to="2026-03-12").json["totals"] == []
    assert cashier.get("/players/anne").status_code == 404


def test_a_merge_adds_up_and_is_undone_exactly(book, officer):
    apart = [officer.get(f"/players/{each}").json for each in ("ann", "card/7", "bob")]
    for _ in range(2):
        merged = officer.post("/players/card/7/merge", {"into": "ann"})
        assert merged.json["ids"] == ["ann", "card/7"]
    assert len(officer.all("/audit-log", action="player_merged")) == 1
    assert (total(officer, "ann")["rounds"], total(officer, "card/7")["cash_in"]) == (2, "100.00")
    together = officer.get("/players/ann").json
    officer.post("/players/ann/merge", {"into": "bob"})
    rebuild(book)
    assert officer.get("/players/card/7").json["ids"] == ["bob", "card/7", "ann"]
    officer.post("/players/ann/unmerge")
    assert officer.get("/players/ann").json == together
    officer.post("/players/card/7/unmerge")
    assert [officer.get(f"/players/{each}").json for each in ("ann", "card/7", "bob")] == apart
    assert verify(book).is_sound


def test_a_merge_that_makes_no_sense_is_refused(officer, cashier):
    officer.post("/players/card/7/merge", {"into": "ann"})
    asked = [("ann", "ann"), ("ann", "card/7"), ("card/7", "bob"), ("ann", "x"), ("x", "ann")]
    statuses = [officer.post(f"/players/{a}/merge", {"into": b}).status_code for a, b in asked]
    assert statuses == [422, 409, 409, 404, 404]
    assert officer.post("/players/bob/unmerge").status_code == 409
    assert cashier.post("/players/bob/merge", {"into": "ann"}).status_code == 403


def test_an_identity_is_recorded_once_and_corrected(cashier, officer):
    first, again = (cashier.post("/players/new/identity", WHO).json for _ in range(2))
    assert first == again
    assert cashier.get("/players/new").json["identity"].items() >= WHO.items()
    cashier.post("/players/new/identity", {"name": "Zoe Q"})
    assert cashier.get("/players/new").json["identity"]["name"] == "Zoe Q"
    assert len(officer.all("/audit-log", action="player_identified")) == 2
    for wrong in ({"name": " "}, WHO | {"birth_date": "2999-01-01"}):
        assert cashier.post("/players/new/identity", wrong).status_code == 422


def tables_that_hold(owner, *texts):
    found = set()
    tables = owner.execute("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    for (table,) in tables.fetchall():
        query = sql.SQL("SELECT record_send(each) FROM {} AS each").format(sql.Identifier(table))
        content = b"".join(row for (row,) in owner.execute(query)).lower()
        found |= {table for text in texts if text.lower().encode() in content}
    return found


def test_a_redacted_identity_is_nowhere_in_the_database(book, owner, caller, cashier, officer):
    operator, telling = caller("operator"), ("Quillfeather", "19XK40417", "1971-08-23", "her hat")
    cashier.post("/players/card/7/identity", WHO, headers={"Idempotency-Key": "1"})
    cashier.post("/players/ann/identity", WHO | {"name": "Z. Quillfeather"})
    officer.post("/players/card/7/merge", {"into": "ann"})
    claims = {"1": "She lost her hat.", "3": "He sat by zoé  QUILLFEATHER."}
    for round, claim in claims.items():
        asked = {"table": "BJ-1", "round": round, "box": 1, "claim": claim}
        operator.post("/disputes", asked, headers={"Idempotency-Key": round})
    kept = operator.post("/disputes", {"table": "BJ-1", "round": "3", "box": 1, "claim": "Short."})
    assert len(officer.get("/players/ann").json["disputes"]) == 1
    assert "Quillfeather" in officer.get("/players/ann/statement").json["name"]
    assert tables_that_hold(owner, *telling) == {"blob_parts", "idempotency_keys"}
    before = total(officer, "ann")

    done = officer.post("/redactions", {"player": "ann", "reason": "Zoé Quillfeather asked."}).json
    assert (len(done["redacted"]), done["stays"][0]["what"]) == (4, "ids")
    assert tables_that_hold(owner, *telling) == set()
    assert verify(book).is_sound
    assert officer.get("/players/ann").json["identity"]["redacted"]
    assert total(officer, "ann") == before
    assert operator.get(f"/disputes/{kept.json['id']}").json["claim"] == "Short."
    assert officer.post("/redactions", {"player": "ann"}).json["redacted"] == []
    assert officer.post("/redactions", {"player": "anne"}).status_code == 404


def test_the_commands_do_what_the_routes_do(pitbook, officer):
    def run(*words):
        done = pitbook("player", *words)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run("identify", "ann", "--name", WHO["name"], "--birth-date", WHO["birth_date"])
    run("merge", "card/7", "--into", "ann")
    assert json.loads(run("show", "ann")) == officer.get("/players/card/7").json
    assert len(json.loads(run("statement", "ann"))["hands"]) == 3
    run("unmerge", "card/7")
    assert "Blanked: 1" in run("redact", "ann", "--yes")
    assert pitbook("player", "show", "anne").returncode == 2
