"""The jobs that seal the log and index its topics, each minute."""

import structlog

from pitbook.integrity.sealing import seal
from pitbook.integrity.signing import ProofError
from pitbook.integrity.topic_index import keep_indexes
from pitbook.log.book import Book, Job


def _seal(book: Book) -> None:
    try:
        causes = list(seal(book).refused.values())
    except ProofError as error:
        causes = [str(error)]
    for cause in causes:
        structlog.get_logger().error("seal_refused", cause=cause)


JOBS = [Job("seal", _seal, every_seconds=60), Job("index_topics", keep_indexes, every_seconds=60)]
