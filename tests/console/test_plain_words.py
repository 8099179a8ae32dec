"""Pages and PDFs name things in words, spell a card one way, and state only what was seen."""

import re

import pytest

from pitbook.access.users import STAFF
from tests.console.reader import Reader, words
from tests.services.compliance.sample import pdf_pages
from tests.support.feed import Feed

ROUND = "/tables/BJ-1/rounds/1"


@pytest.fixture
def reader(app, caller):
    return lambda language="en": Reader(app, caller(*STAFF), language)


@pytest.fixture
def amend(caller):
    def propose_and_approve(*changes):
        body = {"table": "BJ-1", "round": "1", "reason": "Video", "changes": changes}
        amendment = caller("operator").post("/amendments", body).json["id"]
        assert caller(*STAFF).post(f"/amendments/{amendment}/approval").status_code == 200
        caller("operator").settle()
        return amendment

    return propose_and_approve


def printed(reader, path, **query):
    return " ".join(pdf_pages(reader.get(path, format="pdf", **query).data))


def with_a_side_bet():
    feed = Feed()
    events = feed.open(rules={"side_bets": {"perfect_pairs": "standard"}})
    (bet,) = feed.event("bet_placed", round="1", player="p-1", amount="5")
    return [*events, bet | {"kind": "perfect_pairs"}, *feed.round("1", "AS KD", paid="25.00")]


def test_a_side_bet_has_its_name_for_people_and_its_code_for_programs(play, caller, reader):
    play(with_a_side_bet())
    for shown in (words(reader().get(ROUND)), printed(reader(), f"{ROUND}/evidence")):
        assert "stakes 5.00 on “Perfect Pairs”" in shown
        assert "perfect_pairs" not in shown
    steps = caller("operator").get(f"{ROUND}/replay").json["steps"]
    assert steps[0]["text"] == "Box 1 (p-1) stakes 5.00 on “perfect_pairs”."


@pytest.mark.parametrize(("language", "king", "other"), [("en", "K", "R"), ("fr", "R", "K")])
def test_a_king_has_one_spelling_in_a_language(play, reader, amend, language, king, other):
    play(with_a_side_bet())
    amendment = amend({"op": "replace", "event": "e-6", "with": {"card": "KH"}})
    staff = reader(language)
    assert f'value="{king}♥"' in staff.get(ROUND).text
    for shown in (
        *(words(staff.get(path)) for path in (ROUND, "/rounds", f"/amendments/{amendment}")),
        printed(staff, f"{ROUND}/evidence"),
        printed(staff, "/player/statement", id="p-1"),
    ):
        assert set(re.findall(rf"({king}|{other}) ?♥", shown)) == {king}
        assert not re.search(r"\bK[HD]\b", shown)


def test_a_french_king_is_drawn_with_its_own_letter(reader):
    def drawn(card, lang):
        return reader().get(f"/assets/cards/{card}.svg", lang=lang).text

    assert drawn("KH", "fr") != drawn("KH", "en")
    assert drawn("AH", "fr") == drawn("AH", "en")


def test_an_assumed_payout_is_never_stated_as_seen(play, caller, reader, amend):
    feed = Feed()
    play(feed.open(payouts="assumed") + feed.round("1"))
    said = "The bets are owed 25.00 in all, on stakes of 10.00. Payment is assumed, not checked."
    assert caller("operator").get(ROUND).json["summary"] == said
    for shown in (words(reader().get(ROUND)), printed(reader(), f"{ROUND}/evidence")):
        assert said in shown
        assert "Assumed paid" in shown
        assert not re.search("Paid|Payout · Box|got what", shown)

    amend({"op": "adjust", "box": 1, "amount": "5.00"})
    short = "Box 1 is assumed to have been paid 25.00 and is owed 30.00."
    assert short in words(reader().get(ROUND))
    for shown in (
        *(words(reader().get(path)) for path in ("/due", "/player?id=p-1")),
        printed(reader(), "/player/statement", id="p-1"),
    ):
        assert "what is paid is assumed, not checked" in shown


@pytest.mark.parametrize(
    "address",
    [
        *("/wins?from=soon", "/wins?from=2026-03-02&to=2026-03-01", "/rounds?day=soon"),
        *("/due?day=soon", "/counts?day=soon", "/audit-log?day=soon", "/cash-register?from=soon"),
        *("/player?id=p-1&from=soon", "/reports?month=soon", "/reports/range?from=soon"),
        *("/remedies/preview?table=BJ-1&from=soon", "/journal?month=soon", "/alerts?cursor=x"),
        *("/disputes?cursor=x", "/amendments?cursor=x", "/statements?cursor=x"),
    ],
)
def test_a_refused_filter_states_no_result(reader, address):
    answer = reader().get(address)
    assert answer.status_code in (400, 422)
    assert 'role="alert"' in answer.text
    assert not re.search('class="(answer|empty)', answer.text)
