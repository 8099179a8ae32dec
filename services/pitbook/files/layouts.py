"""A wallet's layout, as data: where its fields stand, its words and the scale of its amounts."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from pitbook.files import limits
from pitbook.files.errors import FileError
from pitbook_domain.errors import Message, quoted

Field = Literal[
    "table",
    "round",
    "box",
    "player",
    "amount",
    "stake",
    "win",
    "currency",
    "reference",
    "kind",
    "status",
    "reverses",
    "brand",
]
# A `round` has its stake and its win in a pair of columns.
Kind = Literal["stake", "win", "rollback", "other", "round"]
Status = Literal["ok", "failed"]
_Title = Annotated[str, Meta(min_length=1, max_length=200)]

SCALES = tuple(10**power for power in range(19))


class WalletLayout(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(pattern=r"^\w[\w .-]{0,63}\Z")]
    # The columns or paths that tell a built-in layout's files from others.
    recognised_by: list[_Title] = []
    columns: dict[Field, _Title] = {}
    # Fields whose column a file may lack.
    optional: list[Field] = []
    ignore: list[_Title] = []
    # The list in each JSON object whose items are the rows.
    each: _Title | None = None
    kinds: dict[Kind, list[str]] = {}
    statuses: dict[Status, list[str]] = {}
    needs_kind: bool = False
    scale: int = 1


# The usual names and words alone.
PLAIN = WalletLayout("plain")


@cache
def built_in() -> Mapping[str, WalletLayout]:
    folder = files("pitbook.files") / "built_in_layouts"
    layouts = (_parsed(file.read_text(encoding="utf-8")) for file in folder.iterdir())
    return {layout.name: layout for layout in sorted(layouts, key=lambda layout: layout.name)}


def layout_names() -> list[str]:
    return [*built_in(), PLAIN.name]


def layout_given(given: str) -> WalletLayout:
    """The layout of that name, or the one that the text defines. It is never taken for a path."""
    if "=" in given:
        return _parsed(given)
    name = given.strip().lower()
    if name not in layout_names():
        cause = Message(
            "{name} is no layout. The layouts are {names}; or send one of your own.",
            name=quoted(given),
            names=", ".join(layout_names()),
        )
        raise FileError(cause, field="layout")
    return built_in().get(name, PLAIN)


def layout_text(content: bytes) -> str:
    """A user's layout file, checked, as the option that carries it."""
    _check_length(len(content))
    is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    try:
        text = content.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeError:
        raise FileError(Message("Save the layout as UTF-8."), field="layout") from None
    _parsed(text)
    return text


def check_scale(scale: int) -> None:
    if scale not in SCALES:
        cause = Message(
            "{scale} is no scale. Give what the amounts are divided by: 1, 10, 100 and so on.",
            scale=quoted(scale),
        )
        raise FileError(cause, field="scale")


def _parsed(text: str) -> WalletLayout:
    _check_length(len(text))
    try:
        layout = msgspec.convert(tomllib.loads(text.removeprefix("\ufeff")), WalletLayout)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        why = re.sub(r"`\$\.?", "`", str(error))[:200]
        cause = Message("The layout cannot be read: {why}.", why=why)
        raise FileError(cause, field="layout") from None
    check_scale(layout.scale)
    for listed in (
        list(layout.columns.values()),
        [word for words in layout.kinds.values() for word in words],
        [word for words in layout.statuses.values() for word in words],
    ):
        lowered = [word.casefold() for word in listed]
        if twice := next((word for word in listed if lowered.count(word.casefold()) > 1), None):
            cause = Message("The layout gives {word} two meanings.", word=quoted(twice))
            raise FileError(cause, field="layout")
    return layout


def _check_length(length: int) -> None:
    if length > limits.LAYOUT_CHARACTERS:
        cause = Message(
            "A layout has at most {limit:,} characters.", limit=limits.LAYOUT_CHARACTERS
        )
        raise FileError(cause, field="layout")
