"""Reports that the first release issued, with HUF and RSD at either of the scales that it used."""

import io
import zipfile
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from pitbook.compliance.downloads import Form, download
from pitbook.compliance.formats.bundle import csv_member, pdf_member
from pitbook.compliance.issuing import issue_now
from pitbook.compliance.queries import standing_of
from pitbook.compliance.reading import compared
from tests.stored_books.make import SETTINGS
from tests.support.feed import Feed

DAY = date(2026, 3, 14)
STORED = Path(__file__).parents[2] / "stored_books"


@pytest.fixture
def book_settings():
    return SETTINGS


def restore(pitbook, name):
    restored = pitbook("restore", STORED / name / "book.zip", "--key", STORED / name / "key.pem")
    assert restored.returncode == 0, restored.stdout + restored.stderr


def fetched(book, *form):
    with download(book, "test", DAY, Form(*form)).file as file:
        return file.read()


@pytest.mark.parametrize("name", ["format-1", "420ac18-babel-2.18", "420ac18-babel-2.19"])
def test_it_is_not_stale_downloads_as_signed_and_would_come_out_the_same(book, pitbook, name):
    restore(pitbook, name)
    assert standing_of(book, DAY).state == "restated"
    signed = zipfile.ZipFile(io.BytesIO(fetched(book, "zip")))
    assert fetched(book, "json") == signed.read("report.json")
    assert fetched(book, "xlsx") == signed.read("report.xlsx")
    for language in ("en", "fr"):
        assert fetched(book, "pdf", None, language) == signed.read(pdf_member(language))
        assert fetched(book, "csv", "tables", language) == signed.read(
            csv_member("tables", language)
        )
    assert issue_now(book, DAY, "test").number == 2


@pytest.mark.parametrize(
    ("name", "moved"), [("420ac18-babel-2.18", "700.00"), ("420ac18-babel-2.19", "700")]
)
def test_it_compares_with_a_new_version_at_the_scale_that_was_stored(
    book, pitbook, caller, name, moved
):
    restore(pitbook, name)
    feed, sender = Feed("HUF-2", "2026-03-14T23:00:00Z"), caller("feed", name="late")
    feed.count = 1000
    sender.send(feed.finish("open", paid="2500") + feed.round("late", "TS 8D", bet="2200"))
    sender.settle()
    assert standing_of(book, DAY).state == "stale"
    issue_now(book, DAY, "test")
    first, second, third = standing_of(book, DAY).versions

    def moved_since(older):
        rows = compared(book, older, third).rows["changes"]
        wins = [row for row in rows if (row["section"], row["field"]) == ("totals", "win")]
        return {row["subject"]: row["difference"] for row in wins}

    assert moved_since(second) == {"HUF": moved}
    assert Decimal(moved_since(first)["HUF"]) == (
        Decimal(third.wins["HUF"]) - Decimal(first.wins["HUF"])
    )
