"""The kinds of text that events hold, each with its limit and what to say when it is broken."""

from typing import Annotated

from msgspec import Meta

from pitbook_domain.catalogue import Holds
from pitbook_domain.errors import Message

_CONTROL = r"\x00-\x1f\x7f-\x9f"
# In Python `$` also matches before a final line break; the lookahead closes that gap.
_END = r"$(?!\n)"

ID_PATTERN = rf"^(?!\.\.?$)[^/\\{_CONTROL}]*{_END}"
TABLE_PATTERN = rf"^(?!\.\.?$)[^:/\\{_CONTROL}]*{_END}"
NAME_PATTERN = rf"^[^{_CONTROL}]*{_END}"
PROSE_PATTERN = r"^[^\x00]*$"

PATTERN_CAUSES: dict[str, str] = {
    ID_PATTERN: Message(
        'An id holds no "/", "\\", NUL or other control character, and is not "." or "..".'
    ),
    TABLE_PATTERN: Message(
        'A table\'s id holds no ":", "/", "\\", NUL or other control character, '
        'and is not "." or "..".'
    ),
    NAME_PATTERN: Message("It holds a NUL or another control character."),
    PROSE_PATTERN: Message("It holds a NUL character."),
}

Id = Annotated[str, Meta(min_length=1, max_length=64, pattern=ID_PATTERN)]
TableId = Annotated[str, Meta(min_length=1, max_length=64, pattern=TABLE_PATTERN)]
Name = Annotated[str, Meta(min_length=1, max_length=128, pattern=NAME_PATTERN)]
# Every event has these, and decoding would match their patterns again at each reading of the log.
# So `admission.names` matches them instead, once, as an event comes in.
EventId = Annotated[
    str, Meta(min_length=1, max_length=128, extra_json_schema={"pattern": NAME_PATTERN})
]
EventsTable = Annotated[
    str, Meta(min_length=1, max_length=64, extra_json_schema={"pattern": TABLE_PATTERN})
]
EventsRound = Annotated[
    str, Meta(min_length=1, max_length=64, extra_json_schema={"pattern": ID_PATTERN})
]
Kind = Annotated[str, Meta(min_length=1, max_length=64, pattern=NAME_PATTERN), Holds.BET_KIND]
Prose = Annotated[str, Meta(max_length=2000, pattern=PROSE_PATTERN)]
Amount = Annotated[
    str,
    Meta(
        description="A decimal amount in the currency's major unit. A number is read exactly.",
        examples=["12.50"],
        extra_json_schema={"type": ["string", "number"]},
    ),
    Holds.AMOUNT,
]
AmountOrZero = Annotated[Amount, Holds.AMOUNT_OR_ZERO]
