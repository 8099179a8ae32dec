"""An event's fields and their values in words, for wherever a correction is shown."""

from datetime import date, datetime

from pitbook.views.cards import spell_card
from pitbook.views.stakes import stake_name
from pitbook.words import Words, later

FIELDS = {
    "type": later("Event"),
    "slip": later("Slip"),
    "amount": later("Amount"),
    "chips": later("Chips"),
    "currency": later("Currency"),
    "day": later("Gaming day"),
    "at": later("Time"),
    "player": later("Player"),
    "players": later("Players"),
    "tender": later("Paid by"),
    "on_credit": later("On credit"),
    "dealer": later("Dealer"),
    "shoe": later("Shoe"),
    "card": later("Card"),
    "to": later("Dealt to"),
    "face_down": later("Face down"),
    "box": later("Box"),
    "boxes": later("Boxes"),
    "hand": later("Hand"),
    "kind": later("Bet"),
    "brand": later("Brand"),
    "reference": later("Reference"),
    "funding": later("Staked with"),
    "cause": later("Cause"),
    "reason": later("Reason"),
    "order": later("Number in the round"),
    "rules": later("Rules"),
    "side_bets": later("Side bets"),
    "payouts": later("Payouts"),
    "tracked": later("Has a feed"),
    "shared": later("Shared with other operators"),
}
_TYPES = {
    "table_opened": later("Opener"),
    "table_closed": later("Closer"),
    "chips_counted": later("Count of chips"),
    "fill_received": later("Fill"),
    "credit_sent": later("Credit slip"),
    "drop_counted": later("Drop"),
    "chips_bought": later("Buy-in"),
    "chips_cashed": later("Chips cashed"),
    "marker_repaid": later("Marker repaid"),
    "deposit_made": later("Deposit made"),
    "deposit_returned": later("Deposit returned"),
    "rules_changed": later("Change of rules"),
    "dealer_changed": later("Change of dealer"),
    "shoe_shuffled": later("Shuffle"),
    "card_burned": later("Burnt card"),
    "bet_placed": later("Stake"),
    "bet_withdrawn": later("Stake taken back"),
    "card_dealt": later("Card dealt"),
    "card_revealed": later("Card turned over"),
    "hit": later("Card asked for"),
    "stood": later("Standing"),
    "surrendered": later("Surrender"),
    "doubled": later("Double"),
    "split": later("Split"),
    "insurance_taken": later("Insurance"),
    "insurance_declined": later("Insurance declined"),
    "even_money_taken": later("Even money"),
    "cashed_out": later("Hand cashed out"),
    "payout_made": later("Payout"),
    "cashier_paid": later("Cashier's payout"),
    "round_ended": later("End of the round"),
    "round_voided": later("Voiding of the round"),
}
_VALUES = {
    "type": _TYPES,
    "to": {"player": later("Player"), "dealer": later("Dealer")},
    "tender": {
        "cash": later("Cash"),
        "card": later("Bank card"),
        "cheque": later("Cheque"),
        "marker": later("Marker"),
    },
    "funding": {"cash": later("Cash"), "bonus": later("Bonus money"), "free": later("Free stake")},
    "cause": {"timeout": later("Out of time"), "disconnect": later("Disconnected")},
    "payouts": {
        "reported": later("Reported"),
        "assumed": later("Assumed"),
        "cashier": later("By a cashier"),
    },
}


def field_name(name: str, words: Words) -> str:
    return words.say(FIELDS[name]) if name in FIELDS else name.replace("_", " ").capitalize()


def value_in_words(name: str, value: object, words: Words) -> str:
    match value:
        case None:
            return "–"
        case bool():
            return words.say("Yes") if value else words.say("No")
        case datetime():
            return words.moment(value)
        case date():
            return words.day(value)
        case list():
            return ", ".join(map(str, value))
        case dict() if name == "side_bets":
            return ", ".join(stake_name(kind, words) for kind in value) or "–"
        case str() if name == "card":
            return spell_card(value, words)
        case str() if name == "kind":
            return stake_name(value, words)
        case str() if value in _VALUES.get(name, ()):
            return words.say(_VALUES[name][value])
    return str(value)
