"""Each language has every template of the source, as Babel's own extractor finds them."""

import json
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir

import pitbook
import pitbook_domain
from pitbook.words import ENGLISH, LANGUAGES
from pitbook.words.catalogues import areas_of, read_catalogue

KEYWORDS = {
    **dict.fromkeys(("_", "Message", "later", "say")),
    **dict.fromkeys(("ngettext", "plural"), (1, 2)),
    **dict.fromkeys(("later_in", "say_in"), ((1, "c"), 2)),
}
METHODS = [("**.py", "python"), ("**.html", "jinja2")]

each_language = pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {ENGLISH}))


@cache
def templates(*keywords):
    """The files of each, by its context and its English: one template, or singular and plural."""
    wanted = {name: KEYWORDS[name] for name in keywords} or KEYWORDS
    methods = METHODS[:1] if keywords else METHODS
    found = defaultdict(list)
    for package in (pitbook, pitbook_domain):
        for file, _line, english, _comments, context in extract_from_dir(
            Path(package.__file__).parent, methods, {"**.html": {"silent": "false"}}, wanted
        ):
            found[context, english].append(file)
    return dict(found)


@cache
def entries(language):
    """The translations of each template, by area."""
    found = defaultdict(dict)
    for area in areas_of(language):
        for entry in read_catalogue(language, area):
            if entry.id and not entry.fuzzy and all(forms(entry.string)):
                found[entry.context, entry.id][area] = entry.string
    return dict(found)


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def holes(template):
    return {(name, spec) for _text, name, spec, _ in Formatter().parse(template) if name}


def blank_entry(context, english, file):
    one, *many = (json.dumps(form, ensure_ascii=False) for form in forms(english))
    lines = [f"#: {file}", *([f'msgctxt "{context}"'] if context else []), f"msgid {one}"]
    lines += [f"msgid_plural {many[0]}", 'msgstr[0] ""', 'msgstr[1] ""'] if many else ['msgstr ""']
    return "\n".join(lines)


def test_templates_are_found_in_the_domain_the_services_and_the_pages():
    assert {"Floor", "It is missing.", "Nothing is due."} <= {english for _, english in templates()}


@each_language
def test_every_template_is_translated(language):
    missing = [
        blank_entry(*key, files[0])
        for key, files in templates().items()
        if key not in entries(language) and re.sub(r"\{.*?\}", "", forms(key[1])[0]).strip()
    ]
    if missing:
        pytest.fail(f"Add to locales/{language}:\n\n" + "\n\n".join(missing), pytrace=False)


@each_language
def test_every_translation_is_of_a_template_in_the_source(language):
    unused = {
        key: list(areas) for key, areas in entries(language).items() if key not in templates()
    }
    # A term is a code that is only known when a refusal is made.
    assert {key: areas for key, areas in unused.items() if key[0] != "term"} == {}


@each_language
def test_a_translation_has_the_holes_of_its_english(language):
    for (_context, english), by_area in entries(language).items():
        optional = set() if isinstance(english, str) else {("num", "")}
        wanted = holes(forms(english)[-1]) | optional
        for translation in by_area.values():
            for form in forms(translation):
                assert lowered(holes(form) | optional) == lowered(wanted), english


def lowered(found):
    """An alert has `{Cards}` for the start of a sentence, and `{cards}` for its middle."""
    return {(name.lower(), spec) for name, spec in found}


@each_language
def test_a_message_has_one_translation_since_it_belongs_to_no_area(language):
    found = {key: entries(language).get(key, {}) for key in templates("Message")}
    assert {key: by_area for key, by_area in found.items() if len({*by_area.values()}) > 1} == {}


@each_language
def test_a_page_has_its_own_translation_of_a_word_with_two_meanings(language):
    in_doubt = [
        (file, key)
        for key, files in templates().items()
        if len({*entries(language).get(key, {}).values()}) > 1
        for file in files
        if file.startswith("console/")
        and not {"console", f"console-{file.split('/')[1]}"} & entries(language)[key].keys()
    ]
    assert in_doubt == []
