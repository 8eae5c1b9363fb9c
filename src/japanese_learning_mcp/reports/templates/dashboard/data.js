// What the page was given. Rows come as arrays, which are half the size, and get their names here.
const data = JSON.parse(document.getElementById("data").textContent);
const { labels } = data;

function named(type, values) {
  const row = {};
  data.fields[type].forEach((field, index) => (row[field] = values[index]));
  return row;
}

const items = data.rows.map((values) => named("TableRow", values));
const itemsBySeq = new Map(items.map((item) => [item.seq, item]));
const MEANING_LANGUAGES = [...new Set([data.language ?? "zh", "zh", "en", "ja"])];

/** Each as a language and a text, the learner's own first. */
function meaningsOf(item) {
  return MEANING_LANGUAGES.map((language) => [language, item[`meaning_${language}`]]).filter(([, text]) => text);
}

function isLeech(item) {
  return item.status === "learning" && item.lapses >= data.leechLapses;
}

/** An archived item is at no stage. */
function stageOf(item) {
  return item.status === "archived" ? "archived" : item.stage;
}
