"""The format `evolution`: a game of Evolution's round history, as far as it has been seen.

A field that is not known is passed over. A value that is not known, where it could bear on money,
leaves the game out.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct

from pitbook_domain.admission.shape import shape_as
from pitbook_domain.admission.values import EARLIEST
from pitbook_domain.cards import Card
from pitbook_domain.errors import FieldError, quoted
from pitbook_domain.events import Time
from pitbook_domain.money import MAX_DECIMALS, Unit
from pitbook_domain.round.hands import MAX_CARDS
from pitbook_domain.text import Id, Name, TableId
from pitbook_domain.whole_rounds.hands import FinalBet, FinalHand, FinalRound, given, with_double
from pitbook_domain.whole_rounds.reading import (
    Cards,
    Figure,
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

_RESOLVED = "Resolved"
_CASH_OUT = "EarlyCashOut"
_SEAT = re.compile(r"Seat([1-9][0-9]{0,3})(?![0-9])(.*)", re.DOTALL)
_CODE = re.compile(r"BJ_(Play|BetBehindPlay|Insurance|DoubleDown|Split)Seat([1-9][0-9]{0,3})")
# Decisions that change nothing which the cards and the bets do not show.
_SHOWN_ANYWAY = re.compile(r"(Auto)?(Hit|Stand)|Double(Down)?|(No)?Insurance|EarlyCashOut")
_FINEST = Unit("any currency", MAX_DECIMALS)


class _Record(Struct, rename="camel", kw_only=True):
    pass


class _Table(_Record):
    id: TableId | int


class _Dealer(_Record):
    uid: Name | int | None = None


class _Head(_Record, kw_only=True):
    id: Id | int
    status: str
    table: _Table


class _Bet(_Record):
    code: str
    stake: Figure
    payout: Figure
    placed_on: Time | None = None
    transaction_id: Name | int | None = None


class _Choices(_Record):
    insurance: bool | None = None
    double_down: bool | None = None
    split_hand: bool | None = None


class _Participant(_Record):
    player_id: Name | int
    currency: str
    bets: list[_Bet]
    casino_id: Name | int | None = None
    status: str | None = None
    play_mode: str | None = None
    seats: dict[str, _Choices] | None = None


class _Decision(_Record):
    type: str


class _Seat(_Record):
    cards: Annotated[list[str], Meta(max_length=MAX_CARDS)] | None = None
    decisions: list[_Decision] | None = None
    outcome: str | None = None

    @property
    def moves(self) -> list[str]:
        return [decision.type for decision in self.decisions or ()]


class _DealersHand(_Record):
    cards: Cards


class _Result(_Record):
    dealer: _DealersHand
    seats: dict[str, Any]


class _Game(_Head, kw_only=True):
    started_at: Time
    participants: list[_Participant]
    result: _Result
    settled_at: Time | None = None
    dealer: _Dealer | None = None


class _Stake(NamedTuple):
    """One of a participant's bets, read."""

    seat: int
    part: str
    who: _Participant
    unit: Unit
    amount: int
    paid: int
    bet: _Bet

    @property
    def player(self) -> str:
        return str(self.who.player_id)


def read_game(raw: dict[str, Any], unit_at: UnitAt) -> WholeRound | PassedOver:
    if other := other_game(raw.get("gameType"), "gameType"):
        return other
    head = shape_as(raw, _Head, "A game")
    table, round = str(head.table.id), str(head.id)
    with naming(table, round, ("table.id", "id")):
        if head.status.casefold() != _RESOLVED.casefold():
            raise UnclearError(f"Its status is {quoted(head.status)}, and only Resolved is known.")
        game = shape_as(raw, _Game, "A game")
        final = FinalRound(dealer=read_cards(game.result.dealer.cards, "result.dealer.cards"))
        seats = _read_seats(game.result)
        _check_figures(game)
        stakes = sorted(_stakes(game, table, unit_at), key=_in_order_placed)
        if not stakes:
            return PassedOver("with no bet")
        _fill(final, stakes, seats, game.result)
    ended = max(game.started_at, game.settled_at or game.started_at)
    dealer = name_text(game.dealer.uid) if game.dealer else None
    began = game.started_at.isoformat()
    return WholeRound(table, round, began, ended.isoformat(), stakes[0].unit.code, dealer, final)


def _read_seats(result: _Result) -> dict[int, tuple[_Seat, list[Card]]]:
    seats = {}
    for name, raw in result.seats.items():
        if (match := _SEAT.fullmatch(name)) and not match[2] and raw is not None:
            field = f"result.seats.{name}"
            try:
                seat = shape_as(raw, _Seat, "A seat")
            except FieldError as error:
                raise error.within(field) from None
            seats[int(match[1])] = seat, read_cards(seat.cards or (), f"{field}.cards")
    return seats


def _check_figures(game: _Game) -> None:
    """First, so that a game which is malformed is never merely left out."""
    for n, who in enumerate(game.participants):
        for m, bet in enumerate(who.bets):
            field = f"participants[{n}].bets[{m}]"
            read_figure(bet.stake, _FINEST, f"{field}.stake")
            read_figure(bet.payout, _FINEST, f"{field}.payout", may_be_zero=True)


def _stakes(game: _Game, table: str, unit_at: UnitAt) -> Iterator[_Stake]:
    for who in game.participants:
        name = f"Player {quoted(who.player_id)}"
        if who.status is not None and who.status.casefold() != _RESOLVED.casefold():
            raise UnclearError(f"{name} has the status {quoted(who.status)}, which is not known.")
        if who.play_mode not in (None, "RealMoney"):
            raise UnclearError(f"{name} plays in the mode {quoted(who.play_mode)}, not RealMoney.")
        own = []
        for bet in who.bets:
            if (code := _CODE.fullmatch(bet.code)) is None:
                raise UnclearError(
                    f"{name} has a bet {quoted(bet.code)}, a code that is not known."
                )
            try:
                unit = unit_at(table, who.currency)
                amount = read_figure(bet.stake, unit, "stake")
                paid = read_figure(bet.payout, unit, "payout", may_be_zero=True)
            except FieldError as error:
                raise UnclearError(f"{name} has a bet that cannot be kept: {error}") from None
            own.append(_Stake(int(code[2]), code[1], who, unit, amount, paid, bet))
        _check_choices(name, who, {(f"Seat{stake.seat}", stake.part) for stake in own})
        yield from own


def _check_choices(name: str, who: _Participant, staked: set[tuple[str, str]]) -> None:
    for seat, part in sorted(staked):
        if part == "Split":
            raise _split(seat)
    for seat, chose in (who.seats or {}).items():
        if chose.split_hand:
            raise _split(quoted(seat)[1:-1])
        for part, is_chosen in (("DoubleDown", chose.double_down), ("Insurance", chose.insurance)):
            if is_chosen and (seat, part) not in staked:
                raise UnclearError(
                    f"{name} chose {part} on {quoted(seat)[1:-1]} and has no bet for it, "
                    "so what was staked is not known."
                )


def _split(seat: str) -> UnclearError:
    return UnclearError(f"{seat} was split, and how a split's hands are written is not known.")


def _in_order_placed(stake: _Stake) -> tuple[bool, datetime, int, str, str]:
    """Holders first. It is the same however an export lists them, so the ids are too."""
    placed = stake.bet.placed_on or EARLIEST
    return stake.part != "Play", placed, stake.seat, stake.player, stake.part


def _fill(
    final: FinalRound,
    stakes: list[_Stake],
    seats: dict[int, tuple[_Seat, list[Card]]],
    result: _Result,
) -> None:
    by_seat: dict[int, list[_Stake]] = {}
    for stake in stakes:
        by_seat.setdefault(stake.seat, []).append(stake)
    for name in result.seats:
        if (match := _SEAT.fullmatch(name)) and match[2] and int(match[1]) in by_seat:
            raise UnclearError(f"The result has {quoted(name)}, which may be a split's hand.")
    bets: dict[tuple[int, str, str], FinalBet] = {}
    for number in sorted({*seats, *by_seat}):
        seat, cards = seats.get(number) or (_Seat(), [])
        if number in by_seat:
            _check_play(f"Seat{number}", seat, cards)
            final.hands[number] = [_backed_hand(seat, cards, by_seat[number], bets)]
        elif cards and all(map(_SHOWN_ANYWAY.fullmatch, seat.moves)):
            # Another operator's seat bears on no money here, so one that is unclear is not shown.
            final.hands[number] = [FinalHand(list(cards))]
    keys = ((stake.seat, stake.player, stake.part) for stake in stakes)
    final.bets = [bets[key] for key in keys if key in bets]


def _check_play(name: str, seat: _Seat, cards: list[Card]) -> None:
    for move in seat.moves:
        if "split" in move.casefold():
            raise _split(name)
        if not _SHOWN_ANYWAY.fullmatch(move):
            raise UnclearError(f"{name} has the decision {quoted(move)}, which is not known.")
    if len(cards) < 2 + sum(move.endswith("Hit") for move in seat.moves):
        raise UnclearError(f"{name} has a bet, and the result lacks some or all of its cards.")


def _backed_hand(
    seat: _Seat, cards: list[Card], stakes: list[_Stake], bets: dict[tuple[int, str, str], FinalBet]
) -> FinalHand:
    """The hand of a seat that has this operator's stakes. `bets` gains those."""
    name = f"Seat{stakes[0].seat}"
    plays = [stake for stake in stakes if stake.part.endswith("Play")]
    mains = {stake.player: stake for stake in plays}
    others = {(s.player, s.part): s for s in stakes if not s.part.endswith("Play")}
    if len(mains) + len(others) < len(stakes):
        raise UnclearError(f"{name} has two bets of one kind by one player.")
    for (player, part), stake in others.items():
        if player not in mains or mains[player].unit != stake.unit:
            raise UnclearError(f"{name} has a bet on {part} by a player with no main bet there.")
    has_cashed_out = _CASH_OUT in (seat.outcome, *seat.moves)
    if has_cashed_out and [stake.part for stake in plays] != ["Play"]:
        raise UnclearError(f"{name} cashed out, and what that does to a bet behind is not known.")
    doubles = {player: stake for (player, part), stake in others.items() if part == "DoubleDown"}
    _check_doubles(name, seat, cards, mains, doubles)
    for player, stake in mains.items():
        paid = stake.paid + (doubles[player].paid if player in doubles else 0)
        if has_cashed_out and not paid:
            raise UnclearError(f"{name} cashed out, and nothing was paid.")
        bets[stake.seat, player, stake.part] = _main_bet(stake, paid, has_cashed_out)
    for (player, part), stake in others.items():
        if part == "Insurance":
            bets[stake.seat, player, part] = _insurance(stake)
    return FinalHand(with_double(cards, players=list(doubles)) if doubles else list(cards))


def _check_doubles(
    name: str, seat: _Seat, cards: list[Card], mains: dict[str, _Stake], doubles: dict[str, _Stake]
) -> None:
    """No record of a double has been seen, so one is read only where its figures leave no doubt."""
    holder = next(iter(mains.values()))
    says_so = holder.part == "Play" and any(move.startswith("Double") for move in seat.moves)
    if (doubles or says_so) and holder.player not in doubles:
        raise UnclearError(f"{name} doubled, and its first bettor has no bet for that.")
    if doubles and len(cards) != 3:
        raise UnclearError(f"{name} doubled, and has {len(cards)} cards in place of 3.")
    if any(stake.amount != mains[player].amount for player, stake in doubles.items()):
        raise UnclearError(
            f"{name} doubled for another stake than the main bet's, which may include it."
        )


def _main_bet(stake: _Stake, paid: int, has_cashed_out: bool) -> FinalBet:
    unit, bet = stake.unit, stake.bet
    details = given(
        currency=unit.code,
        brand=name_text(stake.who.casino_id),
        reference=name_text(bet.transaction_id),
        meta={"placed_on": bet.placed_on.isoformat()} if bet.placed_on else None,
    )
    back = unit.write(paid)
    taken = back if has_cashed_out else None
    amount = unit.write(stake.amount)
    return FinalBet(stake.seat, stake.player, amount, back, cashed_out=taken, details=details)


def _insurance(stake: _Stake) -> FinalBet:
    reference = name_text(stake.bet.transaction_id)
    amount, paid = stake.unit.write(stake.amount), stake.unit.write(stake.paid)
    details = given(meta={"reference": reference} if reference else None)
    return FinalBet(stake.seat, stake.player, amount, paid, "insurance", details=details)
