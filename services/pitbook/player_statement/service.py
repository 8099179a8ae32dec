"""Making a player's statement. It is kept nowhere, and each format vouches for itself."""

import re
from dataclasses import replace
from datetime import datetime
from io import BytesIO
from typing import IO

from pitbook.compliance.document.report import Report
from pitbook.compliance.document.section import Column
from pitbook.compliance.downloads import MEDIA_TYPES, Form
from pitbook.compliance.formats.bundle import write_document_bundle
from pitbook.compliance.formats.sheets import section_csv, write_workbook
from pitbook.days import Days
from pitbook.downloads import Download, kept_unless_failed
from pitbook.files.writing import csv_form_of
from pitbook.integrity.file_check import STATEMENT
from pitbook.integrity.keyring import Keyring
from pitbook.integrity.keys import signing_keys
from pitbook.integrity.signed_pdf import sign_pdf
from pitbook.integrity.signing import canonical, sign
from pitbook.integrity.vouchers import MARK, with_voucher
from pitbook.log.book import Book
from pitbook.log.publishing import publish_event
from pitbook.player_statement import sections
from pitbook.player_statement.compiling import add_activity, compile_statement
from pitbook.player_statement.events import StatementExported
from pitbook.player_statement.printing import statement_pdf
from pitbook.temporary import temporary_folder


class StatementForm(Form):
    SHEETS = {sections.ACTIVITY.name: sections.ACTIVITY, **sections.SHEETS}  # noqa: RUF012

    @property
    def sheet(self) -> str:
        return self.section or sections.ACTIVITY.name


def statement(book: Book, by: str, player: str, days: Days, form: StatementForm) -> Download:
    keyring = signing_keys(book)
    with kept_unless_failed() as out, temporary_folder() as folder:
        _write(out, compile_statement(book, by, player, days, folder), form, keyring)
        name = form.file_name(days.file_stem(f"statement-{re.sub('[^A-Za-z0-9_-]+', '_', player)}"))
        publish_event(book, by, StatementExported(player, name))
    return Download(name, MEDIA_TYPES[form.format], out)


def _write(out: IO[bytes], report: Report, form: StatementForm, keyring: Keyring) -> None:
    about = {name: report.head[name] for name in ("casino", "player", "from", "to", "issued_at")}

    def signed_json() -> bytes:
        rows = {name: list(report.rows(section)) for name, section in sections.SECTIONS.items()}
        content = report.head | rows | {"rotations": keyring.rotations}
        return canonical(sign(keyring, STATEMENT, content))

    def signed_pdf(language: str) -> bytes:
        return sign_pdf(keyring, statement_pdf(report, signed_json(), language))

    match form.format:
        case "json":
            out.write(signed_json())
        case "pdf":
            out.write(signed_pdf(form.lang))
        case "csv":
            out.write(with_voucher(keyring, _csv(report, form), about))
        case "xlsx":
            made_at, plain = datetime.fromisoformat(report.head["issued_at"]), BytesIO()
            write_workbook(plain, [report], made_at, sections=sections.SHEETS)
            out.write(with_voucher(keyring, plain.getvalue(), about))
        case _:
            given = {name: value for name, value in about.items() if value is not None}
            write_document_bundle(
                out, report, sections.SHEETS, signed_pdf, keyring, "player-statement", given
            )


def _csv(report: Report, form: StatementForm) -> bytes:
    section = form.SHEETS[form.sheet]
    if section is sections.ACTIVITY:
        add_activity(report)
    marked = replace(section, columns={**section.columns, MARK: Column("text", MARK)})
    return b"".join(section_csv([report], marked, csv_form_of(form.lang)))
