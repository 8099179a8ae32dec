"""A round in full: its verdict, set against what was paid, and its postings."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime

from msgspec import Struct

from pitbook_domain.book_events import CashierPaid, RoundAmended
from pitbook_domain.events import PayoutMade
from pitbook_domain.postings import Journal, Posting
from pitbook_domain.round.accounts import Accounts
from pitbook_domain.round.amended import amendments_of, as_amended, before, first_event
from pitbook_domain.round.dossier import Dossier, Setup
from pitbook_domain.round.judge import judge
from pitbook_domain.round.verdict import Finding, Line, Status, Values, Verdict

VerdictOf = Callable[[Dossier], Verdict]


class Bet(Struct, array_like=True, gc=False):
    """All that one player has on one box."""

    box: int
    player: str | None
    staked: int
    # None while the round is open or held.
    owed: int | None
    paid: int
    paid_by_cashier: int
    lines: list[Line]

    @property
    def due(self) -> int | None:
        return None if self.owed is None else self.owed - self.paid


class Reckoning(Struct, gc=False):
    dossier: Dossier
    # As amended.
    setup: Setup
    verdict: Verdict
    day: str
    at: datetime
    bets: list[Bet]
    findings: list[Finding]
    postings: list[Posting]

    @property
    def status(self) -> Status:
        return self.verdict.status

    def bet(self, box: int, player: str | None = None) -> Bet | None:
        """A player's bet on a box or, where no player is named, the holder's."""
        on_box = (bet for bet in self.bets if bet.box == box)
        return next((bet for bet in on_box if player in (None, bet.player)), None)


def judged_through(dossier: Dossier) -> int:
    """The highest `seq` of anything that the verdict depends on. Payouts are no part of it."""
    through = dossier.abandoned.seq if dossier.abandoned else 0
    for mark in dossier.impossible:
        through = max(through, mark.seq)
    for event in reversed(dossier.events):
        if type(event) is not PayoutMade and type(event) is not CashierPaid:
            return max(through, event.seq)
    return through


def reckon(dossier: Dossier, verdict_of: VerdictOf = judge) -> Reckoning:
    """`verdict_of` is asked about the round as it stood before each amendment, and as it stands."""
    journal = Journal(dossier.table)
    since: RoundAmended | None = None
    for amendment in amendments_of(dossier):
        earlier = before(dossier, amendment.seq)
        if earlier.events:
            Accounts(as_amended(earlier), verdict_of(earlier)).post(journal, earlier.events, since)
        since = amendment
    record, verdict = as_amended(dossier), verdict_of(dossier)
    accounts = Accounts(record, verdict)
    accounts.post(journal, dossier.events, since)
    bets = _bets(accounts)
    findings = verdict.findings + accounts.strays + _mispaid(accounts, bets, dossier)
    first = first_event(dossier)
    return Reckoning(
        dossier, record.setup, verdict, first.gaming_day, first.at, bets, findings, journal.postings
    )


def _bets(accounts: Accounts) -> list[Bet]:
    bets = []
    for tally in accounts.tallies.values():
        staked, _, owed, at_table, by_cashier = accounts.position(tally)
        paid = at_table + by_cashier
        if staked or owed or paid or by_cashier:
            lines = tally.lines() if accounts.decided else tally.by_cards
            known_owed = owed if accounts.decided else None
            bets.append(Bet(tally.box, tally.player, staked, known_owed, paid, by_cashier, lines))
    return bets


def _mispaid(accounts: Accounts, bets: list[Bet], dossier: Dossier) -> list[Finding]:
    paid_later = accounts.record.setup.payouts == "cashier"
    wrong = [bet for bet in bets if bet.due and (bet.paid or not paid_later)]
    if not wrong:
        return []
    bets_on = Counter(bet.box for bet in bets)
    decided_by = _deciding_event(accounts, dossier)
    findings = []
    for bet in wrong:
        values: Values = {"box": bet.box, "paid": bet.paid, "owed": bet.owed}
        if bets_on[bet.box] > 1:
            values["player"] = bet.player
        event = accounts.tallies[bet.box, bet.player].last_payment or decided_by
        findings.append(Finding("mispaid", event, "differs", values))
    return findings


def _deciding_event(accounts: Accounts, dossier: Dossier) -> str:
    """The event after which a bet that got no payment should have had one."""
    verdict = accounts.verdict
    seq = verdict.remedies[-1].seq if verdict.remedies else verdict.ended
    return next(event.id for event in dossier.events if event.seq == seq)
