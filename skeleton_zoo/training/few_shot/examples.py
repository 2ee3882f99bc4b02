"""What a head is fitted to: augmented copies of the taught clips, and decoys that belong to no class."""

from dataclasses import dataclass

import numpy as np

from skeleton_zoo.datasets.batching.augmentation import Random
from skeleton_zoo.skeletons import Layout
from skeleton_zoo.skeletons.centring import joints_in
from skeleton_zoo.skeletons.limbs import limbs

DECOY = -1
DECOYS_PER_COPY = 0.5
_FROZEN = 0.4  # The share of decoys that start from a held pose.
_WAVES = np.array([0.8, 0.3, 0.5, 0.2], np.float32)  # A bone strays by these shares of its length, from slow to fast.


@dataclass(frozen=True)
class Examples:
    """A row for each example: a network's features, the output that it should raise or `DECOY`, and its clip."""

    features: np.ndarray
    targets: np.ndarray
    clips: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Examples":
        return Examples(self.features[rows], self.targets[rows], self.clips[rows])


def evenly(labels: np.ndarray, count: int, random: Random) -> np.ndarray:
    """`count` positions in `labels`, with every class equally often and, within a class, every clip."""
    classes = [random.permutation(np.flatnonzero(labels == label)) for label in np.unique(labels)]
    each = -(-count // len(classes))
    return random.permutation(np.concatenate([np.resize(clips, each) for clips in classes]))[:count]


def with_decoys(
    points: np.ndarray, targets: np.ndarray, clips: np.ndarray, layout: Layout, random: Random
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A prepared batch, its targets and its clips, each followed by those of some decoys."""
    chosen = random.permutation(len(points))[: round(DECOYS_PER_COPY * len(points))]
    decoys = _doing_something_else(points[chosen], layout, random)
    return np.concatenate([points, decoys]), np.r_[targets, np.full(len(chosen), DECOY)], np.r_[clips, clips[chosen]]


def _doing_something_else(points: np.ndarray, layout: Layout, random: Random) -> np.ndarray:
    """The same bodies before the same cameras, with a limb or two bent and moved at random.

    Fitted without these, a head learns only how the classes differ from each other, and not what each one needs.
    """
    count, _, frames = points.shape[:3]
    held = np.flatnonzero(random.random(count) < _FROZEN)
    points[held] = points[held, :, random.integers(frames, size=len(held))][:, :, None]
    coordinates = points[..., : layout.dims]  # A toolbox's tensor has more after them.
    seen, parents = joints_in(coordinates), {child: parent for parent, child in layout.bones}
    waves = np.cos(np.linspace(0, np.pi, frames, dtype=np.float32)[:, None] * np.arange(len(_WAVES))) * _WAVES
    chains = limbs(layout)
    chances = np.array([seen[:, 0, chain].mean() * len(chain) ** 2 for chain in chains]) + 1e-9
    changed = random.choice(len(chains), (2, count), p=chances / chances.sum())
    for number, chain in enumerate(chains):
        rows = np.flatnonzero((changed == number).any(axis=0))
        body, in_view = coordinates[rows], seen[rows][:, :, None, :, None]
        centre = body.sum(axis=3, keepdims=True) / np.maximum(in_view.sum(axis=3, keepdims=True), 1)
        body = np.where(in_view, body, centre)
        root = body[..., [parents[chain[0]]], :] if chain[0] in parents else centre
        bones = np.diff(body[..., chain, :], axis=3, prepend=root)
        lengths = np.linalg.norm(bones, axis=-1, keepdims=True)
        errors = random.standard_normal((*bones.shape[:2], len(_WAVES), len(chain) * layout.dims), np.float32)
        bones += lengths * (waves @ errors).reshape(bones.shape) * body.any(axis=(2, 3), keepdims=True)
        bones *= lengths / (np.linalg.norm(bones, axis=-1, keepdims=True) + 1e-12)
        body[..., chain, :] = root + np.cumsum(bones, axis=3)
        coordinates[rows] = body * in_view
    return points
