"""A query as several terms, and the order of the items that match them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from japanese_learning_mcp.japanese.normalize import bare, fold, kanji_in
from japanese_learning_mcp.store import text_index

MOST_TERMS = 10
TOO_MANY = f"Only the first {MOST_TERMS} terms were searched for."

_COMMAS = ",，﹐、､﹑"
_SEPARATOR = re.compile(rf"[\s{_COMMAS}]+")
_EDGE_PUNCTUATION = ";；.。!！?？\"'“”「」『』"
# Half of all English meanings hold one of these, so they would decide the order.
_LIGHT_WORDS = frozenset(("a", "an", "the", "to", "of", "or", "and"))


def has_several(query: str) -> bool:
    return _SEPARATOR.search(query) is not None


def trimmed(query: str) -> str:
    """The query without separators at its ends, unless it is nothing else."""
    return query.strip(_COMMAS + " \u3000") or query


def is_one_letter(term: str) -> bool:
    """Most items hold any one kana or letter, so `は が` would find はがき before either particle."""
    text = fold(bare(term))
    return len(text) == 1 and not kanji_in(text)


def terms_of(query: str) -> list[str]:
    """Each term once, in order. A query with no separator has none."""
    if not has_several(query):
        return []
    by_key: dict[str, str] = {}
    for part in _SEPARATOR.split(query):
        term = part.strip(_EDGE_PUNCTUATION)
        if re.search(r"\w", fold(term)):
            by_key.setdefault(text_index.searchable(term), term)
    weighty = [term for key, term in by_key.items() if key not in _LIGHT_WORDS]
    return weighty or list(by_key.values())


def in_turn(lists: Iterable[Sequence[int]]) -> Iterator[int]:
    """The first item of each list, then the second, so that a common term does not crowd out a rare one."""
    for row in zip_longest(*lists):
        yield from (seq for seq in row if seq is not None)
