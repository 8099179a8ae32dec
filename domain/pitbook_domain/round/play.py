"""The table while a round's events are folded over it: boxes, bettors, and the faults so far."""

from collections import OrderedDict

from msgspec import Struct, field

from pitbook_domain.cards import Card
from pitbook_domain.events import BoxEvent, HandEvent, RoundEvent
from pitbook_domain.money import Unit
from pitbook_domain.round.hands import Dealer, Hand
from pitbook_domain.round.verdict import Finding, Line, Purse, Stake, Value, naming_unit
from pitbook_domain.rules import Rules

_NO_UNIT = Unit("", 0)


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
    purse: Purse | None = None
    # None where it is the table's.
    unit: Unit | None = None
    # The parts of `stakes` and of `added` that are free, by kind and by hand.
    free: dict[str | int, int] | None = None
    # What they took for their main stakes, on leaving the hand.
    cashed_out: int | None = None

    @property
    def first_stake(self) -> int:
        return self.stakes.get("main", 0)

    def stake_on(self, hand: int) -> int:
        return self.added.get(hand, 0) + (self.stakes.get("main", 0) if hand == 1 else 0)

    def rides_on(self, hand: int) -> bool:
        return self.cashed_out is None and self.stake_on(hand) > 0

    def free_of(self, kind: str) -> int:
        return self.free.get(kind, 0) if self.free else 0

    def free_on(self, hand: int) -> int:
        if not self.free:
            return 0
        return self.free.get(hand, 0) + (self.free.get("main", 0) if hand == 1 else 0)

    def add_free(self, kind_or_hand: str | int, amount: int) -> None:
        self.free = self.free or {}
        self.free[kind_or_hand] = self.free.get(kind_or_hand, 0) + amount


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
        return self.holder if player is None and self.bettors else self.bettors.get(player)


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
    # The table's. Without one, it takes the scale of the chip.
    unit: Unit = _NO_UNIT
    shared: bool = False
    common: bool = False
    has_purses: bool = False
    # By place in `stakes`, for those that are not in the table's currency.
    stake_units: dict[int, Unit] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.unit is _NO_UNIT:
            self.unit = Unit.of_stored("", self.rules.chip)

    def amount(self, event: BoxEvent, text: str, unit: Unit | None) -> int:
        """An amount in its bettor's unit. If it does not fit, it is 0 and the round is held."""
        amount = (unit or self.unit).exactly(text)
        if amount is None:
            code = (unit or self.unit).code
            self.hold("incomplete", event.id, "amount", box=event.box, given=text, money=code)
        return amount or 0

    def flag(self, code: str, event: str, why: str, **values: Value) -> None:
        self.findings.append(Finding(code, event, why, values))

    def hold(self, code: str, event: str, why: str, **values: Value) -> None:
        if self.held is None:
            self.held = Finding(code, event, why, values)

    def put_up(self, event: RoundEvent, bettor: Bettor, amount: int) -> None:
        if bettor.unit is not None:
            self.stake_units[len(self.stakes)] = bettor.unit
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
            return {"box": bettor.box, "player": bettor.player, **naming_unit(bettor.unit)}
        return {"box": bettor.box, **naming_unit(bettor.unit)}


def naming_hand(box: Box, hand: int) -> dict[str, Value]:
    return {"box": box.number, "hand": hand} if len(box.hands) > 1 else {"box": box.number}
