"""The item filters that search, the queue and bulk updates share, as SQL over `item_state s`."""

from typing import NamedTuple

from japanese_learning_mcp.errors import quote
from japanese_learning_mcp.japanese.normalize import fold
from japanese_learning_mcp.models.arguments import ItemFilters

from . import keys
from .txn import Row, Txn, json_list

_NAMES_SUGGESTED = 10
# Past this many items a tag is cheaper to test row by row than to list.
_FEW_ITEMS = 2_000


class Filter(NamedTuple):
    sql: str = "1"
    parameters: tuple[object, ...] = ()

    def also(self, sql: str, *parameters: object) -> "Filter":
        return Filter(f"{self.sql} AND {sql}", (*self.parameters, *parameters))


def filter_for(txn: Txn, wanted: ItemFilters, status: str | None = None) -> Filter:
    only = Filter()
    for column, value in (("item_type", wanted.item_type), ("jlpt_level", wanted.jlpt_level), ("status", status)):
        if value:
            only = only.also(f"s.{column} = ?", value)
    for kind, name in _named(wanted):
        having = "FROM item_keys k WHERE k.kind = ? AND k.key = ?"
        is_common = txn.value(f"SELECT 1 {having} LIMIT 1 OFFSET {_FEW_ITEMS}", (kind, fold(name)))
        sql = f"EXISTS (SELECT 1 {having} AND k.item = s.item)" if is_common else f"s.item IN (SELECT k.item {having})"
        only = only.also(sql, kind, fold(name))
    return only


def unknown_name_warning(txn: Txn, wanted: ItemFilters) -> str | None:
    """A tutor in a new conversation cannot know what an earlier one called a story, so it is told."""
    for kind, name in _named(wanted):
        if not txn.first("SELECT 1 FROM item_keys WHERE kind = ? AND key = ?", (kind, fold(name))):
            sql = """SELECT key, max(item) FROM item_keys WHERE kind = ?1 GROUP BY key
                     ORDER BY instr(key, ?2) OR instr(?2, key) DESC, max(item) DESC LIMIT ?3"""
            nearest = txn.rows(sql, (kind, fold(name), _NAMES_SUGGESTED))
            known = ", ".join(quote(_as_written(txn.row("items", seq), key)) for key, seq in nearest)
            return f"No item has the {kind} {quote(name)}." + (f" The nearest and newest are {known}." if known else "")
    return None


def _as_written(item: Row, key: str) -> str:
    return next(
        (name for name in (*json_list(item["sources"]), *json_list(item["tags"])) if fold(name) == key),
        key,
    )


def _named(wanted: ItemFilters) -> list[tuple[str, str]]:
    return [(kind, name) for kind, name in ((keys.TAG, wanted.tag), (keys.SOURCE, wanted.source)) if name]
