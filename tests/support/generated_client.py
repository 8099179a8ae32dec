"""A client generated from the OpenAPI document, and an app for it to call."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread

from werkzeug.serving import make_server

from tests.support.service import ROOT


def generate_client(document, folder):
    """Writes the package `pitbook_client`, with the guide's settings."""
    (settings,) = re.findall(
        r"```yaml\n(.*?)```", (ROOT / "docs/reference/api.md").read_text(), re.DOTALL
    )
    (folder / "client.yml").write_text(settings + "post_hooks: []\n")
    (folder / "openapi.json").write_text(json.dumps(document))
    arguments = "generate --path openapi.json --config client.yml --meta none --fail-on-warning"
    command = [sys.executable, "-m", "openapi_python_client", *arguments.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def serving(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = Thread(target=server.serve_forever, args=(0.05,))
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()
