"""Side bets as a casino would define them. Between them they use every condition."""


def bet(cards, *lines):
    named = [{"name": f"l{n}", "when": when, "pays": pays} for n, (when, pays) in enumerate(lines)]
    return {"cards": cards, "lines": named}


OWN = {
    "royal_match": bet(
        "first_two", ({"ranks": "KQ", "suited": True}, 25), ({"suited": True}, "5:2")
    ),
    "medley": bet(
        "with_up_card",
        ({"trips": True, "suited": False}, 30),
        ({"straight": True, "one_colour": True}, "12.5"),
        ({"suit": "D"}, 7),
        ({"dealer_blackjack": True, "total": "19-21"}, 5),
        ({"pair": True, "bust": False}, "1:3"),
    ),
    "dealers_draw": bet(
        "dealer",
        ({"cards": "4+", "one_colour": True}, 9),
        ({"ranks": "J", "bust": True}, 3),
        ({"pair": True, "total": [17, 22]}, "3:2"),
        ({"straight": True}, 1),
        ({"dealer_blackjack": True, "suit": "S"}, 20),
    ),
}
