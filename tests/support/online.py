"""Rounds of an online table: several currencies, free stakes, a cash-out, and a common hand."""

from tests.support.feed import Feed

# Box, player, stake and the rest of the bet. The table's own currency is EUR.
MIXED = (
    (1, "eva", "10.00", {"brand": "north", "reference": "w-1"}),
    (2, "yui", "3000", {"currency": "JPY", "brand": "east", "reference": "w-2"}),
    (3, "sat", "0.00012345", {"currency": "BTC", "brand": "north", "funding": "bonus"}),
)


def cards(feed, round, to, dealt, **fields):
    each = (
        feed.event("card_dealt", round=round, to=to, card=card, **fields) for card in dealt.split()
    )
    return [event for events in each for event in events]


def mixed_round(feed, round, paid=(), ending="round_ended", hand="TS TD"):
    """Every box holds 20 against 18, unless told otherwise. `paid` is by box."""
    events = []
    for box, player, amount, more in MIXED:
        events += feed.event(
            "bet_placed", round=round, box=box, player=player, amount=amount, **more
        )
    events += cards(feed, round, "player", hand, boxes=[1, 2, 3])
    events += cards(feed, round, "dealer", "TH 8C")
    for box, amount in dict(paid).items():
        events += feed.event("payout_made", round=round, box=box, amount=amount)
    why = {"reason": "Misdeal."} if ending == "round_voided" else {}
    return events + (feed.event(ending, round=round, **why) if ending else [])


def generous_round(table="FREE-1"):
    """A free double, a free stake, a cash-out, and a bet in dollars that is paid short."""
    feed = Feed(table)
    events = feed.open(rules="free-bet", dealer="d-1")
    bets = (("ana", {}), ("bo", {"funding": "free"}), ("cy", {}), ("dee", {"currency": "USD"}))
    for box, (player, more) in enumerate(bets, 1):
        named = {"player": player, "brand": "north", "reference": f"w-{box}", **more}
        events += feed.event("bet_placed", round="1", box=box, amount="10", **named)
    for box, hand in enumerate(("6S 5D", "TS 9D", "9H 7D", "KS QH"), 1):
        events += cards(feed, "1", "player", hand, box=box)
    events += cards(feed, "1", "dealer", "TH") + cards(feed, "1", "dealer", "8C", face_down=True)
    events += feed.event("doubled", round="1", box=1) + cards(feed, "1", "player", "9S", box=1)
    events += feed.event("stood", round="1", box=2, cause="timeout")
    events += feed.event("cashed_out", round="1", box=3, amount="4.60")
    events += feed.event("card_revealed", round="1", to="dealer", card="8C")
    for box, amount in enumerate(("30", "10", "4.60", "15"), 1):
        events += feed.event("payout_made", round="1", box=box, amount=amount)
    return events + feed.event("round_ended", round="1")


def common_hand(players, table="ALL-1"):
    """All hold 16 against 18. Two in three hit to 20, and all those but p-2 are paid in full."""
    feed, boxes = Feed(table), list(range(1, players + 1))
    hitting = [box for box in boxes if box % 3]
    events = feed.open(rules="common-hand", dealer="d-1")
    for box in boxes:
        purse = {"currency": "USD"} if box % 2 == 0 else {}
        events += feed.event(
            "bet_placed", round="1", box=box, player=f"p-{box}", amount="10", **purse
        )
    events += cards(feed, "1", "player", "TS 6D", boxes=boxes) + cards(feed, "1", "dealer", "TH")
    events += cards(feed, "1", "dealer", "8C", face_down=True)
    for box in boxes:
        events += feed.event("hit" if box % 3 else "stood", round="1", box=box)
    events += cards(feed, "1", "player", "4C", boxes=hitting)
    events += feed.event("card_revealed", round="1", to="dealer", card="8C")
    for box in hitting:
        events += feed.event("payout_made", round="1", box=box, amount="15" if box == 2 else "20")
    return events + feed.event("round_ended", round="1")
