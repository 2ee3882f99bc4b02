"""Training batches, each a pure function of (seed, epoch, step)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from skeleton_zoo._util.messages import progress
from skeleton_zoo.datasets.batching import filming
from skeleton_zoo.datasets.batching.augmentation import (
    Augmentation,
    frame_positions,
    mirrored,
    move,
    skip_frames,
)
from skeleton_zoo.datasets.batching.toolbox_batches import toolbox_batch
from skeleton_zoo.datasets.dataset import Dataset
from skeleton_zoo.skeletons import InputSpec
from skeleton_zoo.skeletons.builtin import BODY
from skeleton_zoo.skeletons.centring import centred, joints_in
from skeleton_zoo.skeletons.frames import USUAL_FPS, neighbours
from skeleton_zoo.skeletons.preparation import prepare_clip

_KEPT_FRAMES = 48  # Enough to sample from, and NTU still fits in about a gigabyte.


class Batches:
    """Prepares every clip once, then samples and augments them a batch at a time.

    A mirrored clip of class i gets the label `mirror_labels[i]`, which defaults to i; -1 means never mirror it.
    `balanced` draws every class equally often. Batches are always full: a short last one is topped up from the start.
    """

    def __init__(
        self,
        dataset: Dataset,
        spec: InputSpec,
        classes: Sequence[str],
        augmentation: Augmentation,
        *,
        batch_size: int,
        seed: int = 0,
        mirror_labels: Sequence[int] | None = None,
        balanced: bool = False,
    ) -> None:
        if batch_size < 1 or not len(dataset):
            raise ValueError(f"Cannot make batches of {batch_size} from {len(dataset)} clips.")
        self.spec, self.augmentation, self.batch_size, self.seed = spec, augmentation, batch_size, seed
        self.labels = dataset.labels(classes)
        self.mirror_labels = np.array(range(len(classes)) if mirror_labels is None else mirror_labels, np.int32)
        self.steps_per_epoch = -(-len(dataset) // batch_size)
        self._chances = 1 / np.bincount(self.labels)[self.labels] if balanced else None
        kept = max(spec.frames, _KEPT_FRAMES)
        if augmentation.filming:
            if spec.layout.joints != BODY.joints or spec.people > 1:
                raise ValueError(f"Filming is for one person on {BODY.name}, not {spec.people} on {spec.layout.name}.")
            kept = 2 * spec.frames  # A window may be a small part of its clip.
            self._chances = filming.chances(dataset.entries) if balanced else None
            self._rhythms = np.array([entry.tags.get("rhythm", "once") for entry in dataset.entries])
            self._shown_by = np.array([entry.tags.get("shown_by", "legs") for entry in dataset.entries])
            self._builds = np.array([filming.BUILDS[entry.tags.get("build", "estimator")] for entry in dataset.entries])
            self._seconds = np.array([clip.frames / (clip.fps or USUAL_FPS) for clip in dataset])
        self._dataset = dataset
        if spec.toolbox:
            prepare_clip(spec, dataset[0])  # Clips that do not fit are refused now.
        else:
            self._tracks, self._track_of = _prepare_tracks(dataset, replace(spec, frames=kept))
        self._order = (-1, np.zeros(0, np.intp))

    def _epoch_order(self, epoch: int) -> np.ndarray:
        made_for, order = self._order
        if made_for != epoch:
            random, size = np.random.default_rng([self.seed, epoch]), self.steps_per_epoch * self.batch_size
            if self._chances is None:
                order = np.resize(random.permutation(len(self.labels)), size)
            else:
                order = random.choice(len(self.labels), size, p=self._chances / self._chances.sum())
            self._order = epoch, order
        return order

    def batch(self, epoch: int, step: int, shard: int = 0, shards: int = 1) -> tuple[np.ndarray, np.ndarray]:
        """Points and integer labels. With several `shards`, this is one equal part of the batch."""
        chosen = self._epoch_order(epoch)[step * self.batch_size : (step + 1) * self.batch_size][shard::shards]
        return self.draw(chosen, np.random.default_rng([self.seed, epoch, step + 1, shard]))

    def draw(self, chosen: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """An augmented copy of each chosen clip, and its label."""
        if self.spec.toolbox:
            clips, labels = self._dataset.subset(chosen), self.labels[chosen]
            return toolbox_batch(clips, labels, self.mirror_labels, self.spec, self.augmentation, random)
        points, labels = self._sample(chosen, random), self.labels[chosen]
        if self.augmentation.skip:
            points = skip_frames(points, self.augmentation, random)
        flip = (random.random(len(chosen)) < self.augmentation.mirror) & (self.mirror_labels[labels] >= 0)
        points[flip] = mirrored(points[flip], self.spec.layout)
        labels = np.where(flip, self.mirror_labels[labels], labels)
        points = move(points, self.spec.layout, self.augmentation, random)
        if self.augmentation.filming:
            points = filming.film(points[:, 0], self._shown_by[chosen], self._builds[chosen], random)[:, None]
        return points, labels

    def _sample(self, chosen: np.ndarray, random: np.random.Generator) -> np.ndarray:
        kept = self._tracks.shape[1]
        positions = frame_positions(len(chosen), self.spec.frames, self.augmentation, random)
        if self.augmentation.filming:
            positions = filming.cut_anywhere(positions, self._rhythms[chosen], self._seconds[chosen], random)
        # The kept frames are themselves middles of segments.
        before, after, share = neighbours(np.clip((positions[:, None] * kept - 0.5) / (kept - 1), 0, 1), kept)
        tracks = self._track_of[chosen, :, None]
        start = self._tracks[tracks, before]
        return (start + share * (self._tracks[tracks, after] - start)).reshape(len(chosen), *self.spec.shape)


def _prepare_tracks(dataset: Dataset, spec: InputSpec) -> tuple[np.ndarray, np.ndarray]:
    """One row per person who is present, after a row of zeros; and the row of each slot of each clip."""
    people, frames, joints, dims = spec.shape
    tracks = np.zeros((len(dataset) * people + 1, frames, joints * dims), np.float32)  # Unused rows take no memory.
    track_of = np.zeros((len(dataset), people), np.intp)
    used = 1
    for index, clip in enumerate(progress(dataset, "preparing", unit="clip")):
        points = prepare_clip(spec, clip)
        points = _centred(points[points.any(axis=(1, 2, 3))])
        tracks[used : used + len(points)] = points.reshape(len(points), frames, -1)
        track_of[index, : len(points)] = np.arange(used, used + len(points))
        used += len(points)
    return tracks, track_of


def _centred(points: np.ndarray) -> np.ndarray:
    """People about their common centre, with a radius of 1, so that augmentation need not know their units."""
    seen = np.broadcast_to(joints_in(points)[:, None], points.shape[:3])
    offsets, radius = centred(points[seen][None])  # As one body, of every joint in every frame.
    if radius.all():
        points[seen] = (offsets / radius)[0]
    return points
