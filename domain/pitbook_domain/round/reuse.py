"""Noticing that a feed has used a round's id for another round, and keeping their money apart."""

from collections import Counter
from collections.abc import Container, Sequence
from datetime import timedelta
from itertools import pairwise

from pitbook_domain.book_events import RoundAmended
from pitbook_domain.events import (
    BetPlaced,
    BetWithdrawn,
    CardDealt,
    CardRevealed,
    PayoutMade,
    RoundEnded,
    RoundEvent,
    RoundVoided,
)
from pitbook_domain.money import Unit
from pitbook_domain.round.verdict import Reuse

# No round rests for longer than this and then goes on.
LONGEST_REST = timedelta(minutes=5)
# Bets alone may wait through a break, but not for longer than this.
LONGEST_WAIT = timedelta(hours=1)
# Two to a box and one to the dealer.
_OPENING_CARDS = 3


def find_reuse(events: Sequence[RoundEvent], after_a_move: Container[str]) -> Reuse | None:
    """`after_a_move` has the ids of bets that came once the table had closed or moved on."""
    signs, numbers = _Signs(), set[int]()
    for event in events:
        # Where the sender counts, only a number that comes again tells of another deal.
        is_again = event.order in numbers if event.order else signs.is_dealt_again(event)
        if is_again or event.id in after_a_move:
            return Reuse((signs.restart or event).id, event.seq)
        if event.order is not None:
            numbers.add(event.order)
    return None


def parted(events: list[RoundEvent], reuse: Reuse) -> tuple[list[RoundEvent], list[RoundEvent]]:
    """The first round's events, and the later round's."""
    place = next(place for place, event in enumerate(events) if event.id == reuse.first)
    first, later = events[:place], list[RoundEvent]()
    for event in events[place:]:
        # The first round's payout may simply be late. A cashier can have paid no other round.
        is_late = type(event) is PayoutMade and event.at < events[place].at
        (first if is_late or not event.is_sent else later).append(event)
    return first, later


def bettors_named(later: Sequence[RoundEvent]) -> dict[str, str | None]:
    """By event, whose each bet and payout of the later round is. Never the first round's holder."""
    named: dict[str, str | None] = {}
    holders: dict[int, str | None] = {}
    is_betting = False
    for event in later:
        if type(event) is BetPlaced:
            holders = holders if is_betting else {}
            holders.setdefault(event.box, event.player)
        if type(event) is BetPlaced or type(event) is PayoutMade:
            named[event.id] = holders.get(event.box) if event.player is None else event.player
        is_betting = type(event) is BetPlaced or (is_betting and type(event) is not CardDealt)
    return named


def kept_back(
    later: Sequence[RoundEvent], in_other_currency: Container[tuple[int, str | None]], unit: Unit
) -> set[str]:
    """The later round's bets and payouts that are posted only once it is separated, by id.

    A bet has one currency, so these are the ones that could put a second on it, and free stakes.
    """
    named, ids = bettors_named(later), set()
    bettors: set[tuple[int, str | None]] = set()
    for event in later:
        if type(event) is not BetPlaced and type(event) is not PayoutMade:
            continue
        bettor = (event.box, named[event.id])
        if type(event) is BetPlaced:
            if Unit.of_stored(event.currency or unit.code, event.amount) != unit:
                bettors.add(bettor)
            if event.funding == "free":
                ids.add(event.id)
        if bettor in bettors or bettor in in_other_currency:
            ids.add(event.id)
    return ids


def _cards_by_box(events: Sequence[RoundEvent]) -> Counter[int | None]:
    """The dealer's are under None."""
    cards = (event for event in events if type(event) is CardDealt)
    return Counter(card.box if card.to == "player" else None for card in cards)


def paid_after_separation(events: Sequence[RoundEvent]) -> dict[str, str | None]:
    """By event, whose each payout is that the later round still sent under this id."""
    named: dict[str, str | None] = {}
    later_began = None
    for event in events:
        if type(event) is RoundAmended:
            later_began = event.later_began or later_began
        elif type(event) is PayoutMade and later_began and event.at >= later_began:
            named[event.id] = event.player
    return named


class _Signs:
    """One late bet or one stray card is a slip at the table. These signs are of a new deal."""

    def __init__(self) -> None:
        # The bet or card with which another round may have begun.
        self.restart: RoundEvent | None = None
        self._end: RoundEvent | None = None
        self._last: RoundEvent | None = None
        self._played: list[BetPlaced | CardDealt] = []
        self._cards = {"player": 0, "dealer": 0}
        self._has_hole_card = self._has_rested = self._has_drawn = False
        self._cards_since = 0
        self._revealed: CardRevealed | None = None
        # The first bet after a long wait, and the boxes that had a stake before it.
        self._after_a_wait: BetPlaced | None = None
        self._staked: set[int] = set()

    def is_dealt_again(self, event: RoundEvent) -> bool:
        last, self._last = self._last, event if event.is_sent else self._last
        if type(event) is RoundEnded or type(event) is RoundVoided:
            if self._end is None:
                self._end, self.restart = event, self._dealt_after(event)
                return self.restart is not None
        elif type(event) is BetPlaced or type(event) is CardDealt:
            self._played.append(event)
            if self.restart is None and self._may_restart(event):
                self.restart = event
                self._has_rested = event.at - (self._end or last or event).at > LONGEST_REST
            if type(event) is BetPlaced:
                return self.restart is None and self._takes_a_left_box(event, last)
            return type(event) is CardDealt and self._shows_a_new_deal(event)
        elif type(event) is CardRevealed and event.to == "dealer":
            self._revealed = event
        elif type(event) is BetWithdrawn:
            self._staked.discard(event.box)
        return False

    def _takes_a_left_box(self, bet: BetPlaced, last: RoundEvent | None) -> bool:
        """The feed stopped before the first card, and long after stakes the same box again."""
        if self._after_a_wait is None and last and bet.at - last.at > LONGEST_WAIT:
            self._after_a_wait = bet
        if bet.kind == "main" and self._after_a_wait is None:
            self._staked.add(bet.box)
        elif bet.kind == "main" and bet.box in self._staked:
            self.restart = self._after_a_wait
        return self.restart is not None

    def _is_opened_again(self) -> bool:
        """The feed stopped in mid-deal, and a box that had a card has had a whole deal since."""
        played = self._played
        if type(played[0]) is not BetPlaced or any(a.at > b.at for a, b in pairwise(played)):
            return False
        place = next(place for place, event in enumerate(played) if event is self.restart)
        before, since = _cards_by_box(played[:place]), _cards_by_box(played[place:])
        return since[None] == 2 and any(since[box] == 2 for box in before if box is not None)

    def _dealt_after(self, end: RoundEvent) -> RoundEvent | None:
        """The first round's end may come so late that the next has its hole card."""
        later = [event for event in self._played if event.at > end.at]
        has_hole_card = any(type(event) is CardDealt and event.face_down for event in later)
        if not has_hole_card or self._played[0].at > end.at or self._is_one_deal(later):
            return None
        return later[0]

    def _is_one_deal(self, later: list[BetPlaced | CardDealt]) -> bool:
        """No new bet, and one hole card that has been shown: the end's clock is merely behind."""
        cards = [event for event in self._played if type(event) is CardDealt]
        holes = [card for card in cards if card.face_down and card.to == "dealer"]
        if len(holes) != 1 or any(type(event) is BetPlaced for event in later):
            return False
        return self._revealed is not None and self._revealed.at >= holes[0].at

    def _may_restart(self, event: BetPlaced | CardDealt) -> bool:
        if self._end is not None:
            return type(event) is BetPlaced or event.at >= self._end.at
        return type(event) is BetPlaced and any(self._cards.values())

    def _shows_a_new_deal(self, card: CardDealt) -> bool:
        is_hole_card = card.to == "dealer" and card.face_down
        had_hole_card, self._has_hole_card = (
            self._has_hole_card,
            self._has_hole_card or is_hole_card,
        )
        if self.restart is None:
            self._cards[card.to] += 1
            return False
        if self._has_rested or (is_hole_card and had_hole_card):
            return True
        if self._end is None:
            if is_hole_card and self._is_opened_again():
                return True
            # Once the opening cards are out, no box gets a card after the dealer has drawn.
            was_dealt = self._cards["player"] > 1 and self._cards["dealer"] > 0
            self._has_drawn |= was_dealt and card.to == "dealer" and not card.face_down
            return self._has_drawn and card.to == "player"
        if min(card.at, self.restart.at) < self._end.at:
            return False
        self._cards_since += 1
        self._has_drawn |= card.to == "dealer"
        is_a_deal = self._has_drawn and self._cards_since >= _OPENING_CARDS
        return type(self.restart) is BetPlaced or (is_a_deal and card.to == "player")
