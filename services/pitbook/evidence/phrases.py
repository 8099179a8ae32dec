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
    "assumed_paid": later("Assumed paid"),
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
FUNDINGS = {"bonus": later("bonus money"), "free": later("free stake")}
