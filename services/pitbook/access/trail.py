"""The trail of what staff did, as events of its own stream."""

from pitbook_domain.catalogue import StaffEvent

TRAIL = "staff"


class TrailEvent(StaffEvent):
    """Publish it last in a transaction, so that every writer locks the trail last."""

    STREAMS = (TRAIL,)


class FileExported(TrailEvent, tag="file_exported"):
    file: str
    path: str


class UnnamedChange(TrailEvent, tag="unnamed_change"):
    """It stands in for the entry that a route should have made. Tests fail on one."""

    route: str
    path: str
    streams: list[str]
