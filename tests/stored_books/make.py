"""Stores a small book that uses every part of the format: `python -m tests.stored_books.make`.

It writes the folder of the current format. Once a release has shipped, that folder is never made
again: a change of format gets a new version, and so a new folder.
"""

import json
import tempfile
from datetime import date
from hashlib import sha256
from pathlib import Path

from pitbook.access.service import add_user
from pitbook.app import make_app
from pitbook.compliance.issuing import issue_now
from pitbook.integrity.backup import back_up
from pitbook.integrity.keyring import Keyring, public_pem
from pitbook.integrity.sealing import rotate_key, seal
from pitbook.wiring import jobs
from pitbook_domain.events import FORMAT_VERSION
from pitbook_ops import servers
from tests.support.books import Shelf
from tests.support.clients import AppCaller
from tests.support.feed import Feed

DAY = date(2026, 3, 14)
REPORT = f"/reports/daily/{DAY}"


def user(book, name, *roles):
    return AppCaller(make_app(book), name, add_user(book, "test", name, roles))


def what_it_says(book):
    """What every later release must still say of the book."""
    reader = user(book, "reader", "compliance")
    rounds = [
        [each["table"], each["round"], each["status"], [bet["due"] for bet in each["bets"]]]
        for each in reader.all("/rounds")
    ]
    balances = {each["account"]: each["balance"] for each in reader.all("/ledger/balances")}
    return {
        "rounds": rounds,
        "balances": balances,
        "disputes": [[d["id"], d["outcome"], d["claim"]] for d in reader.all("/disputes")],
        "reports": [
            sha256(reader.get(REPORT, format="zip", version=version).data).hexdigest()
            for version in (1, 2)
        ],
    }


def _post(caller, path, body=None, **query):
    answer = caller.post(path, body, **query)
    assert answer.status_code < 300, answer.text
    return answer.json


def _split_and_double(feed, round):
    def dealt(card, box=1, hand=1):
        return feed.event("card_dealt", round=round, to="player", box=box, hand=hand, card=card)

    events = feed.event("bet_placed", round=round, box=2, player="Zoë", amount="25.00")
    (side_bet,) = feed.event("bet_placed", round=round, box=2, player="Zoë", amount="5.00")
    events.append(side_bet | {"kind": "perfect_pairs"})
    events += feed.deal(round, "8S 8H", "6D TC", player="p-9")
    events += dealt("AH", box=2) + dealt("7C", box=2) + feed.event("split", round=round)
    events += dealt("3D") + feed.event("doubled", round=round) + dealt("KH") + dealt("QS", hand=2)
    events += feed.event("payout_made", round=round, box=2, amount="25.00", meta={"camera": 4.5})
    return events + feed.finish(round, "6D TC 2S", paid="30.00")


def _play(book):
    feed, online = Feed(), Feed("LIVE-1")
    events = feed.open(dealer="d-17", chips="5000.00") + feed.event("shoe_shuffled", shoe="s-1")
    events += feed.event("chips_bought", amount="200.00", player="p-9")
    events += feed.event("fill_received", amount="1000.00", slip="1")
    events += feed.round("1", paid="25.00") + _split_and_double(feed, "2")
    events += feed.round("held", "TS 9S", "9H 5D") + feed.round("3", paid="20.00")
    events += feed.event("table_closed", chips="5790.00")
    events += feed.event("drop_counted", amount="200.00", day=DAY.isoformat())
    events += online.open(payouts="cashier", rules="vegas") + online.round("1") + online.deal("2")
    at_cage = {"id": "c-1", "type": "chips_cashed", "cage": "main", "at": "2026-03-14T22:00:00Z"}
    sender = user(book, "feed", "feed")
    sender.send([*events, at_cage | {"currency": "EUR", "amount": "150.00", "player": "p-9"}])
    sender.settle()


def _work(book):
    ann, bob = user(book, "ann", "operator"), user(book, "bob", "operator")
    cashier, officer = user(book, "cleo", "cashier"), user(book, "omar", "compliance")
    bet = {"table": "BJ-1", "round": "2", "box": 1}
    claim = "My doubled hand made 21 and won, and it was paid as a push."
    _post(ann, "/disputes", bet | {"claim": claim, "amount": "20.00", "video": "Camera 4, 21:00"})
    _post(ann, "/disputes/D-1/notes", {"text": "The video shows the king of diamonds."})
    king = next(e["id"] for e in ann.all("/tables/BJ-1/events") if e.get("card") == "KH")
    changes = [{"op": "replace", "event": king, "with": {"card": "KD"}}]
    asked = {"table": "BJ-1", "round": "2", "reason": "The reader took the wrong suit."}
    amendment = _post(ann, "/amendments", asked | {"dispute": "D-1", "changes": changes})
    _post(bob, f"/amendments/{amendment['id']}/approval")
    resolution = {"outcome": "upheld", "fault": "dealer", "reason": "The double won."}
    _post(ann, "/disputes/D-1/resolution", resolution)
    _post(cashier, "/payouts", {**bet, "round": "3", "reference": "r-1", "amount": "5.00"})

    _post(ann, "/disputes", {**bet, "round": "3", "claim": "A name that must not be kept."})
    _post(officer, "/redactions", {"dispute": "D-2", "reason": "Asked by the patron."})
    statement = [{"table": "LIVE-1", "round": "1", "box": 1, "amount": "24.00"}]
    started = _post(cashier, "/reconciliations", statement, day=DAY.isoformat(), table="LIVE-1")
    next(job for job in jobs() if job.name == "reconcile").run(book)
    _post(cashier, f"/reconciliations/{started['id']}/booking")
    ann.settle()
    return ann


def write(book, folder):
    folder.mkdir(exist_ok=True)
    (folder / "key.pem").write_text(public_pem(Keyring.open(book.settings.key_file).public))
    _play(book)
    issue_now(book, DAY, "omar")
    seal(book)
    rotate_key(book, "test")
    operator = _work(book)
    issue_now(book, DAY, "omar")
    for format in ("json", "pdf"):
        pack = operator.get("/disputes/D-1/evidence", format=format)
        assert pack.status_code == 200, pack.text
        (folder / f"evidence.{format}").write_bytes(pack.data)
    seal(book)
    back_up(book, folder / "book.zip")
    (folder / "expected.json").write_text(json.dumps(what_it_says(book), indent=1) + "\n")


SETTINGS = {"casino": "Casino du Lac", "timezone": "Europe/Paris"}

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory(prefix="pitbook-stored-") as scratch,
        servers.postgres(Path(scratch)) as postgres,
        Shelf(postgres.url).book(Path(scratch) / "data", **SETTINGS) as book,
    ):
        write(book, Path(__file__).with_name(f"format-{FORMAT_VERSION}"))
