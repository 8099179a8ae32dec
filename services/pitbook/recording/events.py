"""What the trail says of an event that staff keyed in at a table or a cage."""

from msgspec import UNSET, UnsetType

from pitbook.access.trail import TrailEvent


class EntryKeyed(TrailEvent, tag="entry_keyed", kw_only=True):
    # The type of the event, and its id.
    entry: str
    table: str | UnsetType = UNSET
    cage: str | UnsetType = UNSET
    day: str
    amount: str | UnsetType = UNSET
    currency: str | UnsetType = UNSET
    slip: str | UnsetType = UNSET
    event: str
