import numpy as np
import pytest

from skeleton_zoo.datasets import Dataset, synthetic
from skeleton_zoo.datasets.checks import check, missing_by_name


@pytest.fixture
def clips():
    made = synthetic.clips(["wave", "clap"], layout="coco17")
    return [clip.replace(source=f"{index}.csv") for index, clip in enumerate(made)]


def found(clips):
    return {finding.kind: finding.items for finding in check(clips).findings}


def test_sound_clips_have_no_findings(clips):
    assert found(clips) == {}


def test_faulty_clips_are_named(clips):
    clips[0].points[:] = clips[1].points[:] = clips[2].points[:, 4:] = clips[3].points[:, 20:] = np.nan
    clips[4].points[:] = clips[4].points[:, :1]
    assert found(clips) == {
        "empty": ("0.csv", "1.csv"),
        "short": ("2.csv",),
        "mostly empty": ("3.csv",),
        "motionless": ("4.csv",),
    }


def test_copies_are_found_even_when_padded(clips):
    padded = np.pad(clips[0].points, ((0, 1), (0, 9), (0, 0), (0, 0)))
    clips += [clips[0].replace(points=padded, source="copy.csv"), clips[1].replace(label="clap", source="odd.csv")]
    assert found(clips) == {
        "duplicates": ("0.csv = copy.csv",),
        "conflicting labels": ("1.csv (wave) = odd.csv (clap)",),
    }


def test_class_sizes(clips):
    assert found(clips[:7]) == {"small classes": ("clap: 2",)}
    assert found(clips[:6]) == {"uneven classes": ("clap: 1",), "small classes": ("clap: 1",)}
    assert "uneven classes" not in found([*(clip.replace(label="None") for clip in clips[:5]), clips[5]])
    assert found(clips[:5]) == {"one class": ()}


def test_missing_joints_are_counted_only_while_somebody_is_in_view(clips):
    clips = [clip.replace(points=clip.points[:, :50]) for clip in clips]
    for clip in clips:
        clip.points[:, 40:] = clip.points[:, :10, 9] = clip.points[:, :4, 10] = clip.points[:, :, 16] = np.nan
    assert check(clips).missing[[0, 9, 10, 16]].tolist() == [0, 0.25, 0.1, 0]
    assert found(clips) == {"often missing": ("left_wrist: 25%",)}  # These files have no right ankle.
    scored = [clip.replace(scores=np.where(clip.seen, 0.9, 0.1)) for clip in clips]
    assert found(scored)["never seen"] == ("right_ankle",)


def test_still_poses_are_neither_short_nor_motionless(clips):
    assert found([clip[20:21] for clip in clips]) == {}


def test_a_class_with_no_clips_is_named(clips):
    assert found(Dataset(clips, classes=["bow", "clap", "wave"])) == {"empty classes": ("bow",)}


def test_a_whole_hand_is_named_once():
    joints = [f"joint_{index}" for index in range(23)]
    assert missing_by_name(joints, np.array([0, 0.1, *[0.5] * 21])) == {"joint_2 + 20 more": 0.5, "joint_1": 0.1}


def test_mixed_layouts_are_refused(clips):
    with pytest.raises(ValueError, match="kinect20"):
        check([*clips, synthetic.clip("wave")])
