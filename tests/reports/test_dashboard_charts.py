"""What the dashboard's charts are drawn from."""

import pytest

from japanese_learning_mcp.clock import add_days
from japanese_learning_mcp.models.dashboard import Learned
from japanese_learning_mcp.models.records import DayCount
from japanese_learning_mcp.reports import dashboard_charts as charts
from japanese_learning_mcp.services.insight.growth import growth
from support import Clock, instant

TODAY = "2026-03-02"


@pytest.fixture
def clock():
    return Clock(instant(f"{TODAY}T12:00:00Z"))


def reviewed(days_ago, reviews):
    return DayCount(add_days(TODAY, -days_ago), reviews, passes=reviews, quiz=reviews, conversation=0, cards=0)


@pytest.mark.parametrize(
    ("days", "unit"), [(1, "day"), (14, "day"), (15, "week"), (200, "month"), (1100, "quarter"), (3000, "year")]
)
def test_the_timeline_holds_every_review_in_few_periods(days, unit):
    timeline = charts.timeline([reviewed(ago, 3) for ago in reversed(range(days))], TODAY)
    assert timeline.unit == unit
    assert len(timeline.periods) <= 14
    assert sum(period.reviews for period in timeline.periods) == 3 * days


@pytest.mark.parametrize(
    ("peak", "ticks"), [(0, [0, 1]), (3, [0, 1, 2, 3]), (561, [0, 200, 400, 600]), (5001, [0, 2000, 4000, 6000])]
)
def test_an_axis_ends_on_a_round_number(peak, ticks):
    assert list(charts.ticks_up_to(peak)) == ticks


def test_the_curve_runs_from_nothing_to_all_that_is_learned():
    chart = charts.learned_chart(Learned({"2023-01-01": 5, TODAY: 10}, {"2024-01-01": 5}), TODAY)
    assert (chart.line[0], chart.line[-1], chart.known_line[-1]) == ((0, 0), (100, 100), (100, 25))


def test_one_marathon_day_does_not_wash_out_the_calendar():
    calendar = charts.calendar([*(reviewed(ago, 20) for ago in range(12, 0, -1)), reviewed(0, 900)], TODAY)
    assert [day.shade for week in calendar.weeks for day in week if day.reviews] == [4] * 13
    assert calendar.thresholds == [1, 6, 11, 16]


def test_a_word_is_learned_on_the_study_day_of_its_first_pass_or_of_being_marked(tutor):
    tutor.update_profile(timezone="Asia/Shanghai")
    for word in "猫犬鳥":
        tutor.save(word)
    tutor.save("魚", status="mastered")
    # Three in the morning there, which still counts for the day before.
    tutor.clock.advance(minutes=7 * 60)
    for word in "猫犬":
        tutor.review(word, 4)
    tutor.clock.advance(days=3)
    tutor.review("犬", 1)
    tutor.review("魚", 5)
    assert tutor.memory.read(growth).words == Learned(by_review={TODAY: 1}, known_before={TODAY: 1})
