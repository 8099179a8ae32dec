from contextlib import closing

from prometheus_client.parser import text_string_to_metric_families

from pitbook import wiring
from pitbook.app import make_app
from pitbook.log.book import Book
from pitbook.running.answer_counts import AnswerCounts
from tests.support.feed import Feed


def figures(answer):
    assert answer.status_code == 200
    return {
        " ".join((sample.name.removeprefix("pitbook_"), *sample.labels.values())): sample.value
        for family in text_string_to_metric_families(answer.text)
        for sample in family.samples
    }


def test_the_backlog_rises_with_recording_and_falls_with_settling(app, caller):
    feed, scraper = Feed(), app.test_client()
    caller("feed").send(feed.open() + feed.round("1"))
    behind = figures(scraper.get("/metrics"))
    assert (behind["events_recorded_total"], behind["events_settled_total"]) == (8, 0)
    assert behind["backlog_events"] == 8
    assert behind["backlog_age_seconds"] > 0
    caller("feed").settle()
    level = figures(scraper.get("/metrics"))
    assert level["events_settled_total"] == 8
    assert level["backlog_events"] == level["backlog_age_seconds"] == level["failing_streams"] == 0


def test_the_age_of_the_last_seal_appears_with_the_first_seal(app, pitbook):
    assert "last_seal_age_seconds" not in figures(app.test_client().get("/metrics"))
    assert pitbook("seal").returncode == 0
    sealed = figures(app.test_client().get("/metrics"))
    assert sealed["last_seal_age_seconds"] >= 0
    assert sealed["seal_refused_streams"] == 0


def test_the_answers_that_are_alerted_on_are_counted_from_zero(app, monkeypatch):
    monkeypatch.setattr("pitbook.running.api._answers", AnswerCounts())
    found = figures(app.test_client().get("/metrics"))
    counted = {name: count for name, count in found.items() if name.startswith("answers_total")}
    assert counted == {f"answers_total {status}": 0 for status in (409, 422, 500, 503)}


def test_answers_are_counted_over_all_of_an_apis_processes(service):
    feed = service.start("api").caller("feed")
    for _ in range(20):
        feed.get("/rounds")
    assert figures(feed.get("//metrics"))["answers_total 403"] == 20


def test_without_postgres_it_says_so(book, tmp_path):
    settings = book.settings.but(database_url=f"postgresql:///pitbook?host={tmp_path}")
    with closing(Book(settings, wiring.projectors)) as away:
        found = figures(make_app(away).test_client().get("/metrics"))
    assert found["database_up"] == 0
    assert "backlog_events" not in found
