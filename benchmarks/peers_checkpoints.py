"""ST-GCN, ST-GCN++ and CTR-GCN beside MMAction2's, which the first run installs in an environment of its own.

    python benchmarks/peers_checkpoints.py agreement     # the same scores, from the raw skeleton on
    python benchmarks/peers_checkpoints.py hands --hagrid hagrid.pth
    python benchmarks/peers_checkpoints.py speed         # exported, beside PyTorch
    python benchmarks/peers_checkpoints.py training      # a training step, beside PyTorch's
    python benchmarks/peers_checkpoints.py references    # write the tests' tiny checkpoints again

MMAction2's wheel lacks CTR-GCN; --ctrgcn names the folder projects/ctrgcn of its repository.
"""

import argparse
import io
import json
import os
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
from peers import HERE, ONE_THREAD, peers_python

import skeleton_zoo as zoo
from skeleton_zoo._util.files import home
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.models.families.graph_blocks import PUBLISHED, STREAMS
from skeleton_zoo.skeletons import LAYOUTS
from skeleton_zoo.skeletons.mapping import joint_map

OUR_LAYOUTS = {"nturgb+d": "kinect25", "coco": "coco17", "openpose": "openpose18"}
os.environ |= ONE_THREAD | {"TF_NUM_INTRAOP_THREADS": "1", "TF_NUM_INTEROP_THREADS": "1"}


def command(arguments, task, folder, **job):
    job["ctrgcn"] = arguments.ctrgcn and str(arguments.ctrgcn)
    return [peers_python(arguments.env), HERE / "peers_reference.py", task, folder, json.dumps(job)]


def run_reference(arguments, task, folder, **job):
    subprocess.run(
        command(arguments, task, folder, **job), env=os.environ | {"PYTHONPATH": str(HERE.parent)}, check=True
    )


def architectures(arguments):
    return [name for name in arguments.models if name != "ctrgcn" or arguments.ctrgcn]


def recordings(name):
    with zipfile.ZipFile(Path(os.environ["SKELETON_ZOO_DATA"]).parent / "recordings" / name) as archive:
        return [np.load(io.BytesIO(archive.read(file))) for file in sorted(archive.namelist()) if file.endswith(".npy")]


def on_joints(clip, layout):
    return np.nan_to_num(joint_map(clip.layout, LAYOUTS[layout]) @ clip.points)


def as_clip(points, layout):
    if layout == "nturgb+d":
        return zoo.Clip(points, OUR_LAYOUTS[layout])
    return zoo.Clip(points[..., :2], OUR_LAYOUTS[layout], scores=points[..., 2])


def real_clips():
    """Under 100 frames, under 200 and over, as each is sampled in its own way; with two people, and missing joints."""
    kinect = [zoo.datasets.load(name) for name in ("utd_mhad", "sbu", "kard")]
    long = max(kinect[2][::10], key=lambda clip: clip.frames)
    bodies = [on_joints(kinect[0][0], "kinect25"), *(on_joints(c, "kinect25") / 1000 for c in (kinect[1][0], long))]
    exercises = sorted(recordings("exercises_openpose.zip"), key=len)
    coco = [LAYOUTS["openpose18"].index(joint) for joint in LAYOUTS["coco17"].joints]
    pictured = [exercises[at][None][:, :, coco] for at in (0, len(exercises) // 2, -1)]
    pictured[0] = np.concatenate([pictured[0], pictured[1][:, : pictured[0].shape[1]]])
    return {f"{layout} {n}": c for layout, own in (("nturgb+d", bodies), ("coco", pictured)) for n, c in enumerate(own)}


def agreement(arguments, folder):
    clips, classes = real_clips(), [f"class {number}" for number in range(60)]
    np.savez(folder / "clips.npz", **clips)
    cases = [
        {"name": f"{name}_{stream}_{dims}", "architecture": name, "layout": layout, "streams": [stream]}
        for name in architectures(arguments)
        for layout, dims in (("nturgb+d", "3d"), ("coco", "2d"))
        for stream in STREAMS
    ]
    run_reference(arguments, "checkpoints", folder, cases=cases, classes=60, frames=100, sizes={}, samplings=[1])
    expected = np.load(folder / "expected.npz")
    print("| checkpoint | largest difference in probability | largest probability |\n|---|--:|--:|")
    for case in cases:
        model = zoo.load(folder / f"{case['name']}.pth", classes=classes)
        own = [as_clip(points, case["layout"]) for name, points in clips.items() if name.startswith(case["layout"])]
        theirs = expected[f"{case['name']} {case['streams'][0]} 1"]
        ours = np.asarray(model(zoo.prepare(model, own)))
        print(f"| {case['name']} | {np.abs(ours - theirs).max():.0e} | {theirs.max():.2f} |", flush=True)
    print(f"\nClips of {', '.join(str(points.shape[1]) for points in clips.values())} frames.")


def hands(arguments, folder):
    found = [frames[:, 195:].reshape(-1, 21, 3)[..., :2] for frames in recordings("signs_holistic.zip")]
    clips = [hand[hand.any(axis=(1, 2))][None] for hand in found if hand.any()]
    np.savez(folder / "hands.npz", *clips)
    run_reference(arguments, "hands", folder, path=str(arguments.hagrid))
    predictions = zoo.classify(zoo.load(arguments.hagrid), [zoo.Clip(points, "hand21") for points in clips])
    difference = np.abs([list(each.scores.values()) for each in predictions] - np.load(folder / "hands.npy")).max()
    print(f"On {len(clips)} real hands the largest difference in probability is {difference:.0e}.")


def speed(arguments, folder):
    shapes = [(name, *shape) for name in architectures(arguments) for shape in ((2, 100), (1, 32))]
    kinds = ("float32", "int8")
    for name, people, frames in shapes:
        model = zoo.load(f"{name}_ntu_cs", pretrained=False, people=people, frames=frames)
        random = np.random.default_rng(0)  # Weights of zero, and equal ones, could be optimised away.
        model.set_weights([each + random.uniform(0, 0.002, each.shape) for each in model.get_weights()])
        for kind in kinds:
            zoo.export(model, folder / f"{name}_{people}_{kind}.tflite", quantize=kind, clips=[synthetic.clip("wave")])
    run_reference(arguments, "speed", folder, shapes=shapes, kinds=kinds, rounds=21)


def training(arguments, folder):
    from skeleton_zoo.training.fitting import compile_for

    print("| model | batch x people x frames | PyTorch, clips/s | ours, clips/s | ratio |\n|---|---|--:|--:|--:|")
    for name in architectures(arguments):
        line = command(arguments, "training", folder, architecture=name)
        with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as reference:
            for size, people, frames in ((16, 1, 32), (4, 2, 100)):
                model = zoo.load(f"{name}_ntu_cs", pretrained=False, people=people, frames=frames)
                compile_for(model, PUBLISHED, 100)
                batch, times = np.random.default_rng(0).standard_normal((size, *model.spec.shape), np.float32), []
                for _ in range(6):
                    print(json.dumps(batch.shape), file=reference.stdin, flush=True)
                    theirs, started = float(reference.stdout.readline()), time.process_time()
                    model.train_on_batch(batch, np.arange(size))
                    times.append((theirs, time.process_time() - started))
                theirs, ours = size / np.median(times[1:], axis=0)
                print(f"| `{name}` | {size} x {people} x {frames} | {theirs:.1f} | {ours:.1f} | {ours / theirs:.2f} |")


def generated_clips():
    """For 7 frames: shorter, under twice as long and longer; with a partner, empty frames and a missing joint."""
    clips, random = {}, np.random.default_rng(0)
    for layout, ours in OUR_LAYOUTS.items():
        for number, frames in enumerate((5, 11, 20)):
            figures = [synthetic.clip(synthetic.ACTIONS[number + person], seed=person) for person in range(2)]
            points = np.concatenate([on_joints(each, ours)[:, : 2 * frames : 2] for each in figures[: 1 + number % 2]])
            points = points + random.normal(0, 0.01, points.shape)
            if layout != "nturgb+d":
                points[..., :2], points[..., 2] = (960, 540) - 350 * points[..., :2], random.random(points.shape[:3])
            points[0, 2], points[0, 3:, 10] = 0, 0
            clips[f"{layout} {number}"] = points.astype(np.float16)
    return clips


def references(arguments, _):
    folder = HERE.parent / "tests" / "stored" / "checkpoints"
    folder.mkdir(exist_ok=True)
    np.savez_compressed(folder / "clips.npz", **generated_clips())
    cases = [
        {"name": "stgcn", "architecture": "stgcn", "layout": "openpose", "streams": STREAMS},
        {"name": "stgcnpp", "architecture": "stgcnpp", "layout": "nturgb+d", "streams": STREAMS, "bare": True},
        {"name": "ctrgcn", "architecture": "ctrgcn", "layout": "coco", "streams": STREAMS, "bare": True},
    ]
    sizes = {"features": 14, "base_channels": 7, "num_stages": 3, "inflate_stages": [3], "down_stages": [3]}
    run_reference(arguments, "checkpoints", folder, cases=cases, classes=3, frames=7, sizes=sizes, samplings=[1, 10])


def main():
    tasks = {each.__name__: each for each in (agreement, hands, speed, training, references)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("--models", nargs="+", default=["stgcn", "stgcnpp", "ctrgcn"])
    parser.add_argument("--ctrgcn", type=Path, metavar="DIR", help="without it, CTR-GCN is left out")
    parser.add_argument("--hagrid", type=Path, default=Path("hagrid.pth"), help="PYSKL's demo/hagrid.pth")
    parser.add_argument("--env", type=Path, default=home(cache=True) / "peers", help="the peers' environment")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tasks[arguments.task](arguments, Path(folder))


if __name__ == "__main__":
    main()
