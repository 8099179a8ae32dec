"""One table's count for one gaming day. Amounts are minor units; None is not yet counted."""

from datetime import date
from decimal import Decimal
from typing import Literal

from msgspec import Struct, field

from pitbook_domain.money import Unit, unit_of

FlagCode = Literal[
    "slip_gap", "slip_repeated", "opener_differs", "no_opener", "outside_count", "several_days"
]


class Flag(Struct, frozen=True):
    """Something that a cashier should look into. It is put into words when shown."""

    code: FlagCode
    event: str
    amounts: dict[str, int] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)


class Slip(Struct, frozen=True):
    kind: Literal["fill", "credit"]
    slip: str
    amount: int
    event: str


class Count(Struct, kw_only=True):
    table: str
    day: date
    currency: str
    tracked: bool
    opener: int | None = None
    closer: int | None = None
    drop: int | None = None
    # Stakes less table payouts between the opener and the closer.
    play: int | None = None
    slips: list[Slip] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    # The table's. None stands for the currency's own.
    decimals: int | None = None

    @property
    def unit(self) -> Unit:
        if self.decimals is None:
            return unit_of(self.currency)
        return Unit(self.currency, self.decimals)

    @property
    def keeps_chips(self) -> bool:
        figures = (self.opener, self.closer, self.drop)
        return bool(self.slips) or any(figure is not None for figure in figures)

    @property
    def fills(self) -> int:
        return sum(slip.amount for slip in self.slips if slip.kind == "fill")

    @property
    def credits(self) -> int:
        return sum(slip.amount for slip in self.slips if slip.kind == "credit")

    @property
    def counted_win(self) -> int | None:
        if self.closer is None or self.drop is None:
            return None
        return self.closer + self.credits + self.drop - (self.opener or 0) - self.fills

    @property
    def hold(self) -> Decimal | None:
        if self.counted_win is None or not self.drop:
            return None
        return Decimal(self.counted_win) / self.drop

    @property
    def unexplained(self) -> int | None:
        """The part of the counted win that no recorded round accounts for."""
        return None if self.counted_win is None else self.counted_win - (self.play or 0)

    @property
    def variance(self) -> int | None:
        return self.unexplained if self.tracked else None

    @property
    def untracked_win(self) -> int:
        """What the count gives an untracked table, beyond the rounds that operators entered."""
        return 0 if self.tracked else self.unexplained or 0
