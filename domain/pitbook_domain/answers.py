"""The kinds of text in answers. An answer is a `TypedDict`, and so its own JSON Schema."""

from typing import Annotated

from msgspec import Meta


def about(description: str) -> Meta:
    """What the OpenAPI document says of a field: `Annotated[int, about("Counted from 1.")]`."""
    return Meta(description=description)


AmountText = Annotated[str, Meta(examples=["12.50"])]
DayText = Annotated[str, Meta(extra_json_schema={"format": "date"})]
TimeText = Annotated[str, Meta(extra_json_schema={"format": "date-time"})]
