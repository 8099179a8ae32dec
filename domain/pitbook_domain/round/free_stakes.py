"""A free stake, the house's or a promotion's. It is not staked, and is owed its winnings alone."""

from pitbook_domain.cards import count, points
from pitbook_domain.round.hands import Hand
from pitbook_domain.round.verdict import Line, Values
from pitbook_domain.rules import Rules


def is_free_double(hand: Hand, rules: Rules) -> bool:
    if rules.free_doubles is None or len(hand.cards) != 2 or not hand.is_known:
        return False
    return hand.total in (9, 10, 11) and not count(hand.cards).is_soft


def is_free_split(hand: Hand, rules: Rules) -> bool:
    if rules.free_splits is None or len(hand.cards) != 2 or not hand.is_known:
        return False
    return points(hand.cards[0]) == points(hand.cards[1]) != 10


def free_line(
    kind: str, hand: int | None, free: int, owed: int | None, why: str, values: Values | None = None
) -> Line:
    return Line(kind, hand, 0, owed, why, {**(values or {}), "free": free})


def as_free(line: Line) -> Line:
    """The line of a free stake, from the one that the same stake would have if it were paid for."""
    winnings = (line.owed or 0) - line.staked
    if line.owed and winnings <= 0:
        return free_line(line.kind, line.hand, line.staked, 0, "free_returned")
    why = "free_won" if line.owed else "free_lost"
    values = {**(line.values or {}), "reason": line.why}
    return free_line(line.kind, line.hand, line.staked, max(winnings, 0), why, values)
