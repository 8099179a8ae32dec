"""The README and the pages under docs/, as a reader sees them."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
DOCS = ROOT / "docs"
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def prose(page):
    return FENCED.sub("", page.read_text())


def blocks(page, language):
    return [text for kind, text in FENCED.findall(page.read_text()) if kind == language]
