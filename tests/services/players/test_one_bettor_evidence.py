"""Evidence for one bettor holds no other, and still verifies with no server."""

import json
import re

import pytest

from pitbook.integrity.file_check import check_file
from pitbook.integrity.keys import signing_keys
from pitbook.integrity.pack import PACK
from pitbook.integrity.signing import ProofError, canonical, sign
from pitbook_domain.simulation import USUAL_ERRORS, simulate
from tests.support.cage import at_cage
from tests.support.company import OTHERS, all_that_is_in, round_in_company
from tests.support.feed import Feed

EVIDENCE = "/tables/BJ-1/rounds/1/evidence"
THEIR_AMOUNTS = re.compile(r"\b(77[1-4]|1542)[.,]00")


@pytest.fixture
def check(book, tmp_path):
    def of(content):
        (file := tmp_path / "evidence").write_bytes(content)
        return " ".join(check_file(file, [signing_keys(book).public]))

    return of


@pytest.fixture
def alone(officer, check):
    """`alone(path)` is Ann's pack, once each format has been verified and searched."""

    def pack(path=EVIDENCE, others=OTHERS):
        for format in ("pdf", "json"):
            answer = officer.get(path, player="ann", format=format)
            assert answer.status_code == 200, answer.text
            said = all_that_is_in(answer.data)
            assert [other for other in others if other in said] == []
            assert not THEIR_AMOUNTS.search(said)
            assert "player ann alone" in check(answer.data)
        return answer.json

    return pack


def money(result):
    return [(bet["player"], bet["staked"], bet["owed"], bet["paid"]) for bet in result["bets"]]


@pytest.mark.parametrize("numbered", [False, True])
def test_it_shows_one_bettor_and_is_judged_the_same(play, officer, alone, numbered):
    feed = Feed()
    play(feed.open() + round_in_company(feed, "1", numbered))
    (packed,) = alone()["rounds"]
    assert money(packed["result"]) == [("ann", "10.00", "20.00", "15.00")]
    assert [finding["code"] for finding in packed["result"]["findings"]] == ["mispaid"]
    # With a gap in the sender's count the round would be held, so the other box stays.
    assert any(link["body"].get("box") == 2 for link in packed["events"]) == numbered
    assert all(link["hash"] for link in packed["events"] if link["body"].get("player") == "ann")
    assert officer.get(EVIDENCE, player="nobody").status_code == 404


def test_nor_do_amendments_or_a_dispute_tell_of_another(play, amend, caller, officer, alone):
    feed = Feed()
    opening = feed.open(meta={"host": "zq-vip"}) + feed.event("chips_bought", amount="5")
    play([*opening, at_cage("chips_bought", "5", "zq-elsewhere")])
    amend({"op": "replace", "event": "e-2", "with": {"player": "zq-vip"}}, table="BJ-1")
    play(round_in_company(feed, "1"))
    operator, place = caller("operator"), {"table": "BJ-1", "round": "1"}
    claim = {"box": 1, "player": "ann", "claim": "I was short.", "video": "cam of zq-next"}
    dispute = operator.post("/disputes", place | claim).json["id"]
    operator.post(f"/disputes/{dispute}/notes", {"text": "Seen by (zq-elsewhere)."})
    officer.post("/players/zq-next/identity", {"name": "Nestor Quince"})
    for text in ("ZQ-NEXT saw it.", "So did QUINCE Nestor."):
        operator.post(f"/disputes/{dispute}/notes", {"text": text})
    amend({"op": "adjust", "box": 1, "player": "zq-behind", "amount": "774"}, reason="Pip", **place)
    amend(
        {"op": "replace", "event": "e-4", "with": {"amount": "12.00"}},
        {"op": "replace", "event": "e-8", "with": {"card": "9D"}},
        reason="Her stake was 12.",
        dispute=dispute,
        **place,
    )
    pack = alone(f"/disputes/{dispute}/evidence", (*OTHERS, "zq-vip", "zq-elsewhere"))
    assert money(pack["rounds"][0]["result"]) == [("ann", "12.00", "24.00", "15.00")]
    shown = sorted(kept["text"] for kept in pack["texts"].values() if kept)
    assert (shown, len(pack["withheld"])) == (["Her stake was 12.", "I was short."], 4)
    assert officer.get(f"/disputes/{dispute}/evidence", player="zq-next").status_code == 404


def test_a_pack_that_was_changed_and_signed_again_fails(book, play, officer, check):
    feed = Feed()
    play(feed.open() + round_in_company(feed, "1"))
    content = officer.get(EVIDENCE, player="ann").text

    def signed_again(text):
        fields = {name: value for name, value in json.loads(text).items() if name != "signature"}
        return canonical(sign(signing_keys(book), PACK, fields))

    assert check(signed_again(content))
    for was, now, fault in [
        ('"card":"TS"', '"card":"2S"', "comes out otherwise"),
        ('"amount":"15.00"', '"amount":"20.00"', "wrong hash"),
        ('"player":"ann","rotations"', '"player":null,"rotations"', "wrong hash"),
    ]:
        assert was in content
        with pytest.raises(ProofError, match=fault):
            check(signed_again(content.replace(was, now)))


def test_every_bettor_of_faulty_play_gets_the_books_own_figures(play, officer, check):
    play(simulate(1, 12, seed=5, errors=USUAL_ERRORS.times(40)))
    rounds, shared = officer.all("/rounds"), 0
    everyone = {bet["player"] for each in rounds for bet in each["bets"]} - {None}
    for each in rounds:
        path = f"/tables/{each['table']}/rounds/{each['round']}"
        for player in sorted({bet["player"] for bet in each["bets"]} - {None}):
            answer = officer.get(f"{path}/evidence", player=player)
            result, own = answer.json["rounds"][0]["result"], officer.get(path, player=player).json
            assert (result["bets"], result["hands"]) == (own["bets"], own["hands"])
            assert [p for p in everyone - {player} if re.search(rf"\b{p}\b", answer.text)] == []
            assert check(answer.data)
            shared += len(each["bets"]) > 1
    assert shared > 12
