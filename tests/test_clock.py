from datetime import UTC, timedelta

import pytest

from japanese_learning_mcp.clock import checked_zone_name, parse_bound, parse_event_time, study_day, zone_named
from japanese_learning_mcp.errors import UserError
from support import instant

NOW = instant("2026-03-02T09:00:00Z")


@pytest.mark.parametrize(
    ("zone_name", "day", "hours"),
    [("UTC", "2026-03-02", 24), ("America/New_York", "2026-03-07", 23), ("America/New_York", "2026-10-31", 25)],
)
def test_a_bare_date_as_a_limit_covers_exactly_its_study_day(zone_name, day, hours):
    zone = zone_named(zone_name)
    first = parse_bound("since", day, zone)
    last = parse_bound("as_of", day, zone)
    assert last - first + 1 == hours * 3600
    assert study_day(first, zone) == study_day(last, zone) == day


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2026-03-01", "2026-03-01T12:00:00Z"),
        ("２０２６/０３/０１", "2026-03-01T12:00:00Z"),
        ("2026-03-02", "2026-03-02T09:00:00Z"),
        ("2026-03-02T17:05:00+08:00", "2026-03-02T09:05:00Z"),
    ],
)
def test_an_event_has_a_date_or_a_time_from_a_clock_that_runs_a_little_fast(text, meant):
    assert parse_event_time("at", text, UTC, NOW) == instant(meant)


@pytest.mark.parametrize("text", ["2026-03-03", "2026-03-02T09:05:01Z"])
def test_an_event_in_the_future_is_refused(text):
    with pytest.raises(UserError, match="in the future"):
        parse_event_time("at", text, UTC, NOW)


@pytest.mark.parametrize(("text", "hours"), [("+8", 8), ("UTC-03:30", -3.5), ("gmt+0545", 5.75)])
def test_an_offset_keeps_its_sign_and_minutes(text, hours):
    assert zone_named(checked_zone_name(text)).utcoffset(None) == timedelta(hours=hours)
