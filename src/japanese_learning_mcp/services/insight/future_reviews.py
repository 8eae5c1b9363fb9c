"""Reviews that are dated after now. They show that the computer's clock was wrong then, or is wrong now."""

from japanese_learning_mcp.clock import ALLOWED_LEAD, iso
from japanese_learning_mcp.errors import clip
from japanese_learning_mcp.invocation import command_line
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.rows import Review
from japanese_learning_mcp.store.tables import REVIEWS
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

_NAMED = 10
_MOST_CHECKED = 3 * _NAMED
_NAME_WIDTH = 20
_IN_THE_FUTURE = "INDEXED BY reviews_by_day WHERE study_day >= ? AND withdrawn_by IS NULL AND at > ?"


def warning(txn: Txn) -> str | None:
    """For the tutor: the items whose date still follows from such a review."""
    # A review later today moves a date by hours at most, and leaving those out spares reading today's.
    sql = f"""SELECT item FROM reviews {_IN_THE_FUTURE} AND study_day > ?3
              AND seq = (SELECT max(seq) FROM reviews own WHERE own.item = reviews.item AND own.withdrawn_by IS NULL)
              LIMIT {_MOST_CHECKED}"""
    roots = dict.fromkeys(items.root_of(txn, seq) for seq in txn.column(sql, (*_bounds(txn), txn.today)))
    # An item that it was merged with may have been reviewed since.
    names = [_name(txn, seq) for seq in roots if _was_last_reviewed_in_the_future(txn, seq)]
    if not names:
        return None
    return (
        "Some items were last reviewed after now, so the computer's clock was wrong then or is wrong now: "
        f"{', '.join(names[:_NAMED])}{' and more' if names[_NAMED:] else ''}. Ask the learner for today's date. "
        "If the clock is right now, review these items again, which corrects their dates."
    )


def listed(txn: Txn) -> str | None:
    """For `doctor`: the reviews themselves, with the ids that undo takes."""
    count = txn.count(f"SELECT count(*) FROM reviews {_IN_THE_FUTURE}", _bounds(txn))
    if not count:
        return None
    reviews = txn.select(REVIEWS, f"{_IN_THE_FUTURE} ORDER BY study_day DESC LIMIT {_NAMED}", _bounds(txn))
    return (
        f"reviews dated in the future: {count:,}, such as {'; '.join(_described(txn, review) for review in reviews)}. "
        f"It is now {iso(txn.now)} by this computer's clock; if that is wrong, correct it. Otherwise an item's next "
        f"review corrects its date, and `{command_line('undo', 'ID')}` takes such a review back."
    )


def _bounds(txn: Txn) -> tuple[str, int]:
    return txn.today, txn.now + ALLOWED_LEAD


def _was_last_reviewed_in_the_future(txn: Txn, seq: int) -> bool:
    sql = f"SELECT at FROM reviews WHERE item {IN_LIST} AND withdrawn_by IS NULL ORDER BY seq DESC LIMIT 1"
    return txn.count(sql, (as_json(items.family(txn, seq)),)) > txn.now + ALLOWED_LEAD


def _name(txn: Txn, seq: int) -> str:
    return clip(items.name_of(txn, seq).expression, _NAME_WIDTH)


def _described(txn: Txn, review: Review) -> str:
    return f"{_name(txn, review.item)} at {iso(review.at)} ({review.id})"
