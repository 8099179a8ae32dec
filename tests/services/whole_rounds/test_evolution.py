"""Evolution's round history, through `audit` and the running service."""

import json

import pytest

from tests.support.histories import game, participant, seat, stake
from tests.support.reference import as_expected, reference, reference_lines

DOUBLE = stake("DoubleDownSeat3")
ELEVEN = {"Seat3": seat("6S 5H 9C", "DoubleDown")}
BEHIND = participant(stake("BetBehindPlaySeat3", 4, 8), player="bob", currency="JPY")
CASHED_OUT = {"Seat3": seat("7D 4C", "EarlyCashOut")}


def assert_as_expected(rounds):
    expected = reference_lines("evolution.expected.jsonl")
    assert [as_expected(*pair) for pair in zip(rounds, expected, strict=True)] == expected


def test_audit_gives_every_reference_value(audit):
    done = audit("evolution", *reference_lines("evolution.history.jsonl"))
    assert_as_expected(done.rounds)
    assert (done.returncode, done.stderr) == (1, "")


def test_the_running_service_gives_every_reference_value(service):
    history = reference("evolution.history.jsonl").read_bytes()
    service.start("api", "settle", "scheduler")
    feed = service.caller("feed")
    first, again = (feed.post("/rounds", data=history, format="evolution").json for _ in range(2))
    service.drained()
    assert (first["rounds"], again["rounds"], again["recorded"]) == (3, 3, 0)
    rounds = service.caller("operator").all("/rounds")
    assert_as_expected(sorted(rounds, key=lambda shown: shown["round"]))


@pytest.mark.parametrize(
    ("played", "expected"),
    [
        (game(), ["ann SEK 10.00 20.00"]),
        (game(BEHIND, participant()), ["ann SEK 10.00 20.00", "bob JPY 4 8"]),
        (game(participant(stake(), DOUBLE), seats=ELEVEN), ["ann SEK 20.00 40.00"]),
        (
            game(participant(stake(), DOUBLE), BEHIND, seats=ELEVEN),
            ["ann SEK 20.00 40.00", "bob JPY 4 8"],
        ),
        (game(BEHIND, seats=ELEVEN), ["bob JPY 4 8"]),
        (
            game(
                participant(stake(payout=0), stake("InsuranceSeat3", 5, 15)), dealer_cards="AS QS"
            ),
            ["ann SEK 15.00 15.00"],
        ),
        (
            game(participant(stake(payout=13.37)), seats=CASHED_OUT, dealer_cards="3C 9C"),
            ["ann SEK 10.00 13.37"],
        ),
        (game(seats={"Seat3": seat("KS QH", "AutoStand")}), ["ann SEK 10.00 20.00"]),
        (
            game(seats={"Seat3": seat(), "Seat1": seat("8S 8D 4C", "Split"), "Seat2": {}}),
            ["ann SEK 10.00 20.00"],
        ),
    ],
)
def test_a_rightly_paid_game_has_no_findings(audit, played, expected):
    done = audit("evolution", played)
    assert done.returncode == 0, done.stdout + done.stderr
    bets = done.rounds[0]["bets"]
    assert [f"{b['player']} {b['currency']} {b['staked']} {b['owed']}" for b in bets] == expected


def test_a_bet_keeps_its_brand_and_reference_and_the_round_its_dealer(audit):
    (shown,) = audit("evolution", game()).rounds
    assert (shown["dealer"], shown["at"][:19]) == ("d-9", "2026-03-14T12:00:00")
    assert (shown["bets"][0]["brand"], shown["bets"][0]["reference"]) == ("north", "t-PlaySeat3")


def test_unknown_fields_are_tolerated_at_every_depth(audit):
    def with_more(value):
        if isinstance(value, dict):
            more = {"novelty": {"a": [1, "\x00", None]}, "events": [], "transactions": [{}]}
            is_by_seat = "Seat3" in value
            return {name: with_more(v) for name, v in value.items()} | ({} if is_by_seat else more)
        return list(map(with_more, value)) if isinstance(value, list) else value

    played = game(participant(seats={"Seat3": {"doubleDown": False, "buyTo18": False}}))
    assert audit("evolution", with_more(played)).rounds == audit("evolution", played).rounds != []


@pytest.mark.parametrize(
    ("played", "cause"),
    [
        (game(status="Cancelled", result=None), 'Its status is "Cancelled"'),
        (game(participant(status="Cancelled")), 'has the status "Cancelled"'),
        (game(participant(playMode="PlayForFun")), "not RealMoney"),
        (game(participant(stake(), stake("SplitSeat3"))), "Seat3 was split"),
        (game(participant(seats={"Seat3": {"splitHand": True}})), "Seat3 was split"),
        (game(BEHIND, seats={"Seat3": seat("8S 8D 4C", "Split")}), "Seat3 was split"),
        (game(seats={"Seat3": seat(), "Seat3Hand2": seat()}), "may be a split's hand"),
        (game(participant(stake(), stake("PerfectPairSeat3"))), '"BJ_PerfectPairSeat3", a code'),
        (game(seats={"Seat3": seat("KS 6H", "Surrender")}), 'the decision "Surrender"'),
        (game(seats={"Seat4": seat()}), "lacks some or all of its cards"),
        (game(seats={"Seat3": seat("KS 2H", "Hit")}), "lacks some or all of its cards"),
        (game(participant(seats={"Seat3": {"doubleDown": True}})), "has no bet for it"),
        (game(participant(seats={"Seat3": {"insurance": True}})), "has no bet for it"),
        (game(seats=ELEVEN), "its first bettor has no bet for that"),
        (game(participant(stake(stake=20), DOUBLE), seats=ELEVEN), "may include it"),
        (game(participant(stake(), DOUBLE)), "has 2 cards in place of 3"),
        (game(participant(), BEHIND, seats=CASHED_OUT), "a bet behind is not known"),
        (game(participant(stake(), stake())), "two bets of one kind"),
        (game(participant(stake("InsuranceSeat3"))), "no main bet there"),
        (game(participant(currency="VND2")), '"VND2" is no currency'),
        (game(participant(stake(payout=20.005))), "more decimals than SEK's 2"),
    ],
)
def test_a_game_that_needs_a_guess_is_left_out_and_named(audit, played, cause):
    done = audit("evolution", played, game(id="g-2"))
    assert (done.returncode, [shown["round"] for shown in done.rounds]) == (1, ["g-2"])
    assert 'row 1: round "g-1" of table "E" is left out.' in done.stderr
    assert cause in done.stderr


def test_other_games_are_passed_over_and_counted(audit):
    others = {"id": "r", "gameType": "roulette"}, game(id="g-2", participants=[])
    done = audit("evolution", *others, game(gameType=" BlackJack."))
    assert (done.returncode, len(done.rounds)) == (0, 1)
    assert done.stderr == '2 games were passed over: 1 "roulette", 1 with no bet.\n'


@pytest.mark.parametrize(
    ("played", "said"),
    [
        (game(table={}), "table.id: It is missing."),
        (game(gameType=None), "gameType: It is missing."),
        (game(gameType=""), "gameType: Expected a game's name."),
        (game(startedAt="noon"), "startedAt: Give an RFC 3339 time"),
        (game(startedAt="2999-01-01T00:00:00Z"), "startedAt: It is over a day ahead"),
        (game(dealer_cards="9C 1D"), 'result.dealer.cards[1]: "1D" is no card'),
        (game(seats={"Seat3": seat("KS Z")}), 'result.seats.Seat3.cards[1]: "Z" is no card'),
        (game(seats={"Seat3": {"cards": "KS"}}), "result.seats.Seat3.cards: Expected"),
        (
            game(participant(stake(stake="ten"))),
            'participants[0].bets[0].stake: "ten" is no amount',
        ),
        (
            game(participant(stake(payout=None))),
            "participants[0].bets[0].payout: Expected an amount",
        ),
        ({"games": [game(), game(id=None)]}, "games[1].id: Expected"),
    ],
)
def test_a_malformed_game_is_named_with_its_place_and_cause(audit, played, said):
    done = audit("evolution", game(id="g-0"), played)
    assert (done.returncode, done.rounds) == (2, [])
    assert f"history-1.jsonl, row 2, {said}" in done.stderr


def test_games_may_stand_in_an_array_or_in_lists_by_day(audit, caller):
    games = [game(id=f"g-{n}") for n in range(3)]
    days = {"data": [{"date": "a", "games": games[:2]}, {"date": "b", "games": games[2:]}]}
    for body in (games, {"games": games}, days):
        assert audit("evolution", body).rounds == audit("evolution", *games).rounds
        answer = caller("feed").post("/rounds", data=json.dumps(body), format="evolution")
        assert answer.json["rounds"] == 3
