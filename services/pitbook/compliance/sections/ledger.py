"""What the ledger says: the trial balance, the month's wins, and earlier days that have moved."""

from collections.abc import Iterator

from pitbook.compliance.baseline import DAYS_WATCHED, baseline_of
from pitbook.compliance.document.section import Attention, Column, Layout, Row, Section, size
from pitbook.compliance.sections import columns
from pitbook.compliance.sections.source import Source
from pitbook.ledger.of_day import trial_balance
from pitbook.views.accounts import account_name
from pitbook.words import later
from pitbook_domain.money import Money


def _accounts(source: Source) -> Iterator[Row]:
    for account in trial_balance(source.connection, source.day):
        yield account._asdict() | {"balance": account.debit - account.credit}


def _month(source: Source) -> list[Row]:
    return [
        {"day": day, "currency": currency, "win": win}
        for day, by_currency in source.once(baseline_of).wins.items()
        if day >= source.day.replace(day=1)
        for currency, win in by_currency.items()
    ]


def _earlier_days(source: Source) -> Iterator[Row]:
    """The days before this one whose win is no longer what the previous report counted."""
    then, now = source.previous, source.once(baseline_of)
    if then is None:
        return
    for day in sorted({*then.wins, *now.wins}):
        if now.day - DAYS_WATCHED <= day <= then.day and day < now.day:
            was, stands = then.wins.get(day, {}), now.wins.get(day, {})
            for currency in sorted({*was, *stands}):
                before, after = (
                    Money.of_stored(currency, wins.get(currency, "0")) for wins in (was, stands)
                )
                if difference := after - before:
                    yield {
                        "day": day,
                        "currency": currency,
                        "win_before": before.at(difference.unit.decimals),
                        "win_after": after.at(difference.unit.decimals),
                        "difference": difference,
                    }


TRIAL_BALANCE = Section(
    name="trial_balance",
    heading=later("Trial balance"),
    key=("currency", "account"),
    columns={
        "account": Column("text", later("Account")),
        "currency": columns.CURRENCY,
        "debit": Column("amount", later("Debit")),
        "credit": Column("amount", later("Credit")),
        "balance": Column("amount", later("Balance")),
        "balance_to_date": Column("amount", later("To date"), is_to_date=True),
    },
    read=_accounts,
    layouts=[
        Layout(
            "account currency debit credit balance balance_to_date",
            cells={"account": lambda row, words: account_name(row["account"], words)},
            notes=[
                later(
                    "The day’s movement on each account, debit positive. "
                    "In each currency it adds up to zero."
                )
            ],
        )
    ],
    weight=lambda row: size(row, "balance"),
)
MONTH = Section(
    name="month",
    heading=later("The month, day by day"),
    key=("currency", "day"),
    columns={"day": columns.DAY, "currency": columns.CURRENCY, "win": columns.WIN},
    read=_month,
    is_shown_whole=True,
    is_compared=False,
)
EARLIER_DAYS_CHANGED = Section(
    name="earlier_days_changed",
    heading=later("Earlier days that changed"),
    key=("day", "currency"),
    columns={
        "day": columns.DAY,
        "currency": columns.CURRENCY,
        "win_before": Column("amount", later("Win before")),
        "win_after": Column("amount", later("Win now")),
        "difference": columns.DIFFERENCE,
    },
    read=_earlier_days,
    layouts=[Layout("day currency win_before win_after difference", comes_first=True)],
    attention=[Attention("earlier_days_changed", later("Earlier days that changed"))],
    weight=lambda row: size(row, "difference"),
    is_compared=False,
)
