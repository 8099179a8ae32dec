"""What each stake is owed, stake included, once the dealer's hand is known."""

from pitbook_domain.round.hands import Hand
from pitbook_domain.round.play import Bettor, Box, Play
from pitbook_domain.round.showdown import Showdown
from pitbook_domain.round.side_bets import side_bet_line, uses_up_card
from pitbook_domain.round.verdict import Line, Outcome, Values
from pitbook_domain.rules import Rules


def outcome_of(hand: Hand, dealer: Showdown, rules: Rules) -> Outcome:
    if hand.surrendered:
        return "lose" if dealer.blackjack and rules.surrender == "late" else "surrender"
    if hand.is_bust:
        return "bust"
    if hand.is_blackjack:
        return "push" if dealer.blackjack else "blackjack"
    if dealer.blackjack:
        return "lose"
    if dealer.total > 21 or hand.total > dealer.total:
        return "win"
    return "push" if hand.total == dealer.total else "lose"


def lines_owed(play: Play, bettor: Bettor, dealer: Showdown) -> list[Line]:
    rules, box = play.rules, play.boxes[bettor.box]
    lines = []
    for hand in box.hands:
        if stake := bettor.stake_on(hand.number):
            owed, why, values = _main_owed(bettor, stake, hand, dealer, rules)
            if bettor.added and hand.number == 1 and stake != bettor.first_stake:
                # The house edge is a share of the first stake, which a double would hide.
                values = {**(values or {}), "first_stake": bettor.first_stake}
            lines.append(Line("main", hand.number, stake, owed, why, values))
    if bettor.insurance:
        lines.append(_insurance_line(bettor.insurance, dealer, rules))
    for kind, stake in bettor.stakes.items():
        if kind != "main":
            up = [play.dealer.up] if play.dealer.up and uses_up_card(kind) else []
            lines.append(side_bet_line(kind, stake, (*box.opening, *up), rules))
    return lines + bettor.returned


def lines_staked(box: Box, bettor: Bettor) -> list[Line]:
    """A bettor's stakes, while nothing is decided."""
    stakes: list[tuple[str, int | None, int]] = [
        *(("main", hand.number, bettor.stake_on(hand.number)) for hand in box.hands),
        ("insurance", None, bettor.insurance),
        *((kind, None, stake) for kind, stake in bettor.stakes.items() if kind != "main"),
        *((line.kind, line.hand, line.staked) for line in bettor.returned),
    ]
    return [Line(kind, hand, stake, None, "in_play") for kind, hand, stake in stakes if stake]


def lines_voided(lines: list[Line]) -> list[Line]:
    return [Line(ln.kind, ln.hand, ln.staked, ln.staked, "void") for ln in lines if ln.staked]


def _main_owed(
    bettor: Bettor, stake: int, hand: Hand, dealer: Showdown, rules: Rules
) -> tuple[int, str, Values | None]:
    if bettor.even_money:
        return stake + rules.winnings(stake, 1), "even_money", None
    outcome = outcome_of(hand, dealer, rules)
    if outcome == "surrender":
        return min(rules.winnings(stake, 1, 2), stake), "surrender", None
    if dealer.blackjack:
        return _against_blackjack(bettor, stake, hand, outcome, rules)
    if outcome == "blackjack":
        owed = stake + rules.blackjack_winnings(stake)
        if len(dealer.cards) < 2 or dealer.total not in range(17, 22):
            return owed, "blackjack", {"pays": rules.blackjack_pays}
        return owed, "blackjack_beats", {"pays": rules.blackjack_pays, "dealer": dealer.total}
    if outcome == "bust":
        return 0, "bust", {"total": hand.total}
    totals: Values = {"total": hand.total, "dealer": dealer.total}
    if outcome == "win":
        why = "dealer_bust" if dealer.total > 21 else "win"
        if hand.from_split and hand.total == 21 and len(hand.cards) == 2:
            why = "split_21"
        return stake + rules.winnings(stake, 1), why, totals
    return (stake if outcome == "push" else 0), outcome, totals


def _against_blackjack(
    bettor: Bettor, stake: int, hand: Hand, outcome: Outcome, rules: Rules
) -> tuple[int, str, Values | None]:
    if outcome == "push":
        return stake, "blackjacks_tie", None
    taken = stake
    if rules.dealer_blackjack_takes == "original":
        taken = bettor.first_stake if hand.number == 1 else 0
    if taken < stake:
        return stake - taken, "first_stake_only", None
    if outcome == "bust":
        return 0, "bust", {"total": hand.total}
    return 0, "late_surrender" if hand.surrendered else "dealer_blackjack", None


def _insurance_line(stake: int, dealer: Showdown, rules: Rules) -> Line:
    if dealer.blackjack:
        return Line("insurance", None, stake, stake + rules.winnings(stake, 2), "insurance_won")
    return Line("insurance", None, stake, 0, "insurance_lost")
