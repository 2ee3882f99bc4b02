"""What only a new interpreter can show."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import skeleton_zoo as zoo

FAMILIES = ["deep_stgc", "ggcn", "pocket_gcn"]
RUN_SAVED = """
import numpy as np
for name in {names}:
    model = load(name + ".keras")
    assert (model.classes, model.layout.name) == (["clap", "squat", "wave"], "openni15")
    np.save(name + "_{tag}.npy", model.predict_on_batch(np.load(name + ".npy")))
"""
LAYERS_ON_JAX = """
import jax, keras, papers
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.layers import STGC, STGCCell

graph = papers.random_graph(4, seed=1)
for frames, layer in [(5, keras.layers.RNN(STGCCell(3, graph), return_sequences=True)), (70, STGC(3, graph))]:
    x = np.random.default_rng(0).normal(size=(2, frames, 4, 2)).astype("float32")
    np.testing.assert_allclose(layer(x), papers.stgc(x, graph, *layer.get_weights()), atol=1e-4)

clips = synthetic.clips(per_class=1, layout="openni15")
model = load("stgc", classes=clips.classes, layout=clips.layout, frames=4)
model.fit(prepare(model, clips), clips.labels(), verbose=0)
assert model.is_trained() and keras.backend.backend() == "jax"
"""


def run(code, folder, **environment):
    paths = os.pathsep.join([str(Path(__file__).parents[1]), str(Path(zoo.__file__).parents[1])])
    environment = os.environ | environment | {"PYTHONPATH": paths}
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


@pytest.fixture(scope="module")
def saved(marked, clips, tmp_path_factory):
    folder, scores = tmp_path_factory.mktemp("saved"), {}
    for name in FAMILIES:
        model = marked(name)
        model.save(folder / f"{name}.keras")
        np.save(folder / f"{name}.npy", zoo.prepare(model, clips))
        scores[name] = np.asarray(model(zoo.prepare(model, clips)))
    return folder, scores


def assert_same_scores(saved, tag):
    folder, scores = saved
    for name in FAMILIES:
        assert_allclose(np.load(folder / f"{name}_{tag}.npy"), scores[name], atol=1e-5)


def test_keras_loads_a_model_once_the_layers_are_imported(saved):
    start = "import skeleton_zoo.layers\nfrom keras.saving import load_model as load"
    run(start + RUN_SAVED.format(names=FAMILIES, tag="keras"), saved[0])
    assert_same_scores(saved, "keras")


def test_load_needs_no_other_import_and_everything_runs_on_jax_without_tensorflow(saved):
    pytest.importorskip("jax")
    start = "import sys\nsys.modules['tensorflow'] = None\nfrom skeleton_zoo import load, prepare"
    run(start + RUN_SAVED.format(names=FAMILIES, tag="jax") + LAYERS_ON_JAX, saved[0], KERAS_BACKEND="jax")
    assert_same_scores(saved, "jax")


def test_light_imports_stay_free_of_tensorflow(tmp_path):
    code = """
import sys
import skeleton_zoo as zoo
from skeleton_zoo.skeletons import InputSpec, as_layout

zoo.prepare(InputSpec(as_layout("coco17"), 4), zoo.Clip([[[1, 2]] * 17], "coco17"))
zoo.graphs.bone_adjacency("coco17"), zoo.list_models(pretrained=True), zoo.read, zoo.datasets
for mistake in ("stcg", "gone.npz", "gone.keras"):
    try:
        zoo.load(mistake)
    except (ValueError, OSError):
        pass
print(sorted({"tensorflow", "keras", "jax", "pandas", "scipy", "plotly"} & sys.modules.keys()))
"""
    assert run(code, tmp_path).stdout.strip() == "[]"
