"""An alert in plain words."""

from pitbook.alerts.sentences import RANKS, RULES, SENTENCES, SUITS
from pitbook.words import Words
from pitbook_domain.alerts.alert import Alert
from pitbook_domain.money import Money


def in_words(lead: Alert, lang: str = "en") -> str:
    alert, words = lead, Words(lang, "alerts")
    amounts = alert.money
    values = {
        "table": alert.table,
        "dealer": alert.dealer,
        "player": alert.player,
        "seen": words.number(alert.seen),
        "trials": words.number(alert.trials),
        "expected": words.number(alert.expected),
        "amount": _listed(amounts, words),
    }
    key: str = alert.kind
    if alert.kind == "shoe":
        key = "shoe.short" if alert.seen < alert.expected else "shoe.over"
        key += ".aces" if alert.topic[0] == "A" else ""
        cards = _cards(alert.topic, words)
        values |= {"cards": cards, "Cards": cards.capitalize()}
    elif alert.kind == "error_rate":
        key = "error_rate.dealer" if alert.dealer else "error_rate.table"
        values["rate"] = words.percent(f"{100 * alert.seen / alert.trials:.1f}")
    elif alert.kind == "other_rule":
        name, _, ratio = alert.topic.partition(" ")
        values |= {"rule": words.say(RULES[name], ratio=ratio), "cost": _cost(amounts, words)}
    return words.say(SENTENCES[key], **values)


def _cards(topic: str, words: Words) -> str:
    rank = words.say(RANKS[topic[0]])
    if len(topic) == 1:
        return rank
    return words.say("{rank} of {suit}", rank=rank, suit=words.say(SUITS[topic[1]]))


def _cost(amounts: list[Money], words: Words) -> str:
    return "".join(
        words.say(
            SENTENCES["cost.over" if amount.minor > 0 else "cost.short"],
            amount=_listed([abs(amount)], words),
        )
        for amount in amounts
        if amount
    )


def _listed(amounts: list[Money], words: Words) -> str:
    written = [f"{words.number(amount)} {amount.unit.code}" for amount in amounts] or [""]
    return words.all_of(written)
