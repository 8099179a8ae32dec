"""The events that tables and cages send. One definition serves the wire, the log and OpenAPI.

An event that has been admitted is in its stored form: cards are canonical, amounts have exactly
their unit's decimals, `at` is in UTC and rules are spelled out.
"""

from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

from msgspec import Meta

from pitbook_domain import catalogue
from pitbook_domain.catalogue import Affects, Holds, Stored, kinds_of, type_of, types_of, union_of
from pitbook_domain.errors import FieldError, Message
from pitbook_domain.money import MAX_DECIMALS
from pitbook_domain.rules import HouseRules, Preset
from pitbook_domain.text import (
    Amount,
    AmountOrZero,
    EventId,
    EventsRound,
    EventsTable,
    Id,
    Kind,
    Name,
    Prose,
    TableId,
)

FORMAT_VERSION = catalogue.FORMAT_VERSION
MAX_BOX = 10_000
MAX_HAND = 32
MAX_ROUND_EVENTS = 50_000
MAX_ORDER = 1_000_000

TABLE = "table:"
CAGE = "cage:"

# The book fills these in. A sender who gives one is told that there is no such field.
BOOK_FIELDS = ("v", "gaming_day", "salt", "seq", "on_credit")

Box = Annotated[int, Meta(ge=1, le=MAX_BOX)]
Order = Annotated[
    int, Meta(ge=1, le=MAX_ORDER, description="The sender's own count within the round, from 1.")
]
HandNumber = Annotated[int, Meta(ge=1, le=MAX_HAND)]
Time = Annotated[datetime, Meta(tz=True)]
CardText = Annotated[str, Meta(examples=["AS"]), Holds.CARD]
Day = Annotated[date, Holds.DAY]
Currency = Annotated[str, Meta(examples=["EUR"])]
Players = Annotated[list[Name], Meta(max_length=MAX_ROUND_EVENTS)]
SenderMeta = Annotated[dict[str, Any], Meta(max_length=32)]
Payouts = Literal["reported", "assumed", "cashier"]
Tender = Literal["cash", "card", "cheque", "marker"]
Funding = Literal["cash", "bonus", "free"]
# Why the system moved for a player.
MoveCause = Literal["timeout", "disconnect"]
Recipient = Literal["player", "dealer"]


class Event(Stored, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    id: EventId
    at: Time
    meta: SenderMeta | None = None
    after: Name | None = None
    v: int = 0
    gaming_day: str = ""
    # The position in its stream: set when read, and no part of the stored body.
    seq: int = 0

    @property
    def is_sent(self) -> bool:
        """False for what the book itself adds to a stream."""
        return self.type in SENT_TYPES

    def check(self) -> None:
        """Refuse fields that do not go together. A field's own check follows from its type."""


class TableEvent(Event, kw_only=True):
    STREAMS = (TABLE,)

    table: EventsTable


class RoundEvent(TableEvent, kw_only=True):
    round: EventsRound
    order: Order | None = None


class BoxEvent(RoundEvent, kw_only=True):
    box: Box = 1


class HandEvent(BoxEvent, kw_only=True):
    hand: HandNumber = 1


class TableOpened(TableEvent, tag="table_opened", kw_only=True):
    AFFECTS = Affects.STATION | Affects.COUNT | Affects.COUNT_SHEET

    currency: Currency
    rules: Annotated[Preset | HouseRules | None, Holds.RULES] = None
    dealer: Name | None = None
    chips: AmountOrZero | None = None
    payouts: Payouts = "reported"
    tracked: bool = True
    decimals: Annotated[int, Meta(ge=0, le=MAX_DECIMALS)] | None = None
    # The feed shows only some of the table's bets.
    shared: bool = False


class RulesChanged(TableEvent, tag="rules_changed", kw_only=True):
    AFFECTS = Affects.STATION

    rules: Annotated[Preset | HouseRules, Holds.RULES]


class DealerChanged(TableEvent, tag="dealer_changed", kw_only=True):
    AFFECTS = Affects.STATION

    dealer: Name


class ShoeShuffled(TableEvent, tag="shoe_shuffled", kw_only=True):
    AFFECTS = Affects.STATION | Affects.SHOE

    shoe: Name | None = None


class CardBurned(TableEvent, tag="card_burned", kw_only=True):
    AFFECTS = Affects.SHOE

    card: CardText | None = None


class ChipsBought(Event, tag="chips_bought", kw_only=True):
    """A buy-in: at a `table`, or at a `cage` with its `currency`."""

    STREAMS = (TABLE, CAGE)
    AFFECTS = Affects.COUNT

    amount: Amount
    table: TableId | None = None
    cage: Id | None = None
    currency: Currency | None = None
    player: Name | None = None
    tender: Tender = "cash"
    # Set on a marker as it is admitted. One that was stored without it goes on posting as cash.
    on_credit: bool = False

    def check(self) -> None:
        if (self.table is None) == (self.cage is None):
            raise FieldError(Message("Give either a table, or a cage and its currency."), "table")
        if self.cage is not None and self.currency is None:
            cause = Message("It is missing: a cage has no currency of its own.")
            raise FieldError(cause, "currency")
        if self.table is not None and self.currency is not None:
            raise FieldError(Message("A buy-in at a table is in the table's currency."), "currency")


class CageEvent(Event, kw_only=True):
    STREAMS = (CAGE,)
    AFFECTS = Affects.NOTHING

    cage: Id
    currency: Currency
    amount: Amount


class ChipsCashed(CageEvent, tag="chips_cashed", kw_only=True):
    player: Name | None = None
    tender: Tender = "cash"
    # As on a buy-in.
    on_credit: bool = False


class MarkerRepaid(CageEvent, tag="marker_repaid", kw_only=True):
    """A player pays credit back."""

    player: Name
    tender: Tender = "cash"

    def check(self) -> None:
        if self.tender == "marker":
            raise FieldError(Message("A marker cannot be repaid with a marker."), "tender")


class DepositMade(CageEvent, tag="deposit_made", kw_only=True):
    """A player leaves front money with the cage."""

    player: Name
    tender: Tender = "cash"


class DepositReturned(CageEvent, tag="deposit_returned", kw_only=True):
    """A player takes front money back."""

    player: Name
    tender: Tender = "cash"


# Money or credit that changes hands with a player, outside rounds.
MoneyIn = ChipsBought | MarkerRepaid | DepositMade
Exchanged = MoneyIn | ChipsCashed | DepositReturned


class FillReceived(TableEvent, tag="fill_received", kw_only=True):
    AFFECTS = Affects.COUNT | Affects.COUNT_SHEET

    amount: Amount
    slip: Name


class CreditSent(TableEvent, tag="credit_sent", kw_only=True):
    AFFECTS = Affects.COUNT | Affects.COUNT_SHEET

    amount: Amount
    slip: Name


class ChipsCounted(TableEvent, tag="chips_counted", kw_only=True):
    AFFECTS = Affects.COUNT | Affects.COUNT_SHEET

    chips: AmountOrZero
    day: Day | None = None


class TableClosed(TableEvent, tag="table_closed", kw_only=True):
    AFFECTS = Affects.STATION | Affects.COUNT | Affects.COUNT_SHEET

    chips: AmountOrZero | None = None
    day: Day | None = None


class DropCounted(TableEvent, tag="drop_counted", kw_only=True):
    AFFECTS = Affects.COUNT | Affects.COUNT_SHEET

    amount: AmountOrZero
    day: Day


class RoundRebuilt(RoundEvent, tag="round_rebuilt", kw_only=True):
    """The first event of a round whose others were worked out from its final hands."""

    AFFECTS = Affects.NOTHING

    dealer: Name | None = None


class BetPlaced(BoxEvent, tag="bet_placed", kw_only=True):
    AFFECTS = Affects.PLAY

    amount: Amount
    player: Name | None = None
    kind: Kind = "main"
    currency: Currency | None = None
    brand: Name | None = None
    reference: Name | None = None
    funding: Funding = "cash"


class BetWithdrawn(BoxEvent, tag="bet_withdrawn", kw_only=True):
    AFFECTS = Affects.PLAY

    amount: Amount
    player: Name | None = None
    kind: Kind = "main"


class CardDealt(HandEvent, tag="card_dealt", kw_only=True):
    AFFECTS = Affects.PLAY

    to: Recipient
    card: CardText | None = None
    face_down: bool = False
    # Without it, any later hash would give a face-down card away in 52 guesses.
    salt: str = ""
    # In place of `box`: one card that several boxes take.
    boxes: Annotated[list[Box], Meta(min_length=1, max_length=MAX_BOX)] | None = None

    @property
    def box_numbers(self) -> list[int]:
        return self.boxes or [self.box]

    def check(self) -> None:
        if self.card is None and not self.face_down:
            cause = Message("It is missing: only a face-down card may be unknown.")
            raise FieldError(cause, "card")
        if self.boxes is None:
            return
        if self.to == "dealer":
            raise FieldError(Message("A dealer's card goes to no box."), "boxes")
        if self.box != 1:
            raise FieldError(Message("Give either `box` or `boxes`."), "boxes")
        if len(set(self.boxes)) < len(self.boxes):
            raise FieldError(Message("It names a box twice."), "boxes")


class CardRevealed(HandEvent, tag="card_revealed", kw_only=True):
    AFFECTS = Affects.PLAY

    to: Recipient
    card: CardText


class Hit(HandEvent, tag="hit", kw_only=True):
    AFFECTS = Affects.PLAY

    cause: MoveCause | None = None


class Stood(HandEvent, tag="stood", kw_only=True):
    AFFECTS = Affects.PLAY

    cause: MoveCause | None = None


class Surrendered(HandEvent, tag="surrendered", kw_only=True):
    AFFECTS = Affects.PLAY


class Doubled(HandEvent, tag="doubled", kw_only=True):
    AFFECTS = Affects.PLAY

    amount: Amount | None = None
    players: Players | None = None


class Split(HandEvent, tag="split", kw_only=True):
    AFFECTS = Affects.PLAY

    players: Players | None = None


class InsuranceTaken(BoxEvent, tag="insurance_taken", kw_only=True):
    AFFECTS = Affects.PLAY

    amount: Amount
    player: Name | None = None


class InsuranceDeclined(BoxEvent, tag="insurance_declined", kw_only=True):
    AFFECTS = Affects.PLAY

    player: Name | None = None


class EvenMoneyTaken(BoxEvent, tag="even_money_taken", kw_only=True):
    AFFECTS = Affects.PLAY

    player: Name | None = None


class CashedOut(BoxEvent, tag="cashed_out", kw_only=True):
    """The bettor takes `amount` for their main stakes, and leaves the hand."""

    AFFECTS = Affects.PLAY

    amount: AmountOrZero
    player: Name | None = None


class PayoutMade(BoxEvent, tag="payout_made", kw_only=True):
    AFFECTS = Affects.PAYMENT

    amount: AmountOrZero
    player: Name | None = None
    kind: Kind = "main"


class RoundEnded(RoundEvent, tag="round_ended", kw_only=True):
    AFFECTS = Affects.PLAY | Affects.END


class RoundVoided(RoundEvent, tag="round_voided", kw_only=True):
    AFFECTS = Affects.PLAY | Affects.END

    reason: Prose


# A feed may send what is defined above, and nothing else.
SENT_TYPES: dict[str, type[Event]] = {type_of(kind): kind for kind in kinds_of(Event)}
END_TYPES = types_of(Event, Affects.END)
if TYPE_CHECKING:
    SentEvent: TypeAlias = Event
else:
    SentEvent = union_of(Event)
