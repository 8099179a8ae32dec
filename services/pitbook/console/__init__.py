"""The operator's console: every page, in English and French.

Each folder that holds a `pages.py` is an area, with its own templates, catalogue and menu entries.
`frame` is what they share.
"""

from pitbook.console.frame.assembly import install

__all__ = ["install"]
