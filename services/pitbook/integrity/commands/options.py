"""The files and public keys that these commands are given."""

from collections.abc import Sequence
from pathlib import Path

import click

from pitbook.errors import InvalidError
from pitbook.integrity.keyring import read_public_keys
from pitbook.integrity.signing import PublicKey

_MAX_KEY_BYTES = 1 << 20
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def read_keys(_ctx: object, _param: object, given: Sequence[str]) -> list[PublicKey]:
    keys = []
    for each in given:
        text, name = each, "The key"
        if "-----BEGIN" not in each:
            with Path(each).open("rb") as file:
                text, name = file.read(_MAX_KEY_BYTES).decode("latin-1").replace("\0", ""), each
        try:
            found = read_public_keys(text)
        except ValueError:
            found = []
        if not found:
            raise InvalidError(f"{name} holds no Ed25519 public key. Get one with: pitbook key")
        keys += found
    return keys


keys_option = click.option(
    "--key",
    "keys",
    metavar="PEM",
    multiple=True,
    callback=read_keys,
    help="A file of public keys to trust, as `pitbook key` prints them. May be repeated.",
)
