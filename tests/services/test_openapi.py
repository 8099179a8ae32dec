import subprocess
import sys

from pitbook.access.users import ROLES
from tests.support.feed import Feed


def test_the_document_describes_events_as_senders_write_them(caller):
    document = caller("feed").get("//openapi.json").json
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
        "[parameters]\n"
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
            *("--max-examples", "12", "--phases", "examples,coverage,fuzzing"),
            *("--suppress-health-check", "all", "--generation-database", "none", "--no-shrink"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr
