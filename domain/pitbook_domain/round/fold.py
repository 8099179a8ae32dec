"""Folding a round's events over the table, in order of arrival."""

from collections.abc import Callable, Sequence
from typing import Any

from pitbook_domain import events as sent
from pitbook_domain.cards import Card
from pitbook_domain.round import betting, dealing, moves
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.play import Play
from pitbook_domain.round.shared import take_step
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
    sent.CashedOut: betting.cash_out,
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
        if play.end is not None:
            if not _repeats_the_end(event, play.end):
                play.flag("stray_event", event.id, "after_end")
        elif play.shared and isinstance(event, sent.BoxEvent) and _is_play_on_one_box(event):
            take_step(play, event, step)
        else:
            step(play, event)
    return play


def fold(rules: Rules, events: Sequence[sent.RoundEvent]) -> Play:
    """Under bare rules. A round of the book has a setup: use `fold_at`."""
    return fold_at(Setup("", rules), events)


def fold_at(setup: Setup, events: Sequence[sent.RoundEvent]) -> Play:
    play = advance(play_at(setup, {}), events)
    if play.learned:
        # Moves made on cards that were named only when revealed can now be judged.
        return advance(play_at(setup, play.learned), events)
    return play


def play_at(setup: Setup, learned: dict[str, Card]) -> Play:
    return Play(setup.rules, learned, unit=setup.unit, shared=setup.shared)


def _is_play_on_one_box(event: sent.BoxEvent) -> bool:
    if getattr(event, "to", None) == "dealer" or getattr(event, "boxes", None):
        return False
    return type(event) is not sent.BetPlaced


def _repeats_the_end(event: sent.RoundEvent, end: sent.RoundEvent) -> bool:
    return isinstance(event, sent.RoundEnded) or type(event) is type(end)
