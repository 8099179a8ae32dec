"""Every word that a page shows goes through the catalogues."""

import re
from html.parser import HTMLParser

import pytest
from jinja2 import Environment, nodes

from pitbook.console.frame.area import AREAS, CONSOLE

SAME_IN_BOTH = {"Pitbook", "PDF", "JSON", "CSV", "XLSX", "ZIP", "UTC", "SHA"}
SPOKEN_ATTRIBUTES = {"alt", "aria-label", "data-confirm", "placeholder", "title"}


class Spoken(HTMLParser):
    """Collects what a reader sees or hears in some markup."""

    def __init__(self):
        super().__init__()
        self.texts, self.tag = [], None

    def handle_starttag(self, tag, attrs):
        self.tag = tag
        self.texts += [value or "" for name, value in attrs if name in SPOKEN_ATTRIBUTES]

    def handle_endtag(self, tag):
        self.tag = None

    def handle_data(self, data):
        if self.tag not in ("code", "kbd"):
            self.texts.append(data)


def bare_text(source):
    tree = Environment().parse(source)
    spoken = Spoken()
    spoken.feed(" ".join(data.data for data in tree.find_all(nodes.TemplateData)))
    spoken.close()
    bare = [
        text.strip()
        for text in spoken.texts
        if set(re.findall(r"[^\W\d]{2,}", text)) - SAME_IN_BOTH
    ]
    translated = {
        id(argument)
        for call in tree.find_all(nodes.Call)
        if getattr(call.node, "name", None) in ("_", "ngettext")
        for argument in call.args
    }
    return bare + [
        constant.value
        for constant in tree.find_all(nodes.Const)
        if id(constant) not in translated
        and isinstance(constant.value, str)
        and re.match(r"[A-Z][a-z]{2,}\b", constant.value)
        and constant.value not in SAME_IN_BOTH
    ]


def test_every_folder_of_pages_is_an_area():
    assert sorted(path.parent.name for path in CONSOLE.glob("*/pages.py")) == sorted(AREAS)


@pytest.mark.parametrize("area", [*AREAS, "frame"])
def test_templates_hold_no_bare_text(area):
    templates = (CONSOLE / area).glob("templates/*.html")
    bare = {path.name: found for path in templates if (found := bare_text(path.read_text("utf-8")))}
    assert bare == {}


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("<p>Paid {{ amount }}</p>", ["Paid"]),
        ('<input placeholder="Table">', ["Table"]),
        ('{{ ui.button("Pay now") }}', ["Pay now"]),
        ('<p class="muted">{{ _("Pay now") }} · PDF</p>', []),
    ],
)
def test_bare_text_is_found_wherever_it_stands(source, found):
    assert bare_text(source) == found
