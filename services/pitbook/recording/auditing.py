"""Judging a checked file with no server, by the same fold and the same judge as the worker."""

from collections.abc import Iterator

from pitbook.recording.checking import BATCH_ROWS
from pitbook.recording.scratch import Scratch
from pitbook_domain.book_events import read_event
from pitbook_domain.origin import dossier_from, write_origin
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.round.reckoning import Reckoning, rejudge
from pitbook_domain.station import Station
from pitbook_domain.streams import TABLE, name_of
from pitbook_domain.table import TableFold, TableState, first_state


def judge_scratch(scratch: Scratch) -> Iterator[Reckoning]:
    """Every round, in the order in which they began. The last row may still change the first."""
    states: dict[str, TableState] = {}
    for kept in scratch.batches(BATCH_ROWS):
        folds: dict[str, TableFold] = {}
        for seq, _, stream, body in kept:
            if stream.startswith(TABLE):
                event = read_event(body, seq)
                if stream not in folds:
                    state = states[stream] = states.get(stream) or first_state(event)
                    past = _ScratchPast(scratch, stream, seq, state)
                    folds[stream] = TableFold(name_of(stream), state, past)
                folds[stream].apply(event)
        scratch.keep_origins(
            (dossier.events[0].seq, stream, round, write_origin(dossier))
            for stream, fold in folds.items()
            for round, dossier in fold.dossiers.items()
        )
    for stream, round, origin in scratch.origins():
        yield rejudge(_dossier(scratch, stream, round, origin, scratch.size + 1))


def _dossier(scratch: Scratch, stream: str, round: str, origin: bytes, before: int) -> Dossier:
    return dossier_from(origin, name_of(stream), round, scratch.round_events(stream, round, before))


class _ScratchPast:
    def __init__(self, scratch: Scratch, stream: str, before: int, state: TableState) -> None:
        self._scratch = scratch
        self._stream = stream
        self._before = before
        self._state = state

    def dossier(self, round: str) -> Dossier | None:
        origin = self._scratch.origin(self._stream, round)
        if origin is None:
            return None
        return _dossier(self._scratch, self._stream, round, origin, self._before)

    def station(self, through_seq: int) -> Station:
        """A file holds no amendments, so nothing can have corrected it."""
        return self._state.station
