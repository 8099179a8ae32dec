"""Settings: a `PITBOOK_*` variable first, then `pitbook.toml` in the data folder."""

import os
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import time
from functools import cached_property
from pathlib import Path
from typing import Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tzlocal

from pitbook.errors import InvalidError
from pitbook_domain.errors import quoted
from pitbook_domain.gaming_day import Calendar

PREFIX = "PITBOOK_"
FILE_NAME = "pitbook.toml"


@dataclass(frozen=True)
class Settings:
    data: Path
    # By lower-case name without the prefix. Each capability reads and checks its own.
    values: Mapping[str, str] = field(default_factory=dict, repr=False)
    # The names among them that no variable gave.
    from_file: frozenset[str] = field(default=frozenset(), repr=False, compare=False)

    @classmethod
    def load(cls, data: Path | None = None) -> Self:
        given = {
            name.removeprefix(PREFIX).lower(): value
            for name, value in os.environ.items()
            if name.startswith(PREFIX) and value
        }
        data = (data or Path(given.get("data") or default_folder())).expanduser().absolute()
        given.pop("data", None)
        filed = _read_file(data / FILE_NAME)
        return cls(data, filed | given, frozenset(filed.keys() - given.keys()))

    def but(self, **values: str) -> Self:
        from_file = self.from_file.difference(values)
        return replace(self, values={**self.values, **values}, from_file=from_file)

    def environment(self) -> dict[str, str]:
        """The variables that give another process these same settings."""
        named = {**self.values, "data": str(self.data)}
        return {PREFIX + name.upper(): value for name, value in named.items()}

    def make_folder(self) -> None:
        try:
            self.data.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InvalidError(f"Cannot write to {self.data}: {error.strerror}.") from None

    def write_first_file(self, calendar: Calendar | None = None) -> None:
        """Note the calendar, for `audit`, which opens no book, and for a book that has none yet."""
        calendar = calendar or self.calendar
        self.make_folder()
        try:
            with suppress(FileExistsError), (self.data / FILE_NAME).open("x") as file:
                file.write(f'timezone = "{calendar.zone.key}"\n')
                file.write(f'day_starts = "{calendar.day_starts:%H:%M}"\n')
        except OSError as error:
            raise InvalidError(f"Cannot write to {self.data}: {error.strerror}.") from None

    def text(self, name: str, default: str = "") -> str:
        return self.values.get(name, default)

    def number(self, name: str, default: int) -> int:
        text = self.text(name, str(default))
        if not (text.isascii() and text.isdigit()):
            raise self.refusal(name, "Give a whole number.")
        return int(text)

    def flag(self, name: str, default: bool = False) -> bool:
        text = self.text(name, str(default)).lower()
        if text not in ("true", "yes", "1", "false", "no", "0"):
            raise self.refusal(name, "Give true or false.")
        return text in ("true", "yes", "1")

    def refusal(self, name: str, advice: str) -> InvalidError:
        return InvalidError(f"{PREFIX}{name.upper()} is {quoted(self.text(name))}. {advice}")

    @property
    def database_url(self) -> str:
        return self.text("database_url")

    @property
    def redis_url(self) -> str:
        return self.text("redis_url")

    @property
    def casino(self) -> str:
        return self.text("casino", "Casino")

    @property
    def host(self) -> str:
        return self.text("host", "127.0.0.1")

    @property
    def port(self) -> int:
        return self.number("port", 8000)

    @property
    def key_file(self) -> Path:
        return Path(self.text("key_file") or self.data / "keys" / "signing.pem").expanduser()

    @property
    def seals_folder(self) -> Path:
        return Path(self.text("seals_folder") or self.data / "seals").expanduser()

    @cached_property
    def calendar(self) -> Calendar:
        """What the settings ask for. An open book's own is `Book.calendar`."""
        try:
            zone = ZoneInfo(self.text("timezone") or _machine_zone())
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise self.refusal("timezone", "Give a zone such as Europe/Paris.") from None
        try:
            hour, minute, *seconds = map(int, self.text("day_starts", "06:00").split(":"))
            if not any(seconds):
                return Calendar(zone, time(hour, minute))
        except ValueError:
            pass
        raise self.refusal("day_starts", "Give a time such as 06:00.")


def default_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share").expanduser() / "pitbook"


def _machine_zone() -> str:
    try:
        return tzlocal.get_localzone_name() or "UTC"
    except ZoneInfoNotFoundError:
        return "UTC"


def _read_file(path: Path) -> dict[str, str]:
    try:
        # Fractions stay text, so that an amount never passes through a float.
        found = tomllib.loads(path.read_text(encoding="utf-8-sig"), parse_float=str)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise InvalidError(f"Cannot read {path}: {error}.") from None
    return {
        name.lower(): ",".join(map(str, value)) if isinstance(value, list) else str(value)
        for name, value in found.items()
    }
