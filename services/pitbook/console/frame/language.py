"""English and French. Each area keeps its own `fr.po`, which is read as it stands: no build."""

import gettext
from functools import cache
from io import BytesIO

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from flask import request

from pitbook.console.frame.area import CONSOLE

LANGUAGES = ("en", "fr")
COOKIE = "pitbook_language"
# Babel's own rule for French has a third form, for millions, which no catalogue here needs.
_HEADER = b'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=(n > 1);\\n"\n\n'
_ENGLISH = gettext.NullTranslations()


def language() -> str:
    """The reader's choice, or else their browser's."""
    chosen = request.cookies.get(COOKIE, "")
    if chosen in LANGUAGES:
        return chosen
    # In the browser's order, so that "fr-CA, en" is French although only "en" matches exactly.
    accepted = (tag[:2].lower() for tag, quality in request.accept_languages if quality)
    return next((tag for tag in accepted if tag in LANGUAGES), "en")


def _(message: str, **values: object) -> str:
    text = catalogue().gettext(message)
    return text % values if values else text


def ngettext(singular: str, plural: str, num: int, **values: object) -> str:
    return catalogue().ngettext(singular, plural, num) % {"num": num, **values}


def later(message: str) -> str:
    """Marks text for the catalogue where no reader is known yet. Pass it to `_` when shown."""
    return message


def catalogue(area: str | None = None) -> gettext.NullTranslations:
    if language() == "en":
        return _ENGLISH
    return _french(area or (request.blueprint or "").rpartition(".")[2])


@cache
def _french(area: str) -> gettext.NullTranslations:
    """An area's own words come first, as one English word may have two meanings."""
    folders = sorted(path.parent.name for path in CONSOLE.glob("*/fr.po"))
    folders.sort(key=lambda folder: (folder != area, folder != "frame"))
    first, *others = (gettext.GNUTranslations(BytesIO(_compiled(folder))) for folder in folders)
    for other in others:
        first.add_fallback(other)
    return first


@cache
def _compiled(folder: str) -> bytes:
    compiled = BytesIO()
    write_mo(compiled, read_french(folder))
    return compiled.getvalue()


def read_french(folder: str) -> Catalog:
    source = _HEADER + (CONSOLE / folder / "fr.po").read_bytes()
    return read_po(BytesIO(source), locale="fr", abort_invalid=True)
