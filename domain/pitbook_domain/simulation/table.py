"""A simulated table's days: it opens, deals its rounds, changes dealers, closes and is counted."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

import msgspec

from pitbook_domain.cards import Card
from pitbook_domain.rules import HouseRules, Preset, Rules, spell_out
from pitbook_domain.simulation.deal import CommonDeal, Deal, Game
from pitbook_domain.simulation.feed import Feed
from pitbook_domain.simulation.hands import Box
from pitbook_domain.simulation.mistakes import Mistakes
from pitbook_domain.simulation.patrons import Patrons, lowest_stake
from pitbook_domain.simulation.pay import PayCard
from pitbook_domain.simulation.plan import (
    NO_FAULTS,
    Bet,
    DealtRound,
    Sitting,
    TablePlan,
    WireEvent,
)
from pitbook_domain.simulation.shoe import EndlessShoe, Shoe
from pitbook_domain.simulation.strategy import Strategy
from pitbook_domain.simulation.tray import Tray

DROP_COUNTED_AFTER_SECONDS = 1800
_DEALERS = 3
_ROUNDS_PER_STINT = 40

# The events of one stretch of a table's time, and the truth about its round if it has one.
Turn = tuple[list[WireEvent], DealtRound | None]


def rules_of(plan: TablePlan) -> Rules:
    chosen: Preset | HouseRules = msgspec.convert(plan.rules, Preset | HouseRules)
    return spell_out(chosen, plan.unit)


class Table:
    def __init__(self, plan: TablePlan, seed: int) -> None:
        self._plan = plan
        self._random = random = Random(f"{seed}/{plan.number}")
        self._feed = feed = Feed(plan)
        rules = rules_of(plan)
        self._minimum = lowest_stake(rules, plan.currency)
        decks, hands = rules.finite_decks, 3 if plan.deals_in_common else plan.boxes + 1
        self._shoe = Shoe(decks, plan.penetration, hands, random) if decks else EndlessShoe(random)
        # Bets that a cashier pays later are staked from an account, not with chips.
        self._tray = None if plan.payouts == "cashier" else Tray(feed, self._minimum, plan.number)
        self._patrons = Patrons(plan, rules, feed, self._tray, random)
        errors = plan.errors
        if plan.payouts != "reported":
            errors = replace(errors, underpaid=0, overpaid=0)
        self._mistakes = Mistakes(errors, random)
        self._game = Game(
            rules, rules, Strategy(rules), plan.habits, feed, self._draw, self._mistakes, random
        )
        self._owes = self._pays = PayCard(rules)
        self._faults = NO_FAULTS
        self._crew = [f"d-{plan.number}{n}" for n in range(1, _DEALERS + 1)]
        self._dealer = self._crew[0]
        self._rounds = 0

    def play(self, sittings: Iterable[Sitting]) -> Iterator[Turn]:
        pace = self._plan.round_seconds
        for sitting in sittings:
            clock = int(sitting.opens.timestamp())
            self._open()
            yield self._feed.send(clock), None
            for _ in range(sitting.rounds):
                dealt = self._play_round()
                yield self._feed.send(clock + 1, pace), dealt
                clock += pace
            if sitting.closes:
                yield from self._close(sitting, clock + 1)

    def _open(self) -> None:
        plan = self._plan
        opener = {"chips": self._feed.amount(self._tray.chips)} if self._tray else {}
        self._feed.table(
            "table_opened",
            currency=plan.currency,
            rules=plan.rules,
            dealer=self._dealer,
            payouts=plan.payouts,
            **opener,
            **({} if plan.decimals is None else {"decimals": plan.decimals}),
            **({"shared": True} if plan.shared else {}),
        )
        self._shoe.cards.clear()

    def _close(self, sitting: Sitting, clock: int) -> Iterator[Turn]:
        if self._tray is None:
            self._feed.table("table_closed")
            yield self._feed.send(clock), None
            return
        self._tray.close(sitting.day, self._faults.short_count)
        self._patrons.go_home()
        yield self._feed.send(clock), None
        self._tray.count_drop(sitting.day)
        yield self._feed.send(clock + DROP_COUNTED_AFTER_SECONDS), None

    def _play_round(self) -> DealtRound:
        self._prepare_round()
        deal = (CommonDeal if self._plan.deals_in_common else Deal)(self._game, self._patrons.bet())
        bettors = [(box, player) for box in deal.boxes if box.is_ours for player in box.stakes]
        if deal.play():
            bets = [self._settle(deal, box, player) for box, player in bettors]
            self._feed.play("round_ended")
        else:
            bets = [_handed_back(box, player) for box, player in bettors]
            self._feed.play("round_voided", reason="Misdeal: a card fell from the table.")
        if self._tray:
            for (box, player), bet in zip(bettors, bets, strict=True):
                if box.wallet(player).unit is None:
                    self._tray.chips += bet.staked - bet.paid
                    self._patrons.collect(player, bet.paid - bet.staked)
            self._tray.level()
        made = self._mistakes.made
        return DealtRound(self._plan.name, self._feed.round, self._dealer, bets, made)

    def _prepare_round(self) -> None:
        dealer = self._crew[self._rounds // _ROUNDS_PER_STINT % _DEALERS]
        if dealer != self._dealer:
            self._dealer = dealer
            self._feed.table("dealer_changed", dealer=dealer)
        self._rounds += 1
        self._feed.round = str(self._rounds)
        if self._rounds == self._plan.faults.from_round:
            self._plant_faults()
        if self._shoe.is_spent:
            self._shuffle()
        self._mistakes.begin_round(self._faults.carelessness if dealer == self._crew[0] else 1)

    def _plant_faults(self) -> None:
        self._faults = self._plan.faults
        followed = msgspec.structs.replace(self._game.posted, **self._faults.dealt_as)
        if followed != self._game.posted:
            self._game = replace(self._game, rules=followed, strategy=Strategy(followed))
            self._pays = PayCard(followed)
        if self._faults.missing or self._faults.extra:
            self._shoe.cards.clear()

    def _shuffle(self) -> None:
        self._shoe.shuffle(self._faults)
        self._shoe.draw()
        if self._plan.shuffles and not isinstance(self._shoe, EndlessShoe):
            self._feed.table("shoe_shuffled", shoe=f"{self._plan.name}-{self._shoe.shuffles}")
            self._feed.table("card_burned")

    def _draw(self) -> Card:
        if not self._shoe.cards:
            self._shuffle()
        return self._shoe.draw()

    def _settle(self, deal: Deal, box: Box, player: str) -> Bet:
        owed = None
        if deal.rightful_dealer:
            owed = self._owes.main(box, box.hands, deal.rightful_dealer, player)
        seen = deal.overdealt.get(box.number, box.hands)
        payouts = {
            "main": self._mispay(self._pays.main(box, seen, deal.dealer, player), box, player)
        }
        for kind in box.side_bets if player == box.holder else ():
            up = deal.dealer.cards[0]
            payouts[kind] = self._pays.side_bet(kind, box, up, deal.dealer)
            if owed is not None:
                owed += self._owes.side_bet(kind, box, up, deal.rightful_dealer)
        if self._plan.payouts != "reported":
            paid = (owed or 0) if self._plan.payouts == "assumed" else 0
            return Bet(box.number, player, box.staked_by(player), owed, paid)
        for kind, paid in payouts.items():
            if paid:
                amount = self._feed.amount(paid, box.wallet(player).unit)
                named = {} if kind == "main" else {"kind": kind}
                self._feed.play(
                    "payout_made", box=box.number, player=player, amount=amount, **named
                )
        return Bet(box.number, player, box.staked_by(player), owed, sum(payouts.values()))

    def _mispay(self, right: int, box: Box, player: str) -> int:
        """A wrong payout is off by the stake: a win taken for a tie, or a tie for a loss."""
        stake, mistakes = box.stakes[player], self._mistakes
        if self._is_favoured(player) and not mistakes.made:
            mistakes.made = "favour"
            return right + stake
        # An error that is due falls on each bettor alike, not always on the first box.
        if not mistakes.is_due or self._random.random() > 1 / (2 * self._plan.boxes):
            return right
        if right and mistakes.makes("underpaid"):
            return max(right - stake, 0)
        return right + stake if mistakes.makes("overpaid") else right

    def _is_favoured(self, player: str) -> bool:
        return (
            self._faults.favouritism > 0
            and (self._dealer, player) == (self._crew[0], self._patrons.regular)
            and self._random.random() < self._faults.favouritism
        )


def _handed_back(box: Box, player: str) -> Bet:
    staked = box.staked_by(player)
    return Bet(box.number, player, staked, staked, staked)
