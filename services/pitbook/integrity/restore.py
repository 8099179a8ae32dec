"""Restoring a backup into an empty book, whole or not at all."""

import select
import zipfile
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import IO, NamedTuple

from psycopg import sql

from pitbook.calendars import fits_latest_play
from pitbook.errors import ConflictError, InvalidError
from pitbook.integrity.backup import BACKUP, identifiers, kept_tables, member_of
from pitbook.integrity.backup_check import CheckedBackup, accepted_in, check_backup, seals_in
from pitbook.integrity.bundle import check_zip, chunks_of, read_manifest
from pitbook.integrity.chain import START, span_of
from pitbook.integrity.durable_files import locked
from pitbook.integrity.events import Loss, LossAccepted, SealsAccepted
from pitbook.integrity.journal import SealJournal
from pitbook.integrity.keyring import AcceptedSeals, Keyring
from pitbook.integrity.seal import Sealed
from pitbook.integrity.sealing import SEALING, seal
from pitbook.integrity.signing import Document, ProofError, PublicKey
from pitbook.integrity.stray_seals import Stray, named_among, strays_among
from pitbook.log.appending import lock_all
from pitbook.log.book import Book
from pitbook.log.database import Connection, connect
from pitbook.log.exclusive import exclusive
from pitbook.log.inspecting import is_empty
from pitbook.log.kept_settings import always, forget_all, keep_first
from pitbook.log.migrating import schema_of
from pitbook.log.publishing import publish_event
from pitbook.log.reading import heads
from pitbook.log.rebuilding import rebuild_within
from pitbook.settings import Settings
from pitbook_domain.catalogue import FORMAT_VERSION, NewerFormatError
from pitbook_migrations.retired import RETIRED

_SHOWN_LOSSES = 10
# A column that numbers its rows must go on from those that were loaded.
_COUNT_ON = """
    SELECT format('SELECT setval(%%L, max(%%I)) FROM %%I',
                  pg_get_serial_sequence(name, attname), attname, name)
    FROM unnest(%s::text[]) AS name JOIN pg_attribute ON attrelid = to_regclass(name)
    WHERE attidentity <> ''
"""


class RestorePlan(NamedTuple):
    """A backup that is fit to restore, set against what this machine has seen sealed."""

    backup: CheckedBackup
    outside: Sealed
    # Nothing here knew the key that signed it, so it vouches only for itself.
    is_key_unknown: bool
    accepted: Sequence[AcceptedSeals] = ()
    # Those of them that are accepted only now.
    strays: Sequence[Stray] = ()

    @property
    def losses(self) -> list[Loss]:
        """The sealed events that the backup lacks. If it has others there, all may be lost."""
        losses = []
        for stream, head in sorted(self.backup.lacking.items()):
            kept = self.backup.heads.get(stream, START).seq
            first = kept + 1 if kept < head.seq else 1
            losses.append(Loss(stream, first, head.seq, head.hash))
        return losses


def plan_restore(
    settings: Settings, file: IO[bytes], keys: Sequence[PublicKey], stray_keys: Sequence[str] = ()
) -> RestorePlan:
    """Check all that can be checked without the database. Writes nothing."""
    keyring = Keyring.read(settings.key_file) if settings.key_file.exists() else None
    own, accepted = (keyring.trusted, [*keyring.accepted]) if keyring else ((), [])
    journal = SealJournal(settings.seals_folder)
    signer = str(read_manifest(file).get("key"))
    known = (*keys, *own)
    # Where a book has been sealed before, a stranger's backup must not take its place unasked.
    is_key_unknown = not keys and signer not in own and not journal.latest(known, accepted).heads
    trusted = [signer] if is_key_unknown else keys or own
    manifest = check_zip(file, trusted)
    named: list[Stray] = []
    if manifest["kind"] == BACKUP:
        accepted += accepted_in(manifest)
        strays = strays_among(seals_in(file, manifest), manifest["about"]["keys"], accepted)
        named = named_among(strays, stray_keys)
        if others := [stray for stray in strays if stray not in named]:
            advice = "If the key file was away at the time, give --accept-key with that key's name."
            raise ProofError(f"{others[0].in_words()} It is not a trusted key. {advice}")
        accepted += (stray.seals for stray in named)
    outside = journal.latest(known, accepted)
    backup = check_backup(file, trusted, outside.heads, accepted)
    return RestorePlan(backup, outside, is_key_unknown, accepted, named)


def restore(
    book: Book,
    by: str,
    file: IO[bytes],
    plan: RestorePlan,
    *,
    accept_loss: bool = False,
    on_progress: Callable[[int], None] = lambda events: None,
) -> None:
    journal = SealJournal(book.settings.seals_folder)
    manifest = plan.backup.manifest
    with (
        journal.locked(),
        exclusive(book, SEALING),
        connect(book.settings.database_url) as owner,
        owner.transaction(),
    ):
        # Also before the lock, which on a live book would hold up recording.
        _refuse_unless_fit(owner, plan, accept_loss)
        lock_all(owner)
        _refuse_unless_fit(owner, plan, accept_loss)
        _load(book, owner, file, manifest)
        _keep_calendar(owner, manifest["about"])
        _project(book, owner, on_progress)
        inherit_keys(book.settings, manifest["about"]["keys"], plan.accepted)
        if journal.size():
            journal.set_aside(datetime.now(UTC))
    book.forget_calendar()
    if plan.losses:
        last = plan.outside
        publish_event(
            book, by, LossAccepted(manifest["made_at"], plan.losses, last.number, last.digest)
        )
    for stray in plan.strays:
        publish_event(book, by, SealsAccepted(*stray.seals))
    seal(book)


def inherit_keys(
    settings: Settings, keys: Sequence[PublicKey], accepted: Sequence[AcceptedSeals] = ()
) -> None:
    """Where there is no key file, this makes one: it is only done when someone asks."""
    path = settings.key_file
    keyring = Keyring.open(path)
    if not (set(keys) <= set(keyring.trusted) and set(accepted) <= set(keyring.accepted)):
        with locked(path):
            keyring = Keyring.read(path).accepting(accepted)
            (keyring if set(keys) <= set(keyring.trusted) else keyring.inheriting(keys)).save(path)


def _refuse_unless_fit(owner: Connection, plan: RestorePlan, accept_loss: bool) -> None:
    if not is_empty(owner):
        raise ConflictError("This book is not empty. Restore into a new data folder or database.")
    about = plan.backup.manifest["about"]
    if about["schema"] > schema_of(owner) or about.get("log_format", 1) > FORMAT_VERSION:
        raise InvalidError("The backup is of a later release. Upgrade Pitbook first.")
    if plan.losses and not accept_loss:
        lines = [f"  {loss.stream}: {span_of(loss.first, loss.last)}" for loss in plan.losses]
        if len(lines) > _SHOWN_LOSSES:
            lines[_SHOWN_LOSSES:] = [f"  and {len(lines) - _SHOWN_LOSSES:,} more streams"]
        head = "The outside seals hold events that this backup lacks:"
        advice = "Restore a later backup, or give --accept-loss, which records what was lost."
        raise ConflictError("\n".join([head, *lines, advice]))


def _load(book: Book, owner: Connection, file: IO[bytes], manifest: Document) -> None:
    # An empty book that has been running has seals, which the backup's replace.
    owner.execute("ALTER TABLE seals DISABLE TRIGGER append_only")
    held = manifest["about"]["tables"]
    tables = [table for table in kept_tables(book, owner) if table in held]
    for table in reversed(tables):
        if table != "events":
            owner.execute(sql.SQL("DELETE FROM {}").format(sql.Identifier(table)))
    owner.execute("ALTER TABLE seals ENABLE TRIGGER append_only")
    forget_all(owner)
    former = [table for table in RETIRED if table in held]
    for table in former:
        owner.execute(f"CREATE TABLE {table} ({RETIRED[table].columns})")
    with zipfile.ZipFile(file) as archive, owner.cursor() as cursor:
        for table in (*tables, *former):
            statement = sql.SQL("COPY {} ({}) FROM STDIN (FORMAT BINARY)").format(
                sql.Identifier(table), identifiers(held[table])
            )
            with archive.open(member_of(table)) as member, cursor.copy(statement) as copy:
                for chunk in chunks_of(member):
                    copy.write(chunk)
                    _drain(owner)
    for table in former:
        owner.execute(f"{RETIRED[table].carry_over}; DROP TABLE {table}")
    for (statement,) in owner.execute(_COUNT_ON, (tables,)).fetchall():
        owner.execute(statement)


def _keep_calendar(owner: Connection, about: Document) -> None:
    """A backup of the first release has it only in its manifest."""
    periods = always({name: about[name] for name in ("timezone", "day_starts")})
    if fits_latest_play(owner, periods):
        keep_first(owner, "calendar", periods)


def _drain(connection: Connection) -> None:
    """Left alone, libpq keeps in memory all that the server has not taken yet."""
    while connection.pgconn.flush():
        select.select([], [connection], [], 1)


def _project(book: Book, owner: Connection, on_progress: Callable[[int], None]) -> None:
    """Each stream as far as it had been projected. Workers take up the rest."""
    owner.execute("SET LOCAL jit = off; SET LOCAL enable_seqscan = off")
    for stream, seq in heads(owner).items():
        try:
            rebuild_within(owner, book.projectors, stream)
        except NewerFormatError as error:
            raise InvalidError(f"The backup cannot be restored. {stream}: {error}") from error
        on_progress(seq)
