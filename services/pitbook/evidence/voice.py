"""How one document says things: its language, and the casino's clock."""

import tomllib
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from babel.dates import format_datetime

from pitbook_domain.round.wording import Wording

LANGUAGES = ("en", "fr")


@cache
def _phrases(lang: str) -> dict[str, str]:
    words: dict[str, Any] = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
    groups = {name: group for name, group in words.items() if isinstance(group, dict)}
    flat = {name: pair for name, pair in words.items() if name not in groups}
    flat |= {f"{name}.{key}": pair for name, group in groups.items() for key, pair in group.items()}
    # French puts a space before a colon and inside quotation marks, where no line may break.
    return {
        key: pair[LANGUAGES.index(lang)]
        .replace(" :", "\xa0:")
        .replace(" »", "\xa0»")
        .replace("« ", "«\xa0")
        for key, pair in flat.items()
    }


class Voice:
    def __init__(self, lang: str, timezone: str) -> None:
        self.lang = lang if lang in LANGUAGES else LANGUAGES[0]
        self.phrases = _phrases(self.lang)
        self._zone = ZoneInfo(timezone)

    def __call__(self, key: str, /, **values: object) -> str:
        return self.phrases[key].format_map(values)

    def wording(self, currency: str) -> Wording:
        return Wording(self.lang, currency)

    def amount(self, text: str | None) -> str:
        if text is None:
            return "—"
        return text.replace("-", "−").replace(".", "," if self.lang == "fr" else ".")

    def moment(self, at: datetime | str, pattern: str = "d MMM y HH:mm:ss") -> str:
        moment = datetime.fromisoformat(at) if isinstance(at, str) else at
        return str(format_datetime(moment.astimezone(self._zone), pattern, locale=self.lang))

    def facts(self, **values: object) -> list[tuple[str, str]]:
        """Each value that is given, after its label."""
        return [(self(f"label.{name}"), str(v)) for name, v in values.items() if v is not None]
