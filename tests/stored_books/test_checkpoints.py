"""A released book's consumers go on from where they were."""

from pitbook.alerts.detecting import detect_all
from pitbook.alerts.queries import get_alert
from pitbook.alerts.stretches import DETECTORS
from pitbook.log.checkpoints import backlog, catch_up
from pitbook.log.positions import positions
from pitbook.log.reading import heads
from pitbook.rounds.progress import PLAY
from tests.stored_books.test_upgrade import pytestmark, upgraded  # noqa: F401


def test_play_and_the_detectors_go_on_from_their_places(folder, upgraded):  # noqa: F811
    cents = ".00" if folder.name.endswith("2.18") else ""
    with upgraded.connection() as connection:
        recorded = heads(connection)
        assert positions(connection, PLAY) == heads(connection, ["table:", "cage:"])
        catch_up(upgraded)
        assert (backlog(upgraded), heads(connection)) == ((0, {}), recorded)
        # The released detectors had stopped short of this table's last overpayment.
        assert positions(connection, DETECTORS.name)["table:HUF-2"] == 177
        before = get_alert(connection, "AL-2")
        detect_all(upgraded)
        after = get_alert(connection, "AL-2")
        assert heads(connection) == recorded | {"alerts": recorded["alerts"] + 1}
    assert (before.seen, str(before.money[0])) == (11, f"11000{cents}")
    assert (after.seen, str(after.money[0])) == (12, f"12000{cents}")
