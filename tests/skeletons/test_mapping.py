from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from standing import pose_of

from skeleton_zoo.skeletons import LAYOUTS, Clip, InputSpec, Layout, prepare
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.mapping import is_body, joint_map

BODIES = {name: layout for name, layout in LAYOUTS.items() if name not in ("hand21", "holistic75", "wholebody133")}
SOURCES = BODIES | {name: LAYOUTS[name] for name in ("holistic75", "wholebody133")}
TARGETS = BODIES | {BODY.name: BODY}


def mapped(pose, source, target, **options):
    return prepare(InputSpec(target, 1, **options), Clip([pose], source))[0, 0, 0]


@pytest.mark.parametrize(("source", "target"), list(product(SOURCES, TARGETS)))
def test_every_body_lands_on_every_other(source, target):
    source = SOURCES[source]
    for dims in {2, source.dims}:
        layout = TARGETS[target].replace(dims=dims)
        error = np.abs(mapped(pose_of(source), source, layout) - pose_of(layout)).max(axis=1)
        shared = np.isin(layout.joints, source.joints)
        assert error[shared].max() < 1e-6
        assert error.max() < 0.2  # Metres: a stand-in is never on another limb.


@given(st.sampled_from(list(BODIES)), st.sampled_from(list(TARGETS)), st.sets(st.integers(0, 14), max_size=8))
def test_mapping_moves_with_the_body_and_never_uses_an_absent_joint(source, target, absent):
    source, target = BODIES[source], TARGETS[target]
    matrix = joint_map(source, target, tuple(sorted(absent)))
    assert not matrix[:, list(absent)].any()
    np.testing.assert_allclose(matrix.sum(axis=1), matrix.any(axis=1), atol=1e-6)
    unseen = {source.joints[joint] for joint in absent}
    for row, joint in zip(matrix, target.joints, strict=True):
        if joint in source.joints:
            assert np.flatnonzero(row).tolist() == ([] if joint in unseen else [source.index(joint)])


@pytest.mark.parametrize(("source", "target"), list(product(BODIES, TARGETS)))
def test_mapping_treats_both_sides_alike(source, target):
    source, target = BODIES[source], TARGETS[target]
    matrix = joint_map(source, target)
    np.testing.assert_allclose(matrix[target.mirrored_order][:, source.mirrored_order], matrix)


@given(st.permutations(range(20)), st.permutations([("left", "right"), ("up", "down"), ("away", "toward")]), st.data())
def test_a_users_joint_order_and_axes_do_not_matter(order, directions, data):
    kinect = LAYOUTS["kinect20"]
    axes = [data.draw(st.sampled_from(pair)) for pair in directions]
    mine = Layout("mine", [kinect.joints[joint] for joint in order], axes=axes)
    np.testing.assert_allclose(mapped(pose_of(mine), mine, kinect), pose_of(kinect), atol=1e-6)


@pytest.mark.parametrize("name", ["hand21", "holistic75", "wholebody133"])
def test_hands_keep_every_joint(name):
    layout = LAYOUTS[name]
    pose = np.random.default_rng(0).normal(size=(len(layout.joints), layout.dims))
    np.testing.assert_allclose(mapped(pose, layout, layout), pose, atol=1e-6)
    assert not is_body(layout)


def test_only_whole_ordinary_bodies_go_onto_the_canonical_one():
    assert all(map(is_body, BODIES.values()))
    assert not is_body(Layout("racket", [*BODY.joints, "racket_tip"]))
    assert not is_body(Layout("legs", BODY.joints[7:]))


@pytest.mark.parametrize("body", SOURCES)
def test_hands_and_bodies_are_not_mixed_up(body):
    hand, body = LAYOUTS["hand21"].replace(dims=2), SOURCES[body].replace(dims=2)
    refused = [(hand, body), (body, hand)] + [(body, LAYOUTS["holistic75"].replace(dims=2))] * (body.name in BODIES)
    for source, target in refused:
        with pytest.raises(ValueError, match=f"its {source.name} joints .* are too few of the {target.name} joints"):
            mapped(np.ones((len(source.joints), 2)), source, target)


def test_flat_points_feed_a_3d_model_only_if_depth_is_optional():
    coco = LAYOUTS["coco17"]
    with pytest.raises(ValueError, match="it is 2-D and the model needs 3-D"):
        mapped(pose_of(coco), coco, BODY)
    expected = pose_of(BODY) * (1, 1, 0)
    np.testing.assert_allclose(mapped(pose_of(coco), coco, BODY, depth_optional=True), expected, atol=1e-6)
