"""The operator's console: every page, in every language.

Each folder named in `frame.area.AREAS` has its own pages, templates and menu entries. `frame` is
what they share.
"""

from pitbook.console.frame.assembly import install

__all__ = ["install"]
