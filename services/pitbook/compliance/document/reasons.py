"""Which of the things that happened between two versions lie behind each change."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from pitbook.compliance.document.section import Row, Section
from pitbook.compliance.sections.changes import CAUSES
from pitbook.compliance.sections.figures import COUNT, PLAY
from pitbook.compliance.sections.large_cash import LARGE_CASH
from pitbook_domain.chart import GOODWILL, GOODWILL_DUE, table_of

_AMENDMENTS_NAMED = 5
_OF_THE_COUNT = (*COUNT, "hold", "count_flags", "tracked")
_OF_ROUNDS = (*PLAY, "rounds", "theoretical_win", "remedies", "errors")
# All that a cashier's payout can move.
_OF_PAYMENT = ("paid", "underpaid", "overpaid", "errors")


@dataclass(frozen=True)
class Cause:
    """Something that the book learned about the day, at a table or cage, between two versions."""

    code: str
    table: str
    currency: str | None = None
    amendment: str | None = None
    reason: str | None = None
    # Who keyed it in.
    by: str | None = None
    # What it reached, as far as that is known.
    rounds: frozenset[str] = frozenset()
    is_outside_rounds: bool = False
    dealers: frozenset[str] = frozenset()
    accounts: frozenset[str] = frozenset()
    # Those whose exchanges it recorded. None stands for one that names nobody.
    players: frozenset[str | None] = frozenset()


class Reasons:
    def __init__(self, causes: Sequence[Cause]) -> None:
        self._causes = [cause for cause in causes if cause.code != "merge"]
        self._merges = [cause for cause in causes if cause.code == "merge"]
        self._at_table: dict[str, list[Cause]] = defaultdict(list)
        for cause in causes:
            self._at_table[cause.table].append(cause)

    def behind(self, section: Section, row: Row, field: str | None) -> list[Cause]:
        """Those that reached this row and can move this figure. With none, it came or went."""
        if section.changed_by:
            return [Cause(section.changed_by, "")]
        if section is LARGE_CASH and (found := self._behind_cash(row["player"])):
            return found
        if (account := row.get("account")) in (GOODWILL, GOODWILL_DUE):
            return [Cause("dispute", "")]
        table = row.get("table") or table_of(account or "")
        found = self._at_table[table] if table else self._causes
        found = [cause for cause in found if cause.currency in (None, row.get("currency"))] or found
        if row.get("amendment"):
            return [cause for cause in found if cause.amendment == row["amendment"]]
        if row.get("entered_by"):
            return [cause for cause in found if cause.by == row["entered_by"] and not cause.rounds]
        if account:
            found = _narrowed(found, lambda cause: account in cause.accounts)
        elif row.get("round"):
            found = _narrowed(found, lambda cause: row["round"] in cause.rounds)
        elif row.get("dealer"):
            # A dealer loses rounds to another only by an amendment.
            own = [cause for cause in found if row["dealer"] in cause.dealers]
            found = own or _narrowed(found, lambda cause: cause.amendment)
        elif "player" in row:
            found = _narrowed(found, lambda cause: cause.is_outside_rounds)
        return _narrowed(found, lambda cause: _can_move(cause, row, field))

    def _behind_cash(self, player: str | None) -> list[Cause]:
        """An exchange under a merged id counts too, so any will do where none is the player's."""
        exchanges = [cause for cause in self._causes if cause.players]
        own = [cause for cause in exchanges if player in cause.players]
        amended = [cause for cause in self._causes if cause.amendment and cause.is_outside_rounds]
        return own + amended + (self._merges if player else []) or exchanges


def why(causes: Iterable[Cause]) -> Row:
    """The columns of a change that say why."""
    causes = list(causes) or [Cause("other", "")]
    codes = sorted({cause.code for cause in causes})
    amendments = {cause.amendment: cause.reason for cause in causes if cause.amendment}
    named = list(amendments)[:_AMENDMENTS_NAMED]
    by = ", ".join(sorted({cause.by for cause in causes if cause.by}))
    sentences = [CAUSES[code] for code in codes] + ([f"Keyed in by {by}."] if by else [])
    sentences += [
        f"Amendment {name}: {reason}{'' if reason[-1] in '.!?…' else '.'}"
        for name in named
        if (reason := amendments[name])
    ]
    return {
        "causes": " ".join(codes),
        "amendments": " ".join(named) or None,
        "why": " ".join(sentences),
        "by": by or None,
    }


def _can_move(cause: Cause, row: Row, field: str | None) -> bool:
    if field in _OF_THE_COUNT:
        return cause.is_outside_rounds
    if field == "win" and row.get("tracked") is False and cause.is_outside_rounds:
        return True
    if field in _OF_ROUNDS:
        return bool(cause.rounds) and (cause.code != "payout" or field in _OF_PAYMENT)
    return field != "variance" or cause.code != "payout"


def _narrowed(causes: Sequence[Cause], keeps: Callable[[Cause], object]) -> list[Cause]:
    """All of them, where none is known to fit."""
    return list(filter(keeps, causes)) or list(causes)
