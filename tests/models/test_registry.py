import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import skeleton_zoo as zoo
from skeleton_zoo.models import catalog
from skeleton_zoo.models.blueprints import blueprint_for
from skeleton_zoo.models.registry import ARCHITECTURES, presets
from skeleton_zoo.models.weights import write_weights

FAMILIES = ["deep_stgc", "ggcn", "pocket_gcn"]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_every_architecture_starts_uniform_fits_and_survives_saving(architecture, clips, tmp_path):
    keras.utils.set_random_seed(0)
    sizes = {"widths": [6], "strides": [1]} if architecture in ("stgcn", "stgcnpp", "ctrgcn") else {}
    model = zoo.load(architecture, classes=clips.classes, layout=clips.layout, frames=4, **sizes)
    batch = zoo.prepare(model, clips)
    assert model.input_shape == (None, *batch.shape[1:])
    assert_allclose(model(batch), np.full((6, 3), 1 / 3), atol=1e-6)
    with pytest.raises(ValueError, match="is untrained; train it with"):
        model.require_trained()

    losses = model.fit(clips.pipeline(model, training=True), epochs=2, verbose=0).history["loss"]
    assert losses[0] == pytest.approx(np.log(3), abs=1e-3)
    assert np.isfinite(losses[1])
    assert model.is_trained()

    model.save(tmp_path / "model.keras")
    again = keras.saving.load_model(tmp_path / "model.keras")
    assert (again.classes, again.layout, again.spec) == (clips.classes, clips.layout, model.spec)
    assert again.optimizer.iterations == 2
    assert_array_equal(again(batch), model(batch))


@pytest.mark.parametrize("architecture", FAMILIES)
def test_a_seed_makes_a_build_and_its_dropout_repeatable(architecture, clips):
    def build(seed):
        keras.utils.set_random_seed(seed)
        model = zoo.load(architecture, classes=clips.classes, layout=clips.layout, frames=4)
        return np.concatenate([np.ravel(variable.numpy()) for variable in model.variables])

    first = build(1)
    assert_array_equal(build(1), first)
    assert not np.array_equal(build(2), first)


@pytest.mark.parametrize("architecture", FAMILIES)
def test_two_people_count_alike_in_either_order(architecture, marked, clips, tmp_path):
    write_weights(marked(architecture), tmp_path / "one.npz")
    one, two = zoo.load(tmp_path / "one.npz"), zoo.load(tmp_path / "one.npz", people=2)
    assert_allclose(two(zoo.prepare(two, clips)), one(zoo.prepare(one, clips)), atol=1e-5)
    pairs = zoo.prepare(one, clips).reshape(3, *two.spec.shape)
    assert_allclose(two(pairs), two(pairs[:, ::-1].copy()), atol=1e-5)


def test_every_preset_has_a_blueprint_under_its_own_name():
    for name, preset in ((each.name, each) for each in presets()):
        blueprint = blueprint_for(name, classes=["a", "b"])
        assert name.startswith(f"{blueprint.architecture}_")
        assert blueprint.spec.people == preset.options.get("people", preset.benchmark.people)


def test_names_are_filtered_by_wildcard_and_by_weights_at_hand(marked, monkeypatch, tmp_path):
    monkeypatch.setattr(catalog, "SHIPPED", tmp_path / "shipped")
    assert {*ARCHITECTURES, "deep_stgc_ntu_cv", "ggcn_florence"} <= set(zoo.list_models())
    assert zoo.list_models("GGCN*_florence") == ["ggcn_bone_florence", "ggcn_florence", "ggcn_intra_florence"]
    assert zoo.list_models(pretrained=True) == []
    model = marked("stgc")
    for folder in (catalog.SHIPPED, catalog.user_weights()):
        write_weights(model, folder / "stgc_florence.npz")
        assert catalog.weights_path("stgc_florence").parent == folder
    assert zoo.list_models(pretrained=True) == ["stgc_florence"]
    assert "stgc_florence" not in zoo.list_models(pretrained=False)
    assert zoo.load("stgc_florence").is_trained()
    assert not zoo.load("stgc_florence", pretrained=False).is_trained()


def test_a_preset_without_weights_says_so(capsys):
    model = zoo.load("stgc_no_l_sysu")
    assert not model.is_trained()
    assert "stgc_no_l_sysu is untrained" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("deep_stcg_florence", {}, "did you mean 'deep_stgc_florence'"),
        ("GGCN", {}, "did you mean 'ggcn'"),
        ("pocket-gcn", {}, "did you mean 'pocket_gcn'"),
        ("", {}, "no model called ''"),
        (None, {}, "Expected a model's name or file"),
        ("stgc", {}, "load it with classes="),
        ("stgc", {"classes": ["a"], "layout": "coco"}, "did you mean 'coco17'"),
        ("stgc", {"classes": 5, "layout": "coco17"}, "list of names"),
        ("stgc", {"classes": "ab", "layout": "coco17"}, "list of names"),
        ("stgc", {"classes": ["a", "a"], "layout": "coco17"}, "none twice"),
        ("ggcn", {"classes": ["a"], "layout": "coco17", "dept": 1}, "did you mean 'depth'"),
    ],
)
def test_a_wrong_request_says_what_to_change(name, options, message):
    with pytest.raises(ValueError, match=message):
        zoo.load(name, **options)


def test_ggcn_with_frame_pooling_is_the_same_network_on_averaged_frames(with_random_head):
    pooled, plain = (with_random_head("ggcn", "openni15", frames=4 * n, frame_pooling=n, width=6) for n in (2, 1))
    pooled.set_weights(plain.get_weights())
    points = np.random.default_rng(0).normal(size=(3, 1, 4, 15, 3)).astype(np.float32)
    assert_allclose(pooled(np.repeat(points, 2, axis=2)), plain(points), atol=1e-5)
    assert np.ptp(plain(points), axis=0).min() > 1e-4
