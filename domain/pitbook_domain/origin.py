"""A round's origin: what it is judged on besides its own events, in a form that can be kept."""

import msgspec

from pitbook_domain.canonical import encode_sorted
from pitbook_domain.events import RoundEvent
from pitbook_domain.round.dossier import Dossier, Mark, Pause, Setup


class _Origin(msgspec.Struct, array_like=True, omit_defaults=True):
    setup: Setup
    abandoned: Mark | None
    impossible: tuple[Mark, ...]
    pauses: tuple[Pause, ...] = ()


_read = msgspec.json.Decoder(_Origin).decode


def write_origin(dossier: Dossier) -> bytes:
    return encode_sorted(
        _Origin(dossier.setup, dossier.abandoned, dossier.impossible, dossier.pauses)
    )


def read_origin(buf: bytes) -> tuple[Setup, Mark | None, tuple[Mark, ...]]:
    """Its setup, the event that abandoned it, and its impossible cards."""
    origin = _read(buf)
    return origin.setup, origin.abandoned, origin.impossible


def dossier_from(origin: bytes, table: str, round: str, events: list[RoundEvent]) -> Dossier:
    kept = _read(origin)
    return Dossier(table, round, kept.setup, events, kept.abandoned, kept.impossible, kept.pauses)
