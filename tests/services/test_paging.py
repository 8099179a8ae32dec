from datetime import date
from typing import NamedTuple

import pytest

from pitbook.cashier.payouts.queries import find_bets
from pitbook.errors import InvalidError
from pitbook.ledger.queries import LedgerFilter, transfers
from pitbook.log.paging import Pager
from pitbook.log.rows import columns, read_row, read_rows, stream_rows
from pitbook.rounds.queries import RoundFilter, find_rounds
from tests.support.feed import Feed


class Seat(NamedTuple):
    table: str
    box: int


SEATS = """
    SELECT * FROM (VALUES
        ('2026-03-15'::date, 'A', 1, NULL), ('2026-03-14', 'B', 2, 'x'),
        ('2026-03-14', 'B', 3, NULL), ('2026-03-14', 'A%%', 4, NULL), ('2026-03-14', 'C', 5, NULL)
    ) AS seats (day, "table", box, key)
"""
PAGER = Pager({"day": date, '"table"': str, "coalesce(key, '')": str}, indexed=2)


def boxes_by_page(read):
    pages = [read(None)]
    while pages[-1]["next"]:
        pages.append(read(pages[-1]["next"]))
    return [[seat.box for seat in page["items"]] for page in pages]


@pytest.mark.parametrize(("where", "values"), [("%s", [5]), ("%(box)s", {"box": 5})])
@pytest.mark.parametrize(
    ("limit", "descending", "pages"),
    [(2, False, [[4, 3], [2, 1]]), (3, True, [[1, 2, 3], [4]]), (4, False, [[4, 3, 2, 1]])],
)
def test_pages_give_each_row_once_and_in_order(book, where, values, limit, descending, pages):
    query = f"{SEATS} WHERE box = 1 OR box < {where}"
    with book.connection() as connection:

        def read(cursor):
            return PAGER.read(connection, Seat, query, values, limit, cursor, descending=descending)

        assert boxes_by_page(read) == pages


def test_a_list_made_in_python_is_paged_too():
    seats, pager = [Seat("A", 1), Seat("A", 2), Seat("B", 3)], Pager({"table": str, "box": int})
    assert boxes_by_page(lambda cursor: pager.cut(seats, tuple, 2, cursor)) == [[1, 2], [3]]


def test_a_cursor_of_the_first_release_is_read():
    page = Pager({"seq": int}).cut([1, 2, 3, 4], lambda seq: (seq,), 1, "WzJd")
    assert page == {"items": [3], "next": "WzNd"}


@pytest.mark.parametrize("cursor", ["x", "é", "WyJhIl0", "WzEsMl0", "Wzk5OTk5OTk5OTk5OTk5OTk5OTld"])
def test_another_lists_cursor_is_refused(cursor):
    with pytest.raises(InvalidError, match="no cursor of this list"):
        Pager({"seq": int}).cut([], tuple, 1, cursor)


def test_rows_are_filled_by_name(book):
    query = f'SELECT box, "table" FROM ({SEATS}) AS seats WHERE box > %s ORDER BY box'
    with book.transaction() as connection:
        assert read_rows(connection, Seat, query, [3]) == [Seat("A%", 4), Seat("C", 5)]
        assert list(stream_rows(connection, Seat, query, [4])) == [Seat("C", 5)]
        assert read_row(connection, Seat, query, [5]) is None
    assert columns(Seat) == '"table", "box"'


@pytest.mark.parametrize(
    ("table", "find"),
    [
        ("rounds", lambda book, *page: find_rounds(book, RoundFilter(), *page)),
        ("rounds", lambda book, *page: find_rounds(book, RoundFilter(), *page, newest_first=True)),
        ("rounds", lambda book, *page: find_bets(book, RoundFilter(), None, *page)),
        ("transfers", lambda book, *page: transfers(book, LedgerFilter(), *page)),
    ],
)
def test_a_page_from_the_middle_of_a_list_fetches_few_rows(book, play, owner, table, find):
    feed = Feed()
    play(feed.open() + [event for number in range(300) for event in feed.round(str(number))])
    owner.execute("ANALYZE")
    middle = find(book, 150, None)["next"]
    fetched = "SELECT idx_tup_fetch + seq_tup_read FROM pg_stat_xact_user_tables WHERE relname = %s"
    with book.snapshot() as connection:
        (before,) = connection.execute(fetched, [table]).fetchone()
        assert len(find(book, 5, middle)["items"]) == 5
        (after,) = connection.execute(fetched, [table]).fetchone()
    assert 5 < after - before < 30
