"""Keras layers. Importing this package registers every class that a saved model needs."""
# ruff: noqa: E402

from skeleton_zoo.backend import start_keras

start_keras()

from skeleton_zoo.layers.action_model import ActionModel
from skeleton_zoo.layers.cheb_conv import ChebConv
from skeleton_zoo.layers.ensemble_head import EnsembleHead
from skeleton_zoo.layers.familiarity import Familiarity
from skeleton_zoo.layers.frame_triples import FrameTriples
from skeleton_zoo.layers.joint_streams import JointStreams
from skeleton_zoo.layers.learned_graph_conv import LearnedGraphConv
from skeleton_zoo.layers.merge_mirrored import MergeMirrored
from skeleton_zoo.layers.needs_joints import NeedsJoints
from skeleton_zoo.layers.normalize import Normalize
from skeleton_zoo.layers.partition_conv import PartitionConv
from skeleton_zoo.layers.people import PoolPeople, SplitPeople
from skeleton_zoo.layers.pool_halves import PoolHalves
from skeleton_zoo.layers.pose_features import PoseFeatures
from skeleton_zoo.layers.shape_change import ShapeChange
from skeleton_zoo.layers.stgc import STGC
from skeleton_zoo.layers.stgc_cell import STGCCell
from skeleton_zoo.layers.stream import JointNorm, Stream
from skeleton_zoo.layers.temporal import MultiScaleTimeConv, NormedTimeConv
from skeleton_zoo.layers.time_conv import TimeConv
from skeleton_zoo.layers.topology_conv import TopologyConv
from skeleton_zoo.layers.two_views import PoolViews, TwoViews
from skeleton_zoo.layers.vote import Vote

__all__ = [
    "STGC",
    "ActionModel",
    "ChebConv",
    "EnsembleHead",
    "Familiarity",
    "FrameTriples",
    "JointNorm",
    "JointStreams",
    "LearnedGraphConv",
    "MergeMirrored",
    "MultiScaleTimeConv",
    "NeedsJoints",
    "Normalize",
    "NormedTimeConv",
    "PartitionConv",
    "PoolHalves",
    "PoolPeople",
    "PoolViews",
    "PoseFeatures",
    "STGCCell",
    "ShapeChange",
    "SplitPeople",
    "Stream",
    "TimeConv",
    "TopologyConv",
    "TwoViews",
    "Vote",
]
