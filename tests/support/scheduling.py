"""Which tests `--quick` runs, in what order tests start, and in how many processes."""

import os

import pytest

# They start first, so that no process is left alone with one of them at the end.
LONGEST_FIRST = (
    "tests/services/test_openapi.py",
    "tests/faults/",
    "tests/ops/test_install.py",
    "tests/ops/test_up.py",
    "tests/ops/test_own_postgres.py",
    "tests/services/test_demo.py",
    "tests/docs/test_commands.py",
    "tests/stored_books/",
    "tests/browser/",
    "tests/services/",
)
# The rules, the promises, and the way from an event to a payout. --quick runs these whole.
CORE = (
    "tests/docs/test_links.py",
    "tests/domain/",
    "tests/files/",
    "tests/words/",
    "tests/ops/test_interface.py",
    "tests/ops/test_offered.py",
    "tests/ops/test_table_owners.py",
    "tests/services/test_payouts.py",
    "tests/services/test_recording.py",
    "tests/services/test_rounds.py",
)
# These are mostly of tests that take seconds. --quick does not even import them.
LONG = (
    "tests/browser",
    "tests/domain/test_any_round.py",
    "tests/domain/test_odds.py",
    "tests/services/compliance/test_reference_day.py",
    "tests/services/test_demo.py",
)
# Their tests play thousands of rounds, so --quick takes only the first.
STATISTICAL = ("tests/domain/test_simulation.py", "tests/domain/test_detectors.py")
SLOW_FIXTURES = {"service", "chromium"}
MAX_PROCESSES = 8


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help="The core whole and the first test of each other file, with no service or browser.",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out by --quick")


def pytest_xdist_auto_num_workers(config):
    """One more than the cores, since the slow tests often wait for a server."""
    return min((os.cpu_count() or 1) + (not config.getoption("quick")), MAX_PROCESSES)


def pytest_ignore_collect(collection_path, config):
    if config.getoption("quick") and collection_path in (config.rootpath / path for path in LONG):
        return True
    return None


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        quick = dict.fromkeys(_quick(items))
        config.hook.pytest_deselected(items=[item for item in items if item not in quick])
        items[:] = quick
    items.sort(key=_place)


def _quick(items):
    sampled = set()
    for item in items:
        if item.get_closest_marker("slow") or SLOW_FIXTURES & set(item.fixturenames):
            continue
        is_core = item.nodeid.startswith(CORE) and not item.nodeid.startswith(STATISTICAL)
        if is_core or item.path not in sampled:
            sampled.add(item.path)
            yield item


def _place(item):
    starts = [item.nodeid.startswith(prefix) for prefix in LONGEST_FIRST]
    return [*starts, True].index(True)
