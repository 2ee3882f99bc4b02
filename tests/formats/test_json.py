import json

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from standing_bodies import assert_points, pixels, scored

from skeleton_zoo.formats import pose_files, read
from skeleton_zoo.skeletons import LAYOUTS

COCO = LAYOUTS["coco17"].joints
SCORES = np.where(np.arange(17) == 3, 0.04, 0.9)
POSES = scored(pixels(), SCORES).tolist()
EXPECTED = pixels()
EXPECTED[2] = EXPECTED[:, 3] = np.nan


def joints(pose):
    return [{"x": x, "y": y, "score": score} for x, y, score in pose]


def named(pose):
    return [{"Name": name, "X": x, "Y": y, "visibility": s} for name, (x, y, s) in zip(COCO, pose, strict=True)]


def flat(pose):
    return np.ravel(pose).tolist()


FRAMES = {
    "joints": (joints, []),
    "null frame": (joints, None),
    "null joint": (lambda pose: [None if joint["score"] < 0.5 else joint for joint in joints(pose)], []),
    "only seen joints": (lambda pose: [joint for joint in named(pose)[::-1] if joint["visibility"] > 0.5], []),
    "under a key": (lambda pose: {"landmarks": named(pose)}, {"landmarks": []}),
    "people": (lambda pose: [{"keypoints": joints(pose), "score": 0.2}], []),
    "by name": (lambda pose: dict(zip(COCO, joints(pose), strict=True)), {}),
    "lists by name": (lambda pose: dict(zip(COCO, pose, strict=True)), None),
    "lists": (list, []),
    "flat": (flat, [None] * 51),
    "openpose": (lambda pose: {"people": [{"pose_keypoints_2d": flat(pose), "face_keypoints_2d": []}]}, {"people": []}),
}


@pytest.mark.parametrize("wrap", [list, lambda frames: {"fps": 25, "size": [4, 3], "keypoints": frames}])
@pytest.mark.parametrize(("frame", "nobody"), FRAMES.values(), ids=FRAMES)
def test_lists_of_frames(save, wrap, frame, nobody):
    frames = [nobody] + [nobody if number == 2 else frame(pose) for number, pose in enumerate(POSES)]
    clip = read(save(json.dumps(wrap(frames)), "a.json"))
    assert (clip.layout, clip.fps) == (LAYOUTS["coco17"], None if wrap is list else 25)
    assert_points(clip, np.r_[EXPECTED[2:3], EXPECTED])


def test_numbered_frames(save):
    present = {number: pose for number, pose in enumerate(POSES) if number != 2}
    records = [{"frame": n, "timestamp": n / 20, "keypoints": joints(pose)} for n, pose in present.items()]
    for name, text in {
        "keys.json": json.dumps({f"frame_{n}": joints(pose) for n, pose in present.items()}),
        "long.json": json.dumps([{"frame": n, **joint} for n, pose in present.items() for joint in named(pose)]),
        "lines.jsonl": "\n".join(map(json.dumps, records)),
    }.items():
        clip = read(save(text, name))
        assert_points(clip, EXPECTED)
    assert clip.fps == 20


@pytest.mark.parametrize("image_id", ["{}.jpg".format, int])
@pytest.mark.parametrize("wrap", [list, lambda items: {"images": [], "annotations": items}])
def test_detections(save, image_id, wrap):
    people = np.array([POSES, np.add(POSES, [400, 0, 0])])
    items = [
        {"image_id": image_id(8 + n), "category_id": 1, "keypoints": flat(people[p, n]), "box": [1, 2, 3, 4], "idx": p}
        for n in (0, 5, 1, 3, 4)
        for p in ((0, 1), (1, 0))[n % 2]
    ]
    clip = read(save(json.dumps(wrap(items)), "a.json"))
    assert_points(clip, [EXPECTED, np.add(EXPECTED, [400, 0])])
    assert clip.label is None


def test_openpose_folder(save, tmp_path):
    points = pixels("openpose25", 12)
    for number, pose in enumerate(points):
        people = [{"person_id": [-1], "pose_keypoints_2d": flat(scored(pose + 500 * p))} for p in range(number % 3)]
        if number != 4:
            save(json.dumps({"version": 1.3, "people": people}), f"take/video2_{number:012}_keypoints.json")
    expected = np.array([points, points + 500])
    expected[0, ::3] = expected[1, np.arange(12) % 3 < 2] = expected[:, 4] = np.nan
    assert pose_files(tmp_path) == [tmp_path / "take"]
    assert_points(read(tmp_path / "take"), expected)
    save('{"people": []}', "take/other_000000000000_keypoints.json")
    with pytest.raises(ValueError, match="several recordings"):
        read(tmp_path / "take")


@pytest.mark.parametrize("shape", [(34,), (17, 2), (1, 17, 2)])
def test_npy_folder_in_numeric_order(tmp_path, shape):
    points = pixels(frames=12)
    for number, pose in enumerate(points):
        np.save(tmp_path / f"{number}.npy", pose.reshape(shape))
    assert_points(read(tmp_path), points)
    (tmp_path / "7.npy").write_bytes(b"\x93NUMPY")
    with pytest.raises(ValueError, match=r"7\.npy.*cut off"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 100_000, "nested more than"),
        ("[" * 30 + "1" + "]" * 30, "nested more than"),
        ('{"a":' * 30 + "1" + "}" * 30, "nested more than"),
        (json.dumps(POSES)[:-9], "cut off"),
        ("[[], null]", "nobody"),
        ('{"people": []}', "nobody"),
        ('{"name": "settings"}', "no list of frames"),
        (json.dumps([joints(POSES[0]), joints(POSES[1])[1:]]), "same number of joints"),
        (json.dumps([{"frame": n, "keypoints": flat(POSES[0])} for n in (0, 10**12)]), "frame numbers span"),
        (json.dumps([{"image_id": 0, "keypoints": flat(POSES[0])}] * 65), "65 people"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(save, text, cause):
    with pytest.raises(ValueError, match=rf"a\.json.*{cause}"):
        read(save(text, "a.json"))


KEYS = st.sampled_from(["x", "y", "name", "score", "keypoints", "people", "image_id", "frames", "time", "nose", "1"])
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["", "nose", POSES[0], named(POSES[0])]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(ANY_JSON)
def test_any_json_is_read_or_named(save, data):
    path = save(json.dumps(data), "a.json")
    try:
        assert read(path).seen.any()
    except ValueError as error:
        assert str(path) in str(error)
