// What is wrong with a page as it is laid out now, and the text that it shows.
async () => {
  await document.fonts.ready;
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));

  const SLACK = 1.5;
  const AMOUNT = /^[−+-]?[\d,.\u202f]+$/;
  const HOLDERS = "td, th, .stat, .panel, .button, .badge, .answer, .notice, .felt, .field";
  const faults = new Set();
  const isSeen = (element) =>
    element.checkVisibility({ visibilityProperty: true }) &&
    getComputedStyle(element).color !== "rgba(0, 0, 0, 0)" &&
    !element.closest(".unseen, .skip, option, textarea, .stacked > thead");
  const spills = (inner, outer) => inner.left < outer.left - SLACK || inner.right > outer.right + SLACK;

  // Each line of text and each control, with where it stands.
  const pieces = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  const text = [document.title];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const element = node.parentElement;
    const said = node.data.trim();
    if (said && !element.closest("[translate=no], textarea")) text.push(said);
    if (!said || !isSeen(element)) continue;
    range.selectNodeContents(node);
    const lines = [...range.getClientRects()].filter((box) => box.width > 1);
    if (AMOUNT.test(node.data) && lines.at(-1)?.top > lines[0]?.top + SLACK) faults.add(`broken across lines: ${said}`);
    for (const box of lines) pieces.push({ node, element, box, said });
  }
  for (const element of document.querySelectorAll("input:not([type=hidden]), select, textarea")) {
    const said = element.value;
    if (element.matches("input[type=text]:not([translate=no])")) text.push(said);
    if (!element.checkVisibility()) continue;
    pieces.push({ node: element, element: element.parentElement, box: element.getBoundingClientRect(), said: element.name });
    if (element.inputMode === "decimal" && element.scrollWidth > element.clientWidth + SLACK) faults.add(`clipped in its field: ${said}`);
  }

  const screen = { left: 0, right: document.documentElement.clientWidth };
  if (document.documentElement.scrollWidth > screen.right) faults.add("wider than the screen");
  for (const piece of pieces) {
    const { element, box, said } = piece;
    const holder = element.closest(HOLDERS);
    if (spills(box, screen)) faults.add(`off the screen: ${said}`);
    else if (holder && spills(box, holder.getBoundingClientRect())) faults.add(`out of its box: ${said}`);
    // A line's box is taller than its letters, so close lines would seem to touch.
    piece.top = box.top + box.height / 5;
    piece.bottom = box.bottom - box.height / 5;
    for (let around = element; around !== document.body; around = around.parentElement) {
      const { overflowX, overflowY } = getComputedStyle(around);
      if (overflowX === "visible") continue;
      const frame = around.getBoundingClientRect();
      // A list may scroll down. What must be scrolled to sideways is as good as cut off.
      const isCutShort = overflowY === "hidden" && piece.top < piece.bottom && piece.bottom > frame.bottom + SLACK;
      if (spills(box, frame) || isCutShort) faults.add(`clipped: ${said}`);
      piece.top = Math.max(piece.top, frame.top);
      piece.bottom = Math.min(piece.bottom, frame.bottom);
    }
  }

  // The felt's motto is curved, so its boxes say nothing of its letters.
  const shown = pieces.filter((each) => each.top < each.bottom && !each.element.closest(".motto")).sort((a, b) => a.top - b.top);
  shown.forEach((one, place) => {
    for (let next = place + 1; next < shown.length && shown[next].top < one.bottom - SLACK; next++) {
      const other = shown[next];
      const shared = Math.min(one.box.right, other.box.right) - Math.max(one.box.left, other.box.left);
      if (shared > SLACK && one.node !== other.node) faults.add(`overlap: ${one.said} / ${other.said}`);
    }
  });
  return { faults: [...faults].map((fault) => fault.slice(0, 120)), text: text.join("\n") };
}
