// One card's front and back. All that authors wrote comes as strings from job.json, and stays text.

#let job = json("job.json")
#let card-width = 63mm
#let card-height = 88mm
#let margin = 2.5mm
#let width = card-width - 2 * margin
#let height = card-height - 2 * margin
#let padding = 2.2mm
#let fonts = ("Libertinus Serif", "Symbola", "DejaVu Sans Mono")
#let ink = rgb("#1d1a17")

// Signs that Unicode defines by their colour, which a font of one colour would lose.
#let hues = ("#cf2e2e", "#ee8a1f", "#f3cd2b", "#3a9a45", "#2a6fd0", "#8440b5", "#7a5230", "#222222", "#ffffff").map(rgb)
#let shapes = (:)
#for (signs, radius) in (("🔴🟠🟡🟢🔵🟣🟤⚫⚪", 50%), ("🟥🟧🟨🟩🟦🟪🟫⬛⬜", 12%)) {
  for (sign, hue) in signs.codepoints().zip(hues) {
    let shape = box(width: 0.85em, height: 0.85em, radius: radius, fill: hue, stroke: 0.04em + ink)
    shapes.insert(sign, box(baseline: 0.12em, inset: (x: 0.05em), shape))
  }
}
#for sign in "♥♦❤".codepoints() { shapes.insert(sign, text(fill: hues.first(), font: "Symbola", sign)) }
#for (sign, file) in job.drawings {
  shapes.insert(sign, box(baseline: 0.2em, image(file, height: 1.1em)))
}
#let signs = regex(
  shapes.keys().sorted(key: sign => -sign.len())
    .map(sign => sign.codepoints().map(each => "\\x{" + str(each.to-unicode(), base: 16) + "}").join())
    .join("|"),
)

#let number-last = regex("(\\d) $")
#let stop-first = regex("^[.,;:!?)]")

// A string, with its signs drawn. A sign stays on the line of the number before it.
#let drawn(string) = {
  let from = 0
  for found in string.matches(signs) {
    string.slice(from, found.start).replace(number-last, each => each.captures.first() + "\u{a0}\u{2060}")
    shapes.at(found.text)
    from = found.end
    if string.slice(from).contains(stop-first) { "\u{2060}" }
  }
  string.slice(from)
}

#let palette(code) = {
  let main = rgb(code)
  let is-pale = luma(main).components().first() > 62%
  let dark = if is-pale { main.darken(55%) } else { main }
  if job.low_ink {
    (line: dark, band: none, on-band: ink, tint: none, paper: none, dark: dark)
  } else {
    let on-band = if is-pale { ink } else { white }
    (line: dark, band: main, on-band: on-band, tint: main.lighten(84%), paper: rgb("#fffdf6"), dark: dark)
  }
}

#let tight(body, ..style) = text(top-edge: "cap-height", bottom-edge: "baseline", ..style, body)

#let badge(stat, colours, size: 13pt) = box(
  fill: white, stroke: 0.6pt + colours.line, radius: 1.6mm, inset: (x: 1.3mm), height: size * 1.62,
  align(horizon, stack(dir: ltr, spacing: 0.5mm,
    ..if stat.label != "" { (tight(stat.label + " ", size: size * 0.62),) },
    tight(drawn(stat.value), size: size, weight: "bold"),
    ..if stat.icon != "" { (tight(drawn(stat.icon), size: size),) },
  )),
)

#let emblem(sign, size, colour) = if sign in job.drawings {
  image(job.drawings.at(sign), height: size, width: size, fit: "contain")
} else {
  text(size: size * 0.8, fill: colour, top-edge: "bounds", bottom-edge: "bounds", drawn(sign))
}

#let fits(body, wide, high) = measure(body, width: wide).height <= high

// A word wider than its line would stick out of the card, so it may be broken anywhere.
#let long-word = regex("\\S{24,}")
#let breakable(string) = string.replace(long-word, found => found.text.clusters().join("\u{200b}"))

#let sizes-from(largest) = range(largest * 2, job.smallest_text * 2 - 1, step: -1).map(half => half * 0.5pt)

// Gives the card and whether all of it fits. The text takes room from the picture before it shrinks.
// It measures, so it needs a context.
#let front(face) = {
  let colours = palette(face.colour)
  let inner = width - 2 * padding
  let (band-height, foot-height) = (10.5mm, 4.4mm)

  let corner(stats) = stack(dir: ltr, spacing: 0.8mm, ..stats.map(each => badge(each, colours)))
  let (left-corner, right-corner) = (corner(face.left), corner(face.right))
  let title-width = width - 5.6mm - measure(left-corner).width - measure(right-corner).width
  let title(size) = par(leading: 0.42em, tight(drawn(breakable(face.name)), size: size, weight: "bold", fill: colours.on-band))
  let longest-word = face.name.split().sorted(key: word => word.len()).at(-1, default: "")
  let title-size = sizes-from(12).find(size => (
    fits(title(size), title-width, band-height - 3mm)
      and (longest-word.contains(long-word) or measure(text(longest-word, size: size, weight: "bold")).width <= title-width)
  ))

  let strip = block(width: width, inset: (x: padding, y: 1.5mm), stroke: (y: 0.5pt + colours.line), fill: colours.paper, {
    set par(leading: 0.5em)
    tight(face.kind, size: 8.5pt, style: "italic", fill: colours.dark)
    if face.keywords != () { tight("  ·  " + face.keywords.map(each => breakable(each)).join(", "), size: 8.5pt, weight: "bold") }
  })
  let stats = block(width: width, inset: (x: padding, bottom: if face.bottom == () { 0mm } else { 1.4mm }), {
    set par(leading: 0.8mm)
    face.bottom.map(each => badge(each, colours, size: 14pt)).join(h(1mm, weak: true))
  })
  let words(size) = {
    set text(size: size)
    set par(leading: 0.5em, spacing: 0.8em)
    if face.text != "" { par(drawn(breakable(face.text))) }
    if face.flavour != "" {
      let smaller = calc.max(size - 1.5pt, job.smallest_text * 1pt)
      par(text(drawn(breakable(face.flavour)), size: smaller, style: "italic", fill: luma(30%)))
    }
  }

  let stats-height = if face.bottom == () { 0mm } else { measure(stats).height }
  let room = height - band-height - foot-height - measure(strip).height - stats-height - 2 * padding
  let least-art = if face.picture == "" { 0mm } else { 14mm }
  let size = sizes-from(10).find(size => fits(words(size), inner, room - least-art))
  let shown = if size == none { text(size: 9pt, style: "italic", job.too_long) } else { words(size) }
  let has-words = face.text != "" or face.flavour != ""
  let least-words = calc.min(if has-words { 17mm } else { 3mm }, room - least-art)
  let words-height = calc.max(measure(shown, width: inner).height, least-words)
  let art-height = calc.max(room - words-height, 0mm)

  let art = block(width: width, height: art-height + stats-height, fill: colours.tint, clip: true, {
    if face.picture not in ("", none) {
      place(image(face.picture, width: 100%, height: 100%, fit: "cover"))
    } else if face.picture == none {
      let frame = rect(width: 90%, height: art-height - 4mm, stroke: (dash: "dashed", paint: gray), align(horizon, text(size: 8pt, fill: gray, job.no_picture)))
      place(top + center, dy: 2mm, frame)
    } else if face.emblem != "" and art-height > 9mm {
      let size = calc.min(art-height - 4mm, if job.low_ink { 12mm } else { 27mm })
      place(top + center, dy: (art-height - size) / 2 + 0.5mm, box(height: size, align(horizon, emblem(face.emblem, size, colours.dark))))
    }
    if face.bottom != () { place(bottom + center, stats) }
  })
  let band = block(width: width, height: band-height, fill: colours.band, inset: (x: 1.4mm), grid(
    columns: (auto, 1fr, auto), rows: band-height, column-gutter: 1.4mm, align: horizon + center,
    left-corner, if title-size == none { tight("…", fill: colours.on-band) } else { title(title-size) }, right-corner,
  ))
  let foot = block(width: width, height: foot-height, fill: colours.band, align(horizon, {
    let name = tight(face.army, size: 7pt, fill: colours.on-band, tracking: 0.03em)
    let wide = if face.army.len() > 30 { measure(name).width + 1pt } else { 0pt }
    if wide > inner { scale(inner / wide * 100%, reflow: true, box(width: wide, name)) } else { name }
  }))
  let body = block(width: width, height: height, radius: 2mm, clip: true, fill: colours.paper, stroke: 0.9pt + colours.line, {
    set align(center + top)
    stack(band, art, strip, block(width: width, height: words-height + 2 * padding, inset: padding, align(horizon, shown)), foot)
  })
  (body: body, fits: size != none and title-size != none and room >= 0mm)
}

// Its frame keeps well inside the cut, since two sides of a sheet never line up exactly.
#let back(face) = {
  let colours = palette(face.colour)
  let line = if job.low_ink { colours.line } else { colours.on-band }
  let text = text.with(fill: colours.on-band)
  block(width: width - 2mm, height: height - 2mm, radius: 2.5mm, fill: colours.band, inset: 1.8mm,
    block(width: 100%, height: 100%, radius: 1.5mm, stroke: 0.7pt + line, inset: 3mm, grid(
      columns: 100%, align: center + horizon, rows: (1fr, auto, 1fr), row-gutter: 2mm,
      text(size: 11pt, weight: "bold", breakable(face.title).replace("-", "-\u{2060}")),
      if face.emblem != "" {
        let size = if job.low_ink { 12mm } else { 22mm }
        box(width: 32mm, height: 32mm, radius: 50%, fill: colours.paper, emblem(face.emblem, size, colours.dark))
      },
      stack(spacing: 2.5mm, text(size: 13pt, weight: "bold", face.kind), text(size: 9pt, style: "italic", breakable(face.army))),
    )),
  )
}
