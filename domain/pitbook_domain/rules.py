"""House rules: the presets, and how a table's own choices are spelled out over one."""

from decimal import Decimal
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, structs

from pitbook_domain.errors import FieldError, Message, quoted
from pitbook_domain.money import Unit, minor, unit_of
from pitbook_domain.side_bets import SIDE_BETS
from pitbook_domain.text import Amount, Kind

Preset = Literal["classic", "vegas", "atlantic-city", "european"]
HoleCard = Literal["no_peek", "peek", "none"]
Takes = Literal["all", "original"]
DoubleOn = Literal["any", "9-11", "10-11"]
SplitBy = Literal["value", "rank"]
Surrender = Literal["none", "late", "early"]
Rounding = Literal["down", "up"]
OneToEight = Annotated[int, Meta(ge=1, le=8)]
Ratio = Annotated[str, Meta(pattern=r"^[1-9][0-9]{0,2}:[1-9][0-9]{0,2}$(?!\n)")]
PayTable = dict[str, Annotated[int, Meta(ge=1, le=100_000)]]
SideBets = Annotated[dict[Kind, PayTable | None], Meta(max_length=32)]

STANDARD_PAY_TABLES: dict[str, PayTable] = {
    kind: bet.usual_pay_table for kind, bet in SIDE_BETS.items()
}
# A preset never gains a side bet: a table that wants a newer one lists it.
_OF_PRESETS = ("perfect_pairs", "21+3")


class Rules(Struct, frozen=True, kw_only=True):
    """Every rule of a table, spelled out. The defaults are the `classic` preset."""

    decks: int = 6
    hole_card: HoleCard = "no_peek"
    dealer_blackjack_takes: Takes = "all"
    dealer_hits_soft_17: bool = False
    blackjack_pays: str = "3:2"
    double_on: DoubleOn = "any"
    double_after_split: bool = True
    split_by: SplitBy = "value"
    max_hands: int = 4
    resplit_aces: bool = False
    split_aces_one_card: bool = True
    surrender: Surrender = "early"
    insurance: bool = True
    chip: str
    rounding: Rounding = "down"
    min_bet: str | None = None
    max_bet: str | None = None
    side_bets: dict[str, PayTable | None]

    def winnings(self, stake: int, pays: int, to: int = 1) -> int:
        """What a stake wins at `pays`:`to`, in chips that the table has."""
        chip = minor(self.chip)
        chips, rest = divmod(stake * pays, to * chip)
        return (chips + (rest > 0 and self.rounding == "up")) * chip

    def blackjack_winnings(self, stake: int) -> int:
        pays, to = self.blackjack_pays.split(":")
        return self.winnings(stake, int(pays), int(to))


class HouseRules(Struct, kw_only=True, forbid_unknown_fields=True):
    """The rules that a table chooses, over a preset."""

    preset: Preset | UnsetType = UNSET
    decks: OneToEight | UnsetType = UNSET
    hole_card: HoleCard | UnsetType = UNSET
    dealer_blackjack_takes: Takes | UnsetType = UNSET
    dealer_hits_soft_17: bool | UnsetType = UNSET
    blackjack_pays: Ratio | UnsetType = UNSET
    double_on: DoubleOn | UnsetType = UNSET
    double_after_split: bool | UnsetType = UNSET
    split_by: SplitBy | UnsetType = UNSET
    max_hands: OneToEight | UnsetType = UNSET
    resplit_aces: bool | UnsetType = UNSET
    split_aces_one_card: bool | UnsetType = UNSET
    surrender: Surrender | UnsetType = UNSET
    insurance: bool | UnsetType = UNSET
    chip: Amount | UnsetType = UNSET
    rounding: Rounding | UnsetType = UNSET
    min_bet: Amount | UnsetType | None = UNSET
    max_bet: Amount | UnsetType | None = UNSET
    side_bets: SideBets | UnsetType = UNSET


PRESETS: dict[Preset, HouseRules] = {
    "classic": HouseRules(),
    "vegas": HouseRules(
        hole_card="peek",
        dealer_blackjack_takes="original",
        dealer_hits_soft_17=True,
        surrender="late",
    ),
    "atlantic-city": HouseRules(
        decks=8, hole_card="peek", dealer_blackjack_takes="original", surrender="late"
    ),
    "european": HouseRules(hole_card="none", double_on="9-11", surrender="none"),
}


def spell_out(chosen: Preset | HouseRules, currency: Unit | str) -> Rules:
    """Every rule that follows from a preset or a table's choices. A bare code is a new table's."""
    unit = unit_of(currency) if isinstance(currency, str) else currency
    if isinstance(chosen, str):
        chosen = HouseRules(preset=chosen)
    preset = PRESETS["classic" if chosen.preset is UNSET else chosen.preset]
    rules = Rules(chip=unit.write(1), side_bets={k: STANDARD_PAY_TABLES[k] for k in _OF_PRESETS})
    for layer in (preset, chosen):
        given = {name: v for name, v in structs.asdict(layer).items() if v is not UNSET}
        given.pop("preset", None)
        for name in ("chip", "min_bet", "max_bet"):
            if given.get(name) is not None:
                given[name] = unit.write(unit.read(given[name], f"rules.{name}"))
        rules = structs.replace(rules, **given)
    if rules.hole_card == "peek":
        rules = structs.replace(rules, dealer_blackjack_takes="original")
    _check_amounts(rules)
    for kind, pay_table in rules.side_bets.items():
        _check_side_bet(kind, pay_table)
    return rules


def _check_amounts(rules: Rules) -> None:
    if minor(rules.chip) == 0:
        raise FieldError(Message("A chip must be worth more than zero."), "rules.chip")
    if rules.min_bet and rules.max_bet and minor(rules.min_bet) > minor(rules.max_bet):
        raise FieldError(
            Message(
                "{least} is above max_bet, {most}.",
                least=Decimal(rules.min_bet),
                most=Decimal(rules.max_bet),
            ),
            "rules.min_bet",
        )


def _check_side_bet(kind: str, pay_table: PayTable | None) -> None:
    field = "rules.side_bets"
    if kind in ("main", "insurance", "adjustment"):
        raise FieldError(
            Message("{kind} is taken. Give the side bet another name.", kind=quoted(kind)), field
        )
    if pay_table is None:
        return
    if kind not in STANDARD_PAY_TABLES:
        raise FieldError(
            Message(
                "Only {known} can be judged. List {kind} with a null pay table.",
                known=_all_of(list(SIDE_BETS)),
                kind=quoted(kind),
            ),
            field,
        )
    lines = STANDARD_PAY_TABLES[kind]
    for line in pay_table:
        if line not in lines:
            raise FieldError(
                Message(
                    "{kind} has no line {line}: use {lines}.",
                    kind=kind,
                    line=quoted(line),
                    lines=", ".join(lines),
                ),
                field,
            )


def _all_of(kinds: list[str]) -> Message:
    return Message("{first} and {second}", first=", ".join(kinds[:-1]), second=kinds[-1])
