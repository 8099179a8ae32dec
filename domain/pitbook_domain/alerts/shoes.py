"""Detects a rank or card that is missing from a table's shoes, or too frequent.

One set of tests looks at every run of cards for a gross fault, and needs no shuffles. Another
looks at each whole shoe for a single copy too few or too many: what is left behind the cut card
makes that some four times quicker to find than frequencies alone would.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from math import log

from msgspec import Struct, field

from pitbook_domain.alerts.alert import Alert
from pitbook_domain.alerts.played import Played, cards_shown
from pitbook_domain.alerts.streaks import Allowance, Streak, Streaks, Wager, weigh
from pitbook_domain.cards import RANKS, SUITS, Card

CARDS_PER_LOOK = 60
# A stacked shoe is wrong in every rank, and a few alerts say so as well as thirteen.
_MOST_LEADS = 4
_SUITED = [rank + suit for rank in RANKS for suit in SUITS]
# None is nearer to honest than 10%: hole cards that stay hidden skew what is seen by about 1%.
_RUN_TESTS = [
    (f"{topic} x{times}", topic, times < 1, Wager(1 / len(topics), times / len(topics)))
    for topics, multiples in ((RANKS, (0.05, 0.5, 0.8, 1.25, 1.8)), (_SUITED, (0.05, 2)))
    for topic in topics
    for times in multiples
]
_SHOE_TESTS = len(RANKS) + 2 * len(_SUITED)
# Staking less than everything lets a streak outlive a misread card.
_STAKED = 0.9


class Pile(Struct, array_like=True):
    """Cards that have not been looked at yet."""

    start: datetime | None = None
    end: datetime | None = None
    cards: list[Card] = []

    def add(self, cards: list[Card], at: datetime) -> None:
        self.start, self.end = self.start or at, at
        self.cards += cards

    def copies(self) -> tuple[Counter[str], int]:
        """How many there are of each rank and each card, and how many have a suit."""
        suited = [card for card in self.cards if len(card) == 2]
        return Counter([card[0] for card in self.cards] + suited), len(suited)


class Reported(Struct, array_like=True):
    test: str
    is_short: bool


class ShoeDetector(Struct):
    run: Pile = field(default_factory=Pile)
    shoe: Pile = field(default_factory=Pile)
    shuffle: int | None = None
    decks: int = 0
    runs: Allowance = field(default_factory=Allowance)
    shoes: Allowance = field(default_factory=Allowance)
    streaks: Streaks = {}
    # By rank: the test that speaks for it, for as long as its streak lasts.
    reported: dict[str, Reported] = {}

    def see(self, played: Played) -> Iterator[Alert]:
        # An infinite deck has no shoe to look at.
        decks = played.setup.rules.finite_decks or 0
        if (played.shuffle, decks) != (self.shuffle, self.decks):
            yield from self._look_at_shoe(played)
            self.shoe, self.shuffle, self.decks = Pile(), played.shuffle, decks
        cards = cards_shown(played.sheet)
        self.run.add(cards, played.at)
        if decks and self.shuffle is not None and len(self.shoe.cards) <= 52 * self.decks:
            self.shoe.add(cards, played.at)
        if len(self.run.cards) >= CARDS_PER_LOOK:
            yield from self._look_at_run(played)
            self.run = Pile()

    def _look_at_run(self, played: Played) -> Iterator[Alert]:
        stake = self.runs.stake(played.day, usual_looks=60, tests=2 * len(_RUN_TESTS))
        (copies, suited), start = self.run.copies(), self.run.start or played.at
        dealt = {1: len(self.run.cards), 2: suited}
        ringing = []
        for test, topic, is_short, wager in _RUN_TESTS:
            seen, trials = copies.get(topic, 0), dealt[len(topic)]
            gain = wager.gain(seen, trials)
            streak = weigh(self.streaks, test, gain, stake, start, seen, trials)
            if streak and gain > 0 and streak.rings:
                ringing.append((test, is_short, streak))
        return self._alerts(played.table, ringing, played.at)

    def _look_at_shoe(self, played: Played) -> Iterator[Alert]:
        (copies, suited), dealt, full = self.shoe.copies(), len(self.shoe.cards), 52 * self.decks
        # A shoe hardly begun says little, and one dealt past its end hides a missed shuffle.
        if not (self.shoe.start and self.shoe.end and full / 4 <= dealt <= full * 0.92):
            return iter(())
        stake = self.shoes.stake(played.day, usual_looks=15, tests=2 * _SHOE_TESTS)
        ringing = []
        for topic in (*RANKS, *_SUITED) if suited == dealt else RANKS:
            seen, held = copies.get(topic, 0), self.decks * (4 if topic in RANKS else 1)
            # Its share of the cards left, and of those dealt, against its share of a full shoe.
            returns = {"-1": max(held - seen, 0) / held * full / (full - dealt)}
            if len(topic) == 2:
                returns["+1"] = seen / held * full / dealt
            for change, fair_return in returns.items():
                gain = _shoe_gain(fair_return)
                test = f"{topic} {change}"
                streak = weigh(self.streaks, test, gain, stake, self.shoe.start, seen, dealt)
                if streak and gain > 0 and streak.rings:
                    ringing.append((test, change == "-1", streak))
        return self._alerts(played.table, ringing, self.shoe.end)

    def _alerts(
        self, table: str, ringing: list[tuple[str, bool, Streak]], end: datetime
    ) -> Iterator[Alert]:
        if any(by.test not in self.streaks for by in self.reported.values()):
            self._forget_mended_faults()
            ringing = [rung for rung in ringing if rung[0] in self.streaks]
        for test, is_short, streak in sorted(ringing, key=lambda rung: -rung[2].evidence):
            topic = test.split()[0]
            if self._is_news(topic[0], is_short):
                self.reported[topic[0]] = Reported(test, is_short)
            if self.reported.get(topic[0]) == Reported(test, is_short):
                yield Alert(
                    kind="shoe",
                    topic=topic,
                    table=table,
                    start=streak.start,
                    end=end,
                    seen=streak.seen,
                    trials=streak.trials,
                    expected=round(streak.trials / (13 if topic in RANKS else 52)),
                )

    def _forget_mended_faults(self) -> None:
        """Slower tests rang for the same fault, and would raise it again after its end."""
        self.reported = {r: by for r, by in self.reported.items() if by.test in self.streaks}
        self.streaks = {test: s for test, s in self.streaks.items() if test[0] in self.reported}

    def _is_news(self, rank: str, is_short: bool) -> bool:
        # Where some cards are missing the rest are too frequent, and that is the same fault.
        return (
            rank not in self.reported
            and len(self.reported) < _MOST_LEADS
            and all(other.is_short == is_short for other in self.reported.values())
        )


def _shoe_gain(fair_return: float) -> float:
    return log(1 - _STAKED + _STAKED * fair_return)
