import io
from datetime import UTC, datetime

import pytest
from pypdf import PdfReader

from pitbook.documents.pdf import render

NOON = datetime(2026, 3, 14, 12, tzinfo=UTC)


@pytest.fixture
def note(tmp_path):
    template = tmp_path / "note.typ"
    template.write_text(
        '#import "look.typ": *\n#show: sheet.with(title: "Note")\n#listing(("Said",), data.rows)'
    )
    return lambda text: render(template, {"rows": [[text]]}, made_at=NOON)


def words_in(pdf):
    return PdfReader(io.BytesIO(pdf)).pages[0].extract_text()


def test_the_same_data_gives_the_same_pdf_a(note):
    assert note("A♠") == note("A♠") != note("A♥")
    assert b"<pdfaid:part>3</pdfaid:part>" in note("A♠")


@pytest.mark.parametrize(
    "text",
    ['#panic("x") *b* _i_ $x$ \\ <a> @b // c', "<b>fi</b> -- 'a'", "Zoë, Łukasz, Ольга ♠♥♦♣ 5 €"],
)
def test_text_is_printed_as_it_was_typed(note, text):
    assert text in words_in(note(text))


@pytest.mark.parametrize(
    ("text", "shown"),
    [("港", "[U+6E2F]"), ("ก", "[U+0E01]"), ("a\u202eb", "a[U+202E]b"), ("\x01", "[U+0001]")],
)
def test_a_character_without_a_glyph_is_shown_by_its_number(note, text, shown):
    assert shown in words_in(note(text))
