"""Training input for a checkpoint's model: clips are changed at their full length, then prepared as in testing."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from skeleton_zoo.datasets.batching.augmentation import Augmentation, Random, mirrored, move
from skeleton_zoo.skeletons import Clip, InputSpec
from skeleton_zoo.skeletons.frames import fill_gaps
from skeleton_zoo.skeletons.preparation import NobodyError
from skeleton_zoo.skeletons.toolbox import drawn_frames


def toolbox_batch(
    clips: Iterable[Clip],
    labels: np.ndarray,
    mirror_labels: np.ndarray,
    spec: InputSpec,
    amounts: Augmentation,
    random: Random,
) -> tuple[np.ndarray, np.ndarray]:
    """Points and labels, as `Batches.batch` gives them."""
    flips = (random.random(len(labels)) < amounts.mirror) & (mirror_labels[labels] >= 0)
    points = [_sample(clip, spec, amounts, flip, random) for clip, flip in zip(clips, flips, strict=True)]
    return np.array(points), np.where(flips, mirror_labels[labels], labels)


def _sample(clip: Clip, spec: InputSpec, amounts: Augmentation, flip: bool, random: Random) -> np.ndarray:
    """One clip as `spec.shape`. Of the changes in time only the crop applies, as frames are never interpolated."""
    assert spec.toolbox
    if spec.toolbox.motion:  # Noise would drown the change from one frame to the next.
        amounts = replace(amounts, noise=0)
    points, scores = spec.toolbox.tracks(clip, spec.layout, spec.people)
    if not len(points):
        raise NobodyError(f"{clip.name} has nobody in it: every joint that the model needs is missing.")
    start, lost = (random.uniform(0, amounts.crop, 2) * points.shape[1]).astype(int)
    kept = slice(start, points.shape[1] - lost)
    if not np.isnan(points[:, kept]).all():
        points, scores = points[:, kept], scores[:, kept]
    features = spec.toolbox.features(
        _moved(points, spec, amounts, flip, random),
        scores[..., spec.layout.mirrored_order] if flip else scores,
        spec.people,
    )
    length, draws = features.shape[1], np.random.RandomState(random.integers(2**32))
    return features[:, drawn_frames(length, spec.frames, draws.randint(length), draws)]


def _moved(points: np.ndarray, spec: InputSpec, amounts: Augmentation, flip: bool, random: Random) -> np.ndarray:
    """Changed about its own centre and put back, because these models see where a body is and how large."""
    centre, missing = np.nanmean(points, axis=(0, 1, 2)), np.isnan(points)
    radius = np.sqrt(np.nanmean(np.square(points - centre).sum(axis=3))) or 1
    centred = np.nan_to_num(np.array([fill_gaps(person) for person in points]) - centre) / radius
    if flip:
        centred, missing = mirrored(centred, spec.layout), missing[:, :, spec.layout.mirrored_order]
    return np.where(missing, np.nan, move(centred[None], spec.layout, amounts, random)[0] * radius + centre)
