"""Stored rows as the results that clients see."""

from typing import cast

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.japanese.normalize import normalize_expression
from japanese_learning_mcp.models import results
from japanese_learning_mcp.models.terms import FOLLOW_UP_SECONDS, MEANING_FIELDS, PASS_SCORE, SKILLS
from japanese_learning_mcp.store import items, keys, relations
from japanese_learning_mcp.store.items import Item
from japanese_learning_mcp.store.txn import Row, Txn, json_list

MASTERY_DIGITS = 6


def meaning_field(txn: Txn, item: Row) -> str:
    """The profile's language if the item has a meaning in it, else any that it has."""
    preferred = [f"meaning_{txn.profile['language']}"] if txn.profile["language"] else []
    return next((field for field in (*preferred, *MEANING_FIELDS) if item[field]), MEANING_FIELDS[0])


def meaning(txn: Txn, item: Row) -> str | None:
    return cast(str | None, item[meaning_field(txn, item)])


def mastery(item: Row) -> results.Mastery:
    return cast(results.Mastery, {skill: round(item[skill] or 0.0, MASTERY_DIGITS) for skill in SKILLS})


def name(item: Row) -> results.ItemName:
    return {"id": item["id"], "expression": item["expression"]}


def brief(txn: Txn, item: Row) -> results.ItemBrief:
    return {**name(item), "reading": item["reading"], "meaning": meaning(txn, item)}


def fields(item: Item) -> results.ItemFields:
    return {
        **name(item),
        "item_type": item["item_type"],
        "reading": item["reading"],
        "meaning_zh": item["meaning_zh"],
        "meaning_en": item["meaning_en"],
        "meaning_ja": item["meaning_ja"],
        "jlpt_level": item["jlpt_level"],
        "status": item["status"],
    }


def has_focus(txn: Txn, item: Item) -> bool:
    """A focus mark lasts until the next pass, and for 30 days at most."""
    if not item["focus_at"] or item["focus_at"] < txn.now - FOLLOW_UP_SECONDS:
        return False
    since = (review for review in items.newest_rows(txn, "reviews", item["seq"]) if review["at"] >= item["focus_at"])
    return not any(review["score"] >= PASS_SCORE and review["change"] > item["focus_change"] for review in since)


def full(txn: Txn, item: Item) -> results.FullItem:
    names = dict.fromkeys(name for member in items.members(txn, item["seq"]) for name in keys.names_of(member))
    return {
        **fields(item),
        "normalized_expression": normalize_expression(item["expression"]),
        "notes": item["notes"],
        "source": item["source"],
        "tags": json_list(item["tags"]),
        "spellings": list(names)[1:] or None,
        "focus": has_focus(txn, item) or None,
        "mastery": mastery(item),
        "next_due_at": iso(item["due_at"]),
        "created_at": iso(item["created_at"]),
        "updated_at": iso(item["updated_at"]),
    }


def example(row: Row) -> results.ExampleView:
    return {
        "id": row["id"],
        "sentence": row["sentence"],
        "translation": row["translation"],
        "source": row["source"],
        "verification": row["verification"],
    }


def review(row: Row) -> results.ReviewView:
    return {
        "id": row["id"],
        "review_type": row["review_type"],
        "score": row["score"],
        "response_time_ms": row["response_time_ms"],
        "error_type": row["error_type"],
        "user_answer": row["user_answer"],
        "notes": row["notes"],
        "reviewed_at": iso(row["at"]),
    }


def mistake(txn: Txn, row: Row) -> results.MistakeView:
    item = items.load(txn, row["item"]) if row["item"] else None
    other = items.load(txn, row["confused_item"]) if row["confused_item"] else None
    return {
        "id": row["id"],
        "item_id": item["id"] if item else None,
        "expression": item["expression"] if item else None,
        "activity_type": row["activity_type"],
        "problem_type": row["problem_type"],
        "prompt": row["prompt"],
        "user_answer": row["user_answer"],
        "expected_answer": row["expected_answer"],
        "explanation": row["explanation"],
        "confused_with": other["expression"] if other else row["confused_text"],
        "source": row["source"],
        "occurred_at": iso(row["at"]),
    }


def relation(txn: Txn, row: Row) -> results.RelationView:
    start, end = relations.ends(txn, row)
    return {
        "id": row["id"],
        "relation_type": row["relation_type"],
        "from_item_id": start["id"],
        "from_expression": start["expression"],
        "to_item_id": end["id"],
        "to_expression": end["expression"],
        "explanation": row["explanation"],
    }


def relations_of(txn: Txn, seq: int, limit: int | None = None) -> list[results.RelationView]:
    return [relation(txn, row) for row in list(relations.by_identity(txn, seq).values())[:limit]]


def session(row: Row) -> results.SessionView:
    return {"id": row["id"], "summary": row["summary"], "next_steps": row["next_steps"], "occurred_at": iso(row["at"])}


def profile(txn: Txn) -> results.ProfileView:
    stored = txn.profile
    return {
        "language": stored["language"],
        "target_level": stored["target_level"],
        "exam_date": stored["exam_date"],
        "timezone": txn.zone_name,
        "scheduler": stored["scheduler"],
        "desired_retention": stored["desired_retention"],
        "new_per_day": stored["new_per_day"],
        "notes": json_list(stored["notes"]),
    }


def archived_warning(*written: Item | None) -> str | None:
    archived = [item["expression"] for item in written if item and item["status"] == "archived"]
    if not archived:
        return None
    return (
        f'{" and ".join(archived)}: archived, so not in the queue. upsert_item with status="learning" brings it back.'
    )
