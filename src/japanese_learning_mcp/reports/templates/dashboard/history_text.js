// What a word's history says.
function listSection(title, rows) {
  return rows.length ? [make("h3", {}, title), make("ul", { className: "lines" }, ...rows)] : [];
}

function paragraph(text, className = "") {
  return text && make("p", { className: `prose ${className}` }, text);
}

function facts(item) {
  const next = nextReviewOf(item);
  return make(
    "p",
    { className: "tags" },
    tag(labels[stageOf(item)], ["waiting", "archived"].includes(stageOf(item)) ? "" : "good"),
    tag(labels[item.level] ?? item.level),
    tag(labels[item.type]),
    item.is_due ? tag(next, "warm") : tag(next && `${labels.next_review} · ${next}`),
    isLeech(item) && tag(labels.leech, "bad"),
    item.lapses > 0 && tag(counted("forgotten", item.lapses), "warm"),
  );
}

function masteryRow(skill, percent) {
  const name = make("span", {}, labels[skill]);
  if (percent === null) return make("li", {}, name, make("span", { className: "soft untested" }, labels.untested));
  const fill = percent > 0 && make("i", { className: "solid", style: `width: ${percent}%` });
  return make("li", {}, name, make("span", { className: "bar" }, fill), make("span", {}, `${percent}%`));
}

function direction(wanted, given, times) {
  const isHomograph = wanted.expression === given.expression;
  const name = (word) => (isHomograph ? `${word.expression}（${word.reading ?? labels[word.type]}）` : word.expression);
  const text = filled("taken_for", [], { wanted: name(wanted), given: name(given) });
  return times > 0 && make("p", { className: "direction" }, make("span", {}, text), tag(counted("times", times), "warm"));
}

function linkRow(item, link) {
  const saved = itemsBySeq.get(link.seq);
  const other = saved ?? { expression: link.expression, type: "not_saved" };
  const name = saved ? [wordButton(saved), readingOf(saved)] : [japanese(link.expression, "word"), soft(labels.not_saved)];
  return make(
    "li",
    {},
    make("div", { className: "slip" }, soft(labels[link.kind]), ...name),
    direction(item, other, link.times_taken),
    direction(other, item, link.times_given),
    paragraph(link.explanation),
  );
}

function answer(text, tone, mark, label) {
  const sign = make("span", { role: "img", ariaLabel: label }, mark);
  return text && make("span", { className: `answer ${tone}` }, sign, " ", japanese(text, "prose"));
}

function mistakeRow(mistake) {
  const wrong = answer(mistake.user_answer, "bad", "✕", labels.wrong);
  const right = answer(mistake.expected_answer, "good", "✓", labels.right);
  return make(
    "li",
    {},
    soft(`${dateOf(mistake.day)} · ${labels[mistake.problem_type]}`),
    paragraph(mistake.prompt),
    make("div", { className: "answers" }, wrong, right),
    paragraph(mistake.explanation, "soft"),
  );
}

function exampleRow(example) {
  const mark = example.source === "llm_generated" && tag(labels.model_written);
  return make("li", {}, japanese(example.sentence, "prose"), " ", mark, paragraph(example.translation, "soft"));
}

function reviewRow(review) {
  const [day, skill, score, context] = review.split(" ");
  const hasPassed = score >= data.passScore;
  const what = [labels[skill], labels[context]].filter(Boolean).join(" · ");
  return make(
    "li",
    { className: "review" },
    make("span", {}, soft(dateOf(day)), ` ${what}`),
    make("b", { className: hasPassed ? "good" : "bad" }, `${hasPassed ? "✓" : "✕"} ${score} / 5`),
  );
}

function historyOf(item) {
  const past = named("ItemHistory", item.history);
  const reviews = past.reviews.split(",").filter(Boolean);
  const parts = [
    ...meaningsOf(item).map((each) => paragraph(meaning(each))),
    facts(item),
    paragraph(item.notes),
    paragraph([...new Set([...item.tags, item.source])].filter(Boolean).join(" · "), "soft"),
    ...listSection(labels.links, past.links.map((values) => linkRow(item, named("ItemLink", values)))),
    ...listSection(labels.examples, past.examples.map((values) => exampleRow(named("ItemExample", values)))),
    ...listSection(labels.item_mistakes, past.mistakes.map((values) => mistakeRow(named("ItemMistake", values)))),
    make("h3", {}, labels.mastery),
    make("ul", { className: "meters" }, ...data.skills.map((skill, index) => masteryRow(skill, item.mastery[index]))),
    ...listSection(labels.reviews, reviews.map(reviewRow)),
    !reviews.length && paragraph(labels.no_reviews, "soft"),
    past.has_older && paragraph(labels.older_left_out, "soft"),
  ];
  return parts.filter(Boolean);
}
