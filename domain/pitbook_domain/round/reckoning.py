"""A round in full: its verdict, set against what was paid, and its postings."""

from collections import Counter
from collections.abc import Callable, Container
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from pitbook_domain.chart import accounts_of
from pitbook_domain.events import Event, Funding
from pitbook_domain.money import Unit
from pitbook_domain.postings import NOTHING, Journal, Posting
from pitbook_domain.round.accounts import Accounts
from pitbook_domain.round.amended import as_amended, before, first_event
from pitbook_domain.round.dossier import Dossier, Setup
from pitbook_domain.round.judge import judge
from pitbook_domain.round.revisions import Revision, as_posted, bears_on_verdict, revisions_of
from pitbook_domain.round.verdict import Finding, Line, Status, Values, Verdict, naming_unit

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
    # These are its first stake's. Every amount above is in `unit`, or the table's if that is None.
    unit: Unit | None = None
    brand: str | None = None
    funding: Funding = "cash"
    reference: str | None = None

    @property
    def due(self) -> int | None:
        return None if self.owed is None else self.owed - self.paid


class Dating(NamedTuple):
    """When a round is taken to have begun, from one of its events and one of its postings on."""

    seq: int
    posting: int
    day: str
    at: datetime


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
    # Each verdict that stood before this one, after the `seq` of the revision that ended its stage.
    earlier: list[tuple[int, Verdict]] = []
    # Given only where the round has not always had this `day` and `at`.
    datings: list[Dating] = []
    # The ids of the face-down cards that have been masked in it, because they may be in play.
    secrets: frozenset[str] = frozenset()
    # By place in `postings`, for those that are not in the table's currency.
    posting_units: dict[int, Unit] = {}

    @property
    def status(self) -> Status:
        return self.verdict.status

    @property
    def holders(self) -> dict[int, str | None]:
        """By box: the player of its first bet."""
        return {bet.box: bet.player for bet in reversed(self.bets)}

    def bet(self, box: int, player: str | None = None) -> Bet | None:
        """A player's bet on a box or, where no player is named, the holder's."""
        on_box = (bet for bet in self.bets if bet.box == box)
        return next((bet for bet in on_box if player in (None, bet.player)), None)

    def day_at(self, seq: int) -> str:
        """Its gaming day once the event at `seq` had come."""
        return next((each.day for each in reversed(self.datings) if each.seq <= seq), self.day)

    def standing_before(self, seq: int) -> tuple[Status | None, int | None]:
        """Its status before `seq`, and what it was then owed in the table's own currency."""
        if seq <= self.dossier.events[0].seq:
            return None, None
        verdict = next((stood for revision, stood in self.earlier if seq <= revision), self.verdict)
        owed = self.owed_before(seq)[self.setup.unit]
        return verdict.status, owed if verdict.is_decided else None

    def owed_before(self, seq: int) -> dict[Unit, int]:
        """What the ledger had as owed before `seq`: an amendment's, or the one after that."""
        due, table_unit = accounts_of(self.dossier.table).due, self.setup.unit
        owed = {table_unit: 0}
        for place, posting in enumerate(self.postings):
            if posting.cause == "owed" and posting.seq < seq:
                unit = self.posting_units.get(place, table_unit)
                sign = 1 if posting.credit == due else -1
                owed[unit] = owed.get(unit, 0) + sign * posting.amount
        return owed


def judged_through(dossier: Dossier) -> int:
    """The highest `seq` of anything that the verdict depends on. Most payouts are no part of it."""
    through = dossier.abandoned.seq if dossier.abandoned else 0
    for mark in dossier.impossible:
        through = max(through, mark.seq)
    for event in reversed(dossier.events):
        if bears_on_verdict(event):
            return max(through, event.seq)
    return through


def reckon(
    dossier: Dossier, verdict_of: VerdictOf = judge, settled: Container[int] = ()
) -> Reckoning:
    """`verdict_of` is asked about the round as it stood before each revision, and as it stands.

    `settled` has each `seq` through which a verdict on the round's end is stored.
    """
    stages = _Stages(dossier, verdict_of)
    for revision in revisions_of(dossier.events, settled):
        stages.revise_at(revision)
    accounts = stages.post(dossier)
    verdict, bets = accounts.verdict, _bets(accounts)
    findings = verdict.findings + accounts.strays + _mispaid(accounts, bets, dossier)
    first = first_event(dossier)
    return Reckoning(
        dossier, accounts.record.setup, verdict, first.gaming_day, first.at,
        bets, findings, stages.journal.postings, stages.earlier, stages.datings(first),
        posting_units=stages.journal.units,
    )  # fmt: skip


def rejudge(dossier: Dossier) -> Reckoning:
    """The round as today's judge sees it, whatever verdict is stored."""
    return reckon(dossier, judge)


def reckoned_before(dossier: Dossier, seq: int, verdict: Verdict) -> Reckoning:
    """The bets just before `seq`, under the verdict that then stood. No findings or postings."""
    stood = before(dossier, seq)
    accounts, first = Accounts(as_amended(stood), verdict), first_event(stood)
    accounts.post(Journal(stood.table), stood.events, stood.events[-1])
    setup, bets = accounts.record.setup, _bets(accounts)
    return Reckoning(stood, setup, verdict, first.gaming_day, first.at, bets, [], [])


class _Stages:
    """Posts a round from one revision to the next."""

    def __init__(self, dossier: Dossier, verdict_of: VerdictOf) -> None:
        self._dossier, self._verdict_of = dossier, verdict_of
        self._since: Revision | None = None
        self._datings: list[Dating] = []
        self.journal = Journal(dossier.table)
        self.earlier: list[tuple[int, Verdict]] = []

    def revise_at(self, revision: Revision) -> None:
        stood = before(self._dossier, revision.event.seq)
        if stood.events:
            verdict = self.post(stood).verdict
            self.earlier.append((revision.event.seq, verdict))
        self._since = revision

    def post(self, dossier: Dossier) -> Accounts:
        """Post the stage that ends with these events, and give the accounts at its end."""
        verdict = self._verdict_of(dossier)
        if verdict.reuse and self._can_revise_at(verdict.reuse.seen):
            # Only the judge can tell this revision.
            self.revise_at(Revision(next(e for e in dossier.events if e.seq == verdict.reuse.seen)))
        journal, since = self.journal, self._since.event if self._since else None
        posted = dossier if verdict.ended is not None else as_posted(dossier, self._since)
        if since is not None or dossier is not self._dossier:
            self._date(first_event(posted), since)
        if posted is not dossier:
            Accounts(as_amended(posted), judge(posted)).post(journal, posted.events, since)
            journal = Journal(dossier.table)
        accounts = Accounts(as_amended(dossier), verdict)
        accounts.post(journal, dossier.events, since)
        return accounts

    def datings(self, first: Event) -> list[Dating]:
        is_plain = all((d.day, d.at) == (first.gaming_day, first.at) for d in self._datings)
        return [] if is_plain else self._datings

    def _can_revise_at(self, seq: int) -> bool:
        return self._since is None or (seq > self._since.event.seq and not self._since.is_last)

    def _date(self, first: Event, since: Event | None) -> None:
        """A round that moves to another day is reversed whole on the day that it leaves."""
        last = self._datings[-1] if self._datings else None
        if last and (last.day, last.at) == (first.gaming_day, first.at):
            return
        if last and since and last.day != first.gaming_day:
            for bet in list(self.journal.positions):
                self.journal.move(bet, NOTHING, since)
        posted = len(self.journal.postings)
        self._datings.append(Dating(since.seq if since else 0, posted, first.gaming_day, first.at))


def _bets(accounts: Accounts) -> list[Bet]:
    bets = []
    for tally in accounts.tallies.values():
        staked, _, owed, at_table, by_cashier = accounts.position(tally)
        paid = at_table + by_cashier
        if staked or owed or paid or by_cashier or tally.by_cards:
            lines = tally.lines() if accounts.decided else tally.by_cards
            known_owed = owed if accounts.decided else None
            bet = Bet(tally.box, tally.player, staked, known_owed, paid, by_cashier, lines)
            if tally.purse:
                bet.unit, bet.brand, bet.funding, bet.reference = astuple(tally.purse)
            bets.append(bet)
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
        event = accounts.tally_of(bet.box, bet.player).last_payment or decided_by
        findings.append(Finding("mispaid", event, "differs", values | naming_unit(bet.unit)))
    return findings


def _deciding_event(accounts: Accounts, dossier: Dossier) -> str:
    """The event after which a bet that got no payment should have had one."""
    verdict = accounts.verdict
    seq = verdict.remedies[-1].seq if verdict.remedies else verdict.ended
    return next(event.id for event in dossier.events if event.seq == seq)
