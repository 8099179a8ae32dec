"""Looks into the columns that a statement's reader leaves out, for any that changes the rows."""

import re
from collections.abc import Iterable

from pitbook.files.cells import folded
from pitbook.files.errors import FileError
from pitbook.files.meanings import USUAL_KINDS, USUAL_STATUSES, by_word
from pitbook.files.reading import Reading, printable
from pitbook_domain.errors import Message, quoted

_WORDS = {"kind": by_word(USUAL_KINDS), "status": by_word(USUAL_STATUSES)}
# What a row is taken for anyway.
_HARMLESS = ("win", "ok")
_OK = {word for word, meaning in _WORDS["status"].items() if meaning == "ok"}
_INITIALS = ({"d", "c"}, {"dr", "cr"}, {"db", "cr"}, {"b", "w"})
_TELLING_TITLE = re.compile(
    r"\b(roll(ed)? ?back|revers|refund|cancel|void|annul|rembours|fail|declin|reject|rejet|succe"
    r"|error|erreur|pending|stat(us|e|ut)\b|etat\b|(stake|bet|wager|debit|mise|win|credit|gain)s?$"
    r"|(stake|bet|wager|debit|win|credit) amount$)"
)
# A column with more is one of ids, times or remarks.
_DIFFERENT_VALUES = 20
_COLUMNS = 200


class UnreadColumns:
    def __init__(self) -> None:
        # By title: each value, and the first row that has it.
        self._values: dict[str, dict[str, int]] = {}
        self._varied: set[str] = set()

    def note(self, row: int, cells: Iterable[tuple[str, object]]) -> None:
        for title, cell in cells:
            if title in self._varied or cell is None or cell == "":
                continue
            if title not in self._values and len(self._values) >= _COLUMNS:
                continue
            values = self._values.setdefault(title, {})
            values.setdefault(str(cell)[:200], row)
            if len(values) > _DIFFERENT_VALUES:
                self._varied.add(title)

    def check(self, reading: Reading) -> None:
        """Refuse a column that plainly holds kinds or statuses, and warn of one that may."""
        for title, values in self._values.items():
            is_telling = False
            for field, words in _WORDS.items():
                meanings = {value: words.get(folded(value)) for value in values}
                telling = [v for v, meant in meanings.items() if meant not in (None, *_HARMLESS)]
                if telling and all(meanings.values()) and field not in reading.columns:
                    raise _refusal(printable(title), field, telling[0], values[telling[0]])
                is_telling |= bool(telling)
                is_telling |= field not in reading.columns and _hints_at(field, values)
            is_unread = printable(title) not in reading.columns.values()
            if is_unread and (is_telling or _TELLING_TITLE.search(_words_of(title))):
                warn_of_column(reading, title)


def warn_of_column(reading: Reading, title: str) -> None:
    reading.warn(
        Message(
            "Column {title} was not read, and it may change what the rows mean. Check it "
            "before you book.",
            title=quoted(title),
        )
    )


def _hints_at(field: str, values: Iterable[str]) -> bool:
    """Whether values differ as kinds do, such as DR and CR, or as "ok" does from another word."""
    phrases = {_words_of(value) for value in values}
    if field == "status":
        return len(phrases) > 1 and not phrases.isdisjoint(_WORDS[field]) and not phrases <= _OK
    meanings = {_WORDS[field].get(word) for phrase in phrases for word in phrase.split()}
    return len(meanings - {None}) > 1 or any(pair <= phrases for pair in _INITIALS)


def _words_of(title: str) -> str:
    return folded(re.sub("(?<=[a-z])(?=[A-Z])", " ", title))


def _refusal(title: str, field: str, word: str, row: int) -> FileError:
    cause = Message(
        "Column {title} holds words such as {word}, which change what a row means. Name its "
        "field, or leave it out.",
        title=quoted(title),
        word=quoted(word),
    )
    return FileError(cause, row=row, field=field, option="column", choices=[f"{field}={title}"])
