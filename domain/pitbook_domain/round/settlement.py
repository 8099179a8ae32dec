"""What each stake is owed, stake included, once the dealer's hand is known."""

from pitbook_domain.round.free_stakes import as_free, free_line
from pitbook_domain.round.hands import Hand
from pitbook_domain.round.play import Bettor, Box, Play
from pitbook_domain.round.showdown import Showdown, cards_seen_by
from pitbook_domain.round.side_bets import judged_line, side_bet_line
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
    if hand.is_full:
        return "win"
    if dealer.total == 22 and rules.dealer_22_pushes:
        return "push"
    if dealer.total > 21 or hand.total > dealer.total:
        return "win"
    return "push" if hand.total == dealer.total else "lose"


def lines_owed(play: Play, bettor: Bettor, dealer: Showdown) -> list[Line]:
    rules = play.rules if bettor.unit is None else play.rules.in_other_currency()
    box = play.boxes[bettor.box]
    if bettor.cashed_out is None:
        lines = _main_lines(box, bettor, dealer, rules)
    else:
        lines = [_cash_out_line(box, bettor)]
    if bettor.insurance:
        lines.append(_insurance_line(bettor.insurance, dealer, rules))
    for kind in bettor.stakes:
        if kind != "main":
            lines += _side_bet_lines(play, bettor, kind, dealer, rules)
    return lines + bettor.returned


def lines_staked(box: Box, bettor: Bettor) -> list[Line]:
    """A bettor's stakes, while nothing is decided."""
    stakes: list[tuple[str, int | None, int, int]] = [
        *(
            ("main", h.number, bettor.stake_on(h.number), bettor.free_on(h.number))
            for h in box.hands
        ),
        ("insurance", None, bettor.insurance, 0),
        *((k, None, stake, bettor.free_of(k)) for k, stake in bettor.stakes.items() if k != "main"),
        *((line.kind, line.hand, line.staked + line.free, line.free) for line in bettor.returned),
    ]
    lines = []
    for kind, hand, stake, free in stakes:
        if stake > free:
            lines.append(Line(kind, hand, stake - free, None, "in_play"))
        if free:
            lines.append(free_line(kind, hand, free, None, "free_in_play"))
    return lines


def lines_voided(lines: list[Line]) -> list[Line]:
    return [
        Line(line.kind, line.hand, line.staked, line.staked, "void")
        if line.staked
        else free_line(line.kind, line.hand, line.free, 0, "free_returned")
        for line in lines
        if line.staked or line.free
    ]


def _main_lines(box: Box, bettor: Bettor, dealer: Showdown, rules: Rules) -> list[Line]:
    lines = []
    for hand in box.hands:
        number = hand.number
        free = bettor.free_on(number) if bettor.free else 0
        if stake := bettor.stake_on(number) - free:
            owed, why, values = _main_owed(bettor, stake, hand, dealer, rules)
            if bettor.added and number == 1 and stake != (first := _own_first_stake(bettor)):
                # The house edge is a share of the first stake, which a double would hide.
                values = {**(values or {}), "first_stake": first}
            lines.append(Line("main", number, stake, owed, why, values))
        if free:
            as_paid_for = _main_owed(bettor, free, hand, dealer, rules)
            lines.append(as_free(Line("main", number, free, *as_paid_for)))
    return lines


def _own_first_stake(bettor: Bettor) -> int:
    return bettor.first_stake - bettor.free_of("main")


def _cash_out_line(box: Box, bettor: Bettor) -> Line:
    free = sum(bettor.free_on(hand.number) for hand in box.hands)
    staked = sum(bettor.stake_on(hand.number) for hand in box.hands) - free
    values: Values = {"first_stake": _own_first_stake(bettor), **({"free": free} if free else {})}
    return Line("main", 1, staked, bettor.cashed_out, "cashed_out", values)


def _side_bet_lines(
    play: Play, bettor: Bettor, kind: str, dealer: Showdown, rules: Rules
) -> list[Line]:
    free = bettor.free_of(kind) if bettor.free else 0
    own = _side_bet_line(play, bettor, kind, bettor.stakes[kind] - free, dealer, rules)
    if not free:
        return [own]
    if not own.audited:
        # The payouts of its kind cannot be told apart, so it has one line.
        own.values = {"free": free}
        return [own]
    of_free = as_free(_side_bet_line(play, bettor, kind, free, dealer, rules))
    return [own, of_free] if own.staked else [of_free]


def _side_bet_line(
    play: Play, bettor: Bettor, kind: str, stake: int, dealer: Showdown, rules: Rules
) -> Line:
    offer = rules.offer(kind)
    if offer is None:
        return side_bet_line(kind, stake, (), rules)
    cards = cards_seen_by(offer, play, play.boxes[bettor.box], dealer.cards)
    return judged_line(offer, stake, cards, rules, dealer.blackjack)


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
    if hand.is_full:
        return stake + rules.winnings(stake, 1), "charlie", {"number": len(hand.cards)}
    totals: Values = {"total": hand.total, "dealer": dealer.total}
    if outcome == "win":
        why = "dealer_bust" if dealer.total > 21 else "win"
        if hand.from_split and hand.total == 21 and len(hand.cards) == 2:
            why = "split_21"
        return stake + rules.winnings(stake, 1), why, totals
    if dealer.total > 21:
        return stake, "dealer_22", totals
    return (stake if outcome == "push" else 0), outcome, totals


def _against_blackjack(
    bettor: Bettor, stake: int, hand: Hand, outcome: Outcome, rules: Rules
) -> tuple[int, str, Values | None]:
    if outcome == "push":
        return stake, "blackjacks_tie", None
    taken = stake
    if rules.dealer_blackjack_takes == "original":
        taken = _own_first_stake(bettor) if hand.number == 1 else 0
    if taken < stake:
        return stake - taken, "first_stake_only", None
    if outcome == "bust":
        return 0, "bust", {"total": hand.total}
    return 0, "late_surrender" if hand.surrendered else "dealer_blackjack", None


def _insurance_line(stake: int, dealer: Showdown, rules: Rules) -> Line:
    if dealer.blackjack:
        return Line("insurance", None, stake, stake + rules.winnings(stake, 2), "insurance_won")
    return Line("insurance", None, stake, 0, "insurance_lost")
