"""The rows whose calls depend on earlier answers. Each scene gives the milliseconds of its timed calls."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .rpc import Call, Server
from .workload import BURST


class Scene(NamedTuple):
    row: str
    needed_tool: str
    play: Callable[[Server], Iterator[float]]


def _grade_cards(server: Server) -> Iterator[float]:
    """As the card page does: it reads the item again, in case another window has graded it, and then saves."""
    for row in server.call("get_due_reviews", {"limit": BURST, "include_not_due": True})["items"]:
        reading = server.timed(Call("get_item", {"item_id": row["id"]}))
        saving = server.timed(Call("submit_review", _grade_of(row, reading.answer)))
        yield reading.milliseconds + saving.milliseconds


def _grade_of(row: dict[str, Any], detail: dict[str, Any]) -> dict[str, Any]:
    review_count = sum(skill["reviews"] for skill in detail["skills"].values())
    return {
        "item_id": row["id"],
        "review_type": "recognition" if row["review_type"] == "recognition" else "recall",
        "score": 4,
        "context": "cards",
        "response_time_ms": 4000,
        "idempotency_key": f"cards-{row['id']}-{review_count}",
    }


def _import_list(server: Server) -> Iterator[float]:
    """It is taken back, because a repeat would have nothing to save."""
    imported = server.timed(Call("import_items", {"list": ["n1-kanji"]}))
    server.call("undo_change", {"id": imported.answer["change_id"]})
    yield imported.milliseconds


CARD = Scene("A card's grade, two calls", "show_cards", _grade_cards)
BUILT_IN_LIST = Scene("`import_items` of `n1-kanji`", "import_items", _import_list)
