"""The casino, the day and the version: the top of the JSON, and elsewhere a sheet of one row."""

from pitbook.compliance.document.section import Column, Section
from pitbook.compliance.sections.columns import DAY, FROM
from pitbook.words import later

TITLE = later("Daily blackjack report")
TENDERS = {
    "cash": later("cash"),
    "card": later("card"),
    "cheque": later("cheque"),
    "marker": later("marker"),
}

HEAD = Section(
    name="report",
    heading=later("Report"),
    key=(),
    columns={
        "title": Column("text", later("Title")),
        "casino": Column("text", later("Casino")),
        "day": DAY,
        "from": FROM,
        "to": Column("moment", later("To")),
        "timezone": Column("text", later("Time zone")),
        "version": Column("integer", later("Version")),
        "issued_at": Column("moment", later("Issued")),
        "issued_by": Column("text", later("Issued by")),
        "complete": Column("flag", later("Day ended")),
        "summary": Column("text", later("Summary")),
        "large_cash_above": Column("amount", later("Large cash above")),
        "large_cash_inclusive": Column("flag", later("Large cash includes the threshold")),
        "large_cash_tenders": Column("list", later("Tenders of large cash"), TENDERS),
        "large_win_from": Column("amount", later("Large wins from")),
    },
)
