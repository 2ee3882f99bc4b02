"""An evaluation of events as text for a terminal, and as CSV."""

from dataclasses import astuple, fields

from skeleton_zoo._util.files import csv_text
from skeleton_zoo._util.messages import listed
from skeleton_zoo.evaluation.event_scores import EventEvaluation, EventScores
from skeleton_zoo.evaluation.reports import columns

_HEADINGS = ("events", "found", "missed", "false alarms", "an hour", "delay, s", "segment F1")


def report(evaluation: EventEvaluation) -> str:
    where = " of the test folder" * evaluation.only_test_folder
    parts = [f"{evaluation.recordings} recording(s){where}, {evaluation.offline.seconds / 60:.1f} minutes in all."]
    if evaluation.untaught:
        untaught = listed([f"{label} ({number})" for label, number in evaluation.untaught.items()])
        parts[0] += f"\nThe model has no class for these events, so a report during one is a false alarm: {untaught}."
    trades: list[tuple[object, ...]] = []
    for side, tallies, threshold in (
        ("offline", evaluation.offline_by_threshold, evaluation.offline_threshold),
        ("live", evaluation.live_by_threshold, evaluation.live_threshold),
    ):
        scores = tallies[threshold].per_class.items()
        rows = [(name, *_cells(each)) for name, each in scores if each.events or each.false_alarms]
        heading = (f"{side}, threshold {threshold:g}", *_HEADINGS)
        parts.append(columns([heading, *rows, ("all", *_cells(tallies[threshold].total))]))
        trades += [(f"{side}, threshold {each:g}", *_cells(tally.total)) for each, tally in tallies.items()]
    return "\n\n".join([*parts, columns([("with --threshold", *_HEADINGS), *trades])])


def _cells(scores: EventScores) -> tuple[object, ...]:
    delay, f1 = ("-" if value is None else f"{value:.2f}" for value in (scores.delay, scores.segment_f1))
    return *astuple(scores)[:4], f"{scores.false_alarms_an_hour:.1f}", delay, f1


def as_csv(evaluation: EventEvaluation) -> str:
    """A row for each class at each threshold, offline and live. The row of all classes together has no class."""
    rows: list[tuple[object, ...]] = [("mode", "threshold", "class", *(field.name for field in fields(EventScores)))]
    for side, tallies in (("offline", evaluation.offline_by_threshold), ("live", evaluation.live_by_threshold)):
        for threshold, tally in tallies.items():
            for name, scores in [*tally.per_class.items(), ("", tally.total)]:
                rows.append((side, threshold, name, *(value and round(value, 4) for value in astuple(scores))))
    return csv_text(rows)
