"""Statements that the first release booked, under today's booking."""

import pytest

from pitbook.cashier.reconciliation.tasks import finish_waiting
from tests.stored_books.make import DAY, user
from tests.stored_books.test_upgrade import FOLDERS, reader_of, upgraded  # noqa: F401


@pytest.mark.parametrize(
    ("folder", "upgraded"), [(FOLDERS[0], "data folder")], indirect=["upgraded"]
)
def test_booking_one_again_moves_nothing_and_it_can_be_reversed(folder, upgraded):  # noqa: F811
    reader, cashier = reader_of(folder, upgraded), user(upgraded, "carl", "cashier")
    released = reader.get("/reconciliations/R-1").json

    def paid():
        reader.settle()
        return [bet["paid"] for bet in reader.all("/payouts", table=released["table"])]

    before, file = paid(), reader.get("/reconciliations/R-1/statement").data
    assert released["booking"]["payouts"] == 2
    assert cashier.post("/reconciliations/R-1/booking").json["recorded"] == 0
    scope = {"day": DAY.isoformat(), "table": released["table"]}
    again = cashier.post("/reconciliations", data=file, **scope).json["id"]
    finish_waiting(upgraded)
    booked = cashier.post(f"/reconciliations/{again}/booking").json
    assert (booked["recorded"], booked["totals"]) == (0, released["totals"])
    assert cashier.post(f"/reconciliations/{again}/reversal").json["recorded"] == 0
    assert paid() == before
    assert cashier.post("/reconciliations/R-1/reversal").json["recorded"] == 2
    assert {float(amount) for amount in paid()} == {0}
