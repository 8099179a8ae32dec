"""The report's words, numbers and dates, in English and French."""

import tomllib
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Any
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_datetime
from babel.numbers import format_decimal, format_percent

from pitbook.compliance.document.sections import COUNT, Kind, as_text

LANGUAGES = ("en", "fr")
_LOCALES = {"en": "en_GB", "fr": "fr_FR"}


@cache
def phrase_book() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))


class Words:
    def __init__(self, language: str, timezone: str = "UTC") -> None:
        self.language = language
        self._locale = _LOCALES[language]
        self._zone = ZoneInfo(timezone)

    def label(self, group: str, code: str) -> str:
        """The words for a code. One that has none, such as a newer finding, speaks for itself."""
        phrases = phrase_book().get(group, {}).get(code)
        return phrases[LANGUAGES.index(self.language)] if phrases else code.replace("_", " ")

    def say(self, phrase: str, **values: object) -> str:
        return phrase_book()["say"][phrase][LANGUAGES.index(self.language)].format(**values)

    def number(self, value: str | int | Decimal) -> str:
        """Grouped by thousands, with exactly the decimals that it came with."""
        decimals = len(str(value).partition(".")[2])
        pattern = "#,##0" + ("." + "0" * decimals if decimals else "")
        return format_decimal(Decimal(value), pattern, locale=self._locale)

    def day(self, day: date | str, form: str = "long") -> str:
        return format_date(date.fromisoformat(str(day)), form, locale=self._locale)

    def moment(self, moment: datetime | str, form: str = "d MMM y, HH:mm") -> str:
        local = datetime.fromisoformat(str(moment)).astimezone(self._zone)
        return format_datetime(local, form, tzinfo=self._zone, locale=self._locale)

    def cell(self, kind: Kind, value: Any) -> str:
        if value is None:
            return ""
        match kind:
            case "integer" | "amount":
                return self.number(value)
            case "ratio":
                percent = format_percent(Decimal(value), "0.0%", locale=self._locale)
                return percent.replace("%", self.say("percent"))
            case "day":
                return self.day(value, "medium")
            case "moment":
                return self.moment(value, "d MMM HH:mm")
            case "flag":
                return self.say("yes" if value else "no")
            case "facts":
                return "; ".join(self._fact(name, fact) for name, fact in value.items())
        return str(value)

    def _fact(self, name: str, fact: Any) -> str:
        if name == "status":
            return self.label("status", fact)
        event, _, field = name.rpartition(".")
        is_amount = field in ("owed", "amount", "chips", "variance", *COUNT) and fact is not None
        shown = self.number(fact) if is_amount else as_text(fact) or "–"
        return f"{event} {self.label('column', field).lower()} {shown}".lstrip()
