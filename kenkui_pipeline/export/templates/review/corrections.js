// The corrections: those that the book already has, those made here, and the file they go to.

const FACTS = ["title", "author", "language"];
// One made here has `about`, the outline or ranges of the narration that it will change.
const corrections = book.corrections.saved.map((entry) => ({ ...entry, applied: true }));
let savedText = correctionsText();
let fileHandle = null;

// A JSON string or number is TOML too, but for the delete character.
const tomlValue = (value) => JSON.stringify(value).replaceAll("\x7f", "\\u007f");

function tomlOf(action, fields) {
  if (FACTS.includes(action)) return `${action} = ${tomlValue(fields.text)}\n`;
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `[[${action}]]\n${given.map(([key, value]) => `${key} = ${tomlValue(value)}\n`).join("")}`;
}

function correctionsText() {
  const texts = (facts) =>
    corrections.filter((each) => FACTS.includes(each.action) === facts).map((each) => each.toml);
  return [texts(true).join(""), ...texts(false)].filter(Boolean).join("\n");
}

function correct(action, fields, about = {}) {
  const entry = { action, fields, toml: tomlOf(action, fields), about };
  const replaced = corrections.findIndex((each) =>
    FACTS.includes(action) ? each.action === action : each.toml === entry.toml,
  );
  if (replaced >= 0) corrections[replaced] = entry;
  else corrections.push(entry);
  corrected(`Added: ${labelOf(entry)}.`);
}

function withdraw(entry) {
  corrections.splice(corrections.indexOf(entry), 1);
  corrected(`Removed: ${labelOf(entry)}.`);
}

function corrected(message) {
  listCorrections();
  drawPage();
  announce(message);
}

function labelOf({ action, fields }) {
  if (FACTS.includes(action)) return `Set the ${action}`;
  const names = {
    keep: fields.text ? "Keep" : "Keep the whole page",
    drop: fields.text ? "Drop" : "Drop the whole page",
    split: "Start a paragraph",
    join: "Join to the paragraph before",
    chapter: "Start a chapter",
    merge: "Merge with the chapter before",
    skip: "Skip the chapter",
    rename: "Rename the chapter",
    replace: "Replace",
  };
  return names[action];
}

const pendingOn = (outline) => corrections.find((entry) => entry.about?.outline === outline);

function markSaved(how) {
  savedText = correctionsText();
  listCorrections();
  announce(how);
}

function download() {
  const url = URL.createObjectURL(new Blob([correctionsText()], { type: "application/toml" }));
  element("a", { href: url, download: book.corrections.file }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
  markSaved(`Downloaded ${book.corrections.file}. Put it beside the book.`);
}

// Where the browser lets a page write to a file that the user picks, later saves go there too.
async function saveInPlace() {
  try {
    fileHandle ??= await showSaveFilePicker({ suggestedName: book.corrections.file });
    const file = await fileHandle.createWritable();
    await file.write(correctionsText());
    await file.close();
    markSaved(`Saved ${fileHandle.name}.`);
  } catch (error) {
    fileHandle = null;
    if (error.name !== "AbortError") download();
  }
}

function save() {
  openTab("corrections");
  if (fileHandle) saveInPlace();
  else download();
}
