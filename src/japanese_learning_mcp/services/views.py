"""Stored rows as the results that clients see."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from japanese_learning_mcp.clock import iso
from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.japanese.normalize import has_japanese, normalize_expression
from japanese_learning_mcp.models import results
from japanese_learning_mcp.models.terms import MEANING_FIELDS, ItemType, JlptLevel, Language, Skill, Status
from japanese_learning_mcp.store import items, relations
from japanese_learning_mcp.store.focus import has_focus
from japanese_learning_mcp.store.rows import Example, Item, ItemRow, Mistake, Relation, Review, Session
from japanese_learning_mcp.store.txn import Txn

_MASTERY_DIGITS = 6


@dataclass(slots=True)
class Wording:
    """The part of an item that says which word it is. Each column read costs time, so lists read no more."""

    seq: int
    id: str
    item_type: ItemType
    expression: str
    reading: str | None
    meaning_zh: str | None
    meaning_en: str | None
    meaning_ja: str | None


Worded = Wording | ItemRow


@cache
def meaning_fields(language: Language | None) -> tuple[str, ...]:
    """In the order in which a learner with this language would have them."""
    return tuple(sorted(MEANING_FIELDS, key=lambda field: field != f"meaning_{language}"))


def meaning_field(txn: Txn, item: Worded) -> str:
    """The profile's language if the item has a meaning in it, else any that it has."""
    for field in meaning_fields(txn.profile.language):
        if getattr(item, field):
            return field
    return MEANING_FIELDS[0]


def meaning(txn: Txn, item: Worded) -> str | None:
    """The one meaning that is shown to this learner."""
    text: str | None = getattr(item, meaning_field(txn, item))
    return text


def skill_mastery(item: Item, skill: Skill) -> float:
    return round(item.state.mastery[skill], _MASTERY_DIGITS)


def mastery(item: Item) -> results.Mastery:
    return rounded_mastery(item.state.mastery)


def rounded_mastery(values: Mapping[Skill, float]) -> results.Mastery:
    return {
        "recognition": round(values["recognition"], _MASTERY_DIGITS),
        "recall": round(values["recall"], _MASTERY_DIGITS),
        "listening": round(values["listening"], _MASTERY_DIGITS),
        "speaking": round(values["speaking"], _MASTERY_DIGITS),
        "usage": round(values["usage"], _MASTERY_DIGITS),
    }


def name(item: ItemRow) -> results.ItemName:
    return {"id": item.id, "expression": item.expression}


def brief(txn: Txn, item: Worded) -> results.ItemBrief:
    return {"id": item.id, "expression": item.expression, "reading": item.reading, "meaning": meaning(txn, item)}


def fields(item: Worded, level: JlptLevel, status: Status) -> results.ItemFields:
    return {
        "id": item.id,
        "expression": item.expression,
        "item_type": item.item_type,
        "reading": item.reading,
        "meaning_zh": item.meaning_zh,
        "meaning_en": item.meaning_en,
        "meaning_ja": item.meaning_ja,
        "jlpt_level": level,
        "status": status,
    }


def full(txn: Txn, item: Item) -> results.FullItem:
    names: list[str] = []
    for member in items.members(txn, item.seq):
        names += member.names
    _, *spellings = dict.fromkeys(names)
    return {
        **fields(item, item.jlpt_level, item.state.status),
        "normalized_expression": normalize_expression(item.expression),
        "notes": item.notes,
        "source": item.source,
        "tags": item.tags,
        "spellings": spellings or None,
        "focus": has_focus(txn, item) or None,
        "version": items.version_of(txn, item.seq),
        "mastery": mastery(item),
        "next_due_at": iso(item.state.due_at),
        "created_at": iso(item.created_at),
        "updated_at": iso(item.updated_at),
    }


def example(row: Example) -> results.ExampleView:
    return {
        "id": row.id,
        "sentence": row.sentence,
        "translation": row.translation,
        "source": row.source,
        "verification": row.verification,
    }


def review(row: Review) -> results.ReviewView:
    return {
        "id": row.id,
        "review_type": row.review_type,
        "score": row.score,
        "response_time_ms": row.response_time_ms,
        "error_type": row.error_type,
        "user_answer": row.user_answer,
        "notes": row.notes,
        "context": row.context,
        "reviewed_at": iso(row.at),
    }


def mistake(txn: Txn, row: Mistake) -> results.MistakeView:
    """Without `confused_with`, which has to be looked up. `confusions.mistake_view` adds it."""
    view: results.MistakeView = {
        "id": row.id,
        "item_id": None,
        "expression": None,
        "activity_type": row.activity_type,
        "problem_type": row.problem_type,
        "prompt": row.prompt,
        "user_answer": row.user_answer,
        "expected_answer": row.expected_answer,
        "explanation": row.explanation,
        "confused_with": None,
        "source": row.source,
        "occurred_at": iso(row.at),
        "affected": True if row.is_excused else None,
    }
    if row.item:
        item = items.name_of(txn, row.item)
        view["item_id"] = item.id
        view["expression"] = item.expression
    return view


def relation(txn: Txn, row: Relation) -> results.RelationView:
    start, end = relations.ends(txn, row)
    return {
        "id": row.id,
        "relation_type": row.relation_type,
        "from_item_id": start.id,
        "from_expression": start.expression,
        "to_item_id": end.id,
        "to_expression": end.expression,
        "explanation": row.explanation,
    }


def relations_of(txn: Txn, seq: int, limit: int | None = None) -> list[results.RelationView]:
    """An item's relations: those with an explanation first, and then the newest."""
    shown = list(relations.by_link(txn, seq).values())[:limit]
    return [relation(txn, row) for row in shown]


def session(row: Session) -> results.SessionView:
    return {"id": row.id, "summary": row.summary, "next_steps": row.next_steps, "occurred_at": iso(row.at)}


def profile(txn: Txn) -> results.ProfileView:
    stored = txn.profile
    return {
        "language": stored.language,
        "target_level": stored.target_level,
        "exam_date": stored.exam_date,
        "timezone": txn.zone_name,
        "scheduler": stored.scheduler,
        "desired_retention": stored.desired_retention,
        "new_per_day": stored.new_per_day,
        "skills": list(stored.skills),
        "external_sources": stored.external_sources,
        "notes": stored.notes,
    }


def archived_warning(*written: Item | None) -> str | None:
    """A warning if any of the items that a call wrote to is archived."""
    archived = [item.expression for item in written if item and item.state.status == "archived"]
    if not archived:
        return None
    return (
        f'{" and ".join(archived)}: archived, so not in the queue. upsert_item with status="learning" brings it back.'
    )


def dictionary_warning(text: str) -> str | None:
    """A warning if the text is Japanese and had to be matched without the dictionary."""
    if has_japanese(text) and not dictionary.available():
        return dictionary.MISSING
    return None


def joined(sentences: Iterable[str | None]) -> str | None:
    """The sentences that there are, each once, as one text."""
    return " ".join(dict.fromkeys(filter(None, sentences))) or None
