"""Every form of the console that changes something, and how to reach it and fill it in.

To add one, write a function under `@sends` that sets the book up and gives the page and the fields.
"""

import re
from datetime import UTC, datetime, timedelta
from io import BytesIO

import pyotp

from pitbook.alerts.detecting import detect_all
from pitbook.cashier.reconciliation.tasks import finish_waiting
from pitbook_domain.simulation import NO_ERRORS, Faults, simulate
from tests.console.reader import Reader, words
from tests.support.feed import Feed

DAY, MONTH = "2026-03-14", "/months/2026-03"
ROUND = "/tables/BJ-1/rounds/1"
STATEMENT = b"reference,table,round,amount\nT1,LIVE-1,1,20.00\n"
NEW_PASSWORD = "quiet harbour lantern 7"

# By the action's endpoint: who sends it, and what prepares it.
FORMS = {}
NOT_ACTS = {
    "round.preview": "It stores nothing.",
    "entry.preview": "It stores nothing.",
    "sign_in.choose_language": "It sets a cookie.",
    "sign_in.sign_in": "Each sending is a sign-in of its own, and each wrong one must be counted.",
    "sign_in.give_code": "It ends a sign-in's first step, and its code is taken only once.",
}


def sends(endpoint, role):
    def register(prepare):
        FORMS[endpoint] = role, prepare
        return prepare

    return register


class Casino:
    """`me` is about to send the form. `other` holds every role, and sets things up."""

    def __init__(self, app, book, play, me, other):
        self.book, self.play, self.feed = book, play, Feed()
        self.user, self.me, self.other = me, Reader(app, me), Reader(app, other)

    def done(self, path, by=None, **fields):
        """Sends a form that must be taken, and gives the page that it leads to."""
        answer = (by or self.other).post(path, **fields)
        assert answer.status_code in (200, 303), words(answer)
        return answer.location

    def rounds(self, *players, paid="20.00"):
        """One blackjack for each player, by default paid 5.00 short."""
        events = self.feed.open(chips="1000")
        for number, player in enumerate(players or ["p-1"], 1):
            events += self.feed.round(str(number), paid=paid, player=player)
        self.play(events)

    def amendment(self, by=None):
        self.rounds()
        return self.done(f"{ROUND}/amendments", by, remedy="void", reason="Misdeal")

    def dispute(self):
        self.rounds("p-1", "p-1")
        return self.done("/disputes", table="BJ-1", round="1", claim="I had 21.")

    def goodwill(self):
        dispute = self.dispute()
        self.done(f"{dispute}/goodwill", amount="15", why="A regular")
        return dispute

    def wallet(self):
        feed = Feed("LIVE-1")
        self.play(feed.open(payouts="cashier") + feed.round("1"))

    def statement(self):
        self.wallet()
        file = BytesIO(STATEMENT), "wallet.csv"
        page = self.done("/statements", file=file, day=DAY, source="wallet")
        finish_waiting(self.book)
        return page

    def colleague(self):
        self.done("/users", name="chloe", roles="cashier")
        return "/users/chloe"

    def second_factor(self, reader):
        """Gives the app that a reader would set up."""
        key = re.search(r"([A-Z2-7]{4} ){7,}", words(reader.get("/account/second-factor")))[0]
        return pyotp.TOTP(key.replace(" ", ""))

    def webhook(self):
        self.done("/webhooks", url=WEBHOOK)
        return re.search('href="(/webhooks/[^"]+)"', self.other.get("/webhooks").text)[1]

    def quiet_month(self):
        feed = Feed("LIVE-1")
        self.play(feed.open(payouts="assumed") + feed.round("1"))
        return MONTH

    def closed_month(self):
        self.done(f"{self.quiet_month()}/closing", self.me)
        return self.done(f"{MONTH}/closing/approval")


# No worker runs here, so nothing is sent to it.
WEBHOOK = "http://127.0.0.1:9/hook"


@sends("payouts.pay", "cashier")
def _(casino):
    casino.rounds("p-1", "p-2", "p-3", "p-4")
    # In part, so that Back finds the same row again.
    return "/due", {"amount": "2"}


@sends("payouts.pay_all", "cashier")
def _(casino):
    casino.rounds("p-1", "p-1")
    return "/due?player=p-1", {}


@sends("round.propose", "operator")
def _(casino):
    casino.rounds()
    return ROUND, {"remedy": "void", "reason": "Misdeal"}


@sends("entry.propose", "operator")
def _(casino):
    casino.rounds()
    typed = {"at": f"{DAY} 23:00", "stake-0": "10", "play-0": "10 9", "dealer": "10 8"}
    return "/enter", typed | {"reason": "Camera 2"}


@sends("remedies.propose", "operator")
def _(casino):
    casino.rounds()
    span = f"table=BJ-1&from={DAY}T19:00&to={DAY}T21:00&op=void"
    return f"/remedies/preview?{span}", {"reason": "No kings"}


@sends("amendments.approve", "operator")
@sends("amendments.reject", "operator")
def _(casino):
    return casino.amendment(), {}


@sends("amendments.withdraw", "cashier")
def _(casino):
    return casino.amendment(casino.me), {}


@sends("counts.record", "cashier")
def _(casino):
    casino.rounds()
    return f"/counts?day={DAY}&form=drop", {"table": "BJ-1", "amount": "5,000.00"}


@sends("counts.correct", "cashier")
def _(casino):
    casino.rounds()
    fill = casino.feed.event("fill_received", amount="5000", slip="7")
    casino.play(fill)
    return f"/counts/entry?table=BJ-1&event={fill[0]['id']}", {"amount": "500", "reason": "Slip"}


@sends("tables.add", "admin")
def _(_casino):
    return "/new-table", {
        "table": "BJ-7",
        "currency": "EUR",
        "kind": "reported",
        "preset": "classic",
    }


@sends("tables.set_up", "admin")
def _(casino):
    casino.rounds()
    return "/tables/BJ-1", {"min_bet": "25"}


@sends("tables.retire", "admin")
def _(casino):
    casino.rounds()
    return "/tables/BJ-1", {}


@sends("tables.restore", "admin")
def _(casino):
    casino.rounds()
    casino.done("/tables/BJ-1/retirement")
    return "/tables/BJ-1", {}


@sends("setup.choose_calendar", "admin")
def _(_casino):
    return "/setup", {"timezone": "Europe/Paris"}


@sends("disputes.open_dispute", "operator")
def _(casino):
    casino.rounds()
    return "/disputes/new?table=BJ-1&round=1", {"claim": "I had 21."}


@sends("disputes.change_round", "operator")
def _(casino):
    return f"{casino.dispute()}/round?table=BJ-1&round=2", {}


@sends("disputes.add_note", "operator")
def _(casino):
    return casino.dispute(), {"text": "Seen on\ncamera 2."}


@sends("disputes.resolve", "operator")
def _(casino):
    return casino.dispute(), {"outcome": "rejected", "reason": "It was 20."}


@sends("disputes.reopen", "operator")
def _(casino):
    dispute = casino.dispute()
    casino.done(f"{dispute}/resolution", outcome="rejected", reason="It was 20.")
    return dispute, {"reason": "A ruling"}


@sends("disputes.attach", "operator")
def _(casino):
    return casino.dispute(), {"file": b"A letter"}


@sends("disputes.propose_goodwill", "operator")
def _(casino):
    return casino.dispute(), {"amount": "15", "why": "A regular"}


@sends("disputes.approve_goodwill", "operator")
@sends("disputes.reject_goodwill", "operator")
def _(casino):
    return casino.goodwill(), {}


@sends("disputes.pay_goodwill", "cashier operator")
def _(casino):
    dispute = casino.goodwill()
    casino.done(f"{dispute}/goodwill/1/approval", casino.me)
    return dispute, {}


@sends("statements.upload", "cashier")
def _(casino):
    casino.wallet()
    return "/statements", {"file": STATEMENT, "day": DAY, "source": "wallet"}


@sends("statements.resolve", "cashier")
def _(casino):
    return casino.statement(), {"reason": "It follows tomorrow."}


@sends("statements.book", "cashier")
def _(casino):
    return casino.statement(), {}


@sends("statements.reverse", "cashier")
def _(casino):
    statement = casino.statement()
    casino.done(f"{statement}/booking")
    finish_waiting(casino.book)
    return statement, {}


@sends("reports.issue", "compliance")
def _(casino):
    casino.rounds()
    return f"/reports/{DAY}", {}


@sends("reports.issue_range", "compliance")
def _(casino):
    casino.rounds()
    return f"/reports?month={DAY}", {"from": DAY, "to": DAY}


@sends("audit.blank", "compliance")
def _(casino):
    dispute = casino.dispute().rpartition("/")[2]
    return f"/redaction?dispute={dispute}", {"digest": True, "reason": "On request"}


@sends("alerts.answer", "operator")
def _(casino):
    casino.play(simulate(1, 90, seed=1, errors=NO_ERRORS, faults=Faults(missing=("K",))))
    detect_all(casino.book)
    return f"/alerts/{casino.user.all('/alerts')[0]['id']}", {"reason": "The shoe was counted."}


@sends("months.propose_closing", "compliance")
def _(casino):
    return casino.quiet_month(), {}


@sends("months.approve_closing", "compliance")
@sends("months.reject", "compliance")
def _(casino):
    return casino.done(f"{casino.quiet_month()}/closing"), {}


@sends("months.propose_reopening", "compliance")
def _(casino):
    return casino.closed_month(), {"reason": "A ruling"}


@sends("months.approve_reopening", "compliance")
def _(casino):
    return casino.done(f"{casino.closed_month()}/reopening", reason="A ruling"), {}


@sends("months.propose_late_entry", "compliance cashier")
def _(casino):
    fill = {"table": "LIVE-1", "amount": "500", "slip": "7", "at": f"{DAY}T21:00"}
    return f"{casino.closed_month()}/late", fill | {"reason": "A slip was found."}


@sends("months.name_accounts", "compliance")
def _(casino):
    casino.rounds()
    return "/journal", {"other": "table:BJ-1:win", "other_name": "Blackjack win"}


@sends("users.add", "admin")
def _(_casino):
    return "/users", {"name": "chloe", "roles": True}


@sends("users.change_roles", "admin")
def _(casino):
    return casino.colleague(), {"roles": True}


@sends("users.change_expiry", "admin")
def _(casino):
    return casino.colleague(), {"expires": f"{datetime.now(UTC) + timedelta(days=9):%Y-%m-%d}"}


@sends("users.reset", "admin")
@sends("users.disable", "admin")
def _(casino):
    return casino.colleague(), {}


@sends("users.enable", "admin")
def _(casino):
    casino.done(f"{casino.colleague()}/disabling")
    return "/users/chloe", {}


@sends("users.reset_factor", "admin")
def _(casino):
    casino.done("/account/second-factor", code=casino.second_factor(casino.other).now())
    return "/users/other", {}


@sends("sign_in.change_password", "operator")
def _(casino):
    typed = {"current": casino.user.password, "new": NEW_PASSWORD, "again": NEW_PASSWORD}
    return "/account/password", typed


@sends("sign_in.replace_token", "operator")
def _(casino):
    return "/account", {"current": casino.user.password}


@sends("sign_in.add_factor", "operator")
def _(casino):
    return "/account/second-factor", {"code": casino.second_factor(casino.me).now()}


@sends("sign_in.remove_factor", "operator")
def _(casino):
    phone = casino.second_factor(casino.me)
    casino.done("/account/second-factor", casino.me, code=phone.now())
    return "/account", {"code": phone.at(datetime.now(UTC) + timedelta(seconds=30))}


@sends("sign_in.sign_out", "operator")
def _(_casino):
    return "/account", {}


@sends("players.identify", "cashier")
def _(casino):
    casino.rounds()
    return "/player?id=p-1", {"name": "Ann Lee"}


@sends("players.merge", "compliance")
def _(casino):
    casino.rounds("p-1", "p-2")
    return "/player?id=p-1", {"into": "p-2"}


@sends("players.unmerge", "compliance")
@sends("players.redact", "compliance")
def _(casino):
    casino.rounds("p-1", "p-2")
    casino.done("/player/identity?id=p-1", name="Ann Lee")
    casino.done("/player/merge?id=p-1", into="p-2")
    return "/player?id=p-2", {}


@sends("webhooks.add", "admin")
def _(_casino):
    return "/webhooks", {"url": WEBHOOK}


@sends("webhooks.replay", "admin")
@sends("webhooks.remove", "admin")
def _(casino):
    return casino.webhook(), {}
