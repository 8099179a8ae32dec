"""Which tests `--quick` runs, in what order tests start, and in how many processes."""

import os

import pytest

# They start first, so that no process is left alone with one of them at the end.
LONGEST_FIRST = (
    "tests/services/test_openapi.py",
    "tests/services/test_demo.py",
    "tests/faults/",
    "tests/ops/test_install.py",
    "tests/ops/",
    "tests/browser/",
)
SLOW_FIXTURES = {"service", "chromium"}
MAX_PROCESSES = 8


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help="Leave out tests that start the service or a browser, and those marked slow.",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out by --quick")


def pytest_xdist_auto_num_workers():
    """One more than the cores, since a test often waits for a server."""
    return min((os.cpu_count() or 1) + 1, MAX_PROCESSES)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if _is_slow(item)])
        items[:] = [item for item in items if not _is_slow(item)]
    items.sort(key=_place)


def _is_slow(item):
    return bool(item.get_closest_marker("slow") or SLOW_FIXTURES & set(item.fixturenames))


def _place(item):
    starts = [item.nodeid.startswith(prefix) for prefix in LONGEST_FIRST]
    return [*starts, True].index(True)
