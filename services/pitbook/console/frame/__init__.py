"""What an area of the console builds its pages with."""

from pitbook.access.users import STAFF
from pitbook.console.frame.area import Area
from pitbook.console.frame.confirming import confirm
from pitbook.console.frame.language import _, language, ngettext
from pitbook.console.frame.links import round_url
from pitbook.console.frame.once import done
from pitbook.console.frame.typed import typed, typed_amount, typed_day, typed_moment, typed_number
from pitbook.words import later

__all__ = [
    "STAFF",
    "Area",
    "_",
    "confirm",
    "done",
    "language",
    "later",
    "ngettext",
    "round_url",
    "typed",
    "typed_amount",
    "typed_day",
    "typed_moment",
    "typed_number",
]
