"""Folding a round's events over the table, in order of arrival."""

from collections.abc import Callable, Sequence
from typing import Any

from pitbook_domain import events as sent
from pitbook_domain.round import betting, dealing, moves
from pitbook_domain.round.play import Play
from pitbook_domain.rules import Rules


def _end(play: Play, event: sent.RoundEnded | sent.RoundVoided) -> None:
    if not play.betting_closed:
        betting.close_betting(play)
    play.end = event


# Payouts and amendments are not play, and have no entry.
_STEPS: dict[type, Callable[[Play, Any], None]] = {
    sent.BetPlaced: betting.place,
    sent.BetWithdrawn: betting.withdraw,
    sent.InsuranceTaken: betting.insure,
    sent.InsuranceDeclined: betting.decline_insurance,
    sent.EvenMoneyTaken: betting.take_even_money,
    sent.CardDealt: dealing.deal,
    sent.CardRevealed: dealing.reveal,
    sent.Hit: moves.hit,
    sent.Stood: moves.stand,
    sent.Doubled: moves.double,
    sent.Split: moves.split,
    sent.Surrendered: moves.surrender,
    sent.RoundEnded: _end,
    sent.RoundVoided: _end,
}


def advance(play: Play, events: Sequence[sent.RoundEvent]) -> Play:
    for event in events:
        step = _STEPS.get(type(event))
        if step is None:
            continue
        if play.end is None:
            step(play, event)
        elif not _repeats_the_end(event, play.end):
            play.flag("stray_event", event.id, "after_end")
    return play


def fold(rules: Rules, events: Sequence[sent.RoundEvent]) -> Play:
    play = advance(Play(rules), events)
    if play.learned:
        # Moves made on cards that were named only when revealed can now be judged.
        return advance(Play(rules, play.learned), events)
    return play


def _repeats_the_end(event: sent.RoundEvent, end: sent.RoundEvent) -> bool:
    return isinstance(event, sent.RoundEnded) or type(event) is type(end)
