"""Which saved item a row of a built-in list is about. The learner may have it from a deck that spells it otherwise."""

from japanese_learning_mcp.importers.parsed import Entry, Parsed
from japanese_learning_mcp.japanese import dictionary, variants
from japanese_learning_mcp.japanese.normalize import (
    bare,
    kanji_in,
    normalize_expression,
    readings_conflict,
    spellings_in,
    starts_with_tilde,
)
from japanese_learning_mcp.services.lookup import matching
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.txn import Txn
from japanese_learning_mcp.syllabus import glosses, words

from .entry_identity import ItemFinder

_RELABELLED_SHOWN = 3


def finder_for(txn: Txn, parsed: Parsed) -> ItemFinder:
    return ListedItemFinder(txn) if parsed.is_built_in else ItemFinder(txn)


class ListedItemFinder(ItemFinder):
    """It merges nothing: a row whose word is saved in another spelling only makes no second item."""

    def __init__(self, txn: Txn) -> None:
        super().__init__(txn)
        self._last_saved_before = txn.count("SELECT max(seq) FROM items")

    def item_of(self, entry: Entry) -> Item | None:
        if entry.item_type == "grammar":
            return super().item_of(entry) or self._same_pattern(entry)
        if entry.item_type != "vocabulary":
            return super().item_of(entry)
        namesake = self._named(entry, entry.expression)
        # The lists write a counter or a suffix without the tilde that most decks give it.
        if namesake and starts_with_tilde(namesake.expression) and _mean_alike(namesake, entry):
            return namesake
        stored = super().item_of(entry)
        if stored is None:
            return self._in_another_spelling(entry)
        return None if _is_rarer_homograph(entry, stored) else stored

    def report(self) -> list[str]:
        others = len(self.warnings) - _RELABELLED_SHOWN
        if others <= 0:
            return self.warnings
        return [*self.warnings[:_RELABELLED_SHOWN], f"Affixes that got such a label besides these: {others:,}."]

    def _same_pattern(self, entry: Entry) -> Item | None:
        """A row may list several forms of a pattern, and a deck only one. A label tells of another sense."""
        for spelling in spellings_in(entry.expression):
            for item in self._saved_before(matching.by_spelling(self.txn, spelling)):
                has_label = "(" in normalize_expression(item.expression + entry.expression)
                if item.item_type == "grammar" and not has_label:
                    return item
        return None

    def _saved_before(self, seqs: list[int]) -> list[Item]:
        return items.load_many(self.txn, [seq for seq in dict.fromkeys(seqs) if seq <= self._last_saved_before])

    def _in_another_spelling(self, entry: Entry) -> Item | None:
        if not self._last_saved_before:
            return None
        found = matching.by_spelling(self.txn, entry.expression)
        found += matching.by_spelling(self.txn, entry.expression + "する")
        found += matching.by_reading(self.txn, _sound(entry).split("、")[0])
        found += matching.by_variant(self.txn, entry.expression, entry.fields.get("reading"))
        for item in self._saved_before(found):
            if _is_free_word(item, entry) and _is_respelling(item, entry):
                return item
        return None


def _sound(entry: Entry) -> str:
    return entry.fields.get("reading") or entry.expression


def _mean_alike(item: Item, entry: Entry) -> bool:
    return bool(item.meaning_en) and glosses.overlap(item.meaning_en or "", entry.fields["meaning_en"])


def _is_rarer_homograph(entry: Entry, stored: Item) -> bool:
    """A 人 that was saved with no reading is ひと, whichever list comes first."""
    listed = words.readings_by_expression().get(entry.expression)
    if stored.reading or not listed:
        return False
    return readings_conflict(_sound(entry), listed[0])


def _is_free_word(item: Item, entry: Entry) -> bool:
    """Whether it is a word that sounds like the row, and that no other row of the lists is about."""
    if item.item_type not in ("vocabulary", "phrase") or starts_with_tilde(item.expression):
        return False
    if readings_conflict(item.reading, _sound(entry)):
        return False
    word = bare(item.expression)
    listed = words.readings_by_expression().get(word, [])
    return word == entry.expression or all(readings_conflict(item.reading, reading) for reading in listed)


def _is_respelling(item: Item, entry: Entry) -> bool:
    word = bare(item.expression)
    if word.removesuffix("する") == entry.expression:
        return True
    if variants.kanji_agree(word, entry.expression) and _mean_alike(item, entry):
        return True
    if not matching.is_variant(entry.expression, entry.fields.get("reading"), item):
        return False
    if kanji_in(word) and kanji_in(entry.expression):
        return True
    # はし may be 橋 or 箸, so with no meaning to go by, the dictionary must know only one word of that sound.
    in_kana = entry.expression if kanji_in(word) else word
    return len(dictionary.standard_spellings(in_kana)) == 1
