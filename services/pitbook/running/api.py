"""The route that Prometheus scrapes. It needs no token, and names no table, person or amount."""

from flask import Response
from prometheus_client import generate_latest

from pitbook.running.answer_counts import AnswerCounts
from pitbook.running.metrics import Metrics
from pitbook.web.routes import Routes, current_book

TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8"

routes = Routes("Metrics", "Figures for monitoring.", prefix="")
_answers = AnswerCounts()


def _count(response: Response) -> Response:
    _answers.add(response.status_code)
    return response


routes.blueprint.after_app_request(_count)


@routes.get("/metrics")
@routes.answers(None, files=["text/plain"], about="Prometheus's text format.")
def get_metrics() -> Response:
    """Get rates, the backlog and the age of the last seal"""
    return Response(generate_latest(Metrics(current_book(), _answers)), content_type=TEXT_FORMAT)
