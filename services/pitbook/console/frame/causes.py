"""Puts a refusal of the book's, which is worded in English, into the reader's language.

`causes.fr.toml` knows each message by its template. A hole, `{name}`, is carried over as it
stands, unless it names one of the kinds in `_HOLES`, as in `{limit:number}`.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from string import Formatter

from pitbook.console.frame.language import _, language
from pitbook_domain.errors import Message

_CATALOGUE = tomllib.loads(Path(__file__).with_name("causes.fr.toml").read_text("utf-8"))
MESSAGES: dict[str, str] = _CATALOGUE["messages"]
_WORDS: dict[str, str] = _CATALOGUE["words"]
# What stands between quotation marks is a user's, so it is taken whole and matches no word.
_WORD = re.compile(r'"[^"]*"|\w+')
_HOLES = {
    "": r".+?",
    "number": r"-?[0-9,]+(?:\.[0-9]+)?",
    "words": r".+?",  # The book's own terms: fields, roles and statuses.
    "place": r"[\w.]+(?: [0-9]+)?(?:, [\w.]+)?",  # As in "row 1, amount".
    "message": r".+",  # Another message of the catalogue.
}


def say_cause(message: str) -> str:
    """Plain text, never markup. A message that the catalogue lacks is given back as it came."""
    if isinstance(message, Message) and (said := _(message)) != message:
        return said
    return (_french(message) if language() == "fr" else None) or message


def _french(message: str) -> str | None:
    for pattern, template in _patterns():
        if found := pattern.fullmatch(message):
            values = {name: _value(found[name], kind) for name, kind in holes(template).items()}
            if None not in values.values():
                return MESSAGES[template].format_map(values)
    return None


def _value(text: str, kind: str) -> str | None:
    if kind == "message":
        return _french(text)
    if kind == "number":
        return text.replace(",", "\N{NARROW NO-BREAK SPACE}").replace(".", ",")
    return _WORD.sub(lambda word: _WORDS.get(word[0], word[0]), text) if kind else text


def holes(template: str) -> dict[str, str]:
    """The kind of each hole, by its name."""
    return {name: kind or "" for _text, name, kind, _ in Formatter().parse(template) if name}


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    return [(_pattern(template), template) for template in sorted(MESSAGES, key=_rank)]


def _rank(template: str) -> tuple[bool, int]:
    """Those that wrap a message, then the wordiest: another's hole could swallow their words."""
    return "message" not in holes(template).values(), -len(re.sub(r"\{.*?\}", "", template))


def _pattern(template: str) -> re.Pattern[str]:
    parts = (
        re.escape(text) + (f"(?P<{name}>{_HOLES[kind or '']})" if name else "")
        for text, name, kind, _ in Formatter().parse(template)
    )
    return re.compile("".join(parts))
