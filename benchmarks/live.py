"""Timelines and the live recogniser on whole recordings.

    python benchmarks/live.py [combat] [speed] [untaught] [bystander] [utkinect] [--keep FOLDER]

combat     Fine-tunes on the odd-numbered people of David Jardim's PRECOG recordings, and runs on the others'.
speed      That model on an hour of them, in CPU time.
untaught   False actions on movement that a model was not taught, with and without `unknown`.
bystander  The general model on falls, alone and with someone moving nearby.
utkinect   UTKinect's whole recordings and an annotations.csv, through the two commands that a user would type.

The recordings and the corpus lie beside SKELETON_ZOO_DATA.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

import skeleton_zoo as zoo
from skeleton_zoo.datasets import corpus
from skeleton_zoo.datasets.benchmarks.utkinect import recordings as utkinect_takes
from skeleton_zoo.datasets.recordings import LabelledRecording, labelled_recordings
from skeleton_zoo.evaluation.event_reports import report

FPS, IDLE = 30, "none"
DATA = Path(os.environ.get("SKELETON_ZOO_DATA", ".")).resolve()
COMBAT, READING = (
    DATA.parent / "recordings/combat_kinect.zip",
    {"subject": r"person(\d+)", "fps": FPS, "skip_bad": True},
)


@cache
def combat_recordings() -> list[LabelledRecording]:
    return [each for each in labelled_recordings(COMBAT, **READING) if not int(each.clip.subject) % 2]


def combat_model(folder: Path, classes: list[str] | None = None) -> Path:
    """Trained on the odd-numbered people, once."""
    path = folder / ("half.tflite" if classes else "combat.tflite")
    if not path.exists():
        clips = [clip for clip in zoo.datasets.from_folder(COMBAT, **READING) if int(clip.subject) % 2]
        model = zoo.finetune("pocket_gcn_general", [c for c in clips if not classes or c.label in (*classes, IDLE)])
        zoo.export(model, path)
    return path


def combat(folder: Path) -> None:
    print(report(zoo.evaluate_timeline(combat_model(folder), combat_recordings())))


def seconds(call: Callable, *arguments: object) -> float:
    started = time.process_time()
    call(*arguments)
    return time.process_time() - started


def speed(folder: Path) -> None:
    exported, first = combat_model(folder), combat_recordings()[0].clip
    joined = np.concatenate([each.clip.points[0] for each in combat_recordings()])
    hour = zoo.Clip(np.resize(joined, (3600 * FPS, *joined.shape[1:])), first.layout, fps=FPS)
    live = zoo.Recognizer(exported, fps=FPS)
    pushes = np.array([seconds(live.push, frame) for frame in hour.points[0, : 300 * FPS]]) * 1000
    print(
        f"live, a frame: {pushes.mean():.2f} ms on average, {np.percentile(pushes, 99):.2f} ms at the 99th percentile"
    )
    print(f"timeline, an hour: {seconds(zoo.timeline, exported, hour):.1f} s")


def _without(recording: LabelledRecording, labels: list[str]) -> zoo.Clip:
    """A recording with the actions of these labels cut out."""
    kept = np.ones(recording.clip.frames, bool)
    for span in recording.spans:
        kept[span.start_frame : span.end_frame] = span.label not in labels
    return recording.clip.replace(points=recording.clip.points[:, kept])


def untaught(folder: Path) -> None:
    recordings = combat_recordings()
    half = sorted({span.label for each in recordings for span in each.spans} - {IDLE})[::2]
    whole, partial = combat_model(folder), combat_model(folder, half)
    utkinect = [
        zoo.Clip(_evenly(take.ids, take.points), "kinect20", fps=FPS) for take in utkinect_takes(DATA / "utkinect")
    ]
    cases = {
        f"{', '.join(half)} | the other combat actions": (partial, [_without(each, half) for each in recordings]),
        "all combat actions | UTKinect, every other recording": (whole, utkinect[::2]),
        "all combat actions | CAD-60, every eighth take": (whole, list(corpus.load("cad60")[::8])),
    }
    print("| taught | shown | minutes | unknown | timeline, a minute | live, a minute |\n|---|---|--:|---|--:|--:|")
    for name, (model, clips) in cases.items():
        unlabelled = [replace(recordings[0], clip=clip, spans=[]) for clip in clips]
        for setting, unknown_below in (("default", None), ("off", 0)):
            events = zoo.evaluate_timeline(model, unlabelled, unknown_below=unknown_below)
            rates = " | ".join(f"{side.total.false_alarms_an_hour / 60:.1f}" for side in (events.offline, events.live))
            print(f"| {name} | {events.offline.seconds / 60:.0f} | {setting} | {rates} |", flush=True)


def bystander(_: Path) -> None:
    videos, random = corpus.load("fall_videos"), np.random.default_rng(0)
    falls, walks = (
        [videos[at] for at, entry in enumerate(videos.entries) if entry.tags["group"] == group]
        for group in ("dated", "W")
    )
    fall = next(name for name in zoo.Recognizer("pocket_gcn_general").classes if name.startswith("fall"))
    alone = most_active = everyone = 0
    for one, other in zip(*(random.choice(len(each), 60, replace=False) for each in (falls, walks)), strict=True):
        faller, walker = falls[one].points[0], walks[other].points[0]
        walker = np.resize(np.concatenate([walker, walker[::-1]]), faller.shape)
        walker = walker + np.array([np.nanmax(faller[..., 0]) - np.nanmin(walker[..., 0]) + 50, 0])
        single, pair, each = (
            zoo.Recognizer("pocket_gcn_general", layout=videos.layout, fps=falls[one].fps) for _ in range(3)
        )
        frames = np.stack([faller, walker], axis=1)
        alone += any(p and p.label == fall for p in map(single.push, faller))
        most_active += any(p and p.label == fall for p in map(pair.push, frames))
        everyone += any(
            p.label == fall and p.person == each.ids[0] for frame in frames for p in each.push_everyone(frame)
        )
    print(f"Of 60 falls: {alone} named alone; with a bystander, {most_active} by push and {everyone} by push_everyone.")


def _evenly(ids: np.ndarray, points: np.ndarray) -> np.ndarray:
    """UTKinect's frames at 30 a second. Its ids rise by two for each frame of the sensor, and skip and repeat."""
    wanted = np.arange(ids[0], ids[-1], 2)
    columns = [np.interp(wanted, ids, column) for column in points.reshape(len(points), -1).T]
    return np.transpose(columns).reshape(-1, *points.shape[1:])


def utkinect(folder: Path) -> None:
    root, rows = folder / "utkinect", [("file", "label", "start", "end", "subject")]
    for number, take in enumerate(utkinect_takes(DATA / "utkinect")):
        name = f"{'train' if take.subject % 2 else 'test'}/take{number}.npy"
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        np.save(root / name, _evenly(take.ids, take.points))
        rows += [(name, label, *(np.array(ids) - take.ids[0]) / 60, take.subject) for label, ids in take.spans.items()]
    with (root / "annotations.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    command, options = [sys.executable, "-m", "skeleton_zoo"], ["--fps", str(FPS), "--layout", "kinect20"]
    subprocess.run([*command, "finetune", "utkinect", *options], cwd=folder, check=True)
    evaluate = ["evaluate", "utkinect.keras", "--data", "utkinect", "--timeline"]
    subprocess.run([*command, *evaluate, *options], cwd=folder, check=True)


def main() -> None:
    parts = {part.__name__: part for part in (combat, speed, untaught, bystander, utkinect)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the trained models there, and use them again")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    with tempfile.TemporaryDirectory() as scratch:
        (folder := arguments.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        for name in arguments.parts or parts:
            parts[name](folder)


if __name__ == "__main__":
    main()
