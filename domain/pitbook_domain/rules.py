"""House rules: the presets, and how a table's own choices are spelled out over one."""

from decimal import Decimal
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, structs, to_builtins

from pitbook_domain.canonical import always_stored
from pitbook_domain.errors import FieldError, Message
from pitbook_domain.money import Unit, minor, unit_of
from pitbook_domain.offers import Listing, Offer, offer_of, spell_out_listing
from pitbook_domain.side_bets import SIDE_BETS
from pitbook_domain.text import Amount, Kind

Preset = Literal["classic", "vegas", "atlantic-city", "european", "live", "common-hand", "free-bet"]
HoleCard = Literal["no_peek", "peek", "none"]
Takes = Literal["all", "original"]
DoubleOn = Literal["any", "9-11", "10-11"]
SplitBy = Literal["value", "rank"]
Surrender = Literal["none", "late", "early"]
Rounding = Literal["down", "up"]
FreeDoubles = Literal["9-11"]
FreeSplits = Literal["except_tens"]
Decks = int | Literal["infinite"]
OneToEight = Annotated[int, Meta(ge=1, le=8)]
Ratio = Annotated[str, Meta(pattern=r"^[1-9][0-9]{0,2}:[1-9][0-9]{0,2}$(?!\n)")]
PayTable = dict[str, Annotated[int, Meta(ge=1, le=100_000)]]
SideBets = Annotated[
    dict[Kind, Listing | Literal["standard"] | None],
    Meta(
        max_length=32,
        description='Each with its pay table, "standard", its own `cards` and `lines`, or null.',
    ),
]

STANDARD_PAY_TABLES: dict[str, PayTable] = {
    kind: bet.usual_pay_table for kind, bet in SIDE_BETS.items()
}
# A preset never gains a side bet: a table that wants a newer one lists it.
_OF_PRESETS = ("perfect_pairs", "21+3")


class Rules(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Every rule of a table, spelled out. The defaults are the `classic` preset.

    Those after `side_bets` are stored only where they differ from it, so that the bytes and the
    digest of rules that are already in a book stay as they are.
    """

    decks: Decks = always_stored(6)
    hole_card: HoleCard = always_stored("no_peek")
    dealer_blackjack_takes: Takes = always_stored("all")
    dealer_hits_soft_17: bool = always_stored(False)
    blackjack_pays: str = always_stored("3:2")
    double_on: DoubleOn = always_stored("any")
    double_after_split: bool = always_stored(True)
    split_by: SplitBy = always_stored("value")
    max_hands: int = always_stored(4)
    resplit_aces: bool = always_stored(False)
    split_aces_one_card: bool = always_stored(True)
    surrender: Surrender = always_stored("early")
    insurance: bool = always_stored(True)
    chip: str
    rounding: Rounding = always_stored("down")
    min_bet: str | None = always_stored(None)
    max_bet: str | None = always_stored(None)
    # As stored. Read one through `offer`.
    side_bets: dict[str, Listing | None]
    charlie: int | None = None
    surrender_against_ace: bool = True
    dealer_22_pushes: bool = False
    free_doubles: FreeDoubles | None = None
    free_splits: FreeSplits | None = None
    dealer_finishes: bool = False

    @property
    def finite_decks(self) -> int | None:
        return None if self.decks == "infinite" else self.decks

    def offer(self, kind: str) -> Offer | None:
        """None for a side bet that is not listed, or that cannot be judged."""
        listed = self.side_bets.get(kind)
        return None if listed is None else offer_of(kind, listed)

    @property
    def offers(self) -> dict[str, Offer]:
        return {kind: offer for kind in self.side_bets if (offer := self.offer(kind))}

    def in_other_currency(self) -> "Rules":
        """`chip` and the limits bind only the table's own. Another is paid to its last decimal."""
        return structs.replace(self, chip="1", min_bet=None, max_bet=None)

    def as_stored(self) -> "HouseRules":
        return HouseRules(**to_builtins(self))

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
    decks: OneToEight | Literal["infinite"] | UnsetType = UNSET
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
    charlie: Annotated[int, Meta(ge=5, le=8)] | UnsetType | None = UNSET
    surrender_against_ace: bool | UnsetType = UNSET
    dealer_22_pushes: bool | UnsetType = UNSET
    free_doubles: FreeDoubles | UnsetType | None = UNSET
    free_splits: FreeSplits | UnsetType | None = UNSET
    dealer_finishes: bool | UnsetType = UNSET


_VEGAS = HouseRules(
    hole_card="peek", dealer_blackjack_takes="original", dealer_hits_soft_17=True, surrender="late"
)
_LIVE = HouseRules(decks=8, surrender="none", max_hands=2, double_after_split=False)

PRESETS: dict[Preset, HouseRules] = {
    "classic": HouseRules(),
    "vegas": _VEGAS,
    "atlantic-city": HouseRules(
        decks=8, hole_card="peek", dealer_blackjack_takes="original", surrender="late"
    ),
    "european": HouseRules(hole_card="none", double_on="9-11", surrender="none"),
    "live": _LIVE,
    "common-hand": structs.replace(
        _LIVE,
        charlie=6,
        side_bets=dict.fromkeys(("any_pair", "21+3", "hot_3", "bust_it"), "standard"),
    ),
    "free-bet": structs.replace(
        _VEGAS,
        surrender="none",
        resplit_aces=True,
        dealer_22_pushes=True,
        free_doubles="9-11",
        free_splits="except_tens",
    ),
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
        if "side_bets" in given:
            listed = given["side_bets"].items()
            given["side_bets"] = {kind: spell_out_listing(kind, one) for kind, one in listed}
        rules = structs.replace(rules, **given)
    if rules.hole_card == "peek":
        rules = structs.replace(rules, dealer_blackjack_takes="original")
    if any(offer.bet.cards == "dealer" for offer in rules.offers.values()):
        rules = structs.replace(rules, dealer_finishes=True)
    _check_amounts(rules)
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
