"""The encoded columns of the rounds' tables."""

from datetime import UTC, date, datetime
from functools import lru_cache
from hashlib import sha256

import msgspec

from pitbook_domain.canonical import encode_sorted
from pitbook_domain.round.view import Sheet
from pitbook_domain.rules import Rules
from pitbook_domain.table import TableState

NEVER = datetime(1970, 1, 1, tzinfo=UTC)
# A round's sheet as it may be seen now: the column to select in place of `sheet`.
SHEET = "CASE WHEN masked_until > now() THEN masked_sheet ELSE sheet END AS sheet"

read_sheet = msgspec.json.Decoder(Sheet).decode
read_state = msgspec.json.Decoder(TableState).decode
read_rules = lru_cache(maxsize=1024)(msgspec.json.Decoder(Rules).decode)
read_day = lru_cache(maxsize=1024)(date.fromisoformat)


def digest_of(rules: Rules) -> str:
    return sha256(encode_sorted(rules)).hexdigest()[:20]
