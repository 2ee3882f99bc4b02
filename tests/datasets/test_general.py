"""The general model's pooled set, and how it is filmed."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleton_zoo.datasets import Dataset, everyday, synthetic
from skeleton_zoo.datasets.batching import filming
from skeleton_zoo.datasets.batching.batches import Batches
from skeleton_zoo.datasets.dataset import Entry
from skeleton_zoo.datasets.general import actions, stretches
from skeleton_zoo.datasets.general.generated import exercises, gestures, lying, puppet
from skeleton_zoo.datasets.general.pooling import is_recorded, load_general
from skeleton_zoo.models.catalog import DEFAULT_MODEL, preset
from skeleton_zoo.skeletons import InputSpec
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.centring import joints_in

seeds = st.integers(0, 9999)


def test_there_are_forty_actions_with_the_earlier_names_among_them():
    assert len(set(actions.CLASSES) - {"none"}) >= 40
    assert set(everyday.EVERYDAY.classes) <= set(actions.CLASSES)


def test_only_real_clips_of_unseen_people_test(data_root, beside_data):
    beside_data("corpus")
    pooled = load_general(data_root)
    assert pooled.complete
    sides = {name: pooled.splits(name)[0] for name in pooled.protocols}
    for train, test in sides.values():
        assert all(map(is_recorded, test.entries))
        assert not {entry.subject for entry in train.entries} & {entry.subject for entry in test.entries}
        assert {entry.label for entry in train.entries} == set(actions.CLASSES)
    tested, calibrating = ({entry.subject for entry in sides[name][1].entries} for name in ("people", "calibration"))
    assert not tested & calibrating
    assert "kard" not in {entry.tags["source"] for entry in sides["without_kard"][0].entries}
    moving = [clip for clip, it in zip(pooled, pooled.entries, strict=True) if it.tags["group"] in tuple("WRCL")]
    # Only a copy with its legs hidden is idle.
    assert not any(clip.label == "none" and clip.seen[..., 9:].any() for clip in moving)


def toppling(frames):
    """Someone who stands, tips over about their feet during `frames`, and lies there: 10 s in all."""
    pose = synthetic.clip("none", layout=BODY).points[0, 0, :, :2]
    angle = np.interp(np.arange(300), frames, (0, np.pi / 2))
    turns = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]).transpose(2, 0, 1)
    return synthetic.clip("none", layout=BODY).replace(points=(pose - pose[-1]) @ turns + 5)


def test_a_fall_is_cut_out_of_its_recording():
    clip = toppling((150, 170))
    fall, after = stretches.the_fall(clip)
    assert fall.frames == 120
    np.testing.assert_array_equal(fall.points[:, [0, -1]], clip.points[:, [0, -1]])
    assert stretches.everyday_label(after) == stretches.everyday_label(clip[:150]) == "none"
    assert stretches.the_fall(clip[:150]) is None


@given(seeds)
def test_generated_hands_go_where_the_gesture_needs_them(seed):
    body, random = synthetic.clip("none", layout=BODY, seed=seed), np.random.RandomState(seed)
    clap, call = (gestures.gesture(action, body, random).points[0] for action in ("clap", "phone call"))
    assert np.linalg.norm(clap[:, 5] - clap[:, 6], axis=1).min() < 0.3
    assert np.linalg.norm(call[:, 6] - call[:, 0], axis=1).min() < 0.3


def performed(action, seed):
    """Each kind of joint, as (frames, left and right, coordinates)."""
    body, random = synthetic.clip("none", layout=BODY, seed=seed), np.random.RandomState(seed)
    points = puppet.performed(action, (exercises.MOVES | lying.MOVES)[action](random), body, random).points[0]
    for start, end in BODY.bones:
        if BODY.joints[end].endswith(("elbow", "wrist", "knee", "ankle")):
            own = np.linalg.norm(body.points[0, 0, start] - body.points[0, 0, end])
            np.testing.assert_allclose(np.linalg.norm(points[:, start] - points[:, end], axis=1), own, rtol=1e-3)
    parts = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
    return {part: points[:, [BODY.index(f"left_{part}"), BODY.index(f"right_{part}")]] for part in parts}


def above(joints, upper, lower):
    return (joints[upper] - joints[lower])[..., 1].mean(axis=1)


@given(seeds)
def test_generated_bodies_keep_their_bones_and_do_what_the_action_says(seed):
    squat, pull_up, push_up, press = (performed(it, seed) for it in ("squat", "pull-up", "push-up", "bench press"))
    assert np.ptp(above(squat, "hip", "ankle")) > 0.1
    assert (squat["knee"] - squat["hip"])[..., 2].min() < -0.15  # Towards the sensor.
    assert (squat["hip"][:, 0, 0] < squat["hip"][:, 1, 0]).all()
    assert (above(pull_up, "wrist", "elbow") > 0.1).all()
    assert (above(push_up, "elbow", "wrist") > 0).all()
    assert above(press, "wrist", "shoulder").max() > 0.3
    assert np.ptp(performed("jumping jack", seed)["ankle"][..., 0], axis=0).sum() > 0.15
    for action, order in (("fall", 1), ("lie down", 1), ("stand up", -1)):
        upright, flat = above(performed(action, seed), "shoulder", "hip")[[0, -1]][::order]
        assert upright > 0.35 > 0.25 > flat


def test_a_scene_settles_what_posture_does_not():
    going_to_bed = toppling((150, 200))
    assert stretches.scene_label(going_to_bed[100:220], "lie down") == "lie down"
    assert stretches.scene_label(going_to_bed[200:], "lie down") == "none"
    standing = going_to_bed[:120]
    assert stretches.scene_label(standing, "walk") == "none"
    leaving = standing.replace(points=standing.points * np.linspace(1, 0.5, 120)[:, None, None])
    assert stretches.scene_label(leaving, "walk") == "walk"


def filmed(action, shown_by, seed, layout=BODY):
    clip = synthetic.clip(action, layout=layout)
    dataset = Dataset([clip], entries=[Entry(action, tags={"shown_by": shown_by})])
    spec, augmentation = InputSpec(BODY, 16, depth_optional=True), preset(DEFAULT_MODEL).recipe.augmentation
    return Batches(dataset, spec, [action], augmentation, batch_size=64, seed=seed).batch(0, 0)[0][:, 0]


@given(seeds, st.sampled_from(["coco17", "kinect20"]))
def test_filming_is_flat_and_keeps_the_action_in_view(seed, layout):
    kicks, waves = filmed("kick", "feet", seed, layout), filmed("wave", "arms", seed, layout)
    assert np.isfinite([kicks, waves]).all()
    assert not kicks[..., 2].any()
    assert joints_in(kicks)[:, 9:].any(axis=1).all()
    assert joints_in(waves)[:, 5:7].any(axis=1).all()
    assert not joints_in(waves)[:, 9:].any(axis=1).all()


def test_a_wrist_in_a_close_up_is_no_sign_of_a_gesture():
    seen = np.concatenate([joints_in(filmed("none", "nothing", seed)) for seed in range(8)])
    close_ups = seen[~seen[:, 7:].any(axis=1)]
    assert 0.15 < close_ups[:, 5:7].any(axis=1).mean() < 0.85


def test_no_one_set_makes_up_a_class():
    entries = [Entry("wave", tags={"style": style}) for style in ["large"] * 400 + ["small"] * 25]
    chances = filming.chances(entries)
    assert chances[:400].sum() / chances[400:].sum() == pytest.approx(4)
