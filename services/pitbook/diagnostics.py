"""The service's own log: one JSON object a line, on standard error."""

import logging
import sys
import traceback

import structlog
from structlog.typing import EventDict, Processor


def log_as_json(part: str) -> None:
    """For structlog and for the libraries that use `logging`."""
    shared: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("iso"),
        lambda _logger, _method, line: {**line, "part": part},
        _where_it_failed,
    ]
    formatter = structlog.stdlib.ProcessorFormatter
    handler = logging.StreamHandler(sys.stderr)
    render: list[Processor] = [
        formatter.remove_processors_meta,
        structlog.processors.JSONRenderer(),
    ]
    handler.setFormatter(formatter(foreign_pre_chain=shared, processors=render))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("psycopg.pool").setLevel(logging.ERROR)
    logging.getLogger("pitbook").setLevel(logging.INFO)
    structlog.configure(
        processors=[*shared, formatter.wrap_for_formatter],
        logger_factory=lambda *_names: logging.getLogger("pitbook"),
        wrapper_class=structlog.stdlib.BoundLogger,
    )


def _where_it_failed(_logger: object, _method: str, line: EventDict) -> EventDict:
    """An error's kind and frames, without its message, which may quote a face-down card."""
    error = line.pop("exc_info", None)
    if error and not isinstance(error, BaseException):
        error = error[1] if isinstance(error, tuple) else sys.exc_info()[1]
    if error:
        frames = traceback.extract_tb(error.__traceback__)
        line["error"] = type(error).__name__
        line["frames"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return line
