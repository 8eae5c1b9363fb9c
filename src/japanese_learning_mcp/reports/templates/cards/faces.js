// What a card shows on its front and its back.

const LONG_WORD = 10;
const LONG_MEANING = 90;
const NOTE_WIDTH = 300;
const VERDICT_COLOURS = { right: "good", nearly: "warm", unsure: "warm", wrong: "bad" };

function wordLine(item) {
  return element(item.expression.length > LONG_WORD ? "h1.word.long" : "h1.word", japanese(item.expression));
}

function meaningLine(selector, text, language) {
  return element(text.length > LONG_MEANING ? `${selector}.long` : selector, inLanguage(language, text));
}

function front(card) {
  const task = element("p.task", label(taskOf(card)));
  if (card.skill === "listening") {
    return [button("button.listen", label("play"), () => voice.say(card.item)), task];
  }
  if (card.skill === "recall" || card.skill === "speaking") {
    return [meaningLine("h1.cue", cueOf(card), card.meaning.language), task, askedAgain(card)];
  }
  const lacksVoice = card.isUnheard && !voice.chosen;
  return [wordLine(card.item), task, homographLine(card), lacksVoice && element("p.soft", label("no_voice"))];
}

function homographLine({ detail }) {
  const readings = (detail.homographs ?? []).map((other) => other.reading).filter(Boolean);
  return readings.length > 0 && element("p.task", labelParts("not_read", japanese(readings.join("、"))));
}

function taskOf(card) {
  const isKana = card.item.item_type === "kana";
  if (isKana && card.skill === "recognition") return "task_read_kana";
  if (isKana && card.skill === "recall") return "task_write_kana";
  if (card.skill === "recognition" && !KANJI.test(card.item.expression)) return "task_meaning";
  return `task_${card.skill}`;
}

function askedAgain({ answer, item }) {
  if (!answer) return undefined;
  if (answer.verdict === "copied") return element("p.panel.verdict.warm", label("copied"));
  const parts = labelParts("rival", japanese(answer.other.expression), japanese(narrowerCue(item)));
  return element("p.panel.verdict.warm", parts);
}

function back(card) {
  const { item, meaning } = card;
  return [
    card.answer && verdictPanel(card.answer),
    item.reading && item.reading !== item.expression && element("p.reading", japanese(item.reading)),
    wordLine(item),
    meaning ? meaningLine("p.meaning", meaning.text, meaning.language) : element("p.meaning.soft", label("no_meaning")),
    examplePanel(item, card.detail.examples[0]),
    item.notes && element("p.panel.soft", prose(clip(item.notes, NOTE_WIDTH))),
    card.lastSlip && slipPanel(card.lastSlip),
  ];
}

function verdictPanel({ verdict, text, other }) {
  const otherMeaning = other && meaningOf(other);
  return element(
    `div.panel.verdict.${VERDICT_COLOURS[verdict]}`,
    element("p", element("strong", label(verdict)), " ", japanese(text)),
    other && element(
      "p.soft",
      labelParts(other.match === "form" ? "other_form" : "other_word", japanese(other.expression)),
      otherMeaning && [label("colon"), inLanguage(otherMeaning.language, clip(otherMeaning.text, LONG_MEANING))],
    ),
    verdict !== "right" && element("p.soft", label(verdict === "wrong" ? "wrong_note" : "nearly_note")),
  );
}

function examplePanel(item, example) {
  if (!example) return undefined;
  const word = alternativesIn(item.expression)[0] ?? item.expression;
  const [before, ...after] = example.sentence.split(word);
  const notes = [example.translation && prose(example.translation)];
  if (example.source === "llm_generated") notes.push(example.translation && " · ", label("model_written"));
  return element(
    "div.panel.example",
    element("p", japanese(before, after.flatMap((rest) => [element("b", word), rest]))),
    element("p.soft", notes),
  );
}

function slipPanel(slip) {
  const right = slip.expected_answer && element("span.good", "✓ ", prose(slip.expected_answer, "ja"));
  return element(
    "div.panel.slip",
    element("p.soft", label("last_slip")),
    element("p", element("span.bad", "✕ ", prose(slip.user_answer, "ja")), " ", right),
    slip.explanation && element("p.soft", prose(slip.explanation)),
  );
}
