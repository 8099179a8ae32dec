"""A report's values in the reader's language."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from pitbook.compliance.document.section import Column
from pitbook.words import ENGLISH, Phrase, Words

SHORT_MOMENT = "d MMM HH:mm"
FOOTER_MOMENT = "d MMM y, HH:mm"


def report_words(language: str = ENGLISH, timezone: str = "UTC") -> Words:
    return Words(language, "report", ZoneInfo(timezone))


def say_code(codes: Mapping[str, str | Phrase], code: str, words: Words) -> str:
    """A code that has no words, such as a newer finding, speaks for itself."""
    return words.say(codes[code]) if code in codes else code.replace("_", " ")


def say_cell(column: Column, value: Any, words: Words) -> str:
    if value is None:
        return ""
    if column.codes:
        codes = value if column.kind == "list" else value.split()
        return ", ".join(say_code(column.codes, code, words) for code in codes)
    match column.kind:
        case "integer" | "amount":
            return words.number(value)
        case "ratio":
            return words.percent(Decimal(str(value)) * 100)
        case "day":
            return words.day(value)
        case "moment":
            return words.moment(value, SHORT_MOMENT)
        case "flag":
            return words.say("yes") if value else words.say("no")
    return str(value)
