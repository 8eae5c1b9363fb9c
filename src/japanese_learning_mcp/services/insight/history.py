"""Looking back: one item in full, and past mistakes and sessions."""

from collections import Counter
from functools import partial

from japanese_learning_mcp import clock
from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.japanese import dictionary, passage
from japanese_learning_mcp.japanese.normalize import fold, has_japanese
from japanese_learning_mcp.models.arguments import GetItem, SearchHistory
from japanese_learning_mcp.models.results import MistakeView
from japanese_learning_mcp.models.terms import PAGE_SIZE, SKILLS, Skill
from japanese_learning_mcp.models.tutor_results import HistoryPage, ItemDetail, SkillView
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import confusions, identity, rivals
from japanese_learning_mcp.services.review_service import skills_of
from japanese_learning_mcp.store import items, keys
from japanese_learning_mcp.store.examples import examples_of
from japanese_learning_mcp.store.filters import Filter
from japanese_learning_mcp.store.findings import REAL_MISTAKE
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.tables import MISTAKES, REVIEWS, SESSIONS, R, Table
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

_RECENT = 10
_SEARCHED_TEXT = {
    "mistakes": (
        "prompt",
        "user_answer",
        "expected_answer",
        "explanation",
        "source",
        "confused_text",
        "(SELECT expression FROM items WHERE items.seq = item)",
        "(SELECT expression FROM items WHERE items.seq = confused_item)",
    ),
    "sessions": ("summary", "next_steps"),
}
_CHANGES_TO_ITEMS = f"""
    SELECT change FROM reviews WHERE item {IN_LIST}
    UNION SELECT change FROM mistakes WHERE item {IN_LIST}
    UNION SELECT change FROM edits WHERE target = 'items' AND target_seq {IN_LIST}"""


def get_item(txn: Txn, sent: GetItem) -> ItemDetail:
    """One item with its skills, examples, links and latest history."""
    item = identity.resolve(txn, sent.item_id)
    reviews = items.newest_rows(txn, REVIEWS, item.seq)
    mistakes = items.newest_rows(txn, MISTAKES, item.seq, _RECENT + 1)
    examples = examples_of(txn, item.seq)
    relations = views.relations_of(txn, item.seq, PAGE_SIZE + 1)
    mix_ups = confusions.confusions_around(txn, item)
    tested = Counter(skill for review in reviews for skill in skills_of(review.review_type))
    has_older_events = max(len(reviews), len(mistakes)) > _RECENT
    return {
        "item": views.full(txn, item),
        "skills": {skill: _skill_state(item, skill, tested[skill]) for skill in SKILLS},
        "lapses": item.state.lapses,
        "examples": list(map(views.example, examples[:PAGE_SIZE])),
        "relations": relations[:PAGE_SIZE],
        "confusions": mix_ups[:PAGE_SIZE],
        "also_fits": rivals.also_fitting(txn, item, PAGE_SIZE) or None,
        "homographs": [views.brief(txn, other) for other in _homographs(txn, item)] or None,
        "mistakes": [confusions.mistake_view(txn, mistake) for mistake in mistakes[:_RECENT]],
        "reviews": list(map(views.review, reviews[:_RECENT])),
        "has_more": has_older_events or max(len(examples), len(relations), len(mix_ups)) > PAGE_SIZE,
    }


def _homographs(txn: Txn, item: Item) -> list[Item]:
    # Nearly every item is alone under its name, and need not be loaded again.
    if keys.find(txn, keys.NAME, [keys.name_key(item.item_type, item.expression)]) == [item.seq]:
        return []
    return [other for other in identity.named(txn, item.expression, [item.item_type]) if other.seq != item.seq]


def _skill_state(item: Item, skill: Skill, reviews: int) -> SkillView:
    return {
        "mastery": views.skill_mastery(item, skill),
        "reviews": reviews,
        "last_score": item.state.skill_score[skill],
        "next_due_at": iso(item.state.skill_due_at[skill]),
    }


def search_history(txn: Txn, sent: SearchHistory) -> HistoryPage:
    """One page of mistakes and one of sessions, the newest first."""
    since = clock.parse_bound("since", sent.since, txn.zone) if sent.since else 0
    mistakes_only = sessions_only = Filter("withdrawn_by IS NULL AND at >= ?", (since,))
    if sent.item_id:
        item = identity.resolve(txn, sent.item_id)
        family = as_json(items.family(txn, item.seq))
        by_text = as_json([mistake.seq for mistake in confusions.naming_by_text(txn, item)])
        about_it = f"(item {IN_LIST} OR confused_item {IN_LIST} OR seq {IN_LIST})"
        mistakes_only = mistakes_only.also(about_it, family, family, by_text)
        sessions_only = sessions_only.also(f"change IN ({_CHANGES_TO_ITEMS})", family, family, family)
    if sent.activity_type:
        mistakes_only = mistakes_only.also("activity_type = ?", sent.activity_type)
    if sent.problem_type:
        mistakes_only = mistakes_only.also("problem_type = ?", sent.problem_type)
    if sent.query:
        txn.conn.create_function("holds_query", 1, partial(_holds, fold(sent.query), _inflected_word(sent.query)))
    mistakes = _page(txn, MISTAKES, mistakes_only, sent)
    asks_for_mistakes_only = sent.activity_type or sent.problem_type
    sessions = [] if asks_for_mistakes_only else _page(txn, SESSIONS, sessions_only, sent)
    return {
        "mistakes": [confusions.mistake_view(txn, mistake) for mistake in mistakes[: sent.limit]],
        "sessions": list(map(views.session, sessions[: sent.limit])),
        "has_more": max(len(mistakes), len(sessions)) > sent.limit,
    }


def recent_mistakes(txn: Txn, limit: int) -> list[MistakeView]:
    mistakes = txn.select(MISTAKES, f"WHERE {REAL_MISTAKE} ORDER BY at DESC, seq DESC LIMIT ?", (limit,))
    return [confusions.mistake_view(txn, mistake) for mistake in mistakes]


def _page(txn: Txn, table: Table[R], only: Filter, sent: SearchHistory) -> list[R]:
    if sent.query:
        text = " || ' ' || ".join(f"coalesce({column}, '')" for column in _SEARCHED_TEXT[table.name])
        only = only.also(f"holds_query({text})")
    clauses = f"WHERE {only.sql} ORDER BY at DESC, seq DESC LIMIT ? OFFSET ?"
    return txn.select(table, clauses, (*only.parameters, sent.limit + 1, sent.offset))


def _inflected_word(query: str) -> str | None:
    """The dictionary form, if the query is one verb or adjective. That is then found in any form."""
    if not has_japanese(query):
        return None
    tokens = list(dictionary.tokenize(query))
    if not tokens or passage.end_of_endings(tokens, 0) != len(query):
        return None
    if tokens[0].part_of_speech.is_verb or tokens[0].part_of_speech.is_i_adjective:
        return passage.headword(tokens[0])
    return None


def _holds(needle: str, word: str | None, text: str) -> bool:
    return needle in fold(text) or (word is not None and passage.mentions(text, word))
