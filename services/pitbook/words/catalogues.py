"""The gettext catalogues, `locales/<language>/<area>.po`. They are read as they stand: no build."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

LOCALES = Path(__file__).with_name("locales")
# The language of the source, which needs no catalogue.
ENGLISH = "en"
LANGUAGES = (ENGLISH, *sorted({path.parent.name for path in LOCALES.glob("*/*.po")} - {ENGLISH}))
# The area whose header gives the plural rule for the whole of its language.
_COMMON = "common"


@cache
def locale_of(language: str) -> Locale:
    """Babel's data on numbers and dates. A language that it does not know writes as English."""
    try:
        return Locale.parse("en_GB" if language == ENGLISH else language)
    except (UnknownLocaleError, ValueError):
        return locale_of(ENGLISH)


@cache
def translations(language: str, area: str) -> NullTranslations:
    """An area's own words come first, as one English word may have two meanings.

    Then come those of the area that it is part of: `console` for `console-round`.
    """
    nearest = (area, area.partition("-")[0], _COMMON)
    areas = sorted(areas_of(language), key=lambda name: [name != near for near in nearest])
    chain = NullTranslations()
    for name in areas:
        chain.add_fallback(GNUTranslations(BytesIO(_compiled(language, name))))
    return chain


def areas_of(language: str) -> list[str]:
    return sorted(path.stem for path in (LOCALES / language).glob("*.po"))


def read_catalogue(language: str, area: str) -> Catalog:
    source = (LOCALES / language / f"{area}.po").read_bytes()
    common = LOCALES / language / f"{_COMMON}.po"
    if area != _COMMON and common.exists():
        source = common.read_bytes().partition(b"\n\n")[0] + b"\n\n" + source
    return read_po(BytesIO(source), locale=locale_of(language), abort_invalid=True)


@cache
def _compiled(language: str, area: str) -> bytes:
    compiled = BytesIO()
    write_mo(compiled, read_catalogue(language, area), use_fuzzy=False)
    return compiled.getvalue()
