"""The statements of the wallet that pays the sample casino's online table."""

from datetime import date
from io import BytesIO

from pitbook.cashier.reconciliation import booking, reconciling, service
from pitbook.cashier.reconciliation.model import job_of
from pitbook.demo.casino import ONLINE_TABLE
from pitbook.files.writing import Column, write_csv
from pitbook.log.book import Book
from pitbook.log.exclusive import exclusive
from pitbook.rounds.queries import RoundFilter, find_rounds
from pitbook_domain.money import Unit, minor

_COLUMNS = [
    *map(Column, ("reference", "table", "round", "box", "player", "currency")),
    Column("amount", "number"),
]

Row = list[str]


def reconcile_days(book: Book, days: list[date]) -> None:
    """Each day's statement agrees and is booked, but for the last, which has breaks to work on."""
    for day in days[:-1]:
        booking.book_statement(book, "cashier", _reconcile(book, day, _rows_owed(book, day)))
    _reconcile(book, days[-1], _with_breaks(_rows_owed(book, days[-1])))


def _rows_owed(book: Book, day: date) -> list[Row]:
    rounds = find_rounds(book, RoundFilter(table=ONLINE_TABLE, day=day), limit=1000)["items"]
    bets = [(played["round"], bet) for played in rounds for bet in played["bets"]]
    rows = []
    for n, (round, bet) in enumerate(bets, 1):
        if (due := bet["due"]) and minor(due) > 0:
            bettor = str(bet["box"]), bet["player"] or "", bet["currency"]
            rows.append([f"W{day:%m%d}{n:04}", ONLINE_TABLE, round, *bettor, due])
    return rows


def _with_breaks(rows: list[Row]) -> list[Row]:
    for place, error in ((12, -100), (47, 1000)):
        *_, currency, amount = rows[place]
        rows[place][-1] = Unit.of_stored(currency, amount).write(minor(amount) + error)
    del rows[30]
    unknown = [f"{rows[-1][0]}X", ONLINE_TABLE, "9999", *rows[-1][3:]]
    return [*rows, rows[60], unknown]


def _reconcile(book: Book, day: date, rows: list[Row]) -> str:
    statement = BytesIO()
    write_csv(statement, _COLUMNS, rows, "plain")
    statement.seek(0)
    started = service.start(book, "cashier", statement, day, ONLINE_TABLE, "wallet")
    with exclusive(book, job_of(started)):
        reconciling.reconcile(book, started)
    return started
