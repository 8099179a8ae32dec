from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from pitbook.access.service import add_user, find_user
from pitbook.compliance.compiling import compile_report
from pitbook.compliance.issuing import issue_requested
from pitbook.compliance.sections.ledger import TRIAL_BALANCE
from pitbook.compliance.sections.play import TOTALS
from pitbook.ledger.queries import LedgerFilter, balances
from pitbook.log.checkpoints import wait_for
from pitbook.recording.service import record_values
from tests.support.feed import Feed

DAYS = [date(2025, 12, 30) + timedelta(days=n) for n in range(4)]
ACTS = st.tuples(
    st.sampled_from(["win", "lose", "mispay", "void", "leave", "buy", "count", "drop"]),
    st.sampled_from(DAYS),
    st.integers(1, 500),
)
TABLES = st.tuples(st.sampled_from(["EUR", "JPY"]), st.booleans(), st.lists(ACTS, max_size=14))


def events_of(name, currency, tracked, acts):
    feed = Feed(name, "2025-12-30T07:00:00Z")
    yield from feed.open(currency, tracked=tracked, chips="5000")
    for number, (act, day, size) in enumerate(acts):
        feed.at = datetime.combine(day, time(12, number), UTC)
        round_id, amount = str(number), str(size)
        match act:
            case "win" | "mispay":
                yield from feed.round(
                    round_id, "TS TD", bet=amount, paid=str(size * 2 + (act == "mispay"))
                )
            case "lose":
                yield from feed.round(round_id, "TS 8D", bet=amount)
            case "void":
                yield from feed.deal(round_id, bet=amount)
                yield from feed.event("round_voided", round=round_id, reason="Misdeal")
            case "leave":
                yield from feed.deal(round_id, bet=amount)
            case "buy":
                yield from feed.event("chips_bought", amount=amount)
            case "count":
                yield from feed.event("chips_counted", chips=str(size * 10))
            case "drop":
                yield from feed.event("drop_counted", amount=amount, day=str(day))


@settings(max_examples=15)
@given(tables=st.lists(TABLES, min_size=1, max_size=3))
def test_the_win_is_the_ledgers_and_days_add_up_to_date(shelf, tmp_path_factory, tables):
    folder = tmp_path_factory.mktemp("book")
    with shelf.book(folder) as book:
        add_user(book, "test", "feed", ["feed"])
        with book.connection() as connection:
            sender = find_user(connection, "feed")
        for number, table in enumerate(tables):
            record_values(book, sender, list(events_of(f"T{number}", *table)))
        wait_for(book)
        so_far = Counter()
        for day in DAYS:
            # The first of January starts both a month and a year.
            so_far = Counter() if day.day == 1 else so_far
            report = compile_report(book, day, "test", datetime.now(UTC), folder / str(day)).report
            ledger = balances(book, LedgerFilter(day=day))["items"]
            for total in report.rows(TOTALS):
                currency, win = total["currency"], Decimal(total["win"])
                own = [row for row in ledger if row["currency"] == currency]
                assert win == -sum(
                    Decimal(r["balance"]) for r in own if r["account"].endswith(":win")
                )
                so_far[currency] += win
                assert Decimal(total["win_month_to_date"]) == so_far[currency]
                assert Decimal(total["win_year_to_date"]) == so_far[currency]
            for figure in ("balance", "balance_to_date"):
                assert sum(Decimal(row[figure]) for row in report.rows(TRIAL_BALANCE)) == 0


def test_the_month_starts_again_while_the_year_goes_on(play, issue):
    feed = Feed(start="2026-01-31T20:00:00Z")
    play(feed.open() + feed.round("1", "TS 8D"))
    feed.at += timedelta(days=1)
    play(feed.round("2", "TS 8D", bet="3.00"))
    (total,) = issue("2026-02-01")["totals"]
    assert (total["win_month_to_date"], total["win_year_to_date"]) == ("3.00", "13.00")


def test_a_report_that_does_not_tie_is_never_signed(book, owner, play, officer):
    feed = Feed()
    play(feed.open() + feed.round("1", "TS 8D"))
    owner.execute("UPDATE rounds SET staked = staked + 1")
    officer.post("/reports/daily/2026-03-14")
    issue_requested(book)
    answer = officer.get("/reports/daily/2026-03-14")
    assert answer.status_code == 404
    assert (
        "BJ-1 won 10.01 by its rounds and count, but 10.00 by the ledger" in answer.json["detail"]
    )
