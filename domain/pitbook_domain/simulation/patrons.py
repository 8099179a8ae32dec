"""Who sits at a simulated table, what they stake, and the chips in front of them."""

from random import Random

from pitbook_domain.currencies import DECIMALS
from pitbook_domain.money import Unit, minor, unit_of
from pitbook_domain.rules import Rules
from pitbook_domain.simulation.feed import Feed
from pitbook_domain.simulation.hands import Box, Wallet
from pitbook_domain.simulation.plan import TablePlan, happens
from pitbook_domain.simulation.side_bets import SIDE_BETS_DEALT
from pitbook_domain.simulation.tray import Tray

_PATRONS_PER_BOX = 8
# In stakes of the table's minimum.
_USUAL_STAKES = (1, 1, 1, 2, 2, 3, 5)
_BUY_INS = (20, 30, 50)
_TENDERS = ("cash",) * 8 + ("card",) * 2
# Chips for a split and doubles, in stakes, below which a patron buys more.
_RESERVE = 4
# Stakes in another currency are converted ones, so they are seldom round.
_RATE_PER_MILLE = 1085


def lowest_stake(rules: Rules, currency: str) -> int:
    """The table's minimum, or else about ten euros' worth, in whole chips."""
    chip, decimals = minor(rules.chip), Unit.of_stored(currency, rules.chip).decimals
    wanted = minor(rules.min_bet) if rules.min_bet else _about_ten_euros(decimals)
    stake = max(-(-wanted // chip), 1) * chip
    return min(stake, minor(rules.max_bet)) if rules.max_bet else stake


def _about_ten_euros(decimals: int) -> int:
    return int(10 ** max(decimals + 1, 3))


class Patrons:
    def __init__(
        self, plan: TablePlan, rules: Rules, feed: Feed, tray: Tray | None, random: Random
    ) -> None:
        self._plan, self._feed, self._tray, self._random = plan, feed, tray, random
        self._minimum = lowest_stake(rules, plan.currency)
        self._side_stake = max(self._minimum // 2 // minor(rules.chip), 1) * minor(rules.chip)
        self._ceiling = minor(rules.max_bet) if rules.max_bet else None
        offered = [kind for kind in {**SIDE_BETS_DEALT, **rules.offers} if rules.offer(kind)]
        # Without suits the book could not check a side bet.
        self._side_bets = offered if plan.suits else []
        names = [f"p-{plan.number}{n:03}" for n in range(1, plan.boxes * _PATRONS_PER_BOX + 1)]
        stakes = _USUAL_STAKES if plan.habits.vary_stake else (1,)
        self._usual = {name: random.choice(stakes) * self._minimum for name in names}
        self._wallets = {name: _wallet_of(plan, place) for place, name in enumerate(names)}
        self._purses = dict.fromkeys(names, 0)
        self._seated, self._away = names[: plan.boxes], names[plan.boxes :]
        # The first player never gives up the first box, so a dealer has someone to favour.
        self.regular = names[0]

    def bet(self) -> list[Box]:
        """Seat newcomers, sell chips to whoever is short, and choose this round's stakes."""
        habits, chance = self._plan.habits, self._random.random
        boxes: list[Box] = []
        for seat in range(len(self._seated)):
            if seat and chance() < habits.leave:
                self._replace(seat)
            is_last_hope = not boxes and seat == len(self._seated) - 1
            if is_last_hope or chance() >= habits.sit_out:
                boxes.append(self._box(seat))
        return boxes

    def collect(self, player: str, won: int) -> None:
        self._purses[player] += won

    def go_home(self) -> None:
        for player in self._purses:
            self._cash_out(player)

    def _box(self, seat: int) -> Box:
        habits, chance = self._plan.habits, self._random.random
        holder = self._seated[seat]
        if seat and happens(self._random, self._plan.shared):
            return Box(seat + 1, {holder: self._minimum}, is_ours=False)
        box = Box(seat + 1, {})
        self._join(box, holder)
        if chance() < habits.bet_behind:
            self._join(box, self._random.choice(self._away[:3]))
        if self._side_bets and chance() < habits.side_bet:
            stake = self._in_own_currency(self._side_stake, holder)
            box.side_bets[self._random.choice(self._side_bets)] = stake
        return box

    def _join(self, box: Box, player: str) -> None:
        box.stakes[player] = self._in_own_currency(self._stake(player), player)
        wallet, habits = self._wallets[player], self._plan.habits
        if happens(self._random, habits.bonus):
            wallet = wallet._replace(funding="bonus")
        elif happens(self._random, habits.free_bet):
            wallet = wallet._replace(funding="free")
        box.wallets[player] = wallet

    def _in_own_currency(self, stake: int, player: str) -> int:
        unit = self._wallets[player].unit
        if unit is None:
            return stake
        return stake * _about_ten_euros(unit.decimals) * _RATE_PER_MILLE // (1000 * self._minimum)

    def _stake(self, player: str) -> int:
        stake = self._usual[player]
        if self._random.random() < self._plan.habits.vary_stake:
            stake *= 2
        stake = min(stake, self._ceiling or stake)
        plays_chips = self._wallets[player].unit is None
        if self._tray and plays_chips and self._purses[player] < _RESERVE * stake:
            amount = self._random.choice(_BUY_INS) * self._usual[player]
            self._tray.sell(amount, player, self._random.choice(_TENDERS))
            self._purses[player] += amount
        return stake

    def _replace(self, seat: int) -> None:
        self._cash_out(self._seated[seat])
        self._away.append(self._seated[seat])
        self._seated[seat] = self._away.pop(0)

    def _cash_out(self, player: str) -> None:
        chips = self._purses[player]
        if chips <= 0:
            return
        self._purses[player] = 0
        unit = self._plan.unit
        if not (self._plan.cage and self._tray and unit.code in DECIMALS):
            return
        # A cage has no coin smaller than its currency's.
        if chips := chips - chips % 10 ** (unit.decimals - DECIMALS[unit.code]):
            self._feed.cage("chips_cashed", amount=self._feed.amount(chips), player=player)


def _wallet_of(plan: TablePlan, place: int) -> Wallet:
    others = [code for code in plan.other_currencies if code != plan.currency]
    unit = unit_of(others[place // 3 % len(others)]) if others and place % 3 == 1 else None
    return Wallet(unit, plan.brands[place % len(plan.brands)] if plan.brands else None)
