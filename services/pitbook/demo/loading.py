"""Filling the demo's book, through the same use cases as a casino's own staff and feeds."""

from collections.abc import Callable
from datetime import date, datetime
from itertools import islice

from pitbook.alerts.detecting import detect_all
from pitbook.compliance.issuing import issue_now
from pitbook.demo import casino, closed_month, pit_work, private_table, staff, wallet
from pitbook.demo.state import DemoState
from pitbook.disputes import queries as disputes
from pitbook.log.book import Book
from pitbook.log.checkpoints import wait_for
from pitbook.recording.service import record_values
from pitbook.rounds.queries import get_round

_EVENTS_A_REQUEST = 5000

Step = Callable[[Book, datetime], None]


def load(book: Book, say: Callable[[str], None]) -> DemoState:
    """Do whichever steps an earlier start has not."""
    folder = book.settings.data
    state = DemoState.read(folder)
    for name in staff.ROLES:
        state.logins[name] = staff.working_login(book, name, state.logins.get(name))
    state.write(folder)
    for title, step in _STEPS.items():
        if title not in state.done:
            say(title)
            step(book, state.began)
            wait_for(book)
            state.done.append(title)
            state.write(folder)
    return state


def _record_play(book: Book, began: datetime) -> None:
    events, feed = casino.play(book.calendar, began), staff.user(book, "feed")
    while some := list(islice(events, _EVENTS_A_REQUEST)):
        record_values(book, feed, some)


def _work_on_disputes(book: Book, began: datetime) -> None:
    if not disputes.search(book)["items"]:
        with book.transaction():
            pit_work.settle_old_disputes(book)
            pit_work.open_disputes(book)
    pit_work.propose_missed_card(book)


def _reconcile_wallet(book: Book, began: datetime) -> None:
    wallet.reconcile_days(book, casino.ended_days(book.calendar, began))


def _issue_reports(book: Book, began: datetime) -> None:
    for day in casino.ended_days(book.calendar, began):
        issue_now(book, day, "compliance")


def _restate(book: Book, began: datetime) -> None:
    day = get_round(book, private_table.NAME, private_table.MISREAD.id)["day"]
    issue_now(book, date.fromisoformat(day), "compliance")


_STEPS: dict[str, Step] = {
    "Dealing four days of play": _record_play,
    "Closing a month": closed_month.close_and_adjust,
    "Watching for faults": lambda book, _: detect_all(book),
    "Opening disputes": _work_on_disputes,
    "Reconciling the wallet": _reconcile_wallet,
    "Issuing daily reports": _issue_reports,
    "Correcting a misread card": lambda book, _: pit_work.correct_misread_card(book),
    "Restating its day": _restate,
}
