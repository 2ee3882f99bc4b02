"""From clips to the tensor that a model takes. Training, evaluation and live use all come through here."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from skeleton_zoo._util.messages import not_a_clip
from skeleton_zoo.skeletons.clip import Clip
from skeleton_zoo.skeletons.depth import has_estimated_depth
from skeleton_zoo.skeletons.frames import fill_gaps, sample, trim
from skeleton_zoo.skeletons.layout import Layout
from skeleton_zoo.skeletons.mapping import mismatch, point_map
from skeleton_zoo.skeletons.people import most_active
from skeleton_zoo.skeletons.spec import InputSpec

_mismatch = lru_cache(maxsize=128)(mismatch)


class NobodyError(ValueError):
    """A clip shows none of the joints that the model looks at."""


def spec_of(model: Any) -> InputSpec:
    """The input spec of a Keras model or an exported file from this package; a spec is returned as it is."""
    spec = getattr(model, "spec", model)
    if not isinstance(spec, InputSpec):
        raise ValueError(f"Expected a model from skeleton_zoo.load, not {type(model).__name__}.")
    return spec


def prepare(model: Any, clips: Clip | Iterable[Clip]) -> np.ndarray:
    """The float32 batch (clips, people, frames, joints, coordinates) for `model.predict` or an exported file.

    The most active people are chosen, empty frames at the ends dropped, gaps filled, frames sampled and the layout
    mapped. Whatever is absent throughout is zeros.
    """
    spec = spec_of(model)
    if isinstance(clips, Clip):
        return prepare_clip(spec, clips)[None]
    return np.array([prepare_clip(spec, clip) for clip in clips], np.float32).reshape(-1, *spec.shape)


def prepare_samplings(spec: InputSpec, clip: Clip, count: int) -> np.ndarray:
    """One clip as a batch of `count`, each with other frames of it."""
    _require_fit(spec, clip)
    if not spec.toolbox:
        finer = prepare_clip(replace(spec, frames=spec.frames * count), clip)
        return np.stack([finer[:, start::count] for start in range(count)])
    batch = spec.toolbox.samplings(clip, spec.layout, spec.people, spec.frames, count)
    if not batch.any():
        raise NobodyError(f"{clip.name} has nobody in it: every joint that the model needs is missing.")
    return batch


def _require_fit(spec: InputSpec, clip: Clip) -> None:
    if not isinstance(clip, Clip):
        raise not_a_clip(clip)
    if reason := _mismatch(clip.layout, spec.layout, spec.depth_optional):
        raise ValueError(f"{clip.name} does not fit the model: {reason}.")


def prepare_clip(spec: InputSpec, clip: Clip) -> np.ndarray:
    """One clip as (people, frames, joints, coordinates)."""
    if spec.toolbox:
        return prepare_samplings(spec, clip, 1)[0]
    _require_fit(spec, clip)
    points = clip.points
    has_gaps = bool(np.isnan(points.min()))
    if has_gaps or len(points) > 1:
        points = most_active(points, spec.people)
        points = trim(points) if len(points) else points
    prepared = np.zeros(spec.shape, np.float32)
    for slot, person in enumerate(points):
        prepared[slot] = _prepare_person(fill_gaps(person) if has_gaps else person, clip.layout, spec, has_gaps)
    if not spec.estimated_depth and spec.depth_optional and has_estimated_depth(clip.layout):
        prepared[..., spec.layout.to_sensor_axes[:, 2] != 0] = 0
    if has_gaps and not prepared.any():
        raise NobodyError(f"{clip.name} has nobody in it: every joint that the model needs is missing.")
    return prepared


def _prepare_person(points: np.ndarray, layout: Layout, spec: InputSpec, has_gaps: bool) -> np.ndarray:
    poses = sample(points.reshape(len(points), -1), spec.frames)
    absent: tuple[int, ...] = ()
    if has_gaps:
        absent = tuple(np.flatnonzero(np.isnan(points[0, :, 0])).tolist())
        poses[np.isnan(poses)] = 0
    matrix = point_map(layout, spec.layout, absent)
    mapped = (poses @ matrix).reshape(spec.shape[1:])
    if np.count_nonzero(mapped[0, :, 0]) < mapped.shape[1]:
        _move_off_origin(mapped, supplied=np.abs(matrix).sum(axis=0).reshape(mapped.shape[1:]).sum(axis=1) > 0)
    return mapped


def _move_off_origin(poses: np.ndarray, supplied: np.ndarray) -> None:
    """Models read a joint that is always zero as absent, so centred data is moved a little; normalisation undoes it."""
    if (supplied & ~poses.any(axis=(0, 2))).any():
        poses[:, supplied, 0] += np.abs(poses).max() * 1e-6
