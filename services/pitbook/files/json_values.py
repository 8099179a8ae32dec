"""Streams the objects of a JSON file: one a line, an array, or an array inside one object."""

import json
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import count
from typing import Any, TextIO

import msgspec

from pitbook.files import limits
from pitbook.files.errors import FileError
from pitbook.files.source import Source, lines_of, row_too_long
from pitbook_domain.errors import Message, quoted

Objects = Iterator[tuple[int, dict[str, Any]]]

LISTS = ("rows", "items", "events", "statement", "payments", "payouts", "transactions", "data")
_CHUNK_CHARACTERS = 1 << 18
_BLANK = " \t\n\ufeff\x1a"
_NOT_BLANK = re.compile(f"[^{_BLANK}]")
_UNREADABLE = (ValueError, ArithmeticError, RecursionError)

_decode = msgspec.json.Decoder(float_hook=Decimal).decode
# Only finds where a value ends. Msgspec reads it, so that every form of file is judged alike.
_skim = json.JSONDecoder(parse_float=str, parse_int=str).raw_decode


def json_objects(source: Source, lists: Sequence[str] = LISTS) -> Objects:
    """Each object with its line, or its place in an array. No number passes through a float.

    `lists` are the names under which one outer object may hold the array.
    """
    with source.text() as text:
        one_a_line = _is_one_a_line(text, lists)
        text.seek(0)
        yield from _by_line(text) if one_a_line else _Scanner(text, lists).objects()


def _is_one_a_line(text: TextIO, lists: Sequence[str]) -> bool:
    while (opening := text.read(1)) and opening in _BLANK:
        pass
    if opening != "{":
        return False
    try:
        first = _decode(opening + text.readline(_CHUNK_CHARACTERS).rstrip(_BLANK))
    except _UNREADABLE:
        return False
    return not any(isinstance(first.get(k), list) for k in lists)


def _by_line(text: TextIO) -> Objects:
    for row, line in enumerate(lines_of(text), 1):
        try:
            value = _decode(line)
        except _UNREADABLE:
            if not (bare := line.strip(_BLANK)):
                continue
            value = _read(bare, row)
        yield row, value if type(value) is dict else _object(value, row)


def _read(text: str, row: int) -> Any:
    try:
        return _decode(text)
    except _UNREADABLE as error:
        raise _not_json(error, row) from None


def _object(value: object, row: int) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise FileError(
            Message('It is not a JSON object, such as {{"table": "BJ-1", …}}.'), row=row
        )
    return value


def _not_json(error: Exception, row: int) -> FileError:
    if isinstance(error, RecursionError):
        return FileError(Message("The JSON is nested too deeply."), row=row)
    if isinstance(error, ArithmeticError):
        return FileError(Message("A number is out of range."), row=row)
    cause = error.msg if isinstance(error, json.JSONDecodeError) else str(error)
    cause = cause.removeprefix("JSON is malformed: ").removesuffix(" starting at")
    return FileError(
        Message("It is not valid JSON: {why}.", why=cause[:1].lower() + cause[1:]), row=row
    )


class _Scanner:
    """Walks the outer brackets of a document, holding one row's text at a time."""

    def __init__(self, text: TextIO, lists: Sequence[str]) -> None:
        self._text = text
        self._lists = lists
        self._held = ""
        self._at = 0
        self._row = 1

    def objects(self) -> Objects:
        while next_character := self._peek():
            if next_character == "[":
                yield from self._array()
            elif next_character == "{":
                yield from self._outer_object()
            else:
                cause = Message(
                    "It is not valid JSON: {text} is no object.",
                    text=quoted(self._held[self._at :]),
                )
                raise FileError(cause, row=self._row)

    def _array(self) -> Objects:
        for _ in self._members("[", "]"):
            yield self._numbered(_object(self._value(), self._row))

    def _outer_object(self) -> Objects:
        fields: dict[str, Any] = {}
        holds_the_rows = False
        for _ in self._members("{", "}"):
            key = str(self._value())
            self._take(":")
            if key in self._lists and self._peek() == "[":
                holds_the_rows = True
                yield from self._array()
            else:
                fields[key] = self._value()
        if not holds_the_rows:
            yield self._numbered(fields)

    def _numbered(self, value: dict[str, Any]) -> tuple[int, dict[str, Any]]:
        self._row += 1
        return self._row - 1, value

    def _members(self, opening: str, closing: str) -> Iterator[int]:
        self._take(opening)
        for index in count():
            if self._peek() == closing:
                break
            if index:
                self._take(",")
            yield index
        self._take(closing)

    def _take(self, wanted: str) -> None:
        if (found := self._peek()) != wanted:
            cause = Message("It is not valid JSON: the file ends too soon.")
            if found:
                cause = Message('It is not valid JSON: "{sign}" is missing.', sign=wanted)
            raise FileError(cause, row=self._row)
        self._at += 1

    def _peek(self) -> str:
        while (found := _NOT_BLANK.search(self._held, self._at)) is None:
            self._at = len(self._held)
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                end = _skim(self._held, self._at)[1]
            except _UNREADABLE as error:
                if len(self._held) - self._at < limits.ROW_CHARACTERS and self._read_more():
                    continue
                raise self._refusal(error) from None
            # A number may go on in the next chunk.
            if end < len(self._held) - 2 or not self._read_more():
                start, self._at = self._at, end
                return _read(self._held[start:end], self._row)

    def _refusal(self, error: Exception) -> FileError:
        endless = isinstance(error, json.JSONDecodeError) and error.msg.startswith("Unterminated")
        if endless and len(self._held) - self._at >= limits.ROW_CHARACTERS:
            return row_too_long(self._row)
        return _not_json(error, self._row)

    def _read_more(self) -> bool:
        if more := self._text.read(_CHUNK_CHARACTERS):
            self._held, self._at = self._held[self._at :] + more, 0
        return bool(more)
