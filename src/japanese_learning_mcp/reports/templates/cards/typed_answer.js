// Judging a typed answer. The server's search knows the spellings, so the page has no rules of Japanese of its own.

const SEARCH_PAGE = 20;
const LONGEST_ANSWER = 200;
const EXACT = ["expression", "reading"];
const ROMAJI = /^[\p{Script=Latin}\s'’^-]+$/u;

/**
 * `verdict` is right, nearly or wrong, or else rival or copied, for which the card is asked again.
 * `other` is the saved word that was given instead.
 */
async function checkAnswer(card, typed) {
  const text = typed.normalize("NFKC").trim();
  const named = await itemsNamedBy(text);
  const own = named.find((item) => item.id === card.item.id);
  if (own && EXACT.includes(own.match)) return { text, verdict: isCopied(card, text) ? "copied" : "right" };

  const others = named.filter((item) => item !== own && isOfAKind(item, card.item));
  const exact = others.filter((item) => EXACT.includes(item.match));
  const meant = exact.length || own ? exact : others;
  const rival = meant.find((item) => card.detail.also_fits?.some((each) => each.id === item.id));
  if (rival) return { text, verdict: "rival", other: rival };

  // A loose romaji match is too weak to say which word the learner meant.
  const isRomaji = ROMAJI.test(text);
  const candidates = isRomaji ? exact : meant;
  const other = candidates.length === 1 ? candidates[0] : undefined;
  return {
    text,
    verdict: own ? "nearly" : "wrong",
    other,
    // The server infers the confusion itself, but not from romaji.
    confusedWith: isRomaji && card.item.item_type !== "kana" ? other?.id : undefined,
    errorType: own && !other ? "spelling" : undefined,
  };
}

/** Those that the text is a spelling, reading or form of. A search lists them first. */
async function itemsNamedBy(query) {
  const named = [];
  for (;;) {
    const page = await host.callTool("search_items", { query, limit: SEARCH_PAGE, offset: named.length });
    const rows = page.items.filter((item) => EXACT.includes(item.match) || item.match === "form");
    named.push(...rows);
    if (!page.has_more || !rows.length || rows.length < page.items.length) return named;
  }
}

/** 日 the kanji is no rival to a word, and a kana is never one. */
function isOfAKind(other, wanted) {
  return other.item_type !== "kana" && (other.item_type === "kanji") === (wanted.item_type === "kanji");
}

/** A Chinese meaning is often the word itself, and typing that shows nothing. */
function isCopied(card, text) {
  return Boolean(card.item.reading) && KANJI.test(text) && cueOf(card).includes(text);
}

/** The meaning, without any kana spelling of the answer that it quotes. */
function cueOf(card) {
  let cue = card.meaning.text;
  const names = [...alternativesIn(card.item.expression), ...alternativesIn(card.item.reading)];
  for (const name of names) {
    const isTelling = KANA.test(name) && (name.length > 1 || card.meaning.language !== "ja");
    if (isTelling) cue = cue.replaceAll(name, "＿＿");
  }
  return cue;
}

/** The first character and the length of the wanted word, to tell it from another that means the same. */
function narrowerCue(item) {
  const [first, ...rest] = alternativesIn(item.reading)[0] ?? alternativesIn(item.expression)[0] ?? item.expression;
  return rest.length ? first + "○".repeat(rest.length) : "○";
}
