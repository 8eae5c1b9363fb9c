"""Turning one item, confusion or mistake into questions, the most fitting first."""

import zlib
from collections.abc import Callable, Iterator

from japanese_learning_mcp.errors import clip
from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.japanese.normalize import TILDES, bare, kanji_in, normalize_expression
from japanese_learning_mcp.models.records import Question
from japanese_learning_mcp.models.results import Confusion
from japanese_learning_mcp.models.terms import ITEM_TYPES
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import identity
from japanese_learning_mcp.services.lookup.spotting import Occurrence, Spotter
from japanese_learning_mcp.store import text_index
from japanese_learning_mcp.store.examples import examples_of
from japanese_learning_mcp.store.filters import Filter
from japanese_learning_mcp.store.items import Item
from japanese_learning_mcp.store.txn import Row, Txn, joined

GAP = "＿＿＿＿"
_LONGEST_SENTENCE = 120
_LONGEST_FRAGMENT = 4
_CUE_WIDTH = 100
_KINDS_BY_SKILL = {
    "recognition": ("reading", "meaning", "gap", "word"),
    "listening": ("reading", "meaning", "gap", "word"),
    "recall": ("word", "gap", "reading", "meaning"),
    "speaking": ("gap", "word", "reading", "meaning"),
    "usage": ("gap", "word", "reading", "meaning"),
}


class Exercises:
    def __init__(self, txn: Txn) -> None:
        self.txn, self.spotter = txn, Spotter(txn)

    def for_item(self, item: Item, skill: str) -> Iterator[Question]:
        makers: dict[str, Callable[[Item], Iterator[Question]]] = {
            "reading": self._reading,
            "meaning": self._meaning,
            "word": self._word,
            "gap": self._gap,
        }
        for kind in _KINDS_BY_SKILL[skill]:
            yield from makers[kind](item)

    def for_confusion(self, item: Item, confusion: Confusion) -> Iterator[Question]:
        if bare(item["expression"]) == bare(confusion["confused_with"]):
            return
        # A tilde on one choice alone would point to it.
        pair = tuple(word.lstrip(TILDES) for word in (item["expression"], confusion["confused_with"]))
        # The order must not tell, and must not change between two printings.
        choices = tuple(sorted(pair, key=lambda word: zlib.crc32((word + item["id"] + self.txn.today).encode())))
        links = views.relations_of(self.txn, item["seq"])
        rules = (
            r["explanation"] for r in links if confusion["confused_with_id"] in (r["from_item_id"], r["to_item_id"])
        )
        note = next(filter(None, rules), None)
        # The two choices are hint enough when the meaning would give the answer away.
        for question in (*self._gap(item), *self._gap(item, hinted=False), *self._word(item)):
            form = question.answer if question.answer != item["expression"] else question.note
            yield question._replace(kind="choice", choices=choices, answer=pair[0], note=joined([form, note]))

    def for_mistake(self, mistake: Row, item: Item | None) -> Iterator[Question]:
        wrong, right = mistake["user_answer"], mistake["expected_answer"]
        if not wrong or not right or max(len(wrong), len(right)) > _LONGEST_SENTENCE:
            return
        if item and right in (item["reading"], views.meaning(self.txn, item)) and right != item["expression"]:
            return
        # One wrong word says nothing of what was wanted.
        is_bare_word = item is not None and bare(right) == bare(item["expression"])
        hint = mistake["prompt"] or (self._cue(item) if item and is_bare_word else None)
        if not hint and item and mistake["problem_type"] == "conjugation" and len(wrong) <= _LONGEST_FRAGMENT:
            hint = item["expression"]
        is_sentence = len(wrong) > _LONGEST_FRAGMENT and mistake["problem_type"] not in ("meaning", "reading")
        if hint or (is_sentence and not is_bare_word):
            hint = hint and clip(hint, _LONGEST_SENTENCE)
            yield Question(
                "correct",
                "usage",
                self._reference(item) if item else None,
                wrong,
                right,
                hint,
                note=mistake["explanation"],
            )

    def items_in(self, text: str) -> set[int]:
        return {place.item for place in self._words_in(text)}

    def _words_in(self, text: str) -> Iterator[Occurrence]:
        return self.spotter.words(text, list(dictionary.tokenize(text)))

    def _reading(self, item: Item) -> Iterator[Question]:
        if item["reading"] and kanji_in(bare(item["expression"])):
            has_homograph = len(identity.named(self.txn, item["expression"], [item["item_type"]])) > 1
            if has_homograph and not self._own_cue(item):
                return
            hint, note = (self._cue(item), None) if has_homograph else (None, self._cue(item))
            yield Question(
                "reading", "recognition", self._reference(item), item["expression"], item["reading"], hint, note=note
            )

    def _meaning(self, item: Item) -> Iterator[Question]:
        # A label such as （伝聞） is the meaning.
        has_label = len(kanji_in(normalize_expression(item["expression"]))) > len(kanji_in(bare(item["expression"])))
        if not has_label and (cue := self._cue(item)):
            yield Question("meaning", "recognition", self._reference(item), item["expression"], cue)

    def _word(self, item: Item) -> Iterator[Question]:
        if cue := self._own_cue(item):
            yield Question("word", "recall", self._reference(item), cue, item["expression"], note=item["reading"])

    def _gap(self, item: Item, *, hinted: bool = True) -> Iterator[Question]:
        for example in examples_of(self.txn, item["seq"]):
            sentence = example["sentence"]
            spans = self._spans(item, sentence) if len(sentence) <= _LONGEST_SENTENCE else []
            gapped = sentence
            for start, end in reversed(spans):
                gapped = gapped[:start] + GAP + gapped[end:]
            # Cut out of several compounds, a kanji no longer has the meaning that the hint gives.
            is_fair = len(spans) == 1 or (spans and item["item_type"] != "kanji")
            if is_fair and len(bare(gapped.replace(GAP, ""))) > 1:
                answer = "、".join(sentence[start:end] for start, end in spans)
                hints = [clip(hint, _LONGEST_SENTENCE) for hint in (self._cue(item), example["translation"]) if hint]
                for hint in hints if hinted else [""]:
                    yield Question("gap", "usage", self._reference(item), gapped, answer, hint or None)

    def _spans(self, item: Item, sentence: str) -> list[tuple[int, int]]:
        found = [*self._words_in(sentence), *self.spotter.kanji(sentence)]
        spans: list[tuple[int, int]] = []
        for place in sorted(place for place in found if place.item == item["seq"] and not place.has_gaps):
            if not spans or place.start >= spans[-1][1]:
                spans.append((place.start, place.shown_end))
        return spans

    def _cue(self, item: Item) -> str | None:
        meaning = views.meaning(self.txn, item)
        return clip(" ".join(meaning.split()), _CUE_WIDTH) if meaning else None

    def _own_cue(self, item: Item) -> str | None:
        """The cue, unless another saved item would answer it just as well."""
        field = views.meaning_field(self.txn, item)
        needle = text_index.WORD_START + text_index.searchable(item[field] or "")
        only = Filter().also(
            f"s.item <> ? AND s.item_type = ? AND (SELECT {field} FROM items WHERE seq = s.item) = ?",
            *(item["seq"], item["item_type"], item[field]),
        )
        return None if not item[field] or text_index.find(self.txn, "meanings", needle, only, 1) else self._cue(item)

    def _reference(self, item: Item) -> str:
        """The shortest name that a tool will take for this item alone."""
        namesakes = identity.named(self.txn, item["expression"], ITEM_TYPES)
        same_type = [other for other in namesakes if other["item_type"] == item["item_type"]]
        prefix = f"{item['item_type']}:" if len(namesakes) > len(same_type) else ""
        return (
            prefix
            + str(item["expression"])
            + (f"[{item['reading']}]" if len(same_type) > 1 and item["reading"] else "")
        )
