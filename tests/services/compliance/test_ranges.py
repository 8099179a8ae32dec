"""Several days in one file."""

import csv
import io
import zipfile

import openpyxl
import pytest

from tests.support.feed import Feed

DAYS = {"from": "2026-03-14", "to": "2026-03-16"}


@pytest.fixture(autouse=True)
def _three_days(play, issue):
    """The first is restated after the last was issued, and the second has gone stale."""
    feeds = [Feed(f"BJ-{day}", f"2026-03-{day}T20:00:00Z") for day in (14, 15, 16)]
    for day, feed in enumerate(feeds, 14):
        play(feed.open() + feed.round("1", "TS 8D", bet=str(day)))
        issue(f"2026-03-{day}")
    play(feeds[0].round("2", "TS 8D", bet="600"))
    issue("2026-03-14")
    play(feeds[1].round("2", "TS 8D", bet="1"))


def sheet(officer, section):
    text = officer.get("/reports/daily", format="csv", section=section, **DAYS).text
    return list(csv.DictReader(io.StringIO(text)))


def test_its_total_is_the_sum_of_its_days_and_a_stale_day_is_marked(officer):
    answer = officer.get("/reports/daily", **DAYS)
    (total,) = answer.json["range_totals"]
    assert (total["currency"], total["rounds"], total["win"]) == ("EUR", 4, "645.00")
    assert answer.json["stale_days"] == total["stale_days"] == ["2026-03-15"]
    assert [day.get("stale") for day in answer.json["items"]] == [None, True, None]
    assert answer.headers["Report-Stale"] == "true"
    assert [row["report_stale"] for row in sheet(officer, "totals")] == ["false", "true", "false"]
    assert [row["win"] for row in sheet(officer, "range_totals")] == ["645.00"]


def test_each_day_is_once_among_its_month_rows(officer):
    assert [(row["day"], row["win"]) for row in sheet(officer, "month")] == [
        ("2026-03-14", "614.00"),
        ("2026-03-15", "15.00"),
        ("2026-03-16", "16.00"),
    ]


def test_the_signed_zip_has_the_totals_and_one_day_has_none(officer):
    archive = zipfile.ZipFile(io.BytesIO(officer.get("/reports/daily", format="zip", **DAYS).data))
    assert b"645.00" in archive.read("csv/range_totals.csv")
    workbook = openpyxl.load_workbook(io.BytesIO(archive.read("report.xlsx")))
    assert 645 in [cell.value for cell in workbook["range_totals"][2]]
    asked = {"format": "csv", "section": "range_totals"}
    assert officer.get("/reports/daily/2026-03-14", **asked).status_code == 422
