// The cards of one call of show_cards: which come next, and which have been graded.

const LARGEST_PAGE = 100;
// How many other cards stand between teaching a word and asking it.
const TEACHING_GAP = 3;

/** New words come last in the queue. When they are few, some reviews move behind them to fill the gap. */
function withRoomToTeach(rows) {
  const first = rows.findIndex((row) => row.reason === "new" || row.reason === "backlog");
  const lacking = TEACHING_GAP + 1 - (rows.length - first);
  if (first < 0 || lacking <= 0) return rows;
  const cut = Math.max(0, first - lacking);
  return [...rows.slice(0, cut), ...rows.slice(first), ...rows.slice(cut, first)];
}

function drillOf(args) {
  return args.review_type?.trim().toLowerCase();
}

class Sitting {
  #args;
  #opening;
  #skipped = new Set();
  waiting = [];
  roundSize = 0;
  // Each has an `item` and its `review`. Those given since the page loaded have their `card`, and can be undone.
  grades = [];
  warnings = new Set();
  // The latest answer of get_due_reviews, with the rows that may still be asked.
  queue;

  /** `opening` is the result of show_cards, or nothing if the host did not pass it on. */
  constructor(args, opening) {
    this.#args = { ...args };
    this.#opening = opening;
    // No card tests all five skills.
    if (drillOf(args) === "mixed") delete this.#args.review_type;
  }

  get card() {
    return this.waiting[0];
  }

  get isLimited() {
    return Number(this.#args.limit) > 0;
  }

  get missed() {
    return this.grades.filter((grade) => grade.review.score < SETTINGS.passScore);
  }

  get canUndo() {
    const last = this.grades.at(-1);
    return Boolean(last?.card) && last.review.context === "cards" && !this.card?.isPractice;
  }

  /** Unknown where the queue also lists items that are not due now. */
  get waitingCount() {
    const { as_of, include_not_due } = this.#args;
    return as_of || include_not_due ? undefined : this.queue.due_count + this.queue.new_count;
  }

  /** Whether a card may still be listed once it is graded. In a drill it may have tested another skill. */
  get #listsGradedItems() {
    const { as_of, include_not_due, review_type } = this.#args;
    return Boolean(as_of || include_not_due || review_type);
  }

  get #limit() {
    return this.isLimited ? Number(this.#args.limit) : SETTINGS.roundSize;
  }

  /** The first round, or after a reload what is left of it. */
  async begin() {
    await this.readQueue();
    const planned = this.#opening?.item_ids ?? [];
    const mayBeGraded = planned.filter((id) => this.#listsGradedItems || !this.#isUntouched(id));
    const found = await Promise.all(mayBeGraded.map((id) => this.#earlierGrade(id)));
    this.grades = found.filter(Boolean);
    if (!this.grades.length) return this.deal();
    await this.readQueue({ withoutGraded: true });
    this.deal(planned.length - this.grades.length);
    this.roundSize += this.grades.length;
  }

  /** A grade would have given it a date after the opening. */
  #isUntouched(id) {
    const row = this.queue.items.find((each) => each.id === id);
    return Boolean(row) && (!row.due_at || row.due_at <= this.#opening.opened_at);
  }

  async #earlierGrade(id) {
    // An item may have been erased since.
    const detail = await host.callTool("get_item", { item_id: id }).catch(() => undefined);
    const review = detail && cardReviewSince(detail, this.#opening.opened_at);
    return review && { item: detail.item, review };
  }

  async readQueue({ withoutGraded = this.#listsGradedItems } = {}) {
    const graded = new Set(withoutGraded ? this.grades.map((grade) => grade.item.id) : []);
    const limit = Math.min(this.#limit + graded.size + this.#skipped.size, LARGEST_PAGE);
    const queue = await host.callTool("get_due_reviews", { ...this.#args, limit });
    const isWanted = (row) => !this.#skipped.has(row.id) && !graded.has(row.id);
    this.queue = { ...queue, items: queue.items.filter(isWanted) };
  }

  deal(size = this.#limit) {
    const isDrill = Boolean(this.#args.review_type);
    const rows = withRoomToTeach(this.queue.items.slice(0, size));
    this.#setRound(rows.map((row) => new Card(row, isDrill)));
  }

  get canPractise() {
    return this.missed.some((grade) => grade.card);
  }

  dealMissed() {
    const cards = new Map(this.missed.filter((grade) => grade.card).map((grade) => [grade.item.id, grade.card]));
    this.#setRound([...cards.values()].map((card) => card.forPractice()));
  }

  #setRound(cards) {
    this.waiting = cards;
    this.roundSize = cards.length;
  }

  /** Makes the first waiting card ready to show, passing over those that were graded elsewhere meanwhile. */
  async openNext() {
    while (this.card && !this.card.isOpen) {
      await (this.card.detail && this.card.lacksChinese ? this.card.read() : this.card.readIfStale());
      if (this.#isGradedAlready(this.card)) this.skip();
      else if (this.card.hasLeftTheQueue) this.#drop();
      else await this.card.open();
    }
    // A failure here shows when that card's turn comes.
    this.waiting[1]?.readIfStale().catch(() => {});
  }

  #isGradedAlready(card) {
    if (!this.#opening || !this.#listsGradedItems) return false;
    return Boolean(cardReviewSince(card.detail, this.#opening.opened_at));
  }

  skip() {
    this.#skipped.add(this.card.row.id);
    this.#drop();
  }

  #drop() {
    this.waiting.shift();
    this.roundSize -= 1;
  }

  taught() {
    const card = this.waiting.shift();
    card.isTaught = true;
    // The last few are taught together, or the very last would be asked as soon as it was shown.
    const isNearTheEnd = this.waiting.length < 2 * TEACHING_GAP;
    this.waiting.splice(isNearTheEnd ? this.waiting.length : TEACHING_GAP, 0, card);
  }

  /** The card stays until the server has its grade. */
  async grade(score) {
    const card = this.card;
    const result = await card.grade(score);
    this.waiting.shift();
    this.grades.push({ card, item: card.item, review: result.review });
    if (result.warning) this.warnings.add(result.warning);
    return result;
  }

  practised(isRight) {
    const card = this.waiting.shift();
    if (!isRight) this.waiting.push(card.forPractice());
  }

  async undo() {
    const { card, review } = this.grades.at(-1);
    await card.takeBack(review);
    this.grades.pop();
    this.waiting.unshift(card);
    this.roundSize = Math.max(this.roundSize, this.waiting.length);
  }

  stop() {
    this.waiting = [];
  }
}
