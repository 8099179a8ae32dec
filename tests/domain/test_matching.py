from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from pitbook_domain.matching import (
    BookBet,
    BookRound,
    Break,
    Claim,
    Matching,
    StatementRow,
    Total,
    still_to_book,
)


def round_of(*bets, name="1", decided=True, currency="EUR"):
    return BookRound("T", name, currency, [BookBet(*bet) for bet in bets], decided)


def paid(amount, **named):
    return {"table": "T", "round": "1", "amount": amount, "currency": "EUR"} | named


def reconcile(day, rows, elsewhere=()):
    matching = Matching(StatementRow(row=number, **row) for number, row in enumerate(rows, 2))
    found = list(matching.against(day, lambda _, names: [r for r in elsewhere if r.round in names]))
    breaks = [item for item in found if isinstance(item, Break)]
    return matching, breaks, [item for item in found if isinstance(item, Claim)]


def breaks_of(day, *rows, elsewhere=()):
    return [
        (found.kind, found.box, found.player, found.difference, [row.row for row in found.rows])
        for found in reconcile(day, rows, elsewhere)[1]
    ]


ANN = round_of((1, "ann", 2000))


def test_rows_for_one_bet_add_up():
    matching, breaks, _ = reconcile([ANN], [paid(2500), paid(-500, player="ann", box=1)])
    assert (breaks, matching.matched, matching.totals) == ([], 2, [Total("EUR", 2000, 2000)])


def test_a_lost_bet_needs_no_row():
    assert breaks_of([round_of((1, "ann", 0))]) == []


def test_a_bet_with_no_row_is_unpaid():
    assert breaks_of([ANN]) == [("unpaid", 1, "ann", -2000, [])]


@pytest.mark.parametrize(
    ("amount", "kind"), [(1999, "underpaid"), (0, "underpaid"), (2001, "overpaid")]
)
def test_there_is_no_tolerance(amount, kind):
    assert breaks_of([ANN], paid(amount)) == [(kind, 1, "ann", amount - 2000, [2])]


def test_what_the_table_alone_overpaid_is_a_break():
    assert breaks_of([round_of((1, "ann", -300))]) == [("overpaid", 1, "ann", 300, [])]


def test_only_the_later_row_of_a_reference_is_a_duplicate():
    rows = paid(2000, reference="a"), paid(700, reference="a")
    assert breaks_of([ANN], *rows) == [("duplicate", None, None, 700, [3])]


@pytest.mark.parametrize("named", [{"round": "9"}, {"table": "U"}, {"player": "bo"}, {"box": 2}])
def test_a_row_for_no_such_bet_is_unknown_and_pays_nothing(named):
    assert {found[0] for found in breaks_of([ANN], paid(2000, **named))} == {"unpaid", "unknown"}


def test_a_row_for_a_bet_of_another_day_says_so():
    rows = paid(2000, player="ann"), paid(5, player="bo")
    assert breaks_of([], *rows, elsewhere=[ANN]) == [
        ("other_day", None, "ann", 2000, [2]),
        ("unknown", None, "bo", 5, [3]),
    ]


def test_an_undecided_round_expects_nothing():
    day = [round_of((1, "ann", 0), decided=False)]
    assert breaks_of(day, paid(2000)) == [("undecided", None, None, 2000, [2])]


def test_currencies_are_never_netted():
    matching, breaks, claims = reconcile([ANN], [paid(2000, currency="USD")])
    assert [found.kind for found in breaks] == ["wrong_currency", "unpaid"]
    assert (matching.totals, claims) == ([Total("EUR", 2000, 0), Total("USD", 0, 2000)], [])


@pytest.mark.parametrize(
    ("bets", "named"),
    [
        ([(1, "ann", 20), (2, "bo", 0)], {}),
        ([(1, "ann", 20), (1, "bo", 0)], {"box": 1}),
        ([(1, None, 20), (2, None, 0)], {}),
    ],
)
def test_a_row_that_fits_several_players_is_not_matched_by_its_amount(bets, named):
    kinds = [found[0] for found in breaks_of([round_of(*bets)], paid(20, **named))]
    assert kinds == ["ambiguous", "unpaid"]


def test_a_row_with_no_box_stands_for_all_the_players_boxes():
    day = [round_of((1, "ann", 20), (2, "bo", 0), (3, "ann", 30))]
    assert breaks_of(day, paid(50, player="ann")) == []
    assert breaks_of(day, paid(40, player="ann"), paid(9, box=3)) == [
        ("underpaid", None, "ann", -1, [2, 3])
    ]


def test_rows_that_name_boxes_do_not_offset_each_other():
    day = [round_of((1, "ann", 20), (2, "ann", 30))]
    found = breaks_of(day, paid(30, box=1), paid(20, box=2))
    assert found == [("overpaid", 1, "ann", 10, [2]), ("underpaid", 2, "ann", -10, [3])]


@pytest.mark.parametrize(
    ("stated", "booked", "payouts"),
    [
        (50, {}, {2: 20, 3: 30}),
        (25, {}, {2: 20, 3: 5}),
        (60, {}, {1: 10, 2: 20, 3: 30}),
        (30, {3: 30}, {}),
        (50, {3: 30}, {2: 20}),
        (50, {1: 10, 2: 20, 3: 30}, {1: -10}),
        (45, {2: 20, 3: 30}, {3: -5}),
    ],
)
def test_booking_spreads_a_claim_over_its_boxes(stated, booked, payouts):
    bets = [BookBet(1, "ann", 0), BookBet(2, "ann", 20), BookBet(3, "ann", 30)]
    assert still_to_book(Claim("T", "1", "EUR", bets, stated), booked) == payouts


AMOUNTS = st.sampled_from([0, 10, 20, 30, -10]) | st.integers(-(10**14), 10**14)
BOXES = st.integers(1, 3)
PLAYERS = st.sampled_from([None, "ann", "bo"])
CURRENCIES = st.sampled_from(["EUR", "EUR", "USD"])
BETS = st.lists(st.tuples(BOXES, PLAYERS, AMOUNTS), max_size=4, unique_by=lambda bet: bet[:2])
DAYS = st.tuples(
    *(
        st.builds(
            lambda b, d, c, n=name: round_of(*b, name=n, decided=d, currency=c),
            BETS,
            ok,
            CURRENCIES,
        )
        for name, ok in (("1", st.just(True)), ("2", st.just(True)), ("3", st.booleans()))
    )
)
ROWS = st.lists(
    st.builds(
        paid,
        AMOUNTS,
        round=st.sampled_from("1122345"),
        box=st.none() | BOXES,
        player=PLAYERS,
        currency=CURRENCIES,
        reference=st.none() | st.sampled_from("abcdefgh"),
    ),
    max_size=12,
)
ELSEWHERE = [round_of((1, "ann", 10), name="4")]
quickly = settings(max_examples=200, derandomize=True, deadline=None, database=None)


@quickly
@given(DAYS, ROWS)
def test_the_breaks_add_up_to_the_difference_and_every_row_is_accounted_for(day, rows):
    matching, breaks, _ = reconcile(day, rows, ELSEWHERE)
    for total in matching.totals:
        name = total.currency
        assert total.stated == sum(row["amount"] for row in rows if row["currency"] == name)
        bets = [bet for r in day if r.decided and r.currency == name for bet in r.bets]
        assert total.expected == sum(bet.expected for bet in bets)
        assert total.difference == sum(b.difference for b in breaks if b.currency == name)
    in_breaks = [row.row for found in breaks for row in found.rows]
    assert len(in_breaks) == len(set(in_breaks)) == len(rows) - matching.matched


@quickly
@given(DAYS, ROWS, st.randoms(use_true_random=False))
def test_shuffling_the_rows_changes_no_total(day, rows, random):
    shuffled = random.sample(rows, len(rows))
    assert reconcile(day, shuffled)[0].totals == reconcile(day, rows)[0].totals


@quickly
@given(DAYS, ROWS, st.dictionaries(BOXES, AMOUNTS))
def test_a_claim_once_booked_leaves_nothing_to_book(day, rows, booked):
    for claim in reconcile(day, rows)[2]:
        after = Counter(booked)
        after.update(still_to_book(claim, booked))
        assert sum(after[bet.box] for bet in claim.bets) == claim.stated
        assert still_to_book(claim, after) == {}


def test_a_row_read_before_its_table_opened_is_matched_at_the_tables_scale():
    rows = [StatementRow(2, "fine", "1", 25, "EUR"), StatementRow(3, "whole", "1", 50, "HUF")]
    day = [
        BookRound("fine", "1", "EUR", [BookBet(1, "p", 2500)], decimals=4),
        BookRound("whole", "1", "HUF", [BookBet(1, "p", 0)], decimals=0),
    ]
    matching = Matching(rows)
    claim, half_a_forint = matching.against(day, lambda *_: ())
    assert (claim.stated, claim.decimals, matching.matched) == (2500, 4, 1)
    assert (half_a_forint.kind, half_a_forint.unit.write(half_a_forint.stated)) == (
        "wrong_currency",
        "0.50",
    )


REFERENCES = st.none() | st.sampled_from("abcdef")
TWO_SIDED = st.lists(
    st.builds(
        paid,
        st.sampled_from([0, 10, 10, 20, 30]),
        table=st.sampled_from(["T", ""]),
        round=st.sampled_from("111234"),
        box=st.none() | BOXES,
        player=PLAYERS,
        currency=CURRENCIES,
        reference=REFERENCES,
        kind=st.sampled_from(["stake", "stake", "win", "win", "rollback", "other"]),
        failed=st.sampled_from([False] * 5 + [True]),
        reverses=REFERENCES,
    ),
    max_size=14,
)


def with_stakes(day):
    return [
        replace(each, bets=[replace(bet, staked=10) for bet in each.bets], void=each.round == "2")
        for each in day
    ]


@quickly
@given(DAYS.map(with_stakes), TWO_SIDED)
def test_each_sides_breaks_add_up_to_its_difference(day, rows):
    matching, breaks, _ = reconcile(day, rows, ELSEWHERE)
    for total in matching.totals:
        by_side = Counter()
        for found in breaks:
            by_side[found.side] += found.difference * (found.currency == total.currency)
        assert by_side["win"] == total.difference
        assert by_side["stake"] == (total.stakes_stated or 0) - (total.stakes_expected or 0)
    in_breaks = [row.row for found in breaks for row in found.rows]
    passed_over = sum(count for _, count, _ in matching.statement.passed_over())
    assert len(in_breaks) == len(set(in_breaks)) == len(rows) - matching.matched - passed_over


@quickly
@given(DAYS.map(with_stakes), TWO_SIDED, st.randoms(use_true_random=False))
def test_shuffling_a_two_sided_statement_changes_nothing(day, rows, random):
    def result(rows):
        matching, breaks, claims = reconcile(day, rows, ELSEWHERE)
        booked = Counter((claim.round, claim.bets, claim.stated) for claim in claims)
        found = Counter(replace(each, rows=len(each.rows)) for each in breaks)
        return matching.totals, matching.matched, found, booked

    assert result(random.sample(rows, len(rows))) == result(rows)


def kinds_of(*rows):
    day = [round_of((1, "ann", 10, 10))]
    named = (paid(amount, kind=kind, **more) for kind, amount, more in rows)
    return sorted(found[0] for found in breaks_of(day, *named))


STAKE, WIN = ("stake", 10, {"reference": "b"}), ("win", 10, {"reference": "w"})


@pytest.mark.parametrize(
    ("more", "kinds"),
    [
        ([("rollback", 0, {"reverses": "w"})], ["unpaid"]),
        ([("rollback", 10, {"reference": "b"})], ["stake_missing"]),
        ([("rollback", 10, {})], ["rollback_unmatched"]),
        ([("rollback", 4, {"reverses": "w"})], ["rollback_unmatched"]),
        ([("rollback", 10, {"reverses": "lost"})], ["rollback_unmatched"]),
        ([("rollback", 0, {"reverses": "w"})] * 2, ["rollback_unmatched", "unpaid"]),
        ([("win", 7, {}), ("rollback", 7, {})], []),
        ([("stake", 5, {"round": "9"}), ("rollback", 5, {"round": "9"})], []),
    ],
)
def test_a_rollback_cancels_one_row_or_is_a_break(more, kinds):
    assert kinds_of(STAKE, WIN, *more) == kinds
