"""Numbers and dates as a person would say them, in the page's language."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

_WEEK_DAYS = 7
_YEAR_DAYS = 365
_WHOLE_FROM = 10


class Pace(NamedTuple):
    figure: str
    unit: str


@dataclass(frozen=True)
class Wording:
    labels: Mapping[str, str]

    def count(self, label: str, number: int, **more: str) -> str:
        """A label with its number. English has a second label, ending in `_one`, where the singular differs."""
        text = self.labels[label]
        if number == 1:
            text = self.labels.get(f"{label}_one", text)
        return text.format(f"{number:,}", **more)

    def day(self, day: str, pattern: str = "date") -> str:
        """`pattern` names the label that says which parts to show, and in which order."""
        parts = date.fromisoformat(day)
        month = self.labels["months"].split()[parts.month - 1]
        return self.labels[pattern].format(day=parts.day, month=month, year=parts.year)

    def ahead(self, days: int) -> str:
        if days >= 2 * _YEAR_DAYS:
            return self.count("in_years", round(days / _YEAR_DAYS))
        return self.count("in_days", days) if days else self.labels["today"]

    def percent(self, part: int, whole: int) -> int:
        """100 only for all, and 0 only for none."""
        if part in (0, whole):
            return 100 if part else 0
        return min(max(round(100 * part / whole), 1), 99)

    def pace(self, per_day: float) -> Pace:
        """By the day, or by the week if that is under one a day. It is for more than none."""
        if per_day >= _WHOLE_FROM:
            return Pace(f"{per_day:,.0f}", self.labels["a_day"])
        if per_day >= 1:
            return Pace(f"{round(per_day, 1):g}", self.labels["a_day"])
        per_week = round(per_day * _WEEK_DAYS)
        return Pace(str(per_week or "< 1"), self.labels["a_week"])
