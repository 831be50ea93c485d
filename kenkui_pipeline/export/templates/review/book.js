// The book, indexed by page, and the few helpers that every part of the page uses.
"use strict";

const $ = (id) => document.getElementById(id);
const book = JSON.parse($("book").textContent);
const steps = new Map(book.steps.map((step) => [step.id, step]));
const pages = new Map(book.pages.map((page) => [page.number, page]));
const COLOURS = 12;

book.pages.forEach((page, index) => Object.assign(page, { index, parts: [], outlines: [] }));
for (const outline of book.outlines) pages.get(outline.page).outlines.push(outline);
for (const paragraph of book.paragraphs) {
  if (paragraph.opens) book.chapters[paragraph.chapter].first = paragraph;
  for (const part of paragraph.parts) {
    part.paragraph = paragraph;
    pages.get(part.page).parts.push(part);
  }
}

// The page on show, and what on it was asked for: an outline, or a range of a paragraph.
const view = { page: book.pages[0], target: null };

// Text only ever becomes text nodes, so nothing in a book can be taken for markup.
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

const quoted = (text) => element("bdi", { lang: book.language }, text);
const colourOf = (id) => `--step: var(--step-${steps.get(id).colour % COLOURS})`;
const stepName = (id) => capitalised(id.replaceAll("_", " "));
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const shownOn = (page) => page.outlines.filter((outline) => steps.get(outline.step).shown);
const announce = (message) => ($("announcer").textContent = message);
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

function shortened(text, length) {
  const letters = [...text.replace(/\s+/g, " ").trim()];
  return letters.slice(0, length).join("") + (letters.length > length ? "…" : "");
}

// The part of a paragraph, and so the page, that holds the character at this offset.
function partAt(paragraph, offset) {
  return paragraph.parts.findLast((part) => part.range[0] <= offset) ?? paragraph.parts[0];
}

function describe(outline, length) {
  const [before, after] = [outline.before, outline.after].map((text) => shortened(text, length));
  return before && after ? `${before} → ${after}` : before || after;
}
