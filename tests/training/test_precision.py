import numpy as np
import pytest

import skeleton_zoo as zoo
from skeleton_zoo.datasets import synthetic
from skeleton_zoo.layers import STGC
from skeleton_zoo.models.blueprints import blueprint_for
from skeleton_zoo.models.registry import recipe_for
from skeleton_zoo.training import fitting, hardware
from skeleton_zoo.training.runs import read_run
from skeleton_zoo.training.train import train

import keras  # isort: skip


@pytest.mark.parametrize("precision", ["mixed_float16", "mixed_bfloat16"])
def test_mixed_precision_learns_and_is_stored_for_float32(precision, ntu_pickle):
    changes = {"epochs": 25, "batch_size": 8, "frames": 3}  # Enough steps for the recipe's own rate and warm-up.
    trained = train("stgc_ntu_cv", ntu_pickle, precision=precision, changes=changes)
    model, losses = trained.model, read_run(trained.run).history["loss"]
    assert np.isfinite(losses).all() and losses[-1] < losses[0]
    (recurrent,) = (layer for layer in model.layers if isinstance(layer, STGC))
    assert recurrent.compute_dtype == precision.removeprefix("mixed_") and np.isfinite(recurrent.stability_bound())
    assert {model.get_layer(name).compute_dtype for name in ("normalize", "head")} == {"float32"}
    assert isinstance(model.optimizer, keras.optimizers.LossScaleOptimizer) == (precision == "mixed_float16")
    assert keras.config.dtype_policy().name == "float32" and trained.card["training"]["precision"] == precision
    assert {layer.compute_dtype for layer in zoo.load("stgc_ntu_cv").layers} == {"float32"}


@pytest.mark.parametrize(("device", "precision"), [(None, "float32"), ("a GPU", "mixed_float16")])
def test_auto_is_mixed_on_a_gpu_only(device, precision, monkeypatch):
    monkeypatch.setattr(hardware, "accelerator", lambda: device)
    assert hardware.describe("auto")["precision"] == precision


def test_a_run_that_diverges_stores_no_weights(ntu_pickle, zoo_home):
    with pytest.raises(ValueError, match="diverged in epoch"):
        train("stgc_no_l_ntu_cv", ntu_pickle, changes={"learning_rate": 1e30, "batch_size": 8, "frames": 2})
    assert not (zoo_home / "weights").exists()


@pytest.mark.parametrize("architecture", ["stgcn", "stgcnpp", "ctrgcn"])
def test_the_graph_blocks_learn_in_mixed_precision_as_in_float32(architecture):
    clips = [synthetic.clip(action, seed=seed) for action in ("wave", "squat") for seed in range(2)]
    small = {"frames": 4, "widths": [12, 24], "strides": [1, 2]}
    blueprint = blueprint_for(architecture, ["wave", "squat"], clips[0].layout, **small)
    points, losses = zoo.prepare(blueprint.spec, clips), []
    for precision in ("float32", "mixed_float16"):
        model = fitting.fresh_model(blueprint, 0, precision, architecture)
        fitting.compile_for(model, recipe_for(architecture), 20)
        losses.append([model.train_on_batch(points, np.array([0, 0, 1, 1]))[0] for _ in range(20)][-1])
    assert losses[1] == pytest.approx(losses[0], abs=0.1)
    assert losses[1] < 0.6 * np.log(2)
