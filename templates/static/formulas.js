// Fits displayed formulas to their box: by breaking lines, and then in smaller type. One that
// still does not fit scrolls, and style.css shows that it does.
(() => {
  "use strict";
  const MATHML = "http://www.w3.org/1998/Math/MathML";
  const SMALLEST = 0.8;
  const UNBROKEN = 0.92; // type this small is better than a broken line
  const PAPER = 41; // the width of a printed block, in ems
  const RELATION = /^(?:[=<>≤≥≠≈≡≃≅∼⩽⩾⊂⊆⊃⊇≪≫≲≳⇒⟹⇔⟺≔]|:=)$/;
  const OPERATOR = /^[-+−±∓×⋅·∪∩⊕⊗→⟶↦∧∨]$/;
  const originals = new WeakMap();
  const widths = new WeakMap();
  const is = (element, tag) => element?.localName === tag;
  const edges = (element) => element.getBoundingClientRect();

  function make(tag, ...children) {
    const element = document.createElementNS(MATHML, tag);
    element.append(...children);
    return element;
  }

  // What it costs to start a line with this piece: a wide space is best, then a relation.
  function costOf(piece, before) {
    if (!before || is(piece, "mspace")) return null;
    if (is(before, "mspace") && parseFloat(before.getAttribute("width")) >= 0.9) return 0;
    if (is(piece, "mo") && RELATION.test(piece.textContent)) return 1;
    if (is(before, "mtext") && /\S\s+$/.test(before.textContent)) return 1.5;
    if (is(before, "mo") && /^[,;]$/.test(before.textContent)) return 2;
    const followsTerm = !is(before, "mo") || /^[)\]}⟩|!′]$/.test(before.textContent);
    return followsTerm && is(piece, "mo") && OPERATOR.test(piece.textContent) ? 2 : null;
  }

  function breaksIn(pieces) {
    let depth = 0;
    return pieces.flatMap((piece, at) => {
      const cost = costOf(piece, pieces[at - 1]);
      const place = { at, cost: cost + 2 * Math.max(depth, 0) };
      if (is(piece, "mo")) {
        depth += /^[([{⟨]$/.test(piece.textContent) - /^[)\]}⟩]$/.test(piece.textContent);
      }
      return cost === null ? [] : [place];
    });
  }

  // The pieces of a line, in runs that are no wider than `room` if that can be done.
  function runsOf(line, room) {
    for (const text of line.querySelectorAll(":scope > mtext:not(:has(*))")) {
      const word = (textContent) => Object.assign(text.cloneNode(), { textContent });
      text.replaceWith(...text.textContent.split(/(?<=\S\s)(?=\S)/).map(word));
    }
    const pieces = [...line.children];
    const [boxes, breaks, starts] = [pieces.map(edges), breaksIn(pieces), [0]];
    const ink = (to) =>
      boxes[to - (is(pieces[to - 1], "mspace") && to > 1 ? 2 : 1)].right -
      boxes[starts.at(-1)].left;
    const demerit = ({ at, cost }) => cost + 4 * (1 - ink(at) / room) ** 2;
    while (ink(pieces.length) > room) {
      const later = breaks.filter(({ at }) => at > starts.at(-1));
      const fitting = later.filter(({ at }) => ink(at) <= room);
      const best = fitting.sort((a, b) => demerit(a) - demerit(b))[0] ?? later[0];
      if (!best) break;
      starts.push(best.at);
    }
    return starts.map((start, index) => pieces.slice(start, starts[index + 1]));
  }

  // A row of empty cells below this one.
  function addRow(row) {
    row.after(make("mtr", ...[...row.children].map((cell) => cell.cloneNode())));
    return row.nextElementSibling;
  }

  // Further runs go below the first, in its column. The row's number goes with the last.
  function breakLine(cell, room) {
    let row = cell.parentElement;
    const [column, number] = [[...row.children].indexOf(cell), numberOf(row)];
    for (const run of runsOf(cell, room).slice(1)) {
      if (is(run[0].previousSibling, "mspace")) run[0].previousSibling.remove();
      row = addRow(row);
      row.children[column].append(...run);
    }
    if (number) row.lastElementChild.append(...number.childNodes);
  }

  // A numbered row is centred between two cells of half its width.
  const isMargin = (cell) => cell.style.width === "50%";
  const isLeftSide = (cell) =>
    cell.style.textAlign === "right" && cell.style.paddingRight === "0px";
  const cellsOf = (row) => [...row.children].filter((cell) => !isMargin(cell));
  const numberOf = ({ lastElementChild: last }) =>
    isMargin(last) && last.textContent ? last : null;

  // The rows that are lines of the formula. Those of a matrix are not.
  function rowsOf(element) {
    while (
      element.children.length === 1 &&
      is(element.firstChild, "mrow") &&
      !element.firstChild.hasAttributes()
    ) {
      element.replaceChildren(...element.firstChild.childNodes);
    }
    if (element.children.length !== 1 || !is(element.firstChild, "mtable")) return null;
    return [...element.firstChild.children].flatMap((row) => {
      const [first, ...others] = cellsOf(row);
      if (!first) return [];
      return others.length ? (isLeftSide(first) ? [row] : []) : (rowsOf(first) ?? [row]);
    });
  }

  function naturalWidth(math) {
    math.style.width = "max-content";
    const { width } = edges(math);
    math.style.width = "";
    return width;
  }

  function breakLines(math, room) {
    if (!rowsOf(math)) {
      math.append(make("mtable", make("mtr", make("mtd", ...math.childNodes))));
      math.firstChild.setAttribute("displaystyle", "true");
    }
    const excess = naturalWidth(math) - room;
    const lines = rowsOf(math).flatMap(
      (row) => cellsOf(row).findLast((cell) => cell.lastElementChild) ?? [],
    );
    const inks = lines.map(
      (line) => edges(line.lastElementChild).right - edges(line.firstElementChild).left,
    );
    // What stands beside the widest line, such as a left side and a number, keeps its room.
    const limit = Math.max(Math.max(...inks) - excess - 2, room * 0.5);
    lines.forEach((line, index) => inks[index] > limit && breakLine(line, limit));
  }

  // Each number goes on a line below its row, where it takes no room from it.
  function lowerNumbers(math) {
    for (const row of math.querySelectorAll(":scope > mtable > mtr")) {
      const number = numberOf(row);
      if (!number) continue;
      const cell = cellsOf(addRow(row)).at(-1);
      cell.removeAttribute("style");
      cell.classList.add("lowered");
      cell.append(...number.childNodes);
    }
  }

  // The sides of each aligned row become one line.
  function joinSides(math) {
    for (const row of rowsOf(math) ?? []) {
      const [first, ...others] = cellsOf(row);
      for (const cell of others) {
        if (isLeftSide(cell) && cell.firstChild) {
          first.appendChild(make("mspace")).setAttribute("width", "2em");
        }
        first.append(...cell.childNodes);
        cell.remove();
      }
      if (others.length) first.style.cssText = "text-align: left; justify-items: start";
    }
  }

  function restore(math) {
    if (originals.has(math))
      math.replaceChildren(...originals.get(math).cloneNode(true).childNodes);
    math.style.fontSize = "";
  }

  function shrink(math, room, smallest) {
    // Glyphs do not shrink quite in proportion.
    for (let size = 1, tries = 3; tries-- && naturalWidth(math) > room;) {
      size = Math.max((size * (room - 1)) / naturalWidth(math), smallest);
      math.style.fontSize = `${size}em`;
    }
  }

  // Each attempt gives up more of the author's layout than the one before.
  function fit(math, room, smallest) {
    restore(math);
    for (const steps of [[], [lowerNumbers], [joinSides, lowerNumbers]]) {
      if (naturalWidth(math) * (steps.length ? SMALLEST : UNBROKEN) <= room - 1) break;
      if (!originals.has(math)) originals.set(math, math.cloneNode(true));
      restore(math);
      steps.forEach((step) => step(math));
      if (naturalWidth(math) * UNBROKEN > room) breakLines(math, room / UNBROKEN);
    }
    shrink(math, room, smallest);
  }

  function fitToScreen(box) {
    const math = box.firstElementChild;
    const wasFitted = originals.has(math) || math.style.fontSize;
    if (box.clientWidth && (wasFitted || box.scrollWidth > box.clientWidth)) {
      fit(math, box.clientWidth, SMALLEST);
      box.dispatchEvent(new Event("scroll")); // site.js marks its edges anew
    }
  }

  // In a table's cell, the box is as wide as the formula makes it.
  const found = (selector) =>
    [...document.querySelectorAll(selector)].filter((box) => !box.closest("td, th"));
  const boxes = found(".formula:has(> math)");
  let onPaper = null; // the inline formulas that were made smaller for it
  const resized = new ResizeObserver((changes) => {
    for (const { target, contentRect } of onPaper ? [] : changes) {
      if (widths.get(target) === contentRect.width) continue;
      widths.set(target, contentRect.width);
      requestAnimationFrame(() => onPaper || fitToScreen(target));
    }
  });
  document.fonts.ready.then(() => boxes.forEach((box) => resized.observe(box)));

  function roomOnPaper(box) {
    const indent = box.matches(".formula")
      ? edges(box).left - edges(box.closest(".text") ?? box).left
      : 0;
    return PAPER * parseFloat(getComputedStyle(box).fontSize) - indent;
  }

  addEventListener("beforeprint", () => {
    onPaper = found("span.math > math").filter(
      (math) => edges(math).width > roomOnPaper(math.parentElement),
    );
    for (const math of onPaper) shrink(math, roomOnPaper(math.parentElement), 0);
    const needsFitting = ({ firstElementChild: math, scrollWidth, clientWidth }) =>
      originals.has(math) || math.style.fontSize || scrollWidth > clientWidth;
    for (const box of boxes.filter(needsFitting)) fit(box.firstElementChild, roomOnPaper(box), 0);
  });
  addEventListener("afterprint", () => {
    onPaper?.forEach(restore);
    onPaper = null;
    boxes.forEach(fitToScreen);
  });
})();
