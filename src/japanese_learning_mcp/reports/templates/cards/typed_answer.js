// Judging a typed answer. The server's search knows the spellings, readings and inflections.

const SEARCH_PAGE = 20;
const LONGEST_ANSWER = 200;
const EXACT = ["expression", "reading"];
const ROMAJI = /^[\p{Script=Latin}\s'’^-]+$/u;

/**
 * `verdict` is right, nearly, unsure or wrong, or else rival or copied, for which the card is asked again.
 * `other` is the saved word that was given instead.
 */
async function checkAnswer(card, typed) {
  const text = typed.normalize("NFKC").trim();
  const named = await itemsNamedBy(text);
  const own = named.find((item) => item.id === card.item.id);
  if (EXACT.includes(own?.match) || isPatternWithoutGaps(card.item, text)) {
    return { text, verdict: isCopied(card, text) ? "copied" : "right" };
  }

  const others = named.filter((item) => item !== own && kindOf(item) === kindOf(card.item));
  const exact = others.filter((item) => EXACT.includes(item.match));
  const meant = exact.length || own ? exact : others;
  const rival = meant.find((item) => card.detail.also_fits?.some((each) => each.id === item.id));
  if (rival) return { text, verdict: "rival", other: rival };

  // A loose romaji match is too weak to say which word the learner meant.
  const isRomaji = ROMAJI.test(text);
  const candidates = isRomaji ? exact : meant;
  const other = candidates.length === 1 ? candidates[0] : undefined;
  let verdict = "wrong";
  if (own) verdict = "nearly";
  else if (!exact.length && mayHoldIt(card.item, text)) verdict = "unsure";
  return {
    text,
    verdict,
    other: verdict === "unsure" ? undefined : other,
    // The server infers the confusion itself, but not from romaji.
    confusedWith: isRomaji ? other?.id : undefined,
    errorType: own && !other ? "spelling" : undefined,
    // From 食べてください for ～てください the server would infer a confusion with 食べる.
    isMisleading: verdict !== "wrong" && !exact.length && named.some((item) => item !== own),
  };
}

function isPatternWithoutGaps(item, text) {
  return item.item_type === "grammar" && alternativesIn(item.expression).includes(text.replace(/[~〜\s]/g, ""));
}

/** A pattern is often given inside a phrase, or as it sounds, and a kanji inside a word. Search finds neither. */
function mayHoldIt(item, text) {
  return item.item_type === "grammar" || (item.item_type === "kanji" && text.includes(item.expression));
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

/** 日 the kanji is no rival to 日 the word, nor 絵 to the particle ～へ. */
function kindOf(item) {
  return item.item_type === "phrase" ? "vocabulary" : item.item_type;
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
