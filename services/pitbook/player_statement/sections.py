"""The parts of a statement. Every format is made from these."""

from pitbook.compliance.document.section import Column, Layout, Row, Section
from pitbook.compliance.document.summary import Summary
from pitbook.compliance.sections import columns
from pitbook.compliance.sections.head import TENDERS
from pitbook.evidence.phrases import OUTCOMES
from pitbook.players.wording import KINDS
from pitbook.views.cards import spell_card
from pitbook.views.sentences import MAY_BE_ASSUMED
from pitbook.words import Words, later

TITLE = later("Player’s statement")
# Of each section, in a PDF. All are in the statement that is attached to it.
ROWS_PRINTED = 2000

_PAID = Column("amount", later("Paid"))
_DUE = Column("amount", later("Due"))


def _cards(cards: list[str], words: Words) -> str:
    return " ".join(spell_card(card, words) for card in cards)


def _when(row: Row, words: Words) -> str:
    return words.moment(row["at"], "d MMM y HH:mm").replace(" ", "\u00a0")


def _result(row: Row, words: Words) -> str:
    if row["status"] != "settled":
        return words.say(columns.STATUSES[row["status"]])
    return ", ".join(words.say(OUTCOMES[outcome]) for outcome in row["outcomes"])


def _if_cut(name: str, summary: Summary, words: Words) -> str | None:
    if (length := summary.head[f"{name}_listed"]) <= ROWS_PRINTED:
        return None
    return words.say(
        "The first {shown} of {length}. All are attached, as statement.json.",
        shown=words.number(ROWS_PRINTED),
        length=words.number(length),
    )


HEAD = Section(
    name="report",
    heading=TITLE,
    key=(),
    columns={
        "casino": Column("text", later("Casino")),
        "player": columns.PLAYER,
        "ids": Column("list", later("Ids")),
        "name": Column("text", later("Name")),
        "from": Column("day", later("From")),
        "to": Column("day", later("To")),
        "timezone": Column("text", later("Time zone")),
        "issued_at": Column("moment", later("Issued")),
        "issued_by": Column("text", later("Issued by")),
    },
)
TOTALS = Section(
    name="totals",
    heading=later("Totals"),
    key=("currency",),
    columns={
        "currency": columns.CURRENCY,
        "rounds": Column("integer", later("Rounds")),
        "staked": columns.STAKED,
        "owed": columns.OWED,
        "paid": _PAID,
        "due": _DUE,
        "in_play": Column("amount", later("In play")),
        "cash_in": Column("amount", later("Paid in")),
        "cash_out": Column("amount", later("Taken out")),
        "markers": Column("amount", later("Markers owed")),
        "deposits": Column("amount", later("Front money")),
    },
    layouts=[
        Layout(
            "currency rounds staked owed paid due in_play cash_in cash_out markers deposits",
            notes=[
                later("What is owed includes the stake. Due is owed less paid."),
                MAY_BE_ASSUMED,
                later("Markers and front money are as they stood at the end of the last day."),
            ],
            if_empty="hidden",
        )
    ],
    is_shown_whole=True,
)
HANDS = Section(
    name="hands",
    heading=later("Hands"),
    key=(),
    columns={
        "at": columns.AT,
        "day": columns.DAY,
        "table": columns.TABLE,
        "round": columns.ROUND,
        "box": columns.BOX,
        "player": columns.PLAYER,
        "status": columns.STATUS,
        # A "/" stands between the hands of a split.
        "cards": Column("list", later("Cards")),
        "dealer_cards": Column("list", later("Dealer")),
        "outcomes": Column("list", later("Result")),
        "currency": columns.CURRENCY,
        "staked": columns.STAKED,
        "owed": columns.OWED,
        "paid": _PAID,
        "due": _DUE,
    },
    layouts=[
        Layout(
            "at table round box cards dealer_cards outcomes currency staked owed paid due",
            notes=[lambda summary, words: _if_cut("hands", summary, words)],
            cells={
                "at": _when,
                "cards": lambda row, words: _cards(row["cards"], words),
                "dealer_cards": lambda row, words: _cards(row["dealer_cards"], words),
                "outcomes": _result,
            },
        )
    ],
)
EXCHANGES = Section(
    name="exchanges",
    heading=later("Cash and chips"),
    key=(),
    columns={
        "at": columns.AT,
        "day": columns.DAY,
        "place": Column("text", later("Table or cage")),
        "player": columns.PLAYER,
        "kind": Column("text", later("What"), KINDS),
        "direction": Column("text", later("Direction")),
        "tender": Column("text", later("Tender"), TENDERS),
        "currency": columns.CURRENCY,
        "amount": columns.AMOUNT,
    },
    layouts=[
        Layout(
            "at place kind tender currency amount",
            notes=[lambda summary, words: _if_cut("exchanges", summary, words)],
            cells={"at": _when},
        )
    ],
)
# A CSV is one table, so this one has the hands and the exchanges in order of time.
ACTIVITY = Section(
    name="activity",
    heading=TITLE,
    key=(),
    columns={"at": columns.AT, "kind": columns.KIND, **HANDS.columns, **EXCHANGES.columns},
)

SECTIONS = {section.name: section for section in (TOTALS, HANDS, EXCHANGES)}
SHEETS = {HEAD.name: HEAD, **SECTIONS}
