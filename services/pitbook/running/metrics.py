"""Figures for Prometheus. The book's come from Postgres, so every API gives the same ones."""

from collections.abc import Iterator
from dataclasses import dataclass

import psycopg
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from pitbook.integrity.queries import last_seal
from pitbook.log.book import Book
from pitbook.log.checkpoints import backlog
from pitbook.log.monitoring import read_figures
from pitbook.running.answer_counts import AnswerCounts

_SIZE = "SELECT pg_database_size(current_database())"


@dataclass(frozen=True)
class Metrics(Collector):
    book: Book
    answers: AnswerCounts

    def collect(self) -> Iterator[Metric]:
        answers = CounterMetricFamily("pitbook_answers", "This API's answers.", labels=["status"])
        for status, count in self.answers.by_status().items():
            answers.add_metric([str(status)], count)
        yield answers
        try:
            of_book = list(self._of_book())
        except psycopg.OperationalError:
            of_book = []
        yield _gauge("database_up", "1 if this API reaches Postgres.", bool(of_book))
        yield from of_book

    def _of_book(self) -> Iterator[Metric]:
        figures = read_figures(self.book)
        with self.book.connection() as connection:
            ((size,),) = connection.execute(_SIZE)
            seal = last_seal(connection)
        yield _counter("events_recorded", "Events of tables and cages.", figures.recorded)
        yield _counter("events_settled", "Those also settled.", figures.projected)
        yield _gauge("backlog_events", "Events not yet settled.", backlog(self.book).events)
        yield _gauge(
            "backlog_age_seconds", "How long the oldest has waited.", figures.waited_seconds
        )
        yield _gauge("failing_streams", "Streams whose settling fails.", figures.failing_streams)
        yield _gauge("database_bytes", "The book's size on disk.", size)
        if seal:
            yield _gauge("last_seal_age_seconds", "Time since the last seal.", seal.age_seconds)
            yield _gauge("seal_refused_streams", "Streams too broken to seal.", seal.refused)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"pitbook_{name}", meaning, float(value))


def _counter(name: str, meaning: str, value: int) -> Metric:
    return CounterMetricFamily(f"pitbook_{name}", meaning, value)
