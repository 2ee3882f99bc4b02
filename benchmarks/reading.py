"""How long `read` takes on an hour at 30 fps, and `FrameReader` on one frame.

Usage: python benchmarks/reading.py [PART OF A ROW'S NAME]
"""

import json
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np

from skeleton_zoo.datasets import synthetic
from skeleton_zoo.formats import read
from skeleton_zoo.formats.rows import FrameReader
from skeleton_zoo.skeletons import LAYOUTS, InputSpec, prepare

BLOCK, BLOCKS = 1080, 100  # One block of frames is repeated to make the hour.
FRAMES = BLOCK * BLOCKS
RANDOM = np.random.default_rng(0)


def block(layout, channels, scale=1.0):
    """Someone waving, with a tenth of the joints scored low."""
    wave = synthetic.clip("wave", layout="mediapipe33")
    spec = InputSpec(LAYOUTS[layout].replace(dims=3 if "z" in channels else 2), BLOCK)
    values = (prepare(spec, wave)[0, 0] + 2) * scale
    values = np.dstack([values, values[..., :1]]) if "s" in channels else values
    if "s" in channels:
        values[..., -1] = RANDOM.uniform(0.22, 1, values.shape[:2])
    return values.astype(float).round(6)


def lines(values):
    return [",".join(map(str, row)) for row in values.reshape(len(values), -1).tolist()]


def wide(path, layout, channels):
    rows = lines(block(layout, channels))
    names = [f"{joint}_{channel}" for joint in LAYOUTS[layout].joints for channel in channels]
    body = (f"{frame},{rows[frame % BLOCK]},action{frame // 90 % 5}\n" for frame in range(FRAMES))
    path.write_text(",".join(["frame", *names, "label\n"]) + "".join(body))


def long(path):
    joints = LAYOUTS["coco17"].joints
    rows = [f"{joints[n % 17]},{row}" for n, row in enumerate(lines(block("coco17", "xys").reshape(-1, 3)))]
    body = (f"{n // 17},{rows[n % len(rows)]}\n" for n in range(17 * FRAMES))
    path.write_text("frame,landmark,x,y,visibility\n" + "".join(body))


def array(path, layout, channels, dtype, scale=1.0):
    np.save(path, np.tile(block(layout, channels, scale).astype(dtype), (BLOCKS, 1, 1)))


def holistic(path):
    hands = [RANDOM.random((BLOCK, 21, 3)) * (np.arange(BLOCK) % period < 30)[:, None, None] for period in (50, 70)]
    parts = [part.reshape(BLOCK, -1) for part in (block("mediapipe33", "xyzs"), *hands)]
    np.save(path, np.tile(np.hstack(parts), (BLOCKS, 1)))


def frames(path):
    poses = [[dict(zip(("x", "y", "score"), joint, strict=True)) for joint in pose] for pose in block("coco17", "xys")]
    path.write_text("[" + ",".join([json.dumps(poses)[1:-1]] * BLOCKS) + "]")


def detections(path):
    rows = lines(block("coco17", "xys", 600))
    items = (f'{{"image_id":"{n}.jpg","keypoints":[{rows[n % BLOCK]}],"score":2.9,"idx":1}}' for n in range(FRAMES))
    path.write_text(f"[{','.join(items)}]")


def bvh(path):
    joint = "{{\nOFFSET 0 10 0\nCHANNELS 3 Zrotation Xrotation Yrotation\nJOINT link{}\n"
    chain = "".join(map(joint.format, range(22))).rpartition("JOINT")[0] + "}\n" * 22
    motion = "\n".join(lines(RANDOM.uniform(-90, 90, (BLOCK, 66)).round(4))).replace(",", " ") + "\n"
    path.write_text(f"HIERARCHY\nROOT base\n{chain}MOTION\nFrames: {FRAMES}\nFrame Time: 0.0333333\n{motion * BLOCKS}")


CASES = [
    ("wide table, kinect20, labelled", ".csv", partial(wide, layout="kinect20", channels="xyz")),
    ("wide table, coco17 with scores", ".csv", partial(wide, layout="coco17", channels="xys")),
    ("long table, coco17 with scores", ".csv", long),
    ("array, kinect20, float64", ".npy", partial(array, layout="kinect20", channels="xyz", dtype="f8", scale=3)),
    (
        "array, openpose18 scored, float64",
        ".npy",
        partial(array, layout="openpose18", channels="xys", dtype="f8", scale=600),
    ),
    ("array, mediapipe33 scored, float64", ".npy", partial(array, layout="mediapipe33", channels="xyzs", dtype="f8")),
    ("array, Holistic 258, float64", ".npy", holistic),
    ("JSON frames of joints, coco17", ".json", frames),
    ("JSON detections, coco17", ".json", detections),
    ("BVH, 22 joints", ".bvh", bvh),
]


def main(wanted=""):
    print("| an hour at 30 fps | MB | `read`, processor s |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, suffix, write in CASES:
            if wanted in name:
                write(path := Path(folder, f"hour{suffix}"))
                seconds = timeit.timeit(partial(read, path), timer=time.process_time, number=1)
                print(f"| {name} | {path.stat().st_size / 1e6:.0f} | {seconds:.1f} |")
    print("\n| one live frame | µs |\n|---|---|")
    body = block("mediapipe33", "xyzs")[0]
    rows = {
        "array, kinect20": 3 * block("kinect20", "xyz")[0],
        "array, mediapipe33 with scores": body,
        "list of joints, mediapipe33": [
            dict(zip(("x", "y", "z", "visibility"), j, strict=True)) for j in body.tolist()
        ],
    }
    for name, row in rows.items():
        seconds = min(timeit.repeat(partial(FrameReader(), row), timer=time.process_time, repeat=3, number=1000))
        print(f"| {name} | {1e3 * seconds:.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
