"""Figures for Prometheus. The book's come from Postgres, so every API gives the same ones."""

from collections.abc import Iterator
from dataclasses import dataclass

import psycopg
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from pitbook.integrity.queries import last_seal
from pitbook.log.book import Book
from pitbook.log.checkpoints import backlog
from pitbook.log.projector import deferred_prefixes
from pitbook.running.answer_counts import AnswerCounts

_PROGRESS = """
    SELECT coalesce(sum(streams.seq), 0), coalesce(sum(checkpoints.seq), 0),
           count(*) FILTER (WHERE error IS NOT NULL),
           coalesce(extract(epoch FROM clock_timestamp() - min(waiting.recorded_at)), 0)::float8,
           pg_database_size(current_database())
    FROM streams LEFT JOIN checkpoints USING (stream) LEFT JOIN LATERAL (
        SELECT recorded_at FROM events
        WHERE streams.seq > coalesce(checkpoints.seq, 0)
          AND stream = streams.stream AND seq = coalesce(checkpoints.seq, 0) + 1 LIMIT 1
    ) AS waiting ON true
    WHERE stream ^@ ANY(%s)
"""


@dataclass(frozen=True)
class Figures(Collector):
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
        prefixes = list(deferred_prefixes(self.book.projectors))
        with self.book.connection() as connection:
            (progress,) = connection.execute(_PROGRESS, (prefixes,))
            seal = last_seal(connection)
        recorded, settled, failing, waited_seconds, size = progress
        yield CounterMetricFamily(
            "pitbook_events_recorded", "Events of tables and cages.", recorded
        )
        yield CounterMetricFamily("pitbook_events_settled", "Those also settled.", settled)
        yield _gauge("backlog_events", "Events not yet settled.", backlog(self.book).events)
        yield _gauge("backlog_age_seconds", "How long the oldest has waited.", waited_seconds)
        yield _gauge("failing_streams", "Streams whose settling fails.", failing)
        yield _gauge("database_bytes", "The book's size on disk.", size)
        if seal:
            yield _gauge("last_seal_age_seconds", "Time since the last seal.", seal.age_seconds)
            yield _gauge("seal_refused_streams", "Streams too broken to seal.", seal.refused)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"pitbook_{name}", meaning, float(value))
