"""Every sentence about a round, by the code that the log or the judge gives."""

from pitbook.words import later, later_in

# The letter in a card's corner.
RANK_LETTERS = {
    "A": later_in("rank", "A"),
    "J": later_in("rank", "J"),
    "Q": later_in("rank", "Q"),
    "K": later_in("rank", "K"),
}

SENTENCES = {
    "who.box": later("Box {box}"),
    "who.hand": later("Hand {hand} of box {box}"),
    "who.player": later("Box {box} ({player})"),
    # The verdict in a sentence
    "summary.open": later("The round is being played, with {staked} at stake."),
    "summary.held": later("Held until it is amended. {reason}"),
    "summary.void": later("The round is void, and its stakes of {staked} went back."),
    "summary.settled": later(
        "Every bet got what it is owed: {owed} in all, on stakes of {staked}."
    ),
    "summary.player": later(
        "{player} got what they are owed: {owed} in all, on stakes of {staked}."
    ),
    "summary.unaudited": later(
        "Not all of this could be checked: the cards cannot judge {owed} that the table gave on "
        "stakes of {staked}. No fault was found in the rest."
    ),
    "summary.mispaid_mixed": later(
        "{who} was paid {paid} and is owed {owed}, one of {number} wrong payments."
    ),
    "summary.no_bets": later("Nothing was staked on this round."),
    "summary.to_be_paid": later("The cashier has yet to pay {amount} on this round."),
    "summary.mispaid": later(
        "{who} was paid {paid} and is owed {owed}, the largest of {number} wrong payments."
    ),
    # Why a line is owed what it is
    "line.in_play": later("This stake is still in play."),
    "line.other_round": later("This stake belongs to another round with the same id."),
    "line.crowd": later("All the bets on this box, added up."),
    "line.void": later("The round is void, so the stake is returned."),
    "line.blackjack": later("Blackjack wins and pays {pays}."),
    "line.blackjack_beats": later("Blackjack beats {dealer} and pays {pays}."),
    "line.blackjacks_tie": later(
        "Blackjack ties with the dealer's blackjack, so the stake is returned."
    ),
    "line.win": later("{total} beats {dealer} and pays 1:1."),
    "line.split_21": later(
        "21 after a split beats the dealer but is no blackjack, so it pays 1:1."
    ),
    "line.dealer_bust": later("The dealer bust with {dealer}, so {total} wins and pays 1:1."),
    "line.push": later("{total} ties with the dealer's {dealer}, so the stake is returned."),
    "line.lose": later("{total} loses to the dealer's {dealer}."),
    "line.bust": later("The hand bust with {total}, and loses whatever the dealer has."),
    "line.dealer_blackjack": later("The dealer's blackjack beats every hand but a blackjack."),
    "line.first_stake_only": later(
        "The dealer's blackjack takes only the first stake: doubles and splits are returned."
    ),
    "line.surrender": later("The hand was surrendered, so half the stake is returned."),
    "line.late_surrender": later(
        "At this table a surrender does not save half the stake from a dealer's blackjack."
    ),
    "line.even_money": later("Even money was taken, which pays 1:1 whatever the dealer has."),
    "line.insurance_won": later("The dealer has a blackjack, so insurance pays 2:1."),
    "line.insurance_lost": later("The dealer has no blackjack, so insurance loses."),
    "line.insurance_excess": later("Insurance above half the stake is returned."),
    "line.insurance_refused": later("Insurance could not be taken then, so it is returned."),
    "line.late_stake": later("This stake came after the first card, so it is returned."),
    "line.double_ignored": later("The hand could no longer double, so this stake is returned."),
    "line.split_ignored": later("The hand could no longer split, so this stake is returned."),
    "line.not_offered": later("The table does not offer this side bet, so its stake is returned."),
    "line.unaudited": later(
        "This side bet cannot be judged from the cards, so it is owed what the table paid."
    ),
    "line.side_won": later("The cards make {line}, which pays {pays}:1."),
    "line.side_won_ratio": later("The cards make {line}, which pays {pays}."),
    "line.side_won_own": later("The cards make this table's line “{name}”, which pays {pays}."),
    "line.side_lost": later("The cards make nothing that this side bet pays."),
    "line.charlie": later("{number} cards that have not bust make a Charlie, which pays 1:1."),
    "line.dealer_22": later(
        "At this table a dealer's 22 ties with {total}, so the stake is returned."
    ),
    "line.cashed_out": later(
        "The player cashed out for this amount, which the cards cannot check."
    ),
    "line.free_in_play": later("This free stake is still in play."),
    "line.free_won": later("The stake was free, so only its winnings are owed."),
    "line.free_lost": later("The stake was free, so the player loses nothing by it."),
    "line.free_returned": later(
        "This free stake won nothing, and a free stake is never paid back."
    ),
    "line.adjustment": later("An approved amendment adjusts what is owed by this amount."),
    "line.refund": later("An approved refund makes what is owed up to the stake."),
    "line.undecided": later("The cards cannot decide this stake, so it neither wins nor loses."),
    # The steps of a replay
    "step.round_rebuilt": later(
        "This round was rebuilt from its final hands. The order of dealing is not on record, so "
        "the usual one is shown."
    ),
    "step.bet_placed": later("{who} stakes {amount}."),
    "step.bet_placed_side": later("{who} stakes {amount} on “{kind}”."),
    "step.bet_placed_free": later("{who} places a free stake of {amount}."),
    "step.bet_placed_side_free": later("{who} places a free stake of {amount} on “{kind}”."),
    "step.bet_withdrawn": later("{who} takes back {amount}."),
    "step.card_dealt": later("{who} is dealt {card}."),
    "step.card_dealt_down": later("{who} is dealt a card face down."),
    "step.card_dealt_dealer": later("The dealer takes {card}."),
    "step.card_dealt_dealer_down": later("The dealer takes a card face down."),
    "step.card_dealt_common": later("{number} boxes are dealt the same card, {card}."),
    "step.card_dealt_common_down": later("{number} boxes are dealt the same card face down."),
    "step.card_revealed": later("{who} turns over {card}."),
    "step.card_revealed_dealer": later("The dealer turns over {card}."),
    "step.hit": later("{who} asks for a card."),
    "step.stood": later("{who} stands."),
    "step.hit_timeout": later("{who} runs out of time, so the system takes a card for it."),
    "step.hit_disconnect": later("{who} is disconnected, so the system takes a card for it."),
    "step.stood_timeout": later("{who} runs out of time, so the system stands for it."),
    "step.stood_disconnect": later("{who} is disconnected, so the system stands for it."),
    "step.cashed_out": later("{who} cashes out for {amount} and leaves the hand."),
    "step.surrendered": later("{who} surrenders."),
    "step.doubled": later("{who} doubles."),
    "step.split": later("{who} splits."),
    "step.insurance_taken": later("{who} insures for {amount}."),
    "step.insurance_declined": later("{who} declines insurance."),
    "step.even_money_taken": later("{who} takes even money."),
    "step.payout_made": later("{who} is paid {amount}."),
    "step.cashier_paid": later("{who} is paid {amount} by the cashier."),
    "step.cashier_paid_back": later("{who} repays {amount} to the cashier."),
    "step.round_ended": later("The round ends."),
    "step.round_voided": later("The table voids the round."),
    "step.round_amended": later("An amendment is approved."),
    "step.round_resettled": later(
        "The round is judged again, and the new verdict replaces the old."
    ),
    # Moves that a feed left out
    "inferred.hit": later("{who} took a card, so it is taken to have hit."),
    "inferred.stood": later("{who} took no more cards, so it is taken to have stood."),
    # Findings
    "mispaid.differs": later("{who} was paid {paid} and is owed {owed}."),
    "dealer_drew_on_stand.standing": later(
        "The dealer drew on {total} and should have stood, so the round is settled on {total}."
    ),
    "dealer_drew_on_stand.bust": later(
        "The dealer had bust with {total} and should not have drawn again."
    ),
    "dealer_stood_early.under_17": later(
        "The dealer stopped on {total} and should have drawn to 17."
    ),
    "dealer_stood_early.soft_17": later(
        "The dealer stopped on a soft 17 and should have drawn, as this table hits soft 17."
    ),
    "missed_peek.played_on": later(
        "The dealer had a blackjack and should have shown it before anyone played, so only first "
        "stakes are lost."
    ),
    "card_to_closed_hand.stood": later(
        "{who} had stood and should have had no more cards, so this one does not count."
    ),
    "card_to_closed_hand.bust": later(
        "{who} had bust and should have had no more cards, so this one does not count."
    ),
    "card_to_closed_hand.surrendered": later(
        "{who} had surrendered and should have had no more cards, so this one does not count."
    ),
    "card_to_closed_hand.charlie": later(
        "{who} had a Charlie and should have had no more cards, so this one does not count."
    ),
    "card_to_closed_hand.one_card": later(
        "{who} should have had one card only, so this one does not count."
    ),
    "card_to_closed_hand.dealers_turn": later(
        "{who} should have had no card once the dealer's turn began, so this one does not count."
    ),
    "card_to_closed_hand.twenty_one": later(
        "{who} had 21 and should have had no card without asking, so this one does not count."
    ),
    "card_changed.differs": later(
        "A card dealt as {dealt} was revealed as {card}, and should have been the same card."
    ),
    "card_changed.never_dealt": later(
        "{card} was revealed in a hand that was never dealt it, and should have been one of that "
        "hand's cards."
    ),
    "illegal_double.not_two_cards": later(
        "{who} should have doubled only on its first two cards; the double stands as played."
    ),
    "illegal_double.closed": later(
        "{who} could take no more cards and should not have doubled; the double stands as played."
    ),
    "illegal_double.after_split": later(
        "{who} should not have doubled after a split at this table; the double stands as played."
    ),
    "illegal_double.total": later(
        "{who} doubled on {total} and should have done so only on {allowed}; the double stands as"
        " played."
    ),
    "illegal_double.over_stake": later(
        "{who} should have doubled for no more than its stake; the double stands as played."
    ),
    "illegal_double.bust": later(
        "{who} had bust and should not have doubled, so that stake is returned."
    ),
    "illegal_double.dealers_turn": later(
        "{who} should not have doubled in the dealer's turn, so that stake is returned."
    ),
    "illegal_double.surrendered": later(
        "{who} had surrendered and should not have doubled, so that stake is returned."
    ),
    "illegal_double.charlie": later(
        "{who} had a Charlie and should not have doubled, so that stake is returned."
    ),
    "illegal_double.endless": later(
        "{who} doubled or split over {number} times, which no table should allow."
    ),
    "illegal_split.not_two_cards": later("{who} should have split only with exactly two cards."),
    "illegal_split.closed": later(
        "{who} had stood or doubled and should not have split; the split stands as played."
    ),
    "illegal_split.too_many_hands": later(
        "{who} should not have split, as the box had all the hands allowed; the split stands as "
        "played."
    ),
    "illegal_split.not_a_pair": later(
        "{who} should have split only a pair; the split stands as played."
    ),
    "illegal_split.not_one_rank": later(
        "{who} should have split only two cards of one rank at this table; the split stands as "
        "played."
    ),
    "illegal_split.aces_again": later(
        "{who} should not have split aces again at this table; the split stands as played."
    ),
    "illegal_split.bust": later(
        "{who} had bust and should not have split, so that stake is returned."
    ),
    "illegal_split.dealers_turn": later(
        "{who} should not have split in the dealer's turn, so that stake is returned."
    ),
    "illegal_split.surrendered": later(
        "{who} had surrendered and should not have split, so that stake is returned."
    ),
    "illegal_split.charlie": later(
        "{who} had a Charlie and should not have split, so that stake is returned."
    ),
    "illegal_split.endless": later(
        "{who} doubled or split over {number} times, which no table should allow."
    ),
    "illegal_surrender.not_offered": later(
        "{who} should not have surrendered at this table; the surrender stands as played."
    ),
    "illegal_surrender.not_first_move": later(
        "{who} should have surrendered only as its first move; the surrender stands as played."
    ),
    "illegal_surrender.against_ace": later(
        "{who} should not have surrendered against an ace at this table; the surrender stands as "
        "played."
    ),
    "illegal_surrender.charlie": later(
        "{who} had a Charlie and should not have surrendered, so the surrender is ignored."
    ),
    "illegal_surrender.bust": later(
        "{who} had bust and should not have surrendered, so the surrender is ignored."
    ),
    "illegal_surrender.dealers_turn": later(
        "{who} should not have surrendered in the dealer's turn, so the surrender is ignored."
    ),
    "illegal_surrender.surrendered": later(
        "{who} should have surrendered only once, so the second time is ignored."
    ),
    "illegal_insurance.over_half": later(
        "{who} should have insured for at most {limit}, so {amount} is returned."
    ),
    "illegal_insurance.not_offered": later(
        "{who} should not have been insured at this table, so {amount} is returned."
    ),
    "illegal_insurance.no_ace": later(
        "{who} should have been insured only against an ace, so {amount} is returned."
    ),
    "illegal_insurance.too_late": later(
        "{who} should have insured before it or the dealer played, so {amount} is returned."
    ),
    "illegal_insurance.even_money_no_ace": later(
        "{who} should have had even money only against an ace, so the cards decide."
    ),
    "illegal_insurance.even_money_too_late": later(
        "{who} should have taken even money before it or the dealer played, so the cards decide."
    ),
    "illegal_insurance.even_money_no_blackjack": later(
        "{who} should have had even money only with a blackjack, so the cards decide."
    ),
    "late_bet.placed": later(
        "{who} should have staked {amount} before the first card, so it is returned."
    ),
    "late_bet.withdrawn": later(
        "{who} should not have taken back {amount} after the first card, so it counts as paid."
    ),
    "bet_outside_limits.below": later(
        "{who} staked {amount} and should have staked at least {limit}; the bet stands."
    ),
    "bet_outside_limits.above": later(
        "{who} staked {amount} and should have staked at most {limit}; the bet stands."
    ),
    "bet_not_offered.unlisted": later(
        "{who} should not have bet on “{kind}”, which this table does not offer, so that stake is"
        " returned."
    ),
    "late_void.after_play": later(
        "The round was voided after play had begun, and should have been played out."
    ),
    "impossible_card.too_many": later(
        "The shoe should have held no more of {card}: every copy had come out since the shuffle."
    ),
    "incomplete.hand": later("{who} lacks a card that should have been recorded."),
    "incomplete.side_bet": later("{who} has a side bet whose cards should all have been recorded."),
    "incomplete.dealer": later(
        "A stake depends on a card of the dealer's that should have been recorded."
    ),
    "incomplete.amount": later(
        "{who} plays in {money}, and {given} should have had no more decimals than that currency."
    ),
    "incomplete.no_end": later(
        "The round should have ended before the table moved on, and has no end."
    ),
    "incomplete.gap": later(
        "The table's own count of this round's events skips number {number}, which has not arrived."
    ),
    "round_reused.dealt_again": later(
        "The table used this round's id for another round. An operator must separate the two."
    ),
    "out_of_order.amounts_differ": later(
        "The events did not arrive in the order of their times, and that order gives other "
        "amounts. The round is judged as they arrived."
    ),
    "clock_skew.before_opening": later(
        "The round is dated {day}, but the table was first opened on {opened}. "
        "Its clock may have been wrong."
    ),
    "stray_event.no_stake": later(
        "{who} has no stake and should have had no part in the round, so this event is ignored."
    ),
    "stray_event.no_hand": later(
        "{who} has no hand {number}, so this event should not name it and is ignored."
    ),
    "stray_event.over_withdrawn": later(
        "{who} should not have taken back {amount}, which is more than it staked, so this event "
        "is ignored."
    ),
    "stray_event.amount": later(
        "{who} plays in {money}, which has too few decimals for {given}, so this amount is left "
        "out."
    ),
    "stray_event.other_currency": later(
        "{who} plays in {money} and should not have staked {amount}, so this stake is left out."
    ),
    "stray_event.cash_out": later(
        "{who} had no hand in play and should not have cashed out, so this event is ignored."
    ),
    "stray_event.after_end": later(
        "Nothing should be bet or played after the round's end, so this event is ignored."
    ),
    "stray_event.payout": later(
        "{who} has no stake and should have had no payout; it still counts as paid."
    ),
}

# Said instead where a table does not report its payouts, so that nobody saw them.
WHERE_ASSUMED = {
    "summary.void": later(
        "The round is void, and its stakes of {staked} are assumed to have gone back."
    ),
    "summary.settled": later(
        "The bets are owed {owed} in all, on stakes of {staked}. Payment is assumed, not checked."
    ),
    "summary.player": later(
        "{player} is owed {owed} in all, on stakes of {staked}. Payment is assumed, not checked."
    ),
    **dict.fromkeys(
        ("summary.mispaid", "summary.mispaid_mixed"),
        later(
            "{who} is assumed to have been paid {paid} and is owed {owed}, one of {number} such "
            "differences."
        ),
    ),
    "mispaid.differs": later("{who} is assumed to have been paid {paid} and is owed {owed}."),
}
# Under a sum of payments that may take in such a table.
MAY_BE_ASSUMED = later(
    "At a table that does not report its payouts, what is paid is assumed, not checked."
)
