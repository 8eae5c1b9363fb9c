"""Anki's calendar, in which a card's `due` is the number of days since the collection was made."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Any

from japanese_learning_mcp import clock
from japanese_learning_mcp.clock import DAY
from japanese_learning_mcp.importers.parsed import AnkiDue

# A larger `due` is a time in seconds.
_LAST_DAY_NUMBER = 1_000_000_000
_EARLIEST = int(datetime(clock.YEARS[0], 1, 2, tzinfo=UTC).timestamp())
_LATEST = int(datetime(clock.YEARS[-1], 1, 1, tzinfo=UTC).timestamp())
_USUAL_ROLLOVER_HOUR = 4


class Calendar:
    def __init__(self, created_at: int, settings: Mapping[str, Any]) -> None:
        self._created_at = created_at
        self._zone = _creation_zone(settings)
        # The first scheduler's days are periods of 24 hours from the creation.
        self._has_dates = settings.get("schedVer") == 2 or "creationOffset" in settings
        # An .apkg does not say.
        self._rollover_hour = int(settings.get("rollover", _USUAL_ROLLOVER_HOUR)) % 24
        self._first_day = datetime.fromtimestamp(_within_range(created_at), self._zone).replace(
            hour=self._rollover_hour, minute=0, second=0
        )

    def due(self, number: int) -> AnkiDue:
        """What a card's `due` means."""
        if number > _LAST_DAY_NUMBER:
            return AnkiDue(_within_range(number))
        if not self._has_dates:
            return AnkiDue(_within_range(self._created_at + number * DAY))
        first_day_at = int(self._first_day.timestamp())
        days = (_within_range(first_day_at + number * DAY) - first_day_at) // DAY
        start = self._first_day + timedelta(days=days)
        return AnkiDue(int(start.timestamp()), start.date().isoformat(), self._rollover_hour)


def _creation_zone(settings: Mapping[str, Any]) -> tzinfo:
    """Where the collection was made. If it does not say, Anki takes that to be where it runs."""
    for name in ("creationOffset", "localOffset"):
        if name in settings:
            # In minutes west of Greenwich.
            return timezone(timedelta(minutes=-settings[name]))
    return clock.zone_named(clock.system_zone_name())


def _within_range(instant: int) -> int:
    return int(min(max(instant, _EARLIEST), _LATEST))
