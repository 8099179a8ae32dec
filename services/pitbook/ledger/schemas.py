"""What a request for the ledger may ask."""

from pitbook.web.fields import Day, Text
from pitbook.web.paging import PageQuery


class LedgerQuery(PageQuery):
    day = Day(metadata={"description": "The gaming day that the money belongs to."})
    posted_day = Day(metadata={"description": "The gaming day on which the money moved."})
    account = Text()
    currency = Text()
    table = Text()
    round = Text()
    player = Text()
