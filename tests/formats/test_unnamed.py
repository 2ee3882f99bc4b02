"""Real clips, written with no names in every layout and convention. `pytest -s` prints how many are refused."""

from collections import Counter

import numpy as np
import pytest

from skeleton_zoo.formats import read
from skeleton_zoo.skeletons import LAYOUTS, Layout
from skeleton_zoo.skeletons.layout import IMAGE_AXES, SENSOR_AXES, WORLD_AXES
from skeleton_zoo.skeletons.mapping import joint_map

BODIES = [layout for name, layout in LAYOUTS.items() if name not in ("hand21", "vision19")]
SOURCES = {"cmu": WORLD_AXES, "ui_prmd": WORLD_AXES, "cad60": ("right", "up", "away")}
SOURCES |= dict.fromkeys(("penn_action", "fall_videos", "repcount"), IMAGE_AXES)
Z_UP = ("right", "away", "up")
# Turns of a body in sensor axes.
POSTURES = {
    "upright": np.eye(3),
    "lying": np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]]),
    "lying away": np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "upside down": np.diag([-1, -1, 1]),
}
# For each convention, the postures whose numbers differ from those of an upright body in the usual one. Upside down
# with y up, for example, is upright with y down, number for number.
CONVENTIONS = {
    2: {
        "usual": ["upright"] * 4 + ["lying", "upside down"],
        "y before x": ["upright", "upside down"],
        "y up": ["upright"],
    },
    3: {
        "usual": ["upright"] * 2 + list(POSTURES),
        "z up, on a floor": ["upright", "upright", "lying"],
        "z up, centred": ["upright"],
        "y the other way": ["upright"],
    },
}
UNAMBIGUOUS = ("usual", "z up, on a floor")


def upright_clips(path, axes, random, count):
    """(joints, points) in sensor axes and metres, of stretches in which someone is seen to be upright."""
    data = np.load(path)
    joints, points, starts = data["joints"].tolist(), data["points"].astype(np.float32), data["starts"]
    if "scores" in data:
        points[data["scores"] < 0.3] = np.nan
    top, bottom = ([joints.index(f"{side}_{part}") for side in ("left", "right")] for part in ("shoulder", "hip"))
    turn, clips = Layout("", joints, axes=axes).to_sensor_axes[: points.shape[-1]], []
    for index in random.permutation(len(starts) - 1):
        clip = points[starts[index] : starts[index + 1]][:120:3] @ turn
        torso = clip[:, top].mean(axis=1) - clip[:, bottom].mean(axis=1)
        if len(clip) > 7 and (torso[:, 1] > 0.85 * np.linalg.norm(torso, axis=1)).mean() > 0.9:
            clip -= np.nanmean(clip[:, bottom], axis=(0, 1))
            clips.append((joints, clip * 0.5 / np.nanmedian(np.linalg.norm(torso, axis=1)), points.shape[-1]))
        if len(clips) == count:
            break
    return clips


def written(joints, body, layout, dims, convention, close_up, random):
    """An array as a user would save it, its right points, and the options that say all about it."""
    weights = joint_map(Layout("", joints), layout)
    points = weights @ np.nan_to_num(body)
    hidden = (np.isnan(body[..., 0]) @ (weights != 0).T) | ~weights.any(axis=1)
    for part in ("hip", "pelvis", "knee", "ankle", "foot", "toe", "heel", "lower_spine", "belly") * close_up:
        hidden |= [part in joint for joint in layout.joints]
    points[hidden] = np.nan
    axes, channels = layout.axes, "xyz"
    if dims == 2:
        axes, channels = (
            WORLD_AXES if convention == "y up" else IMAGE_AXES,
            "yx" if convention == "y before x" else "xy",
        )
    elif convention.startswith("z up"):
        axes = Z_UP
    elif convention == "y the other way":
        axes = WORLD_AXES if layout.axes == IMAGE_AXES else IMAGE_AXES
    if dims == 3 and (convention == "z up, on a floor" or (axes == WORLD_AXES and random.random() < 0.5)):
        points += random.uniform(-2, 2, 3) * [1, 0, 1]
        points[..., 1] -= np.nanmin(body[..., 1], axis=1, keepdims=True)
    elif dims == 3 and axes != Z_UP and (layout.axes == SENSOR_AXES or layout.name == "azure32"):
        points[..., 2] += random.uniform(2, 4)
    points = (points @ layout.replace(axes=axes).to_sensor_axes.T)[..., :dims]
    if dims == 2:
        points = (points - np.nanmin(points, axis=(0, 1))) * 250 + 40
        points /= [(1, 1), np.nanmax(points) * np.array([1.78, 1])][random.integers(2)]
    array = np.where(hidden[..., None], [0, np.nan, -1][random.integers(3)], points)
    array = array[..., ::-1] if channels == "yx" else array
    if layout.axes == IMAGE_AXES and layout.name != "azure32" and random.random() < 0.5:
        array = np.where(hidden[..., None], random.uniform(0, np.nanmax(points), array.shape), array)
        array = np.dstack([array, np.where(hidden, 0.1, 1 - 0.5 * random.random(hidden.shape) ** 2)])
        channels += "s"
    array = array.reshape(len(array), -1) if random.random() < 0.5 else array
    return array, points, {"layout": layout.name, "channels": channels, "axes": axes}


def is_right(clip, points, truth):
    """The same joints and numbers, the same way up and not mirrored. A Kinect's picture is mirrored or not."""
    own, right = clip.layout.to_sensor_axes, clip.layout.replace(axes=truth["axes"]).to_sensor_axes
    if clip.layout.name != truth["layout"] or clip.points.shape != (1, *points.shape):
        return False
    handed = points.shape[-1] == 2 or np.linalg.det(own) == np.linalg.det(right)
    return handed and (own[:, 1] == right[:, 1]).all() and np.allclose(clip.points, points, atol=1e-3, equal_nan=True)


@pytest.mark.parametrize(("seed", "count"), [(0, 600)])
def test_none_is_misread_and_few_are_refused(beside_data, tmp_path, seed, count):
    random, path = np.random.default_rng(seed), tmp_path / "clip.npy"
    clips = [
        clip
        for name, axes in SOURCES.items()
        for clip in upright_clips(beside_data(f"corpus/{name}.npz"), axes, random, 40)
    ]
    tried, refused, misread = Counter(), Counter(), []
    for number in range(count):
        (joints, body, most), layout = clips[random.integers(len(clips))], BODIES[number % len(BODIES)]
        dims = 2 if layout.dims == 2 or random.random() < 0.2 else most
        options = [(name, each) for name, postures in CONVENTIONS[dims].items() for each in postures]
        options = [each for each in options if each[0] != "y before x" or layout.name == "coco17"]
        (convention, posture), close_up = options[random.integers(len(options))], random.random() < 0.25
        close_up &= "floor" not in convention  # Motion capture sees whole bodies.
        array, points, truth = written(joints, body @ POSTURES[posture], layout, dims, convention, close_up, random)
        np.save(path, array)
        kind = (f"{dims}-D", convention, posture, "close-up" if close_up else "whole")
        tried[kind] += 1
        try:
            clip = read(path)
        except ValueError:
            refused[kind] += 1
            clip = read(path, **truth)
        if not is_right(clip, points, truth):
            misread.append((kind, truth, array.shape, clip.convention.describe(clip.layout)))
    for kind in sorted(tried):
        print("|", " | ".join([*kind, str(tried[kind]), str(refused[kind])]), "|")
    plain = [kind for kind in tried if kind[1] in UNAMBIGUOUS and kind[2] == "upright"]
    print(
        "Unambiguous and upright:",
        total := sum(tried[k] for k in plain),
        "refused:",
        lost := sum(refused[k] for k in plain),
    )
    assert not misread, "\n".join(map(str, misread))
    assert lost <= 0.05 * total


@pytest.mark.parametrize("shape", [(17, 2), (17, 3), (15, 3), (21, 2), (21, 3), (25, 3), (33, 4), (34,), (63,), (99,)])
def test_noise_and_unrelated_tables_are_not_bodies(tmp_path, shape):
    random, frames = np.random.default_rng(0), (40, *shape)
    levels = random.lognormal(5, 1, shape)
    for numbers in (
        random.random(frames),
        random.normal(size=frames),
        levels * random.lognormal(0, 0.2, frames),  # Sales of shops.
        levels + random.normal(size=frames).cumsum(axis=0),  # Prices.
        random.integers(1, 6, frames),  # A survey.
        np.sin(np.arange(np.prod(frames))).reshape(frames),
    ):
        np.save(tmp_path / "numbers.npy", numbers)
        with pytest.raises(ValueError, match="do not make a body"):
            read(tmp_path / "numbers.npy")
