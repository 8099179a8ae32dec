"""A simulated table's feed: it numbers and dates what happens, as a table system would."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache

from pitbook_domain.cards import Card
from pitbook_domain.money import Unit
from pitbook_domain.simulation.hands import Wallet
from pitbook_domain.simulation.plan import TablePlan, WireEvent

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SECONDS = [f"{second:02}Z" for second in range(60)]


class Feed:
    def __init__(self, plan: TablePlan) -> None:
        self._plan = plan
        self._card_length = 2 if plan.suits else 1
        self._waiting: list[WireEvent] = []
        self._written = lru_cache(maxsize=512)(plan.unit.write)
        self._sent = 0
        self.round = ""

    def table(self, kind: str, /, **fields: object) -> None:
        self._waiting.append({"id": "", "type": kind, "table": self._plan.name, "at": "", **fields})

    def play(self, kind: str, /, **fields: object) -> None:
        table, number = self._plan.name, self.round
        self._waiting.append(
            {"id": "", "type": kind, "table": table, "round": number, "at": "", **fields}
        )

    def cage(self, kind: str, /, **fields: object) -> None:
        place = {"cage": self._plan.cage, "currency": self._plan.currency}
        self._waiting.append({"id": "", "type": kind, **place, "at": "", **fields})

    def amount(self, minor_units: int, unit: Unit | None = None) -> str:
        return self._written(minor_units) if unit is None else unit.write(minor_units)

    def stake(self, box: int, player: str, amount: int, wallet: Wallet, kind: str = "main") -> None:
        told: dict[str, object] = {} if kind == "main" else {"kind": kind}
        if wallet.unit:
            told["currency"] = wallet.unit.code
        if wallet.brand:
            number = self._sent + len(self._waiting) + 1
            told |= {"brand": wallet.brand, "reference": f"w-{self._plan.number}-{number}"}
        if kind == "main" and wallet.funding != "cash":
            told["funding"] = wallet.funding
        written = self.amount(amount, wallet.unit)
        self.play("bet_placed", box=box, player=player, amount=written, **told)

    def card(self, card: Card) -> Card:
        return card[: self._card_length]

    def send(self, start: int, seconds: int = 0) -> list[WireEvent]:
        """What has happened since the last call, spread over `seconds` from a Unix time."""
        events, self._waiting = self._waiting, []
        for place, event in enumerate(events):
            self._sent += 1
            # Several tables may share a cage, where ids must differ too.
            sender = "e" if "table" in event else self._plan.name
            event["id"] = f"{sender}-{self._sent}"
            minute, second = divmod(start + place * seconds // len(events), 60)
            event["at"] = _minute(minute) + _SECONDS[second]
        return events


@lru_cache(maxsize=64)
def _minute(minutes: int) -> str:
    return (EPOCH + timedelta(minutes=minutes)).isoformat()[:17]
