"""Every sentence of an alert. It says what was seen and accuses nobody."""

from pitbook.words import Phrase, later, later_in

SENTENCES: dict[str, str | Phrase] = {
    "shoe.short": later(
        "{Cards} may be missing from the shoes at table {table}. They made up {seen} of {trials} "
        "cards, where about {expected} would be usual. Have the decks checked."
    ),
    "shoe.over": later(
        "{Cards} are too frequent at table {table}. They made up {seen} of {trials} cards, where "
        "about {expected} would be usual. Have the decks and the card reader checked."
    ),
    "overpayments": later(
        "Player {player} was overpaid in {seen} of {trials} rounds dealt by {dealer}, by {amount}"
        " in all. At the rate for this dealer’s other players it would be about {expected}. These"
        " rounds are worth a look on video."
    ),
    "error_rate.dealer": later(
        "{seen} of {trials} rounds dealt by {dealer} had an error ({rate}), where about "
        "{expected} would be usual. The rounds may show a common cause."
    ),
    "error_rate.table": later(
        "{seen} of {trials} rounds at table {table} had an error ({rate}), where about {expected}"
        " would be usual, and no one dealer accounts for it. Have its feed and layout checked."
    ),
    "other_rule": later(
        "Table {table} seems to follow another rule than its own: {rule}. That fits {seen} of the"
        " {trials} rounds that could show it.{cost} Check its sign and its recorded rules."
    ),
    "cost.short": later(" Players were paid {amount} less than its rules owe."),
    "cost.over": later(" Players were paid {amount} more than its rules owe."),
    "short_counts": later(
        "Table {table} counted short on {seen} of {trials} days, by {amount} in all, against what"
        " its play accounts for. Have its slips and counts checked."
    ),
    # Some languages elide before the word for aces.
    "shoe.short.aces": later_in(
        "of aces",
        "{Cards} may be missing from the shoes at table {table}. They made up {seen} of {trials} "
        "cards, where about {expected} would be usual. Have the decks checked.",
    ),
    "shoe.over.aces": later_in(
        "of aces",
        "{Cards} are too frequent at table {table}. They made up {seen} of {trials} cards, where "
        "about {expected} would be usual. Have the decks and the card reader checked.",
    ),
}
RULES = {
    "hits_soft_17": later("the dealer hits soft 17"),
    "stands_on_soft_17": later("the dealer stands on soft 17"),
    "hits_hard_17": later("the dealer hits hard 17"),
    "no_peek": later("the dealer does not peek"),
    "doubles_other_totals": later("other totals may be doubled"),
    "doubles_after_split": later("split hands may be doubled"),
    "splits_by_value": later("unlike tens may be split"),
    "splits_more_hands": later("a box may split to more hands"),
    "resplits_aces": later("aces may be split again"),
    "hits_split_aces": later("split aces may be hit"),
    "offers_surrender": later("surrender is offered"),
    "offers_insurance": later("insurance is offered"),
    "other_limits": later("the betting limits are others"),
    "blackjack_pays": later("blackjack pays {ratio}"),
    "insurance_pays": later("insurance pays {ratio}"),
    "split_21_is_blackjack": later("21 after a split is paid as a blackjack"),
    "ties_lose": later("the dealer wins ties"),
    "blackjack_takes_all": later("a dealer blackjack takes doubles and splits"),
    "blackjack_takes_original": later("a dealer blackjack takes first stakes only"),
    "early_surrender": later("a surrender stands against a dealer blackjack"),
    "late_surrender": later("a dealer blackjack takes surrendered hands"),
    "other_pay_table": later("side bets are paid by another pay table"),
}
RANKS = {
    "A": later("aces"),
    "2": later("twos"),
    "3": later("threes"),
    "4": later("fours"),
    "5": later("fives"),
    "6": later("sixes"),
    "7": later("sevens"),
    "8": later("eights"),
    "9": later("nines"),
    "T": later("tens"),
    "J": later("jacks"),
    "Q": later("queens"),
    "K": later("kings"),
}
SUITS = {
    "S": later("spades"),
    "H": later("hearts"),
    "D": later("diamonds"),
    "C": later("clubs"),
}
