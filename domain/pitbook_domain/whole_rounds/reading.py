"""What the readers of all formats of history share: their result, and how they say no."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import Annotated, Any, NamedTuple
from unicodedata import normalize

from msgspec import Meta

from pitbook_domain.admission.shape import check_text, number_as_text
from pitbook_domain.cards import CARDS, Card, read_card
from pitbook_domain.errors import FieldError, quoted
from pitbook_domain.money import Unit
from pitbook_domain.round.hands import MAX_CARDS
from pitbook_domain.whole_rounds.hands import FinalRound

# Text or a number. msgspec has no union of `str` and `Decimal`, so `amount_text` checks it.
Figure = Annotated[Any, Meta(extra_json_schema={"type": ["string", "number"]})]
FigureOrNull = Annotated[Any, Meta(extra_json_schema={"type": ["string", "number", "null"]})]
Cards = Annotated[list[str], Meta(min_length=1, max_length=MAX_CARDS)]
# The unit in which a table counts a currency. It raises FieldError for an unknown currency.
UnitAt = Callable[[str, str], Unit]


class WholeRound(NamedTuple):
    table: str
    round: str
    at: str
    ended_at: str
    # What a table that the book lacks is opened in.
    currency: str
    dealer: str | None
    final: FinalRound
    meta: dict[str, Any] | None = None


class PassedOver(NamedTuple):
    # The game's name, or what else makes it no round to audit.
    what: str


class UnclearError(Exception):
    """A round that is well formed, and cannot be read without a guess."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause
        self.table = self.round = ""


@contextmanager
def naming(table: str, round: str, fields: tuple[str, str]) -> Iterator[None]:
    """Say which round is unclear. `fields` are where the format has its table and its id."""
    check_text(table, fields[0])
    check_text(round, fields[1])
    try:
        yield
    except UnclearError as error:
        error.table, error.round = table, round
        raise


def other_game(name: object, field: str) -> PassedOver | None:
    """None for blackjack, however it is spelt: a round passed over by mistake is never audited."""
    if not isinstance(name, str) or not name.strip():
        raise FieldError("It is missing." if name is None else "Expected a game's name.", field)
    letters = "".join(filter(str.isalnum, normalize("NFKC", name).casefold()))
    return None if letters == "blackjack" else PassedOver(quoted(name))


def read_cards(texts: Sequence[str], field: str) -> list[Card]:
    cards = []
    for place, text in enumerate(texts):
        try:
            cards.append(text if text in CARDS else read_card(text))
        except FieldError as error:
            raise FieldError(error.message, f"{field}[{place}]") from None
    return cards


def name_text(name: str | int | None) -> str | None:
    """A history may give a player, a dealer or a reference as a number."""
    return None if name is None else str(name)


def amount_text(figure: object, field: str) -> str:
    if isinstance(figure, str):
        return figure
    if isinstance(figure, int | Decimal) and not isinstance(figure, bool):
        return number_as_text(figure)
    raise FieldError('Expected an amount, as in "12.50".', field)


def read_figure(figure: object, unit: Unit, field: str, *, may_be_zero: bool = False) -> int:
    amount = unit.read(amount_text(figure, field), field)
    if amount == 0 and not may_be_zero:
        raise FieldError("It must be more than zero.", field)
    return amount
