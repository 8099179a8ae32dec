"""Where free text has a recorded name or document, however it is spelt."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from pitbook.players.answers import IdentityAnswer

# Anything shorter could be part of what was written about somebody else.
_SHORTEST_SOUGHT = 6
_WORD = re.compile(r"[^\W_]+")


class Mentions:
    """A name's words may come in any order, and a document's number with any spacing."""

    def __init__(self, identities: Iterable[IdentityAnswer]) -> None:
        self._names: list[list[str]] = []
        self._documents: set[str] = set()
        for identity in identities:
            name, document = (_words(text) for text in (identity["name"], identity["document"]))
            if len(" ".join(name)) >= _SHORTEST_SOUGHT:
                self._names.append(sorted(name))
            # "Passport FR 12AB34567" is also known by its number alone.
            numbers = ["".join(w for w in document if not w.isalpha()), "".join(document)]
            self._documents |= {each for each in numbers if len(each) >= _SHORTEST_SOUGHT}

    def __bool__(self) -> bool:
        return bool(self._names or self._documents)

    def is_in(self, text: str) -> bool:
        return any(self._runs(_words(text)))

    def left_out_of(self, text: str) -> str:
        """The text with an ellipsis for each word of a mention."""
        found = {place for run in self._runs(_words(text)) for place in run}
        places = iter(range(len(text)))
        return _WORD.sub(lambda word: "…" if next(places) in found else word[0], _composed(text))

    def _runs(self, words: list[str]) -> Iterator[range]:
        """The places of each mention's words."""
        for start, first in enumerate(words):
            for name in self._names:
                if first in name and sorted(words[start : start + len(name)]) == name:
                    yield range(start, start + len(name))
            for document in self._documents:
                rest, end = document, start
                while end < len(words) and rest.startswith(words[end]):
                    rest, end = rest[len(words[end]) :], end + 1
                if not rest:
                    yield range(start, end)


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _words(text: str | None) -> list[str]:
    """In lower case, and without accents."""
    words = (
        unicodedata.normalize("NFD", w.casefold()) for w in _WORD.findall(_composed(text or ""))
    )
    return ["".join(c for c in word if not unicodedata.combining(c)) for word in words]
