"""One round, put into words and rows for the PDF."""

from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec

from pitbook.evidence.voice import Voice
from pitbook.integrity.pack import PackedRound
from pitbook_domain.money import minor, write_amount
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.round.replay import replay
from pitbook_domain.round.view import Json, describe_reckoning

# A real round has a few dozen steps. The attached pack has every one, however many.
MAX_ROWS = 400
_MAX_HANDS = 64
_AMOUNTS = ("staked", "owed", "paid", "due")


def round_section(packed: PackedRound, reckoning: Reckoning, say: Voice) -> Json:
    shown = describe_reckoning(reckoning, say.lang)
    played = replay(reckoning, say.lang, limit=MAX_ROWS)
    money = [row for bet in shown["bets"] for row in _bet_rows(bet, say)]
    findings = [(finding["message"], finding["event"]) for finding in shown["findings"]]
    hands = list(_hands(shown, say))
    return {
        "title": say("title_round", round=packed.round, table=packed.table),
        "summary": shown["summary"],
        "is_faulty": bool(findings),
        "facts": say.facts(
            played=say.moment(shown["at"]),
            day=shown["day"],
            status=say(f"status.{shown['status']}"),
            currency=shown["currency"],
            dealer=shown["dealer"],
            shoe=shown["shoe"],
        ),
        "dealer": {"name": say("label.dealer"), **shown["dealer_hand"], "outcome": None},
        "hands": _first(hands, len(hands), say, _MAX_HANDS),
        "money": _first(money, len(money), say),
        "totals": [say.amount(_total(shown, name)) for name in _AMOUNTS],
        "findings": _first(findings, len(findings), say),
        "steps": _first(list(_steps(packed, played.steps, say)), played.total, say),
        "rules": list(rules_in_words(reckoning.setup, say)),
    }


def rules_in_words(setup: Setup, say: Voice) -> Iterator[str]:
    rules = msgspec.structs.asdict(setup.rules) | {"payouts": setup.payouts}
    del rules["side_bets"]
    for name, value in rules.items():
        if f"rule.{name}-{value}" in say.phrases:
            yield say(f"rule.{name}-{value}")
        elif value is not None:
            is_money = name in ("chip", "min_bet", "max_bet")
            yield say(f"rule.{name}", value=say.amount(value) if is_money else value)
    for kind, pays in setup.rules.side_bets.items():
        lines = " / ".join(map(str, sorted((pays or {}).values(), reverse=True)))
        yield say("rule.side_bet" if pays else "rule.side_bet_unaudited", kind=kind, value=lines)


def _first(rows: Sequence[object], total: int, say: Voice, most: int = MAX_ROWS) -> Json:
    return {"rows": rows[:most], "more": say("more", number=total - most) if total > most else None}


def _hands(shown: Json, say: Voice) -> Iterator[Json]:
    hands_on = Counter(hand["box"] for hand in shown["hands"])
    for hand in shown["hands"]:
        name = say("hand.split" if hands_on[hand["box"]] > 1 else "hand.box", **hand)
        yield hand | {
            "name": name,
            "outcome": hand["outcome"] and say(f"outcome.{hand['outcome']}"),
        }


def _bet_rows(bet: Json, say: Voice) -> Iterator[Json]:
    """The bet's own row and, where it has several lines, one under it for each."""
    lines = bet["lines"]
    yield {
        "box": str(bet["box"]),
        "player": bet["player"],
        "why": lines[0]["why"] if len(lines) == 1 else None,
        "amounts": [say.amount(bet[name]) for name in _AMOUNTS],
        "is_due": bool(bet["due"] and minor(bet["due"])),
    }
    for line in lines if len(lines) > 1 else ():
        yield {"why": line["why"], "amounts": [say.amount(line[name]) for name in _AMOUNTS[:2]]}


def _total(shown: Json, name: str) -> str | None:
    amounts = [bet[name] for bet in shown["bets"]]
    return None if None in amounts else write_amount(sum(map(minor, amounts)), shown["currency"])


def _steps(packed: PackedRound, steps: list[Json], say: Voice) -> Iterator[Json]:
    senders = {link.seq: link.sender for link in packed.events}
    first_day = None
    for step in steps:
        event, amended = step["event"], step["amended"]
        day = say.moment(event["at"], "d MMM y")
        first_day = first_day or day
        is_amendment = event["type"] == "round_amended"
        yield {
            "time": say.moment(event["at"], "HH:mm:ss"),
            "day": None if day == first_day else day,
            "card": event.get("card"),
            "inferred": [move["text"] for move in step["inferred"]],
            "text": step["text"],
            "is_struck": bool(amended and amended["how"] == "struck"),
            "amended": amended and say(f"step.{amended['how']}", amendment=amended["amendment"]),
            "findings": [finding["message"] for finding in step["findings"]],
            "sender": senders.get(step["seq"]),
            "event": event["amendment"] if is_amendment else event["id"],
        }
