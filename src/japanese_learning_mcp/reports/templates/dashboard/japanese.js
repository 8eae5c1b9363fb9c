// What a typed text may stand for. The tables are the server's own; these functions only walk them.
const { lookalikes, characters, romaji, inflections, classes, neverIchidan } = data.search;
const LONGEST_WORD = 60;
const MOST_READINGS = 32;
const MOST_GUESSES = 400;
const KATAKANA_OFFSET = 0x60;

/** Text without its width, letter case or kana script, and with kanji for radicals. */
function fold(text) {
  return text
    .replace(/[^ -~]/gu, (character) => lookalikes[character] ?? character)
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/[ァ-ヶヽヾ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - KATAKANA_OFFSET))
    .replace(/[^\S\n]+/g, " ");
}

/** The same text for 图书馆, 圖書館 and 図書館. */
function foldCharacters(text) {
  return text.replace(/\p{Script=Han}/gu, (kanji) => characters[kanji] ?? kanji);
}

function kanjiIn(text) {
  return text.replace(/\P{Script=Han}/gu, "");
}

/** Each way to read folded text as romaji, the likeliest first. */
function kanaReadings(text) {
  const letters = text.normalize("NFD").replace(/[\u0302\u0304]/g, "^").replaceAll("’", "'");
  if (letters.length > LONGEST_WORD || !/^[a-z][a-z^' -]*$/.test(letters)) return [];
  // endings[i] holds the readings of the letters from i on.
  const endings = { [letters.length]: [""] };
  for (let start = letters.length - 1; start >= 0; start--) {
    const found = new Set();
    for (const [kana, size] of romajiSteps(letters, start)) {
      for (const rest of endings[start + size]) found.add(kana + rest);
    }
    endings[start] = [...found].slice(0, MOST_READINGS);
  }
  return endings[0];
}

/** The kana that could stand at `start`, each with the number of letters it takes. */
function* romajiSteps(letters, start) {
  const rest = letters.slice(start);
  for (let size = Math.min(3, rest.length); size > 0; size--) {
    for (const kana of romaji.syllables[rest.slice(0, size)] ?? []) yield [kana, size];
  }
  if (/^[ '-]/.test(rest)) yield ["", 1];
  if (rest[0] === "^") {
    for (const kana of romaji.longVowels[letters[start - 1]] ?? "") yield [kana, 1];
  }
  if (start && /^(n|m[bpm])/.test(rest)) yield ["ん", 1];
  if (start && rest.startsWith("nn")) yield ["ん", 2];
  if (/^(tch|([kgsztdhfbpcj])\2)/.test(rest)) yield ["っ", 1];
  if (start && /^wa( |$)/.test(rest)) yield ["は", 2];
}

/** A reading without vowel length, which is what "tokyo" still tells of とうきょう. */
function shortSound(hiragana) {
  let kept = "";
  let vowel = "";
  for (const written of hiragana) {
    const kana = romaji.sameSound[written] ?? written;
    const lengthens = (romaji.longVowels[vowel] ?? "ー").includes(kana);
    if (!lengthens || (vowel === "e" && kana === "い")) {
      kept += kana;
      vowel = romaji.vowels[kana] ?? "";
    }
  }
  return kept;
}

/** The dictionary forms that a word could be an inflection of, the nearest first. Most are no words. */
function deinflect(word) {
  if (word.length > LONGEST_WORD) return [];
  const found = new Map([["", { base: word, wordClass: classes.any }]]);
  // The map grows while it is walked.
  for (const { base, wordClass } of found.values()) {
    if (found.size > MOST_GUESSES) break;
    for (let cut = base.length; cut >= 0; cut--) {
      const suffix = base.slice(cut);
      for (const [resultClass, ending, baseClass] of Object.hasOwn(inflections, suffix) ? inflections[suffix] : []) {
        if ((wordClass === classes.any || wordClass === resultClass) && (cut || ending.length > 1)) {
          const guess = { base: base.slice(0, cut) + ending, wordClass: baseClass };
          found.set(`${guess.base} ${baseClass}`, guess);
        }
      }
    }
  }
  const guesses = [];
  for (const { base, wordClass } of found.values()) {
    if (base === word || /^[ぁ-ゖ]$/.test(base)) continue;
    if (wordClass === classes.ichidan && neverIchidan.includes(base.slice(-2))) continue;
    const conjugates = wordClass === classes.any || classes.conjugating.includes(wordClass);
    const isIrregular = classes.irregular.includes(wordClass);
    if (conjugates || classes.nouns.includes(wordClass)) guesses.push({ base, conjugates, isIrregular });
  }
  return guesses;
}
