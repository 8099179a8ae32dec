#import "look.typ": *

#let signed = data.at("signed", default: none)

#show: sheet.with(
  title: data.title,
  casino: data.casino,
  subtitle: data.period,
  footer: data.made,
  lang: data.language,
  landscape: true,
  keywords: if signed == none { () } else { (signed.keyword,) },
)
#if signed != none {
  pdf.attach(
    signed.attachment,
    bytes(sys.inputs.attachment),
    relationship: "source",
    mime-type: "application/json",
    description: data.title,
  )
}

#let caption(body) = block(below: 8pt, text(weight: "semibold", fill: felt, body))
#let colour(bar, chart) = if bar.end < chart.zero { alarm } else { felt }
#let clipped(label) = {
  let letters = label.clusters()
  if letters.len() > 14 { letters.slice(0, 13).join() + "…" } else { label }
}

#let bars-across(chart) = if chart.bars.len() > 0 {
  caption(chart.title)
  set text(size: 9pt)
  let track(bar) = box(width: 100%, height: 19pt, {
    place(horizon, dx: calc.min(bar.end, chart.zero) * 100%, rect(
      width: calc.abs(bar.end - chart.zero) * 100%,
      height: 11pt,
      fill: colour(bar, chart),
    ))
    place(dx: chart.zero * 100%, line(angle: 90deg, length: 19pt, stroke: 0.5pt + muted))
    if bar.mark != none {
      place(horizon, dx: bar.mark * 100% - 2.5pt, rotate(45deg, square(
        size: 5pt,
        fill: brass,
        stroke: 0.5pt + white,
      )))
    }
  })
  grid(
    columns: (auto, 1fr, auto),
    column-gutter: 8pt,
    align: (left + horizon, left, right + horizon),
    ..chart.bars.map(bar => (clipped(bar.label), track(bar), bar.shown)).flatten(),
  )
  if chart.bars.any(bar => bar.mark != none) {
    block(above: 6pt, text(size: 8pt, text(fill: brass, "◆ ") + text(fill: muted, data.say.theoretical_mark)))
  }
}

#let bars-upright(chart) = if chart.bars.len() > 0 {
  caption(chart.title)
  set text(size: 7.5pt, fill: muted)
  let (height, step) = (170pt, 100% / calc.max(chart.bars.len(), 10))
  let axis = box(height: height, align(right, chart.high + v(1fr) + chart.low))
  let plot = box(width: 100%, height: height + 12pt, {
    for (n, bar) in chart.bars.enumerate() {
      let last = n + 1 == chart.bars.len() or not chart.marks_last
      place(dx: step * (n + 0.15), dy: height * (1 - calc.max(bar.end, chart.zero)), rect(
        width: step * 0.7,
        height: height * calc.abs(bar.end - chart.zero),
        fill: if last { colour(bar, chart) } else { colour(bar, chart).lighten(55%) },
      ))
      if calc.rem(chart.bars.len() - n, 3) == 1 or chart.bars.len() <= 12 {
        place(dx: step * n, dy: height + 5pt, box(width: step, align(center, bar.label)))
      }
    }
    place(dy: height * (1 - chart.zero), line(length: 100%, stroke: 0.5pt + muted))
  })
  grid(columns: (auto, 1fr), column-gutter: 5pt, axis, plot)
}

#let attention = {
  caption(data.say.attention)
  if data.attention.len() == 0 { note(data.say.all_clear) }
  grid(
    columns: (1fr, auto),
    inset: (y: 4.5pt),
    stroke: (bottom: hairline),
    align: (left, right),
    ..data.attention.map(((count, label)) => ([#label], strong(count))).flatten(),
  )
}

// On two lines where seven would not fit on one.
#let large-figures(pairs) = context {
  let widest = calc.max(..pairs.map(((_, value)) => measure(text(size: 14pt, weight: "bold", value)).width))
  let across = if widest > 84pt { 4 } else { pairs.len() }
  let size = 14pt * calc.min(1, 160pt / widest)
  let sized = pairs.map(((label, value)) => (label, text(size: size, value)))
  stack(spacing: 6pt, ..sized.chunks(across).map(figures))
}

#lead(data.answer)
#for caveat in data.caveats { block(above: 8pt, text(fill: alarm, caveat)) }
#for (n, glance) in data.glances.enumerate() {
  block(breakable: false, above: 12pt, {
    if data.glances.len() > 1 { caption(glance.currency) }
    large-figures(glance.figures)
    v(4pt)
    let parts = (bars-across(glance.tables), bars-upright(glance.month), if n == 0 { attention })
    grid(columns: (1.15fr, 1fr, 0.8fr), column-gutter: 22pt, ..parts.filter(part => part != none))
  })
}
#if data.glances.len() == 0 and data.attention.len() > 0 { block(width: 40%, above: 14pt, attention) }

// The width between the margins, and what a cell's insets take of it.
#let (page-width, insets) = (261mm, 10pt)

// A figure never wraps, and text only between words.
#let least-width(section, column) = {
  if column in section.prose { return 70pt }
  let cells = section.cells.map(row => row.at(column))
  let pieces = if column in section.numeric { cells } else { cells.map(cell => cell.split(" ")).flatten() }
  let longest = (pieces + section.headers.at(column).split(" ")).sorted(key: piece => piece.clusters().len()).last()
  let width = measure(text(size: 9pt, longest)).width + 3pt
  if column in section.numeric { width } else { calc.min(width, 70pt) }
}

#let share(section, column) = {
  let cells = section.cells.map(row => row.at(column)) + section.headers.at(column).split()
  calc.min(24, calc.max(..cells.map(cell => cell.clusters().len()))) + 3
}

// Each column gets its least width and a share of the rest. Where amounts are so long that
// nothing is left, the type is made smaller.
#let fitted(section) = context {
  let columns = range(section.headers.len())
  let least = columns.map(column => least-width(section, column))
  let room = page-width - insets * columns.len()
  let scale = calc.min(1, room / least.sum())
  let shares = columns.map(column => share(section, column))
  let widths = columns.map(column => {
    if section.prose.len() > 0 {
      if column in section.prose { 1fr } else { auto }
    } else {
      least.at(column) * scale + insets + (room - least.sum() * scale) * shares.at(column) / shares.sum()
    }
  })
  listing(section.headers, section.cells, numeric: section.numeric, widths: widths, size: 9pt * scale)
}

#if data.listings.len() > 0 and data.attention.len() + data.glances.len() > 0 { pagebreak(weak: true) }
#for section in data.listings {
  block(breakable: section.cells.len() > 6, above: 18pt, {
    heading(section.heading)
    for said in section.notes { block(above: 6pt, below: 6pt, sticky: true, note(said)) }
    fitted(section)
  })
}

#if data.empty.len() > 0 {
  block(breakable: false, above: 18pt, {
    heading(data.say.nothing_under)
    data.empty.map(section => section.heading).join(" · ")
    for section in data.empty.filter(section => section.notes.len() > 0) {
      block(above: 8pt, note[#section.heading — #section.notes.join(" ")])
    }
  })
}
#if signed != none { block(above: 18pt, note(signed.note)) }
