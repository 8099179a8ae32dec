"""What must move for the book to hold what a source's booked statements say."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pitbook_domain.matching.naming import Group, groups_of
from pitbook_domain.matching.records import BookBet, BookRound, Claim
from pitbook_domain.matching.standing import Standing, is_about, payments_on, players_together
from pitbook_domain.money import Money


class Booked(NamedTuple):
    """What booking does to one group of bets."""

    # The part of the round that is in their currency.
    book: BookRound
    group: Group
    standing: Standing
    payouts: list[tuple[BookBet, Money]]


def work_out(book: BookRound, claims: Sequence[Claim]) -> Iterator[Booked]:
    """For the bets of these claims. The statements are in `book.past`."""
    together = players_together(book)
    by_player: dict[str | None, list[Claim]] = {}
    for claim in claims:
        by_player.setdefault(claim.bets[0].player, []).append(claim)
    for part in (book, *book.others):
        for group in groups_of(part.bets, together):
            if any(is_about(claim, part, group) for claim in by_player.get(group[0].player, ())):
                standing = Standing(part, group)
                by_box = _by_box(part, group, standing)
                payouts = [(b, Money(by_box[b.box], part.unit)) for b in group if by_box.get(b.box)]
                yield Booked(part, group, standing, payouts)


def unbookable(book: BookRound, claims: Sequence[Claim]) -> int:
    """How many claims of a payment no longer fit: a bet is gone, undecided or in another unit."""
    parts = (book, *book.others) if book.decided else ()
    there = {(part.unit, bet.box, bet.player) for part in parts for bet in part.bets}
    return sum(
        not any((claim.unit, bet.box, bet.player) in there for bet in claim.bets)
        for claim in claims
        if claim.stated
    )


def still_to_book(claim: Claim, booked: Mapping[int, int]) -> dict[int, int]:
    """The payouts, by box, that bring what is `booked` on the claim's boxes to what it states.

    Over several boxes, each is first brought to what it expects. The first box takes the rest.
    """
    rest = claim.stated - sum(booked.get(bet.box, 0) for bet in claim.bets)
    payouts = dict.fromkeys((bet.box for bet in claim.bets), 0)
    for bet in claim.bets:
        room = bet.expected - booked.get(bet.box, 0)
        if room * rest > 0:
            payouts[bet.box] = min(room, rest, key=abs)
            rest -= payouts[bet.box]
    # A repayment comes out of boxes that were paid, before it can put one below zero.
    for bet in reversed(claim.bets):
        taken = min(max(booked.get(bet.box, 0) + payouts[bet.box], 0), max(-rest, 0))
        payouts[bet.box] -= taken
        rest += taken
    payouts[claim.bets[0].box] += rest
    return {box: amount for box, amount in payouts.items() if amount}


def _by_box(book: BookRound, group: Group, standing: Standing) -> dict[int, int]:
    past, target = book.past, standing.to_have_booked
    # A round that is on hold is paid nothing more, but a booking on it can be taken back.
    if not book.decided and abs(target) >= abs(standing.booked):
        return {}
    if len(group) == 1:
        return {group[0].box: target - standing.booked}
    booked, left = {}, []
    for bet in group:
        booked[bet.box] = sum(each.amount for each in payments_on((bet,), past.own))
        paid = sum(each.amount for each in payments_on((bet,), (*past.desk, *past.others)))
        left.append(BookBet(bet.box, bet.player, bet.expected - paid))
    if standing.is_square and (target or standing.has_win or standing.has_stake):
        return {bet.box: bet.expected - booked[bet.box] for bet in left}
    if target == 0:
        return {box: -amount for box, amount in booked.items()}
    return still_to_book(Claim(book.table, book.round, book.currency, left, target), booked)
