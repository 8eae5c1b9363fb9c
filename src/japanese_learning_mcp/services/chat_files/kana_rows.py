"""The test that tells study material from a learner's other files: kana in a fifth of its rows."""

import re
from collections.abc import Iterable
from pathlib import Path

ANY_KANA = re.compile("[ぁ-ゖァ-ヺｦ-ｯｱ-ﾝ]")
_FULL_WIDTH_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_ROWS_FOR_EACH_WITH_KANA = 5


def kana_in(encoding: str) -> re.Pattern[str]:
    """The kana that count. Chinese that is taken for Shift-JIS comes out as half-width kana."""
    return ANY_KANA if encoding.startswith("utf") else _FULL_WIDTH_KANA


def is_run_together(path: Path, encoding: str) -> bool:
    """Every line end has a zero byte in UTF-16, so without one that guess has run some other text together."""
    return encoding in ("utf-16-le", "utf-16-be") and b"\0" not in path.read_bytes()


def are_enough(rows: Iterable[str], kana: re.Pattern[str]) -> bool:
    """Whether a fifth of the rows that hold anything hold kana."""
    filled = 0
    with_kana = 0
    for row in rows:
        filled += bool(_LETTER_OR_DIGIT.search(row))
        with_kana += bool(kana.search(row))
    return with_kana > 0 and with_kana * _ROWS_FOR_EACH_WITH_KANA >= filled
