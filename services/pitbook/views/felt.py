"""The felt as an onlooker sees it, one event at a time."""

from collections import Counter
from typing import Literal

from msgspec import structs

from pitbook.views.answers import FeltAnswer, HandAnswer, InferredMove
from pitbook.views.rounds import describe_bet, describe_cards
from pitbook.views.wording import Wording
from pitbook_domain.book_events import CashierPaid
from pitbook_domain.cards import HIDDEN, Card
from pitbook_domain.events import BoxEvent, PayoutMade, RoundEnded, RoundEvent
from pitbook_domain.money import Unit
from pitbook_domain.round.dealing import why_closed
from pitbook_domain.round.fold import advance, fold_at, play_at
from pitbook_domain.round.play import Box, naming_hand
from pitbook_domain.round.reckoning import Bet, Reckoning
from pitbook_domain.round.settlement import lines_staked
from pitbook_domain.round.verdict import Line

# With more bets than this, a step shows each box's total: every bet at every step is quadratic.
MAX_BETS_SHOWN = 64
# For the same reason, a round with more boxes than this shows only its first few.
MAX_BOXES_SHOWN = 100
FIRST_BOXES = 7

_Move = Literal["hit", "stood"]
# A bet's box, player and unit. In a crowd, all of a box's bets in one unit.
_Key = tuple[int, str | None, Unit | None]


class Felt:
    def __init__(
        self,
        reckoning: Reckoning,
        standing: list[RoundEvent],
        wording: Wording,
        player: str | None = None,
    ) -> None:
        """With a `player`, it shows that player's hands and bets alone."""
        whole = fold_at(reckoning.setup, standing)
        self.play = play_at(reckoning.setup, whole.learned)
        self._reckoning, self._wording, self._player = reckoning, wording, player
        self._holders = reckoning.holders
        self._units = {(bet.box, bet.player): bet.unit for bet in reckoning.bets}
        bets = [bet for bet in reckoning.bets if player in (None, bet.player)]
        # None where every box is shown.
        self.boxes: list[int] | None = None
        if player is not None:
            self.boxes = sorted({bet.box for bet in bets})[:MAX_BOXES_SHOWN]
        elif len(whole.boxes) > MAX_BOXES_SHOWN:
            self.boxes = sorted(whole.boxes)[:FIRST_BOXES]
        bets = [bet for bet in bets if self._shows(bet.box)]
        self._crowded = player is None and len(bets) > MAX_BETS_SHOWN
        self._final = _by_box(bets) if self._crowded else bets
        self._outcomes = {(h.box, h.hand): h.outcome for h in reckoning.verdict.hands}
        self._staked: Counter[_Key] = Counter()
        self._paid: Counter[_Key] = Counter()
        self._to_come: Counter[_Key] = Counter()
        for event in standing:
            if isinstance(event, PayoutMade | CashierPaid):
                self._to_come[self._key(event.box, event.player)] += self._payment(event)

    def bettor_of(self, event: BoxEvent) -> str | None:
        return getattr(event, "player", None) or self._holders.get(event.box)

    def unit_of(self, event: RoundEvent) -> Unit | None:
        """That of an event's bettor, where it is not the table's."""
        if not isinstance(event, BoxEvent):
            return None
        return self._units.get((event.box, self.bettor_of(event)))

    def play_out(self, event: RoundEvent) -> list[InferredMove]:
        """Apply an event, and give the moves that it shows to have been left out."""
        play = self.play
        stakes, withdrawals = len(play.stakes), len(play.late_withdrawals)
        undecided = self._undecided_hands(event)
        advance(play, [event])
        for place, stake in enumerate(play.stakes[stakes:], stakes):
            if self._crowded and self._shows(stake.box):
                self._staked[stake.box, None, play.stake_units.get(place)] += stake.amount
        for stake in play.late_withdrawals[withdrawals:]:
            self._paid[self._key(stake.box, stake.player)] += stake.amount
        if isinstance(event, PayoutMade | CashierPaid):
            key, amount = self._key(event.box, event.player), self._payment(event)
            self._paid[key] += amount
            self._to_come[key] -= amount
        return [
            self._inferred(move, box, hand)
            for box, hand, cards in undecided
            if (move := self._move_left_out(box, hand, cards))
        ]

    def shown(self) -> FeltAnswer:
        play, verdict = self.play, self._reckoning.verdict
        is_over = play.end is not None
        if is_over or (play.dealers_turn and not verdict.hides_cards):
            dealer = play.dealer.cards
        else:
            dealer = _face_up(play.dealer.cards, play.dealer.face_down)
        outcomes = self._outcomes if is_over else {}
        hands: list[HandAnswer] = [
            {
                "box": box.number,
                "hand": hand.number,
                **describe_cards(_face_up(hand.cards, [] if is_over else list(hand.face_down))),
                "outcome": outcomes.get((box.number, hand.number)),
            }
            for box in sorted(self._boxes_shown(), key=lambda box: box.number)
            for hand in box.hands
        ]
        bets = self._bets_at_end() if is_over else self._bets_in_play()
        return {
            "dealer_hand": describe_cards(dealer),
            "hands": hands,
            "bets": [describe_bet(bet, self._wording) for bet in bets],
        }

    def _shows(self, box: int) -> bool:
        return self.boxes is None or box in self.boxes

    def _boxes_shown(self) -> list[Box]:
        boxes = self.play.boxes
        return [boxes[n] for n in (boxes if self.boxes is None else self.boxes) if n in boxes]

    def _undecided_hands(self, event: RoundEvent) -> list[tuple[int, int, int]]:
        """The hands whose move this event could imply, with how many cards each has."""
        play = self.play
        if play.end or play.dealers_turn or not (hasattr(event, "to") or type(event) is RoundEnded):
            return []
        return [
            (box.number, hand.number, len(hand.cards))
            for box in self._boxes_shown()
            if not _is_left(box)
            for hand in box.hands
            if not hand.awaits_card and hand.total < 21 and why_closed(play, hand) is None
        ]

    def _move_left_out(self, box: int, hand: int, cards_before: int) -> _Move | None:
        play = self.play
        if len(play.boxes[box].hands[hand - 1].cards) > cards_before:
            return "hit"
        peeked = play.rules.hole_card == "peek" and play.dealer.has_blackjack(play.rules)
        return "stood" if (play.dealers_turn or play.end) and not peeked else None

    def _inferred(self, move: _Move, box: int, hand: int) -> InferredMove:
        text = self._wording.say(f"inferred.{move}", naming_hand(self.play.boxes[box], hand))
        return {"move": move, "box": box, "hand": hand, "text": text}

    def _key(self, box: int, player: str | None) -> _Key:
        player = player or self._holders.get(box)
        return box, None if self._crowded else player, self._units.get((box, player))

    def _payment(self, event: PayoutMade | CashierPaid) -> int:
        return (self.unit_of(event) or self._wording.unit).exactly(event.amount) or 0

    def _bets_in_play(self) -> list[Bet]:
        play = self.play
        if self._crowded:
            return [
                self._in_play(key, [Line("main", 1, staked, None, "crowd")])
                for key, staked in self._staked.items()
            ]
        if self._player is not None:
            seats = [play.bettors.get((box, self._player)) for box in self.boxes or ()]
        elif self.boxes is not None:
            seats = [bettor for box in self._boxes_shown() for bettor in box.bettors.values()]
        else:
            seats = list(play.bettors.values())
        bets = []
        for bettor in filter(None, seats):
            lines = lines_staked(play.boxes[bettor.box], bettor)
            bet = self._in_play((bettor.box, bettor.player, bettor.unit), lines)
            if bettor.purse:
                bet.unit, bet.brand, bet.funding, bet.reference = structs.astuple(bettor.purse)
            bets.append(bet)
        return bets

    def _in_play(self, key: _Key, lines: list[Line]) -> Bet:
        (box, player, unit), staked = key, sum(line.staked for line in lines)
        return Bet(box, player, staked, None, self._paid[key], 0, lines, unit)

    def _bets_at_end(self) -> list[Bet]:
        return [
            structs.replace(bet, paid=bet.paid - self._to_come[bet.box, bet.player, bet.unit])
            for bet in self._final
        ]


def _by_box(bets: list[Bet]) -> list[Bet]:
    totals: dict[tuple[int, Unit | None], Bet] = {}
    for bet in bets:
        empty = Bet(bet.box, None, 0, None, 0, 0, [], bet.unit)
        total = totals.setdefault((bet.box, bet.unit), empty)
        total.staked += bet.staked
        total.paid += bet.paid
        if bet.owed is not None:
            total.owed = (total.owed or 0) + bet.owed
        total.lines = [Line("main", 1, total.staked, total.owed, "crowd")]
    return list(totals.values())


def _is_left(box: Box) -> bool:
    """Whether all who bet on it have cashed out, so that it has no move to make."""
    return bool(box.bettors) and all(one.cashed_out is not None for one in box.bettors.values())


def _face_up(cards: list[Card], face_down: list[int]) -> list[Card]:
    return [HIDDEN if place in face_down else card for place, card in enumerate(cards)]
