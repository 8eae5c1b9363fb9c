"""Turning one item, confusion or mistake into questions, the most fitting first."""

from collections.abc import Iterable, Iterator

from japanese_learning_mcp.errors import clip
from japanese_learning_mcp.japanese.furigana import without_furigana
from japanese_learning_mcp.models.results import Confusion
from japanese_learning_mcp.models.terms import ITEM_TYPES, Skill
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import identity
from japanese_learning_mcp.services.lookup.spotting import Spotter
from japanese_learning_mcp.store.examples import examples_of
from japanese_learning_mcp.store.rows import Item, Mistake
from japanese_learning_mcp.store.txn import Txn

from . import choices, corrections, gaps, kana, recall, recognition
from .fairness import Draft
from .lexicon import Lexicon
from .words import Word, word_from

_MOST_EXAMPLES = 5
_NOTE_WIDTH = 300
# Paper can test neither listening nor speaking. The key names the skill of the question that was asked.
_KINDS_BY_SKILL: dict[str, tuple[str, ...]] = {
    "recognition": ("reading", "meaning", "word", "gap"),
    "listening": ("reading", "meaning", "word", "gap"),
    "recall": ("word", "gap", "reading", "meaning"),
    "speaking": ("gap", "word", "reading", "meaning"),
    "usage": ("gap", "word", "reading", "meaning"),
}
# A pass ends the follow-up, so it must not come from a question that steps around the slip.
_KINDS_BY_PROBLEM = {
    "meaning": ("meaning", "word", "gap"),
    "reading": ("reading",),
    "pronunciation": ("reading",),
}


class Exercises:
    def __init__(self, txn: Txn) -> None:
        self._txn = txn
        self._spotter = Spotter(txn)
        self._lexicon = Lexicon(txn)

    def for_item(self, item: Item, skill: Skill, slip: Mistake | None = None) -> Iterator[Draft]:
        """Every kind of question that the item allows, beginning with those that suit the slip or else the skill."""
        word = self._lexicon.word_of(item)
        kinds = _KINDS_BY_SKILL[skill]
        if slip and slip.problem_type in _KINDS_BY_PROBLEM:
            fitting = _KINDS_BY_PROBLEM[slip.problem_type]
            if any(self._is_possible(kind, item, word) for kind in fitting):
                kinds = fitting
        for kind in kinds:
            yield from self._about(item, self._of_kind(kind, item, word))

    def for_confusion(self, item: Item, confusion: Confusion) -> Iterator[Draft]:
        """Choices between the item and the word that it was taken for."""
        word = self._lexicon.word_of(item)
        rule = self._rule_between(item, confusion["confused_with_id"])
        other = self._taken_for(confusion, word)
        salt = item.id + self._txn.today
        drafts = choices.choice_questions(self._lexicon, word, other, self._gaps(item, word), salt)
        for question, secrets in self._about(item, drafts):
            yield Draft(question._replace(note=" · ".join(filter(None, [question.note, rule]))), secrets)

    def for_mistake(self, mistake: Mistake, item: Item | None) -> Iterator[Draft]:
        """The learner's own sentence to correct, if the sheet can say what was wanted."""
        if item is None:
            for question, secrets in self._about(None, corrections.correction_questions(self._lexicon, mistake, None)):
                yield Draft(question._replace(mistake_id=mistake.id), secrets)
        # A kanji or a kana is only ever recognised or recalled.
        elif not item.is_character and mistake.problem_type not in ("reading", "pronunciation"):
            word = self._lexicon.word_of(item)
            yield from self._about(item, corrections.correction_questions(self._lexicon, mistake, word))

    def _of_kind(self, kind: str, item: Item, word: Word) -> Iterator[Draft]:
        if item.is_kana:
            if kind == "meaning":
                yield from kana.sound_questions(word)
            elif kind == "word":
                yield from kana.kana_questions(self._lexicon, word)
        elif kind == "reading":
            yield from recognition.reading_questions(self._lexicon, word)
        elif kind == "meaning":
            yield from recognition.meaning_questions(self._lexicon, word, self._sentences(item))
        elif kind == "word":
            yield from recall.word_questions(self._lexicon, word)
        else:
            for gap in self._gaps(item, word):
                yield from gaps.gap_questions(self._lexicon, word, gap)

    def _is_possible(self, kind: str, item: Item, word: Word) -> bool:
        return any(not draft.tells_itself for draft in self._of_kind(kind, item, word))

    def _about(self, item: Item | None, drafts: Iterable[Draft]) -> Iterator[Draft]:
        for question, secrets in drafts:
            if item:
                question = question._replace(reference=self._reference(item), item_type=item.item_type)
            note = clip(question.note, _NOTE_WIDTH) if question.note else None
            yield Draft(question._replace(note=note), secrets)

    def _gaps(self, item: Item, word: Word) -> list[gaps.Gap]:
        # Cut out of a compound, a kanji no longer has the meaning that the hint gives.
        if item.is_character:
            return []
        examples = examples_of(self._txn, item.seq)[:_MOST_EXAMPLES]
        return list(gaps.gaps_in(self._spotter, item.seq, word, examples))

    def _sentences(self, item: Item) -> list[str]:
        sentences = [without_furigana(each.sentence) for each in examples_of(self._txn, item.seq)[:_MOST_EXAMPLES]]
        return [sentence for sentence in sentences if len(sentence) <= gaps.LONGEST_SENTENCE]

    def _taken_for(self, confusion: Confusion, word: Word) -> Word:
        if confusion["confused_with_id"]:
            return self._lexicon.word_of(identity.resolve(self._txn, confusion["confused_with_id"]))
        return word_from(word.item_type, [confusion["confused_with"]], None, None, None)

    def _rule_between(self, item: Item, other_id: str | None) -> str | None:
        for link in views.relations_of(self._txn, item.seq):
            if link["explanation"] and other_id in (link["from_item_id"], link["to_item_id"]):
                return clip(link["explanation"], _NOTE_WIDTH)
        return None

    def _reference(self, item: Item) -> str:
        """The shortest name that a tool will take for this item alone."""
        namesakes = identity.named(self._txn, item.expression, ITEM_TYPES)
        same_type = [other for other in namesakes if other.item_type == item.item_type]
        reference = item.expression
        words = [other for other in namesakes if not other.is_character]
        # A character's bare name would pass to a word that is saved after the sheet is printed.
        if item.is_character or len(words) > len(same_type):
            reference = f"{item.item_type}:{reference}"
        if len(same_type) > 1 and item.reading:
            reference += f"[{item.reading}]"
        return reference
