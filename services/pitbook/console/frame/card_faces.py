"""The faces and the back of a deck, drawn as SVG. Ranks are strokes, so no font is needed."""

from functools import cache

from pitbook_domain.cards import Card

_RED, _BLACK, _GREY = "#c3202b", "#17191c", "#4b5560"
_GOLD, _BLUE, _SKIN = "#e3b33f", "#24508f", "#fbe8d0"

# Each is 20 wide and centred on the origin.
_SUITS = {
    "S": "M0-11C-3-6-10-3-10 2.5c0 5 6.5 6.5 9.2 2C-1 8-2 9.5-4 11h8C2 9.5 1 8 .8 4.5"
    "C3.5 9 10 7.5 10 2.5 10-3 3-6 0-11z",
    "H": "M0 11C-2.5 6-10 1-10-4.5-10-11.5-1.5-12 0-5.5 1.5-12 10-11.5 10-4.5 10 1 2.5 6 0 11z",
    "D": "M0-11.5Q3.5-5 9 0 3.5 5 0 11.5-3.5 5-9 0-3.5-5 0-11.5z",
    "C": "M-2.8-1.8A5 5 0 1 1 2.8-1.8 5 5 0 1 1 .8 4.5C1 8 2 9.5 4 11h-8"
    "C-2 9.5-1 8-.8 4.5A5 5 0 1 1-2.8-1.8z",
}
# Each fits 12 by 18.
_RANKS = {
    "A": "M0 18L6 0l6 18M2.2 12.5h7.6",
    "2": "M1 4.5C1-1.5 11-1.5 11 4.5 11 10 1 11.5 1 18h10.5",
    "3": "M1.5 0h9L5 7c8.5-.5 8 11.2.5 11.2C3 18.2 1.5 17 .7 15.5",
    "4": "M9 18V0L0 13h12.5",
    "5": "M10.5 0H2.5L1.5 8C13-.5 15 18.2 5.5 18.2 3 18.2 1.5 17 .7 15.5",
    "6": "M9 0C4 1 1 6 1 12.5c0 7.5 10.3 7.5 10.3 0C11.3 6 2 5.5 1 12",
    "7": "M.5 0h11C7 6 5 12 4.5 18",
    "8": "M6 8C0 8 0 0 6 0s6 8 0 8C-1.2 8-1.2 18.2 6 18.2S13.2 8 6 8z",
    "9": "M3 18C8 17 11 12 11 5.5 11-2 .7-2 .7 5.5.7 12 10 12.5 11 6",
    "T": "M-1.5 0v18M4 4.5c0-6 8.5-6 8.5 0v9c0 6-8.5 6-8.5 0z",
    "J": "M5 0h7M9.5 0v13c0 7-9 7-9 .5",
    "Q": "M.5 5.5c0-7.5 11-7.5 11 0v7c0 7.5-11 7.5-11 0zM6.5 13l6 6.5",
    "K": "M1.2 0v18M11 0L1.2 11M5 7.2L11.7 18",
    "V": "M0 0l6 18 6-18",
    "D": "M1.2 0v18H4c10.5 0 10.5-18 0-18z",
    "R": "M1.2 18V0H6c7 0 7 10 0 10H1.2M6 10l5.5 8",
}
# Pips of the upper half and of the middle row. The lower half is the upper, turned.
_CORNERS = ((-15, -41), (15, -41))
_SECOND_ROW = ((-15, -14), (15, -14))
_SIDES = ((-15, 0), (15, 0))
Places = tuple[tuple[int, int], ...]
_PIPS: dict[str, tuple[Places, Places]] = {
    "2": (((0, -41),), ()),
    "3": (((0, -41),), ((0, 0),)),
    "4": (_CORNERS, ()),
    "5": (_CORNERS, ((0, 0),)),
    "6": (_CORNERS, _SIDES),
    "7": (_CORNERS, (*_SIDES, (0, -21))),
    "8": ((*_CORNERS, (0, -21)), _SIDES),
    "9": ((*_CORNERS, *_SECOND_ROW), ((0, 0),)),
    "T": ((*_CORNERS, *_SECOND_ROW, (0, -28)), ()),
}
_FACE = ("M-7-37h15v10c0 11-15 11-15 0z", _SKIN)
_EYES = ("M-4.5-31.5h3M2.5-31.5h3M.5-31l-1 4.5h2M-1.5-23.5h4", "none")
# What each court wears and holds, back to front.
_COURTS = {
    "K": (
        ("M-10-38h21l3 18c-8 5-19 5-27 0z", "#e9e9e4"),
        _FACE,
        ("M-7-28c2 4 5 2 7.5 2S6 -24 8-28c1 8-3 12-7.5 15C-4-16-8-20-7-28z", "#e9e9e4"),
        ("M-10-37l-3-14 7 6 2-7 4.5 6L5-52l2 7 7-6-3 14z", _GOLD),
        ("M18-14v-30l2-5 2 5v30z", "#dfe6ee"),
        ("M15.5-16h9v3h-3v8h-3v-8h-3z", _GOLD),
    ),
    "Q": (
        ("M-9-39h19c5 8 2 14 7 22-10 4-23 4-33 0 5-8 2-14 7-22z", _GOLD),
        _FACE,
        ("M-9-37l-2-10 6 3L.5-51 6-44l6-3-2 10c-6-2-13-2-19 0z", _RED),
        ("M20-6v-20", "none"),
        ("M20-35c3-3 6 2 3 4 3 3-1 7-3 4-2 3-6-1-3-4-3-2 0-7 3-4z", _RED),
    ),
    "J": (
        ("M-10-38h21v11c4 3 1 8-4 6H-6c-5 2-8-3-4-6z", "#b9772e"),
        _FACE,
        ("M3-45c3-7 9-8 13-7-2 5-6 8-13 7z", _GOLD),
        ("M-9-36l-5-8c8-4 20-4 28 0l-4 8z", _BLUE),
        ("M20-4v-30", "none"),
        ("M20-46l3 8-3 6-3-6z", "#dfe6ee"),
    ),
}


@cache
def face(card: Card, letter: str = "") -> str:
    """`letter` is the reader's for its rank. One that cannot be drawn gives the English one."""
    rank, suit = card[0], card[1:]
    letter = letter if letter in _RANKS else rank
    colour = _GREY if not suit else _RED if suit in "HD" else _BLACK
    index = _rank(letter, colour, -42, -61, 1) + _pip(suit, colour, -36, -30, 0.72)
    if rank in _COURTS:
        upper, middle = _court(rank, suit, colour), ""
    elif not suit:
        upper, middle = "", _rank(letter, colour, -14, -21, 2.4)
    elif rank == "A":
        upper, middle = "", _pip(suit, colour, 0, 0, 2.3)
    else:
        upper, middle = ("".join(_pip(suit, colour, x, y) for x, y in at) for at in _PIPS[rank])
    half = index + upper
    return _card(f'<g>{half}</g><g transform="rotate(180)">{half}</g>{middle}')


def back() -> str:
    return _card(
        '<pattern id="weave" width="8" height="8" patternUnits="userSpaceOnUse" '
        'patternTransform="rotate(45)"><path d="M0 0h8v8H0z" fill="#8f1f2b"/>'
        '<path d="M0 4h8M4 0v8" stroke="#e9b9be" stroke-width=".8"/></pattern>'
        '<rect x="-43" y="-63" width="86" height="126" rx="4" fill="url(#weave)" '
        'stroke="#8f1f2b" stroke-width="2"/>'
        '<circle r="19" fill="#8f1f2b" stroke="#fff" stroke-width="2"/>' + _pip("S", "#fff", 0, 0)
    )


def _court(rank: str, suit: str, colour: str) -> str:
    robe, sash = (_RED, _BLUE) if colour == _RED else (_BLUE, _RED)
    parts = (
        ("M-26 0v-54h52V0", "#fdf8ea"),
        ("M-26 0v-9c4-7 12-10 19-11H8c7 1 14 4 18 11v9", robe),
        ("M-13-18L-6 0H6l8-18-6-2H-7z", _GOLD),
        ("M-7-20L-2 0h4l6-20z", sash),
        ("M-22-11l5 11M-18-15l6 15M19-14L13 0", "none"),
        *_COURTS[rank],
        _EYES,
    )
    figure = "".join(f'<path d="{outline}" fill="{fill}"/>' for outline, fill in parts)
    outlined = f'<g stroke="#26304a" stroke-width=".8" stroke-linejoin="round">{figure}</g>'
    return outlined + _pip(suit, colour, -19, -45, 0.5)


def _pip(suit: str, colour: str, x: int, y: int, scale: float = 0.95) -> str:
    if not suit:
        return ""
    place = f"translate({x} {y}) scale({scale})"
    return f'<path d="{_SUITS[suit]}" fill="{colour}" transform="{place}"/>'


def _rank(rank: str, colour: str, x: int, y: int, scale: float) -> str:
    return (
        f'<path d="{_RANKS[rank]}" transform="translate({x} {y}) scale({scale})" fill="none" '
        f'stroke="{colour}" stroke-width="3.1" stroke-linecap="round" stroke-linejoin="round"/>'
    )


def _card(drawing: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-50 -70 100 140">'
        '<rect x="-49.5" y="-69.5" width="99" height="139" rx="8" fill="#fff" '
        f'stroke="#b9bfba"/>{drawing}</svg>'
    )
