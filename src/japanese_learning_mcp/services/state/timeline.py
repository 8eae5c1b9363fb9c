"""Putting an item's events back in order when the computer's clock ran backwards between them.

The order of entry is certain, and the clock is not. The latest review's time is taken as right, and so are as many
earlier ones as agree with it. Everything else moves just far enough to fit between those. Stored rows never change.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple, TypeVar

from japanese_learning_mcp import clock
from japanese_learning_mcp.store.rows import AnkiEvent, Event, ItemRow, Review

from .item_history import History

E = TypeVar("E", bound=Event)
# A change, and a time that it stored.
Moment = tuple[int, int]

_SITTING_SECONDS = 6 * clock.HOUR
_moment_of = attrgetter("change", "at")


class Entry(NamedTuple):
    """What the clock said when a change was saved."""

    made_at: int
    timezone: str


def moments_of(history: History) -> list[Moment]:
    """Every time that replay compares with another, in order of entry."""
    item = history.item
    moments = [(item.status_change, item.status_at)]
    if item.focus_change and item.focus_at:
        moments.append((item.focus_change, item.focus_at))
    for events in (history.reviews, history.settings, history.mistakes, history.anki_events):
        moments += map(_moment_of, events)
    return sorted(moments)


def runs_forward(moments: Sequence[Moment]) -> bool:
    times = [at for _, at in moments]
    return times == sorted(times)


def corrected(history: History, entries: Mapping[int, Entry]) -> History:
    """`entries` has every change of `moments_of`. An event that was only entered late stays where it is."""
    # A caller may date an event a few minutes ahead, which is the same fault in another clock.
    said = {change: entry.made_at for change, entry in entries.items()}
    for change, at in moments_of(history):
        said[change] = max(said[change], at)
    reviewing = sorted({review.change for review in history.reviews})
    true_times = _fitted(said, _agreeing_with_last(_last_of_each_sitting(reviewing, said), said))
    if true_times == said:
        return history
    mover = _Mover(entries, said, true_times)
    return history._replace(
        item=mover.item(history.item),
        reviews=mover.in_order(history.reviews),
        settings=mover.in_order(history.settings),
        mistakes=mover.in_order(history.mistakes),
        anki_events=list(map(mover.event, history.anki_events)),
    )


def _last_of_each_sitting(changes: Sequence[int], said: Mapping[int, int]) -> list[int]:
    """Reviews in a row are one reading of the clock, and must not outvote the days before them."""
    apart = [change for change, later in pairwise(changes) if not 0 <= said[later] - said[change] < _SITTING_SECONDS]
    return [*apart, *changes[-1:]]


def _agreeing_with_last(changes: Sequence[int], said: Mapping[int, int]) -> set[int]:
    """The longest run of changes whose times never fall, and which ends with the last."""
    # Built backwards. For each length, the run that begins latest: its first change, and its time negated for `bisect`.
    heads: list[int] = []
    negated_times: list[int] = []
    following: dict[int, int | None] = {}
    for change in reversed(changes):
        length = bisect_right(negated_times, -said[change])
        if heads and not length:
            continue
        following[change] = heads[length - 1] if length else None
        heads[length : length + 1] = [change]
        negated_times[length : length + 1] = [-said[change]]
    run = set()
    next_change = heads[-1] if heads else None
    while next_change is not None:
        run.add(next_change)
        next_change = following[next_change]
    return run


def _fitted(said: Mapping[int, int], trusted: set[int]) -> dict[int, int]:
    """Each change's time, no later than the next trusted one and no earlier than the one before it."""
    times = dict(said)
    ceiling = None
    for change in sorted(said, reverse=True):
        if change in trusted:
            ceiling = said[change]
        elif ceiling is not None:
            times[change] = min(times[change], ceiling)
    for earlier, later in pairwise(sorted(said)):
        times[later] = max(times[later], times[earlier])
    return times


class _Mover(NamedTuple):
    entries: Mapping[int, Entry]
    said: Mapping[int, int]
    true_times: Mapping[int, int]

    def time(self, change: int, at: int) -> int:
        """An event of the moment moves with its change. One that was given a date cannot be later than its change."""
        if at == self.said[change]:
            return self.true_times[change]
        return min(at, self.true_times[change])

    def event(self, event: E) -> E:
        at = self.time(event.change, event.at)
        # Anki's own clock dated this, even if it shows the second of the import.
        if isinstance(event, AnkiEvent | Review) and event.anki_id is not None:
            at = min(at, event.at)
        if at == event.at:
            return event
        zone = clock.zone_named(self.entries[event.change].timezone)
        return replace(event, at=at, study_day=clock.study_day(at, zone))

    def in_order(self, events: Sequence[E]) -> list[E]:
        """Events that one change dated differently keep their order, even if they now share a time."""
        return sorted(map(self.event, events), key=attrgetter("at", "change"))

    def item(self, item: ItemRow) -> ItemRow:
        moved = replace(item, status_at=self.time(item.status_change, item.status_at))
        if item.focus_change and item.focus_at:
            moved.focus_at = self.time(item.focus_change, item.focus_at)
        return moved
