// Gives each text of the page that is cut off, covered, or overlaps another.
() => {
  const SLACK = 1.5;
  const styleOf = (element) => getComputedStyle(element);
  const ancestors = (element) => (element ? [element, ...ancestors(element.parentElement)] : []);
  const meet = (a, b) => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const hasArea = (box, height) => box.right - box.left > SLACK && box.bottom - box.top > height;
  const [faults, texts] = [[], []];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const [element, range, words] = [node.parentElement, new Range(), node.data.trim()];
    // Players may stand on each other.
    if (!words || element.closest("svg, select")) continue;
    range.selectNodeContents(node);
    const frames = ancestors(element).filter((it) => styleOf(it).overflowX !== "visible");
    for (const box of [...range.getClientRects()].filter((it) => hasArea(it, SLACK))) {
      const frame = frames[0] ?? document.documentElement;
      const { left, right, top, bottom } = frame.getBoundingClientRect();
      const scrolls = styleOf(frame).overflowX === "auto";
      const mayBeWide = scrolls && frame.matches(".scroll, .names");
      const isTooWide = !mayBeWide && (box.left < left - SLACK || box.right > right + SLACK);
      const isTooHigh = !scrolls && (box.top < top - 3 || box.bottom > bottom + 3);
      if (isTooWide || isTooHigh) faults.push(`cut off: ${words}`);
      const seen = frames.map((it) => it.getBoundingClientRect()).reduce(meet, box);
      const onTop = document.elementFromPoint((seen.left + seen.right) / 2, (seen.top + seen.bottom) / 2);
      const isOwn = !onTop || onTop.contains(element) || element.contains(onTop);
      if (hasArea(seen, 0.6 * box.height) && !isOwn) faults.push(`covered: ${words}`);
      texts.push({ words, frame, box, seen });
    }
  }
  texts.forEach((one, index) => {
    for (const other of texts.slice(index + 1)) {
      const shared = one.frame === other.frame ? meet(one.box, other.box) : meet(one.seen, other.seen);
      // A font's box is higher than its letters.
      if (hasArea(shared, 0.3 * one.box.height)) faults.push(`overlap: ${one.words} / ${other.words}`);
    }
  });
  const fields = [...document.querySelectorAll("#step")].filter((it) => it.scrollWidth > it.clientWidth);
  return [...faults, ...fields.map((it) => `cut off: ${it.value}`)];
};
