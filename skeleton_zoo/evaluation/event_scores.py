"""Matching what a model reported with the true events, and the figures that follow."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from statistics import median
from typing import Any

_LEAST_OVERLAP = 0.5  # Of the union, for segment F1.


@dataclass(frozen=True)
class Event:
    """Times are seconds. With no `person`, it may be anyone's."""

    label: str
    start: float
    end: float
    person: int | None = None


@dataclass(frozen=True)
class EventScores:
    """The figures of one class, or of all. Those that would divide by zero are None."""

    events: int
    found: int
    missed: int
    false_alarms: int
    false_alarms_an_hour: float
    delay: float | None
    """The median seconds from the start of an event to the start of its report."""
    segment_f1: float | None
    """Counts a report as right only if it and its event share half of their union."""


class EventTally:
    """Adds up recordings. `total` and `per_class` are the figures; `mistakes` says where to look."""

    def __init__(self, classes: Sequence[str]) -> None:
        self.seconds = 0.0
        self.mistakes: list[dict[str, Any]] = []
        self._delays: dict[str, list[float]] = {name: [] for name in classes}
        self._events, self._reports, self._well_placed = Counter[str](), Counter[str](), Counter[str]()

    def add(
        self, name: str, seconds: float, events: list[Event], reports: list[Event], *, grace: float = 0, lag: float = 0
    ) -> None:
        """A report finds an event of its class and person that it overlaps, or follows within `grace` seconds.

        For segment F1, reports are first moved back by `lag` seconds.
        """
        self.seconds += seconds
        self._events.update(event.label for event in events)
        self._reports.update(report.label for report in reports)
        found = _paired(events, reports, lambda e, r: r.start < e.end + grace and r.end > e.start, grace)
        for event, report in found.items():
            self._delays[events[event].label].append(reports[report].start - events[event].start)
        moved = [replace(report, start=report.start - lag, end=report.end - lag) for report in reports]
        self._well_placed.update(events[event].label for event in _paired(events, moved, _well_placed, 0))
        for kind, each, right in (("missed", events, set(found)), ("false alarm", reports, set(found.values()))):
            self.mistakes += [{"file": name, "kind": kind} | asdict(e) for at, e in enumerate(each) if at not in right]

    @property
    def total(self) -> EventScores:
        return self._scores(self._delays)

    @property
    def per_class(self) -> dict[str, EventScores]:
        return {name: self._scores([name]) for name in self._delays}

    def _scores(self, classes: Iterable[str]) -> EventScores:
        counters = self._events, self._reports, self._well_placed
        events, reports, well_placed = (sum(counter[name] for name in classes) for counter in counters)
        delays = [delay for name in classes for delay in self._delays[name]]
        found, f1 = len(delays), 2 * well_placed / (events + reports) if events + reports else None
        hourly = (reports - found) * 3600 / self.seconds
        return EventScores(
            events, found, events - found, reports - found, hourly, median(delays) if delays else None, f1
        )


def _well_placed(event: Event, report: Event) -> bool:
    shared = min(event.end, report.end) - max(event.start, report.start)
    return shared >= _LEAST_OVERLAP * (max(event.end, report.end) - min(event.start, report.start)) - 1e-9


def _paired(
    events: list[Event], reports: list[Event], fit: Callable[[Event, Event], bool], grace: float
) -> dict[int, int]:
    """Each report, earliest first, takes the earliest free event that fits it. Both are given by their position."""
    order = sorted(range(len(events)), key=lambda at: events[at].start)
    starts, longest = [events[at].start for at in order], max((event.end - event.start for event in events), default=0)
    pairs: dict[int, int] = {}
    for number, report in sorted(enumerate(reports), key=lambda each: each[1].start):
        for at in order[bisect_left(starts, report.start - longest - grace) : bisect_left(starts, report.end)]:
            event = events[at]
            same_person = event.person is None or report.person in (None, event.person)
            if at not in pairs and event.label == report.label and same_person and fit(event, report):
                pairs[at] = number
                break
    return pairs


@dataclass(frozen=True)
class EventEvaluation:
    """`offline` is the timeline's tally and `live` the recogniser's, each at its threshold."""

    recordings: int
    only_test_folder: bool
    offline_by_threshold: dict[float, EventTally]
    live_by_threshold: dict[float, EventTally]
    offline_threshold: float
    live_threshold: float
    untaught: dict[str, int]
    """How many events have each label that the model lacks. They are not looked for."""

    @property
    def offline(self) -> EventTally:
        return self.offline_by_threshold[self.offline_threshold]

    @property
    def live(self) -> EventTally:
        return self.live_by_threshold[self.live_threshold]

    def to_dict(self) -> dict[str, Any]:
        def side(tallies: dict[float, EventTally], threshold: float) -> dict[str, Any]:
            return {
                "threshold": threshold,
                "total": asdict(tallies[threshold].total),
                "per_class": {name: asdict(scores) for name, scores in tallies[threshold].per_class.items()},
                "thresholds": [{"threshold": each} | asdict(tally.total) for each, tally in tallies.items()],
                "mistakes": tallies[threshold].mistakes,
            }

        return {
            "recordings": self.recordings,
            "seconds": self.offline.seconds,
            "only_test_folder": self.only_test_folder,
            "untaught": self.untaught,
            "offline": side(self.offline_by_threshold, self.offline_threshold),
            "live": side(self.live_by_threshold, self.live_threshold),
        }
