"""Tells Windows' Western text from an old Mac's or DOS's. None of the three marks its files."""

import re
from pathlib import Path

from pitbook.files.errors import FileError
from pitbook_domain.errors import Message

_WINDOWS = "cp1252"
# cp858 is cp850 with the euro sign.
_OTHERS = ("mac_roman", "cp858")
_SAMPLE_BYTES = 1 << 20

_SMALL, _CAPITAL = "ß-öø-ÿœšž", "À-ÖØ-ÞŒŠŽŸ"
_ACCENTED = _SMALL + _CAPITAL
_LETTER = f"A-Za-z{_ACCENTED}"
# What the wrong code page makes of a word: "R‚f", "RŽf", "1Ê234", "Nø", a lone "Û".
_ODD = re.compile(
    rf"[^\x00-\x7f{_ACCENTED}\xa0€£¥°º§²×·«»‘’“”–—…•™®©¡¿]"
    rf"|[{_LETTER}][‘“”…•™®©¡¿](?=[{_LETTER}])"
    rf"|[a-z{_SMALL}][{_CAPITAL}]|[{_LETTER}][{_CAPITAL}](?=[a-z])"
    rf"|[0-9][{_ACCENTED}](?![a-z])|\b[Nn][ø¡í](?![{_LETTER}])"
    rf"|(?<![{_LETTER}])[ÛÕÊÿ](?![{_LETTER}])"
)
_FRENCH = re.compile(r"[\x00-\x7fàâçéèêëîïôùûüœÀÂÇÉÈÊËÎÏÔÙÛŒ\xa0€£°«»’“”–—…]*")


def code_page_of(path: Path) -> str:
    """Windows', unless that gives odd words and another gives plain French."""
    with path.open("rb") as file:
        sample = b"".join(
            line
            for line in file.read(_SAMPLE_BYTES).splitlines(keepends=True)
            if not line.isascii()
        )
    texts = {name: sample.decode(name, errors="replace") for name in (_WINDOWS, *_OTHERS)}
    odd = {name: len(_ODD.findall(text)) for name, text in texts.items()}
    better = [n for n in _OTHERS if odd[n] < odd[_WINDOWS] and _FRENCH.fullmatch(texts[n])]
    if not better:
        return _WINDOWS
    if len(better) == 1 and not odd[better[0]]:
        return better[0]
    raise unclear_encoding()


def has_odd_words(text: str) -> bool:
    return _ODD.search(text) is not None


def unclear_encoding() -> FileError:
    return FileError(
        Message("The text is not UTF-8, and its accents do not show which encoding it has."),
        option="encoding",
        choices=[_WINDOWS, "mac_roman", "cp850"],
    )
