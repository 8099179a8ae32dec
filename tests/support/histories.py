"""Small builders of rounds in both formats of history."""

AT = "2026-03-14T12:00:00Z"


def box(*hands, bets=None, number=1):
    """A hand is its cards, as in "8S 3H 9C", or a dict of them and its other fields."""
    hands = [{"cards": hand} if isinstance(hand, str) else hand for hand in hands]
    return {
        "box": number,
        "hands": [hand | {"cards": hand["cards"].split()} for hand in hands],
        "bets": [bet()] if bets is None else bets,
    }


def bet(amount="10", paid="20", player="p", **more):
    return {"player": player, "amount": amount, "paid": paid, **more}


def whole(*boxes, round="7", dealer_cards="9C TD", **more):
    """By default 20 against 19, rightly paid."""
    head = {"table": "T", "round": round, "at": AT, "currency": "EUR", "dealer": "d-1"}
    return head | {"dealer_cards": dealer_cards.split(), "boxes": [*boxes] or [box("KS QH")]} | more


def stake(code="PlaySeat3", stake=10, payout=20, **more):
    placed = {"placedOn": "2026-03-14T12:00:05Z", "transactionId": f"t-{code}"}
    return {"code": f"BJ_{code}", "stake": stake, "payout": payout} | placed | more


def participant(*bets, player="ann", currency="SEK", **more):
    who = {"playerId": player, "casinoId": "north", "currency": currency}
    return who | {"bets": [*bets] or [stake()]} | more


def seat(cards="KS QH", *decisions, **more):
    return {"cards": cards.split(), "decisions": [{"type": kind} for kind in decisions], **more}


def game(*participants, id="g-1", dealer_cards="9C TD", seats=None, **more):
    """By default 20 against 19 on seat 3, rightly paid."""
    return {
        "id": id,
        "gameType": "blackjack",
        "status": "Resolved",
        "currency": "EUR",
        "startedAt": AT,
        "settledAt": "2026-03-14T12:00:50Z",
        "table": {"id": "E"},
        "dealer": {"uid": "d-9"},
        "wager": 0.881234,
        "payout": 1.762468,
        "participants": [*participants] or [participant()],
        "result": {"dealer": {"cards": dealer_cards.split()}, "seats": seats or {"Seat3": seat()}},
        **more,
    }
