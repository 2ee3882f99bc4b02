"""Users' own datasets in PYSKL's pickle, and the reader that never unpickles."""

import collections
import io
import os
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from skeleton_zoo import Layout, datasets
from skeleton_zoo.datasets.storage import plain_pickle

POINTS = np.random.default_rng(0).uniform(1, 500, (1, 30, 17, 2)).astype(np.float16)
PROTOCOLS = st.integers(0, pickle.HIGHEST_PROTOCOL)


def annotation(name, label, **changes):
    scores = np.ones(POINTS.shape[:-1], np.float16)
    return {
        "frame_dir": name,
        "label": label,
        "keypoint": POINTS,
        "keypoint_score": scores,
        "img_shape": (480, 640),
    } | changes


def save(folder, annotations, **split):
    path = folder / "mine.pkl"
    path.write_bytes(pickle.dumps({"split": split, "annotations": annotations}))
    return path


def reread(value, protocol):
    return plain_pickle.load(io.BytesIO(pickle.dumps(value, protocol)), "it")


def test_a_users_own_dataset(tmp_path, capsys):
    scores = np.ones(POINTS.shape[:-1])
    scores[0, 3, 9] = 0.05
    clips = [annotation("a", 10, keypoint_score=scores), annotation("b", np.int64(2)), annotation("c", 2)]
    nobody = annotation("dark", 2, keypoint=POINTS[:0], keypoint_score=scores[:0])
    path = save(tmp_path, [*clips, nobody], train=["a", "b", "dark"], val=["c"], test=["b", "c"])
    for dataset in (datasets.load("pyskl", path), datasets.load(path), datasets.load("pyskl", tmp_path)):
        assert (dataset.name, dataset.layout.name, dataset.layout.dims) == ("mine", "coco17", 2)
        assert (dataset.classes, dataset.labels().tolist()) == (["2", "10"], [1, 0, 0])
        assert np.argwhere(~dataset[0].seen).tolist() == [[0, 3, 9]]
        np.testing.assert_array_equal(dataset[1].points, POINTS)
        np.testing.assert_allclose(dataset[0].scores, scores)
        assert [len(side) for side in dataset.splits()[0]] == [2, 1]
        assert "dark" in dataset.left_out[0]  # Also from the cache.
    assert "dark" in capsys.readouterr().err
    with pytest.raises(ValueError, match="share 1 clips"):
        dataset.splits("test")


def test_classes_and_a_layout_can_be_given(tmp_path):
    path = save(tmp_path, [annotation("a", 1, keypoint=POINTS[:, :, :3], keypoint_score=None)])
    with pytest.raises(ValueError, match=r"3 joints in 2-D.*layout="):
        datasets.load(path)
    arm = Layout("arm", ["shoulder", "elbow", "wrist"])
    (clip,) = datasets.from_pyskl(path, layout=arm, classes=["rest", "wave"], fps=25)
    assert (clip.label, clip.layout.joints, clip.fps) == ("wave", arm.joints, 25)
    with pytest.raises(ValueError, match="has the label 1"):
        datasets.from_pyskl(path, layout=arm, classes=["rest"])


def test_a_users_own_dataset_does_not_pass_for_ntu(tmp_path):
    with pytest.raises(ValueError, match="is not NTU"):
        datasets.load("ntu", save(tmp_path, [annotation("a", 1)]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"weights": POINTS}, "not in PYSKL's form"),
        (7, "not in PYSKL's form"),
        ([], "no clip"),
        ([annotation("a", [1, 2])], "annotation 0 needs one 'label'"),
        ([annotation("a", 1), annotation("b", 1, keypoint=POINTS[0])], "annotation 1 needs"),
        ([annotation("a", 1), annotation("b", 1, keypoint=POINTS[:, :, :5], keypoint_score=None)], r"b has .*\(5, 2\)"),
    ],
)
def test_other_content_is_explained(tmp_path, content, cause):
    (tmp_path / "mine.pkl").write_bytes(pickle.dumps(content))
    with pytest.raises(ValueError, match=rf"mine\.pkl.*{cause}"):
        datasets.load(tmp_path / "mine.pkl")


class MakesAFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize("protocol", [0, 2, 5])
@pytest.mark.parametrize("name", ["pyskl", "ntu"])
def test_a_pickle_that_would_run_code_is_refused(tmp_path, name, protocol):
    payload = MakesAFolder(tmp_path / "ran")
    for hidden in (payload, np.array([payload], object)):
        (tmp_path / "mine.pkl").write_bytes(pickle.dumps([annotation("a", 1, extra=hidden)], protocol))
        with pytest.raises(ValueError, match=r"mine\.pkl is refused"):
            datasets.load(name, tmp_path / "mine.pkl")
    assert not (tmp_path / "ran").exists()


SCALARS = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=9) | st.binary(max_size=9)
)
PLAIN = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=10,
)


@given(PLAIN, PROTOCOLS)
def test_plain_data_equals_pickles_own(value, protocol):
    assert reread([value, value, collections.OrderedDict(a=value)], protocol) == [value, value, {"a": value}]


@given(
    arrays.arrays(arrays.floating_dtypes() | arrays.integer_dtypes(), arrays.array_shapes(min_side=0, max_side=14)),
    PROTOCOLS,
)
def test_arrays_equal_pickles_own(array, protocol):
    views = [array, array.T, array[::2], np.moveaxis(array, 0, -1)]
    for stored, view in zip(reread(views, protocol), views, strict=True):
        assert stored.read().shape == view.shape
        np.testing.assert_array_equal(stored.read(), view)


@given(st.data(), PROTOCOLS)
@settings(max_examples=150)
def test_a_damaged_pickle_loads_or_is_named(data, protocol):
    damaged = bytearray(
        pickle.dumps([annotation("a", np.int64(1), keypoint=POINTS[:, :1, :1], keypoint_score=None)], protocol)
    )
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    try:
        plain_pickle.load(io.BytesIO(damaged), "it")
    except ValueError as error:
        assert str(error).startswith("it is ")
