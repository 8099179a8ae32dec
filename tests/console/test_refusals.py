"""A refusal reaches a page in its reader's language, with its values as they were."""

import pytest

from pitbook.words import Words
from pitbook_domain.admission.shape import shape_event
from pitbook_domain.errors import Fault, FieldError, Message, any_of, quoted, term
from tests.console.reader import Reader, words
from tests.support.feed import Feed

FRENCH = Words("fr")
FILL = {"id": "a", "type": "fill_received", "at": "2026-03-14T20:00:00Z", "table": "T", "amount": 1}
BET = FILL | {"type": "bet_placed", "round": "1"}


@pytest.fixture
def staff(app, caller, play):
    feed = Feed()
    play(feed.open() + feed.round("1", paid="20.00"))
    return Reader(app, caller("operator", "cashier"), language="fr")


@pytest.mark.parametrize(
    ("event", "french"),
    [
        (FILL | {"table": "T" * 65}, "Le texte dépasse la limite de 64 caractères."),
        (FILL | {"table": ""}, "Le texte est vide."),
        (BET | {"box": 10_001}, "Le nombre doit être au plus 10000."),
        (BET | {"box": 0}, "Le nombre doit être au moins 1."),
        (FILL | {"table": None}, "Cette valeur manque."),
        (FILL | {"type": "chips_bought", "tender": "gold"}, "Le choix 'gold' n’existe pas."),
    ],
)
def test_the_complaints_of_msgspec_have_their_french(event, french):
    with pytest.raises(FieldError) as refusal:
        shape_event(event)
    assert FRENCH.say(refusal.value.message) == french


@pytest.mark.parametrize(
    ("message", "english", "french"),
    [
        (
            Message("There is no user {name}.", name=quoted("{name} %s or")),
            'There is no user "{name} %s or".',
            'L’utilisateur "{name} %s or" n’existe pas.',
        ),
        (
            Message("It could be column {titles}.", titles=any_of(map(quoted, ["box", "or"]))),
            'It could be column "box" or "or".',
            'Il peut s’agir de la colonne "box" ou "or".',
        ),
        (
            Message(
                "{user} has already {done} this amendment.", user="dealer", done=term("approved")
            ),
            "dealer has already approved this amendment.",
            "Cette rectification a déjà été approuvée par dealer.",
        ),
        (
            Fault(None, "amount", "Nobody foresaw this.").with_place(),
            "amount: Nobody foresaw this.",
            "montant\xa0: Nobody foresaw this.",
        ),
    ],
)
def test_values_are_carried_over_and_the_unknown_stays_english(message, english, french):
    assert FRENCH.say(message) == french
    assert Words().say(message) == message == english


def test_a_limit_is_grouped_as_each_language_does(staff):
    answer = staff.post("/tables/BJ-1/rounds/1/amendments", remedy="void", reason="x" * 2001)
    assert "Donnez le motif, en 2\u202f000 caractères au plus." in answer.text


def test_a_french_page_shows_a_refusal_in_french_and_markup_as_text(staff):
    answer = staff.post("/disputes", table="<b>BJ</b>", round="1", claim="Mal payé")
    assert 400 <= answer.status_code < 500
    assert 'Le registre ne contient pas la table "<b>BJ</b>".' in words(answer)
    assert "The book" not in words(answer)
    assert "<b>BJ" not in answer.text


def test_a_refusal_names_its_place_and_its_amounts_in_french(staff):
    count = {"id": "c-1", "table": "BJ-1", "chips": "-1", "day": "2026-03-14"}
    count["at"] = "2026-03-14T23:00"
    assert 'Rien n’a été enregistré. Ligne 1, jetons : "-1" est négatif.' in words(
        staff.post("/counts/closer", **count)
    )
    slot = {"slot": 1, "was-1": "amount:10.00", "events-1": "e-2", "value-1": "-1"}
    assert 'Montant : "-1" est négatif.' in words(
        staff.post("/tables/BJ-1/rounds/1/what-if", **slot)
    )
    payout = {"reference": "r-1", "table": "BJ-1", "round": "1", "box": 1, "amount": "7,50"}
    assert "Il ne reste dû que 5,00 sur la case 1, et non 7,50." in words(
        staff.post("/due/pay", **payout)
    )


@pytest.mark.parametrize(
    ("language", "typed", "said"),
    [
        ("fr", "1.000", '"1.000" peut se lire de deux façons'),
        ("fr", "5,000000", "5,00 EUR"),
        ("en", "5.0000", "Paid 5.00 EUR"),
        ("en", "5.000", '"5.000" can be read two ways'),
    ],
)
def test_trailing_zeros_are_spelling_unless_they_could_be_thousands(
    app, caller, staff, language, typed, said
):
    cashier = Reader(app, caller("cashier"), language=language)
    answer = cashier.post("/due/pay", reference="r-1", table="BJ-1", round="1", box=1, amount=typed)
    assert said in words(cashier.get(answer.location) if answer.status_code == 303 else answer)
