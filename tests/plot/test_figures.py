import html
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.evaluation.scores import Evaluation
from skeleton_zoo.inference.timeline import Segment
from skeleton_zoo.plot.diagrams import diagram
from skeleton_zoo.plot.style import text
from skeleton_zoo.skeletons import LAYOUTS

STAR = zoo.Layout("star", list("abcde"), [(0, 1), (0, 2), (0, 3)])


def edge_counts(figure):
    return {trace.name: len(trace.x) // 3 for trace in figure.data if trace.mode == "lines" and trace.name}


@given(st.text(st.sampled_from("<>&$%{}b/;#lt=é ")))
def test_text_has_no_markup_and_reads_back_the_same(name):
    assert not set("<>$%") & set(text(name))
    assert html.unescape(text(name)) == name


def test_long_names_keep_both_ends():
    assert text("a_very_long_class_name_left", 15) == "a_very_lo…_left"


@pytest.mark.parametrize("layout", [*LAYOUTS.values(), STAR], ids=lambda layout: layout.name)
def test_a_graph_keeps_its_joints_apart(layout):
    places = diagram(layout)
    apart = np.linalg.norm(places[:, None] - places, axis=-1)[np.triu_indices(len(places), 1)]
    assert apart.min() > np.ptp(places, axis=0).max() / 45
    assert zoo.plot.graph(layout).data[-1].hovertext == layout.joints


def test_the_three_frame_graph_has_the_papers_edges():
    bones, extra, joints = 14, 2, 15
    assert edge_counts(zoo.plot.three_frame_graph("openni15")) == {
        "bone": 3 * bones,
        "strong extra": 3 * extra,
        "strong, across frames": 2 * joints,
        "weak, across frames": 4 * (bones + extra),
    }
    knee = zoo.plot.three_frame_graph("openni15", joint="left_knee", values=np.arange(45))
    assert edge_counts(knee) == {"bone": 2, "strong, across frames": 2, "weak, across frames": 4}
    with pytest.raises(ValueError, match="45 nodes"):
        zoo.plot.three_frame_graph("openni15", values=[1, 2])


def test_a_models_own_graph_is_drawn():
    model = zoo.load("ggcn_bone", classes=["a", "b"], layout="openni15", depth=1, width=2, frames=4)
    assert edge_counts(zoo.plot.three_frame_graph(model)) == {"bone": 42}
    with pytest.raises(ValueError, match="STGC"):
        zoo.plot.frequency_response(model)


def test_a_users_own_backbone_is_looked_into_and_explained():
    import keras

    layers = [zoo.layers.STGC(2, zoo.graphs.bone_adjacency("kinect20"), name="mine"), keras.layers.Flatten()]
    model = zoo.build(keras.Sequential(layers), classes=["a", "b"], layout="kinect20", frames=4)
    assert zoo.plot.frequency_response(model).layout.title.text == "Frequency response of mine"
    with pytest.raises(ValueError, match="GGCN"):
        zoo.plot.three_frame_graph(model)
    model.compile("sgd", "sparse_categorical_crossentropy", run_eagerly=True)
    clip = synthetic.clip("wave")
    model.fit(zoo.prepare(model.spec, [clip, synthetic.clip("bow")]), np.arange(2), verbose=0)
    assert np.ptp(zoo.plot.explanation(model, clip).data[1].marker.color) > 0


def test_the_frequency_response_of_a_scalar_filter():
    layer = zoo.layers.STGC(1, zoo.graphs.bone_adjacency("openni15"), temporal_scales=2, spatial_scales=2)
    layer.build((None, 4, 15, 1))
    layer.recurrent_kernel.assign([[[0.5]], [[0.25]]])
    layer.kernel.assign([[[1.0]], [[2.0]]])
    traces = {trace.name: trace for trace in zoo.plot.frequency_response(layer).data}
    for trace in (traces["‖H‖∞"], traces["the skeleton's frequencies"]):
        np.testing.assert_allclose(trace.y, 1 / (0.5 - trace.x / 8) + trace.x, rtol=1e-5)
    assert traces["stability bound"].y == (6, 6)
    layer.recurrent_kernel.assign([[[1.5]], [[0.25]]])
    assert "may never settle" in zoo.plot.frequency_response(layer).layout.title.subtitle.text


def test_scores_are_ranked_on_a_full_axis():
    figure = zoo.plot.scores(zoo.Prediction("7", 0.5, {"2": 0.2, "7": 0.5, "1": 0.3}), top=2)
    assert (figure.layout.yaxis.ticktext, figure.data[0].x) == (("7", "1"), (0.5, 0.3))
    assert figure.layout.xaxis.range == (0, 1)


def test_a_timeline_keeps_people_apart():
    acts = [(0, 2, "wave", 1), (1, 2, "wave", 0), (5, 9, "wave", 0)]
    figure = zoo.plot.timeline(Segment(start, end, label, 0.9, person, 0, 1) for start, end, label, person in acts)
    assert figure.layout.yaxis.ticktext == ("person 0: wave", "person 1: wave")
    assert [(list(trace.base), trace.x) for trace in figure.data] == [([1, 5], (1, 4)), ([0], (2,))]
    assert "No action" in zoo.plot.timeline([]).layout.title.subtitle.text


def test_confusion_has_a_row_for_each_true_class():
    figure = zoo.plot.confusion(Evaluation(["a", "unused", "b"], "aaaab", "aaabb"))
    assert figure.layout.yaxis.ticktext == ("a", "b")
    assert figure.data[0].z.tolist() == [[0.75, 0.25], [0, 1]]
    assert list(map(list, figure.data[0].text)) == [["3", "1"], ["", "1"]]


def test_curves_follow_the_epochs_of_a_history():
    columns = {"loss": [4, 3, 2, 1], "accuracy": [0.1, 0.2, 0.3, 0.4], "val_loss": [5, 6]}
    figure = zoo.plot.curves(SimpleNamespace(history=columns, epoch=[10, 11, 12, 13]))
    assert [(trace.name, trace.x, trace.y[0]) for trace in figure.data] == [
        ("training", (11, 12, 13, 14), 4),
        ("validation", (12, 14), 5),
        ("training", (11, 12, 13, 14), 0.1),
    ]
    assert zoo.plot.curves({"loss": [2, 1]}).data[0].x == (1, 2)


def test_a_gallery_has_each_class_with_its_size():
    dataset = synthetic.clips(per_class=2)[1:]
    assert zoo.plot.gallery(dataset).data[-1].text == ("clap<br>2 clips", "squat<br>2 clips", "wave<br>1 clip")
    assert zoo.plot.class_sizes(dataset).data[0].x == (2, 2, 1)


@pytest.mark.parametrize("name", zoo.plot.__all__)
def test_the_wrong_kind_of_thing_gets_a_sentence(name):
    arguments = [[1.5]] * (2 if name == "explanation" else 1)
    with pytest.raises(ValueError, match=r"\.$|\?$"):
        getattr(zoo.plot, name)(*arguments)
