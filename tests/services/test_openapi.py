import json
import re
import subprocess
import sys

import pytest
from openapi_spec_validator import validate

from pitbook.access.users import ROLES
from tests.ops.interface import SNAPSHOT, current_interface
from tests.support.feed import Feed


@pytest.fixture(scope="module")
def document():
    return current_interface()["openapi"]


def operations_of(document):
    return [o for path in document["paths"].values() for m, o in path.items() if m != "parameters"]


def test_the_document_is_valid(document):
    validate(document)


def test_every_operation_has_a_name_that_stands_alone(document):
    names = [operation["operationId"] for operation in operations_of(document)]
    assert len(set(names)) == len(names)
    assert {name for name in names if not re.fullmatch("[a-z]+(_[a-z]+)+", name)} <= {
        "pay",
        "redact",
    }


def test_every_answer_has_a_description_and_a_type(document):
    for operation in operations_of(document):
        answers = {code: one for code, one in operation["responses"].items() if code != "default"}
        assert answers, operation["operationId"]
        for code, answer in answers.items():
            assert answer["description"], operation["operationId"]
            assert bool(answer["content"]) == (code != "204"), operation["operationId"]
            assert all(each["schema"] for each in answer["content"].values())


def test_schemas_keep_the_names_that_generated_clients_use(document):
    released = json.loads(SNAPSHOT.read_text())["openapi"]["components"]["schemas"]
    assert released.keys() - document["components"]["schemas"].keys() == set()


def test_the_document_describes_events_as_senders_write_them(document):
    dealt = document["components"]["schemas"]["CardDealt"]["properties"]
    assert {"id", "type", "table", "at", "round", "to", "card", "face_down"} <= dealt.keys()
    assert not {"seq", "salt", "v", "gaming_day"} & dealt.keys()
    assert document["paths"]["/api/v1/rounds"]["get"]["security"] == [{"token": []}]


def test_schemathesis_finds_no_server_error(service, tmp_path):
    user, feed = service.start("api", "settle").caller(*ROLES), Feed()
    user.send(feed.open() + feed.round("1") + feed.deal("2"))
    service.drained()
    # Half of the requests name a real table and round, and so get past the first check.
    (tmp_path / "schemathesis.toml").write_text(
        '[dictionaries.tables]\nvalues = ["BJ-1"]\n[dictionaries.rounds]\nvalues = ["1", "2"]\n'
        '[parameters]\n"query.wait" = 0\n'
        + "".join(
            f'"{place}.{name}" = {{ dictionary = "{name}s", probability = 0.5 }}\n'
            for place in ("path", "query")
            for name in ("table", "round")
        )
    )
    done = subprocess.run(
        [
            *(sys.executable, "-c", "from schemathesis.cli import schemathesis as s; s()"),
            *("run", f"{service.url}/openapi.json", "--checks", "not_a_server_error"),
            *("--header", f"Authorization: Bearer {user.token}", "--seed", "1"),
            # It would look up whatever hosts the fuzzer made up.
            *("--exclude-operation-id", "add_webhook"),
            # Working out an edge can take longer than its default, on a busy machine.
            *("--request-timeout", "120"),
            *("--max-examples", "12", "--phases", "examples,coverage,fuzzing"),
            *("--suppress-health-check", "all", "--generation-database", "none", "--no-shrink"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr
