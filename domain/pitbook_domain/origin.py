"""A round's origin: what it is judged on besides its own events, in a form that can be kept."""

from datetime import datetime

import msgspec
from msgspec import structs

from pitbook_domain.canonical import encode_sorted
from pitbook_domain.events import RoundEvent
from pitbook_domain.round.dossier import Dossier, Mark, Pause, Setup


class _Origin(msgspec.Struct, array_like=True, omit_defaults=True):
    setup: Setup
    abandoned: Mark | None
    impossible: tuple[Mark, ...]
    pauses: tuple[Pause, ...] = ()
    after_a_move: tuple[str, ...] = ()
    table_opened: datetime | None = None


_read = msgspec.json.Decoder(_Origin).decode


def write_origin(dossier: Dossier) -> bytes:
    return encode_sorted(_Origin(*(getattr(dossier, name) for name in _Origin.__struct_fields__)))


def is_marked(dossier: Dossier) -> bool:
    """Whether its origin holds more than the columns of its setup."""
    marks = (dossier.abandoned, dossier.impossible, dossier.pauses, dossier.after_a_move)
    return any(marks) or dossier.setup.shared or dossier.table_opened is not None


def read_origin(buf: bytes) -> tuple[Setup, Mark | None, tuple[Mark, ...]]:
    """Its setup, the event that abandoned it, and its impossible cards."""
    origin = _read(buf)
    return origin.setup, origin.abandoned, origin.impossible


def dossier_from(origin: bytes, table: str, round: str, events: list[RoundEvent]) -> Dossier:
    return Dossier(table, round, events=events, **structs.asdict(_read(origin)))
