"""`python -m pitbook_ops.fetch PACKAGE PREFIX` installs one conda-forge package in a folder."""

import asyncio
import shutil
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def fetch(package: str, prefix: Path) -> None:
    downloads = prefix.parent / "downloads"
    shutil.rmtree(prefix, ignore_errors=True)
    records = await solve(
        ["conda-forge"],
        [package],
        gateway=Gateway(cache_dir=downloads / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    (prefix / ".complete").touch()
    shutil.rmtree(downloads, ignore_errors=True)


if __name__ == "__main__":
    try:
        asyncio.run(fetch(sys.argv[1], Path(sys.argv[2])))
    except Exception as error:  # The installer's errors share no class.
        sys.exit(" ".join(str(error).split()))
