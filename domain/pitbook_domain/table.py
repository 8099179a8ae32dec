"""The fold over a table's stream. It sorts events into rounds, and adds to each what only the
table can see: the setup that it began under, that play moved on without it, an impossible card.
"""

from datetime import datetime
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from pitbook_domain.book_events import RoundAmended, TableAmended
from pitbook_domain.events import (
    BetPlaced,
    CardBurned,
    CardDealt,
    CardRevealed,
    Event,
    RoundEnded,
    RoundEvent,
    RoundRebuilt,
    RoundVoided,
    ShoeShuffled,
    TableClosed,
    TableOpened,
)
from pitbook_domain.round.dossier import Dossier, Mark, Pause
from pitbook_domain.round.rebuilt import is_rebuilt, setup_from
from pitbook_domain.round.reuse import LONGEST_REST
from pitbook_domain.rules import Rules
from pitbook_domain.shoe import Shoe
from pitbook_domain.station import Station, opened

# A few say all there is to say about a round, and each costs a copy of those before.
MAX_IMPOSSIBLE = 64


# Of bets that came after the table's move, one to a run of bets is enough to tell of it.
_MAX_AFTER_A_MOVE = 64


class Move(Struct, frozen=True, array_like=True):
    """The table opened, closed, or dealt the first card of a `round`."""

    seq: int
    at: datetime
    round: str | None = None


class TableState(Struct, omit_defaults=True):
    """All that the fold carries from one batch to the next."""

    station: Station
    # None before the table's first shuffle.
    shoe: Shoe | None = None
    in_play: str | None = None
    # Rounds that have neither a card nor an end, each with the `seq` of its first event.
    waiting: dict[str, int] = {}
    # Impossible cards burned between rounds, which tell on the next.
    burned: tuple[Mark, ...] = ()
    # The times below tell an event that is merely late from one that moves the table on.
    first_opened: datetime | None = None
    # The latest move, and the latest time of a round's first event or a face-down card.
    moved: Move | None = None
    last_played: datetime | None = None
    # When the round in play took the table.
    in_play_since: datetime | None = None
    # The gaming day of the latest opening.
    opened_on: str = ""

    def is_unfinished(self, round: str) -> bool:
        return round == self.in_play or round in self.waiting


class Past(Protocol):
    """What came before the events that a fold is given."""

    def dossier(self, round: str) -> Dossier | None: ...

    def station(self, through_seq: int) -> Station: ...


def first_state(event: Event) -> TableState:
    if not isinstance(event, TableOpened):
        raise ValueError(f"A table's stream starts with table_opened, not {event.type}.")
    return TableState(opened(event), first_opened=event.at, opened_on=event.gaming_day)


class TableFold:
    def __init__(self, table: str, state: TableState, past: Past) -> None:
        self.table = table
        self.state = state
        # The rounds that these events changed, in the order first met.
        self.dossiers: dict[str, Dossier] = {}
        self.rules_met: list[Rules] = []
        self._past = past
        self._ended: set[str] = set()
        self._dealt: set[str] = set()

    def apply(self, event: Event) -> None:
        if type(event) is not CardDealt and not isinstance(event, RoundEvent):
            self._between_rounds(event)
            return
        dossier = self.dossiers.get(event.round) or self._recall(event.round) or self._begin(event)
        dossier.events.append(event)
        if type(event) is CardDealt:
            self._deal(dossier, event)
        elif type(event) is BetPlaced:
            if event.round not in self.state.waiting or self._has_rested(dossier):
                self._note_if_after_a_move(dossier, event)
        elif type(event) is CardRevealed:
            if self.state.shoe is not None and event.round == self.state.in_play:
                lacking = self.state.shoe.reveal(event, dossier.setup.rules.decks)
                _mark_impossible(dossier, event, lacking)
        elif type(event) is RoundEnded or type(event) is RoundVoided:
            self._ended.add(event.round)
            self._finish(event.round)
        elif type(event) is RoundAmended:
            self._recount(event)
            if event.setup is not None:
                self.rules_met.append(event.setup.rules)

    def _recount(self, amendment: RoundAmended | TableAmended) -> None:
        if amendment.dealt is not None:
            self.state.shoe = self.state.shoe or Shoe()
            self.state.shoe.recount(amendment.dealt)

    def _recall(self, round: str) -> Dossier | None:
        dossier = self._past.dossier(round)
        if dossier is not None:
            self.dossiers[round] = dossier
            kinds = set(map(type, dossier.events))
            if RoundEnded in kinds or RoundVoided in kinds:
                self._ended.add(round)
            if CardDealt in kinds:
                self._dealt.add(round)
        return dossier

    def _begin(self, event: RoundEvent) -> Dossier:
        dossier = Dossier(self.table, event.round, setup_from(self.state.station.setup, event), [])
        self.dossiers[event.round] = dossier
        if type(event) is RoundRebuilt:
            self.state.waiting[event.round] = event.seq
        elif event.is_sent:
            state = self.state
            # An idle table takes its time, so one round dated ahead blocks no later closer.
            latest = state.last_played if state.in_play or state.waiting else None
            state.last_played = max(event.at, latest or event.at)
            state.waiting[event.round] = event.seq
            if state.first_opened and event.at < state.first_opened:
                dossier.table_opened = state.first_opened
        return dossier

    def _has_rested(self, dossier: Dossier) -> bool:
        """Bets on a later round may wait through other rounds, but not for long over an opening."""
        moved, events = self.state.moved, dossier.events
        if len(events) < 2 or moved is None or moved.round is not None:
            return False
        return events[-2].at <= moved.at and events[-1].at - events[-2].at > LONGEST_REST

    def _note_if_after_a_move(self, dossier: Dossier, bet: BetPlaced) -> None:
        moved, noted = self.state.moved, dossier.after_a_move
        if moved is None or moved.round == bet.round or moved.seq < dossier.events[0].seq:
            return
        is_next_of_a_run = noted and type(dossier.events[-2]) is BetPlaced
        if bet.at > moved.at and not is_next_of_a_run and len(noted) < _MAX_AFTER_A_MOVE:
            dossier.after_a_move += (bet.id,)

    def _move(self, event: Event, round: str | None = None) -> None:
        if self.state.moved is None or event.at >= self.state.moved.at:
            self.state.moved = Move(event.seq, event.at, round)

    def _deal(self, dossier: Dossier, event: CardDealt) -> None:
        state = self.state
        if event.face_down:
            state.last_played = max(event.at, state.last_played or event.at)
        if event.round != state.in_play:
            if is_rebuilt(dossier):
                return
            if self._takes_the_table(event):
                if state.in_play and state.in_play_since and event.at < state.in_play_since:
                    self._dealt.add(event.round)
                else:
                    self._put_in_play(dossier, event)
        if state.shoe is not None and (
            lacking := state.shoe.deal(event, dossier.setup.rules.decks)
        ):
            _mark_impossible(dossier, event, lacking)

    def _takes_the_table(self, event: CardDealt) -> bool:
        """A face-down card reopens an abandoned round, because a held round shows its cards."""
        if event.round in self._ended:
            return False
        return event.round not in self._dealt or event.face_down

    def _put_in_play(self, dossier: Dossier, event: CardDealt) -> None:
        state, began = self.state, dossier.events[0].seq
        if type(dossier.events[0]) is RoundAmended:
            return
        # Bets on later rounds may be taken early, so those go on waiting.
        self._abandon([round for round, seq in state.waiting.items() if seq < began], event)
        self._move(event, event.round)
        state.in_play_since = event.at
        if event.round not in self._dealt and dossier.setup.shoe != state.station.setup.shoe:
            dossier.setup = replace(dossier.setup, shoe=state.station.setup.shoe)
        self._dealt.add(event.round)
        state.waiting.pop(event.round, None)
        if dossier.abandoned is not None:
            dossier.pauses += (Pause(dossier.abandoned, event.seq),)
        state.in_play, dossier.abandoned = event.round, None
        if state.shoe is not None:
            state.shoe.face_down.clear()
        dossier.impossible += state.burned
        state.burned = ()

    def _abandon(self, waiting: list[str], cause: Event) -> None:
        in_play = self.state.in_play
        for round in waiting if in_play is None else [in_play, *waiting]:
            dossier = self.dossiers.get(round) or self._recall(round)
            if dossier and round != in_play and dossier.events[0].at > cause.at:
                continue
            self._finish(round)
            if dossier:
                dossier.abandoned = Mark(cause.id, cause.seq)

    def _finish(self, round: str) -> None:
        self.state.waiting.pop(round, None)
        if self.state.in_play == round:
            self.state.in_play = None

    def _between_rounds(self, event: Event) -> None:
        state = self.state
        before = state.station.setup.rules
        if isinstance(event, TableClosed) and self._is_behind_the_table(event):
            return
        if isinstance(event, TableOpened | TableClosed):
            self._move(event)
        if isinstance(event, TableOpened):
            state.opened_on = max(state.opened_on, event.gaming_day)
        if isinstance(event, TableAmended):
            was, now = self._past.station(event.seq - 1), self._past.station(event.seq)
            is_open = state.station.is_open if was.is_open == now.is_open else now.is_open
            state.station = replace(now, is_open=is_open)
            self._recount(event)
        else:
            state.station = state.station.after(event)
        if state.station.setup.rules is not before:
            self.rules_met.append(state.station.setup.rules)
        if isinstance(event, ShoeShuffled):
            state.shoe, state.burned = Shoe(), ()
        elif isinstance(event, TableClosed):
            self._abandon(list(state.waiting), event)
        elif isinstance(event, CardBurned) and event.card and state.shoe is not None:
            self._burn(event, state.shoe.take(event.card, state.station.setup.rules.decks))

    def _is_behind_the_table(self, closer: TableClosed) -> bool:
        """Last night's closer, keyed in today, belongs to a count and closes nothing."""
        state = self.state
        times = (
            state.last_played,
            state.moved.at if state.moved and not state.moved.round else None,
        )
        if any(closer.at < at for at in times if at is not None):
            return True
        # The count sheet dates it now unless told otherwise, so its day may be all that tells.
        return closer.day is not None and str(closer.day) < self._day_under_way()

    def _day_under_way(self) -> str:
        """The gaming day of the latest opening, or of the round in play if that is later."""
        round = self.state.in_play
        dossier = None if round is None else self.dossiers.get(round) or self._recall(round)
        return max(self.state.opened_on, dossier.events[0].gaming_day if dossier else "")

    def _burn(self, event: CardBurned, lacking: str | None) -> None:
        state = self.state
        if lacking is None:
            return
        if state.in_play is None:
            state.burned = (*state.burned, Mark(event.id, event.seq, lacking))[:MAX_IMPOSSIBLE]
        elif dossier := self.dossiers.get(state.in_play) or self._recall(state.in_play):
            _mark_impossible(dossier, event, lacking)


def _mark_impossible(dossier: Dossier, event: Event, lacking: str | None) -> None:
    if lacking is not None and len(dossier.impossible) < MAX_IMPOSSIBLE:
        dossier.impossible += (Mark(event.id, event.seq, lacking),)
