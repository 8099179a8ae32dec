#import "look.typ": *

#let label(key) = data.labels.at(key)

#show: sheet.with(
  title: data.title,
  casino: data.casino,
  subtitle: data.subtitle,
  footer: data.footer,
  lang: data.lang,
  keywords: (data.signature,),
)
#pdf.attach(
  "pack.json",
  bytes(sys.inputs.attachment),
  relationship: "source",
  mime-type: "application/json",
  description: data.title,
)

#let hand(each) = block(breakable: false, {
  set align(center)
  set par(leading: 4pt)
  cards(each.cards.slice(0, calc.min(each.cards.len(), 24)), width: 29pt)
  block(above: 6pt, text(size: 9.5pt, fill: white, {
    strong(each.name)
    if each.cards.len() > 0 [ · #each.total]
    if each.outcome != none [ · #each.outcome]
  }))
})

#let drawn-table(round) = block(width: 100%, fill: felt, radius: 10pt, inset: 12pt, {
  set align(center)
  hand(round.dealer)
  block(above: 9pt, below: 10pt, line(length: 70%, stroke: 0.6pt + brass))
  let across = calc.clamp(round.hands.rows.len(), 1, 3)
  grid(columns: (1fr,) * across, gutter: 10pt, align: bottom + center, ..round.hands.rows.map(hand))
})

#let money-row(figure-of, row) = if "box" in row {
  let (staked, owed, paid, due) = row.amounts.map(figure-of)
  let due = if row.is_due { text(fill: alarm, strong(due)) } else { due }
  let who = if row.note == "" { row.player } else {
    [#row.player #if row.player != none { linebreak() } #note(row.note)]
  }
  (row.box, who, row.why, staked, owed, paid, due)
} else {
  (none, none, row.why, ..row.amounts.map(figure-of).map(text.with(fill: muted)), none, none)
}

#let step-row(step) = (
  { step.time; if step.day != none { linebreak(); note(step.day) } },
  if step.card != none { box(inset: (y: -2pt), card(step.card, width: 13pt)) },
  {
    for move in step.inferred { text(fill: muted, emph(move)); linebreak() }
    if step.is_struck { strike(step.text) } else { step.text }
    if step.amended != none [ #text(fill: felt, strong(step.amended))]
    for finding in step.findings { linebreak(); text(fill: alarm, strong[▲ #finding]) }
  },
  step.sender,
  mono(step.event),
)

#let more(part) = if part.more != none { note(part.more) }

#let outcome(round) = {
  facts(round.facts)
  drawn-table(round)
  more(round.hands)

  // Four amounts of twenty digits would leave no room for the reason.
  let is-wide = round.totals.any(total => total.amounts.any(amount => amount.len() > 16))
  let figure-of(amount) = if is-wide { text(size: 0.75em, amount) } else { amount }
  heading(label("money"))
  listing(
    ("box", "player", "why", "staked", "owed", round.paid_label, "due").map(label),
    round.money.rows.map(money-row.with(figure-of)),
    numeric: (3, 4, 5, 6),
    widths: (auto, 1fr, 2fr, auto, auto, auto, auto),
    total: round
      .totals
      .map(total => (none, total.currency, label("all"), ..total.amounts.map(figure-of)))
      .flatten(),
    empty: label("nothing"),
  )
  block(above: 6pt, note(label("money_note")))
  more(round.money)

  if round.is_faulty {
    heading(label("findings"))
    list(..round.findings.rows.map(((message, event)) => [#message #note(mono(event))]))
    more(round.findings)
  }
}

#let record(round) = {
  heading({ label("timeline"); if data.rounds.len() > 1 [ · #round.title] })
  listing(
    (label("time"), none, label("what"), label("sender"), label("event")),
    round.steps.rows.map(step-row),
    widths: (auto, 22pt, 4.2fr, 1.2fr, 1.7fr),
  )
  more(round.steps)

  heading(label("rules"))
  set text(size: 9pt)
  let half = calc.ceil(round.rules.len() / 2)
  let (left, right) = (round.rules.slice(0, half), round.rules.slice(half))
  block(breakable: false, grid(columns: (1fr, 1fr), column-gutter: 12pt, list(..left), list(..right)))
}

#if data.rounds.len() == 0 { lead(label("no_round"), warn: true) }
#for round in data.rounds.slice(0, calc.min(data.rounds.len(), 1)) {
  lead(round.summary, warn: round.is_faulty)
}

#if data.dispute != none {
  heading(label("claim"))
  block(inset: (left: 10pt, y: 3pt), stroke: (left: 1.5pt + brass), emph(data.dispute.claim))
  facts(data.dispute.facts)
  for (who, said) in data.dispute.notes { block[#note(who) \ #said] }
  block(width: 100%, fill: wash, inset: 8pt, facts(data.dispute.outcome, across: 1))
}

#for (place, round) in data.rounds.enumerate() {
  if data.dispute != none { heading(round.title) }
  if place > 0 { lead(round.summary, warn: round.is_faulty) }
  outcome(round)
}

= #label("amendments")
#if data.amendments.len() == 0 { note(label("no_amendments")) }
#for amendment in data.amendments {
  heading(level: 2, amendment.title)
  facts(amendment.facts, across: 1)
}

#for round in data.rounds { record(round) }

= #label("checking")
#block(breakable: false, {
  label("how_to_check")
  block(fill: wash, inset: 7pt, width: 100%, mono("pitbook verify evidence.pdf --key casino.pem"))
  facts(
    ((label("key"), mono(data.key)), ([#label("seal") #data.seal.number], mono(data.seal.digest))),
    across: 1,
  )
  note(label("limits"))
})
