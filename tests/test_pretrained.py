"""The shipped weights, on real clips and on what real recordings do to them."""

import json

import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.cli import main
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.datasets.general.actions import LEG_ACTIONS
from skeleton_zoo.models.catalog import DEFAULT_MODEL, SHIPPED
from skeleton_zoo.skeletons import LAYOUTS
from skeleton_zoo.skeletons.mapping import point_map

HELD_OUT = {
    DEFAULT_MODEL: "kard",
    "pocket_gcn_kard": "kard",
    "stgc_florence": "florence",
    "deep_stgc_utkinect": "utkinect",
    "ggcn_florence": "florence",
}


def padded(points, before=0, after=0):
    return np.pad(points, ((0, 0), (before, after), (0, 0), (0, 0)))


def bystander(points):
    return np.broadcast_to(points[:, :1] + np.nanmax(np.ptp(points[0, 0], axis=0)), points.shape)


def with_gap(points):
    points, middle = points.copy(), points.shape[1] // 2
    points[:, middle : middle + max(1, points.shape[1] // 12)] = np.nan
    return points


def swapped_midway(points):
    pair, middle = np.concatenate([points, bystander(points)])[:2], points.shape[1] // 2
    return np.concatenate([pair[:, :middle], pair[::-1, middle:]], axis=1)


HARMLESS = {
    "other units": lambda points: points * 0.0254,
    "elsewhere": lambda points: points + 3 * np.nanmax(np.abs(points)),
    "nobody at first": lambda points: padded(points, before=20),
    "zero padding": lambda points: padded(points, after=200),
    "empty first slot": lambda points: np.concatenate([0 * points, points]),
    "motionless bystander": lambda points: np.concatenate([bystander(points), points]),
    "slots swap": swapped_midway,
}


@pytest.fixture(scope="module", params=HELD_OUT)
def case(request, benchmark):
    """A model's name, and subject 10's clips of the actions that it knows."""
    clips = [clip for clip in benchmark(HELD_OUT[request.param]) if clip.subject == 10]
    if request.param == DEFAULT_MODEL:
        from skeleton_zoo.datasets.everyday import ACTION_OF

        clips = [clip for clip in clips if clip.label in ACTION_OF]
    return request.param, clips


def labels(model, clips):
    return [prediction.label for prediction in zoo.classify(model, clips)]


def scores(model, clips):
    return np.array([list(prediction.scores.values()) for prediction in zoo.classify(model, clips)])


def changed(clips, change):
    return [clip.replace(points=change(clip.points)) for clip in clips]


@pytest.mark.parametrize("kind", HARMLESS)
def test_scores_hold(case, kind):
    name, clips = case
    model = SHIPPED / f"{name}.npz"  # An int8 file would add its own rounding.
    np.testing.assert_allclose(scores(model, changed(clips, HARMLESS[kind])), scores(model, clips), atol=2e-3)


def test_labels_hold_across_a_gap(case):
    model, clips = case
    runner_up, best = np.sort(scores(model, clips))[:, -2:].T
    # A gap loses real movement, which may tip a near tie.
    decided = [clip for clip, margin in zip(clips, best - runner_up, strict=True) if margin > 0.1]
    assert len(decided) >= 0.8 * len(clips)
    assert labels(model, changed(decided, with_gap)) == labels(model, decided)


TIPS = pytest.mark.xfail(reason="a throw and a drink, of 39 clips, nearly tie with `wave`, and tip", strict=True)


@pytest.mark.parametrize("case", [pytest.param(DEFAULT_MODEL, marks=TIPS), "pocket_gcn_kard"], indirect=True)
def test_labels_hold_at_5_fps(case):
    model, clips = case
    assert labels(model, changed(clips, lambda points: points[:, ::6])) == labels(model, clips)


def test_two_people_may_swap_slots(benchmark):
    clips = list(benchmark("sbu").splits()[-1][1])
    expected = labels("pocket_gcn_sbu", clips)
    assert labels("pocket_gcn_sbu", changed(clips, lambda points: points[::-1])) == expected
    assert labels("pocket_gcn_sbu", changed(clips, swapped_midway)) == expected


def test_scores_stay_finite(case):
    model, (clip, *_) = case
    legless, collapsed = clip.points.copy(), clip.points.copy()
    legless[:, :, [any(part in joint for part in ("hip", "knee", "ankle", "foot")) for joint in clip.layout.joints]] = 0
    collapsed[:, :, clip.layout.index("left_shoulder")] = collapsed[:, :, clip.layout.index("right_shoulder")]
    hard = legless, collapsed, clip.points[:, :3], clip.points[:, :1], np.ones_like(clip.points)
    np.testing.assert_allclose(scores(model, [clip.replace(points=points) for points in hard]).sum(axis=1), 1, 1e-4)


def test_nobody_is_an_error(case):
    model, (clip, *_) = case
    with pytest.raises(ValueError, match="nobody"):
        zoo.classify(model, clip.replace(points=0 * clip.points))


def test_predict_classify_and_evaluate_agree(case, tmp_path, capsys):
    model, clips = case
    files = [tmp_path / f"{number:02}.npy" for number in range(len(clips))]
    for file, clip in zip(files, clips, strict=True):
        np.save(file, clip.points[0])
    assert main(["predict", model, *map(str, files), "--json"]) == 0
    expected = labels(model, clips)
    assert [row["label"] for row in json.loads(capsys.readouterr().out)] == expected
    assert labels(zoo.load(model), clips) == expected
    relabelled = [clip.replace(label=label) for clip, label in zip(clips, expected, strict=True)]
    assert zoo.evaluate(model, relabelled).accuracy == 1


@pytest.mark.parametrize("case", [DEFAULT_MODEL], indirect=True)
def test_the_shipped_tflite_is_the_shipped_weights(case):
    model, clips = case
    exported = SHIPPED / f"{model}.tflite"
    np.testing.assert_allclose(scores(exported, clips), scores(zoo.load(model), clips), atol=0.04)
    assert exported.stat().st_size < 1e6


def hip_centred(points):
    return points - points[:, :, [LAYOUTS["openni15"].index(f"{side}_hip") for side in ("left", "right")]].mean(
        2, keepdims=True
    )


CAMERAS = {
    "pans": lambda points: points + np.linspace(0, 3000, points.shape[1])[:, None, None] * (1, 0.2, 0),
    "zooms": lambda points: points * np.linspace(1, 2, points.shape[1])[:, None, None],
    "follows the hips": hip_centred,
}


@pytest.mark.parametrize("case", [DEFAULT_MODEL], indirect=True)
@pytest.mark.parametrize("camera", CAMERAS)
def test_the_general_model_ignores_the_camera(case, camera):
    model, clips = SHIPPED / f"{DEFAULT_MODEL}.npz", case[1]
    np.testing.assert_allclose(scores(model, changed(clips, CAMERAS[camera])), scores(model, clips), atol=0.02)


@pytest.mark.parametrize("case", [DEFAULT_MODEL], indirect=True)
def test_the_general_model_names_an_action_that_is_repeated(case):
    model, clips = case
    repeated = changed(clips, lambda points: np.tile(points, (1, 5, 1, 1)))
    assert np.mean(np.equal(labels(model, repeated), labels(model, clips))) >= 0.9


@pytest.mark.parametrize("case", [DEFAULT_MODEL], indirect=True)
def test_the_general_model_names_no_leg_action_without_legs(case):
    model, clips = case
    legs = np.array([joint.endswith(("knee", "ankle")) for joint in clips[0].layout.joints])[:, None]
    for prediction in zoo.classify(model, changed(clips, lambda points: np.where(legs, np.nan, points))):
        assert not any(prediction.scores[action] for action in LEG_ACTIONS)


@pytest.mark.parametrize("name", ["control_wave.csv", "wave_5_times.csv", "passer_by_wave.npy", "pan_wave.csv"])
def test_the_general_model_sees_a_wave(beside_data, name):
    assert labels(DEFAULT_MODEL, [zoo.read(beside_data(f"cases/waves/{name}"))]) == ["wave"]


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("lying_after_a_fall.csv", "fall"),
        ("sit_down_pose_landmarks.json", "sit down"),
        ("sit_down_pose_world_landmarks.json", "sit down"),
    ],
)
def test_the_general_model_sees_someone_go_down(beside_data, name, action):
    assert labels(DEFAULT_MODEL, [zoo.read(beside_data(f"cases/other/{name}"))]) == [action]


@pytest.mark.parametrize("layout", ["kinect20", "coco17", "mediapipe33"])
def test_the_general_model_names_the_generated_clips(layout):
    clips = [synthetic.clip(action, layout=layout) for action in synthetic.ACTIONS]
    assert labels(DEFAULT_MODEL, clips) == list(synthetic.ACTIONS)


@pytest.mark.parametrize("case", [DEFAULT_MODEL], indirect=True)
@pytest.mark.parametrize("layout", ["coco17", "openpose18", "openpose25", "mediapipe33", "kinect25"])
def test_the_general_model_takes_any_body(case, layout):
    model, clips = case
    target, matrix = LAYOUTS[layout], point_map(clips[0].layout, LAYOUTS[layout])
    flat = (clip.points.reshape(clip.frames, -1) @ matrix for clip in clips)
    mapped = [zoo.Clip(poses.reshape(len(poses), -1, target.dims), target) for poses in flat]
    assert np.mean(np.equal(labels(model, mapped), labels(model, clips))) >= 0.85


def test_what_cannot_work_is_refused():
    with pytest.raises(ValueError, match="2-D"):
        zoo.classify("stgc_florence", synthetic.clip("wave", layout="coco17"))
    with pytest.raises(ValueError, match="hand21"):
        zoo.classify(DEFAULT_MODEL, zoo.Clip(np.random.default_rng(0).random((9, 21, 3)), "hand21"))


def test_the_ntu_network_has_trained_filters_and_an_untrained_head(capsys):
    model = zoo.load("deep_stgc_ntu_cv")
    assert len(model.classes) == 60
    assert "untrained head" in capsys.readouterr().err
    assert not model.is_trained()
    with np.load(SHIPPED / "deep_stgc_pooled.npz") as stored:
        np.testing.assert_array_equal(model.get_layer("stgc_2").kernel.numpy(), stored["stgc_2/kernel"])


def test_the_demo_shows_the_real_scores(capsys):
    assert main(["demo", "--json"]) == 0
    for row in json.loads(capsys.readouterr().out)["clips"]:
        assert row["scores"] == zoo.classify(DEFAULT_MODEL, synthetic.clip(row["acted"])).scores
    assert main(["demo"]) == 0
    assert "synthetic" in capsys.readouterr().out


def test_shipped_weights_stay_small():
    assert sum(path.stat().st_size for path in SHIPPED.glob("*.*")) < 12e6
