// The parts of a formula that Typst has no single function for.

#let glyph(character, class) = {
  let body = if character.clusters().len() == 1 { [#symbol(character)] } else { [#character] }
  if class == auto { body } else { math.class(class, body) }
}

// Counts as an operand, and takes no room.
#let operand = math.class("normal", box())

#let fenced(open, body, close) = math.lr({
  if open == "" { operand } else { glyph(open, "opening") }
  body
  if close == "" { operand } else { glyph(close, "closing") }
})

#let boxed(body) = box(stroke: 0.4pt, inset: (x: 0.3em), outset: (y: 0.15em), {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  math.equation(math.display(body))
})

#let widthless(body) = context {
  body
  h(-measure(math.equation(body)).width)
}

#let lapped(body) = context {
  h(-measure(math.equation(body)).width)
  body
}

#let framed(body, ..style) = box(inset: (x: 0.15em), outset: (y: 0.12em), ..style, {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  math.equation(body)
})

// As wide as the space that it is given.
#let ruled(space, height) = context box(
  width: measure(math.equation(operand + space + operand)).width, height: height, fill: text.fill,
)

#let raised(body, lift) = box(move(dy: -lift, math.equation(body)))

// Each cell is (body, side, whether it is padded on the left, and on the right).
#let cells(rows, across: (), down: (), gap: 0em) = {
  let point = $&$.body
  let columns = calc.max(0, ..rows.map(array.len))
  let place(column, (body, side, before, after)) = {
    if side == "left" { point }
    if before and column > 0 { h(0.4em) }
    // After an alignment point, "=" and "+" keep the space on their left.
    if side == "left" and not before and column > 0 { operand }
    body
    if after and column + 1 < columns { h(0.4em) }
    if side == "right" { point }
  }
  math.mat(
    delim: none,
    column-gap: 0em,
    row-gap: gap,
    augment: (hline: across, vline: down.filter(at => at <= columns), stroke: 0.4pt),
    ..rows.map(row => row.enumerate().map(((column, cell)) => place(column, cell))),
  )
}

// A formula that is too wide is scaled down, since none of it may be lost.
#let displayed(body, tag: "") = block(width: 100%, above: 0.9em, below: 0.9em, layout(size => {
  let formula = math.equation(block: true, body)
  let width = measure(formula).width
  let margin = if tag == "" { 0pt } else { measure(tag).width + 1em.to-absolute() }
  let factor = calc.min(1, (size.width - margin) / calc.max(width, 1pt))
  grid(
    columns: (calc.max(0pt, calc.min(margin, size.width - margin - width)), 1fr, margin),
    align: (left, center + horizon, right + horizon),
    [], scale(factor * 100%, reflow: true, box(width: width, formula)), tag,
  )
}))
