"""An amendment may name a dispute only if it is about the same play."""

from pitbook.amendments.plans import Plan
from pitbook.errors import InvalidError
from pitbook.log.database import Connection
from pitbook.log.publishing import fields_of
from pitbook.log.reading import read_topics
from pitbook_domain.errors import Message, quoted

# Disputes stand above amendments, so their events are known here only by name.
_DISPUTES = "disputes"
_NAMING_PLAY = ("dispute_opened", "dispute_tied")


def check_dispute(connection: Connection, dispute: str, plan: Plan) -> None:
    records = [r for r in read_topics(connection, _DISPUTES, [dispute]) if r.type in _NAMING_PLAY]
    if not records:
        cause = Message("There is no dispute {dispute}.", dispute=quoted(dispute))
        raise InvalidError(cause, "dispute")
    about = fields_of(records[-1])
    table, round = about["table"], about["round"]
    if plan.table not in (None, table):
        cause = Message(
            "Dispute {dispute} is about table {table}.", dispute=dispute, table=quoted(table)
        )
        raise InvalidError(cause, "dispute")
    if round is not None and plan.rounds and round not in plan.rounds:
        cause = Message(
            "Dispute {dispute} is about round {round}. Change its round first, or name no dispute.",
            dispute=dispute,
            round=quoted(round),
        )
        raise InvalidError(cause, "dispute")
