"""What is logged of a table apart from its own stream."""

from pitbook.access.trail import TRAIL, TrailEvent
from pitbook_domain.catalogue import StaffEvent

RETIREMENTS = "retirements"


class Retirement(StaffEvent):
    STREAMS = (RETIREMENTS, TRAIL)

    table: str


class TableRetired(Retirement, tag="table_retired"):
    # Where the table's stream stood. An opening after that puts it back in use.
    through: int


class TableRestored(Retirement, tag="table_restored"):
    pass


class TableSetUp(TrailEvent, tag="table_set_up"):
    table: str
