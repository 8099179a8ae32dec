"""What the demo prints once it is ready."""

import shlex
import textwrap
from collections.abc import Iterator
from datetime import date

from pitbook.alerts.queries import open_alerts
from pitbook.amendments import queries as amendments
from pitbook.cashier.reconciliation import queries as reconciliations
from pitbook.compliance.versions import versions_of
from pitbook.demo import casino, closed_month, staff
from pitbook.demo.state import DemoState
from pitbook.disputes.queries import count_open
from pitbook.log.book import Book
from pitbook.periods.queries import later_adjustments
from pitbook.rounds.overview import read_mispaid, read_size

_WIDTH = 96


def welcome(book: Book, url: str, state: DemoState) -> Iterator[str]:
    yield f"Pitbook is running at {url}"
    yield f"The API is described at {url}/docs"
    yield ""
    yield from _logins(state)
    yield ""
    found = _found(book, casino.ended_days(book.calendar, state.began))
    for finding in (*found, _closed(book, state)):
        yield textwrap.fill(finding, _WIDTH, initial_indent="- ", subsequent_indent="  ")
    yield ""
    yield "Sign in as operator, or try:"
    token = state.logins["operator"].token
    yield f"  curl -H 'Authorization: Bearer {token}' '{url}/api/v1/rounds?finding=mispaid&limit=1'"
    yield f"  PITBOOK_DATA={shlex.quote(str(book.settings.data))} ops/run verify"
    yield ""
    yield "Stop with Ctrl-C. The next start finds the same book; delete that folder to begin again."


def _logins(state: DemoState) -> Iterator[str]:
    rows = [("user", "role", "password", "token")]
    for name, role in staff.ROLES.items():
        rows.append((name, role, state.logins[name].password, state.logins[name].token))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()


def _found(book: Book, ended: list[date]) -> Iterator[str]:
    with book.connection() as connection:
        size, mispaid = read_size(connection), read_mispaid(connection, casino.EURO)
        alerts = open_alerts(connection, limit=3)
    days = f"{size.days} gaming days"
    yield f"The book holds {size.rounds:,} rounds of {days} at {size.tables} tables."
    yield (
        f"Mispaid rounds: {mispaid.rounds}, with {mispaid.under} EUR underpaid and "
        f"{mispaid.over} EUR overpaid. Rounds held for a decision: {size.held}."
    )
    yield from _work(book, ended)
    for alert in alerts:
        yield f"Alert {alert.id}: {alert.message()}"


def _closed(book: Book, state: DemoState) -> str:
    month = closed_month.month_of(book.calendar, state.began)
    if not (taken := later_adjustments(book, month)):
        return f"The month {month} has been reopened."
    return f"The month {month} is closed. What reached it later is an adjustment of {min(taken)}."


def _work(book: Book, days: list[date]) -> Iterator[str]:
    with book.connection() as connection:
        disputes = count_open(connection)
    proposals = amendments.search(book, status="proposed")["items"]
    statements = reconciliations.search(book, limit=100, cursor=None, status="done")["items"]
    breaks = sum(each["unresolved"] or 0 for each in statements if not each["superseded_by"])
    yield (
        f"Open disputes: {disputes}. Amendments awaiting approval: {len(proposals)}. "
        f"Unresolved breaks in statements: {breaks}."
    )
    with book.connection() as connection:
        issued = [versions_of(connection, day) for day in days]
    restated = ", ".join(str(versions[0].day) for versions in issued if len(versions) > 1)
    yield f"Daily reports are issued from {days[0]} on. Restated: {restated}."
