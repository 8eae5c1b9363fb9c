// Finding items by what a learner types, the closest kind of match first.
const ROMAJI_DEINFLECTED = 4;
const SHORTEST_ROMAJI_PREFIX = 3;
const MOST_TERMS = 10;
const ASIDES = /\([^()]*\)|\[[^\[\]]*\]|【[^【】]*】/g;
const BETWEEN_GLOSSES = /[\n;,/|:、。・!?]/;
const AROUND_A_GLOSS = /^(to be|to|be|an?|the) |(?<=.)的$/g;
const GAP = /(?:~|\.{3,}|[○〇◯]{2,})+/g;
const AROUND_A_WORD = /^[~\s「『"“]+|[~\s。、.,!?」』"”]+$/g;

const searchable = (text) => foldCharacters(fold(text));
const isCharacter = (item) => item.type === "kanji" || item.type === "kana";
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
let searchIndex;

/** Made at the first search, so that the page opens without it. Among equal matches, easy and short words lead. */
function indexOfItems() {
  searchIndex ??= items.map(indexEntry).sort((a, b) => a.order - b.order);
  return searchIndex;
}

function indexEntry(item) {
  const names = item.names.split("\n").filter(Boolean);
  const rank = (isCharacter(item) ? data.levels.length : 0) + data.levels.indexOf(item.level);
  return {
    item,
    names,
    outlines: names.map(kanjiIn),
    sounds: names.map(shortSound),
    meanings: searchable(meaningsOf(item).map(([, text]) => text).join("\n")),
    notes: searchable([item.notes, item.source, ...item.tags].join("\n")),
    order: rank * 1000 + item.expression.length,
  };
}

function glossesIn(meanings) {
  return meanings.replace(ASIDES, "").split(BETWEEN_GLOSSES).map((gloss) => gloss.trim().replace(AROUND_A_GLOSS, ""));
}

function isSubsequence(short, long) {
  let place = 0;
  for (const character of long) {
    if (short.startsWith(character, place)) place += character.length;
  }
  return place === short.length;
}

/** A test for items that are `word` with other okurigana (見落す), or with more of it in kanji (子供 for 子ども). */
function variantsOf(word) {
  const kanji = kanjiIn(word);
  if (!kanji) return () => false;
  const readingPattern = new RegExp(`^${escaped(word).replace(/\p{Script=Han}+/gu, "[ぁ-ゖー]+")}$`);
  return ({ item, names, outlines }) => {
    if (isCharacter(item)) return false;
    return outlines.some((outline, index) => {
      const name = names[index];
      if (outline === kanji) return isSubsequence(word, name) || (name.length > 1 && isSubsequence(name, word));
      const hasMoreKanji = word !== kanji && outline.includes(kanji) && name.length <= word.length;
      return hasMoreKanji && names.some((reading) => readingPattern.test(reading));
    });
  };
}

/** With no dictionary at hand, a verb or an adjective is known by its last kana: かくて is no form of 貝. */
function mayConjugate(item, base) {
  return /[うくぐすつぬぶむるい]$/.test(base) && item.expression.includes(base.at(-1));
}

function fitsGuess(item, guess) {
  return !isCharacter(item) && (!guess.conjugates || mayConjugate(item, guess.base));
}

/** A test for items that are one of these dictionary forms. */
function guessedBy(guesses) {
  const byBase = new Map();
  for (const guess of guesses) byBase.set(guess.base, [...(byBase.get(guess.base) ?? []), guess]);
  return ({ item, names }) => names.some((name) => byBase.get(name)?.some((guess) => fitsGuess(item, guess)));
}

/** A test for items that are a variant of one of these verbs and adjectives, as 見落とす is for 見落した. */
function variantsGuessedBy(guesses) {
  const written = guesses.filter((guess) => guess.conjugates && kanjiIn(guess.base));
  const tests = written.map((guess) => ({ guess, isVariant: variantsOf(guess.base) }));
  return (entry) => tests.some(({ guess, isVariant }) => isVariant(entry) && fitsGuess(entry.item, guess));
}

/** Tests of an entry of the index, the closest kind of match first. */
function matchTests(query) {
  const written = fold(query).replace(GAP, "~").replace(AROUND_A_WORD, "") || fold(query);
  const word = foldCharacters(written);
  const text = searchable(query);
  const gloss = text.replace(AROUND_A_GLOSS, "");
  const wholeWord = new RegExp(`(?<![a-z0-9])${escaped(text)}(?![a-z0-9])`);
  const kana = kanaReadings(written);
  const sounds = new Set(kana.map(shortSound));
  const openings = [word, ...kana.slice(0, 1).filter((reading) => reading.length >= SHORTEST_ROMAJI_PREFIX)];
  const forms = [written, ...kana.slice(0, ROMAJI_DEINFLECTED)];
  const guesses = forms.flatMap(deinflect).map((guess) => ({ ...guess, base: foldCharacters(guess.base) }));
  return [
    // Folding characters joins 机 with 機, and folding kana あ with ア.
    ({ item }) => item.expression === query,
    ({ names }) => names.includes(word) || names.some((name) => kana.includes(name)),
    ({ meanings }) => meanings.includes(gloss) && glossesIn(meanings).includes(gloss),
    (entry) => entry.sounds.some((sound) => sounds.has(sound)),
    // By its shape alone, しました could come from 知る too.
    guessedBy(guesses.filter((guess) => guess.isIrregular)),
    guessedBy(guesses),
    variantsOf(word),
    variantsGuessedBy(guesses),
    ({ names }) => names.some((name) => openings.some((opening) => name.startsWith(opening))),
    ({ item }) => item.names.includes(word),
    ({ meanings }) => wholeWord.test(meanings),
    ({ meanings }) => meanings.includes(text),
    ({ notes }) => notes.includes(text),
  ];
}

function ranked(tests) {
  const ranks = tests.map(() => []);
  for (const entry of indexOfItems()) {
    const rank = tests.findIndex((test) => test(entry));
    if (rank >= 0) ranks[rank].push(entry.item);
  }
  return ranks.flat();
}

/** Romaji that is still being typed, as "tab" is on the way to "taberu". */
function findBegun(query) {
  const letters = fold(query);
  const completed = [..."aiueo"].flatMap((vowel) => kanaReadings(letters + vowel).slice(0, 1));
  return ranked([({ item }) => completed.some((opening) => item.names.includes(`\n${opening}`))]);
}

/** The items that match most terms first. */
function findTerms(terms) {
  const matches = new Map();
  for (const item of terms.flatMap((term) => ranked(matchTests(term)))) matches.set(item, (matches.get(item) ?? 0) + 1);
  return [...matches.keys()].sort((a, b) => matches.get(b) - matches.get(a));
}

function findItems(query) {
  const found = ranked(matchTests(query));
  if (found.length) return found;
  const terms = query.split(/[\s,，、]+/).filter(Boolean);
  if (terms.length > 1) return findTerms(terms.slice(0, MOST_TERMS));
  return findBegun(query);
}
