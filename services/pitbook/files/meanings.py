"""What the words of a statement mean: the kind of each row, and whether it went through."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from pitbook.files.cells import Cell, folded
from pitbook.files.errors import FileError
from pitbook.files.reading import printable
from pitbook_domain.errors import Message, quoted

USUAL_KINDS = {
    "stake": "stake, bet, wager, debit, mise, pari, enjeu",
    "win": "win, credit, payout, payment, winnings, gain, paiement",
    "rollback": "rollback, roll back, refund, cancel, cancellation, reversal, annulation, "
    "remboursement",
    "other": "other, tip, deposit, withdrawal, autre, pourboire, depot, retrait",
}
USUAL_STATUSES = {
    "ok": "ok, success, successful, succeeded, complete, completed, done, paid, settled, approved, "
    "accepted, confirmed, processed, reussi, reussie, succes, paye, payee, valide, validee, "
    "accepte, acceptee, termine, terminee, effectue, effectuee",
    "failed": "failed, failure, fail, declined, rejected, denied, refused, error, ko, echec, "
    "echoue, echouee, refuse, refusee, rejete, rejetee, erreur",
}
ANY_WORD = "*"

# Plainly about the payment, and only the user can say whether it counts.
_DOUBTFUL = re.compile(r"pending|cancel|void|revers|roll|refund|declin|fail|annul|attente")
_WORDS_REMEMBERED = 1000
_WORDS_LISTED = 50


def key_of(word: str) -> str:
    """Letter case, accents and punctuation are spelling, except in a sign such as "-1"."""
    if not re.search(r"[^\W\d_]", word):
        return word.strip()
    return "*".join(folded(part) for part in word.split("*"))


def by_word(meanings: Mapping[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in meanings.items() for word in words.split(", ")}


def pairs_given(field: str, given: Sequence[str], meanings: Sequence[str]) -> dict[str, str]:
    """Options such as `B=stake`, by word."""
    pairs: dict[str, str] = {}
    for pair in given:
        word, equals, meaning = pair.rpartition("=")
        meaning = meaning.strip().lower()
        if not equals or meaning not in meanings:
            cause = Message(
                "{text} is not VALUE=MEANING, with one of these meanings: {meanings}.",
                text=quoted(pair),
                meanings=", ".join(meanings),
            )
            raise FileError(cause, field=field)
        if pairs.setdefault(key_of(word), meaning) != meaning:
            cause = Message("{word} is given two meanings.", word=quoted(word))
            raise FileError(cause, field=field)
    return pairs


class Vocabulary:
    """Reads one column of words. Once it has shown a known word, it must hold no other.

    A column with no known word at all is about something else, and gives no meaning.
    """

    def __init__(
        self,
        field: str,
        usual: Mapping[str, str],
        *,
        given: Mapping[str, str],
        of_layout: Mapping[str, str],
        is_named: bool,
        seen: dict[str, str],
    ) -> None:
        self._field = field
        self._choices = tuple(usual)
        self._otherwise = given.get(ANY_WORD) or of_layout.get(ANY_WORD)
        self._sources = (given, of_layout, by_word(usual))
        self._is_strict = is_named
        self._seen = seen
        self._known: dict[Cell, str] = {}
        self._first_unknown: tuple[int, str] | None = None

    def read(self, row: int, cell: Cell) -> str | None:
        """`cell` is "" where the row has none."""
        if type(cell) is str and (meaning := self._known.get(cell)):
            return meaning
        if self._first_unknown and cell == self._first_unknown[1]:
            return None
        word = str(cell).lower() if isinstance(cell, bool) else str(cell)
        if meaning := self._meaning_of(word):
            self._is_strict = True
            self._remember(word, meaning)
        else:
            self._first_unknown = self._first_unknown or (row, word)
            self._is_strict |= _DOUBTFUL.search(word.lower()) is not None
        if self._is_strict and self._first_unknown:
            raise self.refusal(*self._first_unknown)
        return meaning

    def refusal(self, row: int, word: str) -> FileError:
        cause = Message("{word} is not a word that Pitbook knows here.", word=quoted(word))
        return FileError(
            cause if word else Message("It is missing."),
            row=row,
            field=self._field,
            option=self._field,
            choices=[f"{printable(word)}={meaning}" for meaning in self._choices],
        )

    def _meaning_of(self, word: str) -> str | None:
        key = key_of(word[:200])
        for source in self._sources:
            if key in source:
                return source[key]
            for pattern, meaning in source.items():
                if "*" in pattern and pattern != ANY_WORD and fnmatchcase(key, pattern):
                    return meaning
        return self._otherwise

    def _remember(self, word: str, meaning: str) -> None:
        if len(self._known) < _WORDS_REMEMBERED:
            self._known[word] = meaning
        if len(self._seen) < _WORDS_LISTED:
            self._seen[printable(word) or ANY_WORD] = meaning
