"""Bodies that are too long, cut off or stalled, over a real socket to gunicorn."""

import json
import socket
from http.client import HTTPResponse

import pytest

from tests.support.feed import Feed


@pytest.fixture
def book_settings():
    return {"silence_seconds": "2"}


def refusal(service, user, head, body, *, hang_up=False):
    start = f"POST /api/v1/events HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {user.token}"
    with socket.create_connection(("127.0.0.1", service.port), timeout=60) as line:
        line.sendall(f"{start}\r\n{head}\r\n\r\n".encode() + body)
        if hang_up:
            line.shutdown(socket.SHUT_WR)
        with HTTPResponse(line) as answer:
            answer.begin()
            return answer.status, json.load(answer)["detail"]


def test_an_oversized_body_hears_its_refusal_however_it_is_sent(service):
    feed = service.start("api").caller("feed")
    assert feed.post("/events", data=b" " * (20 * 2**20)).status_code == 413
    assert feed.post("/events", data=(b" " * 2**20 for _ in range(9))).status_code == 413
    assert refusal(service, feed, "Content-Length: 9000000", b"")[0] == 413


def test_nothing_is_stored_of_a_body_that_does_not_arrive_whole(service):
    user = service.start("api").caller("feed", "operator")
    line = json.dumps(Feed().open()[0]).encode() + b"\n"
    chunk, chunked = b"%x\r\n%s\r\n" % (len(line), line), "Transfer-Encoding: chunked"
    for head, body, hang_up, cause in [
        ("Content-Length: 5000", line, True, "cut off"),
        ("Content-Length: 5000\r\nIdempotency-Key: k", line, True, "cut off"),
        ("Content-Length: 5000", line, False, "cut off"),
        (chunked, chunk, True, "cut off"),
        (chunked, chunk + b"zz\r\n", False, "malformed"),
    ]:
        status, detail = refusal(service, user, head, body, hang_up=hang_up)
        assert (status, cause in detail) == (400, True), detail
    assert user.get("/tables/BJ-1/events").status_code == 404
