"""How often `count` is right, how near the running count ends to it, and its speed on long recordings.

    python benchmarks/counting.py [--tuning] [--speed]

The corpus lies beside SKELETON_ZOO_DATA. The figures are for the half of each set that no setting was chosen on;
--tuning gives the other half, for working on the method.
"""

import argparse
import time
import tracemalloc

import numpy as np
from counting_sets import Counted, all_sets, repcount

import skeleton_zoo as zoo

_MOST_LIVE = 40  # Recordings of each set that are also counted live, which takes far longer.


def by_peaks(clip: zoo.Clip) -> int:
    """The usual recipe, to compare with: smooth, project on the first principal component, count prominent peaks."""
    from scipy.ndimage import gaussian_filter1d
    from scipy.signal import find_peaks

    from skeleton_zoo.skeletons.frames import fill_gaps

    poses = np.nan_to_num(fill_gaps(clip.points[0])).reshape(clip.frames, -1)
    poses = gaussian_filter1d(poses - poses.mean(axis=0), clip.fps / 15, axis=0)
    line = poses @ np.linalg.svd(poses, full_matrices=False)[2][0]
    least = 0.35 * np.subtract(*np.percentile(line, [95, 5]))
    return max(len(find_peaks(sign * line, prominence=least)[0]) for sign in (1, -1))


def counted_live(clip: zoo.Clip) -> int:
    return max(map(zoo.RunningCount(clip.layout, clip.fps).push, clip.points[0]))


def row(name: str, counted: list[Counted], *, live: bool) -> str:
    clips, truth = zip(*counted, strict=True)
    counts = np.array([zoo.count(clip).count for clip in clips])
    errors, peak_errors = np.abs(counts - truth), np.abs(np.subtract([by_peaks(clip) for clip in clips], truth))
    shares = [f"{np.mean(right):.0%}" for right in (errors <= 1, errors == 0, peak_errors <= 1)]
    some = range(0, len(clips), -(-len(clips) // _MOST_LIVE))
    agree = f"{np.mean([abs(counted_live(clips[at]) - counts[at]) <= 1 for at in some]):.0%}" if live else ""
    return f"| {name} | {len(clips)} | {' | '.join(shares)} | {agree} |"


def accuracy(half: int) -> None:
    print("| set | recordings | within one | exact | by peaks, within one | live within one of offline |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, counted in all_sets(half).items():
        print(row(name, counted, live=not name.startswith(("RepCount ", "RepCount,"))), flush=True)


def speed() -> None:
    videos = [clip for clip, _ in repcount(1)]
    joined = np.concatenate([clip.points[0] for clip in videos])
    print("| RepCount's videos end to end, 30 fps | CPU time | peak memory | repetitions |\n|---|--:|--:|--:|")
    for hours in (1, 10):
        clip = zoo.Clip(np.resize(joined, (hours * 3600 * 30, *joined.shape[1:])), videos[0].layout, fps=30)
        tracemalloc.start()
        started = time.process_time()
        found = zoo.count(clip)
        seconds = time.process_time() - started
        print(f"| {hours} h | {seconds:.1f} s | {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB | {found.count:,} |")
        tracemalloc.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--speed", action="store_true")
    arguments = parser.parse_args()
    speed() if arguments.speed else accuracy(0 if arguments.tuning else 1)
