from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from standing_bodies import pixels, scored, standing, wide

from skeleton_zoo.formats import read
from skeleton_zoo.formats.rows import FrameReader
from skeleton_zoo.skeletons import LAYOUTS

MEDIAPIPE = LAYOUTS["mediapipe33"]
POINTS = standing("mediapipe33")[0]
POSE = scored(POINTS, np.where(np.arange(33) < 25, 0.9, 0.1))
EXPECTED = np.where(POSE[:, 3:] < 0.5, np.nan, POINTS).astype(np.float32)
JOINTS = [dict(zip(("x", "y", "z", "visibility"), joint, strict=True)) for joint in POSE.tolist()]
OBJECTS = [SimpleNamespace(**joint, presence=1.0, name=None) for joint in JOINTS]
CELLS = dict(zip(*wide(POSE[None, :, ::-1], MEDIAPIPE.joints, channels="vzyx"), strict=True))
ROWS = {
    "array": POSE,
    "flat": POSE.ravel(),
    "people": POSE[None],
    "flat people": POSE.reshape(1, -1),
    "lists": POSE.tolist(),
    "flat list": POSE.ravel().tolist(),
    "list of arrays": [POSE],
    "dictionaries": JOINTS,
    "objects": OBJECTS,
    "landmark list": SimpleNamespace(landmark=OBJECTS),
    "result": SimpleNamespace(pose_landmarks=[OBJECTS], pose_world_landmarks=[]),
    "table row": CELLS,
    "series": pd.Series(CELLS),
    "unnamed series": pd.Series(POSE.ravel()),
}


@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
def test_every_kind_of_row(row):
    reader = FrameReader()
    np.testing.assert_array_equal(reader(row), EXPECTED[None], strict=True)
    assert reader.layout == MEDIAPIPE


@pytest.mark.parametrize(
    "nobody", [None, [], [[]], np.zeros(132), np.empty((0, 33, 4)), SimpleNamespace(pose_landmarks=None)]
)
def test_nobody(nobody):
    reader = FrameReader()
    assert np.isnan(reader(nobody)).all()
    assert reader.layout is None
    reader(POSE)
    np.testing.assert_array_equal(reader(nobody), np.full((1, 33, 3), np.nan))


def test_holistic_result():
    hand = SimpleNamespace(landmark=[SimpleNamespace(x=0.5, y=0.4, z=0.0, visibility=0.0)] * 21)
    points = FrameReader()(SimpleNamespace(pose_landmarks=OBJECTS, left_hand_landmarks=None, right_hand_landmarks=hand))
    np.testing.assert_allclose(points[0], np.r_[EXPECTED, np.full((21, 3), np.nan), [[0.5, 0.4, 0]] * 21])


def test_two_people_and_zero_joints():
    people = pixels(frames=2)
    people[1, 4] = 0
    np.testing.assert_allclose(FrameReader()(people), np.where(people, people, np.nan), rtol=1e-6)


def test_a_doubt_counts_as_nobody_and_is_then_raised():
    reader, sideways = FrameReader(), scored(pixels()[0, :, ::-1])
    for _ in range(14):
        assert np.isnan(reader(sideways)).all()
    with pytest.raises(ValueError, match=r"the frame.*'xys' or 'yxs'"):
        reader(sideways)
    np.testing.assert_allclose(reader(scored(pixels()[0]))[0], pixels()[0])


@pytest.mark.parametrize("layout", [None, "coco17"])
def test_posture_never_turns_a_stream(layout):
    reader = FrameReader(layout)
    np.testing.assert_allclose(reader(600 - pixels()[0])[0], 600 - pixels()[0], rtol=1e-6)
    assert reader.layout == LAYOUTS["coco17"]


def test_a_stream_with_z_up_is_asked_about():
    reader, frame = FrameReader("kinect20"), standing("kinect20")[0][:, [0, 2, 1]] * [-1, 1, 1] + [0, 0, 1]
    with pytest.raises(ValueError, match="'right,away,up'"):
        for _ in range(15):
            assert np.isnan(reader(frame)).all()


@pytest.mark.parametrize("row", [pixels()[0], "wave", 3.0, np.array([[POSE] * 3] * 2), [{"a": [1], "b": [2]}]])
def test_rows_that_do_not_fit(row):
    reader = FrameReader()
    reader(POSE)
    with pytest.raises(ValueError, match="Cannot read the frame"):
        reader(row)


@pytest.mark.parametrize("name", ["exercises_openpose", "signs_holistic"])
def test_same_joints_as_read(sample, name):
    path, reader = sample(name), FrameReader()
    np.testing.assert_array_equal(np.stack([reader(row) for row in np.load(path)], axis=1), read(path).points)
    assert reader.layout == read(path).layout
