"""The item filters that search, the queue and bulk updates share, as SQL over `item_state s`."""

from typing import NamedTuple

from japanese_learning_mcp.errors import quote
from japanese_learning_mcp.japanese.normalize import fold
from japanese_learning_mcp.models.arguments import ItemFilters

from . import keys
from .rows import ItemRow
from .tables import ITEMS
from .txn import IN_LIST, Txn, as_json

_NAMES_SUGGESTED = 10
# Past this many items a tag is cheaper to test row by row than to list.
_FEW_ITEMS = 2_000
_WITH_KEY = "FROM item_keys k WHERE k.kind = ? AND k.key = ?"


class Filter(NamedTuple):
    """A condition for a WHERE clause, with its parameters. The default lets everything through."""

    sql: str = "1"
    parameters: tuple[object, ...] = ()

    def also(self, sql: str, *parameters: object) -> "Filter":
        """This filter, narrowed by one more condition."""
        return Filter(f"{self.sql} AND {sql}", (*self.parameters, *parameters))


EVERYTHING = Filter()


def filter_for(txn: Txn, wanted: ItemFilters, status: str | None = None) -> Filter:
    """The filter that a call's arguments ask for."""
    only = EVERYTHING
    for column, value in (("item_type", wanted.item_type), ("jlpt_level", wanted.jlpt_level), ("status", status)):
        if value:
            only = only.also(f"s.{column} = ?", value)
    common: list[keys.Key] = []
    for kind, name in _named(wanted):
        key = fold(name)
        if txn.value(f"SELECT 1 {_WITH_KEY} LIMIT 1 OFFSET {_FEW_ITEMS}", (kind, key)):
            common.append((kind, key))
        else:
            only = only.also(f"s.item IN (SELECT k.item {_WITH_KEY})", kind, key)
    if len(common) == 2:
        # A common tag and a common source may still have few items in common.
        sql = f"SELECT k.item {_WITH_KEY} INTERSECT SELECT k.item {_WITH_KEY} ORDER BY 1 LIMIT {_FEW_ITEMS + 1}"
        with_both = txn.column(sql, (*common[0], *common[1]))
        if len(with_both) <= _FEW_ITEMS:
            return only.also(f"s.item {IN_LIST}", as_json(with_both))
    for kind, key in common:
        only = only.also(f"EXISTS (SELECT 1 {_WITH_KEY} AND k.item = s.item)", kind, key)
    return only


def unknown_name_warning(txn: Txn, wanted: ItemFilters) -> str | None:
    """A tutor in a new conversation cannot know what an earlier one called a story, so it is told."""
    for kind, name in _named(wanted):
        if txn.exists(f"SELECT 1 {_WITH_KEY}", (kind, fold(name))):
            continue
        warning = f"No item has the {kind} {quote(name)}."
        nearest = _nearest_names(txn, kind, name)
        if nearest:
            warning += f" The nearest and newest are {', '.join(map(quote, nearest))}."
        return warning
    return None


def lies_under(name: str, path: str) -> bool:
    """Whether the filter `path` matches this tag or source."""
    return f"{fold(name)}::".startswith(f"{fold(path)}::")


def _nearest_names(txn: Txn, kind: str, name: str) -> list[str]:
    sql = """SELECT key, max(item) FROM item_keys WHERE kind = ?1 GROUP BY key
             ORDER BY instr(key, ?2) OR instr(?2, key) DESC, max(item) DESC LIMIT ?3"""
    nearest = txn.rows(sql, (kind, fold(name), _NAMES_SUGGESTED))
    return [_as_written(txn.get(ITEMS, seq), key) for key, seq in nearest]


def _as_written(item: ItemRow, key: str) -> str:
    for name in (*item.sources, *item.tags):
        if fold(name) == key:
            return name
    return key


def _named(wanted: ItemFilters) -> list[tuple[str, str]]:
    return [(kind, name) for kind, name in ((keys.TAG, wanted.tag), (keys.SOURCE, wanted.source)) if name]
