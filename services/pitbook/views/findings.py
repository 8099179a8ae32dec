"""What each finding is called, on a page and in a report."""

from pitbook.words import later

NAMES = {
    "mispaid": later("Mispaid"),
    "dealer_drew_on_stand": later("Dealer drew on a standing total"),
    "dealer_stood_early": later("Dealer stood early"),
    "missed_peek": later("Missed peek"),
    "card_to_closed_hand": later("Card to a closed hand"),
    "card_changed": later("Card changed"),
    "illegal_double": later("Illegal double"),
    "illegal_split": later("Illegal split"),
    "illegal_surrender": later("Illegal surrender"),
    "illegal_insurance": later("Illegal insurance"),
    "late_bet": later("Late bet"),
    "bet_outside_limits": later("Bet outside limits"),
    "bet_not_offered": later("Bet not offered"),
    "late_void": later("Late void"),
    "impossible_card": later("Impossible card"),
    "incomplete": later("Incomplete"),
    "stray_event": later("Stray event"),
    "round_reused": later("Round id reused"),
    "out_of_order": later("Events out of order"),
    "clock_skew": later("Clock wrong"),
}
