"""The day's rounds that are still open, or held."""

from collections.abc import Iterator

from pitbook.compliance.document.section import Attention, Layout, Row, Section, size
from pitbook.compliance.sections import columns
from pitbook.compliance.sections.source import Source
from pitbook.rounds.of_day import rounds_with_status
from pitbook.words import later

_HOLDING = ("card_changed", "dealer_stood_early", "incomplete", "illegal_split")


def _read(source: Source) -> Iterator[Row]:
    for found in rounds_with_status(source.connection, source.day, "open", "held"):
        held_for = next((code for code in _HOLDING if code in found.findings), None)
        for staked in found.read_stakes():
            yield columns.of_round(found) | {
                "status": found.status,
                "code": held_for if found.status == "held" else None,
                "currency": staked.unit.code,
                "staked": staked,
            }


OPEN_ROUNDS = Section(
    name="open_rounds",
    heading=later("Open and held rounds"),
    key=("table", "round"),
    columns={
        **columns.OF_A_ROUND,
        "status": columns.STATUS,
        "code": columns.CODE,
        "dealer": columns.DEALER,
        "currency": columns.CURRENCY,
        "staked": columns.STAKED,
    },
    read=_read,
    layouts=[Layout("at table round status code dealer currency staked")],
    attention=[Attention("open_rounds", later("Open and held rounds"), once_for="table round")],
    weight=lambda row: size(row, "staked"),
)
