import csv
import io
import json
from itertools import groupby

import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.cli import main
from skeleton_zoo.evaluation.event_scores import Event, EventScores, EventTally

SCRIPT = ("none", "wave", "none", "squat", "none", "clap", "none")


def scored(events, reports, grace=0):
    tally = EventTally(["fall", "sit"])
    tally.add("a.csv", 1800, events, reports, grace=grace)
    return tally


def test_figures_worked_out_on_paper():
    events = [Event("fall", 10, 12), Event("fall", 50, 52), Event("fall", 90, 92), Event("sit", 20, 24)]
    reports = [
        Event("fall", 10.5, 12),  # Found, and well placed.
        Event("fall", 51.5, 55),  # Found, but badly placed.
        Event("fall", 20, 24),  # The wrong class.
        Event("sit", 20, 21),
        Event("sit", 21.5, 24),  # A second report of one event, though the better placed.
    ]
    tally = scored(events, reports)
    assert tally.per_class["fall"] == EventScores(3, 2, 1, 1, 2.0, 1.0, 2 * 1 / 6)
    assert tally.total == EventScores(4, 3, 1, 2, 4.0, 0.5, 2 * 2 / 9)
    mistakes = [(each["kind"], each["start"]) for each in tally.mistakes]
    assert mistakes == [("missed", 90), ("false alarm", 20), ("false alarm", 21.5)]


def test_a_late_report_counts_only_within_the_grace():
    found = [scored([Event("fall", 10, 12)], [Event("fall", 12.5, 13)], grace).total.found for grace in (0, 1)]
    assert found == [0, 1]


@pytest.mark.parametrize(("who", "reported", "found"), [(0, 1, 0), (1, 1, 1), (None, 1, 1), (1, None, 1)])
def test_an_event_must_be_reported_of_its_own_person(who, reported, found):
    assert scored([Event("fall", 1, 2, who)], [Event("fall", 1, 2, reported)]).total.found == found


@pytest.fixture
def annotated(tmp_path, performance):
    """A wave, a squat and a clap, of which the table calls the last a juggle; and a squat that never happened."""
    points, [wave, squat, clap] = performance(*SCRIPT)
    (folder := tmp_path / "recordings").mkdir()
    np.save(folder / "a.npy", points)
    rows = [("Wave", *wave[1:]), squat, ("juggle", *clap[1:]), ("squat", 0, 20)]
    lines = ["file,label,start_frame,end_frame", *(f"a.npy,{label},{start},{end}" for label, start, end in rows)]
    (folder / "annotations.csv").write_text("\n".join(lines))
    return folder


def test_a_folder_gives_the_events_of_the_timeline_and_of_a_recognizer(stored, annotated):
    events, clip = zoo.evaluate_timeline(stored, annotated), zoo.read(annotated / "a.npy")
    assert events.untaught == {"juggle": 1}
    for side in (events.offline, events.live):
        counts = {name: (each.found, each.missed, each.false_alarms) for name, each in side.per_class.items()}
        assert counts == {"clap": (0, 0, 1), "squat": (1, 1, 0), "wave": (1, 0, 0)}
        assert side.total.false_alarms_an_hour == pytest.approx(3600 * 30 / clip.frames)
    assert events.offline.mistakes[-1]["start"] == zoo.timeline(stored, clip)[-1].start
    for threshold, tally in events.live_by_threshold.items():
        labels = [p and p.label for p in map(zoo.Recognizer(stored, threshold=threshold).push, clip.points[0])]
        assert sum(1 for label, _ in groupby(labels) if label) == tally.total.found + tally.total.false_alarms
        assert [each["start"] for each in tally.mistakes if each["label"] == "clap"] == [labels.index("clap") / 30]


def test_only_the_test_folder_is_measured(stored, annotated):
    header, *rows = (annotated / "annotations.csv").read_text().splitlines()
    for side in ("train", "test"):
        (annotated / side).mkdir()
        (annotated / side / "a.npy").write_bytes((annotated / "a.npy").read_bytes())
    (annotated / "a.npy").unlink()
    (annotated / "annotations.csv").write_text(
        "\n".join([header, f"test/{rows[0]}", *(f"train/{row}" for row in rows)])
    )
    events = zoo.evaluate_timeline(stored, annotated)
    assert (events.recordings, events.only_test_folder, events.offline.total.events) == (1, True, 1)


def test_the_command_gives_text_json_and_csv(stored, annotated, capsys):
    def run(*options):
        assert not main(["evaluate", str(stored), "--data", str(annotated), "--timeline", "--fps", "30", *options])
        return capsys.readouterr().out

    text = run()
    assert "juggle (1)" in text and "offline, threshold 0.3" in text and "live, threshold 0.9" in text
    strict = json.loads(run("--json", "--threshold", "1"))["live"]
    assert (strict["threshold"], strict["total"]["found"], strict["total"]["delay"]) == (1, 0, None)
    rows = {(row["mode"], row["threshold"], row["class"]): row for row in csv.DictReader(io.StringIO(run("--csv")))}
    assert rows["live", "0.5", ""]["found"] == "2"


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--timeline"], "needs --data"), (["--threshold", "0.5"], "go with --timeline")],
)
def test_options_that_do_not_go_together_are_refused(stored, options, message, capsys):
    assert main(["evaluate", str(stored), *options]) == 2
    assert message in capsys.readouterr().err
