"""Renders a typst template to PDF/A. The same data gives the same bytes on any machine."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import typst

_LOOK = Path(__file__).with_name("look.typ")
_BEYOND_LATIN = re.compile(r"[^\n\x20-\x7e\xa0-\xac\xae-\u017f\u202f–—‘’“”…€−→♠♥♦♣]")
_COMPILATIONS_KEPT = 10
_WHITE_SPACE = str.maketrans({"\t": " ", "\r": None})


def render(
    template: Path,
    data: Mapping[str, object],
    *,
    made_at: datetime,
    attachment: bytes | None = None,
) -> bytes:
    """The template reads `data` as JSON, so nothing in it is ever taken for markup."""
    files = {"main.typ": template.read_bytes(), "look.typ": _LOOK.read_bytes()}
    # As inputs, since typst parses each file that it is given, which takes many times its size.
    attached = {} if attachment is None else {"attachment": attachment.decode()}
    content = msgspec.to_builtins(data)

    def compile_with(shown: Callable[[str], str]) -> bytes:
        printable = msgspec.json.encode(_printable(content, shown))
        return _compile(files, int(made_at.timestamp()), attached | {"data": printable.decode()})

    try:
        return compile_with(_itself_if_printable)
    except typst.TypstError:
        # A letter and its accents may each have a glyph, yet share no font.
        return compile_with(_code_point)
    finally:
        _forget_layouts()


def _forget_layouts() -> None:
    """Typst keeps the work of its last compilations, tens of megabytes each, and offers no way to
    drop it but to push it out with empty ones."""
    for _ in range(_COMPILATIONS_KEPT + 1):
        _compile({"main.typ": b""}, 0)


def _compile(
    files: dict[str, bytes], timestamp: int, inputs: dict[str, str] | None = None
) -> bytes:
    # The stubs omit that a project may be given as a mapping of names to bytes.
    project: Any = files
    return typst.compile(
        project,
        font_paths=_fonts(),
        sys_inputs=inputs or {},
        pdf_standards=["a-3b"],
        timestamp=timestamp,
        pdf_tags=False,
    )


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False)


def _printable(value: Any, shown: Callable[[str], str]) -> Any:
    """PDF/A refuses a character that has no glyph, and a name must not stop a document."""
    if isinstance(value, str):
        text = unicodedata.normalize("NFC", value).translate(_WHITE_SPACE)
        return _BEYOND_LATIN.sub(lambda match: shown(match[0]), text)
    if isinstance(value, dict):
        return {_printable(key, shown): _printable(item, shown) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(item, shown) for item in value]
    return value


def _code_point(character: str) -> str:
    return f"[U+{ord(character):04X}]"


@cache
def _itself_if_printable(character: str) -> str:
    # Invisible characters are spelled out too: one of them can reverse the text that follows.
    if unicodedata.category(character)[0] == "C" or unicodedata.east_asian_width(character) == "W":
        return _code_point(character)
    try:
        _compile({"main.typ": b'#read("character")', "character": character.encode()}, 0)
    except typst.TypstError:
        return _code_point(character)
    return character
