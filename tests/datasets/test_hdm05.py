"""ASF/AMC files and the HDM05 loader."""

import zipfile

import numpy as np
import pytest
import scipy.io
from scipy.spatial.transform import Rotation

import skeleton_zoo as zoo
from skeleton_zoo.formats.parsers.amc import read_amc

ASF = """# A leg, by Müller
:units
  length 0.5
  angle deg
:root
  order TX TY TZ RX RY RZ
  axis XYZ
  position 0 0 0
  orientation 0 0 0
:bonedata
  begin
    name hip
    direction 1 0 0
    length 1
    axis 0 0 0 XYZ
  end
  begin
    name thigh
    direction 0 -1 0
    length 4
    axis 10 20 30 XYZ
    dof rx rz
    limits (-90 90)
           (-90 90)
  end
:hierarchy
  begin
    root hip
    hip thigh
  end
"""
AMC = ":FULLY-SPECIFIED\n:DEGREES\n1\nroot 1 2 3 0 0 0\nthigh 0 0\n2\r\nroot 1 2 3 15 -40 70\r\nthigh 50 25\r\n"


@pytest.fixture
def leg(tmp_path):
    (tmp_path / "07.asf").write_bytes(ASF.encode("latin-1"))
    (tmp_path / "07_01.amc").write_bytes(AMC.encode())
    return tmp_path / "07_01.amc"


def test_forward_kinematics_match_scipy(leg):
    root, axes, thigh = Rotation.from_euler("xyz", [(15, -40, 70), (10, 20, 30), (50, 0, 25)], degrees=True)
    hip = root.apply([1, 0, 0]) + np.array([1, 2, 3])
    knee = hip + (root * axes * thigh * axes.inv()).apply([0, -4, 0])
    clip = zoo.read(leg)
    assert clip.layout.joints == ("root", "hip", "thigh")
    np.testing.assert_allclose(
        clip.points[0] / 2, [[(1, 2, 3), (2, 2, 3), (2, -2, 3)], [(1, 2, 3), hip, knee]], atol=1e-5
    )


@pytest.mark.parametrize(
    "text", ["", AMC[:-4], AMC[:-14], AMC[:-26], AMC[:-36], AMC[:45], AMC.replace("thigh 50", "shin 50")]
)
def test_a_damaged_motion_is_named(leg, text):
    leg.write_bytes(text.encode())
    with pytest.raises(ValueError, match=r"07_01\.amc is cut off"):
        read_amc(leg)


@pytest.mark.parametrize("text", [ASF[:200], ASF[:-8], ASF.replace("hip thigh", "hip root"), ASF.replace("0.5", "0")])
def test_a_damaged_skeleton_is_named(leg, text):
    leg.with_name("07.asf").write_text(text)
    with pytest.raises(ValueError, match=r"07\.asf is cut off or damaged"):
        read_amc(leg)


def test_another_actors_skeleton_is_not_used(leg):
    leg.with_name("07.asf").rename(leg.with_name("HDM_bd.asf"))
    with pytest.raises(FileNotFoundError, match=r"HDM_mm\.asf"):
        read_amc(leg.rename(leg.with_name("HDM_mm_walk_001_120.amc")))


@pytest.mark.parametrize("action", ["depositFloorR", "elbowToKnee1RepsLelbowStart"])
def test_positions_match_the_reference_files(benchmark, data_root, tmp_path, action):
    name = f"HDM_mm_{action}_019_120.amc"
    reference = scipy.io.loadmat(data_root / "hdm05" / f"{name}.mat", simplify_cells=True)["mot"]["jointTrajectories"]
    with zipfile.ZipFile(next((data_root / "hdm05").glob("*.zip"))) as archive:
        archive.extractall(tmp_path, ["HDM_mm.asf", "HDM_bd.asf", f"{action}/{name}"])
    (loaded,) = [clip for clip in benchmark("hdm05") if clip.source.endswith(name)]
    for clip in (loaded, read_amc(tmp_path / action / name)):
        assert (clip.layout.name, clip.fps) == ("hdm31", 120)
        np.testing.assert_allclose(clip.points[0], np.stack(reference).transpose(2, 0, 1), atol=1e-3, rtol=0)


def test_protocols_on_the_part_at_hand(benchmark):
    dataset = benchmark("hdm05")
    assert (len(dataset), len(dataset.classes), dataset.complete) == (287, 11, False)
    assert "kick l front 1 reps" in dataset.classes
    ((train, test),) = dataset.splits()
    assert ({clip.subject for clip in train}, {clip.subject for clip in test}) == ({"bd", "mm"}, {"bk", "dg", "tr"})
    halves = {frozenset(clip.source for clip in train) for train, _ in dataset.splits("random")}
    assert [len(half) for half in halves] == [144] * 10
