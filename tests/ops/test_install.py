"""Installed as a user would, far from the checkout, with only the declared dependencies."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.ops.launcher import launched, owed
from tests.support.feed import Feed

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    venv = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    return venv / "bin"


def pip(programs, *arguments):
    subprocess.run([programs / "python", "-m", "pip", "--quiet", *arguments], check=True)


def wheel(programs, folder):
    pip(programs, "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(_programs, _folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is no git repository")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_up_records_settles_and_serves_its_pages(source, programs, tmp_path):
    pip(programs, "uninstall", "--yes", "pitbook")
    constraints = ROOT / "ops" / "constraints.txt"
    pip(programs, "install", "--no-compile", "-c", constraints, source(programs, tmp_path))
    with launched(tmp_path, program=[programs / "pitbook"]) as up:
        user, feed = up.caller("feed", "operator"), Feed()
        user.send(feed.open() + feed.round("1"))
        assert owed(user, "BJ-1", "1") == "25.00"
        assert [user.get(page).status_code for page in ("//", "//docs")] == [200, 200]
        assert up.run("--help").returncode == 0  # It imports every command.
