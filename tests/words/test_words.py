import copy
import pickle
from datetime import timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import msgspec
import pytest

from pitbook.words import Words
from pitbook_domain.canonical import canonical
from pitbook_domain.errors import Fault, Message, StoredMessage, any_of, term

FRENCH = Words("fr")
DUE = Message(
    "Only {due} is due on box {box}, not {asked}.",
    due=Decimal("0.00000001"),
    box=3,
    asked=Decimal("1250.50"),
)
PLACED = Fault(2, "amount", DUE).with_place()
IN_ENGLISH = "row 2, amount: Only 0.00000001 is due on box 3, not 1250.50."
IN_FRENCH = "Ligne 2, montant : Il ne reste dû que 0,00000001 sur la case 3, et non 1250,50."


def plain(text):
    return text.replace("\u00a0", " ").replace("\u202f", " ")


def test_a_message_is_its_english_text():
    assert PLACED == IN_ENGLISH == str(Fault(2, "amount", DUE)) == Words().say(PLACED)
    assert {IN_ENGLISH: 1}[PLACED] == 1
    assert f"{PLACED}" == str(PLACED) == IN_ENGLISH
    assert canonical({"why": PLACED}) == canonical({"why": IN_ENGLISH})
    assert type(msgspec.to_builtins(PLACED)) is str


def stored_and_read(message):
    kept = msgspec.json.encode(StoredMessage.of(message))
    return msgspec.json.decode(kept, type=StoredMessage).message()


@pytest.mark.parametrize(
    "carry", [copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m)), stored_and_read]
)
def test_a_message_can_be_translated_wherever_it_was_carried(carry):
    assert carry(PLACED) == IN_ENGLISH
    assert plain(FRENCH.say(carry(PLACED))) == IN_FRENCH


def test_terms_are_translated_and_a_users_text_is_not():
    roles = any_of(map(term, ["operator", "cashier"]))
    needs = Message("This needs the role {roles}.", roles=roles)
    assert needs == "This needs the role operator or cashier."
    assert FRENCH.say(needs) == "Il faut pour cela le rôle opérateur ou caissier."
    named = Message("There is no user {name}.", name="It is missing. {0}")
    assert FRENCH.say(named) == "L’utilisateur It is missing. {0} n’existe pas."


@pytest.mark.parametrize("text", ["", "No {such} sentence.", "{"])
def test_text_that_no_catalogue_has_comes_back_as_it_is(text):
    assert FRENCH.say(text) == FRENCH.say(stored_and_read(text)) == text


@pytest.mark.parametrize(
    ("value", "options", "english", "french"),
    [
        ("1234567.50", {}, "1,234,567.50", "1 234 567,50"),
        ("1000", {}, "1,000", "1 000"),
        ("0.00000000", {}, "0.00000000", "0,00000000"),
        ("-1250.00000001", {"grouped": False, "minus": "−"}, "−1250.00000001", "−1250,00000001"),
        ("5.00", {"signed": True}, "+5.00", "+5,00"),
        ("0.00", {"signed": True}, "0.00", "0,00"),
        (2.345, {"decimals": 1}, "2.3", "2,3"),
        ("9" * 30 + ".01", {"grouped": False}, "9" * 30 + ".01", "9" * 30 + ",01"),
    ],
)
def test_a_number_keeps_its_decimals(value, options, english, french):
    assert Words().number(value, **options) == english
    assert plain(FRENCH.number(value, **options)) == french


def test_times_are_in_the_given_zone():
    words = Words("fr", zone=ZoneInfo("Europe/Paris"))
    assert words.moment("2026-03-14T23:30:00Z") == "15 mars 2026, 00:30:00"
    assert words.day("2026-03-14", "long") == "14 mars 2026"
    assert plain(words.duration(timedelta(minutes=5))) == "5 minutes"
    assert words.percent(12.34) == "12,3\u00a0%"
