from decimal import Decimal

import pytest

from pitbook_domain.large_amounts import CashRule, Exchange, large_cash, least_large_win
from pitbook_domain.money import Money

ABOVE = CashRule(Decimal(10000), is_inclusive=False, tenders=("cash",))
FROM = CashRule(Decimal(10000), is_inclusive=True, tenders=("cash",))


def bought(amount, currency="EUR", player="p-1", tender="cash"):
    return Exchange(player, tender, Money.of_stored(currency, amount), is_bought=True)


def cashed(amount, currency="EUR", player="p-1"):
    return Exchange(player, "cash", Money.of_stored(currency, amount), is_bought=False)


def listed(rule, *exchanges):
    return [tuple(map(str, found)) for found in large_cash(exchanges, rule)]


@pytest.mark.parametrize(
    ("under", "exact", "over"),
    [
        ("9999", "10000", "10001"),
        ("9999.99", "10000.00", "10000.01"),
        ("9999.99999999", "10000.00000000", "10000.00000001"),
    ],
)
def test_the_threshold_is_exact_at_every_scale(under, exact, over):
    amounts = [Money.of_stored("GC", amount) for amount in (under, exact, over)]
    assert list(map(ABOVE.is_large, amounts)) == [False, False, True]
    assert list(map(FROM.is_large, amounts)) == [False, True, True]


def test_the_last_of_twenty_digits_decides():
    rule = CashRule(Decimal("999999999999.99999998"), is_inclusive=False, tenders=("cash",))
    assert listed(rule, bought("999999999999.99999998", "BTC")) == []
    assert listed(rule, bought("999999999999.99999999", "BTC")) != []


def test_tables_of_different_scales_add_up_and_nothing_is_netted():
    exchanges = bought("6000", "HUF"), bought("4000.01", "HUF"), cashed("9000", "HUF")
    assert listed(ABOVE, *exchanges) == [("p-1", "HUF", "10000.01", "9000.00")]


def test_players_currencies_and_other_tenders_are_kept_apart():
    others = bought("6000.00", "USD"), bought("6000.00", player="p-2")
    assert listed(ABOVE, bought("6000.00"), *others, bought("6000.00", tender="card")) == []


@pytest.mark.parametrize(
    ("threshold", "decimals", "least"),
    [("10000", 2, 1_000_000), ("10.5", 0, 11), ("0.001", 8, 100_000), ("0", 2, 1)],
)
def test_the_least_large_win_is_rounded_up_to_the_tables_scale(threshold, decimals, least):
    assert least_large_win(Decimal(threshold), decimals) == least
