"""When a simulated dealer errs."""

from collections import Counter
from random import Random

from pitbook_domain.simulation.plan import ErrorRates


class Mistakes:
    """An error falls due at its rate and waits for a round that allows it.

    So the stated rate holds per round, although not every round has a winner to underpay.
    """

    def __init__(self, rates: ErrorRates, random: Random) -> None:
        self._rates = rates.by_kind()
        self._total = sum(self._rates.values())
        self._random = random
        self._due: Counter[str] = Counter()
        self.made: str | None = None

    def begin_round(self, carelessness: float) -> None:
        self.made = None
        if self._random.random() < self._total * carelessness:
            self._due.update(self._random.choices(list(self._rates), list(self._rates.values())))

    def makes(self, kind: str) -> bool:
        """Whether the dealer makes this error now that there is a chance to."""
        if self.made or not self._due.get(kind):
            return False
        self._due[kind] -= 1
        self.made = kind
        return True

    @property
    def is_due(self) -> bool:
        return any(self._due.values())
