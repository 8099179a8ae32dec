"""The PDF's words for codes, and the labels that its template asks for."""

from pitbook.words import later

LABELS = {
    "money": later("Money"),
    "money_note": later("What is owed includes the stake. Due is owed less paid."),
    "box": later("Box"),
    "player": later("Player"),
    "why": later("Why"),
    "staked": later("Staked"),
    "owed": later("Owed"),
    "paid": later("Paid"),
    "due": later("Due"),
    "all": later("All bets"),
    "findings": later("Findings"),
    "timeline": later("Replay, in order of arrival"),
    "time": later("Time"),
    "what": later("What happened"),
    "sender": later("Sent by"),
    "event": later("Event"),
    "rules": later("Rules in force"),
    "amendments": later("Who changed what"),
    "no_amendments": later("Nobody has changed anything, or proposed to."),
    "claim": later("The claim"),
    "checking": later("Checking this document"),
    "key": later("Signing key"),
    "seal": later("Seal"),
    "how_to_check": later(
        "This file is signed, and the signed events are attached to it as pack.json. Get the "
        "casino’s public key from a source that you trust. This command then checks every byte "
        "and judges the play again, with no access to the casino:"
    ),
    "limits": later(
        "The signature shows what the book held. It does not show that the table reported "
        "truly. A printout carries no signature."
    ),
    "no_round": later("The book has no round for this dispute."),
    "nothing": later("None."),
}
OF_ONE_BETTOR = {
    "all": later("The player’s bets"),
    "limits": later(
        "The signature shows what the book held. It does not show that the table reported "
        "truly. What tells of other bettors is left out or, where the play needs it, has a "
        "stand-in such as (#1). A printout carries no signature."
    ),
}
STATUSES = {
    "settled": later("Settled"),
    "held": later("Held"),
    "void": later("Void"),
}
OUTCOMES = {
    "blackjack": later("blackjack"),
    "win": later("wins"),
    "push": later("push"),
    "lose": later("loses"),
    "bust": later("bust"),
    "surrender": later("surrendered"),
    "even_money": later("even money"),
}
AMENDED_STEPS = {
    "replaced": later("Corrected by {amendment}."),
    "struck": later("Struck out by {amendment}."),
    "inserted": later("Added by {amendment}."),
    "entered": later("Entered by {amendment}."),
}
AMENDMENT_TITLES = {
    "proposed": later("{id}: awaiting approval, and without effect"),
    "approved": later("{id}: approved"),
    "rejected": later("{id}: rejected, and without effect"),
    "withdrawn": later("{id}: withdrawn, and without effect"),
}
FIELDS = {
    "card": later("card"),
    "amount": later("amount"),
    "box": later("box"),
    "hand": later("hand"),
    "player": later("player"),
}
DISPUTE_OUTCOMES = {
    "open": later("Not resolved yet"),
    "upheld": later("Upheld"),
    "rejected": later("Rejected"),
    "goodwill": later("Settled as goodwill"),
}
FAULTS = {
    "none": later("Nobody’s"),
    "patron": later("The patron’s"),
    "dealer": later("The dealer’s"),
    "system": later("The system’s"),
}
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
FUNDINGS = {"bonus": later("bonus money"), "free": later("free stake")}
