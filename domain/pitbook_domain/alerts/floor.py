"""Every test of play, for every table and dealer. Its whole state can be stored."""

from collections.abc import Iterator, Mapping

from msgspec import Struct, field

from pitbook_domain.alerts.alert import Alert
from pitbook_domain.alerts.error_rates import WAGERS, ErrorDetector
from pitbook_domain.alerts.other_rules import RuleDetector
from pitbook_domain.alerts.overpayments import OverpaymentDetector
from pitbook_domain.alerts.played import Played
from pitbook_domain.alerts.shoes import ShoeDetector
from pitbook_domain.alerts.streaks import Allowance, Frequency


class TableDetector(Struct):
    shoes: ShoeDetector = field(default_factory=ShoeDetector)
    rules: RuleDetector = field(default_factory=RuleDetector)
    errors: ErrorDetector = field(default_factory=ErrorDetector)
    # Dealers move about, so their tests are staked by the table at which they deal.
    rounds: Allowance = field(default_factory=Allowance)
    overpayments: Allowance = field(default_factory=Allowance)


class DealerDetector(Struct):
    errors: ErrorDetector = field(default_factory=ErrorDetector)
    overpayments: OverpaymentDetector = field(default_factory=OverpaymentDetector)


class FloorDetector(Struct):
    tables: dict[str, TableDetector] = {}
    dealers: dict[str, DealerDetector] = {}

    def see(self, played: Played) -> list[Alert]:
        """Take in a table's next round. An alert comes again each time that its evidence grows."""
        name = played.setup.dealer
        table = self.tables.get(played.table) or self.tables.setdefault(
            played.table, TableDetector()
        )
        dealer = name and (
            self.dealers.get(name) or self.dealers.setdefault(name, DealerDetector())
        )
        alerts = table.rules.see(played)
        # One fault makes one alert: an error that another alert covers is not counted again.
        erred = played.has_error and not alerts
        if dealer and not alerts:
            alerts += dealer.overpayments.see(played, table.overpayments)
            erred = erred and not dealer.overpayments.explains(played)
        stake = table.rounds.stake(played.day, usual_looks=600, tests=2 * len(WAGERS))
        table.errors.see(erred, stake, played.at, name)
        if dealer:
            dealer.errors.see(erred, stake, played.at, played.table)
        if erred:
            alerts += self._standing_out([played.table], [name] if name else [])
        alerts += table.shoes.see(played)
        return alerts

    def review(self) -> list[Alert]:
        """Who stands out now. That changes with the play of others, too."""
        return list(self._standing_out(list(self.tables), list(self.dealers)))

    def _standing_out(self, tables: list[str], dealers: list[str]) -> Iterator[Alert]:
        for name in dealers:
            errors = self.dealers[name].errors
            if errors.has_rung and (alert := errors.dealer_alert(name, _peers(self.dealers, name))):
                yield alert
        for name in tables:
            errors = self.tables[name].errors
            if errors.has_rung and (alert := errors.table_alert(name, _peers(self.tables, name))):
                yield alert


def _peers(detectors: Mapping[str, TableDetector | DealerDetector], of: str) -> Frequency:
    records = [detector.errors.record for name, detector in detectors.items() if name != of]
    return Frequency(sum(each.seen for each in records), sum(each.trials for each in records))
