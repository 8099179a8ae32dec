"""The check of answers against the OpenAPI document can fail, whichever client gets them."""

import json
import subprocess

import pytest

from tests.ops.interface import current_document
from tests.support import conformance
from tests.support.listening import Answer

JSON, PROBLEM = "application/json", "application/problem+json"
STATUS = {"backlog": 0, "failing": {}}
REFUSAL = {"type": "about:blank", "title": "Not Found", "status": 404, "detail": "", "errors": []}


def mismatch(status=200, media_type=JSON, body=STATUS, path="/api/v1/status"):
    answer = Answer("GET", path, status, media_type, json.dumps(body).encode())
    return conformance.Document(current_document()).mismatch(answer)


def test_documented_answers_and_pages_pass():
    assert mismatch() is None
    assert mismatch(404, PROBLEM, REFUSAL, "/api/v1/nothing") is None
    assert mismatch(200, "text/html", path="/rounds") is None


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"status": 202}, "the status is not documented"),
        ({"path": "/api/v1/nothing"}, "the status is not documented"),
        ({"media_type": "text/csv"}, "text/csv is not among"),
        ({"status": 404}, "application/json is not among"),
        ({"status": 404, "media_type": PROBLEM}, "the body"),
        ({"body": STATUS | {"backlog": "0"}}, ".backlog"),
        ({"body": STATUS | {"mood": "calm"}}, "mood"),
        ({"body": {"failing": {}}}, "backlog"),
    ],
)
def test_an_undocumented_answer_is_named(change, told):
    assert told in mismatch(**change)


@pytest.fixture
def heard(monkeypatch):
    monkeypatch.setattr(conformance, "_heard", [])
    return lambda: [(answer.path, answer.status) for answer in conformance._heard]


def test_an_answer_in_this_process_is_heard_and_fails_its_test(app, heard):
    app.add_url_rule("/api/v2/secret", view_func=dict)
    app.test_client().get("/api/v2/secret")
    assert heard() == [("/api/v2/secret", 200)]
    teardown = conformance.pytest_runtest_teardown()
    next(teardown)
    with pytest.raises(pytest.fail.Exception, match="GET /api/v2/secret 200"):
        next(teardown)


def test_answers_over_http_are_heard_whatever_the_client(service, heard):
    service.start("api").caller("operator").get("/status")
    assert heard() == [("/api/v1/status", 200)]
    subprocess.run(["curl", "-s", "--noproxy", "*", f"{service.url}/api/v1/rounds"], check=True)
    service.kill()
    assert ("/api/v1/rounds", 401) in heard()
