"""One language's sentences, numbers, days and times."""

from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, timedelta, tzinfo
from decimal import Decimal
from functools import cache, reduce
from string import Formatter
from typing import NamedTuple

from babel import dates, numbers

from pitbook.words.catalogues import ENGLISH, LANGUAGES, locale_of, translations
from pitbook_domain.errors import TERM, Message
from pitbook_domain.money import Money

Number = str | int | float | Decimal | Money


class Phrase(NamedTuple):
    """A template whose English has more than one meaning."""

    context: str
    template: str


def later(template: str) -> str:
    """Marks a template for the catalogues where no reader is known yet. `say` it when shown."""
    return template


def later_in(context: str, template: str) -> Phrase:
    return Phrase(context, template)


class Words(Formatter):
    """Cheap to make. A language that has no folder is English, and so is a phrase that it lacks."""

    def __init__(self, language: str = ENGLISH, area: str = "", zone: tzinfo = UTC) -> None:
        self.language = language if language in LANGUAGES else ENGLISH
        self.zone = zone
        self._locale = locale_of(self.language)
        self._catalogue = translations(self.language, area)
        self._marks = _marks(self.language)

    def name_of(self, language: str) -> str:
        """A language's name in this one."""
        locale = locale_of(language)
        name = locale.get_language_name(self._locale) if locale.language in language else None
        return (name or language).capitalize()

    @property
    def decimal_mark(self) -> str:
        return self._marks[ord(".")]

    def say(self, phrase: str | Phrase, /, **values: object) -> str:
        """A Message, or a template with its values. Text given no values is never filled."""
        if isinstance(phrase, Message):
            if phrase.template == TERM:
                return self._catalogue.pgettext("term", phrase.value)
            return self._fill(self.template(phrase.template), phrase.values)
        template = self.template(phrase)
        return self._fill(template, values) if values else template

    def say_in(self, context: str, template: str, /, **values: object) -> str:
        return self.say(Phrase(context, template), **values)

    def plural(self, one: str, many: str, num: int, /, **values: object) -> str:
        """The form for this number, which fills the hole `{num}`."""
        return self._fill(self.plural_template(one, many, num), {"num": num, **values})

    def template(self, phrase: str | Phrase) -> str:
        if isinstance(phrase, Phrase):
            return self._catalogue.pgettext(*phrase)
        # To gettext, the empty string is the key of a catalogue's header.
        return phrase and self._catalogue.gettext(phrase)

    def plural_template(self, one: str, many: str, num: int) -> str:
        return self._catalogue.ngettext(one, many, num)

    def number(
        self,
        value: Number,
        decimals: int | None = None,
        *,
        grouped: bool = True,
        signed: bool = False,
        minus: str = "-",
    ) -> str:
        """Unless `decimals` is given, it has exactly those that it came with, as an amount must."""
        exact = Decimal(str(value))
        spec = ("," if grouped else "") + ("" if decimals is None else f".{decimals}")
        text = f"{exact:{spec}f}".translate(self._marks).replace("-", minus)
        return f"+{text}" if signed and exact > 0 else text

    def money(self, value: Number, currency: str, *, signed: bool = False) -> str:
        """An amount and its currency's code, which a line's end never parts."""
        return f"{self.number(value, signed=signed)}\u00a0{currency}"

    def all_of(self, parts: Iterable[str]) -> str:
        """One or more, with "and" between them."""
        return reduce(lambda a, b: self.say("{first} and {second}", first=a, second=b), parts)

    def percent(
        self, value: Number, decimals: int = 1, *, grouped: bool = True, minus: str = "-"
    ) -> str:
        """A figure that is already in percent."""
        figure = self.number(value, decimals, grouped=grouped, minus=minus)
        return self.say("{number}%", number=figure)

    def day(self, day: date | str, pattern: str = "d MMM y") -> str:
        """`pattern` is Babel's, or one of its names such as "long"."""
        found = date.fromisoformat(day) if isinstance(day, str) else day
        return dates.format_date(found, pattern, self._locale)

    def moment(self, at: datetime | str, pattern: str = "d MMM y, HH:mm:ss") -> str:
        return dates.format_datetime(self.local(at), pattern, locale=self._locale)

    def local(self, at: datetime | str) -> datetime:
        return (datetime.fromisoformat(at) if isinstance(at, str) else at).astimezone(self.zone)

    def duration(self, length: timedelta) -> str:
        return dates.format_timedelta(length, threshold=1.5, locale=self._locale)

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, Message):
            return self.say(value)
        if isinstance(value, Decimal) or format_spec == ",":
            return self.number(str(value), grouped=format_spec == ",")
        return format(value, format_spec)

    def _fill(self, template: str, values: Mapping[str, object]) -> str:
        return self.vformat(template, (), values)


@cache
def _marks(language: str) -> dict[int, str]:
    locale = locale_of(language)
    return {
        ord(","): numbers.get_group_symbol(locale),
        ord("."): numbers.get_decimal_symbol(locale),
    }
