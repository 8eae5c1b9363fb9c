// What each button does, and the start.

// How long to wait for the result of show_cards, which not every host passes on.
const RESULT_WAIT_MS = 3_000;
// While the tutor may still be saving the Chinese meanings that show_cards asked for.
const TRANSLATION_CHECKS = 15;
const TRANSLATION_CHECK_MS = 4_000;
const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

const screenBox = document.getElementById("screen");
const statusLine = document.getElementById("status");
const toolBar = document.getElementById("tools");
let sitting;
let isTold = false;

function show({ body, tools }) {
  // An old conversation loads its cards again, and those must not take the keyboard from the chat.
  const hadFocus = document.hasFocus();
  screenBox.replaceChildren(...body);
  toolBar.replaceChildren(...tools.filter(Boolean));
  troubleBox.replaceChildren();
  if (hadFocus) (screenBox.querySelector(".main") ?? screenBox.querySelector(".face")).focus();
}

function showStatus(...parts) {
  statusLine.replaceChildren(element("span", ...parts));
}

function draw() {
  show(sitting.card ? cardScreen(sitting) : endScreen(sitting, isTold));
}

/**
 * Shows the next card or the end, and says whether it could. A failure is retried from here, so that the step before
 * it is not repeated. `mayClose` lets the end of the round tell the tutor.
 */
async function goOn(mayClose = false) {
  try {
    await sitting.openNext();
    if (!sitting.card) await sitting.readQueue();
  } catch (error) {
    show(noticeScreen("loading"));
    showTrouble(error, () => goOn(mayClose));
    return false;
  }
  const card = sitting.card;
  draw();
  if (card) {
    card.startTiming();
    const isToBeHeard = card.skill === "listening" && !card.needsTeaching && !card.isRevealed;
    if (isToBeHeard && document.hasFocus()) voice.say(card.item);
  } else if (mayClose && (sitting.isLimited || !sitting.queue.items.length)) {
    actions.tellTutor();
  }
  return true;
}

function reportProgress() {
  isTold = false;
  // The closing message holds the results too, so a host that refuses this loses nothing.
  host.setContext(runningReport(sitting)).catch(() => {});
}

/** Nothing waits for this, since a host may answer only when the tutor has. */
function sayToTutor(text, onRefusal) {
  showStatus(label("sending"));
  host.say(text).then(
    () => showStatus(label("sent")),
    () => {
      showStatus(label("say_it_yourself"), " ", element("q", text));
      onRefusal();
    },
  );
}

function waitAfter({ review, next_due_at }) {
  const wait = Date.parse(next_due_at) - Date.parse(review.reviewed_at);
  if (review.score === SCORES.no_idea) return label("in_minutes", Math.round(wait / MINUTE_MS));
  const days = Math.ceil(wait / DAY_MS);
  return days === 1 ? label("tomorrow") : label("in_days", days);
}

const actions = {
  taught() {
    sitting.taught();
    showStatus();
    return goOn();
  },

  reveal() {
    sitting.card.reveal();
    showStatus();
    draw();
  },

  async check() {
    const card = sitting.card;
    if (!card.draft.trim()) return;
    const answer = await checkAnswer(card, card.draft);
    if (answer.verdict in VERDICT_COLOURS) card.reveal(answer);
    else Object.assign(card, { answer, draft: "" });
    showStatus();
    draw();
  },

  cannotHear() {
    sitting.card.isUnheard = true;
    draw();
  },

  async grade(score, name) {
    const card = sitting.card;
    if (card.isPractice) {
      sitting.practised(score >= SETTINGS.passScore);
      return goOn();
    }
    const result = await sitting.grade(score);
    const word = japanese(clip(card.item.expression, LONG_WORD * 2));
    const isAnothers = result.review.score !== score || result.review.context !== "cards";
    if (isAnothers) showStatus(labelParts("graded_before", word));
    else showStatus(word, ` · ${label(name)}`, result.next_due_at && ` · ${waitAfter(result)}`);
    reportProgress();
    return goOn(true);
  },

  async undo() {
    await sitting.undo();
    showStatus(label("undone"));
    reportProgress();
    draw();
  },

  skip() {
    sitting.skip();
    return goOn(true);
  },

  explain() {
    const card = sitting.card;
    if (card.isExplained) return;
    card.isExplained = true;
    sayToTutor(explainMessage(card), () => (card.isExplained = false));
  },

  async finish() {
    sitting.stop();
    if (await goOn()) actions.tellTutor();
  },

  tellTutor() {
    if (isTold || !sitting.grades.length) return;
    isTold = true;
    draw();
    sayToTutor(closingMessage(sitting), () => {
      isTold = false;
      if (!sitting.card && !running) draw();
    });
  },

  async keepGoing() {
    await sitting.readQueue();
    sitting.deal();
    showStatus();
    return goOn();
  },

  practiseMissed() {
    sitting.dealMissed();
    showStatus();
    return goOn();
  },
};

function awaitTranslations() {
  let checks = 0;
  const timer = setInterval(async () => {
    if (++checks >= TRANSLATION_CHECKS) clearInterval(timer);
    const card = sitting.card;
    if (running || !card?.isOpen || !card.lacksChinese) return;
    await card.read().catch(() => {});
    if (!running && card === sitting.card && !card.lacksChinese && !card.draft) draw();
  }, TRANSLATION_CHECK_MS);
}

function applyContext() {
  document.documentElement.lang = LANGUAGE_TAGS[pageLanguage()];
  if (host.context.theme) document.documentElement.dataset.theme = host.context.theme;
}

/** The arguments and the result of the call that opened the page. A failed or cancelled call opens nothing. */
function toolCall() {
  return new Promise((resolve) => {
    let args = {};
    host.on("ui/notifications/tool-input", (input) => {
      args = input.arguments ?? {};
      setTimeout(() => resolve({ args }), RESULT_WAIT_MS);
    });
    host.on("ui/notifications/tool-result", (result) => resolve({ args, result }));
    host.on("ui/notifications/tool-cancelled", () => resolve({ result: { isError: true } }));
  });
}

/** Reading them instead would grade the same words at each drill, since they would stay due for listening. */
function refuseListening() {
  show(noticeScreen("no_voice_for_drill"));
  host.setContext(NO_VOICE_REPORT).catch(() => {});
}

async function start() {
  const called = toolCall();
  host.on("ui/resource-teardown", () => running);
  await host.connect(applyContext);
  show(noticeScreen("loading"));
  voice.loaded();
  const { args, result } = await called;
  if (result?.isError) return show(noticeScreen("not_opened"));
  const opening = result && contentOf(result);
  learnerLanguage = opening?.language;
  applyContext();
  act(async () => {
    if (drillOf(args) === "listening") {
      await voice.loaded();
      if (!voice.chosen) return refuseListening();
    }
    const begun = new Sitting(args, opening);
    await begun.begin();
    sitting = begun;
    if (opening?.needs_chinese) awaitTranslations();
    await goOn();
  });
}

start();
