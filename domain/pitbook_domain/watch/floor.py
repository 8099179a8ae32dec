"""Every test of play, for every table and dealer. Its whole state can be stored."""

from collections.abc import Iterator, Mapping

from msgspec import Struct, field

from pitbook_domain.watch.error_rates import WAGERS, ErrorWatch
from pitbook_domain.watch.lead import Lead
from pitbook_domain.watch.other_rules import RuleWatch
from pitbook_domain.watch.overpayments import OverpaymentWatch
from pitbook_domain.watch.played import Played
from pitbook_domain.watch.shoes import ShoeWatch
from pitbook_domain.watch.streaks import Allowance, Tally


class TableWatch(Struct):
    shoes: ShoeWatch = field(default_factory=ShoeWatch)
    rules: RuleWatch = field(default_factory=RuleWatch)
    errors: ErrorWatch = field(default_factory=ErrorWatch)
    # Dealers move about, so their tests are staked by the table at which they deal.
    rounds: Allowance = field(default_factory=Allowance)
    overpayments: Allowance = field(default_factory=Allowance)


class DealerWatch(Struct):
    errors: ErrorWatch = field(default_factory=ErrorWatch)
    overpayments: OverpaymentWatch = field(default_factory=OverpaymentWatch)


class FloorWatch(Struct):
    tables: dict[str, TableWatch] = {}
    dealers: dict[str, DealerWatch] = {}

    def see(self, played: Played) -> list[Lead]:
        """Take in a table's next round. A lead comes again each time that its evidence grows."""
        name = played.setup.dealer
        table = self.tables.get(played.table) or self.tables.setdefault(played.table, TableWatch())
        dealer = name and (self.dealers.get(name) or self.dealers.setdefault(name, DealerWatch()))
        leads = table.rules.see(played)
        # One fault makes one alert: an error that another alert covers is not counted again.
        erred = played.has_error and not leads
        if dealer and not leads:
            leads += dealer.overpayments.see(played, table.overpayments)
            erred = erred and not dealer.overpayments.explains(played)
        stake = table.rounds.stake(played.day, usual_looks=600, tests=2 * len(WAGERS))
        table.errors.see(erred, stake, played.at, name)
        if dealer:
            dealer.errors.see(erred, stake, played.at, played.table)
        if erred:
            leads += self._standing_out([played.table], [name] if name else [])
        leads += table.shoes.see(played)
        return leads

    def review(self) -> list[Lead]:
        """Who stands out now. That changes with the play of others, too."""
        return list(self._standing_out(list(self.tables), list(self.dealers)))

    def _standing_out(self, tables: list[str], dealers: list[str]) -> Iterator[Lead]:
        for name in dealers:
            errors = self.dealers[name].errors
            if errors.has_rung and (lead := errors.dealer_lead(name, _peers(self.dealers, name))):
                yield lead
        for name in tables:
            errors = self.tables[name].errors
            if errors.has_rung and (lead := errors.table_lead(name, _peers(self.tables, name))):
                yield lead


def _peers(watches: Mapping[str, TableWatch | DealerWatch], of: str) -> Tally:
    records = [watch.errors.record for name, watch in watches.items() if name != of]
    return Tally(sum(each.seen for each in records), sum(each.trials for each in records))
