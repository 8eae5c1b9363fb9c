"""Which saved item a row of a file is about."""

from japanese_learning_mcp.importers.parsed import Entry
from japanese_learning_mcp.japanese.normalize import fold, normalize_expression, starts_with_tilde
from japanese_learning_mcp.models.terms import MEANING_FIELDS, WORD_LIMIT
from japanese_learning_mcp.services.lookup import identity
from japanese_learning_mcp.services.state import derived
from japanese_learning_mcp.store import items, keys
from japanese_learning_mcp.store.item_edits import edit_item
from japanese_learning_mcp.store.rows import Item
from japanese_learning_mcp.store.txn import IN_LIST, Txn, as_json

AFFIX_LABEL = "（接尾）"


class Ambiguous(Exception):
    """Why a row cannot be given to one item."""


class ItemFinder:
    """To keep an affix apart from the plain word, it may relabel the entry or the saved item, and says so."""

    def __init__(self, txn: Txn) -> None:
        self.txn = txn
        self.warnings: list[str] = []

    def item_of(self, entry: Entry) -> Item | None:
        """The saved item, or None for a new one. Raises `Ambiguous`."""
        return self._owner_of_history(entry) or self._same_item(entry)

    def is_unknown(self, entry: Entry) -> bool:
        """Whether it is about no saved item, and shares no name with one. This never relabels anything."""
        names = [keys.name_key(entry.item_type, name) for name in (entry.expression, *entry.spellings)]
        if keys.first_named(self.txn, names, limit=1):
            return False
        try:
            return self.item_of(entry) is None
        except Ambiguous:
            return False

    def report(self) -> list[str]:
        """The warnings, as the import shows them."""
        return self.warnings

    def _owner_of_history(self, entry: Entry) -> Item | None:
        """A note imported before is known by its history, even if the learner has corrected the item since."""
        # Generated decks can repeat ids, so the item must also have been saved under this spelling once.
        for seq in self._holders_of_history(entry):
            holder = items.load(self.txn, seq)
            if holder.expression == entry.expression or entry.expression in self._former_spellings(holder):
                return holder
        return None

    def _former_spellings(self, item: Item) -> list[str]:
        sql = f"SELECT json_extract(patch, '$.expression') FROM edits WHERE target = 'items' AND target_seq {IN_LIST}"
        return self.txn.column(sql, (as_json(items.family(self.txn, item.seq)),))

    def _holders_of_history(self, entry: Entry) -> list[int]:
        seqs = []
        if entry.reviews:
            first = entry.reviews[0]
            sql = "SELECT item FROM reviews WHERE anki_id = ? AND anki_card = ? AND withdrawn_by IS NULL"
            seqs = self.txn.column(sql, (first.anki_id, first.card))
        elif entry.dates:
            sql = "SELECT item FROM anki_events WHERE anki_card = ? AND withdrawn_by IS NULL"
            seqs = self.txn.column(sql, (entry.dates[0].card,))
        if not seqs and entry.previews:
            # A preview that was mended away still tells whose it was.
            sql = """SELECT item FROM reviews JOIN items ON items.seq = item
                     WHERE anki_id = ? AND items.withdrawn_by IS NULL"""
            seqs = self.txn.column(sql, (entry.previews[0],))
        return sorted(set(seqs))

    def _same_item(self, entry: Entry) -> Item | None:
        is_word = entry.item_type == "vocabulary"
        is_affix = starts_with_tilde(entry.expression)
        if is_word and is_affix:
            labelled = self._named(entry, _with_label(entry.expression))
            if labelled:
                return labelled
        stored = self._named(entry, entry.expression)
        if stored is None:
            return self._named_by_further_spelling(entry) or self._saved_as_a_word(entry)
        same_name = normalize_expression(stored.expression) == normalize_expression(entry.expression)
        if is_word and same_name and is_affix != starts_with_tilde(stored.expression):
            self._tell_affix_apart(entry, stored)
            return None
        return stored

    def _named_by_further_spelling(self, entry: Entry) -> Item | None:
        for spelling in entry.spellings:
            stored = self._named(entry, spelling)
            if stored:
                return stored
        return None

    def _saved_as_a_word(self, entry: Entry) -> Item | None:
        """The first release took more lists of kana and kanji for words, and a repeat must not double them."""
        if not entry.is_type_guessed or entry.item_type not in ("kana", "kanji"):
            return None
        words = identity.named(self.txn, entry.expression, ["vocabulary"])
        return next((word for word in words if word.source == entry.source), None)

    def _named(self, entry: Entry, expression: str) -> Item | None:
        reading = entry.fields.get("reading")
        found = identity.named(self.txn, expression, [entry.item_type], reading)
        if entry.item_type == "vocabulary":
            found = identity.not_ruled_out(self.txn, found, reading)
        if len(found) > 1:
            found = [item for item in found if _share_a_meaning(entry, item)] or found
        if len(found) > 1 and not reading:
            raise Ambiguous(f"it has no reading, and fits {identity.describe(self.txn, found)}")
        return found[0] if found else None

    def _tell_affix_apart(self, entry: Entry, stored: Item) -> None:
        """～本 and 本 have one identity, so the affix gets a label, whichever of them came first."""
        entry_is_affix = starts_with_tilde(entry.expression)
        affix = entry.expression if entry_is_affix else stored.expression
        labelled = _with_label(affix)
        while self._named(entry, labelled):
            labelled += "*"
        self.warnings.append(f"{affix} is saved as {labelled}, to tell it from the plain word.")
        if entry_is_affix:
            entry.expression = labelled
        else:
            edit_item(self.txn, stored.seq, {"expression": labelled})
            derived.refresh(self.txn, [stored.seq])


def _share_a_meaning(entry: Entry, item: Item) -> bool:
    offered = {fold(entry.fields[name]) for name in MEANING_FIELDS if name in entry.fields}
    return any(fold(item.value_of(name) or "") in offered for name in MEANING_FIELDS)


def _with_label(affix: str) -> str:
    return affix[: WORD_LIMIT - len(AFFIX_LABEL)] + AFFIX_LABEL
