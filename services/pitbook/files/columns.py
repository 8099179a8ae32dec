"""Which column holds which field: the usual English and French names, or those given."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from pitbook.files.amounts import Currencies, currencies_meant
from pitbook.files.cells import SPACES, Cell, Record, folded
from pitbook.files.errors import FileError
from pitbook.files.options import ReadOptions
from pitbook_domain.errors import Message, any_of, quoted

USUAL_NAMES = {
    "table": "table, table name, table de jeu",
    "round": "round, game, game round, coup, tour, manche, partie, donne",
    "box": "box, seat, spot, position, case, place, siege, emplacement",
    "player": "player, customer, patron, user, joueur, client",
    "amount": "amount, amount paid, paid amount, paid, payout, payout amount, payment, "
    "payment amount, sum, value, montant, montant paye, montant verse, paye, paiement, somme",
    "currency": "currency, ccy, devise, monnaie",
}

# "Round no.", "N° de coup" and "roundId" are all "round".
_NUMBER_OF = re.compile(
    r"^(?:id|identifiant|no|n|num|numero|code)(?: d[eu]| de la)? "
    r"| ?(?:id|number|code)$| (?:no|nr|n)$"
)
_UNIT = re.compile(r"(.+?)[ _]*(?:\((?:en |in )?(.+)\)|\[(.+)\]|(?:[ _](?:en|in))?[ _](\S+))")


@dataclass(frozen=True)
class Layout:
    """What one kind of file holds."""

    # Each field's other names, with commas between.
    names: Mapping[str, str]
    required: tuple[str, ...]
    # A row that lacks one of these, where the file has its column, may be a total or a note.
    identifying: tuple[str, ...]
    amounts: tuple[str, ...]
    is_entry: Callable[[Record], bool]
    # A column such as "meta.camera" gives one key of these fields.
    nested: tuple[str, ...] = ()
    refuses_other_columns: bool = False
    # Codes that tables play in, such as GC, besides the currencies.
    own_codes: frozenset[str] = frozenset()
    # Other fields in which a row of figures may have the label "Total".
    labelled: tuple[str, ...] = ()


@dataclass
class Header:
    row: int
    titles: list[str]
    places: dict[str, int] = field(default_factory=dict)
    unknown: list[int] = field(default_factory=list)
    # What a title such as "Amount (EUR)" says of its column.
    currencies: Currencies = ()
    clash: FileError | None = None


class ColumnNames:
    def __init__(self, layout: Layout, options: ReadOptions) -> None:
        self.layout = layout
        self._ignored = {folded(title) for title in options.ignore_column}
        self._given = dict(self._pair(text) for text in options.column)
        self._usual = {
            squeezed(name): field
            for field, names in layout.names.items()
            for name in (field, *filter(None, names.split(", ")))
            if field not in self._given.values()
        }

    def header(self, row: int, cells: Sequence[Cell]) -> Header:
        """The row, taken as a header."""
        header = Header(row, [str(cell).strip(SPACES)[:200] for cell in cells])
        claims: dict[str, list[int]] = {}
        for place, title in enumerate(header.titles):
            if not title or folded(title) in self._ignored:
                continue
            if name := self._field_of(title) or self._amount_with_unit(title, header):
                claims.setdefault(name, []).append(place)
            else:
                header.unknown.append(place)
        for name, places in claims.items():
            exact = [place for place in places if folded(header.titles[place]) == folded(name)]
            header.places[name] = (exact or places)[0]
            header.unknown += [place for place in places if place != header.places[name]]
            if len(exact or places) > 1:
                header.clash = _clash(name, row, [header.titles[place] for place in places])
        return header

    def missing(self, header: Header) -> list[str]:
        wanted = dict.fromkeys([*self.layout.required, *self._given.values()])
        return [name for name in wanted if name not in header.places]

    def no_such_column(self, header: Header) -> FileError:
        name = self.missing(header)[0]
        titles = ", ".join([quoted(title) for title in header.titles if title][:20])
        return FileError(
            Message("No column is named for it: the row has {titles}.", titles=titles),
            row=header.row,
            field=name,
            option="column",
            choices=[f"{name}=HEADER"],
        )

    def _field_of(self, title: str) -> str | None:
        if given := self._given.get(folded(title) or title):
            return given
        parent, dot, key = title.partition(".")
        if dot and key and parent.lower() in self.layout.nested:
            return f"{parent.lower()}.{key}"
        bare = _NUMBER_OF.sub("", folded(title))
        if name := self._usual.get(squeezed(title)):
            return name
        # "Bet no." is no amount.
        name = self._usual.get(squeezed(bare))
        return None if name in self.layout.amounts else name

    def _amount_with_unit(self, title: str, header: Header) -> str | None:
        if (found := _UNIT.fullmatch(title)) is None:
            return None
        name = self._field_of(found[1])
        currencies = currencies_meant(found[2] or found[3] or found[4], self.layout.own_codes)
        if name not in self.layout.amounts or not currencies:
            return None
        header.currencies = currencies
        return name

    def _pair(self, text: str) -> tuple[str, str]:
        left, _, right = (part.strip() for part in text.partition("="))
        for name, title in ((left, right), (right, left)):
            if name.lower() in self.layout.names:
                return folded(title) or title, name.lower()
        cause = Message(
            "{name} is no field. The fields are {fields}.",
            name=quoted(left),
            fields=", ".join(self.layout.names),
        )
        raise FileError(cause, field="column")


def squeezed(name: str) -> str:
    return folded(name).replace(" ", "")


def _clash(name: str, row: int, titles: list[str]) -> FileError:
    if len({folded(title) for title in titles}) < len(titles):
        return FileError(
            Message("Two columns are named {title}.", title=quoted(titles[0])), row=row, field=name
        )
    return FileError(
        Message("It could be column {titles}.", titles=any_of(map(quoted, titles))),
        row=row,
        field=name,
        option="column",
        choices=[f"{name}={title}" for title in titles],
    )
