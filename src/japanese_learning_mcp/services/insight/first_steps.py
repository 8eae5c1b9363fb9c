"""What a tutor is told while the learner has nothing to study yet, and once lists have come in."""

import math
from collections.abc import Iterator

from japanese_learning_mcp.clock import days_between
from japanese_learning_mcp.models.terms import STATUSES
from japanese_learning_mcp.store.txn import Txn

from . import goal, tally

_LONG_BACKLOG = 100
_ASK_EVERYTHING = (
    "No items are saved yet. Ask, a few at a time: their language; their level, and whether they read kana; their goal "
    "and exam date; which lists they know and want to learn; whether they have an Anki deck or word list; "
    "and which scheduler: fixed, the default, is simple, while fsrs halves the reviews in the long run."
)
_CALLS = (
    "A .jsonl export of an earlier memory must be imported before anything else. Otherwise, where they apply: "
    "1. update_profile(language, target_level, exam_date, scheduler), and new_per_day if 10 is too few: a level's lists "
    "hold about 850 items at N5, 900 at N4, 2,150 at N3, 2,200 at N2 and 4,350 at N1. "
    '2. import_items(path="*.apkg") or a file\'s name, before any list; it is found in Downloads, Desktop or Documents, '
    "unless that tool names other folders. "
    '3. import_items(list=[all that they know], status="mastered"), with every easier level. '
    "4. import_items(list=[all to learn now]), in one call so that they are mixed. "
    "5. show_cards. If no cards appear, get_due_reviews: ask each new item first; if they do not know it, teach it and "
    "score 1, so it returns tomorrow. "
    "Lists: hiragana, katakana, and n5-words, n5-kanji, n5-grammar up to n1-; levels are unofficial. "
    "A total beginner learns hiragana, katakana and the three n5 lists; kana are queued first. "
    "On request, make_file makes worksheets, dashboards and exports."
)
_ASK_THE_REST = "The profile is saved; ask only what it does not answer."
_ALL_KNOWN = (
    "Everything saved is known, so there is nothing to study. Offer the next level: import_items with list set to its "
    "words, kanji and grammar, such as n4-words, n4-kanji and n4-grammar."
)
CHINESE_MEANINGS = (
    "Listed words and kanji have only English meanings. Give the Chinese as they come up, and after their reviews save "
    "it in the closing record_session: items rows with item_id, item_type, expression and meaning_zh. audit_items finds "
    "those still missing."
)


def advice(txn: Txn) -> str | None:
    """None once there is something to study."""
    statuses = [status for status in STATUSES if txn.exists("SELECT 1 FROM level_tally WHERE status = ?", (status,))]
    if not statuses:
        return _how_to_begin(txn)
    if "mastered" in statuses and "learning" not in statuses and "backlog" not in statuses:
        return _ALL_KNOWN
    return None


def after_import(txn: Txn) -> Iterator[str]:
    """What the new backlog means for the exam, and for the learner's own words."""
    days_left = days_between(txn.today, txn.profile.exam_date or txn.today)
    remaining = goal.standing(txn, tally.groups(txn)).remaining
    if days_left > 0 and remaining > days_left * txn.profile.new_per_day:
        yield (
            f"{remaining:,} items are left to learn before the exam, which takes {math.ceil(remaining / days_left):,} a "
            f"day, and new_per_day is {txn.profile.new_per_day}. Tell the learner, and offer to raise it with update_profile."
        )
    sql = "SELECT total(items) FROM level_tally WHERE status = 'backlog' AND (jlpt_level = 'unknown') = ?"
    unlevelled = int(txn.value(sql, (True,)))
    levelled = int(txn.value(sql, (False,)))
    if unlevelled and levelled > _LONG_BACKLOG:
        yield (
            f"{unlevelled:,} items have no level, so they wait behind the {levelled:,} that have one. To study them "
            "first, call get_due_reviews with their source."
        )


def _how_to_begin(txn: Txn) -> str:
    parts = [_ASK_EVERYTHING]
    if txn.profile.language or txn.profile.target_level:
        parts.append(_ASK_THE_REST)
    parts.append(_CALLS)
    if txn.profile.language == "zh":
        parts.append(CHINESE_MEANINGS)
    elif not txn.profile.language:
        parts.append(f"If their language is Chinese: {CHINESE_MEANINGS}")
    return " ".join(parts)
