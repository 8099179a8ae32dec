"""Feeds, cashiers and operators. Each asks again, of either machine, until it has an answer."""

import time
from contextlib import suppress
from itertools import count

import requests

from tests.faults.model import Bet, amount
from tests.support.clients import HttpCaller
from tests.support.feed import Feed

PATIENCE_SECONDS = 180
# The seven of clubs is only ever dealt face down, so that no log has a reason to hold it.
HOLE_CARD = "7C"
DEALER = f"TD {HOLE_CARD}"
# Against that 17: the player's cards, and the halves of the stake that are owed.
HANDS = {"AS KD": 5, "TS 9H": 4, "TH 7D": 2, "TS 6H": 0}


class Person:
    def __init__(self, dice, model, urls, credentials):
        self.dice, self.model = dice, model
        self._callers = [HttpCaller(url, "", credentials) for url in urls]

    def post(self, path, body, expected, key=None):
        headers = {"Idempotency-Key": key} if key else None
        return self._ask("POST", path, expected, json=body, headers=headers, query={})

    def get(self, path, **query):
        return self._ask("GET", path, (200,), query=query)

    def _ask(self, method, path, expected, **request):
        deadline = time.monotonic() + PATIENCE_SECONDS
        turn, pause = self.dice.randrange(len(self._callers)), 0.05
        while time.monotonic() < deadline:
            turn = (turn + 1) % len(self._callers)
            with suppress(requests.RequestException):
                answer = self._callers[turn].request(method, path, **request)
                if answer.status_code != 503:
                    assert answer.status_code in expected, f"{path}: {answer.text}"
                    return answer
                assert "Retry-After" in answer.headers, "a 503 came without Retry-After"
            time.sleep(pause)
            pause = min(2 * pause, 0.4)
        raise AssertionError(f"{path} had no answer in {PATIENCE_SECONDS} s")

    def recent_bet(self, tables):
        """One of the last few, so that people often reach for the same one."""
        bets = [bet for bet in self.model.bets[-30:] if bet.table in tables]
        return self.dice.choice(bets) if bets else None


def feed(person, tables, closing):
    """Cuts its tables' play into batches anywhere, and often sends old events again."""
    dice, sent = person.dice, []
    plays = [_play(table, payouts, dice) for table, payouts in tables.items()]
    while not closing.wait(0.02):
        new = [next(dice.choice(plays)) for _ in range(dice.choice((1, 3, 20, 120)))]
        sent += _send(person, sent[-dice.randint(1, 40) :] if dice.random() < 0.3 else [], new)
    for play in plays:
        rest = [next(play)]
        while not rest[-1][1]:
            rest.append(next(play))
        _send(person, [], rest)


def _send(person, again, new):
    events = [event for event, _ in new]
    counts = person.post("/events", again + events, (200,)).json
    assert counts["recorded"] + counts["duplicates"] == len(again + events)
    # None, if an earlier try was committed and its answer lost.
    assert counts["recorded"] in (0, len(events)), (
        f"{counts['recorded']} events were recorded where {len(events)} were new"
    )
    for event, ended_bet in new:
        person.model.recorded(event["table"], event["id"], ended_bet)
    return events


def _play(table, payouts, dice):
    """Endless events, each with the bet that it ends, if any."""
    builder = Feed(table)
    yield builder.open(payouts=payouts)[0], None
    for number in count(1):
        cards, stake = dice.choice(list(HANDS)), 100 * dice.randint(5, 200)
        bet = Bet(table, str(number), stake, owed=stake * HANDS[cards] // 2)
        if payouts == "reported":
            bet.paid_at_table = bet.owed
        paid = amount(bet.paid_at_table) if bet.paid_at_table else None
        *events, end = builder.round(bet.round, cards, DEALER, amount(stake), paid)
        yield from ((event, None) for event in events)
        yield end, bet


def cashier(person, name, tables, closing):
    """Pays all or half of a bet without looking, so the book alone stops it being paid twice."""
    for number in count():
        if closing.wait(0.05):
            return
        if (bet := person.recent_bet(tables)) and bet.owed:
            cents = bet.owed // person.dice.choice((1, 2))
            payout = {"reference": f"{name}-{number}", "table": bet.table, "round": bet.round}
            payout |= {"box": 1, "amount": amount(cents)}
            if person.post("/payouts", payout, (200, 201, 409)).status_code != 409:
                person.model.paid(bet, cents)
                if person.dice.random() < 0.3:
                    person.post("/payouts", payout, (200,))


def operators(proposer, approver, tables, closing):
    """One grants goodwill and the other approves it, unless a payout has come between."""
    for number in count():
        if closing.wait(0.1):
            return
        if bet := proposer.recent_bet(tables):
            cents = proposer.dice.randint(1, 999)
            proposal = {"table": bet.table, "round": bet.round, "reason": "Goodwill"}
            proposal["changes"] = [{"op": "adjust", "box": 1, "amount": amount(cents)}]
            made = proposer.post("/amendments", proposal, (201,), key=f"propose-{number}")
            path = f"/amendments/{made.json['id']}/approval"
            if approver.post(path, {}, (200, 409), key=f"approve-{number}").status_code == 200:
                proposer.model.adjusted(bet, cents)
