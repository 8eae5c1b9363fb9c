"""Saved items that mean the same, so that asking for one by its meaning may rightly bring the other."""

from itertools import islice

from japanese_learning_mcp.japanese import meanings
from japanese_learning_mcp.japanese.normalize import bare
from japanese_learning_mcp.models.results import ItemBrief
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.views import Worded
from japanese_learning_mcp.store import text_index
from japanese_learning_mcp.store.filters import Filter
from japanese_learning_mcp.store.tables import Table
from japanese_learning_mcp.store.txn import Txn

_MOST_COMPARED = 30
_VERB_ENDINGS = tuple("うくぐすつぬぶむる")
_CANDIDATES = Table("items", views.Wording)


def also_fitting(txn: Txn, item: Worded, limit: int) -> list[ItemBrief]:
    """An item's rivals. Those found by the meaning that is shown come first, and the shortest of them first."""
    others = Filter("s.item <> ? AND s.status <> 'archived'", (item.seq,))
    found: list[int] = []
    for field in views.meaning_fields(txn.profile.language):
        glosses = meanings.glosses_of(getattr(item, field))
        if glosses:
            found += text_index.find_gloss(txn, text_index.searchable(glosses[0].text), others, _MOST_COMPARED)
    candidates = (txn.get(_CANDIDATES, seq) for seq in dict.fromkeys(found))
    fitting = (other for other in candidates if is_rival(txn, item, other))
    return [views.brief(txn, other) for other in islice(fitting, limit)]


def is_rival(txn: Txn, asked: Worded, other: Worded) -> bool:
    """Whether `other` is a right answer to the meaning that this learner is shown for `asked`."""
    # The question says whether it wants a word, a pattern, a kanji or a kana.
    if asked.item_type != other.item_type and not {asked.item_type, other.item_type} <= {"vocabulary", "phrase"}:
        return False
    for field in views.meaning_fields(txn.profile.language):
        ours = getattr(asked, field)
        theirs = getattr(other, field)
        # Listed words get their Chinese one by one, so the other may have only its English yet.
        if ours and theirs:
            if are_verb_and_noun(ours, asked.expression, theirs, other.expression):
                return False
            return meanings.also_fits(ours, theirs)
    return False


def are_verb_and_noun(meaning: str, expression: str, other_meaning: str, other_expression: str) -> bool:
    """合う is "to match", and 試合 a "match". Either may come first."""
    if _is_verb_and_noun(meaning, other_meaning, other_expression):
        return True
    return _is_verb_and_noun(other_meaning, meaning, expression)


def _is_verb_and_noun(first: str, second: str, second_expression: str) -> bool:
    if not first.lower().startswith("to "):
        return False
    may_be_verb = second.lower().startswith("to ") or bare(second_expression).endswith(_VERB_ENDINGS)
    return not may_be_verb
