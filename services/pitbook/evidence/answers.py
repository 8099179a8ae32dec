"""A pack, as the API describes it. Its whole format is in docs/reference/proof.md."""

from typing import Annotated, TypedDict

from pitbook.web.json_schemas import open_ended
from pitbook_domain.answers import TimeText, about


@open_ended
class SignedPack(TypedDict):
    """A signed evidence pack. It has more members than are named here, and all are signed."""

    format: str
    casino: str
    made_at: TimeText
    made_by: str
    table: str
    round: str | None
    dispute: str | None
    player: Annotated[str | None, about("Given where it shows one bettor alone.")]
    key: Annotated[str, about("The public key that signed it, in hexadecimal.")]
    signature: str
