"""What a new section needs is its definition, as here, and a line in the list of sections."""

import io
import json
from datetime import date

import openpyxl
import pytest

from pitbook.compliance.document.layout import listings
from pitbook.compliance.document.section import Attention, Column, Layout, Section
from pitbook.compliance.downloads import Form, download
from pitbook.compliance.issuing import issue_now
from pitbook.compliance.queries import standing_of
from pitbook.compliance.reading import summary_of
from pitbook.compliance.sections import SECTIONS, SHEETS, columns
from pitbook.errors import NotFoundError
from pitbook.rounds.of_day import rounds_with_status
from pitbook.words import Words
from tests.services.compliance.sample import pdf_pages
from tests.support.feed import Feed

DAY = date(2026, 3, 14)
VOIDS = Section(
    name="voids",
    heading="Stakes given back",
    key=("table", "round"),
    columns={**columns.OF_A_ROUND, "currency": columns.CURRENCY, "back": Column("amount", "Back")},
    read=lambda source: (
        columns.of_round(found) | {"back": found.read_stakes()[0]}
        for found in rounds_with_status(source.connection, source.day, "void")
    ),
    layouts=[Layout("table round currency back")],
    attention=[Attention("given_back", "Rounds given back")],
)


def void(feed, name):
    return feed.deal(name, bet="7.00") + feed.event("round_voided", round=name, reason="Misdeal")


@pytest.fixture
def add_section(monkeypatch):
    def add():
        for listed in (SECTIONS, SHEETS):
            monkeypatch.setitem(listed, VOIDS.name, VOIDS)

    return add


def fetched(book, *form, version=None):
    with download(book, "test", DAY, Form(*form), version).file as file:
        return file.read()


def test_every_format_and_the_comparison_follow_from_the_definition(book, play, add_section):
    add_section()
    feed = Feed()
    play(feed.open() + void(feed, "1"))
    issue_now(book, DAY, "test")
    assert [row["back"] for row in json.loads(fetched(book, "json"))["voids"]] == ["7.00"]
    assert fetched(book, "csv", "voids", "fr").decode().endswith(";EUR;7,00\r\n")
    assert openpyxl.load_workbook(io.BytesIO(fetched(book, "xlsx")))["voids"]["E2"].value == 7
    printed = " ".join(pdf_pages(fetched(book, "pdf")))
    assert "Rounds given back 1" in printed
    assert "Stakes given back Table Round Cur. Back BJ-1 1 EUR 7.00" in printed
    play(void(feed, "2"))
    issue_now(book, DAY, "test")
    changes = json.loads(fetched(book, "json"))["changes"]
    assert [(c["subject"], c["change"]) for c in changes if c["section"] == "voids"] == [
        ("BJ-1 / 2", "added")
    ]


def test_an_older_version_claims_nothing_of_a_section_that_it_lacks(book, add_section):
    version = issue_now(book, DAY, "test")
    add_section()
    assert standing_of(book, DAY).state == "issued"
    assert "voids" not in [each.name for each in listings(summary_of(book, version), Words())]
    with pytest.raises(NotFoundError, match=r"issued before reports held csv/voids\.csv"):
        fetched(book, "csv", "voids")


def test_an_amount_without_its_scale_is_refused():
    with pytest.raises(TypeError, match="no scale"):
        VOIDS.row({"back": 700})


@pytest.mark.parametrize("section", SECTIONS.values(), ids=SECTIONS)
def test_a_definition_names_only_its_own_columns(section):
    assert set(section.key) <= set(section.columns)
    for layout in section.layouts:
        shown = set(layout.columns.split())
        assert {*layout.cells, *layout.prose, *layout.right} <= shown <= set(section.columns)
