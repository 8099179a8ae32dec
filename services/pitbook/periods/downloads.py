"""A month's report as a file: the signed bytes of a closing, or else a provisional one."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from msgspec import UNSET

from pitbook.compliance.document.report import Report
from pitbook.compliance.document.summary import Summary
from pitbook.compliance.downloads import MEDIA_TYPES, Form, copy_form
from pitbook.compliance.formats.bundle import write_document_bundle
from pitbook.compliance.formats.sheets import section_csv, write_workbook
from pitbook.downloads import Download, kept_unless_failed
from pitbook.files.writing import csv_form_of
from pitbook.integrity.keys import signing_keys
from pitbook.log.blobs import read_parts
from pitbook.log.book import Book
from pitbook.log.publishing import publish_event
from pitbook.periods import queries, sections
from pitbook.periods.events import PeriodExported
from pitbook.periods.layout import month_pdf
from pitbook.temporary import temporary_folder
from pitbook_domain.months import Month


class MonthForm(Form):
    SHEETS = sections.SHEETS


def download(book: Book, by: str, month: Month, form: Form, number: int | None = None) -> Download:
    _, draft, closing = queries.read(book, month, number)
    with kept_unless_failed() as out:
        if closing:
            with book.connection() as connection, TemporaryFile() as signed:
                signed.writelines(read_parts(connection, closing.event.bundle))
                signed.seek(0)
                copy_form(signed, form, out)
        else:
            _write_provisional(book, draft.summary, form, out)
        which = f"closing-{closing.event.closing}" if closing else "provisional"
        name = form.file_name(f"month-{month}-{which}")
        exported = PeriodExported(str(month), name, closing.event.closing if closing else UNSET)
        publish_event(book, by, exported)
    return Download(name, MEDIA_TYPES[form.format], out)


def write_signed(book: Book, summary: Summary, out: IO[bytes]) -> None:
    names = ("casino", "month", "status", "closing", "proposed_by", "approved_by")
    about = {name: summary.head[name] for name in names if summary.head[name] is not None}
    pdf_in, keyring = partial(month_pdf, summary), signing_keys(book)
    with _report_of(summary) as report:
        write_document_bundle(
            out, report, sections.SHEETS, pdf_in, keyring, "monthly-report", about
        )


def _write_provisional(book: Book, summary: Summary, form: Form, out: IO[bytes]) -> None:
    if form.format == "zip":
        write_signed(book, summary, out)
    elif form.format == "pdf":
        out.write(month_pdf(summary, form.lang))
    else:
        _write_rows(summary, form, out)


def _write_rows(summary: Summary, form: Form, out: IO[bytes]) -> None:
    with _report_of(summary) as report:
        if form.format == "csv":
            out.writelines(
                section_csv([report], sections.SHEETS[form.sheet], csv_form_of(form.lang))
            )
        elif form.format == "xlsx":
            made_at = datetime.fromisoformat(summary.head["issued_at"])
            write_workbook(out, [report], made_at, sections=sections.SHEETS)
        else:
            out.writelines(report.json_chunks())


@contextmanager
def _report_of(summary: Summary) -> Iterator[Report]:
    with temporary_folder() as folder:
        report = Report(folder, summary.head)
        for name, section in sections.SECTIONS.items():
            report.fill(section, summary.rows[name])
        yield report
