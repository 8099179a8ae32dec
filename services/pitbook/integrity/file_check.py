"""Checking a file with no server: an evidence pack, a statement, a bundle or a backup."""

from collections.abc import Sequence
from pathlib import Path

from pitbook.integrity.backup import BACKUP
from pitbook.integrity.backup_check import check_backup
from pitbook.integrity.bundle import check_zip, read_manifest
from pitbook.integrity.pack import check_pack
from pitbook.integrity.signed_pdf import MAX_PACK_BYTES, attachment_of, check_pdf
from pitbook.integrity.signing import (
    Document,
    ProofError,
    PublicKey,
    check,
    fingerprint,
    read_document,
)
from pitbook.integrity.vouchers import check_voucher, has_voucher
from pitbook.views.rounds import describe_reckoning

STATEMENT = "pitbook-player-statement/1"


def check_file(path: Path, trusted: Sequence[PublicKey]) -> list[str]:
    """What the file is, in a few sentences. Raises ProofError if it is not what was signed."""
    with path.open("rb") as file:
        is_archive = file.read(2) == b"PK"
        file.seek(0)
        if not (is_archive and path.stat().st_size > MAX_PACK_BYTES):
            content = file.read(MAX_PACK_BYTES + 1)
            if has_voucher(content):
                return _statement(check_voucher(content, trusted))
            if not is_archive:
                return _check_document(content, trusted)
            del content
        if read_manifest(file).get("kind") == BACKUP:
            backup = check_backup(file, trusted)
            return [
                _signed(f"A backup of {backup.manifest['about']['casino']}", backup.manifest),
                f"Its chains are whole. Events: {backup.events:,}. Seals: {backup.seals:,}.",
            ]
        manifest = check_zip(file, trusted)
    about = ", ".join(f"{name} {value}" for name, value in manifest["about"].items())
    return [
        _signed(f"A {manifest['kind']} bundle ({about})", manifest),
        f"Its files are as signed: {', '.join(manifest['files'])}.",
    ]


def _check_document(content: bytes, trusted: Sequence[PublicKey]) -> list[str]:
    if len(content) > MAX_PACK_BYTES:
        raise ProofError(f"It is no archive, and a pack has at most {MAX_PACK_BYTES:,} bytes.")
    is_pdf = content.startswith(b"%PDF-")
    document = read_document(attachment_of(content) if is_pdf else content, "The pack")
    if document.get("format") == STATEMENT:
        check(document, STATEMENT, trusted, "The statement")
        said = _statement(document)
    else:
        said = _check_pack(document, trusted)
    if is_pdf:
        check_pdf(content, document["key"])
    return said


def _statement(signed: Document) -> list[str]:
    days = "".join(f" {end} {signed[end]}" for end in ("from", "to") if signed[end])
    what = f"A statement of {signed['casino']} for player {signed['player']}{days}"
    return [_signed(what, {"key": signed["key"], "made_at": signed["issued_at"]})]


def _check_pack(document: Document, trusted: Sequence[PublicKey]) -> list[str]:
    pack, reckonings = check_pack(document, trusted)
    subject = f"dispute {pack.dispute}" if pack.dispute else f"round {pack.round}"
    rounds = (describe_reckoning(each, player=pack.player) for each in reckonings)
    narrowed = f"It shows player {pack.player} alone. What stands in for others has no hash."
    return [
        _signed(f"Evidence of {pack.casino} on {subject} at {pack.table}", document),
        *([narrowed] if pack.player else []),
        *(f"Round {r['round']}, judged again, comes out the same: {r['summary']}" for r in rounds),
    ]


def _signed(what: str, document: Document) -> str:
    return f"{what}, signed by key {fingerprint(document['key'])} at {document['made_at']}."
