import numpy as np

from skeleton_zoo.layers import NeedsJoints, PoolViews, TwoViews
from skeleton_zoo.skeletons.builtin import BODY

POINTS = np.random.default_rng(0).normal(size=(2, 1, 4, 13, 3)).astype(np.float32)


def test_depth_is_seen_from_either_side_and_a_flat_clip_as_it_is():
    points = POINTS.copy()
    points[1, ..., 2] = 0
    x, y, z = np.moveaxis(points, -1, 0)
    cos, sin = np.array([np.cos(np.radians(35)), 1])[:, None, None, None], np.sin(np.radians(35))
    first, second = (np.stack([side * x * cos + z * sin, y], axis=-1) for side in (1, -1))
    expected = np.concatenate([first, second[..., BODY.mirrored_order, :]])
    np.testing.assert_allclose(TwoViews(BODY)(points), expected, atol=1e-6)
    np.testing.assert_allclose(TwoViews(BODY)(points, training=True), first, atol=1e-6)
    np.testing.assert_allclose(PoolViews()(expected), (expected[:2] + expected[2:]) / 2, atol=1e-6)


def test_what_cannot_have_been_seen_goes_to_the_idle_class():
    points, scores = POINTS.copy(), np.array([[0.5, 0.3, 0.2]] * 2, np.float32)
    points[0, ..., 10:, :] = points[1, ..., 9:, :] = 0
    rule = NeedsJoints(joints=[9, 10, 11, 12], classes=[0], otherwise=2)
    np.testing.assert_allclose(rule(scores, points), [[0.5, 0.3, 0.2], [0, 0.3, 0.7]], atol=1e-6)
