"""Training batches, augmentation and the choice of mirroring."""

import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import skeleton_zoo as zoo
from skeleton_zoo.datasets import Dataset, synthetic
from skeleton_zoo.datasets.batching.augmentation import USUAL, Augmentation, mirrored
from skeleton_zoo.datasets.batching.batches import Batches
from skeleton_zoo.datasets.batching.mirroring import NEVER, choose_mirroring
from skeleton_zoo.models.registry import recipe_for
from skeleton_zoo.skeletons import LAYOUTS, InputSpec
from skeleton_zoo.skeletons.builtin import BODY

CLIPS = synthetic.clips(["wave", "kick", "bow"], per_class=4)
SPEC = InputSpec(CLIPS.layout, 16)


def batches(augmentation, clips=CLIPS, spec=SPEC, **options):
    return Batches(clips, spec, clips.classes, augmentation, **{"batch_size": 5} | options)


def standardised(points):
    points = points - points.mean(axis=(1, 2, 3), keepdims=True)
    return points / points.std(axis=(1, 2, 3, 4), keepdims=True)


def test_without_augmentation_a_batch_is_what_prepare_gives():
    one = CLIPS[:1]
    points, _ = batches(Augmentation(), one, batch_size=1).batch(0, 0)
    np.testing.assert_allclose(standardised(points), standardised(zoo.prepare(SPEC, one)), atol=0.02)


@given(st.integers(0, 2**31), st.integers(0, 500), st.integers(0, 2))
def test_a_batch_depends_on_seed_epoch_and_step_alone(seed, epoch, step):
    used, fresh = batches(USUAL, seed=seed), batches(USUAL, seed=seed)
    other, _ = used.batch(epoch + 1, step)
    np.testing.assert_array_equal(used.batch(epoch, step)[0], fresh.batch(epoch, step)[0])
    assert not np.array_equal(other, fresh.batch(epoch, step)[0])


def test_an_epoch_has_every_clip():
    made = batches(USUAL, batch_size=4)
    assert np.bincount(np.concatenate([made.batch(3, step)[1] for step in range(3)])).tolist() == [4, 4, 4]


@given(st.integers(0, 2**31))
def test_what_is_absent_stays_zero_under_every_augmentation(seed):
    flat = synthetic.clips(per_class=1, layout="coco17")
    for clip in flat:
        clip.points[:, :, 15:] = np.nan
    spec = InputSpec(LAYOUTS["coco17"].replace(dims=3), 8, people=2, depth_optional=True)
    points, _ = batches(recipe_for("pocket_gcn").augmentation, flat, spec, seed=seed).batch(0, 0)
    assert np.isfinite(points).all()
    assert points[:, 0].any(axis=(1, 2, 3)).all()
    assert not (points[:, 1].any() or points[..., 15:, :].any() or points[..., 2].any())


def test_a_mirror_raises_the_other_hand():
    points = mirrored(synthetic.clip("wave").points[0], CLIPS.layout)
    left, right = (points[:, CLIPS.layout.index(f"{side}_wrist")] for side in ("left", "right"))
    assert left[:, 1].max() > right[:, 1].max() + 0.4
    assert left[0, 0] < right[0, 0]


def both_sides(left, right):
    kicks = list(synthetic.clips(["kick"], per_class=10))
    lefts = [clip.replace(points=mirrored(clip.points, clip.layout), label=left) for clip in kicks[5:]]
    return Dataset([*lefts, *(clip.replace(label=right) for clip in kicks[:5]), *synthetic.clips(["wave"])])


@pytest.mark.parametrize(
    ("clips", "expected"),
    [
        (CLIPS, (0, 1, 2)),
        (both_sides("kickLeft", "kickRight"), (1, 0, NEVER)),
        (both_sides("a", "b"), (1, 0, NEVER)),
        (both_sides("left kick", "other"), (NEVER,) * 3),
    ],
)
def test_mirroring_is_chosen_by_names_and_by_clips(clips, expected):
    assert choose_mirroring(clips, SPEC, clips.classes).labels == expected


def test_mirrored_twins_swap_labels():
    clips = both_sides("left", "right")
    points, labels = batches(Augmentation(mirror=0.5), clips, batch_size=60, mirror_labels=(1, 0, NEVER)).batch(0, 0)
    heights = points[:, 0, :, [CLIPS.layout.index("left_ankle"), CLIPS.layout.index("right_ankle")], 1].max(axis=2)
    np.testing.assert_array_equal(heights.argmax(axis=0)[labels < 2], labels[labels < 2])


def test_real_left_and_right_classes_are_noticed_without_their_names(recordings, tmp_path):
    with zipfile.ZipFile(recordings / "combat_kinect.zip") as archive:
        archive.extractall(tmp_path, [name for name in archive.namelist() if name.endswith("sequence1.csv")])
    combat = zoo.datasets.from_folder(tmp_path)
    hidden = Dataset([clip.replace(label=str(combat.classes.index(clip.label))) for clip in combat])
    by_name = choose_mirroring(combat, SPEC, combat.classes).labels
    assert choose_mirroring(hidden, SPEC, hidden.classes).labels == by_name


def test_two_clips_a_class_do_not_make_twins_of_different_exercises(beside_data):
    train, _ = zoo.datasets.from_folder(beside_data("cases/folders/ttd")).splits()[0]
    assert choose_mirroring(train, InputSpec(BODY.replace(dims=2), 16), train.classes).keeps_labels
