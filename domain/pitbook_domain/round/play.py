"""The table while a round's events are folded over it: boxes, bettors, and the faults so far."""

from collections import OrderedDict

from msgspec import Struct, field

from pitbook_domain.cards import Card
from pitbook_domain.events import BoxEvent, HandEvent, RoundEvent
from pitbook_domain.round.hands import Dealer, Hand
from pitbook_domain.round.verdict import Finding, Line, Stake, Value
from pitbook_domain.rules import Rules


class Bettor(Struct, gc=False):
    box: int
    player: str | None
    # By kind: the stakes at the first card, and the event that last changed each.
    stakes: dict[str, int] = field(default_factory=dict)
    placed_by: dict[str, str] = field(default_factory=dict)
    # By kind: chips added after the first card, less those taken back.
    late: dict[str, int] = field(default_factory=dict)
    # By hand: what doubles and splits added to the first stake.
    added: dict[int, int] = field(default_factory=dict)
    insurance: int = 0
    even_money: bool = False
    returned: list[Line] = field(default_factory=list)

    @property
    def first_stake(self) -> int:
        return self.stakes.get("main", 0)

    def stake_on(self, hand: int) -> int:
        return self.added.get(hand, 0) + (self.stakes.get("main", 0) if hand == 1 else 0)


class Box(Struct, gc=False):
    number: int
    hands: list[Hand]
    # Ordered, so that finding the holder stays quick however many have withdrawn.
    bettors: OrderedDict[str | None, Bettor] = field(default_factory=OrderedDict)
    # Its first two cards, before any split: what side bets are judged on.
    opening: list[Card] = field(default_factory=list)
    acted: bool = False
    doubles_and_splits: int = 0

    @property
    def holder(self) -> Bettor:
        return next(iter(self.bettors.values()))

    def bettor(self, player: str | None) -> Bettor | None:
        return self.holder if player is None else self.bettors.get(player)


class Play(Struct, gc=False):
    rules: Rules
    # What later reveals have told of players' face-down cards, by the event that dealt each.
    learned: dict[str, Card] = field(default_factory=dict)
    boxes: dict[int, Box] = field(default_factory=dict)
    bettors: dict[tuple[int, str | None], Bettor] = field(default_factory=dict)
    dealer: Dealer = field(default_factory=Dealer)
    betting_closed: bool = False
    dealers_turn: bool = False
    # The first move that a peek at a blackjack would have prevented.
    played_on: str | None = None
    end: RoundEvent | None = None
    stakes: list[Stake] = field(default_factory=list)
    late_withdrawals: list[Stake] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    held: Finding | None = None

    def flag(self, code: str, event: str, why: str, **values: Value) -> None:
        self.findings.append(Finding(code, event, why, values))

    def hold(self, code: str, event: str, why: str, **values: Value) -> None:
        if self.held is None:
            self.held = Finding(code, event, why, values)

    def put_up(self, event: RoundEvent, bettor: Bettor, amount: int) -> None:
        self.stakes.append(Stake(event.seq, bettor.box, bettor.player, amount))

    def box_of(self, event: BoxEvent) -> Box | None:
        """The box that an event names. Without one, the event is flagged as stray."""
        box = self.boxes.get(event.box)
        if box is None:
            self.flag("stray_event", event.id, "no_stake", box=event.box)
        return box

    def bettor_of(self, event: BoxEvent, player: str | None) -> Bettor | None:
        box = self.box_of(event)
        if box is None:
            return None
        bettor = box.bettor(player)
        if bettor is None:
            self.flag("stray_event", event.id, "no_stake", box=event.box, player=player)
        return bettor

    def hand_of(self, event: HandEvent) -> Hand | None:
        box = self.box_of(event)
        if box is None:
            return None
        if event.hand > len(box.hands):
            self.flag("stray_event", event.id, "no_hand", box=event.box, number=event.hand)
            return None
        return box.hands[event.hand - 1]

    def where(self, event: HandEvent) -> dict[str, Value]:
        """How a finding names a hand: by its box alone, unless the box has split."""
        return naming_hand(self.boxes[event.box], event.hand)

    def who(self, bettor: Bettor) -> dict[str, Value]:
        """How a finding names a bettor: by the box alone, unless it is shared."""
        if len(self.boxes[bettor.box].bettors) > 1:
            return {"box": bettor.box, "player": bettor.player}
        return {"box": bettor.box}


def naming_hand(box: Box, hand: int) -> dict[str, Value]:
    return {"box": box.number, "hand": hand} if len(box.hands) > 1 else {"box": box.number}
