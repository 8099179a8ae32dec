"""Whatever staff change or export is in the audit log, even by a route that forgets to say so."""

from io import BytesIO

import pytest
from flask import g, send_file

from pitbook.access.service import add_user, user_of_token
from pitbook.app import make_app
from pitbook.compliance.audit_log import find_entries
from pitbook.log.publishing import publish
from tests.console.reader import Reader
from tests.support.audit_log import require_no_holes
from tests.support.feed import Feed


@pytest.fixture
def careless(book):
    """A client of an app with new routes, whose author never thought of the audit log."""
    app, token = make_app(book), add_user(book, "test", "carla", ["cashier"], []).token

    @app.before_request
    def sign_in():
        g.user = user_of_token(book, token)

    @app.post("/tips/<table>")
    def change(table):
        publish(book, "tips", "carla", "tip_given", {"table": table})
        return "Done."

    @app.get("/tips")
    def export():
        return send_file(BytesIO(b"1"), "text/csv", as_attachment=True, download_name="été.csv")

    return app.test_client()


def test_a_route_that_changes_the_book_in_silence_is_logged_and_fails_its_test(book, careless):
    require_no_holes(book)
    careless.post("/tips/BJ-1")
    (entry,) = find_entries(book, user="carla")["items"]
    assert entry["details"] == {
        "route": "POST /tips/<table>",
        "path": "/tips/BJ-1",
        "streams": ["tips"],
    }
    with pytest.raises(AssertionError, match="POST /tips/<table>"):
        require_no_holes(book)


def test_a_download_is_logged_without_its_route_saying_so(book, careless):
    careless.get("/tips")
    (entry,) = find_entries(book, user="carla")["items"]
    assert entry["action"] == "file_exported"
    assert entry["details"] == {"file": "été.csv", "path": "/tips"}


def test_a_download_that_has_its_own_entry_gets_no_second(issue, officer):
    issue()
    assert [each["action"] for each in officer.all("/audit-log") if "export" in each["action"]] == [
        "report_exported"
    ]


def test_money_that_staff_key_in_is_logged_once_and_a_feeds_is_not(play, caller, officer):
    feed, cashier = Feed(), caller("cashier", name="carla")
    play(feed.open(chips="1000") + feed.event("fill_received", amount="100", slip="F-1"))
    fill = feed.event("fill_received", amount="5000", slip="F-2")
    cashier.send(fill)
    cashier.send(fill + feed.event("table_closed", chips="900"))
    closer, keyed = officer.all("/audit-log", action="entry_keyed")
    assert (closer["details"]["entry"], closer["details"]["amount"]) == ("table_closed", "900.00")
    assert keyed["user"] == "carla"
    assert keyed["details"] == {
        "entry": "fill_received",
        "table": "BJ-1",
        "day": "2026-03-14",
        "amount": "5000.00",
        "currency": "EUR",
        "slip": "F-2",
        "event": "e-3",
    }


def test_a_redaction_says_what_it_blanked_and_a_long_reason_is_marked(app, play, caller, officer):
    feed, reason = Feed(), "The patron asked. " * 20 + "The end."
    play(feed.open() + feed.round("1"))
    claim = {"table": "BJ-1", "round": "1", "claim": "Mrs Dupont"}
    dispute = caller("operator").post("/disputes", claim).json
    officer.post("/redactions", {"digest": dispute["claim_digest"], "reason": reason})
    (entry,) = officer.all("/audit-log", action="redacted")
    assert entry["details"]["of"] == [f"dispute {dispute['id']}"]
    page = Reader(app, officer).get("/audit-log", action="redacted").text
    for said in (f"dispute {dispute['id']}", "The claim", "…", "Cut short", reason):
        assert said in page
    officer.post("/redactions", {"digest": entry["details"]["reason_digest"]})
    assert officer.all("/audit-log", action="redacted")[0]["details"]["of"] == [
        f"entry {entry['seq']}"
    ]
