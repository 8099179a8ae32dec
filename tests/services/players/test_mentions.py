import pytest

from pitbook.players.mentions import Mentions

ZOE = Mentions([{"name": "Zoé Quill-Feather", "document": "Passport FR 19XK40417"}])


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("QUILL FEATHER, Zoe called.", "… …, … called."),
        ("Zoe\u0301 Quill-Feather", "… …-…"),
        ("It is 19xk40417.", "It is …."),
        ("No. 19 XK 40417, seen.", "No. … … …, seen."),
    ],
)
def test_a_name_or_a_document_is_found_however_it_is_spelt(text, left):
    assert (ZOE.is_in(text), ZOE.left_out_of(text)) == (True, left)


@pytest.mark.parametrize("text", ["Zoé has a quill.", "Passport seen.", "19XK404170", ""])
def test_part_of_one_is_no_mention(text):
    assert (ZOE.is_in(text), ZOE.left_out_of(text)) == (False, text)


def test_a_short_name_is_not_sought():
    assert not Mentions([{"name": "Al Li", "document": "123"}])
