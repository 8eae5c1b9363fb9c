"""Where the learner keeps going wrong."""

from japanese_learning_mcp.clock import DAY
from japanese_learning_mcp.models.terms import LEECH_LAPSES
from japanese_learning_mcp.models.tutor_results import Leech, MistakePattern, PassiveItem, WeakPoints
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import confusions
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.txn import Row, Txn

_PATTERN_SECONDS = 90 * DAY
_PATTERN_MISTAKES = 200


def weak_points(txn: Txn, limit: int = 5) -> WeakPoints:
    return {
        "confusions": confusions.open_confusions(txn, limit),
        "mistake_patterns": _mistake_patterns(txn)[:limit],
        "leeches": leeches(txn, limit),
        "passive_items": _passive_items(txn, limit),
    }


def _mistake_patterns(txn: Txn) -> list[MistakePattern]:
    """Recent mistakes by type. The example is the latest that has the learner's own words."""
    sql = """
        SELECT problem_type, count(*) AS count, coalesce(max(CASE WHEN answered THEN seq END), max(seq)) AS example
        FROM (SELECT seq, problem_type, user_answer IS NOT NULL AS answered FROM mistakes INDEXED BY mistakes_by_time
              WHERE at >= ? AND withdrawn_by IS NULL ORDER BY at DESC LIMIT ?)
        GROUP BY problem_type ORDER BY count DESC, example DESC LIMIT 8"""
    return [_pattern(txn, row) for row in txn.rows(sql, (txn.now - _PATTERN_SECONDS, _PATTERN_MISTAKES))]


def _pattern(txn: Txn, group: Row) -> MistakePattern:
    mistake = views.mistake(txn, txn.row("mistakes", group["example"]))
    return {
        "problem_type": group["problem_type"],
        "count": group["count"],
        "example": {
            "expression": mistake["expression"],
            "user_answer": mistake["user_answer"],
            "expected_answer": mistake["expected_answer"],
            "explanation": None if mistake["user_answer"] else mistake["explanation"] or mistake["prompt"],
        },
    }


def leeches(txn: Txn, limit: int) -> list[Leech]:
    sql = f"""SELECT item FROM item_state INDEXED BY state_leech
              WHERE status = 'learning' AND lapses >= {LEECH_LAPSES} ORDER BY lapses DESC LIMIT ?"""
    return [{**views.name(item), "lapses": item["lapses"]} for item in items.load_many(txn, txn.column(sql, (limit,)))]


def _passive_items(txn: Txn, limit: int) -> list[PassiveItem]:
    sql = "SELECT item FROM item_state WHERE passive_gap IS NOT NULL ORDER BY passive_gap DESC LIMIT ?"
    return [
        {
            **views.name(item),
            "recognition": round(item["recognition"], 2),
            "production": round(item["recognition"] - item["passive_gap"], 2),
        }
        for item in items.load_many(txn, txn.column(sql, (limit,)))
    ]
