// One item as a card: what it asks, and saving its grade exactly once.

// After this long the item is read again before it is shown, as it may have been graded elsewhere.
const FRESH_MS = 60_000;
const LONGEST_TIMED_MS = 300_000;

function meaningOf(item) {
  const fields = [`meaning_${learnerLanguage ?? pageLanguage()}`, ...SETTINGS.meaningFields];
  const field = fields.find((name) => item[name]);
  return field && { text: item[field], language: field.replace("meaning_", "") };
}

/** The item's latest review by a card at or after a time of the server's. */
function cardReviewSince(detail, time) {
  return detail.reviews.find((review) => review.context === "cards" && review.reviewed_at >= time);
}

class Card {
  #readAt = -Infinity;
  #reading;
  // The item's history when the card was first shown.
  #before;
  #shownAt;
  #answerMs;
  detail;
  isTaught = false;
  isRevealed = false;
  isExplained = false;
  // The learner could not hear it.
  isUnheard = false;
  // A second look at a missed word, which is not graded.
  isPractice = false;
  // What is in the input, and what `checkAnswer` made of it.
  draft = "";
  answer;

  constructor(row, isDrill) {
    this.row = row;
    this.isDrill = isDrill;
  }

  get item() {
    return this.detail.item;
  }

  get meaning() {
    return meaningOf(this.item);
  }

  get lacksChinese() {
    return learnerLanguage === "zh" && this.meaning?.language === "en";
  }

  /** The skill that the card really tests, which is the one that is graded. */
  get skill() {
    const wanted = this.row.review_type;
    if (wanted === "listening") return this.isUnheard ? "recognition" : wanted;
    if (wanted === "recognition" || !this.meaning) return this.isDrill && wanted === "usage" ? wanted : "recognition";
    return this.isDrill ? wanted : "recall";
  }

  /** A kana's cue is its romaji, which an input method would turn into the answer. */
  get isTyped() {
    return this.skill === "recall" && this.item.item_type !== "kana";
  }

  get needsTeaching() {
    const isNew = !this.#before.reviews.length && !this.#before.item.next_due_at && this.item.status !== "mastered";
    return isNew && !this.isTaught;
  }

  /** Whether it has been graded or put away since the queue listed it. */
  get hasLeftTheQueue() {
    const dated = this.isDrill ? this.detail.skills[this.row.review_type] : this.item;
    const isPutAway = this.item.status === "archived" || (this.item.status === "mastered" && !this.isDrill);
    return isPutAway || dated.next_due_at !== this.row.due_at;
  }

  get lastSlip() {
    const mistakes = this.#before.mistakes.filter((mistake) => !mistake.affected && mistake.user_answer);
    return mistakes[0];
  }

  get isOpen() {
    return Boolean(this.#before);
  }

  read() {
    this.#reading ??= host.callTool("get_item", { item_id: this.row.id }).then((detail) => {
      this.detail = detail;
      this.#readAt = Date.now();
    }).finally(() => (this.#reading = undefined));
    return this.#reading;
  }

  async readIfStale() {
    if (Date.now() - this.#readAt > FRESH_MS) await this.read();
  }

  async open() {
    if (this.row.review_type === "listening") {
      await voice.loaded();
      this.isUnheard = !voice.chosen;
    }
    this.#before = this.detail;
  }

  startTiming() {
    this.#shownAt = Date.now();
  }

  reveal(answer) {
    const elapsed = Date.now() - this.#shownAt;
    this.#answerMs = elapsed > 0 && elapsed < LONGEST_TIMED_MS ? elapsed : undefined;
    this.answer = answer;
    this.isRevealed = true;
  }

  forPractice() {
    const copy = new Card(this.row, this.isDrill);
    copy.detail = copy.#before = this.detail;
    return Object.assign(copy, { isPractice: true, isTaught: true, isUnheard: this.isUnheard });
  }

  /** The review that now stands for this card. It is an earlier one if a lost call or another window saved one. */
  async grade(score) {
    await this.read();
    if (this.#newReview) return { review: this.#newReview };
    try {
      return await host.callTool("submit_review", this.#submission(score));
    } catch (error) {
      await this.read().catch(() => {});
      if (this.#newReview) return { review: this.#newReview };
      throw error;
    }
  }

  async takeBack(review) {
    try {
      await host.callTool("undo_change", { id: review.id });
    } catch (error) {
      await this.read();
      if (this.detail.reviews.some((each) => each.id === review.id)) throw error;
    }
  }

  get #newReview() {
    const known = new Set(this.#before.reviews.map((review) => review.id));
    const isMore = reviewCount(this.detail) > reviewCount(this.#before);
    return isMore ? this.detail.reviews.find((review) => !known.has(review.id)) : undefined;
  }

  #submission(score) {
    const hasFailed = score < SETTINGS.passScore;
    const history = `${reviewCount(this.#before)}-${this.#before.reviews[0]?.id ?? "first"}`;
    return {
      item_id: this.row.id,
      review_type: this.skill,
      score,
      context: "cards",
      response_time_ms: this.#answerMs,
      user_answer: this.answer?.isMisleading ? undefined : this.answer?.text,
      notes: this.answer?.isMisleading ? `Typed: ${this.answer.text}` : undefined,
      confused_with: hasFailed ? this.answer?.confusedWith : undefined,
      error_type: hasFailed ? this.answer?.errorType : undefined,
      // Every window that shows this question makes the same key, so the server takes one answer to it.
      idempotency_key: `cards-${this.row.id}-${history}`,
    };
  }
}

function reviewCount(detail) {
  return Object.values(detail.skills).reduce((sum, skill) => sum + skill.reviews, 0);
}
