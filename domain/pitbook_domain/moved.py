"""Where each name that a release offered to programs is now. `forwarding.py` serves the table.

"old.module": "new.module"            a module or a package, with all that is in it
"old.module:name": "new.module"       one name
"old.module:name": "new.module:other" one name, renamed

A row for one name wins over its module's row. A row is never removed.
"""

MOVED: dict[str, str] = {
    "pitbook.logs": "pitbook.diagnostics",
    "pitbook_domain.events:Moment": "pitbook_domain.events:Time",
}
