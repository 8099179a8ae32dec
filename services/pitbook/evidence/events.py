"""What the trail records of evidence."""

from msgspec import UNSET, UnsetType

from pitbook.access.trail import TrailEvent


class EvidenceExported(TrailEvent, tag="evidence_exported"):
    table: str
    format: str
    round: str | UnsetType = UNSET
    dispute: str | UnsetType = UNSET
    player: str | UnsetType = UNSET
