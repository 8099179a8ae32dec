"""The gaming days that a question or an export covers."""

from dataclasses import dataclass
from datetime import date

from pitbook.errors import InvalidError
from pitbook_domain.errors import Message


def check_order(first: date, last: date) -> None:
    if last < first:
        raise InvalidError(Message("The last day comes before the first."), "to")


@dataclass(frozen=True)
class Days:
    """Both are included. None leaves that end open."""

    first: date | None = None
    last: date | None = None

    def __post_init__(self) -> None:
        check_order(*self.bounds)

    @property
    def bounds(self) -> tuple[date, date]:
        return self.first or date.min, self.last or date.max

    def file_stem(self, name: str) -> str:
        ends = (("from", self.first), ("to", self.last))
        return name + "".join(f"-{end}-{day}" for end, day in ends if day)
