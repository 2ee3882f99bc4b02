"""What pose estimators write, and the containers that it comes in."""

import gzip
import json

import h5py
import numpy as np
import pytest
from standing_bodies import assert_points, pixels, scored, standing, wide

from skeleton_zoo.formats import read, read_labelled
from skeleton_zoo.formats.parsers import gzipped
from skeleton_zoo.formats.rows import FrameReader
from skeleton_zoo.skeletons import LAYOUTS

COCO = LAYOUTS["coco17"].joints
SCORES = np.where(np.arange(17) == 13, 0.04, 0.9)
POSES = scored(pixels(), SCORES)
EXPECTED = np.where(SCORES[:, None] < 0.3, np.nan, pixels())
FRAMES = {
    "ultralytics": lambda x, y, s: [
        {"name": "person", "class": 0, "confidence": 0.8, "box": {"x1": 1}, "keypoints": {"x": x, "y": y, "visible": s}}
    ],
    "mmpose": lambda x, y, s: {
        "instances": [{"keypoints": np.c_[x, y].tolist(), "keypoint_scores": s, "bbox": [[1, 2, 3, 4]]}]
    },
    "posenet": lambda x, y, s: {
        "score": 0.1,
        "keypoints": [{"part": COCO[j], "score": s[j], "position": {"x": x[j], "y": y[j]}} for j in range(17)],
    },
    "ml5": lambda *joints: [{"pose": FRAMES["posenet"](*joints), "skeleton": []}],
    "lists": lambda x, y, s: {"quality": 20, "x": x, "y": y, "sure": s},
}


@pytest.mark.parametrize("wrap", [list, lambda frames: {"video": [{"width": 640}], "mine": frames}])
@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_json_of_each_tool_in_a_file_and_live(save, frame, wrap):
    frames, reader = [frame(*pose.T.tolist()) for pose in POSES], FrameReader()
    clip = read(save(json.dumps(wrap(frames)), "a.json"))
    assert_points(clip, EXPECTED)
    np.testing.assert_allclose(clip.scores[0], POSES[..., 2])
    np.testing.assert_array_equal(np.stack([reader(each) for each in frames], axis=1), clip.points)


def test_poses_under_two_keys_are_not_halved(save):
    with pytest.raises(ValueError, match="several keys, such as 'squat' and 'wave'"):
        read(save(json.dumps(dict.fromkeys(("squat", "wave"), POSES.tolist())), "a.json"))


def test_mmpose_names_its_joints(save):
    names = [{"pelvis": "root", "neck": "neck_base"}.get(joint, joint) for joint in LAYOUTS["h36m17"].joints]
    points = standing("h36m17")[:, ::-1]
    frames = [{"instances": [{"keypoints": pose, "keypoint_scores": [1] * 17}]} for pose in points.tolist()]
    data = {"meta_info": {"keypoint_id2name": dict(enumerate(names[::-1]))}, "instance_info": frames}
    clip = read(save(json.dumps(json.loads(json.dumps(data)), sort_keys=True), "a.json"))  # "10" before "2".
    assert clip.layout == LAYOUTS["h36m17"]
    assert_points(clip, points[:, ::-1])


def test_ml5_examples(save):
    data = [{"xs": dict(enumerate(pose.ravel())), "ys": {"0": "ab"[n // 3]}} for n, pose in enumerate(pixels())]
    clip, labels = read_labelled(save(json.dumps({"data": data}), "a.json"))
    assert_points(clip, pixels())
    assert labels == list("aaabbb")


def test_apple_vision_has_y_up(save):
    parts = {"shoulder": "shoulder_1", "elbow": "forearm", "wrist": "hand", "hip": "upLeg", "knee": "leg"}
    parts |= {"ankle": "foot", "nose": "head", "neck": "neck_1"}
    names = ["_".join(parts.get(word, word) for word in joint.split("_")) + "_joint" for joint in (*COCO, "neck")]
    points = standing("vision19") / 4 + 0.5
    clip = read(save(wide(points, [*names, "root"])))
    assert clip.layout == LAYOUTS["vision19"]
    assert_points(clip, points)
    with pytest.raises(ValueError, match="'right,up' or 'right,down'"):
        read(save(wide(1 - points, [*names, "root"])))


def test_the_cut_off_is_the_tools_own(save):
    people = [{"people": [{"pose_keypoints_2d": pose.ravel().tolist()}]} for pose in scored(pixels("openpose25"), 0.25)]
    path = save(json.dumps(people), "a.json")
    assert read(path).seen.all()
    assert not np.isnan(FrameReader()(people[0])).any()
    with pytest.raises(ValueError, match=r"nobody.*below 0\.3.*--min-score"):
        read(path, min_score=0.3)


@pytest.mark.parametrize("tail", [[], [0.83], [0.83, 7]])
@pytest.mark.parametrize("size", [2, 3])
def test_ultralytics_text_has_a_line_for_each_person(save, tmp_path, size, tail):
    people = np.array([POSES, POSES + np.array([150, 0, 0])]) / [640, 640, 1]
    for frame in range(6):
        rows = [[0, 0.5, 0.5, 0.2, 0.8, *pose[:, :size].ravel(), *tail] for pose in people[:, frame]]
        save(rows, f"labels/video_{frame + 1}.txt", " ")
    assert_points(read(tmp_path / "labels"), np.where((people[..., 2:] < 0.3) & (size == 3), np.nan, people[..., :2]))


def test_movenet_multipose(tmp_path):
    slots = np.full((6, 1, 6, 56), 0.01)
    slots[:, 0, 2] = np.c_[(POSES[..., [1, 0, 2]] / [640, 640, 1]).reshape(6, -1), np.full((6, 5), 0.8)]
    np.save(tmp_path / "a.npy", slots)
    assert_points(read(tmp_path / "a.npy"), EXPECTED / 640)
    np.testing.assert_allclose(FrameReader()(slots[0])[0], EXPECTED[0] / 640, rtol=1e-6)


@pytest.mark.parametrize("transposed", [True, False])
def test_sleap(tmp_path, transposed):
    mice = np.array([POSES[:, :3], POSES[:, 3:6]])
    mice[1, 2] = np.nan
    with h5py.File(tmp_path / "a.analysis.h5", "w") as file:
        for key, array in (
            ("tracks", mice[..., :2].transpose(0, 3, 2, 1)),
            ("point_scores", mice[..., 2].swapaxes(1, 2)),
        ):
            file[key] = array if transposed else array.T
        file["node_names"] = [b"snout", b"back", b"tail"]
    clip = read(tmp_path / "a.analysis.h5")
    assert clip.layout.joints == ("snout", "back", "tail")
    assert_points(clip, mice[..., :2])


def test_npz(tmp_path):
    path = tmp_path / "a.npz"
    np.savez(path, POSES)
    assert_points(read(path), EXPECTED)
    backwards = {"keypoints": pixels()[:, ::-1], "scores": POSES[:, ::-1, 2], "joint_names": COCO[::-1]}
    np.savez_compressed(path, **backwards, boxes=np.ones((6, 4)), fps=25, labels=list("aaabbb"))
    clip, labels = read_labelled(path)
    assert_points(clip, EXPECTED)
    assert (clip.fps, labels) == (25, list("aaabbb"))
    np.savez(path, first=POSES, second=POSES)
    with pytest.raises(ValueError, match=r"a\.npz.*\(first, second\)"):
        read(path)
    np.savez(path, np.array([{}], object))
    with pytest.raises(ValueError, match="pickled"):
        read(path)
    path.write_bytes(path.read_bytes()[:99])
    with pytest.raises(ValueError, match="cut off"):
        read(path)


def test_gzip(save, tmp_path, monkeypatch):
    path = tmp_path / "a.csv.gz"
    path.write_bytes(packed := gzip.compress(save(wide(pixels())).read_bytes()))
    assert_points(read(path), pixels())
    path.write_bytes(packed[:-20])
    with pytest.raises(ValueError, match=r"a\.csv\.gz: it is cut off"):
        read(path)
    path.write_bytes(gzip.compress(b"hello"))
    with pytest.raises(ValueError, match=rf"^Cannot read {path}: it"):
        read(path)
    monkeypatch.setattr(gzipped, "MAX_BYTES", 3)
    with pytest.raises(ValueError, match="unpacks to more than the limit"):
        read(path)
