"""One book with seven-digit amounts and long names, and the address of each page that shows it.

To add a page, give its address in `addresses`. To show it well, put what it lists in the book.
"""

import re
from datetime import UTC, datetime, timedelta
from html import unescape
from io import BytesIO
from urllib.parse import parse_qsl

from pitbook.alerts.detecting import detect_all
from pitbook.cashier.reconciliation.tasks import finish_waiting
from pitbook.compliance.issuing import issue_now
from pitbook_domain.simulation import NO_ERRORS, Faults, simulate
from tests.browser.forms import DAY, MONTH, WEBHOOK
from tests.console.reader import Reader, words
from tests.support.cage import at_cage
from tests.support.feed import Feed
from tests.support.online import cards, generous_round, mixed_round

TABLE, LIVE = "Salon-Prive-Haute-Limite-Monte-Carlo-07", "Studio-Riviera-Grand-Prestige-Live-12"
UNSEEN, UNTRACKED = "Terrasse-Mediterranee-Sans-Camera-03", "Grande-Salle-des-Ambassadeurs-21"
PLAYER, OTHER_ID = "Wolfeschlegelsteinhausenbergerdorff-0042", "carte-privilege-diamant-000123456"
DEALER = "Marie-Bernadette de La Rochefoucauld"
READER, COLLEAGUE = "maximiliana-featherstonehaugh", "jean-christophe-vandenbroucke"
STAKE, SHORT = "1234567.80", "2469135.60"
REASON = "Caméra 12 : le lecteur du sabot a pris la troisième carte pour une autre. " * 2
ROUND = f"/tables/{TABLE}/rounds"
PDFS = (
    *(f"{ROUND}/1/evidence?", f"/tables/{UNSEEN}/rounds/1/evidence?", "/disputes/D-1/evidence?"),
    *(f"/reports/{DAY}/download?", f"{MONTH}/download?", f"/player/statement?id={PLAYER}&"),
)

NOT_PAGES = {
    "sign_in.home": "It leads to the first page of the menu.",
    "sign_in.to_provider": "It leads to the identity provider.",
    "sign_in.from_provider": "It leads to the page that was wanted.",
    **dict.fromkeys(
        (
            *("round.evidence", "disputes.evidence", "disputes.attachment", "remedies.players"),
            *("players.statement_file", "register.file", "months.download", "reports.export"),
            *("months.download_journal", "reports.download", "statements.export"),
            "statements.original",
        ),
        "It is a file.",
    ),
}


def played_at_the_table():
    """Round 1 is paid short, 2 has a full table, 3 lacks a card, and 4 is sound."""
    feed = Feed(TABLE)
    own = {"cards": "first_two", "lines": [{"name": "suited", "when": {"suited": True}, "pays": 2}]}
    rules = {"side_bets": {"perfect_pairs": "standard", "royal_match": own}}
    events = feed.open(chips="9876543.00", dealer=DEALER, rules=rules)
    events += feed.event("shoe_shuffled", shoe="sabot-bordeaux-numero-000451")
    events += feed.event("fill_received", amount="2500000.00", slip="F-2026-0314-000123456")
    events += feed.event("chips_bought", amount="3500000.00", player=PLAYER)
    for kind in ("perfect_pairs", "royal_match", "lucky_ladies"):
        (bet,) = feed.event("bet_placed", round="1", player=PLAYER, amount=STAKE)
        events.append(bet | {"kind": kind})
    events += feed.round("1", "AS KH", "9H QD", STAKE, SHORT, PLAYER)
    boxes = range(1, 8)
    for box in boxes:
        events += feed.event("bet_placed", round="2", box=box, player=PLAYER, amount=STAKE)
    for box in boxes:
        events += cards(feed, "2", "player", "JS TD" if box % 2 else "9C 8D", box=box)
    events += cards(feed, "2", "dealer", "KC 8H")
    for box in (1, 2, 3):
        events += feed.event("payout_made", round="2", box=box, amount=SHORT)
    events += feed.event("round_ended", round="2")
    events += feed.round("3", "KS 8D", "TH 6D", STAKE, player=PLAYER)
    events += feed.round("4", "KS QD", "TH 7D", STAKE, SHORT, OTHER_ID)
    events += feed.event("table_closed", chips="8765432.00", day=DAY)
    return events + feed.event("drop_counted", amount="3400000.00", day=DAY)


def played_elsewhere():
    live, unseen, untracked = Feed(LIVE), Feed(UNSEEN), Feed(UNTRACKED)
    events = live.open(payouts="cashier") + mixed_round(live, "mixed")
    for round in "12":
        events += live.round(round, bet=STAKE, player=PLAYER)
    events += unseen.open(payouts="assumed", dealer=DEALER)
    events += unseen.round("1", bet=STAKE, player=PLAYER)
    events += untracked.open(tracked=False, chips="5000000.00")
    events += untracked.event("table_closed", chips="3765432.00", day=DAY)
    events += untracked.event("drop_counted", amount="2345678.00", day=DAY)
    now = Feed(LIVE, (datetime.now(UTC) - timedelta(minutes=2)).isoformat())
    now.count = live.count
    events += now.round("3", bet=STAKE, paid=SHORT, player=PLAYER)
    events += now.deal("4", bet=STAKE, player=PLAYER)
    return [
        *events,
        *generous_round(),
        at_cage("chips_bought", "5000000", PLAYER, tender="marker"),
        at_cage("deposit_made", "7000000", OTHER_ID, tender="cheque"),
        at_cage("chips_cashed", "1250000.50", PLAYER),
    ]


def addresses(app, book, play, reader, colleague):
    """Fills the book as `colleague`, and gives what `reader`, who holds every role, can open."""
    me, other = Reader(app, reader), Reader(app, colleague)

    def done(path, by=other, **fields):
        answer = by.post(path, **fields)
        assert answer.status_code in (200, 303), words(answer)
        return answer.location

    def link(path, pattern):
        return unescape(re.search(f'href="({pattern}[^"]*)"', me.get(path).text)[1])

    def amendment(*changes, **place):
        body = {"table": TABLE, **place, "reason": REASON, "changes": changes}
        answer = colleague.post("/amendments", body)
        assert answer.status_code < 300, answer.text
        return f"/amendments/{answer.json['id']}"

    table_events, elsewhere = played_at_the_table(), played_elsewhere()
    play(table_events + elsewhere)
    play(simulate(1, 90, seed=1, errors=NO_ERRORS, faults=Faults(missing=("K",))))
    detect_all(book)

    def first(events, **fields):
        return next(each["id"] for each in events if fields.items() <= each.items())

    dispute = done("/disputes", table=TABLE, round="1", claim=REASON, amount=STAKE, player=PLAYER)
    done(f"{dispute}/notes", text=REASON)
    done(f"{dispute}/goodwill", amount=STAKE, why=REASON)
    king = first(table_events, round="4", card="KS")
    side_bet = {"type": "bet_placed", "amount": STAKE, "kind": "perfect_pairs", "player": OTHER_ID}
    of_a_round = amendment(
        {"op": "replace", "event": king, "with": {"card": "JH", "face_down": False}},
        {"op": "insert", "after": first(table_events, round="4"), "with": side_bet},
        round="4",
    )
    opener = {"tracked": True, "payouts": "assumed", "rules": "european", "chips": SHORT}
    opened = first(elsewhere, table=UNTRACKED)
    of_an_opener = amendment({"op": "replace", "event": opened, "with": opener}, table=UNTRACKED)
    span = f"table={TABLE}&from={DAY}T19:00&to={DAY}T23:00&op=refund"
    of_a_span = done("/remedies", reason=REASON, **dict(parse_qsl(span)))
    misread = first(elsewhere, table=UNSEEN, card="AS")
    changed = {"op": "replace", "event": misread, "with": {"card": "QS"}}
    done(amendment(changed, table=UNSEEN, round="1") + "/approval", me)
    done(f"/player/identity?id={PLAYER}", name=DEALER, document="Passport 12AB34567")
    done(f"/player/merge?id={OTHER_ID}", into=PLAYER)
    rows = f"reference,table,round,amount\nT-000123456789,{LIVE},1,{SHORT}\nT2,{LIVE},9,{STAKE}\n"
    file = BytesIO(rows.encode()), "wallet.csv"
    statement = done("/statements", file=file, day=DAY, source="Portefeuille-Riviera-International")
    finish_waiting(book)
    done("/webhooks", url=WEBHOOK + "/settlement-and-compliance-receiver" * 2)
    colleague.settle()
    issue_now(book, datetime.fromisoformat(DAY).date(), COLLEAGUE)
    alert = link("/alerts", "/alerts/")

    return [
        *("/floor", "/rounds?finding=any", f"/rounds?table={TABLE}&day={DAY}&time=21:00&margin=60"),
        *(f"{ROUND}/1", f"{ROUND}/2", f"{ROUND}/3", f"/tables/{UNSEEN}/rounds/1"),
        *(f"/tables/{LIVE}/rounds/mixed", "/tables/FREE-1/rounds/1", "/enter"),
        *("/disputes", f"/disputes/new?table={TABLE}&round=1", dispute),
        f"{dispute}/round?table={TABLE}&round=2",
        *("/amendments", of_a_round, of_an_opener, of_a_span),
        *("/remedies", f"/remedies/preview?{span}", link("/remedies", "/remedies/A")),
        *("/due", f"/counts?day={DAY}", link(f"/counts?day={DAY}", "/counts/entry")),
        *("/statements", statement, "/cash-register", "/players", f"/player?id={PLAYER}"),
        *(f"/wins?from={DAY}&to={DAY}", f"/wins/{TABLE}", "/alerts", alert, f"{alert}/affected"),
        *(f"/reports?month={DAY}", f"/reports/{DAY}", f"/reports/{DAY}/versions"),
        *("/months", MONTH, f"{MONTH}/late", "/journal", "/audit-log"),
        f"/redaction?dispute={dispute.rpartition('/')[2]}",
        *("/tables", "/new-table", f"/tables/{TABLE}", "/setup", "/users", f"/users/{COLLEAGUE}"),
        *("/webhooks", link("/webhooks", "/webhooks/")),
        *("/account", "/account/password", "/account/second-factor"),
    ]
