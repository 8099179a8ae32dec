"""The event that accounts for blanked blobs."""

from pitbook.access.trail import TrailEvent
from pitbook_domain.catalogue import Blob


class Redacted(TrailEvent, tag="redacted"):
    digests: list[str]
    kinds: list[str]
    reason_digest: Blob | None
