"""A checker written from docs/reference/proof.md alone. It imports nothing of Pitbook."""

import json
import struct
import zipfile
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path

import pytest
import rfc8785
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from pypdf import PdfReader

FOLDER = Path(__file__).with_name("format-1")
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def check_signature(key, signature, message):
    Ed25519PublicKey.from_public_bytes(bytes.fromhex(key)).verify(bytes.fromhex(signature), message)


def without(document, name):
    return rfc8785.dumps({key: value for key, value in document.items() if key != name})


def trusted_keys(document):
    keys = [load_pem_public_key((FOLDER / "key.pem").read_bytes()).public_bytes_raw().hex()]
    for rotation in document["rotations"]:
        for name, signature in zip(("old", "new"), rotation["signatures"], strict=True):
            check_signature(rotation[name], signature, without(rotation, "signatures"))
        if rotation["old"] in keys:
            keys.append(rotation["new"])
    return keys


def check_document(document, form, keys):
    assert document["format"] == form
    assert document["key"] in keys
    check_signature(document["key"], document["signature"], without(document, "signature"))


def copied_rows(archive, manifest, table):
    data, at = archive.read(f"{table}.copy"), 19
    while struct.unpack_from("!h", data, at) != (-1,):
        at, row = at + 2, {}
        for column in manifest["about"]["tables"][table]:
            (length,) = struct.unpack_from("!i", data, at)
            row[column] = None if length < 0 else data[at + 4 : at + 4 + length]
            at += 4 + max(length, 0)
        yield row


@pytest.fixture
def pack():
    return json.loads((FOLDER / "evidence.json").read_bytes())


@pytest.fixture
def backup():
    with zipfile.ZipFile(FOLDER / "book.zip") as archive:
        yield archive, json.loads(archive.read("manifest.json"))


def test_a_pack_its_events_and_its_texts(pack):
    check_document(pack, "pitbook-evidence/1", trusted_keys(pack))
    (round,) = pack["rounds"]
    links = round["table_events"] + round["events"] + round["settlements"]
    for link in links + pack["dispute_events"] + pack["amendment_events"]:
        moment = (datetime.fromisoformat(link["recorded_at"]) - EPOCH) // timedelta(microseconds=1)
        header = [link[name] for name in ("stream", "seq", "id", "type", "topic", "sender")]
        hashed = rfc8785.dumps([*header, moment]) + rfc8785.dumps(link["body"])
        assert sha256(bytes.fromhex(link["previous"]) + hashed).hexdigest() == link["hash"]
    digests = [
        sha256(bytes.fromhex(t["salt"]) + t["text"].encode()) for t in pack["texts"].values()
    ]
    assert [digest.hexdigest() for digest in digests] == list(pack["texts"]) != []


def test_a_changed_pack_fails(pack):
    pack["rounds"][0]["result"]["bets"][0]["owed"] = "0.00"
    with pytest.raises(InvalidSignature):
        check_document(pack, "pitbook-evidence/1", trusted_keys(pack))


def test_a_pdf():
    reader = PdfReader(FOLDER / "evidence.pdf")
    pack = json.loads(reader.attachments["pack.json"][0])
    check_document(pack, "pitbook-evidence/1", trusted_keys(pack))
    signature = reader.metadata["/Keywords"].removeprefix("pitbook-signature:")
    blank = (FOLDER / "evidence.pdf").read_bytes().replace(signature.encode(), b"0" * 128)
    check_signature(pack["key"], signature, f"pitbook-pdf/1 {sha256(blank).hexdigest()}".encode())


def test_a_bundle(backup):
    archive, manifest = backup
    check_document(manifest, "pitbook-bundle/1", trusted_keys(manifest))
    assert sorted(archive.namelist()) == sorted([*manifest["files"], "manifest.json"])
    for name, signed in manifest["files"].items():
        assert sha256(archive.read(name)).hexdigest() == signed["sha256"]
    content = (FOLDER / "book.zip").read_bytes()
    message = f"pitbook-zip/1 {sha256(content[:-128]).hexdigest()}".encode()
    check_signature(manifest["key"], content[-128:].decode(), message)


def test_the_chains_and_seals_of_a_backup_and_the_pack_against_them(backup, pack):
    hashes = {}
    for row in copied_rows(*backup, "events"):
        stream, seq = row["stream"].decode(), int.from_bytes(row["seq"])
        names = [row[name] and row[name].decode() for name in ("id", "type", "topic", "sender")]
        moment = int.from_bytes(row["recorded_at"]) + 946_684_800_000_000
        before = hashes[stream, seq - 1] if seq > 1 else bytes(32)
        header = rfc8785.dumps([stream, seq, *names, moment])
        hashes[stream, seq] = sha256(before + header + row["body"]).digest()
        assert hashes[stream, seq] == row["hash"]
    digests = ["0" * 64]
    for row in copied_rows(*backup, "seals"):
        seal = json.loads(row["body"])
        check_document(seal, "pitbook-seal/1", trusted_keys(backup[1]))
        assert (seal["number"], seal["previous"]) == (len(digests), digests[-1])
        assert all(hashes[s, seq].hex() == last for s, (seq, last) in seal["heads"].items())
        digests.append(sha256(row["body"]).hexdigest())
    assert digests[pack["seal"]["number"]] == pack["seal"]["digest"]
    assert all(
        hashes[e["stream"], e["seq"]].hex() == e["hash"] for e in pack["rounds"][0]["events"]
    )
