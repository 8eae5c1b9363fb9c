"""The dashboard's table of items, each with its latest history."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo

from japanese_learning_mcp import clock
from japanese_learning_mcp.errors import clip
from japanese_learning_mcp.models.dashboard import ItemExample, ItemHistory, ItemLink, ItemMistake, TableRow
from japanese_learning_mcp.models.terms import SKILLS, Stage, Status
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.examples import one_per_sentence
from japanese_learning_mcp.store.rows import Example, Mistake, json_list
from japanese_learning_mcp.store.tables import EXAMPLES, MISTAKES, Table
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

_REVIEWS_SHOWN = 30
_MISTAKES_SHOWN = 5
_EXAMPLES_SHOWN = 3
_TEXT_WIDTH = 300
# Whole tables are read, and one scan and sort is quicker than following an index.
_ALL_LIVE = "NOT INDEXED WHERE withdrawn_by IS NULL"


@dataclass(slots=True)
class _Stored:
    """What the table needs of an item. Loading thousands of them whole would take twice as long."""

    seq: int
    expression: str
    reading: str | None
    meaning_zh: str | None
    meaning_en: str | None
    meaning_ja: str | None
    notes: str | None
    source: str | None
    tags_json: str | None
    item_type: str
    jlpt_level: str
    names: str
    status: Status
    stage: Stage
    lapses: int
    due_at: int | None
    is_left_out: bool
    mastery: str


_PERCENT_OR_DASH = "CASE WHEN s.{0}_score IS NULL AND s.{0} = 0 THEN '-' ELSE CAST(round(100 * s.{0}) AS INTEGER) END"
_STORED = Table(
    "items",
    _Stored,
    {
        **{name: f"s.{name}" for name in ("status", "stage", "lapses", "due_at", "is_left_out")},
        "names": "(SELECT words FROM search_text WHERE item = s.item)",
        "mastery": " || ' ' || ".join(map(_PERCENT_OR_DASH.format, SKILLS)),
    },
)


@dataclass(slots=True)
class _Latest:
    """Newest first. Of reviews and mistakes it holds one more than is shown, to tell that there are more."""

    reviews: list[str] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)


def item_rows(txn: Txn, limit: int, needed: Iterable[int], links: Mapping[int, list[ItemLink]]) -> list[TableRow]:
    """Items being learned come first, by date. Past `limit` come the `needed` ones, and those that have links."""
    order = "status <> 'learning', status = 'archived', status = 'backlog', is_left_out, due_at IS NULL, due_at, item"
    first = txn.column(f"SELECT item FROM item_state ORDER BY {order} LIMIT ?", (limit,))
    clauses = f"JOIN item_state s ON s.item = items.seq WHERE seq {IN_LIST} ORDER BY {order}"
    latest = _latest_by_item(txn)
    zone = txn.zone
    rows = []
    for item in txn.scan(_STORED, clauses, (as_json([*first, *needed, *links]),)):
        history = _history(latest[item.seq], links.get(item.seq, []))
        rows.append(_row(item, history, txn.now, zone))
    return rows


def _latest_by_item(txn: Txn) -> Mapping[int, _Latest]:
    latest: dict[int, _Latest] = defaultdict(_Latest)
    for merged in txn.column("SELECT seq FROM items WHERE merged_into IS NOT NULL"):
        latest[merged] = latest[items.root_of(txn, merged)]
    sql = f"""SELECT item, study_day || ' ' || review_type || ' ' || score || coalesce(' ' || context, '')
              FROM reviews {_ALL_LIVE} ORDER BY at DESC, seq DESC"""
    for seq, review in txn.conn.execute(sql):
        reviews = latest[seq].reviews
        if len(reviews) <= _REVIEWS_SHOWN:
            reviews.append(review)
    for mistake in txn.scan(MISTAKES, f"{_ALL_LIVE} ORDER BY at DESC, seq DESC"):
        if mistake.item and not mistake.is_excused and len(latest[mistake.item].mistakes) <= _MISTAKES_SHOWN:
            latest[mistake.item].mistakes.append(mistake)
    for example in txn.scan(EXAMPLES, f"{_ALL_LIVE} ORDER BY seq DESC"):
        latest[example.item].examples.append(example)
    return latest


def _row(item: _Stored, history: ItemHistory, now: int, zone: tzinfo) -> TableRow:
    is_learning = item.status == "learning"
    due_at = item.due_at if is_learning and not item.is_left_out else None
    return TableRow(
        seq=item.seq,
        expression=item.expression,
        reading=item.reading,
        meaning_zh=_clipped(item.meaning_zh),
        meaning_en=_clipped(item.meaning_en),
        meaning_ja=_clipped(item.meaning_ja),
        notes=_clipped(item.notes),
        source=_clipped(item.source),
        tags=json_list(item.tags_json),
        names=item.names,
        type=item.item_type,
        level=item.jlpt_level,
        status=item.status,
        stage="fresh" if item.stage == "failed" else item.stage,
        lapses=item.lapses,
        due_day=None if due_at is None else clock.study_day(due_at, zone),
        is_due=due_at is not None and due_at <= now,
        is_reviewed_elsewhere=is_learning and bool(item.is_left_out),
        mastery=[None if percent == "-" else int(percent) for percent in item.mastery.split()],
        history=history,
    )


def _history(latest: _Latest, links: list[ItemLink]) -> ItemHistory:
    examples: Sequence[Example] = latest.examples
    if len(examples) > 1:
        examples = one_per_sentence(examples)
    return ItemHistory(
        reviews=",".join(latest.reviews[:_REVIEWS_SHOWN]),
        mistakes=list(map(_mistake, latest.mistakes[:_MISTAKES_SHOWN])),
        examples=list(map(_example, examples[:_EXAMPLES_SHOWN])),
        links=links,
        has_older=len(latest.reviews) > _REVIEWS_SHOWN
        or len(latest.mistakes) > _MISTAKES_SHOWN
        or len(examples) > _EXAMPLES_SHOWN,
    )


def _mistake(mistake: Mistake) -> ItemMistake:
    texts = (mistake.prompt, mistake.user_answer, mistake.expected_answer, mistake.explanation)
    return ItemMistake(mistake.study_day, mistake.problem_type, *map(_clipped, texts))


def _example(example: Example) -> ItemExample:
    return ItemExample(clip(example.sentence, _TEXT_WIDTH), _clipped(example.translation), example.source)


def _clipped(text: str | None) -> str | None:
    return text and clip(text, _TEXT_WIDTH)
