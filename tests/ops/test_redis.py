"""One Redis URL, however it is spelt, leads redis-py and Celery to the same database."""

import ipaddress
import signal
from contextlib import closing
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from kombu.exceptions import OperationalError
from redis import Redis

from pitbook.log.broker import Broker
from pitbook.settings import Settings
from pitbook_ops import binaries
from tests.ops.launcher import owed
from tests.support.feed import Feed
from tests.support.loopback import OnLoopback
from tests.support.service import reserve_port, run_command

PASSWORD = "p@ss/w;rd+?"
SPELT = quote(PASSWORD, safe="")


class GuardedRedis(OnLoopback):
    """It asks for a password, on TCP, on TLS and on a socket."""

    name = "redis"
    stop_signal = signal.SIGTERM

    @property
    def url(self):
        return f"redis://:{SPELT}@127.0.0.1:{self.port}/3"

    def _start(self):
        self.certificate = self.sockets / "redis.pem"
        self.certificate.write_bytes(self_signed())
        self.certificate.chmod(0o644)
        options = {"bind": "127.0.0.1", "port": self.port, "requirepass": PASSWORD, "save": ""}
        options |= {"unixsocket": self.sockets / "redis.sock", "dir": self.sockets}
        options |= {"tls-port": self.tls_port, "tls-auth-clients": "no"}
        options |= {"tls-cert-file": self.certificate, "tls-key-file": self.certificate}
        words = [str(word) for name, value in options.items() for word in (f"--{name}", value)]
        self._launch([str(binaries.redis_program(self.account)), *words])


def self_signed():
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=test")
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    day = timedelta(days=1)
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = draft.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = GuardedRedis(tmp_path_factory.mktemp("redis"))
    with reserve_port() as reservation:
        server.tls_port = reservation.getsockname()[1]
        with server.leased():
            yield server


@pytest.fixture
def redis_url(server):
    return f"redis://127.0.0.1:{server.port}?password={SPELT}&db=3&socket_timeout=2.5"


@pytest.fixture(autouse=True)
def _another_programs_celery(monkeypatch, tmp_path):
    for name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"):
        monkeypatch.setenv(f"CELERY_{name}", f"redis+socket://{tmp_path}/none.sock")
    for name in ("CELERY_CONFIG_MODULE", "CELERY_LOADER"):
        monkeypatch.setenv(name, "their_settings")


@pytest.mark.parametrize(
    "url",
    [
        "redis://:{password}@{tcp}/3",
        "redis://default:{password}@{tcp}/3/",
        "redis://{tcp}/3?password={password}",
        "redis://{tcp}/5?db=3&username=default&password={password}",
        "redis://:{password}@{tcp}/3?socket_timeout=2.5&socket_connect_timeout=2&client_name=pit",
        "redis://:{password}@{tcp}/3?health_check_interval=9&retry_on_timeout=1&socket_keepalive=1",
        "unix://{socket}?password={password}&db=3&socket_timeout=2",
        "unix://:{password}@{socket}?db=3",
        "rediss://:{password}@{tls}/3?ssl_ca_certs={certificate}",
        "rediss://{tls}?ssl_cert_reqs=none&ssl_check_hostname=false&password={password}&db=3",
    ],
)
def test_a_job_and_its_mark_reach_the_database_that_the_url_names(server, url):
    url = url.format(
        password=SPELT,
        tcp=f"127.0.0.1:{server.port}",
        tls=f"127.0.0.1:{server.tls_port}",
        socket=server.sockets / "redis.sock",
        certificate=server.certificate,
    )
    with Redis.from_url(server.url) as client, closing(Broker(url)) as broker:
        client.flushall()
        assert broker.send("job", "queue")
        assert client.llen("queue") == 1
        assert list(client.info("keyspace")) == ["db3"]


def test_celery_checks_the_certificate_unless_told_not_to(server):
    with (
        closing(Broker(f"rediss://:{SPELT}@127.0.0.1:{server.tls_port}")) as broker,
        pytest.raises(OperationalError, match="certificate verify failed"),
    ):
        broker.celery.send_task("job", queue="queue")


def test_a_worker_settles_by_such_a_url(service):
    user, feed = service.start("api", "settle").caller("feed", "operator"), Feed()
    user.send(feed.open() + feed.round("1"))
    assert owed(user, "BJ-1", "1") == "25.00"


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("/three", "no database's number"),
        ("?db=three", "bad value for db"),
        ("?socket_timeout=soon", "bad value for socket_timeout"),
        ("?pasword=hush", "unknown option"),
        ("?ssl_cert_reqs=required", "unknown option"),
    ],
)
def test_a_url_that_cannot_work_is_refused_without_its_password(server, tmp_path, ending, cause):
    url = f"redis://:hush@127.0.0.1:{server.port}{ending}"
    done = run_command(Settings(tmp_path, {"redis_url": url}), "scheduler")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr
    assert "hush" not in done.stderr
