"""Another version of Pitbook's code, run on the same Python and libraries as this one."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import NamedTuple

import click

ROOT = Path(__file__).resolve().parents[2]
_SOURCES = ("domain", "services", "migrations", "ops")


class Checkout(NamedTuple):
    name: str
    folder: Path

    @property
    def environment(self) -> dict[str, str]:
        return {"PYTHONPATH": os.pathsep.join(str(self.folder / part) for part in _SOURCES)}


def checkout_of(given: str, scratch: Path) -> Checkout:
    """A folder as it stands, or a commit of this repository, written out under `scratch`."""
    checkout = Checkout(given, Path(given).resolve())
    if not (checkout.folder / "services" / "pitbook").is_dir():
        archive = ["git", "-C", str(ROOT), "archive", "--end-of-options", given, *_SOURCES]
        done = subprocess.run(archive, capture_output=True, check=False)
        if done.returncode:
            raise click.BadParameter(f"{given} is no checkout of Pitbook, and no commit of it.")
        checkout = Checkout(given, scratch / "checkout")
        with tarfile.open(fileobj=io.BytesIO(done.stdout)) as files:
            files.extractall(checkout.folder, filter="data")
    where = [sys.executable, "-c", "import pitbook.cli; print(pitbook.cli.__file__)"]
    found = subprocess.check_output(where, env=os.environ | checkout.environment, text=True)
    if not Path(found.strip()).is_relative_to(checkout.folder):
        raise click.ClickException(f"Python takes {found.strip()} in place of {given}'s code.")
    return checkout
