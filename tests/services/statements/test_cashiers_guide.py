import shutil
import subprocess
from pathlib import Path

import pytest

from tests.docs.pages import DOCS, blocks

GUIDE = DOCS / "reference/cashier-api.md"


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("jq")), reason="needs curl and jq")
def test_the_guides_commands_print_what_it_shows(service, tmp_path):
    service.start()
    tools = {str(Path(shutil.which(tool)).parent) for tool in ("curl", "jq", "sleep", "bash")}
    environment = {
        "PATH": ":".join(tools),
        "URL": service.url,
        "CASHIER": service.caller("cashier").token,
        "FEED": service.caller("feed").token,
    }
    script = ["bash", "-euo", "pipefail", "-c", "".join(blocks(GUIDE, "sh"))]
    run = subprocess.run(
        script, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=240
    )
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout == "".join(blocks(GUIDE, "text"))
    assert (tmp_path / "breaks.xlsx").read_bytes().startswith(b"PK")
