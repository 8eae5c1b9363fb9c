"""The dashboard's table of items, each with its latest history, as compact rows for the page's script."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from japanese_learning_mcp import clock
from japanese_learning_mcp.errors import clip
from japanese_learning_mcp.models.terms import MEANING_FIELDS, SKILLS
from japanese_learning_mcp.services import views
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.examples import one_per_sentence
from japanese_learning_mcp.store.rows import Example, Item, Mistake
from japanese_learning_mcp.store.tables import EXAMPLES, MISTAKES
from japanese_learning_mcp.store.txn import Txn

_REVIEWS_SHOWN = 30
_MISTAKES_SHOWN = 5
_EXAMPLES_SHOWN = 3
_TEXT_WIDTH = 300
# Whole tables are read, and one scan and sort is quicker than following an index.
_ALL_LIVE = "NOT INDEXED WHERE withdrawn_by IS NULL"


@dataclass(slots=True)
class _Latest:
    """Newest first. Of reviews and mistakes it holds one more than is shown, to tell that there are more."""

    reviews: list[str] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)


def item_rows(txn: Txn, limit: int) -> list[dict[str, Any]]:
    """Items being learned come first, by date. A key whose value is empty is left out."""
    sql = """SELECT item FROM item_state
             ORDER BY status <> 'learning', status = 'archived', status = 'backlog', due_at IS NULL, due_at, item LIMIT ?"""
    shown = items.load_many(txn, txn.column(sql, (limit,)))
    latest = _latest_by_item(txn)
    return [_row(txn, item, latest[item.seq]) for item in shown]


def _latest_by_item(txn: Txn) -> Mapping[int, _Latest]:
    latest: dict[int, _Latest] = defaultdict(_Latest)
    for merged in txn.column("SELECT seq FROM items WHERE merged_into IS NOT NULL"):
        latest[merged] = latest[items.root_of(txn, merged)]
    sql = f"SELECT item, study_day, review_type, score FROM reviews {_ALL_LIVE} ORDER BY at DESC, seq DESC"
    for seq, day, review_type, score in txn.conn.execute(sql):
        reviews = latest[seq].reviews
        if len(reviews) <= _REVIEWS_SHOWN:
            reviews.append(f"{day} {review_type} {score}")
    for mistake in txn.scan(MISTAKES, f"{_ALL_LIVE} ORDER BY at DESC, seq DESC"):
        if mistake.item and not mistake.is_excused and len(latest[mistake.item].mistakes) <= _MISTAKES_SHOWN:
            latest[mistake.item].mistakes.append(mistake)
    for example in txn.scan(EXAMPLES, f"{_ALL_LIVE} ORDER BY seq DESC"):
        latest[example.item].examples.append(example)
    return latest


def _row(txn: Txn, item: Item, latest: _Latest) -> dict[str, Any]:
    state = item.state
    examples = one_per_sentence(latest.examples)
    due_day = None
    if state.status == "learning" and state.due_at:
        due_day = clock.study_day(state.due_at, txn.zone)
    row = {
        "expression": item.expression,
        "reading": item.reading,
        "meanings": _meanings(txn, item),
        "type": item.item_type,
        "level": item.jlpt_level,
        "status": state.status,
        "due": due_day,
        "mastery": [round(100 * state.mastery[skill]) for skill in SKILLS],
        "notes": _clipped(item.notes),
        "tags": [*item.tags, *filter(None, [item.source])],
        "reviews": ",".join(latest.reviews[:_REVIEWS_SHOWN]),
        "mistakes": list(map(_mistake_cells, latest.mistakes[:_MISTAKES_SHOWN])),
        "examples": list(map(_example_cells, examples[:_EXAMPLES_SHOWN])),
        "more": len(latest.reviews) > _REVIEWS_SHOWN
        or len(latest.mistakes) > _MISTAKES_SHOWN
        or len(examples) > _EXAMPLES_SHOWN,
    }
    return {name: value for name, value in row.items() if value}


def _meanings(txn: Txn, item: Item) -> list[list[str | None]]:
    """Each language and its meaning, the learner's own first."""
    names = dict.fromkeys((views.meaning_field(txn, item), *MEANING_FIELDS))
    return [[name.removeprefix("meaning_"), _clipped(item.value_of(name))] for name in names if item.has(name)]


def _mistake_cells(mistake: Mistake) -> list[str | None]:
    return _cells([mistake.study_day, mistake.problem_type, mistake.user_answer, mistake.expected_answer])


def _example_cells(example: Example) -> list[str | None]:
    return _cells([example.sentence, example.translation, example.source])


def _cells(texts: Iterable[str | None]) -> list[str | None]:
    return list(map(_clipped, texts))


def _clipped(text: str | None) -> str | None:
    return text and clip(text, _TEXT_WIDTH)
