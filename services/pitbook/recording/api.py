"""Routes for recording events, and for how far settlement has come."""

from pitbook.access.guard import ROLES, allow, current_user
from pitbook.errors import TooLargeError
from pitbook.log.checkpoints import backlog
from pitbook.recording import schemas
from pitbook.recording.answers import RecordedAnswer, StatusAnswer
from pitbook.recording.service import record
from pitbook.web.bodies import read_body
from pitbook.web.problems import describe_faults
from pitbook.web.routes import Routes, current_book
from pitbook_domain.admission import body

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


@routes.get("/status")
@allow(*ROLES)
@routes.answers(StatusAnswer)
def get_status() -> StatusAnswer:
    """See how many events wait to be settled"""
    behind = backlog(current_book())
    return {"backlog": behind.events, "failing": behind.failing}
