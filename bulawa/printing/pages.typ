// Puts the cards on pages, or on the pictures that virtual tabletops take.

#import "card.typ": back, card-height, card-width, drawn, fonts, front, job, shapes

#set text(font: fonts, fallback: false, lang: job.language, fill: rgb("#1d1a17"), ligatures: false)
#set page(margin: 0mm)
#set block(spacing: 0mm)

#let at(column, row, body) = place(
  dx: column * card-width + (card-width - body.width.length) / 2,
  dy: row * card-height + (card-height - body.height.length) / 2,
  body,
)

// The grid is centred, so a back turned over the page's long edge lands behind its front.
#let sheet(cards, mirrored: false) = page(paper: if job.paper == "letter" { "us-letter" } else { "a4" },
  place(center + horizon, block(width: 3 * card-width, height: 3 * card-height, {
    set align(start + top)
    for (index, card) in cards.enumerate() {
      let column = calc.rem(index, 3)
      at(if mirrored { 2 - column } else { column }, calc.quo(index, 3), card)
    }
    // A cross at every corner, so that the marks outlast the first cuts.
    if not mirrored {
      for column in range(4) {
        for row in range(4) {
          let (x, y) = (column * card-width, row * card-height)
          let reach(is-edge) = if is-edge { 6mm } else { 1.6mm }
          let mark(from, to) = place(line(start: from, end: to, stroke: 0.3pt + black))
          mark((x - reach(column == 0), y), (x + reach(column == 3), y))
          mark((x, y - reach(row == 0)), (x, y + reach(row == 3)))
        }
      }
    }
  })),
)

#let picture(cards) = {
  let columns = calc.clamp(cards.len() + 1, 2, 10)
  let rows = calc.max(2, calc.quo(cards.len(), columns) + 1)
  page(width: columns * card-width, height: rows * card-height, fill: white, {
    for (index, card) in cards.enumerate() { at(calc.rem(index, columns), calc.quo(index, columns), card) }
  })
}

// A letter that no font has is drawn as the same box as one that Unicode will never assign.
#let outline(letter) = measure(text(size: 100pt, top-edge: "bounds", bottom-edge: "bounds", letter))

#context {
  let fronts = job.faces.map(front)
  let backs = job.back_faces.map(back)
  let overflowing = range(fronts.len()).filter(index => not fronts.at(index).fits)
  let missing = job.letters.filter(each => each not in shapes and outline(each) == outline("\u{10fffd}"))
  [#metadata((overflowing: overflowing, missing: missing)) <notes>]

  let on-paper = job.in_a_picture == none
  for some in job.order.chunks(if on-paper { 9 } else { job.in_a_picture }) {
    let faces = some.map(index => fronts.at(index).body)
    let behind = some.map(index => backs.at(job.back_of.at(index)))
    if on-paper { sheet(faces) } else { picture(faces) }
    if job.backs { if on-paper { sheet(behind, mirrored: true) } else { picture(behind) } }
  }
  if job.order == () {
    page(paper: if job.paper == "letter" { "us-letter" } else { "a4" }, margin: 20mm, {
      for face in job.faces {
        par(strong(drawn(face.name)))
        par(drawn(face.text))
        par(emph(drawn(face.flavour)))
      }
    })
  }
}
