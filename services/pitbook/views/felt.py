"""The felt as an onlooker sees it, one event at a time."""

from collections import Counter
from typing import Literal

from msgspec import structs

from pitbook.views.answers import FeltAnswer, HandAnswer, InferredMove
from pitbook.views.rounds import describe_bet, describe_cards
from pitbook.views.wording import Wording
from pitbook_domain.book_events import CashierPaid
from pitbook_domain.cards import HIDDEN, Card
from pitbook_domain.events import PayoutMade, RoundEnded, RoundEvent
from pitbook_domain.money import minor
from pitbook_domain.postings import BetKey
from pitbook_domain.round.dealing import why_closed
from pitbook_domain.round.fold import advance, fold
from pitbook_domain.round.play import Play, naming_hand
from pitbook_domain.round.reckoning import Bet, Reckoning
from pitbook_domain.round.settlement import lines_staked
from pitbook_domain.round.verdict import Line

# With more bets than this, a step shows each box's total: every bet at every step is quadratic.
MAX_BETS_SHOWN = 64

_Move = Literal["hit", "stood"]


class Felt:
    def __init__(self, reckoning: Reckoning, standing: list[RoundEvent], wording: Wording) -> None:
        rules = reckoning.setup.rules
        self.play = Play(rules, fold(rules, standing).learned)
        self._reckoning, self._wording = reckoning, wording
        self._crowded = len(reckoning.bets) > MAX_BETS_SHOWN
        self._holders = {bet.box: bet.player for bet in reversed(reckoning.bets)}
        self._final = self._by_box() if self._crowded else reckoning.bets
        self._staked: Counter[int] = Counter()
        self._paid: Counter[BetKey] = Counter()
        self._to_come: Counter[BetKey] = Counter()
        for event in standing:
            if isinstance(event, PayoutMade | CashierPaid):
                self._to_come[self._key(event.box, event.player)] += minor(event.amount)

    def play_out(self, event: RoundEvent) -> list[InferredMove]:
        """Apply an event, and give the moves that it shows to have been left out."""
        play = self.play
        stakes, withdrawals = len(play.stakes), len(play.late_withdrawals)
        undecided = self._undecided_hands(event)
        advance(play, [event])
        for stake in play.stakes[stakes:]:
            self._staked[stake.box] += stake.amount
        for stake in play.late_withdrawals[withdrawals:]:
            self._paid[self._key(stake.box, stake.player)] += stake.amount
        if isinstance(event, PayoutMade | CashierPaid):
            key = self._key(event.box, event.player)
            self._paid[key] += minor(event.amount)
            self._to_come[key] -= minor(event.amount)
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
        outcomes = {(h.box, h.hand): h.outcome for h in verdict.hands} if is_over else {}
        hands: list[HandAnswer] = [
            {
                "box": number,
                "hand": hand.number,
                **describe_cards(_face_up(hand.cards, [] if is_over else list(hand.face_down))),
                "outcome": outcomes.get((number, hand.number)),
            }
            for number, box in sorted(play.boxes.items())
            for hand in box.hands
        ]
        bets = self._bets_at_end() if is_over else self._bets_in_play()
        return {
            "dealer_hand": describe_cards(dealer),
            "hands": hands,
            "bets": [describe_bet(bet, self._wording) for bet in bets],
        }

    def _undecided_hands(self, event: RoundEvent) -> list[tuple[int, int, int]]:
        """The hands whose move this event could imply, with how many cards each has."""
        play = self.play
        if play.end or play.dealers_turn or not (hasattr(event, "to") or type(event) is RoundEnded):
            return []
        return [
            (box.number, hand.number, len(hand.cards))
            for box in play.boxes.values()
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

    def _key(self, box: int, player: str | None) -> BetKey:
        return box, None if self._crowded else player or self._holders.get(box)

    def _bets_in_play(self) -> list[Bet]:
        if self._crowded:
            return [
                self._in_play((box, None), [Line("main", 1, staked, None, "crowd")])
                for box, staked in self._staked.items()
            ]
        return [
            self._in_play(key, lines_staked(self.play.boxes[bettor.box], bettor))
            for key, bettor in self.play.bettors.items()
        ]

    def _in_play(self, key: BetKey, lines: list[Line]) -> Bet:
        return Bet(*key, sum(line.staked for line in lines), None, self._paid[key], 0, lines)

    def _bets_at_end(self) -> list[Bet]:
        return [
            structs.replace(bet, paid=bet.paid - self._to_come[bet.box, bet.player])
            for bet in self._final
        ]

    def _by_box(self) -> list[Bet]:
        boxes: dict[int, Bet] = {}
        for bet in self._reckoning.bets:
            total = boxes.setdefault(bet.box, Bet(bet.box, None, 0, None, 0, 0, []))
            total.staked += bet.staked
            total.paid += bet.paid
            if bet.owed is not None:
                total.owed = (total.owed or 0) + bet.owed
            total.lines = [Line("main", 1, total.staked, total.owed, "crowd")]
        return list(boxes.values())


def _face_up(cards: list[Card], face_down: list[int]) -> list[Card]:
    return [HIDDEN if place in face_down else card for place, card in enumerate(cards)]
