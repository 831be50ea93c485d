// Turning pages, the keys, and the start.

function drawPage() {
  const { page } = view;
  hideTip();
  drawSheet(page);
  drawNarration(page);
  drawChanges(page);
  markChapter(page);
  $("number").value = page.number;
  $("previous").setAttribute("aria-disabled", page === book.pages[0]);
  $("next").setAttribute("aria-disabled", page === book.pages.at(-1));
  $("map").querySelector(".current")?.classList.remove("current");
  $("map").children[page.index].classList.add("current");
}

// Shows the page with this number, or the nearest, and brings a target on it into view.
function show(number, target = null) {
  const inPage = document.activeElement.closest("#sheet, #scroll");
  view.page = pages.get(number) ?? book.pages.findLast((p) => p.number <= number) ?? book.pages[0];
  view.target = target;
  if (target?.step && !steps.get(target.step).shown) $(`step-${target.step}`).click();
  drawPage();
  for (const id of ["scroll", "desk"]) $(id).scrollTo(0, 0);
  document.querySelector("#sheet .target")?.scrollIntoView({ block: "nearest" });
  document.querySelector("#narration mark")?.scrollIntoView({ block: "center" });
  if (inPage) $("narration").focus({ preventScroll: true });
  history.replaceState(null, "", `#page=${view.page.number}`);
  announce(`Page ${view.page.number}, ${counted(shownOn(view.page).length, "change")}.`);
}

function turn(by) {
  const page = book.pages[view.page.index + by];
  if (page) show(page.number);
}

// Goes to the next or the previous change among the steps on show.
function seek(way) {
  const shown = book.outlines.filter((outline) => steps.get(outline.step).shown);
  if (way < 0) shown.reverse();
  const at = shown.indexOf(view.target);
  const found = at >= 0 ? shown[at + 1] : shown.find((o) => (o.page - view.page.number) * way >= 0);
  if (!found) return announce("There are no more changes.");
  show(found.page, found);
  ($(idOf(found)) ?? $(`list-${idOf(found)}`)).focus();
}

function onKey(event) {
  if (event.key === "Escape") hideTip();
  const typing = event.target.matches("input:not([type=checkbox])");
  if (typing || editor.open || event.ctrlKey || event.metaKey || event.altKey) return;
  const tab = TABS.indexOf(event.target.getAttribute("aria-controls"));
  function move(by) {
    if (tab < 0) return turn(by);
    openTab(TABS.at((tab + by) % TABS.length));
    $(`tab-${openedTab}`).focus();
  }
  const keys = {
    ArrowLeft: () => move(-1),
    ArrowRight: () => move(1),
    p: () => seek(-1),
    n: () => seek(1),
    "/": () => $("search").select(),
  };
  if (!keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
}

function followAddress() {
  const number = /^#page=(\d+)$/.exec(location.hash)?.[1];
  if (number) show(Number(number));
}

function correctPage(name) {
  const { page } = view;
  const earlier = corrections.find((each) => each.about?.page === page);
  if (earlier) withdraw(earlier);
  if (earlier?.action !== name) correct(name, { pages: `${page.number}` }, { page });
}

const listeners = [
  ["previous", "click", () => turn(-1)],
  ["next", "click", () => turn(1)],
  ["number", "change", (event) => show(parseInt(event.target.value) || view.page.number)],
  ["search", "input", (event) => search(event.target.value)],
  ["details", "click", editDetails],
  ["save", "click", save],
  ["keep-page", "click", () => correctPage("keep")],
  ["drop-page", "click", () => correctPage("drop")],
  ["zoom", "click", ({ target }) => (target.ariaPressed = $("desk").classList.toggle("zoomed"))],
  ["narration", "mouseup", chooseWords],
  ["editor", "mousedown", closeFromOutside],
  ...TABS.map((name) => [`tab-${name}`, "click", () => openTab(name)]),
];

function closeFromOutside(event) {
  const { left, top, right, bottom } = editor.getBoundingClientRect();
  const { clientX: x, clientY: y } = event;
  if (event.target !== editor || (left <= x && x <= right && top <= y && y <= bottom)) return;
  // The second half of a double click on a word must not undo the first.
  if (event.detail > 1) event.preventDefault();
  else editor.close();
}

for (const [id, type, listener] of listeners) $(id).addEventListener(type, listener);
addEventListener("keydown", onKey);
addEventListener("hashchange", followAddress);
addEventListener("beforeunload", (event) => correctionsText() !== savedText && event.preventDefault());

listSteps();
listLooks();
listChapters();
listCorrections();
openTab(openedTab);
drawMap();
if (view.page) drawPage();
followAddress();
