import pytest

from tests.faults.sabotage import GUARDS, copy_without
from tests.faults.trial import run_trial

pytestmark = pytest.mark.slow


def test_nothing_acknowledged_is_lost_or_counted_twice_on_two_machines(tmp_path):
    model = run_trial(tmp_path, seed=1, passes=1)
    assert min(len(model.bets), model.payouts.total(), model.amendments.total()) > 0


@pytest.mark.parametrize("guard", GUARDS)
def test_the_long_run_can_still_find_each_guard_to_break(guard, tmp_path):
    copy_without(guard, tmp_path)
    assert (tmp_path / GUARDS[guard][0]).exists()
