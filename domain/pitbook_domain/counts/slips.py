"""Fill and credit slips are numbered in advance, so a number that is skipped is a missing slip."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import structs

from pitbook_domain.counts.sheet import Count, Flag, Slip

# A fill and a credit further apart than this come from two pads.
_PAD_SLIPS = 100
# Between two tables' runs of numbers, more unused ones than this are the end of a pad.
_LOST_BETWEEN_RUNS = 2
_NUMBERED = re.compile(r"(.*?)([0-9]+)([^0-9]*)")


def slip_flags(slips: Iterable[Slip]) -> Iterator[Flag]:
    """Slips that differ only in their last number are one series, whatever order they came in."""
    series: dict[tuple[str, str], list[tuple[int, Slip]]] = defaultdict(list)
    seen: set[tuple[str, str]] = set()
    for slip in slips:
        if (slip.kind, slip.slip) in seen:
            yield Flag("slip_repeated", slip.event, names={"slip": slip.slip})
        seen.add((slip.kind, slip.slip))
        if match := _NUMBERED.fullmatch(slip.slip):
            series[match[1].casefold(), match[3].casefold()].append((int(match[2]), slip))
    for numbered in series.values():
        numbered.sort(key=lambda entry: entry[0])
        for (low, before), (high, after) in pairwise(numbered):
            if high - low > 1 and (before.kind == after.kind or high - low <= _PAD_SLIPS):
                names = {"after": before.slip, "before": after.slip}
                yield Flag("slip_gap", after.event, names=names)


class _Used(NamedTuple):
    number: int
    table: str
    slip: str
    event: str
    # None for a slip that is in no count.
    kind: str | None


def across_tables(counts: Sequence[Count], around: Iterable[Count]) -> list[Count]:
    """These counts, with their slips' flags as they are where tables share a pad.

    `around` has every table's counts of these days and of the days near them. A table's own count
    flags each number that the table skipped, which is no gap if another table used it.
    """
    series: dict[tuple[str, str], list[_Used]] = defaultdict(list)
    for used in (each for count in around for each in _slips_of(count)):
        series[_parts(used.slip)[0]].append(used)
    pads = {name: _shared_pad(slips) for name, slips in series.items()}
    sharing = {(name, used.table) for name, pad in pads.items() for used in pad}
    added: dict[tuple[str, str], list[Flag]] = defaultdict(list)
    for pad in pads.values():
        for used, flag in _between_tables(pad):
            added[used.table, used.event].append(flag)

    def stands(flag: Flag, table: str) -> bool:
        if flag.code != "slip_gap":
            return True
        (name, low), (_, high) = _parts(flag.names["after"]), _parts(flag.names["before"])
        if (name, table) not in sharing:
            return True
        following = bisect_right(pads[name], low, key=lambda used: used.number)
        return following == len(pads[name]) or pads[name][following].number >= high

    def flags_of(count: Count) -> list[Flag]:
        more = (f for used in _slips_of(count) for f in added.get((count.table, used.event), ()))
        flags = [flag for flag in count.flags if stands(flag, count.table)]
        return flags + [flag for flag in more if flag not in flags]

    return [structs.replace(count, flags=flags_of(count)) for count in counts]


def _parts(slip: str) -> tuple[tuple[str, str], int]:
    """Its series and its number. One that has no number has -1."""
    match = _NUMBERED.fullmatch(slip)
    return ((match[1].casefold(), match[3].casefold()), int(match[2])) if match else (("", ""), -1)


def _slips_of(count: Count) -> Iterator[_Used]:
    slips: list[tuple[str, str, str | None]] = [(s.slip, s.event, s.kind) for s in count.slips]
    slips += [(f.names["slip"], f.event, None) for f in count.flags if f.code == "outside_count"]
    for slip, event, kind in slips:
        if (number := _parts(slip)[1]) >= 0:
            yield _Used(number, count.table, slip, event, kind)


def _shared_pad(slips: Sequence[_Used]) -> list[_Used]:
    """In order. A table has a pad of its own if others use half of its numbers too, or more."""
    held = {(used.table, used.kind, used.number) for used in slips}
    tables_using = Counter((kind, number) for _, kind, number in held)
    balance: Counter[str] = Counter()
    for table, kind, number in held:
        balance[table] += 1 if tables_using[kind, number] == 1 else -1
    return sorted((used for used in slips if balance[used.table] > 0), key=lambda used: used[:4])


def _between_tables(pad: Sequence[_Used]) -> Iterator[tuple[_Used, Flag]]:
    """What no table's own count can see, on the slip that shows it."""
    highest, reach = {used.table: used.number for used in pad}, 0
    for before, after in pairwise(pad):
        # If a table that came before goes on past here, the tables take turns at one pad.
        reach = max(reach, highest[before.table])
        lost = after.number - before.number - 1
        if before.table == after.table:
            continue
        is_one_pad = reach >= after.number and (before.kind == after.kind or lost < _PAD_SLIPS)
        if lost < 0 and before.kind == after.kind:
            yield after, Flag("slip_repeated", after.event, names={"slip": after.slip})
        elif lost > 0 and (is_one_pad or lost <= _LOST_BETWEEN_RUNS):
            names = {"after": before.slip, "before": after.slip}
            yield after, Flag("slip_gap", after.event, names=names)
