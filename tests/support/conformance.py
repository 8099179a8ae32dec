"""Fails a test that gets an answer which the OpenAPI document does not describe.

Answers are heard where they are made, in this process or in a `Service`, so that no client is
missed. Those of `pitbook up`, which runs untouched, are heard where `requests` receives them.
"""

import json
import re
from functools import cache
from http import HTTPStatus
from urllib.parse import urlsplit

import jsonschema_rs
import pytest
from requests import Session

from tests.ops.interface import current_document
from tests.ops.promises import resolved
from tests.support.listening import Answer, is_json, listen_to_apps

_PROBLEM = {"$ref": "#/components/responses/Problem"}
_heard = []


class Document:
    def __init__(self, document):
        self._document = document
        # A fixed word in a path wins over a parameter, as it does in the router.
        paths = sorted(document["paths"], key=lambda path: (path.count("{"), -len(path)))
        # Only a player's id may hold a slash.
        forms = {
            path: re.sub(r"\{.*?\}", "[^/]+", path.replace("{player}", ".+")) for path in paths
        }
        self._paths = {path: re.compile(form) for path, form in forms.items()}
        self._validators = {}

    def mismatch(self, answer):
        """What is wrong with the answer, or None."""
        path = next((p for p, form in self._paths.items() if form.fullmatch(answer.path)), None)
        if answer.method == "OPTIONS" or not (path or answer.path.startswith("/api/")):
            return None
        method = "get" if answer.method == "HEAD" else answer.method.lower()
        responses = self._document["paths"].get(path, {}).get(method, {}).get("responses", {})
        refusal = responses.get("default", _PROBLEM) if answer.status >= 400 else None
        cause = self._cause(answer, responses.get(str(answer.status), refusal))
        return cause and f"{answer.method} {path or answer.path} {answer.status}: {cause}"

    def _cause(self, answer, response):
        if response is None:
            return "the status is not documented"
        content = resolved(self._document, response).get("content", {})
        if answer.status in (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED):
            return None
        if answer.media_type not in content:
            return f"{answer.media_type} is not among {list(content)}"
        if answer.method == "HEAD" or not is_json(answer.media_type):
            return None
        try:
            body = json.loads(answer.body)
        except ValueError:
            return "the body is no JSON"
        errors = self._validator(content[answer.media_type]["schema"]).iter_errors(body)
        return next(map(_in_words, errors), None)

    def _validator(self, schema):
        if id(schema) not in self._validators:
            whole = {**schema, "components": self._document["components"]}
            made = jsonschema_rs.Draft202012Validator(whole, validate_formats=True)
            self._validators[id(schema)] = made
        return self._validators[id(schema)]


def _in_words(error):
    """Of a value that may be null, it is the other choice that says what is wrong."""
    for choice in getattr(error.kind, "context", None) or ():
        if deeper := [each for each in choice if '"null"' not in each.message[-24:]]:
            return _in_words(deeper[0])
    place = "".join("[]" if isinstance(step, int) else f".{step}" for step in error.instance_path)
    return f"{place or 'the body'}: {error.message[-300:]}"


@cache
def _document():
    return Document(current_document())


def hear(answer):
    _heard.append(answer)


def pytest_configure(config):
    listen_to_apps(hear)
    send = Session.send

    def send_and_hear(session, request, **options):
        answer = send(session, request, **options)
        media_type = answer.headers.get("Content-Type", "").partition(";")[0]
        body = answer.content if is_json(media_type) else b""
        hear(
            Answer(request.method, urlsplit(request.url).path, answer.status_code, media_type, body)
        )
        return answer

    patch = pytest.MonkeyPatch()
    patch.setattr(Session, "send", send_and_hear)
    config.add_cleanup(patch.undo)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown():
    """Once the fixtures have stopped their servers, which may still have been answering."""
    result = yield
    heard, _heard[:] = dict.fromkeys(_heard), []
    if wrong := {line for answer in heard if (line := _document().mismatch(answer))}:
        pytest.fail("Not as the OpenAPI document says:\n" + "\n".join(sorted(wrong)), pytrace=False)
    return result
