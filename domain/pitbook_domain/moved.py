"""Where each name that a release offered to programs is now. `forwarding.py` serves the table.

"old.module": "new.module"            a module or a package, with all that is in it
"old.module:name": "new.module"       one name
"old.module:name": "new.module:other" one name, renamed

A row for one name wins over its module's row. A row is never removed.
"""

MOVED: dict[str, str] = {
    "pitbook.cashier.reconciliation.queries:Json": "pitbook_domain.catalogue:Fields",
    "pitbook.logs": "pitbook.diagnostics",
    "pitbook_domain.counts.shown": "pitbook.views.counts",
    "pitbook_domain.counts.tally:Tally": "pitbook_domain.counts.tally:TableCounts",
    "pitbook_domain.events:Moment": "pitbook_domain.events:Time",
    "pitbook_domain.round.accounts:Moment": "pitbook_domain.round.accounts:MoneyStep",
    "pitbook_domain.round.felt": "pitbook.views.felt",
    "pitbook_domain.round.replay": "pitbook.views.replay",
    "pitbook_domain.round.story:tell": "pitbook.views.wording",
    "pitbook_domain.round.view:describe": "pitbook.views.rounds",
    "pitbook_domain.round.view:describe_bet": "pitbook.views.rounds",
    "pitbook_domain.round.view:describe_cards": "pitbook.views.rounds",
    "pitbook_domain.round.view:describe_finding": "pitbook.views.rounds",
    "pitbook_domain.round.view:describe_reckoning": "pitbook.views.rounds",
    "pitbook_domain.round.wording.english:PHRASES": "pitbook.phrase_books:ENGLISH",
    "pitbook_domain.round.wording.french:PHRASES": "pitbook.phrase_books:FRENCH",
    "pitbook_domain.round.wording:LANGUAGES": "pitbook.phrase_books",
    "pitbook_domain.round.wording:Wording": "pitbook.views.wording",
    "pitbook_domain.watch.wording:RULES": "pitbook.phrase_books",
    "pitbook_domain.watch.wording:in_words": "pitbook.alerts.wording",
}
