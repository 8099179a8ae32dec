"""One round, put into words and rows for the PDF."""

from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec

from pitbook.evidence.layout import Part, amount, facts, time
from pitbook.evidence.phrases import AMENDED_STEPS, FUNDINGS, OUTCOMES, STATUSES
from pitbook.integrity.pack import PackedRound
from pitbook.views.answers import BetAnswer, ReplayStep, RoundAnswer
from pitbook.views.replay import replay
from pitbook.views.rounds import describe_reckoning
from pitbook.views.rules import rule_in_words
from pitbook.views.stakes import stake_name, with_stake_names
from pitbook.views.wording import Wording
from pitbook.words import Words
from pitbook_domain.book_events import RoundAmended
from pitbook_domain.catalogue import type_of
from pitbook_domain.money import Unit, minor
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.reckoning import Bet, Reckoning
from pitbook_domain.round.units import units_staked
from pitbook_domain.round.view import reason_held, sheet_for, sheet_of

# A real round has a few dozen steps. The attached pack has every one, however many.
MAX_ROWS = 400
_MAX_HANDS = 64


def round_title(table: str, round: str | None, words: Words) -> str:
    return words.say("Round {round} at table {table}", round=round, table=table)


def round_section(packed: PackedRound, words: Words, player: str | None = None) -> Part:
    reckoning = packed.as_settled()
    played = replay(reckoning, words.language, limit=MAX_ROWS, player=player)
    if player is None:
        shown = _described(reckoning, words)
    else:
        shown = describe_reckoning(reckoning, words.language, player)
        # The round may have begun with another's bet, which the pack leaves out.
        shown["at"], shown["day"] = packed.result["at"], packed.result["day"]
        own = sheet_for(sheet_of(reckoning), player)
        reckoning = msgspec.structs.replace(reckoning, bets=own.bets, findings=own.findings)
    totals = units_staked(reckoning.bets, reckoning.setup.unit)
    is_mixed = list(totals) != [reckoning.setup.unit]
    money = [row for bet in shown["bets"] for row in _bet_rows(bet, is_mixed, words)]
    money_rows = sum(1 + len(bet.lines) if len(bet.lines) > 1 else 1 for bet in reckoning.bets)
    findings = [(with_stake_names(f["message"], words), f["event"]) for f in shown["findings"]]
    hands = list(_hands(shown, words))
    return {
        "title": round_title(packed.table, packed.round, words),
        "summary": with_stake_names(shown["summary"], words),
        "paid_label": "assumed_paid" if shown["payouts"] == "assumed" else "paid",
        "is_faulty": bool(findings),
        "facts": facts(
            (words.say("Played"), time(words, shown["at"])),
            (words.say("Gaming day"), shown["day"]),
            (words.say("Status"), words.say(STATUSES[shown["status"]])),
            (words.say("Currency"), ", ".join(unit.code for unit in totals)),
            (words.say("Dealer"), shown["dealer"]),
            (words.say("Shoe"), shown["shoe"]),
        ),
        "dealer": {"name": words.say("Dealer"), **shown["dealer_hand"], "outcome": None},
        "hands": _first(hands, len(hands), words, _MAX_HANDS),
        "money": _first(money, money_rows, words),
        "totals": [
            {"currency": unit.code if is_mixed else None, "amounts": _totals(bets, unit, words)}
            for unit, bets in totals.items()
        ],
        "findings": _first(findings, len(reckoning.findings), words),
        "steps": _first(list(_steps(packed, played.steps, words)), played.total, words),
        "rules": list(rules_in_words(reckoning.setup, words)),
    }


def _described(reckoning: Reckoning, words: Words) -> RoundAnswer:
    """With only the bets and findings that are printed. Its summary is of them all."""
    bets, findings = reckoning.bets, reckoning.findings
    # A held round cannot be described without its reason, which may come last.
    kept = findings[:MAX_ROWS] + ([reason_held(findings)] if reckoning.status == "held" else [])
    first = msgspec.structs.replace(reckoning, bets=bets[:MAX_ROWS], findings=kept)
    shown = describe_reckoning(first, words.language)
    del shown["findings"][min(len(findings), MAX_ROWS) :]
    wording = Wording(words.language, reckoning.setup.unit, reckoning.setup.payouts)
    shown["summary"] = wording.summary(reckoning.status, bets, findings)
    return shown


def rules_in_words(setup: Setup, words: Words) -> Iterator[str]:
    rules = msgspec.to_builtins(setup.rules) | {"payouts": setup.payouts}
    del rules["side_bets"]
    yield from filter(None, (rule_in_words(name, value, words) for name, value in rules.items()))
    for kind in setup.rules.side_bets:
        title = stake_name(kind, words)
        if (offer := setup.rules.offer(kind)) and (odds := offer.written):
            yield words.say("The side bet “{kind}” pays {value} to 1.", kind=title, value=odds)
        else:
            yield words.say("The side bet “{kind}” is taken as the table paid it.", kind=title)


def _first(rows: Sequence[object], total: int, words: Words, most: int = MAX_ROWS) -> Part:
    more = words.say("{number} more are in the attached pack.", number=total - most)
    return {"rows": rows[:most], "more": more if total > most else None}


def _hands(shown: RoundAnswer, words: Words) -> Iterator[Part]:
    hands_on = Counter(hand["box"] for hand in shown["hands"])
    for hand in shown["hands"]:
        box, outcome = hand["box"], hand["outcome"]
        name = words.say("Box {box}", box=box)
        if hands_on[box] > 1:
            name = words.say("Box {box}, hand {hand}", box=box, hand=hand["hand"])
        yield {**hand, "name": name, "outcome": outcome and words.say(OUTCOMES[outcome])}


def _bet_rows(bet: BetAnswer, is_mixed: bool, words: Words) -> Iterator[Part]:
    """The bet's own row and, where it has several lines, one under it for each."""
    lines = bet["lines"]
    amounts = (bet["staked"], bet["owed"], bet["paid"], bet["due"])
    funding = FUNDINGS.get(bet["funding"])
    notes = (
        bet["currency"] if is_mixed else None,
        bet["brand"],
        funding and words.say(funding),
        bet["reference"],
    )
    yield {
        "box": str(bet["box"]),
        "player": bet["player"],
        "note": " · ".join(filter(None, notes)),
        "why": lines[0]["why"] if len(lines) == 1 else None,
        "amounts": [amount(words, each) for each in amounts],
        "is_due": bool(bet["due"] and minor(bet["due"])),
    }
    for line in lines if len(lines) > 1 else ():
        of_line = (line["staked"], line["owed"])
        yield {"why": line["why"], "amounts": [amount(words, each) for each in of_line]}


def _totals(bets: list[Bet], unit: Unit, words: Words) -> list[str]:
    columns = ([getattr(bet, name) for bet in bets] for name in ("staked", "owed", "paid", "due"))
    return [amount(words, None if None in each else unit.write(sum(each))) for each in columns]


def _steps(packed: PackedRound, steps: list[ReplayStep], words: Words) -> Iterator[Part]:
    senders = {link.seq: link.sender for link in packed.events}
    first_day = None
    for step in steps:
        event, amended = step["event"], step["amended"]
        day = words.moment(event["at"], "d MMM y")
        first_day = first_day or day
        is_amendment = event["type"] == type_of(RoundAmended)
        yield {
            "time": words.moment(event["at"], "HH:mm:ss"),
            "day": None if day == first_day else day,
            "card": event.get("card"),
            "inferred": [move["text"] for move in step["inferred"]],
            "text": with_stake_names(step["text"], words),
            "is_struck": bool(amended and amended["how"] == "struck"),
            "amended": amended
            and words.say(AMENDED_STEPS[amended["how"]], amendment=amended["amendment"]),
            "findings": [with_stake_names(each["message"], words) for each in step["findings"]],
            "sender": senders.get(step["seq"]),
            "event": event["amendment"] if is_amendment else event["id"],
        }
