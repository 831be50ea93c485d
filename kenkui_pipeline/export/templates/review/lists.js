// The lists at the side: what needs a look, the chapters, the corrections and search results.

const TABS = ["looks", "chapters", "corrections"];
const FIRST_DOUBTS = 6; // more would push the longest removals out of sight
const MAX_FOUND = 200;
const SNIPPET = 45; // characters on each side of what was found
let openedTab = TABS[0];

function openTab(name) {
  openedTab = name;
  $("found").hidden = true;
  for (const each of TABS) {
    $(each).hidden = each !== name;
    $(`tab-${each}`).setAttribute("aria-selected", each === name);
    $(`tab-${each}`).tabIndex = each === name ? 0 : -1;
  }
}

function item(title, page, detail, { target, ...attributes } = {}) {
  const button = element(
    "button",
    { class: "item", onclick: () => pages.has(page) && show(page, target), ...attributes },
    element("strong", {}, title),
    page > 0 && element("span", { class: "where" }, `p. ${page}`),
    detail && element("span", { class: "detail" }, detail),
  );
  return element("li", {}, button);
}

function listLooks() {
  function lookItem({ title, page, excerpt, severity, outline }) {
    const target = book.outlines[outline];
    const style = target ? colourOf(target.step) : `--step: var(--${severity})`;
    return item(title, page, excerpt && quoted(excerpt), { target, style });
  }
  const list = (looks) => element("ul", {}, looks.map(lookItem));
  const none = (text) => element("p", { class: "hint" }, text);
  const rest = book.doubts.slice(FIRST_DOUBTS);
  $("looks").replaceChildren(
    element("h2", {}, "Doubtful decisions"),
    book.doubts.length ? list(book.doubts.slice(0, FIRST_DOUBTS)) : none("None was in doubt."),
    rest.length ? element("details", {}, element("summary", {}, `${rest.length} more`), list(rest)) : "",
    element("h2", {}, "Longest removals"),
    book.removals.length ? list(book.removals) : none("No words were left out."),
  );
}

function listChapters() {
  const items = book.chapters.map(({ title, level, narrate, first }) =>
    item(quoted(title), first.parts[0].page, !narrate && "Not read aloud", {
      class: "item chapter",
      style: `--depth: ${level - 1}`,
    }),
  );
  $("chapters").replaceChildren(element("ol", {}, items));
}

function markChapter(page) {
  const current = book.chapters.findLastIndex((each) => each.first.parts[0].page <= page.number);
  $("chapters")
    .querySelectorAll("button")
    .forEach((button, at) => button.setAttribute("aria-current", at === current));
}

function correctionItem(entry) {
  const { page, pages: ranges, text, through, title } = entry.fields;
  const words = [text, through && `… ${through}`, (entry.fields.with ?? title) && "→"];
  const detail = [...words, entry.fields.with ?? title].filter(Boolean).join(" ");
  const label = labelOf(entry) + (entry.applied ? " (from the file)" : "");
  const made = item(label, page ?? parseInt(ranges), quoted(detail));
  function onclick() {
    withdraw(entry);
    $("tab-corrections").focus();
  }
  const name = `Remove: ${labelOf(entry)} ${detail}`;
  made.append(element("button", { class: "quiet", "aria-label": name, onclick }, "×"));
  return made;
}

function listCorrections() {
  const unsaved = correctionsText() !== savedText;
  const code = (text) => element("code", {}, text);
  $("save").textContent = `Save corrections${corrections.length ? ` (${corrections.length})` : ""}`;
  $("save").classList.toggle("primary", unsaved);
  $("save").disabled = !corrections.length && !unsaved;
  const advice = ["Put ", code(book.corrections.file), " beside ", code(book.file)];
  $("corrections").replaceChildren(
    element("ul", {}, corrections.map(correctionItem)),
    element(
      "p",
      { class: "hint" },
      corrections.length
        ? [unsaved ? "Not saved yet. " : "Saved. ", ...advice, ", and prepare the book again."]
        : "Click an outline to keep its text. Click or select words of the narration to change them.",
    ),
  );
  if (!corrections.length) return;
  const text = element("pre", { tabindex: 0 }, correctionsText());
  $("corrections").append(
    window.showSaveFilePicker ? element("button", { onclick: saveInPlace }, "Save beside the book…") : "",
    element("details", {}, element("summary", {}, "Show the file"), text),
  );
}

// Finds words in the narration and in what was left out, whatever their case or quotation marks.
function search(query) {
  const letters = [...query.trim().replace(/\s+/g, " ")].map((letter) => {
    const quotes = rules.quotes.find((group) => group.includes(letter));
    return quotes ? `[${quotes}]` : letter === " " ? "\\s+" : literal(letter);
  });
  if (!letters.length) return openTab(openedTab);
  const pattern = new RegExp(letters.join(""), "giu");
  const found = [];
  for (const paragraph of book.paragraphs) {
    for (const match of paragraph.text.matchAll(pattern)) {
      found.push({ match, paragraph, page: partAt(paragraph, match.index).page });
    }
  }
  for (const outline of book.outlines.filter((each) => each.kind === "omit")) {
    for (const match of outline.before.matchAll(pattern)) {
      found.push({ match, outline, page: outline.page });
    }
  }
  found.sort((one, other) => one.page - other.page);
  const total = counted(found.length, "result");
  const cut = found.length > MAX_FOUND ? `; these are the first ${MAX_FOUND}` : "";
  for (const name of TABS) $(name).hidden = true;
  $("found").hidden = false;
  $("found").replaceChildren(
    element("h2", {}, total + cut),
    element("ul", {}, found.slice(0, MAX_FOUND).map(foundItem)),
  );
  announce(total);
}

function foundItem({ match, paragraph, outline, page }) {
  const { input: text, index: start } = match;
  const end = start + match[0].length;
  const snippet = quoted([
    start > SNIPPET ? `…${text.slice(start - SNIPPET, start)}` : text.slice(0, start),
    element("mark", {}, match[0]),
    text.slice(end, end + SNIPPET),
  ]);
  if (outline) {
    const attributes = { target: outline, style: colourOf(outline.step) };
    return item(`Left out: ${outline.reason}`, page, snippet, attributes);
  }
  const target = { from: { paragraph, at: start }, to: { paragraph, at: end } };
  return item(quoted(book.chapters[paragraph.chapter].title), page, snippet, { target });
}

function listSteps() {
  for (const step of book.steps) {
    function onchange(event) {
      step.shown = event.target.checked;
      drawMap();
      drawPage();
    }
    const box = element("input", { type: "checkbox", id: `step-${step.id}`, onchange });
    box.checked = step.shown;
    const count = element("span", {}, step.count.toLocaleString("en"));
    const attributes = { style: colourOf(step.id), title: step.summary };
    $("steps").append(element("label", attributes, box, stepName(step.id), " ", count));
  }
}
