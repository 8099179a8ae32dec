"""Every failure as an RFC 9457 problem."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Annotated, NotRequired, TypedDict

import psycopg
import structlog
from flask import Response, jsonify, request
from gunicorn.http.errors import ParseException
from werkzeug.exceptions import HTTPException, MethodNotAllowed, RequestEntityTooLarge

from pitbook.errors import InvalidError, RefusalError, UnavailableError
from pitbook.web.bodies import too_large
from pitbook_domain.answers import about
from pitbook_domain.errors import Fault, FieldError, Message

PROBLEM_TYPE = "application/problem+json"
MAX_ERRORS = 1000
RETRY_AFTER_SECONDS = {429: 60, 503: 2}


class FaultAnswer(TypedDict):
    row: Annotated[int | None, about("Counted from 1.")]
    field: str | None
    message: str
    id: NotRequired[Annotated[str, about("The refused event's id.")]]


class Problem(TypedDict):
    type: str
    title: str
    status: int
    detail: str
    errors: list[FaultAnswer]
    blockers: NotRequired[Annotated[list[dict[str, str | None]], about("Of closing a month.")]]


def as_refusal(error: Exception) -> RefusalError:
    """What a user may be told of any error. One that nobody foresaw is logged."""
    if isinstance(error, RefusalError):
        return error
    if isinstance(error, FieldError):
        fault = Fault(None, error.field, error.message)
        return InvalidError(fault.with_place(), faults=[fault])
    if isinstance(error, RequestEntityTooLarge):
        return too_large()
    if isinstance(error, ParseException):
        return RefusalError(Message("The body's chunks are malformed."))
    if isinstance(error, psycopg.OperationalError):
        structlog.get_logger().warning("database_unavailable", cause=type(error).__name__)
        return UnavailableError(
            Message("The database is unavailable. Send the same request again shortly.")
        )
    if isinstance(error, HTTPException):
        refusal = RefusalError(error.description or error.name)
        refusal.status = error.code or 500
        return refusal
    structlog.get_logger().error("request_failed", route=request.endpoint, exc_info=error)
    refusal = RefusalError(Message("Pitbook failed to answer. The cause is in its log."))
    refusal.status = 500
    return refusal


def answer_problem(error: Exception) -> Response:
    refusal = as_refusal(error)
    problem = Problem(
        type="about:blank",
        title=HTTPStatus(refusal.status).phrase,
        status=refusal.status,
        detail=refusal.detail,
        errors=describe_faults(refusal.faults[:MAX_ERRORS]),
    )
    response = jsonify({**problem, **refusal.members})
    response.status_code, response.mimetype = refusal.status, PROBLEM_TYPE
    if refusal.status in RETRY_AFTER_SECONDS:
        response.headers["Retry-After"] = str(RETRY_AFTER_SECONDS[refusal.status])
    if refusal.status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(error.valid_methods or ())
    return response


def describe_faults(faults: Sequence[Fault]) -> list[FaultAnswer]:
    return [_describe_fault(fault) for fault in faults]


def _describe_fault(fault: Fault) -> FaultAnswer:
    answer = FaultAnswer(row=fault.row, field=fault.field, message=fault.message)
    if fault.id:
        answer["id"] = fault.id
    return answer
