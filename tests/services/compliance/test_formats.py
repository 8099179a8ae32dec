import csv
import io
import json
import zipfile
from datetime import datetime
from decimal import Decimal

import openpyxl
import pytest
from pypdf import PdfReader

from pitbook.compliance.document.report import Report
from pitbook.compliance.document.summary import ROWS_SHOWN, summarise
from pitbook.compliance.formats.bundle import write_bundle
from pitbook.compliance.formats.pdf import report_pdf
from pitbook.compliance.sections import SECTIONS, SHEETS
from pitbook.compliance.sections.exceptions import EXCEPTIONS
from pitbook.integrity.bundle import check_zip
from pitbook.integrity.keyring import Keyring
from pitbook.integrity.signing import ProofError
from pitbook.words.catalogues import read_catalogue
from tests.services.compliance.sample import busy, pdf_pages, play, report_of


@pytest.fixture(scope="module")
def signed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    report, keyring, out = busy(folder), Keyring.open(folder / "keys" / "key.pem"), io.BytesIO()
    write_bundle(out, report, summarise(report), keyring)
    return out.getvalue(), keyring.public


@pytest.fixture(scope="module")
def member(signed):
    return zipfile.ZipFile(io.BytesIO(signed[0])).read


def test_the_json_reads_back_as_it_was_written(tmp_path):
    report = busy(tmp_path / "a", player='a"\n": [\n],', findings=2500)
    written = b"".join(report.json_chunks())
    again = Report.read_json(io.BytesIO(written), tmp_path / "b")
    assert json.loads(written) == again.head | {
        name: list(again.rows(section)) for name, section in SECTIONS.items()
    }
    assert list(again.rows(EXCEPTIONS)) == list(report.rows(EXCEPTIONS))


def test_a_formula_for_a_player_id_stays_text(member):
    assert member("csv/large_cash.csv").decode().splitlines()[1] == "'=1+2,EUR,10000.01,0.00"
    cell = openpyxl.load_workbook(io.BytesIO(member("report.xlsx")))["large_cash"]["A2"]
    assert (cell.value, cell.data_type) == ("=1+2", "s")
    assert "=1+2" in " ".join(pdf_pages(member("report.en.pdf")))


def test_markup_and_accents_stay_as_typed(member):
    typed = "Carte mal lue: <b>#strong[é]</b> $x$"
    assert typed in member("csv-fr/exceptions.csv").decode()
    sheet = openpyxl.load_workbook(io.BytesIO(member("report.xlsx")))["exceptions"]
    assert typed in [cell.value for cell in sheet[2]]
    assert typed in " ".join(pdf_pages(member("report.fr.pdf")))


def test_the_french_csv_is_what_a_french_excel_opens(member):
    text = member("csv-fr/tables.csv").decode()
    assert text.startswith("\ufefftable;currency;")
    assert list(csv.DictReader(io.StringIO(text), delimiter=";"))[1]["win"] == "-2077,50"


def test_the_workbook_has_real_numbers_local_times_and_frozen_headers(member):
    book = openpyxl.load_workbook(io.BytesIO(member("report.xlsx")))
    assert book.sheetnames == ["report", *SECTIONS]
    assert {sheet.freeze_panes for sheet in book} == {"A2"}
    row = dict(zip(*list(book["exceptions"].values)[0:3:2], strict=True))
    assert row["amount"] == Decimal("1.00")
    assert row["at"] == datetime.fromisoformat("2026-03-28T21:15")


def test_the_first_page_tells_the_day(member):
    assert "The house won 8,996.50 EUR." in pdf_pages(member("report.en.pdf"))[0]
    french = pdf_pages(member("report.fr.pdf"))[0]
    assert "La maison a gagné 8 996,50 EUR." in french
    assert "23 heures" in french
    assert (
        b"pdfaid" in PdfReader(io.BytesIO(member("report.fr.pdf"))).xmp_metadata.stream.get_data()
    )


def test_currencies_are_never_added_together(tmp_path):
    report = report_of(tmp_path, totals=[play("10.00"), play("-2500", currency="JPY")])
    first_page = pdf_pages(report_pdf(summarise(report), "en"))[0]
    assert "The house won 10.00 EUR and lost 2,500 JPY." in first_page


def test_a_long_section_shows_its_largest_rows_and_points_to_the_csv(tmp_path):
    summary = summarise(busy(tmp_path, findings=5000))
    pages = pdf_pages(report_pdf(summary, "en"))
    assert len(pages) <= 6
    assert f"{ROWS_SHOWN} of 5,000 rows" in " ".join(pages)
    assert "csv/exceptions.csv" in " ".join(pages)
    assert min(Decimal(row["amount"]) for row in summary.rows["exceptions"][1:]) == 4941


def test_one_changed_byte_anywhere_fails_the_check(signed):
    content, key = signed
    assert check_zip(io.BytesIO(content), [key])["about"]["day"] == "2026-03-28"
    for place in [*range(0, len(content), len(content) // 40), len(content) - 1]:
        changed = bytearray(content)
        changed[place] ^= 1
        with pytest.raises(ProofError):
            check_zip(io.BytesIO(changed), [key])


def test_every_phrase_has_both_languages():
    french = {message.id for message in read_catalogue("fr", "report") if message.string}
    for section in SHEETS.values():
        labels = (each.label for each in (*section.columns.values(), *section.attention))
        headings = (layout.heading or section.heading for layout in section.layouts)
        assert {section.heading, *labels, *headings} <= french
