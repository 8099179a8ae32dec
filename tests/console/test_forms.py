"""What every form shares: acting once, asking first, and reading amounts as pages print them."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from pitbook.console.frame.typed import with_decimal_point
from pitbook_domain.errors import FieldError
from pitbook_domain.money import Unit
from tests.console.reader import Reader, hidden_fields, words
from tests.support.feed import Feed

ROUND = "/tables/BJ-1/rounds/1"
VOID = {"remedy": "void", "reason": "Mr Secret saw it"}


@pytest.fixture
def operator(app, caller, play):
    feed = Feed()
    play(feed.open() + feed.round("1", paid="20.00"))
    return Reader(app, caller("operator"))


def propose(operator, key, **more):
    return operator.post(f"{ROUND}/amendments", form_key=key, **VOID | more)


def proposed(caller):
    return len(caller("operator").all("/amendments"))


def test_a_repeat_does_nothing_and_says_what_the_first_did(operator, caller):
    first = propose(operator, "k")
    said = words(operator.get(first.location))
    again = propose(operator, "k")
    assert again.location == first.location
    assert "nothing was done twice" not in said
    assert "nothing was done twice. Proposed." in words(operator.get(again.location))
    assert proposed(caller) == 1


def test_repeats_that_race_act_once(operator, caller):
    operator.post("/language")
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: propose(operator, "k"), range(4)))
    assert len({answer.location for answer in answers}) == 1
    assert proposed(caller) == 1


def test_the_same_from_a_fresh_page_is_done_only_when_the_reader_insists(operator, caller):
    propose(operator, "first")
    asked = propose(operator, "second")
    assert "Do it a second time?" in words(asked)
    assert proposed(caller) == 1
    for _ in range(2):
        operator.post(f"{ROUND}/amendments", **hidden_fields(asked, "/amendments"))
    assert proposed(caller) == 2


def test_a_refused_form_can_be_mended_and_sent_with_its_key(operator, caller):
    assert propose(operator, "k", reason="").status_code == 422
    assert propose(operator, "k").status_code == 303
    assert proposed(caller) == 1


def test_a_repeat_under_a_new_sign_in_still_does_nothing(app, operator, caller):
    propose(operator, "k")
    assert propose(Reader(app, caller("operator")), "k").location == "/"
    assert proposed(caller) == 1


def test_nothing_that_was_typed_or_said_can_be_read_from_what_is_kept(operator, owner):
    propose(operator, "k")
    ((headers, body),) = owner.execute("SELECT headers::text, body FROM idempotency_keys")
    kept = headers.encode() + body + bytes.fromhex(body.decode())
    assert [word for word in (b"Secret", b"amendment") if word in kept] == []


def test_a_buttons_question_holds_the_form_until_it_is_answered(operator, caller):
    question = '["Void <it>?", "Void", "danger"]'
    asked = propose(operator, "k", form_question=question, confirmed="")
    assert "Void &lt;it&gt;?" in asked.text
    assert proposed(caller) == 0
    operator.post(f"{ROUND}/amendments", **hidden_fields(asked, "/amendments"))
    assert proposed(caller) == 1


def test_a_form_sent_after_the_sign_in_ended_leads_back_to_its_page(app):
    assert Reader(app).post("/enter", form_page="/enter").location == "/sign-in?next=/enter"
    assert Reader(app).post("/enter", form_page="//elsewhere").location == "/sign-in"


def test_the_address_of_every_form_gives_a_page(app, operator):
    assert operator.get(f"{ROUND}/amendments").location == ROUND
    assert operator.get("/due/pay", player="p-1").location == "/due?player=p-1"
    assert operator.get("/sign-out").location == "/"
    assert operator.get("/api/v1/events").json["status"] == 405


@pytest.mark.parametrize("language", ["en", "fr"])
def test_an_amount_is_read_as_any_page_prints_it(app, language):
    printed = ["5,000.00", "5\u202f000,00", "5 000.00", "5.000,00", "5000,00"]
    with app.test_request_context(headers={"Accept-Language": language}):
        assert {with_decimal_point(text, "amount") for text in printed} == {"5000.00"}
        assert with_decimal_point("−1,234,567", "amount") == "-1234567"
        for text in ("5,00.00", "50,000,00.0", "1.000,000.5"):
            with pytest.raises(FieldError):
                with_decimal_point(text, "amount")


def test_a_lone_mark_before_three_digits_is_read_by_the_currency(app):
    euro, dinar = Unit("EUR", 2), Unit("KWD", 3)
    with app.test_request_context(headers={"Accept-Language": "en"}):
        assert with_decimal_point("5,000", "amount", Unit("JPY", 0)) == "5000"
        assert with_decimal_point("5,000", "amount", euro) == "5000"
        assert with_decimal_point("5.000", "amount", dinar) == "5.000"
        for text, unit in (("5,000", dinar), ("5,000", None), ("5.000", euro)):
            with pytest.raises(FieldError):
                with_decimal_point(text, "amount", unit)
    with app.test_request_context(headers={"Accept-Language": "fr"}):
        assert with_decimal_point("5,000", "amount", dinar) == "5.000"
        for text, unit in (("5.000", dinar), ("5.000", euro), ("5,000", euro)):
            with pytest.raises(FieldError):
                with_decimal_point(text, "amount", unit)


def test_a_question_never_sends_a_password_back(operator):
    question = '["Void it?", "Void", ""]'
    secret = {"current": "hunter-2", "form_secret": "current"}
    asked = propose(operator, "k", form_question=question, confirmed="", **secret)
    assert "Type the password again" in words(asked)
    assert "hunter-2" not in asked.text
