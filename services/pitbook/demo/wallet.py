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
    *map(Column, ("reference", "type", "table", "round", "box", "player", "currency")),
    Column("amount", "number"),
]

Row = list[str]


def reconcile_days(book: Book, days: list[date]) -> None:
    """Each day's statement agrees and is booked, but for the last, which has breaks to work on."""
    for day in days[:-1]:
        booking.book_statement(book, "cashier", _reconcile(book, day, _rows_of(book, day)))
    _reconcile(book, days[-1], _with_breaks(_rows_of(book, days[-1])))


def _rows_of(book: Book, day: date) -> list[Row]:
    """A debit for each stake, and a credit for what is due or a refund of a void bet."""
    rounds = find_rounds(book, RoundFilter(table=ONLINE_TABLE, day=day), limit=1000)["items"]
    bets = [(played, bet) for played in rounds for bet in played["bets"]]
    rows = []
    for n, (played, bet) in enumerate(bets, 1):
        bettor = played["round"], str(bet["box"]), bet["player"] or "", bet["currency"]
        back = ("refund", bet["staked"]) if played["status"] == "void" else ("win", bet["due"])
        for kind, amount in (("bet", bet["staked"]), back):
            if amount and minor(amount) > 0:
                rows.append(
                    [f"{kind[0].upper()}{day:%m%d}{n:04}", kind, ONLINE_TABLE, *bettor, amount]
                )
    return rows


def _with_breaks(rows: list[Row]) -> list[Row]:
    stakes, wins = ([row for row in rows if row[1] == kind] for kind in ("bet", "win"))
    for row, error in ((wins[12], -100), (wins[47], 1000), (stakes[20], 500)):
        *_, currency, amount = row
        row[-1] = Unit.of_stored(currency, amount).write(minor(amount) + error)
    rolled_back = [f"{wins[30][0]}R", "rollback", *wins[30][2:]]
    unknown = [f"{wins[-1][0]}X", "win", ONLINE_TABLE, "9999", *wins[-1][4:]]
    return [*rows, rolled_back, wins[60], unknown]


def _reconcile(book: Book, day: date, rows: list[Row]) -> str:
    statement = BytesIO()
    write_csv(statement, _COLUMNS, rows, "plain")
    statement.seek(0)
    started = service.start(book, "cashier", statement, day, ONLINE_TABLE, "wallet")
    with exclusive(book, job_of(started)):
        reconciling.reconcile(book, started)
    return started
