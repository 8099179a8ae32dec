"""Where each name that a release offered to programs is now. `forwarding.py` serves the table.

"old.module": "new.module"            a module or a package, with all that is in it
"old.module:name": "new.module"       one name
"old.module:name": "new.module:other" one name, renamed

A row for one name wins over its module's row. A row is never removed.
"""

# ruff: noqa: E501

MOVED: dict[str, str] = {
    "pitbook.cashier.reconciliation.queries:Json": "pitbook_domain.catalogue:Fields",
    "pitbook.files.workbooks:Failures": "pitbook.files.unpacking",
    "pitbook.log.collector": "pitbook.log.garbage",
    "pitbook.logs": "pitbook.diagnostics",
    "pitbook_domain.counts.shown": "pitbook.views.counts",
    "pitbook_domain.counts.tally:Tally": "pitbook_domain.counts.tally:TableCounts",
    "pitbook_domain.events:Moment": "pitbook_domain.events:Time",
    "pitbook_domain.round.accounts:Moment": "pitbook_domain.round.accounts:MoneyStep",
    "pitbook_domain.round.felt": "pitbook.views.felt",
    "pitbook_domain.round.replay": "pitbook.views.replay",
    "pitbook_domain.round.story:tell": "pitbook.views.wording",
    "pitbook_domain.round.view:Json": "pitbook_domain.catalogue:Fields",
    "pitbook_domain.round.view:describe": "pitbook.views.rounds",
    "pitbook_domain.round.view:describe_bet": "pitbook.views.rounds",
    "pitbook_domain.round.view:describe_cards": "pitbook.views.rounds",
    "pitbook_domain.round.view:describe_finding": "pitbook.views.rounds",
    "pitbook_domain.round.view:describe_reckoning": "pitbook.views.rounds",
    "pitbook_domain.round.wording.english:PHRASES": "pitbook.phrase_books:ENGLISH",
    "pitbook_domain.round.wording.french:PHRASES": "pitbook.phrase_books:FRENCH",
    "pitbook_domain.round.wording:LANGUAGES": "pitbook.phrase_books",
    "pitbook_domain.round.wording:Wording": "pitbook.views.wording",
    "pitbook_domain.watch": "pitbook_domain.alerts",
    "pitbook_domain.watch.error_rates:ErrorWatch": "pitbook_domain.alerts.error_rates:ErrorDetector",
    "pitbook_domain.watch.floor:DealerWatch": "pitbook_domain.alerts.floor:DealerDetector",
    "pitbook_domain.watch.floor:FloorWatch": "pitbook_domain.alerts.floor:FloorDetector",
    "pitbook_domain.watch.floor:TableWatch": "pitbook_domain.alerts.floor:TableDetector",
    "pitbook_domain.watch.lead:Lead": "pitbook_domain.alerts.alert:Alert",
    "pitbook_domain.watch.lead:LeadKind": "pitbook_domain.alerts.alert:AlertKind",
    "pitbook_domain.watch.other_rules:RuleWatch": "pitbook_domain.alerts.other_rules:RuleDetector",
    "pitbook_domain.watch.overpayments:OverpaymentWatch": "pitbook_domain.alerts.overpayments:OverpaymentDetector",
    "pitbook_domain.watch.shoes:ShoeWatch": "pitbook_domain.alerts.shoes:ShoeDetector",
    "pitbook_domain.watch.streaks:Tally": "pitbook_domain.alerts.streaks:Frequency",
    "pitbook_domain.watch.wording:RULES": "pitbook.phrase_books",
    "pitbook_domain.watch.wording:in_words": "pitbook.alerts.wording",
    "pitbook.disputes.service:LONGEST_ROUND": "pitbook.disputes.play:LONGEST_ROUND",
}
