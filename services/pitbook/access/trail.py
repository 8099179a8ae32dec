"""The trail of what staff did, as events of its own stream."""

from pitbook_domain.catalogue import StaffEvent

TRAIL = "staff"


class TrailEvent(StaffEvent):
    """Publish it last in a transaction, so that every writer locks the trail last."""

    STREAMS = (TRAIL,)
