import pytest

from pitbook.compliance.document.comparison import changes_between
from pitbook.compliance.document.reasons import Cause
from pitbook.compliance.sections.exceptions import EXCEPTIONS
from tests.services.compliance.sample import finding, play, report_of


@pytest.fixture
def compare(tmp_path):
    def changes(old, new, causes=()):
        versions = report_of(tmp_path / "old", **old), report_of(tmp_path / "new", **new)
        return list(changes_between(*versions, causes))

    return changes


def test_a_figure_that_moved_is_put_down_to_its_own_tables_cause(compare):
    causes = [
        Cause("amendment", "A", "EUR", "a-1", "Misread nine."),
        Cause("late_events", "B", "EUR"),
    ]
    total, first, second = compare(
        {"totals": [play("30.00")], "tables": [play("10.00", table="A"), play("20.00", table="B")]},
        {
            "totals": [play("15.50")],
            "tables": [play("-10.00", table="A"), play("25.50", table="B")],
        },
        causes,
    )
    assert (total["field"], total["before"], total["after"]) == ("win", "30.00", "15.50")
    assert (total["difference"], total["causes"]) == ("-14.50", "amendment late_events")
    assert (first["subject"], first["amendments"]) == ("A / EUR", "a-1")
    assert first["why"] == "An amendment was approved. Amendment a-1: Misread nine."
    assert (second["difference"], second["causes"]) == ("5.50", "late_events")


def test_rows_that_came_and_went_are_listed(compare):
    changes = compare(
        {"exceptions": [finding("1"), finding("2")]}, {"exceptions": [finding("2"), finding("3")]}
    )
    assert [(change["change"], change["subject"]) for change in changes] == [
        ("removed", "finding / BJ-1 / 1 / mispaid"),
        ("added", "finding / BJ-1 / 3 / mispaid"),
    ]


def test_to_date_figures_alone_are_no_change(compare):
    moved = play("1.00", win_month_to_date="9.00", win_year_to_date="9.00")
    assert compare({"totals": [play("1.00")]}, {"totals": [moved], "head": {"version": 2}}) == []


def test_the_end_of_the_day_is_a_change(compare):
    (change,) = compare({"head": {"complete": False}}, {})
    assert (change["field"], change["after"], change["causes"]) == ("complete", "true", "day_ended")


def test_rows_out_of_order_are_refused_since_they_could_not_be_compared(tmp_path):
    with pytest.raises(ValueError, match="out of order"):
        report_of(tmp_path).fill(EXCEPTIONS, [EXCEPTIONS.row(finding(n)) for n in "21"])
