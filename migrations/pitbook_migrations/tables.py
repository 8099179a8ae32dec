"""The tables that the migrations make. Any other in the schema is someone else's."""

# By the one folder of the service that may query them.
TABLES_OF = {
    "log": "streams events checkpoints blobs blob_parts book_settings attempts alembic_version",
    "web": "idempotency_keys",
    "access": "users secrets sign_ins sign_in_attempts cookie_secret second_factors",
    "rounds": "tables rule_sets rounds bets day_marks",
    "ledger": "transfers ledger_players ledger_days ledger_totals",
    "amendments": "amendments amended_rounds",
    "integrity": "seals topic_indexes topic_nodes",
    "odds": "odds_cache wagers_cache",
    "cashier/counts": "counts count_horizons count_plays",
    "cashier/reconciliation": "reconciliations break_resolutions cleared_breaks",
    "disputes": "disputes dispute_notes",
    "alerts": "alerts table_detectors dealer_detectors",
    "players": "exchanges player_identities player_merges",
    "compliance": "report_days report_versions",
    "changes": "new_changes changes watched_reports",
    "webhooks": "webhooks webhook_deliveries",
}
TABLES = tuple(table for tables in TABLES_OF.values() for table in tables.split())
