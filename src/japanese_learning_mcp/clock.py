"""Time. Instants are whole seconds since the epoch; study days are ISO dates that start at 04:00."""

import re
import time
import unicodedata
import warnings
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal, overload
from zoneinfo import ZoneInfo, available_timezones

from .errors import UserError, quote

Clock = Callable[[], int]

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
DAY_START_HOUR = 4
ALLOWED_LEAD = 5 * MINUTE
YEARS = range(1971, 2200)

_DAY_START = timedelta(hours=DAY_START_HOUR)
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])([01]?\d)(?::?([0-5]\d))?", re.IGNORECASE)


def system_clock() -> int:
    return int(time.time())


@overload
def iso(instant: int) -> str: ...
@overload
def iso(instant: None) -> None: ...
def iso(instant: int | None) -> str | None:
    """An instant as results show it: 2026-03-01T11:30:00Z."""
    if instant is None:
        return None
    return datetime.fromtimestamp(instant, UTC).isoformat()[:19] + "Z"


def study_day(instant: int, zone: tzinfo) -> str:
    """The day that an instant counts for. Before 04:00 that is the day before."""
    return (datetime.fromtimestamp(instant, zone) - _DAY_START).date().isoformat()


def day_start(day: str, zone: tzinfo) -> int:
    """The first second of a study day."""
    return _at_hour(day, DAY_START_HOUR, zone)


def day_end(day: str, zone: tzinfo) -> int:
    """The last second of a study day."""
    return day_start(add_days(day, 1), zone) - 1


def add_days(day: str, count: int) -> str:
    return (date.fromisoformat(day) + timedelta(days=count)).isoformat()


def days_between(first: str, last: str) -> int:
    """Negative if `last` is the earlier."""
    return (date.fromisoformat(last) - date.fromisoformat(first)).days


def _at_hour(day: str, hour: int, zone: tzinfo) -> int:
    return int(datetime.fromisoformat(day).replace(hour=hour, tzinfo=zone).timestamp())


def parse_day(text: str) -> str | None:
    """The ISO form of a bare date, or None if `text` is anything else."""
    try:
        day = date.fromisoformat(_tidy(text))
    except ValueError:
        return None
    return day.isoformat() if day.year in YEARS else None


def parse_bound(name: Literal["since", "as_of"], text: str, zone: tzinfo) -> int:
    """The instant that a limit names. A bare date includes its whole study day."""
    day = parse_day(text)
    if not day:
        return _parse_instant(name, text, zone)
    if name == "since":
        return day_start(day, zone)
    return day_end(day, zone)


def parse_event_time(name: str, text: str, zone: tzinfo, now: int) -> int:
    """When something happened; the future is refused. A bare date means noon, or now if it is still that morning."""
    day = parse_day(text)
    if day:
        instant = _at_hour(day, 12, zone)
        if day == datetime.fromtimestamp(now, zone).date().isoformat():
            instant = min(instant, now)
    else:
        instant = _parse_instant(name, text, zone)
    if instant > now + ALLOWED_LEAD:
        raise UserError(
            f"{name} {quote(text)} is in the future: the server's time is {iso(now)}. "
            f"Send an earlier time, or leave {name} out for now."
        )
    return instant


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFKC", text).upper().replace("/", "-")


def _parse_instant(name: str, text: str, zone: tzinfo) -> int:
    try:
        moment = datetime.fromisoformat(_tidy(text))
    except ValueError:
        moment = None
    if moment is None or moment.year not in YEARS:
        raise UserError(
            f"{name} {quote(text)} is not a time between {YEARS[0]} and {YEARS[-1]}. "
            "Send ISO 8601, such as 2026-03-01 or 2026-03-01T19:30:00+08:00."
        )
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=zone)
    return int(moment.timestamp())


@lru_cache(maxsize=32)
def zone_named(name: str) -> tzinfo:
    """The zone of an IANA name or a UTC offset."""
    offset = _OFFSET.fullmatch(name)
    if not offset:
        return ZoneInfo(name)
    sign, hours, minutes = offset.groups()
    distance = timedelta(hours=int(hours), minutes=int(minutes or 0))
    return timezone(-distance if sign == "-" else distance)


def checked_zone_name(text: str) -> str:
    """The standard spelling of an IANA zone or a UTC offset."""
    if _OFFSET.fullmatch(text):
        return str(zone_named(text))
    # `localtime` is listed on some systems, but would mean something else on the next one.
    known = {name.lower(): name for name in available_timezones() - {"localtime"}}
    name = known.get(text.lower().replace(" ", "_"))
    if name:
        return name
    raise UserError(f"timezone {quote(text)} is unknown. Send an IANA name such as Asia/Shanghai, or UTC+08:00.")


def system_zone_name() -> str:
    """This computer's zone. It is asked again every few minutes, because a laptop travels while its server runs."""
    return _system_zone_name(int(time.monotonic()) // (5 * MINUTE))


@lru_cache(maxsize=1)
def _system_zone_name(_period: int) -> str:
    import tzlocal

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tzlocal.reload_localzone()
            return str(zone_named(tzlocal.get_localzone_name()))
    except (LookupError, OSError, TypeError, ValueError):
        return str(timezone(timedelta(seconds=time.localtime().tm_gmtoff)))
