"""A Postgres that someone else set up. All the tests share one primary and its standby."""

import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import count

import psycopg
import pytest

from pitbook import wiring
from pitbook.access.service import add_user
from pitbook.app import make_app
from pitbook.log.book import Book
from pitbook.log.database import connect
from pitbook.log.migrating import migrate
from pitbook.log.replication import ReadOnlyError
from pitbook.settings import Settings
from pitbook_migrations.tables import TABLES
from tests.faults.mishaps import frozen
from tests.support.clients import AppCaller
from tests.support.feed import Feed
from tests.support.loopback import PGBOUNCER, PgBouncer, primary_and_standby
from tests.support.service import Service, run_command, until

pytestmark = pytest.mark.slow
needs_pgbouncer = pytest.mark.skipif(not PGBOUNCER, reason="PgBouncer is not installed")

PLAYER = "Zoë 港"
NUMBERS = count()


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with primary_and_standby(tmp_path_factory.mktemp("pair")) as pair:
        assert pair.primary.ask("SHOW server_version_num") >= [("160000",)]
        yield pair


@pytest.fixture
def site(pair, tmp_path):
    """A new database, and a new user who is no superuser. The service's role is not there."""
    site = Site(pair, tmp_path)
    pair.primary.ask(f"CREATE ROLE {site.name} LOGIN", f"CREATE DATABASE {site.name}")
    with site.closing:
        yield site
    pair.primary.ask(
        f"DROP DATABASE {site.name} WITH (FORCE)", "DROP ROLE IF EXISTS pitbook_service"
    )


class Site:
    def __init__(self, pair, folder):
        self.pair, self.folder, self.name = pair, folder, f"site_{next(NUMBERS)}"
        self.closing = ExitStack()
        self.url = self.url_of("pitbook")

    def url_of(self, user, server=None):
        return f"postgresql://{user}@127.0.0.1:{(server or self.pair.primary).port}/{self.name}"

    def admin(self, *statements):
        """`{0}` is the name of the database and of the user."""
        with connect(self.url_of("pitbook")) as connection:
            for statement in statements:
                done = connection.execute(statement.format(self.name))
            return done.fetchall() if done.description else None

    def hand_over(self):
        self.admin("ALTER DATABASE {0} OWNER TO {0}")
        self.url = self.url_of(self.name)

    @property
    def settings(self):
        return Settings(self.folder / "data", {"timezone": "UTC", "database_url": self.url})

    def run(self, *arguments):
        return run_command(self.settings, *arguments)

    def book(self, **values):
        book = Book(self.settings.but(**values), wiring.projectors)
        return self.closing.enter_context(closing(book))

    def user(self, name="ann"):
        book = self.book()
        return AppCaller(make_app(book), name, add_user(book, "test", name, ["feed", "operator"]))

    def role(self):
        with self.book().connection() as connection:
            return connection.execute("SELECT current_user::text").fetchone()[0]

    def works(self, *commands):
        """It records and settles a round, and then each command passes."""
        user = self.user()
        user.send(first_round())
        user.settle()
        (bet,) = user.get("/tables/BJ-1/rounds/1").json["bets"]
        assert (bet["player"], bet["owed"]) == (PLAYER, "25.00")
        for command in commands or (["verify"], ["backup", self.folder / "book.zip"]):
            done = self.run(*command)
            assert done.returncode == 0, done.stdout + done.stderr
        return user


def first_round(table="BJ-1"):
    feed = Feed(table)
    return feed.open() + feed.round("1", player=PLAYER)


def refusal(done):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr


def asks_to_retry(answer):
    return answer.status_code == 503 and int(answer.headers["Retry-After"]) > 0


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_is_not_utf8_is_refused_and_left_empty(site, encoding):
    create = f"CREATE DATABASE {site.name} ENCODING '{encoding}' TEMPLATE template0"
    site.pair.primary.ask(f"DROP DATABASE {site.name}", create)
    for command in ("migrate", "status"):
        assert f"encoding is {encoding}" in refusal(site.run(command))
    assert site.admin("SELECT to_regclass('events')") == [(None,)]


def test_the_databases_defaults_change_nothing(site):
    odd = {
        "client_encoding": ("LATIN1", "UTF8"),
        "default_transaction_isolation": ("repeatable read", "read committed"),
        "DateStyle": ("German, DMY", "ISO, MDY"),
        "IntervalStyle": ("iso_8601", "postgres"),
        "TimeZone": ("Asia/Kathmandu", "UTC"),
        "bytea_output": ("escape", "hex"),
        "synchronous_commit": ("off", "on"),
        "statement_timeout": ("1min", "0"),
        "transaction_timeout": ("2min", "0"),
        "idle_in_transaction_session_timeout": ("1ms", "0"),
    }
    site.admin(*(f"ALTER DATABASE {{0}} SET {name} = '{it}'" for name, (it, _) in odd.items()))
    migrate(site.url)
    with connect(site.url) as own, site.book().connection() as pooled:
        for connection in (own, pooled):
            found = {name: connection.execute(f"SHOW {name}").fetchone()[0] for name in odd}
            assert found == {name: ours for name, (_, ours) in odd.items()}
    user, feed = site.works(), Feed("BJ-2")
    user.send(feed.open())
    with ThreadPoolExecutor(6) as threads:
        answers = threads.map(
            partial(user.post, "/events"), [feed.round(str(n)) for n in range(30)]
        )
        assert [answer.status_code for answer in answers] == [200] * 30


@needs_pgbouncer
@pytest.mark.parametrize("takes_turns", [False, True])
def test_a_pooler_that_shares_sessions_is_refused_and_its_sessions_are_untouched(site, takes_turns):
    with PgBouncer(site.folder, site.pair.primary, site.name, takes_turns).leased() as pooler:
        shared = f"{pooler.url}/transaction"
        with psycopg.connect(shared) as one, psycopg.connect(shared) as another:
            for client in (one, another):  # Each holds a session, so the pooler then has two.
                client.execute("SELECT")
        for mode in ("transaction", "statement"):
            site.url = f"{pooler.url}/{mode}"
            assert "pooler in transaction or statement mode" in refusal(site.run("migrate"))
        with psycopg.connect(shared) as other_program:
            assert other_program.execute("SHOW synchronous_commit").fetchone() == ("local",)


@needs_pgbouncer
def test_a_pooler_in_session_mode_works(site):
    with PgBouncer(site.folder, site.pair.primary, site.name).leased() as pooler:
        site.url = f"{pooler.url}/session"
        assert site.run("migrate").returncode == 0
        site.works(["verify"])


def test_a_role_that_the_owner_made_beforehand_is_taken_up(site):
    """From Postgres 16 its maker is a member, and yet may not become it."""
    site.hand_over()
    site.admin("ALTER ROLE {0} CREATEROLE", "SET ROLE {0}", "CREATE ROLE pitbook_service LOGIN")
    site.admin("REVOKE ALL ON DATABASE {0} FROM PUBLIC", "REVOKE ALL ON SCHEMA public FROM PUBLIC")
    done = site.run("migrate")
    assert (done.returncode, done.stderr) == (0, "")
    assert site.role() == "pitbook_service"
    site.works()


@pytest.mark.parametrize(
    "beforehand",
    ["SELECT", "CREATE ROLE pitbook_service; GRANT pitbook_service TO {0} WITH SET FALSE"],
    ids=["no role", "a role that it may not become"],
)
def test_an_owner_without_the_role_works_and_is_told_how_to_get_it(site, beforehand):
    site.hand_over()
    site.admin(beforehand)
    warning = site.run("migrate").stderr
    assert "only a trigger guards the log" in warning
    assert site.role() == site.name
    site.admin(warning.partition("run: ")[2])
    user = site.user("early")  # The role may have no rights until `migrate` runs again.
    assert user.get("/status").status_code == 200
    assert site.run("migrate").stderr == ""
    assert site.role() == "pitbook_service"
    site.works(["verify"])


def test_a_role_made_late_gets_the_rights_that_the_migrations_give(site):
    rights = """
        SELECT table_name, column_name, privilege_type FROM information_schema.column_privileges
        WHERE grantee = 'pitbook_service'
        UNION SELECT table_name, '', privilege_type FROM information_schema.table_privileges
        WHERE grantee = 'pitbook_service' ORDER BY 1, 2, 3
    """
    migrate(site.url)
    in_time = site.admin(rights)
    assert site.admin("DROP OWNED BY pitbook_service; DROP ROLE pitbook_service", rights) == []
    assert not migrate(site.url)
    assert site.admin(rights) == in_time != []


@pytest.mark.parametrize(
    ("schema", "path", "query"),
    [
        ("{0}", "DEFAULT", ""),
        ('"Pit Book"', '"Pit Book", public', ""),
        ("casino", "DEFAULT", "?options=-csearch_path%3Dcasino"),
    ],
    ids=["the user's own", "the role's path", "the URL's path"],
)
def test_a_book_lives_in_any_schema_beside_other_peoples_tables(site, schema, path, query):
    site.admin(
        "CREATE ROLE pitbook_service LOGIN; GRANT pitbook_service TO {0}",
        f"CREATE SCHEMA {schema} AUTHORIZATION {{0}}; ALTER ROLE {{0}} SET search_path = {path}",
        "CREATE TABLE public.alembic_version AS SELECT 'ab12cd34' AS version_num",
        f"CREATE TABLE public.events (id int); CREATE TABLE {schema}.salaries AS SELECT 1 AS eur",
    )
    site.url = site.url_of(site.name) + query
    done = site.run("migrate")
    assert (done.returncode, done.stderr) == (0, "")
    assert site.role() == "pitbook_service"
    site.works()
    with zipfile.ZipFile(site.folder / "book.zip") as backup:
        copied = {name.removesuffix(".copy") for name in backup.namelist() if ".copy" in name}
    assert {"events", "seals"} < copied < set(TABLES)
    # On a local socket it would sign in as the service, whose path leads to no book.
    port, sockets = site.pair.primary.port, site.pair.primary.sockets
    local = f"postgresql://{site.name}@/{site.name}{query or '?'}{query and '&'}"
    site.url = f"{local}host={sockets}&port={port}"
    assert site.run("verify").returncode == 0
    site.admin("DROP TABLE public.alembic_version")
    site.url = site.url_of("pitbook_service")
    assert f"in the schema {schema.format(site.name)}, add" in refusal(site.run("status"))


@pytest.mark.parametrize(
    ("beforehand", "query", "cause"),
    [
        ("SELECT", "", "permission denied for schema public"),
        ("SELECT", "?options=-csearch_path%3Dnowhere", "Make the schema"),
        ("SET ROLE {0}; CREATE TABLE users (id int)", "", '"users" already exists'),
        (
            "SET ROLE {0}; CREATE TABLE alembic_version AS SELECT 'ab12' AS version_num",
            "",
            "another program's",
        ),
        ("ALTER DATABASE {0} SET default_transaction_read_only = on", "", "takes writes"),
    ],
    ids=["no right", "no schema", "a name taken", "another's migrations", "read-only"],
)
def test_a_migration_that_cannot_run_gets_one_line(site, beforehand, query, cause):
    if beforehand != "SELECT":
        site.hand_over()
    site.admin(beforehand)
    site.url = site.url_of(site.name) + query
    assert cause in refusal(site.run("migrate"))
    assert site.admin("SELECT to_regclass('streams')") == [(None,)]


def test_without_temporary_tables_only_verify_stops_and_says_what_to_grant(site):
    site.admin(
        "CREATE ROLE pitbook_service; GRANT pitbook_service TO {0}",
        "REVOKE TEMPORARY ON DATABASE {0} FROM PUBLIC; GRANT CREATE ON SCHEMA public TO {0}",
    )
    site.url = site.url_of(site.name)
    warning = site.run("migrate").stderr
    site.works(["backup", site.folder / "book.zip"])
    assert refusal(site.run("verify")) == warning
    site.admin(warning.partition("run: ")[2])
    assert site.run("verify").returncode == 0


def test_a_standby_answers_reads_and_asks_writers_to_retry(site):
    migrate(site.url)
    token = site.works(["seal"]).token
    site.url = site.url_of("pitbook", site.pair.standby)
    user = AppCaller(make_app(site.book()), "ann", (token, None))
    until(lambda: user.get("/tables/BJ-1/rounds/1").status_code == 200)
    events = first_round("BJ-2")
    assert asks_to_retry(user.get("//readyz"))
    assert asks_to_retry(user.post("/events", events))
    assert asks_to_retry(user.post("/events", events[:1], headers={"Idempotency-Key": "k"}))
    assert "read-only" in refusal(site.run("user", "add", "bob", "--role", "feed"))


def test_a_database_made_read_only_blames_no_stream_and_goes_on_once_writable(site):
    migrate(site.url)
    user = site.user()
    user.send(first_round())
    switch = f"ALTER DATABASE {site.name} SET default_transaction_read_only = "
    sessions = f"pg_stat_activity WHERE datname = '{site.name}'"
    end = f"SELECT pg_terminate_backend(pid, 9000) FROM {sessions}"
    site.pair.primary.ask(switch + "on", end)
    assert asks_to_retry(user.get("//readyz"))
    with pytest.raises(ReadOnlyError):
        user.settle()
    site.pair.primary.ask(switch + "off")
    until(lambda: user.get("//readyz").status_code == 200)
    user.settle()
    assert user.get("/status").json == {"backlog": 0, "failing": {}}


def test_nothing_is_acknowledged_that_the_standby_lacks_even_after_a_crash(site):
    pair = site.pair
    site.url = pair.url(site.name)
    migrate(site.url)
    service = Service(site.book(api_processes="1"))
    site.closing.callback(service.kill)
    user = service.start("api").caller("feed", "operator")
    feed = Feed()
    opening, in_doubt = feed.open(), feed.event("shoe_shuffled")
    user.send(opening)
    with frozen(pair.primary.process.pids()):  # The standby's refusal must not hide the silence.
        assert asks_to_retry(user.get("/status"))
    until(lambda: user.get("//readyz").status_code == 200)

    pair.cut_off_standby()
    assert asks_to_retry(user.post("/events", in_doubt))
    assert asks_to_retry(user.get("//readyz"))
    pair.primary.kill()
    pair.primary.ensure_running()
    # The primary now shows the event. To call it a duplicate would be to acknowledge it.
    with psycopg.connect(site.url_of("pitbook")) as other_program:
        assert other_program.execute("SELECT FROM events WHERE id = 'e-2'").rowcount == 1
    time.sleep(1)  # For the API to look again. Too short a pause only weakens the test.
    assert asks_to_retry(user.post("/events", in_doubt))
    assert asks_to_retry(user.get("/tables/BJ-1/events"))
    assert "synchronous standby" in refusal(site.run("status"))

    pair.fail_over()
    until(lambda: user.get("//readyz").status_code == 200)
    assert [event["id"] for event in user.all("/tables/BJ-1/events")] == ["e-1"]
    assert user.post("/events", opening + in_doubt).json["recorded"] == 1
