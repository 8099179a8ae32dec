"""The format `rounds`: Pitbook's own way to write a round's final hands."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from pitbook_domain.admission.shape import number_as_text, shape_as
from pitbook_domain.errors import FieldError, quoted
from pitbook_domain.events import MAX_HAND, Box, Currency, SenderMeta
from pitbook_domain.money import Unit
from pitbook_domain.side_bets import SIDE_BETS
from pitbook_domain.text import Id, Kind, Name, TableId
from pitbook_domain.whole_rounds.hands import (
    FinalBet,
    FinalHand,
    FinalRound,
    Step,
    given,
    with_double,
)
from pitbook_domain.whole_rounds.reading import (
    Cards,
    Figure,
    FigureOrNull,
    PassedOver,
    UnclearError,
    UnitAt,
    WholeRound,
    name_text,
    naming,
    other_game,
    read_cards,
    read_figure,
)

# A round, its boxes, a box, its hands, a hand, its players.
_DEPTH = 6


class _Strict(Struct, kw_only=True, forbid_unknown_fields=True):
    """A misspelt `doubled` would change what is owed, so no unknown field is passed over."""


class KeptHand(_Strict, kw_only=True):
    cards: Cards
    doubled: bool = False
    surrendered: bool = False
    doubled_for: Annotated[
        FigureOrNull, Meta(description="The holder's second stake, if less.")
    ] = None
    doubled_by: Annotated[list[Name | int], Meta(description="Who followed the double.")] | None = (
        None
    )
    split_by: Annotated[list[Name | int], Meta(description="Who followed the split.")] | None = None


class KeptBet(_Strict, kw_only=True):
    amount: Annotated[Figure, Meta(description="The first stake.")]
    paid: Annotated[FigureOrNull, Meta(description="All that came back on this kind.")] = None
    player: Name | int | None = None
    kind: Kind = "main"
    currency: Currency | None = None
    brand: Name | None = None
    reference: Name | int | None = None
    funding: Literal["cash", "bonus", "free"] = "cash"
    even_money: bool = False
    cashed_out: Annotated[FigureOrNull, Meta(description="What was taken for the main stakes.")] = (
        None
    )


class KeptBox(_Strict, kw_only=True):
    hands: Annotated[list[KeptHand], Meta(min_length=1, max_length=MAX_HAND)]
    box: Box = 1
    bets: list[KeptBet] = []


class KeptRound(_Strict, kw_only=True):
    """A round's final hands."""

    table: TableId | int
    round: Id | int
    at: Annotated[str, Meta(extra_json_schema={"format": "date-time"})]
    currency: Currency
    dealer_cards: Annotated[Cards, Meta(description="The up card first.")]
    boxes: Annotated[list[KeptBox], Meta(min_length=1)]
    dealer: Name | int | None = None
    game: Annotated[str, Meta(description="Any other game is passed over.")] = "blackjack"
    meta: SenderMeta | None = None


def read_round(raw: dict[str, Any], unit_at: UnitAt) -> WholeRound | PassedOver:
    if other := other_game(raw.get("game", "blackjack"), "game"):
        return other
    try:
        kept = shape_as(raw, KeptRound, "A round", strict=False)
    except FieldError:
        kept = shape_as(_with_whole_numbers(raw), KeptRound, "A round", strict=False)
    table, round = str(kept.table), str(kept.round)
    with naming(table, round, ("table", "round")):
        unit_at(table, kept.currency)
        final = FinalRound(dealer=read_cards(kept.dealer_cards, "dealer_cards"))
        readers = [
            _BoxReader(kept, box, f"boxes[{n}]", unit_at) for n, box in enumerate(kept.boxes)
        ]
        for reader in readers:
            reader.add_to(final)
        # Last, so that a round which is malformed is never merely left out.
        for reader in readers:
            reader.check_clear(final)
    return WholeRound(
        table, round, kept.at, kept.at, kept.currency, name_text(kept.dealer), final, kept.meta
    )


class _BoxReader:
    def __init__(self, round: KeptRound, box: KeptBox, field: str, unit_at: UnitAt) -> None:
        self._round, self._box, self._field, self._unit_at = round, box, field, unit_at
        self._mains = [bet for bet in box.bets if bet.kind == "main"]
        self._holder = name_text(self._mains[0].player) if self._mains else None
        # Each bettor's currency is that of their main bet.
        self._currencies = {
            name_text(bet.player): bet.currency or round.currency for bet in self._mains
        }

    def add_to(self, final: FinalRound) -> None:
        box, field = self._box, self._field
        if box.box in final.hands:
            raise FieldError(f"Box {box.box} is given twice.", f"{field}.box")
        final.bets += [self._bet(bet, f"{field}.bets[{n}]") for n, bet in enumerate(box.bets)]
        hands = [self._hand(hand, f"{field}.hands[{n}]") for n, hand in enumerate(box.hands)]
        if hands[0].players is not None:
            cause = "The first hand has the first stakes. Give it on a hand that a split made."
            raise FieldError(cause, f"{field}.hands[0].split_by")
        final.hands[box.box] = hands

    def check_clear(self, final: FinalRound) -> None:
        box, name = self._box, f"Box {self._box.box}"
        named = {bet.player for bet in box.bets} - {None}
        is_doubtful = len(self._mains) > 1 or (named and not self._mains)
        if is_doubtful and any(bet.player is None for bet in box.bets):
            raise UnclearError(f"{name} has several bettors, and a bet that names none of them.")
        if len({(self._owner(bet), bet.kind) for bet in box.bets}) < len(box.bets):
            raise UnclearError(f"{name} has two bets of one kind by one player.")
        if any(hand.doubled and hand.surrendered for hand in box.hands):
            raise UnclearError(f"{name} both doubled and surrendered, in an unknown order.")
        with_main = {self._owner(bet) for bet in self._mains}
        for bet in box.bets:
            if bet.kind == "insurance" and self._owner(bet) not in with_main:
                raise UnclearError(f"{name} has insurance by a player with no main bet there.")
            if bet.kind == "insurance" and bet.funding == "free":
                raise UnclearError(f"{name} has free insurance, for which there is no rule.")
            if len(box.hands) > 2 and _turns_on_the_first_pair(bet.kind, box.box, final):
                raise UnclearError(
                    f"{name} split more than once, so its first two cards are not known, "
                    f"and {quoted(bet.kind)} turns on them."
                )

    def _owner(self, bet: KeptBet) -> str | None:
        return name_text(bet.player) or self._holder

    def _unit(self, player: str | None) -> Unit:
        currency = self._currencies.get(player, self._round.currency)
        return self._unit_at(str(self._round.table), currency)

    def _bet(self, bet: KeptBet, field: str) -> FinalBet:
        owner = self._owner(bet)
        currency = self._currencies.setdefault(owner, bet.currency or self._round.currency)
        if bet.kind != "main" and bet.currency not in (None, currency):
            cause = f"The bettor's first stake on this box is in {quoted(currency)}."
            raise FieldError(cause, f"{field}.currency")
        try:
            unit = self._unit(owner)
        except FieldError as error:
            raise FieldError(error.message, f"{field}.currency") from None
        for name in ("even_money", "cashed_out"):
            if bet.kind != "main" and getattr(bet, name) not in (None, False):
                raise FieldError("Only a main bet has it.", f"{field}.{name}")
        reference = name_text(bet.reference)
        if bet.kind == "insurance":
            details = given(meta={"reference": reference} if reference else None)
        else:
            funding = None if bet.funding == "cash" else bet.funding
            details = given(
                currency=currency, brand=bet.brand, reference=reference, funding=funding
            )
        return FinalBet(
            self._box.box,
            name_text(bet.player),
            unit.write(read_figure(bet.amount, unit, f"{field}.amount")),
            _optional(bet.paid, unit, f"{field}.paid", may_be_zero=True),
            bet.kind,
            bet.even_money,
            _optional(bet.cashed_out, unit, f"{field}.cashed_out"),
            details,
        )

    def _hand(self, hand: KeptHand, field: str) -> FinalHand:
        cards = read_cards(hand.cards, f"{field}.cards")
        steps: list[Step] = list(cards)
        if hand.doubled:
            less = _optional(hand.doubled_for, self._unit(self._holder), f"{field}.doubled_for")
            players = self._followers(hand.doubled_by, f"{field}.doubled_by")
            if less and players is not None and self._holder and self._holder not in players:
                cause = "It is the holder's second stake, so doubled_by must name the holder."
                raise FieldError(cause, f"{field}.doubled_for")
            steps = with_double(cards, amount=less, players=players)
        elif hand.doubled_for is not None or hand.doubled_by is not None:
            raise FieldError(
                "The hand tells of a double, so this must be true.", f"{field}.doubled"
            )
        if hand.surrendered:
            steps.append({"type": "surrendered"})
        return FinalHand(steps, self._followers(hand.split_by, f"{field}.split_by"))

    def _followers(self, players: list[str | int] | None, field: str) -> list[str] | None:
        if players is None:
            return None
        names = list(map(str, players))
        for name in names:
            if name not in self._currencies:
                raise FieldError(f"{quoted(name)} has no bet on this box.", field)
        return names


def _turns_on_the_first_pair(kind: str, box: int, final: FinalRound) -> bool:
    """Whether it matters to a bet which of the later hands began with the box's second card."""
    first, *others = (str(hand.steps[0]) for hand in final.hands[box])
    if kind in ("main", "insurance") or len(set(others)) == 1:
        return False
    side_bet = SIDE_BETS.get(kind)
    if side_bet is None or any(len(card) < 2 for card in (first, *others, final.dealer[0])):
        return True
    if side_bet.cards == "dealer":
        return False
    up = final.dealer[:1] if side_bet.cards == "with_up_card" else []
    return len({side_bet.lines_made((first, other, *up)) for other in others}) > 1


def _with_whole_numbers(value: object, depth: int = _DEPTH) -> object:
    """A data frame writes box 3 as 3.0. Few files do, so this is only the second try."""
    if isinstance(value, Decimal):
        whole, _, fraction = number_as_text(value).partition(".")
        return int(whole) if whole.isdigit() and fraction == "0" else value
    if depth and isinstance(value, dict):
        return {name: _with_whole_numbers(item, depth - 1) for name, item in value.items()}
    if depth and isinstance(value, list):
        return [_with_whole_numbers(item, depth - 1) for item in value]
    return value


def _optional(figure: object, unit: Unit, field: str, *, may_be_zero: bool = False) -> str | None:
    if figure is None:
        return None
    return unit.write(read_figure(figure, unit, field, may_be_zero=may_be_zero))
