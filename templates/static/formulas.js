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

  function make(tag, ...children) {
    const element = document.createElementNS(MATHML, tag);
    element.append(...children);
    return element;
  }

  // The places where a line may break, each with its cost: a wide space is best, then a relation.
  function breaksIn(pieces) {
    let depth = 0;
    return pieces.flatMap((piece, at) => {
      const sign = piece.localName === "mo" ? piece.textContent : "";
      const before = pieces[at - 1];
      let cost = RELATION.test(sign) ? 1 : OPERATOR.test(sign) ? 2 : null;
      if (before?.localName === "mo") cost = /^[,;]$/.test(before.textContent) ? 2 : cost;
      if (before?.localName === "mspace" && parseFloat(before.getAttribute("width")) >= 0.9) cost = 0;
      const place = { at, cost: cost + 2 * Math.max(depth, 0) };
      depth += /^[([{⟨]$/.test(sign) - /^[)\]}⟩]$/.test(sign);
      return cost === null || !at || piece.localName === "mspace" ? [] : [place];
    });
  }

  // Sets the pieces of one line in several, none wider than `room` if that can be done.
  function breakLine(line, room) {
    const pieces = [...line.children];
    const edges = pieces.map((piece) => piece.getBoundingClientRect());
    const width = (from, to) => edges[to - 1].right - edges[from].left;
    const breaks = breaksIn(pieces);
    const starts = [0];
    while (width(starts.at(-1), pieces.length) > room) {
      const start = starts.at(-1);
      const later = breaks.filter(({ at }) => at > start);
      const ink = (at) => width(start, pieces[at - 1].localName === "mspace" ? at - 1 || 1 : at);
      const demerit = ({ at, cost }) => cost + 4 * (1 - ink(at) / room) ** 2;
      const fitting = later.filter(({ at }) => ink(at) <= room);
      const best = fitting.sort((a, b) => demerit(a) - demerit(b))[0] ?? later[0];
      if (!best) break;
      starts.push(best.at);
    }
    if (starts.length < 2) return;
    const rows = starts.map((start, index) => {
      const own = pieces.slice(start, starts[index + 1]);
      while (own.length > 1 && own.at(-1).localName === "mspace") own.pop();
      // After an empty group, a leading minus is still spaced as a difference.
      return make("mtr", make("mtd", ...(index ? [make("mrow"), ...own] : own)));
    });
    const table = make("mtable", ...rows);
    table.setAttribute("displaystyle", "true");
    table.classList.add("broken");
    line.replaceChildren(table);
  }

  // The runs of symbols that make a formula's lines. Those of a matrix or a fraction are not.
  function linesOf(element) {
    const [only, ...others] = element.children;
    if (only?.localName === "mrow" && !others.length) return linesOf(only);
    if (only?.localName !== "mtable" || others.length) return only ? [element] : [];
    return [...only.children].flatMap((row) => [...row.children].flatMap(linesOf));
  }

  function inkWidth(line) {
    const [first, last] = [line.firstElementChild, line.lastElementChild];
    return last.getBoundingClientRect().right - first.getBoundingClientRect().left;
  }

  function naturalWidth(math) {
    math.style.width = "max-content";
    const { width } = math.getBoundingClientRect();
    math.style.width = "";
    return width;
  }

  function breakLines(math, room) {
    const excess = naturalWidth(math) - room;
    const lines = linesOf(math).map((line) => ({ line, width: inkWidth(line) }));
    const widest = Math.max(...lines.map(({ width }) => width));
    // What stands beside the widest line, such as a left side and a number, needs its room too.
    const limit = Math.max(widest - excess - 2, room * 0.4);
    for (const { line, width } of lines) if (width > limit) breakLine(line, limit);
  }

  // Numbers go under the formula, each on the line after its own, where they need no room.
  function lowerNumbers(math) {
    for (const row of math.querySelectorAll(":scope > mtable > mtr")) {
      const [first, last] = [row.firstElementChild, row.lastElementChild];
      if (first === last || first.style.width !== "50%" || !last.textContent) continue;
      const number = make("mrow", ...last.children);
      const cells = [...row.children].map(() => make("mtd"));
      cells.at(-2).append(number);
      cells.at(-2).classList.add("lowered");
      row.after(make("mtr", ...cells));
    }
  }

  function restore(box) {
    const math = box.querySelector("math");
    if (originals.has(box)) math.replaceChildren(...originals.get(box).cloneNode(true).childNodes);
    math.style.fontSize = "";
    return math;
  }

  function fit(box, room, smallest) {
    const math = restore(box);
    const scale = () => (room - 1) / naturalWidth(math);
    if (scale() < UNBROKEN) {
      if (!originals.has(box)) originals.set(box, math.cloneNode(true));
      breakLines(math, room / UNBROKEN);
      if (scale() < SMALLEST) {
        restore(box);
        lowerNumbers(math);
        if (scale() < UNBROKEN) breakLines(math, room / UNBROKEN);
      }
    }
    // Glyphs do not shrink quite in proportion.
    for (let size = 1, tries = 3; tries-- && scale() < 1; ) {
      size = Math.max(size * scale() * 0.995, smallest);
      math.style.fontSize = `${size}em`;
    }
  }

  function fitToScreen(box) {
    if (!box.clientWidth) return;
    if (originals.has(box) || box.querySelector("math").style.fontSize || box.scrollWidth > box.clientWidth) {
      box.classList.remove("overflows");
      fit(box, box.clientWidth, SMALLEST);
      box.dispatchEvent(new Event("scroll"));
    }
  }

  // In a table's cell the box is as wide as the formula makes it.
  const boxes = [...document.querySelectorAll(".formula")].filter(
    (box) => box.querySelector("math") && !box.closest("td, th"),
  );
  let printing = false;
  const resized = new ResizeObserver((changes) => {
    for (const { target, contentRect } of printing ? [] : changes) {
      if (widths.get(target) === contentRect.width) continue;
      widths.set(target, contentRect.width);
      requestAnimationFrame(() => printing || fitToScreen(target));
    }
  });
  document.fonts.ready.then(() => boxes.forEach((box) => resized.observe(box)));

  addEventListener("beforeprint", () => {
    printing = true;
    for (const box of boxes) {
      const em = parseFloat(getComputedStyle(box).fontSize);
      const inset = box.getBoundingClientRect().left - (box.closest(".text") ?? box).getBoundingClientRect().left;
      fit(box, PAPER * em - inset, 0);
    }
  });
  addEventListener("afterprint", () => {
    printing = false;
    boxes.forEach(fitToScreen);
  });
})();
