"""Fill and credit slips are numbered in advance, so a number that is skipped is a missing slip."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from pitbook_domain.counts.sheet import Flag, Slip

# A fill and a credit further apart than this come from two pads.
_PAD_SLIPS = 100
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
