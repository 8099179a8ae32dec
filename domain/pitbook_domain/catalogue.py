"""Every type of event that the log stores, and the one decoder of their bodies.

Defining a struct with a `tag` enters it here. Every list of types is derived from what the structs
declare, so none can be left out of one.
"""

from collections.abc import Callable, Iterator
from enum import Enum, Flag, auto
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, ClassVar, TypeVar, cast, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Struct

FORMAT_VERSION = 1

# A body as JSON, whose shape is not today's or not known.
Fields = dict[str, Any]


class Affects(Flag):
    """What reads an event of a table or a cage."""

    NOTHING = 0
    # Whether the table is open, and its rules, dealer and shoe.
    STATION = auto()
    # Which cards are out of the shoe, apart from those dealt in rounds.
    SHOE = auto()
    # What the table's tray should hold.
    COUNT = auto()
    # The count sheet itself: a count, a drop or a slip.
    COUNT_SHEET = auto()
    # A step of a round, which the judge folds.
    PLAY = auto()
    END = auto()
    PAYMENT = auto()
    # Other events, or the verdict on them.
    HISTORY = auto()


class Holds(Enum):
    """What a field holds, as in `Annotated[str, Holds.CARD]`. It decides the field's check."""

    BLOB = auto()
    AMOUNT = auto()
    AMOUNT_OR_ZERO = auto()
    BET_KIND = auto()
    CARD = auto()
    DAY = auto()
    RULES = auto()


Blob = Annotated[str, Holds.BLOB]


class NewerFormatError(ValueError):
    def __init__(self, kind: object, version: int) -> None:
        super().__init__(
            f"A {kind} event is stored in format {version}, and this Pitbook reads formats up to "
            f"{FORMAT_VERSION}. Upgrade Pitbook."
        )


class Stored(Struct, tag_field="type", kw_only=True, gc=False):
    # A name that ends in ":" stands for every stream that starts with it.
    STREAMS: ClassVar[tuple[str, ...]]
    AFFECTS: ClassVar[Affects]

    v: int = FORMAT_VERSION

    def __init_subclass__(cls) -> None:
        _DEFINED.append(cls)
        _by_stream_and_type.cache_clear()
        decoder_of.cache_clear()

    @classmethod
    def upgrade(cls, fields: Fields, _version: int) -> Fields:
        """A body of an older format in today's shape. An event whose shape changes overrides it."""
        return fields

    @property
    def type(self) -> str:
        return type_of(self.__class__)


S = TypeVar("S", bound=Stored)
_DEFINED: list[type[Stored]] = []


@cache
def type_of(kind: type[Stored]) -> str:
    return str(kind.__struct_config__.tag)


def kinds_of(family: type[S], affecting: Affects | None = None) -> tuple[type[S], ...]:
    """The events that descend from a class, in the order of their definition."""
    return tuple(
        kind
        for kind in _by_stream_and_type(None).values()
        if issubclass(kind, family) and (affecting is None or kind.AFFECTS & affecting)
    )


def types_of(family: type[Stored], affecting: Affects | None = None) -> tuple[str, ...]:
    return tuple(map(type_of, kinds_of(family, affecting)))


def union_of(family: type[Stored]) -> Any:
    return reduce(or_, kinds_of(family))


def kind_in(stream: str, name: str) -> type[Stored] | None:
    """None where a program has published a type of its own."""
    prefix, colon, _ = stream.partition(":")
    return _by_stream_and_type(prefix + colon).get((prefix + colon, name))


@cache
def _by_stream_and_type(only: str | None) -> dict[tuple[str, str], type[Stored]]:
    """The events of one stream; for None, every event once, under its first stream."""
    found: dict[tuple[str, str], type[Stored]] = {}
    for kind in _DEFINED:
        # Without a tag of its own it has its class's name, and only lends fields to others.
        if type_of(kind) == kind.__name__:
            continue
        for declared in ("STREAMS", "AFFECTS"):
            if not hasattr(kind, declared):
                raise TypeError(f"{kind.__name__} must declare its {declared}.")
        if only is None or only in kind.STREAMS:
            key = (only or kind.STREAMS[0], type_of(kind))
            if found.setdefault(key, kind) is not kind:
                raise TypeError(f"{found[key].__name__} and {kind.__name__} are both {key}.")
    return found


@cache
def decoder_of(family: type[Stored]) -> Callable[[bytes], Any]:
    """It reads today's format alone: call `decode`, or check `v` as it does."""
    return msgspec.json.Decoder(union_of(family)).decode


def decode(body: bytes, family: type[S]) -> S:
    """The event that a stored body holds, in today's shape. A newer format is refused."""
    try:
        event: S = decoder_of(family)(body)
        if event.v == FORMAT_VERSION:
            return event
    except msgspec.ValidationError:
        pass
    fields = upgraded(msgspec.json.decode(body, type=Fields), family)
    # Not strict, because canonical JSON writes its largest integers as text.
    return cast("S", msgspec.convert(fields, union_of(family), strict=False))


def upgraded(fields: Fields, family: type[Stored]) -> Fields:
    name, version = fields.get("type"), fields.get("v")
    if not isinstance(version, int) or version == FORMAT_VERSION:
        return fields
    if version > FORMAT_VERSION:
        raise NewerFormatError(name, version)
    for kind in kinds_of(family):
        if type_of(kind) == name:
            fields = kind.upgrade(fields, version)
    return fields | {"v": FORMAT_VERSION}


class StaffEvent(Stored):
    """What staff or a worker did. None is stored as null; a field left `UNSET` has no key."""

    AFFECTS = Affects.NOTHING

    @property
    def details(self) -> Fields:
        """Its own fields, as they are stored."""
        fields: Fields = msgspec.to_builtins(self)
        return {name: value for name, value in fields.items() if name not in ("type", "v")}


class Foreign(StaffEvent):
    """An event that a program published, of a type or a shape that the catalogue lacks."""

    name: str
    fields: Fields

    @property
    def type(self) -> str:
        return self.name

    @property
    def details(self) -> Fields:
        return {name: value for name, value in self.fields.items() if name not in ("type", "v")}


def decode_in(stream: str, name: str, body: bytes) -> Stored:
    """Any stored body, by the stream and the type that the log holds beside it."""
    kind = kind_in(stream, name)
    if kind is not None:
        try:
            return decode(body, kind)
        except msgspec.ValidationError:
            # A program may publish one of the staff's type names with fields of its own.
            if not issubclass(kind, StaffEvent):
                raise
    return Foreign(name, upgraded(msgspec.json.decode(body, type=Fields), Foreign))


@cache
def _hints(kind: type[Struct]) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {name: hints[name] for name in kind.__struct_fields__}


def _marks(hint: Any) -> Iterator[Holds]:
    """What a type says that it holds, through unions and lists."""
    for part in get_args(hint):
        if isinstance(part, Holds):
            yield part
        elif get_origin(part) is not None:
            yield from _marks(part)


@cache
def held_by(kind: type[Struct]) -> dict[str, Holds]:
    """The fields that say what they hold, in the order of their definition."""
    return {name: mark for name, hint in _hints(kind).items() for mark in _marks(hint)}


def blobs_of(value: object) -> Iterator[str]:
    """The digests in an event's `Blob` fields, and in those of the structs that it holds."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from blobs_of(item)
    elif isinstance(value, Struct):
        for name in value.__struct_fields__:
            held = getattr(value, name)
            if held_by(type(value)).get(name) is not Holds.BLOB:
                yield from blobs_of(held)
            elif isinstance(held, list | tuple):
                yield from held
            elif held:
                yield held
