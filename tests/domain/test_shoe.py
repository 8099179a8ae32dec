"""A face-down card leaves the shoe once, however much of it was read at the deal."""

import pytest

from pitbook_domain.shoe import Shoe
from tests.domain.builder import bet


@pytest.mark.parametrize(
    ("dealt", "told"), [("9S", ["9S", None]), ("9", [None, "9S"]), ("??", [None, "9S"])]
)
def test_a_second_copy_in_one_deck_is_told_once_as_soon_as_it_is_known(dealt, told):
    *_, deal, reveal = bet().draw(dealt, face_down=True).reveal("9S").dossier.events
    shoe = Shoe()
    shoe.take("9S", decks=1)
    assert [shoe.deal(deal, decks=1), shoe.reveal(reveal, decks=1)] == told
    assert shoe.gone == {"9": 2, "9S": 2}
