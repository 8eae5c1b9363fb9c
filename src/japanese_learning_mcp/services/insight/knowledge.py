"""What the learner knows today: how much, how firmly, in which skills, and how hard a text may be."""

from collections import Counter
from collections.abc import Iterable

from japanese_learning_mcp.models.terms import SKILLS, UNLEARNED_STAGES
from japanese_learning_mcp.models.tutor_results import SkillCounts, Stages
from japanese_learning_mcp.services.state import forgetting
from japanese_learning_mcp.store.txn import Txn

from . import tally

_UNARCHIVED = "FROM level_tally WHERE status <> 'archived'"
# About how many words the built-in lists have at each level, the easiest first.
_WORDS_AT = {"N5": 700, "N4": 650, "N3": 1_650, "N2": 1_750, "N1": 2_950}
_SHOWS_STUDY_AT_A_LEVEL = 20


def remembered(txn: Txn) -> int:
    """How many items would probably be recalled today."""
    return round(forgetting.remembered(txn.rows("SELECT origin, items, weight FROM curve_tally"), txn.today))


def has_learned_any(txn: Txn) -> bool:
    return txn.exists(f"SELECT 1 {_UNARCHIVED} AND stage NOT IN {UNLEARNED_STAGES}")


def learned_words(txn: Txn) -> Counter[str]:
    """By level, the words and phrases that are mastered, or whose latest review passed."""
    learned: Counter[str] = Counter()
    for group in tally.groups(txn):
        if group.is_word and group.status != "archived" and group.stage not in UNLEARNED_STAGES:
            learned[group.level] += group.items
    return learned


def stages(groups: Iterable[tally.Group]) -> Stages:
    counts: Counter[str] = Counter()
    for group in groups:
        if group.status != "archived":
            counts[group.stage] += group.items
    return {
        "waiting": counts["waiting"],
        "fresh": counts["fresh"] + counts["failed"],
        "growing": counts["growing"],
        "solid": counts["solid"],
        "mastered": counts["mastered"],
    }


def skills(txn: Txn) -> dict[str, SkillCounts]:
    counts: dict[str, SkillCounts] = {skill: {"tested": 0, "passing": 0} for skill in SKILLS}
    for results, items in txn.rows(f"SELECT results, sum(items) {_UNARCHIVED} GROUP BY results"):
        for skill, result in zip(SKILLS, results, strict=True):
            if result != "-":
                counts[skill]["tested"] += items
            if result == "1":
                counts[skill]["passing"] += items
    return counts


def level(learned: Counter[str]) -> str:
    """The hardest level of which half is learned, or the one below a level that is being studied.

    The second is for learners who save only what is new to them. Words may have no level, so their total counts too.
    """
    found = easier = "N5"
    easier_words = 0
    for name, words in _WORDS_AT.items():
        if learned[name] >= words / 2 or learned.total() >= easier_words + words / 2:
            found = name
        elif learned[name] >= _SHOWS_STUDY_AT_A_LEVEL:
            found = easier
        easier = name
        easier_words += words
    return found
