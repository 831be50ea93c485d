// The dialog in which a click becomes a correction.

const editor = $("editor");
const MARGIN = 12; // pixels kept between a floating box and the window's edge

// Below what was clicked, or above it where there is no room.
function placeNear(box, rect) {
  const { offsetWidth: width, offsetHeight: height } = box;
  const fits = rect.bottom + height + 2 * MARGIN < innerHeight;
  const top = fits ? rect.bottom + MARGIN / 2 : rect.top - height - MARGIN / 2;
  box.style.top = `${Math.max(MARGIN, top)}px`;
  box.style.left = `${Math.max(MARGIN, Math.min(rect.left, innerWidth - width - MARGIN))}px`;
}

function openEditor(title, rect, ...content) {
  const close = { class: "quiet", "aria-label": "Close", onclick: () => editor.close() };
  editor.replaceChildren(
    element("h2", { id: "editor-title" }, title),
    ...content.flat().filter(Boolean),
    element("p", { id: "refusal", role: "alert" }),
    element("button", { id: "close", ...close }, "×"),
  );
  hideTip();
  editor.showModal();
  placeNear(editor, rect);
}

// A button that corrects. The page is drawn anew, so focus goes to the opener's successor.
function action(label, apply, attributes = {}) {
  function onclick(event) {
    event.preventDefault();
    const opener = editor.dataset.opener;
    try {
      apply();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      $("refusal").textContent = error.message;
      return;
    }
    editor.close();
    $(opener)?.focus({ preventScroll: true });
  }
  return element("button", { onclick, ...attributes }, label);
}

function field(label, value = "", attributes = {}) {
  const input = element("input", { value, lang: book.language, dir: "auto", ...attributes });
  function typed(missing) {
    if (missing && !bare(input.value).letters) throw new Refusal(missing);
    return input.value.trim().toWellFormed();
  }
  return { input, typed, label: element("label", {}, element("span", {}, label), input) };
}

const row = (...children) => element("form", { class: "row" }, ...children);
const group = (name, ...rows) =>
  element("fieldset", {}, element("legend", {}, name), ...rows);

function editOutline(outline, opener) {
  const page = pages.get(outline.page);
  const pending = pendingOn(outline);
  const [start, end] = (outline.printed ?? []).map((at) => ({ page, at }));
  function keep() {
    // A marker is often glued to a word or a number, and only whole words can be named.
    while (inWord(page.text, start.at)) start.at--;
    while (inWord(page.text, end.at)) end.at++;
    correct("keep", passage(start, end), { outline });
  }
  editor.dataset.opener = opener.id;
  const repaired = outline.kind === "repair" && repairedRange(outline);
  if (repaired) return editWords(repaired, opener.getBoundingClientRect());
  const byUser = outline.step.startsWith("correct_");
  openEditor(
    capitalised(outline.reason),
    opener.getBoundingClientRect(),
    element("p", { class: "by", style: colourOf(outline.step) }, stepName(outline.step)),
    (outline.before || outline.after) &&
      element("blockquote", { tabindex: 0 }, quoted(describe(outline, Infinity))),
    byUser && element("p", {}, "To undo this, remove it from the list of corrections."),
    pending && row(action("Leave it out after all", () => withdraw(pending), { autofocus: true })),
    !pending && !byUser && outline.kind === "omit" && start &&
      row(action("Keep this text", keep, { class: "primary", autofocus: true })),
  );
}

// `chosen` runs from one place of the narration to another, each a paragraph and an offset.
function editWords(chosen, rect) {
  const { paragraph } = chosen.from;
  const single = paragraph === chosen.to.paragraph;
  const first = single ? paragraph.text.slice(chosen.from.at, chosen.to.at) : "";
  const words = field("Words", first.replace(/\s/g, " "));
  const unchanged = words.input.value;
  const whole = { from: { paragraph, at: 0 }, to: { paragraph, at: paragraph.text.length } };

  // By keyboard, words are chosen by typing them.
  function range() {
    if (!single || (unchanged && words.input.value === unchanged)) return chosen;
    const typed = words.typed("Type the words that you mean.");
    const text = paragraph.text.replace(/\s/g, " ");
    const found = [...text.matchAll(new RegExp(literal(typed), "g"))]
      .map((match) => match.index)
      .filter((at) => !inWord(text, at) && !inWord(text, at + typed.length));
    if (found.length !== 1) {
      const often = "These words stand more than once in the paragraph. Add another.";
      throw new Refusal(found.length ? often : "The paragraph does not have these words.");
    }
    return { from: { paragraph, at: found[0] }, to: { paragraph, at: found[0] + typed.length } };
  }

  openEditor(
    "Correct the narration",
    rect,
    group(
      single ? "These words" : "This passage",
      single && element("div", { class: "row" }, words.label),
      single && replacing(range, Boolean(first)),
      row(
        action("Drop them", () => drop(range())),
        action("Start a paragraph here", () => startAt("split", range())),
      ),
    ),
    single && group(
      "This paragraph",
      row(
        action("Drop it", () => drop(whole)),
        paragraph !== book.paragraphs[0] &&
          action("Join it to the one before", () => startAt("join", whole)),
      ),
    ),
    paragraph.opens && !(single && chosen.from.at && paragraph.kind !== "heading")
      ? chapterActions(paragraph, whole)
      : startingChapter(() => (single && !words.input.value ? whole : range())),
  );
}

const endsOf = ({ from, to }) => printedEnds(from, to);
const drop = (range) => correct("drop", passage(...endsOf(range)), { range });

function startAt(name, range, more = {}) {
  const { paragraph } = range.from;
  const [start, end] = printedEnds(range.from, { paragraph, at: paragraph.text.length });
  const limit = end.page === start.page && end.at > start.at ? end.at : Infinity;
  correct(name, { ...opening(start, limit), ...more }, { place: range.from });
}

function replacing(range, autofocus) {
  const replacement = field("Replace with", "", { autofocus });
  function replace(everywhere) {
    const chosen = range();
    const text = chosen.from.paragraph.text.slice(chosen.from.at, chosen.to.at);
    const fields = { text: tidy(text), with: replacement.typed("Type the new words.") };
    if (everywhere) return correct("replace", fields, { range: chosen });
    const [{ page, at }] = endsOf(chosen);
    const found = matches(page, text);
    const which = found.findIndex(([start]) => start === at) + 1;
    if (!which && found.length) throw new Refusal("Choose fewer words, or others.");
    const occurrence = found.length > 1 ? `${which} of ${found.length}` : undefined;
    correct("replace", { page: page.number, ...fields, occurrence }, { range: chosen });
  }
  return row(
    replacement.label,
    action("Here", () => replace(false), { "aria-label": "Replace here" }),
    action("Everywhere", () => replace(true), { "aria-label": "Replace everywhere" }),
  );
}

function startingChapter(range) {
  const title = field("Title");
  function start() {
    startAt("chapter", range(), { title: title.typed() || undefined, heading: false });
  }
  function head() {
    const chosen = range();
    correct("chapter", { ...passage(...endsOf(chosen)), heading: true }, { place: chosen.from });
  }
  return group(
    "A new chapter",
    row(title.label, action("Start it here", start)),
    row(action("Make these words its heading", head)),
  );
}

function chapterActions(paragraph, whole) {
  const title = field("Title", book.chapters[paragraph.chapter].title);
  const page = paragraph.parts[0].page;
  const alone = book.chapters.filter((each) => each.first.parts[0].page === page).length === 1;
  const apply = (name, more) =>
    alone ? correct(name, { page, ...more }, { place: whole.from }) : startAt(name, whole, more);
  return group(
    "This chapter",
    row(
      title.label,
      action("Rename", () => apply("rename", { title: title.typed("Type a title.") })),
    ),
    row(
      action("Skip it", () => apply("skip")),
      paragraph.chapter > 0 && action("Merge it with the one before", () => apply("merge")),
    ),
  );
}

function editDetails() {
  const current = (name) => corrections.find((each) => each.action === name)?.fields.text;
  const fields = FACTS.map((name) => field(capitalised(name), current(name) ?? book[name]));
  function apply() {
    const values = fields.map((each) => each.typed());
    if (!/^[a-z]{2,3}([-_][a-z0-9]+)*$/i.test(values.at(-1))) {
      throw new Refusal("Write the language as a code, such as en or pt-BR.");
    }
    FACTS.forEach((name, at) => {
      if (values[at] !== (current(name) ?? book[name])) correct(name, { text: values[at] });
    });
  }
  editor.dataset.opener = "details";
  const rows = fields.map((each) => element("div", { class: "row" }, each.label));
  const form = element("form", {}, rows, action("Set", apply, { class: "primary" }));
  openEditor("The book’s details", $("details").getBoundingClientRect(), form);
}
