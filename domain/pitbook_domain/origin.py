"""A round's origin: what it is judged on besides its own events, in a form that can be kept."""

import msgspec

from pitbook_domain.canonical import encode_sorted
from pitbook_domain.round.dossier import Dossier, Mark, Setup

# Its setup, the event that abandoned it, and its impossible cards.
read_origin = msgspec.json.Decoder(tuple[Setup, Mark | None, tuple[Mark, ...]]).decode


def write_origin(dossier: Dossier) -> bytes:
    return encode_sorted((dossier.setup, dossier.abandoned, dossier.impossible))
