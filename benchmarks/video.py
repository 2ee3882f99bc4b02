"""Videos against MediaPipe itself: agreement, speed and accuracy; and the live delay, and memory.

    python -m venv peer && peer/bin/pip install mediapipe==0.10.21
    python benchmarks/video.py agreement|speed|general|finetuned|live|memory VIDEOS --peer peer/bin/python

VIDEOS holds the folders arm_gestures, gmdcsa24_falls, kth_sample and odd_cases, each of `<class>/<person>_<n>` videos.
MediaPipe runs with no network, through `unshare`, so this needs Linux.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path
from statistics import median

import av
import numpy as np

import skeleton_zoo as zoo
from skeleton_zoo._util.files import home
from skeleton_zoo.inference.predictors import predictor
from skeleton_zoo.skeletons.convention import LOW_SCORE
from skeleton_zoo.video.estimator import Settings
from skeleton_zoo.video.keypoints import Keypoints
from skeleton_zoo.video.model_files import FOLDER_VARIABLE, model_bytes
from skeleton_zoo.video.reading import estimate_ahead
from skeleton_zoo.video.watching import LIVE_RATE, Watcher

GENERAL, EVERY_FRAME = "pocket_gcn_general", 1000
SETS = ("arm_gestures", "gmdcsa24_falls", "kth_sample")
PREDICT = """
import sys, time
import av, ai_edge_litert.interpreter, numpy
from skeleton_zoo.cli import main
start = time.perf_counter()
assert main(["predict", *sys.argv[1:]]) == 0 and "tensorflow" not in sys.modules
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(f'{{"seconds": {time.perf_counter() - start}, "megabytes": {int(peak) / 1000}}}')
"""


def videos_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("*/*.*"))


def peer_command(arguments: argparse.Namespace, part: str, results: Path, videos: list[Path]) -> list[object]:
    return ["unshare", "-rn", arguments.peer, Path(__file__).with_name("video_mediapipe.py"), part, results, *videos]


def mediapipe(arguments: argparse.Namespace, part: str, videos: list[Path]) -> list[np.ndarray]:
    """Its keypoints for each video, which are kept in the work folder."""
    files = [arguments.work / f"{part}_{video.parent.name}_{video.stem}.npy" for video in videos]
    if missing := [video for video, file in zip(videos, files, strict=True) if not file.exists()]:
        timed(peer_command(arguments, part, arguments.work, missing))
    return [np.load(file) for file in files]


def timed(*commands: list[object]) -> dict[str, float]:
    """Run commands side by side with an empty cache: their own timing, which leaves imports out, and the whole."""

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    with tempfile.TemporaryDirectory() as cache:
        environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
        environment |= {"SKELETON_ZOO_HOME": cache, "OPENBLAS_NUM_THREADS": "1"}
        start, before = time.perf_counter(), cpu()
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        running = [subprocess.Popen(list(map(str, command)), env=environment, **pipes) for command in commands]
        reports = [json.loads(process.communicate()[0].splitlines()[-1]) for process in running]
    slowest = max(reports, key=lambda report: report["seconds"])
    return slowest | {"whole": time.perf_counter() - start, "cpu": cpu() - before}


def joined(videos: list[Path], path: Path, size: tuple[int, int]) -> Path:
    """The videos one after another, as H.264 at 30 frames a second."""
    if not path.exists():
        with av.open(path, "w") as output:
            stream, number = output.add_stream("libx264", 30, {"preset": "veryfast"}), 0
            stream.width, stream.height = size
            for video in videos:
                for frame in av.open(video).decode(video=0):
                    frame = frame.reformat(*size, "yuv420p")
                    frame.pts, frame.time_base, frame.pict_type = (number := number + 1) - 1, Fraction(1, 30), 0
                    output.mux(stream.encode(frame))
            output.mux(stream.encode())
    return path


def long_720p(arguments: argparse.Namespace) -> Path:
    return joined(videos_in(arguments.videos / "arm_gestures")[::3], arguments.work / "720p.mp4", (1280, 720))


def frames_in(videos: list[Path]) -> int:
    return sum(av.open(video).streams.video[0].frames for video in videos)


def agreement(arguments: argparse.Namespace) -> None:
    """Distances to MediaPipe's joints, as shares of the body's height in that video (its largest extent)."""
    signs = sorted(arguments.videos.glob("odd_cases/sign_*/*"))
    cases = [(name, "body", videos_in(arguments.videos / name)[::3]) for name in SETS]
    cases += [("signs", "body", signs), ("signs", "hands", signs)]
    print("| videos | part | every frame | default rate | found, MediaPipe | found, every frame |\n" + "|---" * 6 + "|")
    for name, part, videos in cases:
        theirs, bodies = mediapipe(arguments, part, videos), mediapipe(arguments, "body", videos)
        heights = [np.nanmedian(np.ptp(body[..., :2], axis=2).max(axis=-1)) for body in bodies]
        cells = []
        for rate in (EVERY_FRAME, None):
            estimate_ahead(videos, Settings.of(part, pose_rate=rate))
            clips = [zoo.read(video, estimator=part, pose_rate=rate, min_score=0) for video in videos]
            gaps = [distances(clip, reference) for clip, reference in zip(clips, theirs, strict=True)]
            shares = np.concatenate([gap.ravel() / height for gap, height in zip(gaps, heights, strict=True)])
            cells.append(f"{np.nanmedian(shares):.2%}")
            if part == "hands":
                sizes = [np.ptp(reference[..., :2], axis=2).max(axis=-1, keepdims=True) for reference in theirs]
                own = np.concatenate([(gap / size[: len(gap)]).ravel() for gap, size in zip(gaps, sizes, strict=True)])
                cells[-1] += f" ({np.nanmedian(own):.1%} of the hand)"
            if rate:
                found = sum(clip.seen[..., 0].sum() for clip in clips)
        count = sum((~np.isnan(reference[..., 0, 0])).sum() for reference in theirs)
        print(f"| {name}, {len(videos)} | {part} | {' | '.join(cells)} | {count} | {found} |", flush=True)


def distances(clip: zoo.Clip, reference: np.ndarray) -> np.ndarray:
    """(frames, MediaPipe's rows, joints), each row against the nearest of ours."""
    frames = min(clip.frames, len(reference))
    gaps = np.linalg.norm(clip.points[:, :frames, None] - reference[:frames, ..., :2], axis=-1)
    nearest = np.nan_to_num(gaps.mean(axis=-1), nan=np.inf).argmin(axis=0)
    return np.take_along_axis(gaps, nearest[None, ..., None], axis=0)[0]


def speed(arguments: argparse.Namespace) -> None:
    """From files to labels. MediaPipe's time stops at keypoints."""
    cases = {"one 720p video": [long_720p(arguments)], "a folder": videos_in(arguments.videos / "arm_gestures")[1::3]}
    print(
        "| input | run | s | ms a frame | times as fast | with start-up, s | times as fast | CPU s |\n"
        + "|---" * 8
        + "|"
    )
    for name, videos in cases.items():
        results, ours = Path(tempfile.mkdtemp(dir=arguments.work)), [sys.executable, "-c", PREDICT, *videos]
        runs = {"MediaPipe": [peer_command(arguments, "body", results, videos)]}
        if len(videos) > 1:
            runs["MediaPipe, two processes"] = [peer_command(arguments, "body", results, videos[n::2]) for n in (0, 1)]
        runs |= {"ours, every frame": [[*ours, "--pose-rate", EVERY_FRAME]], "ours": [ours]}
        rounds = [{run: timed(*commands) for run, commands in runs.items()} for _ in range(arguments.repeats)]
        times = {run: [median(one[run][key] for one in rounds) for key in ("seconds", "whole", "cpu")] for run in runs}
        frames, peer = frames_in(videos), times["MediaPipe"]
        for run, (seconds, whole, cpu) in times.items():
            cells = f"{seconds:.2f} | {1000 * seconds / frames:.1f} | {peer[0] / seconds:.2f} | {whole:.2f}"
            print(f"| {name}, {frames} frames | {run} | {cells} | {peer[1] / whole:.2f} | {cpu:.1f} |", flush=True)


def from_both(arguments: argparse.Namespace, name: str) -> dict[str, list[zoo.Clip]]:
    """A set's labelled clips from our estimator at its default rate, and from MediaPipe on every frame."""
    videos = videos_in(arguments.videos / name)
    estimate_ahead(videos, Settings())
    ours = [zoo.read(video) for video in videos]
    theirs = [
        Keypoints(np.arange(len(values)) / clip.fps, values, clip.fps).clip(Settings(), LOW_SCORE)
        for clip, values in zip(ours, mediapipe(arguments, "body", videos), strict=True)
    ]
    for video, *clips in zip(videos, ours, theirs, strict=True):
        for clip in clips:
            clip.label, clip.subject = video.parent.name, video.stem.split("_")[0]
    return {"ours": ours, "MediaPipe": theirs}


def general(arguments: argparse.Namespace) -> None:
    """The general model, with no training, on the clips whose class it has."""
    for name in SETS:
        labels = []
        for source, clips in from_both(arguments, name).items():
            labels.append([found.label for found in zoo.classify(GENERAL, clips)])
            wanted = [general_class(clip.label) for clip in clips]
            right = sum(label == want for label, want in zip(labels[-1], wanted, strict=True))
            print(f"{name}, {source}: {right} of {sum(map(bool, wanted))} right")
        print(f"{name}: the same label for {np.equal(*labels).sum()} of {len(clips)}", flush=True)


def finetuned(arguments: argparse.Namespace) -> None:
    """Fine-tune on all people but one and test on that one, in turn. Most of KTH's classes here have one person."""
    sets = {name: from_both(arguments, name) for name in SETS[:2]}
    for source in ("ours", "MediaPipe"):
        for name, clips in sets.items():
            print(f"{name}, {source}: {each_held_out(clips[source])}", flush=True)


def general_class(label: str) -> str | None:
    name = {"handwaving": "wave", "handclapping": "clap", "boxing": "punch", "walking": "walk", "jogging": "run"}
    return known if (known := name.get(label, label)) in predictor(GENERAL).classes else None


def each_held_out(clips: list[zoo.Clip]) -> str:
    results = []
    for person in sorted({clip.subject for clip in clips}):
        test = [clip for clip in clips if clip.subject == person]
        model = zoo.finetune("pocket_gcn", [clip for clip in clips if clip.subject != person])
        pairs = [(clip.label, found) for clip, found in zip(test, zoo.classify(model, test), strict=True)]
        wrong = [f"{label} as {found.label}" for label, found in pairs if found.label != label]
        nearest = sum(found.nearest == label for label, found in pairs)
        results.append(f"{person} {len(test) - len(wrong)}/{len(test)} (nearest class {nearest}) {wrong or ''}")
    return "; ".join(results)


def live(arguments: argparse.Namespace) -> None:
    """A 720p file in real time, through the loop of `live`: from each frame being due to its label being known."""
    video = long_720p(arguments)
    for window in [False, True] if os.environ.get("DISPLAY") else [False]:
        delays, start = [], time.process_time()
        with Watcher(video, Settings(pose_rate=LIVE_RATE), window=window) as watcher:
            recognizer = zoo.Recognizer(GENERAL, layout=watcher.settings.layout, fps=watcher.fps, channels="xys")
            for sight in watcher:
                found = recognizer.push(sight.joints, sight.time)
                watcher.show(sight, {None: found.label} if found else {})
                delays.append(1000 * (time.monotonic() - sight.shot.due))
        middle, high, most = np.percentile(delays, [50, 95, 100])
        print(
            f"window {window}: {len(delays)} of {frames_in([video])} frames; delay median {middle:.0f} ms, "
            f"95% {high:.0f}, most {most:.0f}, last second {median(delays[-30:]):.0f}; "
            f"{(time.process_time() - start) / sight.time:.0%} of a core"
        )


def memory(arguments: argparse.Namespace) -> None:
    """Peak memory for a minute and an hour of 30 fps video. One frame a second is estimated, to save time."""
    short = joined(videos_in(arguments.videos / "kth_sample")[:1], arguments.work / "small.mp4", (160, 120))
    for minutes in (1, 60):
        with av.open(path := arguments.work / f"{minutes}_minutes.mp4", "w") as output:
            stream = output.add_stream_from_template(av.open(short).streams.video[0])
            for repeat in range(minutes * 1800 // frames_in([short])):
                with av.open(short) as source:
                    for packet in filter(lambda packet: packet.size, source.demux()):
                        shift = repeat * source.streams.video[0].duration
                        packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                        output.mux(packet)
        print(minutes, "minutes:", timed([sys.executable, "-c", PREDICT, path, "--pose-rate", 1]), flush=True)


def main() -> None:
    measures = {measure.__name__: measure for measure in (agreement, speed, general, finetuned, live, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("videos", type=Path)
    parser.add_argument("--peer", default="peer/bin/python", help="a Python that has mediapipe 0.10.21")
    parser.add_argument("--work", type=Path, help="keep MediaPipe's keypoints and the joined videos here")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    model_bytes("pose_detection.tflite")
    os.environ.setdefault(FOLDER_VARIABLE, str(home(cache=True) / "pose_models"))
    with tempfile.TemporaryDirectory() as scratch:
        arguments.work = arguments.work or Path(scratch)
        arguments.work.mkdir(parents=True, exist_ok=True)
        measures[arguments.measure](arguments)


if __name__ == "__main__":
    main()
