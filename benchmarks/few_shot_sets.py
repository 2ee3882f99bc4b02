"""The sets on which `finetune` is measured, and the draws from them. It runs under version 0.1.0 too."""

import os
import tempfile
import zipfile
from pathlib import Path

import numpy as np

import skeleton_zoo as zoo
from skeleton_zoo.datasets import Dataset

SHOTS = 5
_IMAGE, _SENSOR = ("right", "down", "away"), ("left", "up", "away")


def beside_data(name):
    return Path(os.environ["SKELETON_ZOO_DATA"]).parent / name


def unpacked(name, **options):
    with tempfile.TemporaryDirectory() as folder:
        with zipfile.ZipFile(beside_data(f"recordings/{name}.zip")) as archive:
            archive.extractall(folder)
        return zoo.datasets.from_folder(folder, **options)


def corpus(name):
    """The arrays of a corpus file, and each clip's points."""
    data = dict(np.load(beside_data(f"corpus/{name}.npz")))
    if "scores" in data:
        data["points"] = np.where(data["scores"][..., None] == 0, np.nan, data["points"])
    return data, np.split(data["points"], data["starts"][1:-1])


def divided(dataset, is_tested):
    tested = np.array([is_tested(clip) for clip in dataset])
    return dataset.subset(np.flatnonzero(~tested)), dataset.subset(np.flatnonzero(tested))


def tennis():
    videos = ("nadal", "dimitrov_thiem", "roland")
    return divided(unpacked("tennis_movenet"), lambda clip: Path(clip.source).name.startswith(videos))


def combat():
    actions = Dataset([clip for clip in unpacked("combat_kinect", subject=r"person(\d+)") if clip.label != "none"])
    return divided(actions, lambda clip: int(clip.subject) % 2 == 0)


def penn_action():
    data, clips = corpus("penn_action")
    layout = zoo.Layout("penn", data["joints"], axes=_IMAGE, dims=2)
    rows = zip(clips, data["labels"], data["official_train"], strict=True)
    made = [
        zoo.Clip(points, layout, fps=30, label=str(label), source=f"{'train' if trains else 'test'} {number}")
        for number, (points, label, trains) in enumerate(rows)
    ]
    return divided(Dataset(made), lambda clip: clip.source.startswith("test"))


def cad60_takes():
    data, takes = corpus("cad60")
    layout = zoo.Layout("cad60", data["joints"], axes=_SENSOR)
    return [
        zoo.Clip(points, layout, fps=30, label=str(label), subject=str(subject))
        for points, label, subject in zip(takes, data["labels"], data["subjects"], strict=True)
        if label != "random"
    ]


def cad60():
    """Windows of three seconds. The third person, who is tested, is left-handed."""
    windows = [
        take.replace(points=take.points[:, start : start + 90])
        for take in cad60_takes()
        for start in range(0, take.frames - 89, 90)
    ]
    return divided(Dataset(windows), lambda clip: clip.subject in ("p3", "p4"))


def sfinge3d():
    data, clips = corpus("sfinge3d")
    joints = [str(joint) for joint in data["joints"]]
    bones = [("palm" if joint.endswith("_a") else joints[i - 1], joint) for i, joint in enumerate(joints) if i]
    layout = zoo.Layout("sfinge", joints, bones, axes=("right", "up", "away"))
    rows = zip(clips, data["labels"], strict=True)
    return Dataset([zoo.Clip(points, layout, fps=20, label=str(label)) for points, label in rows]), None


def sbu():
    """Pairs of people 2, 4, 5 and 6 against pairs of 1, 3 and 7. The benchmark's own folds share people."""
    dataset = zoo.datasets.load("sbu")
    pairs = [{entry.subject[2], entry.subject[5]} for entry in dataset.entries]
    return tuple(dataset.subset(np.flatnonzero([pair <= set(side) for pair in pairs])) for side in ("2456", "137"))


def by_people(name):
    return lambda: divided(zoo.datasets.load(name), lambda clip: int(clip.subject) % 2 == 0)


# Each gives (pool, test clips). Where the people are not known, the test clips are None: the rest of the pool.
DEVELOPMENT = {
    "combat": combat,
    "penn_action": penn_action,
    "cad60": cad60,
    "tennis": tennis,
    "msr_action3d": by_people("msr_action3d"),
}
UNSEEN = {
    "sbu": sbu,
    "sfinge3d": sfinge3d,
    "florence": by_people("florence"),
    "nucla": by_people("nucla"),
    "utd_mhad": by_people("utd_mhad"),
    "signs": lambda: (unpacked("signs_holistic"), None),
    "exercises": lambda: (unpacked("exercises_openpose"), None),
}
SETS = DEVELOPMENT | UNSEEN


def draw(pool, test, seed):
    """Five clips a class to learn from, and the clips to test on."""
    random, labels = np.random.default_rng(seed), pool.labels()
    chosen = np.concatenate([random.permutation(np.flatnonzero(labels == k))[:SHOTS] for k in range(len(pool.classes))])
    return pool.subset(chosen), test or pool.subset(np.setdiff1d(np.arange(len(pool)), chosen))


def half_taught(train, seed):
    """The clips of a random half of the classes, and at least two."""
    taught = np.random.default_rng([seed, 1]).permutation(train.classes)[: max(2, (len(train.classes) + 1) // 2)]
    return Dataset([clip for clip in train if clip.label in taught])
