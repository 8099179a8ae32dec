"""Servers as other people run them: on TCP, with a standby, or behind a pooler."""

import os
import shutil
import signal
import socket
from contextlib import ExitStack, contextmanager, suppress

import psycopg

from pitbook_ops import binaries
from pitbook_ops.embedded import EmbeddedServer
from pitbook_ops.servers import DATABASE, OWNER, Postgres
from tests.support.service import reserve_port, until

PGBOUNCER = shutil.which("pgbouncer", path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin"]))


class OnLoopback(EmbeddedServer):
    @contextmanager
    def leased(self):
        with reserve_port() as reservation:
            self.port = reservation.getsockname()[1]
            with super().leased():
                yield self

    def _is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class LoopbackPostgres(Postgres, OnLoopback):
    """Its commits wait for a standby only if the session asks. A kill loses no unsynced page."""

    major_version = binaries.FETCHED_POSTGRES
    stop_signal = signal.SIGQUIT

    def __init__(self, data, follows=None):
        super().__init__(data)
        self.follows = follows

    @property
    def fixed(self):
        return (
            *("listen_addresses=127.0.0.1", f"port={self.port}", "fsync=off"),
            *("synchronous_standby_names=*", "synchronous_commit=local", "wal_keep_size=256MB"),
            *("wal_retrieve_retry_interval=100ms", "shared_buffers=32MB"),
        )

    @property
    def url(self):
        return f"postgresql://{OWNER}@127.0.0.1:{self.port}/{DATABASE}"

    def ask(self, *statements):
        """As the superuser. Gives the last statement's rows, if it has any."""
        with psycopg.connect(self.url, autocommit=True) as connection:
            for statement in statements:
                done = connection.execute(statement)
            return done.fetchall() if done.description else None

    def kill(self, children_too=True):
        for pid in self.process.pids()[: None if children_too else 1]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.finish(60)

    def _create_cluster(self):
        if not self.follows:
            return super()._create_cluster()
        program = binaries.postgres_folder(self.account, self.major_version) / "pg_basebackup"
        self.account.take(self.cluster)
        with self.account.way_into(self.cluster) as (path, descriptors):
            options = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest"]
            return self._run([program, "-d", self.follows.url, "-D", path, *options], descriptors)


class Pair:
    """A primary and its synchronous standby, which change places at each failover."""

    def __init__(self, primary, standby):
        self.primary, self.standby = primary, standby
        self.logs = [primary.log, standby.log]
        self._hosts = f"127.0.0.1:{primary.port},127.0.0.1:{standby.port}"
        self._wait_for_standby()

    def url(self, database=DATABASE):
        return f"postgresql://{OWNER}@{self._hosts}/{database}"

    def cut_off_standby(self):
        self._wait_for_standby()
        self.standby.ask("ALTER SYSTEM SET primary_conninfo = ''", "SELECT pg_reload_conf()")
        until(lambda: not self.primary.ask("SELECT 1 FROM pg_stat_replication"))

    def fail_over(self):
        """Kill the primary, promote the standby, and copy it to make the next standby."""
        self.primary.kill()
        assert self.standby.ask("SELECT pg_promote(true, 120)") == [(True,)]
        self.primary, self.standby = self.standby, self.primary
        shutil.rmtree(self.standby.cluster)
        self.standby.follows = self.primary
        self.standby.ensure_running()
        self._wait_for_standby()

    def _wait_for_standby(self):
        until(lambda: self.primary.ask("SELECT sync_state FROM pg_stat_replication") == [("sync",)])


@contextmanager
def primary_and_standby(folder):
    with ExitStack() as running:
        primary = running.enter_context(LoopbackPostgres(folder / "a").leased())
        standby = running.enter_context(LoopbackPostgres(folder / "b", primary).leased())
        yield Pair(primary, standby)


class PgBouncer(OnLoopback):
    """It offers one database under the name of each mode of pooling."""

    name = "pgbouncer"
    stop_signal = signal.SIGKILL

    def __init__(self, data, server, database, takes_turns=False):
        super().__init__(data)
        self._target = f"host=127.0.0.1 port={server.port} dbname={database} user={OWNER}"
        self._takes_turns = takes_turns

    @property
    def url(self):
        return f"postgresql://{OWNER}@127.0.0.1:{self.port}"

    def _start(self):
        modes = ("session", "transaction", "statement")
        lines = ["[databases]", *(f"{mode} = {self._target} pool_mode={mode}" for mode in modes)]
        lines += ["[pgbouncer]", "listen_addr = 127.0.0.1", f"listen_port = {self.port}"]
        lines += ["unix_socket_dir =", "auth_type = any"]
        lines += [f"server_round_robin = {self._takes_turns:d}"]
        settings = self.sockets / "pgbouncer.ini"
        settings.write_text("\n".join([*lines, ""]))
        settings.chmod(0o644)
        self._launch([PGBOUNCER, str(settings)])
