// The table: its filters, its order and its rows.
const FIRST_ROWS = 20;
const MORE_ROWS = 100;
const CHOICES = ["stage", "level", "type", "status"];
const CONTROLS = ["search", "only", ...CHOICES];
const controls = byId("controls").elements;
const headers = [...document.querySelectorAll("th[data-column]")];
const collator = new Intl.Collator(document.documentElement.lang);

// What each column sorts by. An item with none comes last in either direction.
const SORT_KEYS = {
  word: (item) => fold(item.reading ?? item.expression).replace(/^~/, ""),
  meaning: (item) => meaningsOf(item)[0]?.[1],
  level: (item) => (item.level === "unknown" ? null : data.levels.indexOf(item.level)),
  stage: (item) => (item.status === "archived" ? null : -data.stages.indexOf(item.stage)),
  lapses: (item) => item.lapses,
  next_review: (item) => item.due_day && Date.parse(item.due_day) - Number(item.is_due),
};

// A column and a direction. With none, a search is in order of fit, and the rest in order of next review.
let sorting = null;
let matching = [];
let shownCount = 0;

function tableRow(item) {
  const [firstMeaning] = meaningsOf(item);
  const stage = stageOf(item);
  const next = nextReviewOf(item);
  return make(
    "tr",
    {},
    make("td", { className: "word-cell" }, wordButton(item), readingOf(item)),
    make("td", { className: "meaning" }, firstMeaning && meaning(firstMeaning)),
    make("td", { className: "level" }, item.level !== "unknown" && item.level),
    make("td", { className: "stage" }, make("i", { className: `swatch ${stage}` }), labels[stage]),
    make("td", { className: "lapses" }, item.lapses > 0 && lapsesOf(item)),
    make("td", { className: "next_review" }, item.is_due ? tag(next, "warm") : next),
  );
}

function lapsesOf(item) {
  const narrow = make("span", { className: "narrow-only" }, counted("forgotten", item.lapses));
  const wide = make("span", { className: "wide-only" }, counted("times", item.lapses));
  return make("span", { className: isLeech(item) ? "bad" : "" }, narrow, wide);
}

function passesFilters(item, view) {
  if (view.only === "due" && !item.is_due) return false;
  if (view.only === "leeches" && !isLeech(item)) return false;
  // An archived item is listed only when it is looked for.
  if (item.status === "archived" && !view.status && !view.search.trim()) return false;
  return CHOICES.every((name) => !view[name] || view[name] === (name === "stage" ? stageOf(item) : item[name]));
}

function sorted(listed, { column, direction }) {
  const keyed = listed.map((item) => ({ item, key: SORT_KEYS[column](item) ?? null }));
  const sign = direction === "ascending" ? 1 : -1;
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  const known = keyed.filter(({ key }) => key !== null).sort((a, b) => sign * compare(a.key, b.key));
  return [...known, ...keyed.filter(({ key }) => key === null)].map(({ item }) => item);
}

function currentView() {
  return Object.fromEntries(CONTROLS.map((name) => [name, controls[name].value]));
}

function keepTable() {
  keepVisit({ table: { view: currentView(), sorting, shownCount } });
}

function showRows(count) {
  const rows = matching.slice(shownCount, shownCount + count).map(tableRow);
  byId("rows").append(...rows);
  shownCount += rows.length;
  byId("more").hidden = shownCount === matching.length;
  if (matching.length) byId("count").textContent = filled("showing", [shownCount, matching.length]);
  keepTable();
  return rows;
}

function fillTable(count = FIRST_ROWS) {
  const view = currentView();
  const query = view.search.trim();
  const found = query ? findItems(query) : items;
  matching = found.filter((item) => passesFilters(item, view));
  if (sorting) matching = sorted(matching, sorting);
  for (const header of headers) {
    if (header.dataset.column === sorting?.column) header.setAttribute("aria-sort", sorting.direction);
    else header.removeAttribute("aria-sort");
  }
  const isFilteredOut = !matching.length && found.length > 0;
  byId("clear").hidden = !isFilteredOut;
  byId("count").textContent = query && !isFilteredOut ? filled("no_match", [query]) : labels.none_chosen;
  byId("rows").replaceChildren();
  shownCount = 0;
  showRows(count);
}

function setControls(view) {
  for (const name of CONTROLS) controls[name].value = view[name] ?? "";
}

function sortBy(column) {
  // What was forgotten most is wanted first.
  const first = column === "lapses" ? "descending" : "ascending";
  const other = sorting?.direction === "ascending" ? "descending" : "ascending";
  sorting = { column, direction: sorting?.column === column ? other : first };
  fillTable();
}

byId("controls").addEventListener("input", ({ target }) => {
  // The word that is looked for should come first.
  if (target === controls.search) sorting = null;
  fillTable();
});
byId("controls").addEventListener("submit", (event) => event.preventDefault());
byId("more").addEventListener("click", () => showRows(MORE_ROWS)[0].querySelector("button").focus());
byId("clear").addEventListener("click", () => {
  setControls({ search: controls.search.value });
  fillTable();
  controls.search.focus();
});
byId("all-leeches")?.addEventListener("click", () => {
  setControls({ only: "leeches" });
  sorting = { column: "lapses", direction: "descending" };
  fillTable();
});
for (const header of headers) header.addEventListener("click", () => sortBy(header.dataset.column));
// A link to a section begins a step of its own, which has to know the table too.
addEventListener("popstate", keepTable);

const keptTable = visit().table;
if (keptTable) {
  setControls(keptTable.view);
  sorting = keptTable.sorting;
}
fillTable(Math.max(keptTable?.shownCount ?? 0, FIRST_ROWS));
