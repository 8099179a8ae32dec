"""The reader's language. An area's catalogue is `console-<area>`, and the frame's is `console`."""

from collections.abc import Mapping

from flask import request
from markupsafe import Markup

from pitbook.words import ENGLISH, LANGUAGES, Phrase, Words
from pitbook_domain.errors import Message

COOKIE = "pitbook_language"


def language() -> str:
    """The reader's choice, or else their browser's."""
    chosen = request.cookies.get(COOKIE, "")
    if chosen in LANGUAGES:
        return chosen
    # In the browser's order, so that "fr-CA, en" is French although only "en" matches exactly.
    for tag, quality in request.accept_languages:
        for name in (tag.replace("-", "_"), tag.partition("-")[0].lower()):
            if quality and name in LANGUAGES:
                return name
    return ENGLISH


def language_names() -> dict[str, str]:
    """Each language's name for itself."""
    return {name: Words(name).name_of(name) for name in LANGUAGES}


def words(area: str | None = None) -> Words:
    area = area or (request.blueprint or "").rpartition(".")[2]
    return Words(language(), f"console-{area}")


def _(phrase: str | Phrase, /, **values: object) -> str:
    return words().say(phrase, **values)


def ngettext(one: str, many: str, num: int, /, **values: object) -> str:
    return words().plural(one, many, num, **values)


def gettext_markup(template: str, /, **values: object) -> str:
    """`_` in a page: the catalogue's text is trusted, and the values are escaped."""
    if isinstance(template, Message):
        return _(template)
    return _as_markup(words().template(template), values)


def ngettext_markup(one: str, many: str, num: int, /, **values: object) -> Markup:
    return _as_markup(words().plural_template(one, many, num), {"num": num, **values})


def _as_markup(template: str, values: Mapping[str, object]) -> Markup:
    said = {name: _(v) if isinstance(v, Message) else v for name, v in values.items()}
    return Markup(template).format(**said) if said else Markup(template)
