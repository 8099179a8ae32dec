"""Routes for recording events and whole rounds, and for how far settlement has come."""

from pitbook.access.guard import ROLES, allow, current_user
from pitbook.errors import TooLargeError
from pitbook.log.checkpoints import backlog
from pitbook.recording import schemas
from pitbook.recording.answers import (
    LeftOutRound,
    RecordedAnswer,
    RecordedRoundsAnswer,
    StatusAnswer,
)
from pitbook.recording.service import record
from pitbook.recording.whole_rounds import record_rounds, too_many_rounds
from pitbook.web.bodies import read_body
from pitbook.web.problems import describe_faults
from pitbook.web.routes import Routes, current_book
from pitbook_domain.admission import body
from pitbook_domain.admission.typed_rules import read_choice

routes = Routes("Recording", "What tables and cages send.")
routes.components = schemas.event_components


@routes.post("/events")
@allow("feed", "operator", "cashier")
@routes.query(schemas.RecordQuery)
@routes.answers(RecordedAnswer)
@routes.doc(requestBody=schemas.EVENTS_BODY)
def record_events(is_partial: bool) -> RecordedAnswer:
    """Record events

    The answer comes once they are committed. Sending an event again is harmless.
    Operators and cashiers may send only events outside rounds.
    """
    try:
        rows, misshapen = body.read_body(read_body())
    except body.TooManyEventsError as error:
        raise TooLargeError(str(error)) from None
    result = record(current_book(), current_user(), rows, misshapen, partial=is_partial)
    answer = RecordedAnswer(recorded=result.recorded, duplicates=result.duplicates)
    if is_partial:
        answer["refused"] = describe_faults(result.refused)
    return answer


@routes.post("/rounds")
@allow("feed")
@routes.query(schemas.RoundsFormatQuery)
@routes.answers(RecordedRoundsAnswer)
@routes.doc(requestBody=schemas.ROUNDS_BODY)
def record_whole_rounds(format: str, rules: str | None) -> RecordedRoundsAnswer:
    """Record rounds from their final hands

    Each becomes events with derived ids, so sending it again is harmless.
    A round that cannot be read without a guess is named in `left_out`, and the others are stored.
    """
    chosen = None if rules is None else read_choice(rules)
    try:
        rows = body.read_values(read_body())
    except body.TooManyEventsError:
        raise too_many_rounds() from None
    done = record_rounds(current_book(), current_user(), rows, format, chosen)
    return {
        "rounds": done.rounds,
        "recorded": done.recorded,
        "duplicates": done.duplicates,
        "passed_over": done.passed_over,
        "left_out": [
            LeftOutRound(row=one.row, table=one.table, round=one.round, cause=one.cause)
            for one in done.left_out
        ],
    }


@routes.get("/status")
@allow(*ROLES)
@routes.answers(StatusAnswer)
def get_status() -> StatusAnswer:
    """See how many events wait to be settled"""
    behind = backlog(current_book())
    return {"backlog": behind.events, "failing": behind.failing}
