"""The alerts whose evidence overlaps the day."""

from pitbook.alerts.queries import alerts_between
from pitbook.alerts.view import show_alert
from pitbook.compliance.document.section import Attention, Column, Layout, Row, Section
from pitbook.compliance.sections import columns
from pitbook.compliance.sections.source import Source
from pitbook.words import ENGLISH, LANGUAGES, Words, later

_TRANSLATED = {f"message_{language}": language for language in LANGUAGES if language != ENGLISH}


def _read(source: Source) -> list[Row]:
    return [
        {**show_alert(alert), **{name: alert.message(lang) for name, lang in _TRANSLATED.items()}}
        for alert in alerts_between(source.connection, source.start, source.end)
    ]


def _say_message(row: Row, words: Words) -> str:
    return str(row.get(f"message_{words.language}") or row["message"])


ALERTS = Section(
    name="alerts",
    heading=later("Alerts"),
    key=("id",),
    columns={
        "id": columns.ID,
        "kind": columns.KIND,
        "table": columns.TABLE,
        "dealer": columns.DEALER,
        "player": columns.PLAYER,
        "from": columns.FROM,
        # An alert runs on after the day.
        "to": Column("moment", later("To"), drifts=True),
        "status": columns.STATUS,
        **dict.fromkeys(("message", *_TRANSLATED), columns.MESSAGE),
    },
    read=_read,
    changed_by="alert",
    layouts=[
        Layout(
            "id from to table message status", cells={"message": _say_message}, prose=["message"]
        )
    ],
    attention=[Attention("alerts", later("Alerts"), lambda row: row["status"] != "dismissed")],
)
