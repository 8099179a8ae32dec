"""What a request for counts may ask."""

from pitbook.web.fields import Day, Language, Text
from pitbook.web.paging import PageQuery


class CountsQuery(PageQuery):
    day = Day()
    table = Text()
    lang = Language()
