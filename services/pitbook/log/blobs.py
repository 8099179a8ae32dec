"""Files and free text, kept beside the log so that they can be blanked without breaking a chain.

An event names a blob by SHA-256 of a random salt and the content. The salt goes when the content
does, so the digest that stays in the log cannot be used to guess what was said.
"""

import secrets
from collections.abc import Collection, Iterable, Iterator
from hashlib import sha256
from io import BytesIO
from typing import IO

from pitbook.log.database import Connection

PART_BYTES = 1 << 20
_TEXTS_A_READ = 1000


def put_file(connection: Connection, kind: str, content: IO[bytes]) -> str:
    """Store a seekable file, a part at a time, and give its digest."""
    salt = secrets.token_bytes(16)
    digest = sha256(salt)
    for part in _parts_of(content):
        digest.update(part)
    name = digest.hexdigest()
    connection.execute(
        "INSERT INTO blobs (digest, kind, salt, size) VALUES (%s, %s, %s, %s)",
        (name, kind, salt, content.tell()),
    )
    for number, part in enumerate(_parts_of(content)):
        connection.execute("INSERT INTO blob_parts VALUES (%s, %s, %b)", (name, number, part))
    return name


def put_bytes(connection: Connection, kind: str, content: bytes) -> str:
    return put_file(connection, kind, BytesIO(content))


def put_text(connection: Connection, kind: str, text: str) -> str:
    return put_bytes(connection, kind, text.encode())


def read_parts(connection: Connection, digest: str) -> Iterator[bytes]:
    """A blob's content in bounded pieces; nothing if it is redacted."""
    query = "SELECT content FROM blob_parts WHERE digest = %s AND part = %s"
    number = 0
    while found := connection.execute(query, (digest, number), binary=True).fetchone():
        yield found[0]
        number += 1


def read_all(connection: Connection, digests: Iterable[str]) -> dict[str, bytes]:
    """Each blob's whole content. One that is redacted, or unknown, is left out."""
    found = connection.execute(
        """
        SELECT digest, coalesce(string_agg(content, '' ORDER BY part), '')
        FROM blobs LEFT JOIN blob_parts USING (digest)
        WHERE digest = ANY(%s) AND salt IS NOT NULL GROUP BY digest
        """,
        (list(digests),),
        binary=True,
    )
    return dict(found.fetchall())


def read_texts(connection: Connection, digests: Iterable[str]) -> dict[str, str]:
    return {name: content.decode() for name, content in read_all(connection, digests).items()}


def texts_of_kinds(connection: Connection, kinds: Collection[str]) -> Iterator[tuple[str, str]]:
    """The digest and the text of each blob of these kinds that is not redacted."""
    query = "SELECT digest FROM blobs WHERE kind = ANY(%s) AND salt IS NOT NULL"
    digests = [digest for (digest,) in connection.execute(query, (list(kinds),))]
    for start in range(0, len(digests), _TEXTS_A_READ):
        yield from read_texts(connection, digests[start : start + _TEXTS_A_READ]).items()


def texts_held(connection: Connection, texts: Collection[str]) -> set[str]:
    """Those of these short texts that are some blob's whole content."""
    contents = [text.encode() for text in texts]
    query = """
        SELECT DISTINCT content FROM blobs JOIN blob_parts USING (digest)
        WHERE size = ANY(%s::bigint[]) AND content = ANY(%s::bytea[])
    """
    found = connection.execute(query, (list(set(map(len, contents))), contents)) if texts else ()
    return {content.decode() for (content,) in found}


def read_salts(
    connection: Connection, digests: Iterable[str] | None = None
) -> dict[str, bytes | None]:
    """Of these blobs, or of all. A redacted one has None, and an unknown one is left out."""
    query = "SELECT digest, salt FROM blobs"
    if digests is None:
        return dict(connection.execute(query).fetchall())
    return dict(connection.execute(f"{query} WHERE digest = ANY(%s)", (list(digests),)).fetchall())


def describe(connection: Connection, digest: str) -> tuple[str, int, bool] | None:
    """A blob's kind, its size in bytes, and whether it is redacted."""
    query = "SELECT kind, size, salt IS NULL FROM blobs WHERE digest = %s"
    return connection.execute(query, (digest,)).fetchone()


def blank(connection: Connection, digest: str) -> bool:
    """Remove a blob's content for good. False if there was none."""
    connection.execute("DELETE FROM blob_parts WHERE digest = %s", (digest,))
    query = "UPDATE blobs SET salt = NULL WHERE digest = %s AND salt IS NOT NULL"
    return connection.execute(query, (digest,)).rowcount == 1


def _parts_of(content: IO[bytes]) -> Iterator[bytes]:
    content.seek(0)
    while part := content.read(PART_BYTES):
        yield part
