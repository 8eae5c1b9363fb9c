"""A simulated learner's memory. It shares no formula, parameter or code with the product, which never sees it.

Recall falls along a hyperbola. A word's half-life grows with each recall, the more the nearer it was to being lost, and
is cut by a failure. Each word has an ease of its own, which no scheduler is told.
"""

import random
from dataclasses import dataclass

_FIRST_HALF_LIFE_DAYS = 9.0
_EASE_SPREAD = 0.35
# Set so that nine reviews in ten pass on FSRS's default schedule, as they do for the people that it was fitted on.
_GROWTH = 15.0
# A long half-life is harder to lengthen.
_SATURATION = 0.15
_KEPT_AFTER_FAILURE = 0.15
# The share of right answers that come with clear hesitation: those that were nearest to failing.
_HESITANT_SHARE = 0.15

FAILED, HESITANT, QUICK = 1, 3, 4


@dataclass
class _Word:
    ease: float
    half_life: float
    last_day: int


class TrueMemory:
    def __init__(self, chance: random.Random, aptitude: float = 1.0) -> None:
        self._chance = chance
        self._aptitude = aptitude
        self._words: dict[str, _Word] = {}

    def __len__(self) -> int:
        return len(self._words)

    def recall(self, word: str, day: int) -> float:
        known = self._words[word]
        return 1 / (1 + (day - known.last_day) / known.half_life)

    def remembered(self, day: int) -> float:
        return sum(self.recall(word, day) for word in self._words)

    def answer(self, word: str, day: int, strength: float = 1.0) -> int:
        """The score that the answer deserves. `strength` is what a recall is worth beside one in a quiz."""
        if word not in self._words:
            ease = self._aptitude * self._chance.lognormvariate(0, _EASE_SPREAD)
            self._words[word] = _Word(ease, _FIRST_HALF_LIFE_DAYS * ease, day)
            return FAILED
        known = self._words[word]
        recall = self.recall(word, day)
        draw = self._chance.random()
        known.last_day = day
        if draw >= recall:
            known.half_life = max(_FIRST_HALF_LIFE_DAYS * known.ease, _KEPT_AFTER_FAILURE * known.half_life)
            return FAILED
        known.half_life *= 1 + strength * _GROWTH * known.ease * known.half_life**-_SATURATION * (1 - recall)
        return HESITANT if draw > recall * (1 - _HESITANT_SHARE) else QUICK
