"""Each of a table's rules as a sentence."""

from pitbook.words import Words, later

# By a rule's name and value where that is listed, or else by its name.
RULES = {
    "decks": later("Decks in the shoe: {value}."),
    "decks-infinite": later("Every card is drawn from a full deck."),
    "hole_card-no_peek": later("The dealer does not look at the hole card."),
    "hole_card-peek": later("The dealer checks for a blackjack before play."),
    "hole_card-none": later("The dealer takes no hole card."),
    "dealer_blackjack_takes-all": later("A dealer’s blackjack takes every stake."),
    "dealer_blackjack_takes-original": later("A dealer’s blackjack takes first stakes only."),
    "dealer_hits_soft_17-True": later("The dealer draws on a soft 17."),
    "dealer_hits_soft_17-False": later("The dealer stands on every 17."),
    "blackjack_pays": later("A blackjack is paid {value}."),
    "double_on-any": later("Any two cards may be doubled."),
    "double_on": later("Totals of {value} may be doubled."),
    "double_after_split-True": later("A split hand may be doubled."),
    "double_after_split-False": later("A split hand may not be doubled."),
    "split_by-value": later("Two cards of one value may be split."),
    "split_by-rank": later("Two cards of one rank may be split."),
    "max_hands": later("Most hands on a box: {value}."),
    "resplit_aces-True": later("Aces may be split again."),
    "resplit_aces-False": later("Aces are split once only."),
    "split_aces_one_card-True": later("Split aces get one card each."),
    "split_aces_one_card-False": later("Split aces may draw on."),
    "surrender-none": later("There is no surrender."),
    "surrender-late": later("Surrender is allowed, but not against a blackjack."),
    "surrender-early": later("Surrender is allowed, even against a blackjack."),
    "insurance-True": later("Insurance is offered, and paid 2:1."),
    "insurance-False": later("Insurance is not offered."),
    "chip": later("The smallest amount paid is {value}."),
    "rounding-down": later("Winnings are rounded down to it."),
    "rounding-up": later("Winnings are rounded up to it."),
    "min_bet": later("The least stake is {value}."),
    "max_bet": later("The greatest stake is {value}."),
    "charlie": later("A hand of {value} cards that has not bust wins, except against a blackjack."),
    "surrender_against_ace-False": later("There is no surrender against an ace."),
    "dealer_22_pushes-True": later("A dealer’s 22 ties with every live hand."),
    "free_doubles": later("The house puts up the double on a hard {value}."),
    "free_splits-except_tens": later("The house puts up the split on any pair but tens."),
    "dealer_finishes-True": later("The dealer plays the hand out when a side bet rides on it."),
    "payouts-reported": later("The table reports what it pays."),
    "payouts-assumed": later("The table cannot see payouts: they are assumed."),
    "payouts-cashier": later("Bets are paid later, by a cashier."),
}


def rule_in_words(name: str, value: object, words: Words) -> str | None:
    """None for a rule that is not set."""
    if f"{name}-{value}" in RULES:
        return words.say(RULES[f"{name}-{value}"])
    if value is None or name not in RULES:
        return None
    is_money = name in ("chip", "min_bet", "max_bet")
    shown = words.number(str(value), grouped=False) if is_money else value
    return words.say(RULES[name], value=shown)
