import iso4217
import pytest
from babel.numbers import get_currency_precision, list_currencies
from hypothesis import given, settings
from hypothesis import strategies as st

from pitbook_domain.currencies import DECIMALS
from pitbook_domain.errors import FieldError
from pitbook_domain.money import Money, Unit, sum_by_currency, unit_of

EUR = unit_of("EUR")
amounts = st.builds(
    Money, st.integers(-(10**26), 10**26), st.builds(Unit, st.just("GC"), st.integers(0, 8))
)


def test_every_currency_has_the_decimals_of_iso_4217():
    listed = {currency.code: currency.exponent for currency in iso4217.Currency}
    assert {code: unit_of(code).decimals for code in listed} == {
        code: 2 if decimals is None else decimals for code, decimals in listed.items()
    }


def test_every_code_and_fraction_that_format_1_took_is_still_taken():
    # Format 1 asked Babel, whose versions 2.16 to 2.19 listed 308 codes between them.
    for code in {*list_currencies(), "CNX", "XAD", "ZWG"}:
        assert unit_of(code).decimals >= get_currency_precision(code), code
    assert len(DECIMALS) >= 308 + 5


@pytest.mark.parametrize("code", ["BTC", "ETH", "LTC", "USDT", "USDC"])
def test_coins_have_eight_decimals(code):
    assert unit_of(code).write(unit_of(code).read("0.1")) == "0.10000000"


@pytest.mark.parametrize(
    ("unit", "text", "minor"),
    [
        (EUR, "25.000000", 2500),
        (EUR, "0.50000000000000000000", 50),
        (unit_of("HUF"), "5000.00", 500_000),
        (Unit.of_stored("HUF", "1"), "5000.00", 5000),
        (unit_of("EUR", 3), "0.005", 5),
        (unit_of("BTC"), "999999999999.99999999", 10**20 - 1),
    ],
)
def test_trailing_zeros_are_spelling(unit, text, minor):
    assert unit.read(text) == minor


@pytest.mark.parametrize("text", ["0.005", "25.0000001", "1e2", "25.", "-1", "1" * 13])
def test_nothing_is_rounded_or_guessed(text):
    with pytest.raises(FieldError):
        EUR.read(text)


@pytest.mark.parametrize(
    ("code", "decimals", "field"),
    [
        ("GC", None, "currency"),
        ("eur", 2, "currency"),
        ("G:C", 2, "currency"),
        ("EUR", 1, "decimals"),
        ("GC", 9, "decimals"),
    ],
)
def test_a_unit_that_no_table_may_have(code, decimals, field):
    with pytest.raises(FieldError) as refused:
        unit_of(code, decimals)
    assert refused.value.field == field


def test_a_sum_has_the_widest_scale_of_its_parts():
    parts = [("HUF", "1000"), ("EUR", "1.00"), ("HUF", "0.50"), ("EUR", "0.005"), ("JPY", "7")]
    sums = sum_by_currency(Money.of_stored(*part) for part in parts)
    assert {code: str(money) for code, money in sums.items()} == {
        "HUF": "1000.50",
        "EUR": "1.005",
        "JPY": "7",
    }


def test_currencies_do_not_add_up_and_a_narrower_scale_never_rounds():
    with pytest.raises(ValueError, match="EUR and USD"):
        Money(1, EUR) + Money(1, unit_of("USD"))
    with pytest.raises(ValueError, match="does not fit"):
        Money(1, EUR).at(1)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(amounts, amounts)
def test_sums_and_order_are_exact_across_scales(one, other):
    exact = [money.minor * 10 ** (8 - money.unit.decimals) for money in (one, other)]
    assert (one + other).at(8).minor == sum(exact)
    assert (one < other, one == other) == (exact[0] < exact[1], exact[0] == exact[1])
    assert hash(one) == hash(one.at(8))
    assert Money.of_stored("GC", str(one)).unit == one.unit
