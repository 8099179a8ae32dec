"""Which column of a statement holds which field, under the layout that is named or recognised."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from pitbook.files.amounts import is_amount
from pitbook.files.cells import Cell, folded
from pitbook.files.columns import USUAL_NAMES, ColumnNames, Header, Layout, squeezed
from pitbook.files.layouts import PLAIN, WalletLayout, built_in, layout_given
from pitbook.files.options import ReadOptions

PAIR = ("stake", "win")
AMOUNTS = ("amount", *PAIR)

STATEMENT = Layout(
    names=USUAL_NAMES
    | {
        "reference": "ref, transaction, transaction ref, transaction reference, txn, tx, "
        "payment reference, payment ref, reference du paiement, operation, id",
        "stake": "stakes, bet, bets, wager, debit, stake amount, bet amount, debit amount, "
        "total bet, mise, mises, enjeu, montant mise",
        "win": "wins, winnings, credit, win amount, credit amount, total win, gain, gains, "
        "montant gagne",
        "kind": "type, action, transaction type, txn type, tx type, operation type, entry type, "
        "direction, debit credit, movement, nature, sens, mouvement, type d operation, "
        "type de transaction",
        "status": "state, transaction status, payment status, statut, etat",
        "reverses": "original, original transaction, original reference, original ref, "
        "rollback of, cancels, reference d origine, transaction d origine",
        "brand": "brand name, marque, enseigne",
    },
    required=("round",),
    identifying=("table", "round"),
    amounts=AMOUNTS,
    labelled=("reference", "kind", "status"),
    is_entry=lambda record: (
        any(is_amount(record.get(name, "")) for name in AMOUNTS)
        and " " not in str(record.get("round", " "))
    ),
)


def squeezed_titles(titles: Iterable[Cell]) -> set[str]:
    return {squeezed(str(title)[:200]) for title in titles}


def is_recognised(layout: WalletLayout, titles: set[str]) -> bool:
    return all(squeezed(title) in titles for title in layout.recognised_by)


class StatementColumns(ColumnNames):
    """Without a `wallet` or an option that names one, each header is read by the one it fits."""

    def __init__(
        self, layout: Layout, options: ReadOptions, wallet: WalletLayout | None = None
    ) -> None:
        super().__init__(layout, options)
        self._options = options
        self._wallet = wallet or (layout_given(options.layout) if options.layout else None)

    def wallet_of(self, titles: Sequence[Cell]) -> WalletLayout:
        present = squeezed_titles(titles)
        fitting = (layout for layout in built_in().values() if is_recognised(layout, present))
        return self._wallet or next(fitting, PLAIN)

    def named_by(self, wallet: WalletLayout) -> dict[str, str]:
        """Each field's title. The options override the layout."""
        taken = {*self._given, *self._ignored}
        named = {str(name): t for name, t in wallet.columns.items() if folded(t) not in taken}
        return named | {name: title for title, name in self._given.items()}

    def needed_by(self, wallet: WalletLayout) -> list[str]:
        given = self._given.values()
        return [n for n in self.named_by(wallet) if n in given or n not in wallet.optional]

    def header(self, row: int, cells: Sequence[Cell]) -> Header:
        wallet = self.wallet_of(cells)
        present = {squeezed(str(cell)[:200]): str(cell)[:200] for cell in cells}
        needed = self.needed_by(wallet)
        named = {
            name: title if name in self._given.values() else present.get(squeezed(title), title)
            for name, title in self.named_by(wallet).items()
            if name in needed or squeezed(title) in present
        }
        options = replace(
            self._options,
            layout=None,
            column=[f"{name}={title}" for name, title in named.items()],
            ignore_column=[
                *self._options.ignore_column,
                *(title for title in wallet.ignore if folded(title) not in self._given),
            ],
        )
        if wallet.columns or wallet.ignore:
            header = ColumnNames(self.layout, options).header(row, cells)
        else:
            header = super().header(row, cells)
        _choose_amounts(header, named)
        return header

    def missing(self, header: Header) -> list[str]:
        wanted = [*self.layout.required, *self.needed_by(self.wallet_of(header.titles))]
        if header.places.keys().isdisjoint(AMOUNTS):
            wanted.append("amount")
        return [name for name in dict.fromkeys(wanted) if name not in header.places]


def _choose_amounts(header: Header, named: Iterable[str]) -> None:
    """A row has one amount or a pair. The amount wins, unless only the pair is named."""
    places, named = header.places, set(named)
    if "amount" not in places:
        return
    if "stake" in named and "win" not in places and "kind" not in places:
        places["win"] = places.pop("amount")
        return
    unread = PAIR if "amount" in named or named.isdisjoint(PAIR) else ("amount",)
    header.unknown += [places.pop(name) for name in unread if name in places]
    if header.clash and header.clash.field in unread:
        header.clash = None
