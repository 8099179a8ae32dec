"""A small workbook that swells is refused, in the request or by the worker."""

import pytest

from pitbook.cashier.reconciliation import service
from tests.support.workbooks import one_long_note, write_workbook

CAUSE = "Reading the workbook takes more than the limit of 400 MB."


@pytest.mark.slow
def test_its_sender_is_told_either_way(cashier, feed, reconcile, tmp_path, monkeypatch):
    statement = write_workbook(tmp_path / "file", **one_long_note(100_000)).read_bytes()
    refused = cashier.post("/reconciliations", data=statement, day="2026-03-14")
    assert (refused.status_code, CAUSE in refused.text) == (413, True)
    assert cashier.all("/reconciliations") == []
    monkeypatch.setattr(service, "_UNPACKED_AT_ONCE_BYTES", 1_000_000)
    failed = reconcile(statement)
    assert (failed["status"], CAUSE in failed["errors"][0]["message"]) == ("failed", True)
