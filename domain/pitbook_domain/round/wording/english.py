"""Every sentence about a round, in English."""

PHRASES = {
    "decimal_mark": ".",
    "rank.T": "10",
    "who.box": "Box {box}",
    "who.hand": "Hand {hand} of box {box}",
    "who.player": "Box {box} ({player})",
    # The verdict in a sentence
    "summary.open": "The round is being played, with {staked} at stake.",
    "summary.held": "Held until it is amended. {reason}",
    "summary.void": "The round is void, and its stakes of {staked} went back.",
    "summary.settled": "Every bet got what it is owed: {owed} in all, on stakes of {staked}.",
    "summary.no_bets": "Nothing was staked on this round.",
    "summary.to_be_paid": "The cashier has yet to pay {amount} on this round.",
    "summary.mispaid": (
        "{who} was paid {paid} and is owed {owed}, the largest of {number} wrong payments."
    ),
    # Why a line is owed what it is
    "line.in_play": "This stake is still in play.",
    "line.crowd": "All the bets on this box, added up.",
    "line.void": "The round is void, so the stake is returned.",
    "line.blackjack": "Blackjack wins and pays {pays}.",
    "line.blackjack_beats": "Blackjack beats {dealer} and pays {pays}.",
    "line.blackjacks_tie": "Blackjack ties with the dealer's blackjack, so the stake is returned.",
    "line.win": "{total} beats {dealer} and pays 1:1.",
    "line.split_21": "21 after a split beats the dealer but is no blackjack, so it pays 1:1.",
    "line.dealer_bust": "The dealer bust with {dealer}, so {total} wins and pays 1:1.",
    "line.push": "{total} ties with the dealer's {dealer}, so the stake is returned.",
    "line.lose": "{total} loses to the dealer's {dealer}.",
    "line.bust": "The hand bust with {total}, and loses whatever the dealer has.",
    "line.dealer_blackjack": "The dealer's blackjack beats every hand but a blackjack.",
    "line.first_stake_only": (
        "The dealer's blackjack takes only the first stake: doubles and splits are returned."
    ),
    "line.surrender": "The hand was surrendered, so half the stake is returned.",
    "line.late_surrender": (
        "At this table a surrender does not save half the stake from a dealer's blackjack."
    ),
    "line.even_money": "Even money was taken, which pays 1:1 whatever the dealer has.",
    "line.insurance_won": "The dealer has a blackjack, so insurance pays 2:1.",
    "line.insurance_lost": "The dealer has no blackjack, so insurance loses.",
    "line.insurance_excess": "Insurance above half the stake is returned.",
    "line.insurance_refused": "Insurance could not be taken then, so it is returned.",
    "line.late_stake": "This stake came after the first card, so it is returned.",
    "line.double_ignored": "The hand could no longer double, so this stake is returned.",
    "line.split_ignored": "The hand could no longer split, so this stake is returned.",
    "line.not_offered": "The table does not offer this side bet, so its stake is returned.",
    "line.unaudited": (
        "This side bet cannot be judged from the cards, so it is owed what the table paid."
    ),
    "line.side_won": "The cards make {line}, which pays {pays}:1.",
    "line.side_lost": "The cards make nothing that this side bet pays.",
    "line.adjustment": "An approved amendment adjusts what is owed by this amount.",
    "line.refund": "An approved refund makes what is owed up to the stake.",
    "line.undecided": "The cards cannot decide this stake, so it neither wins nor loses.",
    "side.perfect": "a perfect pair",
    "side.coloured": "a coloured pair",
    "side.mixed": "a mixed pair",
    "side.suited_trips": "three of a kind in one suit",
    "side.straight_flush": "a straight flush",
    "side.trips": "three of a kind",
    "side.straight": "a straight",
    "side.flush": "a flush",
    # The steps of a replay
    "step.bet_placed": "{who} stakes {amount}.",
    "step.bet_placed_side": "{who} stakes {amount} on “{kind}”.",
    "step.bet_withdrawn": "{who} takes back {amount}.",
    "step.card_dealt": "{who} is dealt {card}.",
    "step.card_dealt_down": "{who} is dealt a card face down.",
    "step.card_dealt_dealer": "The dealer takes {card}.",
    "step.card_dealt_dealer_down": "The dealer takes a card face down.",
    "step.card_revealed": "{who} turns over {card}.",
    "step.card_revealed_dealer": "The dealer turns over {card}.",
    "step.hit": "{who} asks for a card.",
    "step.stood": "{who} stands.",
    "step.surrendered": "{who} surrenders.",
    "step.doubled": "{who} doubles.",
    "step.split": "{who} splits.",
    "step.insurance_taken": "{who} insures for {amount}.",
    "step.insurance_declined": "{who} declines insurance.",
    "step.even_money_taken": "{who} takes even money.",
    "step.payout_made": "{who} is paid {amount}.",
    "step.cashier_paid": "{who} is paid {amount} by the cashier.",
    "step.cashier_paid_back": "{who} repays {amount} to the cashier.",
    "step.round_ended": "The round ends.",
    "step.round_voided": "The table voids the round.",
    "step.round_amended": "An amendment is approved.",
    # Moves that a feed left out
    "inferred.hit": "{who} took a card, so it is taken to have hit.",
    "inferred.stood": "{who} took no more cards, so it is taken to have stood.",
    # Findings
    "mispaid.differs": "{who} was paid {paid} and is owed {owed}.",
    "dealer_drew_on_stand.standing": (
        "The dealer drew on {total} and should have stood, so the round is settled on {total}."
    ),
    "dealer_drew_on_stand.bust": (
        "The dealer had bust with {total} and should not have drawn again."
    ),
    "dealer_stood_early.under_17": "The dealer stopped on {total} and should have drawn to 17.",
    "dealer_stood_early.soft_17": (
        "The dealer stopped on a soft 17 and should have drawn, as this table hits soft 17."
    ),
    "missed_peek.played_on": (
        "The dealer had a blackjack and should have shown it before anyone played, so only first "
        "stakes are lost."
    ),
    "card_to_closed_hand.stood": (
        "{who} had stood and should have had no more cards, so this one does not count."
    ),
    "card_to_closed_hand.bust": (
        "{who} had bust and should have had no more cards, so this one does not count."
    ),
    "card_to_closed_hand.surrendered": (
        "{who} had surrendered and should have had no more cards, so this one does not count."
    ),
    "card_to_closed_hand.one_card": (
        "{who} should have had one card only, so this one does not count."
    ),
    "card_to_closed_hand.dealers_turn": (
        "{who} should have had no card once the dealer's turn began, so this one does not count."
    ),
    "card_to_closed_hand.twenty_one": (
        "{who} had 21 and should have had no card without asking, so this one does not count."
    ),
    "card_changed.differs": (
        "A card dealt as {dealt} was revealed as {card}, and should have been the same card."
    ),
    "card_changed.never_dealt": (
        "{card} was revealed in a hand that was never dealt it, and should have been one of that "
        "hand's cards."
    ),
    "illegal_double.not_two_cards": (
        "{who} should have doubled only on its first two cards; the double stands as played."
    ),
    "illegal_double.closed": (
        "{who} could take no more cards and should not have doubled; the double stands as played."
    ),
    "illegal_double.after_split": (
        "{who} should not have doubled after a split at this table; the double stands as played."
    ),
    "illegal_double.total": (
        "{who} doubled on {total} and should have done so only on {allowed}; the double stands as"
        " played."
    ),
    "illegal_double.over_stake": (
        "{who} should have doubled for no more than its stake; the double stands as played."
    ),
    "illegal_double.bust": "{who} had bust and should not have doubled, so that stake is returned.",
    "illegal_double.dealers_turn": (
        "{who} should not have doubled in the dealer's turn, so that stake is returned."
    ),
    "illegal_double.surrendered": (
        "{who} had surrendered and should not have doubled, so that stake is returned."
    ),
    "illegal_double.endless": (
        "{who} doubled or split over {number} times, which no table should allow."
    ),
    "illegal_split.not_two_cards": "{who} should have split only with exactly two cards.",
    "illegal_split.closed": (
        "{who} had stood or doubled and should not have split; the split stands as played."
    ),
    "illegal_split.too_many_hands": (
        "{who} should not have split, as the box had all the hands allowed; the split stands as "
        "played."
    ),
    "illegal_split.not_a_pair": "{who} should have split only a pair; the split stands as played.",
    "illegal_split.not_one_rank": (
        "{who} should have split only two cards of one rank at this table; the split stands as "
        "played."
    ),
    "illegal_split.aces_again": (
        "{who} should not have split aces again at this table; the split stands as played."
    ),
    "illegal_split.bust": "{who} had bust and should not have split, so that stake is returned.",
    "illegal_split.dealers_turn": (
        "{who} should not have split in the dealer's turn, so that stake is returned."
    ),
    "illegal_split.surrendered": (
        "{who} had surrendered and should not have split, so that stake is returned."
    ),
    "illegal_split.endless": (
        "{who} doubled or split over {number} times, which no table should allow."
    ),
    "illegal_surrender.not_offered": (
        "{who} should not have surrendered at this table; the surrender stands as played."
    ),
    "illegal_surrender.not_first_move": (
        "{who} should have surrendered only as its first move; the surrender stands as played."
    ),
    "illegal_surrender.bust": (
        "{who} had bust and should not have surrendered, so the surrender is ignored."
    ),
    "illegal_surrender.dealers_turn": (
        "{who} should not have surrendered in the dealer's turn, so the surrender is ignored."
    ),
    "illegal_surrender.surrendered": (
        "{who} should have surrendered only once, so the second time is ignored."
    ),
    "illegal_insurance.over_half": (
        "{who} should have insured for at most {limit}, so {amount} is returned."
    ),
    "illegal_insurance.not_offered": (
        "{who} should not have been insured at this table, so {amount} is returned."
    ),
    "illegal_insurance.no_ace": (
        "{who} should have been insured only against an ace, so {amount} is returned."
    ),
    "illegal_insurance.too_late": (
        "{who} should have insured before it or the dealer played, so {amount} is returned."
    ),
    "illegal_insurance.even_money_no_ace": (
        "{who} should have had even money only against an ace, so the cards decide."
    ),
    "illegal_insurance.even_money_too_late": (
        "{who} should have taken even money before it or the dealer played, so the cards decide."
    ),
    "illegal_insurance.even_money_no_blackjack": (
        "{who} should have had even money only with a blackjack, so the cards decide."
    ),
    "late_bet.placed": (
        "{who} should have staked {amount} before the first card, so it is returned."
    ),
    "late_bet.withdrawn": (
        "{who} should not have taken back {amount} after the first card, so it counts as paid."
    ),
    "bet_outside_limits.below": (
        "{who} staked {amount} and should have staked at least {limit}; the bet stands."
    ),
    "bet_outside_limits.above": (
        "{who} staked {amount} and should have staked at most {limit}; the bet stands."
    ),
    "bet_not_offered.unlisted": (
        "{who} should not have bet on “{kind}”, which this table does not offer, so that stake is"
        " returned."
    ),
    "late_void.after_play": (
        "The round was voided after play had begun, and should have been played out."
    ),
    "impossible_card.too_many": (
        "The shoe should have held no more of {card}: every copy had come out since the shuffle."
    ),
    "incomplete.hand": "{who} lacks a card that should have been recorded.",
    "incomplete.side_bet": "{who} has a side bet whose cards should all have been recorded.",
    "incomplete.dealer": (
        "A stake depends on a card of the dealer's that should have been recorded."
    ),
    "incomplete.no_end": "The round should have ended before the table moved on, and has no end.",
    "stray_event.no_stake": (
        "{who} has no stake and should have had no part in the round, so this event is ignored."
    ),
    "stray_event.no_hand": (
        "{who} has no hand {number}, so this event should not name it and is ignored."
    ),
    "stray_event.over_withdrawn": (
        "{who} should not have taken back {amount}, which is more than it staked, so this event "
        "is ignored."
    ),
    "stray_event.after_end": (
        "Nothing should be bet or played after the round's end, so this event is ignored."
    ),
    "stray_event.payout": (
        "{who} has no stake and should have had no payout; it still counts as paid."
    ),
}
