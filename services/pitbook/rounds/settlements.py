"""Verdicts as events, in a companion stream: a worker never holds a table's own lock."""

from collections.abc import Sequence

import msgspec

from pitbook.log.database import Connection
from pitbook.log.reading import read_topics_across
from pitbook.log.records import Entry
from pitbook_domain.canonical import canonical
from pitbook_domain.events import FORMAT_VERSION
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.round.judge import judge
from pitbook_domain.round.reckoning import judged_through
from pitbook_domain.round.verdict import JUDGE_VERSION, Verdict
from pitbook_domain.streams import settlement_stream

ROUND_SETTLED = "round_settled"


class RoundSettled(msgspec.Struct, tag_field="type", tag=ROUND_SETTLED, gc=False):
    table: str
    round: str
    # The last position in the table's stream that was judged.
    through: int
    verdict: Verdict
    judge: int = JUDGE_VERSION
    v: int = FORMAT_VERSION

    def entry(self, suffix: str = "") -> Entry:
        """A `suffix` tells a settlement apart from an earlier one of the same events."""
        return (f"{self.round}@{self.through}{suffix}", ROUND_SETTLED, self.round, canonical(self))


# Not strict, because canonical JSON writes its largest integers as text.
read_settlement = msgspec.json.Decoder(RoundSettled, strict=False).decode


class Settlements:
    """Gives the verdict that the log holds for a round's events, and judges only new ones."""

    def __init__(self, connection: Connection, rounds: Sequence[tuple[str, str]]) -> None:
        """`rounds` are the (table, round) that will be asked about."""
        wanted = [(settlement_stream(table), round) for table, round in rounds]
        stored = (read_settlement(r.body) for r in read_topics_across(connection, wanted))
        # Where the same events were settled again, the later settlement stands.
        self._verdicts = {(s.table, s.round, s.through): s.verdict for s in stored}
        self.new: list[RoundSettled] = []

    def verdict_of(self, dossier: Dossier) -> Verdict:
        key = (dossier.table, dossier.round, judged_through(dossier))
        verdict = self._verdicts.get(key)
        if verdict is None:
            verdict = self._verdicts[key] = judge(dossier)
            if verdict.status != "open":
                self.new.append(RoundSettled(*key, verdict))
        return verdict

    def entries(self) -> dict[str, list[Entry]]:
        entries: dict[str, list[Entry]] = {}
        for settled in self.new:
            entries.setdefault(settlement_stream(settled.table), []).append(settled.entry())
        return entries
