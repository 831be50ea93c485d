// What is read aloud from a page, with the corrections that wait, and the list of its changes.

const LEAD = 40; // characters shown of a paragraph's text on the pages before and after
const TAGS = { italic: "em", bold: "strong", raised: "sup" };
const partOfNode = new WeakMap();

// Where a repair's result stands in the narration.
function repairedRange(outline) {
  const page = pages.get(outline.page);
  const agrees = (paragraph, at) => {
    try {
      return !outline.printed || printedAt(paragraph, at).at === outline.printed[0];
    } catch {
      return false;
    }
  };
  for (const { paragraph, range } of outline.after ? page.parts : []) {
    const { text } = paragraph;
    for (let at = range[0] - 1; (at = text.indexOf(outline.after, at + 1)) >= 0 && at < range[1]; ) {
      if (agrees(paragraph, at)) return wordsAround(paragraph, at, at + outline.after.length);
    }
  }
  return null;
}

// The range without the punctuation at its edges, and grown to whole words.
function wordsAround(paragraph, start, end) {
  const { text } = paragraph;
  const inner = /[\p{L}\p{N}](.*[\p{L}\p{N}\p{M}])?/su.exec(text.slice(start, end));
  if (inner) [start, end] = [start + inner.index, start + inner.index + inner[0].length];
  while (inWord(text, start)) start--;
  while (inWord(text, end)) end++;
  return { from: { paragraph, at: start }, to: { paragraph, at: end } };
}

function overlap(paragraph, { from, to }) {
  const [first, own, last] = [from.paragraph, paragraph, to.paragraph].map((each) =>
    book.paragraphs.indexOf(each),
  );
  if (own < first || own > last) return null;
  return [own === first ? from.at : 0, own === last ? to.at : paragraph.text.length];
}

// Everything that decorates a paragraph, as [start, end, tag, attributes].
function decorations(part, repairs) {
  const { paragraph } = part;
  const found = (paragraph.styles ?? []).map(([start, end, mark]) => [start, end, TAGS[mark], {}]);
  function add(range, tag, attributes) {
    const covered = range && overlap(paragraph, range);
    if (covered) found.push([...covered, tag, attributes]);
  }
  for (const [outline, range] of repairs) {
    add(range, "span", { class: "repaired", style: colourOf(outline.step) });
  }
  if (view.target?.from) add(view.target, "mark", {});
  for (const entry of corrections) {
    const { range, place } = entry.about ?? {};
    const to = place && { paragraph: place.paragraph, at: place.at + 1 };
    add(range, "del", { "data-with": entry.fields.with });
    add(place && { from: place, to }, "span", { "data-note": labelOf(entry) });
  }
  found.push([0, part.range[0], "span", { class: "elsewhere" }]);
  found.push([part.range[1], paragraph.text.length, "span", { class: "elsewhere" }]);
  return found;
}

function drawPart(part, at, repairs) {
  const { paragraph, range } = part;
  const { text } = paragraph;
  const start = range[0] > LEAD ? text.lastIndexOf(" ", range[0] - LEAD) + 1 : 0;
  const end = (text + " ").indexOf(" ", Math.min(range[1] + LEAD, text.length));
  const marks = decorations(part, repairs);
  const inner = marks.flatMap((mark) => mark.slice(0, 2)).filter((n) => start < n && n < end);
  const edges = [...new Set([start, end, ...inner])].sort((a, b) => a - b);
  const pieces = edges.slice(1).map((stop, n) => {
    const over = marks.filter((mark) => mark[0] <= edges[n] && edges[n] < mark[1]);
    const wrap = (child, [, last, tag, attributes]) =>
      element(tag, last > stop ? { ...attributes, "data-with": null } : attributes, child);
    return over.reduce(wrap, text.slice(edges[n], stop));
  });
  const tag = paragraph.kind !== "heading" ? "p" : paragraph.opens ? "h3" : "h4";
  const cut = [start > 0 && "continued", end < text.length && "continues"];
  const body = element(tag, { class: [paragraph.kind, ...cut].filter(Boolean).join(" ") }, pieces);
  partOfNode.set(body, { paragraph, start });

  function onclick(event) {
    editor.dataset.opener = event.target.id;
    const place = { paragraph, at: paragraph.kind === "heading" ? 0 : range[0] };
    const to = paragraph.kind === "heading" ? { paragraph, at: text.length } : place;
    editWords({ from: place, to }, event.target.getBoundingClientRect());
  }
  const name = `Correct the paragraph: ${shortened(text.slice(range[0]), LEAD)}`;
  const button = { id: `part-${at}`, class: "pilcrow", lang: "en", "aria-label": name, onclick };
  const chapter = book.chapters[paragraph.chapter];
  const [enter, leave] = [() => echo(part), () => echo(null)];
  return [
    paragraph.opens && !range[0] && drawOpening(chapter),
    paragraph.scene && !range[0] && element("hr", { "aria-label": "Scene break" }),
    element(
      "div",
      {
        class: chapter.narrate ? "part" : "part unheard",
        onpointerenter: enter,
        onfocusin: enter,
        onpointerleave: leave,
        onfocusout: leave,
      },
      body,
      element("button", button, "¶"),
    ),
  ];
}

function drawOpening({ narrate, heading, title }) {
  const words = narrate ? "New chapter" : "A chapter that is not read aloud";
  return element("p", { class: "opening", lang: "en" }, heading ? words : `${words}: ${title}`);
}

function drawNarration(page) {
  const repairs = shownOn(page)
    .filter((outline) => outline.kind === "repair")
    .map((outline) => [outline, repairedRange(outline)]);
  const notice = (text) => element("p", { class: "notice", lang: "en" }, text);
  const whole = corrections.filter((each) => each.about?.page === page);
  const empty = page.disposition === "text" ? "" : page.reason;
  $("narration").replaceChildren(
    ...whole.map((entry) => notice(`Waiting: ${labelOf(entry).toLowerCase()}.`)),
    ...page.parts.flatMap((part, at) => drawPart(part, at, repairs)).filter(Boolean),
    page.parts.length ? "" : notice(`Nothing is read aloud from this page. ${empty}`),
  );
}

function drawChanges(page) {
  const items = shownOn(page).map((outline) => {
    const light = (on) => () => $(idOf(outline))?.classList.toggle("lit", on);
    const attributes = {
      id: `list-${idOf(outline)}`,
      style: colourOf(outline.step),
      class: view.target === outline && "target",
      onclick: (event) => editOutline(outline, event.currentTarget),
      onpointerenter: light(true),
      onpointerleave: light(false),
    };
    const reason = capitalised(outline.reason) + (pendingOn(outline) ? ", to be kept" : "");
    const parts = [element("strong", {}, reason), " ", quoted(describe(outline, 200))];
    return element("li", {}, element("button", attributes, parts));
  });
  const list = [element("h3", {}, "Changes on this page"), element("ul", {}, items)];
  $("changes").replaceChildren(...(items.length ? list : []));
}

// The place in the narration of a point of the document.
function placeOf(node, offset) {
  const holder = node instanceof Element ? node : node.parentElement;
  const body = holder.closest(".part")?.firstChild;
  if (!body) return null;
  const before = new Range();
  before.selectNodeContents(body);
  if (before.comparePoint(node, offset) <= 0) before.setEnd(node, offset);
  const { paragraph, start } = partOfNode.get(body);
  return { paragraph, at: start + before.toString().length };
}

// A click chooses a word, and a selection chooses a passage.
function chooseWords(event) {
  const selection = getSelection();
  if (event.button || event.target.closest("button") || !selection.rangeCount) return;
  const range = selection.getRangeAt(0);
  const from = placeOf(range.startContainer, range.startOffset);
  const to = placeOf(range.endContainer, range.endOffset);
  if (!from || !to) return;
  let chosen = { from, to };
  if (range.collapsed) {
    const word = [...from.paragraph.text.matchAll(WORD)].findLast((each) => each.index <= from.at);
    chosen = wordsAround(from.paragraph, word.index, word.index + word[0].length);
  } else {
    while (inWord(from.paragraph.text, from.at)) from.at--;
    while (inWord(to.paragraph.text, to.at)) to.at++;
  }
  editor.dataset.opener = "narration";
  const rect = range.getBoundingClientRect();
  view.target = chosen;
  drawNarration(view.page);
  editWords(chosen, rect);
}
