"""Deliveries, to receivers that each test starts on loopback."""

import ssl
import threading
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from standardwebhooks import Webhook, WebhookVerificationError

from pitbook.changes.announcing import announce
from pitbook.changes.placing import forget_old_changes, place
from pitbook.webhooks import posting
from pitbook.webhooks.delivering import start_couriers
from tests.support.receiver import LOOPBACK, receiving
from tests.support.service import until


@pytest.fixture
def book_settings():
    return {"webhook_networks": LOOPBACK, "jobs_processes": "1", "settle_processes": "1"}


@pytest.fixture
def admin(caller):
    return caller("admin")


@pytest.fixture
def hook(admin):
    """`hook(answer)` is a receiver that has been added, with its `path` in the API and `secret`."""

    def start_and_add(*answer, **body):
        receiver = running.enter_context(receiving(*answer))
        added = admin.post("/webhooks", {"url": receiver.url, **body})
        assert added.status_code == 201, added.text
        receiver.path, receiver.secret = f"/webhooks/{added.json['id']}", added.json["secret"]
        return receiver

    with ExitStack() as running:
        yield start_and_add


@pytest.fixture
def deliver(book, owner):
    """Announces these rounds, and runs the couriers until they stop."""

    def announce_and_run(*rounds):
        announce(owner, [("round.settled", {"round": round}) for round in rounds])
        for courier in start_couriers(book, stay=False):
            courier.join()

    return announce_and_run


def attempts(admin, receiver, *fields):
    return [tuple(map(each.get, fields)) for each in admin.all(f"{receiver.path}/deliveries")][::-1]


def test_the_feeds_items_arrive_signed_and_a_changed_byte_is_refused(
    feed, play, reader, hook, deliver, admin
):
    play(feed.round("before"))
    reader.new()
    everything, dues = hook(), hook(types=["bet.due"])
    play(feed.round("1") + feed.round("2"))
    deliver()
    deliver()
    items = reader.new()
    assert everything.verified(everything.secret) == items
    assert dues.verified(dues.secret) == items[1::2]
    body, headers = everything.requests[0]
    assert headers["webhook-id"] == items[0]["id"]
    for secret, sent in ((everything.secret, body.replace(b"25.", b"35.", 1)), (dues.secret, body)):
        with pytest.raises(WebhookVerificationError):
            Webhook(secret).verify(sent, headers)
    assert attempts(admin, dues, "change", "status") == [(due["id"], 204) for due in items[1::2]]
    assert "whsec_" not in admin.get("/webhooks").text + admin.get(dues.path).text


def test_it_backs_off_for_a_day_then_is_failing_until_it_is_replayed(hook, deliver, admin, owner):
    statuses = [500] * 4
    receiver = hook(lambda _: statuses.pop() if statuses else 200)

    def after(hours, failures):
        """As if so long had passed since the first failure. Gives the next pause."""
        earlier = "failing_since = now() - make_interval(hours => %s), due_at = now()"
        owner.execute(f"UPDATE webhooks SET {earlier}, failures = %s", (hours, failures))
        deliver()
        (last, *_), now = admin.all(f"{receiver.path}/deliveries"), admin.get(receiver.path).json
        due = now["next_attempt_at"]
        pause = due and datetime.fromisoformat(due) - datetime.fromisoformat(last["at"])
        return now["status"], pause

    deliver("1", "2")
    assert after(0, 5) == ("retrying", timedelta(seconds=32))
    assert after(23, 33) == ("retrying", timedelta(hours=1))
    deliver("3")
    assert after(24, 34) == ("failing", None)
    deliver("4")
    assert receiver.rounds() == ["1"] * 4
    assert admin.post(f"{receiver.path}/replay").json["status"] == "active"
    deliver()
    assert receiver.rounds()[4:] == ["1", "2", "3", "4"]
    assert attempts(admin, receiver, "attempt", "delivered")[3:5] == [(35, False), (1, True)]
    admin.post(f"{receiver.path}/replay", {"cursor": "oldest"})
    deliver()
    assert receiver.rounds()[8:] == ["1", "2", "3", "4"]


def test_a_redirect_is_a_failure_and_is_not_followed(hook, deliver, admin):
    with receiving() as elsewhere:
        receiver = hook(lambda handler: handler.reply(307, Location=elsewhere.url))
        deliver("1")
    assert (attempts(admin, receiver, "status", "delivered"), elsewhere.requests) == (
        [(307, False)],
        [],
    )


def test_the_address_is_checked_when_it_is_added_and_when_it_is_used(book, hook, deliver, admin):
    receiver = hook()
    book.settings = book.settings.but(webhook_networks="")
    refused = admin.post("/webhooks", {"url": receiver.url})
    assert (refused.status_code, refused.json["errors"][0]["field"]) == (422, "url")
    deliver("1")
    assert (attempts(admin, receiver, "failure"), receiver.requests) == ([("address",)], [])


def test_an_answer_that_trickles_is_given_up(hook, deliver, admin, monkeypatch):
    def trickle(handler):
        handler.wfile.write(b"HTTP/1.1 2")
        for _ in range(200):
            time.sleep(0.05)
            handler.wfile.write(b"0")

    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 0.3)
    receiver = hook(trickle)
    deliver("1")
    ((failure, took),) = attempts(admin, receiver, "failure", "milliseconds")
    assert (failure, took < 10_000) == ("timeout", True)


def test_a_receiver_that_hangs_up_between_items_misses_none(hook, deliver, admin):
    def hang_up(handler):
        handler.reply(200)
        handler.close_connection = True

    receiver = hook(hang_up)
    deliver("1", "2", "3")
    assert attempts(admin, receiver, "delivered") == [(True,)] * 3


def test_tls_goes_to_the_checked_address_under_the_hosts_name(book, tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=wallet.test")
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1)
    draft = draft.not_valid_before(now - timedelta(1)).not_valid_after(now + timedelta(1))
    draft = draft.add_extension(x509.SubjectAlternativeName([x509.DNSName("wallet.test")]), False)
    pem, own = serialization.Encoding.PEM, tmp_path / "own.pem"
    own.write_bytes(
        draft.sign(key, hashes.SHA256()).public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(own)
    monkeypatch.setattr(posting, "checked_addresses", lambda *_: ["127.0.0.1"])
    with receiving(tls=tls) as receiver:

        def post(host):
            line = posting.Line(book.settings, f"https://{host}:{receiver.server_port}/")
            outcome = line.post({}, b"{}")
            line.close()
            return outcome

        assert post("wallet.test") == (None, "certificate")
        monkeypatch.setenv("SSL_CERT_FILE", str(own))
        assert [post("wallet.test"), post("other.test")] == [(204, None), (None, "certificate")]
    assert receiver.requests[0][1]["Host"] == f"wallet.test:{receiver.server_port}"


def test_an_endpoint_whose_changes_were_forgotten_says_so(book, hook, deliver, admin, owner):
    receiver = hook()
    for round in "12":
        announce(owner, [("round.settled", {"round": round})])
    place(book)
    owner.execute("UPDATE changes SET at = at - interval '31 days'")
    forget_old_changes(book)
    deliver("3")
    assert {"status": "failing", "failure": "gone"}.items() <= admin.get(receiver.path).json.items()
    assert admin.post(f"{receiver.path}/replay").status_code == 410
    admin.post(f"{receiver.path}/replay", {"cursor": "oldest"})
    deliver()
    assert receiver.rounds() == ["2", "3"]


def test_removing_it_stops_a_courier_and_each_act_is_in_the_audit_log(hook, deliver, admin, caller):
    receiver = hook(lambda _: admin.request("DELETE", receiver.path, query={}).status_code)
    admin.post(f"{receiver.path}/replay")
    deliver("1", "2")
    assert (receiver.rounds(), admin.all("/webhooks")) == (["1"], [])
    assert admin.request("DELETE", receiver.path, query={}).status_code == 404
    log = caller("compliance").get("/audit-log").text
    assert all(f"webhook_{act}" in log for act in ("added", "replayed", "removed"))
    assert receiver.secret not in log
    assert "key=k" not in log


def test_a_slow_receiver_delays_no_other_and_no_settlement(service, feed, caller, hook):
    """There is one process for jobs, and three receivers do not answer."""
    may_answer = threading.Event()
    slow, quick = [hook(lambda _: may_answer.wait(60) and 200) for _ in range(3)], hook()
    service.start("settle", "jobs", "scheduler")
    try:
        for count in (1, 2):
            caller("feed").send(feed.round(str(count), "TS 7H"))
            until(
                lambda count=count: len(quick.requests) == count and all(s.requests for s in slow)
            )
        assert [set(each.rounds()) for each in slow] == [{"1"}] * 3
    finally:
        may_answer.set()
    until(lambda: all(each.rounds()[-1] == "2" for each in slow))
