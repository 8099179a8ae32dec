"""The signed ZIP that holds every format of a report, and the one that holds a range of days."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from tempfile import TemporaryFile
from typing import IO

import msgspec

from pitbook.compliance.document.ranges import RANGE_SHEETS, range_totals, stale_days
from pitbook.compliance.document.report import Report
from pitbook.compliance.document.section import Section
from pitbook.compliance.document.summary import Summary
from pitbook.compliance.formats.pdf import report_pdf
from pitbook.compliance.formats.sheets import section_csv, write_workbook
from pitbook.compliance.sections import SHEETS
from pitbook.files.writing import csv_form_of
from pitbook.integrity.bundle import BundleWriter, chunks_of
from pitbook.integrity.keyring import Keyring
from pitbook.words import ENGLISH, LANGUAGES

JSON_MEMBER = "report.json"
XLSX_MEMBER = "report.xlsx"

# From here on a member might outgrow a plain ZIP's 2 GB, and speed matters more than size.
_LARGE_ROWS = 100_000


def csv_member(section: str, language: str) -> str:
    return f"csv/{section}.csv" if language == ENGLISH else f"csv-{language}/{section}.csv"


def pdf_member(language: str) -> str:
    return f"report.{language}.pdf"


def write_bundle(out: IO[bytes], report: Report, summary: Summary, keyring: Keyring) -> None:
    about = {name: report.head[name] for name in ("casino", "day", "version")}
    pdf_in = partial(report_pdf, summary)
    write_document_bundle(out, report, SHEETS, pdf_in, keyring, "daily-report", about)


def write_document_bundle(
    out: IO[bytes],
    report: Report,
    sheets: Mapping[str, Section],
    pdf_in: Callable[[str], bytes],
    keyring: Keyring,
    kind: str,
    about: Mapping[str, object],
) -> None:
    """Any document that is made of sections. `pdf_in` is given each language."""
    issued_at = datetime.fromisoformat(report.head["issued_at"])
    with BundleWriter(out, issued_at) as bundle:
        bundle.add(JSON_MEMBER, report.json_chunks(), large=_is_large([report]))
        for language in LANGUAGES:
            bundle.add(pdf_member(language), [pdf_in(language)])
        _add_sheets(bundle, [report], issued_at, dated=False, sheets=sheets)
        bundle.sign(keyring, kind, about)


def write_range_bundle(
    out: IO[bytes],
    reports: Sequence[Report],
    days: Iterable[tuple[str, IO[bytes]]],
    keyring: Keyring,
    made_at: datetime,
) -> None:
    """`days` names each day's own bundle, which goes in as it was signed."""
    with BundleWriter(out, made_at) as bundle:
        for name, file in days:
            bundle.add(f"days/{name}", chunks_of(file), large=_is_large(reports))
        _add_sheets(bundle, reports, made_at, dated=True, sheets=RANGE_SHEETS)
        first, last = reports[0].head, reports[-1].head
        about = {"casino": last["casino"], "from": first["day"], "to": last["day"]}
        bundle.sign(keyring, "daily-reports", about)


def range_json(reports: Sequence[Report]) -> Iterator[bytes]:
    yield b'{"items": [\n'
    for number, report in enumerate(reports):
        if number:
            yield b","
        yield from report.json_chunks()
    ending = {
        "next": None,
        "range_totals": range_totals(reports),
        "stale_days": stale_days(reports),
    }
    yield b"], " + msgspec.json.encode(ending)[1:] + b"\n"


def _add_sheets(
    bundle: BundleWriter,
    reports: Sequence[Report],
    made_at: datetime,
    *,
    dated: bool,
    sheets: Mapping[str, Section] = SHEETS,
) -> None:
    large = _is_large(reports)
    with TemporaryFile() as workbook:
        write_workbook(workbook, reports, made_at, dated=dated, sections=sheets)
        workbook.seek(0)
        bundle.add(XLSX_MEMBER, chunks_of(workbook), large=large)
    for language in LANGUAGES:
        for name, section in sheets.items():
            chunks = section_csv(reports, section, csv_form_of(language), dated=dated)
            bundle.add(csv_member(name, language), chunks, large=large)


def _is_large(reports: Sequence[Report]) -> bool:
    return sum(sum(report.lengths.values()) for report in reports) >= _LARGE_ROWS
