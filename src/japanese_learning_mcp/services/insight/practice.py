"""A plan that makes talking, reading, listening or writing do the reviewing: `plan_practice`."""

from collections.abc import Iterator

from japanese_learning_mcp.models.practice import Activity, OpenRetry, Plan, PlanPractice, Target
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import confusions
from japanese_learning_mcp.services.study import due_reviews, retries, targets
from japanese_learning_mcp.services.study.queue import Queue, queue_at
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.filters import unknown_name_warning
from japanese_learning_mcp.store.rows import Mistake
from japanese_learning_mcp.store.txn import Txn

from . import contexts, knowledge

_RETRIES_SHOWN = 5
_NEW_SHOWN = 5
_QUIZ_SHOWN = 10
_FEW_KNOWN = 100
_HOW: dict[Activity, str] = {
    "conversation": (
        "Chat about something that the learner cares about. Ask questions that a target would naturally answer, one or "
        "two at a time, without saying it first."
    ),
    "reading": (
        "Write a short text that holds the targets, with no gloss or furigana on them. Then ask questions that can be "
        "answered only by understanding each one."
    ),
    "listening": (
        "Tell a short story that holds the targets: aloud, or else in kana only. Then ask questions that can be "
        "answered only by understanding each one."
    ),
    "writing": "Set a short writing task that calls for the targets. Describe the situation, and do not name them.",
}
_WHAT_COUNTS = (
    "Never show the list. A word is reviewed only if they produced it unprompted or showed that they understood it: "
    "score 4, or 3 if hesitant, 5 if effortless and natural. It fails if they needed a hint (2), got it wrong, could not "
    "find it, asked what it means or looked it up (1). A word that was only seen, repeated after you, or replaced by a "
    "good synonym gets no review. Do not round up."
)
_ONLY_UNDERSTOOD = "If you used a target first, whether they understood it is a recognition review."
_ABOUT_SLIPS = "Where a target has last_mistake or confused_with, set a new situation with the same trap."
_ABOUT_RETRIES = (
    "For each of the retries, lead them to say the same thing again without seeing either version. Skip those with "
    "right_today."
)
_ABOUT_NEW = (
    "Bring in the new_items along the way, and ask what each means. Record it as recognition: 4 if they knew it, "
    "or else teach it and score 1, so that it returns tomorrow."
)
_CLOSE = (
    'Close with one record_session, with context="conversation" for any activity: reviews (item_id, review_type, score, '
    "and for a failure user_answer, expected_answer, error_type), {retries}other slips as mistakes (activity_type, "
    "problem_type, user_answer, expected_answer), words that they asked about as items, and a summary."
)


def plan_practice(txn: Txn, sent: PlanPractice) -> Plan:
    """What to work into an activity, and how to run and grade it."""
    queue = queue_at(txn, txn.now, sent)
    chosen = targets.choose(txn, sent)
    due_count = queue.due_count()
    # As in the queue, nothing new is begun while much is due.
    new = items.load_many(txn, queue.new(_NEW_SHOWN) if due_count <= 2 * sent.limit else ())
    new = [item for item in new if item not in [each.item for each in chosen]]
    quiz = [due_reviews.queue_row(queue, item, "due", None) for item in queue.entries(queue.owed_a_quiz(_QUIZ_SHOWN))]
    learned = knowledge.learned_words(txn)
    plan: Plan = {
        "targets": [_target(queue, each) for each in chosen],
        "retries": [_retry(txn, mistake) for mistake in retries.open_mistakes(txn, _RETRIES_SHOWN)],
        "new_items": [views.brief(txn, item) for item in new] or None,
        "quiz": quiz or None,
        "quiz_count": queue.quiz_count(),
        "due_count": due_count,
        "new_count": queue.new_count(),
        "level": knowledge.level(learned),
        "steps": "",
        "warning": views.joined(
            [
                None if chosen else unknown_name_warning(txn, sent),
                due_reviews.chinese_warning(txn, [*new, *(each.item for each in chosen)]),
                due_reviews.give_away_warning(quiz),
                contexts.too_kind(txn),
            ]
        ),
    }
    plan["steps"] = "\n".join(_steps(sent.activity, plan, learned.total()))
    return plan


def _target(queue: Queue, chosen: targets.Chosen) -> Target:
    item = chosen.item
    mix_ups = confusions.open_confusions_of(queue.txn, item) if item.state.confused_at else []
    reason = chosen.reason
    # One slip is both a follow-up and a confusion, and the second says more.
    if mix_ups and reason == "follow_up":
        reason = "confusion"
    return {
        **views.brief(queue.txn, item),
        "review_type": chosen.skill,
        "reason": reason,
        "confused_with": mix_ups[0]["confused_with"] if mix_ups else None,
        "last_mistake": due_reviews.last_slip(queue, item),
    }


def _retry(txn: Txn, mistake: Mistake) -> OpenRetry:
    return {
        "mistake_id": mistake.id,
        "user_answer": mistake.user_answer,
        "expected_answer": mistake.expected_answer,
        "prompt": mistake.prompt,
        "explanation": mistake.explanation,
        "right_today": retries.was_right_today(txn, mistake) or None,
    }


def _steps(activity: Activity, plan: Plan, learned_count: int) -> Iterator[str]:
    yield (_HOW[activity] if plan["targets"] else "No item needs reviewing this way now, so choose the subject freely.")
    if learned_count < _FEW_KNOWN:
        yield f"Few words are on record, so {plan['level']} is a guess: begin simply, and follow how they answer."
    else:
        yield f"Keep the rest of your Japanese at {plan['level']} or easier."
    yield _WHAT_COUNTS
    if plan["targets"] and activity in ("conversation", "writing"):
        yield _ONLY_UNDERSTOOD
    if any(target["last_mistake"] or target["confused_with"] for target in plan["targets"]):
        yield _ABOUT_SLIPS
    if plan["retries"]:
        yield _ABOUT_RETRIES
    if plan["new_items"]:
        yield _ABOUT_NEW
    if plan["quiz_count"]:
        yield (
            f"{plan['quiz_count']:,} due item(s) have passed in conversation twice, and only a quiz can move them on. At "
            'the end, quiz those under quiz one by one in their review_type, and give those reviews context="quiz".'
        )
    yield _CLOSE.format(retries="retries (mistake_id, correct), " if plan["retries"] else "")
    planned = len(plan["targets"]) + len(plan["new_items"] or ()) + len(plan["quiz"] or ())
    if plan["due_count"] + plan["new_count"] > planned:
        yield "For the rest of what is due or new, offer another plan, show_cards, or a quiz with get_due_reviews."
