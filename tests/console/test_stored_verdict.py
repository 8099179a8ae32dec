"""Pages show the verdict that the ledger was posted from, until the round is settled again."""

from pitbook.integrity.resettling import resettle
from pitbook.integrity.verifying import verify
from pitbook.rounds import settlements
from tests.console.reader import Reader, words
from tests.support.feed import Feed
from tests.support.judges import even_money_for_blackjack

ROUND = "/tables/BJ-1/rounds/1"


def test_a_changed_judge_shows_only_once_resettled(app, book, play, caller, monkeypatch):
    feed = Feed()
    with monkeypatch.context() as patch:
        patch.setattr(settlements, "judge", even_money_for_blackjack)
        play(feed.open() + feed.round("1", paid="20.00"))
    english, french = (Reader(app, caller("operator"), language) for language in ("en", "fr"))
    pages = (ROUND, "/disputes/new?table=BJ-1&round=1")
    for page in pages:
        assert "Every bet got what it is owed: 20.00 in all" in words(english.get(page))

    resettle(book, "test", verify(book).divergences, "Blackjack was paid 1:1")
    for page in pages:
        assert "Box 1 was paid 20.00 and is owed 25.00." in words(english.get(page))
    assert words(english.get(ROUND)).count("The round is judged again") == 1
    assert "Le coup est jugé de nouveau" in words(french.get(ROUND))
