"""Properties of every sequence of well-formed events, however senseless."""

import random
from collections import Counter

import msgspec
import pytest
from msgspec import structs

from pitbook.views.replay import replay
from pitbook.views.rounds import describe_reckoning
from pitbook_domain.book_events import Adjust, Insert, Refund, Replace, Strike, Void, read_event
from pitbook_domain.events import CardDealt, Stood
from pitbook_domain.round.amended import before
from pitbook_domain.round.dossier import Mark
from pitbook_domain.round.judge import judge
from pitbook_domain.round.reckoning import judged_through, reckon
from pitbook_domain.round.revisions import MAX_REVISIONS
from pitbook_domain.round.secrecy import concealed, secret_cards
from pitbook_domain.round.verdict import FINDING_CODES, Verdict
from pitbook_domain.round.view import Sheet, sheet_of
from tests.domain.builder import AT, table

CARDS = ["AS", "AH", "A", "TD", "KC", "T", "8S", "8H", "5C", "6D", "2C"]
HOUSES = [
    {},
    {"preset": "vegas", "min_bet": "5", "max_bet": "15"},
    {"preset": "european", "dealer_blackjack_takes": "original", "surrender": "late"},
    {"chip": "5", "rounding": "up", "max_hands": 2, "side_bets": {"21+3": None}},
]
ON_THE_DEALER = {"cards": "dealer", "lines": [{"name": "a", "when": {"suited": True}, "pays": 1.5}]}
ONLINE_HOUSES = [
    {"preset": "common-hand", "charlie": 5, "shared": True},
    {"preset": "free-bet", "chip": "5", "min_bet": "10"},
    {"preset": "free-bet", "decks": "infinite", "shared": True, "charlie": 5},
    {
        "surrender_against_ace": False,
        "side_bets": {"lucky_ladies": "standard", "bust_it": ON_THE_DEALER, "lucky": None},
    },
]


def any_online_event(round_, rng):
    box = rng.choice([1, 1, 2, 3])
    who = {"box": box, "player": rng.choice([None, "a", "b", "c"])}
    kind = rng.choice(["main", "main", "bust_it", "lucky_ladies", "lucky"])
    amount, boxes = rng.choice(["10", "10", "0.5", "0.001"]), rng.sample([1, 2, 3], 2)
    moves = [
        *[lambda: round_.bet(kind=kind, **any_purse(rng), **who)] * 2,
        lambda: round_.withdraw("10", kind=kind, **who),
        lambda: round_.cash_out(amount, **who),
        lambda: round_.pay(amount, **who),
        lambda: round_.double(amount=rng.choice([None, amount]), box=box),
        lambda: round_.card(rng.choice(["2C", "A 2C A", "5C", "??"]), boxes=boxes),
        lambda: round_.stand(box=box, cause=rng.choice(["timeout", "disconnect"])),
        lambda: round_.hit(box=box, cause=rng.choice(["timeout", "disconnect"])),
    ]
    rng.choice(moves)()


def any_purse(rng):
    currency = rng.choice([None, None, "EUR", "JPY", "BTC"])
    return {"currency": currency, "funding": rng.choice(["cash", "cash", "bonus", "free"])}


def any_event(round_, rng, *, with_end=True):
    if round_.is_online and rng.random() < 0.4:
        any_online_event(round_, rng)
        return
    box = rng.choice([1, 1, 1, 2, 3])
    hand = {"box": box, "hand": rng.choice([1, 1, 1, 2, 3])}
    who = {"box": box, "player": rng.choice([None, "a", "b"])}
    amount, card = rng.choice(["0", "0.01", "5", "10", "20"]), rng.choice(CARDS)
    kind = rng.choice(["main", "main", "main", "21+3", "perfect_pairs", "lucky"])
    followers = rng.choice([None, [], ["b"]])
    moves = [
        lambda: round_.bet(amount, kind=kind, **who),
        lambda: round_.withdraw(amount, kind=kind, **who),
        lambda: round_.pay(amount, kind=kind, **who),
        lambda: round_.cashier_pays(rng.choice(["5", "-5"]), **who),
        lambda: round_.insure(amount, **who),
        lambda: round_.even_money(**who),
        *[lambda: round_.card(card, **hand)] * 5,
        *[lambda: round_.draw(card)] * 2,
        lambda: round_.card(rng.choice([card, "??"]), face_down=True, **hand),
        lambda: round_.reveal(card, to=rng.choice(["player", "dealer"]), **hand),
        lambda: round_.hit(**hand),
        lambda: round_.stand(**hand),
        lambda: round_.surrender(**hand),
        lambda: round_.double(amount=rng.choice([None, amount]), players=followers, **hand),
        lambda: round_.split(players=followers, **hand),
        *([round_.end, round_.void] if with_end and rng.random() < 0.3 else []),
    ]
    rng.choice(moves)()


def any_change(round_, rng):
    events = round_.dossier.events
    target = rng.choice([event for event in events if event.type != "round_amended"])
    size = len(events)
    any_event(round_, rng)
    new = events[size]
    del events[size:]
    return rng.choice(
        [
            Replace(target.id, structs.replace(new, id=target.id)),
            Insert(target.id, structs.replace(new, id=f"new-{new.id}")),
            Strike(target.id),
            Adjust(rng.choice([1, 2]), rng.choice(["5.00", "-5.00", "0.50"])),
            Void(),
            Refund(),
        ]
    )


def any_round(seed, *, with_end=True):
    rng = random.Random(seed)
    is_online = seed % 7 < 3
    house = rng.choice(ONLINE_HOUSES if is_online else HOUSES)
    round_ = table(rng.choice(["reported", "assumed", "cashier"]), **house)
    round_.is_online = is_online
    for player, box in (("a", 1), ("b", rng.choice([1, 2]))):
        round_.bet(player=player, box=box, **any_purse(rng) if is_online else {})
    for _ in range(rng.randrange(3)):
        any_event(round_, rng, with_end=with_end)
    if rng.random() < 0.8:
        first, second, dealer = (" ".join(rng.choices(CARDS, k=2)) for _ in range(3))
        round_.deal(first, second, dealer=dealer)
    for _ in range(rng.choice([1, 3, 6, 25])):
        any_event(round_, rng, with_end=with_end)
    if with_end:
        round_.draw("TD").end()
        for _ in range(rng.choice([0, 0, 1, 3])):
            round_.amend(any_change(round_, rng))
            any_event(round_, rng)
    return round_


@pytest.fixture(scope="module")
def rounds():
    return [any_round(seed, with_end=seed % 10 > 0) for seed in range(1500)]


def test_any_events_get_a_verdict_that_can_be_stored_worded_and_replayed(rounds):
    codes, statuses, reasons = set(), set(), set()
    for number, round_ in enumerate(rounds):
        reckoning = round_.reckoning
        for value, kind in ((reckoning.verdict, Verdict), (sheet_of(reckoning), Sheet)):
            assert msgspec.json.decode(msgspec.json.encode(value), type=kind) == value
        for event in round_.dossier.events:
            assert read_event(msgspec.json.encode(event), event.seq) == event
        lang = ("en", "fr")[number % 2]
        steps = replay(reckoning, lang).steps
        assert sum(len(step["findings"]) for step in steps) == len(round_.shown(lang)["findings"])
        own = replay(reckoning, lang, player="b").steps
        assert {bet["player"] for step in own for bet in step["table"]["bets"]} <= {"b"}
        reasons |= {line.why for bet in reckoning.bets for line in bet.lines}
        codes |= {finding.code for finding in reckoning.findings}
        statuses.add(reckoning.status)
    assert codes == set(FINDING_CODES) - {"impossible_card", "clock_skew", "out_of_order"}
    assert statuses == {"open", "held", "settled", "void"}
    assert reasons >= {"charlie", "cashed_out", "free_won", "free_lost", "free_returned"}


def test_the_postings_agree_with_the_round_in_each_currency(rounds):
    for round_ in rounds:
        reckoning = round_.reckoning
        posted, expected = Counter(), Counter()
        assert len({(bet.box, bet.player) for bet in reckoning.bets}) == len(reckoning.bets)
        for p, unit in with_units(reckoning):
            assert p.amount > 0
            posted[p.debit.split(":")[-1], p.box, p.player, unit] += p.amount
            posted[p.credit.split(":")[-1], p.box, p.player, unit] -= p.amount
        for bet in reckoning.bets:
            decided, owed = bet.owed is not None, bet.owed or 0
            assert bet.staked == sum(line.staked for line in bet.lines)
            assert owed == sum(line.owed or 0 for line in bet.lines)
            balances = {
                "chips": bet.staked - (bet.paid - bet.paid_by_cashier),
                "in_play": 0 if decided else -bet.staked,
                "win": owed - bet.staked if decided else 0,
                "due": bet.paid - owed,
                "cash": -bet.paid_by_cashier,
            }
            whose = (bet.box, bet.player, bet.unit)
            expected.update({(name, *whose): n for name, n in balances.items()})
        assert posted == expected


def with_units(reckoning):
    return [(p, reckoning.posting_units.get(n)) for n, p in enumerate(reckoning.postings)]


def assert_postings_only_grow(dossier):
    postings = with_units(reckon(dossier))
    for seq in range(1, dossier.events[-1].seq + 1):
        earlier = with_units(reckon(before(dossier, seq + 1)))
        assert postings[: len(earlier)] == earlier
        assert all(posting.seq > seq for posting, _ in postings[len(earlier) :])


def test_no_later_event_changes_a_posting_already_made(rounds):
    for round_ in rounds[:700]:
        assert_postings_only_grow(round_.dossier)


def test_nor_does_one_in_a_round_that_is_left_amended_and_only_then_ended():
    for seed in range(250):
        rng, round_ = random.Random(seed), any_round(seed, with_end=False)
        left = round_.hit().dossier.events.pop()
        round_.dossier.abandoned = Mark("another-round", left.seq)
        round_.hit()
        for _ in range(rng.choice([1, 2])):
            round_.amend(rng.choice([Refund(), Void(), any_change(round_, rng)]))
            for _ in range(rng.choice([0, 1, 4])):
                any_event(round_, rng)
        assert_postings_only_grow(round_.end().pay("5").dossier)


def test_nor_does_one_in_a_counted_round_whatever_its_order_of_arrival():
    for seed in range(60):
        rng, round_ = random.Random(seed), any_round(seed)
        sent = [event for event in round_.dossier.events if event.is_sent]
        sent += [round_.event(Stood, id=f"more-{n}") for n in range(30 * (seed % 30 == 0))]
        numbered = [structs.replace(event, order=n) for n, event in enumerate(sent, 1)]
        odd = rng.choice([[], [], [structs.replace(sent[1], id="x", order=rng.choice([None, 2]))]])
        arrived = rng.sample(numbered + odd, len(numbered + odd))
        round_.dossier.events = [structs.replace(e, seq=n) for n, e in enumerate(arrived, 1)]
        assert_postings_only_grow(round_.dossier)


def test_a_round_with_endless_revisions_is_judged_a_bounded_number_of_times_and_still_adds_up():
    round_ = table("reported").pay("1")
    for number in range(100):
        round_.bet(player=f"p-{number}").withdraw("10", player=f"p-{number}")
    round_.bet(player="last").deal("TS 9H", dealer="TD 8C")
    judged = []
    reckon(round_.end().dossier, lambda dossier: judged.append(dossier) or judge(dossier))
    assert len(judged) == MAX_REVISIONS + 2
    assert_postings_only_grow(round_.dossier)
    owed = [(p.player, p.amount) for p in round_.reckoning.postings if p.cause == "owed"]
    assert owed == [("last", 2000)]


def test_a_verdict_holds_for_as_long_as_only_payouts_follow(rounds):
    for round_ in rounds:
        judged = before(round_.dossier, judged_through(round_.dossier) + 1)
        assert judge(judged) == judge(round_.dossier)


def as_seen(round_):
    """One that seems to be two rounds is held, and only `concealed` hides its cards."""
    reckoning = concealed(round_.reckoning, secret_cards(round_.reckoning, AT, 0))
    return describe_reckoning(reckoning), replay(reckoning), reckoning.postings


def test_an_open_round_looks_the_same_whatever_lies_face_down():
    for seed in range(300):
        round_ = any_round(seed, with_end=False)
        seen = as_seen(round_)
        round_.dossier.events = [
            structs.replace(e, card="9D") if isinstance(e, CardDealt) and e.face_down else e
            for e in round_.dossier.events
        ]
        assert as_seen(round_) == seen
