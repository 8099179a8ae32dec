"""What every route shares: problems, paging, fields, bodies and idempotency."""
