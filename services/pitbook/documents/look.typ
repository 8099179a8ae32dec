// The look that every document shares. Its fonts ship inside typst.

#let data = json(bytes(sys.inputs.data))

#let ink = rgb("#16211c")
#let muted = rgb("#5b6862")
#let felt = rgb("#0f4d36")
#let brass = rgb("#b8933f")
#let alarm = rgb("#a8231b")
#let hairline = 0.4pt + rgb("#c9d1cc")
#let wash = rgb("#f1f5f2")

#let mono(body) = text(font: "DejaVu Sans Mono", size: 0.8em, body)
#let note(body) = text(size: 0.9em, fill: muted, body)

#let sheet(
  title: "",
  casino: "",
  subtitle: none,
  footer: none,
  lang: "en",
  landscape: false,
  keywords: (),
  body,
) = {
  set document(title: title, author: casino, keywords: keywords)
  // Without ligatures and hyphens, what is copied out of the page is what was typed.
  set text(
    font: ("Libertinus Serif", "DejaVu Sans Mono"),
    size: 10pt,
    fill: ink,
    lang: lang,
    ligatures: false,
    hyphenate: false,
    number-width: "tabular",
    // The same for every weight and font, so that the cells of a row share a baseline.
    top-edge: 0.66em,
  )
  set page(
    paper: "a4",
    flipped: landscape,
    margin: (x: 18mm, top: 18mm, bottom: 22mm),
    footer: context {
      set text(size: 8pt, fill: muted)
      line(length: 100%, stroke: hairline)
      v(-4pt)
      grid(
        columns: (1fr, auto),
        column-gutter: 12pt,
        (casino, title, footer).filter(part => part not in (none, "")).join(" · "),
        counter(page).display("1 / 1", both: true),
      )
    },
  )
  show heading: set text(fill: felt)
  show heading.where(level: 1): set text(size: 13pt)
  show heading.where(level: 1): set block(above: 18pt, below: 8pt)
  show heading.where(level: 2): set text(size: 11pt)
  show heading.where(level: 2): set block(above: 14pt, below: 7pt)
  // A long id has nowhere to break, and would run over its neighbours.
  show regex("[\p{L}\p{N}_.]{24,}"): word => word.text.clusters().chunks(8).map(array.join).join(h(0.001pt))

  block(below: 14pt, {
    text(size: 9pt, tracking: 0.6pt, weight: "semibold", fill: muted, casino)
    block(above: 10pt, text(size: 22pt, weight: "bold", fill: felt, title))
    if subtitle != none { block(above: 9pt, text(size: 11pt, fill: muted, subtitle)) }
    block(above: 9pt, line(length: 100%, stroke: 1.2pt + brass))
  })
  body
}

// The answer, before any table.
#let lead(body, warn: false) = block(
  width: 100%,
  inset: (x: 11pt, y: 10pt),
  fill: if warn { rgb("#fbf0ee") } else { wash },
  stroke: (left: 3pt + if warn { alarm } else { felt }),
  text(size: 12pt, weight: "semibold", body),
)

#let figures(pairs) = grid(
  columns: pairs.map(_ => 1fr),
  column-gutter: 6pt,
  fill: wash,
  inset: 8pt,
  ..pairs.map(((label, value)) => stack(
    spacing: 7pt,
    note(label),
    text(size: 14pt, weight: "bold", value),
  )),
)

#let facts(pairs, across: 2) = grid(
  columns: (auto, 1fr) * across,
  column-gutter: 10pt,
  row-gutter: 6.5pt,
  ..pairs.map(((label, value)) => (text(fill: muted, label), [#value])).flatten(),
)

// A table whose header repeats on each page. The `numeric` columns line up on the right.
#let listing(header, rows, numeric: (), widths: auto, total: none, empty: none, size: 9pt) = {
  if rows.len() == 0 { return note(empty) }
  set text(size: size)
  table(
    columns: if widths == auto { (1fr,) + (auto,) * (header.len() - 1) } else { widths },
    align: (x, _) => if x in numeric { right } else { left },
    inset: (x: 5pt, y: 4pt),
    stroke: (_, y) => (bottom: if y == 0 { 0.8pt + felt } else { hairline }),
    table.header(..header.map(label => text(weight: "semibold", fill: felt, label))),
    ..rows.map(row => row.map(cell => [#cell])).flatten(),
    ..if total != none { total.map(cell => table.cell(fill: wash, strong[#cell])) },
  )
}

// A card as the log writes it: "AS", "T" without a suit, or "??" face down.
// The data's `ranks` has the reader's letters.
#let card(code, width: 30pt) = {
  let frame = box.with(width: width, height: width * 1.4, radius: width / 10)
  if code == "??" {
    return frame(fill: white, stroke: 0.5pt + muted, inset: width / 12, rect(
      width: 100%,
      height: 100%,
      radius: width / 16,
      fill: rgb("#7c1f24"),
    ))
  }
  let rank = data.ranks.at(code.first(), default: code.first())
  let suit = (S: "♠", H: "♥", D: "♦", C: "♣").at(code.slice(1), default: none)
  frame(fill: white, stroke: 0.5pt + muted, inset: width / 10, {
    set text(fill: if suit in ("♥", "♦") { rgb("#c1121f") } else { black })
    place(top + left, text(size: width * 0.44, weight: "bold", rank))
    place(bottom + right, dy: -width / 12, text(font: "DejaVu Sans Mono", size: width * 0.85, suit))
  })
}

#let cards(codes, width: 30pt) = codes.map(code => card(code, width: width)).join(h(width / 10))
