"""What the demo notes in its data folder: when it began, how far it is loaded, and its logins."""

import os
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from pitbook.errors import InvalidError

FILE_NAME = "demo.json"


class Login(msgspec.Struct):
    token: str
    password: str


class DemoState(msgspec.Struct):
    began: datetime
    # So that a start that was interrupted is taken up where it stopped.
    done: list[str] = []
    logins: dict[str, Login] = {}

    @classmethod
    def read(cls, folder: Path) -> "DemoState":
        try:
            return msgspec.json.decode((folder / FILE_NAME).read_bytes(), type=cls)
        except FileNotFoundError:
            return cls(datetime.now(UTC).replace(microsecond=0))
        except msgspec.DecodeError:
            raise InvalidError(f"The demo is damaged. Delete {folder} to begin again.") from None

    def write(self, folder: Path) -> None:
        draft = folder / f"{FILE_NAME}.new"
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(msgspec.json.format(msgspec.json.encode(self)))
        draft.replace(folder / FILE_NAME)
