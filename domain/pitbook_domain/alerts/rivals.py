"""The other house rules that a table might be following, and how each would show in a round."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pitbook_domain.alerts.played import Played
from pitbook_domain.alerts.streaks import Wager
from pitbook_domain.cards import Card, count, is_ace
from pitbook_domain.round.verdict import Line
from pitbook_domain.rules import Rules

# An honest dealer slips into another rule in at most 2% of the rounds that turn on it...
_ON_OCCASION = [Wager(0.02, suspected) for suspected in (0.4, 0.9)]
# ...or that may have, as when any split might have been doubled...
_ON_SOME_OCCASIONS = [Wager(0.02, suspected) for suspected in (0.12, 0.4, 0.9)]
# ...or, where a round does not show even that, in 0.2% of all rounds.
_IN_ANY_ROUND = [Wager(0.002, suspected) for suspected in (0.015, 0.08)]

Occasion = Callable[[Played], bool]
# What the other rule would pay on a line, or None where it is the same as the table's.
OtherPay = Callable[[Line, Rules], int | None]


class Rival(NamedTuple):
    # Whether a round followed the other rule, or None if it gave no occasion to.
    fits: Callable[[Played], bool | None]
    wagers: list[Wager]


def _play(
    occasion: Occasion, code: str, why: str | None = None, wagers: list[Wager] = _ON_OCCASION
) -> Rival:
    def fits(played: Played) -> bool | None:
        if not occasion(played):
            return None
        return any(f.code == code and why in (None, f.why) for f in played.findings)

    return Rival(fits, wagers)


def _pay(other_pay: OtherPay) -> Rival:
    def fits(played: Played) -> bool | None:
        fitting = []
        for bet, excess in played.excesses():
            others = ((other_pay(line, played.setup.rules), line) for line in bet.lines)
            if change := sum(pay - (ln.owed or 0) for pay, ln in others if pay is not None):
                fitting.append(_is_about(excess, change))
        return any(fitting) if fitting else None

    return Rival(fits, _ON_OCCASION)


def _is_about(excess: int, change: int) -> bool:
    """A dealer who follows another ratio also rounds it to the chips in the tray."""
    return abs(excess - change) * 5 <= abs(change)


def _always(played: Played) -> bool:
    return True


def _is_soft_17(cards: list[Card]) -> bool:
    return count(cards) == (17, True)


def _dealer_played(played: Played) -> bool:
    dead = ("bust", "surrender", "blackjack", "even_money")
    return any(hand.outcome not in dead for hand in played.sheet.hands)


def _ended_on_soft_17(played: Played) -> bool:
    return _is_soft_17(played.sheet.dealer) and _dealer_played(played)


def _reached_soft_17(played: Played) -> bool:
    cards = played.sheet.dealer
    on_the_way = any(_is_soft_17(cards[:drawn]) for drawn in range(2, len(cards) + 1))
    return on_the_way and _dealer_played(played)


def _ended_on_hard_17(played: Played) -> bool:
    return count(played.sheet.dealer) == (17, False) and _dealer_played(played)


def _dealer_had_blackjack(played: Played) -> bool:
    return count(played.sheet.dealer[:2]).total == 21


def _dealer_showed_ace(played: Played) -> bool:
    return any(map(is_ace, played.sheet.dealer[:1]))


def _had_split(played: Played) -> bool:
    return any(hand.hand > 1 for hand in played.sheet.hands)


def _split_aces(played: Played) -> bool:
    return any(hand.hand > 1 and any(map(is_ace, hand.cards[:1])) for hand in played.sheet.hands)


def _reached_most_hands(played: Played) -> bool:
    return any(hand.hand >= played.setup.rules.max_hands for hand in played.sheet.hands)


def _blackjack_at(pays: int, to: int, line: Line, rules: Rules) -> int | None:
    if line.why not in ("blackjack", "blackjack_beats"):
        return None
    return line.staked + rules.winnings(line.staked, pays, to)


def _split_21_as_blackjack(line: Line, rules: Rules) -> int | None:
    return line.staked + rules.blackjack_winnings(line.staked) if line.why == "split_21" else None


def _taken(why: str, line: Line, rules: Rules) -> int | None:
    return 0 if line.why == why else None


def _surrendered_in_time(line: Line, rules: Rules) -> int | None:
    return rules.winnings(line.staked, 1, 2) if line.why == "late_surrender" else None


def _surrendered_too_late(played: Played) -> bool | None:
    return _TAKES_SURRENDERS.fits(played) if _dealer_had_blackjack(played) else None


def _insurance_at(pays: int, to: int, line: Line, rules: Rules) -> int | None:
    if line.why != "insurance_won":
        return None
    return line.staked + rules.winnings(line.staked, pays, to)


def _returns_second_stakes(played: Played) -> bool | None:
    excesses = played.excesses()
    if not excesses or not _dealer_had_blackjack(played):
        return None
    return any(0 < excess < bet.staked and not bet.owed for bet, excess in excesses)


def _mispays_side_bets(played: Played) -> bool | None:
    pay_tables = played.setup.rules.side_bets
    winners = [
        bool(excess)
        for bet, excess in played.excesses()
        if any(line.owed and pay_tables.get(line.kind) for line in bet.lines)
    ]
    return any(winners) if winners else None


_TAKES_SURRENDERS = _pay(partial(_taken, "surrender"))

RIVALS: dict[str, Rival] = {
    "hits_soft_17": _play(_ended_on_soft_17, "dealer_drew_on_stand"),
    "stands_on_soft_17": _play(_reached_soft_17, "dealer_stood_early", "soft_17"),
    "hits_hard_17": _play(_ended_on_hard_17, "dealer_drew_on_stand"),
    "no_peek": _play(_dealer_had_blackjack, "missed_peek"),
    "doubles_other_totals": _play(_always, "illegal_double", "total", wagers=_IN_ANY_ROUND),
    "doubles_after_split": _play(_had_split, "illegal_double", "after_split", _ON_SOME_OCCASIONS),
    "splits_by_value": _play(_had_split, "illegal_split", "not_one_rank", _ON_SOME_OCCASIONS),
    "splits_more_hands": _play(
        _reached_most_hands, "illegal_split", "too_many_hands", _ON_SOME_OCCASIONS
    ),
    "resplits_aces": _play(_split_aces, "illegal_split", "aces_again", _ON_SOME_OCCASIONS),
    "hits_split_aces": _play(_split_aces, "card_to_closed_hand", "one_card", _ON_SOME_OCCASIONS),
    "offers_surrender": _play(_always, "illegal_surrender", "not_offered", wagers=_IN_ANY_ROUND),
    "offers_insurance": _play(
        _dealer_showed_ace, "illegal_insurance", "not_offered", _ON_SOME_OCCASIONS
    ),
    "other_limits": _play(_always, "bet_outside_limits", wagers=_IN_ANY_ROUND),
    **{
        f"blackjack_pays {pays}:{to}": _pay(partial(_blackjack_at, pays, to))
        for pays, to in ((1, 1), (6, 5), (7, 5), (3, 2), (2, 1))
    },
    **{
        f"insurance_pays {pays}:{to}": _pay(partial(_insurance_at, pays, to))
        for pays, to in ((1, 1), (3, 2))
    },
    "split_21_is_blackjack": _pay(_split_21_as_blackjack),
    "ties_lose": _pay(partial(_taken, "push")),
    "blackjack_takes_all": _pay(partial(_taken, "first_stake_only")),
    "blackjack_takes_original": Rival(_returns_second_stakes, _ON_SOME_OCCASIONS),
    "early_surrender": _pay(_surrendered_in_time),
    "late_surrender": Rival(_surrendered_too_late, _ON_OCCASION),
    "other_pay_table": Rival(_mispays_side_bets, _ON_OCCASION),
}
