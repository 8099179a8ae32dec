"""The sections of the daily report, in its order. To add one, define it and list it here."""

from pitbook.compliance.sections.alerts import ALERTS
from pitbook.compliance.sections.changes import changes_among
from pitbook.compliance.sections.disputes import DISPUTES
from pitbook.compliance.sections.exceptions import EXCEPTIONS
from pitbook.compliance.sections.head import HEAD
from pitbook.compliance.sections.large_cash import LARGE_CASH
from pitbook.compliance.sections.large_wins import LARGE_WINS
from pitbook.compliance.sections.ledger import EARLIER_DAYS_CHANGED, MONTH, TRIAL_BALANCE
from pitbook.compliance.sections.open_rounds import OPEN_ROUNDS
from pitbook.compliance.sections.play import DEALERS, TABLES, TOTALS
from pitbook.compliance.sections.reconciliations import (
    BREAKS,
    RECONCILIATION_TOTALS,
    RECONCILIATIONS,
)
from pitbook.compliance.sections.unchecked import OUTSTANDING, UNAUDITED

__all__ = ["CHANGES", "HEAD", "SECTIONS", "SHEETS"]

_OF_THE_DAY = (
    TOTALS,
    OUTSTANDING,
    UNAUDITED,
    TABLES,
    DEALERS,
    EXCEPTIONS,
    DISPUTES,
    OPEN_ROUNDS,
    RECONCILIATIONS,
    RECONCILIATION_TOTALS,
    BREAKS,
    LARGE_CASH,
    LARGE_WINS,
    ALERTS,
    TRIAL_BALANCE,
    MONTH,
)
CHANGES = changes_among([HEAD, *_OF_THE_DAY])
SECTIONS = {section.name: section for section in (*_OF_THE_DAY, CHANGES, EARLIER_DAYS_CHANGED)}
SHEETS = {HEAD.name: HEAD, **SECTIONS}
