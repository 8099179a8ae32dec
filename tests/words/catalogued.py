"""Every template in the source, as Babel's own extractor finds it."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from babel.messages.extract import extract_from_dir

import pitbook
import pitbook_domain

KEYWORDS = {
    **dict.fromkeys(("_", "Message", "later", "say")),
    **dict.fromkeys(("ngettext", "plural"), (1, 2)),
    **dict.fromkeys(("later_in", "say_in"), ((1, "c"), 2)),
}
METHODS = [("**.py", "python"), ("**.html", "jinja2")]


class Used(NamedTuple):
    file: Path
    context: str | None
    # One template, or the singular and the plural.
    id: str | tuple[str, str]


@cache
def templates_in_source():
    found = (
        Used(Path(file), context, message)
        for package in (pitbook, pitbook_domain)
        for file, _line, message, _comments, context in extract_from_dir(
            Path(package.__file__).parent, METHODS, {"**.html": {"silent": "false"}}, KEYWORDS
        )
    )
    return list(dict.fromkeys(found))
