"""Keras layers. Importing this package registers every class that a saved model needs."""

from skeleton_zoo.backend import start_keras

start_keras()

from skeleton_zoo.layers.action_model import ActionModel  # noqa: E402
from skeleton_zoo.layers.cheb_conv import ChebConv  # noqa: E402
from skeleton_zoo.layers.ensemble_head import EnsembleHead  # noqa: E402
from skeleton_zoo.layers.frame_triples import FrameTriples  # noqa: E402
from skeleton_zoo.layers.learned_graph_conv import LearnedGraphConv  # noqa: E402
from skeleton_zoo.layers.merge_mirrored import MergeMirrored  # noqa: E402
from skeleton_zoo.layers.needs_joints import NeedsJoints  # noqa: E402
from skeleton_zoo.layers.normalize import Normalize  # noqa: E402
from skeleton_zoo.layers.people import PoolPeople, SplitPeople  # noqa: E402
from skeleton_zoo.layers.pose_features import PoseFeatures  # noqa: E402
from skeleton_zoo.layers.shape_change import ShapeChange  # noqa: E402
from skeleton_zoo.layers.stgc import STGC  # noqa: E402
from skeleton_zoo.layers.stgc_cell import STGCCell  # noqa: E402
from skeleton_zoo.layers.time_conv import TimeConv  # noqa: E402
from skeleton_zoo.layers.two_views import (
    PoolViews,
    TwoViews,
)

__all__ = [
    "STGC",
    "ActionModel",
    "ChebConv",
    "EnsembleHead",
    "FrameTriples",
    "LearnedGraphConv",
    "MergeMirrored",
    "NeedsJoints",
    "Normalize",
    "PoolPeople",
    "PoolViews",
    "PoseFeatures",
    "STGCCell",
    "ShapeChange",
    "SplitPeople",
    "TimeConv",
    "TwoViews",
]
