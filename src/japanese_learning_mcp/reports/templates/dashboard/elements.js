// Making elements and their texts. Saved text only ever reaches the page as a text node.
const LANGUAGE_TAGS = { zh: "zh-Hans", en: "en", ja: "ja" };
const byId = (id) => document.getElementById(id);

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const japanese = (text, className = "") => text && make("span", { lang: "ja", className }, text);
const soft = (text) => text && make("span", { className: "soft" }, text);
const tag = (text, tone = "") => text && make("span", { className: `tag ${tone}` }, text);
const meaning = ([language, text]) => make("span", { lang: LANGUAGE_TAGS[language] }, text);

function wordButton(item) {
  const button = make("button", { className: "word", lang: "ja" }, item.expression);
  button.dataset.item = item.seq;
  return button;
}

function readingOf(item) {
  return item.reading !== item.expression && japanese(item.reading, "soft");
}

/** A label with its places filled: unnamed ones in order, and named ones from `byName`. */
function filled(label, inOrder, byName = {}) {
  const values = [...inOrder];
  return labels[label].replace(/\{(\w*)\}/g, (_, name) => (name ? byName[name] : values.shift()).toLocaleString("en"));
}

function counted(label, number) {
  const singular = `${label}_one`;
  return filled(number === 1 && singular in labels ? singular : label, [number]);
}

function dateOf(isoDay) {
  const [year, month, day] = isoDay.split("-");
  return filled("date", [], { year, month: labels.months.split(" ")[month - 1], day: Number(day) });
}

function nextReviewOf(item) {
  if (item.is_reviewed_elsewhere) return labels.elsewhere;
  if (item.is_due) return labels.due;
  if (item.due_day === data.today) return labels.later_today;
  return item.due_day && dateOf(item.due_day);
}
