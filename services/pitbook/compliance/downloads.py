"""An issued report, or a range of them, as the file that was asked for."""

import shutil
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import IO, ClassVar

from pitbook.compliance.document.ranges import RANGE_SHEETS
from pitbook.compliance.document.section import Section
from pitbook.compliance.events import ReportExported
from pitbook.compliance.formats import bundle
from pitbook.compliance.formats.sheets import section_csv, write_workbook
from pitbook.compliance.queries import Standing, check_range, standing_of, standings
from pitbook.compliance.sections import SHEETS
from pitbook.compliance.versions import Version, load_report, open_bundle
from pitbook.downloads import Download, kept_unless_failed
from pitbook.errors import InvalidError, NotFoundError
from pitbook.files.writing import CSV_TYPE, XLSX_TYPE, csv_form_of
from pitbook.integrity.keys import signing_keys
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish_event
from pitbook.temporary import temporary_folder
from pitbook.words import ENGLISH, LANGUAGES
from pitbook_domain.errors import Message, term

MEDIA_TYPES = {
    "json": "application/json",
    "csv": CSV_TYPE,
    "xlsx": XLSX_TYPE,
    "pdf": "application/pdf",
    "zip": "application/zip",
}
_DAYS_NAMED = 5


@dataclass(frozen=True)
class Form:
    # Another document's form names its own.
    SHEETS: ClassVar[Mapping[str, Section]] = SHEETS

    format: str = "json"
    section: str | None = None
    # Of a PDF, or of the Excel that is to open a CSV.
    lang: str = ENGLISH

    def __post_init__(self) -> None:
        sheets, languages = [*self.SHEETS], [*LANGUAGES]
        choices = {"format": [*MEDIA_TYPES], "section": sheets, "lang": languages}
        for field, known in choices.items():
            if getattr(self, field) not in (None, *known):
                cause = Message(
                    "The {field} is one of {choices}.", field=term(field), choices=", ".join(known)
                )
                raise InvalidError(cause, field)

    @property
    def sheet(self) -> str:
        return self.section or "totals"

    def file_name(self, stem: str) -> str:
        parts = [stem, *([self.sheet] if self.format == "csv" else [])]
        parts += [self.lang] if self.format in ("csv", "pdf") and self.lang != ENGLISH else []
        return f"{'-'.join(parts)}.{self.format}"


class RangeForm(Form):
    SHEETS = RANGE_SHEETS


@dataclass(frozen=True)
class ReportDownload(Download):
    version: int | None = None
    is_stale: bool = False


def download(
    book: Book, by: str, day: date, form: Form, number: int | None = None
) -> ReportDownload:
    """The very bytes that were signed."""
    standing = standing_of(book, day)
    version = standing.version(number)
    with kept_unless_failed() as out:
        with book.connection() as connection, open_bundle(connection, version) as signed:
            copy_form(signed, form, out)
        name = form.file_name(_stem(version))
        publish_event(book, by, ReportExported(day, name, version=version.number))
    is_stale = standing.is_stale and version == standing.versions[-1]
    return ReportDownload(name, MEDIA_TYPES[form.format], out, version.number, is_stale)


def download_range(book: Book, by: str, first: date, last: date, form: Form) -> ReportDownload:
    """The latest version of each day. A day without a report is refused, never passed over."""
    check_range(first, last)
    if form.format == "pdf":
        cause = Message("A range has no PDF of its own. Its ZIP holds each day's.")
        raise InvalidError(cause, "format")
    days = standings(book, first, last)
    _require_issued(days)
    with kept_unless_failed() as out:
        with book.connection() as connection, temporary_folder() as folder:
            _write_range(book, connection, days, form, folder, out)
        name = form.file_name(f"reports-{first}-to-{last}")
        publish_event(book, by, ReportExported(first, name, to=last))
    return ReportDownload(
        name, MEDIA_TYPES[form.format], out, is_stale=any(day.is_stale for day in days)
    )


def copy_form(signed: IO[bytes], form: Form, out: IO[bytes]) -> None:
    if form.format == "zip":
        shutil.copyfileobj(signed, out)
        return
    name = {
        "json": bundle.JSON_MEMBER,
        "csv": bundle.csv_member(form.sheet, form.lang),
        "xlsx": bundle.XLSX_MEMBER,
        "pdf": bundle.pdf_member(form.lang),
    }[form.format]
    with zipfile.ZipFile(signed) as archive:
        if name not in archive.namelist():
            cause = Message("This version was issued before reports held {file}.", file=name)
            raise NotFoundError(cause, "version")
        with archive.open(name) as member:
            shutil.copyfileobj(member, out)


def _require_issued(wanted: Sequence[Standing]) -> None:
    if missing := [str(standing.day) for standing in wanted if not standing.versions]:
        days = ", ".join(missing[:_DAYS_NAMED])
        if len(missing) > _DAYS_NAMED:
            raise NotFoundError(Message("No report has been issued for {days}, …", days=days))
        raise NotFoundError(Message("No report has been issued for {days}.", days=days))


def _write_range(
    book: Book,
    connection: Connection,
    days: Sequence[Standing],
    form: Form,
    folder: Path,
    out: IO[bytes],
) -> None:
    versions = [standing.version() for standing in days]

    def own_bundles() -> Iterator[tuple[str, IO[bytes]]]:
        for version in versions:
            with open_bundle(connection, version) as signed:
                yield f"{_stem(version)}.zip", signed

    reports = [load_report(connection, version, folder / str(version.day)) for version in versions]
    for report, standing in zip(reports, days, strict=True):
        if standing.is_stale:
            report.head["stale"] = True
    now = datetime.now(UTC)
    match form.format:
        case "json":
            out.writelines(bundle.range_json(reports))
        case "csv":
            csv_form = csv_form_of(form.lang)
            out.writelines(section_csv(reports, RANGE_SHEETS[form.sheet], csv_form, dated=True))
        case "xlsx":
            write_workbook(out, reports, now, dated=True, sections=RANGE_SHEETS)
        case _:
            keyring = signing_keys(book)
            bundle.write_range_bundle(out, reports, own_bundles(), keyring, now)


def _stem(version: Version) -> str:
    return f"report-{version.day}-v{version.number}"
