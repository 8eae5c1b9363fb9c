"""Looking back: one item in full, and past mistakes and sessions."""

from collections.abc import Callable, Sequence

from japanese_learning_mcp import clock
from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.japanese import dictionary, passage
from japanese_learning_mcp.japanese.normalize import fold, has_japanese
from japanese_learning_mcp.models.arguments import GetItem, SearchHistory
from japanese_learning_mcp.models.results import MistakeView
from japanese_learning_mcp.models.terms import PAGE_SIZE, SKILLS
from japanese_learning_mcp.models.tutor_results import History, ItemDetail, SkillState
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import confusions, identity
from japanese_learning_mcp.services.review_service import skills_of
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.examples import examples_of
from japanese_learning_mcp.store.filters import Filter
from japanese_learning_mcp.store.items import Item
from japanese_learning_mcp.store.txn import IN_LIST, Row, Txn, as_json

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


def get_item(txn: Txn, sent: GetItem) -> ItemDetail:
    item = identity.resolve(txn, sent.item_id)
    reviews = items.newest_rows(txn, "reviews", item["seq"])
    mistakes = items.newest_rows(txn, "mistakes", item["seq"], _RECENT + 1)
    examples = examples_of(txn, item["seq"])
    relations = views.relations_of(txn, item["seq"], PAGE_SIZE + 1)
    mix_ups = confusions.confusions_around(txn, item)
    return {
        "item": views.full(txn, item),
        "skills": {skill: _skill_state(item, skill, reviews) for skill in SKILLS},
        "lapses": item["lapses"],
        "examples": [views.example(row) for row in examples[:PAGE_SIZE]],
        "relations": relations[:PAGE_SIZE],
        "confusions": mix_ups[:PAGE_SIZE],
        "mistakes": [views.mistake(txn, row) for row in mistakes[:_RECENT]],
        "reviews": [views.review(row) for row in reviews[:_RECENT]],
        "has_more": max(len(reviews), len(mistakes)) > _RECENT
        or max(len(examples), len(relations), len(mix_ups)) > PAGE_SIZE,
    }


def _skill_state(item: Item, skill: str, reviews: Sequence[Row]) -> SkillState:
    return {
        "mastery": round(item[skill], views.MASTERY_DIGITS),
        "reviews": sum(skill in skills_of(review["review_type"]) for review in reviews),
        "last_score": item[f"{skill}_score"],
        "next_due_at": iso(item[f"{skill}_due_at"]),
    }


def search_history(txn: Txn, sent: SearchHistory) -> History:
    since = clock.parse_bound("since", sent.since, txn.zone) if sent.since else 0
    mistakes_only = sessions_only = Filter("withdrawn_by IS NULL AND at >= ?", (since,))
    if sent.item_id:
        family = as_json(items.family(txn, identity.resolve(txn, sent.item_id)["seq"]))
        mistakes_only = mistakes_only.also(f"(item {IN_LIST} OR confused_item {IN_LIST})", family, family)
        changes = " UNION ".join(
            f"SELECT change FROM {table} WHERE item {IN_LIST}" for table in ("reviews", "mistakes")
        )
        changes += f" UNION SELECT change FROM edits WHERE target = 'items' AND target_seq {IN_LIST}"
        sessions_only = sessions_only.also(f"change IN ({changes})", family, family, family)
    for column, value in (("activity_type", sent.activity_type), ("problem_type", sent.problem_type)):
        if value:
            mistakes_only, sessions_only = mistakes_only.also(f"{column} = ?", value), Filter("0")
    mistakes, sessions = _page(txn, "mistakes", mistakes_only, sent), _page(txn, "sessions", sessions_only, sent)
    return {
        "mistakes": [views.mistake(txn, row) for row in mistakes[: sent.limit]],
        "sessions": [views.session(row) for row in sessions[: sent.limit]],
        "has_more": max(len(mistakes), len(sessions)) > sent.limit,
    }


def _page(txn: Txn, table: str, only: Filter, sent: SearchHistory) -> list[Row]:
    if sent.query:
        txn.conn.create_function("holds_query", 1, _finder(sent.query))
        text = " || ' ' || ".join(f"coalesce({column}, '')" for column in _SEARCHED_TEXT[table])
        only = only.also(f"holds_query({text})")
    sql = f"SELECT * FROM {table} WHERE {only.sql} ORDER BY at DESC, seq DESC LIMIT ? OFFSET ?"
    return txn.rows(sql, (*only.parameters, sent.limit + 1, sent.offset))


def _finder(query: str) -> Callable[[str], bool]:
    """A test for the query as it is written, or, if it is one verb or adjective, in any form."""
    needle, word = fold(query), None
    tokens = list(dictionary.tokenize(query)) if has_japanese(query) else []
    if tokens and tokens[0].part_of_speech[0] in ("動詞", "形容詞") and passage.end_of_endings(tokens, 0) == len(query):
        word = passage.headword(tokens[0])
    return lambda text: needle in fold(text) or (word is not None and passage.mentions(text, word))


def recent_mistakes(txn: Txn, limit: int) -> list[MistakeView]:
    sql = "SELECT * FROM mistakes WHERE withdrawn_by IS NULL ORDER BY at DESC, seq DESC LIMIT ?"
    return [views.mistake(txn, row) for row in txn.rows(sql, (limit,))]
