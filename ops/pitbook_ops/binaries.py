"""Finds the servers' programs on this machine, or else fetches conda-forge's."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from pitbook_ops.account import Account
from pitbook_ops.errors import OpsError
from pitbook_ops.locks import exclusively

OLDEST_POSTGRES = 15
FETCHED_POSTGRES = 17
# Packages keep Postgres off PATH: Debian's, Red Hat's, Alpine's and Homebrew's.
USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "usr/libexec/postgresql*",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)


def postgres_folder(account: Account, major: int | None) -> Path:
    """The folder of `postgres` and `initdb`: of that version, or the newest for a new book."""
    versions = {
        version: program.parent
        for program in reversed(list(_programs("postgres", account)))
        if (program.parent / "initdb").exists()
        and (version := _major_version(program, account)) >= OLDEST_POSTGRES
    }
    wanted = major or max(versions, default=FETCHED_POSTGRES)
    return versions.get(wanted) or _fetched(
        f"postgresql-{wanted}", f"postgresql {wanted}.*", account
    )


def redis_program(account: Account) -> Path:
    for name in ("redis-server", "valkey-server"):
        for program in _programs(name, account):
            return program
    return _fetched("valkey", "valkey-server", account) / "valkey-server"


def _programs(name: str, account: Account) -> Iterator[Path]:
    for folder in _folders():
        program = folder / name
        if os.access(program, os.X_OK) and all(
            account.can_enter(path.parent) for path in (program, program.resolve())
        ):
            yield program


def _folders() -> list[Path]:
    if (chosen := os.environ.get("PITBOOK_SERVER_PATH")) is not None:
        return [Path(folder).absolute() for folder in chosen.split(os.pathsep) if folder]
    on_path = [Path(folder).absolute() for folder in os.get_exec_path()]
    return on_path + [folder for pattern in USUAL_PLACES for folder in Path("/").glob(pattern)]


def _major_version(program: Path, account: Account) -> int:
    try:
        said = subprocess.run(
            [program, "--version"], capture_output=True, text=True, **account.process_options()
        ).stdout
    except OSError:
        return 0
    found = re.search(r"\(PostgreSQL\) (\d+)", said)
    return int(found[1]) if found else 0


def _cache(account: Account) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute()
    # Root's own cache is usually closed to the account that runs the servers.
    is_open = not account.is_borrowed or (cache.exists() and account.can_enter(cache))
    return (cache if is_open else Path("/var/cache")) / "pitbook"


def _fetched(name: str, package: str, account: Account) -> Path:
    cache = _cache(account)
    prefix = cache / name
    complete = prefix / ".complete"
    with exclusively(cache / "fetch.lock"):
        if not complete.exists():
            cache.chmod(0o755)
            print(f"Fetching {name} from conda-forge into {cache} (once).", file=sys.stderr)
            # In a process of its own: the installer's threads must not outlive into a fork.
            fetch = [sys.executable, "-m", "pitbook_ops.fetch", package, str(prefix)]
            done = subprocess.run(fetch, capture_output=True, text=True, umask=0o022)
            if not complete.exists():
                cause = (done.stderr.strip().splitlines() or ["no reason given"])[-1]
                raise OpsError(
                    f"{name} is not installed and could not be fetched ({cause}). Install it, "
                    "or set PITBOOK_DATABASE_URL and PITBOOK_REDIS_URL."
                )
    return prefix / "bin"
