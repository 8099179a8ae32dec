import re

from tests.docs.pages import DOCS, README, ROOT, prose

PAGES = [README, *sorted(DOCS.rglob("*.md"))]
SOURCES = ("domain", "services", "migrations", "ops", "examples", "tests")


def links(page):
    """Each link that stays in the project, as the file and the anchor that it leads to."""
    text = re.sub(r"`[^`\n]*`", "code", prose(page))
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", text):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken(page):
    return [
        (file.name, anchor)
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


def test_every_link_and_anchor_resolves():
    assert {page.name: broken(page) for page in PAGES if broken(page)} == {}


def test_a_missing_page_or_heading_is_noticed(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "# A month's `end`\n[1](#a-months-end) [2](a.md#b) [`3`](b.md) [4](#c)\n```sh\n# c\n```\n"
    )
    assert broken(page) == [("a.md", "b"), ("b.md", ""), ("a.md", "c")]


def test_the_readme_lists_every_page():
    assert set(PAGES) - {file for file, _ in links(README)} == {README}


def test_every_picture_is_shown():
    shown = {file for page in PAGES for file, _ in links(page)}
    assert set(DOCS.rglob("*.png")) - shown == set()


def test_every_page_that_the_code_names_exists():
    files = [
        file
        for folder in SOURCES
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".py", ".html", ".yaml")
    ]
    named = {name for file in files for name in re.findall(r"docs/[\w/-]+\.md", file.read_text())}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
