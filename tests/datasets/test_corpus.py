import numpy as np
import pytest

from skeleton_zoo.datasets import corpus, synthetic


def test_packed_clips_come_back(tmp_path):
    clips = synthetic.clips(per_class=2, layout="coco17")
    corpus.pack(clips, tmp_path / "fall_videos.npz", groups=["B_N", "W"] * 3)
    loaded = corpus.load("fall_videos", tmp_path)
    for clip, original in zip(loaded, clips, strict=True):
        np.testing.assert_array_equal(clip.points, original.points)
        assert (clip.label, clip.subject, clip.fps) == (original.label, str(original.subject), original.fps)
    assert [entry.tags["group"] for entry in corpus.commercial_part(loaded).entries] == ["B_N"] * 3


def test_a_missing_or_damaged_set_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"mocap\.cs\.cmu\.edu"):
        corpus.load("cmu", tmp_path)
    np.savez(tmp_path / "cmu.npz", points=np.ones((4, 3, 3)))
    (tmp_path / "cad60.npz").write_text("nothing")
    for name in ("cmu", "cad60"):
        with pytest.raises(ValueError, match=f"{name}.npz is not a packed set"):
            corpus.load(name, tmp_path)


@pytest.mark.parametrize(
    ("name", "clips", "commercial"),
    [("cmu", 426, 426), ("ui_prmd", 1980, 1980), ("quaternius", 42, 42), ("penn_action", 2326, 0), ("cad60", 72, 0)],
)
def test_people_stand_upright_with_their_left_on_their_left(beside_data, name, clips, commercial):
    dataset = corpus.load(name, beside_data(f"corpus/{name}.npz").parent)
    assert (len(dataset), len(corpus.commercial_part(dataset))) == (clips, commercial)
    layout = dataset.layout
    poses = np.array([clip.points[0, clip.frames // 2] for clip in dataset]) @ layout.to_sensor_axes[: layout.dims]

    def span(start, end):
        return poses[:, layout.index(end)] - poses[:, layout.index(start)]

    assert np.nanmedian(span("left_hip", "left_shoulder")[:, 1]) > 0
    if "left_foot" in layout.joints:  # A mirrored reading would point the toes backward.
        forward = np.cross([0, 1, 0], span("left_hip", "right_hip"))
        assert np.nanmedian((forward * span("left_ankle", "left_foot")).sum(axis=1)) > 0
