"""What the trail records of keys, restores, redactions and rounds that were settled again."""

from msgspec import UNSET, Struct, UnsetType, field

from pitbook.access.trail import TrailEvent
from pitbook.integrity.signing import PublicKey
from pitbook_domain.catalogue import Blob


class KeyRotated(TrailEvent, tag="key_rotated"):
    """The handover, just as both keys signed it."""

    format: str
    at: str
    old: PublicKey
    new: PublicKey
    signatures: list[str]


class SealsAccepted(TrailEvent, tag="seals_accepted"):
    """Someone vouched for a run of seals by a key that is not the book's."""

    key: PublicKey
    first: int
    last: int
    last_digest: str


class Loss(Struct):
    """Sealed events that a backup lacks, and the hash of the last of them."""

    stream: str
    first: int = field(name="from")
    last: int = field(name="to")
    hash: str


class LossAccepted(TrailEvent, tag="loss_accepted"):
    # When the backup was made.
    backup: str
    lost: list[Loss]
    seal: int
    seal_digest: str


class RoundsResettled(TrailEvent, tag="rounds_resettled"):
    table: str
    rounds: int
    # The first release put the text itself here.
    reason: str | UnsetType = UNSET
    reason_digest: Blob | UnsetType = UNSET


class Redacted(TrailEvent, tag="redacted"):
    """It accounts for blobs that are blank."""

    digests: list[str]
    kinds: list[str]
    reason_digest: Blob | None
    # What held them, such as "dispute D-3". The first release did not say.
    of: list[str] | UnsetType = UNSET
