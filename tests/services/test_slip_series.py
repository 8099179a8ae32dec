"""A series of slips may be one table's, or the whole casino's."""

import pytest

from tests.support.feed import Feed

TWELVE = {f"BJ-{table}": [100 + table, 112 + table, 124 + table] for table in range(12)}


@pytest.mark.parametrize(
    ("pads", "flagged"),
    [
        (TWELVE, []),
        (TWELVE | {"BJ-4": [104, 128]}, [("BJ-5", "slip_gap", "F-115 and F-117")]),
        (TWELVE | {"BJ-4": [104, 116, 117, 128]}, [("BJ-5", "slip_repeated", "F-117")]),
        ({"A": [1], "B": [2], "C": [4]}, [("C", "slip_gap", "F-2 and F-4")]),
        # Pads of their own, with the same numbers and with others.
        ({"A": [1, 3], "B": [1, 2, 3]}, [("A", "slip_gap", "F-1 and F-3")]),
        ({"A": [101, 102], "B": [151, 153]}, [("B", "slip_gap", "F-151 and F-153")]),
    ],
)
def test_only_a_number_that_nobody_used_is_a_gap(play, caller, pads, flagged):
    events = []
    for table, numbers in pads.items():
        feed = Feed(table)
        events += feed.open(chips="1000")
        for number in numbers:
            events += feed.event("fill_received", amount="100", slip=f"F-{number}")
    play(events)
    counts = caller("cashier").all("/counts", day="2026-03-14", limit=5)
    flags = [(count["table"], flag) for count in counts for flag in count["flags"]]
    assert [(table, flag["code"]) for table, flag in flags] == [each[:2] for each in flagged]
    assert all(
        said in flag["message"] for (_, flag), (*_, said) in zip(flags, flagged, strict=True)
    )
