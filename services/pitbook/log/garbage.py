"""Python's garbage collector, tuned for processes that work in batches."""

import gc


def collect_rarely() -> None:
    """A batch makes many objects and no cycles, so looking for cycles among them is wasted."""
    gc.freeze()
    gc.set_threshold(100_000, 20, 20)
