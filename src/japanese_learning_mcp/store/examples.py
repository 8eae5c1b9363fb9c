"""An item's example sentences. A sentence that is stored several times is shown once."""

from collections.abc import Iterable

from japanese_learning_mcp.japanese.normalize import fold

from . import items
from .rows import Example
from .tables import EXAMPLES
from .txn import Txn, new_id


def add_example(txn: Txn, seq: int, sentence: str, translation: str | None, source: str) -> Example | None:
    """Store an example unless it is there already. A new translation supersedes the same sentence's old row."""
    same = same_example(txn, seq, sentence)
    if same is None:
        return txn.get(EXAMPLES, store_example(txn, seq, sentence, translation, source))
    if translation not in (None, same.translation):
        return txn.get(EXAMPLES, store_example(txn, seq, sentence, translation, same.source))
    # Like `edits.restate`: a second row, so that undoing the first does not lose a sentence that was sent again.
    values = {"sentence": same.sentence, "translation": same.translation, "source": same.source}
    txn.log_with_change("examples", {"id": new_id(), "item": seq, **values})
    return None


def store_example(txn: Txn, seq: int, sentence: str, translation: str | None, source: str) -> int:
    """Add a row whether or not the sentence is there, and return its seq."""
    return txn.append("examples", {"item": seq, "sentence": sentence, "translation": translation, "source": source})


def rows_of_example(txn: Txn, seq: int, sentence: str) -> list[Example]:
    """Each time that a sentence was stored, the newest first."""
    return [row for row in items.newest_rows(txn, EXAMPLES, seq) if fold(row.sentence) == fold(sentence)]


def same_example(txn: Txn, seq: int, sentence: str) -> Example | None:
    """The row that is shown for this sentence, if the item has it."""
    found = rows_of_example(txn, seq, sentence)
    return found[0] if found else None


def examples_of(txn: Txn, seq: int) -> list[Example]:
    """An item's examples as they are shown, the newest first."""
    return one_per_sentence(items.newest_rows(txn, EXAMPLES, seq))


def one_per_sentence(newest_first: Iterable[Example]) -> list[Example]:
    """The newest row of each sentence, newest first."""
    latest: dict[str, Example] = {}
    for row in newest_first:
        latest.setdefault(fold(row.sentence), row)
    return list(latest.values())
