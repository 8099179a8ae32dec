"""A leap second, which RFC 3339 allows and neither Python nor Postgres can hold."""

import re

# It ends a day of UTC, which is a whole number of quarter hours from every local time.
_LEAP_SECOND = re.compile(
    r"(?P<minute>23:59|\d:(?:14|29|44|59)(?!:60(?:[.,]\d+)? ?(?:[Zz]|UTC|GMT|[+-]00:?00)$))"
    r":60(?:[.,]\d+)?(?!\d)",
    re.ASCII,
)


def without_leap_second(text: str) -> str:
    """A time in which it is the last microsecond before, so that it keeps its day and its order."""
    return _LEAP_SECOND.sub(r"\g<minute>:59.999999", text) if ":60" in text else text
