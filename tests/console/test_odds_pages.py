from tests.console.reader import Reader, words
from tests.domain.own_side_bets import OWN
from tests.support.feed import Feed


def test_the_odds_pages_show_new_rules_and_say_what_has_no_figure(app, play, caller):
    side_bets = {"lucky": None, "royal_match": OWN["royal_match"]}
    feed = Feed()
    events = feed.open(rules={"decks": "infinite", "charlie": 6, "side_bets": side_bets})
    events += feed.event("bet_placed", round="1", amount="8", player="p-2", funding="free")
    play(events + feed.round("1"))
    english, french = (Reader(app, caller("operator"), lang) for lang in ("en", "fr"))
    days = {"from": "2026-03-14", "to": "2026-03-14"}

    edge = words(english.get("/wins/BJ-1"))
    assert "Infinite deck" in edge
    # Suited one time in 4, and a king and queen in 2 of 169 of those.
    assert f"Royal Match {100 * (1 - (3.5 + 22.5 * 2 / 169) / 4):.4f}%" in edge
    assert "Lucky No figure The table lists it with no lines or pays" in edge
    assert "ni combinaisons ni rapports" in words(french.get("/wins/BJ-1"))
    assert "their part of the win, -12.00 EUR" in words(english.get("/wins", **days))
    assert "leur part du produit, soit -12,00 EUR" in words(french.get("/wins", **days))
