"""Hears each answer that an app gives.

`python -m tests.support.listening FILE ARGUMENTS` is `pitbook ARGUMENTS`, keeping them in FILE.
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple

from flask import request, request_finished
from werkzeug.wsgi import ClosingIterator


class Answer(NamedTuple):
    method: str
    path: str
    status: int
    media_type: str
    body: bytes  # Empty unless it is JSON.


def is_json(media_type):
    return media_type in ("application/json", "application/problem+json")


def listen_to_apps(hear):
    def finished(_app, response, **_extra):
        answer = Answer(request.method, request.path, response.status_code, response.mimetype, b"")
        if request.method == "HEAD" or not is_json(response.mimetype):
            hear(answer)
        elif response.is_sequence:
            hear(answer._replace(body=response.get_data()))
        else:
            close = getattr(response.response, "close", None)
            response.response = ClosingIterator(_passing(response.response, answer, hear), close)

    request_finished.connect(finished, weak=False)


def _passing(parts, answer, hear):
    body = bytearray()
    for part in parts:
        body += part.encode() if isinstance(part, str) else part
        yield part
    hear(answer._replace(body=bytes(body)))


def read_answers(file):
    """All but the last line, which a killed process may have left unfinished."""
    for line in file.read_bytes().split(b"\n")[:-1]:
        *head, body = json.loads(line)
        yield Answer(*head, body.encode())


def _keep(file, answer):
    # In one write, since the API's processes share the file.
    with file.open("ab", buffering=0) as kept:
        kept.write(json.dumps([*answer[:-1], answer.body.decode()]).encode() + b"\n")


if __name__ == "__main__":
    from pitbook.cli import main

    listen_to_apps(lambda answer: _keep(Path(sys.argv[1]), answer))
    main(sys.argv[2:], prog_name="pitbook")
