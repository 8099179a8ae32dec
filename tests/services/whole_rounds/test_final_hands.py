"""The format `rounds`, through `audit`."""

import json

import pytest

from pitbook.settings import Settings
from pitbook_domain.simulation import NO_ERRORS, Habits, dealt_rounds, simulate
from tests.support.histories import bet, box, game, whole
from tests.support.service import run_command

DOUBLED = {"cards": "6S 5H 9C", "doubled": True}
PAIRS = bet("5", "35", kind="perfect_pairs")
BEHIND = bet("4", "8", "q")
CASHED_OUT = bet("10", "6", "q", cashed_out="6")


def money(shown):
    return [f"{bet['staked']} {bet['owed']} {bet['paid']}" for bet in shown["bets"]]


@pytest.mark.parametrize(
    ("played", "dealer", "expected"),
    [
        (
            box({"cards": "8S 3H 9C", "doubled": True}, "8D KH", bets=[bet(paid="40"), PAIRS]),
            "9C TD",
            ["35.00 75.00 75.00"],
        ),
        (box("AS KD", bets=[bet(10, 25)]), "9C", ["10.00 25.00 25.00"]),
        (box("AS KD", bets=[bet(even_money=True)]), "AC TD", ["10.00 20.00 20.00"]),
        (box("AS KD", "AH 9D", bets=[bet(paid="40")]), "9C TD", ["20.00 40.00 40.00"]),
        (
            box({"cards": "TS 6H", "surrendered": True}, bets=[bet(paid="5")]),
            "TD",
            ["10.00 5.00 5.00"],
        ),
        (
            box("TS 9H", bets=[bet("5", "15", kind="insurance"), bet(paid="0")]),
            "AC KD",
            ["15.00 15.00 15.00"],
        ),
        (
            box(DOUBLED | {"doubled_for": "2.5"}, bets=[bet(paid=25)]),
            "9C TD",
            ["12.50 25.00 25.00"],
        ),
        (
            box(DOUBLED, bets=[bet(paid="40"), bet("4", "16", "q")]),
            "9C TD",
            ["20.00 40.00 40.00", "8.00 16.00 16.00"],
        ),
        (
            box(DOUBLED | {"doubled_by": ["p"]}, bets=[bet(paid="40"), BEHIND]),
            "9C TD",
            ["20.00 40.00 40.00", "4.00 8.00 8.00"],
        ),
        (
            box("8S 2H TD", {"cards": "8D 5H", "split_by": ["p"]}, bets=[bet(), BEHIND]),
            "9C TD",
            ["20.00 20.00 20.00", "4.00 8.00 8.00"],
        ),
        (box("7D 4C", bets=[bet(paid="13", cashed_out="13")]), "3C 9C", ["10.00 13.00 13.00"]),
        (
            box("TS 6H 9C", bets=[bet(paid="0"), CASHED_OUT]),
            "9C TD",
            ["10.00 0.00 0.00", "10.00 6.00 6.00"],
        ),
        (
            box({"cards": "TS 6H", "surrendered": True}, bets=[bet(paid="5"), CASHED_OUT]),
            "9C TD",
            ["10.00 5.00 5.00", "10.00 6.00 6.00"],
        ),
        (
            box("KS QH", bets=[bet("0.0001", "0.0002", currency="BTC")]),
            "9C TD",
            ["0.00010000 0.00020000 0.00020000"],
        ),
        (box("KS QH", bets=[bet(paid="10", funding="free")]), "9C TD", ["0.00 10.00 10.00"]),
        (box("KS QH", number="2"), "9C TD", ["10.00 20.00 20.00"]),
        (box("KS QH", bets=[bet(player=12.0)], number=2.0), "9C TD", ["10.00 20.00 20.00"]),
        (box("10s q♥", bets=[bet(player=12)]), "9c 10d", ["10.00 20.00 20.00"]),
    ],
)
def test_a_rightly_paid_round_has_no_findings(audit, played, dealer, expected):
    done = audit("rounds", whole(played, dealer_cards=dealer))
    assert done.returncode == 0, done.stdout + done.stderr
    (shown,) = done.rounds
    assert (shown["status"], shown["dealer"], money(shown)) == ("settled", "d-1", expected)


@pytest.mark.parametrize(
    ("round", "code"),
    [
        (whole(box("KS QH", bets=[bet(paid="10")])), "mispaid"),
        (whole(box("KS QH", bets=[{"amount": "10"}])), "mispaid"),
        (whole(dealer_cards="9C 7D"), "dealer_stood_early"),
        (whole(dealer_cards="9C TD 2S"), "dealer_drew_on_stand"),
        (whole(box({"cards": "6S 5H", "doubled": True})), "incomplete"),
        (
            whole(box({"cards": "2S 4S 5H 9C", "doubled": True}, bets=[bet(paid="40")])),
            "illegal_double",
        ),
    ],
)
def test_faulty_play_is_judged_and_not_refused(audit, round, code):
    done = audit("rounds", round)
    assert (done.returncode, [f["code"] for f in done.rounds[0]["findings"]]) == (1, [code])


def test_a_box_with_no_stake_is_no_fault(audit):
    done = audit("rounds", whole(box("2S 9H 9D", bets=[]), box("KS QH", number=2)))
    assert (done.returncode, len(done.rounds[0]["hands"])) == (0, 2)


def test_rules_are_a_preset_an_object_or_a_file(audit, tmp_path):
    round, short = whole(box("AS KD", bets=[bet(paid="22")])), '{"blackjack_pays": "6:5"}'
    (tmp_path / "house.json").write_text(short)
    given = (None, "vegas", short, tmp_path / "house.json")
    owed = [audit("rounds", round, rules=rules).rounds[0]["bets"][0]["owed"] for rules in given]
    assert owed == ["25.00", "25.00", "22.00", "22.00"]
    for rules, cause in (("vega", '"vega" is no preset'), ('{"chip": "0.001"}', "rules.chip")):
        done = audit("rounds", round, round | {"round": "8"}, rules=rules)
        assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
        assert cause in done.stderr


@pytest.mark.parametrize(
    ("played", "cause"),
    [
        (box("8S TH", "8D TS", "8C TC", bets=[bet(), PAIRS]), "first two cards are not known"),
        (box("KS QH", bets=[bet(), {"amount": "4"}]), "a bet that names none of them"),
        (box("KS QH", bets=[bet(), bet()]), "two bets of one kind"),
        (
            box("KS QH", bets=[bet(), bet("5", "15", "z", kind="insurance", currency="JPY")]),
            "no main bet there",
        ),
        (
            box("8S 8H", bets=[PAIRS | {"currency": "JPY"}, bet(player=None, kind="21+3")]),
            "a bet that names none of them",
        ),
        (box(DOUBLED | {"surrendered": True}), "both doubled and surrendered"),
    ],
)
def test_a_round_that_needs_a_guess_is_left_out_and_named(audit, played, cause):
    done = audit("rounds", whole(round="6"), whole(played), whole(round="8"))
    assert (done.returncode, [shown["round"] for shown in done.rounds]) == (1, ["6", "8"])
    assert 'row 2: round "7" of table "T" is left out. Box 1' in done.stderr
    assert cause in done.stderr


def test_a_second_split_is_read_where_the_side_bet_comes_out_the_same(audit):
    done = audit("rounds", whole(box("8S QH", "8D KS", "8H TC", bets=[bet(paid="0"), PAIRS])))
    assert money(done.rounds[0]) == ["35.00 35.00 35.00"]


@pytest.mark.parametrize(
    ("round", "said"),
    [
        (whole(box("KS 1H")), 'boxes[0].hands[0].cards[1]: "1H" is no card'),
        (whole(dealer_cards="9C X"), 'dealer_cards[1]: "X" is no card'),
        (
            whole(box({"cards": "6S 5H 9C", "double": True})),
            "boxes[0].hands[0].double: A round has no",
        ),
        (whole(box("KS QH", bets=[bet("10.001")])), 'boxes[0].bets[0].amount: "10.001" has more'),
        (whole(box("KS QH", bets=[bet(paid=-1)])), 'boxes[0].bets[0].paid: "-1" is negative'),
        (
            whole(box("KS QH", bets=[bet("0")])),
            "boxes[0].bets[0].amount: It must be more than zero",
        ),
        (whole(box("KS QH", bets=[bet(True)])), "boxes[0].bets[0].amount: Expected an amount"),
        (whole(box("KS QH", bets=[bet(currency="XQ")])), 'boxes[0].bets[0].currency: "XQ" is no'),
        (
            whole(box("KS QH", bets=[bet(), PAIRS | {"currency": "USD"}])),
            "boxes[0].bets[1].currency",
        ),
        (
            whole(box(DOUBLED | {"doubled_by": ["q"], "doubled_for": "5"}, bets=[bet(), BEHIND])),
            "boxes[0].hands[0].doubled_for: It is the holder's second stake",
        ),
        (
            whole(box(DOUBLED | {"doubled_by": ["z"]})),
            'boxes[0].hands[0].doubled_by: "z" has no bet',
        ),
        (whole(box("KS QH"), box("KS QH")), "boxes[1].box: Box 1 is given twice"),
        (whole(box(bets=[bet()])), "boxes[0].hands: Expected a list of length >= 1"),
        (whole(at="yesterday"), "at: Give an RFC 3339 time"),
        (whole(at="2999-01-01T00:00:00Z", table="new"), "at: It is over a day ahead"),
        (whole(currency="euro"), 'currency: "euro" is no currency'),
        (whole(table="a/b"), "table: A table's id holds no"),
        (
            whole(box("KS JH"), round="6"),
            'round: Round "6" is already in the book or in an earlier',
        ),
        (game(), "It seems to be in the format evolution"),
    ],
)
def test_a_malformed_round_is_named_once_with_its_place_and_cause(audit, round, said):
    done = audit("rounds", whole(round="6"), round)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.rounds) == (2, [])
    assert "history-1.jsonl, row 2" in line
    assert said in line


def test_a_history_given_as_events_says_which_format_to_give(audit):
    assert "Give --format rounds." in audit("events", whole()).stderr
    assert "Give --format evolution." in audit("events", game()).stderr
    assert "--rules goes with --format" in audit("events", whole(), rules="vegas").stderr


def test_a_person_is_told_what_was_not_checked(saved, tmp_path):
    rows = whole(), {"game": "baccarat"}, whole(box("KS QH", bets=[bet(), bet()]), round="8")
    done = run_command(Settings(tmp_path), "audit", saved(*rows), "--format", "rounds")
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "No findings in 1 round (1 settled).",
        "EUR: 10.00 staked, 0.00 underpaid, 0.00 overpaid.",
        "1 round was left out, and not checked.",
        '1 game was passed over: 1 "baccarat".',
    ]


def final_hands(events):
    """What a system that keeps no events would have kept of these."""
    rounds = {}
    for event in events:
        if "round" in event:
            kept = whole(round=event["round"], table=event["table"], at=event["at"], boxes={})
            kept = rounds.setdefault(event["round"], kept | {"dealer_cards": []})
            if event.get("to") != "dealer":
                for number in event.get("boxes") or [event.get("box")]:
                    _keep(kept["boxes"], number, event)
            elif event["type"] == "card_dealt":
                kept["dealer_cards"].append(event["card"])
    return [kept | {"boxes": list(kept["boxes"].values())} for kept in rounds.values()]


def _keep(boxes, number, event):
    if number is None:
        return
    kept = boxes.setdefault(number, {"box": number, "hands": [{"cards": []}], "bets": []})
    hand, player = kept["hands"][event.get("hand", 1) - 1], event.get("player")
    bets = {(bet["player"], bet["kind"]): bet for bet in kept["bets"]}
    match event["type"]:
        case "bet_placed" | "insurance_taken":
            kind = event.get("kind", "main") if event["type"] == "bet_placed" else "insurance"
            own = {name: event[name] for name in ("currency", "funding") if name in event}
            kept["bets"].append({"player": player, "kind": kind, "amount": event["amount"], **own})
        case "card_dealt":
            hand["cards"].append(event["card"])
        case "split":
            kept["hands"].append({"cards": [hand["cards"].pop()], "split_by": event.get("players")})
        case "doubled":
            hand.update(doubled=True, doubled_by=event.get("players"))
        case "surrendered":
            hand["surrendered"] = True
        case "even_money_taken":
            bets[player, "main"]["even_money"] = True
        case "cashed_out":
            bets[player, "main"]["cashed_out"] = event["amount"]
        case "payout_made":
            bets[player, event.get("kind", "main")]["paid"] = event["amount"]


@pytest.mark.parametrize(
    "rules",
    [
        *("classic", "vegas", "european", "live", "common-hand", "free-bet"),
        {"hole_card": "none", "dealer_blackjack_takes": "original", "resplit_aces": True},
    ],
    ids=str,
)
def test_simulated_rounds_reduced_to_final_hands_are_owed_the_same(audit, rules):
    habits = Habits(bet_behind=0.5, follow=0.5, side_bet=0.5, insure=0.5)
    plan = {"rules": rules, "boxes": 5, "habits": habits, "errors": NO_ERRORS}
    history = final_hands(simulate(1, 150, 13, **plan))
    assert any(len(box["hands"]) > 1 for kept in history for box in kept["boxes"])
    done = audit("rounds", *history, rules=rules if isinstance(rules, str) else json.dumps(rules))
    truth = {dealt.round: dealt.bets for dealt in dealt_rounds(1, 150, 13, **plan)}
    assert len(done.rounds) + done.stderr.count("split more than once") == 150, done.stderr
    assert len(done.rounds) > 140
    for shown in done.rounds:
        found = {
            (bet["box"], bet["player"], *(int(bet[n].replace(".", "")) for n in ("staked", "owed")))
            for bet in shown["bets"]
        }
        assert found == {(b.box, b.player, b.staked, b.owed) for b in truth[shown["round"]]}
        assert shown["findings"] == []
