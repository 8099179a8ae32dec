"""An alert in plain words."""

from functools import reduce

from pitbook.alerts.sentences import RANKS, RULES, SENTENCES, SUITS
from pitbook.words import Words
from pitbook_domain.money import Money, unit_of
from pitbook_domain.watch.lead import Lead


def in_words(lead: Lead, lang: str = "en") -> str:
    words = Words(lang, "alerts")
    amounts = [Money(minor, unit_of(code)) for code, minor in lead.amounts.items()]
    values = {
        "table": lead.table,
        "dealer": lead.dealer,
        "player": lead.player,
        "seen": words.number(lead.seen),
        "trials": words.number(lead.trials),
        "expected": words.number(lead.expected),
        "amount": _listed(amounts, words),
    }
    key: str = lead.kind
    if lead.kind == "shoe":
        key = "shoe.short" if lead.seen < lead.expected else "shoe.over"
        key += ".aces" if lead.topic[0] == "A" else ""
        cards = _cards(lead.topic, words)
        values |= {"cards": cards, "Cards": cards.capitalize()}
    elif lead.kind == "error_rate":
        key = "error_rate.dealer" if lead.dealer else "error_rate.table"
        values["rate"] = words.percent(f"{100 * lead.seen / lead.trials:.1f}")
    elif lead.kind == "other_rule":
        name, _, ratio = lead.topic.partition(" ")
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
    return reduce(lambda a, b: words.say("{first} and {second}", first=a, second=b), written)
