"""An item's example sentences. A sentence that is stored several times is shown once."""

from collections.abc import Iterable

from japanese_learning_mcp.japanese.normalize import fold

from . import items
from .txn import Row, Txn, new_id


def add_example(txn: Txn, seq: int, sentence: str, translation: str | None, source: str) -> Row | None:
    """Store an example unless it is there already. A new translation supersedes the same sentence's old row."""
    same = same_example(txn, seq, sentence)
    if same and translation in (None, same["translation"]):
        # Like `edits.restate`: a second row, so that undoing the first does not lose a sentence that was sent again.
        values = {column: same[column] for column in ("sentence", "translation", "source")}
        txn.log_with_change("examples", {"id": new_id(), "item": seq, **values})
        return None
    return txn.row("examples", store_example(txn, seq, sentence, translation, same["source"] if same else source))


def store_example(txn: Txn, seq: int, sentence: str, translation: str | None, source: str) -> int:
    return txn.append("examples", {"item": seq, "sentence": sentence, "translation": translation, "source": source})


def rows_of_example(txn: Txn, seq: int, sentence: str) -> list[Row]:
    """Each time that a sentence was stored, the newest first."""
    return [row for row in items.newest_rows(txn, "examples", seq) if fold(row["sentence"]) == fold(sentence)]


def same_example(txn: Txn, seq: int, sentence: str) -> Row | None:
    return next(iter(rows_of_example(txn, seq, sentence)), None)


def examples_of(txn: Txn, seq: int) -> list[Row]:
    return one_per_sentence(items.newest_rows(txn, "examples", seq))


def one_per_sentence(newest_first: Iterable[Row]) -> list[Row]:
    """The newest row of each sentence, newest first."""
    latest: dict[str, Row] = {}
    for row in newest_first:
        latest.setdefault(fold(row["sentence"]), row)
    return list(latest.values())
