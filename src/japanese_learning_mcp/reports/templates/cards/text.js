// Labels, and elements made so that saved text can only ever be text.

const KANA = /[\p{Script=Hiragana}\p{Script=Katakana}]/u;
const KANJI = /\p{Script=Han}/u;
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;
const LANGUAGE_TAGS = { en: "en", zh: "zh-Hans", ja: "ja" };

// The profile's language, once the server has told it.
let learnerLanguage;

function pageLanguage() {
  const wanted = learnerLanguage ?? host.context.locale ?? navigator.language;
  return wanted.toLowerCase().startsWith("zh") ? "zh" : "en";
}

/** A label's pieces, with each value, a text or an element, in its gap. */
function labelParts(name, ...values) {
  const pieces = SETTINGS.labels[pageLanguage()][name].split("{}");
  return pieces.flatMap((piece, index) => [piece, values[index] ?? ""]);
}

function label(name, ...values) {
  return labelParts(name, ...values).join("");
}

function clip(text, width) {
  const characters = [...text];
  return characters.length <= width ? text : `${characters.slice(0, width - 1).join("")}…`;
}

function printable(text) {
  const spelledOut = (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return text.replaceAll("\r\n", "\n").replace(CONTROL, spelledOut);
}

/** `element("p.soft", ...)`. Children that are missing, empty or false are left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children.flat()) {
    if (child instanceof Node) node.append(child);
    else if (child || child === 0) node.append(printable(String(child)));
  }
  return node;
}

/** The same character is drawn differently in Japanese and Chinese fonts, so each text says which it is. */
function inLanguage(language, ...children) {
  const node = element("span", ...children);
  node.lang = LANGUAGE_TAGS[language];
  return node;
}

function japanese(...children) {
  return inLanguage("ja", ...children);
}

function prose(text, bareKanji = "zh") {
  if (KANA.test(text)) return japanese(text);
  return inLanguage(KANJI.test(text) ? bareKanji : "en", text);
}

/** The spellings or readings that a field lists, without labels and tildes. */
function alternativesIn(field = "") {
  const bare = field.normalize("NFKC").replace(/\([^)]*\)|[~〜.-]/g, "");
  return bare.split(/[;、,/]/).map((each) => each.trim()).filter(Boolean);
}
