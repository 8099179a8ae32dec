"""Verdicts as events, in a companion stream: a worker never holds a table's own lock."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Self

from msgspec import structs

from pitbook.log.database import Connection
from pitbook.log.reading import read_topics_across
from pitbook.log.records import Entry
from pitbook_domain.canonical import canonical
from pitbook_domain.catalogue import Affects, Stored, decode
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.round.judge import judge
from pitbook_domain.round.reckoning import Reckoning, judged_through, reckon
from pitbook_domain.round.verdict import JUDGE_VERSION, Verdict
from pitbook_domain.streams import SETTLED, settlement_stream

ROUND_SETTLED = "round_settled"
# All that an event after a round's end can add to its verdict.
_OF_LATE_EVENTS = ("stray_event", "impossible_card", "out_of_order")


class RoundSettled(Stored, tag=ROUND_SETTLED):
    STREAMS = (SETTLED,)
    AFFECTS = Affects.NOTHING

    table: str
    round: str
    # The last position in the table's stream that was judged.
    through: int
    verdict: Verdict
    judge: int = JUDGE_VERSION

    def entry(self) -> Entry:
        return (f"{self.round}@{self.through}", ROUND_SETTLED, self.round, canonical(self))


def read_settlement(body: bytes) -> RoundSettled:
    return decode(body, RoundSettled)


class Settlements:
    """Gives the verdict that the log holds for a round's events, and judges only new ones."""

    def __init__(self, connection: Connection, rounds: Sequence[tuple[str, str]]) -> None:
        """`rounds` are the (table, round) that will be asked about."""
        wanted = [(settlement_stream(table), round) for table, round in rounds]
        self._hold(record.body for record in read_topics_across(connection, wanted))

    @classmethod
    def among(cls, bodies: Iterable[bytes]) -> Self:
        """With no database, from the bodies of settlements in their order."""
        settlements = cls.__new__(cls)
        settlements._hold(bodies)
        return settlements

    def _hold(self, bodies: Iterable[bytes]) -> None:
        self._stored: dict[tuple[str, str], dict[int, Verdict]] = defaultdict(dict)
        for settled in map(read_settlement, bodies):
            # Where the same events were settled twice, the later settlement stands.
            self._stored[settled.table, settled.round][settled.through] = settled.verdict
        self.new: list[RoundSettled] = []

    def reckon(self, dossier: Dossier) -> Reckoning:
        stored = self._stored.get((dossier.table, dossier.round))
        ended = {seq for seq, verdict in stored.items() if verdict.ended} if stored else ()
        return reckon(dossier, self._verdict_of, ended)

    def before(self, table: str, rounds: Iterable[str], seq: int) -> dict[str, list[Verdict]]:
        """For each round that has any, the verdicts on its events before `seq`, oldest first."""
        return {
            round: [stored[through] for through in sorted(stored) if through < seq]
            for round in rounds
            if (stored := self._stored.get((table, round)))
        }

    def entries(self) -> dict[str, list[Entry]]:
        entries: dict[str, list[Entry]] = {}
        for settled in self.new:
            entries.setdefault(settlement_stream(settled.table), []).append(settled.entry())
        return entries

    def _verdict_of(self, dossier: Dossier) -> Verdict:
        stored, through = self._stored[dossier.table, dossier.round], judged_through(dossier)
        if through in stored:
            return stored[through]
        verdict = judge(dossier)
        following = min((seq for seq in stored if seq > through), default=0) if stored else 0
        if following and verdict.ended and verdict.ended == stored[following].ended:
            return _before_late_events(stored[following], verdict)
        if verdict.status != "open":
            stored[through] = verdict
            self.new.append(RoundSettled(dossier.table, dossier.round, through, verdict))
        return verdict


def _before_late_events(stored: Verdict, judged_now: Verdict) -> Verdict:
    """A round that was settled together with late events had the same money before they came."""
    findings = [
        finding
        for finding in stored.findings
        if finding.code not in _OF_LATE_EVENTS or finding in judged_now.findings
    ]
    return structs.replace(stored, findings=findings)
