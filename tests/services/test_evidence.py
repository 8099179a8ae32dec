import io
import json
import re

import pytest
from pypdf import PdfReader

from pitbook.integrity.file_check import check_file
from pitbook.integrity.keyring import Keyring, public_pem
from pitbook.integrity.pack import PACK
from pitbook.integrity.sealing import rotate_key, seal
from pitbook.integrity.signing import ProofError, canonical, sign
from pitbook.rounds import settlements
from pitbook.settings import Settings
from tests.support.feed import Feed
from tests.support.judges import even_money_for_blackjack
from tests.support.reference import reference_lines
from tests.support.service import run_command
from tests.support.tampering import chain_afresh, edit_card, unguarded

EVIDENCE = "/tables/BJ-1/rounds/disputed/evidence"
MARKUP = '<b>x</b> #panic("y") *z*'


@pytest.fixture
def feed(play):
    """The disputed round, events 10 to 17, lies between two others, of which one is open."""
    feed = Feed()
    events = feed.open(dealer="d-17") + feed.round("earlier", "2C 3C 4C", "7C TC", player="other")
    events += feed.round("disputed", paid="20.00", player=MARKUP)
    play(events + feed.deal("later", "5D 6D", "8D QC", player="other"))
    return feed


@pytest.fixture
def ann(caller, feed):
    return caller("operator", name="ann")


@pytest.fixture
def amend(ann, caller):
    def propose_and_approve(*changes, **fields):
        asked = {"table": "BJ-1", "reason": "Seen on video", "changes": changes, **fields}
        proposed = ann.post("/amendments", asked)
        assert proposed.status_code == 201, proposed.text
        approved = caller("operator", name="bob").post(
            f"/amendments/{proposed.json['id']}/approval"
        )
        assert approved.status_code == 200, approved.text

    return propose_and_approve


@pytest.fixture
def dispute(ann, amend):
    claim = {"table": "BJ-1", "round": "disputed", "claim": f"Paid short {MARKUP}", "box": 1}
    dispute = ann.post("/disputes", claim | {"amount": "5.00", "video": "cam 4"}).json["id"]
    ann.post(f"/disputes/{dispute}/notes", {"text": "The king was a nine. 港"})
    misread = {"op": "replace", "event": "e-13", "with": {"card": "9D"}}
    amend(misread, round="disputed", dispute=dispute)
    resolution = {"outcome": "rejected", "fault": "system", "reason": "No blackjack"}
    ann.post(f"/disputes/{dispute}/resolution", resolution)
    return dispute


@pytest.fixture
def check(book, tmp_path):
    def check_bytes(content):
        (tmp_path / "pack").write_bytes(content)
        return check_file(tmp_path / "pack", [Keyring.open(book.settings.key_file).public])

    return check_bytes


def words_in(pdf):
    return " ".join(" ".join(p.extract_text() for p in PdfReader(io.BytesIO(pdf)).pages).split())


@pytest.mark.parametrize("format", ["json", "pdf"])
def test_a_pack_is_checked_and_judged_again_with_no_server(book, ann, tmp_path, format):
    first_key, nowhere = tmp_path / "key.pem", Settings(tmp_path / "nowhere")
    first_key.write_text(public_pem(Keyring.open(book.settings.key_file).public))
    rotate_key(book, "test")
    pack = tmp_path / "pack"
    pack.write_bytes(ann.get(EVIDENCE, format=format).data)
    result = run_command(nowhere, "verify", pack, "--key", first_key)
    assert (result.returncode, nowhere.data.exists()) == (0, False), result.stdout + result.stderr
    assert "was paid 20.00 and is owed 25.00" in result.stdout


def test_another_key_fails_and_a_file_that_is_no_key_is_bad_usage(ann, tmp_path):
    pack, key, nowhere = tmp_path / "pack", tmp_path / "key.pem", Settings(tmp_path / "nowhere")
    pack.write_bytes(ann.get(EVIDENCE).data)
    key.write_text(public_pem(Keyring.open(tmp_path / "other.pem").public))
    assert run_command(nowhere, "verify", pack, "--key", key).returncode == 1
    assert run_command(nowhere, "verify", pack, "--key", pack).returncode == 2


@pytest.mark.parametrize("format", ["json", "pdf"])
def test_one_changed_byte_fails(ann, check, format):
    content = ann.get(EVIDENCE, format=format).data
    check(content)
    signatures = [found.end() for found in re.finditer(b'signature"?:', content)]
    for at in [*range(0, len(content), len(content) // 150), *signatures, len(content) - 1]:
        with pytest.raises(ProofError):
            check(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])


@pytest.mark.parametrize(
    ("honest", "forged", "said"),
    [
        ('"owed":"25.00"', '"owed":"20.00"', "comes out otherwise when judged again"),
        ('"card":"KD"', '"card":"9D"', 'event 13 .id "e-13". has a wrong hash'),
        ('"payouts":"reported","rules"', '"payouts":"assumed","rules"', "its rules are not those"),
        ('"decimals":2', '"decimals":0', "its decimals are not those"),
    ],
)
def test_a_signature_does_not_cover_for_a_false_pack(book, ann, check, honest, forged, said):
    content = json.loads(ann.get(EVIDENCE).text.replace(honest, forged))
    del content["signature"]
    with pytest.raises(ProofError, match=said):
        check(canonical(sign(Keyring.open(book.settings.key_file), PACK, content)))


def test_a_pack_holds_nothing_of_other_rounds(ann, amend, check):
    amend({"op": "refund"}, **{"from": "2026-03-14T20:00:00Z", "to": "2026-03-14T20:00:12Z"})
    pack = ann.get(EVIDENCE)
    assert [link["seq"] for link in pack.json["rounds"][0]["events"]][:8] == list(range(10, 18))
    assert not re.findall('"(earlier|later|other|QC|4C)"', pack.text)
    assert len(pack.json["amendment_events"]) >= 2
    check(pack.data)


def test_an_open_round_has_no_evidence_even_through_a_dispute_or_once_voided(ann, amend):
    dispute = ann.post("/disputes", {"table": "BJ-1", "round": "later", "claim": "Now"}).json["id"]
    paths = ("/tables/BJ-1/rounds/later/evidence", f"/disputes/{dispute}/evidence")
    assert [ann.get(path).status_code for path in paths] == [409, 409]
    amend({"op": "void"}, round="later")
    assert [ann.get(path, format="pdf").status_code for path in paths] == [409, 409]


def test_unknown_rounds_disputes_and_formats_are_refused(ann):
    assert ann.get("/tables/BJ-1/rounds/0/evidence").status_code == 404
    assert ann.get("/tables/BJ-9/rounds/0/evidence").status_code == 404
    assert ann.get("/disputes/D-9/evidence").status_code == 404
    assert ann.get(EVIDENCE, format="csv").status_code == 422


@pytest.mark.parametrize("tamper", ["edit", "rewrite", "hide the payout", "hide the amendment"])
def test_nothing_is_signed_from_a_chain_that_is_not_as_sealed(book, ann, amend, owner, tamper):
    amend({"op": "void"}, round="disputed")
    seal(book)
    unguarded(owner)
    if tamper in ("edit", "rewrite"):
        edit_card(owner, "table:BJ-1", 11)
    else:
        kind = "payout_made" if tamper == "hide the payout" else "round_amended"
        owner.execute("UPDATE events SET topic = 'x' WHERE type = %s", (kind,))
    if tamper == "rewrite":
        chain_afresh(owner, "table:BJ-1")
    refused = ann.get(EVIDENCE)
    assert (refused.status_code, "table:BJ-1" in refused.json["detail"]) == (409, True)


def test_the_pdf_tells_who_changed_what_and_keeps_markup_as_text(ann, dispute, check):
    pdf = ann.get(f"/disputes/{dispute}/evidence", format="pdf")
    assert pdf.headers["Content-Disposition"] == f"attachment; filename=evidence-{dispute}.pdf"
    words = words_in(pdf.data)
    for said in (
        *(f"Paid short {MARKUP}", "The king was a nine. [U+6E2F]", "No blackjack"),
        *("card K♦ → 9♦", "owed 25.00, and then 20.00", "Proposed by ann", "Approved by bob"),
        *("Seen on video", "A blackjack is paid 3:2."),
    ):
        assert said in words
    assert list(PdfReader(io.BytesIO(pdf.data)).attachments) == ["pack.json"]
    check(pdf.data)


def test_a_pack_shows_the_stored_verdicts_when_the_judge_has_changed(
    caller, play, amend, feed, check, monkeypatch
):

    ann = caller("operator", name="ann")
    with monkeypatch.context() as patch:
        patch.setattr(settlements, "judge", even_money_for_blackjack)
        play(feed.round("old", paid="20.00"))
        amend({"op": "adjust", "box": 1, "amount": "1.00"}, round="old")
        ann.settle()
    path = "/tables/BJ-1/rounds/old/evidence"
    assert ann.get(path).json["rounds"][0]["result"]["bets"][0]["owed"] == "21.00"
    assert "owed 20.00, and then 21.00" in words_in(ann.get(path, format="pdf").data)
    with pytest.raises(ProofError, match="comes out otherwise when judged again"):
        check(ann.get(path).data)


def test_a_packs_amounts_carry_their_scale(caller, play, check):
    feed, ann = Feed("COIN"), caller("operator")
    play(feed.open("USDC") + feed.round("1", bet="0.00000002", paid="0.00000004"))
    pack = ann.get("/tables/COIN/rounds/1/evidence")
    assert pack.json["rounds"][0]["decimals"] == 8
    assert "was paid 0.00000004 and is owed 0.00000005" in check(pack.data)[1]
    pdf = ann.get("/tables/COIN/rounds/1/evidence", format="pdf", lang="fr").data
    assert "Total 0,00000002 0,00000005 0,00000004 0,00000001" in words_in(pdf)


def test_the_pdf_speaks_french(ann, dispute):
    words = words_in(ann.get(f"/disputes/{dispute}/evidence", format="pdf", lang="fr").data)
    assert "Le dû du coup disputed passe de 25,00 à 20,00." in words


def test_a_redacted_claim_is_in_no_later_pack(ann, caller, dispute, check):
    digest = ann.get(f"/disputes/{dispute}").json["claim_digest"]
    assert caller("compliance").post("/redactions", {"digest": digest}).status_code == 200
    pack = ann.get(f"/disputes/{dispute}/evidence")
    assert (pack.json["texts"][digest], "Paid short" in pack.text) == (None, False)
    assert "redacted" in words_in(ann.get(f"/disputes/{dispute}/evidence", format="pdf").data)
    check(pack.data)


def test_every_kind_of_change_is_told(ann, amend, feed, play, check):
    play(feed.finish("later", "8D QC"))
    amend({"op": "replace", "event": "e-1", "with": {"rules": {"blackjack_pays": "6:5"}}})
    payout = {"type": "payout_made", "box": 1, "amount": "22.00"}
    moved = [{"op": "insert", "after": "e-15", "with": payout}, {"op": "strike", "event": "e-16"}]
    amend(*moved, {"op": "adjust", "box": 1, "amount": "1.00"}, round="disputed")
    asked = {"table": "BJ-1", "round": "disputed", "reason": "No", "changes": [{"op": "void"}]}
    ann.post("/amendments", asked)
    words = words_in(ann.get(EVIDENCE, format="pdf").data)
    for said in (
        "is paid 6:5",
        "e-16 is struck out",
        "Added after",
        "adjusted by 1.00",
        "awaiting",
    ):
        assert said in words
    play(feed.round("after", paid="22.00"))
    for round in ("disputed", "after"):
        check(ann.get(f"/tables/BJ-1/rounds/{round}/evidence").data)


def test_a_dispute_without_a_round_gains_the_round_that_is_entered(ann, amend, check):
    claim = {"table": "BJ-1", "at": "2026-03-14T23:00:00Z", "claim": "It was not recorded"}
    dispute = ann.post("/disputes", claim).json["id"]
    path = f"/disputes/{dispute}/evidence"
    assert "no round for this dispute" in words_in(ann.get(path, format="pdf").data)
    seen = Feed(start="2026-03-14T23:00:00Z").round("seen")
    events = [{k: v for k, v in event.items() if k != "id"} for event in seen]
    amend({"op": "enter", "events": events}, round="seen", dispute=dispute)
    assert "Round seen, judged again" in check(ann.get(path, format="pdf").data)[1]


def test_every_reference_case_that_has_ended_gives_a_pack_that_checks(caller, play, check):
    play(reference_lines("cases.events.jsonl") + reference_lines("side-bets.events.jsonl"))
    operator = caller("operator")
    ended = [each for each in operator.all("/rounds") if each["status"] != "open"]
    assert len(ended) > 40
    for place, each in enumerate(ended):
        path = f"/tables/{each['table']}/rounds/{each['round']}/evidence"
        pack = operator.get(path, format="pdf" if place % 4 == 0 else "json")
        assert each["summary"] in check(pack.data)[1]


def test_a_round_at_the_limits_is_printed_in_part_and_packed_whole(caller, play, check, tmp_path):
    feed, round = Feed("T" * 64), "é" * 64
    events = feed.open(dealer="D" * 128)
    for box in range(1, 101):
        bet = {"box": box, "player": "W" * 128 if box == 1 else "p", "amount": "999999999999.99"}
        events += feed.event("bet_placed", round=round, **bet)
    for box in [*range(1, 101)] * 2 + [1] * 150:
        events += feed.event("card_dealt", round=round, to="player", box=box, card="A")
    play(events + feed.event("round_ended", round=round))
    operator = caller("operator")
    claim = {"table": feed.table, "round": round, "claim": "long\n" * 100 + "x" * 500}
    dispute = operator.post("/disputes", claim).json["id"]
    pdf = operator.get(f"/disputes/{dispute}/evidence", format="pdf", lang="fr").data
    assert "51 de plus figurent dans le dossier joint" in words_in(pdf)
    check(pdf)
