import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from pitbook.integrity.bundle import check_zip, signed_zip
from pitbook.integrity.journal import SealJournal
from pitbook.integrity.keyring import Keyring, public_pem, read_public_keys
from pitbook.integrity.seal import ChainEnd, Sealed
from pitbook.integrity.signing import ProofError, canonical, check, read_document, sign

NOON = datetime(2026, 3, 14, 12, tzinfo=UTC)
FILES = {"report.json": b'{"win":"12.50"}', "tables.csv": b"table,win\nBJ-1,12.50\n"}


@pytest.fixture
def keyring(tmp_path):
    return Keyring.open(tmp_path / "keys" / "signing.pem")


def bundle(keyring):
    return signed_zip(keyring, "daily-report", {"day": "2026-03-14"}, FILES, NOON)


def with_each_byte_changed(content):
    for position in range(len(content)):
        for bit in (0x01, 0x20):
            yield content[:position] + bytes([content[position] ^ bit]) + content[position + 1 :]


def test_racing_first_uses_agree_on_one_key_that_only_its_owner_can_read(tmp_path):
    path = tmp_path / "keys" / "signing.pem"
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(lambda _: Keyring.open(path).public, range(8)))
    assert len(keys) == 1
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_rotated_key_file_keeps_old_public_keys_and_no_old_private_one(keyring, tmp_path):
    keyring.rotated(NOON).save(tmp_path / "rotated.pem")
    rotated = Keyring.open(tmp_path / "rotated.pem")
    assert rotated.trusted == (keyring.public, rotated.public)
    assert (tmp_path / "rotated.pem").read_text().count("BEGIN PRIVATE KEY") == 1
    assert read_public_keys(public_pem(rotated.public)) == [rotated.public]


def test_an_old_key_vouches_for_its_successors_but_not_the_reverse(keyring):
    newest = keyring.rotated(NOON).rotated(NOON)
    assert check_zip(io.BytesIO(bundle(newest)), [keyring.public])["key"] == newest.public
    with pytest.raises(ProofError, match="not a trusted key"):
        check_zip(io.BytesIO(bundle(keyring)), [newest.public])


def test_a_handover_that_the_old_key_did_not_sign_gives_no_trust(keyring, tmp_path):
    stranger = Keyring.open(tmp_path / "stranger.pem").rotated(NOON)
    claimed = [stranger.rotations[0] | {"old": keyring.public}]
    with pytest.raises(ProofError, match="not a trusted key"):
        check(sign(stranger, "note/1", {"rotations": claimed}), "note/1", [keyring.public], "It")


def test_a_document_fails_with_any_byte_changed_and_passes_when_only_indented(keyring):
    document = sign(keyring, "note/1", {"owed": "25.00", "box": 1})

    def check_bytes(content):
        check(read_document(content, "It"), "note/1", [keyring.public], "It")

    check_bytes(json.dumps(document, indent=2).encode())
    for changed in [*with_each_byte_changed(canonical(document))]:
        with pytest.raises(ProofError):
            check_bytes(changed)
    with pytest.raises(ProofError, match="given twice"):
        check_bytes(b'{"owed":"99.00",' + canonical(document)[1:])


def test_a_bundle_is_reproducible_and_fails_with_any_byte_changed(keyring):
    content = bundle(keyring)
    assert content == bundle(keyring)
    assert check_zip(io.BytesIO(content), [keyring.public])["about"] == {"day": "2026-03-14"}
    for changed in [*with_each_byte_changed(content), content[:-1], content + b"0"]:
        with pytest.raises(ProofError):
            check_zip(io.BytesIO(changed), [keyring.public])


@pytest.mark.parametrize("name", ["tables.csv", "extra.csv"])
def test_a_bundle_names_the_member_that_was_changed_or_added(keyring, name):
    repacked = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(bundle(keyring))) as old, zipfile.ZipFile(repacked, "w") as new:
        for member, content in ({n: old.read(n) for n in old.namelist()} | {name: b"x"}).items():
            new.writestr(member, content)
    with pytest.raises(ProofError, match=name):
        check_zip(repacked, [keyring.public])


def test_a_retired_key_seals_no_more(keyring):
    rotated, sealed = keyring.rotated(NOON), Sealed()
    sealed.follow(sealed.next_seal(rotated, NOON, {}, []), rotated.trusted)
    with pytest.raises(ProofError, match="Seal 2 is signed by a key that had been retired"):
        sealed.follow(sealed.next_seal(keyring, NOON, {}, []), rotated.trusted)


def test_the_journal_outlives_a_torn_line_and_a_lost_bookmark(keyring, tmp_path):
    journal, sealed = SealJournal(tmp_path), Sealed()
    for stream in ("table:A", "table:B"):
        seal = sealed.next_seal(keyring, NOON, {stream: ChainEnd(3, "ab")}, [])
        sealed = journal.extend([seal], keyring.trusted)
        with journal.path.open("ab") as file:
            file.write(b'{"at":"20')
    (tmp_path / "bookmark.json").unlink()
    assert journal.latest(keyring.trusted).heads == {"table:A": (3, "ab"), "table:B": (3, "ab")}
    assert len(list(journal.bodies())) == 2
