"""The versions that have been issued. Each is kept as its signed ZIP, and read back from that."""

import zipfile
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import msgspec

from pitbook.compliance.baseline import Baseline
from pitbook.compliance.document.report import Report
from pitbook.compliance.document.summary import Summary
from pitbook.compliance.formats.bundle import JSON_MEMBER
from pitbook.log.blobs import read_all, read_parts
from pitbook.log.database import Connection
from pitbook.log.rows import columns, read_row, read_rows


@dataclass(frozen=True)
class Version:
    day: date
    number: int
    issued_at: datetime
    issued_by: str
    is_complete: bool
    # By currency.
    wins: dict[str, str]
    bundle_sha256: str
    # The digests of its blobs.
    bundle: str
    summary: str
    # Its `Baseline`.
    basis: str


_SELECT = f"SELECT {columns(Version)} FROM report_versions"


def versions_of(connection: Connection, day: date, last_day: date | None = None) -> list[Version]:
    query = f"{_SELECT} WHERE day BETWEEN %s AND %s ORDER BY day, number"
    return read_rows(connection, Version, query, (day, last_day or day))


def all_versions(connection: Connection) -> list[Version]:
    return versions_of(connection, date.min, date.max)


def first_version_before(connection: Connection, day: date) -> Version | None:
    """The nearest earlier day's report as it first came out."""
    query = f"{_SELECT} WHERE day < %s AND number = 1 ORDER BY day DESC LIMIT 1"
    return read_row(connection, Version, query, (day,))


def last_fingerprint(connection: Connection, day: date) -> str | None:
    query = "SELECT fingerprint FROM report_days WHERE day = %s"
    found = connection.execute(query, (day,)).fetchone()
    return found[0] if found else None


def open_bundle(connection: Connection, version: Version) -> IO[bytes]:
    """The signed ZIP in a temporary file, which the caller closes."""
    file = TemporaryFile()  # noqa: SIM115
    file.writelines(read_parts(connection, version.bundle))
    file.seek(0)
    return file


def load_report(connection: Connection, version: Version, folder: Path) -> Report:
    with (
        open_bundle(connection, version) as file,
        zipfile.ZipFile(file) as bundle,
        bundle.open(JSON_MEMBER) as member,
    ):
        return Report.read_json(member, folder)


def load_summary(connection: Connection, version: Version) -> Summary:
    return msgspec.json.decode(
        read_all(connection, [version.summary])[version.summary], type=Summary
    )


def load_baseline(connection: Connection, version: Version) -> Baseline:
    return msgspec.json.decode(read_all(connection, [version.basis])[version.basis], type=Baseline)
