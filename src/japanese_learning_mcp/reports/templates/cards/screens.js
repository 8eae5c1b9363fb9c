// Each screen as its `body` and the `tools` under it. `actions` has what the buttons do.

const SCORES = { no_idea: 0, wrong: 1, hard: 3, good: 4, easy: 5 };
// As in Anki.
const KEYS = { again: "1", hard: "2", not_sure: "2", good: "3", easy: "4", knew_it: "4" };

function face(selector, ...children) {
  const node = element(selector, ...children);
  node.tabIndex = -1;
  return node;
}

function noticeScreen(name) {
  const notice = face("section.face.short", element("p.task", label(name)));
  notice.dataset.screen = name;
  return { body: [notice], tools: [] };
}

function cardScreen(sitting) {
  const card = sitting.card;
  const isTeaching = card.needsTeaching;
  const showsBack = isTeaching || card.isRevealed;
  let choices;
  if (isTeaching) choices = element("div.choices", mainButton(label("next"), actions.taught));
  else if (card.isRevealed) choices = gradeButtons(card);
  else if (card.isTyped) choices = answerBox(card);
  else choices = element("div.choices", mainButton(label("show_answer"), actions.reveal));
  return {
    body: [...heading(sitting, isTeaching), face("section.face", showsBack ? back(card) : front(card)), choices],
    tools: [undoButton(sitting), ...(showsBack ? backTools(card) : frontTools(card)), tool("finish", actions.finish)],
  };
}

function heading({ card, roundSize, waiting }, isTeaching) {
  const done = roundSize - waiting.length;
  const filled = element("i");
  filled.style.width = `${(100 * done) / roundSize}%`;
  const header = element(
    "header",
    isTeaching ? element("span.tag.good", label("new_card")) : element("span.tag", label(card.skill)),
    card.item.item_type !== "vocabulary" && element("span.tag", label(card.item.item_type)),
    card.isPractice && element("span.tag.warm", label("not_graded")),
    element("span.soft.count", `${done + 1} / ${roundSize}`),
  );
  return [header, element("div.progress", filled)];
}

function answerBox(card) {
  const input = element("input.main");
  Object.assign(input, { lang: "ja", value: card.draft, maxLength: LONGEST_ANSWER, spellcheck: false });
  // A keyboard's corrections would answer for the learner.
  for (const name of ["autocomplete", "autocapitalize", "autocorrect"]) input.setAttribute(name, "off");
  input.setAttribute("aria-label", label("your_answer"));
  input.placeholder = label("your_answer");
  input.addEventListener("input", () => (card.draft = input.value));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !isComposing(event) && !event.repeat) act(actions.check);
  });
  return element("div.choices", input, button("button.primary", label("check"), actions.check));
}

/** Pairs of a label and a score. */
function gradesOnOffer(card) {
  const failed = ["again", card.answer ? SCORES.wrong : SCORES.no_idea];
  if (card.isPractice) return [failed, ["good", SCORES.good]];
  // A word that was shown a minute ago has not earned a long wait.
  if (card.isTaught) return [failed, ["not_sure", SCORES.wrong], ["good", SCORES.hard], ["knew_it", SCORES.good]];
  return [failed, ["hard", SCORES.hard], ["good", SCORES.good], ["easy", SCORES.easy]];
}

/** The grade that Enter gives. For a near miss there is none, and the learner has to choose. */
function suggestedGrade(card) {
  if (!card.isTyped || card.answer?.verdict === "right") return "good";
  return !card.answer || card.answer.verdict === "wrong" ? "again" : undefined;
}

function gradeButtons(card) {
  const buttons = gradesOnOffer(card).map(([name, score]) => {
    const selector = name === suggestedGrade(card) ? "button.primary.main" : "button";
    const key = KEYS[name];
    const node = button(selector, label(name), () => actions.grade(score, name), key);
    const hint = element("kbd", key);
    hint.setAttribute("aria-hidden", "true");
    node.append(hint);
    return node;
  });
  return element("div.choices.grades", buttons);
}

function tool(name, action, key) {
  return button("button.quiet", label(name), action, key);
}

function undoButton(sitting) {
  const node = tool("undo", actions.undo, "u");
  node.disabled = !sitting.canUndo;
  return node;
}

function frontTools(card) {
  if (card.isTyped) return [tool("dont_know", actions.reveal)];
  return card.skill === "listening" ? [tool("cannot_hear", actions.cannotHear)] : [];
}

function backTools(card) {
  return [
    voice.chosen && tool("play", () => voice.say(card.item), "r"),
    tool("explain", actions.explain, "e"),
    !card.meaning && tool("skip", actions.skip),
  ];
}

function endScreen(sitting, isTold) {
  const hasMore = sitting.queue.items.length > 0;
  const choices = [
    hasMore && ["keep_going", actions.keepGoing],
    sitting.grades.length > 0 && !isTold && ["tell_tutor", actions.tellTutor],
    sitting.canPractise && ["practise_missed", actions.practiseMissed],
  ].filter(Boolean);
  const buttons = choices.map(([name, action], index) => button(index ? "button" : "button.primary", label(name), action));
  const results = sitting.grades.length ? resultLines(sitting) : [];
  const selector = results.length ? "section.face" : "section.face.short";
  return {
    body: [face(selector, results, outlook(sitting), missedList(sitting)), element("div.choices", buttons)],
    tools: sitting.canUndo ? [undoButton(sitting)] : [],
  };
}

function resultLines({ grades, missed }) {
  return [element("h1.score", `${grades.length - missed.length} / ${grades.length}`), element("p.headline", label("were_right"))];
}

function outlook({ queue, waitingCount }) {
  const lines = [];
  if (!queue.items.length) lines.push(label("no_cards"));
  else if (waitingCount) lines.push(label("still_waiting", waitingCount.toLocaleString()));
  if (queue.next_due_at) lines.push(label("next_review", localTime(queue.next_due_at)));
  if (queue.follow_ups.length) lines.push(label("follow_ups"));
  return lines.map((line) => element("p.task", line));
}

function localTime(time) {
  const style = { dateStyle: "medium", timeStyle: "short", timeZone: host.context.timeZone };
  return new Date(time).toLocaleString(LANGUAGE_TAGS[pageLanguage()], style);
}

function missedList({ missed }) {
  const rows = missed.map(({ item, review }) => {
    const meaning = meaningOf(item);
    return element(
      "li",
      element("strong", japanese(item.expression)),
      item.reading && element("span.soft", japanese(item.reading)),
      meaning && inLanguage(meaning.language, clip(meaning.text, LONG_MEANING)),
      review.user_answer && element("span.bad", "✕ ", japanese(review.user_answer)),
    );
  });
  return rows.length > 0 && element("ul.panel.missed", rows);
}
