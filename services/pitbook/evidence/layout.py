"""What the PDF's sections share: amounts, times and lists of facts."""

from datetime import datetime

from pitbook.words import Words

# What the template is given for one part of the page.
Part = dict[str, object]
Facts = list[tuple[str, str]]


def amount(words: Words, text: object) -> str:
    return "—" if text is None else words.number(str(text), grouped=False, minus="−")


def time(words: Words, at: datetime | str) -> str:
    return words.moment(at, "d MMM y HH:mm:ss")


def facts(*pairs: tuple[str, object]) -> Facts:
    """Each label with its value, where there is one."""
    return [(label, str(value)) for label, value in pairs if value is not None]
